"""asc_copy_l12bt: bias rows from L1 to the BiasTable. Like the hardware's, these copies take no lock."""

from typing import NamedTuple

from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.running.context import integer, issue, kernel_line, stream, warn
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Pointer, Tile, pointer_into
from hwmodel.isa.copies import BIAS_DTYPES, copy_to_bias_table
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.memory import Region, Space, check_aligned, strided
from hwmodel.isa.microcode import BLOCK_BYTES

_OP = "copy_l12bt"
_MAX_BURSTS = 4095
_MAX_BLOCKS = 65535
_BURST_FORM = ("conv_control", "n_burst", "len_burst", "source_gap", "dst_gap")


class _Bursts(NamedTuple):
    """Lengths and gaps count 32 B blocks. A gap runs from the end of one burst to the start of the next."""

    convert: int
    number: int
    length: int
    source_gap: int
    destination_gap: int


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
    _check(address, source, bursts, core.figures(Space.BIAS_TABLE).alignment)
    per_block = BLOCK_BYTES // source.dtype.size
    shape, pitch = (bursts.number, bursts.length * per_block), (bursts.length + bursts.source_gap) * per_block
    rows = Region(source.tile.buffer, source.address, source.dtype, strided(shape, (pitch, 1), source.dtype.bits))
    table = core.buffer(Space.BIAS_TABLE)
    instruction = copy_to_bias_table(_OP, table, address, rows, bool(bursts.convert), bursts.destination_gap)
    source.tile.check_holds(rows)
    if in_table:
        pointer_into("dst", dst, MemorySpace.Bias).tile.check_holds(instruction.writes[0])
    issue(instruction)


def copy_l12bt_sync(dst: Tile | Pointer | int, src: Tile | Pointer, size: int) -> None:
    """The size form, followed by a barrier on all pipes."""
    copy_l12bt(dst, src, size)
    stream(_OP).barrier_all(kernel_line())


def _one_burst(size: int) -> _Bursts:
    blocks, dropped = divmod(integer("size", size, 0, (_MAX_BLOCKS + 1) * BLOCK_BYTES - 1), BLOCK_BYTES)
    if dropped:
        rule = f"must be whole {BLOCK_BYTES} B blocks: the last {dropped} B are not copied"
        warn("misaligned", f"size is {size}, but {rule}", "size")
    return _Bursts(0, 1, blocks, 0, 0)


def _bursts(convert: int, number: int, length: int, source_gap: int, destination_gap: int) -> _Bursts:
    return _Bursts(
        integer("conv_control", convert, 0, 1),
        _positive("n_burst", number, _MAX_BURSTS),
        _positive("len_burst", length, _MAX_BLOCKS),
        integer("source_gap", source_gap, 0, _MAX_BLOCKS),
        integer("dst_gap", destination_gap, 0, _MAX_BLOCKS),
    )


def _positive(name: str, value: int, highest: int) -> int:
    """Zero is outside the documented range, but the hardware takes it as a copy of nothing."""
    return 0 if integer(name, value) == 0 else integer(name, value, 1, highest)


def _check(address: int, source: Pointer, bursts: _Bursts, alignment: int) -> None:
    check_dtype(f"the source of {_OP}", source.dtype, BIAS_DTYPES)
    check_aligned(f"the source of {_OP}", source.address, BLOCK_BYTES)
    check_aligned(f"the destination of {_OP}", address, BLOCK_BYTES)
    if address % alignment:
        warn("misaligned", f"dst is {address}, but the BiasTable wants addresses aligned to {alignment} B", "dst")
    if bursts.number > 1 and bursts.destination_gap % 2:
        rule = f"must be even, so that every burst starts aligned to {alignment} B"
        warn("misaligned", f"dst_gap is {bursts.destination_gap}, but {rule}", "dst_gap")
    if bursts.number == 0 or bursts.length == 0:
        message = (
            f"n_burst is {bursts.number} and len_burst {bursts.length}, but both must be at least 1: nothing is copied"
        )
        warn("invalid-argument", message, "zero")
    if source.dtype.bits == 32 and bursts.convert:
        warn(
            "invalid-argument", f"conv_control is 1, but must be 0 for {source.dtype}, which is copied as it is", "conv"
        )
    if source.dtype.bits == 32 and bursts.length % 2:
        warn(
            "misaligned",
            f"a burst has {bursts.length} blocks, but must have an even number for {source.dtype}",
            "length",
        )
