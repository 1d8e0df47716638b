"""The checker: it follows every pipe's tasks, and hands them to the checks."""

from hwmodel.check import wording
from hwmodel.check.advice import Needs
from hwmodel.check.cache import ScalarCaches
from hwmodel.check.flags import Flags
from hwmodel.check.order import Order
from hwmodel.check.races import Access, Accesses, Use
from hwmodel.check.undefined import UndefinedData
from hwmodel.check.vector_races import VectorRaces
from hwmodel.isa.instruction import CubeWork, Instruction, Pipe
from hwmodel.isa.memory import Extent, Space
from hwmodel.isa.vector.program import VectorCall
from hwmodel.layout import FRACTAL_ROWS, ceil_div
from hwmodel.machine.chip import Machine
from hwmodel.machine.core import Core
from hwmodel.machine.observer import Observer, PipeObserver
from hwmodel.machine.pipe import PipeUnit
from hwmodel.machine.tasks import Task
from hwmodel.trace.log import Names

# A matmul of fewer result fractals can be overtaken by the next; a longer one cannot.
_SAFE_FRACTALS = 10


class Checker(Observer):
    def __init__(self, machine: Machine) -> None:
        self.shared = shared = machine.shared
        self.accesses = Accesses(self._race)
        self.flags = Flags(shared)
        self.caches = ScalarCaches(shared)
        self.needs = Needs()
        self.vector_races = VectorRaces(shared, machine.tiles)
        self.undefined = UndefinedData(shared, machine.tiles)
        self._tiles = machine.tiles
        self._races: dict[frozenset[str], tuple[str, list[str]]] = {}
        self._agents = Names()
        self._agent_count = machine.pipe_count

    def pipes_of(self, core: Core) -> list[PipeObserver]:
        orders = {
            unit: Order(self._agents[f"{core.name} {pipe}"], self._agent_count) for pipe, unit in core.pipes.items()
        }
        return [_PipeChecker(self, core.name, unit, orders) for unit in orders]

    def finish(self) -> None:
        self.shared.advice = self.needs.advice()
        self.flags.finish()

    def _race(self, earlier: Access, later: Access) -> None:
        log = self.shared.log
        events = log.event(earlier.row), log.event(later.row)
        if (lines := frozenset(event.line for event in events)) not in self._races:
            flags = {channel.name for channel in self.flags.channels}
            self._races[lines] = wording.race((earlier, later), events, self._tiles, flags)
        message, (first, second) = self._races[lines]
        self.shared.warn("race", message, first, further_lines=[second])


class _PipeChecker(PipeObserver):
    def __init__(self, checker: Checker, core: str, unit: PipeUnit, orders: dict[PipeUnit, Order]) -> None:
        self._checker = checker
        self._core = core
        self._pipe = unit.pipe
        self._order = orders[unit]
        self._others = [(other.queue, order) for other, order in orders.items() if other is not unit]
        # This pipe's own rows before this one are done when its next task starts, without any synchronisation.
        self._overtaken_from = 1 << 62 if unit.pipe in (Pipe.SCALAR, Pipe.VECTOR) else 0
        self._clock_before = self._order.clock
        self._unproven_locks: list[tuple[tuple[str, str], int]] = []

    def execute(self, instruction: Instruction, line: str) -> None:
        if self._checker.shared.skipped:
            instruction.execute()
        else:
            self._checker.undefined.execute(instruction, line)

    def started(self, task: Task, row: int) -> None:
        checker, order = self._checker, self._order
        self._clock_before = order.clock
        order.start(task, row)
        if self._pipe is Pipe.SCALAR and order.clock is not self._clock_before:
            for queue, other in self._others:
                other.follow(order, row, idle=not queue)
        if task.instruction:
            self._work(task, task.instruction, row)
        elif task.op == "barrier":
            checker.needs.barrier(task.line, row)
        elif task.flushes:
            checker.caches.flush(task.flushes, order, row)
        else:
            checker.flags.started(task, row)

    def _work(self, task: Task, instruction: Instruction, row: int) -> None:
        checker, agent, locks = self._checker, self._order.agent, self._checker.needs.locks
        self._unproven_locks = [
            ((task.line, name), signal.stamp[1])
            for signal, name in task.waits
            if not signal.blockwise and not locks.setdefault((task.line, name), False)
        ]
        reads, writes = instruction.bytes_read(), instruction.bytes_written()
        for extent in reads:
            if not (instruction.atomic and extent.buffer.space is Space.GM):
                checker.accesses.add(extent, Use.READ, agent, row, self._races)
        for extent in writes:
            checker.accesses.add(extent, Use.ATOMIC if instruction.atomic else Use.WRITE, agent, row, self._races)
        if self._pipe is Pipe.SCALAR or checker.caches.dirty:
            self._through_cache(task, reads, writes)
        if isinstance(instruction, VectorCall):
            checker.vector_races.check(instruction)
        elif isinstance(work := instruction.work, CubeWork):
            fractals = ceil_div(work.m, FRACTAL_ROWS) * ceil_div(work.n, FRACTAL_ROWS)
            self._overtaken_from = row if fractals < _SAFE_FRACTALS else row + 1

    def _races(self, agent: int, row: int) -> bool:
        """Whether a conflict of the present task with that earlier one is a race. If not, note what ordered them."""
        order, needs = self._order, self._checker.needs
        if agent == order.agent and row < self._overtaken_from:
            return False
        if order.clock.item(agent) <= row:
            return True
        if needs.barriers and order.clock.item(order.agents + agent) <= row:
            needs.barriers_needed_after(row)
        if self._unproven_locks and self._clock_before.item(agent) <= row:
            needs.locks.update({lock: True for lock, holder in self._unproven_locks if holder == agent})
        return False

    def _through_cache(self, task: Task, reads: list[Extent], writes: list[Extent]) -> None:
        caches = self._checker.caches
        for extent in reads:
            if caches.dirty.get(extent.buffer):
                caches.read(extent, self._order, f"{task.op} on {self._core}", task.line)
        for extent in writes if self._pipe is Pipe.SCALAR else ():
            if extent.buffer.space is Space.GM:
                caches.write(extent, self._order, self._core, task.line)
