"""Which undefined input of a vector function feeds each undefined byte that it writes.

The inputs are let in one after another, and a byte is put down to the one with which it turns undefined.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hwmodel.check.origins import FAMILY, Origin, Origins, one_of_each_family
from hwmodel.check.shadow import UNDEFINED, UNWRITTEN, PartialStore, first_run, undefined_among
from hwmodel.check.vector.bounds import Spans, touched, window_spans
from hwmodel.check.vector.flow import WITHHELD, Reader, is_steered, replay_marks
from hwmodel.isa.instruction import VectorWork
from hwmodel.isa.memory import Buffer
from hwmodel.isa.microcode import REGISTER_BYTES
from hwmodel.isa.patterns import merge_spans
from hwmodel.isa.vector import recorder
from hwmodel.isa.vector.program import Program, VectorCall
from hwmodel.isa.vector.recorder import Node
from hwmodel.isa.vector.steps import Load, Store


class Blame(NamedTuple):
    """Numbers of origins."""

    of_bytes: np.ndarray
    of_steered: list[int]


class _Input(NamedTuple):
    origin: int
    reader: Reader | None  # that is the first to read it, unless UB holds it with that origin


class Culprits:
    """Of one program, which it must not keep alive."""

    def __init__(self, program: Program) -> None:
        self._loads, self._indexed = program.loads, program.indexed
        self.unwritten_registers = {
            (node.line, node.tile) for node in program.nodes if recorder.UNDEFINED in node.inputs
        }
        self.partial_stores = frozenset(filter(None, map(_partial_store, program.stores)))
        self._is_steered: bool | None = None
        self._latest: tuple[list[object], Blame] | None = None

    @cached_property
    def _loaded(self) -> dict[Reader, np.ndarray]:
        """The spans that each reads."""
        found: dict[Reader, Spans] = defaultdict(list)
        for node in self._loads:
            assert isinstance(node.step, Load)
            found[node.line, node.tile] += window_spans(node.address, node.step.window)
        return {reader: merge_spans(*np.array(spans).T) for reader, spans in found.items()}

    def blame(
        self, call: VectorCall, line: str, origins: Origins, before: np.ndarray, spoilt: np.ndarray, steered: list[Node]
    ) -> Blame:
        """It has just made the bytes at `spoilt` undefined. `before` are UB's marks from before that."""
        program, found = call.program, {reader: undefined_among(before, spans) for reader, spans in self._reads(call)}
        inputs = list(self._inputs(found, call.ub, line, origins))
        if len(inputs) == 1:
            return Blame(np.full(len(spoilt), inputs[0].origin), [inputs[0].origin] * len(steered))
        if self._is_steered is None:
            self._is_steered = any(is_steered(program, batch) for batch in program.plan.batches)
        undefined = np.concatenate([np.empty(0, int), *found.values()])
        numbers = call.ub.shadow.origins[undefined]
        case: list[object] = [inputs, undefined.tobytes(), numbers.tobytes(), spoilt.tobytes()]
        if self._is_steered or self._latest is None or self._latest[0] != case:
            self._latest = case, _let_in(program, inputs, undefined, numbers, len(before), spoilt, steered)
        return self._latest[1]

    def _reads(self, call: VectorCall) -> Iterable[tuple[Reader, np.ndarray]]:
        assert isinstance(call.work, VectorWork)
        gathered: dict[Reader, Spans] = defaultdict(list)
        for node in self._indexed:
            if node.results:
                gathered[node.line, node.tile] += touched(call.program, node, call.work.indexed)
        reads = dict(self._loaded)
        for reader, spans in gathered.items():
            reads[reader] = merge_spans(*np.array([*spans, *reads.get(reader, ())], int).reshape(-1, 2).T)
        return reads.items()

    def _inputs(self, found: dict[Reader, np.ndarray], ub: Buffer, line: str, origins: Origins) -> Iterator[_Input]:
        """`found` has the undefined bytes that each reads."""
        inherited: dict[int, int] = {}  # a member of each family
        for (inner_line, tile), addresses in found.items():
            numbers = ub.shadow.origins[addresses]
            if len(unwritten := addresses[numbers == UNWRITTEN]):
                run = first_run(unwritten)
                yield _Input(origins.of_unwritten(ub, run, line, inner_line, run[0] not in tile), (inner_line, tile))
            inherited = one_of_each_family(numbers[numbers != UNWRITTEN]) | inherited
        yield from (_Input(number, None) for number in inherited.values())
        for reader in sorted(self.unwritten_registers, key=lambda reader: (reader[0], reader[1].start)):
            origin = Origin(reader[0], "reads a register that was never written", "write the register first")
            yield _Input(origins.number(origin), reader)


def _let_in(
    program: Program,
    inputs: list[_Input],
    undefined: np.ndarray,
    numbers: np.ndarray,
    size: int,
    spoilt: np.ndarray,
    steered: list[Node],
) -> Blame:
    start, readers = np.zeros(size, np.uint8), set()
    start[undefined[numbers == UNWRITTEN]] = WITHHELD
    of_bytes = np.zeros(len(spoilt), np.uint32)
    of_nodes: dict[int, int] = {}
    for origin, reader in inputs[:-1]:
        if reader:
            readers.add(reader)
        else:
            start[undefined[numbers // FAMILY == origin // FAMILY]] = UNDEFINED
        marks = start.copy()
        for node in replay_marks(program, marks, readers):
            of_nodes.setdefault(node.position, origin)
        of_bytes[(marks[spoilt] == UNDEFINED) & (of_bytes == 0)] = origin
        if of_bytes.all() and all(node.position in of_nodes for node in steered):
            break
    last = inputs[-1].origin
    of_bytes[of_bytes == 0] = last
    return Blame(of_bytes, [of_nodes.get(node.position, last) for node in steered])


def _partial_store(node: Node) -> PartialStore | None:
    assert isinstance(node.step, Store)
    window = node.step.window
    if not node.step.mask_width and window.size * window.pieces == REGISTER_BYTES:
        return None
    return node.address, min(node.address + max(window.reach, REGISTER_BYTES), node.tile.stop), node.line
