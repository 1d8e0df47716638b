"""Transposing, thinning and padding Vec tiles."""

from enum import Enum

from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.memory.l1_fills import is_mat, pad_mat
from hwmodel.frontends.pypto.operations.tile.operands import check_apart, operand_of, result_of, rims_of
from hwmodel.frontends.pypto.running.context import expect, integer, issue
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import Tile, TilePad
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.tile import rearrange
from hwmodel.isa.tile.formulas import UP_TO_32_BITS

# By pattern_mode, from 1.
_COLUMNS = (slice(0, None, 2), slice(1, None, 2), *(slice(first, None, 4) for first in range(4)), slice(None))


@PL.export
class FillPadMode(Enum):
    NORMAL = 0
    EXPAND = 1
    INPLACE = 2


def _check_width(op: str, result: Region, source: Region, most: int) -> None:
    if result.dtype.bits != source.dtype.bits or not 8 <= source.dtype.bits <= most:
        raise Fault(f"{op} needs one element size of 8 to {most} bits, but goes from {source.dtype} to {result.dtype}")


@PL.instruction("VECTOR", "vgather2 vscatter", UP_TO_32_BITS)
def transpose(out: Tile, src: Tile, axis1: int = 0, axis2: int = 1) -> None:
    if {integer("an axis of transpose", axis, -2, 1) % 2 for axis in (axis1, axis2)} != {0, 1}:
        raise Fault(f"transpose swaps a tile's two axes, but is given {axis1} and {axis2}")
    source = operand_of("transpose", src)
    result = result_of("transpose", out, source.shape[::-1])
    check_apart("the result of transpose", result, source)
    for tile in (out, src):
        if tile.shape[1] * tile.dtype.size % BLOCK_BYTES:
            raise Fault(f"transpose needs rows of a multiple of {BLOCK_BYTES} B, but got {tile}", "misaligned")
    issue(rearrange.transpose("transpose", result, source), [out, src])


@PL.instruction("VECTOR", "vsqz")
def gathermask(out: Tile, src: Tile, *, pattern_mode: int) -> None:
    """Keep the even or odd columns (modes 1 and 2), every fourth from one of the first four (3 to 6), or all (7)."""
    columns = _COLUMNS[integer("the pattern_mode of gathermask", pattern_mode, 1, len(_COLUMNS)) - 1]
    source = operand_of("gathermask", src)
    rows, kept = source.shape[0], len(range(source.shape[1])[columns])
    result = result_of("gathermask", out, (rows, kept))
    _check_width("gathermask", result, source, 64)
    if rows > 1 and kept and out.shape[1] != kept:
        raise Fault(f"gathermask stores rows without gaps, so its result must have {kept} columns, but is {out}")
    issue(rearrange.take_columns("gathermask", result, source, columns), [out, src])


@PL.instruction("VECTOR, MTE2", "vstus paths.l1_to_l1")
def fillpad(out: Tile, src: Tile, *, mode: FillPadMode = FillPadMode.NORMAL) -> None:
    """Copy the valid part of `src`, and give the rest of the valid rows of `out`, in their full width, its pad."""
    expect("the mode of fillpad", mode, FillPadMode)
    if is_mat(out):
        if mode is FillPadMode.EXPAND:
            raise Fault("fillpad in the mode EXPAND is for Vec tiles: the manual rules it out in Mat")
        pad_mat(out, src)
        return
    source = operand_of("fillpad", src)
    result = result_of("fillpad", out, source.shape)
    _check_width("fillpad", result, source, 32)
    _check_fillpad(mode, out, src)
    rims = rims_of(out, source.shape, (max(out.valid_shape[0], source.shape[0]), out.shape[1]))
    copy = None if out.address == src.address else (result, source)
    issue(rearrange.pad("fillpad", rims, out.type.pad_codes(), copy), [out, src])


def _check_fillpad(mode: FillPadMode, out: Tile, src: Tile) -> None:
    broken = ""
    if out.type.pad is TilePad.null:
        broken = "a result whose type has a pad, such as pad=pl.TilePad.zero"
    elif mode is not FillPadMode.EXPAND and out.shape != src.shape:
        broken = "tiles of one shape"
    elif out.shape[0] < src.shape[0] or out.shape[1] < src.shape[1]:
        broken = "a result at least as large as its source"
    elif (out.address == src.address) != (mode is FillPadMode.INPLACE):
        broken = "tiles at one address" if mode is FillPadMode.INPLACE else "tiles at different addresses"
    if broken:
        raise Fault(f"fillpad in the mode {mode.name} needs {broken}, but goes from {src} to {out}")


@PL.instruction("VECTOR", "vstus")
def fillpad_expand(out: Tile, src: Tile) -> None:
    """The older spelling of the mode EXPAND."""
    fillpad(out, src, mode=FillPadMode.EXPAND)


@PL.instruction("VECTOR, MTE2", "vstus paths.l1_to_l1")
def fillpad_inplace(out: Tile, src: Tile) -> None:
    """The older spelling of the mode INPLACE."""
    fillpad(out, src, mode=FillPadMode.INPLACE)
