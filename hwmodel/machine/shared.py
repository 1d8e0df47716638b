"""What all cores of one launch have in common."""

from collections.abc import Callable, Iterable, Sequence

from hwmodel.findings import Finding, Kind, Severity
from hwmodel.isa.memory import Buffer
from hwmodel.machine.clock import Clock
from hwmodel.machine.settings import MachineSettings
from hwmodel.machine.skipped import SkippedWrites
from hwmodel.timing.costs import Costs
from hwmodel.trace.culprits import Culprits
from hwmodel.trace.log import EventLog
from hwmodel.trace.record import SyncAdvice


class Shared:
    def __init__(self, settings: MachineSettings, tensors: Iterable[Buffer], tick: Callable[[], None]) -> None:
        self.chip = chip = settings.chip
        self.clock = Clock()
        self.costs = Costs(chip, self.clock, settings.warm_l2)
        self.log = EventLog(settings.max_events)
        self.max_steps = self.steps_left = settings.max_steps
        self.skipped = SkippedWrites(settings.uncomputed, tensors) if settings.timing_only else None
        self.tick = tick  # called now and then, to show progress
        self.findings: dict[tuple[Kind, str, str], Finding] = {}
        self.warnings = 0  # how many have been given, repeats included
        self.notes: dict[str, None] = {}
        self.advice: list[SyncAdvice] = []
        self.culprits = Culprits()

    def warn(
        self,
        kind: Kind,
        message: str,
        line: str,
        rule: str = "",
        further_lines: Sequence[str] = (),
        severity: Severity = "warning",
    ) -> Finding:
        """Breaches of one `rule` on the same lines make one finding, which has the first one's message."""
        key = (kind, line, " ".join([rule, *further_lines]))
        if key not in self.findings:
            self.findings[key] = Finding(kind, severity, message, [line, *further_lines], count=0)
        self.findings[key].count += 1
        self.warnings += 1
        return self.findings[key]
