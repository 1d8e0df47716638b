"""Races inside a vector function, whose UB accesses are ordered only by register dependences and by mem_bar."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from hwmodel.check.shapes import first_overlap
from hwmodel.check.vector_bounds import touched
from hwmodel.check.vector_flow import reaches_memory
from hwmodel.isa.instruction import VectorWork
from hwmodel.isa.microcode import LaneAddresses
from hwmodel.isa.vector.program import Program, VectorCall
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Barrier, Indexed, Load, Store

_CHUNK = 256  # bytes whose accesses are listed together, each as a bit mask
# By whether the earlier and the later access write.
_BARRIERS = {(True, False): "vst_vld", (False, True): "vld_vst", (True, True): "vst_vst"}


class Hazard(NamedTuple):
    earlier: Node
    later: Node
    barrier: str  # the kind that is missing
    start: int
    stop: int


def hazards(program: Program, indexed: Mapping[int, LaneAddresses]) -> list[Hazard]:
    """One for each pair of lines and kind."""
    groups: dict[tuple[str, str, str], list[Hazard]] = defaultdict(list)
    for hazard in _Scan(program, indexed).hazards():
        groups[hazard.earlier.line, hazard.later.line, hazard.barrier].append(hazard)
    return [group[0] for group in groups.values() if _matters(program, group)]


def _matters(program: Program, group: list[Hazard]) -> bool:
    """A load always fills a whole register, so the lanes in question may be ones that nothing uses."""
    lanes: dict[int, np.ndarray] = {}
    for earlier, later, barrier, start, stop in group:
        load = earlier if barrier == "vld_vst" else later
        if not isinstance(load.step, Load):
            return True
        places = load.address + load.step.window.offsets()
        lanes[load.results[0]] = lanes.get(load.results[0], False) | ((start <= places) & (places < stop))
    return reaches_memory(program, lanes)


def lanes_meet(call: VectorCall) -> bool:
    """Whether a gather or scatter of the call shares a byte with another access, and one of the two writes."""
    assert isinstance(call.work, VectorWork)
    program, gathered = call.program, [extent.spans for extent in call.indexed_bytes(writes=False)]
    if any(first_overlap(spans, program.written_spans) for spans in gathered):
        return True
    for spans in (extent.spans for extent in call.indexed_bytes(writes=True)):
        scatters = [lanes for lanes in call.work.indexed.values() if lanes.writes]
        if sum(np.count_nonzero(lanes.active) * lanes.width for lanes in scatters) > np.diff(spans).sum():
            return True
        if any(first_overlap(spans, other) for other in (program.read_spans, program.written_spans, *gathered)):
            return True
    return False


def reuses_bytes(program: Program) -> bool:
    """Leaving gathers and scatters aside."""
    stored = sum(
        node.step.window.size * node.step.window.pieces for node in program.stores if isinstance(node.step, Store)
    )
    written = program.written_spans
    return stored > np.diff(written).sum() or first_overlap(program.read_spans, written) is not None


class _Scan:
    """Visits the nodes in program order. Nodes are known by their index."""

    def __init__(self, program: Program, indexed: Mapping[int, LaneAddresses]) -> None:
        self._program = program
        self._indexed = indexed
        self._producers: dict[int, int] = {}
        self._latest_load: dict[int, int] = defaultdict(lambda: -1)  # among each value's ancestors
        self._first_store: dict[int, int] = {}  # that depends on each node
        self._barriers: dict[tuple[bool, bool], list[int]] = {kind: [] for kind in _BARRIERS}
        self._chunks: dict[int, list[tuple[int, bool, int]]] = defaultdict(list)

    def hazards(self) -> Iterator[Hazard]:
        for index, node in enumerate(self._program.nodes):
            step = node.step
            reads = isinstance(step, Load) or (isinstance(step, Indexed) and not step.writes)
            latest = max(map(self._latest_load.__getitem__, node.inputs), default=-1)
            if isinstance(step, Barrier):
                for kind, name in _BARRIERS.items():
                    self._barriers[kind] += [index] * (step.kind in (name, "vv_all"))
            elif isinstance(step, Load | Store | Indexed):
                if not reads:
                    self._mark_ancestors(index)
                yield from self._access(index, not reads, latest)
            for value in node.results:
                self._producers[value], self._latest_load[value] = index, index if reads else latest

    def _access(self, index: int, writes: bool, latest_load: int) -> Iterator[Hazard]:
        nodes = self._program.nodes
        for chunk, bits in self._bits(nodes[index]).items():
            accesses = self._chunks[chunk]
            for earlier, wrote, earlier_bits in accesses:
                both = bits & earlier_bits if wrote or writes else 0
                if both and not self._ordered(earlier, wrote, index, writes, latest_load):
                    for start, stop in _runs(both, chunk * _CHUNK):
                        yield Hazard(nodes[earlier], nodes[index], _BARRIERS[wrote, writes], start, stop)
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
        pending, seen = [node], {node}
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
        for start, stop in touched(self._program, node, self._indexed):
            for chunk in range(start // _CHUNK, (stop - 1) // _CHUNK + 1):
                low, high = max(start - chunk * _CHUNK, 0), min(stop - chunk * _CHUNK, _CHUNK)
                chunks[chunk] |= (1 << high) - (1 << low)
        return chunks


def _runs(bits: int, first: int) -> Iterator[tuple[int, int]]:
    """The ranges of set bits, counted from `first`."""
    while bits:
        lowest = bits & -bits
        carried = bits + lowest
        yield first + lowest.bit_length() - 1, first + (carried & -carried).bit_length() - 1
        bits &= carried
