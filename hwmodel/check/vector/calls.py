"""What is checked inside a vector function. What is the same for every call is worked out once."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hwmodel.base.findings import Kind, Severity, short
from hwmodel.base.fixes import Fix, MemoryBarrier
from hwmodel.check.vector.bounds import Bounds, Overrun, indexed_overruns, varies
from hwmodel.check.vector.flow import Effects
from hwmodel.check.vector.races import Hazard, Suspect, lanes_meet, reuses_bytes, suspects
from hwmodel.check.wording import place, tile_with_address
from hwmodel.isa.instruction import VectorWork
from hwmodel.isa.memory import Extent, Space
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS
from hwmodel.isa.vector.program import Program, VectorCall
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Indexed, Store
from hwmodel.machine.shared import Shared
from hwmodel.trace.record import UNKNOWN_LANES


class _Warning(NamedTuple):
    """The arguments of Shared.warn."""

    kind: Kind
    message: str
    line: str
    rule: str
    further_lines: list[str]
    severity: Severity = "warning"
    fixes: tuple[Fix, ...] = ()


class Verdict(NamedTuple):
    """What one call comes to."""

    reads: list[Extent]  # without lanes past a tile that nothing uses
    writes: list[Extent]
    warnings: list[_Warning]
    is_final: bool  # whether every call of the program comes to the same


class _Facts:
    """Of one program, leaving its gathers and scatters aside. An answer is kept if no data had a part in it."""

    def __init__(self, program: Program) -> None:
        rooms = [node.tile for node in program.indexed] or [range(0)]
        self.gather_room = range(max(room.start for room in rooms), min(room.stop for room in rooms))  # in every tile
        self.bounds = Bounds(program)
        self.suspects = suspects(program, {}, all_lanes=True) if reuses_bytes(program) else []
        self.has_varying_stores = any(varies(program, node) for node in program.stores)
        self.overruns: tuple[list[_Warning], np.ndarray] | None = None  # with the spans that are read
        self.races: list[_Warning] | None = None


class VectorCalls:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._tiles = shared.tiles
        self._facts: WeakKeyDictionary[Program, _Facts] = WeakKeyDictionary()

    def judge(self, call: VectorCall) -> Verdict:
        """It has just been executed, unless the launch is timing-only."""
        assert isinstance(call.work, VectorWork)
        program, indexed = call.program, call.work.indexed
        facts = self._facts.get(program)
        if facts is None:
            facts = self._facts[program] = _Facts(program)
            if self._shared.skipped and (program.indexed or facts.has_varying_stores):
                self._shared.notes[UNKNOWN_LANES] = None
        warnings, read_spans = facts.overruns or self._overruns(call, facts)
        gathered, scattered = call.indexed_bytes(writes=False), call.indexed_bytes(writes=True)
        if indexed:
            touched = [extent.spans for extent in gathered + scattered if len(extent.spans)]
            ends = [end for spans in touched for end in (spans[0, 0], spans[-1, 1] - 1)]
            if any(int(end) not in facts.gather_room for end in ends):
                warnings = warnings + [self._overrun(each, call) for each in indexed_overruns(program, indexed)]
        if indexed and ((scattered and facts.suspects) or lanes_meet(call)):
            races = self._races_among(suspects(program, indexed), call, Effects(program))
        else:
            races = self._races(call, facts) if facts.races is None else facts.races
        is_final = program.is_fixed and facts.overruns is not None and facts.races is not None
        return Verdict([Extent(call.ub, 0, read_spans), *gathered], call.bytes_written(), warnings + races, is_final)

    def report(self, verdict: Verdict, row: int) -> None:
        for warning in verdict.warnings:
            self._shared.culprits.rows(self._shared.warn(*warning), row)

    def _overruns(self, call: VectorCall, facts: _Facts) -> tuple[list[_Warning], np.ndarray]:
        found, read_spans = facts.bounds.overruns(effects := Effects(call.program))
        answer = [self._overrun(each, call) for each in found], read_spans
        if self._holds_for_every_call(effects.depend_on_data or bool(facts.bounds.masked_stores)):
            facts.overruns = answer
        return answer

    def _races(self, call: VectorCall, facts: _Facts) -> list[_Warning]:
        masks_decide, effects = facts.has_varying_stores and bool(facts.suspects), Effects(call.program)
        races = self._races_among(suspects(call.program, {}) if masks_decide else facts.suspects, call, effects)
        if self._holds_for_every_call(masks_decide or effects.depend_on_data):
            facts.races = races
        return races

    def _races_among(self, found: list[Suspect], call: VectorCall, effects: Effects) -> list[_Warning]:
        return [self._race(each.hazard, call) for each in found if each.matters(effects)]

    def _holds_for_every_call(self, depends_on_data: bool) -> bool:
        if depends_on_data and self._shared.skipped:
            self._shared.notes[UNKNOWN_LANES] = None
        return not depends_on_data or self._shared.skipped is not None

    def _overrun(self, overrun: Overrun, call: VectorCall) -> _Warning:
        node, start, stop = overrun
        tile = self._name_of(node.tile, call)
        reach = f"{node.tile.start - start} B before" if start < node.tile.start else f"{stop - node.tile.stop} B past"
        if isinstance(node.step, Indexed):
            deed, fix = "has an active lane that reaches", "keep the indices inside the tile, or mask those lanes off"
        elif isinstance(node.step, Store):
            deed, fix = "writes up to", "give the store a mask of the lanes that fit, or make the tile larger"
        else:
            deed, fix = "reads lanes that are then used from up to", "mask those lanes off, or make the tile larger"
        message = (
            f"inside {call.op}, the {_noun(node)}{_passes(call.program, node)} {deed} {reach} {tile},"
            f" which has {len(node.tile)} B.\n  Fix: {fix}."
        )
        return _Warning("out-of-bounds", message, node.line, "past a tile", [])

    def _name_of(self, room: range, call: VectorCall) -> str:
        """A kernel with raw pointers may have declared no tile there."""
        for tile in self._tiles:
            if tile[:3] == (Space.UB, room.start, len(room)):
                return tile_with_address(tile, self._tiles)
        return "UB" if len(room) == call.ub.size else f"its operand (UB {room.start:#x})"

    def _race(self, hazard: Hazard, call: VectorCall) -> _Warning:
        first, second = (
            f"the {_noun(node)} at {short(node.line)}{_passes(call.program, node)}"
            for node in (hazard.earlier, hazard.later)
        )
        where = place(call.ub, hazard.start, hazard.stop, self._tiles)
        fix = MemoryBarrier(hazard.barrier, short(hazard.later.line))
        message = f"inside {call.op}, {second} may overtake {first} in {where}.\n  Fix: {fix}."
        return _Warning("race", message, hazard.earlier.line, hazard.barrier, [hazard.later.line], fixes=(fix,))


def _noun(node: Node) -> str:
    if isinstance(node.step, Indexed):
        return "scatter" if node.step.writes else "gather"
    return "store" if isinstance(node.step, Store) else "load"


def _passes(program: Program, node: Node) -> str:
    counters: list[int] = []
    for op in program.code.ops[: node.position]:
        if op.name == LOOP.name:
            counters.append(-1)
        elif op == PASS:
            counters[-1] += 1
        elif op == END_LOOP:
            counters.pop()
    return f" (loop iteration {', '.join(map(str, counters))})" if counters else ""
