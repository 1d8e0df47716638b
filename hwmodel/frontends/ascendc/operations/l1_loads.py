"""Into L1: the loads from GM that rearrange their data, and fills. Only the cube core sends these commands."""

import numpy as np

from hwmodel.base.dtypes import UINT8, unsigned
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.operations.copies import CopyRegisters
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.frontends.ascendc.running.repeats import built_once
from hwmodel.isa import l1_loads
from hwmodel.isa.bursts import Side
from hwmodel.isa.copies import fill_l1
from hwmodel.isa.fractal_loads import Columns
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.matrices import Matrix, bursts
from hwmodel.isa.memory import Region, Space, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES


@ON_CORE
def load_to_fractals(
    core: Core, op: str, target: Pointer, source: Pointer, size: int, bypasses_l2: bool, *fields: int
) -> None:
    """`size` is that of an element, and `fields` are those of `ToFractals`."""

    def build() -> tuple[Instruction, Region]:
        load = l1_loads.ToFractals._make(fields)
        instruction = load.instruction(op, Matrix(*target, unsigned(8 * size)), *source, bypasses_l2)
        return warned_of_overlap(core, instruction), instruction.reads[0]

    if all(fields[1:4]):
        core.copy(("fractals", op, core.line, target, size, bypasses_l2, fields), source, build)


@ON_CORE
def load_l1_columns(core: Core, op: str, target: Pointer, source: Pointer, bypasses_l2: bool, *fields: int) -> None:
    """`fields` are those of `Columns`."""
    columns = Columns(*fields)

    def build() -> tuple[Instruction, Region]:
        instruction = columns.load(op, Matrix(*target, UINT8), Matrix(*source, UINT8), bypasses_l2)
        return warned_of_overlap(core, instruction), instruction.reads[0]

    start = Pointer(source.buffer, source.address + columns.offset)
    core.copy(("columns", op, core.line, target, bypasses_l2, fields[2:]), start, build)


@ON_CORE
def load_channels(
    core: Core, op: str, target: Pointer, source: Pointer, count: int, blocks: int, mode: int, *strides: int
) -> None:
    """`strides` are the target's and the source's, in blocks."""
    pad = core.own(CopyRegisters).image_pads[0]

    def build() -> tuple[Instruction, Region]:
        unit = unsigned(8 if mode == 1 else 16)
        ends = zip((target, source), strides, strict=True)
        to, of = (Side(*start, unit, (count, 1, 1), (stride * BLOCK_BYTES, 0, 0)) for start, stride in ends)
        instruction = l1_loads.load_channels(op, to, of, blocks, mode, pad)
        return warned_of_overlap(core, instruction), instruction.reads[0]

    if count and blocks:
        core.copy(("channels", op, core.line, target, count, blocks, mode, strides, pad), source, build)


@ON_CORE
@built_once
def fill_blocks(
    core: Core, op: str, target: Pointer, size: int, code: int, count: int, blocks: int, gap: int
) -> Instruction:
    """`count` runs of `blocks`, with a value of `size` bytes."""
    if (space := target.buffer.space) is not Space.L1:
        raise Fault(f"the destination of {op} is in {space}, but this chip can fill only L1")
    check_aligned(f"the destination of {op}", target.address, BLOCK_BYTES)
    dtype, per_block = unsigned(8 * size), BLOCK_BYTES // size
    runs = bursts(*target, dtype, count, blocks * per_block, (blocks + gap) * per_block)
    return fill_l1(op, runs, np.array([code], dtype.code))


def warned_of_overlap(core: Core, load: Instruction) -> Instruction:
    """The chip lets a load write a byte twice, in no stated order."""
    region = load.writes[0]
    if twice := region.pattern.size - int(np.diff(region.spans).sum()):
        what = f"{load.op} writes {region.pattern.size} B to {region.buffer.space}, of which {twice} B fall on others"
        core.warn("invalid-argument", f"{what}: a stride of the destination is too small", "overlap")
    return load
