"""One sub-core running one block: its scalar unit, which feeds the pipes."""

from collections.abc import Callable

from greenlet import getcurrent, greenlet

from hwmodel.base.findings import endless
from hwmodel.isa.instruction import Pipe
from hwmodel.machine.pipe import PipeUnit
from hwmodel.machine.shared import Shared
from hwmodel.machine.tape import Place
from hwmodel.machine.tasks import Job, Sync
from hwmodel.trace.log import pack_row
from hwmodel.trace.record import CODE, CUBE_PIPES, START_OP, VECTOR_PIPES

_SCALAR = Pipe.SCALAR
_QUEUES = {pipe: f"queue {pipe}" for pipe in Pipe}


class Core:
    """It runs on a greenlet, ahead of simulated time, until a queue is full or it needs a pipe's result."""

    def __init__(self, place: Place, shared: Shared, code_cycles: int = 0) -> None:
        """`code_cycles` are those that the kernel's code takes to arrive, once the block has started."""
        self.place = place
        self.name = place.name
        self.block = place.block
        self.shared = shared
        self.pipes = {
            pipe: PipeUnit(pipe, self.name, self.block, shared)
            for pipe in map(Pipe, CUBE_PIPES if place.is_cube else VECTOR_PIPES)
        }
        self.start = self.time = shared.clock.now  # `time` is the scalar unit's own
        self.stalled_on: tuple[Pipe, str] | None = None  # the full queue, and the line that waits to enter it
        self.is_issuing = True
        self._thread = greenlet()
        self._awaited = self.pipes[_SCALAR]
        self._log = shared.log
        self._lane = self._log.names[self.name], self._log.names["SCALAR"]
        # The scalar unit's work between two stalls is one row, opened when the work begins.
        self._row: int | None = None
        self._resumed = (self.time, 0, -1, "")  # cycle, cycles stalled, the row that ended the stall, and why
        self.code_arrives = code_cycles and self.start + shared.chip.start.block + code_cycles

    def run(self, body: Callable[[], None], done: Callable[[int], None]) -> None:
        """Run `body`, let the pipes drain, and tell `done` the cycle at which that ends."""

        def main() -> None:
            if cycles := self.shared.chip.start.block:
                self._log_start(self.time + cycles, "", "")
            body()
            self.is_issuing = False
            self._close_row()
            for unit in self.pipes.values():
                self._await_empty(unit)
            done(max(self.time, *(max(unit.free_at, unit.done_at) for unit in self.pipes.values())))

        self._thread = greenlet(main, getcurrent())
        self._thread.switch()

    def abandon(self) -> None:
        """Unwind the core of a launch that failed or was interrupted."""
        if self._row is not None:
            self._log.set_end(self._row, self.time)
        if self._thread:
            self._thread.throw()

    def await_code(self, line: str) -> None:
        """Until it first moves data, a kernel runs on the code that came with its block."""
        arrives, self.code_arrives = self.code_arrives, 0
        if arrives > self.time:
            self._log_start(arrives, line, CODE)

    def _log_start(self, end: int, line: str, waited_for: str) -> None:
        """The scalar unit works until `end`, or waits."""
        cause = self._resumed[2] if self._row is None else self._row
        self._close_row()
        start = end if waited_for else self.time
        names = map(self._log.names.__getitem__, (START_OP, line, "", waited_for))
        columns = end, start, self.time, start - self.time, 0, 0, self.block, -1, cause, *self._lane, *names, 0, 0, 0
        self.time, self._resumed = end, (end, 0, self._log.add(pack_row(*columns)), "")

    def spend(self, cycles: int, line: str) -> None:
        """Keep the scalar unit busy for one step."""
        shared = self.shared
        shared.steps_left -= 1
        if shared.steps_left < 0:
            raise endless(f"the launch has taken {shared.max_steps:,} instructions and loop passes")
        if self._row is None:
            self._open_row(line)
        self.time += cycles

    def issue(self, pipe: Pipe, task: Job | Sync, cycles: int) -> None:
        """Hand `task` to a pipe, at a cost of `cycles`. A task for the scalar unit itself is done on return."""
        unit = self.pipes[pipe]
        if unit.free_slots:
            unit.free_slots -= 1
        else:
            if not unit.departures:
                self._await_departure(unit, task.line)
            cycle, row = unit.departures.popleft()
            if cycle > self.time:
                self._close_row()
                self._resumed = (cycle, cycle - self.time, row, _QUEUES[pipe])
                self.time = cycle
        self.spend(cycles, task.line)
        task.issue, task.issuer = self.time, self._row  # type: ignore[assignment]
        if not unit.queue:
            self.shared.clock.soon(unit.advance)
        unit.queue.append(task)
        if pipe is _SCALAR:
            self._close_row()
            self._await_empty(unit)
            self.time = unit.free_at
            self._resumed = (self.time, 0, unit.free_row, "")

    def _await_departure(self, unit: PipeUnit, line: str) -> None:
        self.stalled_on = (unit.pipe, line)
        self._sleep(unit)
        self.stalled_on = None

    def _await_empty(self, unit: PipeUnit) -> None:
        if unit.queue:
            self._sleep(unit)

    def _sleep(self, unit: PipeUnit) -> None:
        self._awaited, unit.on_progress = unit, self._wake
        self._thread.parent.switch()  # type: ignore[union-attr]

    def _wake(self) -> None:
        """Switching to the greenlet is costly, so it is left asleep until it can go on."""
        unit = self._awaited
        if unit.departures if self.stalled_on else not unit.queue:
            self._thread.switch()
        else:
            unit.on_progress = self._wake

    def _open_row(self, line: str) -> None:
        names, (start, waited, cause, reason), (core, pipe) = self._log.names, self._resumed, self._lane
        self._row = self._log.add(
            pack_row(
                start, start, start, waited, 0, 0, self.block, cause if reason else -1, cause, core, pipe,
                names["issue"], names[line], 0, names[reason], 0, 0, 0,
            )
        )  # fmt: skip

    def _close_row(self) -> None:
        if self._row is not None:
            self._log.set_end(self._row, self.time)
            self._row = None
