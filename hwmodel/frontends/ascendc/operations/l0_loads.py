"""Out of L1: into L0, its scales, the BiasTable, the Fixpipe buffer and UB. Only the cube core sends these."""

from hwmodel.base.dtypes import UINT8, DType, unsigned
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.operations.copies import CopyRegisters
from hwmodel.frontends.ascendc.operations.l1_loads import warned_of_overlap
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.frontends.ascendc.running.repeats import built_once
from hwmodel.isa import bursts
from hwmodel.isa.bias_table import BiasCopy
from hwmodel.isa.bursts import Side
from hwmodel.isa.fractal_loads import Columns, Squares
from hwmodel.isa.images import ImageLoad, Part, Slide
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.matrices import Matrix, check_space, fractal_bytes
from hwmodel.isa.memory import Space, check_aligned


@ON_CORE
@built_once
def load_columns(
    core: Core, op: str, target: Pointer, source: Pointer, bits: int, transposes: bool, *fields: int
) -> Instruction:
    """`fields` are those of `Columns`."""
    columns, ends = Columns(*fields), _ends(target, source, bits)
    return warned_of_overlap(core, columns.load_transposed(op, *ends) if transposes else columns.load(op, *ends))


@ON_CORE
@built_once
def load_mx_scales(core: Core, op: str, space: Space, address: int, source: Pointer, *fields: int) -> Instruction:
    """To the scales of the operands in `space`. The `Columns` of scales run along k."""
    scales = core.stream.buffer(Space.L0B_MX if space is Space.L0B else Space.L0A_MX)
    target = Matrix(scales, address, UINT8)
    columns = Columns(*fields)._replace(fractal_bytes=fractal_bytes(scales.space, target.form.format))
    return warned_of_overlap(core, columns.load(op, target, Matrix(*source, UINT8)))


@ON_CORE
@built_once
def load_squares(core: Core, op: str, target: Pointer, source: Pointer, bits: int, *fields: int) -> Instruction:
    """`fields` are those of `Squares`."""
    return warned_of_overlap(core, Squares(*fields).load(op, *_ends(target, source, bits)))


@ON_CORE
def set_image_pad(core: Core, is_right: bool, code: int) -> None:
    core.own(CopyRegisters).image_pads[is_right] = code
    core.stream.configure(core.line)


@ON_CORE
def load_image(core: Core, op: str, target: Pointer, source: Pointer, bits: int, is_right: bool, *fields: int) -> None:
    """`fields` are the height's `Slide`, the width's, the rows' `Part`, the columns', and the rest of `ImageLoad`."""
    _load_image(core, op, target, source, bits, core.own(CopyRegisters).image_pads[is_right], fields)


@built_once
def _load_image(
    core: Core, op: str, target: Pointer, source: Pointer, bits: int, pad: int, fields: tuple[int, ...]
) -> Instruction:
    down, across, rows, cols = Slide(*fields[:6]), Slide(*fields[6:12]), Part(*fields[12:16]), Part(*fields[16:20])
    channels, transposes, stride, start = fields[20:]
    load = ImageLoad(down, across, channels, rows, cols, bool(transposes), stride, start, pad)
    return warned_of_overlap(core, load.instruction(op, *_ends(target, source, bits)))


@ON_CORE
def load_bias(core: Core, op: str, address: int, source: Pointer, dtype: DType, *fields: int) -> None:
    """`fields` are those of `BiasCopy`."""
    copy = BiasCopy(address, Matrix(*source, dtype), *fields)
    check_space(f"the source of {op}", copy.source, Space.L1)
    for kind, message, rule in copy.broken_rules(op, core.stream.figures(Space.BIAS_TABLE).alignment):
        core.warn(kind, message, rule)
    core.issue(copy.instruction(op, core.stream.buffer(Space.BIAS_TABLE)))


@ON_CORE
def load_fixpipe_buffer(core: Core, op: str, target: Pointer, source: Pointer, *fields: int) -> None:
    check_aligned(f"the destination of {op}", target.address, core.stream.figures(Space.FIXPIPE).alignment)
    core.issue(_out_of_l1(op, Space.FIXPIPE, target, source, *fields))


@ON_CORE
def move_to_ub(core: Core, op: str, target: Pointer, source: Pointer, sub_core: int, *fields: int) -> None:
    if core.stream.grid.kind != "mixed":
        raise Fault(f"{op} writes to the UB of a vector core, so it needs a mixed kernel")
    if target.buffer.space is Space.UB:
        target = Pointer(core.stream.buffer(Space.UB, sub_core), target.address)
    core.issue(_out_of_l1(op, Space.UB, target, source, *fields))


def _out_of_l1(
    op: str, space: Space, target: Pointer, source: Pointer, count: int, length: int, *strides: int
) -> Instruction:
    """`strides` are the target's and the source's. Like `length`, they count bytes."""
    check_space(f"the destination of {op}", Matrix(*target, UINT8), space)
    check_space(f"the source of {op}", Matrix(*source, UINT8), Space.L1)
    ends = zip((target, source), strides, strict=True)
    to, of = (Side(*start, UINT8, (count, 1, 1), (stride, 0, 0)) for start, stride in ends)
    return bursts.move(op, to, of, length)


def _ends(target: Pointer, source: Pointer, bits: int) -> tuple[Matrix, Matrix]:
    return Matrix(*target, unsigned(bits)), Matrix(*source, unsigned(bits))
