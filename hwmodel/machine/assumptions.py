"""Says when much of a launch's time rests on figures that no measurement backs."""

from collections.abc import Iterator

import numpy as np

from hwmodel.chip import Chip, chip_figures
from hwmodel.isa.memory import Space
from hwmodel.timing.costs import MISS, SIMT, UNCACHED, WITHIN_UB, path_key
from hwmodel.trace.lanes import rows_where
from hwmodel.trace.record import Record
from hwmodel.trace.roofline import gm_cycles

_MUCH = 1 / 3  # of the launch's cycles


def assumption_notes(record: Record, chip: Chip) -> list[str]:
    large = {key: cycles for key, cycles in _demands(record, chip) if cycles and cycles >= _MUCH * record.cycles}
    figures = chip_figures(chip) if large else {}
    return [
        f"Up to {min(1, cycles / record.cycles):.0%} of the time rests on {key}, which is assumed and not measured."
        for key, cycles in large.items()
        if (figures[key].basis or "").startswith("assumed")
    ]


def _demands(record: Record, chip: Chip) -> Iterator[tuple[str, float]]:
    """The cycles that a figure accounts for: on the whole chip, or on the core that has most of them."""
    events = record.events
    copied = np.bincount(events["detail"], events["bytes"], len(record.names))

    def on_one_core(rows: np.ndarray, column: str | None = None) -> float:
        return np.bincount(events["core"][rows], events[column][rows] if column else None).max(initial=0)

    def busy(rows: np.ndarray) -> float:
        return np.bincount(events["core"][rows], events["end"][rows] - events["start"][rows]).max(initial=0)

    yield "gm.bandwidth", gm_cycles(record).sum()
    through_l2 = 0
    for number in np.flatnonzero(copied):
        source, arrow, destination = record.names[number].partition("->")
        if arrow and record.names[number] != WITHIN_UB:
            key = path_key(Space(source), Space(destination))
            yield f"paths.{key}.rate", on_one_core(events["detail"] == number, "bytes") / chip.paths[key].rate
            through_l2 += copied[number] * (Space.GM in (source, destination))
    yield "l2.bandwidth", through_l2 * chip.clock / (1000 * chip.l2.bandwidth)
    on_scalar = rows_where(record, "pipe", "SCALAR".__eq__)
    yield "scalar.issue", busy(rows_where(record, "op", "issue".__eq__))
    uncached, missed, within_ub = (rows_where(record, "detail", each.__eq__) for each in (UNCACHED, MISS, WITHIN_UB))
    yield "scalar.access", busy(on_scalar & (events["bytes"] > 0) & ~uncached & ~missed)
    yield "scalar.miss", busy(missed)
    yield "scalar.uncached_access", busy(uncached)
    yield "pipes.ub_copy_rate", busy(within_ub)
    yield "simt.warp_access", busy(rows_where(record, "detail", SIMT.__eq__))
    stalled = (events["waited"] > 0) & (events["signal"] >= 0) & ~on_scalar
    remote = stalled & (events["core"][events["signal"]] != events["core"])
    yield "pipes.cross_core_latency", on_one_core(remote) * chip.pipes.cross_core_latency
    yield "pipes.sync_latency", on_one_core(stalled) * chip.pipes.sync_latency
