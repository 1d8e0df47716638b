"""How the machine lets a checker listen."""

from hwmodel.isa.memory import Extent
from hwmodel.machine.core import Core
from hwmodel.machine.pipe import PipeObserver


class Observer:
    """This one ignores everything."""

    def pipes_of(self, core: Core) -> list[PipeObserver]:
        """An observer for each pipe of a core that is about to start a block."""
        return [PipeObserver() for _ in core.pipes]

    def doubt(self, extent: Extent, line: str) -> object:
        """Why the bytes that a scalar has just read are undefined, or None if they are not."""
        return None

    def used(self, doubt: object, use: str, line: str) -> None:
        """A scalar with such a doubt has decided something."""

    def finish(self) -> None:
        """Every block has ended."""
