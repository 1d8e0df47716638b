"""Searches the cases in turn, and then for the one tiling that is best over all of them."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from hwmodel.commands.sweep.search.case import CaseSearch
from hwmodel.commands.sweep.search.race import Ask, Race
from hwmodel.commands.sweep.search.surrogate import Grid
from hwmodel.commands.sweep.spec.reading import Search

_KEPT_BACK = 8  # one point in so many of a budget is for trying a tiling in the other cases
_MOST_AT_ONCE = 32
_MARGIN = 1 + 1e-9  # so that a tiling which is stopped has lost for certain


def search_cases(
    axes: Mapping[str, Sequence[Any]], allowed: Sequence[np.ndarray], asks: Sequence[Ask], search: Search
) -> list[CaseSearch]:
    grid, cases, budget = Grid(axes), list[CaseSearch](), search.budget
    common = reduce(np.intersect1d, allowed) if len(allowed) > 1 else np.zeros(0, int)
    kept_back = min(math.ceil(budget / _KEPT_BACK), budget - 1) if budget and len(common) else 0
    for numbers, ask in zip(allowed, asks, strict=True):
        case = CaseSearch(grid, numbers, Race(ask, search.top), cases, search.seed)
        case.run(budget - kept_back if budget and budget < len(numbers) else None)
        cases.append(case)
    if len(common) and all(case.race.leaders() for case in cases):
        _find_the_best_over_all(cases, common, budget or math.inf)
        for case in cases:
            case.race.settle()
    return cases


def _find_the_best_over_all(cases: list[CaseSearch], common: np.ndarray, budget: float) -> None:
    """By the sum of the logarithms of its times. A tiling runs only for as long as it could still have the least."""
    races = [case.race for case in cases]
    tried = np.intersect1d(common, [number for race in races for number in race.entries])
    numbers = np.union1d(tried, cases[0].sample(common))
    guesses = np.array([case.slowdowns(numbers) for case in cases])
    order, best = np.argsort(guesses.sum(0), kind="stable").tolist(), math.inf
    floors = [race.entries[race.leaders()[0]].least_us for race in races]  # for a point that has not run

    def least(number: int) -> list[float]:
        return [
            race.entries[number].least_us if number in race.entries else floor
            for race, floor in zip(races, floors, strict=True)
        ]

    def score(number: int) -> float:
        return math.fsum(map(math.log, least(number)))

    size = 1
    while order:
        room = min(budget - len(race.entries) for race in races)
        batch: dict[int, list[int]] = {}  # each with the cases, that in which it is likely to lose most first
        while order and len(batch) < size:
            number = int(numbers[at := order.pop(0)])
            is_new = any(number not in race.entries for race in races)
            if score(number) < best and room >= is_new:
                batch[number], room = np.argsort(-guesses[:, at], kind="stable").tolist(), room - is_new
        for turn in range(len(races)):
            for index, race in enumerate(races):
                due = (number for number, turns in batch.items() if turns[turn] == index and score(number) < best)
                untimed = [number for number in due if number not in race.entries or race.entries[number].is_stopped]
                race.screen(
                    {number: least(number)[index] * math.exp(best - score(number)) * _MARGIN for number in untimed}
                )
        for number in sorted(batch, key=score):
            if score(number) < best:
                for race in races:
                    race.verify([number])
                best = min(best, score(number))
        size = min(2 * size, _MOST_AT_ONCE) if best < math.inf else 1
