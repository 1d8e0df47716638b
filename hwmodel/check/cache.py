"""The scalar units' caches. They write back whole lines, and are coherent neither with each other nor with copies."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from hwmodel.base import fixes
from hwmodel.base.findings import short
from hwmodel.check.accesses import Access
from hwmodel.check.order import Order
from hwmodel.isa.memory import Buffer, Extent
from hwmodel.machine.shared import Shared

_Line = tuple[Buffer, int]  # with its number in that buffer


@dataclass(eq=False)
class _Written:
    """One core's writes to one cache line, up to a flush."""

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
    """The latest scalar write to each element of GM, by any core."""

    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.line_bytes = shared.chip.scalar.cache_line
        self.written: dict[Buffer, dict[int, dict[tuple[int, int], _Written]]] = {}  # by line, the latest last
        self.unordered: dict[tuple[_Written, _Written], _Line] = {}  # pairs that were dirty at once
        self._looked_at: dict[_Written, tuple[str, Buffer, str]] = {}

    def check_flushed(self, extent: Extent, order: Order, actor: str, line: str, is_look: bool) -> None:
        """Warn if what a scalar wrote, and this read is ordered after, may not have reached GM.

        A core that looks for a flag goes on looking until the flush, so it is enough that one ever comes.
        """
        for start, stop, written in self._written_in(extent):
            if written.writer is not order and written.before(order) and not written.flushed_before(order):
                what = f"{actor} reads bytes {start} to {stop} of tensor {extent.buffer.name}"
                if is_look:
                    self._looked_at.setdefault(written, (what, extent.buffer, line))
                else:
                    self._report_unflushed(written, what, extent.buffer, line)
                return

    def _report_unflushed(self, written: _Written, what: str, buffer: Buffer, line: str) -> None:
        fix = fixes.FlushCache(buffer.name)
        message = (
            f"{what}, but what {written.core} wrote there may still be in its scalar cache.\n"
            f"  Fix: {fix} after {short(written.line)}, before signalling."
        )
        finding = self.shared.warn("race", message, written.line, "not flushed", [line], fixes=[fix])
        self.shared.culprits.rows(finding, written.row)

    def _written_in(self, extent: Extent) -> Iterator[tuple[int, int, _Written]]:
        lines, size = self.written[extent.buffer], self.line_bytes
        for low, high in (extent.address + extent.spans).tolist():
            for elements in filter(None, map(lines.get, range(low // size, (high - 1) // size + 1))):
                for (start, stop), written in elements.items():
                    if low < stop and start < high:
                        yield max(low, start), min(high, stop), written

    def finish(self) -> None:
        """Unordered writes of the very same elements are an ordinary race, and are reported as that."""
        for written, read in self._looked_at.items():
            if written.flushed_at is None:
                self._report_unflushed(written, *read)
        for (one, other), line in self.unordered.items():
            if one.spans != other.spans:
                self.report_shared_line(one, other, line)

    def report_shared_line(self, one: _Written, other: _Written, line: _Line) -> None:
        (buffer, number), size, fix = line, self.line_bytes, fixes.CopyInstead()
        message = (
            f"{one.core} and {other.core} both write single elements into the cache line at bytes"
            f" {number * size} to {(number + 1) * size} of tensor {buffer.name}."
            " Each writes the whole line back, so one's values are lost.\n"
            f"  Fix: keep the cores' elements {size} B apart, or {fix}."
        )
        first, second = sorted((one.line, other.line))
        finding = self.shared.warn("race", message, first, "cache line", [second], fixes=[fix])
        self.shared.culprits.rows(finding, one.row, other.row)


class ScalarCache:
    """One core's, during one block."""

    def __init__(self, caches: ScalarCaches, order: Order, core: str) -> None:
        self._caches = caches
        self._line_bytes = caches.line_bytes
        self._order = order
        self._core = core
        self._fetched: dict[_Line, tuple[int, str]] = {}  # the row and the source line that brought each line in
        self._dirty: dict[_Line, _Written] = {}
        self._buffers: set[Buffer] = set()

    def read(self, element: Extent, writer: Access | None, row: int, line: str) -> None:
        """`writer` is the latest write to the element that went past this cache."""
        buffer, start = element.buffer, element.address + element.spans.item(0)
        fetched_at, fetcher = self._fetch((buffer, start // self._line_bytes), row, line)
        if writer and fetched_at < writer.row:
            fix = fixes.FlushCache(buffer.name)
            message = (
                f"{self._core} may read an old value at byte {start} of tensor {buffer.name}: its scalar cache has held"
                f" that line since {short(fetcher)}, and does not see what {short(writer.line)} wrote afterwards.\n"
                f"  Fix: {fix} before {short(line)}, after the wait."
            )
            finding = self._caches.shared.warn("race", message, writer.line, "stale line", [line], fixes=[fix])
            self._caches.shared.culprits.rows(finding, writer.row, row)

    def write(self, element: Extent, row: int, line: str) -> None:
        buffer, (start, stop) = element.buffer, (element.address + element.spans[0]).tolist()
        key, order = (buffer, start // self._line_bytes), self._order
        self._fetch(key, row, line)
        elements = self._caches.written.setdefault(buffer, {}).setdefault(key[1], {})
        own = self._dirty.get(key) or self._dirty.setdefault(key, _Written(order, self._core, line, row))
        latest = next(reversed(elements.values()), own)
        if latest.writer is not order and not latest.flushed_before(order):
            if latest.before(order):
                self._caches.report_shared_line(latest, own, key)
            elif (own, latest) not in self._caches.unordered:
                self._caches.unordered[latest, own] = key
        elements.pop((start, stop), None)
        elements[start, stop] = own
        own.spans.add((start, stop))

    def flush(self, addresses: range, row: int) -> None:
        for key in self._lines_in(addresses):
            if self._fetched.pop(key, None) and (written := self._dirty.pop(key, None)):
                written.flushed_at = row

    def _fetch(self, key: _Line, row: int, line: str) -> tuple[int, str]:
        self._buffers.add(key[0])
        return self._fetched.setdefault(key, (row, line))

    def _lines_in(self, addresses: range) -> list[_Line]:
        """At least those that it holds."""
        size = self._line_bytes
        if addresses.stop - addresses.start > size * len(self._fetched):
            low, high = addresses.start - size, addresses.stop
            return [(each, number) for each, number in self._fetched if low < each.base + number * size < high]
        return [
            (buffer, number)
            for buffer in self._buffers
            for number in range((addresses.start - buffer.base) // size, (addresses.stop - buffer.base - 1) // size + 1)
        ]
