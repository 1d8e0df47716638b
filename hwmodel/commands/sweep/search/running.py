"""Carries out a search on the workers, and words its results."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from hwmodel.commands.sweep.point.outcome import Outcome
from hwmodel.commands.sweep.results.table import Searched
from hwmodel.commands.sweep.runs import Result, Runs, progress_bar
from hwmodel.commands.sweep.search.course import search_cases
from hwmodel.commands.sweep.search.race import Entry, Trial
from hwmodel.commands.sweep.spec.reading import Search, Sweep
from hwmodel.commands.sweep.spec.space import Case


def run_search(sweep: Sweep, search: Search, runs: Runs) -> tuple[list[Result], dict[Case, Searched]]:
    """A search asks for the same runs every time, so it resumes by asking again and finding them in the journal."""
    space = sweep.space
    total = sum(min(len(numbers), search.budget or len(numbers)) for numbers in space.allowed.values())
    with progress_bar(total) as bar, threadpool_limits(1):  # sums must not depend on the machine's cores
        runner = _Runner(sweep, runs, bar)
        asks = [partial(runner.ask, case) for case in space.cases]
        tuned = dict(zip(space.cases, search_cases(space.axes, [*space.allowed.values()], asks, search), strict=True))
    results = [
        runner.result(case, each.race.entries[n]) for case, each in tuned.items() for n in sorted(each.race.entries)
    ]
    return results, {
        case: Searched(len(space.allowed[case]), list(each.race.entries), each.effects())
        for case, each in tuned.items()
    }


class _Runner:
    def __init__(self, sweep: Sweep, runs: Runs, bar: Any) -> None:
        self._sweep, self._runs, self._bar = sweep, runs, bar
        self._counted: set[tuple[Case, int]] = set()
        self._best: dict[Case, Outcome] = {}

    def ask(self, case: Case, trials: Sequence[Trial]) -> list[Outcome]:
        runs, keys = self._runs, {self._key(case, trial): trial.number for trial in trials}
        runs.resume(keys)
        missing = runs.unknown(keys)
        for key in keys.keys() - missing:
            self._show(case, keys[key], runs.outcomes[key])
        for key in runs.finishing(missing):
            self._show(case, keys[key], runs.outcomes[key])
        return [runs.outcomes[key] for key in keys]

    def result(self, case: Case, entry: Entry) -> Result:
        point, outcome = self._sweep.space.grid_point(case, entry.trial.number), entry.outcome
        if entry.is_stopped:
            limit = entry.trial.limit_us * point.chip.clock
            return Result(point, replace(outcome, reason=f"stopped past {limit:,.0f} cycles"))
        if entry.is_timed and not entry.trial.is_full:
            reason = "too slow to be worth a run with values and checks"
            return Result(point, replace(outcome, status="beaten", reason=reason))
        return Result(point, outcome, self._key(case, entry.trial))

    def _key(self, case: Case, trial: Trial) -> str:
        """Under `count: last`, a launch's time may yet be replaced by a shorter one, so no point is stopped."""
        options = {"timing_only": False} if trial.is_full else {"timing_only": True, "check": False}
        limit = trial.limit_us if self._sweep.count == "all" else math.inf
        return self._runs.key(self._sweep.space.grid_point(case, trial.number), limit, **options)

    def _show(self, case: Case, number: int, outcome: Outcome) -> None:
        if outcome.status == "ok" and outcome.time_us < self._best.setdefault(case, outcome).time_us:
            self._best[case] = outcome
        best = f"best {self._best[case].figures['cycles']:,} cycles" if case in self._best else ""
        self._bar.set_postfix_str(", ".join(filter(None, [case, best])), refresh=False)
        self._counted.add((case, number))
        self._bar.update(len(self._counted) - self._bar.n)
