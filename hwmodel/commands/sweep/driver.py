"""Takes a sweep from its points to its output."""

import os
from contextlib import ExitStack
from numbers import Integral
from pathlib import Path

from hwmodel.base.yamlfile import ConfigError
from hwmodel.commands.sweep.listed import run_listed
from hwmodel.commands.sweep.output import Folders, check_output, has_results, saved_results, write_output
from hwmodel.commands.sweep.point.dispatch import IN_WORKER, dask_workers, local_workers
from hwmodel.commands.sweep.results.table import Searched, Table
from hwmodel.commands.sweep.runs import Runs
from hwmodel.commands.sweep.spec.reading import Sweep
from hwmodel.commands.sweep.spec.space import Case

_DASK_JOBS = 1024  # points handed to a scheduler at once


def carry_out(sweep: Sweep, folder: Path, jobs: int | None, scheduler: str | None) -> Table:
    if IN_WORKER in os.environ:
        raise ConfigError('a point cannot start a sweep; put the call under `if __name__ == "__main__":`')
    if jobs is not None and (not isinstance(jobs, Integral) or isinstance(jobs, bool) or jobs < 1):
        raise ConfigError(f"jobs should be a whole number from 1 up, not {jobs!r}")
    jobs = int(jobs or 0) or (_processors() if scheduler is None else _DASK_JOBS)
    folders = Folders(sweep)
    check_output(folder, folders)
    with ExitStack() as stack:
        workers = stack.enter_context(local_workers(jobs) if scheduler is None else dask_workers(scheduler))
        runs, searches = Runs(sweep, folder / "points", workers, jobs), dict[Case, Searched]()
        stack.enter_context(runs.journal.locked())
        if sweep.search:
            from hwmodel.commands.sweep.search.running import run_search  # scikit-learn is slow to load

            results = run_listed(sweep.points, runs, timing_only=False)
            found, searches = run_search(sweep, sweep.search, runs)
            results += found
        else:
            results = run_listed(sweep.points, runs)
        list(runs.finishing(runs.lost(each.key for each, _ in saved_results(results, folders) if each.key)))
        table = write_output(folder, folders, sweep, results, searches, runs.records)
        if has_results(results):
            runs.journal.remove_other_editions()
    return table


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
