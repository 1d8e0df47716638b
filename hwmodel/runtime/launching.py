"""A whole launch, with the options in force."""

import dataclasses
import gc
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from hwmodel.base.findings import Finding, KernelError
from hwmodel.base.language import Language
from hwmodel.check.checker import Checker
from hwmodel.chip import chip_digest
from hwmodel.host.listeners import announce
from hwmodel.host.queue import History, submit
from hwmodel.machine.chip import Machine
from hwmodel.machine.skipped import SkippedWrites
from hwmodel.machine.tape import Feed, KernelKind
from hwmodel.report.launch import Launch
from hwmodel.runtime import deadline, session
from hwmodel.runtime.bodies import Bodies, Body
from hwmodel.runtime.progress import LaunchProgress
from hwmodel.runtime.reuse import Memory, run_or_reuse
from hwmodel.runtime.stream import Grid
from hwmodel.runtime.tensors import Tensors
from hwmodel.timing.l2 import L2Cache
from hwmodel.trace.record import Record

_MAY_OVERLAP = "On the chip this launch could overlap one on another stream. The checker did not compare the two."
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_NO_LANGUAGE = Language()


def launch(
    name: str,
    kind: KernelKind,
    blocks: int,
    tensors: Tensors,
    body: Body,
    findings: Sequence[Finding] = (),
    *,
    language: Language = _NO_LANGUAGE,
    stream: object = None,
    check: bool = False,
    code: Hashable = None,
    sub_blocks: int = 2,
    released_ub: int = 0,
) -> Launch:
    """Call `body` once for every sub-core of every block.

    `findings` are those that are known before the cores start. With `check`, the checker is always on.
    `code` tells apart the binaries that the chip would have for one name, since L2 keeps each.
    The last two are as in `Grid`.
    """

    def run(blocks: int) -> Launch:
        settings = session.current()
        grid = Grid(kind, blocks, settings.timing_only, settings.max_steps, sub_blocks, released_ub)
        return _Task(name, code, grid, tensors, findings, language, check).run(body)

    return submit(kind, blocks, run, stream, sub_blocks)


class _Task:
    def __init__(
        self,
        name: str,
        code: Hashable,
        grid: Grid,
        tensors: Tensors,
        findings: Sequence[Finding],
        language: Language,
        check: bool,
    ) -> None:
        self._name = name
        self._tensors = tensors
        self._findings = findings
        self._language = language
        self._settings = settings = session.current()
        self._checks = check or settings.check
        self._grid = grid
        skipped = SkippedWrites(settings.uncomputed, tensors.buffers) if settings.timing_only else None
        self._memory = Memory(tensors.buffers, settings.warm_l2 or L2Cache(settings.chip.l2), skipped)
        self._code = name, code
        self._has_code = self._code in self._memory.l2.codes
        self._error: KernelError | None = None

    def run(self, body: Body) -> Launch:
        deadline.check(0)
        bodies = Bodies(self._settings.chip, self._grid, body)
        try:
            with _rare_collections():
                record = run_or_reuse(self._key(), self._has_code, bodies, self._memory, self._simulate)
            record.l2_unwritten = self._memory.l2.unwritten
        finally:
            bodies.abandon()
            self._leave_memory()
        if self._checks and History.unordered == History.launches:
            record = dataclasses.replace(record, notes=[*record.notes, _MAY_OVERLAP])
        done = announce(record)
        deadline.spend(done.time_us)
        if self._error:
            raise self._error
        return done

    def _key(self) -> Hashable:
        settings, grid = self._settings, self._grid
        options = settings.timing_only, self._checks, settings.max_steps, settings.max_events, self._language
        chip = settings.chip.name, chip_digest(settings.chip)
        return (
            self._name,
            grid.kind,
            grid.blocks,
            grid.sub_blocks,
            self._tensors.layout,
            chip,
            options,
            repr(self._findings),
        )

    def _simulate(self, feed: Feed) -> Record:
        grid, progress = self._grid, LaunchProgress(self._name, self._grid.blocks)
        _, l2, skipped = self._memory
        chip = self._settings.chip

        def tick(blocks_done: int, instructions: int, cycle: int) -> None:
            deadline.check((cycle + chip.overhead(grid.blocks)) / chip.clock)
            progress(blocks_done, instructions, cycle)

        machine = Machine(
            self._settings,
            grid.kind,
            grid.blocks,
            l2,
            skipped,
            self._language,
            tick,
            grid.sub_blocks,
            self._has_code,
        )
        for number, each in enumerate(self._findings):
            line, *others = each.lines
            machine.shared.warn(each.kind, each.message, line, str(number), others, each.severity, each.fixes)
        with ExitStack() as stack:
            stack.callback(progress.close)
            if grid.kind != "vector":  # tiles are small: waking further threads costs more than the product does
                stack.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
            try:
                machine.run(feed, Checker(machine) if self._checks else None)
            except KernelError as error:
                self._error = error
        record = machine.record(self._name)
        record.l2_inherited = machine.shared.costs.memory.inherited
        record.shapes = self._tensors.shapes
        record.findings += self._error.findings if self._error else []
        for finding in record.findings:
            self._language.reword(finding)
        return record

    def _leave_memory(self) -> None:
        self._memory.l2.end_launch()
        self._memory.l2.codes.add(self._code)
        if self._memory.skipped:
            self._memory.skipped.end_launch()
        for buffer in self._memory.tensors:
            buffer.accesses = None
            if buffer.allocation and (self._memory.skipped or not self._checks):
                buffer.allocation.written = None  # nothing has followed this launch's writes


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Tapes and queues hold many short-lived objects, which the collector would otherwise scan again and again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(max(thresholds[0], _OBJECTS_BETWEEN_COLLECTIONS), *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
