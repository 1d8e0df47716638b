"""Races between the threads of one SIMT call. Nothing orders them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from hwmodel.base.findings import short
from hwmodel.check.wording import place, values_written
from hwmodel.isa.memory import Buffer
from hwmodel.isa.simt import ThreadBlock, Touch
from hwmodel.machine.shared import Shared


class _Race(NamedTuple):
    earlier: Touch
    later: Touch
    equal: bool


def check_threads(block: ThreadBlock, line: str, shared: Shared) -> None:
    for buffer in block.accesses.written:
        for race in _races(block.accesses.touches[buffer]):
            _report(race, buffer, block.op, line, shared)


def _races(touches: Collection[Touch]) -> Iterator[_Race]:
    """One for each pair of lines: with different values, if any has them."""
    grain = min(touch.size for touch in touches)
    # For each piece of memory, line and use, two threads are enough: any thread differs from one of them.
    seen: dict[int, dict[tuple[str, bool], list[Touch]]] = defaultdict(lambda: defaultdict(list))
    contested: set[int] = set()  # the pieces that have been given more than one value
    found: dict[frozenset[str], _Race] = {}
    for touch in touches:
        for piece in range(touch.address // grain, (touch.address + touch.size - 1) // grain + 1):
            uses = seen[piece]
            if touch.changes and any(writes for _, writes in uses):
                contested.add(piece)
            for (line, writes), earlier in uses.items():
                other = next((each for each in earlier if each.thread != touch.thread), None)
                if other and (writes or touch.writes):
                    equal, lines = writes and touch.writes and piece not in contested, frozenset((line, touch.line))
                    if lines not in found or found[lines].equal > equal:
                        found[lines] = _Race(other, touch, equal)
            alike = uses[touch.line, touch.writes]
            if not alike or (len(alike) == 1 and alike[0].thread != touch.thread):
                alike.append(touch)
    return iter(found.values())


def _report(race: _Race, buffer: Buffer, op: str, call_line: str, shared: Shared) -> None:
    earlier, later, equal = race
    start, stop = max(earlier.address, later.address), min(each.address + each.size for each in (earlier, later))
    deeds = " and ".join(
        f"thread {each.thread} ({short(each.line or call_line)}) {'writes' if each.writes else 'reads'} them"
        for each in (earlier, later)
    )
    values = values_written(None if shared.skipped else equal) * (earlier.writes and later.writes)
    where = place(buffer, start, stop, shared.tiles)
    message = (
        f"inside {op}, two threads share {where}: {deeds}, in no fixed order.{values}\n"
        "  Fix: give each thread elements of its own, or split the work into two SIMT launches."
    )
    first, *others = sorted({earlier.line or call_line, later.line or call_line})
    finding = shared.warn("race", message, first, "threads", others, severity="advice" if equal else "warning")
    finding.needs_values |= bool(shared.skipped) and earlier.writes and later.writes
    if finding.severity == "advice" and not equal:
        finding.severity, finding.message = "warning", message
    shared.culprits.rows(finding, shared.log.count - 1)
