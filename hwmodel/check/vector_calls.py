"""What is checked inside a vector function. Most of it is the same for every call, and is worked out once."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hwmodel.check.vector_bounds import Overrun, indexed_overruns, overruns
from hwmodel.check.vector_races import Hazard, hazards, lanes_meet, reuses_bytes
from hwmodel.check.wording import Tiles, place, tile_with_address
from hwmodel.findings import Kind, short
from hwmodel.isa.instruction import VectorWork
from hwmodel.isa.memory import Extent, Space
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS
from hwmodel.isa.vector.program import Program, VectorCall
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Indexed, Store
from hwmodel.machine.shared import Shared


class _Warning(NamedTuple):
    """The arguments of Shared.warn."""

    kind: Kind
    message: str
    line: str
    rule: str
    further_lines: list[str]


class _Facts(NamedTuple):
    read_spans: np.ndarray  # without lanes past a tile that nothing uses
    gather_room: range  # the bytes that are inside the tile of every gather and scatter
    reuses_bytes: bool
    warnings: list[_Warning]
    races: list[_Warning]  # leaving gathers and scatters aside


class VectorCalls:
    def __init__(self, shared: Shared, tiles: Tiles) -> None:
        self._shared = shared
        self._tiles = tiles
        self._facts: WeakKeyDictionary[Program, _Facts] = WeakKeyDictionary()

    def extents(self, call: VectorCall) -> tuple[list[Extent], list[Extent]]:
        """The bytes that it reads and uses, and those that it writes."""
        return [Extent(call.ub, 0, self._facts_of(call).read_spans), *call.indexed_bytes(False)], call.bytes_written()

    def check(self, call: VectorCall) -> None:
        assert isinstance(call.work, VectorWork)
        program, indexed, facts = call.program, call.work.indexed, self._facts_of(call)
        warnings, races = facts.warnings, facts.races
        if indexed:
            gathered, scattered = call.indexed_bytes(writes=False), call.indexed_bytes(writes=True)
            touched = [extent.spans for extent in gathered + scattered if len(extent.spans)]
            ends = [end for spans in touched for end in (spans[0, 0], spans[-1, 1] - 1)]
            if any(int(end) not in facts.gather_room for end in ends):
                warnings = warnings + [self._overrun(each, call) for each in indexed_overruns(program, indexed)]
            if (scattered and facts.reuses_bytes) or lanes_meet(call):
                races = [self._race(hazard, call) for hazard in hazards(program, indexed)]
        for warning in (*warnings, *races):
            self._shared.culprits.rows(self._shared.warn(*warning), self._shared.log.count - 1)

    def _facts_of(self, call: VectorCall) -> _Facts:
        facts = self._facts.get(program := call.program)
        if facts is None:
            found, read_spans = overruns(program)
            rooms = [node.tile for node in program.indexed] or [range(0)]
            facts = self._facts[program] = _Facts(
                read_spans,
                range(max(room.start for room in rooms), min(room.stop for room in rooms)),
                reuses := reuses_bytes(program),
                [self._overrun(each, call) for each in found],
                [self._race(hazard, call) for hazard in (hazards(program, {}) if reuses else ())],
            )
        return facts

    def _overrun(self, overrun: Overrun, call: VectorCall) -> _Warning:
        node, start, stop = overrun
        bounds = (Space.UB, node.tile.start, len(node.tile))
        tile = next(tile_with_address(tile, self._tiles) for tile in self._tiles if tile[:3] == bounds)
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

    def _race(self, hazard: Hazard, call: VectorCall) -> _Warning:
        first, second = (
            f"the {_noun(node)} at {short(node.line)}{_passes(call.program, node)}"
            for node in (hazard.earlier, hazard.later)
        )
        where = place(call.ub, hazard.start, hazard.stop, self._tiles)
        message = (
            f"inside {call.op}, {second} may overtake {first} in {where}.\n"
            f"  Fix: vf.mem_bar(mode=pl.MemBarMode.{hazard.barrier.upper()}) before {short(hazard.later.line)}."
        )
        return _Warning("race", message, hazard.earlier.line, hazard.barrier, [hazard.later.line])


def _noun(node: Node) -> str:
    if isinstance(node.step, Indexed):
        return "scatter" if node.step.writes else "gather"
    return "store" if isinstance(node.step, Store) else "load"


def _passes(program: Program, node: Node) -> str:
    counters: list[int] = []
    for op in program.code.ops[: node.position]:
        if op == LOOP:
            counters.append(-1)
        elif op == PASS:
            counters[-1] += 1
        elif op == END_LOOP:
            counters.pop()
    return f" (loop iteration {', '.join(map(str, counters))})" if counters else ""
