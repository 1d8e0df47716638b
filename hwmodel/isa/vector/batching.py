"""Groups a recording's nodes into batches that can each run as one NumPy call."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter, itemgetter

from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Barrier, Compute, Indexed, Load, Step, Store, Window

Links = list[list[Node]]
_ANYWHERE = range(1 << 62)


def batches(nodes: Sequence[Node], confined: bool) -> list[list[Node]]:
    """Nodes with the same step and the same depth of dependence, through registers and UB, in an order to run them.

    If scatters are taken to be `confined` to their tiles, loads from elsewhere need not wait for them.
    """
    value_depths: dict[int, int] = defaultdict(int)
    memory = _MemoryOrder(confined)
    groups: dict[tuple[int, Step], list[Node]] = defaultdict(list)
    for node in nodes:
        step = node.step
        if isinstance(step, Barrier):
            continue
        depth = 1 + max(map(value_depths.__getitem__, node.inputs)) if node.inputs else 1
        if not isinstance(step, Compute):
            depth = memory.place(node, depth)
        for value in node.results:
            value_depths[value] = depth
        groups[depth, step].append(node)
    # The nodes of one line tend to have evenly spaced operands, which slices can reach.
    return [sorted(groups[key], key=attrgetter("line")) for key in sorted(groups, key=itemgetter(0))]


def chains(ordered: list[list[Node]]) -> list[tuple[Links, int]]:
    """Moves each batch that only carries an accumulator on up behind the batch that it continues.

    Each chain comes with the number of the carried operand. Its other operands are all ready when it starts.
    Scatters of one kind that end up next to each other form a chain too.
    """
    found: list[tuple[Links, int]] = []
    chain_of: dict[int, int] = defaultdict(lambda: -1)  # that gives each value
    for nodes in ordered:
        step, place = nodes[0].step, len(found)
        if isinstance(step, Compute) and len(step.gives) == 1:
            latest = max(map(chain_of.__getitem__, nodes[0].inputs))
            carried = _carried(nodes, *found[latest]) if latest >= 0 else None
            others = (value for node in nodes for number, value in enumerate(node.inputs) if number != carried)
            if carried is not None and all(chain_of[value] < latest for value in others):
                place = latest
                found[place][0].append(nodes)
                found[place] = found[place][0], carried
        elif isinstance(step, Indexed) and step.writes and found and found[-1][0][0][0].step == step:
            place -= 1
            found[place][0].append(nodes)
        if place == len(found):
            found.append(([nodes], 0))
        chain_of.update({value: place for node in nodes for value in node.results})
    return found


def _carried(nodes: list[Node], links: Links, carried: int) -> int | None:
    """Which operand of `nodes` is the result of the last link, node for node, if they can continue that chain."""
    last = links[-1]
    if len(nodes) == len(last) and nodes[0].step == last[0].step:
        for number in [carried] if len(links) > 1 else range(len(nodes[0].inputs)):
            if all(node.inputs[number] == before.results[0] for node, before in zip(nodes, last, strict=True)):
                return number
    return None


class _MemoryOrder:
    """Keeps conflicting UB accesses in program order. One whose address is not yet known may touch any block."""

    def __init__(self, confined: bool) -> None:
        self._confined = confined
        self._scattered: dict[range, int] = {}  # by the bytes that the scatters can reach
        self._read: dict[int, int] = defaultdict(int)
        self._written: dict[int, int] = defaultdict(int)
        self._any_read = self._any_write = self._gather = self._scatter = 0

    def place(self, node: Node, depth: int) -> int:
        step, read, written = node.step, self._read, self._written
        if isinstance(step, Load):
            blocks = _blocks(node.address, step.window)
            depth = max(depth, 1 + max(map(written.__getitem__, blocks)))
            for reach, scatter in self._scattered.items():
                if node.address < reach.stop and reach.start < node.address + step.window.reach:
                    depth = max(depth, 1 + scatter)
            for block in blocks:
                if read[block] < depth:
                    read[block] = depth
            self._any_read = max(self._any_read, depth)
        elif isinstance(step, Store):
            blocks = _blocks(node.address, step.window)
            latest = max(*map(written.__getitem__, blocks), *map(read.__getitem__, blocks))
            depth = max(depth, 1 + max(latest, self._gather, self._scatter))
            written.update(dict.fromkeys(blocks, depth))
            self._any_write = max(self._any_write, depth)
        elif isinstance(step, Indexed) and step.writes:
            depth = self._scatter = self._any_write = max(depth, 1 + self._any_read, 1 + self._any_write)
            self._scattered[node.tile if self._confined else _ANYWHERE] = depth
        elif isinstance(step, Indexed):
            depth = max(depth, 1 + self._any_write)
            self._gather, self._any_read = max(self._gather, depth), max(self._any_read, depth)
        return depth


def _blocks(address: int, window: Window) -> Sequence[int]:
    if window.pieces == 1:
        return range(address // BLOCK_BYTES, (address + window.size - 1) // BLOCK_BYTES + 1)
    piece = Window(window.size)
    return [block for number in range(window.pieces) for block in _blocks(address + number * window.pitch, piece)]
