"""`hwmodel sweep`."""

import argparse
from pathlib import Path

from hwmodel.report.launch import named_folder
from hwmodel.report.text.words import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sweep", metavar="SWEEP.yaml")
    parser.add_argument("--out", metavar="DIR", help="the folder to write to and resume from (default: out/SWEEP)")
    parser.add_argument("--jobs", type=int, metavar="N", help="points to run at once (default: one per processor)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the points on this Dask scheduler's workers")


def run(options: argparse.Namespace) -> int:
    """Return 0 if some point of each case is ok, and otherwise 1. Bad input raises a ConfigError or an OutputError."""
    from hwmodel.commands.sweep.driver import carry_out
    from hwmodel.commands.sweep.results.display import as_text
    from hwmodel.commands.sweep.spec.reading import read_sweep

    sweep = read_sweep(options.sweep)
    folder = Path("out", Path(options.sweep).stem) if options.out is None else named_folder(options.out)
    table = carry_out(sweep, folder, options.jobs, options.scheduler)
    print(printable(as_text(table) + f"\nSaved to {folder}" * table.is_saved))
    return 0 if all(case.best for case in table.by_case().values()) else 1
