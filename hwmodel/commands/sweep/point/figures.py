"""The figures of a point: its time, how busy its pipes are, and how full its buffers."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

from hwmodel.isa.memory import Space
from hwmodel.report.text.totals import total_cycles, total_time_us
from hwmodel.trace.buffers import peak_use
from hwmodel.trace.rates import rates
from hwmodel.trace.record import CUBE_PIPES, VECTOR_PIPES, Record
from hwmodel.trace.usage import busiest, mean_ratios, pipe_usage, share

Count = Literal["all", "last"]  # the launches that make up the time: every one, or each kernel's last
RATIO_COLUMNS = {pipe: f"{pipe}_ratio" for pipe in CUBE_PIPES + VECTOR_PIPES}
PEAK_COLUMNS = {space.value: f"{space.value}_peak_bytes" for space in Space if space is not Space.GM}
FIGURE_COLUMNS = ("cycles", "time_us", "bottleneck", *RATIO_COLUMNS.values(), *PEAK_COLUMNS.values())


def figures_of(launched: Sequence[Record], count: Count) -> dict[str, Any]:
    """By column. Launches that are one object are worked out once."""
    counted = launched if count == "all" else list({record.kernel: record for record in launched}.values())
    span, repeats = sum(record.span for record in counted), Counter(map(id, counted))
    figures: dict[str, Any] = dict.fromkeys(RATIO_COLUMNS.values(), 0.0) | dict.fromkeys(PEAK_COLUMNS.values(), 0)
    limits: Counter[str] = Counter()
    for record in {id(record): record for record in launched}.values():
        for buffer, peak in peak_use(record).items():
            figures[PEAK_COLUMNS[buffer]] = max(figures[PEAK_COLUMNS[buffer]], peak)
        if not (times := repeats[id(record)]):
            continue
        usage = pipe_usage(record)
        if limit := busiest(usage):
            limits[limit.pipe] += times * limit.busy_cycles
        by_kind, weight = mean_ratios(usage).values(), share(times * record.span, span)
        for pipe, column in RATIO_COLUMNS.items():
            figures[column] += weight * max((ratios.get(pipe, 0) for ratios in by_kind), default=0)
    return figures | {
        **rates(counted)._asdict(),
        "cycles": total_cycles(counted),
        "time_us": total_time_us(counted),
        "bottleneck": max(limits, key=limits.__getitem__, default=None),
    }


def fills_of(figures: dict[str, Any], record: Record) -> dict[str, float]:
    peaks = {buffer: peak for buffer, column in PEAK_COLUMNS.items() if (peak := figures[column])}
    return {buffer: peak / record.chip.buffer_sizes[buffer] for buffer, peak in peaks.items()}
