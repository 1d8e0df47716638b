"""A bandwidth that all transfers active at a moment share equally."""

import heapq
import math
from itertools import count
from typing import Generic, TypeVar

Owner = TypeVar("Owner")
_TOLERANCE = 1e-6  # cycles; keeps float noise from costing a whole one


class SharedBandwidth(Generic[Owner]):
    """Every active transfer has been served the same number of bytes per cycle, so one running total orders them."""

    def __init__(self, bytes_per_cycle: float) -> None:
        self._rate = bytes_per_cycle
        self._time = 0.0
        self._served = 0.0
        self._active: list[tuple[float, int, Owner]] = []
        self._arrivals = count()

    def advance(self, now: int) -> list[Owner]:
        """Move to `now`, and return the owners of the transfers that have finished by then."""
        finished = []
        while self._active and (finish := self._first_finish()) <= now + _TOLERANCE:
            self._time, (self._served, _, owner) = finish, heapq.heappop(self._active)
            finished.append(owner)
        if self._active:
            self._served += (now - self._time) * self._rate / len(self._active)
        self._time = now
        return finished

    def add(self, size: float, owner: Owner) -> None:
        """Start a transfer at the time last advanced to."""
        heapq.heappush(self._active, (self._served + size, next(self._arrivals), owner))

    def next_finish(self) -> int | None:
        """When the next transfer finishes, unless another starts before."""
        return math.ceil(self._first_finish() - _TOLERANCE) if self._active else None

    def _first_finish(self) -> float:
        return self._time + (self._active[0][0] - self._served) * len(self._active) / self._rate
