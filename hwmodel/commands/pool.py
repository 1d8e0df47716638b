"""Runs each task in a fork of this process: imports are paid for once, and a hang or a crash costs one task.

No library does all that this must. Pebble leaves a task's own children running after a timeout, and the task too if
the parent is killed. In loky and concurrent.futures a task has no time limit, and a crash fails the others.
"""

import math
import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

_LAST_WORDS = 200  # bytes of a dead task's output to quote
_ALARM_DELAY = 5  # seconds past the timeout


class TimedOut:
    pass


class Crashed(NamedTuple):
    exit_code: int  # negative for a signal
    last_line: str  # that it printed


class Ended(NamedTuple):
    number: int  # of the task
    result: Any  # what it returned, or TimedOut or Crashed
    seconds: float


def run_forked(
    tasks: Iterable[Callable[[], object]], jobs: int, timeout: float, client: Connection | None = None
) -> Generator[Ended, None, None]:
    """In the order in which they end. Only results are pickled, and what a task prints is discarded.

    Closing the generator kills the tasks that still run. So does a `client` that hangs up, and EOFError is raised.
    Threads do not survive a fork, so a process that may have some should start a fresh interpreter to call this.
    """
    waiting, clients = enumerate(tasks), [client] if client else []
    running: dict[int, _Fork] = {}
    try:
        while True:
            for number, task in islice(waiting, jobs - len(running)):
                running[number] = _Fork(task, timeout, clients)
            if not running:
                return
            deadline = min(fork.started for fork in running.values()) + timeout
            ready = wait([*clients, *(fork.receiver for fork in running.values())], deadline - time.monotonic())
            if client in ready:
                raise EOFError
            for number, fork in list(running.items()):
                seconds = time.monotonic() - fork.started
                if fork.receiver in ready or seconds >= timeout:
                    result = fork.result()
                    running.pop(number).close()
                    yield Ended(number, result, seconds)
    finally:
        for fork in running.values():
            fork.close()


class _Fork:
    """It leads a process group, so that whatever the task starts ends with it."""

    def __init__(self, task: Callable[[], object], timeout: float, unshared: list[Connection]) -> None:
        self.receiver, sender = multiprocessing.Pipe(duplex=False)
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = multiprocessing.get_context("fork").Process(
            target=self._run, args=(task, timeout, unshared, sender)
        )
        with sender:
            self._process.start()
        self.started = time.monotonic()

    def result(self) -> object:
        if not self.receiver.poll():
            return TimedOut()
        with suppress(EOFError, OSError):
            return self.receiver.recv()
        self._process.join(1)
        self._kill()
        self._output.seek(max(0, os.fstat(self._output.fileno()).st_size - _LAST_WORDS))
        last_line = self._output.read().decode(errors="replace").strip().rpartition("\n")[2]
        return Crashed(self._process.exitcode or 0, last_line)

    def close(self) -> None:
        self._kill()
        self.receiver.close()
        self._output.close()

    def _kill(self) -> None:
        assert self._process.pid
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()  # it may not have made its group yet
        self._process.join()

    def _run(self, task: Callable[[], object], timeout: float, unshared: list[Connection], sender: Connection) -> None:
        os.setpgid(0, 0)
        for connection in unshared:
            connection.close()
        for stream in (1, 2):
            os.dup2(self._output.fileno(), stream)
        threading.Thread(target=_end_with_parent, daemon=True).start()
        signal.alarm(math.ceil(timeout) + _ALARM_DELAY)  # for an orphan whose native code never lets that thread run
        sender.send(task())


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.killpg(0, signal.SIGKILL)
