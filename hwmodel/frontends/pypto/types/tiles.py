"""Tiles: an on-chip address with a view, and groups of them that rotate."""

from collections.abc import Iterable, Sequence
from enum import Enum, IntEnum
from typing import Any, NamedTuple

import numpy as np

from hwmodel.base.dtypes import FP8E8M0, DType
from hwmodel.base.findings import Fault, SyntaxFault
from hwmodel.base.layout import Format, Layout, ceil_div
from hwmodel.frontends.pypto.running.context import current, expect, integer, integers, warn
from hwmodel.frontends.pypto.types.annotations import TensorType
from hwmodel.frontends.pypto.types.elements import read_scalar, write_scalar
from hwmodel.isa.arithmetic import scalar_codes
from hwmodel.isa.matrices import CORNER, FORMATS, PLAIN_FORMATS, SCALE_FORMATS, Form, Matrix, Shape, fractal_bytes
from hwmodel.isa.memory import Buffer, OpenRegion, Region, Space


class MemorySpace(Enum):
    DDR = Space.GM
    Vec = Space.UB
    Mat = Space.L1
    Left = Space.L0A
    Right = Space.L0B
    Acc = Space.L0C
    Bias = Space.BIAS_TABLE
    Scaling = Space.FIXPIPE
    ScaleLeft = Space.L0A_MX
    ScaleRight = Space.L0B_MX


class TilePad(IntEnum):
    null = 0
    zero = 1
    max = 2
    min = 3


_ROW_PLUS_ONE = 2  # compact=2: a spare line in each column of fractals spreads the columns over UB's banks
_KEPT_REGIONS = 256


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
        if target_memory is MemorySpace.Scaling and isinstance(shape, list | tuple) and len(shape) != 2:
            raise SyntaxFault(f"a scale tile must be 2D, but its shape is {list(shape)}")
        self.shape = rows, cols = pair("a tile's shape", shape, low=1)
        self.dtype = expect("a tile's dtype", dtype, DType)
        self.target_memory = expect("a tile's target_memory", target_memory, MemorySpace)
        self.space: Space = target_memory.value
        if self.space is Space.GM:
            raise Fault(f"a tile cannot live in {target_memory}")
        valid = pair("a tile's valid_shape", (-1, -1) if valid_shape is None else valid_shape, low=-1)
        self.valid_shape = (rows if valid[0] < 0 else valid[0], cols if valid[1] < 0 else valid[1])
        self.has_fixed_valid_shape = valid != (-1, -1)
        self.fixed_rows = 0 < valid[0] < rows
        formats = FORMATS[self.space]
        column = self.space is Space.UB and cols == 1 and rows > 1
        self.layout = (Format.DN if column else formats[0]) if layout is None else layout
        if self.layout not in formats:
            raise Fault(f"the layout of a tile in {target_memory.name} is {layout}, but must be {' or '.join(formats)}")
        if self.layout in SCALE_FORMATS and dtype is not FP8E8M0:
            raise Fault(f"the {self.layout} layout holds MX scales, so the dtype must be {FP8E8M0}, but is {dtype}")
        usual = fractal_bytes(self.space, self.layout)
        fractals = (usual,) if self.layout in SCALE_FORMATS else tuple(dict.fromkeys((usual, 512, 1024)))
        if fractal not in (None, *fractals):
            raise Fault(f"fractal is {fractal}, but must be {' or '.join(map(str, fractals))} for this tile")
        self.fractal = fractal or fractals[0]
        self.pad = TilePad(integer("a tile's pad", pad or 0, 0, max(TilePad)))
        self.compact = integer("a tile's compact", compact or 0, 0, _ROW_PLUS_ONE)
        if self.compact == _ROW_PLUS_ONE and self.space not in (Space.UB, Space.L1):
            raise Fault(f"compact=2 is for the Vec tile of an insert, and is not modelled in {target_memory.name}")
        self.size = ceil_div(rows * cols * dtype.bits, 8)
        self.form = Form.of(self.space, self.layout, dtype, self.fractal)
        if self.space is Space.L1 and rows == 1:  # a single row, such as a bias, is not rounded up to a fractal
            self.form = self.form._replace(pitch_step=1)
        self.line_axis = self.form.line_axis
        self._shrinks = self.compact and self.space is not Space.L1 and self.layout not in PLAIN_FORMATS

    def span(self, valid_shape: Shape) -> Shape:
        """The matrix that the tile is laid out as: a compact one packs its fractals to the valid shape."""
        if not self._shrinks:
            return self.shape
        rows, cols = self.form.whole_fractals(valid_shape)
        spare = self.compact == _ROW_PLUS_ONE
        return (rows + spare, cols) if self.line_axis else (rows, cols + spare)

    def pad_codes(self) -> np.ndarray:
        dtype = self.dtype
        lowest, highest = (-np.inf, np.inf) if dtype.is_float else (dtype.lowest, dtype.highest)
        return scalar_codes({TilePad.max: highest, TilePad.min: lowest}.get(self.pad, 0), dtype)


class Tile(Matrix):
    """`tile + n` points n elements into it, `tile[i, j]` is one scalar, and `tile[a:b, c:d]` is a view."""

    # Only a SIMT function's parameters are annotated as pl.Tile[[rows, cols], dtype]; those are checked like tensors.
    __class_getitem__ = TensorType.__class_getitem__

    def __init__(self, type: TileType, buffer: Buffer, address: int, mutex_ids: Iterable[int] = ()) -> None:
        self.type = type
        self.shape = type.shape
        self.dtype = type.dtype
        self.form = type.form
        self.space = type.space
        self.valid_shape = type.valid_shape
        self.has_fixed_valid_shape = type.has_fixed_valid_shape
        self.buffer = buffer
        self.address = address
        self.bounds = range(address, address + type.size)  # the bytes declared for it, or for the tile that it views
        self.mutex_ids = mutex_ids
        self.group: TileGroup | None = None
        self.written_span: Shape | None = None  # in L0, how the last writer laid it out
        self._regions: dict[tuple[Shape, Shape, Shape], Region] = {}

    def __repr__(self) -> str:
        return f"a {list(self.shape)} {self.dtype} tile at {self.address:#x} in {self.type.target_memory.name}"

    @property
    def span(self) -> Shape:
        return self.type.span(self.valid_shape)

    def span_for(self, shape: Shape, origin: Shape = CORNER) -> Shape:
        return self.span

    def region(self, shape: Shape | None = None, origin: Shape = CORNER, span: Shape | None = None) -> Region:
        """A window of the tile as it is now, by default the valid one. `span` overrides the tile's own."""
        key = shape, origin, span = shape or self.valid_shape, origin, span or self.type.span(self.valid_shape)
        region = self._regions.get(key)
        if region is None:
            if len(self._regions) == _KEPT_REGIONS:
                self._regions.clear()
            region = self.region_as(self.form.layout_of(span), shape, origin)
            if self.space is Space.UB and not self.has_fixed_valid_shape:
                region = OpenRegion(region.buffer, region.address, region.dtype, region.pattern)
            self._regions[key] = region
        return region

    def region_as(self, layout: Layout, shape: Shape, origin: Shape = CORNER, dtype: DType | None = None) -> Region:
        region = super().region_as(layout, shape, origin, dtype)
        # set_validshape has warned of a valid shape that is too large, and spare lines lie past the shape by design.
        fits = self.valid_shape[0] <= self.shape[0] and self.valid_shape[1] <= self.shape[1]
        if fits and self.type.compact != _ROW_PLUS_ONE:
            self.check_holds(region)
        return region

    def packed(self, op: str, shape: Shape) -> Region:
        self.check_packing(op, shape, shape)
        return super().packed(op, shape)

    def check_packing(self, op: str, shape: Shape, span: Shape) -> None:
        """In L0 each instruction derives its own pitch, here `span`, and reads nonsense if the writer's differed."""
        written = self.written_span
        if written and (axis := self.form.misread_axis(written, span, shape)) is not None:
            unit = ("rows", "columns")[axis]
            warn(
                "invalid-argument",
                f"{op} reads {self} as packed to {span[axis]} {unit}, but it was written packed to {written[axis]}, so"
                " the result is wrong: give the tiles of a tail compact=1 and the same valid shape",
                "packing",
            )

    def check_holds(self, region: Region) -> None:
        """Warn of an access that stays inside the buffer but not inside the tile."""
        if region.pattern.size and (past := region.address + region.pattern.reach - self.bounds.stop) > 0:
            warn("out-of-bounds", f"an access to {list(region.shape)} elements ends {past} B past {self}")

    def alias(self, type: TileType, offset: int = 0) -> "Tile":
        """Another tile `offset` bytes into this one, under the same locks."""
        alias = Tile(type, self.buffer, self.address + offset, self.mutex_ids)
        alias.group, alias.bounds = self.group, self.bounds
        return alias

    def __add__(self, elements: int) -> "Pointer":
        return Pointer(self, 0) + elements

    def __getitem__(self, index: Any) -> "int | float | Tile":
        if any(isinstance(part, slice) for part in (index if isinstance(index, tuple) else [index])):
            return self._view(index)
        return read_scalar("getval", self._element(index), self)

    def __setitem__(self, index: Any, value: int | float) -> None:
        write_scalar("setval", self._element(index), value, self)

    def _view(self, index: Any) -> "Tile":
        """It keeps the tile's shape, and so its pitch. Its valid shape is what the slices leave of the tile's."""
        if current().recording:
            raise SyntaxFault("a tile cannot be sliced inside a vector function: write tile + offset")
        if self.space is not Space.UB or self.type.layout not in PLAIN_FORMATS:
            raise SyntaxFault(f"only an ND or DN tile in Vec can be sliced, but this is {self} ({self.type.layout})")
        match index:
            case (slice(step=None) as rows, slice(step=None) as cols):
                (row, height), (col, width) = map(_clip, (rows, cols), self.valid_shape)
            case _:
                raise SyntaxFault("a view of a tile takes two slices without steps, as in tile[a:b, c:d]")
        first = row * self.shape[1] + col if self.type.line_axis else col * self.shape[0] + row
        if first * self.dtype.bits % 8:
            raise Fault(f"a view of {self} cannot start at {[row, col]}, in the middle of a byte", "misaligned")
        view = self.alias(self.type, first * self.dtype.bits // 8)
        view.valid_shape, view.has_fixed_valid_shape = (height, width), False
        return view

    def _element(self, index: Any) -> Region:
        if self.space is not Space.UB:
            raise Fault(f"the scalar unit reaches only Vec tiles, but this is {self}")
        row, col = place = pair("a tile's subscript", index, low=0)
        element = self.region((1, 1), place)
        if (
            row >= self.shape[0] or col >= self.shape[1]
        ) and element.address + element.pattern.reach <= self.bounds.stop:
            warn("out-of-bounds", f"the subscript {[row, col]} lies outside {self}, and so reaches another element")
        return element


def _clip(part: slice, valid: int) -> tuple[int, int]:
    start = integer("the start of a tile's slice", part.start or 0, 0, valid)
    stop = valid if part.stop is None else integer("the end of a tile's slice", part.stop, start)
    return start, min(stop, valid) - start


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
    def mutex_ids(self) -> Iterable[int]:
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
            tile.group = tile.group or self
        self._owner = self  # of the cursor
        self._cursor = len(tiles) - 1

    def __repr__(self) -> str:
        return f"a group of {len(self.tiles)} tiles (take one with next(), current() or [i])"

    def alias(self, type: TileType) -> "TileGroup":
        """The same slots as another type. The two groups rotate together."""
        alias = TileGroup([tile.alias(type) for tile in self.tiles], self.fwd_ids, self.bwd_ids)
        alias._owner = self._owner
        return alias

    def next(self) -> Tile:
        owner = self._owner
        owner._cursor = (owner._cursor + 1) % len(self.tiles)
        return self.tiles[owner._cursor]

    def current(self) -> Tile:
        return self.tiles[self._owner._cursor]

    def previous(self) -> Tile:
        return self.tiles[self._owner._cursor - 1]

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
