"""One pipe of one core: it starts its tasks in order, and may have several in flight."""

from collections import deque

from hwmodel.base.findings import Fault, located
from hwmodel.isa.instruction import Pipe
from hwmodel.machine.clock import Action
from hwmodel.machine.shared import Shared
from hwmodel.machine.tasks import Job, Prepared, Sync, Task
from hwmodel.timing.costs import Cost
from hwmodel.trace.log import pack_row

_TICK_ROWS = 256


class PipeObserver:
    """Hears of one pipe's tasks as they start. A task is always heard of after those that it waited for."""

    def execute(self, prepared: Prepared) -> None:
        """Apply the instruction's effect."""
        prepared.instruction.execute()

    def worked(self, job: Job, row: int) -> None:
        """The job has taken effect and is `row` of the record; its signals are not yet raised."""

    def synchronised(self, sync: Sync, row: int) -> None:
        """Likewise."""


class PipeUnit:
    """Work takes effect at its start, so it gets a SimPy event. Synchronisation only compares times, and gets none."""

    def __init__(self, pipe: Pipe, core: str, block: int, shared: Shared) -> None:
        self.pipe = pipe
        self.queue: deque[Job | Sync] = deque()  # the first is being served
        self.free_slots = shared.chip.pipes.queue_depth
        self.departures: deque[tuple[int, int]] = deque()  # cycle and row at which further slots come free
        self.on_progress: Action | None = None  # called once, when a task next starts or leaves
        self.free_at = self.done_at = shared.clock.now  # when the next task may start; when all work has ended
        self.free_row = self.done_row = -1
        self.observer = PipeObserver()
        self._core = core
        self._shared = shared
        self._clock = shared.clock
        self._log = shared.log
        self._names = shared.log.names
        self._skipped = shared.skipped
        self._executes = shared.skipped is None or pipe is Pipe.SCALAR
        self._sync_latency = shared.chip.pipes.sync_latency
        self._remote_latency = self._sync_latency + shared.chip.pipes.cross_core_latency
        self._block, self._core_name, self._pipe_name = block, self._names[core], self._names[pipe.value]
        self._start_work_at = shared.clock.alarm(self._resume_work)
        # Of the task being served:
        self._ready = self._start = 0  # when it could have started but for its waits, and when it does
        self._cause = self._signal_row = -1
        self._waited_for = ""
        self._cost = Cost(0)

    def advance(self) -> None:
        """Serve the queue for as long as that takes no waiting."""
        queue = self.queue
        while queue:
            task = queue[0]
            latest, signal_row, waited_for = -1, -1, ""
            for signal, name in task.waits:
                if (arrival := signal.time) is None:
                    signal.waiters += (self.advance,)
                    return
                if arrival > latest:
                    latest, signal_row, waited_for = arrival, signal.row, name
            if self.free_at > task.issue:
                ready, cause = self.free_at, self.free_row
            else:
                ready, cause = task.issue, task.issuer
            if isinstance(task, Sync) and task.drains and self.done_at > max(latest, ready):
                latest, signal_row, waited_for = self.done_at, self.done_row, "barrier"
            self._ready, self._signal_row, self._waited_for = ready, signal_row, waited_for
            if latest > ready:
                self._start, self._cause = latest, signal_row
            else:
                self._start, self._cause = ready, cause
            if isinstance(task, Sync):
                self._synchronise(task)
            elif self._start > self._clock.now:
                self._start_work_at(self._start)
                return
            elif not self._work(task):
                return

    def _synchronise(self, sync: Sync) -> None:
        self.free_at, self.free_row = passed, cause = self._start, self._cause
        start, waited, names = passed, passed - self._ready, self._names
        if sync.raises and self.done_at > passed:
            # A set trails the earlier work without holding up the later.
            start, cause, waited = self.done_at, self.done_row, 0
        row = self._log.add(
            pack_row(
                start, start, sync.issue, waited, 0, 0, self._block, self._signal_row, cause, self._core_name,
                self._pipe_name, names[sync.op], names[sync.line], names[sync.detail], names[self._waited_for], 0, 0, 0,
            )
        )  # fmt: skip
        self.observer.synchronised(sync, row)
        self.departures.append((passed, row))
        if not row % _TICK_ROWS:
            self._shared.tick()
        if start == passed:
            self.free_row = row
        self._leave(start, row)

    def _resume_work(self) -> None:
        if self._work(self.queue[0]):  # type: ignore[arg-type]
            self.advance()

    def _resume_copy(self) -> None:
        if self._leave_if_served():
            self.advance()

    def _work(self, job: Job) -> bool:
        """Start the work, and return whether its end is known."""
        prepared, start, names = job.prepared, self._start, self._names
        instruction = prepared.instruction
        if prepared.in_gm:
            prepared.in_gm.move_to(job.address)
        try:
            if self._skipped and instruction not in self._skipped.noted:
                self._skipped.note(instruction)
            if self._executes:
                self.observer.execute(prepared)
            if instruction.breaches:
                self._shared.report_breaches(instruction, job.line)
            if prepared.priced is not instruction.work:
                self._price(prepared)
            cost = prepared.price(start, start <= self.done_at and self.done_row >= 0)
        except Fault as fault:
            raise located(fault, job.line) from None
        hold = cost.hold
        if instruction.unit_flag and (head_start := self._head_start(job)):
            hold = max(1, hold - head_start)
        self.free_at = end = start + hold
        if (end := end + cost.latency) > self.done_at:
            self.done_at = end
        op, line, subject = prepared.columns
        self.free_row = self.done_row = row = self._log.add(
            pack_row(
                self.done_at, start, job.issue, start - self._ready, cost.bytes, cost.ops, self._block,
                self._signal_row, self._cause, self._core_name, self._pipe_name, op, line, names[cost.detail],
                names[self._waited_for], subject, cost.gm_read, cost.gm_written,
            )
        )  # fmt: skip
        self.observer.worked(job, row)
        self.departures.append((start, row))
        if not row % _TICK_ROWS:
            self._shared.tick()
        if cost.awaits:
            self._cost = cost
            return self._leave_if_served()
        self._leave(self.done_at, row)
        return True

    def _price(self, prepared: Prepared) -> None:
        """Only execution settles the work of some instructions."""
        instruction, names = prepared.instruction, self._names
        prepared.price = self._shared.costs.price(instruction.work, self._core, (instruction.op, prepared.line))
        prepared.priced = instruction.work
        prepared.columns = names[instruction.op], names[prepared.line], names[prepared.subject]

    def _head_start(self, task: Task) -> int:
        """Under the unit flag the work began with the first block handed over, and so ends that much sooner."""
        return self._start - max([self._ready, *((signal.time or 0) - signal.lead for signal, _ in task.waits)])

    def _leave_if_served(self) -> bool:
        """Let a copy leave if L2 and GM are done with it, and else wait for them."""
        for transfer in self._cost.awaits:
            if not transfer.done and transfer.link.on_end(transfer, self._resume_copy):
                if self.on_progress:
                    self._report_progress()
                return False
        if (now := self._clock.now) > self.free_at:
            self.free_at = now
            if (end := now + self._cost.latency) > self.done_at:
                self.done_at = end
                self._log.set_end(self.done_row, end)
        self._leave(self.done_at, self.done_row)
        return True

    def _leave(self, end: int, row: int) -> None:
        task = self.queue.popleft()
        for signal in task.raises:
            signal.time, signal.row = end + (self._sync_latency if signal.pipe else self._remote_latency), row
            if signal.blockwise:
                signal.lead = self.free_at - self._start + self._head_start(task)
                if self.pipe is Pipe.FIXP:  # L0C is free once it has been read, wherever the data then are
                    signal.time = self.free_at + self._sync_latency
            if signal.waiters:
                self._clock.ready += signal.waiters
        if self.on_progress:
            self._report_progress()

    def _report_progress(self) -> None:
        self._clock.soon(self.on_progress)  # type: ignore[arg-type]
        self.on_progress = None
