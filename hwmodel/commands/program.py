"""Runs a user's program on the model, and reports how it went."""

import os
import sys
import sysconfig
import traceback
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from hwmodel.api import simulate
from hwmodel.base.findings import Fault, Finding, KernelError, located
from hwmodel.commands.exits import MainFailed, leaves_early
from hwmodel.frontends.ascendc.building.errors import CompileError
from hwmodel.frontends.pypto.running.context import PACKAGE_DIRECTORY
from hwmodel.host.listeners import listening
from hwmodel.host.value_checks import fails_with_any_values
from hwmodel.report.files.runs import Course
from hwmodel.report.launch import Launch
from hwmodel.report.text.narration import Narration
from hwmodel.report.text.summary import summary_text
from hwmodel.report.text.words import printable
from hwmodel.runtime import session

_LIBRARIES = tuple(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib"))
_FOR_LACK_OF_VALUES = (
    ", so any later launches are missing.\n"
    "  Under --timing-only values are not computed, and a check of them fails: leave it out, by a macro or an argument."
)


class Outcome(Enum):
    PASSED = auto()
    CUT_SHORT = auto()  # by an assertion or an exit that may have come only for lack of values
    FAILED = auto()
    INTERRUPTED = auto()


class Result(NamedTuple):
    outcome: Outcome
    launches: list[Launch]
    course: Course
    faults: int  # different ones, and not counting advice
    status: int  # with which an Ascend C program ended by itself. A negative one is a signal


def execute(program: Callable[[], None], options: Mapping[str, Any]) -> Result:
    """`options` are those of `simulate`. Print the launches as they end, the reason for a failure, and the total."""
    narration, outcome, stopped, status = Narration(summary_text), Outcome.PASSED, None, 0
    telling = listening(lambda launch: _print(narration.launch(launch._record), end="\n\n"))
    with telling, simulate(**options) as run:
        l2 = "warm" if session.current().warm_l2 else "cold"
        try:
            program()
        except BaseException as error:
            lacks_values = session.current().timing_only and any(each._record.timing_only for each in run.launches[-1:])
            outcome = _report(error, narration.last_told, lacks_values)
            stopped = None if outcome is Outcome.PASSED else _where_and_why(error)
            status = error.status if isinstance(error, MainFailed) else 0
    course = Course(stopped, len(run.skipped_checks), l2)
    if run.launches:
        _print(narration.ending(course))
    elif outcome is Outcome.PASSED:
        _say("the program launched no kernel")
    return Result(outcome, run.launches, course, narration.faults.serious, status)


def discard_output() -> None:
    """For when the reader has left, as `head` does."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


def _print(text: str, end: str = "\n") -> None:
    try:
        if text:
            print(printable(text), end=end, flush=True)
    except BrokenPipeError:  # this is no fault of the program's, and its run may still have to be saved
        discard_output()


def _report(error: BaseException, just_printed: list[Finding], lacks_values: bool) -> Outcome:
    if isinstance(error, KeyboardInterrupt):
        return Outcome.INTERRUPTED
    if isinstance(error, SystemExit):
        if error.code in (None, 0) and lacks_values and leaves_early(_own_places(error)):
            _say(f"the program exited early{_place(error)}, perhaps for lack of values, so launches may be missing")
            return Outcome.CUT_SHORT
        if error.code in (None, 0):
            return Outcome.PASSED
        _say(f"the program exited with {error.code!r}")
    elif isinstance(error, AssertionError) and lacks_values and not fails_with_any_values(error):
        _say(
            f"the program stopped at a failed check{_place(error)}, so any later launches are missing.\n"
            "  Under --timing-only values are not computed, and only numpy.testing and torch.testing are skipped."
        )
        return Outcome.CUT_SHORT
    elif isinstance(error, MainFailed):
        _say(str(error) + _FOR_LACK_OF_VALUES * (lacks_values and error.status > 0))
    elif isinstance(error, CompileError):
        _say(f"the program does not compile{_place(error)}:\n{error}")
    elif isinstance(error, KernelError):
        in_summary = all(finding in just_printed for finding in error.findings)
        _say("the program stopped at the error above" if in_summary and _one_reader() else str(error))
    else:
        report = traceback.TracebackException.from_exception(error)
        _drop_our_frames(report)
        if isinstance(error, Fault) and report.stack:
            _say(str(located(error, f"{report.stack[-1].filename}:{report.stack[-1].lineno}")))
        else:
            print(*report.format(), sep="", end="", file=sys.stderr)
    return Outcome.FAILED


def _where_and_why(error: BaseException) -> str:
    if isinstance(error, MainFailed):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        why = "was interrupted"
    elif isinstance(error, SystemExit):
        why = f"exited with {error.code!r}" if error.code else "exited early"
    elif isinstance(error, CompileError):
        why = "does not compile"
    elif isinstance(error, AssertionError):
        why = "stopped at a failed check"
    elif isinstance(error, KernelError | Fault):
        why = "stopped at a kernel's error"
    else:
        why = f"raised {type(error).__name__}"
    return f"the program {why}{_place(error)}"


def _place(error: BaseException) -> str:
    """The innermost line of the user's own code, in brackets."""
    return "".join(f" ({path}:{line})" for path, line in _own_places(error)[-1:])


def _own_places(error: BaseException) -> list[tuple[str, int]]:
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 0))
    return [(path, line) for path, line in places if not _is_ours(path) and not path.startswith((*_LIBRARIES, "<"))]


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
