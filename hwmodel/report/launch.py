"""What a user gets back from a launch. pandas and matplotlib are imported only on use, since they are slow to load."""

import base64
import html
import io
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hwmodel.base.findings import Finding
from hwmodel.report.files.folder import check_destination
from hwmodel.report.files.runs import (
    ORDINARY,
    SUMMARY,
    Course,
    check_run_folder,
    launch_folders,
    saved_records,
    write_launch,
    write_run_folder,
)
from hwmodel.report.text.explanation import explanation_text
from hwmodel.report.text.limits import Limit
from hwmodel.report.text.listing import listings
from hwmodel.report.text.summary import cycle_range, headline, limits, summary_text, time_us
from hwmodel.report.text.words import printable
from hwmodel.trace.critical_path import CriticalPath, critical_path, shares_by_pipe
from hwmodel.trace.idle import Idle, idle_time
from hwmodel.trace.lines import LineCost, line_costs
from hwmodel.trace.rates import Rates, rates
from hwmodel.trace.record import Record
from hwmodel.trace.roofline import Roof, roofs
from hwmodel.trace.saved import OutputError, read_record
from hwmodel.trace.usage import PipeUsage, busiest, pipe_usage

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from hwmodel.report.page.page import Page

__all__ = ["Launch", "OutputError", "check_writable", "load", "load_all", "named_folder", "write_run"]

Directory = str | os.PathLike[str]


class _Text(str):
    """As the last line of a notebook cell, it shows without quotes and escapes."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self)


class Launch:
    """One finished launch of a kernel: its time, its events and its findings."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def __repr__(self) -> str:
        return f"<Launch of {headline(self._record)}>"

    def _repr_html_(self) -> str:
        """The summary and the timeline, for the last line of a notebook cell."""
        from hwmodel.report.plots.timeline import write_timelines

        write_timelines({"": self._record}, file := io.BytesIO())
        picture = base64.b64encode(file.getvalue()).decode()
        return (
            f"<pre>{html.escape(self.summary())}</pre>"
            f'<img alt="timeline" style="max-width:100%" src="data:image/png;base64,{picture}">'
        )

    @property
    def kernel(self) -> str:
        """The kernel's name."""
        return self._record.kernel

    @property
    def cycles(self) -> int:
        """The whole task, launch overhead included, as the vendor's Task Duration."""
        return self._record.cycles

    @property
    def cycle_range(self) -> tuple[int, int] | None:
        """Where the chip's `cycles` lay for nine in ten published kernels like it. None if there are none."""
        return cycle_range(self._record)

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
        """The kernel's warnings and advice, and its error if it failed."""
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

    @cached_property
    def critical_path(self) -> "pd.DataFrame":
        """The chain of work that decides the time: core, pipe, op, line, start, end, cycles and event."""
        from hwmodel.report.tables import path_table

        return path_table(self._record, self._path)

    @property
    def critical_path_shares(self) -> dict[str, float]:
        """Each pipe's share of the critical path, largest first. SYNC and START stand for time in no pipe."""
        return shares_by_pipe(self._record, self._path)

    @cached_property
    def idle(self) -> "pd.DataFrame":
        """Each pipe's idle time: core, pipe, cause, line and cycles."""
        from hwmodel.report.tables import rows_table

        return rows_table(Idle, idle_time(self._record))

    @cached_property
    def lines(self) -> "pd.DataFrame":
        """Cycles by source line: line, pipe, op, calls, critical_cycles, busy_cycles, wait_cycles and bytes."""
        from hwmodel.report.tables import rows_table

        return rows_table(LineCost, line_costs(self._record, self._path))

    @cached_property
    def vector_lines(self) -> "pd.DataFrame":
        """A row per line of each vector function: function, line, instructions, cycles, stall_cycles and cause."""
        from hwmodel.report.tables import vector_lines_table

        return vector_lines_table(self._record)

    @cached_property
    def vector_loops(self) -> "pd.DataFrame":
        """A row per loop of each vector function: its pace, its ports, its longest chains and its live registers."""
        from hwmodel.report.tables import vector_loops_table

        return vector_loops_table(self._record)

    @property
    def rates(self) -> Rates:
        """`gb_per_s`, `tflops`, `cube_share` and `l2_hit_rate`."""
        return rates([self._record])

    @cached_property
    def buffers(self) -> "pd.DataFrame":
        """A row per buffer that holds a tile: buffer, peak_bytes, size_bytes and ratio."""
        from hwmodel.report.tables import buffers_table

        return buffers_table(self._record)

    @cached_property
    def roofline(self) -> "pd.DataFrame":
        """A row for each of GM, CUBE and VECTOR that is used: resource, amount, unit, least_cycles and ratio."""
        from hwmodel.report.tables import rows_table

        return rows_table(Roof, roofs(self._record))

    @cached_property
    def limits(self) -> list[Limit]:
        """The few things that limit the launch, each with its `kind`, `least_cycles` and `message`."""
        return limits(self._record, self._path)

    def summary(self) -> str:
        """The text that `hwmodel run` prints, with any character that stdout cannot encode escaped."""
        return _Text(printable(summary_text(self._record, self._usage, self._path, self.findings)))

    def explain(self) -> str:
        """The summary, then the critical path, cycles by line, idle time by cause, buffers and the roofline."""
        return _Text(printable(explanation_text(self._record, self._usage, self._path, self.findings)))

    def explain_vector(self, name: str) -> str:
        """One vector function as annotated source, as `hwmodel show DIR --vector NAME` prints it."""
        return _Text(printable(listings(name, [self._record])))

    def explore(self) -> "Page":
        """The timeline beside the source, to zoom and click. It shows as the last line of a notebook cell."""
        from hwmodel.report.page.page import Page

        return Page([self._record])

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        cores: str | Iterable[str] | None = None,
        window: tuple[float, float] | None = None,
        arrows: bool = False,
        critical_path: bool = True,
        line: int | str | None = None,
        execution: int = 0,
    ) -> "Axes":
        """Draw the timeline on `ax`, or on a new figure, and return the axes.

        `cores` is "all", or names such as "core3.veccore1" or "core3". By default, a launch on many cores shows the
        first AI core and the one that finishes last. `window` is the first and the last cycle to show. `arrows`
        join each set to its wait. `line`, such as 12 or "kernel.py:12", goes to one `execution` of that line,
        counted from 0, or back from -1.
        """
        from hwmodel.report.plots.style import axes_for
        from hwmodel.report.plots.timeline import Timeline

        timeline = Timeline(self._record, cores, window, arrows, critical_path, line, execution)
        return timeline.draw(axes_for(ax, timeline.size))

    def plot_cores(self, ax: "Axes | None" = None) -> "Axes":
        """Draw a map of how busy each pipe of each core is."""
        from hwmodel.report.plots.charts import utilization_map

        return utilization_map(self._record, self._usage, ax)

    def plot_utilization(self, ax: "Axes | None" = None) -> "Axes":
        """Draw how busy each pipe and GM are over time."""
        from hwmodel.report.plots.charts import utilization_over_time

        return utilization_over_time(self._record, ax)

    def plot_buffers(self, ax: "Axes | None" = None) -> "Axes":
        """Draw where the tiles lie in each buffer."""
        from hwmodel.report.plots.charts import buffer_map

        return buffer_map(self._record, ax)

    def plot_roofline(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the launch under the whole chip's roofline."""
        from hwmodel.report.plots.charts import roofline

        return roofline(self._record, ax)

    def save(self, directory: Directory) -> None:
        """Write the record, trace.json, timeline.png and PipeUtilization.csv, in place of an earlier launch there."""
        write_launch(named_folder(directory), self._record)

    @cached_property
    def _usage(self) -> list[PipeUsage]:
        return pipe_usage(self._record)

    @cached_property
    def _path(self) -> CriticalPath:
        return critical_path(self._record)


def load(directory: Directory) -> Launch:
    """Open a saved launch, or the last launch of an `--out` folder."""
    paths = saved_records(named_folder(directory))
    if not paths:
        raise OutputError(f"{directory} holds a run that launched no kernel")
    return Launch(read_record(paths[-1]))


def load_all(directory: Directory) -> list[Launch]:
    """Open every launch of an `--out` folder, or the one of a launch's folder."""
    paths = saved_records(named_folder(directory))
    launches = {path: Launch(read_record(path)) for path in dict.fromkeys(paths)}
    return [launches[path] for path in paths]


def check_writable(directory: Directory) -> None:
    """Raise now the OutputError that `write_run` could raise after a long run. Nothing is created."""
    folder = named_folder(directory)
    check_destination(folder, [SUMMARY], launch_folders(folder))
    check_run_folder(folder)


def write_run(directory: Directory, launches: Iterable[Launch], chip_name: str, course: Course = ORDINARY) -> None:
    """Write summary.json and a folder per launch, in place of an earlier run there."""
    write_run_folder(named_folder(directory), [launch._record for launch in launches], chip_name, course)


def named_folder(directory: Directory) -> Path:
    if directory == "":  # as from a shell variable that is not set
        raise OutputError("the folder's name is empty: write . for the current one")
    return Path(os.path.expanduser(directory))
