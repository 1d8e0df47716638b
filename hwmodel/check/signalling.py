"""Cores that synchronise through memory: one writes a flag to GM, and another looks until it sees that."""

from collections.abc import Iterator

import numpy as np

from hwmodel.check.accesses import ATOMIC, READ, WRITE
from hwmodel.check.order import Order, Stamp
from hwmodel.check.races import Race
from hwmodel.isa.memory import Buffer, Extent

_FLAG_BYTES = 64  # the longest write that can be a flag
_KEPT = 4096  # places with such writes


class Signalling:
    """A look is a scalar read that cannot be stale. It orders its core after the short writes whose value it gets.

    A look that comes too early is a race only if the core never looks there again.
    """

    def __init__(self) -> None:
        self._writes: dict[tuple[Buffer, int], dict[tuple[int, int, int], Stamp]] = {}  # by bytes and agent
        self._looks: set[tuple[int, str]] = set()  # agents and lines
        self._missed: dict[tuple[int, Buffer, int], tuple[Race, np.ndarray]] = {}

    def write(self, extent: Extent, order: Order, row: int) -> None:
        if len(extent.spans) > 1 or extent.spans.item(1) - extent.spans.item(0) > _FLAG_BYTES:
            return
        start, stop = (extent.address + extent.spans[0]).tolist()
        for place in {start // _FLAG_BYTES, (stop - 1) // _FLAG_BYTES}:
            writes = self._writes[extent.buffer, place] = self._writes.pop((extent.buffer, place), {})
            writes[start, stop, order.agent] = order.clock, order.agent, row + 1
        if len(self._writes) > _KEPT:
            del self._writes[next(iter(self._writes))]

    def look(self, element: Extent, order: Order, line: str) -> None:
        start, stop = (element.address + element.spans[0]).tolist()
        self._looks.add((order.agent, line))
        self._missed.pop((order.agent, element.buffer, start), None)
        for (low, high, _), stamp in self._writes.get((element.buffer, start // _FLAG_BYTES), {}).items():
            if low < stop and start < high:
                order.learn(stamp, is_barrier=False)

    def excuses(self, race: Race, clock: np.ndarray) -> bool:
        """Whether it is a look that came before a flag was written."""
        look, write = race.earlier, race.later
        if race.buffer.on_chip or (look.agent, look.line) not in self._looks:
            return False
        if look.use is WRITE or write.use is READ or write.shape.length > _FLAG_BYTES:
            return False
        if write.use is not ATOMIC:  # a counter may go on rising after it has been seen high enough
            self._missed[look.agent, race.buffer, look.start] = race, clock
        return True

    def missed(self) -> Iterator[tuple[Race, np.ndarray]]:
        return iter(self._missed.values())
