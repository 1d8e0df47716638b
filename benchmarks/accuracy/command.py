"""Scores the model against published measurements."""

import argparse
import re
from pathlib import Path

from accuracy.scoring import Score, report, table, write_csv
from accuracy.silicon.cases import Case, read_cases
from accuracy.silicon.fit import Fit
from accuracy.silicon.predict import busiest_pipes, core_scores, pipe_scores, ranges, rankings, run_cases, score, tally
from accuracy.vector.cases import score_vector_cases
from hwmodel.chip import DEFAULT_CHIP, Chip, ConfigError, load_chip
from hwmodel.commands.calibration.command import write_chip
from hwmodel.report.launch import OutputError


def vector(args: argparse.Namespace, chip: Chip) -> list[Score]:
    scores = score_vector_cases(args.cases, chip)
    print(report(scores))
    return scores


def silicon(args: argparse.Namespace, chip: Chip) -> list[Score]:
    runs = run_cases(_chosen(args, scored=not args.unscored), chip)
    scores = [score(case, result.time_us)._replace(scored=True) for case, result in runs]
    pipes, pairs = tally("busiest pipe", busiest_pipes(runs)), tally("pairs in order", rankings(runs))
    tables = table("core's time", core_scores(runs)), table("pipe's time", pipe_scores(runs))
    print("", *filter(None, [report(scores), *tables]), f"{pipes}\n{pairs}", sep="\n\n")
    if args.plot and scores:
        from accuracy.plot import plot

        plot(scores, args.plot)
    return scores


def calibrate(args: argparse.Namespace, chip: Chip) -> list[Score]:
    cases = _chosen(args, scored=True)
    fit = Fit(cases, chip)
    write_chip(args.out, args.chip, fit.values(), f"fitted: {args.cases.name}")
    print(f"fitted: {fit.values()}")
    runs = fit.left_out(cases) if args.leave_out else []
    scores = [score(case, result.time_us) for case, result in runs]
    print(report(scores), *ranges(runs), sep="\n")
    return scores


def _chosen(args: argparse.Namespace, scored: bool) -> list[Case]:
    cases = [case for case in read_cases(args.cases) if case.scored == scored]
    if not (chosen := [case for case in cases if re.search(args.only, case.id)]):
        raise ConfigError(f"{args.cases} has no such case")
    return chosen


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("cases", type=Path, metavar="CASES.yaml")
    shared.add_argument("--csv", type=Path, metavar="OUT", help="write the columns id, measured and predicted")
    shared.add_argument("--chip", default=DEFAULT_CHIP, metavar="NAME|FILE")
    kernels = argparse.ArgumentParser(add_help=False, parents=[shared])
    kernels.add_argument("--only", default="", metavar="REGEX", help="take the cases whose id has a match")
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = parser.add_subparsers(dest="kind", required=True)
    kind = kinds.add_parser("vector", parents=[shared], help="vector functions, written as in cases/vector.yaml")
    kind.set_defaults(run=vector)
    kind = kinds.add_parser("silicon", parents=[kernels], help="whole kernels, written as in cases/silicon.yaml")
    kind.set_defaults(run=silicon)
    kind.add_argument("--unscored", action="store_true", help="take the approximate and suspect cases instead")
    kind.add_argument("--plot", type=Path, metavar="OUT.png")
    kind = kinds.add_parser("calibrate", parents=[kernels], help="fit the chip's free figures to whole kernels")
    kind.set_defaults(run=calibrate)
    kind.add_argument("--out", type=Path, required=True, metavar="CHIP.yaml")
    kind.add_argument("--leave-out", action="store_true", help="score each family on a fit to the others")
    return parser


def main(arguments: list[str] | None = None) -> None:
    parser = _parser()
    args = parser.parse_args(arguments)
    try:
        if args.kind == "calibrate" and args.csv and not args.leave_out:
            raise ConfigError("--csv takes the predictions of --leave-out")
        for option in ("csv", "plot", "out"):
            if (path := getattr(args, option, None)) and path.exists() and path.samefile(args.cases):
                raise ConfigError(f"--{option} would overwrite the cases in {args.cases}")
        scores = args.run(args, load_chip(args.chip))
        if args.csv:
            write_csv(scores, args.csv)
    except (ConfigError, OutputError, OSError, re.error) as error:
        parser.exit(2, f"error: {error}\n")
