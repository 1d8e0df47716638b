"""Scores the model against published measurements."""

import argparse
from pathlib import Path

from scoring import report, write_csv
from vector_cases import score_vector_cases

from hwmodel.chip import DEFAULT_CHIP, ConfigError, load_chip


def main() -> None:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("cases", type=Path, metavar="CASES.yaml")
    shared.add_argument("--csv", type=Path, metavar="OUT", help="write the columns id, measured and predicted")
    shared.add_argument("--chip", default=DEFAULT_CHIP, metavar="NAME|FILE")
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = parser.add_subparsers(dest="kind", required=True)
    vector = kinds.add_parser("vector", parents=[shared], help="vector functions, written as in cases/vector.yaml")
    vector.set_defaults(score=score_vector_cases)
    args = parser.parse_args()
    try:
        scores = args.score(args.cases, load_chip(args.chip))
        print(report(scores))
        if args.csv:
            if args.csv.exists() and args.csv.samefile(args.cases):
                raise ConfigError(f"--csv would overwrite the cases in {args.cases}")
            write_csv(scores, args.csv)
    except (ConfigError, OSError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
