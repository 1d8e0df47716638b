"""Conflicting accesses that nothing orders."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple
from weakref import WeakKeyDictionary

from hwmodel.check.history import Column, History
from hwmodel.isa.memory import Buffer, Extent, Space

_MOST_SHAPES = 256  # of accesses to one on-chip buffer that are remembered


class Use(IntEnum):
    READ = 0
    WRITE = 1
    ATOMIC = 2


_CONFLICTS = {
    Use.READ: (Use.WRITE, Use.ATOMIC),
    Use.WRITE: (Use.READ, Use.WRITE, Use.ATOMIC),
    Use.ATOMIC: (Use.READ, Use.WRITE),
}


class Access(NamedTuple):
    extent: Extent
    use: Use
    row: int


Judge = Callable[[int, int], bool]  # is a conflict with this agent's row a race?


class Accesses:
    """Every access so far. An on-chip buffer's are dropped with the buffer, when its block ends."""

    def __init__(self, report: Callable[[Access, Access], None]) -> None:
        self._report = report
        self._buffers: WeakKeyDictionary[Buffer, dict[Use, History]] = WeakKeyDictionary()

    def add(self, extent: Extent, use: Use, agent: int, row: int, races: Judge) -> None:
        buffer, address, spans = extent
        if not len(spans):
            return
        histories = self._buffers.get(buffer)
        if histories is None:
            histories = self._buffers[buffer] = {}
        for earlier_use in _CONFLICTS[use]:
            if history := histories.get(earlier_use):
                for column, index in history.overlapping(address, spans):
                    earlier_row = column.rows[index]
                    if earlier_row != row and races(column.agents[index], earlier_row):
                        self._race(column, index, earlier_use, Access(extent, use, row))
        if use not in histories:
            histories[use] = History(None if buffer.space is Space.GM else _MOST_SHAPES)
        histories[use].add(address, spans, agent, row)

    def _race(self, column: Column, index: int, use: Use, later: Access) -> None:
        extent = Extent(later.extent.buffer, column.addresses[index], column.spans)
        self._report(Access(extent, use, column.rows[index]), later)
