"""A recorded vector function, and its replay on a core's UB."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hwmodel.findings import Finding, KernelError, Kind
from hwmodel.isa.instruction import Flow, Instruction, Pipe, VectorWork, unchanged
from hwmodel.isa.memory import Buffer, Extent, merge_spans
from hwmodel.isa.microcode import REGISTER_BYTES, LaneAddresses, Microcode
from hwmodel.isa.vector.batching import batches
from hwmodel.isa.vector.recorder import Node, Recorder
from hwmodel.isa.vector.special import SpecialRegisters
from hwmodel.isa.vector.steps import Compute, Indexed, Load, Step, Store, View, widen

Rows = slice | np.ndarray


class Batch(NamedTuple):
    step: Step
    nodes: list[Node]
    inputs: list[Rows]  # of the value table
    results: list[slice]
    addresses: Rows
    varies: bool  # it has a store whose mask depends on data


class Replay(NamedTuple):
    """What only running a program can tell."""

    indexed: dict[int, LaneAddresses]  # where the lanes of each Indexed node went, by its position
    masked_bytes: list[np.ndarray]  # the addresses written by stores whose masks depend on data
    ar: int


class Program:
    """It holds addresses but no core's memory, so all cores share it."""

    def __init__(self, recorder: Recorder) -> None:
        self.nodes = recorder.nodes
        self.constants = dict(recorder.constants)
        self._ar_at_entry, self._ar_at_exit = recorder.ar_at_entry, recorder.ar
        if self._ar_at_entry is not None:
            self.constants[self._ar_at_entry] = np.zeros((1, REGISTER_BYTES), np.uint8)  # each replay sets its row
        self.writes_ar = recorder.ar is not None
        self.code = Microcode(tuple(recorder.code))
        self.has_indexed = any(isinstance(node.step, Indexed) for node in self.nodes)
        self._value_count = recorder.value_count
        self._row_of: dict[int, int] = {}

    @cached_property
    def read_spans(self) -> np.ndarray:
        return self._spans(Load, self.nodes)

    @cached_property
    def written_spans(self) -> np.ndarray:
        """A store whose mask depends on data counts in full."""
        return self._spans(Store, self.nodes)

    @cached_property
    def always_written_spans(self) -> np.ndarray:
        return self._spans(Store, [node for node in self.nodes if not self._varies(node)])

    def _varies(self, node: Node) -> bool:
        return isinstance(node.step, Store) and node.step.mask_width > 0 and node.inputs[1] not in self.constants

    def _spans(self, kind: type[Load] | type[Store], nodes: list[Node]) -> np.ndarray:
        starts, sizes = [], []
        for node in nodes:
            if not isinstance(step := node.step, kind):
                continue
            if isinstance(step, Store) and step.mask_width and not self._varies(node):
                offsets, size = step.window.offsets()[step.active_bytes(self.constants[node.inputs[1]])[0]].tolist(), 1
            else:
                offsets, size = [piece * step.window.pitch for piece in range(step.window.pieces)], step.window.size
            starts += [node.address + offset for offset in offsets]
            sizes += [size] * len(offsets)
        return merge_spans(np.array(starts), np.add(starts, sizes))

    @cached_property
    def plan(self) -> tuple[list[Batch], np.ndarray]:
        """The batches, and a table with a row for every value, in which each batch's results are adjacent."""
        table = np.zeros((self._value_count, REGISTER_BYTES), np.uint8)
        table[: len(self.constants)] = np.concatenate(list(self.constants.values()))
        row_of = self._row_of = {value: row for row, value in enumerate(self.constants)}
        planned = []
        for nodes in batches(self.nodes):
            operands = zip(*(node.inputs for node in nodes), strict=True)
            inputs = [_rows([row_of[value] for value in operand], shared=True) for operand in operands]
            results = []
            for values in zip(*(node.results for node in nodes), strict=True):
                results.append(slice(len(row_of), len(row_of) + len(values)))
                row_of.update({value: len(row_of) + index for index, value in enumerate(values)})
            addresses = _rows([node.address for node in nodes])
            planned.append(Batch(nodes[0].step, nodes, inputs, results, addresses, any(map(self._varies, nodes))))
        return planned, table

    @cached_property
    def _shortcuts(self) -> list[Callable[[], object] | None]:
        """For each batch, a call that runs it, where its operands are plain slices of the table."""
        planned, table = self.plan
        return [
            batch.step.bound([table[rows] for rows in batch.inputs], [table[rows] for rows in batch.results])
            if isinstance(batch.step, Compute) and all(isinstance(rows, slice) for rows in batch.inputs)
            else None
            for batch in planned
        ]

    def latest(self, value: int) -> np.ndarray:
        """What a value was in the latest replay. Before the first, all but the constants are zero."""
        return self.constants[value] if value in self.constants else self.plan[1][[self._row_of[value]]]

    def replay(self, ub: np.ndarray, ar: int = 0) -> Replay:
        planned, table = self.plan
        indexed: dict[int, LaneAddresses] = {}
        masked_bytes = []
        if self._ar_at_entry is not None:
            table[self._row_of[self._ar_at_entry]].view(np.int64)[:] = ar
        for batch, shortcut in zip(planned, self._shortcuts, strict=True):
            if shortcut:
                shortcut()
                continue
            step, inputs = batch.step, [table[rows] for rows in batch.inputs]
            if isinstance(step, Compute):
                for rows, result in zip(batch.results, step.run(inputs), strict=True):
                    table[rows] = result
            elif isinstance(step, Load):
                table[batch.results[0]] = step.run(ub, batch.addresses)
            elif isinstance(step, Store) and not step.mask_width:
                step.run(ub, batch.addresses, inputs[0])
            elif isinstance(step, Store):
                offsets = step.window.offsets()
                places, active = _places(batch, len(ub), offsets, step.active_bytes(inputs[1]), 1)
                written = places[active]
                ub[written] = np.broadcast_to(inputs[0][:, : len(offsets)], active.shape)[active]
                if batch.varies:
                    masked_bytes.append(written)
            elif isinstance(step, Indexed):
                indexed.update(_run_indexed(step, batch, inputs, ub, table))
        if self._ar_at_exit is not None:
            ar = int(table[self._row_of[self._ar_at_exit]].view(np.int64)[0])
        return Replay(indexed, masked_bytes, ar)


def _rows(numbers: Sequence[int], shared: bool = False) -> Rows:
    """An index for `numbers`: a slice if they rise evenly, and one row if they are equal and may be `shared`."""
    first, steps = numbers[0], set(np.diff(numbers).tolist())
    if not steps or (shared and steps == {0}):
        return slice(first, first + 1)
    return slice(first, numbers[-1] + 1, steps.pop()) if len(steps) == 1 and min(steps) > 0 else np.array(numbers)


def _run_indexed(
    step: Indexed, batch: Batch, inputs: list[np.ndarray], ub: np.ndarray, table: np.ndarray
) -> dict[int, LaneAddresses]:
    offsets, active = step.locate(*map(View.read, step.takes, inputs), *step.options)
    places, active = _places(batch, len(ub), offsets, active, step.width, step.alignment)
    count, lanes = active.shape
    byte_places = places[active][:, None] + np.arange(step.width)
    if step.writes:
        data = np.broadcast_to(inputs[-1], (count, REGISTER_BYTES)).reshape(count, lanes, -1)
        ub[byte_places] = data[active][:, : step.width]
    else:
        found = np.zeros((count, lanes, step.width), np.uint8)
        found[active] = ub[byte_places]
        table[batch.results[0]] = widen(found, REGISTER_BYTES // lanes).reshape(count, -1)
    # 64-bit lanes move as two 32-bit instructions.
    parts = 2 if step.width == 8 else 1
    width = step.width // parts
    return {
        node.position + part: LaneAddresses(places[index] + part * width, active[index].copy(), width, step.writes)
        for index, node in enumerate(batch.nodes)
        for part in range(parts)
    }


def _places(
    batch: Batch, size: int, offsets: np.ndarray, active: np.ndarray, width: int, alignment: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Each lane's UB address and whether it is active, with a row per node. Only an active lane can fault."""
    places = np.array([node.address for node in batch.nodes])[:, None] + offsets
    active = np.broadcast_to(active, places.shape)
    rules: list[tuple[np.ndarray, Kind, str]] = [
        ((places < 0) | (places > size - width), "out-of-bounds", f"an active lane must stay inside UB's {size} B"),
        (places % alignment != 0, "misaligned", f"it must be aligned to {alignment} B"),
    ]
    for broken, kind, rule in rules:
        if (broken := broken & active).any():
            index, lane = np.argwhere(broken)[0]
            node, place = batch.nodes[index], places[index, lane]
            offset = place - node.address
            if isinstance(node.step, Store):
                lane //= node.step.mask_width
            given = f" (index {offset // (1 if alignment > 1 else width)})" * isinstance(node.step, Indexed)
            message = f"lane {lane}{given} reaches byte {place}, {offset} B from its base, but {rule}"
            raise KernelError(Finding(kind, "error", message, [node.line]))
    return places, active


class VectorCall(Instruction):
    """A whole vector function, as one instruction of the VECTOR pipe."""

    __slots__ = ("program", "ub", "_special", "_masked_bytes", "_indexed_bytes")

    def __init__(self, name: str, program: Program, ub: Buffer, special: SpecialRegisters) -> None:
        super().__init__(name, Pipe.VECTOR, VectorWork(program.code), Flow.MIXES, unchanged, (), ())
        self.program = program
        self.ub = ub
        self._special = special
        self._masked_bytes: list[np.ndarray] = []
        self._indexed_bytes: dict[bool, list[Extent]] = {}

    def execute(self) -> None:
        indexed, self._masked_bytes, self._special.ar = self.program.replay(self.ub.data, self._special.ar)
        self.work = VectorWork(self.program.code, indexed)

    def bytes_read(self) -> list[Extent]:
        return [Extent(self.ub, 0, self.program.read_spans), *self.indexed_bytes(writes=False)]

    def bytes_written(self) -> list[Extent]:
        """Until it has been executed, a store whose mask depends on data counts in full."""
        spans = [self.program.written_spans]
        if self._masked_bytes:
            addresses = np.concatenate(self._masked_bytes)
            spans = [self.program.always_written_spans, merge_spans(addresses, addresses + 1)]
        return [*(Extent(self.ub, 0, each) for each in spans), *self.indexed_bytes(writes=True)]

    def indexed_bytes(self, writes: bool) -> list[Extent]:
        """These are known only once it has been executed."""
        assert isinstance(self.work, VectorWork)
        if not self.work.indexed:
            return []
        if writes not in self._indexed_bytes:
            accesses = [access for access in self.work.indexed.values() if access.writes == writes]
            starts = [access.addresses[access.active] for access in accesses]
            stops = [start + access.width for start, access in zip(starts, accesses, strict=True)]
            spans = [merge_spans(np.concatenate(starts), np.concatenate(stops))] if accesses else []
            self._indexed_bytes[writes] = [Extent(self.ub, 0, each) for each in spans]
        return self._indexed_bytes[writes]
