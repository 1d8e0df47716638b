"""Tells a core that waits for a value in memory, and stops it once nothing is left that could change that value."""

from collections.abc import Hashable

from hwmodel.base.findings import endless
from hwmodel.runtime import Stream

_REMEMBERED = 1024  # rounds
_SUSPECT = 16  # repeated rounds, after which the core counts as polling
_SHARE = 10_000  # of the launch's limit on steps, that its cores may spend on repeated rounds in vain


class Polling:
    """A round is what a core does up to a read, with its registers and stack there, and the value that it gets.

    Global variables are hidden, so a loop that counts in one looks the same, and is given some time.
    """

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._seen: set[Hashable] = set()
        self._repeats = 0
        self._patience = max(stream.grid.max_steps // _SHARE // stream.grid.blocks, 4 * _SUSPECT)

    def note(self, round: Hashable) -> None:
        if round not in self._seen:
            self.stop()
            if len(self._seen) == _REMEMBERED:
                self._seen.clear()
            self._seen.add(round)
            return
        self._repeats += 1
        if self._repeats == _SUSPECT:
            self._stream.set_polling(True)
        elif self._repeats > self._patience and self._stream.polls_in_vain():
            raise endless(
                f"{self._stream.name} reads the same values again and again, with no core left that could change them"
            )

    def stop(self) -> None:
        if self._repeats >= _SUSPECT:
            self._stream.set_polling(False)
        self._repeats = 0
