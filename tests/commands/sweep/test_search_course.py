"""The search, on made-up tables whose best points are known."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from hwmodel.commands.sweep.point.figures import RATIO_COLUMNS
from hwmodel.commands.sweep.point.outcome import IN_DOUBT, Outcome
from hwmodel.commands.sweep.search.course import search_cases
from hwmodel.commands.sweep.spec.reading import Search

AXES = {"x": [16, 32, 64, 128], "y": [0, 1, 2], "kind": ["a", "b", None]}


def timed(time, status="ok", **fields):
    figures = dict.fromkeys(RATIO_COLUMNS.values(), 0.0) | {"time_us": time, "MTE2_ratio": 0.8}
    return Outcome(status, figures=figures, launch_cycles=[round(time * 1000)], **fields)


class Table:
    """`screened` gives what a point does without values, from what it does with them."""

    def __init__(self, full, screened=lambda outcome: replace(outcome, status="ok") if outcome.figures else outcome):
        self.full, self.screened, self.trials = full, screened, []

    def ask(self, trials):
        self.trials += trials
        outcomes = [
            self.full(each.number) if each.is_full else self.screened(self.full(each.number)) for each in trials
        ]
        return [
            Outcome("beaten") if trial.limit_us < outcome.time_us < math.inf else outcome
            for trial, outcome in zip(trials, outcomes, strict=True)
        ]

    def ranked(self, numbers):
        return sorted((n for n in numbers if self.full(n).status == "ok"), key=lambda n: (self.full(n).time_us, n))


def random_table(rng, **options):
    """The fastest points are the likeliest to be wrong."""
    times = [rng.randrange(10, 30) for _ in range(36)]
    statuses = [rng.choices(["ok", "wrong", "hazard"], [time - 8, 3, 3])[0] for time in times]
    outcomes = [
        timed(*each) if rng.random() > 0.2 else Outcome("infeasible") for each in zip(times, statuses, strict=True)
    ]
    return Table(outcomes.__getitem__, **options)


def search(tables, allowed=range(36), axes=AXES, **keys):
    return search_cases(axes, [np.array(allowed)] * len(tables), [table.ask for table in tables], Search(**keys))


@pytest.mark.parametrize("seed", range(12))
def test_without_a_budget_the_leaders_and_the_best_over_all_are_exact(seed):
    rng = random.Random(seed)
    tables, top = [random_table(rng) for _ in range(1 + seed % 3)], rng.choice([1, 3])
    races = [case.race for case in search(tables, seed=seed, top=top)]
    for table, race in zip(tables, races, strict=True):
        assert race.leaders() == table.ranked(range(36))[:top]
        assert all(race.entries[number].trial.is_full for number in race.leaders())
        assert any(entry.is_stopped for entry in race.entries.values())

    def product(number):
        return math.prod(table.full(number).time_us for table in tables)

    everywhere = set.intersection(*(set(table.ranked(range(36))) for table in tables))
    verified = [
        n for n in everywhere if all(race.entries[n].trial.is_full and race.entries[n].is_timed for race in races)
    ]
    assert min(map(product, verified), default=0) == min(map(product, everywhere), default=0)


SCREENINGS = {
    "a gather": lambda outcome: timed(5, needs_values=IN_DOUBT),
    "a scalar read": lambda outcome: Outcome("error", needs_values="it fails without them"),
    "a host that steers by values": lambda outcome: timed(40 - outcome.time_us),
}


@pytest.mark.parametrize("name", SCREENINGS)
def test_screening_ends_once_it_is_seen_to_give_other_cycles(name):
    table = random_table(random.Random(1), screened=lambda each: SCREENINGS[name](each) if each.figures else each)
    assert search([table])[0].race.leaders() == table.ranked(range(36))[:3]
    assert sum(not trial.is_full for trial in table.trials) <= 8


def test_a_check_that_fails_without_values_does_not_end_the_screening():
    table = random_table(random.Random(2), screened=lambda each: replace(each, status="wrong", needs_values="it fails"))
    table.full = lambda number: timed(10 + number % 17)
    assert search([table])[0].race.leaders() == [0, 17, 34]
    assert sum(trial.is_full for trial in table.trials) < 12


@pytest.mark.parametrize("budget", [1, 2, 5, 17])
def test_no_case_runs_more_points_than_the_budget_or_any_that_is_not_allowed(budget):
    tables = [random_table(random.Random(seed)) for seed in range(3)]
    search(tables, allowed=range(3, 30), budget=budget)
    for table in tables:
        ran = {trial.number for trial in table.trials}
        assert 0 < len(ran) <= budget and ran <= set(range(3, 30))


def test_a_case_in_which_nothing_works_ends_with_no_leader():
    tables = [Table(lambda number: Outcome("error")), random_table(random.Random(0))]
    first, second = search(tables, budget=20)
    assert not first.race.leaders() and not first.effects() and second.race.leaders()


def ridge(side, best, unused=1):
    """Two pipes, whose times meet along x * y = best ** 2, and a buffer that holds x * y."""
    values = (2 ** np.linspace(3, 9, side)).tolist()

    def outcome(number):
        x, y = (values[place] for place in np.unravel_index(number, (side, side, unused))[:2])
        copying, computing = (best / x + best / y) / 2, (x * y / best**2) ** 0.3
        time, fill = 10 * max(copying, computing) + math.log(x / y) ** 2, x * y / 20_000
        result = timed(time, fills={"UB": fill}) if fill <= 1 else Outcome("infeasible")
        result.figures.update(
            {"MTE2_ratio": 10 * copying / time, "CUBE_ratio": 10 * computing / time} if fill <= 1 else {}
        )
        return result

    return Table(outcome), {"x": values, "y": values, "unused": list(range(unused))}


def best_time(table, case):
    return table.full(case.race.leaders()[0]).time_us


def test_it_finds_a_ridge_among_a_million_points_and_says_what_matters():
    table, axes = ridge(100, best=64, unused=100)
    (case,) = search([table], range(10**6), axes, budget=60)
    assert best_time(table, case) < 10 * 1.02
    effects = case.effects()
    assert effects["unused"] < 1.1 and min(effects["x"], effects["y"]) > 1.3


def test_it_learns_what_overflows_a_buffer():
    table, axes = ridge(20, best=400)  # the best of all would not fit
    (case,) = search([table], range(400), axes, budget=40)
    assert best_time(table, case) <= 1.01 * min(table.full(number).time_us for number in range(400))
    assert sum(entry.least_us == math.inf for entry in list(case.race.entries.values())[12:]) <= 8


def test_a_case_gains_from_one_like_it():
    def early_best(bests, seed):
        tables, axes = zip(*(ridge(30, best) for best in bests), strict=True)
        entries = search(tables, range(900), axes[0], budget=24, seed=seed)[-1].race.entries
        return min(entry.least_us for entry in list(entries.values())[:10])

    after, alone = (np.mean([early_best(bests, seed) for seed in range(5)]) for bests in ([62, 68], [68]))
    assert after < 10 * 1.08 < alone
