"""The process that runs points. It forks for each, so no point sees what another did, and a crash costs only one."""

import importlib
import math
import random
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from hwmodel.api import simulate
from hwmodel.chip import Chip, chip_digest
from hwmodel.commands.exits import how_it_ended
from hwmodel.commands.pool import Crashed, TimedOut, run_forked
from hwmodel.commands.sweep.point.figures import Count
from hwmodel.commands.sweep.point.inputs import LIBRARIES, states
from hwmodel.commands.sweep.point.outcome import Outcome, judge
from hwmodel.commands.sweep.point.watch import watch_inputs
from hwmodel.commands.sweep.program.function import Program
from hwmodel.commands.sweep.program.parcel import Parcel
from hwmodel.commands.sweep.program.sources import model_digest
from hwmodel.runtime.deadline import stopping_after

_SLOW_IMPORTS = {"torch": "torch", "torch_npu": "torch", "pytest": "pytest"}  # loaded once, before the forks


@dataclass
class Task:
    program: Program
    values: dict[str, Parcel]
    chip: Chip
    options: dict[str, Any]  # for simulate()
    count: Count
    timeout: float
    model: str  # the digest of the hwmodel that the sweep was started with
    limit_us: float = math.inf  # past which the point is stopped as beaten
    records_within_us: float = math.inf  # a slower point sends none, since they are large


def serve(descriptor: int) -> None:
    """Answer each task on the connection with its outcome, until the other end closes it or dies."""
    sweep, model, libraries = Connection(descriptor), model_digest(), states([LIBRARIES], {})
    with suppress(EOFError, ConnectionError):
        while True:
            task = sweep.recv()
            if task.model == model:
                _preload(task.program.sources.imported)
                outcome = _supervise(task, sweep)
                outcome.inputs |= libraries
                sweep.send(outcome)
            else:
                sweep.send(Outcome("error", "the worker's hwmodel differs from the one that started the sweep"))


def _preload(imported: Iterable[str]) -> None:
    for name in _SLOW_IMPORTS.keys() & imported:
        with suppress(Exception):  # the point's own import reports it, with the user's line
            importlib.import_module(_SLOW_IMPORTS[name])


def _supervise(task: Task, sweep: Connection) -> Outcome:
    """The sweep sends nothing while a point runs, so its connection is ready only if it has gone."""
    (ended,) = run_forked([partial(_run, task)], 1, task.timeout, sweep)
    match ended.result:
        case TimedOut():
            return Outcome("error", f"timed out after {task.timeout:g} s; the sweep's `timeout` sets this limit")
        case Crashed(exit_code, last):
            return Outcome("error", f"its process {how_it_ended(exit_code)}" + f" after printing: {last}" * bool(last))
    return ended.result


def _run(task: Task) -> Outcome:
    sys.dont_write_bytecode = True
    seed_generators()
    with simulate(task.chip, **task.options) as run, stopping_after(task.limit_us) as deadline:
        inputs, error = watch_inputs(task.program.sources.imported), None
        try:
            task.program.call({name: parcel.open() for name, parcel in task.values.items()})
        except BaseException as raised:  # pytest's skip and fail are not Exceptions
            error = raised
        read = dict(inputs)
    records = [launch._record for launch in run.launches]
    outcome = (
        Outcome("beaten") if deadline.has_passed else judge(records, error, task.options["timing_only"], task.count)
    )
    if outcome.time_us > task.records_within_us:
        outcome.records = []
    outcome.inputs, outcome.skipped_checks, asked = read, len(run.skipped_checks), chip_digest(task.chip)
    if other := next((record.chip.name for record in records if record.chip.digest != asked), None):
        outcome.reason += "; " * bool(outcome.reason) + f"the program chose its own chip, {other}"
    return outcome


def seed_generators() -> None:
    """So that a program that seeds nothing gets the same data at every point, on any worker."""
    random.seed(0)
    np.random.seed(0)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(0)
