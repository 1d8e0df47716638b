"""Global memory: one address space, and one bandwidth for all cores."""

from collections.abc import Hashable

import numpy as np

from hwmodel.isa.memory import Buffer, Space
from hwmodel.layout import round_up
from hwmodel.machine.clock import Action, Clock
from hwmodel.timing.sharing import SharedBandwidth

_ALLOCATION_ALIGNMENT = 512


class AddressSpace:
    """Bases follow the order of first use, never host pointers, so that runs repeat exactly."""

    def __init__(self) -> None:
        self._buffers: dict[Hashable, Buffer] = {}
        self._top = 0

    def map(self, key: Hashable, storage: np.ndarray, name: str) -> Buffer:
        if key not in self._buffers:
            self._buffers[key] = Buffer(Space.GM, storage, name, self._top)
            self._top += round_up(len(storage), _ALLOCATION_ALIGNMENT)
        return self._buffers[key]


class Link:
    """Serves the copies of all cores."""

    def __init__(self, clock: Clock, bytes_per_cycle: float) -> None:
        self._clock = clock
        self._bandwidth: SharedBandwidth[Action] = SharedBandwidth(bytes_per_cycle)
        self._alarms: set[int] = set()

    def transfer(self, size: int, done: Action) -> None:
        self._catch_up()
        self._bandwidth.add(size, done)
        self._set_alarm()

    def _ring(self) -> None:
        self._alarms.remove(self._clock.now)
        self._catch_up()
        self._set_alarm()

    def _catch_up(self) -> None:
        for done in self._bandwidth.advance(self._clock.now):
            self._clock.soon(done)

    def _set_alarm(self) -> None:
        finish = self._bandwidth.next_finish()
        if finish is not None and (not self._alarms or finish < min(self._alarms)):
            self._alarms.add(finish)
            self._clock.at(finish, self._ring)
