"""Gathers and scatters on Vec tiles. An index counts from the start of the whole tile, across its rows."""

import numpy as np

from hwmodel.base.findings import Fault
from hwmodel.base.layout import ceil_div
from hwmodel.frontends.pypto.operations.tile.operands import flat, operand_of, result_of, row_major, scratch_of
from hwmodel.frontends.pypto.operations.tile.tile_library import refused
from hwmodel.frontends.pypto.running.context import integer, issue, not_portable
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, tile_in
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.tile import indexed
from hwmodel.isa.tile.elementwise import check_alike

_RELATIONS = {0: np.equal, 4: np.greater}  # by cmp_mode
_INDEX_BITS = {8: 16, 32: 32}  # by an element's bits, where the vendor's library handles one width only


def _table(op: str, src: Tile, result: Region, most_bits: int) -> Region:
    table = flat(row_major(op, "the source", src))
    check_dtype(f"the source of {op} into a {result.dtype} tile", table.dtype, [result.dtype])
    if not 8 <= table.dtype.bits <= most_bits:
        raise Fault(f"{op} needs elements of 8 to {most_bits} bits, but got {table.dtype}")
    return table


@PL.instruction("VECTOR", "vgather2 vsqz")
def gather(
    out: Tile, src: Tile, idx: Tile, tmp: Tile | None = None, *rest: Tile, cmp_mode: int | None = None, offset: int = 0
) -> None:
    """out[i, j] = src.flat[idx[i, j] + offset]

    With five tiles (out, src, limits, counts, tmp) it lists, from `offset` on, the indices in each row of the elements
    that equal its limit (cmp_mode=0) or exceed it (cmp_mode=4).
    """
    if len(rest) > 1:
        raise Fault(f"gather takes 3 to 5 tiles, but got {4 + len(rest)}")
    if rest:
        if cmp_mode is None:
            message = "the vendor's compiler refuses a gather of five tiles without cmp_mode"
            not_portable(f"{message}.\n  Fix: add cmp_mode=0.", "cmp_mode")
        _gather_matches(out, src, idx, tmp, rest[0], cmp_mode or 0, offset)
        return
    if cmp_mode:
        raise Fault("the cmp_mode of gather takes effect only in its comparing form (out, src, limits, counts, tmp)")
    result, shift = result_of("gather", out), integer("the offset of gather", offset, 0, 2**31 - 1)
    table, indices = _table("gather", src, result, 64), operand_of("gather", idx, result.shape, "the index tile")
    scratch = () if tmp is None else scratch_of("gather", tmp, [out, src, idx])
    instruction = indexed.gather("gather", result, table, indices, shift, scratch)
    _name_differences(table, indices, tmp, cmp_mode, shift)
    issue(instruction, [out, src, idx, tmp])


def _name_differences(table: Region, indices: Region, tmp: Tile | None, cmp_mode: int | None, offset: int) -> None:
    if tmp is None:
        refused("the tile library has no gather without a tmp tile", "pass one like the index tile")
    if cmp_mode is not None:
        message = "the vendor's compiler refuses any cmp_mode, even 0, in a gather by index"
        not_portable(f"{message}.\n  Fix: leave it out.", "cmp_mode")
    if offset:
        message = "the vendor's compiler drops the offset of a gather by index, which its manual adds to each index"
        not_portable(f"{message}.\n  Fix: add it to the index tile with pl.add.", "offset")
    if (bits := _INDEX_BITS.get(table.dtype.bits, indices.dtype.bits)) != indices.dtype.bits:
        message = f"for elements of {table.dtype}, the vendor's gather reads {indices.dtype} indices as {bits}-bit ones"
        not_portable(f"{message}, though its manual allows both widths.\n  Fix: use {bits}-bit indices.", "indices")


def _gather_matches(out: Tile, src: Tile, limits: Tile, counts: object, tmp: Tile, cmp_mode: int, offset: int) -> None:
    relation = _RELATIONS.get(integer("the cmp_mode of gather", cmp_mode))
    if relation is None:
        raise Fault(f"the cmp_mode of gather is {cmp_mode}, but must be 0 (equal) or 4 (greater)")
    source = operand_of("gather", src, role="the source")
    rows = source.shape[0]
    result = result_of("gather", out, (rows, row_major("gather", "the result", out).shape[1]))
    bounds, sizes = _one_per_row("the limit tile", limits, rows), _one_per_row("the count tile", counts, rows)
    first = integer("the offset of gather", offset, 0, 2**32 - 1)
    instruction = indexed.gather_matches("gather", relation, result, sizes, source, bounds, first)
    instruction.scratch = scratch_of("gather", tmp)
    issue(instruction, [out, src, limits, counts, tmp])


def _one_per_row(role: str, value: object, rows: int) -> Region:
    tile = tile_in(f"{role} of gather", value, MemorySpace.Vec)
    if tile.shape[0] * tile.shape[1] < rows:
        raise Fault(f"{role} of gather needs an element for each of {rows} rows, but is {tile}")
    return flat(tile, rows)


@PL.instruction("VECTOR", "vgatherb")
def gatherb(out: Tile, src: Tile, offsets: Tile) -> None:
    """Each 32 B block of `out` comes from the byte offset in `src` that `offsets` holds for it."""
    result = result_of("gatherb", out)
    table, (rows, cols) = _table("gatherb", src, result, 32), result.shape
    starts = operand_of("gatherb", offsets, (rows, ceil_div(cols * result.dtype.size, BLOCK_BYTES)), "the offset tile")
    issue(indexed.gather_blocks("gatherb", result, table, starts), [out, src, offsets])


@PL.instruction("VECTOR", "vscatter", NUMBERS)
def scatter(out: Tile, src: Tile, idx: Tile) -> None:
    """out.flat[idx[i, j]] = src[i, j], over the valid shape of `idx`. The rest of `out` becomes zero."""
    table, indices = flat(row_major("scatter", "the result", out)), operand_of("scatter", idx, role="the index tile")
    source = operand_of("scatter", src, indices.shape, "the source")
    check_alike("scatter", table, [source], NUMBERS)
    issue(indexed.scatter("scatter", table, source, indices), [out, src, idx])
