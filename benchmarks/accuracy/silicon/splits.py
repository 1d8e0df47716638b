"""The ways in which a case shares a matrix out among its cores. Each gives every core its areas, in order."""

from itertools import pairwise
from typing import Literal

from accuracy.silicon.fields import Count, Fields, Size, by_kind
from accuracy.silicon.kernels import Place

Order = Literal["rows_outer", "columns_outer"]
Areas = list[list[Place]]


def tiles(area: Place, tile: Size, order: Order = "rows_outer") -> list[Place]:
    """Those on the edges may be smaller."""
    bottom, right = area.row + area.rows, area.col + area.cols
    rows = [(row, min(tile[0], bottom - row)) for row in range(area.row, bottom, tile[0])]
    cols = [(col, min(tile[1], right - col)) for col in range(area.col, right, tile[1])]
    places = [Place(row, col, height, width) for row, height in rows for col, width in cols]
    return places if order == "rows_outer" else sorted(places, key=lambda place: place.col)


def _dealt(areas: list[Place], cores: int) -> Areas:
    return [areas[core::cores] for core in range(cores)]


class Whole(Fields):
    """Every core takes the whole matrix."""

    kind: Literal["whole"]

    def areas(self, matrix: Place, tile: Size, cores: int) -> Areas:
        return [[matrix]] * cores


class Tiles(Fields):
    """Single tiles are numbered in `order`, and dealt out to the cores in turn."""

    kind: Literal["tiles"]
    order: Order

    def areas(self, matrix: Place, tile: Size, cores: int) -> Areas:
        return _dealt(tiles(matrix, tile, self.order), cores)


class Blocks(Fields):
    """Blocks of `size` are numbered down each column of blocks, and dealt out to the cores in turn."""

    kind: Literal["blocks"]
    size: Size
    band: Count | None = None  # the numbering finishes this many rows of blocks before it starts on the next

    def areas(self, matrix: Place, tile: Size, cores: int) -> Areas:
        bands = tiles(matrix, (self.band * self.size[0], matrix.cols)) if self.band else [matrix]
        return _dealt([block for band in bands for block in tiles(band, self.size, "columns_outer")], cores)


class Grid(Fields):
    """The cores form a grid, numbered along its rows. Its first rows take the rows of tiles that are left over."""

    kind: Literal["grid"]
    shape: Size

    def areas(self, matrix: Place, tile: Size, cores: int) -> Areas:
        down, across = self.shape
        if down * across != cores or matrix.cols % across:
            raise ValueError(f"the grid must have {cores} cores, and its columns must divide the {matrix.cols} columns")
        share, extra = divmod(-(-matrix.rows // tile[0]), down)
        edges = [min(matrix.rows, (row * share + min(row, extra)) * tile[0]) for row in range(down + 1)]
        width = matrix.cols // across
        return [
            [Place(top, column * width, bottom - top, width)]
            for top, bottom in pairwise(edges)
            for column in range(across)
        ]


Split = by_kind(Whole | Tiles | Blocks | Grid)
