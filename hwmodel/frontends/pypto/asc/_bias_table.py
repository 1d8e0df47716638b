"""asc_copy_l12bt: bias rows from L1 to the BiasTable. Like the hardware's, these copies take no lock."""

from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.running.context import integer, issue, kernel_line, stream, warn
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Pointer, Tile, pointer_into
from hwmodel.isa.bias_table import MAX_BLOCKS, MAX_BURSTS, BiasCopy
from hwmodel.isa.matrices import Matrix
from hwmodel.isa.memory import Space
from hwmodel.isa.microcode import BLOCK_BYTES

_OP = "copy_l12bt"
_BURST_FORM = ("conv_control", "n_burst", "len_burst", "source_gap", "dst_gap")


def copy_l12bt(dst: Tile | Pointer | int, src: Tile | Pointer, *numbers: int, **named: int) -> None:
    """copy_l12bt(dst, src, size) or copy_l12bt(dst, src, conv_control, n_burst, len_burst, source_gap, dst_gap).

    `dst` is a Bias tile or a byte offset into the BiasTable, and `size` counts source bytes.
    It does nothing on a vector core.
    """
    core, source = stream(_OP), pointer_into(f"the source of {_OP}", src, MemorySpace.Mat)
    names = ("size",) if len(numbers) + len(named) == 1 else _BURST_FORM
    if len(numbers) + len(named) != len(names) or set(named) != set(names[len(numbers) :]):
        raise Fault(f"after dst and src, {_OP} takes either size, or {', '.join(_BURST_FORM)}")
    values = [*numbers, *(named[name] for name in names[len(numbers) :])]
    if not core.is_cube:
        return
    bursts = _one_burst(*values) if len(values) == 1 else _bursts(*values)
    in_table = isinstance(dst, Tile | Pointer)
    address = pointer_into("dst", dst, MemorySpace.Bias).address if in_table else integer("dst", dst, 0)
    copy = BiasCopy(address, Matrix(source.tile.buffer, source.address, source.dtype), *bursts)
    for kind, message, rule in copy.broken_rules(_OP, core.figures(Space.BIAS_TABLE).alignment):
        warn(kind, message, rule)
    instruction = copy.instruction(_OP, core.buffer(Space.BIAS_TABLE))
    source.tile.check_holds(instruction.reads[0])
    if in_table:
        pointer_into("dst", dst, MemorySpace.Bias).tile.check_holds(instruction.writes[0])
    issue(instruction)


def copy_l12bt_sync(dst: Tile | Pointer | int, src: Tile | Pointer, size: int) -> None:
    """The size form, followed by a barrier on all pipes."""
    copy_l12bt(dst, src, size)
    stream(_OP).barrier_all(kernel_line())


def _one_burst(size: int) -> tuple[int, ...]:
    blocks, dropped = divmod(integer("size", size, 0, (MAX_BLOCKS + 1) * BLOCK_BYTES - 1), BLOCK_BYTES)
    if dropped:
        rule = f"must be whole {BLOCK_BYTES} B blocks: the last {dropped} B are not copied"
        warn("misaligned", f"size is {size}, but {rule}", "size")
    return 0, 1, blocks


def _bursts(convert: int, number: int, length: int, source_gap: int, destination_gap: int) -> tuple[int, ...]:
    return (
        integer("conv_control", convert, 0, 1),
        _positive("n_burst", number, MAX_BURSTS),
        _positive("len_burst", length, MAX_BLOCKS),
        integer("source_gap", source_gap, 0, MAX_BLOCKS),
        integer("dst_gap", destination_gap, 0, MAX_BLOCKS),
    )


def _positive(name: str, value: int, highest: int) -> int:
    """Zero is outside the documented range, but the hardware takes it as a copy of nothing."""
    return 0 if integer(name, value) == 0 else integer(name, value, 1, highest)
