"""What all cores of one launch have in common."""

from array import array
from collections.abc import Callable, Sequence

import numpy as np

from hwmodel.findings import Finding, Kind, Severity
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.memory import Buffer, Extent, Space
from hwmodel.machine.clock import Clock
from hwmodel.machine.settings import MachineSettings
from hwmodel.timing.costs import Costs
from hwmodel.trace.culprits import Culprits
from hwmodel.trace.log import EventLog
from hwmodel.trace.record import SyncAdvice

_OUT_OF_REACH, _WITHIN_REACH = (Pipe.MTE1, Pipe.CUBE), (Space.GM, Space.UB)  # of a scalar


class Shared:
    def __init__(self, settings: MachineSettings, tick: Callable[[], None]) -> None:
        self.chip = chip = settings.chip
        self.clock = Clock()
        self.costs = Costs(chip, self.clock, settings.warm_l2)
        self.log = EventLog(settings.max_events)
        self.max_steps = self.steps_left = settings.max_steps
        self.skipped = SkippedWrites() if settings.timing_only else None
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


class SkippedWrites:
    """The bytes that a timing-only launch should have written. Only those that a scalar can reach are kept."""

    def __init__(self) -> None:
        self._recent: dict[Buffer, dict[int, tuple[np.ndarray, array[int]]]] = {}  # spans by their id, with addresses
        self._stale: dict[Buffer, np.ndarray] = {}

    def note(self, instruction: Instruction) -> None:
        if instruction.pipe in _OUT_OF_REACH:
            return
        for extent in instruction.bytes_written():
            buffer, address, spans = extent.buffer, extent.address, extent.spans
            if instruction.pipe is Pipe.SCALAR:
                _mark(self._stale_bytes(buffer), address + spans, False)
            elif buffer.space in _WITHIN_REACH:
                recent = self._recent.setdefault(buffer, {})
                if id(spans) not in recent:
                    recent[id(spans)] = spans, array("q")
                recent[id(spans)][1].append(address)

    def touches(self, extent: Extent) -> bool:
        if extent.buffer not in self._recent and extent.buffer not in self._stale:
            return False
        stale = self._stale_bytes(extent.buffer)
        return any(stale[start:stop].any() for start, stop in np.maximum(extent.address + extent.spans, 0))

    def _stale_bytes(self, buffer: Buffer) -> np.ndarray:
        if buffer not in self._stale:
            self._stale[buffer] = np.zeros(buffer.size, np.bool_)
        for spans, addresses in self._recent.pop(buffer, {}).values():
            for address in set(addresses):
                _mark(self._stale[buffer], address + spans, True)
        return self._stale[buffer]


def _mark(stale: np.ndarray, spans: np.ndarray, value: bool) -> None:
    for start, stop in np.maximum(spans, 0).tolist():
        stale[start:stop] = value
