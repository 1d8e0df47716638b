"""Register loads and stores that reach outside their tile."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from hwmodel.check.vector_flow import reaches_memory
from hwmodel.isa.memory import merge_spans
from hwmodel.isa.microcode import LaneAddresses
from hwmodel.isa.vector.program import Program
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Indexed, Load, Store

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
    size, pieces, pitch = step.window
    return [(node.address + piece * pitch, node.address + piece * pitch + size) for piece in range(pieces)]


def overruns(program: Program) -> tuple[list[Overrun], np.ndarray]:
    """One for each line, and the spans of the loads without the lanes past a tile that nothing uses.

    A load always fills a whole register, so it is at fault only if the lanes from outside have an effect.
    """
    suspects = [
        node
        for node in program.nodes
        if isinstance(node.step, Load | Store)
        and not node.tile.start <= node.address <= node.tile.stop - node.step.window.reach
    ]
    found, harmless = [], set()
    for line, each in _by_line(program, suspects, {}).items():
        outside = {
            node.results[0]: ~_is_inside(node, node.address + node.step.window.offsets())
            for node, _, _ in each
            if isinstance(node.step, Load)
        }
        if not outside or reaches_memory(program, outside):
            found.append(each[0])
        else:
            harmless.add(line)
    if not harmless:
        return found, program.read_spans
    loads = [
        np.clip(
            touched(program, node, {}), *((node.tile.start, node.tile.stop) if node.line in harmless else (0, None))
        )
        for node in program.loads
    ]
    spans = np.concatenate(loads)
    return found, merge_spans(*spans[spans[:, 0] < spans[:, 1]].T)


def indexed_overruns(program: Program, indexed: Mapping[int, LaneAddresses]) -> list[Overrun]:
    return [each[0] for each in _by_line(program, program.indexed, indexed).values()]


def _by_line(program: Program, nodes: Iterable[Node], indexed: Mapping[int, LaneAddresses]) -> dict[str, list[Overrun]]:
    found = defaultdict(list)
    for node in nodes:
        spans = touched(program, node, indexed)
        if spans and (spans[0][0] < node.tile.start or spans[-1][1] > node.tile.stop):
            found[node.line].append(Overrun(node, spans[0][0], spans[-1][1]))
    return found


def _is_inside(node: Node, addresses: np.ndarray) -> np.ndarray:
    return (addresses >= node.tile.start) & (addresses < node.tile.stop)
