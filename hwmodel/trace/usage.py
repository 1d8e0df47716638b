"""How busy each pipe was."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hwmodel.trace.intervals import covered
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
    start, end, moved = (record.events[column] for column in ("start", "end", "bytes"))
    stall = start - record.events["waited"]
    core_cycles: dict[str, int] = defaultdict(int)
    for run in record.blocks:
        core_cycles[run.core] += run.end - run.start
    usage = []
    for core, pipes in lanes(record).items():
        for pipe, rows in pipes.items():
            busy = covered(start[rows], end[rows])
            waiting = covered(stall[rows], end[rows]) - busy
            usage.append(PipeUsage(core, pipe, busy, waiting, core_cycles[core], int(moved[rows].sum(dtype=np.int64))))
    return usage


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
