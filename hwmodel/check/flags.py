"""Flags whose sets and waits do not pair up."""

from array import array

import numpy as np

from hwmodel.findings import Finding, KernelError
from hwmodel.machine.shared import Shared
from hwmodel.machine.tasks import Channel, Task

_COUNTER_LIMIT = 15


class Flags:
    """Keeps the rows of every flag's sets and waits, and judges them when the launch is over."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self.channels: dict[Channel, tuple[array[int], array[int]]] = {}

    def started(self, task: Task, row: int) -> None:
        for side, signals in enumerate([task.raises, [signal for signal, _ in task.waits]]):
            for signal in signals:
                if channel := signal.channel:
                    if channel not in self.channels:
                        self.channels[channel] = array("I"), array("I")
                    if row < self._shared.log.limit:  # later rows keep no times to judge by
                        self.channels[channel][side].append(row)

    def finish(self) -> None:
        events = self._shared.log.kept()
        for channel, (set_rows, wait_rows) in self.channels.items():
            limit = 1 if channel.pipe else _COUNTER_LIMIT
            if len(set_rows) > limit:
                self._check_overflow(channel, np.array(set_rows), events[np.array(wait_rows, int)], events, limit)
            if left := channel.sets - channel.waits:
                message = (
                    f"{channel.name} is still raised when the kernel ends, which can disturb the next kernel:"
                    f" it is set {channel.sets} and awaited {channel.waits} times.\n"
                    f"  Fix: {left} more wait{'s' * (left > 1)} at the end, or no set after the last use."
                )
                self._shared.warn("unpaired-flag", message, channel.set_line, "left raised")

    def _check_overflow(
        self, channel: Channel, rows: np.ndarray, waits: np.ndarray, events: np.ndarray, limit: int
    ) -> None:
        """Set n overflows if the pipe, or within a core the program, had not yet come to wait n - limit."""
        sets = events[rows[limit:]]
        paired = min(len(sets), len(waits))
        late = np.full(len(sets), len(waits) == channel.waits)  # unless the trace was cut before its wait
        late[:paired] = (waits["start"] - waits["waited"])[:paired] > sets["start"][:paired] + self._latency
        if channel.pipe:
            late[:paired] |= waits["issue"][:paired] > sets["issue"][:paired]
        for index in np.flatnonzero(late):
            line = self._shared.log.event(rows[index + limit]).line
            if not channel.pipe:
                message = (
                    f"{channel.name} is set a {limit + 1}th time with no wait in between,"
                    f" but its counter stops at {limit}.\n"
                    "  Fix: let the sender wait for a flag back from the receiver."
                )
                raise KernelError(Finding("unpaired-flag", "error", message, [line]))
            message = (
                f"{channel.name} is set while it is still raised, which the chip leaves undefined.\n"
                "  Fix: another event_id for the second set, or a flag back that it waits for."
            )
            earlier = self._shared.log.event(rows[index]).line
            self._shared.warn("unpaired-flag", message, line, "set twice", [earlier] * (earlier != line))

    @property
    def _latency(self) -> int:
        return self._shared.chip.pipes.sync_latency
