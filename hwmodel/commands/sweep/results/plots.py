"""Comparison plots: bars for strategies, and a heat map for a grid."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, to_rgb
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter

from hwmodel.base.yamlfile import suggest
from hwmodel.commands.sweep.point.outcome import NOT_CHECKED
from hwmodel.commands.sweep.results.display import short
from hwmodel.commands.sweep.results.table import CASE, TIE, Row, Table, label
from hwmodel.report.colours import PIPE_COLOURS, RUNNING_COLOUR, WAIT_COLOUR
from hwmodel.report.plots.style import VERBATIM, Size
from hwmodel.report.text.words import counted

_GRID_BARS = 24
_GRID_BARS_BESIDE_STRATEGIES = 3
_LABELLED_SIDE = 20  # a heat map with more rows or columns has no room for figures in its cells
_COLUMN_LETTERS = 9
_BEST_COLOUR = "#D55E00"

AxisNames = str | Sequence[str] | None


class Measure:
    """Cycles, unless the chips differ in their clocks."""

    def __init__(self, table: Table) -> None:
        clocks = {round(row["cycles"] / row["time_us"], 3) for row in table.rows if row.get("cycles")}
        self.column, self.unit, self.format = (
            ("cycles", "cycles", ",.0f") if len(clocks) < 2 else ("time_us", "us", ",.2f")
        )
        self.case = f"{short(table.rows[0][CASE])}: " if table.has_cases else ""
        self.title = f"{self.case}{self.unit} (lower is better{f'; {NOT_CHECKED}' * table.timing_only})"

    def of(self, row: Row) -> float:
        return (row["status"] in ("ok", "beaten") and row.get(self.column)) or math.nan


class Bars:
    """Every strategy and the best of the grid's points, each coloured by its bottleneck."""

    def __init__(self, table: Table) -> None:
        self._table = table
        grid = [row for row in table.rows if row.get("strategy") is None]
        limit = _GRID_BARS if len(grid) == len(table.rows) else _GRID_BARS_BESIDE_STRATEGIES
        hidden = set(map(id, grid[limit:]))
        self._rows = [row for row in table.rows if id(row) not in hidden]
        self._title = f"The best {limit} of {counted(len(grid), 'grid point')}" if hidden else ""
        if hidden and len(grid) < len(table.rows):
            self._title = f"Strategies, and {self._title.lower()}"
        varying = table.varying
        self._labels = [_point_label(row, varying) for row in self._rows]
        self.size: Size = (6.5 + 0.075 * max(map(len, self._labels)), min(1.7 + 0.3 * len(self._rows), 60))

    def draw(self, ax: Axes) -> Axes:
        measure, best = Measure(self._table), self._table.best
        lengths = np.nan_to_num([measure.of(row) for row in self._rows])
        pipes = [row.get("bottleneck") if measure.of(row) > 0 else None for row in self._rows]
        ax.barh(range(len(lengths)), lengths, 0.7, color=[PIPE_COLOURS.get(pipe or "", WAIT_COLOUR) for pipe in pipes])
        for place, (row, length) in enumerate(zip(self._rows, lengths, strict=True)):
            text = row["status"]
            if best and length:
                remark = ", tie" if row.get(TIE) else ", not checked" * (text == "beaten")
                text = f"{length:{measure.format}}  ({length / measure.of(best):.2f}x{remark})"
            ax.annotate(text, (length, place), (4, 0), textcoords="offset points", va="center", fontsize=9)
        ax.set_yticks(range(len(lengths)), self._labels, fontsize=9, **VERBATIM)
        ax.set(xlim=(0, 1.45 * lengths.max() or 1), ylim=(len(lengths) - 0.4, -0.6))
        ax.set_xlabel(measure.title, **VERBATIM)
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        ax.locator_params(axis="x", nbins=5)
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_title(self._title, loc="left", fontsize=11)
        if keys := [Patch(color=colour, label=pipe) for pipe, colour in PIPE_COLOURS.items() if pipe in pipes]:
            ax.legend(handles=keys, title="bottleneck", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        return ax


def _point_label(row: Row, varying: list[str]) -> str:
    if row.get("strategy") is not None:
        return short(row["strategy"]) + f" on {short(row['chip'])}" * ("chip" in varying)
    values = [f"{short(name, 24)}={short(row[name], 24)}" for name in varying if row.get(name) is not None]
    return short(", ".join(values) or row["chip"], 90)


class HeatMap:
    """The grid. A side may nest several axes, and a cell shows the best point over the axes that are on neither."""

    def __init__(self, table: Table, x: AxisNames = None, y: AxisNames = None) -> None:
        if len(table.axes) < 2:
            raise ValueError(f"a heat map needs two axes with several values, and this sweep has {len(table.axes)}")
        self._table = table
        self._x, self._y = _sides(table, _named(table, x), _named(table, y))
        self._columns, self._lines = _combinations(table, self._x), _combinations(table, self._y)
        self.size: Size = (
            2.9 + 0.3 * len(self._y) + max(3.2, 0.85 * min(len(self._columns), _LABELLED_SIDE)),
            1.3 + 0.2 * len(self._x) + max(1.8, 0.4 * min(len(self._lines), _LABELLED_SIDE)),
        )

    @property
    def is_legible(self) -> bool:
        """Not if a search has left nearly all of its cells empty."""
        return not self._table.searches or max(len(self._columns), len(self._lines)) <= _LABELLED_SIDE

    def draw(self, ax: Axes) -> Axes:
        measure, cells = Measure(self._table), self._cells()
        values = np.full((len(self._lines), len(self._columns)), np.nan)
        for place, row in cells.items():
            values[place] = measure.of(row)
        passed = values[np.isfinite(values)]
        low, high = (passed.min(), passed.max()) if passed.size else (1, 1)
        # On a linear scale, one very slow point would give all the contenders one colour.
        norm = LogNorm(low, max(high, low * 1.01))
        image = ax.imshow(values, cmap="viridis_r", norm=norm, aspect="auto", interpolation="nearest")
        ax.set_facecolor(RUNNING_COLOUR)
        if passed.size:
            ticks = _round_ticks(low, high)
            bar = ax.figure.colorbar(image, ax=ax, label=measure.unit, ticks=ticks, format=f"{{x:{measure.format}}}")
            bar.ax.yaxis.set_minor_locator(NullLocator())
            line, column = np.argwhere(values == low)[0]
            corner = (column - 0.5, line - 0.5)
            ax.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor=_BEST_COLOUR, lw=2.5, clip_on=False, zorder=3))
        if max(values.shape) <= _LABELLED_SIDE:
            for (line, column), row in cells.items():
                value, ok = values[line, column], measure.of(row) > 0
                dark = ok and np.dot(to_rgb(image.cmap(norm(value))), (0.3, 0.59, 0.11)) < 0.5
                text = f"{value:{measure.format}}" if ok else row["status"]
                ax.text(column, line, text, ha="center", va="center", fontsize=8.5, color="white" if dark else "black")
        for axis, names, keys, joint in (
            (ax.xaxis, self._x, self._columns, ", " if _fit_a_line(self._columns) else "\n"),
            (ax.yaxis, self._y, self._lines, ", "),
        ):
            places = range(0, len(keys), math.ceil(len(keys) / _LABELLED_SIDE))
            labels = [joint.join(short(value, 16) for value in keys[place]) for place in places]
            axis.set_ticks(places, labels, fontsize=9, **VERBATIM)
            axis.set_label_text(", ".join(map(short, names)), **VERBATIM)
        others = [short(name) for name in self._table.axes if name not in self._x + self._y]
        title = measure.title + ", the fastest framed" * bool(passed.size)
        title += f"\nthe best over {', '.join(others)}" * bool(others)
        ax.set_title(title, loc="left", fontsize=11, **VERBATIM)
        return ax

    def _cells(self) -> dict[tuple[int, int], Row]:
        lines, columns = ({key: place for place, key in enumerate(keys)} for keys in (self._lines, self._columns))
        cells: dict[tuple[int, int], Row] = {}
        for row in self._table.rows:
            line, column = (tuple(label(row.get(name)) for name in names) for names in (self._y, self._x))
            if row.get("strategy") is None and line in lines and column in columns:
                cells.setdefault((lines[line], columns[column]), row)
        return cells


def _round_ticks(low: float, high: float) -> list[float]:
    """For a logarithmic colour bar. Over a narrow range, even steps serve."""
    in_a_decade = (1, 2, 3, 5, 7) if high < 30 * low else (1, 3)
    locator = LogLocator(subs=in_a_decade) if high > 3 * low else MaxNLocator(5, steps=[1, 2, 5, 10])
    return [tick for tick in locator.tick_values(low, high) if low <= tick <= high] or [low]


def _fit_a_line(columns: list[tuple[str, ...]]) -> bool:
    return all(len(", ".join(values)) <= _COLUMN_LETTERS for values in columns)


def _named(table: Table, given: AxisNames) -> list[str]:
    names = [given] if isinstance(given, str) else list(given or [])
    for name in names:
        if name not in table.axes:
            raise ValueError(f"{name!r} is not an axis of the sweep; {suggest(name, table.axes)}")
    return names


def _sides(table: Table, x: list[str], y: list[str]) -> tuple[list[str], list[str]]:
    """By default every axis is shown if the cells then have room for their figures, and otherwise the longest two."""
    free = [name for name in table.axes if name not in x + y]
    if len({*x, *y}) < len(x + y) or not (free or (x and y)):
        raise ValueError("x and y should each name axes of their own")
    if x or y:
        return x or free, y or free

    def length(names: list[str]) -> int:
        return math.prod(len(table.axes[name]) for name in names)

    cut = min(range(1, len(free)), key=lambda cut: (max(length(free[:cut]), length(free[cut:])), -cut))
    if max(length(free[:cut]), length(free[cut:])) <= _LABELLED_SIDE:
        return free[cut:], free[:cut]
    longest, second = sorted(free, key=lambda name: -length([name]))[:2]
    return [second], [longest]


def _combinations(table: Table, names: list[str]) -> list[tuple[str, ...]]:
    return list(itertools.product(*(map(label, table.axes[name]) for name in names)))
