"""What a user can choose about a launch."""

from dataclasses import dataclass

from hwmodel.chip.schema import Chip
from hwmodel.timing.l2 import L2Cache


@dataclass(frozen=True)
class MachineSettings:
    chip: Chip
    timing_only: bool = False
    check: bool = True
    warm_l2: L2Cache | None = None  # kept from launch to launch; without it each finds L2 empty
