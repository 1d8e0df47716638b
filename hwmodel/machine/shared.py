"""What all cores of one launch have in common."""

from collections.abc import Callable, Sequence

from hwmodel.base.findings import Finding, Kind, Severity
from hwmodel.base.fixes import Fix
from hwmodel.base.language import Language
from hwmodel.isa.instruction import Instruction
from hwmodel.machine.clock import Clock
from hwmodel.machine.settings import MachineSettings
from hwmodel.machine.skipped import SkippedWrites
from hwmodel.machine.tiles import Tiles
from hwmodel.timing.costs import Costs
from hwmodel.timing.l2 import L2Cache
from hwmodel.trace.culprits import Culprits
from hwmodel.trace.log import EventLog
from hwmodel.trace.record import SyncAdvice


class Shared:
    def __init__(
        self,
        settings: MachineSettings,
        l2: L2Cache,
        skipped: SkippedWrites | None,
        language: Language,
        tick: Callable[[], None],
        ai_cores: int,
    ) -> None:
        self.chip = chip = settings.chip
        self.clock = Clock()
        self.costs = Costs(chip, self.clock, l2, ai_cores)
        self.log = EventLog(settings.max_events)
        self.max_steps = self.steps_left = settings.max_steps
        self.skipped = skipped
        self.is_silenced = language.silences
        self.tick = tick  # called now and then, to show progress
        self.findings: dict[tuple[Kind, str, str], Finding] = {}
        self.tiles: Tiles = {}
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
        fixes: Sequence[Fix | str] = (),
    ) -> Finding:
        """Breaches of one `rule` on the same lines make one finding, which has the first one's message."""
        key = (kind, line, " ".join([rule, *further_lines]))
        if key not in self.findings:
            self.findings[key] = Finding(kind, severity, message, [line, *further_lines], count=0).with_fixes(*fixes)
            self.findings[key].rule = rule
        self.findings[key].count += 1
        return self.findings[key]

    def report_breaches(self, instruction: Instruction, line: str) -> None:
        """Of the instruction that has just been executed, and gets the next row."""
        for breach in instruction.breaches:
            self.culprits.rows(self.warn(breach.kind, breach.message, breach.line or line), self.log.count)
        instruction.breaches = ()
