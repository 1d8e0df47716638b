"""Races inside a vector function, whose UB accesses are ordered only by register dependences and by mem_bar."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hwmodel.check.shapes import first_overlap
from hwmodel.check.vector.bounds import touched, varies
from hwmodel.check.vector.flow import Effects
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


class Suspect(NamedTuple):
    """The first hazard of one kind between two lines, and the loaded bytes that all of them spoil."""

    hazard: Hazard
    spoilt: dict[int, np.ndarray] | None  # by value; None unless one side is always a plain load

    def matters(self, effects: Effects) -> bool:
        """A load always fills a whole register, so the lanes in question may be ones that nothing uses."""
        return self.spoilt is None or effects.reach_memory(self.spoilt)


def suspects(program: Program, indexed: Mapping[int, LaneAddresses], all_lanes: bool = False) -> list[Suspect]:
    """With `all_lanes`, masks that depend on data count as full. If that finds none, no mask gives any."""
    groups: dict[tuple[str, str, str], list[Hazard]] = defaultdict(list)
    for hazard in _Scan(program, indexed, all_lanes).hazards():
        groups[hazard.earlier.line, hazard.later.line, hazard.barrier].append(hazard)
    return [Suspect(group[0], _spoilt(group)) for group in groups.values()]


def _spoilt(group: list[Hazard]) -> dict[int, np.ndarray] | None:
    lanes: dict[int, np.ndarray] = {}
    for earlier, later, barrier, start, stop in group:
        load = earlier if barrier == "vld_vst" else later
        if not isinstance(load.step, Load):
            return None
        places = load.address + load.step.window.offsets()
        lanes[load.results[0]] = lanes.get(load.results[0], False) | ((start <= places) & (places < stop))
    return lanes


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


@dataclass(slots=True)
class _Visitors:
    """The accesses that have read, or written, some bytes of a chunk since a store last covered those bytes."""

    by_bytes: dict[int, list[int]] = field(default_factory=dict)
    all_bytes: int = 0

    def add(self, bits: int, index: int) -> None:
        self.by_bytes.setdefault(bits, []).append(index)
        self.all_bytes |= bits

    def meeting(self, bits: int) -> list[tuple[int, int]]:
        """Each with the bytes that it shares."""
        groups = self.by_bytes.items() if bits & self.all_bytes else ()
        return [(index, bits & theirs) for theirs, indices in groups if bits & theirs for index in indices]

    def cover(self, bits: int) -> None:
        if bits & self.all_bytes:
            self.all_bytes &= ~bits
            for theirs in [theirs for theirs in self.by_bytes if theirs & bits]:
                indices = self.by_bytes.pop(theirs)
                if theirs & ~bits:
                    self.by_bytes.setdefault(theirs & ~bits, []).extend(indices)


class _Scan:
    """Visits the nodes in program order. Accesses are known by their number, and a set of them is an integer's bits."""

    def __init__(self, program: Program, indexed: Mapping[int, LaneAddresses], all_lanes: bool) -> None:
        self._program = program
        self._indexed = indexed
        self._all_lanes = all_lanes
        self._accesses: list[Node] = []
        self._readers: dict[int, _Visitors] = defaultdict(_Visitors)  # by chunk
        self._writers: dict[int, _Visitors] = defaultdict(_Visitors)

    def hazards(self) -> Iterator[Hazard]:
        nodes = self._program.nodes
        last_use = {value: index for index, node in enumerate(nodes) for value in node.inputs}
        ready: dict[int, int] = {}  # what is done once each value is there, until its last use
        # For loads and for stores: what is done once all so far are, and what barriers make the next one wait for.
        so_far, fenced = [0, 0], [0, 0]
        for index, node in enumerate(nodes):
            step, done = node.step, 0
            for value in node.inputs:
                done |= ready.pop(value, 0) if last_use[value] == index else ready.get(value, 0)
            if isinstance(step, Barrier):
                for (wrote, writes), name in _BARRIERS.items():
                    if step.kind in (name, "vv_all"):
                        fenced[writes] |= so_far[wrote]
            elif isinstance(step, Load | Store | Indexed):
                writes = not node.results
                done |= fenced[writes]
                yield from self._access(node, writes, done)
                done |= 1 << len(self._accesses)
                so_far[writes] |= done
                self._accesses.append(node)
            for value in node.results:
                if value in last_use:
                    ready[value] = done

    def _access(self, node: Node, writes: bool, done: int) -> Iterator[Hazard]:
        for chunk, bits in self._bits(node).items():
            readers, writers = self._readers[chunk], self._writers[chunk]
            for wrote, visitors in ((True, writers), (False, readers))[: 1 + writes]:
                for earlier, both in visitors.meeting(bits):
                    if not done >> earlier & 1:
                        for start, stop in _runs(both, chunk * _CHUNK):
                            yield Hazard(self._accesses[earlier], node, _BARRIERS[wrote, writes], start, stop)
                if writes:
                    visitors.cover(bits)
            (writers if writes else readers).add(bits, len(self._accesses))

    def _bits(self, node: Node) -> dict[int, int]:
        if self._all_lanes and varies(self._program, node):
            assert isinstance(node.step, Store)
            node = node._replace(step=Store(node.step.window))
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
