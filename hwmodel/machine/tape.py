"""What a core is to do, as data. The machine sees nothing else of a kernel."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from hwmodel.isa.memory import Buffer

KernelKind = Literal["vector", "cube", "mixed"]
Command = tuple[str, tuple[Any, ...]]  # a method of `Dispatcher` and its arguments, of which the first is `path:line`


class Tape(NamedTuple):
    """A stretch of one core's commands. Only the last may ask for an answer.

    The GM addresses of repeated copies stand apart, so loop passes and cores that differ only in those have equal
    commands.
    """

    commands: list[Command]
    addresses: list[int]
    fresh: list[Buffer]  # on-chip buffers that no earlier tape names
    is_last: bool


class Place(NamedTuple):
    """One sub-core, running one block."""

    block: int
    ai_core: int
    is_cube: bool
    sub_core: int

    @property
    def name(self) -> str:
        return f"core{self.ai_core}.{'cubecore' if self.is_cube else 'veccore'}{self.sub_core}"


Feed = Callable[[Place, Any], Tape]  # gives a core's next tape, given the answer to its last
