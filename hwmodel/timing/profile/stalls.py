"""Splits the cycles of a body among its instructions and the causes of their stalls.

What bank conflicts, spills and barriers cost is the time that is saved when they are left out, one after the other.
What is then left above the need of the busiest port goes to the oldest instruction that has not issued.
"""

import numpy as np

from hwmodel.timing.profile.calls import BARRIER, COMPUTE, UB, Body
from hwmodel.timing.vector_schedule import schedule
from hwmodel.trace.vector_functions import Cause

Shares = dict[Cause | None, np.ndarray]  # cycles for each op; under None, those that are no stall


def stalls(body: Body) -> Shares:
    """They add up to the time of all its calls."""
    ops, calls, issues = body.ops, body.calls, body.issues
    kept = np.array([op.name != BARRIER for op in ops], bool)
    plain, plain_issues = body.traced([op for op in ops if op.name != BARRIER], None)
    fenced = plain if kept.all() else schedule(body.unit, body.table, ops, None)
    spilling = schedule(body.unit, body.table, body.spilled.ops, None) if body.spilled else fenced
    # The schedule is greedy, so leaving something out can cost a cycle or two.
    times = np.minimum.accumulate([calls.bodies, *(calls.count * each for each in (spilling, fenced, plain))])
    conflicts, spills, barriers = -np.diff(times)
    added = np.diff(body.spilled.positions, prepend=-1) - 1 if body.spilled else body.is_instruction
    held = _first_held(body)
    shares: Shares = {
        "bank conflict": _spread(conflicts, issues.conflicts + issues.clashes, body.is_instruction),
        "spill": _spread(spills, added, body.is_instruction),
        "barrier": _spread(barriers, held, ~kept),
    }
    for cause, cycles in _plain_shares(body, kept, plain, plain_issues).items():
        shares[cause] = cycles * (times[-1] / plain if plain else 0)
    first, last = np.flatnonzero(body.is_instruction)[[0, -1]] if body.is_instruction.any() else (0, 0)
    shares[None][first] += calls.starts
    shares[None][last] += calls.count * body.unit.call.drain
    return shares


def barrier_holds(body: Body) -> np.ndarray:
    """For each barrier, the cycles for which it holds up the accesses that follow."""
    barriers = np.array([op.name == BARRIER for op in body.ops])
    latest = np.maximum.accumulate(np.where(barriers, np.arange(len(barriers)), 0))
    return (np.bincount(latest, _first_held(body), len(barriers)) + 1) * barriers


def _first_held(body: Body) -> np.ndarray:
    """Of several accesses that wait for a barrier together, the first has the stall."""
    issues = body.issues
    opens = np.where(issues.released > issues.supplied, issues.released, 0)
    return (opens - np.maximum(issues.supplied, _latest_before(opens))).clip(0)


def _plain_shares(body: Body, kept: np.ndarray, cycles: int, issues: np.recarray) -> Shares:
    ports = body.ports()
    busiest = max(ports, key=ports.__getitem__, default=COMPUTE)
    least, issuing = ports.get(busiest, 0), max(ports.get(COMPUTE, 0), ports.get(UB, 0))
    intervals = np.array([timing.interval if timing else 1 for timing in body.timings], int)
    lengths = np.ones_like(intervals) if busiest in (COMPUTE, UB, "first port") else intervals
    idle = _idle_cycles(issues.cycle, body.needs[busiest][kept], lengths[kept], cycles)

    oldest_from = np.minimum(_latest_before(issues.cycle), issues.cycle)
    ends = (oldest_from, issues.dispatched, issues.supplied, issues.cycle)
    waits = np.zeros((3, len(kept)))
    waits[:, kept] = np.diff(idle[np.maximum(ends, oldest_from)], axis=0)
    if least:
        waits[0, np.flatnonzero(kept)[issues.cycle.argmax()]] += idle[cycles] - idle[issues.cycle.max()]
        waits *= (cycles - least) / waits.sum()
    in_front_end, for_operands, for_a_port = waits
    return {
        None: in_front_end + _spread(issuing, body.is_instruction & kept),
        "dependency": for_operands,
        "port": for_a_port + _spread(least - issuing, body.needs[busiest]),
    }


def _idle_cycles(starts: np.ndarray, needs: np.ndarray, lengths: np.ndarray, cycles: int) -> np.ndarray:
    """How long a port has been idle by each cycle."""
    size = cycles + lengths.max(initial=0) + 1
    changes = np.bincount(starts, needs / lengths, size) - np.bincount(starts + lengths, needs / lengths, size)
    return np.append(0, np.cumsum(1 - np.cumsum(changes).clip(0, 1)))


def _latest_before(cycles: np.ndarray) -> np.ndarray:
    return np.maximum.accumulate(np.append(0, cycles))[:-1]


def _spread(cycles: float, *weights: np.ndarray) -> np.ndarray:
    """By the first weights that are not all zero."""
    chosen = next((each for each in weights if each.any()), None)
    return np.zeros(len(weights[0])) if chosen is None else chosen * (cycles / chosen.sum())
