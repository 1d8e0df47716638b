"""The plots other than the timeline. Each draws on the axes that it is given, or on a new figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter, PercentFormatter

from hwmodel.report.colours import PIPE_COLOURS, RUNNING_COLOUR
from hwmodel.report.plots.style import (
    VERBATIM,
    axes_for,
    bars,
    cycle_axis,
    lane_axis,
    set_title,
)
from hwmodel.report.text.words import byte_size, counted, short_lines
from hwmodel.trace.buffers import peak_use
from hwmodel.trace.intervals import spread, stack, union
from hwmodel.trace.lanes import core_id, lanes
from hwmodel.trace.occupancy import occupancy
from hwmodel.trace.record import Record, TileUse
from hwmodel.trace.roofline import gm_cycles, roofs
from hwmodel.trace.usage import PipeUsage, share

_SAMPLES = 200
_GM_COLOUR = "#777777"
_TILE_COLOURS = ("#56B4E9", "#E69F00")
_MAX_NUMBERED_CORES = 40


def utilization_map(record: Record, usage: list[PipeUsage], ax: Axes | None) -> Axes:
    """A column per AI core, and a row per pipe of its sub-cores. Shares are of the span, so idle cores stand out."""
    places = {pipe: (core_id(pipe.core), pipe.core.partition(".")[2]) for pipe in usage}
    rows = list(dict.fromkeys((places[pipe][1], pipe.pipe) for pipe in usage))
    width = max((core.ai_core for core, _ in places.values()), default=0) + 1
    shares = np.full((max(len(rows), 1), width), np.nan)
    for pipe, (core, name) in places.items():
        shares[rows.index((name, pipe.pipe)), core.ai_core] = share(pipe.busy_cycles, record.span)
    ax = axes_for(ax, (min(12, max(8, 3 + 0.4 * width)), 1.5 + 0.28 * len(shares)))
    image = ax.imshow(shares, cmap="cividis", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    if width <= _MAX_NUMBERED_CORES:
        ax.set_xticks(range(width))
        for y, x in np.argwhere(~np.isnan(shares)):
            colour = "black" if shares[y, x] > 0.5 else "white"
            ax.text(x, y, f"{100 * shares[y, x]:.0f}", ha="center", va="center", size=7, color=colour, in_layout=False)
    firsts = [y for y, (name, _) in enumerate(rows) if not y or name != rows[y - 1][0]]
    for y in firsts[1:]:
        ax.axhline(y - 0.5, color="white", linewidth=3)
    lane_axis(ax, {y: f"{name}   {pipe}" if y in firsts else pipe for y, (name, pipe) in enumerate(rows)})
    ax.set_xlabel("AI core", size=9)
    set_title(ax, record, "busy time of each pipe, in % of the time that the launch runs")
    bar = ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1), pad=0.015)
    bar.ax.tick_params(labelsize=8)
    return ax


def utilization_over_time(record: Record, ax: Axes | None) -> Axes:
    """A strip per pipe, filled to the share of the cores on which it is busy, and one for GM's bandwidth."""
    start, end, span = record.events["start"], record.events["end"], max(record.span, 1)
    edges = np.linspace(0, span, min(_SAMPLES, span) + 1)
    busy: dict[tuple[str, str], list[np.ndarray]] = {}
    for core, pipes in lanes(record).items():
        for pipe, rows in pipes.items():
            starts, ends = union(start[rows], end[rows])
            busy.setdefault((core_id(core).kind, pipe), []).append(spread(starts, ends, ends - starts, edges))
    strips = [
        (f"{counted(len(cores), f'{kind} core')}   " * (pipe == "SCALAR") + pipe, PIPE_COLOURS[pipe], np.mean(cores, 0))
        for (kind, pipe), cores in sorted(busy.items(), key=lambda item: item[0][0])
    ]
    in_gm, served_at = gm_cycles(record), end - occupancy(record).latency
    served = spread(start[in_gm > 0], served_at[in_gm > 0], in_gm[in_gm > 0], edges)
    strips.append(("GM bandwidth", _GM_COLOUR, served))
    ax = axes_for(ax, (12, 1.3 + 0.45 * len(strips)))
    for y, (_, colour, cycles) in enumerate(strips):
        bars(ax, np.array([0]), np.array([span]), y, 0.84, RUNNING_COLOUR)
        heights = (cycles / np.diff(edges)).clip(0, 1)
        ax.stairs(y + 0.42 - 0.84 * heights, edges, baseline=y + 0.42, fill=True, color=colour, linewidth=0)
    ax.set(xlim=(0, span), ylim=(len(strips) - 0.4, -0.6))
    means = {float(y): f"{strip[2].sum() / span:.0%}" for y, strip in enumerate(strips)}
    lane_axis(ax, {y: strip[0] for y, strip in enumerate(strips)}, means, "mean")
    cycle_axis(ax, record)
    set_title(ax, record, "utilisation over time: a full strip is 100%")
    return ax


def buffer_map(record: Record, ax: Axes | None) -> Axes:
    """A bar per buffer, scaled to its size. Tiles that share bytes lie one above the other."""
    peaks, sizes = peak_use(record), record.chip.buffer_sizes
    buffers = [buffer for buffer in sizes if buffer in peaks]
    short = short_lines(tile.line for tile in record.tiles)
    ax = axes_for(ax, (12, 1.3 + 0.7 * max(len(buffers), 1)))
    right = max([1.0, *(share(peaks[buffer], sizes[buffer]) for buffer in buffers)])
    per_letter = right * 5 / (ax.bbox.width * 72 / ax.figure.dpi)
    for y, buffer in enumerate(buffers):
        tiles = sorted(tile for tile in record.tiles if tile.buffer == buffer)
        starts, ends = np.array([(tile.address, tile.address + tile.size) for tile in tiles]).T / sizes[buffer]
        levels, declarations = stack(starts, ends), list(dict.fromkeys(map(_declaration, tiles)))
        height = 0.8 / (levels.max() + 1)
        middles = y - 0.4 + (levels + 0.5) * height
        bars(ax, np.array([0]), np.array([1]), y, 0.8, RUNNING_COLOUR)
        shades = np.array([declarations.index(_declaration(tile)) % 2 for tile in tiles])
        outline = 0.5 if height > 0.05 and np.median(ends - starts) > per_letter / 2 else 0
        for shade, colour in enumerate(_TILE_COLOURS):
            chosen = shades == shade
            bars(ax, starts[chosen], ends[chosen], middles[chosen, None], height, colour, outline)
        for tile, start, end, middle in zip(tiles, starts, ends, middles, strict=True):
            size, line = byte_size(tile.size), short[tile.line]
            brief = tile.name or f":{line.rpartition(':')[2]}"
            options = [[f"{tile.name} {line}".strip(), size], [brief, size], [brief] if tile.name else [size], [brief]]
            for words in options:
                if per_letter * max(map(len, words)) < end - start and 0.19 * len(words) < height:
                    place = (start + end) / 2, middle, "\n".join(words)
                    ax.text(*place, ha="center", va="center", size=7, in_layout=False, **VERBATIM)
                    break
    ax.set(xlim=(0, right), ylim=(max(len(buffers), 1) - 0.45, -0.55))
    used = {float(y): f"{byte_size(peaks[name])} of {byte_size(sizes[name])}" for y, name in enumerate(buffers)}
    lane_axis(ax, dict(enumerate(buffers)), used, "peak")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel("address, as a share of the buffer's size", size=9)
    set_title(ax, record, "tiles, by name and declaring line" if buffers else "the kernel declares no tile")
    return ax


def _declaration(tile: TileUse) -> tuple[str, str]:
    """Equal for the slots of one group."""
    return tile.line, tile.name.partition("[")[0]


def roofline(record: Record, ax: Axes | None) -> Axes:
    """A roof and a point for the cube's and for the vector unit's operations."""
    found = {roof.resource: roof for roof in roofs(record)}
    gm = found.pop("GM", None)
    ax = axes_for(ax, (7.5, 4.8))
    if gm is None or not found:
        text = f"no arithmetic: the copies use {gm.ratio:.0%} of GM's bandwidth" if gm else "no traffic to GM"
        ax.text(0.5, 0.5, text, transform=ax.transAxes, ha="center")
        ax.set(xticks=[], yticks=[])
    else:
        bandwidth = gm.peak  # for this mix of reads and writes
        corners = [x for roof in found.values() for x in (roof.amount / gm.amount, roof.peak / bandwidth)]
        left, right = min(corners) / 8, max(corners) * 8
        for roof, marker in zip(found.values(), "os", strict=False):
            colour, x, y = PIPE_COLOURS[roof.resource], roof.amount / gm.amount, roof.amount / record.cycles
            outline = [left, roof.peak / bandwidth, right], [left * bandwidth, roof.peak, roof.peak]
            ax.loglog(*outline, color=colour, label=f"{roof.resource} roof: {roof.peak:,.0f} {roof.unit} a cycle")
            above = min(roof.peak, x * bandwidth)
            ax.plot([x, x], [y, above], ":", color=colour)
            ax.plot(x, y, marker, color=colour, label=f"this launch: {y / above:.1%} of the roof above it")
        ax.set(xlim=(left, right), ylim=(None, 3 * max(roof.peak for roof in found.values())))
        for axis in (ax.xaxis, ax.yaxis):
            low, high = axis.get_view_interval()
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 500 * low else (1,)))
            axis.set_major_formatter(lambda value, _: f"{value:g}" if value < 1000 else EngFormatter(sep="")(value))
            axis.set_minor_formatter(NullFormatter())
        ax.grid(color=RUNNING_COLOUR)
        ax.legend(fontsize=8, frameon=False)
    ax.set_xlabel("operations per byte of GM traffic", size=9)
    ax.set_ylabel("operations per cycle", size=9)
    ax.tick_params(labelsize=8)
    ax.spines[["right", "top"]].set_visible(False)
    set_title(ax, record, "roofline of the whole chip" + (f", whose GM moves {gm.peak:,.0f} B a cycle" if gm else ""))
    return ax
