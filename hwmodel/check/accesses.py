"""Every access so far, and the earlier ones that a new one conflicts with."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from hwmodel.check.history import Access, History, Use
from hwmodel.check.shapes import Shape, Shapes
from hwmodel.isa.memory import Buffer, Extent, Space

_MOST_SHAPES = 256  # of accesses to one on-chip buffer that are remembered
_CONFLICTS = {
    Use.READ: (Use.WRITE, Use.ATOMIC),
    Use.WRITE: (Use.READ, Use.WRITE, Use.ATOMIC),
    Use.ATOMIC: (Use.READ, Use.WRITE),
}
Judge = Callable[[Access], bool]  # whether a conflict with this earlier access is a race


class Race(NamedTuple):
    buffer: Buffer
    earlier: Access
    later: Access


class _Histories(dict[Use, History]):
    """Of one buffer. Most tensors are only ever read, so their reads are just listed until something writes."""

    def __init__(self, space: Space) -> None:
        self.most_shapes = None if space is Space.GM else _MOST_SHAPES
        self.listed: list[tuple[int, Shape, int, int, str]] | None = [] if space is Space.GM else None

    def __missing__(self, use: Use) -> History:
        self[use] = History(use, self.most_shapes)
        return self[use]


class Accesses:
    """An on-chip buffer's accesses are dropped with the buffer, when its block ends."""

    def __init__(self) -> None:
        self._shapes = Shapes()
        self._buffers: WeakKeyDictionary[Buffer, _Histories] = WeakKeyDictionary()

    def add(self, extent: Extent, use: Use, agent: int, row: int, line: str, judge: Judge) -> list[Race]:
        """Note an access of at least one byte. `judge` hears of each earlier one that conflicts with it."""
        buffer, address, spans = extent
        histories = self._buffers.get(buffer)
        if histories is None:
            histories = self._buffers[buffer] = _Histories(buffer.space)
        first, shape, _ = self._shapes.of(spans)
        start = address + first
        if histories.listed is not None:
            if use is Use.READ:
                histories.listed.append((start, shape, agent, row, line))
                return []
            for read in histories.listed:
                histories[Use.READ].add(*read)
            histories.listed = None
        racing: dict[str, Access] = {}  # one for each line
        for other in _CONFLICTS[use]:
            if other in histories:
                for earlier in histories[other].overlapping(start, shape):
                    if earlier.row != row and judge(earlier) and earlier.line not in racing:
                        racing[earlier.line] = replace(earlier)  # the new access may be about to update it
        later = histories[use].add(start, shape, agent, row, line)
        return [Race(buffer, earlier, later) for earlier in racing.values()] if racing else []
