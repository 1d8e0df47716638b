"""The full explanation of a launch, as text."""

from collections import Counter, defaultdict

from hwmodel.base.findings import Finding, wrapped
from hwmodel.report.text.faults import findings_lines
from hwmodel.report.text.listing import written_functions
from hwmodel.report.text.summary import failed, figures_text
from hwmodel.report.text.words import byte_size, short_lines, table
from hwmodel.trace.buffers import peak_use
from hwmodel.trace.critical_path import CriticalPath, costly_advice, shares_by_pipe
from hwmodel.trace.idle import idle_time
from hwmodel.trace.lanes import core_id
from hwmodel.trace.lines import line_costs
from hwmodel.trace.record import Record
from hwmodel.trace.roofline import roofs
from hwmodel.trace.usage import PipeUsage, share

_MAX_LINES = 12
_MAX_CAUSES = 4  # of one pipe
_LEAST_SHARE = 0.005


def explanation_text(record: Record, usage: list[PipeUsage], path: CriticalPath, findings: list[Finding]) -> str:
    short = short_lines(name for name in record.names if name.rpartition(":")[2].isdecimal())
    sections = {
        "Critical path, by pipe": _path(record, path),
        "Synchronisation that delays the critical path and protects nothing": _advice(record, path),
        "Cycles by line (busy and waiting add up all cores)": _lines(record, path, short),
        "Idle time by cause (of the time that the launch runs, mean of the cores)": _idle(record, usage, short),
        "Vector functions (`hwmodel show DIR --vector NAME` lists one by line)": _functions(record),
        "Peak use of buffers": _buffers(record),
        "Roofline (the cycles that the whole chip needs, and their share of the launch)": _roofline(record),
    }
    parts = ["\n".join([title, *lines]) for title, lines in sections.items() if lines]
    summary = "\n".join([figures_text(record, usage, path), *findings_lines(findings, whole_advice=True)])
    return "\n\n".join([summary, *parts])


def _path(record: Record, path: CriticalPath) -> list[str]:
    shares = shares_by_pipe(record, path).items()
    return table([(pipe, f"{part * record.span:,.0f}", f"{part:.1%}") for pipe, part in shares])


def _advice(record: Record, path: CriticalPath) -> list[str]:
    return [
        f"  {line}"
        for advice, cycles in costly_advice(record, path)
        for line in wrapped(f"{advice.line}: the path stalls for {cycles:,} cycles; {advice.message}")
    ]


def _lines(record: Record, path: CriticalPath, short: dict[str, str]) -> list[str]:
    costs = [cost for cost in line_costs(record, path) if cost.critical_cycles or cost.busy_cycles or cost.wait_cycles]
    rows = [("line", "pipe", "op", "calls", "critical path", "busy", "waiting")]
    for cost in costs[:_MAX_LINES]:
        counts = (f"{count:,}" for count in (cost.calls, cost.critical_cycles, cost.busy_cycles, cost.wait_cycles))
        rows.append((short.get(cost.line, "all"), cost.pipe, cost.op, *counts))  # type: ignore[arg-type]
    more = [f"  and {len(costs) - _MAX_LINES} more in launch.lines"] if len(costs) > _MAX_LINES else []
    return table(rows, left=(0, 1, 2)) + more if costs else []


def _idle(record: Record, usage: list[PipeUsage], short: dict[str, str]) -> list[str]:
    """The ids of one line's rotating buffers are listed together."""
    cores = Counter((core_id(pipe.core).kind, pipe.pipe) for pipe in usage)
    working = {(core_id(pipe.core).kind, pipe.pipe) for pipe in usage if pipe.busy_cycles}
    cycles: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    ids: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for idle in idle_time(record):
        place, (stem, _, id) = (core_id(idle.core).kind, idle.pipe), idle.cause.rpartition(" ")
        cause = (stem if id.isdecimal() else idle.cause, idle.line)
        cycles[place][cause] += idle.cycles
        ids[*place, *cause].update([int(id)] if id.isdecimal() else [])
    rows = []
    for place in filter(working.__contains__, cores):
        label, whole = " ".join(place[record.kind != "mixed" :]), cores[place] * record.span
        for (name, line), count in cycles[place].most_common(_MAX_CAUSES):
            if count >= _LEAST_SHARE * whole:
                numbers = ",".join(map(str, sorted(ids[*place, name, line])))
                rows.append((label, f"{share(count, whole):.1%}", f"{name} {numbers}".strip(), short.get(line, "")))
                label = ""
    return table(rows, left=(0, 2, 3))


def _functions(record: Record) -> list[str]:
    rows = [("function", "calls", "cycles each", "ports need", "stalls", "main cause")]
    for function in written_functions(record)[:_MAX_LINES]:
        each = (f"{cycles / function.calls:,.0f}" for cycles in (function.cycles, function.least))
        stalled = f"{share(function.stalls.total(), function.cycles):.0%}"
        cause = next((cause for cause, _ in function.stalls.most_common()), "")
        rows.append((function.name, f"{function.calls:,}", *each, stalled, cause))  # type: ignore[arg-type]
    return table(rows, left=(0, 5)) if rows[1:] else []


def _buffers(record: Record) -> list[str]:
    sizes = record.chip.buffer_sizes
    return table(
        [
            (buffer, byte_size(peak), f"of {byte_size(sizes[buffer])}", f"{share(peak, sizes[buffer]):.0%}")
            for buffer, peak in peak_use(record).items()
        ]
    )


def _roofline(record: Record) -> list[str]:
    rows = [
        (roof.resource, f"{roof.amount:,}", roof.unit, f"{roof.least_cycles:,.0f}", f"{roof.ratio:.1%}")
        for roof in roofs(record)
    ]
    return [] if failed(record) else table(rows, left=(0, 2))
