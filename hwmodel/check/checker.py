"""The checker: it follows every pipe's tasks, and hands them to the checks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hwmodel.base.layout import FRACTAL_ROWS
from hwmodel.check.accesses import ATOMIC, READ, WRITE, Access, GmAccesses, OnChipAccesses, Use
from hwmodel.check.advice import Lock, Needs
from hwmodel.check.cache import ScalarCache, ScalarCaches
from hwmodel.check.flags import Flags
from hwmodel.check.habits import Habit
from hwmodel.check.order import Order
from hwmodel.check.origins import Origin
from hwmodel.check.races import Race, Races
from hwmodel.check.shapes import Shapes
from hwmodel.check.signalling import Signalling
from hwmodel.check.threads import check_threads
from hwmodel.check.undefined import UndefinedData
from hwmodel.check.vector.calls import VectorCalls, Verdict
from hwmodel.isa.instruction import CubeWork, Pipe, Route, ScalarWork
from hwmodel.isa.memory import Buffer, Extent, Region
from hwmodel.isa.patterns import merge_spans
from hwmodel.isa.simt import ThreadBlock
from hwmodel.isa.vector.program import VectorCall
from hwmodel.machine.chip import Machine
from hwmodel.machine.core import Core
from hwmodel.machine.observer import Observer
from hwmodel.machine.pipe import PipeObserver
from hwmodel.machine.tasks import BARRIER, Job, Prepared, Sync
from hwmodel.trace.log import Names

_NEVER = 1 << 62


class Checker(Observer):
    def __init__(self, machine: Machine) -> None:
        self.shared = shared = machine.shared
        self.block_starts = [0] * machine.pipe_count  # the row at which each agent began its present block
        self.scalar_agents = [0] * machine.pipe_count  # of each agent's core
        self.flags = Flags(shared, self.scalar_agents)
        self.races = Races(shared, self.flags)
        self.caches = ScalarCaches(shared)
        self.signalling = Signalling()
        self.needs = Needs()
        self.undefined = UndefinedData(shared)
        self.vector_calls = VectorCalls(shared)
        self._agents = Names()
        self._shapes = Shapes()
        self._in_gm: list[Buffer] = []

    def pipes_of(self, core: Core) -> list[PipeObserver]:
        orders = {pipe: Order(self._agents[f"{core.name} {pipe}"], len(self.block_starts)) for pipe in core.pipes}
        for order in orders.values():
            self.block_starts[order.agent] = self.shared.log.count
            self.scalar_agents[order.agent] = orders[Pipe.SCALAR].agent
        return [(_ScalarChecker if pipe is Pipe.SCALAR else _PipeChecker)(self, core, pipe, orders) for pipe in orders]

    def watch(self, buffer: Buffer) -> None:
        if buffer.on_chip:
            buffer.accesses = OnChipAccesses(self._shapes)
        else:
            buffer.accesses = GmAccesses(self._shapes)
            self._in_gm.append(buffer)

    def doubt(self, extent: Extent, line: str) -> Origin | None:
        return self.undefined.origin([extent], line)

    def used(self, doubt: object, use: str, line: str) -> None:
        assert isinstance(doubt, Origin)
        self.undefined.report(f"an undefined scalar {use}", line, doubt, is_scalar=True)

    def finish(self) -> None:
        for buffer in self._in_gm:
            buffer.accesses = None  # makes room for the record, which is expanded next
        self.shared.advice = self.needs.advice(self.shared.tiles)
        for race, clock in self.signalling.missed():
            self.races.report(race, clock)
        self.undefined.finish(self.races.explain)
        self.races.finish()
        self.caches.finish()
        self.flags.finish()


class _Store(NamedTuple):
    """A write to GM that is looked up before it happens, so that what it replaces can be kept."""

    region: Region
    access: Access | None
    replaced: np.ndarray | None  # only if another core has written there

    def changed(self) -> np.ndarray:
        """The spans that it gave other values."""
        region = self.region
        starts = region.pattern.offsets()[region.read() != self.replaced] * region.dtype.bits // 8
        return region.address + merge_spans(starts, starts + region.dtype.size)


class _PipeChecker(PipeObserver):
    def __init__(self, checker: Checker, core: Core, pipe: Pipe, orders: dict[Pipe, Order]) -> None:
        self._checker = checker
        self._core = core.name
        self._on_cube = core.place.is_cube
        self._unit = core.pipes[pipe]
        self._order = orders[pipe]
        self._undefined = None if checker.shared.skipped else checker.undefined
        self._safe_fractals = checker.shared.chip.cube.safe_fractals
        self._block_start = checker.shared.log.count
        # This pipe's own rows before this one are done when its next task starts, without any synchronisation.
        self._overtaken_from = _NEVER if pipe in (Pipe.SCALAR, Pipe.VECTOR) else 0
        self._clock_before = self._order.clock  # without what the present task has waited for
        self._verdict: Verdict | None = None  # of a vector function just executed
        self._unproven_locks: tuple[tuple[Lock, int], ...] = ()  # of the present task, with who held each
        self._store: _Store | None = None  # of the present task
        self._last_work = -1  # its row
        self._barrier_line = ""  # of the latest

    def execute(self, prepared: Prepared) -> None:
        instruction, line, habit, undefined = prepared.instruction, prepared.line, prepared.known, self._undefined
        if undefined is None or (habit and habit.defined_at == undefined.incidents):
            instruction.execute()
            return
        incidents = undefined.incidents
        if instruction.reads or instruction.writes:
            undefined.follow_regions(instruction, line)
            if instruction.writes and not instruction.writes[0].buffer.on_chip and not instruction.atomic:
                self._look_up_store(instruction.writes[0], line)
            instruction.execute()
        elif isinstance(instruction, VectorCall):
            try:
                instruction.execute()
            finally:  # an undefined index may be why it failed
                self._verdict = verdict = habit.verdict if habit else self._checker.vector_calls.judge(instruction)
                undefined.follow_call(instruction, verdict.reads, verdict.writes, line)
        else:
            instruction.execute()
            self._checker.shared.report_breaches(instruction, line)  # a cause comes before its effects
            if isinstance(instruction, ThreadBlock):
                undefined.follow_threads(instruction, line)
        if habit and not habit.in_gm:
            habit.defined_at = incidents

    def _look_up_store(self, region: Region, line: str) -> None:
        checker, buffer = self._checker, region.buffer
        if not len(region.spans):
            return
        if buffer.accesses is None:
            checker.watch(buffer)
        access = buffer.accesses.of(region, WRITE, self._order.agent, checker.shared.log.count, line)
        shared = access and any(map(self._is_foreign_write, access.conflicts))
        self._store = _Store(region, access, region.read().copy() if shared else None)

    def synchronised(self, sync: Sync, row: int) -> None:
        order, is_barrier = self._order, sync.role is BARRIER
        self._clock_before = order.clock
        order.start(sync, row, is_barrier, sync.drains)
        if is_barrier:
            self._checker.needs.barrier(sync.line, order.agent, row)
            self._barrier_line = sync.line
        else:
            self._checker.flags.started(sync, row, order, self._unit, self._last_work)

    def worked(self, job: Job, row: int) -> None:
        order, line, prepared = self._order, job.line, job.prepared
        self._clock_before, self._last_work = order.clock, row
        order.start(job, row)
        if line == self._barrier_line:  # one call has made both, so the user cannot remove the barrier
            self._checker.needs.keep(line)
        habit = prepared.known
        if habit and habit.is_kept(job, order, self._overtaken_from):
            if habit.verdict:
                self._checker.vector_calls.report(habit.verdict, row)
            for access in habit.on_chip:
                access.row, access.line = row, line
            for extent, use in habit.in_gm:
                self._access(extent, use, job, row)
        else:
            self._examine(job, row)
        self._store = self._verdict = None
        if type(work := prepared.instruction.work) is CubeWork:
            fractals = (work.m // FRACTAL_ROWS) * (work.n // FRACTAL_ROWS)
            self._overtaken_from = row if fractals < self._safe_fractals else row + 1

    def _examine(self, job: Job, row: int) -> None:
        """Check all about the job, and note what a later one of the same line and instruction need not check again."""
        checker, locks, instruction = self._checker, self._checker.needs.locks, job.prepared.instruction
        habit, recurs = job.prepared.known or Habit(), instruction.is_fixed and self._unit.pipe is not Pipe.SCALAR
        for signal, name in job.waits:
            if signal.blockwise or locks.setdefault(lock := (job.line, name, self._on_cube), False):
                habit.settled_waits.add(name)
            else:
                self._unproven_locks += ((lock, signal.stamp[1]),)
        if instruction.unit_flag:
            checker.races.unit_flag_lines.add(job.line)
        reads: Sequence[Extent]
        writes: Sequence[Extent]
        if isinstance(instruction, VectorCall):
            verdict = self._verdict or habit.verdict or checker.vector_calls.judge(instruction)
            checker.vector_calls.report(verdict, row)
            reads, writes, recurs = verdict.reads, verdict.writes, verdict.is_final
            habit.verdict = verdict
        else:
            reads, writes = instruction.bytes_read(), instruction.bytes_written()
            if isinstance(instruction, ThreadBlock):
                check_threads(instruction, job.line, checker.shared)
        habit.on_chip, habit.in_gm = [], []
        for extent in reads:
            if len(extent.spans) and (extent.buffer.on_chip or not instruction.atomic):
                habit.add(extent, READ, self._access(extent, READ, job, row))
        for extent in writes:
            if len(extent.spans):
                habit.add(extent, use := ATOMIC if instruction.atomic else WRITE, self._access(extent, use, job, row))
        self._unproven_locks = ()
        if recurs:
            job.prepared.known = habit

    def _access(self, extent: Extent, use: Use, task: Job, row: int) -> Access | None:
        checker, order, buffer, line = self._checker, self._order, extent.buffer, task.line
        if buffer.accesses is None:
            checker.watch(buffer)
        if self._store and self._store.region is extent and use is WRITE:
            access = self._store.access
        else:
            access = buffer.accesses.of(extent, use, order.agent, row, line)
        if access:
            racing: tuple[Access, ...] = ()
            for earlier in access.conflicts:
                if earlier.row != row and self._races_with(earlier):
                    racing += (earlier,)
            if racing:
                self._report(buffer, racing, replace(access, row=row, line=line), task)
            access.row, access.line = row, line
        if use is not READ and not buffer.on_chip:
            checker.signalling.write(extent, order, row)
        if use is not WRITE and buffer in checker.caches.written:
            checker.caches.check_flushed(extent, order, f"{task.op} on {self._core}", line, _is_look(task))
        return access

    def _report(self, buffer: Buffer, racing: Sequence[Access], later: Access, task: Job) -> None:
        checker, equal = self._checker, self._equal_writes(buffer, racing, later, task)
        once: dict[tuple[str, bool], Access] = {}
        for earlier in racing:
            once.setdefault((earlier.line, earlier in equal), earlier)
        for (_, is_equal), earlier in once.items():
            began = min(self._block_start, checker.block_starts[earlier.agent])
            if earlier.first_row < began <= earlier.row:
                # It is an earlier block's access that races, whatever orders the same access by a later block.
                line = checker.shared.log.event(earlier.first_row).line
                earlier = replace(earlier, row=earlier.first_row, line=line)
            race = Race(buffer, earlier, later, earlier.row < began, is_equal)
            if not checker.signalling.excuses(race, self._order.clock):
                checker.races.report(race, self._order.clock)

    def _equal_writes(self, buffer: Buffer, racing: Sequence[Access], later: Access, task: Job) -> set[Access]:
        """The writes by other cores among `racing` whose values the present one has left as they were."""
        if buffer.on_chip or later.use is not WRITE or self._undefined is None:
            return set()
        races = self._checker.races
        writes = {each for each in racing if self._is_foreign_write(each) and not races.is_contested(each.line, buffer)}
        if writes and isinstance(block := task.prepared.instruction, ThreadBlock):
            changed = block.bytes_changed(buffer)
        elif writes and self._store and self._store.region.buffer is buffer:
            changed = self._store.changed()
        else:
            return set()
        there = buffer.accesses.conflicts(Extent(buffer, 0, changed), READ) if len(changed) else ()
        overwritten = {each.agent for each in there if each.first_row != later.row}
        return {each for each in writes if each.agent not in overwritten}

    def _is_foreign_write(self, earlier: Access) -> bool:
        """Whether it is a write by another core, or by an earlier block on this one."""
        cores = self._checker.scalar_agents
        is_foreign = cores[earlier.agent] != cores[self._order.agent] or earlier.first_row < self._block_start
        return is_foreign and earlier.use is WRITE

    def _races_with(self, earlier: Access) -> bool:
        """Whether a conflict of the present task with that access is a race. If not, note what ordered them."""
        order, agent, row = self._order, earlier.agent, earlier.row
        if earlier.first_row < self._block_start and earlier.first_row < self._checker.block_starts[agent]:
            return True  # that a block had ended before this one began is luck
        if agent == order.agent and row < self._overtaken_from:
            return False
        if order.clock.item(order.agents + agent) <= row:
            if order.clock.item(agent) <= row:
                return True
            self._credit_barriers(agent, row)
        if self._unproven_locks and self._clock_before.item(agent) <= row:
            for lock, holder in self._unproven_locks:
                if holder == agent:
                    self._checker.needs.locks[lock] = True
        return False

    def _credit_barriers(self, agent: int, row: int) -> None:
        """A pipe's barrier matters only to that pipe. One on all pipes ends on the scalar unit."""
        needs, scalars = self._checker.needs, self._checker.scalar_agents
        own = scalars[self._order.agent]
        if scalars[agent] != own:
            needs.ordered_across_cores(row, (scalars[agent], own))
        else:
            needs.ordered_in_core(row, (own, agent) if agent == self._order.agent else (own,))


class _ScalarChecker(_PipeChecker):
    """The scalar unit passes what it knows on to the other pipes, and reaches GM through its cache."""

    def __init__(self, checker: Checker, core: Core, pipe: Pipe, orders: dict[Pipe, Order]) -> None:
        super().__init__(checker, core, pipe, orders)
        self._others = [(core.pipes[other].queue, order) for other, order in orders.items() if other is not pipe]
        self._cache = ScalarCache(checker.caches, self._order, core.name)
        self._latest_writer: Access | None = None  # among other agents, of the bytes being read

    def synchronised(self, sync: Sync, row: int) -> None:
        super().synchronised(sync, row)
        if sync.flushes:
            self._cache.flush(sync.flushes, row)
        else:
            self._pass_on(row)

    def worked(self, job: Job, row: int) -> None:
        super().worked(job, row)
        self._pass_on(row)

    def _pass_on(self, row: int) -> None:
        if self._order.clock is not self._clock_before:
            for queue, other in self._others:
                other.follow(self._order, row, idle=not queue)

    def _access(self, extent: Extent, use: Use, task: Job, row: int) -> None:
        if task.prepared.is_inspection:
            return
        self._latest_writer = None
        if _is_look(task):
            self._checker.signalling.look(extent, self._order, task.line)
        super()._access(extent, use, task, row)
        if extent.buffer.on_chip or _route(task) is Route.UNCACHED:
            return
        if use is READ:
            self._cache.read(extent, self._latest_writer, row, task.line)
        else:
            self._cache.write(extent, row, task.line)

    def _races_with(self, earlier: Access) -> bool:
        races, latest = super()._races_with(earlier), self._latest_writer
        if not races and earlier.agent != self._order.agent and (latest is None or latest.row < earlier.row):
            self._latest_writer = earlier
        return races


def _route(task: Job) -> Route:
    work = task.prepared.instruction.work
    return work.route if type(work) is ScalarWork else Route.CACHED


def _is_look(task: Job) -> bool:
    return _route(task) is not Route.CACHED and bool(task.prepared.instruction.reads)
