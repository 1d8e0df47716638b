"""The points of a sweep. Those of the grid are known by number, and are made only when they are to run."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hwmodel.chip import Chip, chip_figures
from hwmodel.commands.sweep.program.parcel import Parcel
from hwmodel.commands.sweep.spec.chips import CHIP, Variants
from hwmodel.commands.sweep.spec.constraints import Constraint
from hwmodel.commands.sweep.spec.settings import Setting, Settings

Case = str | None  # a sweep without `cases` has one, with no name


class Point(NamedTuple):
    case: Case
    strategy: str | None
    tiling: Hashable  # what it has in common with its like in the other cases
    chip: Chip  # with the point's chip.KEY values in place
    values: dict[str, Any]  # of every name that the point sets
    parcels: dict[str, Parcel]  # the parameters and constants among them
    broken: str = ""  # the constraint that forbids a strategy


@dataclass
class Space:
    chips: list[Variants]
    cases: dict[Case, Settings]  # with the fixed values
    grid: dict[str, list[Setting]]
    strategies: dict[str, Settings]
    constraints: Sequence[Constraint]
    allowed: dict[Case, np.ndarray] = field(init=False)  # the numbers of the grid's points that keep them

    def __post_init__(self) -> None:
        self.allowed = {case: self._allowed(case) for case in self.cases}

    @property
    def has_grid(self) -> bool:
        return bool(self.grid) or not self.strategies

    @cached_property
    def axes(self) -> dict[str, list[Any]]:
        grid = {name: [each.value for each in settings] for name, settings in self.grid.items()}
        return {"chip": [chip.base.name for chip in self.chips], **grid}

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes.values()))

    @property
    def forbidden(self) -> int:
        return sum(math.prod(self.shape) - len(numbers) for numbers in self.allowed.values()) * self.has_grid

    def points(self) -> Iterator[Point]:
        for case, numbers in self.allowed.items():
            points = [*self.strategy_points(case), *(self.grid_point(case, number) for number in numbers.tolist())]
            yield from sorted(points, key=lambda point: self.axes["chip"].index(point.chip.name))

    def try_each_value(self) -> None:
        """Raise now what making a point with it would raise in the middle of a search."""
        for case, numbers in self.allowed.items():
            for places in np.unravel_index(numbers, self.shape):
                for number in numbers[np.unique(places, return_index=True)[1]].tolist():
                    self.grid_point(case, number)

    def grid_point(self, case: Case, number: int) -> Point:
        chip, *places = np.unravel_index(number, self.shape)
        chosen = {name: settings[place] for (name, settings), place in zip(self.grid.items(), places, strict=True)}
        return _point(case, None, number, self.cases[case] | chosen, self.chips[chip])

    def strategy_points(self, case: Case) -> Iterator[Point]:
        for chip in self.chips:
            for name, settings in self.strategies.items():
                point = _point(case, name, (name, chip.base.name), self.cases[case] | settings, chip)
                yield point._replace(broken=self._broken_by(point))

    def _broken_by(self, point: Point) -> str:
        """A constraint on a name that the strategy leaves to the program says nothing of it."""
        given = (_figures(point.chip) if self.constraints else {}) | point.values
        values = {name: _along(0, [value], 1) for name, value in given.items()}
        judging = (each for each in self.constraints if values.keys() >= set(each.names))
        return next((each.text for each in judging if not each.holds(values, np.ones(1, bool))[0]), "")

    def _allowed(self, case: Case) -> np.ndarray:
        allowed, rank = np.full(self.shape, self.has_grid), len(self.shape)
        figures = [_figures(chip.base) for chip in self.chips] if self.constraints else [{}]
        values = {name: _along(0, [each.get(name) for each in figures], rank) for name in figures[0]}
        values |= {name: _along(0, [setting.value], rank) for name, setting in self.cases[case].items()}
        values |= {name: _along(axis, each, rank) for axis, (name, each) in enumerate(self.axes.items())}
        where = f" in the case {case}" * (case is not None)
        for constraint in self.constraints:
            if not self.has_grid:
                constraint.check_names(values | {name: 0 for each in self.strategies.values() for name in each}, where)
                continue
            constraint.check_names(values, where)
            if not (allowed := constraint.holds(values, allowed)).any():
                raise constraint.error(f"it leaves no point of the grid{where}")
        return np.flatnonzero(allowed)


def _figures(chip: Chip) -> dict[str, Any]:
    return {"chip": chip.name} | {CHIP + key: figure.plain() for key, figure in chip_figures(chip).items()}


def _along(axis: int, values: Sequence[Any], rank: int) -> np.ndarray:
    plain = (value.item() if isinstance(value, np.generic) else value for value in values)  # NumPy's would overflow
    return np.fromiter(plain, object).reshape([-1 if each == axis else 1 for each in range(rank)])


def _point(case: Case, strategy: str | None, tiling: Hashable, settings: Settings, chip: Variants) -> Point:
    changes = {name: setting for name, setting in settings.items() if name.startswith(CHIP)}
    values = {name: setting.value for name, setting in settings.items()}
    parcels = {name: setting.parcel for name, setting in settings.items() if name not in changes}
    return Point(case, strategy, tiling, chip.changed(changes), values, parcels)
