"""The timeline: a lane per pipe, with work as tall coloured bars and waits as thin grey ones."""

import math
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from hwmodel.report.choice import Cores, choose_cores, find_execution
from hwmodel.report.colours import PIPE_COLOURS, RUNNING_COLOUR, WAIT_COLOUR
from hwmodel.report.plots.overlays import Canvas
from hwmodel.report.plots.style import (
    VERBATIM,
    bars,
    cycle_axis,
    drawing_png,
    lane_axis,
    set_title,
)
from hwmodel.trace.critical_path import critical_path
from hwmodel.trace.intervals import covered, spread, union
from hwmodel.trace.lanes import lanes
from hwmodel.trace.record import Record
from hwmodel.trace.usage import share

Window = tuple[float, float] | None

_WORK_HEIGHT, _WAIT_HEIGHT, _CORE_GAP = 0.8, 0.2, 0.7  # in lanes
_LABELLED_LANES = 60  # more are drawn thin, and known by their colour
_MAX_BARS = 400  # in a lane; more would be thinner than pixels, so the lane shows shares of time instead
_COLUMNS = 100  # of such a lane
_MAX_TICKS = 150  # marks between a lane's instructions
_LABEL_POINTS = 7
_CUT_CAPTION = "the trace is cut: the last bars of a lane only add up what followed"
_MARGINS = 1.7  # inches above and below the lanes


class Timeline:
    def __init__(
        self,
        record: Record,
        cores: Cores = None,
        window: Window = None,
        arrows: bool = False,
        mark_path: bool = True,
        line: int | str | None = None,
        execution: int = 0,
    ) -> None:
        self._record = record
        self._arrows, self._mark_path = arrows, mark_path
        self._path = critical_path(record)
        self._lanes = lanes(record)
        self._cores, self._caption = choose_cores(record, self._path, list(self._lanes), cores)
        self._chosen = None
        if line is not None:
            self._chosen = found = find_execution(
                record, line, execution, self._lanes if cores is None else self._cores
            )
            if cores is None:
                self._cores, _ = choose_cores(record, self._path, list(self._lanes), found.core.partition(".")[0])
            self._caption, window = found.caption, found.window if window is None else window
        elif execution:
            raise ValueError("execution counts those of a line: give `line` too")
        if record.cut_events:
            self._caption = "; ".join(filter(None, [self._caption, _CUT_CAPTION]))
        self._left, self._right = (0, max(record.span, 1)) if window is None else _checked(window)
        count = sum(len(self._lanes[core]) for core in self._cores)
        self._labelled = count <= _LABELLED_LANES
        self.size = 12.0, _MARGINS + (count + _CORE_GAP * len(self._cores)) * (0.27 if self._labelled else 0.05)

    def draw(self, ax: Axes, prefix: str = "") -> Axes:
        left_labels: dict[float, str] = {}
        right_labels: dict[float, str] = {}
        top, dense, lane_of = 0.0, False, np.full(len(self._record.events), np.nan)
        for core in self._cores:
            pipes = {pipe: self._lanes[core][pipe] for pipe in PIPE_COLOURS if pipe in self._lanes[core]}
            runs = np.array([(run.start, run.end) for run in self._record.blocks if run.core == core]).reshape(-1, 2)
            middle = top + (len(pipes) - 1) / 2
            bars(ax, *union(*runs.T), middle, len(pipes), RUNNING_COLOUR)
            for number, (pipe, rows) in enumerate(pipes.items()):
                events, lane_of[rows] = self._record.events[rows], top + number
                dense |= self._draw_lane(ax, events, top + number, PIPE_COLOURS[pipe])
                if self._labelled:
                    left_labels[top + number] = pipe if number else f"{core}   {pipe}"
                    busy = share(self._covered(events["start"], events["end"]), self._covered(*runs.T))
                    right_labels[top + number] = f"{busy:.0%}"
            if not self._labelled:
                left_labels[middle] = core
            top += len(pipes) + _CORE_GAP
        canvas = Canvas(ax, self._record, lane_of, self._left, self._right)
        overlays = canvas.critical_path(self._path) if self._mark_path else []
        overlays += (canvas.arrows() if self._arrows else []) + canvas.findings()
        overlays += canvas.outline(self._chosen.rows, self._chosen.line) if self._chosen else []
        ax.set(xlim=(self._left, self._right), ylim=(max(top - _CORE_GAP, 1) - 0.3, -0.7))
        set_title(ax, self._record, self._caption, prefix)
        cycle_axis(ax, self._record, " (in lanes too dense for bars, height is the share of time)" if dense else "")
        lane_axis(ax, left_labels, right_labels, "busy")
        self._add_legend(ax, overlays)
        return ax

    def _covered(self, starts: np.ndarray, ends: np.ndarray) -> int:
        return covered(starts.clip(self._left, self._right), ends.clip(self._left, self._right))

    def _draw_lane(self, ax: Axes, events: np.ndarray, y: float, colour: str) -> bool:
        """Return whether the lane was too dense for bars."""
        events = events[(events["end"] > self._left) & (events["start"] - events["waited"] < self._right)]
        work, stall = events[events["end"] > events["start"]], events["start"] - events["waited"]
        busy, waiting = union(work["start"], work["end"]), union(stall, events["start"])
        if max(len(busy[0]), len(waiting[0])) > _MAX_BARS:
            self._draw_share(ax, *union(stall, events["end"]), y, WAIT_COLOUR)
            self._draw_share(ax, *busy, y, colour)
            return True
        bars(ax, *waiting, y, _WAIT_HEIGHT, WAIT_COLOUR)
        bars(ax, *busy, y, _WORK_HEIGHT, colour)
        if self._labelled and 0 < len(work) <= _MAX_TICKS:
            self._mark_instructions(ax, work, y)
        return False

    def _draw_share(self, ax: Axes, starts: np.ndarray, ends: np.ndarray, y: float, colour: str) -> None:
        edges = np.linspace(self._left, self._right, _COLUMNS + 1)
        heights = spread(starts, ends, ends - starts, edges) / np.diff(edges) * _WORK_HEIGHT
        outline = np.column_stack([np.repeat(edges, 2), y + _WORK_HEIGHT / 2 - np.pad(np.repeat(heights, 2), 1)])
        ax.add_collection(PolyCollection([outline], facecolor=colour, linewidth=0), autolim=False)

    def _mark_instructions(self, ax: Axes, work: np.ndarray, y: float) -> None:
        """Part the instructions with white lines, and name those that have room."""
        cycles_per_point = (self._right - self._left) / (ax.bbox.width * 72 / ax.figure.dpi)
        starts = work["start"].clip(self._left)
        ends = np.minimum(work["end"], np.append(starts[1:], self._right)).clip(None, self._right)
        # A line would hide a narrow bar.
        parted = starts[1:][(starts[1:] == ends[:-1]) & (np.diff(starts) > 2 * cycles_per_point)]
        lines = [[(x, y - _WORK_HEIGHT / 2), (x, y + _WORK_HEIGHT / 2)] for x in parted]
        ax.add_collection(LineCollection(lines, color="white", linewidth=0.6), autolim=False)
        for start, end, codes in zip(starts, ends, work[["op", "tensor", "line"]].tolist(), strict=True):
            room = (end - start) / (0.62 * _LABEL_POINTS * cycles_per_point) - 1
            if name := _label([self._record.names[code] for code in codes], room):
                style: dict[str, Any] = {"size": _LABEL_POINTS, "color": "white", "in_layout": False, **VERBATIM}
                ax.text((start + end) / 2, y, name, ha="center", va="center", clip_on=True, **style)

    def _add_legend(self, ax: Axes, overlays: list[Artist]) -> None:
        shown = {pipe for core in self._cores for pipe in self._lanes[core]}
        handles = [
            *(Patch(color=colour, label=pipe) for pipe, colour in PIPE_COLOURS.items() if pipe in shown),
            Line2D([], [], color=WAIT_COLOUR, linewidth=3, solid_capstyle="butt", label="waiting"),
            Patch(color=RUNNING_COLOUR, label="idle"),
            *overlays,
        ]
        # The padding, in font sizes, clears the axis labels whatever the height of the axes.
        place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 4}
        ax.legend(handles=handles, ncols=min(len(handles), 11), frameon=False, fontsize=8, columnspacing=1.2, **place)


def _label(names: list[str], room: float) -> str:
    """As much as fits in so many characters."""
    op, tensor, line = names
    number = "" if op == "issue" else line.rpartition(":")[2]  # the scalar unit's work is that of many lines
    place = f":{number}" * bool(number)
    labels = (" ".join(filter(None, words)) for words in ((op, tensor, place), (tensor or op, place), (op,)))
    return next((label for label in labels if len(label) <= room), "")


def write_timelines(records: dict[str, Record], file: Path | BinaryIO) -> None:
    """A PNG of timelines, one above the other on one time axis. Each key goes before its title."""
    window = 0, max(1, *(record.span for record in records.values()))
    timelines = {prefix: Timeline(record, window=window) for prefix, record in records.items()}
    widths, heights = zip(*(timeline.size for timeline in timelines.values()), strict=True)
    with drawing_png(file, (max(widths), sum(heights))) as whole:
        figure = whole.figure
        figure.clear()
        grid = figure.add_gridspec(len(heights), height_ratios=[max(height - _MARGINS, 0.1) for height in heights])
        for number, (prefix, timeline) in enumerate(timelines.items()):
            timeline.draw(figure.add_subplot(grid[number]), prefix)


def _checked(window: tuple[float, float]) -> tuple[int, int]:
    if np.shape(window) != (2,) or not -math.inf < window[0] < window[1] < math.inf:
        raise ValueError(f"window must be (first cycle, last cycle), in rising order, not {window!r}")
    return math.floor(window[0]), math.ceil(window[1])
