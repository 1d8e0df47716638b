"""The regions that tile arithmetic reads and writes, and the rules that its operands share."""

from collections.abc import Sequence

import numpy as np

from hwmodel.base.findings import Fault
from hwmodel.base.layout import Format
from hwmodel.frontends.pypto.operations.tile.tile_library import BOTH, assert_valid_shape
from hwmodel.frontends.pypto.running.context import integer
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, tile_in
from hwmodel.isa.matrices import Shape
from hwmodel.isa.memory import Region, Space, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.patterns import strided

Operand = Tile | int | float


def row_major(op: str, role: str, value: object) -> Tile:
    """A Vec tile that vector loads and stores can walk."""
    if isinstance(value, Tile) and value.space is Space.UB and value.type.layout is Format.ND:
        if value.address % BLOCK_BYTES:
            check_aligned(f"{role} of {op}", value.address, BLOCK_BYTES)
        return value
    tile = tile_in(f"{role} of {op}", value, MemorySpace.Vec)
    hint = f"; declare a [1, {tile.shape[0]}] tile at the same address" if tile.shape[1] == 1 else ""
    raise Fault(f"{role} of {op} must have the layout ND, but {tile} has {tile.type.layout}{hint}")


def window(op: str, role: str, tile: Tile, shape: Shape) -> Region:
    """The first `shape` elements, whatever the tile's own valid shape is."""
    if shape != tile.valid_shape and (shape[0] > tile.shape[0] or shape[1] > tile.shape[1]):
        raise Fault(f"{op} needs {list(shape)} elements in {role}, but that is {tile}")
    return tile.region(shape)


def result_of(op: str, out: object, shape: Shape | None = None) -> Region:
    tile = row_major(op, "the result", out)
    return window(op, "the result", tile, shape) if shape else tile.region()


def operand_of(op: str, source: object, shape: Shape | None = None, role: str = "an operand") -> Region:
    tile = row_major(op, role, source)
    return window(op, role, tile, shape) if shape else tile.region()


def matching(op: str, source: object, shape: Shape, axes: slice = BOTH) -> Region:
    """An operand whose valid shape the vendor's library expects to be `shape`."""
    tile = row_major(op, "an operand", source)
    if tile.valid_shape == shape:
        return tile.region()
    region = window(op, "an operand", tile, shape)
    assert_valid_shape(op, "an operand", tile, shape, axes)
    return region


def operands_of(op: str, lhs: object, rhs: object, shape: Shape) -> tuple[list[Region], object]:
    """The tiles, and `rhs` if it is a scalar."""
    if isinstance(rhs, Tile | None):
        return [operand_of(op, lhs, shape), operand_of(op, rhs, shape)], None
    return [operand_of(op, lhs, shape)], rhs


def second_tile(op: str, rhs: object) -> Tile:
    return tile_in(f"the second operand of {op}", rhs)


def second_scalar(op: str, scalar: Operand) -> Operand:
    if isinstance(scalar, Tile | None):
        raise Fault(f"the second operand of {op} must be a scalar, but is {scalar!r}")
    return scalar


def column_of(op: str, role: str, value: object, shape: Shape, wider: bool = False) -> Region:
    """One element for each row, of a [rows, 1] tile or, with `wider`, from the first column of any row-major one."""
    tile = tile_in(f"{role} of {op}", value, MemorySpace.Vec)
    if tile.shape[1] > 1 and not (wider and tile.type.layout is Format.ND):
        raise Fault(f"{role} of {op} must be a [{shape[0]}, 1] tile, but is {tile}")
    return window(op, role, tile, shape)


def row_of(op: str, role: str, value: object, shape: Shape | None = None) -> Region:
    tile = row_major(op, role, value)
    if tile.shape[0] > 1:
        raise Fault(f"{role} of {op} must have one row, but is {tile}")
    return window(op, role, tile, shape or (1, tile.valid_shape[1]))


def flat(tile: Tile, count: int | None = None) -> Region:
    """The tile's memory as one row, by default all of it. A view has its tile's shape, so may reach past the buffer."""
    if count is None:
        count = min(tile.shape[0] * tile.shape[1], (tile.buffer.size - tile.address) * 8 // tile.dtype.bits)
    return Region(tile.buffer, tile.address, tile.dtype, strided((1, count), (count, 1), tile.dtype.bits))


def rims_of(tile: Tile, inner: Shape, outer: Shape) -> tuple[Region, Region]:
    """What lies beside the first `inner` elements, and below them, within the first `outer`."""
    (rows, cols), (all_rows, all_cols) = inner, outer
    return tile.region((rows, all_cols - cols), (0, cols)), tile.region((all_rows - rows, all_cols), (rows, 0))


def scratch_of(op: str, tmp: object, apart_from: Sequence[Tile] = ()) -> tuple[Region]:
    tile = tile_in(f"the tmp of {op}", tmp, MemorySpace.Vec)
    for other in apart_from:
        check_apart(f"the tmp of {op}", tile.region(), other.region())
    return (tile.region(),)


def check_apart(what: str, region: Region, other: Region) -> None:
    mine, theirs = (each.address + each.spans for each in (region, other))
    begun, ended = np.searchsorted(theirs[:, 0], mine[:, 1]), np.searchsorted(theirs[:, 1], mine[:, 0], "right")
    if (begun > ended).any():
        raise Fault(f"{what}, at {region.address:#x}, must not overlap the operand at {other.address:#x}")


def axis_of(op: str, dim: object) -> int:
    """The language numbers the work on each row 0, and that on each column 1."""
    return integer(f"the dim of {op}", dim, 0, 1)
