"""Runs the complete programs of the PyPTO Pro manual and the vendor's on-device tests, unedited, on the model.

A case passes only if it launched a kernel or expected an error. The exit status is 1 if any did not pass.
"""

import argparse
import dataclasses
import json
import os
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import hwmodel
from conformance.cases import MANUAL, TESTS, manual_programs, not_applicable, with_test_cases
from conformance.running import Case, Result, run_cases

_TITLES = {"manual": "Programs of the manual", "tests": "Test cases", "kernels": "Kernels of one test, each by itself"}
_SLOWEST = 10


def main() -> int:
    parser = _parser()
    args = parser.parse_args()
    for part in (MANUAL, TESTS):
        if not (args.checkout / part).is_dir():
            parser.error(f"{args.checkout} is not a checkout of PyPTO: it has no {part}")
    if args.jobs < 1 or not 0 < args.timeout < 1e6:
        parser.error("--jobs must be at least 1, and --timeout between 0 and 1,000,000 seconds")
    if args.json and (args.json.is_dir() or not os.access(args.json.parent, os.W_OK)):
        parser.error(f"--json cannot write to {args.json}")

    results = _run(args)
    if not results:
        parser.error("no case is selected")
    if args.json:
        cases = [dataclasses.asdict(result) for result in results]
        document = {"version": hwmodel.__version__, "cases": cases, "not_applicable": not_applicable()}
        args.json.write_text(json.dumps(document, indent=1) + "\n")
    sections = [_failures(results), _findings(results, args.findings), _slowest(results), *_scores(results)]
    print("\n\n".join("\n".join(section) for section in sections if len(section) > 1))
    return int(any(result.outcome != "passed" for result in results))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, metavar="PYPTO_CHECKOUT", help="it is only read")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="cases at a time (default: %(default)s)")
    parser.add_argument("--timeout", type=float, default=3600, metavar="SECONDS", help="per case (default: 3600)")
    for option, verb in (("--only", "run only"), ("--skip", "leave out")):
        text = f"{verb} the cases whose name holds this, such as manual/ or simt/ (may be repeated)"
        parser.add_argument(option, action="append", default=[], metavar="SUBSTRING", help=text)
    parser.add_argument("--findings", action="store_true", help="list the findings, besides counting them")
    parser.add_argument("--json", type=Path, metavar="OUT", help="write every case's outcome, seconds and findings")
    return parser


def _run(args: argparse.Namespace) -> list[Result]:
    results: list[Result] = []

    def selected(case: Case) -> bool:
        return any(part in case.name for part in args.only or [""]) and not any(part in case.name for part in args.skip)

    def run(tests: list[Case]) -> None:
        cases = list(filter(selected, [*manual_programs(args.checkout, root), *tests]))
        order = {case.name: index for index, case in enumerate(cases)}
        with closing(run_cases(cases, args.jobs, args.timeout, root)) as arriving:
            shown = tqdm(arriving, total=len(cases), unit="case", leave=False, disable=None)
            results.extend(sorted(shown, key=lambda result: order[result.name]))

    # Threads do not survive a fork, and one each keeps the cases' times comparable.
    tqdm.monitor_interval = 0
    torch.set_num_threads(1)
    torch.testing.assert_close(0, 0)  # its first call imports much of torch
    hwmodel.install()
    with tempfile.TemporaryDirectory(prefix="conformance-") as directory, threadpool_limits(1):
        root = Path(directory).resolve()
        with_test_cases(args.checkout, root, run)
    return results


def _failures(results: list[Result]) -> list[str]:
    failed = [result for result in results if result.outcome != "passed"]
    return ["Not passed", *(f"  {result.name}\n    {result.outcome}: {result.cause}" for result in failed)]


def _findings(results: list[Result], listed: bool) -> list[str]:
    by_kind: dict[str, list[tuple[str, dict]]] = {}
    for result in results:
        for finding in result.findings if result.suite != "kernels" else ():  # the whole test has reported those
            by_kind.setdefault(f"{finding['severity']} [{finding['kind']}]", []).append((result.name, finding))
    lines = ["Findings"]
    for kind, found in sorted(by_kind.items()):
        lines.append(f"  {kind}: {len(found)} in {len({name for name, _ in found})} cases")
        if listed:
            lines += [f"    {name}\n      {one['message']} ({', '.join(one['lines'])})" for name, one in found]
    return lines


def _slowest(results: list[Result]) -> list[str]:
    slowest = sorted(results, key=lambda result: -result.seconds)[:_SLOWEST]
    total = sum(result.seconds for result in results)
    return [f"Slowest, of {total:.0f} s in all", *(f"  {result.seconds:6.1f} s  {result.name}" for result in slowest)]


def _scores(results: list[Result]) -> list[list[str]]:
    sections = []
    for suite, title in _TITLES.items():
        ran = Counter(result.directory for result in results if result.suite == suite)
        passed = Counter(result.directory for result in results if (result.suite, result.outcome) == (suite, "passed"))
        rows = [f"  {passed[directory]:4} of {ran[directory]:<4} {directory}" for directory in sorted(ran)]
        sections.append([f"{title}: {passed.total()} of {ran.total()} pass", *rows])
    return sections
