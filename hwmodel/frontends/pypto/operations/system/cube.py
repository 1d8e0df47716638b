"""The cube's control register."""

from hwmodel.frontends.pypto.running.context import integer
from hwmodel.frontends.pypto.running.control import write_control
from hwmodel.frontends.pypto.running.registry import SYSTEM
from hwmodel.isa.control import Bit


@SYSTEM.instruction("SCALAR", "scalar.issue")
def set_mm_layout_transform(*, enabled: bool) -> None:
    """Have the cube finish L0C's blocks along n rather than m. No value changes, and both orders are timed alike."""
    write_control("set_mm_layout_transform", Bit.CUBE_ALONG_N, int(integer("enabled", enabled) != 0))
