"""What a user can choose about a launch."""

from dataclasses import dataclass, field

from hwmodel.chip.schema import Chip
from hwmodel.machine.skipped import Uncomputed
from hwmodel.timing.l2 import L2Cache

MAX_STEPS = 10_000_000  # instructions and loop passes of one launch, on all cores together
MAX_EVENTS = 4_000_000  # rows that a launch's trace keeps


@dataclass(frozen=True)
class MachineSettings:
    chip: Chip
    timing_only: bool = False
    check: bool = True
    warm_l2: L2Cache | None = None  # kept from launch to launch; without it each finds L2 empty
    max_steps: int = MAX_STEPS
    max_events: int = MAX_EVENTS
    uncomputed: Uncomputed = field(default_factory=Uncomputed)
