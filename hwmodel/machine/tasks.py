"""What a pipe's queue holds, and the signals that order one pipe after another."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from hwmodel.isa.instruction import Instruction, Pipe, Work
from hwmodel.isa.memory import Region
from hwmodel.machine.clock import Action
from hwmodel.timing.costs import Price


@dataclass(slots=True, eq=False)
class Signal:
    """One raising of a flag, or one release of a mutex. Its time is set as soon as it is known, often in advance."""

    pipe: Pipe | None  # that raises it, or None if it comes from another core
    blockwise: bool = False  # a unit flag: blocks are handed over one by one, during the `lead` cycles before `time`
    lead: int = 0
    channel: "Channel | None" = None
    stamp: Any = None  # for an observer: what was done when it was raised
    time: int | None = None  # at which it reaches those that wait
    row: int = -1
    waiters: tuple[Action, ...] = ()


Wait = tuple[Signal, str]  # with what the kernel calls it, such as "mutex 3"


class Role(Enum):
    """What the checker must know of synchronisation, beyond its signals."""

    BARRIER = auto()
    LOCK = auto()
    UNLOCK = auto()


BARRIER, LOCK, UNLOCK = Role


class Prepared:
    """What is the same each time that a line of a core issues an instruction, so that a loop works it out once."""

    __slots__ = (
        "instruction",
        "line",
        "mutexes",
        "subject",
        "in_gm",
        "is_inspection",
        "priced",
        "price",
        "columns",
        "known",
    )

    def __init__(self, instruction: Instruction, line: str, mutex_ids: tuple[int, ...], subject: str) -> None:
        self.instruction = instruction
        self.line = line
        self.mutexes = [(id, f"mutex {id}") for id in mutex_ids]
        self.subject = subject  # the tensor or tile, for the record
        self.in_gm: Region | None = None  # a copy's own region, which each job moves to its address when it starts
        self.is_inspection = False  # a read for debugging, which must not add findings to the kernel
        # The pipe and its observer fill in the rest.
        self.priced: Work | None = None
        self.price: Price
        self.columns: tuple[int, int, int]
        self.known: Any = None


@dataclass(slots=True, eq=False)
class Task:
    """It starts after all its `waits`. It raises its signals once it and all earlier work of its pipe are done."""

    line: str
    waits: Sequence[Wait]
    raises: Sequence[Signal]
    issue: int = field(init=False)
    issuer: int = field(init=False)  # the scalar unit's row


@dataclass(slots=True, eq=False)
class Job(Task):
    """An instruction's work."""

    prepared: Prepared
    address: int  # of a copy that has an `in_gm`

    @property
    def op(self) -> str:
        return self.prepared.instruction.op


@dataclass(slots=True, eq=False)
class Sync(Task):
    """A flag, a lock or a barrier."""

    op: str  # for the record and for messages only
    detail: str = ""
    role: Role | None = None
    drains: bool = False  # whether later work must also wait for the pipe's earlier work
    flushes: range | None = None  # the GM addresses whose lines leave the scalar unit's cache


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
