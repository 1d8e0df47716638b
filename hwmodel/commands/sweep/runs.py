"""Runs points on the workers, each only once: what has finished is in the journal, also after a kill."""

import itertools
import math
import sys
from collections.abc import Hashable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from hwmodel.chip import chip_digest
from hwmodel.commands.sweep.journal import Journal
from hwmodel.commands.sweep.point.dispatch import Workers
from hwmodel.commands.sweep.point.inputs import Inputs
from hwmodel.commands.sweep.point.outcome import Outcome
from hwmodel.commands.sweep.point.worker import Task
from hwmodel.commands.sweep.program.sources import digest, model_digest
from hwmodel.commands.sweep.spec.reading import Sweep
from hwmodel.commands.sweep.spec.space import Point
from hwmodel.trace.record import Record


class Result(NamedTuple):
    point: Point
    outcome: Outcome
    key: str = ""  # of the run that has its records, if any does


class Runs:
    """A run is known by a key. Equal points, such as a strategy that is also in the grid, have the same keys.

    Records are large, so only those of the strategies and of each case's best point so far are kept.
    """

    def __init__(self, sweep: Sweep, folder: Path, workers: Workers, jobs: int) -> None:
        self._sweep, self._workers, self._jobs = sweep, workers, jobs
        self._model = model_digest()
        self.journal = Journal(folder, digest(sweep.program.digest, self._model))
        self.outcomes: dict[str, Outcome] = {}
        self._tasks: dict[str, Task] = {}
        self._chips: dict[int, tuple[str, str]] = {}
        self._inputs: Inputs = {}  # as they are now
        self._kept: set[str] = set()
        self._contests: dict[str, Hashable] = {}  # in which each run may be the best
        self._best: dict[Hashable, str] = {}

    def key(self, point: Point, limit_us: float = math.inf, **changes: Any) -> str:
        """`changes` are to the sweep's options."""
        sweep, options = self._sweep, self._sweep.options | changes
        if id(point.chip) not in self._chips:
            self._chips[id(point.chip)] = point.chip.name, chip_digest(point.chip)
        values = sorted((name, parcel.digest) for name, parcel in point.parcels.items())
        key = digest(values, self._chips[id(point.chip)], options, sweep.count, limit_us)
        task = Task(
            sweep.program, point.parcels, point.chip, options, sweep.count, sweep.timeout, self._model, limit_us
        )
        self._tasks[key] = task
        if point.strategy is not None:
            self._kept.add(key)
        if options.get("check", True):
            self._contests[key] = point.case, options["timing_only"]
        return key

    def resume(self, keys: Iterable[str]) -> None:
        saved = {key: outcome for key in self.unknown(keys) if (outcome := self.journal.outcome(key))}
        if names := {name for outcome in saved.values() for name in outcome.inputs} - self._inputs.keys():
            self._inputs |= self._workers.look_up(names)
        for key, outcome in saved.items():
            if outcome.inputs.items() <= self._inputs.items():
                self.outcomes[key] = outcome
                self._compete(key)

    def unknown(self, keys: Iterable[str]) -> list[str]:
        return [key for key in dict.fromkeys(keys) if key not in self.outcomes]

    def finishing(self, keys: Sequence[str]) -> Iterator[str]:
        """Run them, and yield each as it ends."""
        waiting, running = iter(keys), dict[Future[Outcome], str]()
        while True:
            running |= {self._submit(key): key for key in itertools.islice(waiting, self._jobs - len(running))}
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                try:
                    outcome = future.result()
                except Exception as error:  # such as a Dask worker that lacks hwmodel
                    outcome = Outcome("error", f"it could not be run: {type(error).__name__}: {error}")
                self._note(key := running.pop(future), outcome)
                yield key

    def records(self, key: str) -> list[Record]:
        return self.journal.records(key) if key and self.outcomes[key].launch_cycles else []

    def lost(self, keys: Iterable[str]) -> list[str]:
        """Those that must run again for their records, such as one that is the best only now that the grid differs."""
        lost = [key for key in dict.fromkeys(keys) if self.outcomes[key].figures and not self.records(key)]
        self._kept.update(lost)
        return lost

    def _submit(self, key: str) -> "Future[Outcome]":
        best = self._best.get(self._contests.get(key))
        within = self.outcomes[best].time_us if best else math.inf if key in self._contests else 0
        return self._workers.submit(
            replace(self._tasks[key], records_within_us=math.inf if key in self._kept else within)
        )

    def _note(self, key: str, outcome: Outcome) -> None:
        self.outcomes[key] = replace(outcome, records=[])
        former = self._best.get(self._contests.get(key))
        is_best = self._compete(key)
        self.journal.write(key, outcome, keep_records=is_best or key in self._kept)
        if is_best and former and former != key and former not in self._kept:
            self.journal.write(former, self.outcomes[former], keep_records=False)

    def _compete(self, key: str) -> bool:
        """Of equal times, that of the run which was asked for first is the best."""
        outcome = self.outcomes[key]
        if key not in self._contests or outcome.status != "ok" or outcome.needs_values:
            return False
        best = self._best.setdefault(self._contests[key], key)
        if best != key and outcome.time_us <= self.outcomes[best].time_us:
            is_earlier = next(each for each in self._tasks if each in (key, best)) == key
            if is_earlier or outcome.time_us < self.outcomes[best].time_us:
                self._best[self._contests[key]] = key
        return self._best[self._contests[key]] == key


@contextmanager
def progress_bar(total: int, done: int = 0) -> Iterator[Any]:
    # Elsewhere than on a terminal or in a notebook, every redraw is one more line of a log.
    live = sys.stderr.isatty() or "ipykernel" in sys.modules
    pace = {"mininterval": 0.1} if live else {"mininterval": 10, "delay": 10}
    with tqdm(total=total, initial=done, unit="point", leave=False, **pace) as bar:
        yield bar
