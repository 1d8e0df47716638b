"""The scalar units' caches. They write back whole lines, and are coherent neither with each other nor with copies."""

from dataclasses import dataclass, field

import numpy as np

from hwmodel.check.history import first_overlap
from hwmodel.check.order import Order
from hwmodel.check.wording import short
from hwmodel.isa.memory import Buffer, Extent
from hwmodel.machine.shared import Shared

LINE_BYTES = 64


@dataclass
class _Written:
    """One core's writes to one cache line."""

    writer: Order
    core: str
    line: str
    spans: set[tuple[int, int]] = field(default_factory=set)
    flushed_at: int | None = None


class ScalarCaches:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._latest: dict[Buffer, dict[int, _Written]] = {}
        self.dirty: dict[Buffer, dict[int, _Written]] = {}

    def write(self, extent: Extent, writer: Order, core: str, line: str) -> None:
        buffer, lines = extent.buffer, self._latest.setdefault(extent.buffer, {})
        for start, stop in (extent.address + extent.spans).tolist():
            number = start // LINE_BYTES
            written = lines.get(number)
            if written and written.writer is not writer and not _follows_flush(writer, written):
                message = (
                    f"{written.core} and {core} both write single elements into the cache line at bytes"
                    f" {number * LINE_BYTES} to {(number + 1) * LINE_BYTES} of tensor {buffer.name}."
                    " Each writes the whole line back, so one's values are lost.\n"
                    f"  Fix: keep the cores' elements {LINE_BYTES} B apart."
                )
                self._shared.warn("race", message, written.line, "cache line", [line])
            if not written or written.writer is not writer or written.flushed_at is not None:
                written = lines[number] = _Written(writer, core, line)
                self.dirty.setdefault(buffer, {})[number] = written
            written.spans.add((start, stop))

    def read(self, extent: Extent, reader: Order, actor: str, line: str) -> None:
        if not len(extent.spans):
            return
        lines, spans = self.dirty[extent.buffer], extent.address + extent.spans
        touched = range(spans.item(0) // LINE_BYTES, (spans.item(-1) - 1) // LINE_BYTES + 1)
        for number in touched if len(touched) < len(lines) else list(lines):
            written = lines.get(number)
            if (
                written
                and written.writer is not reader
                and (found := first_overlap(np.array(sorted(written.spans)), spans))
            ):
                message = (
                    f"{actor} reads bytes {found[0]} to {found[1]} of tensor {extent.buffer.name},"
                    f" but what {written.core} wrote there may still be in its scalar cache.\n"
                    f"  Fix: pl.system.dcci on the tensor after {short(written.line)}, before signalling."
                )
                self._shared.warn("race", message, written.line, "not flushed", [line])
                return

    def flush(self, addresses: range, writer: Order, row: int) -> None:
        for buffer, lines in self.dirty.items():
            for number, written in list(lines.items()):
                start = buffer.base + number * LINE_BYTES
                if written.writer is writer and start < addresses.stop and addresses.start < start + LINE_BYTES:
                    written.flushed_at = row
                    del lines[number]


def _follows_flush(order: Order, written: _Written) -> bool:
    return written.flushed_at is not None and order.clock[written.writer.agent] > written.flushed_at
