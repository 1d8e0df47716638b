"""Which earlier accesses touched the same bytes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeVar

import numpy as np

from hwmodel.check.shapes import Shape

_KEPT_LOOKUPS = 4096
Cell = TypeVar("Cell")


class Use(IntEnum):
    READ = 0
    WRITE = 1
    ATOMIC = 2


@dataclass(slots=True, eq=False)
class Access:
    """What one agent does to one set of bytes. Whatever follows the latest time, `row`, follows all earlier ones."""

    use: Use
    start: int
    shape: Shape
    agent: int
    first_row: int
    row: int
    line: str

    @property
    def spans(self) -> np.ndarray:
        return self.shape.spans + self.start


class _Grid:
    """The accesses of one shape, in cells as large as that: bands of addresses, cut into lanes along the pitch.

    So a lookup costs the same however many tiles of a tensor lie above, below or beside the one in question.
    """

    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        self._bands: dict[int, dict[int, list[Access]]] = {}
        self.accesses: dict[tuple[int, int], Access] = {}  # by start and agent

    def add(self, access: Access) -> None:
        shape, start = self._shape, access.start
        lane = start % shape.pitch // shape.width if shape.pitch else 0
        self._bands.setdefault(start // shape.length, {}).setdefault(lane, []).append(access)
        self.accesses[start, access.agent] = access

    def overlapping(self, start: int, other: Shape) -> Iterator[Access]:
        shape, lanes = self._shape, None
        if shape.pitch and other.pitch % shape.pitch == 0:
            low = (start - shape.width + 1) % shape.pitch
            if (high := low + shape.width + other.width - 2) < shape.pitch:
                lanes = range(low // shape.width, high // shape.width + 1)
        bands = range((start + 1) // shape.length - 1, (start + other.length - 1) // shape.length + 1)
        for band in _cells(self._bands, bands):
            for cell in _cells(band, lanes):
                yield from (access for access in cell if other.meets(shape, access.start - start))


def _cells(cells: dict[int, Cell], numbers: range | None) -> Iterable[Cell]:
    """At least those that have one of the `numbers`."""
    return cells.values() if numbers is None or len(cells) <= len(numbers) else filter(None, map(cells.get, numbers))


class History:
    """The accesses of one use to one buffer.

    A kernel comes back to the same tiles again and again, so lookups are remembered until there is a new access.
    """

    def __init__(self, use: Use, most_shapes: int | None) -> None:
        self._use = use
        self._most_shapes = most_shapes
        self._grids: dict[Shape, _Grid] = {}
        self._lookups: dict[tuple[int, Shape], list[Access]] = {}

    def add(self, start: int, shape: Shape, agent: int, row: int, line: str) -> Access:
        grid = self._grids.get(shape) or self._new_grid(shape)
        if access := grid.accesses.get((start, agent)):
            access.row, access.line = row, line
        else:
            grid.add(access := Access(self._use, start, shape, agent, row, row, line))
            self._lookups.clear()
        return access

    def overlapping(self, start: int, shape: Shape) -> list[Access]:
        found = self._lookups.get((start, shape))
        if found is None:
            if len(self._lookups) == _KEPT_LOOKUPS:
                self._lookups.clear()
            found = [access for grid in self._grids.values() for access in grid.overlapping(start, shape)]
            self._lookups[start, shape] = found
        return found

    def _new_grid(self, shape: Shape) -> _Grid:
        grids = self._grids
        if len(grids) == self._most_shapes:
            # Gathers touch other bytes every time. Forgetting the staler half keeps the time linear.
            by_age = sorted(grids, key=lambda each: max(access.row for access in grids[each].accesses.values()))
            for stale in by_age[: len(grids) // 2]:
                del grids[stale]
        grids[shape] = _Grid(shape)
        return grids[shape]
