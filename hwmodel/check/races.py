"""Puts races into words, each with its smallest fix."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from hwmodel.base.findings import Finding, short
from hwmodel.check.accesses import Access, Use
from hwmodel.check.flags import Flags
from hwmodel.check.origins import Origin
from hwmodel.check.shapes import first_overlap
from hwmodel.check.wording import Tiles, place, tiles_at, values_written
from hwmodel.isa.memory import Buffer, Space
from hwmodel.machine.shared import Shared
from hwmodel.machine.silence import is_silenced
from hwmodel.trace.log import Event

_PIPE_TYPES = {"SCALAR": "S", "CUBE": "M", "FIXP": "FIX", "VECTOR": "V", "MTE1": "MTE1", "MTE2": "MTE2", "MTE3": "MTE3"}
_VERBS = {Use.READ: "reads", Use.WRITE: "writes", Use.ATOMIC: "adds to"}
_PRIMING = " The two are in different passes, so also set it once before the loop and wait for it once after."
_OPEN_ID = "event_id=ID"  # until the launch has shown which are free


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

    def __init__(self, shared: Shared, tiles: Tiles, flags: Flags) -> None:
        self._shared = shared
        self._tiles = tiles
        self._flags = flags
        self._findings: dict[frozenset[str], Finding] = {}
        self._by_pipes: dict[tuple[str, str], list[Finding]] = defaultdict(list)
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
            theirs is space and start <= byte < stop and not is_silenced(self._findings[lines])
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
        message, first, second = self._describe(race, clock)
        finding.message, finding.lines = message, [first.line, second.line]
        finding.severity = "advice" if equal else "warning"
        if _OPEN_ID in message:
            self._by_pipes[first.pipe, second.pipe].append(finding)

    def finish(self) -> None:
        """Give each suggested flag an id of its own."""
        for pipes, findings in self._by_pipes.items():
            for finding, id in zip(findings, self._flags.free_ids(*pipes), strict=False):
                finding.message = finding.message.replace(_OPEN_ID, f"event_id={id}")

    def _describe(self, race: Race, clock: np.ndarray) -> tuple[str, Event, Event]:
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
            fix = self._fix_in_core(first.event, second.event, race.buffer, shared[0])
        else:
            fix = _fix_across_cores(first.event, second.event) + _PRIMING * (
                overwrites and first.event.block == second.event.block
            )
        where, core = place(race.buffer, *shared, self._tiles), f"on {first.event.core}, " * same_core
        values = ""
        if not same_core and not race.buffer.on_chip and race.earlier.use is race.later.use:
            values = values_written(None if self._shared.skipped else race.equal)
        message = f"{hazard} in {where}: {core}{deeds}, in no fixed order.{values}\n  Fix: {fix}"
        return message, first.event, second.event

    def _fix_in_core(self, first: Event, second: Event, buffer: Buffer, byte: int) -> str:
        source, target = _PIPE_TYPES[first.pipe], _PIPE_TYPES[second.pipe]
        if source == target:
            why = "a small matmul can be overtaken" if source == "M" else "copies of one pipe may end in any order"
            return f"pl.system.bar_{source.lower()}() before {short(second.line)}: {why}, even under one mutex."
        plain = [event for event in (first, second) if event.line not in self.unit_flag_lines]
        if buffer.space is Space.L0C and len(plain) == 1:
            phase = "AccPhase" if plain[0].pipe == "CUBE" else "STPhase"
            return f"phase=pl.{phase}.Final at {short(plain[0].line)}: the unit flag works only if both sides use it."
        locks = [set(self._tiles[tile].mutex_ids) for tile in tiles_at(buffer.space, byte, self._tiles)]
        if len(locks) > 1 and all(locks) and not set.intersection(*locks):
            return "give these tiles a mutex id in common, or move them apart: mutexes go by id, not by address."
        return (
            f"pl.system.sync_src(set_pipe=pl.PipeType.{source}, wait_pipe=pl.PipeType.{target}, {_OPEN_ID})"
            f" after {short(first.line)} and the matching sync_dst before {short(second.line)}."
        ) + _PRIMING * self._ran_before(second, first.issue)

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


def _fix_across_cores(one: Event, other: Event) -> str:
    if one.block != other.block:
        apart = f"give blocks {min(one.block, other.block)} and {max(one.block, other.block)} bytes of their own"
        if one.line != other.line:
            return f"pl.system.sync_all between {short(one.line)} and {short(other.line)}, or {apart}."
        return f"{apart}{', or accumulate with atomic=pl.AtomicType.AtomicAdd' * (one.op == 'store')}."
    between_vectors = "veccore" in one.core and "veccore" in other.core
    if one.line == other.line:
        if between_vectors:
            return "both vector cores run this line: split the work by pl.get_subblock_idx()."
        return "the cube and the vector cores all run this line: put it in a section."
    mode = ", sync_mode=pl.CrossCoreSyncMode.INTER_SUBBLOCK" * between_vectors
    return (
        f"pl.system.set_cross_core(pipe=pl.PipeType.{_PIPE_TYPES[one.pipe]}, event_id=N{mode}) after"
        f" {short(one.line)} and wait_cross_core(pipe=pl.PipeType.{_PIPE_TYPES[other.pipe]}, event_id=N{mode})"
        f" before {short(other.line)}, with a free id N."
    )
