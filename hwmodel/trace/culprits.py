"""Which events are at fault in each finding."""

from collections import defaultdict

import numpy as np

from hwmodel.base.findings import Finding
from hwmodel.trace.log import EventLog

_MOST_OCCURRENCES = 1000  # of one finding


class Culprits:
    """Collects them while the machine runs, and gives each finding its `events` at the end."""

    def __init__(self) -> None:
        self._not_issued: dict[str, list[tuple[Finding, int]]] = defaultdict(list)  # by core

    def rows(self, finding: Finding, *rows: int) -> None:
        if finding.count <= _MOST_OCCURRENCES:
            finding.events += rows

    def next_issued(self, finding: Finding, core: str, cycle: int) -> None:
        """Blame the first instruction of the finding's line that `core` issues after `cycle`. It has no row yet."""
        if finding.count <= _MOST_OCCURRENCES:
            self._not_issued[core].append((finding, cycle))

    def settle(self, findings: list[Finding], log: EventLog) -> None:
        if self._not_issued:
            self._find_issued(log)
        for finding in findings:
            finding.events = sorted({row for row in finding.events if row < min(log.count, log.limit)})

    def _find_issued(self, log: EventLog) -> None:
        events, code = log.kept(), lambda name: log.names.get(name, -1)
        lines = {code(finding.lines[0]) for blamed in self._not_issued.values() for finding, _ in blamed}
        candidates = np.flatnonzero(np.isin(events["line"], list(lines)) & (events["op"] != code("issue")))
        for core, blamed in self._not_issued.items():
            rows = candidates[events["core"][candidates] == code(core)]
            rows = rows[np.argsort(events["issue"][rows], kind="stable")]
            line, issue = events["line"][rows], events["issue"][rows]
            for finding, cycle in blamed:
                finding.events += rows[(line == code(finding.lines[0])) & (issue > cycle)][:1].tolist()
