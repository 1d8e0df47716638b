"""Happens-before, as vector clocks. An agent is one pipe of one sub-core, and its time is the record's row number."""

from collections import deque

import numpy as np

from hwmodel.machine.tasks import Task

Stamp = tuple[np.ndarray, int, int]  # a clock, and an agent whose rows before the given one are done too


class Order:
    """What one agent knows to be done before its next task starts: `clock[a]` rows of every agent `a`.

    The clock's second half leaves barriers out, which shows whether one was needed. Clocks are shared, never changed.
    """

    def __init__(self, agent: int, agents: int) -> None:
        self.agent = agent
        self.agents = agents
        self.clock = np.zeros(2 * agents, np.int32)
        self._from_scalar: deque[tuple[int, np.ndarray]] = deque()

    def start(self, task: Task, row: int, is_barrier: bool = False, drains: bool = False) -> None:
        while self._from_scalar and self._from_scalar[0][0] < task.issuer:
            self.clock = np.maximum(self.clock, self._from_scalar.popleft()[1])
        for signal, _ in task.waits:
            self.learn(signal.stamp, is_barrier)
        if drains:
            self.learn((self.clock, self.agent, row), is_barrier)
        for signal in task.raises:
            signal.stamp = self.clock, self.agent, row + 1

    def follow(self, scalar: "Order", row: int, idle: bool) -> None:
        """What the scalar unit knows at `row` holds for whatever it issues afterwards."""
        if idle:
            self._from_scalar.clear()  # its clock only grows
        self._from_scalar.append((row, scalar.clock))

    def learn(self, stamp: Stamp, is_barrier: bool) -> None:
        other, agent, rows = stamp
        if self.clock.item(self.agents + agent) >= rows:
            return  # a later stamp of that agent has told it all
        clock = np.maximum(self.clock, other)
        if is_barrier:
            clock[self.agents :] = self.clock[self.agents :]
        else:
            clock[self.agents + agent] = rows
        if clock.item(agent) < rows:
            clock[agent] = rows
        self.clock = clock
