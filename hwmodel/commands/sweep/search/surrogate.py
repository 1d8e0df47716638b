"""Guesses the times of the points that have not run, from those that have.

Good tilings lie on ridges, where one pipe takes over as the bottleneck from another. Each pipe's own time is smooth,
so that is modelled first, and the longest is one more input of the Gaussian process that models the cycles.
"""

import math
import warnings
from collections.abc import Mapping, Sequence
from itertools import combinations
from numbers import Real
from typing import Any, cast

import numpy as np
from scipy.special import ndtr
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, Matern, WhiteKernel
from sklearn.linear_model import Ridge

from hwmodel.commands.sweep.point.figures import RATIO_COLUMNS
from hwmodel.commands.sweep.results.table import label
from hwmodel.commands.sweep.search.race import Entry

_PAST_ITS_LIMIT = 1.15  # what a point that was stopped is taken to need
_SLOWEST = math.log(2.5)  # beside the best; how much slower still a point is would only blur the rest
_ALIKE = 0.85  # a correlation
_MOST_FITTED = 200  # points, since the cost is cubic
_MOST_KINDS = 12  # of an axis that holds no numbers, for each to get an input of its own


class Grid:
    """Places each point in the unit cube: by the logarithm of a positive number, and by the rank of any other."""

    def __init__(self, axes: Mapping[str, Sequence[Any]]) -> None:
        self.names, self.shape = list(axes), tuple(map(len, axes.values()))
        self._labels = [list(map(label, values)) for values in axes.values()]
        self._inputs = list(map(_inputs_of, axes.values()))

    def inputs(self, numbers: Sequence[int] | np.ndarray) -> np.ndarray:
        places = np.unravel_index(np.asarray(numbers, int), self.shape)
        return np.hstack([inputs[place] for inputs, place in zip(self._inputs, places, strict=True)])

    def along(self, axis: int, number: int) -> np.ndarray:
        """The other points that differ from this one only there."""
        stride = math.prod(self.shape[axis + 1 :])
        line = number + (np.arange(self.shape[axis]) - number // stride % self.shape[axis]) * stride
        return line[line != number]

    def mirrored(self, number: int) -> list[int]:
        """The points that have two of its values exchanged, as 96 x 192 has those of 192 x 96."""
        places, found = np.unravel_index(number, self.shape), []
        own = [labels[place] for labels, place in zip(self._labels, places, strict=True)]
        for one, other in combinations(range(len(own)), 2):
            if own[other] in self._labels[one] and own[one] in self._labels[other]:
                swapped = {one: self._labels[one].index(own[other]), other: self._labels[other].index(own[one])}
                found.append(int(np.ravel_multi_index([swapped.get(*each) for each in enumerate(places)], self.shape)))
        return found


def _inputs_of(values: Sequence[Any]) -> np.ndarray:
    if len(values) == 1:
        return np.zeros((1, 0))
    if all(isinstance(value, Real) and -1e300 < cast(float, value) < 1e300 for value in values):
        numbers = np.array(values, float)
        places = np.log(numbers) if numbers.min() > 0 else numbers.argsort().argsort()
    elif len(values) <= _MOST_KINDS:
        return np.eye(len(values)) * math.sqrt(0.5)
    else:
        places = np.arange(len(values))
    return ((places - places.min()) / (np.ptp(places) or 1))[:, None]


class Surrogate:
    """Of one case, in which some point has a time. `earlier` are those of the cases already tuned."""

    def __init__(self, grid: Grid, entries: Mapping[int, Entry], earlier: Sequence["Surrogate"] = ()) -> None:
        self._grid = grid
        ranked = sorted((entry for entry in entries.values() if entry.least_us < math.inf), key=_guessed_us)
        ranked = ranked[: _MOST_FITTED // 2] + _thinned(ranked[_MOST_FITTED // 2 :], _MOST_FITTED // 2)
        timed = [entry for entry in ranked if entry.is_timed]
        shares = np.array([[entry.outcome.figures[each] for each in RATIO_COLUMNS.values()] for entry in timed])
        busy = (shares * [[entry.outcome.time_us] for entry in timed])[:, shares.min(0) > 0]
        self._pipes = GaussianProcessRegressor(RBF(1.5) + DotProduct(1), alpha=3e-3, optimizer=None, normalize_y=True)
        self._pipes.fit(grid.inputs(_numbers(timed)), np.log(busy) if busy.size else np.zeros(len(timed)))
        self._least_busy = np.log(busy).max(1).min() if busy.size else 0

        times = np.log(list(map(_guessed_us, ranked)))
        times = np.minimum(times, times.min() + _SLOWEST)
        # A case that ranks the points in another way would mislead.
        numbers = np.array(_numbers(ranked))
        self._earlier = [each for each in earlier if _correlation(each.slowdowns(numbers), times) > _ALIKE]
        self._mean, self._spread = times.mean(), times.std() + 1e-9
        self._x, self._y = self._inputs(_numbers(ranked)), (times - self._mean) / self._spread
        smooth = ConstantKernel(1, (0.1, 100)) * Matern([1.0] * self._x.shape[1], (0.15, 20), nu=2.5)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self._process = GaussianProcessRegressor(smooth + WhiteKernel(1e-2, (1e-4, 0.2))).fit(self._x, self._y)

    def slowdowns(self, numbers: np.ndarray) -> np.ndarray:
        """The logarithm of each one's time, beside the best so far."""
        return (self._process.predict(self._inputs(numbers)) - self._y.min()) * self._spread

    def choose(self, numbers: np.ndarray, chances: np.ndarray, count: int) -> list[int]:
        """By expected improvement. Each that is chosen counts as having run, so that the next lies elsewhere."""
        inputs, process, x, y, chosen = self._inputs(numbers), self._process, self._x, self._y, list[int]()
        for _ in range(count):
            mean, deviation = process.predict(inputs, return_std=True)
            margin = (self._y.min() - mean) / deviation
            promise = chances * deviation * (margin * ndtr(margin) + np.exp(-(margin**2) / 2) / math.sqrt(2 * math.pi))
            promise[chosen] = -1
            chosen.append(int(promise.argmax()))
            x, y = np.vstack([x, inputs[chosen[-1]]]), np.append(y, mean[chosen[-1]])
            process = GaussianProcessRegressor(process.kernel_, optimizer=None).fit(x, y)
        return numbers[chosen].tolist()

    def _inputs(self, numbers: Sequence[int] | np.ndarray) -> np.ndarray:
        plain = self._grid.inputs(numbers)
        busiest = self._pipes.predict(plain).reshape(len(plain), -1).max(1) - self._least_busy
        elsewhere = (
            [np.mean([each.slowdowns(np.asarray(numbers)) for each in self._earlier], 0)] if self._earlier else []
        )
        return np.column_stack([plain, np.clip(np.transpose([busiest, *elsewhere]), -1, 2)])


class PlainSurrogate(Surrogate):
    """Over the parameters alone, to say which matter: the model of the pipes gives each of them some effect."""

    def _inputs(self, numbers: Sequence[int] | np.ndarray) -> np.ndarray:
        return self._grid.inputs(numbers)


def chances(grid: Grid, entries: Mapping[int, Entry], numbers: np.ndarray) -> np.ndarray:
    """That each point will fit its buffers, and will not fail as the points around it have."""
    inputs, found = grid.inputs(numbers), np.ones(len(numbers))
    timed = [entry for entry in entries.values() if entry.is_timed]
    # A buffer holds products of the parameters, so its logarithm is nearly linear in theirs.
    for buffer in timed[0].outcome.fills if len(timed) > inputs.shape[1] + 1 else ():
        if min(fills := [entry.outcome.fills.get(buffer, 0) for entry in timed]) > 0:
            known = grid.inputs(_numbers(timed))
            fit = Ridge(1e-3).fit(known, np.log(fills))
            found *= ndtr((0.04 - fit.predict(inputs)) / (np.std(fit.predict(known) - np.log(fills)) + 0.02))
    latest = list(entries.values())[-_MOST_FITTED:]
    if any(has_failed := [float(entry.least_us == math.inf) for entry in latest]):
        failures = GaussianProcessRegressor(Matern(0.3, nu=1.5), alpha=0.1, optimizer=None)
        found *= 1 - failures.fit(grid.inputs(_numbers(latest)), has_failed).predict(inputs).clip(0, 0.95)
    return np.maximum(found, 1e-9)


def _correlation(one: np.ndarray, other: np.ndarray) -> float:
    return np.corrcoef(one, other)[0, 1] if np.ptp(one) and np.ptp(other) else 0


def _guessed_us(entry: Entry) -> float:
    return entry.least_us * (_PAST_ITS_LIMIT if entry.is_stopped else 1)


def _numbers(entries: Sequence[Entry]) -> list[int]:
    return [entry.trial.number for entry in entries]


def _thinned(entries: list[Entry], most: int) -> list[Entry]:
    return entries[:: math.ceil(len(entries) / most) or 1]
