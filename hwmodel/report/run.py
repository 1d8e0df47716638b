"""The launches of a program, as a whole."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hwmodel.report.launch import Launch
from hwmodel.report.text.totals import total_cycles, total_text, total_time_us
from hwmodel.trace.record import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from hwmodel.report.page.page import Page


@dataclass
class Run:
    """What `simulate` yields: `launches` holds every launch made inside it, in order.

    `skipped_checks` has the `path:line` of each check of values that was skipped because none were computed.
    """

    launches: list[Launch] = field(default_factory=list)
    skipped_checks: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Run of {total_text(self._records)}>"

    @property
    def cycles(self) -> int:
        """The sum over the launches, each with its launch overhead."""
        return total_cycles(self._records)

    @property
    def time_us(self) -> float:
        """`cycles` in microseconds."""
        return total_time_us(self._records)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the launches end to end on `ax`, or on a new figure, and return the axes."""
        from hwmodel.report.plots.run_plot import draw_run

        return draw_run(self._records, ax)

    def explore(self) -> "Page":
        """The launches end to end, and each one's timeline beside its source, for the last line of a notebook cell."""
        from hwmodel.report.page.page import Page

        return Page(self._records)

    @property
    def _records(self) -> list[Record]:
        return [launch._record for launch in self.launches]
