"""What a user gets back from a launch. pandas and matplotlib are imported only on use, since they are slow to load."""

import sys
from functools import cached_property
from typing import TYPE_CHECKING

from hwmodel.findings import Finding
from hwmodel.report.summary import headline, summary_text, time_us
from hwmodel.trace.record import Record
from hwmodel.trace.usage import PipeUsage, busiest, pipe_usage

if TYPE_CHECKING:
    import pandas as pd


class Launch:
    """One finished launch of a kernel: its time, its events and its findings."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def __repr__(self) -> str:
        return f"<Launch of {headline(self._record)}>"

    @property
    def kernel(self) -> str:
        """The kernel's name."""
        return self._record.kernel

    @property
    def cycles(self) -> int:
        """The whole task, launch overhead included, as the vendor's Task Duration."""
        return self._record.cycles

    @property
    def time_us(self) -> float:
        """`cycles` in microseconds."""
        return time_us(self._record)

    @property
    def bottleneck(self) -> str | None:
        """The pipe that is busy for longest on any one core, or None if no pipe did anything."""
        limit = busiest(self._usage)
        return limit.pipe if limit else None

    @property
    def findings(self) -> list[Finding]:
        """The kernel's warnings, and its error if it failed."""
        return self._record.findings

    @cached_property
    def events(self) -> "pd.DataFrame":
        """A row per instruction: core, pipe, op, line, issue, start, end, bytes and what it waited for."""
        from hwmodel.report.tables import events_table

        return events_table(self._record)

    @cached_property
    def utilization(self) -> "pd.DataFrame":
        """A row per pipe of each core used: core, pipe, busy_cycles, ratio, wait_cycles, core_cycles and bytes."""
        from hwmodel.report.tables import utilization_table

        return utilization_table(self._usage)

    def summary(self) -> str:
        """The text that `hwmodel run` prints, with any character that stdout cannot encode escaped."""
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        return summary_text(self._record, self._usage).encode(encoding, "backslashreplace").decode(encoding)

    @cached_property
    def _usage(self) -> list[PipeUsage]:
        return pipe_usage(self._record)
