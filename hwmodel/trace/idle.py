"""Why each pipe was idle, for every cycle of the span in which it was."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from hwmodel.trace.intervals import holder, totals, union
from hwmodel.trace.lanes import lanes
from hwmodel.trace.log import CUT
from hwmodel.trace.record import BlockRun, Record

# The causes that are not a row's `waited_for`.
OTHER_CAUSES = NOT_ISSUED, NO_WORK, NO_BLOCK = "not issued", "no work", "no block"


class Idle(NamedTuple):
    core: str
    pipe: str
    cause: str
    line: str  # that stalled, if any
    cycles: int


def idle_time(record: Record) -> list[Idle]:
    """A pipe with an empty queue takes its cause from the scalar unit that feeds it, if that is stalled."""
    names = [*record.names, *OTHER_CAUSES]
    not_issued, no_work, no_block = ((len(record.names) + number) << 16 for number in range(3))
    runs: dict[str, list[BlockRun]] = defaultdict(list)
    for run in sorted(record.blocks, key=lambda run: (run.start, run.end)):
        runs[run.core].append(run)
    idle = []
    for core, pipes in lanes(record).items():
        began, ended = np.array([(run.start, run.end) for run in runs[core]], int).reshape(-1, 2).T
        scalar_stalls = _stalls(record.events[pipes["SCALAR"]])
        for pipe, rows in pipes.items():
            events = record.events[rows]
            busy, stalls = union(events["start"], events["end"]), _stalls(events)
            last_start = dict(zip(events["block"].tolist(), events["start"].tolist(), strict=True))
            finished = np.array([last_start.get(run.block, run.start) for run in runs[core]], int)
            layers: list[tuple[np.ndarray, np.ndarray, np.ndarray | int]] = [  # each hides those before it
                (began, finished, not_issued),
                scalar_stalls,
                (finished, ended, no_work),
                stalls,
                (*busy, -1),
            ]
            edges = np.sort(np.concatenate([[0, record.span], *(times for layer in layers for times in layer[:2])]))
            keys = np.full(len(edges) - 1, no_block)
            for starts, ends, key in layers:
                at = holder(starts, ends, edges[:-1])
                keys[at >= 0] = np.broadcast_to(key, len(starts))[at[at >= 0]]
            found = totals(keys[keys >= 0], np.diff(edges)[keys >= 0])
            for key in sorted(filter(found.get, found), key=lambda key: -found[key]):
                idle.append(Idle(core, pipe, names[key >> 16] or CUT, names[key & 0xFFFF], found[key]))
    return idle


def _stalls(events: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start and end of one pipe's stalls, and their cause and line as one number."""
    events = events[events["waited"] > 0]
    return events["start"] - events["waited"], events["start"], events["waited_for"].astype(int) << 16 | events["line"]
