"""Tiles: an on-chip address with a view, and groups of them that rotate."""

from collections.abc import Sequence
from enum import Enum, IntEnum
from typing import Any, NamedTuple

from hwmodel.dtypes import DType
from hwmodel.findings import Fault
from hwmodel.isa.memory import Buffer, Region, Space, pattern
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.layout import FRACTAL_ROWS, Format, Layout, ceil_div, matrix_layout
from hwmodel.pypto.context import expect, integer, integers
from hwmodel.pypto.elements import read_scalar, write_scalar

Shape = tuple[int, int]


class MemorySpace(Enum):
    DDR = Space.GM
    Vec = Space.UB
    Mat = Space.L1
    Left = Space.L0A
    Right = Space.L0B
    Acc = Space.L0C
    Bias = Space.BIAS_TABLE


class TilePad(IntEnum):
    null = 0
    zero = 1
    max = 2
    min = 3


# The first is the default.
_FORMATS = {
    Space.UB: (Format.ND, Format.DN, Format.NZ, Format.ZN),
    Space.L1: (Format.NZ, Format.ZN, Format.ND),
    Space.L0A: (Format.NZ, Format.ZZ),
    Space.L0B: (Format.ZN,),
    Space.L0C: (Format.NZ,),
    Space.BIAS_TABLE: (Format.ND,),
}
_FRACTAL_BYTES = (512, 1024)


def pair(what: str, values: object, low: int | None = None) -> Shape:
    first, second = integers(what, values, 2, low)
    return first, second


class TileType:
    """The shape, element type, buffer and format of a tile. It occupies no memory."""

    def __init__(
        self,
        shape: Sequence[int],
        dtype: DType,
        target_memory: MemorySpace = MemorySpace.Vec,
        valid_shape: Sequence[int] | None = None,
        layout: Format | None = None,
        fractal: int | None = None,
        pad: TilePad | int | None = None,
        compact: int | None = None,
    ) -> None:
        self.shape = rows, cols = pair("a tile's shape", shape, low=1)
        self.dtype = expect("a tile's dtype", dtype, DType)
        self.target_memory = expect("a tile's target_memory", target_memory, MemorySpace)
        self.space: Space = target_memory.value
        if self.space not in _FORMATS:
            raise Fault(f"a tile cannot live in {target_memory}")
        valid = pair("a tile's valid_shape", (-1, -1) if valid_shape is None else valid_shape, low=-1)
        self.valid_shape = (rows if valid[0] < 0 else valid[0], cols if valid[1] < 0 else valid[1])
        formats = _FORMATS[self.space]
        column = self.space is Space.UB and cols == 1 and rows > 1
        self.layout = (Format.DN if column else formats[0]) if layout is None else layout
        if self.layout not in formats:
            raise Fault(f"the layout of a tile in {target_memory.name} is {layout}, but must be {' or '.join(formats)}")
        if fractal not in (None, *_FRACTAL_BYTES):
            raise Fault(f"fractal={fractal} is not modelled: a fractal has 512 B, or 1024 B in Acc")
        self.pad = TilePad(integer("a tile's pad", pad or 0, 0, max(TilePad)))
        self.compact = integer("a tile's compact", compact or 0, 0, 1)
        self.size = ceil_div(rows * cols * dtype.bits, 8)

    def layout_for(self, valid_shape: Shape) -> Layout:
        """A compact tile in L0 packs its fractals to the valid shape."""
        rows, cols = valid_shape if self.compact and self.space not in (Space.UB, Space.L1) else self.shape
        c0 = FRACTAL_ROWS if self.space is Space.L0C else BLOCK_BYTES * 8 // self.dtype.bits
        # Lines are rounded up to whole fractals, except in UB and in a single row such as a bias.
        return matrix_layout(
            self.layout, rows, cols, c0, 1 if self.space is Space.UB or self.shape[0] == 1 else FRACTAL_ROWS
        )


class Tile:
    """`tile + n` points n elements into it, and `tile[i, j]` is one scalar."""

    def __init__(self, type: TileType, buffer: Buffer, address: int, mutex_ids: tuple[int, ...] = ()) -> None:
        self.type = type
        self.shape = type.shape
        self.dtype = type.dtype
        self.space = type.space
        self.valid_shape = type.valid_shape
        self.buffer = buffer
        self.address = address
        self.mutex_ids = mutex_ids
        self.group: TileGroup | None = None
        self._valid_region: Region | None = None

    def __repr__(self) -> str:
        return f"a {list(self.shape)} {self.dtype} tile at {self.address:#x} in {self.type.target_memory.name}"

    def region(self, shape: Shape | None = None, origin: Shape = (0, 0)) -> Region:
        """A window of the tile as it is now, by default the valid one."""
        if origin != (0, 0) or (shape is not None and shape != self.valid_shape):
            return self._window(shape or self.valid_shape, origin)
        if self._valid_region is None or self._valid_region.shape != self.valid_shape:
            self._valid_region = self._window(self.valid_shape, origin)
        return self._valid_region

    def _window(self, shape: Shape, origin: Shape) -> Region:
        layout = self.type.layout_for(self.valid_shape)
        return Region(self.buffer, self.address, self.dtype, pattern(layout, origin, shape, self.dtype.bits))

    def __add__(self, elements: int) -> "Pointer":
        return Pointer(self, 0) + elements

    def __getitem__(self, index: Any) -> int | float:
        return read_scalar("getval", self._element(index), self)

    def __setitem__(self, index: Any, value: int | float) -> None:
        write_scalar("setval", self._element(index), value, self)

    def _element(self, index: Any) -> Region:
        if self.space is not Space.UB:
            raise Fault(f"the scalar unit reaches only Vec tiles, but this is {self}")
        return self.region((1, 1), pair("a tile's subscript", index, low=0))


class Pointer(NamedTuple):
    """A place inside a tile."""

    tile: Tile
    elements: int

    @property
    def address(self) -> int:
        return self.tile.address + self.elements * self.tile.dtype.bits // 8

    @property
    def dtype(self) -> DType:
        return self.tile.dtype

    @property
    def mutex_ids(self) -> tuple[int, ...]:
        return self.tile.mutex_ids

    def __add__(self, elements: int) -> "Pointer":  # type: ignore[override]
        return Pointer(self.tile, self.elements + integer("an offset into a tile", elements))


class TileGroup:
    """Its cursor starts on the last slot, so the first `next()` gives slot 0."""

    def __init__(self, tiles: list[Tile], fwd_ids: tuple[int, ...] = (), bwd_ids: tuple[int, ...] = ()) -> None:
        self.tiles = tiles
        # The cross-core flags with which the automatic pipeline hands a slot to its consumer, and back.
        self.fwd_ids = fwd_ids
        self.bwd_ids = bwd_ids
        for tile in tiles:
            tile.group = self
        self._cursor = len(tiles) - 1

    def __repr__(self) -> str:
        return f"a group of {len(self.tiles)} tiles (take one with next(), current() or [i])"

    def next(self) -> Tile:
        self._cursor = (self._cursor + 1) % len(self.tiles)
        return self.tiles[self._cursor]

    def current(self) -> Tile:
        return self.tiles[self._cursor]

    def previous(self) -> Tile:
        return self.tiles[self._cursor - 1]

    def __getitem__(self, slot: int) -> Tile:
        return self.tiles[integer("a tile group's index", slot, 0, len(self.tiles) - 1)]


def tile_in(what: str, value: object, *spaces: MemorySpace) -> Tile:
    if not isinstance(value, Tile) or (spaces and value.type.target_memory not in spaces):
        where = f" in {' or '.join(space.name for space in spaces)}" if spaces else ""
        raise Fault(f"{what} must be a tile{where}, but is {value!r}")
    return value


def pointer_into(what: str, value: object, space: MemorySpace) -> Pointer:
    tile, elements = value if isinstance(value, Pointer) else (value, 0)
    return Pointer(tile_in(what, tile, space), elements)
