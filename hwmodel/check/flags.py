"""Flags whose sets and waits do not pair up, and mutexes that are never unlocked."""

from array import array

import numpy as np

from hwmodel.findings import Finding, KernelError, times
from hwmodel.machine.shared import Shared
from hwmodel.machine.tasks import Channel, Task

_COUNTER_LIMIT = 15
_FREE_IDS = range(6)  # 6 and 7 are reserved by convention


class Flags:
    """Keeps the rows of every flag's sets and waits, and judges them when the launch is over."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._channels: dict[Channel, tuple[array[int], array[int]]] = {}
        self._locked: dict[tuple[int, str], str] = {}  # the line, by agent and mutex

    def started(self, task: Task, agent: int, row: int) -> None:
        if task.op == "lock":
            self._locked[agent, task.detail] = task.line
        elif task.op == "unlock":
            del self._locked[agent, task.detail]
        for signal in task.raises:
            if signal.channel:
                self._note(signal.channel, 0, row)
        for signal, _ in task.waits:
            if signal.channel:
                self._note(signal.channel, 1, row)

    def free_ids(self, source: str, target: str) -> list[int]:
        used = {channel.name for channel in self._channels}
        return [id for id in _FREE_IDS if f"flag {source}->{target} {id}" not in used]

    def finish(self) -> None:
        for (_, mutex), line in self._locked.items():
            message = f"{mutex} is still locked when the kernel ends.\n  Fix: mutex_unlock on the same pipe."
            self._shared.warn("unpaired-flag", message, line, "left locked")
        for channel, (set_rows, wait_rows) in self._channels.items():
            limit = 1 if channel.pipe else _COUNTER_LIMIT
            for index in self._overflows(channel, set_rows, wait_rows, limit):
                self._overflow(channel, set_rows[index], set_rows[index + limit])
            if left := channel.sets - channel.waits:
                message = (
                    f"{channel.name} is still raised when the kernel ends, which can disturb the next kernel:"
                    f" it is set {times(channel.sets)} and awaited {times(channel.waits)}.\n"
                    f"  Fix: {left} more wait{'s' * (left > 1)} at the end, or no set after the last use."
                )
                finding = self._shared.warn("unpaired-flag", message, channel.set_line, "left raised")
                self._shared.culprits.rows(finding, *set_rows[channel.sets - 1 :])

    def _note(self, channel: Channel, side: int, row: int) -> None:
        rows = self._channels.get(channel) or self._channels.setdefault(channel, (array("I"), array("I")))
        if row < self._shared.log.limit:  # later rows keep no times to judge by
            rows[side].append(row)

    def _overflows(self, channel: Channel, set_rows: "array[int]", wait_rows: "array[int]", limit: int) -> list[int]:
        """Each n for which the pipe, or within a core the program, had not come to wait n by set n + limit."""
        if len(set_rows) <= limit:
            return []
        events = self._shared.log.kept()
        sets = events[np.array(set_rows[limit:])]
        waits = events[np.array(wait_rows[: len(sets)])]
        paired = sets[: len(waits)]
        late = np.full(len(sets), len(wait_rows) == channel.waits)  # unless the trace was cut before its wait
        late[: len(waits)] = waits["start"] - waits["waited"] > paired["start"] + self._shared.chip.pipes.sync_latency
        if channel.pipe:
            late[: len(waits)] |= waits["issue"] > paired["issue"]
        return np.flatnonzero(late).tolist()

    def _overflow(self, channel: Channel, unconsumed_row: int, row: int) -> None:
        earlier, event = self._shared.log.event(unconsumed_row), self._shared.log.event(row)
        if not channel.pipe:
            message = (
                f"{event.core} sets {channel.name} for the {_COUNTER_LIMIT + 1}th time before the receiver has taken"
                f" the first, but the counter stops at {_COUNTER_LIMIT}.\n"
                "  Fix: let the sender wait for a flag back from the receiver."
            )
            raise KernelError(Finding("unpaired-flag", "error", message, [event.line]))
        message = (
            f"{channel.name} is set while it is still raised, which the chip leaves undefined.\n"
            "  Fix: another event_id for the second set, or a flag back that it waits for."
        )
        further = [earlier.line] * (earlier.line != event.line)
        self._shared.culprits.rows(self._shared.warn("unpaired-flag", message, event.line, "set twice", further), row)
