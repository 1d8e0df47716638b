"""What a timeline draws over its lanes: the critical path, arrows from set to wait, and findings."""

from typing import Any, NamedTuple, get_args

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from hwmodel.base.findings import Finding, Kind
from hwmodel.trace.critical_path import CriticalPath
from hwmodel.trace.intervals import spread
from hwmodel.trace.lanes import groups, handovers, rows_where
from hwmodel.trace.record import Record

MAX_ARROWS = 300
PATH_COLOUR, ARROW_COLOUR = "#000000", "#555555"
_BELOW = 0.48  # the path runs in the gap under a lane's bars
_MAX_HOPS = 150  # between lanes; more would hide the bars
_COLUMNS = 100
_MARKERS = dict(zip(get_args(Kind), "vXDPs^o*h<>p", strict=False))
_LOUD = {"markersize": 5.5, "markerfacecolor": "#F0E442", "markeredgecolor": "black", "markeredgewidth": 0.6}
_FRAME: dict[str, Any] = {"facecolor": "none", "edgecolor": "#B2182B", "linewidth": 2}
_QUIET = {"markersize": 4, "markerfacecolor": "white", "markeredgecolor": ARROW_COLOUR, "markeredgewidth": 0.5}


class Canvas(NamedTuple):
    """Each method returns its entries for the legend."""

    ax: Axes
    record: Record
    y: np.ndarray  # of each row's lane, or NaN if that is not shown
    left: float
    right: float

    def critical_path(self, path: CriticalPath) -> list[Artist]:
        steps = np.flatnonzero((path.end > self.left) & (path.start < self.right))
        start, end, y = path.start[steps], path.end[steps], self.y[path.rows[steps]] + _BELOW
        if np.isnan(y).all():
            return []
        hops = np.flatnonzero(np.diff(y, prepend=-1) != 0)  # NaN differs from everything
        if np.isfinite(y[hops]).sum() <= _MAX_HOPS:
            x = np.column_stack([start[hops], np.append(start[hops[1:]], end[-1])]).ravel()
            self.ax.plot(x, np.repeat(y[hops], 2), color=PATH_COLOUR, linewidth=0.5, alpha=0.6)
            runs = np.stack([x, np.repeat(y[hops], 2)], 1).reshape(-1, 2, 2)[np.isfinite(y[hops])]
            self.ax.add_collection(LineCollection(list(runs), color=PATH_COLOUR, linewidth=1.8), autolim=False)
            return [Line2D([], [], color=PATH_COLOUR, linewidth=1.8, label="critical path")]
        edges = np.linspace(self.left, self.right, _COLUMNS + 1)
        for lane in np.unique(y[np.isfinite(y)]):
            here = y == lane
            shares = (spread(start[here], end[here], (end - start)[here], edges) / np.diff(edges)).clip(0, 1)
            pieces = [[(a, lane), (b, lane)] for a, b in zip(edges, edges[1:], strict=False)]
            strip = LineCollection(pieces, color=PATH_COLOUR, alpha=shares, linewidth=2, antialiased=False)
            self.ax.add_collection(strip, autolim=False)
        return [Line2D([], [], color=PATH_COLOUR, linewidth=2, label="critical path (darker: more of it)")]

    def arrows(self) -> list[Artist]:
        events = self.record.events
        heads, tails = handovers(self.record)
        arrives = events["start"][heads]
        leaves = np.minimum(events["end"][tails], arrives)
        shown = np.isfinite(self.y[heads] + self.y[tails]) & (arrives >= self.left) & (arrives <= self.right)
        if shown.sum() > MAX_ARROWS:
            return [Line2D([], [], linestyle="", label=f"{shown.sum():,} arrows left out: choose a smaller window")]
        if not shown.any():
            return []
        x, y = leaves[shown], self.y[tails[shown]]
        self.ax.quiver(
            *(x, y, arrives[shown] - x, self.y[heads[shown]] - y),
            **{"angles": "xy", "scale_units": "xy", "scale": 1, "units": "inches", "width": 0.011},  # type: ignore[arg-type]
            **{"headwidth": 6, "headlength": 7, "headaxislength": 6, "color": ARROW_COLOUR, "zorder": 3},  # type: ignore[arg-type]
        )
        return [Line2D([], [], color=ARROW_COLOUR, linewidth=0.8, marker=">", markersize=4, label="set to wait")]

    def outline(self, rows: np.ndarray, line: str) -> list[Artist]:
        events = self.record.events
        frames = [
            Rectangle(
                (events["start"][row], self.y[row] - _BELOW), events["end"][row] - events["start"][row], 2 * _BELOW
            )
            for row in rows
        ]
        self.ax.add_collection(PatchCollection(frames, zorder=4, **_FRAME), autolim=False)
        return [Rectangle((0, 0), 1, 1, label=f"line {line.rpartition(':')[2]}", **_FRAME)]

    def findings(self) -> list[Artist]:
        """A mark at each event that is at fault, or one for several that would overlap."""
        record, start = self.record, self.record.events["start"]
        by_kind: dict[tuple[str, bool], list[int]] = {}
        for finding in record.findings:
            by_kind.setdefault((finding.kind, finding.severity == "advice"), []).extend(self._at_fault(finding))
        handles: list[Artist] = []
        for (kind, is_advice), faulty in by_kind.items():
            marked = np.isin(np.arange(len(start)), faulty)
            rows = np.flatnonzero(marked & np.isfinite(self.y) & (start >= self.left) & (start <= self.right))
            column = ((start[rows] - self.left) / (self.right - self.left) * _COLUMNS).astype(int)
            cells = column + (self.y[rows] * 10).astype(int) * (_COLUMNS + 1)
            rows = rows[[positions[0] for _, positions in groups(cells)]]
            if len(rows):
                (line,) = self.ax.plot(start[rows], self.y[rows] - 0.25, _MARKERS.get(kind, "o"), clip_on=False)
                line.set(label=kind + " (advice)" * is_advice, zorder=4 - is_advice, **_QUIET if is_advice else _LOUD)
                handles.append(line)
        return handles

    def _at_fault(self, finding: Finding) -> list[int]:
        """What will not compile may be known before the launch, and is then the fault of its whole line."""
        if finding.events or finding.kind != "not-portable":
            return finding.events
        return np.flatnonzero(rows_where(self.record, "line", finding.lines.__contains__)).tolist()
