"""Takes a sweep from its list of points to its output."""

import itertools
import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from dataclasses import replace
from numbers import Integral
from pathlib import Path

from tqdm import tqdm

from hwmodel.chip import chip_digest
from hwmodel.report.words import counted
from hwmodel.sweep.journal import Journal
from hwmodel.sweep.outcome import Outcome
from hwmodel.sweep.output import check_output, run_folders, write_output
from hwmodel.sweep.pool import IN_WORKER, Submit, dask_workers, local_workers
from hwmodel.sweep.sources import digest, model_digest
from hwmodel.sweep.spec import Sweep
from hwmodel.sweep.table import Table
from hwmodel.sweep.worker import Task
from hwmodel.yamlfile import ConfigError

_DASK_JOBS = 1024  # points handed to a scheduler at once


def carry_out(sweep: Sweep, folder: Path, jobs: int | None, scheduler: str | None) -> Table:
    if IN_WORKER in os.environ:
        raise ConfigError('a point cannot start a sweep; put the call under `if __name__ == "__main__":`')
    if jobs is not None and (not isinstance(jobs, Integral) or isinstance(jobs, bool) or jobs < 1):
        raise ConfigError(f"jobs should be a whole number from 1 up, not {jobs!r}")
    jobs = int(jobs or 0) or (_processors() if scheduler is None else _DASK_JOBS)
    folders = run_folders(sweep.points)
    check_output(folder, folders.values())
    with ExitStack() as stack:
        submit = stack.enter_context(local_workers(jobs) if scheduler is None else dask_workers(scheduler))
        progress = _Progress(sweep, folder / "points", folders)
        stack.enter_context(progress.journal.locked())
        progress.resume()
        # A point runs a second time if it is the best only now that the grid has changed, since its run was not kept.
        while keys := progress.missing():
            progress.run(keys, submit, jobs)
        outcomes = [progress.outcomes[key] for key in progress.keys]
        table = write_output(folder, sweep, outcomes, lambda number: progress.journal.records(progress.keys[number]))
        progress.journal.remove_other_editions()
    return table


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Progress:
    """What is known of each point. Equal points, such as a strategy that is also in the grid, have one key."""

    def __init__(self, sweep: Sweep, folder: Path, strategies: dict[int, str]) -> None:
        model = model_digest()
        chips = {id(point.chip): point.chip for point in sweep.points}
        chip_digests = {number: (chip.name, chip_digest(chip)) for number, chip in chips.items()}
        self.keys: list[str] = []
        self._tasks: dict[str, Task] = {}
        for point in sweep.points:
            values = sorted((name, parcel.digest) for name, parcel in point.parcels.items())
            key = digest(values, chip_digests[id(point.chip)], sweep.options)
            self.keys.append(key)
            self._tasks[key] = Task(sweep.program, point.parcels, point.chip, sweep.options, sweep.timeout, model)
        self._order = {key: number for number, key in enumerate(self._tasks)}
        self._named = {self.keys[number] for number in strategies}
        self._kept: set[str] = set()
        self._best: str | None = None
        self.journal = Journal(folder, digest(sweep.program.digest, model))
        self.outcomes: dict[str, Outcome] = {}

    def resume(self) -> None:
        self.outcomes = {key: outcome for key in self._tasks if (outcome := self.journal.outcome(key))}
        self._best = self._fastest(self.outcomes)
        if self.outcomes:
            print(f"Resuming: {len(self.outcomes):,} of {counted(len(self._tasks), 'point')} done", file=sys.stderr)

    def missing(self) -> list[str]:
        if unknown := [key for key in self._tasks if key not in self.outcomes]:
            return unknown
        wanted = sorted(filter(None, {*self._named, self._best}))
        lost = [key for key in wanted if self.outcomes[key].figures and not self.journal.records(key)]
        return [key for key in lost if key not in self._kept]

    def run(self, keys: list[str], submit: Submit, jobs: int) -> None:
        total = len(self._tasks)
        # Elsewhere than on a terminal or in a notebook, every redraw is one more line of a log.
        live = sys.stderr.isatty() or "ipykernel" in sys.modules
        pace = {"mininterval": 0.1} if live else {"mininterval": 10, "delay": 10}
        with tqdm(total=total, initial=total - len(keys), unit="point", leave=False, **pace) as bar:
            for key, outcome in self._finishing(iter(keys), submit, jobs):
                self._note(key, outcome)
                bar.update()

    def _finishing(self, keys: Iterator[str], submit: Submit, jobs: int) -> Iterator[tuple[str, Outcome]]:
        running: dict[Future[Outcome], str] = {}
        while True:
            running |= {submit(self._tasks[key]): key for key in itertools.islice(keys, jobs - len(running))}
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                try:
                    outcome = future.result()
                except Exception as error:  # such as a Dask worker that lacks hwmodel
                    outcome = Outcome("error", f"it could not be run: {type(error).__name__}: {error}")
                yield running.pop(future), outcome

    def _note(self, key: str, outcome: Outcome) -> None:
        """Records are large, so only those of the strategies and of the best point so far are kept."""
        former = self._best
        self.outcomes[key] = replace(outcome, records=[])
        self._best = self._fastest([former, key] if former and former != key else self.outcomes)
        keep = key in self._named or key == self._best
        self.journal.write(key, outcome, keep_records=keep)
        if keep:
            self._kept.add(key)
        if former and former not in (self._best, key) and former not in self._named:
            self.journal.write(former, self.outcomes[former], keep_records=False)

    def _fastest(self, keys: Iterable[str]) -> str | None:
        passed = (key for key in keys if self.outcomes[key].status == "ok")
        return min(passed, key=lambda key: (self.outcomes[key].figures["time_us"], self._order[key]), default=None)
