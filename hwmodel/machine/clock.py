"""Simulated time."""

from collections import deque
from collections.abc import Callable

import simpy
from simpy.events import NORMAL

Action = Callable[[], None]


class Clock:
    """SimPy orders whatever must happen at a certain cycle. Bookkeeping that can be done at once bypasses it."""

    def __init__(self) -> None:
        self.env = simpy.Environment()
        self.now = 0
        self.ready: deque[Action] = deque()
        self.soon = self.ready.append  # run an action within the current cycle, after the present one

    def at(self, cycle: int, action: Action) -> None:
        self.alarm(action)(cycle)

    def alarm(self, action: Action) -> Callable[[int], None]:
        """Gives what has `action` run at a cycle, and may be called any number of times."""
        return _Alarm(self, action).set


class _Alarm(simpy.Event):
    """An event that can be scheduled again and again, which is quicker than making a timeout for each time."""

    _ok, _value = True, None

    def __init__(self, clock: Clock, action: Action) -> None:
        super().__init__(clock.env)
        self.callbacks = [_Alarm._ring]
        self._clock, self._action, self._callbacks = clock, action, self.callbacks

    def set(self, cycle: int) -> None:
        self.env.schedule(self, NORMAL, cycle - self._clock.now)

    def _ring(self) -> None:
        self.callbacks, clock = self._callbacks, self._clock  # SimPy has taken them away
        clock.now = self.env.now  # type: ignore[assignment]
        self._action()
        ready = clock.ready
        while ready:
            ready.popleft()()
