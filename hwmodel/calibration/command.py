"""hwmodel calibrate: fits a chip's free figures to the profiler's files, beside the programs that produced them."""

import argparse
import io
import os
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from statistics import fmean

import yaml

from hwmodel.calibration.fit import FREE, Measurement, errors, fit, may_matter, unknowns
from hwmodel.chip import DEFAULT_CHIP, Chip, ConfigError, chip_digest, chip_figures, load_chip, preset_names
from hwmodel.launch import OutputError
from hwmodel.program import Outcome, run_program
from hwmodel.report.measured import CORE, TASK, Figure, read_measured
from hwmodel.report.words import printable
from hwmodel.trace.lanes import core_id
from hwmodel.trace.record import Record

_DURATION = Figure("", TASK, False)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="PROGRAM.py MEASURED.csv",
        help="a program, and the profiler's op_summary or PipeUtilization.csv for its last launch",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the chip file to write")
    parser.add_argument(
        "--chip", default=DEFAULT_CHIP, metavar="NAME|FILE", help="to start from (default: %(default)s)"
    )
    parser.add_argument("--fit", action="append", metavar="KEY", help=f"a figure to fit (default: {', '.join(FREE)})")
    parser.add_argument("--l2", choices=["cold", "warm"], default="cold", help="as for run")
    parser.add_argument("--timing-only", action="store_true", help="compute no values, which is quicker")


def run(options: argparse.Namespace) -> int:
    chip, keys = load_chip(options.chip), options.fit or FREE
    unknowns(chip, keys)
    programs, tables = options.files[::2], options.files[1::2]
    if len(programs) != len(tables) or any(name.lower().endswith(".csv") for name in programs):
        raise ConfigError("calibrate takes pairs of files: each program, followed by the profiler's CSV file for it")
    if options.out.exists() or not options.out.parent.is_dir():
        raise OutputError(f"--out must be a new file in a folder that exists, but is {options.out}")
    measurements = [
        _Program(program, options).measure(Path(table), chip) for program, table in zip(programs, tables, strict=True)
    ]
    values = fit(chip, measurements, keys)
    write_chip(options.out, options.chip, values, f"fitted: {', '.join(each.name for each in measurements)}")
    before, after = errors(chip, measurements), errors(load_chip(chip, values), measurements)
    width = max(len(name) for name in [*values, *programs, "program"])
    lines = [f"{'program':{width}}  measured us  error before    after"]
    for each, old, new in zip(measurements, before, after, strict=True):
        lines.append(f"{each.name:{width}}  {each.measured:11,.2f}  {old:+12.1%}  {new:+7.1%}")
    figures = chip_figures(chip)
    for key, value in values.items():
        lines.append(f"{key:{width}}  {figures[key].value:g} -> {value:g} {figures[key].unit}")
    if len(values) > len(measurements):
        lines.append(
            "There are fewer programs than changed figures, so others would fit as well: add programs, or use --fit."
        )
    print(printable("\n".join([*lines, f"Saved to {options.out}"])))
    return 0


def write_chip(path: Path, base: str, values: Mapping[str, float], basis: str) -> None:
    """A chip file that changes `values` of `base`, which is a preset's name or a file."""
    extends = base if base in preset_names() else os.path.relpath(base, path.parent)
    figures = {key: {"value": value, "basis": basis} for key, value in values.items()}
    try:
        text = yaml.safe_dump({"format": 1, "extends": extends, **figures}, sort_keys=False, allow_unicode=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from None


class _Program:
    def __init__(self, path: str, options: argparse.Namespace) -> None:
        self._path, self._options = path, options

    def measure(self, table: Path, chip: Chip) -> Measurement:
        record = self._last_launch(chip)
        measured = read_measured(table, record.kernel)
        times = [Figure(kind, CORE, False) for kind in sorted({core_id(run.core).kind for run in record.blocks})]
        figure = next((figure for figure in (_DURATION, *times) if measured.get(figure)), None)
        if figure is None:
            raise OutputError(
                f"{table} has neither a task duration nor the time of the cores that {record.kernel} uses"
            )
        known = {chip_digest(chip): _time_us(record, chip, figure)}

        def predict(other: Chip) -> float:
            if (digest := chip_digest(other)) not in known:
                known[digest] = _time_us(self._last_launch(other), other, figure)
            return known[digest]

        return Measurement(self._path, measured[figure], predict, lambda key: may_matter(record, key))

    def _last_launch(self, chip: Chip) -> Record:
        settings = {"chip": chip, "timing_only": self._options.timing_only, "l2": self._options.l2, "check": False}
        with redirect_stdout(io.StringIO()):
            outcome, launches = run_program(self._path, [], settings)
        if outcome is Outcome.INTERRUPTED:
            raise KeyboardInterrupt
        if outcome is Outcome.FAILED or not launches:
            raise ConfigError(f"{self._path} must pass and launch a kernel, if it is to calibrate a chip")
        return launches[-1]._record


def _time_us(record: Record, chip: Chip, figure: Figure) -> float:
    """The profiler's time of a core includes its start, which is the part of the overhead that grows with the cores."""
    if figure == _DURATION:
        return record.cycles / chip.clock
    ends = {run.core: run.end for run in record.blocks if core_id(run.core).kind == figure.kind}
    return (fmean(ends.values()) + record.cycles - record.span - chip.launch_overhead) / chip.clock
