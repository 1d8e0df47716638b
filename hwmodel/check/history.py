"""Finds the accesses that touch the same bytes."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from hwmodel.check.shapes import Shape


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
    conflicts: dict["Access", None] = field(default_factory=dict)  # a write conflicts with itself too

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

    def overlapping(self, start: int, other: Shape) -> list[Access]:
        shape, lanes, found = self._shape, None, []
        if shape.pitch and other.pitch % shape.pitch == 0:
            low = (start - shape.width + 1) % shape.pitch
            if (high := low + shape.width + other.width - 2) < shape.pitch:
                lanes = range(low // shape.width, high // shape.width + 1)
        bands = range((start + 1) // shape.length - 1, (start + other.length - 1) // shape.length + 1)
        for number in bands if len(bands) < len(self._bands) else self._bands:
            if number in bands and (band := self._bands.get(number)):
                for lane in lanes if lanes is not None and len(lanes) < len(band) else band:
                    found += [access for access in band.get(lane, ()) if other.meets(shape, access.start - start)]
        return found


class History:
    """The accesses of one use to one buffer."""

    def __init__(self) -> None:
        self.grids: dict[Shape, _Grid] = {}

    def find(self, start: int, shape: Shape, agent: int) -> Access | None:
        return self.grids[shape].accesses.get((start, agent)) if shape in self.grids else None

    def add(self, access: Access) -> None:
        if access.shape not in self.grids:
            self.grids[access.shape] = _Grid(access.shape)
        self.grids[access.shape].add(access)

    def overlapping(self, start: int, shape: Shape) -> list[Access]:
        return [access for grid in self.grids.values() for access in grid.overlapping(start, shape)]

    def forget_staler_half(self) -> None:
        grids = self.grids
        by_age = sorted(grids, key=lambda shape: max(access.row for access in grids[shape].accesses.values()))
        for shape in by_age[: len(grids) // 2]:
            for access in grids.pop(shape).accesses.values():
                for other in list(access.conflicts):
                    del other.conflicts[access]
