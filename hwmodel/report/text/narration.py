"""What `hwmodel run` and `hwmodel show` print: each launch that has something new to tell, and then the whole."""

from collections import Counter
from collections.abc import Callable

from hwmodel.base.findings import Finding, wrapped
from hwmodel.report.files.runs import Course
from hwmodel.report.text.faults import Faults, findings_lines
from hwmodel.report.text.summary import failed, headline
from hwmodel.report.text.totals import totals_table
from hwmodel.report.text.words import counted
from hwmodel.trace.critical_path import CriticalPath, critical_path
from hwmodel.trace.record import Record
from hwmodel.trace.repeats import Repeats
from hwmodel.trace.usage import PipeUsage, pipe_usage

Describe = Callable[[Record, list[PipeUsage], CriticalPath, list[Finding]], str]
_MOST_IN_FULL = 10  # different launches of one kernel


class Narration:
    def __init__(self, describe: Describe) -> None:
        self.faults = Faults()
        self.last_told: list[Finding] = []  # of the latest launch
        self._describe = describe
        self._records: list[Record] = []
        self._repeats = Repeats()
        self._different: Counter[str] = Counter()  # launches, by kernel

    def launch(self, record: Record) -> str:
        """It is empty for a launch that is left to the table."""
        is_repeat = self._repeats.first_like(record) < len(self._records)
        self._records.append(record)
        self.last_told = new = self.faults.add(record.findings)
        if is_repeat:
            return ""
        self._different[record.kernel] += 1
        excess = self._different[record.kernel] - _MOST_IN_FULL
        if excess <= 0:
            lines = [self._describe(record, pipe_usage(record), critical_path(record), new)]
        elif new:
            lines = [headline(record), *findings_lines(new)]
        else:
            lines = []
        if lines and (known := len(record.findings) - len(new)):
            lines.append(f"  {counted(known, 'finding')} as in an earlier launch")
        if excess == 1:
            lines.append(f"Further launches of {record.kernel} are left to the table, unless they have a new finding.")
        return "\n".join(lines)

    def ending(self, course: Course) -> str:
        remarks = []
        if course.skipped_checks:
            remarks.append(f"Values were not computed: skipped {counted(course.skipped_checks, 'check')} of them.")
        if course.stopped:
            remarks.append(f"The run is incomplete: {course.stopped}")
        incomplete = bool(course.stopped) or any(map(failed, self._records))
        parts = [
            self.faults.repeated(),
            [line for remark in remarks for line in wrapped(remark)],
            ["Launches:", *totals_table(self._records, incomplete)] if self._records else [],
        ]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)
