"""Sorting, and the histogram of a radix sort.

Sorts work on records of 8 bytes: a value, padded with zeros to 4 bytes, and a 32-bit index. They put the largest value
first, and keep the order of equal ones.
"""

from collections.abc import Sequence

import numpy as np

from hwmodel.base.dtypes import UINT8, UINT16, UINT32, DType
from hwmodel.base.layout import ceil_div, round_up
from hwmodel.isa.instruction import Flow, Instruction, Overflow, Pipe, check_dtype
from hwmodel.isa.memory import POISON, Region
from hwmodel.isa.microcode import REGISTER_BYTES, MicroOp
from hwmodel.isa.tile.elementwise import check_alike
from hwmodel.isa.tile.formulas import HALF_OR_SINGLE
from hwmodel.isa.tile.loops import Code, Place, Stream, each_row, lanes_of, loop, lowering, place, tail_mask

RECORD_BYTES = 8
GROUP = 32  # records that are sorted at once; they fill a register
WAYS = 4  # lists that are merged at once
BINS = 256


def sort_groups(op: str, result: Region, source: Region, indices: Region, scratch: tuple[Region, ...]) -> Instruction:
    """Make records of values and indices, and sort each group of a row. One row of indices serves all rows."""
    dtype, (rows, cols) = source.dtype, source.shape
    check_alike(op, result, [source], HALF_OR_SINGLE)
    check_dtype(f"the index tile of {op}", indices.dtype, [UINT32])

    def compute(codes: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        keys = np.full((rows, round_up(cols, GROUP)), np.nan, np.float32)  # NumPy sorts NaN last
        keys[:, :cols] = -dtype.decode(codes)
        order = keys.reshape(-1, GROUP).argsort(kind="stable").reshape(keys.shape)
        order = (order + np.arange(keys.shape[1]) // GROUP * GROUP)[:, :cols]
        records = codes.astype(np.uint64) | numbers.astype(np.uint64) << 32
        return np.take_along_axis(records, order, 1).view(dtype.code)

    work = _passing("vbitsort", dtype, rows * ceil_div(cols, GROUP))
    return Instruction(op, Pipe.VECTOR, work, Flow.MIXES, compute, (source, indices), (result,), scratch, on_codes=True)


def _records(codes: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(codes).view(np.uint64).ravel()


def _merged(dtype: DType, lists: Sequence[np.ndarray], until_exhausted: bool = False) -> np.ndarray:
    return np.concatenate(lists)[_merging_order(dtype, lists, until_exhausted)].view(dtype.code)


def _merging_order(dtype: DType, lists: Sequence[np.ndarray], until_exhausted: bool) -> np.ndarray:
    """Takes the largest head again and again. In a list that is not sorted, a record waits for those before it."""
    keys = [np.fmin.accumulate(dtype.decode(records.astype(dtype.code))) for records in lists]
    order = np.argsort(-np.concatenate(keys), kind="stable")
    if until_exhausted:
        lengths = [len(records) for records in lists]
        ends = np.flatnonzero(np.isin(order, np.cumsum(lengths) - 1))
        order = order[: ends[0] + 1 if all(lengths) else 0]
    return order


def merge_runs(op: str, result: Region, source: Region, run: int) -> Instruction:
    """Merge every four adjacent runs of `run` elements."""
    dtype = source.dtype
    check_alike(op, result, [source], HALF_OR_SINGLE)

    def compute(codes: np.ndarray) -> np.ndarray:
        fours = _records(codes).reshape(-1, WAYS, run * dtype.size // RECORD_BYTES)
        return np.array([_merged(dtype, [*lists]) for lists in fours], dtype.code).reshape(codes.shape)

    work = _passing("vmrgsort4", dtype, ceil_div(source.pattern.size, REGISTER_BYTES))
    return Instruction(op, Pipe.VECTOR, work, Flow.MIXES, compute, (source,), (result,), on_codes=True)


def merge_lists(
    op: str, result: Region, lists: Sequence[Region], scratch: Region, until_exhausted: bool
) -> Instruction:
    """The lists are merged into `scratch`, whose start is then copied. What the merge did not reach is poison."""
    dtype, length = result.dtype, result.shape[1]
    check_alike(op, result, [*lists, scratch], HALF_OR_SINGLE)

    def compute(*codes: np.ndarray) -> np.ndarray:
        merged = _merged(dtype, [*map(_records, codes)], until_exhausted)[:length]
        return np.append(merged, np.full((length - len(merged)) * dtype.size, POISON, np.uint8).view(dtype.code))[None]

    registers = [ceil_div(region.pattern.size, REGISTER_BYTES) for region in (scratch, result)]
    work = _passing("vmrgsort4", dtype, *registers)
    return Instruction(op, Pipe.VECTOR, work, Flow.MIXES, compute, tuple(lists), (result,), (scratch,), on_codes=True)


def merge_rows(op: str, result: Region, lists: Sequence[Region], taken: Region, until_exhausted: bool) -> Instruction:
    """Merge the lists row by row. What a merge did not reach is poison.

    `taken` gets how many records of each list a merge `until_exhausted` took, and otherwise zeros.
    """
    dtype = result.dtype
    check_alike(op, result, lists, HALF_OR_SINGLE)

    def compute(*codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        merged = np.full((len(codes[0]), result.shape[1] * dtype.size), POISON, np.uint8).view(np.uint64)
        for row, parts in zip(merged, zip(*codes, strict=True), strict=True):
            records = [*map(_records, parts)]
            order = _merging_order(dtype, records, until_exhausted)
            row[: len(order)] = np.concatenate(records)[order]
        owners = np.repeat(range(len(records)), [*map(len, records)])[order]
        return merged.view(dtype.code), np.bincount(owners, minlength=WAYS).astype(UINT16.code)[None] * until_exhausted

    work = _passing("vmrgsort4", dtype, ceil_div(result.pattern.size, REGISTER_BYTES))
    return Instruction(op, Pipe.VECTOR, work, Flow.MIXES, compute, tuple(lists), (result, taken), on_codes=True)


@lowering
def _passing(name: str, dtype: DType, registers: int, copied: int = 0) -> Code:
    """These instructions work from memory to memory, and are timed a register of records at a time."""
    load = MicroOp("vlds", dtype.short, ("v",), pointer="a0")
    store = MicroOp("vsts", dtype.short, (), ("v",), pointer="a1")
    yield from loop([(load, MicroOp(name, dtype.short, ("v",), ("v",)), store)] * registers)
    if copied:
        yield MicroOp("mem_bar", mode="vst_vld")
        yield from loop([(load, store)] * copied)


def histogram(op: str, result: Region, source: Region, prefix: Region | None) -> Instruction:
    """For each row, how many of its elements have a byte of at most each bin.

    That is the highest byte, or with a `prefix` the lowest, of the elements whose higher bytes match it: for 16 bits
    one byte for each row, and for 32 a column of three bytes for all rows.
    """
    dtype, rows = source.dtype, source.shape[0]
    check_dtype(f"the result of {op}", result.dtype, [UINT32])
    check_dtype(f"the source of {op}", dtype, (UINT16, UINT32))
    if prefix:
        check_dtype(f"the index tile of {op}", prefix.dtype, [UINT8])

    def compute(values: np.ndarray, upper: np.ndarray | None = None) -> np.ndarray:
        digits = values >> dtype.bits - 8 if upper is None else values & 0xFF
        bins = np.arange(rows)[:, None] * BINS + digits
        if upper is not None:
            bins = bins[values >> 8 == (upper if dtype is UINT16 else int.from_bytes(upper.tobytes()))]
        return np.bincount(bins.ravel(), minlength=rows * BINS).reshape(rows, BINS).cumsum(1)

    work = _counting(place(result), place(source), prefix is not None)
    reads = (source, prefix) if prefix else (source,)
    return Instruction(op, Pipe.VECTOR, work, Flow.MIXES, compute, reads, (result,), overflow=Overflow.IN_AN_INNER_CAST)


@lowering
def _counting(result: Place, source: Place, filtered: bool) -> Code:
    """A register of bytes at a time. Each half of the bins is counted in 16 bits, and added to two of 32."""
    dtype, (rows, cols) = source.dtype, source.pattern.shape
    bins, elements, totals = Stream(result), Stream(source), [f"vt{quarter}" for quarter in range(4)]
    count = [MicroOp("vdintlv", "u8", ("v0", "v1"), ("v0", "v1"))] * (dtype.size - 2)
    count += [MicroOp("vcmp", "u8", ("p",), ("v1", "p"))] * (dtype.size - 1) * filtered
    for half in (totals[:2], totals[2:]):
        count.append(MicroOp("chistv2", "u8", ("vh",), ("v0", "p")))
        for total in half:
            count += [MicroOp("vcvt", "u16>u32", ("v",), ("vh",)), MicroOp("vadd", "u32", (total,), (total, "v"))]

    def register(row: int, col: int) -> Code:
        starts = range(col, min(cols, col + lanes_of(8)), 2 * lanes_of(dtype.bits))
        return tail_mask(8), *(elements.load("v0", row, start, "dintlv") for start in starts), *count

    def line(row: int) -> Code:
        yield from (MicroOp("vbr", "u32", (total,)) for total in totals)
        yield from loop(register(row, col) for col in range(0, cols, lanes_of(8)))
        yield from (bins.store(totals[half * 2 + 1], row, half * BINS // 2, "intlv") for half in range(2))

    return each_row(rows, line)
