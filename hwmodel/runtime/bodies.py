"""Runs a kernel's body once for each core, a tape at a time."""

from collections import deque
from collections.abc import Callable
from typing import Any

from greenlet import getcurrent, greenlet

from hwmodel.chip import Chip
from hwmodel.machine.tape import Place, Tape
from hwmodel.runtime.storage import Storage
from hwmodel.runtime.stream import Grid, Stream
from hwmodel.runtime.vector_functions import VectorFunctions

Body = Callable[[Stream], None]


class Bodies:
    """Each runs on a greenlet of its own, so a front end is written as ordinary code."""

    def __init__(self, chip: Chip, grid: Grid, body: Body) -> None:
        self._chip = chip
        self._vector_functions = VectorFunctions()
        self._grid = grid
        self._body = body
        self._threads: dict[Place, greenlet] = {}
        self._starting: dict[int, list[Storage]] = {}  # by block: its storage, once for each core yet to start
        self._unread: deque[Tape] = deque()

    def next_tape(self, place: Place, answer: Any) -> Tape:
        if self._unread:
            return self._unread.popleft()
        thread = self._threads.get(place)
        if thread is None:
            thread, answer = self._threads.setdefault(place, greenlet(self._run)), place
        thread.parent = getcurrent()
        tape: Tape = thread.switch(answer)
        if tape.is_last:
            del self._threads[place]
        return tape

    def put_back(self, tapes: list[Tape]) -> None:
        """They will be asked for again, in the same order."""
        self._unread.extendleft(reversed(tapes))

    def abandon(self) -> None:
        """Unwind the bodies of a launch that failed or was interrupted."""
        for thread in filter(None, self._threads.values()):
            thread.parent = getcurrent()
            thread.throw()

    def _run(self, place: Place) -> Tape:
        stream = Stream(self._chip, self._grid, place, self._storage(place), self._vector_functions, _hand_over)
        try:
            self._body(stream)
        except Exception as error:
            return stream.last_tape(error)
        return stream.last_tape(None)

    def _storage(self, place: Place) -> Storage:
        if place.block not in self._starting:
            cores = 1 + self._grid.sub_blocks if self._grid.kind == "mixed" else 1
            self._starting[place.block] = [Storage(self._chip, place)] * cores
        shares = self._starting[place.block]
        return shares.pop() if len(shares) > 1 else self._starting.pop(place.block)[0]


def _hand_over(tape: Tape) -> Any:
    parent = getcurrent().parent
    assert parent is not None
    return parent.switch(tape)
