"""How a search went: the best time against the points run, and which parameters matter."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from hwmodel.commands.sweep.results.display import short
from hwmodel.commands.sweep.results.plots import Measure
from hwmodel.commands.sweep.results.table import TILING, Table
from hwmodel.report.colours import PIPE_COLOURS, WAIT_COLOUR
from hwmodel.report.plots.style import VERBATIM, Size

_COLOUR = PIPE_COLOURS["MTE2"]
_HEADROOM = 2.2  # times the best; slower points lie along the top edge


class SearchPlot:
    def __init__(self, table: Table) -> None:
        if not table.searches:
            raise ValueError("the sweep has no `search`, so there is no course to draw")
        self._table, (self._search,) = table, table.searches.values()
        self.size: Size = 11, max(3.6, 1.2 + 0.25 * len(self._search.effects))

    def draw(self, ax: Axes) -> Axes:
        self._draw_course(ax)
        if self._search.effects and (place := ax.get_subplotspec()):
            parts = place.subgridspec(1, 2, width_ratios=(2, 1))
            ax.set_subplotspec(parts[0])
            self._draw_effects(ax.figure.add_subplot(parts[1]))
        return ax

    def _draw_course(self, ax: Axes) -> None:
        measure, by_tiling = Measure(self._table), {row[TILING]: row for row in self._table.rows}
        rows = [by_tiling[tiling] for tiling in self._search.order]
        steps, times = np.arange(1, len(rows) + 1), np.array([measure.of(row) for row in rows])
        is_timed, is_beaten = np.isfinite(times), np.array([row["status"] == "beaten" for row in rows])
        best = times[is_timed].min() if is_timed.any() else 1
        top = max(min(times[is_timed].max(initial=best), _HEADROOM * best), 1.05 * best) * 1.03
        ax.step(steps, np.fmin.accumulate(times), where="post", color=_COLOUR, linewidth=2, label="the best so far")
        for chosen, marker, colour, label in (
            (is_timed & (times < top), "o", _COLOUR, "ran to its end"),
            (is_beaten & ~is_timed | (times >= top), "^", WAIT_COLOUR, "stopped, or off the scale"),
            (~is_beaten & ~is_timed, "x", PIPE_COLOURS["CUBE"], "failed"),
        ):
            if chosen.any():
                heights = np.fmin(times[chosen], top)
                ax.scatter(steps[chosen], heights, s=16, c=colour, marker=marker, label=label, clip_on=False)
        ax.set(xlim=(0, len(rows) + 1), ylim=(best - 0.06 * (top - best), top))
        ax.set_xlabel(f"points run, of {self._search.allowed:,}")
        ax.set_title(measure.title, loc="left", fontsize=11, pad=10, **VERBATIM)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        ax.spines[["top", "right"]].set_visible(False)
        ax.legend(frameon=False, fontsize=8, ncols=4, loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4)

    def _draw_effects(self, ax: Axes) -> None:
        names, factors = zip(*sorted(self._search.effects.items(), key=lambda effect: effect[1]), strict=True)
        bars = ax.barh(range(len(names)), np.subtract(factors, 1), 0.6, color=_COLOUR)
        ax.bar_label(bars, fmt="{:+.0%}", padding=3, fontsize=9)
        ax.set_yticks(range(len(names)), [short(name, 18) for name in names], fontsize=9, **VERBATIM)
        ax.set(xticks=[], xlim=(0, 1.25 * max(factors[-1] - 1, 0.01)))
        ax.set_title("which parameters matter", loc="left", fontsize=11, pad=10)
        ax.set_xlabel(
            "time lost if only this one differs from the\nwinner's: the mean, as the search estimates it", size=9
        )
        ax.spines[["top", "right", "bottom"]].set_visible(False)
