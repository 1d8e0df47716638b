"""The results of a sweep as a DataFrame."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from hwmodel.base.yamlfile import suggest
from hwmodel.commands.sweep.point.figures import PEAK_COLUMNS, RATIO_COLUMNS
from hwmodel.commands.sweep.results.display import as_html, as_text
from hwmodel.commands.sweep.results.table import RATE_COLUMNS, Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from hwmodel.commands.sweep.results.plots import AxisNames

_TYPES = dict.fromkeys(["cycles", *PEAK_COLUMNS.values()], "Int64")
_TYPES |= dict.fromkeys(["time_us", *RATIO_COLUMNS.values(), *RATE_COLUMNS], "float64")


class SweepResults(pd.DataFrame):
    """A row per point, best first. Whatever is derived from it, such as `results.head()`, is a plain DataFrame."""

    _metadata = ["_table"]
    _table: Table

    @classmethod
    def of(cls, table: Table, folder: Path) -> "SweepResults":
        rows = [row | {"run": str(folder / row["run"])} if "run" in row else row for row in table.rows]
        results = cls(_columns(replace(table, rows=rows)))
        results._table = replace(table, rows=rows)
        return results

    def winners(self) -> pd.DataFrame:
        """The tiling table: the best point of each case, as in best.csv."""
        return pd.DataFrame(_columns(self._table.winners()))

    def overall(self) -> pd.DataFrame:
        """The one tiling that is best over all cases: a row for each, with the `loss` beside that case's winner."""
        return pd.DataFrame(_columns(self._table.overall()))

    def plot(  # type: ignore[override]
        self,
        ax: "Axes | None" = None,
        *,
        kind: Literal["bars", "heatmap", "search"] | None = None,
        case: str | None = None,
        x: "AxisNames" = None,
        y: "AxisNames" = None,
    ) -> "Axes":
        """Draw the sweep on `ax`, or on a new figure, and return the axes.

        By default a grid of two or more axes gives a heat map, and a sweep with strategies or fewer axes gives bars.
        A search shows its course. With `cases`, `case` names the one to draw, by default the first.
        `x` and `y` each name one axis of a heat map or several. A cell shows the best point over the other axes.
        """
        from hwmodel.commands.sweep.results.plots import Bars, HeatMap
        from hwmodel.commands.sweep.results.search_plot import SearchPlot
        from hwmodel.report.plots.style import axes_for

        table = self._case(case)
        if kind is None:
            only_grid = len(table.axes) > 1 and all(row["strategy"] is None for row in table.rows)
            kind = "heatmap" if x or y else "search" if table.searches else "heatmap" if only_grid else "bars"
        if kind not in ("bars", "heatmap", "search"):
            raise ValueError(f"kind should be 'bars' or 'heatmap', or 'search' for a search, not {kind!r}")
        if kind != "heatmap" and (x or y):
            raise ValueError("x and y choose the axes of a heat map; the other plots have none")
        plot = HeatMap(table, x, y) if kind == "heatmap" else Bars(table) if kind == "bars" else SearchPlot(table)
        return plot.draw(axes_for(ax, plot.size))

    def _case(self, name: str | None) -> Table:
        cases = self._table.by_case()
        if name is None:
            return next(iter(cases.values()))
        if str(name) not in cases:
            hint = suggest(str(name), map(str, cases)) if self._table.has_cases else "the sweep has no `cases`"
            raise ValueError(f"there is no case {name!r}; {hint}")
        return cases[str(name)]

    def __repr__(self) -> str:
        return as_text(self._table) if self._is_unchanged() else super().__repr__()

    def _repr_html_(self) -> str | None:
        return as_html(self._table) if self._is_unchanged() else super()._repr_html_()  # type: ignore[misc]

    def _is_unchanged(self) -> bool:
        """After a change in place, such as a new column, the brief table would hide it."""
        return pd.DataFrame(_columns(self._table)).equals(self)


def _columns(table: Table) -> dict[str, pd.Series]:
    return {heading: _column(name, [row.get(name) for row in table.rows]) for name, heading in table.columns.items()}


def _column(name: str, values: list[Any]) -> pd.Series:
    if name in _TYPES:
        return pd.Series(values, dtype=_TYPES[name])
    # pandas would turn integers into floats where a strategy leaves one out.
    if {type(value) for value in values} == {int, type(None)} and all(abs(value or 0) < 2**63 for value in values):
        return pd.Series(values, dtype="Int64")
    return pd.Series(values, dtype=object).infer_objects()
