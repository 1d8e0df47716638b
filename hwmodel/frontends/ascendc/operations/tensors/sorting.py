"""Sort32 and MrgSort."""

from hwmodel.base.dtypes import UINT16, UINT32, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.operations.tensors.operands import row, rows
from hwmodel.frontends.ascendc.operations.tensors.reserved import reserved_block
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.isa.matrices import bursts
from hwmodel.isa.tile import sorting
from hwmodel.isa.tile.sorting import GROUP, RECORD_BYTES, WAYS

_MOST_REPEATS = 255


class _Lists(list[tuple[Pointer, int]]):
    """Those of the next merge, each with its number of records."""


@ON_CORE
def sort_groups(core: Core, dtype: DType, target: Pointer, values: Pointer, indices: Pointer, repeats: int) -> None:
    if not 0 <= repeats <= _MOST_REPEATS:
        raise Fault(f"the repeatTime of Sort32 is {repeats}, but must be 0 to {_MOST_REPEATS}")
    if (count := repeats * GROUP) and not core.stream.is_cube:
        result = row("the destination of Sort32", target, dtype, count * RECORD_BYTES // dtype.size)
        sources = row("src0 of Sort32", values, dtype, count), row("src1 of Sort32", indices, UINT32, count)
        core.issue(sorting.sort_groups("Sort32", result, *sources, ()))


@ON_CORE
def add_merge_list(core: Core, start: Pointer, records: int) -> None:
    core.own(_Lists).append((start, records))


@ON_CORE
def merge_lists(
    core: Core, dtype: DType, target: Pointer, valid: int, repeats: int, until_exhausted: bool, block: int
) -> None:
    """`block` is the reserved one that stands in for the register of counts."""
    given = core.own(_Lists).copy()
    core.own(_Lists).clear()
    if valid not in (0b11, 0b111, 0b1111):
        raise Fault(f"the validBit of MrgSort is {valid}, but must be 3, 7 or 15")
    lengths = [records * RECORD_BYTES // dtype.size for _, records in given]
    if not (total := sum(lengths)) or not repeats or core.stream.is_cube:
        return
    step = lengths[0] * dtype.size
    adjacent = all(start.address == given[0][0].address + at * step for at, (start, _) in enumerate(given))
    if repeats > 1 and (until_exhausted or lengths != lengths[:1] * WAYS or not adjacent):
        raise Fault("MrgSort repeats only over four adjacent lists of one length, and without ifExhaustedSuspension")
    lists = [
        rows(f"src{at + 1} of MrgSort", start, dtype, repeats, length, total, RECORD_BYTES)
        for at, ((start, _), length) in enumerate(zip(given, lengths, strict=True))
    ]
    result = rows("the destination of MrgSort", target, dtype, repeats, total, total)
    taken = bursts(target.buffer, reserved_block(core, block), UINT16, 1, WAYS, WAYS)
    core.issue(sorting.merge_rows("MrgSort", result, lists, taken, until_exhausted))
