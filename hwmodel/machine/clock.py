"""Simulated time."""

from collections import deque
from collections.abc import Callable
from functools import partial

import simpy

Action = Callable[[], None]


class Clock:
    """SimPy orders whatever must happen at a certain cycle. Bookkeeping that can be done at once bypasses it."""

    def __init__(self) -> None:
        self.env = simpy.Environment()
        self.now = 0
        self._ready: deque[Action] = deque()
        self.soon = self._ready.append  # run an action within the current cycle, after the present one

    def at(self, cycle: int, action: Action) -> None:
        self.env.timeout(cycle - self.now).callbacks.append(partial(self._fire, cycle, action))

    def _fire(self, cycle: int, action: Action, _: simpy.Event) -> None:
        self.now = cycle
        action()
        ready = self._ready
        while ready:
            ready.popleft()()
