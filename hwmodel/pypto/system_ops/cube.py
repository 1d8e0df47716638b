"""The cube's control register."""

from hwmodel.isa.control import Bit
from hwmodel.pypto.context import integer
from hwmodel.pypto.control import write_control
from hwmodel.pypto.registry import SYSTEM


@SYSTEM.instruction("SCALAR", "scalar.issue")
def set_mm_layout_transform(*, enabled: bool) -> None:
    """Have the cube finish L0C's blocks along n rather than m. No value changes, and both orders are timed alike."""
    write_control("set_mm_layout_transform", Bit.CUBE_ALONG_N, int(integer("enabled", enabled) != 0))
