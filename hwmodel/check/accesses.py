"""Every access to a buffer so far, and which of them conflict with the next."""

from array import array
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from hwmodel.check.history import History
from hwmodel.check.shapes import Shape, Shapes
from hwmodel.isa.memory import Extent

_MOST_SHAPES = 256  # of one use of one on-chip buffer: gathers touch other bytes every time
_KEPT_SHORTCUTS = 1024


class Use(IntEnum):
    READ = 0
    WRITE = 1
    ATOMIC = 2


READ, WRITE, ATOMIC = Use  # reaching a member through its class is slow
_CONFLICTS = {READ: (WRITE, ATOMIC), WRITE: (READ, WRITE, ATOMIC), ATOMIC: (READ, WRITE)}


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
    conflicts: Collection["Access"] = ()  # a write conflicts with itself too

    @property
    def spans(self) -> np.ndarray:
        return self.shape.spans + self.start


class _Linked(History):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.accesses: list[Access] = []


class OnChipAccesses:
    """A kernel comes back to the same tiles again and again, so conflicts are found once, and kept as links."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._histories: dict[Use, dict[Shape, _Linked]] = {READ: {}, WRITE: {}, ATOMIC: {}}
        self._links: dict[Access, dict[Access, None]] = {}
        # Holding the spans keeps their id from being reused.
        self._shortcuts: dict[tuple[int, int, Use, int], tuple[Access, np.ndarray]] = {}

    def of(self, extent: Extent, use: Use, agent: int, row: int, line: str) -> Access:
        """The agent's earlier such access, or else a new one. The caller updates it, once it has seen the conflicts."""
        address, spans = extent.address, extent.spans
        known = self._shortcuts.get(key := (address, id(spans), use, agent))
        if known is None:
            if len(self._shortcuts) == _KEPT_SHORTCUTS:
                self._shortcuts.clear()
            first, shape, _ = self._shapes.of(spans)
            known = self._shortcuts[key] = self._find_or_add(use, address + first, shape, agent, row, line), spans
        return known[0]

    def _find_or_add(self, use: Use, start: int, shape: Shape, agent: int, row: int, line: str) -> Access:
        histories = self._histories[use]
        if shape not in histories:
            if len(histories) == _MOST_SHAPES:
                self._forget_staler_half(histories)
            histories[shape] = _Linked(shape)
        accesses = histories[shape].accesses
        if (number := histories[shape].find(start, agent)) is not None:
            return accesses[number]
        histories[shape].add(start, agent)
        accesses.append(access := Access(use, start, shape, agent, row, row, line))
        access.conflicts = links = self._links[access] = {}
        for other_use in _CONFLICTS[use]:
            for history in self._histories[other_use].values():
                for number in history.overlapping(start, shape):
                    other = history.accesses[number]
                    links[other] = self._links[other][access] = None
        return access

    def _forget_staler_half(self, histories: dict[Shape, _Linked]) -> None:
        by_age = sorted(histories, key=lambda shape: max(access.row for access in histories[shape].accesses))
        for shape in by_age[: len(histories) // 2]:
            for access in histories.pop(shape).accesses:
                for other in list(self._links[access]):
                    del self._links[other][access]
                del self._links[access]
        self._shortcuts.clear()


class _Columns(History):
    def __init__(self, use: Use, shape: Shape) -> None:
        super().__init__(shape)
        self._use = use
        self._first_rows, self._rows = array("I"), array("I")
        self._lines: list[str] = []

    def note(self, start: int, agent: int, row: int, line: str, is_new: bool = False) -> int:
        number = None if is_new else self.find(start, agent)
        if number is not None:
            self._rows[number], self._lines[number] = row, line
            return number
        self._first_rows.append(row)
        self._rows.append(row)
        self._lines.append(line)
        return self.add(start, agent)

    def access(self, number: int) -> Access:
        start, agent, first_row = self.starts[number], self.agents[number], self._first_rows[number]
        return Access(self._use, start, self.shape, agent, first_row, self._rows[number], self._lines[number])


class GmAccesses:
    """A kernel may stream through any number of tiles, so these are kept in columns, and searched every time.

    Most tensors are only ever read, so their reads are just listed until something writes.
    """

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._histories: dict[Use, dict[Shape, _Columns]] = {READ: {}, WRITE: {}, ATOMIC: {}}
        self._only_read = True
        self._addresses, self._agents, self._rows = array("q"), array("I"), array("I")
        self._spans: list[np.ndarray] = []
        self._lines: list[str] = []

    def of(self, extent: Extent, use: Use, agent: int, row: int, line: str) -> Access | None:
        """Note the access. If it conflicts with any, return a copy of it, with copies of those."""
        address, spans = extent.address, extent.spans
        if self._only_read:
            if use is READ:
                self._addresses.append(address)
                self._spans.append(spans)
                self._agents.append(agent)
                self._rows.append(row)
                self._lines.append(line)
                return None
            self._sort_in_reads()
        first, shape, _ = self._shapes.of(spans)
        start, conflicts = address + first, []
        for other_use in _CONFLICTS[use]:
            for history in self._histories[other_use].values():
                for number in history.overlapping(start, shape):
                    conflicts.append(history.access(number))
        history = self._history(use, shape)
        number = history.note(start, agent, row, line, is_new=use is WRITE and not conflicts)
        if not conflicts:
            return None
        access = history.access(number)
        access.conflicts = conflicts
        return access

    def _history(self, use: Use, shape: Shape) -> _Columns:
        histories = self._histories[use]
        return histories.get(shape) or histories.setdefault(shape, _Columns(use, shape))

    def _sort_in_reads(self) -> None:
        self._only_read = False
        columns = self._addresses, self._spans, self._agents, self._rows, self._lines
        for address, spans, agent, row, line in zip(*columns, strict=True):
            first, shape, _ = self._shapes.of(spans)
            self._history(READ, shape).note(address + first, agent, row, line)
        for column in columns:
            del column[:]
