"""Groups a recording's nodes into batches that can each run as one NumPy call."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Barrier, Indexed, Load, Step, Store, Window


def batches(nodes: Sequence[Node]) -> list[list[Node]]:
    """Nodes with the same step and the same depth of dependence, through registers and UB, in an order to run them."""
    value_depths: dict[int, int] = defaultdict(int)
    memory = _MemoryOrder()
    groups: dict[tuple[int, Step], list[Node]] = defaultdict(list)
    for node in nodes:
        if isinstance(node.step, Barrier):
            continue
        depth = memory.place(node, 1 + max((value_depths[value] for value in node.inputs), default=0))
        for value in node.results:
            value_depths[value] = depth
        groups[depth, node.step].append(node)
    # The nodes of one line tend to have evenly spaced operands, which slices can reach.
    return [sorted(groups[key], key=lambda node: node.line) for key in sorted(groups, key=lambda key: key[0])]


class _MemoryOrder:
    """Keeps conflicting UB accesses in program order. One whose address is not yet known may touch any block."""

    def __init__(self) -> None:
        self._read: dict[int, int] = defaultdict(int)
        self._written: dict[int, int] = defaultdict(int)
        self._any_read = self._any_write = self._gather = self._scatter = 0

    def place(self, node: Node, depth: int) -> int:
        step = node.step
        if isinstance(step, Load):
            blocks = list(_blocks(node.address, step.window))
            depth = max(depth, 1 + self._scatter, 1 + max(map(self._written.__getitem__, blocks)))
            for block in blocks:
                self._read[block] = max(self._read[block], depth)
            self._any_read = max(self._any_read, depth)
        elif isinstance(step, Store):
            blocks = list(_blocks(node.address, step.window))
            latest = max(*map(self._written.__getitem__, blocks), *map(self._read.__getitem__, blocks))
            depth = max(depth, 1 + max(latest, self._gather, self._scatter))
            self._written.update(dict.fromkeys(blocks, depth))
            self._any_write = max(self._any_write, depth)
        elif isinstance(step, Indexed) and step.writes:
            depth = self._scatter = self._any_write = max(depth, 1 + self._any_read, 1 + self._any_write)
        elif isinstance(step, Indexed):
            depth = max(depth, 1 + self._any_write)
            self._gather, self._any_read = max(self._gather, depth), max(self._any_read, depth)
        return depth


def _blocks(address: int, window: Window) -> Iterator[int]:
    for piece in range(window.pieces):
        start = address + piece * window.pitch
        yield from range(start // BLOCK_BYTES, (start + window.size - 1) // BLOCK_BYTES + 1)
