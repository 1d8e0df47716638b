"""The time of every point of a space, on which searches are replayed without running anything."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

import hwmodel
from hwmodel.chip import load_chip
from hwmodel.commands.sweep.point.figures import PEAK_COLUMNS
from hwmodel.commands.sweep.point.outcome import Outcome
from hwmodel.commands.sweep.search.course import search_cases
from hwmodel.commands.sweep.search.race import Trial
from hwmodel.commands.sweep.spec.reading import Search
from hwmodel.isa.memory import Space

SPACES = Path(__file__).parent / "spaces"


def sweep_of(name: str) -> dict[str, Any]:
    keys = yaml.safe_load((SPACES / f"{name}.yaml").read_text())
    return keys | {"program": str(SPACES / keys["program"])}


@dataclass
class Table:
    axes: dict[str, list[Any]]
    outcomes: list[Outcome]  # in the grid's order

    @classmethod
    def of(cls, name: str, folder: Path) -> "Table":
        keys, chip = sweep_of(name), load_chip()
        results = hwmodel.run_sweep(keys | {"timing_only": True}, out=folder / name).sort_values(list(keys["grid"]))
        sizes = {buffer: chip.buffers[Space(buffer).key].size for buffer in PEAK_COLUMNS}
        outcomes = [
            Outcome("ok", figures=row, fills={each: row[PEAK_COLUMNS[each]] / size for each, size in sizes.items()})
            if row["status"] == "ok"
            else Outcome(row["status"])
            for row in results.to_dict("records")
        ]
        return cls({name: sorted(values) for name, values in keys["grid"].items()}, outcomes)

    @property
    def times(self) -> np.ndarray:
        return np.array([outcome.time_us for outcome in self.outcomes])

    def ask(self, trials: Sequence[Trial]) -> list[Outcome]:
        outcomes = [self.outcomes[trial.number] for trial in trials]
        return [
            Outcome("beaten") if trial.limit_us < outcome.time_us < math.inf else outcome
            for trial, outcome in zip(trials, outcomes, strict=True)
        ]

    def searched(self, budget: int, seed: int) -> float:
        (case,) = search_cases(self.axes, [np.arange(len(self.outcomes))], [self.ask], Search(budget=budget, seed=seed))
        return min(self.times[case.race.leaders()], default=math.inf)

    def sampled(self, budget: int, seed: int) -> float:
        return np.random.default_rng(seed).choice(self.times, budget, replace=False).min()
