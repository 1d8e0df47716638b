"""Copies in bursts. Lengths and strides come in bytes, and a stride is from start to start."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hwmodel.base.dtypes import UINT8, UINT16, UINT32, UINT64, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.isa import bursts
from hwmodel.isa.bursts import Dimension, Side
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.memory import Region, Space
from hwmodel.isa.steering import steered

_UNSIGNED = {dtype.size: dtype for dtype in (UINT8, UINT16, UINT32, UINT64)}
_OTHER_WAYS = {
    (Space.L1, Space.GM): "this chip has no such path, so go through L0C or UB",
    (Space.L1, Space.UB): "use DataCopyL1ToUB",
    **dict.fromkeys([(Space.L1, Space.L0A), (Space.L1, Space.L0B)], "use LoadData"),
}


class Loops(NamedTuple):
    """The inner and the outer loop around each copy in one direction."""

    counts: tuple[int, int] = (1, 1)
    target_strides: tuple[int, int] = (0, 0)
    source_strides: tuple[int, int] = (0, 0)


@dataclass
class CopyRegisters:
    loads: Loops = Loops()
    stores: Loops = Loops()
    l1_loads: Loops = Loops()
    pad: int | None = None
    image_pads: list[int] = field(default_factory=lambda: [0, 0])  # of the 3D load's left and right registers
    dimensions: list[Dimension] = field(default_factory=list)


@ON_CORE
def set_pad_value(core: Core, code: int) -> None:
    core.own(CopyRegisters).pad = code
    core.stream.configure(core.line)


@ON_CORE
def set_copy_loops(core: Core, copies: str, inner: int, outer: int, *strides: int) -> None:
    """`copies` names a register. `strides` are the target's and the source's in the inner loop, then in the outer."""
    loops = Loops((inner, outer), (strides[0], strides[2]), (strides[1], strides[3]))
    setattr(core.own(CopyRegisters), copies, loops)
    core.stream.configure(core.line)


@ON_CORE
def load_bursts(
    core: Core,
    op: str,
    target: Pointer,
    source: Pointer,
    dtype: DType,
    count: int,
    length: int,
    target_stride: int,
    source_stride: int,
    bypasses_l2: bool = False,
    left: int = 0,
    right: int = 0,
    pads: bool = False,
) -> None:
    """The pad value fills `left` and `right`, and with these or with `pads` the rest of the last block."""
    registers = core.own(CopyRegisters)
    loops = registers.l1_loads if target.buffer.space is Space.L1 else registers.loads
    pad = registers.pad if pads or left or right else None

    def build() -> tuple[Instruction, Region]:
        _check_path(op, source, target, Space.GM, Space.UB, Space.L1)
        unit = _unit(op, dtype, length, source_stride, *loops.source_strides)
        code = pad if pad is None or unit.size == dtype.size else _repeated(op, pad, dtype)
        to, of = _sides(target, source, unit, count, target_stride, source_stride, loops, bypasses_l2)
        instruction = bursts.load(op, to, of, length, left, right, code)
        return instruction, instruction.reads[0]

    if count and length and all(loops.counts):
        shape = count, length, target_stride, source_stride, left, right
        core.copy(("load", op, target, dtype, shape, loops, bypasses_l2, pad), source, build)


@ON_CORE
def store_bursts(
    core: Core,
    op: str,
    target: Pointer,
    source: Pointer,
    dtype: DType,
    count: int,
    length: int,
    target_stride: int,
    source_stride: int,
    bypasses_l2: bool = False,
) -> None:
    """An atomic store takes its bytes in the type that CTRL names."""
    loops, control = core.own(CopyRegisters).stores, core.stream.special.control

    def build() -> tuple[Instruction, Region]:
        _check_path(op, source, target, Space.UB, Space.GM)
        unit = _unit(op, control.atomic[0] if control.atomic else dtype, length, target_stride, *loops.target_strides)
        to, of = _sides(target, source, unit, count, target_stride, source_stride, loops, bypasses_l2)
        instruction = steered(bursts.store(op, to, of, length), control)
        return instruction, instruction.writes[0]

    if count and length and all(loops.counts):
        shape = count, length, target_stride, source_stride
        core.copy(("store", op, source, dtype, shape, loops, bypasses_l2, control), target, build)


@ON_CORE
def move_bursts(
    core: Core,
    op: str,
    target: Pointer,
    source: Pointer,
    dtype: DType,
    count: int,
    length: int,
    target_stride: int,
    source_stride: int,
) -> None:
    _check_path(op, source, target, Space.UB, Space.UB, Space.L1)
    if count and length:
        sides = _sides(target, source, _unit(op, dtype, length), count, target_stride, source_stride, Loops(), False)
        core.issue(bursts.move(op, *sides, length))


@ON_CORE
def add_dimension(core: Core, size: int, target_stride: int, source_stride: int, left: int, right: int) -> None:
    """To the next `load_dimensions`, from the innermost on, and in elements."""
    core.own(CopyRegisters).dimensions.append(Dimension(size, target_stride, source_stride, left, right))
    core.stream.configure(core.line)


@ON_CORE
def load_dimensions(
    core: Core, op: str, target: Pointer, source: Pointer, size: int, nearest: bool, pad: int, bypasses_l2: bool
) -> None:
    registers = core.own(CopyRegisters)
    dimensions, registers.dimensions = registers.dimensions, []
    sides = _sides(target, source, _UNSIGNED[size], 1, 0, 0, Loops(), bypasses_l2)
    for instruction in bursts.load_dimensions(op, *sides, dimensions, None if nearest else pad):
        (read,) = instruction.reads
        core.check_inside(Pointer(read.buffer, read.address), read.pattern.reach, writes=False)
        core.issue(instruction)


def _check_path(op: str, source: Pointer, target: Pointer, start: Space, *ends: Space) -> None:
    spaces = source.buffer.space, target.buffer.space
    if spaces[0] is not start or spaces[1] not in ends:
        way = _OTHER_WAYS.get(spaces)
        raise Fault(f"this form of {op} cannot copy from {spaces[0]} to {spaces[1]}{f': {way}' if way else ''}")


def _unit(op: str, dtype: DType, length: int, *strides: int) -> DType:
    """The type in which a copy moves. A stride in GM may be any number of bytes."""
    if length % dtype.size:
        raise Fault(f"a burst of {op} has {length} B, which is no whole number of {dtype} elements")
    return UINT8 if dtype.bits < 8 or any(stride % dtype.size for stride in strides) else dtype


def _repeated(op: str, pad: int, dtype: DType) -> int:
    """The one byte of which the code `pad` consists."""
    if len(set(pad.to_bytes(8, "little", signed=True)[: dtype.size])) > 1:
        raise Fault(f"{op} is not modelled with this pad value and a stride that splits {dtype} elements")
    return pad


def _sides(
    target: Pointer,
    source: Pointer,
    dtype: DType,
    count: int,
    target_stride: int,
    source_stride: int,
    loops: Loops,
    bypasses_l2: bool,
) -> tuple[Side, Side]:
    def side(start: Pointer, stride: int, around: tuple[int, int]) -> Side:
        return Side(*start, dtype, (count, *loops.counts), (stride, *around), bypasses_l2 and not start.buffer.on_chip)

    return side(target, target_stride, loops.target_strides), side(source, source_stride, loops.source_strides)
