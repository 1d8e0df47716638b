"""Bandwidth that the transfers under way share, so that a transfer's end is not known at its start."""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any, Protocol

Action = Callable[[], None]
_TOLERANCE = 1e-6  # cycles; keeps float noise from costing a whole one


class Clock(Protocol):
    now: int
    soon: Callable[[Action], None]

    def alarm(self, action: Action) -> Callable[[int], None]: ...


class Transfer:
    __slots__ = ("done", "link", "waiters")

    def __init__(self, link: "Link") -> None:
        self.link = link
        self.done = False
        self.waiters: tuple[Action, ...] = ()

    def is_under_way(self) -> bool:
        if not self.done:
            self.link.catch_up()
        return not self.done


class Link:
    """The transfer nearest its end takes `favour` of the rate, and all of them share the rest equally.

    Without that, cores that start together would stay in step for ever, which real ones do not.
    """

    def __init__(self, rate: float, favour: float, clock: Clock) -> None:
        self.rate = rate
        self._favoured_rate, self._shared_rate = rate * favour, rate * (1 - favour)
        self._clock = clock
        # Equal shares need no work for each transfer: one count of bytes rises, and each ends at its own mark.
        self._served = 0.0
        self._heap: list[list[Any]] = []  # mark, number, transfer
        self._started = 0
        self._time = self._drained = 0.0
        self._next_end = self._alarm = math.inf
        self._awaited = 0
        self._ring_at = clock.alarm(self._ring)

    @property
    def backlog(self) -> float:
        """The bytes that are still to be served."""
        return (self._drained - self._clock.now) * self.rate

    def start(self, size: float) -> Transfer:
        now, transfer = self._clock.now, Transfer(self)
        if self._next_end <= now + _TOLERANCE:
            self.catch_up()
        self._serve_until(now)
        self._started += 1
        heappush(self._heap, [self._served + size, self._started, transfer])
        self._drained = (self._drained if self._drained > now else now) + size / self.rate
        self._find_next_end()
        return transfer

    def on_end(self, transfer: Transfer, action: Action) -> bool:
        """Returns whether `action` will be called, which it is not if the transfer has ended."""
        if self._next_end <= self._clock.now + _TOLERANCE:
            self.catch_up()
        if transfer.done:
            return False
        transfer.waiters += (action,)
        self._awaited += 1
        self._set_alarm()
        return True

    def catch_up(self) -> None:
        """End the transfers that are due. Those that nobody waits for cost no event, and end only here."""
        due = self._clock.now + _TOLERANCE
        while self._next_end <= due:
            self._serve_until(self._next_end)
            transfer = heappop(self._heap)[2]
            transfer.done = True
            for action in transfer.waiters:
                self._awaited -= 1
                self._clock.soon(action)
            transfer.waiters = ()
            self._find_next_end()

    def _serve_until(self, time: float) -> None:
        if heap := self._heap:
            cycles = time - self._time
            self._served += cycles * self._shared_rate / len(heap)
            heap[0][0] -= cycles * self._favoured_rate
        else:
            self._served = 0
        self._time = time

    def _find_next_end(self) -> None:
        if heap := self._heap:
            rate = self._favoured_rate + self._shared_rate / len(heap)
            self._next_end = self._time + (heap[0][0] - self._served) / rate
        else:
            self._next_end = math.inf

    def _set_alarm(self) -> None:
        """A later start only delays the others, so an alarm may ring early but never late."""
        if self._awaited and (cycle := math.ceil(self._next_end - _TOLERANCE)) < self._alarm:
            self._alarm = cycle
            self._ring_at(cycle)

    def _ring(self) -> None:
        if self._alarm <= self._clock.now:
            self._alarm = math.inf
        self.catch_up()
        self._clock.soon(self._set_alarm)  # after the pipes that waited have started their next copies
