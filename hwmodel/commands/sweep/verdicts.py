"""Which run of each point gives its result. In a timing-only sweep, some points run with values after all.

A point does if it could not finish without them. Besides, host code may steer by what a kernel should have computed,
and nothing shows that in a timing-only run. So of the points that end at one place, one is also run with values, and
if its launches differ, all points are.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hwmodel.commands.sweep.point.outcome import Outcome


class Keys(NamedTuple):
    """Of a point's runs. They are equal unless the sweep is timing-only."""

    asked: str
    with_values: str


class Verdict(NamedTuple):
    key: str  # of the run, which may be still to do
    remark: str = ""


def verdicts(points: Sequence[Keys], known: Mapping[str, Outcome]) -> list[Verdict]:
    """`known` has the asked run of every point."""
    is_steered = any(not agree(known[point.asked], known[point.with_values]) for point in _compared(points, known))
    found = []
    for asked, with_values in points:
        why = known[asked].needs_values or "the program's launches depend on them" * is_steered
        if why and known[asked].launch_cycles:
            found.append(Verdict(with_values, f"ran with values, since {why}"))
        elif known[asked].status == "ok" and with_values in known and known[with_values].status != "ok":
            found.append(Verdict(asked, f"with values it is not ok: {known[with_values].reason}"))
        else:
            found.append(Verdict(asked))
    return found


def samples(points: Sequence[Keys], known: Mapping[str, Outcome]) -> list[str]:
    """The runs with values that are needed before the timing-only ones can be believed: the fastest of each ending."""
    endings: dict[str, list[Keys]] = defaultdict(list)
    for point in points:
        if _is_timed(known[point.asked]):
            endings[known[point.asked].stopped_at].append(point)

    def rank(point: Keys) -> tuple[bool, float]:
        return known[point.asked].status != "ok", known[point.asked].time_us

    untried = [alike for alike in endings.values() if not any(point.with_values in known for point in alike)]
    return [min(alike, key=rank).with_values for alike in untried]


def _compared(points: Sequence[Keys], known: Mapping[str, Outcome]) -> list[Keys]:
    return [point for point in points if _is_timed(known[point.asked]) and point.with_values in known]


def _is_timed(outcome: Outcome) -> bool:
    return bool(outcome.figures) and not outcome.needs_values


def agree(timed: Outcome, with_values: Outcome) -> bool:
    """A run that fails with values, or times out, speaks only for the launches that it made."""
    made = len(with_values.launch_cycles) if with_values.stopped_at or with_values.status == "error" else None
    return timed.launch_cycles[:made] == with_values.launch_cycles
