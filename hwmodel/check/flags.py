"""Flags whose sets and waits do not pair up, and mutexes that are never unlocked."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from hwmodel.base import fixes
from hwmodel.base.findings import Finding, KernelError, Severity, times
from hwmodel.check.order import Order
from hwmodel.check.wording import ordinal
from hwmodel.machine.pipe import PipeUnit
from hwmodel.machine.shared import Shared
from hwmodel.machine.tasks import LOCK, UNLOCK, Channel, Sync

_MOST_CLOCKS = 64  # kept for one flag's sets that are ahead of its waits


@dataclass(slots=True)
class _Step:
    """A set or a wait."""

    row: int
    line: str
    issue: int
    passed: int  # the cycle
    agent: int
    clock: np.ndarray | None
    last_work: int  # the row of its pipe's latest instruction


class _Pairs:
    """Pairs wait n with the set that overflows the flag if it comes first: n + 1, or n + its limit for a counter."""

    __slots__ = ("limit", "lines", "last_row", "sets", "waits", "late", "doubtful")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.lines: list[str] = []  # of the latest sets
        self.last_row = -1
        self.sets: deque[tuple[_Step, str]] = deque()  # each with the line of set n
        self.waits: deque[_Step] = deque()
        # The rows of such sets, by their line and that of set n: those that came first, and those that could have.
        self.late: dict[tuple[str, str], list[int]] = {}
        self.doubtful: dict[tuple[str, str], list[int]] = {}


class Flags:
    def __init__(self, shared: Shared, scalar_agents: list[int]) -> None:
        self._shared = shared
        self._scalar_agents = scalar_agents
        self._sync = shared.chip.sync
        self._latency = shared.chip.pipes.sync_latency
        self._remote_latency = self._latency + shared.chip.pipes.cross_core_latency
        self._channels: dict[Channel, _Pairs] = {}
        self._locked: dict[tuple[int, str], str] = {}  # the line, by agent and mutex

    def started(self, task: Sync, row: int, order: Order, unit: PipeUnit, last_work: int) -> None:
        if task.role is LOCK:
            self._locked[order.agent, task.detail] = task.line
        elif task.role is UNLOCK:
            del self._locked[order.agent, task.detail]
        elif task.raises:
            step = _Step(row, task.line, task.issue, max(unit.free_at, unit.done_at), order.agent, order.clock, -1)
            for signal in task.raises:
                if signal.channel:
                    self._set(signal.channel, step)
        else:
            step = _Step(row, task.line, task.issue, unit.free_at, order.agent, order.clock, last_work)
            for signal, _ in task.waits:
                if signal.channel:
                    pairs = self._channels[signal.channel]
                    if pairs.sets:
                        self._judge(signal.channel, pairs, step, *pairs.sets.popleft())
                    else:
                        pairs.waits.append(step)

    def free_ids(self, source: str, target: str) -> list[int]:
        used = {channel.name for channel in self._channels}
        ids = range(self._sync.flag_ids - self._sync.reserved_flag_ids)
        return [id for id in ids if f"flag {source}->{target} {id}" not in used]

    def finish(self) -> None:
        for (_, mutex), line in self._locked.items():
            message = f"{mutex} is still locked when the kernel ends.\n  Fix: {fixes.Unlock()}."
            self._shared.warn("unpaired-flag", message, line, "left locked", fixes=[fixes.Unlock()])
        for channel, pairs in self._channels.items():
            left = channel.sets - channel.waits
            if not channel.pipe and (rows := next(iter(pairs.late.values()), [each.row for each, _ in pairs.sets])):
                self._overflow(channel, rows[0])
            if left <= pairs.limit:  # or else the missing waits are the fault, and the second sets follow from it
                self._set_twice(channel, pairs.late, "warning")
            if left:
                self._left_raised(channel, pairs)
        for channel, pairs in self._channels.items():  # last, so that a warning on the same lines takes these in
            if channel.sets == channel.waits and not pairs.late:
                self._set_twice(channel, pairs.doubtful, "advice")

    def _set(self, channel: Channel, step: _Step) -> None:
        pairs = self._channels.get(channel)
        if pairs is None:
            pairs = self._channels[channel] = _Pairs(1 if channel.pipe else self._sync.counter_limit)
        pairs.lines.append(step.line)
        pairs.last_row = step.row
        if len(pairs.lines) > pairs.limit:
            earlier_line = pairs.lines.pop(0)
            if pairs.waits:
                self._judge(channel, pairs, pairs.waits.popleft(), step, earlier_line)
            else:
                pairs.sets.append((step if len(pairs.sets) < _MOST_CLOCKS else replace(step, clock=None), earlier_line))

    def _judge(self, channel: Channel, pairs: _Pairs, wait: _Step, later: _Step, earlier_line: str) -> None:
        if later.line in channel.queue_lines and earlier_line in channel.queue_lines:
            return
        if channel.pipe:
            late = wait.issue > later.issue or wait.passed > later.passed + self._latency
        else:
            late = wait.passed > later.passed + self._remote_latency
        if late or not self._always_in_time(wait, later):
            (pairs.late if late else pairs.doubtful).setdefault((later.line, earlier_line), []).append(later.row)

    def _always_in_time(self, wait: _Step, later: _Step) -> bool:
        """Whether the set follows the wait, or at least all that could keep a pipe from coming to the wait."""
        if later.clock is None or wait.clock is None:
            return False
        done, scalar = later.clock.item(wait.agent), self._scalar_agents[later.agent]
        if done > wait.row or wait.agent in (scalar, later.agent):
            return True
        if done <= wait.last_work:
            return False
        unknown = wait.clock > later.clock
        unknown[wait.agent] = unknown[later.agent] = unknown[scalar] = False
        return not unknown[: len(self._scalar_agents)].any()

    def _left_raised(self, channel: Channel, pairs: _Pairs) -> None:
        left, counts = channel.sets - channel.waits, f"set {times(channel.sets)} and awaited {times(channel.waits)}"
        if left > pairs.limit:
            message = (
                f"{channel.name} is {counts}. So it is set while it is still raised, which the chip leaves undefined,"
                " and it is still raised when the kernel ends.\n  Fix: a wait for each set."
            )
        else:
            message = (
                f"{channel.name} is still raised when the kernel ends, which can disturb the next kernel:"
                f" it is {counts}.\n"
                f"  Fix: {left} more wait{'s' * (left > 1)} at the end, or no set after the last use."
            )
        finding = self._shared.warn("unpaired-flag", message, channel.set_line, "left raised")
        self._shared.culprits.rows(finding, pairs.last_row)

    def _set_twice(self, channel: Channel, sets: dict[tuple[str, str], list[int]], severity: Severity) -> None:
        if severity == "warning":
            what = "is set while it is still raised, which the chip leaves undefined"
        else:
            overflow = "be set while it is still raised" if channel.pipe else f"count past {self._sync.counter_limit}"
            what = f"would {overflow} if the waiting pipe fell behind. In this run it kept up"
        worded = [fixes.AnotherFlagId()] if channel.pipe else []
        fix = f"{worded[0]}, or" if worded else "give the sender"
        message = f"{channel.name} {what}.\n  Fix: {fix} a flag back that it waits for."
        for (line, earlier_line), rows in sets.items():
            further = [earlier_line] * (earlier_line != line)
            for row in rows:
                finding = self._shared.warn("unpaired-flag", message, line, "set twice", further, severity, worded)
                self._shared.culprits.rows(finding, row)

    def _overflow(self, channel: Channel, row: int) -> None:
        event, limit = self._shared.log.event(row), self._sync.counter_limit
        message = (
            f"{event.core} sets {channel.name} for the {ordinal(limit + 1)} time before the receiver has taken"
            f" the first, but the counter stops at {limit}.\n"
            "  Fix: let the sender wait for a flag back from the receiver."
        )
        raise KernelError(Finding("unpaired-flag", "error", message, [event.line]))
