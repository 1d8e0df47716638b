"""Findings as text. A fault that many launches have is told in full only once."""

from collections import Counter
from collections.abc import Iterable, Iterator

from hwmodel.base.findings import Finding, short, wrapped
from hwmodel.report.text.words import table


def identified(findings: Iterable[Finding]) -> Iterator[tuple[str, Finding]]:
    """Each finding of one launch, with a key that the same fault has in any launch.

    Messages name sizes, cores and addresses, which differ from launch to launch, so a fault is known by its lines.
    Several of one kind on the same lines are told apart by their order.
    """
    seen: Counter[str] = Counter()
    for finding in findings:
        key = "\n".join([finding.severity, finding.kind, *(sorted(set(finding.lines)) or [finding.message])])
        seen[key] += 1
        yield f"{key}\n{seen[key]}", finding


def place(finding: Finding) -> str:
    return ", ".join(dict.fromkeys(map(short, finding.lines)))


def findings_lines(findings: Iterable[Finding], whole_advice: bool = False) -> list[str]:
    """Advice comes first, so that a fault is what the reader sees last. It is set like a note, without its fix."""
    advice, faults = [], []
    for finding in findings:
        if finding.severity != "advice":
            faults.append(str(finding))
        elif whole_advice:
            advice.append(str(finding))
        else:
            gist = finding.message.partition("\n")[0]
            advice += [f"  {line}" for line in wrapped(f"advice [{finding.kind}]: {place(finding)}: {gist}")]
    return advice + faults


class Faults:
    """Those of a run so far, with the number of launches that had each."""

    def __init__(self) -> None:
        self._first: dict[str, Finding] = {}
        self._launches: Counter[str] = Counter()

    def add(self, findings: Iterable[Finding]) -> list[Finding]:
        """Count the findings of one launch, and return those that are new."""
        keyed = dict(identified(findings))
        new = {key: finding for key, finding in keyed.items() if key not in self._first}
        self._first |= new
        self._launches.update(keyed.keys())
        return list(new.values())

    @property
    def serious(self) -> int:
        return sum(finding.severity != "advice" for finding in self._first.values())

    def repeated(self) -> list[str]:
        rows = [
            (finding.severity, finding.kind, place(finding), f"in {self._launches[key]:,} launches")
            for key, finding in self._first.items()
            if self._launches[key] > 1
        ]
        return ["Findings of several launches, each printed once above:", *table(rows, left=(0, 1, 2))] if rows else []
