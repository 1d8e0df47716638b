"""Cycles by the kernel's source line."""

from typing import NamedTuple

import numpy as np

from hwmodel.trace.critical_path import CriticalPath
from hwmodel.trace.intervals import totals, union
from hwmodel.trace.lanes import rows_where
from hwmodel.trace.log import CUT
from hwmodel.trace.record import START_OP, Record


class LineCost(NamedTuple):
    """One operation of one line on one pipe, summed over the cores."""

    line: str
    pipe: str
    op: str
    calls: int
    critical_cycles: int
    busy_cycles: int  # with at least one of its instructions in flight on a core
    wait_cycles: int
    bytes: int


def executions(record: Record) -> np.ndarray:
    """Which rows are instructions of their line, as the scalar unit's own work is not."""
    return ~rows_where(record, "op", ("issue", START_OP, CUT).__contains__) & (record.events["line"] != 0)


def line_costs(record: Record, path: CriticalPath) -> list[LineCost]:
    """Those with most of the critical path come first."""
    events = record.events
    stall_keys = events["line"].astype(int) << 32 | events["pipe"].astype(int) << 16 | events["op"]
    # An issue row stalled at its line, but its work is that of all lines up to the next stall, so it gets none.
    keys = np.where(rows_where(record, "op", "issue".__eq__), stall_keys & 0xFFFFFFFF, stall_keys)
    columns = [
        totals(keys, np.ones(len(keys))),
        totals(keys[path.rows], path.cycles),
        _busy(record, keys),
        totals(stall_keys[events["waited"] > 0], events["waited"][events["waited"] > 0]),
        totals(keys, events["bytes"]),
    ]
    costs = []
    for key in sorted(set().union(*columns)):
        line, pipe, op = (record.names[key >> shift & 0xFFFF] for shift in (32, 16, 0))
        costs.append(LineCost(line, pipe, op, *(column.get(key, 0) for column in columns)))
    return sorted(costs, key=lambda cost: (-cost.critical_cycles, -cost.busy_cycles, -cost.wait_cycles))


def _busy(record: Record, keys: np.ndarray) -> dict[int, int]:
    """Each key on each core gets a stretch of time of its own, so that one union serves all."""
    events, stretch = record.events, record.span + 1
    _, first, number = np.unique(keys.astype(np.uint64) << 16 | events["core"], return_index=True, return_inverse=True)
    starts, ends = union(events["start"] + number * stretch, events["end"] + number * stretch)
    return totals(keys[first[starts // stretch]], ends - starts)
