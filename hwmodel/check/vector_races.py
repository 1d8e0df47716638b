"""Races inside a vector function, whose UB accesses are ordered only by register dependences and by mem_bar."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hwmodel.check.history import first_overlap
from hwmodel.check.wording import place, short
from hwmodel.isa.instruction import VectorWork
from hwmodel.isa.memory import merge_spans
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS, LaneAddresses
from hwmodel.isa.vector.program import Program, VectorCall
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Barrier, Indexed, Load, Store
from hwmodel.machine.shared import Shared
from hwmodel.trace.record import TileUse

_CHUNK = 256  # bytes whose accesses are listed together, each as a bit mask
# Whether the earlier and the later access write.
_KINDS = {"vst_vld": (True, False), "vld_vst": (False, True), "vst_vst": (True, True)}


class Hazard(NamedTuple):
    earlier: Node
    later: Node
    barrier: str  # the kind that is missing
    start: int
    stop: int


class VectorRaces:
    def __init__(self, shared: Shared, tiles: Iterable[TileUse]) -> None:
        self._shared = shared
        self._tiles = tiles
        self._messages: dict[tuple[str, str, str], str] = {}
        self._static: WeakKeyDictionary[Program, list[Hazard]] = WeakKeyDictionary()

    def check(self, call: VectorCall) -> None:
        assert isinstance(call.work, VectorWork)
        program, indexed = call.program, call.work.indexed
        if indexed and _may_conflict(call):
            hazards = _Scan(program, indexed).hazards()
        elif (known := self._static.get(program)) is not None:
            hazards = known
        else:
            hazards = self._static[program] = _Scan(program, {}).hazards() if _reuses_bytes(program) else []
        for hazard in hazards:
            if (key := (hazard.earlier.line, hazard.later.line, hazard.barrier)) not in self._messages:
                self._messages[key] = self._describe(hazard, call)
            self._shared.warn("race", self._messages[key], hazard.earlier.line, hazard.barrier, [hazard.later.line])

    def _describe(self, hazard: Hazard, call: VectorCall) -> str:
        first, second = (
            f"the {'store' if writes else 'load'} at {short(node.line)}{_passes(call.program, node)}"
            for node, writes in zip(hazard[:2], _KINDS[hazard.barrier], strict=True)
            if isinstance(node, Node)
        )
        where = place(call.ub, hazard.start, hazard.stop, self._tiles)
        return (
            f"inside {call.op}, {second} may overtake {first} on {where}.\n"
            f"  Fix: vf.mem_bar(mode=pl.MemBarMode.{hazard.barrier.upper()}) between them."
        )


def _reuses_bytes(program: Program) -> bool:
    stored = sum(
        node.step.window.size * node.step.window.pieces for node in program.nodes if isinstance(node.step, Store)
    )
    written = program.written_spans
    return stored > np.diff(written).sum() or first_overlap(program.read_spans, written) is not None


def _may_conflict(call: VectorCall) -> bool:
    """Whether the addresses that were known only at replay matter."""
    assert isinstance(call.work, VectorWork)
    if any(lanes.writes for lanes in call.work.indexed.values()):
        return True
    return any(first_overlap(extent.spans, call.program.written_spans) for extent in call.bytes_read()[1:])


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


class _Scan:
    """Visits the nodes in program order. Nodes are known by their index."""

    def __init__(self, program: Program, indexed: Mapping[int, LaneAddresses]) -> None:
        self._program = program
        self._indexed = indexed
        self._producers: dict[int, int] = {}
        self._latest_load: dict[int, int] = defaultdict(lambda: -1)  # among each value's ancestors
        self._first_store: dict[int, int] = {}  # that depends on each node
        self._barriers: dict[tuple[bool, bool], list[int]] = {kind: [] for kind in _KINDS.values()}
        self._chunks: dict[int, list[tuple[int, bool, int]]] = defaultdict(list)

    def hazards(self) -> list[Hazard]:
        """One for each pair of lines and kind."""
        found: dict[tuple[str, str, str], Hazard] = {}
        for index, node in enumerate(self._program.nodes):
            step = node.step
            reads = isinstance(step, Load) or (isinstance(step, Indexed) and not step.writes)
            latest = max(map(self._latest_load.__getitem__, node.inputs), default=-1)
            if isinstance(step, Barrier):
                for name, kind in _KINDS.items():
                    self._barriers[kind] += [index] * (step.kind in (name, "vv_all"))
            elif isinstance(step, Load | Store | Indexed):
                if not reads:
                    self._mark_ancestors(index)
                for hazard in self._access(index, not reads, latest):
                    found.setdefault((hazard.earlier.line, node.line, hazard.barrier), hazard)
            for value in node.results:
                self._producers[value], self._latest_load[value] = index, index if reads else latest
        return list(found.values())

    def _access(self, index: int, writes: bool, latest_load: int) -> Iterator[Hazard]:
        nodes = self._program.nodes
        for chunk, bits in self._bits(nodes[index]).items():
            accesses = self._chunks[chunk]
            for earlier, wrote, earlier_bits in accesses:
                if (
                    (wrote or writes)
                    and (both := bits & earlier_bits)
                    and not self._ordered(earlier, wrote, index, writes, latest_load)
                ):
                    first = (both & -both).bit_length() - 1
                    length = ((run := ~(both >> first)) & -run).bit_length() - 1
                    name = next(name for name, kind in _KINDS.items() if kind == (wrote, writes))
                    yield Hazard(
                        nodes[earlier], nodes[index], name, chunk * _CHUNK + first, chunk * _CHUNK + first + length
                    )
            if writes:
                accesses[:] = [(earlier, wrote, rest) for earlier, wrote, old in accesses if (rest := old & ~bits)]
            accesses.append((index, writes, bits))

    def _ordered(self, earlier: int, wrote: bool, later: int, writes: bool, latest_load: int) -> bool:
        if self._barrier_between((wrote, writes), earlier, later):
            return True
        # A load is done before the first store that depends on it, so what orders that store orders the load.
        store = earlier if wrote else self._first_store.get(earlier, later)
        if self._barrier_between((True, writes), store, later) or self._barrier_between(
            (True, False), store, latest_load
        ):
            return True
        return not wrote and self._depends(later, earlier)

    def _barrier_between(self, kind: tuple[bool, bool], first: int, last: int) -> bool:
        barriers = self._barriers[kind]
        following = bisect_left(barriers, first)
        return following < len(barriers) and barriers[following] < last

    def _depends(self, node: int, ancestor: int) -> bool:
        if ancestor not in self._first_store:
            return False
        if self._first_store[ancestor] == node:
            return True
        pending, seen = [node], set()
        while pending:
            parents = {parent for parent in self._parents(pending.pop()) if parent >= ancestor} - seen
            if ancestor in parents:
                return True
            seen |= parents
            pending += parents
        return False

    def _mark_ancestors(self, store: int) -> None:
        pending = [store]
        while pending:
            for parent in self._parents(pending.pop()):
                if parent not in self._first_store:
                    self._first_store[parent] = store
                    pending.append(parent)

    def _parents(self, index: int) -> list[int]:
        return [self._producers[value] for value in self._program.nodes[index].inputs if value in self._producers]

    def _bits(self, node: Node) -> dict[int, int]:
        chunks: dict[int, int] = defaultdict(int)
        for start, stop in self._spans(node):
            for chunk in range(start // _CHUNK, (stop - 1) // _CHUNK + 1):
                low, high = max(start - chunk * _CHUNK, 0), min(stop - chunk * _CHUNK, _CHUNK)
                chunks[chunk] |= (1 << high) - (1 << low)
        return chunks

    def _spans(self, node: Node) -> Iterable[tuple[int, int]]:
        step, constants = node.step, self._program.constants
        if isinstance(step, Indexed):
            lanes = self._indexed.get(node.position)
            starts = lanes.addresses[lanes.active] if lanes else np.empty(0, int)
            return merge_spans(starts, starts + step.width).tolist()
        assert isinstance(step, Load | Store)
        if isinstance(step, Store) and step.mask_width and node.inputs[1] in constants:
            starts = node.address + step.window.offsets()[step.active_bytes(constants[node.inputs[1]])[0]]
            return merge_spans(starts, starts + 1).tolist()
        size, pieces, pitch = step.window
        return [(node.address + piece * pitch, node.address + piece * pitch + size) for piece in range(pieces)]
