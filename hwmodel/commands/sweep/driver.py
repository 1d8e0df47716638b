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

from hwmodel.base.yamlfile import ConfigError
from hwmodel.chip import chip_digest
from hwmodel.commands.sweep.journal import Journal
from hwmodel.commands.sweep.output import check_output, has_results, run_folders, write_output
from hwmodel.commands.sweep.point.dispatch import IN_WORKER, Workers, dask_workers, local_workers
from hwmodel.commands.sweep.point.outcome import Outcome
from hwmodel.commands.sweep.point.worker import Task
from hwmodel.commands.sweep.program.sources import digest, model_digest
from hwmodel.commands.sweep.results.table import Table
from hwmodel.commands.sweep.spec import Sweep
from hwmodel.commands.sweep.verdicts import Keys, Verdict, samples, verdicts
from hwmodel.report.text.words import counted
from hwmodel.trace.record import Record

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
        workers = stack.enter_context(local_workers(jobs) if scheduler is None else dask_workers(scheduler))
        progress = _Progress(sweep, folder / "points", folders)
        stack.enter_context(progress.journal.locked())
        progress.resume(workers)
        while keys := progress.missing():
            progress.run(keys, workers, jobs)
        chosen = progress.verdicts()
        outcomes = list(map(progress.result, chosen))
        table = write_output(folder, sweep, outcomes, lambda number: progress.records(chosen[number].key))
        if has_results(outcomes):
            progress.journal.remove_other_editions()
    return table


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Progress:
    """What is known of each run. Equal points, such as a strategy that is also in the grid, have the same keys."""

    def __init__(self, sweep: Sweep, folder: Path, strategies: dict[int, str]) -> None:
        model = model_digest()
        chips = {id(point.chip): point.chip for point in sweep.points}
        chip_digests = {number: (chip.name, chip_digest(chip)) for number, chip in chips.items()}
        self._points: list[Keys] = []
        self._tasks: dict[str, Task] = {}
        for point in sweep.points:
            values, keys = sorted((name, parcel.digest) for name, parcel in point.parcels.items()), []
            for options in (sweep.options, sweep.options | {"timing_only": False}):
                keys.append(digest(values, chip_digests[id(point.chip)], options, sweep.count))
                task = Task(sweep.program, point.parcels, point.chip, options, sweep.count, sweep.timeout, model)
                self._tasks[keys[-1]] = task
            self._points.append(Keys(*keys))
        self._asked = list(dict.fromkeys(point.asked for point in self._points))
        self._order = {key: number for number, key in enumerate(self._tasks)}
        self._strategies = list(strategies)
        self._named = {key for number in strategies for key in self._points[number]}
        self._lost: set[str] = set()  # those that ran again for the sake of their records
        self._best: dict[bool, str | None] = {}  # so far, with values and without
        self._outcomes: dict[str, Outcome] = {}
        self.journal = Journal(folder, digest(sweep.program.digest, model))

    def resume(self, workers: Workers) -> None:
        saved = {key: outcome for key in self._tasks if (outcome := self.journal.outcome(key))}
        now = workers.look_up({name for outcome in saved.values() for name in outcome.inputs}) if saved else {}
        self._outcomes = {key: outcome for key, outcome in saved.items() if outcome.inputs.items() <= now.items()}
        for timing_only in (False, True):
            self._best[timing_only] = self._fastest(key for key in self._outcomes if self._mode(key) == timing_only)
        if done := len(self._outcomes.keys() & self._asked):
            print(f"Resuming: {done:,} of {counted(len(self._asked), 'point')} done", file=sys.stderr)

    def missing(self) -> list[str]:
        if unknown := self._unknown(self._asked):
            return unknown
        chosen = [verdict.key for verdict in self.verdicts()]
        if unknown := self._unknown([*samples(self._points, self._outcomes), *chosen]):
            return unknown
        # A point runs a second time if it is the best only now that the grid has changed, since its run was not kept.
        wanted = sorted(filter(None, {*(chosen[number] for number in self._strategies), self._fastest(chosen)}))
        lost = [
            key for key in wanted if key not in self._lost and self._outcomes[key].figures and not self.records(key)
        ]
        self._lost.update(lost)
        return lost

    def verdicts(self) -> list[Verdict]:
        return verdicts(self._points, self._outcomes)

    def result(self, verdict: Verdict) -> Outcome:
        outcome = self._outcomes[verdict.key]
        return replace(outcome, reason="; ".join(filter(None, [outcome.reason, verdict.remark])))

    def records(self, key: str) -> list[Record]:
        return self.journal.records(key) if self._outcomes[key].launch_cycles else []

    def run(self, keys: list[str], workers: Workers, jobs: int) -> None:
        total = len(self._asked)
        # Elsewhere than on a terminal or in a notebook, every redraw is one more line of a log.
        live = sys.stderr.isatty() or "ipykernel" in sys.modules
        pace = {"mininterval": 0.1} if live else {"mininterval": 10, "delay": 10}
        with tqdm(total=total, initial=total - len(keys), unit="point", leave=False, **pace) as bar:
            for key, outcome in self._finishing(iter(keys), workers, jobs):
                self._note(key, outcome)
                bar.update()

    def _finishing(self, keys: Iterator[str], workers: Workers, jobs: int) -> Iterator[tuple[str, Outcome]]:
        running: dict[Future[Outcome], str] = {}
        while True:
            running |= {workers.submit(self._tasks[key]): key for key in itertools.islice(keys, jobs - len(running))}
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
        mode = self._mode(key)
        former = self._best[mode]
        self._outcomes[key] = replace(outcome, records=[])
        rivals = [former, key] if former and former != key else self._outcomes
        best = self._best[mode] = self._fastest(rival for rival in rivals if self._mode(rival) == mode)
        keep = key in self._named or key == best or key in self._lost
        self.journal.write(key, outcome, keep_records=keep)
        if former and former not in (best, key) and former not in self._named | self._lost:
            self.journal.write(former, self._outcomes[former], keep_records=False)

    def _unknown(self, keys: Iterable[str]) -> list[str]:
        return [key for key in dict.fromkeys(keys) if key not in self._outcomes]

    def _mode(self, key: str) -> bool:
        return self._tasks[key].options["timing_only"]

    def _fastest(self, keys: Iterable[str]) -> str | None:
        passed = (key for key in keys if self._outcomes[key].status == "ok" and not self._outcomes[key].needs_values)
        return min(passed, key=lambda key: (self._outcomes[key].figures["time_us"], self._order[key]), default=None)
