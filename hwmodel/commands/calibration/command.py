"""hwmodel calibrate: fits a chip's free figures to the profiler's files, beside the programs that produced them."""

import argparse
import os
from collections.abc import Mapping
from pathlib import Path

import yaml

from hwmodel.base.findings import wrapped
from hwmodel.chip import DEFAULT_CHIP, ConfigError, chip_figures, load_chip, preset_names
from hwmodel.commands.calibration.fit import FREE, errors, fit, unknowns
from hwmodel.report.launch import OutputError
from hwmodel.report.text.words import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="PROGRAM MEASURED.csv",
        help="a Python or Ascend C program, and the profiler's folder or CSV file for it",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the chip file to write")
    parser.add_argument(
        "--chip", default=DEFAULT_CHIP, metavar="NAME|FILE", help="to start from (default: %(default)s)"
    )
    parser.add_argument("--fit", action="append", metavar="KEY", help=f"a figure to fit (default: {', '.join(FREE)})")
    parser.add_argument(
        "--l2", choices=["cold", "warm"], help="as for run (default: cold for the files of `msprof op`, otherwise warm)"
    )
    parser.add_argument(
        "--timing-only", action="store_true", help="compute values only in a program's first run, which is quicker"
    )


def run(options: argparse.Namespace) -> int:
    from hwmodel.commands.calibration.programs import ProfiledProgram  # which the other commands need not wait for

    chip, keys = load_chip(options.chip), options.fit or FREE
    unknowns(chip, keys)
    programs, tables = options.files[::2], options.files[1::2]
    if len(programs) != len(tables) or any(name.lower().endswith(".csv") for name in programs):
        raise ConfigError("calibrate takes pairs of files: each program, followed by the profiler's files for it")
    if options.out.exists() or not options.out.parent.is_dir():
        raise OutputError(f"--out must be a new file in a folder that exists, but is {options.out}")
    profiled = [
        ProfiledProgram(program, Path(table).expanduser(), chip, options.l2, options.timing_only)
        for program, table in zip(programs, tables, strict=True)
    ]
    measurements = [measurement for program in profiled for measurement in program.measurements()]
    values = fit(chip, measurements, keys)
    write_chip(options.out, options.chip, values, f"fitted: {', '.join(dict.fromkeys(programs))}")
    before, after = errors(chip, measurements), errors(load_chip(chip, values), measurements)
    width = max(len(name) for name in [*values, *(each.name for each in measurements)])
    lines = [f"{'':{width}}  measured us  error before    after"]
    for each, old, new in zip(measurements, before, after, strict=True):
        lines.append(f"{each.name:{width}}  {each.measured:11,.2f}  {old:+12.1%}  {new:+7.1%}")
    figures = chip_figures(chip)
    for key, value in values.items():
        lines.append(f"{key:{width}}  {figures[key].value:g} -> {value:g} {figures[key].unit}")
    lines += [line for program in profiled for note in program.notes for line in wrapped(f"note: {note}")]
    if len(values) > len(measurements):
        lines.append(
            "There are fewer launches than changed figures, so others would fit as well: add programs, or use --fit."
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
