"""Synchronisation that costs time for nothing."""

from hwmodel.trace.record import SyncAdvice


class Needs:
    """Which barriers and automatic locks have ordered a pair of conflicting accesses."""

    def __init__(self) -> None:
        self.barriers: dict[str, int] = {}  # the latest row of each line not yet found to be needed
        self.locks: dict[tuple[str, str], bool] = {}  # by line and mutex
        self._needed_barriers: set[str] = set()

    def barrier(self, line: str, row: int) -> None:
        if line not in self._needed_barriers:
            self.barriers[line] = row

    def barriers_needed_after(self, row: int) -> None:
        """A conflict with `row` is ordered by barriers alone. Any since then may be the one, so all count."""
        for line in [line for line, latest in self.barriers.items() if latest > row]:
            self._needed_barriers.add(line)
            del self.barriers[line]

    def advice(self) -> list[SyncAdvice]:
        barriers = [
            SyncAdvice(line, "barrier", "this barrier orders no conflicting accesses: remove it")
            for line in self.barriers
        ]
        locks = [
            SyncAdvice(line, mutex, f"{mutex} makes this wait for work on other bytes: give the tiles different ids")
            for (line, mutex), needed in self.locks.items()
            if not needed
        ]
        return barriers + locks
