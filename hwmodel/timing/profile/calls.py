"""The calls of one body of machine code, and a schedule that stands for them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hwmodel.chip.vector_unit import VectorUnit
from hwmodel.isa.microcode import MARKS, LaneAddresses, MicroOp
from hwmodel.timing.spills import with_spills
from hwmodel.timing.vector_schedule import Issue, schedule
from hwmodel.timing.vector_table import InstructionTable, Timing

BARRIER = "mem_bar"
COMPUTE, UB = "compute ports", "UB ports"


@dataclass(slots=True)
class Calls:
    """Only their gathers and scatters can differ."""

    count: int = 0
    starts: int = 0  # cycles, in all
    bodies: int = 0
    positions: Sequence[int] = ()  # of the gathers and scatters
    conflicts: np.ndarray | int = 0  # the cycles of each, in all
    slowest: int = 0
    lanes: Sequence[LaneAddresses] = ()  # of the slowest call

    def add(
        self, start: int, body: int, positions: Sequence[int], conflicts: Sequence[int], lanes: Sequence[LaneAddresses]
    ) -> None:
        self.count += 1
        self.starts += start
        self.bodies += body
        if positions:
            self.positions, self.conflicts = positions, np.add(self.conflicts, conflicts)
            if body > self.slowest:
                self.slowest, self.lanes = body, lanes

    def mean_conflicts(self) -> dict[int, int]:
        means = np.ceil(np.atleast_1d(self.conflicts) / self.count).astype(int)
        return dict(zip(self.positions, means.tolist(), strict=False))


class Body:
    """`issues` has a record for each op, which is zero for those that no port takes."""

    def __init__(self, unit: VectorUnit, table: InstructionTable, ops: Sequence[MicroOp], calls: Calls) -> None:
        self.unit, self.table, self.ops, self.calls = unit, table, ops, calls
        self.spilled = spilled = with_spills(unit.registers, ops)
        self.is_instruction = np.array([op.name not in MARKS for op in ops], bool)
        self.timings = [None if op.name in MARKS or op.name == BARRIER else table.of(op) for op in ops]
        self.needs = _needs(unit, self.timings)
        indexed = spilled.placed(calls.mean_conflicts()) if spilled else calls.mean_conflicts()
        _, issues = self.traced(spilled.ops if spilled else ops, indexed)
        self.issues = issues[spilled.positions].view(np.recarray) if spilled else issues

    def traced(self, ops: Sequence[MicroOp], indexed: dict[int, int] | None) -> tuple[int, np.recarray]:
        issues: list[Issue] = []
        cycles = schedule(self.unit, self.table, ops, indexed, issues)
        table = np.zeros((len(ops), len(Issue._fields)), np.int64)
        table[[issue.position for issue in issues]] = np.reshape(issues, (-1, table.shape[1]))
        return cycles, np.rec.fromarrays(table.T, names=",".join(Issue._fields))  # type: ignore[call-overload]

    def ports(self, part: slice = slice(None)) -> dict[str, float]:
        """The cycles that each port and unit needs in one call."""
        return {name: total for name, cycles in self.needs.items() if (total := float(cycles[part].sum()))}


def _needs(unit: VectorUnit, timings: Sequence[Timing | None]) -> dict[str, np.ndarray]:
    """What each op takes of each port and unit, in cycles of all of that kind together."""
    positions = defaultdict(list)
    for position, timing in enumerate(timings):
        positions[timing].append(position)
    needs = defaultdict(lambda: np.zeros(len(timings)), {name: np.zeros(len(timings)) for name in (COMPUTE, UB)})
    for timing in filter(None, positions):
        for name, cycles in _need(unit, timing).items():
            needs[name][positions[timing]] = cycles
    return needs


def _need(unit: VectorUnit, timing: Timing) -> dict[str, float]:
    own_unit, access = f"{timing.sub_unit} unit", 1 / unit.banks.accesses
    if timing.path == "dual":
        return {COMPUTE: 1 / unit.ports, own_unit: timing.interval / unit.ports}
    if timing.path == "single":
        return {COMPUTE: 1 / unit.ports, "first port": 1, own_unit: timing.interval}
    if timing.is_indexed:
        return {UB: access, "gather unit": timing.interval}
    return {UB: access, own_unit: access if (timing.path, timing.interval) == ("load", 1) else timing.interval}
