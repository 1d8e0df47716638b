"""Where points run: on worker processes of this machine, or on those that a Dask cluster's workers start."""

import multiprocessing
import os
import socket
import subprocess
import sys
import threading
import uuid
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from hwmodel.base.yamlfile import ConfigError
from hwmodel.commands.exits import how_it_ended
from hwmodel.commands.sweep.point.inputs import Inputs, states
from hwmodel.commands.sweep.point.outcome import Outcome
from hwmodel.commands.sweep.point.worker import Task

IN_WORKER = "HWMODEL_SWEEP_WORKER"
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_GRACE_SECONDS = 3


class Workers(NamedTuple):
    submit: Callable[[Task], "Future[Outcome]"]
    look_up: Callable[[Collection[str]], Inputs]  # the state in which a point would find these inputs


def _environment() -> dict[str, str]:
    search_path = os.pathsep.join(map(os.path.abspath, sys.path))
    settings = dict.fromkeys((*_ONE_THREAD, IN_WORKER), "1") | {"PYTHONHASHSEED": "0", "PYTHONPATH": search_path}
    return os.environ | settings | {"PYTHONOPTIMIZE": ""}  # checks are often assert statements


def _look_up(names: Collection[str]) -> Inputs:
    return states(names, _environment())


class _Worker:
    """A fresh interpreter. Unlike multiprocessing's, it does not import the user's main script again."""

    def __init__(self) -> None:
        self._connection, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-c",
                    f"from hwmodel.commands.sweep.point.worker import serve; serve({theirs.fileno()})",
                ],
                env=_environment(),
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the sweep, which then hangs up
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, task: Task) -> Outcome:
        try:
            self._connection.send(task)
            return self._connection.recv()
        except (EOFError, OSError):
            return Outcome("error", f"its worker {how_it_ended(self._process.wait())}")

    def hang_up(self) -> None:
        """Closing the connection would not wake a thread that waits on it."""
        with suppress(OSError), socket.socket(fileno=os.dup(self._connection.fileno())) as line:
            line.shutdown(socket.SHUT_RDWR)

    def wait(self) -> None:
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:  # it is still importing
            self._process.kill()
            self._process.wait()


class _Pool:
    """Starts a worker whenever a thread finds none idle."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._started: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._closed = False

    def run(self, task: Task) -> Outcome:
        with self._lock:
            if self._closed:
                return Outcome("error", "the sweep was stopped")
            self._idle = [worker for worker in self._idle if worker.alive]
            if not self._idle:
                self._started.append(_Worker())
                self._idle.append(self._started[-1])
            worker = self._idle.pop()
        outcome = worker.run(task)
        with self._lock:
            self._idle.append(worker)
        return outcome

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._started:
            worker.hang_up()
        for worker in self._started:
            worker.wait()


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    pool = _Pool()
    with ThreadPoolExecutor(jobs) as threads:
        try:
            yield Workers(lambda task: threads.submit(pool.run, task), _look_up)
        finally:
            pool.close()


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise ConfigError("a scheduler needs Dask: pip install 'hwmodel[dask]'") from None
    try:
        get_address_host_port(address)  # a Client that is given a malformed address hangs on exit
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise ConfigError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    sweep = uuid.uuid4().hex
    with client:
        if not client.nthreads():
            print(f"hwmodel: waiting for the scheduler at {address} to get a worker", file=sys.stderr)
        executor = client.get_executor(pure=False)

        def submit(task: Task) -> "Future[Outcome]":
            if client.status != "running":
                raise ConfigError(f"lost the Dask scheduler at {address!r}; the points that finished are saved")
            return executor.submit(_run_on_dask, sweep, task)

        def look_up(names: Collection[str]) -> Inputs:
            try:
                return executor.submit(_look_up, names).result()
            except Exception:  # such as a worker that lacks hwmodel, which the points will report
                return {}

        try:
            yield Workers(submit, look_up)
        finally:
            with suppress(Exception):  # the cluster may have gone, which Dask reports in several ways
                executor.shutdown(wait=False)
                client.run(_close_on_dask, sweep, on_error="ignore")


_dask_pools: dict[str, _Pool] = {}  # in a Dask worker, by sweep


def _run_on_dask(sweep: str, task: Task) -> Outcome:
    return _dask_pools.setdefault(sweep, _Pool()).run(task)


def _close_on_dask(sweep: str) -> None:
    if pool := _dask_pools.pop(sweep, None):
        pool.close()
