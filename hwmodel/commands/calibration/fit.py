"""Least squares on a linear model of the run times, whose slopes come from one further run for each figure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hwmodel.chip import Chip, ConfigError, chip_figures, load_chip
from hwmodel.trace.record import CODE, Record

FREE = (
    *("launch_overhead", "start.code_fetch", "gm.bandwidth", "gm.latency", "gm.row_overhead", "gm.row_interval"),
    *("gm.write_cost", "l2.bandwidth", "l1.nd_to_nz_rate", "paths.gm_to_ub.issue"),
)
_STEP = 0.1  # of a figure, for its slope
_NOISE = 0.03  # of a measurement; an error past it counts in proportion and not squared, so no outlier rules
_REWEIGHTINGS = 30
_MOST_CHANGE = 4  # as a factor, in one round, of a figure that must stay positive
_ROUNDS = 4
_WORTH_A_ROUND = 0.002  # less mean error

Values = dict[str, float]


class Measurement(NamedTuple):
    name: str
    measured: float
    predict: Callable[[Chip], float]
    depends_on: Callable[[str], bool] = lambda key: True  # False saves the run for a figure's slope


def may_matter(record: Record, key: str) -> bool:
    """False if the launch does none of what the figure is about."""
    section, _, rest = key.partition(".")
    paths = {name.lower().replace("->", "_to_").replace("biastable", "bias_table") for name in record.names}
    if section == "paths":
        return rest.partition(".")[0] in paths
    if key == "start.code_fetch":
        return CODE in record.names
    if key == "gm.write_cost":
        return bool(record.events["gm_written"].any())
    return section != "l1" or "gm_to_l1" in paths


@dataclass(frozen=True)
class _Unknown:
    """A figure as a cost, in which time is piecewise linear: a rate's reciprocal. Its present value is 1."""

    key: str
    value: float
    is_rate: bool

    def cost(self, value: float) -> float:
        return self.value / value if self.is_rate else value / (self.value or 1)

    def figure(self, cost: float) -> float:
        value = self.value / cost if self.is_rate else cost * (self.value or 1)
        return round(value) if isinstance(self.value, int) else float(f"{value:.4g}")

    def least_cost(self, chip: Chip) -> float:
        if self.is_rate or not _accepts(chip, self.key, 0):
            return max(1 / _MOST_CHANGE, self.cost(1) if isinstance(self.value, int) and not self.is_rate else 0)
        return 0

    def stepped(self) -> float:
        value = self.figure(self.cost(self.value) + _STEP)
        return value if value != self.value else value + 1


def _accepts(chip: Chip, key: str, value: float) -> bool:
    try:
        load_chip(chip, {key: value})
    except ConfigError:
        return False
    return True


def unknowns(chip: Chip, keys: Sequence[str]) -> list[_Unknown]:
    figures, found = chip_figures(chip), []
    for key in dict.fromkeys(keys):
        figure = figures.get(key)
        if figure is None or type(figure.value) not in (int, float):
            raise ConfigError(f"{key} is not a number of the chip: `hwmodel chips {chip.name}` lists them")
        found.append(_Unknown(key, figure.value, "/" in (figure.unit or "") or key == "clock"))
    return found


class LinearModel:
    """The relative errors of `measurements`, near the figures of `chip`."""

    def __init__(self, chip: Chip, measurements: Sequence[Measurement], keys: Sequence[str]) -> None:
        self._unknowns = unknowns(chip, keys)
        self._least = np.array([unknown.least_cost(chip) for unknown in self._unknowns])
        self._costs = np.array([unknown.cost(unknown.value) for unknown in self._unknowns])
        self._errors = errors(chip, measurements)
        self._slopes = np.zeros((len(measurements), len(self._unknowns)))
        for column, unknown in enumerate(self._unknowns):
            rows = [row for row, measurement in enumerate(measurements) if measurement.depends_on(unknown.key)]
            stepped = errors(load_chip(chip, {unknown.key: unknown.stepped()}), [measurements[row] for row in rows])
            step = unknown.cost(unknown.stepped()) - self._costs[column]
            self._slopes[rows, column] = (stepped - self._errors[rows]) / step

    def solve(self, guesses: Mapping[str, float], rows: Sequence[int] | None = None) -> Values:
        """The best figures for the measurements in `rows`. One about which they say nothing stays at its guess."""
        chosen = slice(None) if rows is None else list(rows)
        slopes = self._slopes[chosen] / _NOISE
        wanted = slopes @ self._costs - self._errors[chosen] / _NOISE
        prior = np.array([unknown.cost(guesses.get(unknown.key, unknown.value)) for unknown in self._unknowns])
        # A figure of 0 has no size by which a change could be called large.
        costs, pull = self._costs, np.array([1 if unknown.value else 1e-9 for unknown in self._unknowns])
        for _ in range(_REWEIGHTINGS):
            weighted = slopes.T / np.maximum(1, abs(slopes @ costs - wanted))
            costs = np.linalg.solve(weighted @ slopes + np.diag(pull), weighted @ wanted + pull * prior)
            below = costs < self._least
            prior[below], pull[below] = self._least[below], 1e9  # pinned to the bound
        pairs = zip(self._unknowns, np.maximum(costs, self._least).tolist(), strict=True)
        return {unknown.key: unknown.figure(cost) for unknown, cost in pairs}


def errors(chip: Chip, measurements: Sequence[Measurement]) -> np.ndarray:
    return np.array([each.predict(chip) / each.measured - 1 for each in measurements])


def fit(chip: Chip, measurements: Sequence[Measurement], keys: Sequence[str]) -> Values:
    """The figures that changed. A round is kept only if real runs show that it lowers the mean error."""
    best = start = {unknown.key: unknown.value for unknown in unknowns(chip, keys)}
    least = abs(errors(chip, measurements)).mean()
    for _ in range(_ROUNDS):
        values = LinearModel(load_chip(chip, best), measurements, keys).solve(start)
        gain = least - abs(errors(load_chip(chip, values), measurements)).mean()
        if gain > 0:
            best, least = values, least - gain
        if gain < _WORTH_A_ROUND or least < _WORTH_A_ROUND:
            break
    return {key: value for key, value in best.items() if value != start[key]}
