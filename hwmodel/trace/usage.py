"""How busy each pipe was."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from hwmodel.trace.intervals import covered_in_each
from hwmodel.trace.lanes import CoreKind, core_id, lanes
from hwmodel.trace.record import Record

_ROWS_AT_ONCE = 1 << 13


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
    places = [(core, pipe, rows) for core, pipes in lanes(record).items() for pipe, rows in pipes.items()]
    figures = (
        each for portion in _portions(rows for _, _, rows in places) for each in _figures(record.events, portion)
    )
    return [
        PipeUsage(core, pipe, busy, waiting, core_cycles[core], moved)
        for (core, pipe, _), (busy, waiting, moved) in zip(places, figures, strict=True)
    ]


def _portions(lane_rows: Iterable[np.ndarray]) -> Iterator[list[np.ndarray]]:
    """Short lanes are quicker to work on together, but all at once would take as much memory as the record."""
    portion: list[np.ndarray] = []
    size = 0
    for rows in lane_rows:
        if portion and size + len(rows) > _ROWS_AT_ONCE:
            yield portion
            portion, size = [], 0
        portion.append(rows)
        size += len(rows)
    if portion:
        yield portion


def _figures(events: np.ndarray, portion: list[np.ndarray]) -> Iterator[tuple[int, int, int]]:
    """The busy cycles, the waiting cycles and the bytes of each lane."""
    rows, count = np.concatenate(portion), len(portion)
    lane_of = np.arange(count).repeat([len(each) for each in portion])
    start, end = events["start"][rows], events["end"][rows]
    busy = covered_in_each(lane_of, count, start, end)
    waiting = covered_in_each(lane_of, count, start - events["waited"][rows], end) - busy
    moved = np.bincount(lane_of, events["bytes"][rows], count).astype(int)
    return zip(busy.tolist(), waiting.tolist(), moved.tolist(), strict=True)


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
