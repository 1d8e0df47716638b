"""How the machine lets a checker listen."""

from typing import TYPE_CHECKING, NamedTuple

from hwmodel.isa.instruction import Instruction
from hwmodel.machine.tasks import Task

if TYPE_CHECKING:
    from hwmodel.machine.core import Core


class TileLabel(NamedTuple):
    """How the kernel's author knows a tile."""

    name: str  # or nothing, if its declaration assigns it to none
    mutex_ids: tuple[int, ...]


class PipeObserver:
    """Hears of one pipe's tasks as they start. A task is always heard of after those that it waited for."""

    def execute(self, instruction: Instruction, line: str) -> None:
        """Apply the instruction's effect."""
        instruction.execute()

    def started(self, task: Task, row: int) -> None:
        """The task has taken effect and is `row` of the record; its signals are not yet raised."""


class Observer:
    """This one ignores everything."""

    def pipes_of(self, core: "Core") -> list[PipeObserver]:
        """An observer for each pipe of a core that is about to start a block."""
        return [PipeObserver() for _ in core.pipes]

    def finish(self) -> None:
        """Every block has ended."""
