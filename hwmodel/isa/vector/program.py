"""A recorded vector function, and a call of it."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from hwmodel.base.findings import KernelError
from hwmodel.isa.instruction import Flow, Instruction, Pipe, VectorWork, unchanged
from hwmodel.isa.memory import Buffer, Extent
from hwmodel.isa.microcode import REGISTER_BYTES, Microcode
from hwmodel.isa.patterns import merge_spans
from hwmodel.isa.vector.plan import Plan
from hwmodel.isa.vector.recorder import Node, Recorder
from hwmodel.isa.vector.replay import LeftItsTile, Replay, Replayer
from hwmodel.isa.vector.special import SpecialRegisters
from hwmodel.isa.vector.steps import Indexed, Load, Store


class Program:
    """It holds addresses but no core's memory, so all cores share it."""

    def __init__(self, recorder: Recorder, is_reusable: bool = True) -> None:
        self.nodes = recorder.nodes
        self.constants = dict(recorder.constants)
        self._ar_at_entry, self._ar_at_exit = recorder.ar_at_entry, recorder.ar
        if self._ar_at_entry is not None:
            self.constants[self._ar_at_entry] = np.zeros((1, REGISTER_BYTES), np.uint8)  # each replay sets its row
        self.prints = recorder.prints
        self.writes_ar = recorder.ar is not None
        self.code = Microcode(tuple(recorder.code))
        self.loads, self.stores, self.indexed = (
            [node for node in self.nodes if isinstance(node.step, kind)] for kind in (Load, Store, Indexed)
        )
        self.work = VectorWork(self.code)
        self._value_count = recorder.value_count
        # Until they are seen to leave, scatters are taken to stay inside their tiles, which lets far more be batched.
        self._confined = any(not node.results for node in self.indexed)
        self.is_fixed = is_reusable and not (self.indexed or self.writes_ar or any(map(self._varies, self.stores)))

    def content(self) -> tuple[object, ...]:
        """All that was recorded."""
        return self.nodes, self.constants, self.code, self._ar_at_entry, self._ar_at_exit, self.prints

    @cached_property
    def read_spans(self) -> np.ndarray:
        return self._spans(self.loads)

    @cached_property
    def written_spans(self) -> np.ndarray:
        """A store whose mask depends on data counts in full."""
        return self._spans(self.stores)

    @cached_property
    def always_written_spans(self) -> np.ndarray:
        return self._spans([node for node in self.stores if not self._varies(node)])

    def _varies(self, node: Node) -> bool:
        return isinstance(node.step, Store) and node.step.mask_width > 0 and node.inputs[1] not in self.constants

    def _spans(self, nodes: list[Node]) -> np.ndarray:
        alike = defaultdict(list)
        for node in nodes:
            known_mask = node.inputs[1] if len(node.inputs) > 1 and not self._varies(node) else None
            alike[node.step, known_mask].append(node.address)
        spans = [np.empty((0, 2), np.int64)]
        for (step, mask), addresses in alike.items():
            assert isinstance(step, Load | Store)
            offsets = step.window.offsets()
            if isinstance(step, Store) and mask is not None:
                offsets = offsets[step.active_bytes(self.constants[mask])[0]]
            spans.append(np.add.outer(addresses, merge_spans(offsets, offsets + 1)).reshape(-1, 2))
        return merge_spans(*np.concatenate(spans).T)

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.nodes, self.constants, self._value_count, self._confined)

    @cached_property
    def _replayer(self) -> Replayer:
        printed = [value for each in self.prints for value in each.values]
        return Replayer(self.plan, self.constants, printed + ([] if self._ar_at_exit is None else [self._ar_at_exit]))

    def latest(self, value: int) -> np.ndarray:
        """What a mask or a printed register was in the latest replay. Before the first, only constants are set."""
        return self.constants[value] if value in self.constants else self._row(value)[None]

    def _row(self, value: int) -> np.ndarray:
        return self.plan.table[self.plan.row_of[value]]

    def replay(self, ub: np.ndarray, special: SpecialRegisters) -> Replay:
        if self._confined:
            before = ub.copy()
            try:
                return self._replay(ub, special)
            except (LeftItsTile, KernelError):  # which fault comes first is for the cautious plan to say
                ub[:], self._confined = before, False
                del self.plan, self._replayer
        return self._replay(ub, special)

    def _replay(self, ub: np.ndarray, special: SpecialRegisters) -> Replay:
        if self._ar_at_entry is not None:
            self._row(self._ar_at_entry).view(np.int64)[:] = special.ar
        replay = self._replayer.run(ub)
        if self._ar_at_exit is not None:
            special.ar = self._row(self._ar_at_exit).view(np.int64).item(0)
        return replay


class VectorCall(Instruction):
    """A whole vector function, as one instruction of the VECTOR pipe."""

    __slots__ = ("program", "ub", "_special", "_masked_bytes", "_indexed_bytes")

    def __init__(self, name: str, program: Program, ub: Buffer, special: SpecialRegisters) -> None:
        super().__init__(name, Pipe.VECTOR, program.work, Flow.MIXES, unchanged, (), ())
        self.program = program
        self.ub = ub
        self._special = special
        self._masked_bytes: list[np.ndarray] = []
        self._indexed_bytes: dict[bool, list[Extent]] = {}

    @property
    def is_fixed(self) -> bool:
        return self.program.is_fixed

    def execute(self) -> None:
        indexed, self._masked_bytes = self.program.replay(self.ub.data, self._special)
        if indexed:
            self.work = VectorWork(self.program.code, indexed)
        for each in self.program.prints:
            each.show(self.program.latest)

    def bytes_read(self) -> list[Extent]:
        return [Extent(self.ub, 0, self.program.read_spans), *self.indexed_bytes(writes=False)]

    def bytes_written(self) -> list[Extent]:
        """Until it has been executed, a store whose mask depends on data counts in full."""
        if not self._masked_bytes:
            return [Extent(self.ub, 0, self.program.written_spans), *self.indexed_bytes(writes=True)]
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
