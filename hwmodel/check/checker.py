"""The checker: it follows every pipe's tasks, and hands them to the checks."""

from collections.abc import Sequence
from dataclasses import replace

from hwmodel.check.accesses import ATOMIC, READ, WRITE, Access, GmAccesses, OnChipAccesses, Use
from hwmodel.check.advice import Lock, Needs
from hwmodel.check.cache import ScalarCache, ScalarCaches
from hwmodel.check.flags import Flags
from hwmodel.check.order import Order
from hwmodel.check.races import Race, Races
from hwmodel.check.shapes import Shapes
from hwmodel.check.undefined import UndefinedData
from hwmodel.check.vector_calls import VectorCalls
from hwmodel.isa.instruction import CubeWork, Instruction, Pipe
from hwmodel.isa.memory import Buffer, Extent
from hwmodel.isa.vector.program import VectorCall
from hwmodel.layout import FRACTAL_ROWS, ceil_div
from hwmodel.machine.chip import Machine
from hwmodel.machine.core import Core
from hwmodel.machine.observer import Observer, PipeObserver
from hwmodel.machine.tasks import Task
from hwmodel.trace.log import Names

# A matmul of fewer result fractals can be overtaken by the next; a longer one cannot (Ascend C manual, Mmad).
_SAFE_FRACTALS = 10
_NEVER = 1 << 62


class Checker(Observer):
    def __init__(self, machine: Machine) -> None:
        self.shared = shared = machine.shared
        self.flags = Flags(shared)
        self.races = Races(shared, machine.tiles, self.flags)
        self.caches = ScalarCaches(shared)
        self.needs = Needs()
        self.undefined = UndefinedData(shared, machine.tiles)
        self.vector_calls = VectorCalls(shared, machine.tiles)
        self.block_starts = [0] * machine.pipe_count  # the row at which each agent began its present block
        self.scalar_agents = [0] * machine.pipe_count  # of each agent's core
        self._tiles = machine.tiles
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

    def finish(self) -> None:
        for buffer in self._in_gm:
            buffer.accesses = None  # makes room for the record, which is expanded next
        self.shared.advice = self.needs.advice(self._tiles)
        self.undefined.withdraw(self.races.involve)
        self.races.finish()
        self.flags.finish()


class _PipeChecker(PipeObserver):
    def __init__(self, checker: Checker, core: Core, pipe: Pipe, orders: dict[Pipe, Order]) -> None:
        self._checker = checker
        self._core = core.name
        self._on_cube = core.is_cube
        self._order = orders[pipe]
        self._undefined = None if checker.shared.skipped else checker.undefined
        self._block_start = checker.shared.log.count
        # This pipe's own rows before this one are done when its next task starts, without any synchronisation.
        self._overtaken_from = _NEVER if pipe in (Pipe.SCALAR, Pipe.VECTOR) else 0
        self._clock_before = self._order.clock  # without what the present task has waited for
        self._extents: tuple[Sequence[Extent], Sequence[Extent]] | None = None  # of a vector function just executed
        self._unproven_locks: tuple[tuple[Lock, int], ...] = ()  # of the present task, with who held each

    def execute(self, instruction: Instruction, line: str) -> None:
        undefined = self._undefined
        if undefined is None:
            instruction.execute()
        elif instruction.reads or instruction.writes:
            undefined.follow_regions(instruction, line)
            instruction.execute()
        elif isinstance(instruction, VectorCall):
            try:
                instruction.execute()
            finally:  # an undefined index may be why it failed
                reads, writes = self._extents = self._checker.vector_calls.extents(instruction)
                undefined.follow_call(instruction, reads, writes, line)
        else:
            instruction.execute()
            undefined.follow_extents(instruction, line)

    def started(self, task: Task, row: int) -> None:
        order = self._order
        self._clock_before = order.clock
        order.start(task, row)
        if task.instruction:
            self._work(task, task.instruction, row)
        elif task.op == "barrier":
            self._checker.needs.barrier(task.line, order.agent, row)
        else:
            self._checker.flags.started(task, order.agent, row)

    def _work(self, task: Task, instruction: Instruction, row: int) -> None:
        checker, locks = self._checker, self._checker.needs.locks
        self._unproven_locks = ()
        for signal, name in task.waits:
            if not signal.blockwise and not locks.setdefault(lock := (task.line, name, self._on_cube), False):
                self._unproven_locks += ((lock, signal.stamp[1]),)
        if instruction.unit_flag:
            checker.races.unit_flag_lines.add(task.line)
        if isinstance(instruction, VectorCall):
            reads, writes = self._extents or checker.vector_calls.extents(instruction)
            self._extents = None
            checker.vector_calls.check(instruction)
        else:
            reads, writes = instruction.bytes_read(), instruction.bytes_written()
        for extent in reads:
            if len(extent.spans) and (extent.buffer.on_chip or not instruction.atomic):
                self._access(extent, READ, task, row)
        for extent in writes:
            if len(extent.spans):
                self._access(extent, ATOMIC if instruction.atomic else WRITE, task, row)
        if type(work := instruction.work) is CubeWork:
            fractals = ceil_div(work.m, FRACTAL_ROWS) * ceil_div(work.n, FRACTAL_ROWS)
            self._overtaken_from = row if fractals < _SAFE_FRACTALS else row + 1

    def _access(self, extent: Extent, use: Use, task: Task, row: int) -> None:
        checker, order, buffer, line = self._checker, self._order, extent.buffer, task.line
        if buffer.accesses is None:
            checker.watch(buffer)
        if access := buffer.accesses.of(extent, use, order.agent, row, line):
            reported: tuple[str, ...] = ()
            for earlier in access.conflicts:
                if earlier.row != row and self._races_with(earlier) and earlier.line not in reported:
                    reported += (earlier.line,)
                    checker.races.report(Race(buffer, earlier, replace(access, row=row, line=line)), order.clock)
            access.row, access.line = row, line
        if use is not WRITE and buffer in checker.caches.written:
            checker.caches.check_flushed(extent, order, f"{task.op} on {self._core}", line)

    def _races_with(self, earlier: Access) -> bool:
        """Whether a conflict of the present task with that access is a race. If not, note what ordered them."""
        order, agent, row = self._order, earlier.agent, earlier.row
        if row < self._block_start and row < self._checker.block_starts[agent]:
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

    def started(self, task: Task, row: int) -> None:
        super().started(task, row)
        if task.flushes:
            self._cache.flush(task.flushes, row)
        elif self._order.clock is not self._clock_before:
            for queue, other in self._others:
                other.follow(self._order, row, idle=not queue)

    def _access(self, extent: Extent, use: Use, task: Task, row: int) -> None:
        if task.op == "dump_data":
            return  # it stands between barriers, and must not add findings to a kernel that is being debugged
        self._latest_writer = None
        super()._access(extent, use, task, row)
        if extent.buffer.on_chip:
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
