"""Where the cycles of a launch's vector functions went. Every count adds up all calls on all cores."""

from collections import Counter, UserList
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

Cause = Literal["dependency", "bank conflict", "port", "barrier", "spill"]


@dataclass
class VectorLine:
    line: str
    operations: list[str]  # the names of its machine instructions
    instructions: int
    cycles: int  # its stalls among them
    stalls: dict[Cause, int]

    @property
    def stall_cycles(self) -> int:
        return sum(self.stalls.values())

    @property
    def cause(self) -> str:
        return max(self.stalls, key=self.stalls.__getitem__, default="")


@dataclass
class Chain:
    """Instructions of which each takes the result of the one before."""

    lines: list[str]
    cycles: float


@dataclass
class VectorLoop:
    """Its figures include those of the loops inside it."""

    line: str
    depth: int
    runs: int
    passes: int
    cycles: int
    instructions: int
    ports: dict[str, float]  # the cycles that each port and unit needs
    chain: Chain  # the longest within a pass
    carried: Chain  # the longest from a pass to the next
    vectors: int  # the most registers that are live at once
    masks: int


@dataclass
class Conflict:
    """The worst bank conflict of a line's accesses."""

    line: str
    access: str  # load, store, gather or scatter
    cycles: int  # that one access takes; 0 if it is another access that has its banks
    stride: int = 0  # in bytes, from block to block or from lane to lane; 0 if there is none
    better_stride: int = 0
    better_cycles: int = 0


@dataclass
class VectorFunction:
    name: str
    line: str  # of a call
    is_operation: bool  # on whole tiles, so that all its instructions come from `line`
    calls: int
    overhead: int  # the cycles in which its calls start and end
    least: int  # the cycles that the busiest port or unit needs
    ports: dict[str, float]
    vectors: int
    masks: int
    lines: list[VectorLine]
    loops: list[VectorLoop]
    conflicts: list[Conflict]
    barriers: list[str]  # their lines, with those that held accesses for longest first

    @property
    def cycles(self) -> int:
        return sum(line.cycles for line in self.lines)

    @property
    def stalls(self) -> Counter[Cause]:
        return sum((Counter(line.stalls) for line in self.lines), Counter())


class Deferred(UserList[VectorFunction]):
    """Works the functions out when first looked at, since that takes several times as long as timing them."""

    def __init__(self, work_out: Callable[[], list[VectorFunction]]) -> None:
        self._work_out = work_out

    @cached_property
    def data(self) -> list[VectorFunction]:  # type: ignore[override]
        return self._work_out()

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self.data,)
