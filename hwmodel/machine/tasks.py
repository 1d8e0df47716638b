"""What a pipe's queue holds, and the signals that order one pipe after another."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.machine.clock import Action


@dataclass(slots=True, eq=False)
class Signal:
    """One raising of a flag, or one release of a mutex. Its time is set as soon as it is known, often in advance."""

    pipe: Pipe | None  # that raises it, or None if it comes from another core
    blockwise: bool = False  # a unit flag: blocks are handed over one by one, during the `lead` cycles before `time`
    lead: int = 0
    channel: "Channel | None" = None
    stamp: Any = None  # for an observer: what was done when it was raised
    time: int | None = None
    row: int = -1
    waiters: tuple[Action, ...] = ()


Wait = tuple[Signal, str]  # with what the kernel calls it, such as "mutex 3"


class Role(Enum):
    """What the checker must know of a task, beyond its instruction and its signals."""

    BARRIER = auto()
    LOCK = auto()
    UNLOCK = auto()
    INSPECTION = auto()  # a read for debugging, which must not add findings to the kernel


BARRIER, LOCK, UNLOCK, INSPECTION = Role


@dataclass(slots=True, eq=False)
class Task:
    """It starts after all its `waits`. It raises its signals once it and all earlier work of its pipe are done."""

    op: str  # for the record and for messages only
    line: str
    instruction: Instruction | None = None
    waits: Sequence[Wait] = ()
    raises: Sequence[Signal] = ()
    drains: bool = False  # whether later work must also wait for the pipe's earlier work
    flushes: range | None = None  # the GM addresses whose lines leave the scalar unit's cache
    detail: str = ""
    role: Role | None = None
    issue: int = 0
    issuer: int = -1  # the scalar unit's row


class Channel:
    """Pairs the n-th wait with the n-th set, whichever is issued first. So a set is never lost."""

    def __init__(self, name: str, pipe: Pipe | None) -> None:
        self.name = name
        self.pipe = pipe
        self._unpaired: dict[int, Signal] = {}
        self.sets = 0
        self.waits = 0
        self.set_line = ""  # of the latest
        self.queue_lines: set[str] = set()  # at which a library's queue sets it

    def next_set(self, line: str) -> Signal:
        self.set_line = line
        self.sets += 1
        return self._signal(self.sets)

    def next_wait(self) -> Signal:
        self.waits += 1
        return self._signal(self.waits)

    def _signal(self, number: int) -> Signal:
        return self._unpaired.pop(number, None) or self._unpaired.setdefault(number, Signal(self.pipe, channel=self))
