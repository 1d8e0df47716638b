"""Chooses the points of one case, in rounds whose sizes do not depend on the number of workers."""

import math
from collections.abc import Sequence

import numpy as np

from hwmodel.commands.sweep.search.race import Race
from hwmodel.commands.sweep.search.surrogate import Grid, PlainSurrogate, Surrogate, chances

_ROUND = 4  # points, at first
_RANDOM_START = 6  # points with a time, before there is a surrogate
_HOPELESS = 0.2  # a chance to be feasible
_BORROWED = 2  # leaders of each earlier case, which run first
_LATEST_CASES = 3  # that are learned from
_MOST_WEIGHED = 4000  # points, in one round
_MOST_BY_PROMISE = 16  # of a round; any others are chosen by their times alone
# Under a budget, points run this much past the limit: stopped ones show no slope, and it then misses more often.
_LEARNING_SLACK = 1.5


class CaseSearch:
    def __init__(self, grid: Grid, allowed: np.ndarray, race: Race, earlier: Sequence["CaseSearch"], seed: int) -> None:
        self.race, self.allowed = race, allowed
        self.surrogate: Surrogate | None = None
        self.alone: Surrogate | None = None  # for later cases, without what this one has learned from others
        self._grid, self._earlier = grid, earlier[-_LATEST_CASES:]
        self._rng = np.random.default_rng([seed, len(earlier)])

    def run(self, budget: int | None) -> None:
        entries, total = self.race.entries, min(len(self.allowed), budget or len(self.allowed))
        slack, growth = (1, 3) if total == len(self.allowed) else (_LEARNING_SLACK, 16)
        borrowed = [number for each in self._earlier[::-1] for number in each.race.leaders()[:_BORROWED]]
        first = [number for number in dict.fromkeys(borrowed) if number in self.allowed]
        while left := total - len(entries):
            chosen, first = first[:left] or self._choose(min(max(_ROUND, len(entries) // growth), left)), []
            self.race.screen(dict.fromkeys(chosen, self.race.limit_us * slack))
            self.race.settle(1)  # or else a fast mistake would draw the whole search
        self.race.settle()
        if self.race.leaders():
            self.alone = Surrogate(self._grid, entries)
            self.surrogate = self._fitted() if self._earlier else self.alone

    def effects(self) -> dict[str, float]:
        if not self.surrogate or not (leaders := self.race.leaders()):
            return {}
        lines = {name: self._grid.along(axis, leaders[0]) for axis, name in enumerate(self._grid.names)}
        plain = PlainSurrogate(self._grid, self.race.entries)
        return {name: math.exp(self.slowdowns(line, plain).clip(0).mean()) for name, line in lines.items() if len(line)}

    def slowdowns(self, numbers: np.ndarray, surrogate: Surrogate | None = None) -> np.ndarray:
        """As logarithms: measured where a point has a time, and else guessed."""
        entries, surrogate = self.race.entries, surrogate or self.surrogate
        assert surrogate
        found, best = surrogate.slowdowns(numbers), entries[self.race.leaders()[0]].least_us
        for at in np.flatnonzero(np.isin(numbers, [number for number in entries if entries[number].is_timed])):
            found[at] = math.log(entries[numbers[at]].least_us / best)
        return found

    def sample(self, among: np.ndarray) -> np.ndarray:
        """All of them if they are few, and else some, with the neighbours of the leaders."""
        if len(among) <= _MOST_WEIGHED:
            return among
        axes, leaders = range(len(self._grid.shape)), self.race.leaders()[:_ROUND]
        near = np.array([*leaders, *(each for number in leaders for each in self._grid.mirrored(number))] or among[:1])
        for _ in range(2):  # changes
            lines = [self._grid.along(axis, number) for number in self._some(near, _MOST_BY_PROMISE) for axis in axes]
            near = np.concatenate([near, *lines])
        near = near[np.isin(near, among)]
        return np.union1d(self._some(near, _MOST_WEIGHED // 2), self._some(among, _MOST_WEIGHED // 2))

    def _some(self, numbers: np.ndarray, most: int) -> np.ndarray:
        return self._rng.choice(numbers, min(most, len(numbers)), replace=False)

    def _choose(self, count: int) -> list[int]:
        entries = self.race.entries
        free = self.sample(self.allowed[~np.isin(self.allowed, list(entries))])
        count, odds = min(count, len(free)), chances(self._grid, entries, free)
        if np.count_nonzero(odds > _HOPELESS) >= count:  # or else the unknown beyond a buffer's size would lure it
            free, odds = free[odds > _HOPELESS], odds[odds > _HOPELESS]
        timed = sum(entry.is_timed for entry in entries.values())
        if timed < _RANDOM_START and (not timed or len(entries) < 3 * _RANDOM_START):
            return self._rng.choice(free, count, replace=False, p=odds / odds.sum()).tolist()
        surrogate = self._fitted()
        if count <= _MOST_BY_PROMISE:
            chosen = surrogate.choose(free, odds, count)
            # A mirror image has nearly the same work, which a smooth model cannot see from so far away.
            mirrors = np.setdiff1d(np.intersect1d(free, self._grid.mirrored(self.race.leaders()[0])), chosen)
            return [*chosen[:-1], int(mirrors[surrogate.slowdowns(mirrors).argmin()])] if len(mirrors) else chosen
        return free[np.argsort(surrogate.slowdowns(free) - np.log(odds), kind="stable")[:count]].tolist()

    def _fitted(self) -> Surrogate:
        return Surrogate(self._grid, self.race.entries, [each.alone for each in self._earlier if each.alone])
