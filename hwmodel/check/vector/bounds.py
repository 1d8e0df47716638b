"""Register loads and stores that reach outside their tile."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from hwmodel.check.vector.flow import Effects
from hwmodel.isa.microcode import LaneAddresses
from hwmodel.isa.patterns import merge_spans
from hwmodel.isa.vector.program import Program
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Indexed, Load, Store, Window

Spans = list[tuple[int, int]]


class Overrun(NamedTuple):
    node: Node
    start: int
    stop: int


def touched(program: Program, node: Node, indexed: Mapping[int, LaneAddresses]) -> Spans:
    """The bytes of an access. Where a mask depends on data, they are those of the latest call."""
    step = node.step
    if isinstance(step, Indexed):
        lanes = indexed.get(node.position)
        starts = lanes.addresses[lanes.active] if lanes else np.empty(0, int)
        return merge_spans(starts, starts + step.width).tolist()
    assert isinstance(step, Load | Store)
    if isinstance(step, Store) and step.mask_width:
        starts = node.address + step.window.offsets()[step.active_bytes(program.latest(node.inputs[1]))[0]]
        return merge_spans(starts, starts + 1).tolist()
    return window_spans(node.address, step.window)


def window_spans(address: int, window: Window) -> Spans:
    size, pieces, pitch = window
    return [(address + piece * pitch, address + piece * pitch + size) for piece in range(pieces)]


def varies(program: Program, node: Node) -> bool:
    """Whether it is a store under a mask that depends on data."""
    return isinstance(node.step, Store) and node.step.mask_width > 0 and node.inputs[1] not in program.constants


class Bounds:
    """The loads and stores of a program that may reach outside their tiles."""

    def __init__(self, program: Program) -> None:
        self.masked_stores = [node for node in program.stores if _sticks_out(node) and varies(program, node)]
        fixed = [node for node in program.stores if _sticks_out(node) and not varies(program, node)]
        self._stores = [each[0] for each in _by_line(program, fixed, {}).values()]
        self._loads = [
            (each[0], {node.results[0]: _outside(node) for node, _, _ in each})
            for each in _by_line(program, filter(_sticks_out, program.loads), {}).values()
        ]
        self._read_spans = {frozenset[str](): program.read_spans}

    def overruns(self, effects: Effects) -> tuple[list[Overrun], np.ndarray]:
        """One for each line, and the spans of the loads without the lanes past a tile that nothing uses.

        A load always fills a whole register, so it is at fault only if the lanes from outside have an effect.
        """
        program = effects.program
        loads = [overrun for overrun, outside in self._loads if effects.reach_memory(outside)]
        harmless = frozenset(overrun.node.line for overrun, _ in self._loads) - {each.node.line for each in loads}
        if harmless not in self._read_spans:
            self._read_spans[harmless] = _clipped_loads(program, harmless)
        masked = [each[0] for each in _by_line(program, self.masked_stores, {}).values()]
        by_line = {each.node.line: each for each in (*loads, *masked, *self._stores)}
        return list(by_line.values()), self._read_spans[harmless]


def _clipped_loads(program: Program, lines: frozenset[str]) -> np.ndarray:
    loads = [
        np.clip(touched(program, node, {}), *((node.tile.start, node.tile.stop) if node.line in lines else (0, None)))
        for node in program.loads
    ]
    spans = np.concatenate(loads)
    return merge_spans(*spans[spans[:, 0] < spans[:, 1]].T)


def indexed_overruns(program: Program, indexed: Mapping[int, LaneAddresses]) -> list[Overrun]:
    return [each[0] for each in _by_line(program, program.indexed, indexed).values()]


def _by_line(program: Program, nodes: Iterable[Node], indexed: Mapping[int, LaneAddresses]) -> dict[str, list[Overrun]]:
    found = defaultdict(list)
    for node in nodes:
        spans = touched(program, node, indexed)
        if spans and (spans[0][0] < node.tile.start or spans[-1][1] > node.tile.stop):
            found[node.line].append(Overrun(node, spans[0][0], spans[-1][1]))
    return found


def _sticks_out(node: Node) -> bool:
    assert isinstance(node.step, Load | Store)
    return not node.tile.start <= node.address <= node.tile.stop - node.step.window.reach


def _outside(node: Node) -> np.ndarray:
    assert isinstance(node.step, Load)
    addresses = node.address + node.step.window.offsets()
    return (addresses < node.tile.start) | (addresses >= node.tile.stop)
