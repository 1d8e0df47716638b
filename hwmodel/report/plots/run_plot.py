"""The launches of a run end to end: a lane per kernel, and under them how busy each pipe is."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from hwmodel.report.colours import PIPE_COLOURS, RUNNING_COLOUR, WAIT_COLOUR
from hwmodel.report.plots.style import (
    VERBATIM,
    axes_for,
    bars,
    cycle_axis,
    lane_axis,
)
from hwmodel.report.text.summary import failed
from hwmodel.report.text.totals import total_text
from hwmodel.trace.record import Record
from hwmodel.trace.repeats import Repeats
from hwmodel.trace.usage import mean_ratios, pipe_usage, share

CORES_COLOUR, FAILED_COLOUR = "#44546A", "#B2182B"
_HEIGHT, _GAP = 0.8, 0.6  # in lanes
_MOST_KERNELS = 24  # the others share a lane
_MOST_OUTLINED = 200  # launches; more would be all outline


def draw_run(records: Sequence[Record], ax: Axes | None) -> Axes:
    if not records:
        raise ValueError("the run launched no kernel, so there is nothing to draw")
    cycles, spans = np.array([(record.cycles, record.span) for record in records]).T
    ends = np.cumsum(cycles)
    starts, running = ends - cycles, ends - spans
    names = np.array(_lane_names(records))
    kernels, busy = list(dict.fromkeys(names)), _busy_shares(records)
    ax = axes_for(ax, (12.0, 1.7 + 0.3 * (len(kernels) + _GAP + len(busy))))
    broken, outline = np.array(list(map(failed, records))), 0.6 * (len(records) <= _MOST_OUTLINED)
    left: dict[float, str] = {}
    right: dict[float, str] = {}
    for y, kernel in enumerate(kernels):
        own = names == kernel
        bars(ax, starts[own], running[own], y, _HEIGHT / 4, WAIT_COLOUR)
        for colour, chosen in ((CORES_COLOUR, own & ~broken), (FAILED_COLOUR, own & broken)):
            bars(ax, running[chosen], ends[chosen], y, _HEIGHT, colour, outline)
        left[y] = f"{kernel} ({own.sum():,})" if own.sum() > 1 else kernel
        right[y] = f"{share(cycles[own].sum(), ends[-1]):.0%}"
    for number, (pipe, shares) in enumerate(busy.items()):
        middle = len(kernels) + _GAP + number
        bars(ax, running, ends, middle, _HEIGHT, RUNNING_COLOUR)
        x = np.column_stack([running, running, ends, ends]).ravel()
        heights = np.outer(shares, [0, _HEIGHT, _HEIGHT, 0]).ravel()
        filled = np.column_stack([x, middle + _HEIGHT / 2 - heights])
        ax.add_collection(PolyCollection([filled], facecolor=PIPE_COLOURS[pipe], linewidth=0), autolim=False)
        left[middle], right[middle] = pipe, f"{share(shares @ spans, ends[-1]):.0%}"
    ax.set(xlim=(0, max(ends[-1], 1)), ylim=(max(left) + 0.7, -0.7))
    chips = ", ".join(dict.fromkeys(record.chip.name for record in records))
    ax.set_title(f"{total_text(records)}, on {chips}", loc="left", size=10, **VERBATIM)
    cycle_axis(ax, records[0])
    ax.set_xlabel("cycles since the first launch (in a pipe's lane, height is its busy share of the launch)", size=9)
    lane_axis(ax, left, right, "share")
    for label in ax.get_yticklabels():
        label.set(**VERBATIM)
    colours = {"launch overhead": WAIT_COLOUR, "the cores run": CORES_COLOUR}
    colours |= {"until an error": FAILED_COLOUR} if broken.any() else {}
    handles = [Patch(color=colour, label=label) for label, colour in colours.items()]
    ax.legend(
        handles=handles,
        ncols=3,
        frameon=False,
        fontsize=8,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=4,
    )
    return ax


def _lane_names(records: Sequence[Record]) -> list[str]:
    own_lane = set(list(dict.fromkeys(record.kernel for record in records))[:_MOST_KERNELS])
    return [record.kernel if record.kernel in own_lane else "other kernels" for record in records]


def _busy_shares(records: Sequence[Record]) -> dict[str, np.ndarray]:
    """Of each launch, for each pipe that works: on the cube or the vector cores, whichever keep it busier."""
    shares, repeats = {pipe: np.zeros(len(records)) for pipe in PIPE_COLOURS}, Repeats()
    for number, record in enumerate(records):
        first = repeats.first_like(record)
        by_kind = mean_ratios(pipe_usage(record)).values() if first == number else ()
        for pipe, values in shares.items():
            values[number] = max((ratios.get(pipe, 0) for ratios in by_kind), default=values[first])
    return {pipe: values for pipe, values in shares.items() if values.any()}
