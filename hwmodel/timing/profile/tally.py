"""Counts the calls of vector functions while a launch runs, and adds up their profiles afterwards."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from hwmodel.chip.vector_unit import VectorUnit
from hwmodel.isa.microcode import MARKS, SCALAR, Microcode
from hwmodel.timing.profile.calls import Body, Calls
from hwmodel.timing.profile.conflicts import conflicts
from hwmodel.timing.profile.loops import live_registers, loops
from hwmodel.timing.profile.stalls import barrier_holds, stalls
from hwmodel.timing.vector_table import InstructionTable
from hwmodel.trace.vector_functions import Cause, Conflict, VectorFunction, VectorLine, VectorLoop

Site = tuple[str, str]  # a function's name, and the line of a call
NOWHERE: Site = ("", "")
# Past these, the profiles are worked out at once, so that the code can be dropped.
_MOST_BODIES, _MOST_KEPT = 1024, 500_000  # the second in machine instructions


class Tally:
    def __init__(self, unit: VectorUnit, table: InstructionTable) -> None:
        self.lines: set[str] = set()  # inside the functions
        self._unit, self._table = unit, table
        self._calls: dict[tuple[Site, Microcode], Calls] = {}
        self._kept = 0
        self._totals: dict[Site, _Totals] = {}

    def calls_of(self, site: Site, code: Microcode) -> Calls:
        if (calls := self._calls.get((site, code))) is None:
            if self._kept > _MOST_KEPT or len(self._calls) >= _MOST_BODIES:
                self._add_up()
            self._kept += len(code.ops)
            self.lines |= code.lines
            calls = self._calls[site, code] = Calls()
        return calls

    def functions(self) -> list[VectorFunction]:
        """Those with most cycles first. An operation on tiles counts as one function for each line."""
        self._add_up()
        return sorted((totals.function() for totals in self._totals.values()), key=lambda each: -each.cycles)

    def _add_up(self) -> None:
        for ((name, line), code), calls in self._calls.items():
            is_operation = code.lines <= {line}
            totals = self._totals.setdefault((name, line * is_operation), _Totals(name, line, is_operation))
            totals.add(Body(self._unit, self._table, code.ops or (SCALAR,), calls))
        self._calls, self._kept = {}, 0


class _Totals:
    def __init__(self, name: str, line: str, is_operation: bool) -> None:
        self._name, self._line, self._is_operation = name, line, is_operation
        self._calls = self._overhead = 0
        self._least = 0.0
        self._live = np.zeros(2, int)
        self._ports: Counter[str] = Counter()
        self._operations: dict[str, Counter[str]] = defaultdict(Counter)  # by line
        self._cycles: dict[tuple[str, Cause | None], float] = defaultdict(float)
        self._loops: dict[tuple[str, int], VectorLoop] = {}
        self._conflicts: dict[str, Conflict] = {}
        self._barriers: dict[str, float] = defaultdict(float)

    def add(self, body: Body) -> None:
        calls, ports, live = body.calls, body.ports(), live_registers(body.ops)
        self._calls += calls.count
        self._overhead += calls.starts + calls.count * body.unit.call.drain
        self._least += calls.count * max(ports.values(), default=0)
        self._live = np.maximum(self._live, live.max(0))
        self._ports.update({name: calls.count * cycles for name, cycles in ports.items()})
        for (line, name), count in Counter((op.line, op.name) for op in body.ops if op.name not in MARKS).items():
            self._operations[line or self._line][name] += calls.count * count
        lines, numbers = np.unique([op.line or self._line for op in body.ops], return_inverse=True)
        for cause, cycles in stalls(body).items():
            for line, total in zip(lines.tolist(), np.bincount(numbers, cycles).tolist(), strict=True):
                self._cycles[line, cause] += total
        for line, total in zip(lines.tolist(), np.bincount(numbers, barrier_holds(body)).tolist(), strict=True):
            self._barriers[line] += calls.count * total
        for conflict in conflicts(body):
            line = conflict.line or self._line
            if line not in self._conflicts or conflict.cycles > self._conflicts[line].cycles:
                self._conflicts[line] = replace(conflict, line=line)
        for loop in () if self._is_operation else loops(body, live):
            key = loop.line, loop.depth
            self._loops[key] = _joined(self._loops[key], loop) if key in self._loops else loop

    def function(self) -> VectorFunction:
        # Rounding the running total keeps the sum exact.
        rounded = np.diff(np.cumsum([0, *self._cycles.values()]).round()).astype(int).tolist()
        lines: dict[str, VectorLine] = {}
        for (line, cause), cycles in zip(self._cycles, rounded, strict=True):
            operations = self._operations.get(line, Counter())
            entry = lines.setdefault(line, VectorLine(line, list(operations), operations.total(), 0, {}))
            entry.cycles += cycles
            if cause and cycles:
                entry.stalls[cause] = cycles
        return VectorFunction(
            self._name,
            self._line,
            self._is_operation,
            self._calls,
            self._overhead,
            int(self._least),
            dict(self._ports.most_common()),
            vectors=int(self._live[0]),
            masks=int(self._live[1]),
            lines=sorted((line for line in lines.values() if line.cycles or line.instructions), key=_place),
            loops=list(self._loops.values()),
            conflicts=list(self._conflicts.values()),
            barriers=sorted(filter(self._barriers.get, self._barriers), key=lambda line: -self._barriers[line]),
        )


def _place(line: VectorLine) -> tuple[str, int, str]:
    path, _, number = line.line.rpartition(":")
    return path, len(number), number


def _joined(one: VectorLoop, other: VectorLoop) -> VectorLoop:
    counts = {name: getattr(one, name) + getattr(other, name) for name in ("runs", "passes", "cycles", "instructions")}
    return replace(
        one,
        **counts,
        ports=dict(Counter(one.ports) + Counter(other.ports)),
        chain=max(one.chain, other.chain, key=lambda chain: chain.cycles),
        carried=max(one.carried, other.carried, key=lambda chain: chain.cycles),
        vectors=max(one.vectors, other.vectors),
        masks=max(one.masks, other.masks),
    )
