"""Every access so far, linked to those that it conflicts with.

A kernel comes back to the same tiles again and again, so the search is made only the first time.
"""

from collections import defaultdict

import numpy as np

from hwmodel.check.history import Access, History, Use
from hwmodel.check.shapes import Shapes
from hwmodel.isa.memory import Extent, Space

_MOST_SHAPES = 256  # of one use of one on-chip buffer: gathers touch other bytes every time
_KEPT_SHORTCUTS = 1024
_CONFLICTS = {
    Use.READ: (Use.WRITE, Use.ATOMIC),
    Use.WRITE: (Use.READ, Use.WRITE, Use.ATOMIC),
    Use.ATOMIC: (Use.READ, Use.WRITE),
}


class Accesses:
    """Those to one buffer. Most tensors are only ever read, so their reads are just listed until something writes."""

    def __init__(self, space: Space, shapes: Shapes) -> None:
        self._on_chip = space is not Space.GM
        self._shapes = shapes
        self._histories: dict[Use, History] = defaultdict(History)
        self._listed: list[tuple[int, np.ndarray, int, int, str]] | None = None if self._on_chip else []
        # Holding the spans keeps their id from being reused.
        self._shortcuts: dict[tuple[int, int, Use, int], tuple[Access, np.ndarray]] = {}

    def of(self, extent: Extent, use: Use, agent: int, row: int, line: str) -> Access | None:
        """The agent's earlier such access, which the caller updates, or else a new one. None if it is only listed."""
        _, address, spans = extent
        if known := self._shortcuts.get(key := (address, id(spans), use, agent)):
            return known[0]
        if self._listed is not None:
            if use is Use.READ:
                self._listed.append((address, spans, agent, row, line))
                return None
            for read in self._listed:
                access = self._find_or_add(Use.READ, *read)
                access.row, access.line = read[-2:]
            self._listed = None
        access = self._find_or_add(use, address, spans, agent, row, line)
        if self._on_chip:
            if len(self._shortcuts) == _KEPT_SHORTCUTS:
                self._shortcuts.clear()
            self._shortcuts[key] = access, spans
        return access

    def _find_or_add(self, use: Use, address: int, spans: np.ndarray, agent: int, row: int, line: str) -> Access:
        (first, shape, _), history = self._shapes.of(spans), self._histories[use]
        if access := history.find(start := address + first, shape, agent):
            return access
        if self._on_chip and len(history.grids) == _MOST_SHAPES:
            history.forget_staler_half()
            self._shortcuts.clear()
        history.add(access := Access(use, start, shape, agent, row, row, line))
        for other_use in _CONFLICTS[use]:
            if other_use in self._histories:
                for other in self._histories[other_use].overlapping(start, shape):
                    access.conflicts[other] = other.conflicts[access] = None
        return access
