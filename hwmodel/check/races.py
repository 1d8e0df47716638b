"""Puts races into words, each with its smallest fix."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hwmodel.base import fixes
from hwmodel.base.findings import Finding, short
from hwmodel.check.accesses import Access, Use
from hwmodel.check.flags import Flags
from hwmodel.check.origins import Origin
from hwmodel.check.shapes import first_overlap
from hwmodel.check.wording import place, tiles_at, values_written
from hwmodel.isa.instruction import Pipe
from hwmodel.isa.memory import Buffer, Space
from hwmodel.machine.shared import Shared
from hwmodel.trace.log import Event

_VERBS = {Use.READ: "reads", Use.WRITE: "writes", Use.ATOMIC: "atomically updates"}
_PRIMING = " The two are in different passes, so also set it once before the loop and wait for it once after."
_Remedy = tuple[str, fixes.Fix | str]  # sentences, and the fix that they word


class Race(NamedTuple):
    buffer: Buffer
    earlier: Access
    later: Access
    across_blocks: bool  # whether the earlier one belongs to a block that has ended
    equal: bool  # whether two cores store the same values


class _Side(NamedTuple):
    access: Access
    event: Event


class Races:
    """The races between two lines make one finding, which is advice as long as all of them store equal values."""

    def __init__(self, shared: Shared, flags: Flags) -> None:
        self._shared = shared
        self._tiles = shared.tiles
        self._flags = flags
        self._findings: dict[frozenset[str], Finding] = {}
        self._by_pipes: dict[tuple[str, str], list[tuple[Finding, fixes.Flag]]] = defaultdict(list)
        self._against_others: set[tuple[str, Space]] = set()
        self._contested: set[tuple[str, Buffer]] = set()  # lines whose values another write may have replaced
        self._overtaken: set[tuple[frozenset[str], Space, int, int]] = set()  # writes that a read came before
        self.unit_flag_lines: set[str] = set()

    def explain(self, origin: Origin) -> bool:
        """Whether the read races. A later read of the same bytes by its pipe may stand for it."""
        if any(origin.line in lines and each.severity != "advice" for lines, each in self._findings.items()):
            return True
        space, byte = origin.unwritten or (None, 0)
        return any(
            theirs is space and start <= byte < stop and not self._shared.is_silenced(self._findings[lines])
            for lines, theirs, start, stop in self._overtaken
        )

    def is_contested(self, line: str, buffer: Buffer) -> bool:
        return (line, buffer) in self._contested

    def report(self, race: Race, clock: np.ndarray) -> None:
        """`clock` is that of the later access."""
        buffer, earlier, later, across_blocks, equal = race
        if not equal:
            if not buffer.on_chip and Use.READ not in (earlier.use, later.use):
                self._contested.add((earlier.line, buffer))
            if earlier.agent != later.agent or across_blocks:
                self._against_others.update((access.line, buffer.space) for access in (earlier, later))
            elif buffer.space is Space.FIXPIPE:
                return  # PyPTO's manual and tests move a scale tile and use it, both on FIXP, with no barrier between
            elif earlier.line == later.line and (later.line, buffer.space) in self._against_others:
                return  # the flags that the other race lacks would order this line's passes too
        finding = self._findings.get(lines := frozenset((earlier.line, later.line)))
        if finding is None:
            finding = self._findings[lines] = Finding("race", "advice", "", count=0)
            self._shared.findings["race", earlier.line, later.line] = finding
        finding.count += 1
        if buffer.on_chip and earlier.use is Use.READ:
            self._overtaken.add((lines, buffer.space, later.start, later.start + later.shape.length))
        self._shared.culprits.rows(finding, earlier.row, later.row)
        if finding.message and (equal or finding.severity == "warning"):
            return
        finding.severity = "advice" if equal else "warning"
        self._describe(finding, race, clock)

    def finish(self) -> None:
        """Give each suggested flag an id of its own."""
        for pipes, suggestions in self._by_pipes.items():
            for (finding, flag), id in zip(suggestions, self._flags.free_ids(*pipes), strict=False):
                if flag in finding.fixes:  # unless a graver race on the same lines has taken its place
                    numbered = replace(flag, id=id)
                    finding.with_fixes(numbered).message = finding.message.replace(str(flag), str(numbered))

    def _describe(self, finding: Finding, race: Race, clock: np.ndarray) -> None:
        sides = [_Side(access, self._shared.log.event(access.row)) for access in (race.earlier, race.later)]
        same_core = len({(event.core, event.block) for _, event in sides}) == 1
        overwrites = not same_core and _overwrites(race, clock)
        # Within a core the program says which was meant to come first. Between cores the write most likely was.
        first, second = sorted(
            sides, key=lambda side: side.event.issue if same_core else (side.access.use is Use.READ) != overwrites
        )
        shared = first_overlap(first.access.spans, second.access.spans)
        assert shared
        hazard = " after ".join("read" if side.access.use is Use.READ else "write" for side in (second, first))
        deeds = " and ".join(
            f"{event.op} ({event.pipe}{f' of {event.core}' * (not same_core)}, {short(event.line)})"
            f" {_VERBS[access.use]} them"
            for access, event in (first, second)
        )
        if same_core:
            remedy, fix = self._fix_in_core(first.event, second.event, race.buffer, shared[0])
        else:
            remedy, fix = _fix_across_cores(first.event, second.event)
            remedy += _PRIMING * (overwrites and first.event.block == second.event.block)
        where, core = place(race.buffer, *shared, self._tiles), f"on {first.event.core}, " * same_core
        values_decide = not same_core and not race.buffer.on_chip and race.earlier.use is race.later.use
        finding.needs_values = values_decide and self._shared.skipped is not None
        values = values_written(None if finding.needs_values else race.equal) * values_decide
        finding.message = f"{hazard} in {where}: {core}{deeds}, in no fixed order.{values}\n  Fix: {remedy}"
        finding.with_fixes(fix).lines = [first.event.line, second.event.line]
        if isinstance(fix, fixes.Flag):
            self._by_pipes[fix.source, fix.target].append((finding, fix))

    def _fix_in_core(self, first: Event, second: Event, buffer: Buffer, byte: int) -> _Remedy:
        fix: fixes.Fix | str
        if first.pipe == second.pipe:
            is_matmul = first.pipe == Pipe.CUBE
            why = "a small matmul can be overtaken" if is_matmul else "copies of one pipe may end in any order"
            fix = fixes.PipeBarrier(first.pipe, short(second.line))
            return f"{fix}: {why}, even under one mutex.", fix
        plain = [event for event in (first, second) if event.line not in self.unit_flag_lines]
        if buffer.space is Space.L0C and len(plain) == 1:
            fix = fixes.FlipUnitFlag(plain[0].pipe, short(plain[0].line))
            return f"{fix}: the unit flag works only if both sides use it.", fix
        locks = [set(self._tiles[tile].mutex_ids) for tile in tiles_at(buffer.space, byte, self._tiles)]
        if len(locks) > 1 and all(locks) and not set.intersection(*locks):
            fix = "give these tiles a mutex id in common, or move them apart"
            return f"{fix}: mutexes go by id, not by address.", fix
        fix = fixes.Flag(first.pipe, second.pipe, short(first.line), short(second.line))
        return f"{fix}.{_PRIMING * self._ran_before(second, first.issue)}", fix

    def _ran_before(self, event: Event, cycle: int) -> bool:
        """Whether the core had already come past the event's line by then."""
        events, names = self._shared.log.kept(), self._shared.log.names
        same = (events["line"] == names[event.line]) & (events["core"] == names[event.core])
        return bool((events["issue"][same & (events["block"] == event.block)] < cycle).any())


def _overwrites(race: Race, clock: np.ndarray) -> bool:
    """Whether the read did follow an earlier pass of the write, so that what is missing is the way back."""
    earlier, later = race.earlier, race.later
    if later.use is Use.READ:
        return clock.item(earlier.agent) > earlier.first_row
    return earlier.use is Use.READ and later.first_row < earlier.row


def _fix_across_cores(one: Event, other: Event) -> _Remedy:
    fix: fixes.Fix
    if one.block != other.block:
        blocks = min(one.block, other.block), max(one.block, other.block)
        if one.line != other.line:
            fix = fixes.BarrierOfCores(short(one.line), short(other.line))
            return f"{fix}, or {fixes.OwnBytes(blocks)}.", fix
        fix = fixes.OwnBytes(blocks, one.op if one.pipe in (Pipe.MTE3, Pipe.FIXP) else "")
        return f"{fix}.", fix
    between_vectors = "veccore" in one.core and "veccore" in other.core
    if one.line == other.line:
        who = "both vector cores" if between_vectors else "the cube and the vector cores all"
        fix = fixes.SplitBySubBlock() if between_vectors else fixes.KeepToOneSide()
        return f"{who} run this line: {fix}.", fix
    fix = fixes.CrossCoreFlag(one.pipe, other.pipe, short(one.line), short(other.line), between_vectors)
    return f"{fix}.", fix
