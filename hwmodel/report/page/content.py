"""What the page shows of a run, as data for its scripts."""

import base64
import gzip
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from hwmodel.base.findings import short
from hwmodel.report.choice import choose_cores
from hwmodel.report.colours import PIPE_COLOURS, RUNNING_COLOUR, WAIT_COLOUR
from hwmodel.report.text.explanation import explanation_text
from hwmodel.report.text.listing import listing, written_functions
from hwmodel.report.text.summary import failed, figures_text, headline
from hwmodel.report.text.totals import total_text
from hwmodel.report.text.words import counted
from hwmodel.trace.critical_path import CriticalPath, critical_path
from hwmodel.trace.lanes import lanes
from hwmodel.trace.lines import executions, line_costs
from hwmodel.trace.record import NAMED_COLUMNS, START_OP, Record
from hwmodel.trace.repeats import Repeats
from hwmodel.trace.usage import pipe_usage

MOST_EVENTS = 500_000  # of all launches together
MOST_LAUNCHES = 100  # that differ and have a timeline
_Lanes = dict[str, dict[str, np.ndarray]]


def packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 3, mtime=0)).decode()


def content(records: Sequence[Record]) -> dict[str, Any]:
    firsts = list(map(Repeats().first_like, records))
    shown = sorted(sorted(set(firsts), key=lambda number: -records[number].cycles)[:MOST_LAUNCHES])
    shares = _shares([len(records[number].events) for number in shown], MOST_EVENTS)
    texts: dict[str, int] = {}  # each source stands once
    views = {number: _view(records[number], most, texts) for number, most in zip(shown, shares, strict=True)}
    stretches, number = [], 0
    for first, alike in groupby(firsts):
        record, count = records[first], len(list(alike))
        stretch = {"number": number, "count": count, "view": first, "kernel": record.kernel, "cycles": record.cycles}
        stretches.append(stretch | {"failed": failed(record)})
        number += count
    return {
        "title": total_text(records),
        "colours": {"pipes": PIPE_COLOURS, "wait": WAIT_COLOUR, "lane": RUNNING_COLOUR},
        "stretches": stretches,
        "views": views,
        "texts": list(texts),
        "leftOut": f"Only the {MOST_LAUNCHES} longest launches have a timeline here. `hwmodel show` explains all.",
    }


def _shares(wanted: list[int], total: int) -> list[int]:
    """Equal shares, and what the small ones leave goes to the large."""
    shares = wanted[:]
    for rank, number in enumerate(np.argsort(wanted)):
        shares[number] = min(wanted[number], total // (len(wanted) - rank))
        total -= shares[number]
    return shares


def _view(record: Record, most: int, texts: dict[str, int]) -> dict[str, Any]:
    path, usage, every_lane = critical_path(record), pipe_usage(record), lanes(record)
    first_shown = choose_cores(record, path, list(every_lane), None)[0]
    kept = _within(record, every_lane, first_shown, most)
    parts = [(core, pipe, kept[core][pipe]) for core in kept for pipe in PIPE_COLOURS if pipe in kept[core]]
    by_start = [rows[np.argsort(record.events["start"][rows], kind="stable")] for _, _, rows in parts]
    rows = np.concatenate([np.zeros(0, int), *by_start])
    places = np.full(len(record.events), -1)
    places[rows] = range(len(rows))
    figures = figures_text(record, usage, path)
    return {
        "headline": headline(record),
        "summary": figures.partition("\n")[2],
        "details": [
            *((f"Vector function {each.name}", listing(record, each)) for each in written_functions(record)),
            ("Critical path, lines, idle time and buffers", explanation_text(record, usage, path, [])[len(figures) :]),
        ],
        "span": record.span,
        "names": record.names,
        "lanes": [{"core": core, "pipe": pipe, "count": len(rows)} for core, pipe, rows in parts],
        "firstShown": [core for core in first_shown if core in kept],
        "columns": _columns(record, path, rows, places),
        "leftOut": _left_out(record, len(rows), len(kept), len(every_lane)),
        "files": [
            {"path": name, "name": short(name), "text": texts.setdefault("".join(lines), len(texts))}
            for name, lines in record.sources.items()
        ],
        "lines": _lines(record, path),
        "findings": [
            {"text": str(each), "severity": each.severity, "lines": each.lines, "rows": own[own >= 0].tolist()}
            for each in record.findings
            for own in [places[np.array(each.events, int)]]
        ],
    }


def _within(record: Record, every_lane: _Lanes, first_shown: list[str], most: int) -> _Lanes:
    """Whole cores, as many as fit. If not even those that are shown first do, their earliest events."""
    sizes = {core: sum(map(len, pipes.values())) for core, pipes in every_lane.items()}
    order = [*first_shown, *(core for core in every_lane if core not in first_shown)]
    fitting = int(np.searchsorted(np.cumsum([sizes[core] for core in order]), most, "right"))
    if fitting >= len(first_shown):
        return {core: pipes for core, pipes in every_lane.items() if core in order[:fitting]}
    starts = record.events["start"]
    end = np.sort(starts[np.concatenate([rows for core in first_shown for rows in every_lane[core].values()])])[most]
    return {core: {pipe: rows[starts[rows] < end] for pipe, rows in every_lane[core].items()} for core in first_shown}


def _left_out(record: Record, shown: int, cores: int, all_cores: int) -> str:
    remarks = []
    if missing := len(record.events) - shown:
        remarks.append(
            f"This page leaves out {missing:,} of {counted(len(record.events), 'event')}: it has the first of "
            f"{cores} of {counted(all_cores, 'core')}. The figures count all, and record.npz holds them."
        )
    if record.cut_events:
        remarks.append(
            f"The run kept only the totals of its last {counted(record.cut_events, 'event')} (--max-events)."
        )
    return " ".join(remarks)


def _columns(record: Record, path: CriticalPath, rows: np.ndarray, places: np.ndarray) -> dict[str, list[str]]:
    """Each with the name of JavaScript's array type."""
    events = record.events[rows]
    columns = {name: events[name].astype("<f8") for name in ("start", "end", "waited", "bytes", "ops")}
    columns |= {name: events[name] for name in NAMED_COLUMNS}
    columns["signal"] = np.where(events["signal"] >= 0, places[events["signal"]], -1).astype("<i4")
    columns["isCritical"] = np.isin(rows, path.rows[~path.is_sync]).astype("u1")
    columns["isExecution"] = executions(record)[rows].astype("u1")
    return {name: [f"{each.dtype.name.title()}Array", packed(each.tobytes())] for name, each in columns.items()}


def _lines(record: Record, path: CriticalPath) -> dict[str, dict[str, Any]]:
    """By `path:line`. A line inside a vector function has its share of the function's critical cycles."""
    lines: dict[str, dict[str, Any]] = defaultdict(lambda: {"critical": 0, "busy": 0, "stalled": 0, "functions": []})
    critical: Counter[str] = Counter()
    for cost in (cost for cost in line_costs(record, path) if cost.op != START_OP):
        critical[cost.op] += cost.critical_cycles * (cost.pipe == "VECTOR")
        line = lines[cost.line]
        line["critical"] += cost.critical_cycles
        line["busy"] += cost.busy_cycles
        line["stalled"] += cost.wait_cycles
    for function in written_functions(record):
        for own in function.lines:
            line = lines[own.line]
            line["critical"] += round(critical[function.name] * own.cycles / function.cycles)
            line["busy"] += own.cycles
            line["stalled"] += own.stall_cycles
            line["cause"] = own.cause
            line["functions"].append(function.name)
    return lines
