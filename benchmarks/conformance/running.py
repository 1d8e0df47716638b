"""Runs the cases, each in a process of its own, and says how each went."""

import dataclasses
import gc
import os
import time
import traceback
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pytest
import torch

import hwmodel
from hwmodel.commands.pool import Crashed, TimedOut, run_forked
from hwmodel.host.listeners import listening

Outcome = Literal["passed", "failed", "skipped", "vacuous", "timeout", "crashed"]
Suite = Literal["manual", "tests", "kernels"]


class Case(NamedTuple):
    suite: Suite
    directory: str
    name: str
    run: Callable[[], object]  # fails by raising


@dataclass
class Result:
    suite: Suite
    directory: str
    name: str
    outcome: Outcome
    cause: str = ""
    seconds: float = 0.0
    cpu_seconds: float = 0.0  # of a case that ends by itself
    launches: int = 0
    findings: list[dict[str, Any]] = field(default_factory=list)


def run_cases(cases: Sequence[Case], jobs: int, timeout: float, root: Path) -> Generator[Result, None, None]:
    """Results in the order in which they arrive. Cases run in `root`, and paths are given relative to it."""
    gc.freeze()  # or each child's collector would copy all of torch's pages
    with closing(run_forked([partial(_run, case, root) for case in cases], jobs, timeout)) as endings:
        for number, result, seconds in endings:
            match result:
                case TimedOut():
                    result = Result(*cases[number][:3], "timeout", f"over {timeout:g} s")
                case Crashed(exit_code):
                    result = Result(*cases[number][:3], "crashed", f"the process ended with status {exit_code}")
            yield dataclasses.replace(result, seconds=round(seconds, 3))


def _run(case: Case, root: Path) -> Result:
    os.chdir(root)
    torch.manual_seed(0)
    watch, result = _Watch(root), Result(*case[:3], "passed")
    pytest.raises = watch.raises  # type: ignore[assignment]
    try:
        with listening(watch.launched):
            case.run()
    except pytest.skip.Exception as skip:
        result.outcome, result.cause = "skipped", str(skip)
    except BaseException as error:
        if not (isinstance(error, SystemExit) and not error.code):
            result.outcome, result.cause = "failed", _cause(error, root)
    if result.outcome == "passed" and (reason := watch.why_vacuous()):
        result.outcome, result.cause = "vacuous", reason
    result.launches, result.findings = watch.launches, list(watch.findings.values())
    result.cpu_seconds = round(time.process_time(), 3)
    return result


class _Watch:
    """What a case did with the model. It keeps no launch, since their records can be huge."""

    def __init__(self, root: Path) -> None:
        self.launches = 0
        self.findings: dict[tuple[str, ...], dict[str, Any]] = {}
        self._prefix = f"{root}{os.sep}"
        self._raises = pytest.raises
        self._expectations: list[Any] = []

    def launched(self, launch: hwmodel.Launch) -> None:
        self.launches += all(finding.severity != "error" for finding in launch.findings)
        for finding in launch.findings:
            lines = [line.removeprefix(self._prefix) for line in finding.lines]
            entry = dataclasses.asdict(finding) | {"kernel": launch.kernel, "lines": lines, "count": 0}
            self.findings.setdefault((finding.kind, *lines), entry)["count"] += finding.count

    def raises(self, *arguments: Any, **options: Any) -> Any:
        self._expectations.append(self._raises(*arguments, **options))
        return self._expectations[-1]

    def why_vacuous(self) -> str:
        for expectation in self._expectations:
            error = getattr(expectation, "excinfo", expectation).value
            if "is not modelled" in str(error):
                return f"it expects an error, but got one only for a gap in the model: {str(error).splitlines()[0]}"
        return "" if self.launches or self._expectations else "it neither launched a kernel nor expected an error"


def _cause(error: BaseException, root: Path) -> str:
    """One line: the error, and the last statement of the case that led to it."""
    if isinstance(error, hwmodel.KernelError):
        text = str(error)
    else:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(str(root))]
        place = "".join(f" at {frame.filename}:{frame.lineno}: {frame.line}" for frame in frames[-1:])
        text = f"{type(error).__name__}: {str(error)[:300]}{place}"
    return " ".join(text.replace(f"{root}{os.sep}", "").split())
