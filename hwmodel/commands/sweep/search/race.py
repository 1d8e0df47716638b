"""What is known of the points of one case, and which must run again before its leaders can be believed."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from hwmodel.commands.sweep.point.outcome import IN_DOUBT, Outcome
from hwmodel.commands.sweep.verdicts import agree


class Trial(NamedTuple):
    number: int  # of a point of the grid
    is_full: bool  # with values and checks
    limit_us: float = math.inf


Ask = Callable[[Sequence[Trial]], list[Outcome]]


class Entry(NamedTuple):
    trial: Trial
    outcome: Outcome

    @property
    def is_timed(self) -> bool:
        """Without values, a program's own check may fail. That says nothing of the point."""
        return bool(self.outcome.figures) and (self.outcome.status == "ok" or bool(self.outcome.needs_values))

    @property
    def is_stopped(self) -> bool:
        return self.outcome.status == "beaten"

    @property
    def least_us(self) -> float:
        """Infinite for a point that failed."""
        return self.outcome.time_us if self.is_timed else self.trial.limit_us if self.is_stopped else math.inf


class Race:
    """Points are screened without values or checks, for as long as that is seen to give the same cycles."""

    def __init__(self, ask: Ask, top: int) -> None:
        self.entries: dict[int, Entry] = {}  # in the order of their first runs
        self._ask, self._top = ask, top
        self._can_screen = True

    def leaders(self) -> list[int]:
        timed = [number for number, entry in self.entries.items() if entry.is_timed]
        return sorted(timed, key=lambda number: (self.entries[number].least_us, number))[: self._top]

    @property
    def limit_us(self) -> float:
        leaders = self.leaders()
        return self.entries[leaders[-1]].least_us if len(leaders) == self._top else math.inf

    def screen(self, limits: dict[int, float]) -> None:
        self._run([Trial(number, not self._can_screen, limit) for number, limit in limits.items()])
        lacking = [entry for entry in map(self.entries.__getitem__, limits) if _lacks_values(entry)]
        self._run([entry.trial._replace(is_full=True) for entry in lacking])
        if any(self.entries[entry.trial.number].least_us < math.inf for entry in lacking):
            self._can_screen = False

    def verify(self, numbers: Iterable[int]) -> None:
        screened = [self.entries[number] for number in numbers if not self.entries[number].trial.is_full]
        self._run([Trial(entry.trial.number, is_full=True) for entry in screened])
        if not all(agree(entry.outcome, self.entries[entry.trial.number].outcome) for entry in screened):
            self._can_screen = False

    def settle(self, count: int | None = None) -> None:
        """Until the leaders, or the first `count`, have passed with values and checks, and no other could beat them."""
        while True:
            leaders, limit = self.leaders()[:count], self.limit_us
            if not all(self.entries[number].trial.is_full for number in leaders):
                self.verify(leaders)
            elif doubtful := [number for number, entry in self.entries.items() if self._is_doubtful(entry, limit)]:
                self.screen(dict.fromkeys(doubtful, limit))
            else:
                return

    def _is_doubtful(self, entry: Entry, limit_us: float) -> bool:
        """It was beaten by a leader that has proved wrong, or was timed in a way that has."""
        is_misjudged = not self._can_screen and not entry.trial.is_full and entry.least_us < math.inf
        return is_misjudged or (entry.is_stopped and entry.least_us < limit_us)

    def _run(self, trials: list[Trial]) -> None:
        for trial, outcome in zip(trials, self._ask(trials) if trials else [], strict=True):
            self.entries[trial.number] = Entry(trial, outcome)


def _lacks_values(entry: Entry) -> bool:
    return entry.outcome.needs_values == IN_DOUBT or (bool(entry.outcome.needs_values) and not entry.outcome.figures)
