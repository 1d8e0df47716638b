"""Which cores and which stretch of time a timeline shows."""

from collections.abc import Iterable
from numbers import Integral
from typing import NamedTuple

import numpy as np

from hwmodel.base.findings import short
from hwmodel.report.text.cures import listed
from hwmodel.report.text.words import counted
from hwmodel.trace.critical_path import CriticalPath
from hwmodel.trace.lanes import core_id
from hwmodel.trace.lines import executions
from hwmodel.trace.record import Record

Cores = str | Iterable[str] | None
_FEW_CORES = 6  # all are shown by default
_LEAST_MARGIN = 300  # cycles on each side of an execution


class Execution(NamedTuple):
    line: str
    core: str
    rows: np.ndarray
    window: tuple[float, float]
    caption: str


def find_execution(record: Record, line: int | str, number: int, cores: Iterable[str]) -> Execution:
    """On the first of `cores` that runs the line."""
    events, ran = record.events, executions(record)
    known = [record.names[code] for code in np.unique(events["line"][ran])]
    ending = f":{line}" if str(line).isdecimal() else f"/{line}"
    named = [each for each in known if f"/{each}".endswith(ending) or each == line]
    if len(named) != 1:
        problem = "is in several files" if named else "issued no instruction"
        choices = listed(sorted(named or known, key=lambda each: (each.rpartition(":")[0], len(each), each)))
        raise ValueError(f"line {line!r} {problem}: choose from {choices or 'none'}")
    own = np.flatnonzero(ran & (events["line"] == record.names.index(named[0])))
    own_cores = {record.names[code]: code for code in np.unique(events["core"][own])}
    if (core := next((core for core in cores if core in own_cores), None)) is None:
        raise ValueError(f"{short(named[0])} ran on none of those cores, but on {min(own_cores, key=core_id)}")
    own = own[events["core"][own] == own_cores[core]]
    own = own[np.argsort(events["issue"][own], kind="stable")]
    if not isinstance(number, Integral) or not -len(own) <= number < len(own):
        raise ValueError(f"execution must be from 0 to {len(own) - 1} for {short(named[0])} on {core}, not {number!r}")
    start, end = int(events["start"][own[number]]), int(events["end"][own[number]])
    margin = max(2 * (end - start), _LEAST_MARGIN)
    caption = f"{short(named[0])} on {core}, execution {number % len(own):,} of 0 to {len(own) - 1:,}"
    return Execution(named[0], core, own[[number]], (max(start - margin, 0), end + margin), caption)


def choose_cores(record: Record, path: CriticalPath, used: list[str], wanted: Cores) -> tuple[list[str], str]:
    """The cores to draw, and a caption that says which they are if some are left out."""
    if wanted == "all" or (wanted is None and len(used) <= _FEW_CORES):
        return used, ""
    if wanted is None:
        latest = max(record.blocks, key=lambda run: run.end).core if record.blocks else used[-1]
        last = record.names[record.events["core"][path.chain[-1]]] if len(path.chain) else latest
        shown = {core_id(used[0]).ai_core, core_id(last).ai_core}
        which = f": the first AI core, and the one that finishes last ({last})"
        rows = [row for finding in record.findings if finding.severity != "advice" for row in finding.events]
        faulty = [core_id(record.names[core]).ai_core for core in record.events["core"][rows]]
        if faulty and shown.isdisjoint(faulty):
            shown.add(faulty[0])
            which += f"; core{faulty[0]} has a finding"
        chosen = [core for core in used if core_id(core).ai_core in shown]
    else:
        names = list(wanted) if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
        known = {*used, *(core.partition(".")[0] for core in used)}
        if not names or not known.issuperset(names):
            choices = f"names from {used[0]!r} to {used[-1]!r}, or AI cores such as 'core0'" if used else "None"
            raise ValueError(f"cores must be 'all', or {choices}, not {wanted!r}")
        chosen = [core for core in used if core in names or core.partition(".")[0] in names]
        which = ""
    return chosen, f"showing {len(chosen)} of {counted(len(used), 'core')}{which}" if chosen != used else ""
