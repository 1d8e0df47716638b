"""Runs each case in a fork of this process, so that imports are paid for once and a hang or crash costs one case."""

import dataclasses
import gc
import multiprocessing
import os
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pytest
import torch

import hwmodel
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


class _Running(NamedTuple):
    case: Case
    process: BaseProcess
    started: float


def run_cases(cases: Iterable[Case], jobs: int, timeout: float, root: Path) -> Iterator[Result]:
    """Results in the order in which they arrive. Cases run in `root`, and paths are given relative to it."""
    fork, waiting = multiprocessing.get_context("fork"), deque(cases)
    running: dict[Connection, _Running] = {}
    gc.freeze()  # or each child's collector would copy all of torch's pages
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                case, (receiver, sender) = waiting.popleft(), fork.Pipe(duplex=False)
                process = fork.Process(target=_child, args=(case, root, sender))
                process.start()
                sender.close()
                running[receiver] = _Running(case, process, time.monotonic())
            first_start = min(job.started for job in running.values())
            ready = wait(list(running), max(0, first_start + timeout - time.monotonic()))
            for receiver, job in list(running.items()):
                if receiver in ready or time.monotonic() >= job.started + timeout:
                    yield _collect(receiver, running.pop(receiver), timeout)
    finally:
        for job in running.values():
            job.process.kill()
            job.process.join()


def _collect(receiver: Connection, job: _Running, timeout: float) -> Result:
    seconds = time.monotonic() - job.started
    with receiver:
        try:
            result = receiver.recv() if receiver.poll() else Result(*job.case[:3], "timeout", f"over {timeout:g} s")
        except EOFError:
            job.process.join()
            result = Result(*job.case[:3], "crashed", f"the process ended with status {job.process.exitcode}")
    job.process.kill()
    job.process.join()
    return dataclasses.replace(result, seconds=round(seconds, 3))


def _child(case: Case, root: Path, sender: Connection) -> None:
    os.chdir(root)
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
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
    sender.send(result)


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
