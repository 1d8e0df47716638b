"""The scalar units' caches. They write back whole lines, and are coherent neither with each other nor with copies."""

from dataclasses import dataclass, field

import numpy as np

from hwmodel.check.accesses import Access
from hwmodel.check.order import Order
from hwmodel.check.shapes import first_overlap
from hwmodel.findings import short
from hwmodel.isa.memory import Buffer, Extent
from hwmodel.machine.shared import Shared

LINE_BYTES = 64
_Line = tuple[Buffer, int]  # with its number in that buffer


@dataclass
class _Written:
    """One core's writes to one cache line."""

    writer: Order
    core: str
    line: str
    row: int  # of the first
    spans: set[tuple[int, int]] = field(default_factory=set)
    flushed_at: int | None = None

    def flushed_before(self, order: Order) -> bool:
        return self.flushed_at is not None and order.clock[self.writer.agent] > self.flushed_at

    def before(self, order: Order) -> bool:
        return order.clock.item(self.writer.agent) > self.row


class ScalarCaches:
    """The latest scalar writes to each line of GM, by any core."""

    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.written: dict[Buffer, dict[int, _Written]] = {}

    def check_flushed(self, extent: Extent, order: Order, actor: str, line: str) -> None:
        """Warn if what a scalar wrote, and this read is ordered after, may not have reached GM."""
        lines, spans = self.written[extent.buffer], extent.address + extent.spans
        touched = range(spans.item(0) // LINE_BYTES, (spans.item(-1) - 1) // LINE_BYTES + 1)
        for written in filter(None, map(lines.get, touched)) if len(touched) < len(lines) else lines.values():
            if not written.before(order) or written.writer is order or written.flushed_before(order):
                continue
            if found := first_overlap(np.array(sorted(written.spans)), spans):
                message = (
                    f"{actor} reads bytes {found[0]} to {found[1]} of tensor {extent.buffer.name},"
                    f" but what {written.core} wrote there may still be in its scalar cache.\n"
                    f"  Fix: pl.system.dcci({extent.buffer.name}) after {short(written.line)}, before signalling."
                )
                finding = self.shared.warn("race", message, written.line, "not flushed", [line])
                self.shared.culprits.rows(finding, written.row)
                return


class ScalarCache:
    """One core's, during one block."""

    def __init__(self, caches: ScalarCaches, order: Order, core: str) -> None:
        self._caches = caches
        self._order = order
        self._core = core
        self._fetched: dict[_Line, tuple[int, str]] = {}  # the row and the source line that brought each line in

    def read(self, element: Extent, writer: Access | None, row: int, line: str) -> None:
        """`writer` is the latest write to the element that went past this cache."""
        buffer, start = element.buffer, element.address + element.spans.item(0)
        fetched_at, fetcher = self._fetched.setdefault((buffer, start // LINE_BYTES), (row, line))
        if writer and fetched_at < writer.row:
            message = (
                f"{self._core} may read an old value at byte {start} of tensor {buffer.name}: its scalar cache has held"
                f" that line since {short(fetcher)}, and does not see what {short(writer.line)} wrote afterwards.\n"
                f"  Fix: pl.system.dcci({buffer.name}) before {short(line)}, after the wait."
            )
            finding = self._caches.shared.warn("race", message, writer.line, "stale line", [line])
            self._caches.shared.culprits.rows(finding, writer.row, row)

    def write(self, element: Extent, row: int, line: str) -> None:
        buffer, (start, stop) = element.buffer, (element.address + element.spans[0]).tolist()
        number, lines = start // LINE_BYTES, self._caches.written.setdefault(buffer, {})
        self._fetched.setdefault((buffer, number), (row, line))
        written = lines.get(number)
        # Unordered writes of one and the same element are an ordinary race, and are reported as that.
        if (
            written
            and written.writer is not self._order
            and not written.flushed_before(self._order)
            and (written.spans != {(start, stop)} or written.before(self._order))
        ):
            message = (
                f"{written.core} and {self._core} both write single elements into the cache line at bytes"
                f" {number * LINE_BYTES} to {(number + 1) * LINE_BYTES} of tensor {buffer.name}."
                " Each writes the whole line back, so one's values are lost.\n"
                f"  Fix: keep the cores' elements {LINE_BYTES} B apart, or write them with pl.store from a tile."
            )
            finding = self._caches.shared.warn("race", message, written.line, "cache line", [line])
            self._caches.shared.culprits.rows(finding, written.row, row)
        if not written or written.writer is not self._order or written.flushed_at is not None:
            written = lines[number] = _Written(self._order, self._core, line, row)
        written.spans.add((start, stop))

    def flush(self, addresses: range, row: int) -> None:
        for buffer, number in list(self._fetched):
            if addresses.start - LINE_BYTES < buffer.base + number * LINE_BYTES < addresses.stop:
                del self._fetched[buffer, number]
                written = self._caches.written.get(buffer, {}).get(number)
                if written and written.writer is self._order and written.flushed_at is None:
                    written.flushed_at = row
