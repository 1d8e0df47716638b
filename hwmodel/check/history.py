"""Which earlier accesses touched the same bytes."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import numpy as np

Slot = tuple["Column", int]
_KEPT_OVERLAPS = 4096


def first_overlap(first: np.ndarray, second: np.ndarray) -> tuple[int, int] | None:
    """The first run of bytes that two sets of spans share."""
    following = np.searchsorted(second[:, 1], first[:, 0], side="right")
    inside = following < len(second)
    hits = np.flatnonzero(second[following[inside], 0] < first[inside, 1])
    if not len(hits):
        return None
    ours, theirs = first[hits[0]], second[following[hits[0]]]
    return int(max(ours[0], theirs[0])), int(min(ours[1], theirs[1]))


class Column:
    """The accesses that have the same spans, by address. Of one agent's accesses to one place, the latest is enough."""

    __slots__ = ("spans", "low", "high", "addresses", "agents", "rows", "_overlaps")

    def __init__(self, spans: np.ndarray) -> None:
        self.spans = spans
        self.low, self.high = spans.item(0), spans.item(-1)
        self.addresses, self.agents, self.rows = array("q"), array("H"), array("I")
        self._overlaps: dict[tuple[int, int], tuple[bool, np.ndarray]] = {}

    def overlapping(self, address: int, spans: np.ndarray, low: int, high: int) -> Iterator[Slot]:
        addresses, solid = self.addresses, len(spans) == len(self.spans) == 1
        first = bisect_right(addresses, address + low - self.high)
        for index in range(first, bisect_left(addresses, address + high - self.low, first)):
            if solid or self._interleaves(spans, address - addresses[index]):
                yield self, index

    def _interleaves(self, spans: np.ndarray, distance: int) -> bool:
        """Tiles of one tensor lie at few distinct distances from each other, so the answers are kept."""
        key = id(spans), distance
        if key not in self._overlaps:
            if len(self._overlaps) > _KEPT_OVERLAPS:
                self._overlaps.clear()
            self._overlaps[key] = first_overlap(spans + distance, self.spans) is not None, spans
        return self._overlaps[key][0]


class History:
    """The accesses of one kind to one buffer.

    A kernel comes back to the same tiles again and again, so lookups are remembered until an entry is added.
    """

    def __init__(self, most_columns: int | None) -> None:
        self.columns: dict[int, Column] = {}
        self._most_columns = most_columns
        self._own: dict[tuple[int, int, int], Slot] = {}
        self._others: dict[tuple[int, int], tuple[list[Slot], np.ndarray]] = {}
        self._unsorted: dict[int, Column] | None = None if most_columns else {}

    def add(self, address: int, spans: np.ndarray, agent: int, row: int) -> None:
        if slot := self._own.get(key := (address, id(spans), agent)):
            slot[0].rows[slot[1]] = row
        elif self._unsorted is not None:
            # Most tensors are only ever read. Their accesses are just listed until somebody looks one up.
            column = self._unsorted.get(id(spans)) or self._unsorted.setdefault(id(spans), Column(spans))
            column.addresses.append(address)
            column.agents.append(agent)
            column.rows.append(row)
        else:
            column = self.columns.get(id(spans)) or self._new_column(spans)
            last = bisect_right(column.addresses, address)
            for index in range(bisect_left(column.addresses, address, 0, last), last):
                if column.agents[index] == agent:
                    column.rows[index] = row
                    self._own[key] = column, index
                    return
            column.addresses.insert(last, address)
            column.agents.insert(last, agent)
            column.rows.insert(last, row)
            self._own.clear()
            self._others.clear()

    def overlapping(self, address: int, spans: np.ndarray) -> list[Slot]:
        if known := self._others.get(key := (address, id(spans))):
            return known[0]
        if self._unsorted is not None:
            if not self._unsorted:
                return []
            self._sort()
        low, high = spans.item(0), spans.item(-1)
        slots = [slot for column in self.columns.values() for slot in column.overlapping(address, spans, low, high)]
        if len(self._others) > _KEPT_OVERLAPS:
            self._others.clear()
        self._others[key] = slots, spans  # holding the spans keeps their id from being reused
        return slots

    def _sort(self) -> None:
        listed, self._unsorted = self._unsorted or {}, None
        for column in listed.values():
            for address, agent, row in zip(column.addresses, column.agents, column.rows, strict=True):
                self.add(address, column.spans, agent, row)

    def _new_column(self, spans: np.ndarray) -> Column:
        if len(self.columns) == self._most_columns:
            # Gathers touch other bytes every time. Forgetting the stalest keeps the time linear.
            del self.columns[min(self.columns, key=lambda key: max(self.columns[key].rows))]
        column = self.columns[id(spans)] = Column(spans)
        return column
