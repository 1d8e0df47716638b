"""One pipe of one core: it starts its tasks in order, and may have several in flight."""

from collections import deque

from hwmodel.base.findings import Fault, located
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.machine.clock import Action
from hwmodel.machine.shared import Shared
from hwmodel.machine.tasks import Task
from hwmodel.machine.tiles import subject
from hwmodel.timing.costs import Cost

_TICK_ROWS = 256


class PipeObserver:
    """Hears of one pipe's tasks as they start. A task is always heard of after those that it waited for."""

    def execute(self, instruction: Instruction, line: str) -> None:
        """Apply the instruction's effect."""
        instruction.execute()

    def started(self, task: Task, row: int) -> None:
        """The task has taken effect and is `row` of the record; its signals are not yet raised."""


class PipeUnit:
    """Work takes effect at its start, so it gets a SimPy event. Synchronisation only compares times, and gets none."""

    def __init__(self, pipe: Pipe, core: str, block: int, shared: Shared) -> None:
        self.pipe = pipe
        self.queue: deque[Task] = deque()  # the first is being served
        self.free_slots = shared.chip.pipes.queue_depth
        self.departures: deque[tuple[int, int]] = deque()  # cycle and row at which further slots come free
        self.on_progress: Action | None = None  # called once, when a task next starts or leaves
        self.free_at = self.done_at = shared.clock.now  # when the next task may start; when all work has ended
        self.free_row = self.done_row = -1
        self.observer = PipeObserver()
        self._core = core
        self._shared = shared
        self._clock = shared.clock
        self._sync_latency = shared.chip.pipes.sync_latency
        self._remote_latency = self._sync_latency + shared.chip.pipes.cross_core_latency
        self._place = (block, shared.log.names[core], shared.log.names[pipe.value])
        self._running = False
        # Of the task being served:
        self._start = self._waited = self._head_start = 0
        self._cause = self._signal_row = -1
        self._waited_for = ""
        self._cost = Cost(0)

    def push(self, task: Task) -> None:
        self.queue.append(task)
        if not self._running:
            self._running = True
            self._clock.soon(self._advance)

    def _advance(self) -> None:
        while self.queue:
            task = self.queue[0]
            for signal, _ in task.waits:
                if signal.time is None:
                    signal.waiters += (self._advance,)
                    return
            self._find_start(task)
            if task.instruction is None:
                self._synchronise(task)
            elif self._start > self._clock.now:
                self._clock.at(self._start, self._resume_work)
                return
            elif not self._work(task):
                return
        self._running = False

    def _find_start(self, task: Task) -> None:
        ready, cause = (self.free_at, self.free_row) if self.free_at > task.issue else (task.issue, task.issuer)
        latest, self._signal_row, self._waited_for = -1, -1, ""
        first_block = ready
        for signal, name in task.waits:
            assert signal.time is not None
            arrival = signal.time + (self._sync_latency if signal.pipe else self._remote_latency)
            if arrival > latest:
                latest, self._signal_row, self._waited_for = arrival, signal.row, name
            if arrival - signal.lead > first_block:
                first_block = arrival - signal.lead
        if task.drains and self.done_at > max(latest, ready):
            latest, self._signal_row, self._waited_for = self.done_at, self.done_row, "barrier"
        self._start, self._cause = (latest, self._signal_row) if latest > ready else (ready, cause)
        self._waited, self._head_start = self._start - ready, self._start - first_block

    def _synchronise(self, task: Task) -> None:
        self.free_at, self.free_row = self._start, self._cause
        if task.raises and self.done_at > self._start:
            # A set trails the earlier work without holding up the later.
            self._start, self._cause, self._waited = self.done_at, self.done_row, 0
        row = self._log(task, self._start, 0, 0, task.detail, self.free_at)
        if self._start == self.free_at:
            self.free_row = row
        self._leave(self._start, row)

    def _resume_work(self) -> None:
        if self._work(self.queue[0]):
            self._advance()

    def _resume_copy(self) -> None:
        if self._leave_if_served():
            self._advance()

    def _work(self, task: Task) -> bool:
        """Start the work, and return whether its end is known."""
        shared, instruction, start = self._shared, task.instruction, self._start
        assert instruction
        try:
            if shared.skipped is None or self.pipe is Pipe.SCALAR:
                self.observer.execute(instruction, task.line)
            if instruction.breaches:
                shared.report_breaches(instruction, task.line)
            if shared.skipped:
                shared.skipped.note(instruction)
            follows = self.done_row >= 0 and start <= self.done_at
            cost = shared.costs.of(instruction.work, start, follows, self._core, (task.op, task.line))
        except Fault as fault:
            raise located(fault, task.line) from None
        # Under the unit flag the work began with the first block handed over, and so ends that much sooner.
        self.free_at = start + (max(1, cost.hold - self._head_start) if self._head_start else cost.hold)
        if (end := self.free_at + cost.latency) > self.done_at:
            self.done_at = end
        self.free_row = self.done_row = row = self._log(task, self.done_at, cost.bytes, cost.ops, cost.detail, start)
        if cost.gm_read or cost.gm_written:
            shared.log.set_gm_traffic(row, cost.gm_read, cost.gm_written)
        if cost.awaits:
            self._cost = cost
            return self._leave_if_served()
        self._leave(self.done_at, row)
        return True

    def _leave_if_served(self) -> bool:
        """Let a copy leave if L2 and GM are done with it, and else wait for them."""
        for transfer in self._cost.awaits:
            if transfer.is_under_way():
                transfer.link.on_end(transfer, self._resume_copy)
                self._report_progress()
                return False
        if self._clock.now > self.free_at:
            self.free_at = self._clock.now
            self.done_at = max(self.done_at, self.free_at + self._cost.latency)
            self._shared.log.set_end(self.done_row, self.done_at)
        self._leave(self.done_at, self.done_row)
        return True

    def _leave(self, end: int, row: int) -> None:
        for signal in self.queue.popleft().raises:
            signal.time, signal.row = end, row
            if signal.blockwise:
                signal.lead = self.free_at - self._start + self._head_start
                if self.pipe is Pipe.FIXP:
                    signal.time = self.free_at  # L0C is free once it has been read, wherever the data then are
            for waiter in signal.waiters:
                self._clock.soon(waiter)
        self._report_progress()

    def _report_progress(self) -> None:
        if self.on_progress:
            self._clock.soon(self.on_progress)
            self.on_progress = None

    def _log(self, task: Task, end: int, size: int, ops: int, detail: str, departure: int) -> int:
        log = self._shared.log
        names, (block, core, pipe) = log.names, self._place
        op, line, what, why = names[task.op], names[task.line], names[detail], names[self._waited_for]
        start, waited, signal, cause = self._start, self._waited, self._signal_row, self._cause
        tensor = names[subject(task.instruction, self._shared.tile_names)] if task.instruction else 0
        row = log.add(
            end, start, task.issue, waited, size, ops, block, signal, cause, core, pipe, op, line, what, why, tensor
        )
        self.observer.started(task, row)
        self.departures.append((departure, row))
        if row % _TICK_ROWS == 0:
            self._shared.tick()
        return row
