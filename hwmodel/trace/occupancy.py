"""How long each instruction kept the next from starting. That is less than its busy time, which includes latency."""

from typing import NamedTuple

import numpy as np

from hwmodel.trace.lanes import rows_where
from hwmodel.trace.record import Record
from hwmodel.trace.roofline import cube_cycles

# A vector function is a little shorter right behind another. Where a run shows no such case, allow for this much.
BACK_TO_BACK_ALLOWANCE = 32
_UNKNOWN = np.iinfo(np.int64).max
_MIX = 0x9E3779B97F4A7C15


class Occupancy(NamedTuple):
    """Cycles for each row."""

    held: np.ndarray  # in this run, or `least` if the run does not show it
    least: np.ndarray  # under any schedule: the best of all instructions of the same line and size
    latency: np.ndarray  # the rest of the busy time, or 0 if the run does not show it


def occupancy(record: Record) -> Occupancy:
    events = record.events
    start, end = events["start"], events["end"]
    is_vector = rows_where(record, "pipe", "VECTOR".__eq__)
    rows, following = _neighbours(record)
    # A row that was issued before its pipe came free shows when that was.
    ready = (start - events["waited"])[following]
    shown = (ready > events["issue"][following]) & ~rows_where(record, "op", "unlock".__eq__)[following]
    held = np.full(len(events), _UNKNOWN)
    held[rows[shown]] = (ready - start[rows])[shown].clip(0, (end - start)[rows[shown]])
    is_issue = rows_where(record, "op", "issue".__eq__)
    serial = is_vector | (end == start) | rows_where(record, "pipe", "SCALAR".__eq__)
    held[serial] = (end - start)[serial]

    kinds = _kinds(events)
    least = _least_of_kind(kinds, held)
    known = least < _UNKNOWN
    at_peak_rate = np.maximum(events["gm_read"] / record.chip.gm_bytes_per_cycle, cube_cycles(record))
    least = np.where(known, np.where(is_issue, held, least), at_peak_rate.astype(np.int64))
    held = np.where(held < _UNKNOWN, held, least)

    calls = np.flatnonzero(is_vector & (end > start))
    calls = calls[np.argsort(events["core"][calls], kind="stable")]
    seen_behind = np.isin(kinds[calls], kinds[calls[1:][start[calls[1:]] == end[calls[:-1]]]])
    least[calls[~seen_behind]] -= BACK_TO_BACK_ALLOWANCE
    return Occupancy(held, least.clip(0), known * (end - start - held))


def _neighbours(record: Record) -> tuple[np.ndarray, np.ndarray]:
    """Rows, and the next on the same pipe. Sets are left out: their time is that of the earlier work's end."""
    events = record.events
    lane = events["core"].astype(np.uint32) << 16 | events["pipe"]
    rows = np.flatnonzero((events["end"] > events["start"]) | (events["waited_for"] != 0))
    rows = rows[np.argsort(lane[rows], kind="stable")]
    same = lane[rows[1:]] == lane[rows[:-1]]
    return rows[:-1][same], rows[1:][same]


def _kinds(events: np.ndarray) -> np.ndarray:
    """A number for each row, equal for instructions that are alike."""
    digest = np.zeros(len(events), np.uint64)
    for column in ("line", "pipe", "op", "detail", "bytes", "ops"):
        digest = digest * np.uint64(_MIX) + events[column].astype(np.uint64)
    return np.searchsorted(np.unique(digest), digest)


def _least_of_kind(kinds: np.ndarray, values: np.ndarray) -> np.ndarray:
    least = np.full(kinds.max(initial=0) + 1, _UNKNOWN)
    np.minimum.at(least, kinds, values)
    return least[kinds]
