"""The launches of a run and their total, as a table."""

import math
from collections.abc import Sequence

from hwmodel.report.text.summary import failed, time_us
from hwmodel.report.text.words import counted, table
from hwmodel.trace.record import Record
from hwmodel.trace.usage import busiest, pipe_usage, share

_MOST_ROWS = 10  # for one kernel


def total_cycles(records: Sequence[Record]) -> int:
    return sum(record.cycles for record in records)


def total_time_us(records: Sequence[Record]) -> float:
    return math.fsum(map(time_us, records))


def total_text(records: Sequence[Record]) -> str:
    launches = counted(len(records), "launch", "launches")
    return f"{launches}: {total_cycles(records):,} cycles, {total_time_us(records):,.2f} us"


def totals_table(records: Sequence[Record], incomplete: bool = False) -> list[str]:
    whole = total_cycles(records)

    def sums(group: Sequence[Record]) -> tuple[str, ...]:
        return f"{total_cycles(group):,}", f"{total_time_us(group):,.2f}", f"{share(total_cycles(group), whole):.1%}"

    rows: list[Sequence[str]] = [("kernel", "blocks", "launches", "cycles each", "cycles", "us", "share", "bottleneck")]
    for group in _groups(records):
        blocks, cycles = _range([each.block_dim for each in group]), _range([each.cycles for each in group])
        rows.append((group[0].kernel, blocks, f"{len(group):,}", cycles, *sums(group), _bottleneck(group)))
    rows.append(("total", "", f"{len(records):,}", "", *sums(records)[:2], "", "INCOMPLETE" * incomplete))
    return table(rows, left=(0, 7))


def _groups(records: Sequence[Record]) -> list[list[Record]]:
    """A row for the launches of a kernel that take equally long, or for all of them if that would be too many rows."""
    kernels: dict[tuple[str, bool], dict[tuple[int, int], list[Record]]] = {}
    for record in records:
        rows = kernels.setdefault((record.kernel, failed(record)), {})
        rows.setdefault((record.block_dim, record.cycles), []).append(record)
    groups: list[list[Record]] = []
    for rows in kernels.values():
        groups += rows.values() if len(rows) <= _MOST_ROWS else [[each for row in rows.values() for each in row]]
    return groups


def _range(numbers: list[int]) -> str:
    return " to ".join(f"{number:,}" for number in sorted({min(numbers), max(numbers)}))


def _bottleneck(group: list[Record]) -> str:
    if failed(longest := max(group, key=lambda record: record.cycles)):
        return "FAILED"
    limit = busiest(pipe_usage(longest))
    return limit.pipe if limit else "-"
