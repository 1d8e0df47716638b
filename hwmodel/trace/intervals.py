"""Sets of half-open intervals of time, each given as an array of starts and an array of ends."""

import heapq

import numpy as np


def union(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same time as sorted intervals that neither overlap nor touch."""
    kept = np.flatnonzero(ends > starts)
    kept = kept[np.argsort(starts[kept], kind="stable")]
    starts, reach = starts[kept], np.maximum.accumulate(ends[kept])
    gap = np.ones(len(kept) + 1, bool)  # before each interval, and after the last
    gap[1:-1] = starts[1:] > reach[:-1]
    return starts[gap[:-1]], reach[gap[1:]]


def covered(starts: np.ndarray, ends: np.ndarray) -> int:
    """How much time lies in at least one interval."""
    starts, ends = union(starts, ends)
    return int((ends - starts).sum())


def covered_in_each(sets: np.ndarray, count: int, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """`covered` for so many sets at once, given that of each interval. No time is negative."""
    period = ends.max(initial=0) + 1  # the sets are laid end to end
    starts, ends = union(starts + sets * period, ends + sets * period)
    return np.bincount(starts // period, ends - starts, count).astype(int)


def spread(starts: np.ndarray, ends: np.ndarray, amounts: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The total between each pair of edges, when each interval has its amount spread evenly over it."""
    if not len(starts):
        return np.zeros(len(edges) - 1)
    ends = np.maximum(ends, starts + 1)
    rates = amounts / (ends - starts)
    times, position = np.unique(np.concatenate([starts, ends]), return_inverse=True)
    rate_after = np.cumsum(np.bincount(position, np.concatenate([rates, -rates])))
    total_before = np.append(0, np.cumsum(rate_after[:-1] * np.diff(times)))
    return np.diff(np.interp(edges, times, total_before)).clip(0)


def stack(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Give each interval, sorted by start, the lowest level at which it overlaps no other."""
    if (starts[1:] >= ends[:-1]).all():
        return np.zeros(len(starts), int)
    levels = []
    taken: list[tuple[int, int]] = []
    free: list[int] = []
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        while taken and taken[0][0] <= start:
            heapq.heappush(free, heapq.heappop(taken)[1])
        level = heapq.heappop(free) if free else len(taken)
        heapq.heappush(taken, (end, level))
        levels.append(level)
    return np.array(levels)


def holder(starts: np.ndarray, ends: np.ndarray, times: np.ndarray) -> np.ndarray:
    """For each time, which of some sorted intervals that do not overlap holds it, or -1."""
    at = np.searchsorted(starts, times, "right") - 1
    return np.where(times < np.append(ends, 0)[at], at, -1)


def totals(keys: np.ndarray, amounts: np.ndarray) -> dict[int, int]:
    """The sum of the amounts of each distinct key."""
    distinct, position = np.unique(keys, return_inverse=True)
    return dict(zip(distinct.tolist(), np.bincount(position, amounts).astype(int).tolist(), strict=True))
