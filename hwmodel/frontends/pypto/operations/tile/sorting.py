"""Sorting on Vec tiles, largest first. A record is 8 B: a value, padded to 4 B, and its 32-bit index."""

from hwmodel.base.dtypes import UINT8, UINT16, UINT32
from hwmodel.base.findings import Fault
from hwmodel.base.layout import ceil_div, round_up
from hwmodel.frontends.pypto.operations.tile.operands import (
    column_of,
    flat,
    operand_of,
    result_of,
    row_major,
    row_of,
    scratch_of,
)
from hwmodel.frontends.pypto.operations.tile.tile_library import refused
from hwmodel.frontends.pypto.running.context import expect, integer, issue, not_portable, warn
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, tile_in
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.memory import Region
from hwmodel.isa.tile import sorting
from hwmodel.isa.tile.formulas import HALF_OR_SINGLE
from hwmodel.isa.tile.sorting import BINS, GROUP, RECORD_BYTES, WAYS

_RUN_MULTIPLE = 64  # elements
_MOST_MERGES = 255  # the instruction's repeat count has 8 bits
_LONGEST_COPIED_ROW = 255 * 32  # B; of a longer one, sort32 copies only the last group to its tmp


@PL.instruction("VECTOR", "vbitsort", HALF_OR_SINGLE)
def sort32(dst: Tile, src: Tile, idx: Tile, tmp: Tile | None = None) -> None:
    """Sort every 32 values of a row, with their indices, into records."""
    source = operand_of("sort32", src, role="the source")
    check_dtype("the source of sort32", source.dtype, HALF_OR_SINGLE)
    rows, cols = source.shape
    if cols % GROUP and tmp is None:
        raise Fault(f"sort32 needs a tmp tile, since {cols} valid columns are not a multiple of {GROUP}")
    result = result_of("sort32", dst, (rows, cols * RECORD_BYTES // source.dtype.size))
    shared = row_major("sort32", "the index tile", idx).valid_shape[0] == 1
    indices = operand_of("sort32", idx, (1 if shared else rows, cols), "the index tile")
    scratch = () if tmp is None else _room_for_padding(tmp, source)
    if dst.valid_shape[0] < rows:
        message = f"the vendor's sort32 sorts only the result's {dst.valid_shape[0]} valid rows of the source's {rows}"
        not_portable(f"{message}.\n  Fix: give both as many valid rows.", "rows")
    issue(sorting.sort_groups("sort32", result, source, indices, scratch), [dst, src, idx, tmp])


def _room_for_padding(tmp: Tile, source: Region) -> tuple[Region]:
    """A row that ends within a group is copied to `tmp`, and padded there."""
    declared, cols, size = scratch_of("sort32", tmp), source.shape[1], source.dtype.size
    needed = size * (round_up(cols, GROUP) if cols * size <= _LONGEST_COPIED_ROW else GROUP)
    if cols % GROUP == 0 or needed <= tmp.type.size:
        return declared
    warn("out-of-bounds", f"sort32 pads a row to {needed} B in its tmp, which is only {tmp}")
    return (flat(tmp, ceil_div(needed * 8, tmp.dtype.bits)),)


@PL.instruction("VECTOR", "vmrgsort4", HALF_OR_SINGLE)
def mrgsort(dst: Tile, src: Tile, *, block_len: int) -> None:
    """Merge every four adjacent sorted runs of records. `block_len` is a run's length in elements."""
    source, run = row_of("mrgsort", "the source", src), integer("the block_len of mrgsort", block_len, 1)
    merges, rest = divmod(source.shape[1], WAYS * run)
    if run % _RUN_MULTIPLE:
        raise Fault(f"the block_len of mrgsort is {run}, but must be a multiple of {_RUN_MULTIPLE}")
    if rest or not 1 <= merges <= _MOST_MERGES:
        raise Fault(
            f"the source of mrgsort has {source.shape[1]} valid columns,"
            f" but must have 1 to {_MOST_MERGES} times {WAYS} * block_len = {WAYS * run}"
        )
    issue(sorting.merge_runs("mrgsort", row_of("mrgsort", "the result", dst, source.shape), source, run), [dst, src])


@PL.instruction("VECTOR", "vmrgsort4", HALF_OR_SINGLE)
def mrgsort2(src0: Tile, src1: Tile, dst: Tile, tmp: Tile, *extra_srcs: Tile, exhausted: bool = False) -> None:
    """Merge 2 to 4 sorted lists of records into `dst`. With `exhausted`, the merge stops when a list runs out."""
    sources = (src0, src1, *extra_srcs)
    if len(sources) > WAYS:
        raise Fault(f"mrgsort2 merges 2 to {WAYS} lists, but got {len(sources)}")
    lists, result = [_whole_records(source) for source in sources], row_of("mrgsort2", "the result", dst)
    row_of("mrgsort2", "the tmp", tmp, result.shape)
    total = sum(records.shape[1] for records in lists)
    if total > tmp.shape[1]:
        warn("out-of-bounds", f"mrgsort2 merges {total} elements into its tmp, which is only {tmp}")
    stops = expect("the exhausted of mrgsort2", exhausted, bool)
    not_portable(
        "the vendor's compiler reads the operands of mrgsort2 as (dst, src0, tmp, src1), and its manual, which hwmodel"
        " follows, as (src0, src1, dst, tmp).\n  Fix: put four runs of one length side by side, and use pl.mrgsort.",
        "order",
    )
    issue(sorting.merge_lists("mrgsort2", result, lists, flat(tmp, total), stops), [src0, src1, dst, tmp, *extra_srcs])


def _whole_records(source: Tile) -> Region:
    cols = row_of("mrgsort2", "a source", source).shape[1]
    return source.region((1, cols - cols % (RECORD_BYTES // source.dtype.size)))


@PL.instruction("VECTOR", "chistv2", [UINT16, UINT32])
def histogram(dst: Tile, src: Tile, idx: Tile, *, is_msb: bool = False) -> None:
    """The cumulative counts of each row's highest bytes, or of the lowest where the higher ones match `idx`."""
    source = operand_of("histogram", src, role="the source")
    rows = source.shape[0]
    tile_in("the index tile of histogram", idx, MemorySpace.Vec)
    if expect("the is_msb of histogram", is_msb, bool):
        prefix = None
    elif source.dtype is UINT32:
        prefix = operand_of("histogram", idx, (3, 1), "the index tile")
    else:
        prefix = column_of("histogram", "the index tile", idx, (rows, 1))
    instruction = sorting.histogram("histogram", result_of("histogram", dst, (rows, BINS)), source, prefix)
    _check_index_tile(idx, src, is_msb)
    issue(instruction, [dst, src, idx])


def _check_index_tile(idx: Tile, src: Tile, is_msb: bool) -> None:
    if src.dtype is UINT16:
        shape = src.shape[0], 1
        fits = idx.shape[1] == 1
    else:
        shape = 3, src.shape[1]
        fits = is_msb or idx.shape == shape
    if not fits or idx.dtype is not UINT8:
        what = f"the index tile of histogram, read or not, cannot be a {list(idx.shape)} tile of {idx.dtype}"
        refused(what, f"declare it as a {list(shape)} tile of {UINT8}")
