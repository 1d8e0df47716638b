"""The chain of events that decides when the launch ends: each one made the next start when it did."""

from typing import NamedTuple

import numpy as np

from hwmodel.trace.intervals import covered
from hwmodel.trace.lanes import rows_where
from hwmodel.trace.record import START_OP, Record, SyncAdvice
from hwmodel.trace.usage import share

SYNC = "SYNC"  # stands for a pipe while a flag or a mutex is on its way from one pipe to the next
START = "START"  # and while a block is dispatched, starts, or awaits its code


class CriticalPath(NamedTuple):
    """Steps in order of time, which cover the span exactly. A step is a row's work, or the hand-over before it.

    A cut trace has no steps.
    """

    rows: np.ndarray
    start: np.ndarray
    end: np.ndarray
    is_sync: np.ndarray
    is_start: np.ndarray
    chain: np.ndarray  # every row on the path, also those that took none of its time

    @property
    def cycles(self) -> np.ndarray:
        return self.end - self.start


def critical_path(record: Record) -> CriticalPath:
    chain = _chain(record)
    # A set can leave its queue before it is raised, so a cause may start later than its effect.
    starts = np.minimum.accumulate(record.events["start"][chain][::-1])[::-1]
    ends = record.events["end"][chain].clip(starts, np.append(starts[1:], record.span)[: len(chain)])
    edges = np.append(0, np.column_stack([starts, ends]))
    edges[-1] = record.span if len(chain) else 0
    steps = np.flatnonzero(np.diff(edges))
    rows = chain[steps // 2]
    is_start = rows_where(record, "op", START_OP.__eq__)[rows]
    return CriticalPath(rows, edges[steps], edges[steps + 1], (steps % 2 == 0) & ~is_start, is_start, chain)


def pipes_of(record: Record, path: CriticalPath) -> tuple[np.ndarray, list[str]]:
    """Each step's pipe, as a place in the list."""
    count, own = len(record.names), record.events["pipe"][path.rows]
    return np.select([path.is_sync, path.is_start], [count, count + 1], own.astype(int)), [*record.names, SYNC, START]


def _chain(record: Record) -> np.ndarray:
    events = record.events
    if record.cut_events or not len(events):  # the path is traced back from the end, which a cut trace lacks
        return np.zeros(0, int)
    blocks = np.ascontiguousarray(events["block"])
    latest = np.full(max([int(blocks.max()), *(run.block for run in record.blocks)]) + 1, -1)
    np.maximum.at(latest, blocks, events["end"] * len(events) + np.arange(len(events)))
    last_row = {block: key % len(events) for block, key in enumerate(latest.tolist()) if key >= 0}
    runs = [run for run in record.blocks if run.block in last_row]
    # A block's first row has no cause: it waited for the block that had the core before.
    row_before: dict[int, int] = {}
    last_on: dict[str, int] = {}
    for run in sorted(runs, key=lambda run: run.start):
        row_before[run.block], last_on[run.core] = last_on.get(run.core, -1), last_row[run.block]
    last = max(runs, key=lambda run: (run.end, latest[run.block]), default=None)
    row = last_row[last.block] if last else int(events["end"].argmax())
    causes, chain = events["cause"].astype(np.int64).data, [row]
    while True:
        cause = causes[row]
        if cause < 0:
            cause = row_before.get(int(blocks[row]), -1)
        if not 0 <= cause < row:
            return np.array(chain[::-1])
        chain.append(row := cause)


def shares_by_pipe(record: Record, path: CriticalPath) -> dict[str, float]:
    """Each pipe's share of the path, largest first."""
    pipes, names = pipes_of(record, path)
    cycles = np.bincount(pipes, path.cycles)
    order = np.argsort(-cycles, kind="stable")
    return {names[code]: share(float(cycles[code]), record.span) for code in order if cycles[code]}


def costly_advice(record: Record, path: CriticalPath) -> list[tuple[SyncAdvice, int]]:
    """The needless synchronisation at which the path stalls, with the cycles of those stalls, largest first."""
    stalls = record.events[path.chain[record.events["waited"][path.chain] > 0]]
    codes = {name: code for code, name in enumerate(record.names)}
    costs = []
    for advice in record.advice:
        line, label = codes.get(advice.line, -1), codes.get(advice.waited_for, -1)
        here = stalls[(stalls["line"] == line) & (stalls["waited_for"] == label)]
        if len(here):
            costs.append((advice, covered(here["start"] - here["waited"], here["start"])))
    return sorted(costs, key=lambda cost: -cost[1])
