"""Cores that wait for a value in memory to change, and whether it still can."""

from collections.abc import Callable, Collection

from hwmodel.machine.core import Core

_SETTLING_LOOKS = 8  # for what a polling core has queued to reach it


class Polls:
    def __init__(self, running: Collection[Core], block_is_starting: Callable[[], bool]) -> None:
        self._running = running
        self._block_is_starting = block_is_starting
        self._since: dict[Core, int] = {}
        self._looks: dict[Core, int] = {}  # how often each has looked since nothing else could happen

    def begin(self, core: Core) -> None:
        self._since[core] = core.time
        self._looks.clear()

    def end(self, core: Core) -> None:
        del self._since[core]
        self._looks.clear()

    def are_in_vain(self, core: Core) -> bool:
        """`core` has found the same values once more."""
        if not self._looks and self._can_go_on():
            return False
        self._looks[core] = self._looks.get(core, 0) + 1
        return len(self._looks) == len(self._since) and min(self._looks.values()) > _SETTLING_LOOKS

    def _can_go_on(self) -> bool:
        """Whether anything can still happen, apart from what the polling cores have issued since they began."""
        if self._block_is_starting():
            return True
        for core in self._running:
            units = core.pipes.values()
            if core not in self._since and not any(unit.on_progress for unit in units):
                return True
            for task in (unit.queue[0] for unit in units if unit.queue):
                is_released = all(signal.time is not None for signal, _ in task.waits)
                if is_released and task.issue <= self._since.get(core, task.issue):
                    return True
        return False
