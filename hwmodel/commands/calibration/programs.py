"""A user's program as the source of measurements: each pairs a profiled launch with its time on any chip."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from statistics import fmean

from hwmodel.chip import Chip, ConfigError, chip_digest
from hwmodel.commands.calibration.fit import Measurement, may_matter
from hwmodel.commands.program import Outcome, execute
from hwmodel.commands.starting import starter
from hwmodel.commands.sweep.point.worker import seed_generators
from hwmodel.commands.sweep.program.parcel import local_file
from hwmodel.report.launch import OutputError
from hwmodel.report.profiles.measured import CORE, DURATION, Figure
from hwmodel.report.profiles.pairing import Pair, described, pair_tasks
from hwmodel.report.profiles.reading import read_profile
from hwmodel.trace.lanes import core_id
from hwmodel.trace.record import Record
from hwmodel.trace.usage import pipe_usage


class ProfiledProgram:
    """Without `l2`, it follows the profiler: `msprof op` empties L2 before a launch, and the others leave it."""

    def __init__(self, path: str, profile: Path, chip: Chip, l2: str | None, timing_only: bool) -> None:
        tasks = read_profile(profile)
        self._path, self._l2 = path, l2 or ("cold" if all(task.is_replayed for task in tasks) else "warm")
        self._timing_only = False
        records = self._run(chip)
        if timing_only:
            self._timing_only = True
            # Without values a program may stop early, or take another way.
            self._timing_only = _course(self._run(chip)) == _course(records)
        self._pairs, self.notes = pair_tasks(records, tasks, profile)
        if timing_only and not self._timing_only:
            self.notes.append(f"{path} ran with values, since its launches depend on them")
        self._figures = [_fitted_figure(pair, profile) for pair in self._pairs]
        self._times: dict[str, list[float]] = {}

    def measurements(self) -> list[Measurement]:
        return [
            Measurement(
                f"{self._path}, launch {pair.number}: {described(pair.record)}",
                pair.figures[figure],
                partial(self._predict, place),
                partial(may_matter, pair.record),
            )
            for place, (pair, figure) in enumerate(zip(self._pairs, self._figures, strict=True))
        ]

    def _predict(self, place: int, chip: Chip) -> float:
        if (digest := chip_digest(chip)) not in self._times:
            records = self._run(chip)
            for number, record, _ in self._pairs:
                if list(map(described, records[number : number + 1])) != [described(record)]:
                    raise ConfigError(f"{self._path} must make the same launches in every run, to calibrate a chip")
            paired = zip(self._pairs, self._figures, strict=True)
            self._times[digest] = [_time_us(records[pair.number], chip, figure) for pair, figure in paired]
        return self._times[digest][place]

    def _run(self, chip: Chip) -> list[Record]:
        settings = {"chip": chip, "timing_only": self._timing_only, "l2": self._l2, "check": False}
        with _afresh(), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as complaints:
            outcome, launches = execute(starter([self._path], [], []), settings)[:2]
        if outcome is Outcome.INTERRUPTED:
            raise KeyboardInterrupt
        if not self._timing_only and (outcome is not Outcome.PASSED or not launches):
            print(complaints.getvalue(), end="", file=sys.stderr)
            raise ConfigError(f"{self._path} must pass and launch a kernel, if it is to calibrate a chip")
        return [launch._record for launch in launches]


@contextmanager
def _afresh() -> Iterator[None]:
    """A run must find nothing that the last one left: the user's modules are imported anew, and data is the same."""
    before = set(sys.modules)
    seed_generators()
    try:
        yield
    finally:
        for name in list(filter(local_file, sys.modules.keys() - before)):
            del sys.modules[name]
            package, _, member = name.rpartition(".")
            getattr(sys.modules.get(package), "__dict__", {}).pop(member, None)  # where `from` would still find it


def _course(records: list[Record]) -> list[tuple[str, int]]:
    return [(record.kernel, record.cycles) for record in records]


def _fitted_figure(pair: Pair, profile: Path) -> Figure:
    kinds = sorted({core_id(run.core).kind for run in pair.record.blocks})
    for figure in (DURATION, *(Figure(kind, CORE, False) for kind in kinds)):
        if pair.figures.get(figure):
            return figure
    raise OutputError(f"{profile} has neither a task duration nor the time of the cores that {pair.record.kernel} uses")


def _time_us(record: Record, chip: Chip, figure: Figure) -> float:
    """The profiler's time of a core includes its start, and so any overhead that grows with the cores."""
    if figure == DURATION:
        return record.cycles / chip.clock
    times = {each.core: each.core_cycles for each in pipe_usage(record) if core_id(each.core).kind == figure.kind}
    return (fmean(times.values()) + record.cycles - record.span - chip.launch_overhead) / chip.clock
