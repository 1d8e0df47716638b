"""How busy each pipe was."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hwmodel.trace.intervals import covered_in_each
from hwmodel.trace.lanes import CoreKind, core_id, lanes
from hwmodel.trace.record import Record


class PipeUsage(NamedTuple):
    """One pipe of one core."""

    core: str
    pipe: str
    busy_cycles: int  # with at least one instruction in flight
    wait_cycles: int  # stalled, with nothing in flight
    core_cycles: int  # for which the core had a block to run
    bytes: int

    @property
    def ratio(self) -> float:
        return share(self.busy_cycles, self.core_cycles)


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def pipe_usage(record: Record) -> list[PipeUsage]:
    """Every pipe of every core that the launch used."""
    core_cycles: dict[str, int] = defaultdict(int)
    for run in record.blocks:
        core_cycles[run.core] += run.end - run.start
    events, lane_of = record.events, np.empty(len(record.events), int)
    places: list[tuple[str, str]] = []
    for core, pipes in lanes(record).items():
        for pipe, rows in pipes.items():
            lane_of[rows] = len(places)
            places.append((core, pipe))
    busy = covered_in_each(lane_of, len(places), events["start"], events["end"])
    waiting = covered_in_each(lane_of, len(places), events["start"] - events["waited"], events["end"]) - busy
    moved = np.bincount(lane_of, events["bytes"], len(places)).astype(int)
    figures = zip(places, busy.tolist(), waiting.tolist(), moved.tolist(), strict=True)
    return [PipeUsage(core, pipe, busy, wait, core_cycles[core], size) for (core, pipe), busy, wait, size in figures]


def busiest(usage: Iterable[PipeUsage]) -> PipeUsage | None:
    """The pipe that is busy for longest on any one core."""
    return max((pipe for pipe in usage if pipe.busy_cycles), key=lambda pipe: pipe.busy_cycles, default=None)


def mean_ratios(usage: Iterable[PipeUsage]) -> dict[CoreKind, dict[str, float]]:
    """Each pipe's busy share of the time that cores of one kind ran."""
    busy: dict[CoreKind, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    ran: dict[CoreKind, dict[str, int]] = defaultdict(dict)
    for pipe in usage:
        kind = core_id(pipe.core).kind
        busy[kind][pipe.pipe] += pipe.busy_cycles
        ran[kind][pipe.core] = pipe.core_cycles
    return {
        kind: {pipe: share(cycles, sum(ran[kind].values())) for pipe, cycles in busy[kind].items()}
        for kind in sorted(busy)
    }
