"""Runs a user's program as `python PROGRAM.py` would, on the model, and reports how it went."""

import os
import runpy
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from typing import Any

from hwmodel import session
from hwmodel.api import simulate
from hwmodel.chip import ConfigError
from hwmodel.findings import Fault, KernelError, located
from hwmodel.launch import Launch
from hwmodel.pypto.context import PACKAGE_DIRECTORY


class Outcome(Enum):
    PASSED = auto()
    FAILED = auto()
    INTERRUPTED = auto()


def run_program(path: str, arguments: Sequence[str], options: Mapping[str, Any]) -> tuple[Outcome, list[Launch]]:
    """`options` are those of `simulate`. Print a summary after each launch, and the reason if the program fails."""
    if not os.path.isfile(path):
        raise ConfigError(f"{path}: there is no such program file")
    with session.listening(_print_summary), simulate(**options) as run, _as_main(path, arguments):
        try:
            runpy.run_path(path, run_name="__main__")
            outcome = Outcome.PASSED
        except BaseException as error:
            outcome = _report(error, run.launches, session.current().timing_only)
    if outcome is Outcome.PASSED and not run.launches:
        _say("the program launched no kernel")
    return outcome, run.launches


def discard_output() -> None:
    """For when the reader has left, as `head` does."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


def _print_summary(launch: Launch) -> None:
    try:
        print(launch.summary(), end="\n\n", flush=True)
    except BrokenPipeError:  # this is no fault of the program's, and its run may still have to be saved
        discard_output()


@contextmanager
def _as_main(path: str, arguments: Sequence[str]) -> Iterator[None]:
    saved = sys.argv, sys.path[:], os.getcwd()
    sys.argv = [path, *arguments]
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    try:
        yield
    finally:
        sys.argv, sys.path[:] = saved[:2]
        os.chdir(saved[2])


def _report(error: BaseException, launches: list[Launch], timing_only: bool) -> Outcome:
    if isinstance(error, KeyboardInterrupt):
        return Outcome.INTERRUPTED
    if isinstance(error, SystemExit):
        if error.code in (None, 0):
            return Outcome.PASSED
        _say(f"the program exited with {error.code!r}")
    elif isinstance(error, AssertionError) and timing_only and launches:
        _say("the program stopped at a failed check, as expected: values are not computed under --timing-only")
        return Outcome.PASSED
    elif isinstance(error, KernelError):
        in_summary = launches and all(finding in launches[-1].findings for finding in error.findings)
        _say("the program stopped at the error above" if in_summary and _one_reader() else str(error))
    else:
        report = traceback.TracebackException.from_exception(error)
        _drop_our_frames(report)
        if isinstance(error, Fault) and report.stack:
            _say(str(located(error, f"{report.stack[-1].filename}:{report.stack[-1].lineno}")))
        else:
            print(*report.format(), sep="", end="", file=sys.stderr)
    return Outcome.FAILED


def _one_reader() -> bool:
    """Whether stdout and stderr lead to one terminal, pipe or file."""
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except (OSError, ValueError):  # closed, or replaced by something that is no file
        return False


def _drop_our_frames(report: traceback.TracebackException | None) -> None:
    while report is not None:
        report.stack = traceback.StackSummary.from_list([each for each in report.stack if not _is_ours(each.filename)])
        report = report.__cause__ or report.__context__


def _is_ours(path: str) -> bool:
    return path.startswith((PACKAGE_DIRECTORY, "<frozen runpy>")) or f"{os.sep}simpy{os.sep}" in path


def _say(message: str) -> None:
    sys.stdout.flush()
    print(f"hwmodel: {message}", file=sys.stderr)
