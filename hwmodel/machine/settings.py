"""What a user can choose about a launch."""

from dataclasses import dataclass

from hwmodel.chip.schema import Chip


@dataclass(frozen=True)
class MachineSettings:
    chip: Chip
    timing_only: bool = False
    check: bool = True
