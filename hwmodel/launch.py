"""What a user gets back from a launch. pandas and matplotlib are imported only on use, since they are slow to load."""

import os
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hwmodel.findings import Finding
from hwmodel.report.files import check_run_folder, saved_records, write_launch, write_run_folder
from hwmodel.report.summary import headline, summary_text, time_us
from hwmodel.trace.record import Record
from hwmodel.trace.saved import OutputError, read_record
from hwmodel.trace.usage import PipeUsage, busiest, pipe_usage

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

__all__ = ["Launch", "OutputError", "check_writable", "load", "load_all", "write_run"]

Directory = str | os.PathLike[str]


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

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        cores: str | Iterable[str] | None = None,
        window: tuple[float, float] | None = None,
    ) -> "Axes":
        """Draw the timeline on `ax`, or on a new figure, and return the axes.

        `cores` is "all", or names such as "core3.veccore1" or "core3". By default, a launch on many cores shows the
        first AI core and the one that finishes last. `window` is the first and the last cycle to show.
        """
        from hwmodel.report.style import new_axes
        from hwmodel.report.timeline import Timeline

        timeline = Timeline(self._record, cores, window)
        return timeline.draw(new_axes(timeline.size) if ax is None else ax)

    def save(self, directory: Directory) -> None:
        """Write the record, trace.json, timeline.png and PipeUtilization.csv, in place of any earlier output there."""
        write_launch(_path(directory), self._record)

    @cached_property
    def _usage(self) -> list[PipeUsage]:
        return pipe_usage(self._record)


def load(directory: Directory) -> Launch:
    """Open a saved launch, or the last launch of an `--out` folder."""
    paths = saved_records(_path(directory))
    if not paths:
        raise OutputError(f"{directory} holds a run that launched no kernel")
    return Launch(read_record(paths[-1]))


def load_all(directory: Directory) -> list[Launch]:
    """Open every launch of an `--out` folder, or the one of a launch's folder."""
    return [Launch(read_record(path)) for path in saved_records(_path(directory))]


def check_writable(directory: Directory) -> None:
    """Raise now the OutputError that `write_run` could raise after a long run. Nothing is created."""
    check_run_folder(_path(directory))


def write_run(directory: Directory, launches: Iterable[Launch], chip_name: str) -> None:
    """Write summary.json and a folder per launch, in place of any earlier output there."""
    write_run_folder(_path(directory), [launch._record for launch in launches], chip_name)


def _path(directory: Directory) -> Path:
    return Path(os.path.expanduser(directory))
