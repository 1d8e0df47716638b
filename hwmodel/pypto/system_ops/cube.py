"""The cube's control register."""

from hwmodel.pypto.context import integer, kernel_line, stream
from hwmodel.pypto.registry import SYSTEM


@SYSTEM.instruction("SCALAR", "scalar.issue")
def set_mm_layout_transform(*, enabled: bool) -> None:
    """Have the cube finish L0C's blocks along n rather than m. No value changes, and both orders are timed alike."""
    integer("enabled", enabled, 0, 1)
    core = stream("set_mm_layout_transform").core
    core.spend(core.shared.chip.scalar.issue, kernel_line())
