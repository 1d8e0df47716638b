"""The out-of-order scheduler of the vector unit.

It visits each executed instruction once, in program order. An instruction dispatches when the front end, its queue and
the register file let it, and issues in the first cycle in which its operands are ready and a port has room. So a
younger instruction fills the gaps that older ones left, but never displaces them.
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import heapreplace
from itertools import cycle as round_robin
from typing import NamedTuple

from hwmodel.chip.vector_unit import Barrier, FrontEnd, RegisterFile, VectorUnit
from hwmodel.isa.microcode import LOOP, MARKS, OPEN_LOOP, PASS, SCALAR, MicroOp
from hwmodel.timing.vector_ports import MASK_RESULTS, VECTOR_RESULTS, ComputePorts, UbPorts
from hwmodel.timing.vector_table import Forwarding, InstructionTable, Timing

_CONTROL = MARKS | {"mem_bar"}
_PAST_KEPT = 128  # cycles that the ports remember; it affects speed only


class Issue(NamedTuple):
    """Why an instruction issued when it did. The first four cycles come in this order."""

    position: int
    dispatched: int  # the front end would let it issue
    supplied: int  # its operands would
    released: int  # the barriers would
    cycle: int  # a port had room
    conflicts: int  # the cycles that its own blocks or lanes kept each other waiting
    clashes: int  # the cycles that it waited for banks which another access had


@dataclass(slots=True)
class _Register:
    """An architectural register. Overwriting it returns the physical register behind it to the pool."""

    pool: list[int]  # a heap of the cycles from which physical registers are free
    needed_until: int = sys.maxsize  # so the first write takes a physical register and returns none


@dataclass(slots=True)
class _Name:
    """A register name of the program, and the instruction that last wrote it."""

    register: _Register
    writer: Timing | None = None
    issue: int = 0


@dataclass(slots=True)
class _Instruction:
    timing: Timing
    sources: list[_Name]
    results: list[_Name]
    queue: list[int]  # a heap of the cycles from which its entries are free
    completes: str  # the kind of result on a compute port; empty for a load or store
    forwarding: Forwarding


class _Decoder:
    """Binds instructions to the queues and registers of one call."""

    def __init__(self, unit: VectorUnit, table: InstructionTable) -> None:
        self._table = table
        self._load_queue, self._shared_queue = [0] * unit.queues.loads, [0] * unit.queues.shared
        # Where there are more names than registers, the compiler reuses registers.
        self._vectors = round_robin(_registers(unit.registers.vector))
        self._masks = round_robin(_registers(unit.registers.mask))
        self._names: dict[str, _Name] = {}

    def decode(self, op: MicroOp) -> _Instruction:
        timing = self._table.of(op)
        queue = self._load_queue if timing.path == "load" else self._shared_queue
        completes = ""
        if timing.path in ("dual", "single"):
            completes = MASK_RESULTS if op.results and op.results[0][0] == "p" else VECTOR_RESULTS
        sources, results = [*map(self._name, op.sources)], [*map(self._name, op.results)]
        return _Instruction(timing, sources, results, queue, completes, self._table.forwarding(timing))

    def _name(self, name: str) -> _Name:
        if name not in self._names:
            self._names[name] = _Name(next(self._masks if name[0] == "p" else self._vectors))
        return self._names[name]


def _registers(file: RegisterFile) -> list[_Register]:
    pool = [0] * file.physical
    return [_Register(pool) for _ in range(file.architectural)]


class _Loops:
    """What hardware loops cost the front end."""

    def __init__(self, front: FrontEnd) -> None:
        self._front = front
        self._starts: list[int] = []  # of the open loops
        self._passes: list[int] = []
        self._next_start = 0

    def cross(self, mark: MicroOp, cycle: int) -> int:
        """When dispatch goes on after a loop mark that it reaches at `cycle`."""
        if mark.name == PASS.name:
            self._passes[-1] += 1
        elif mark.name == LOOP.name:
            cycle = max(cycle + self._front.loop_entry, self._next_start)
            self._starts.append(cycle)
            self._passes.append(int(mark.mode == OPEN_LOOP.mode))  # one pass then counts as several
        else:
            start = self._starts.pop()
            if self._passes.pop() > 1:
                self._next_start = max(self._next_start, start + self._front.loop_spacing)
        return cycle


class _Barriers:
    """From when loads and stores may issue. Barriers run one at a time."""

    def __init__(self) -> None:
        self.opens = {"load": 0, "store": 0}
        self.end = self._next = 0

    def add(self, barrier: Barrier, ready: int, retired: Mapping[str, int]) -> None:
        awaited = [retired[path] for path in self.opens if barrier.waits_for in (path, "both")]
        self.end = max([max(ready, self._next) + barrier.latency, *awaited])
        self._next = self.end + barrier.gap
        for path in self.opens:
            if barrier.holds in (path, "both"):
                self.opens[path] = self.end + barrier.resume


def schedule(
    unit: VectorUnit,
    table: InstructionTable,
    ops: Sequence[MicroOp],
    indexed: Mapping[int, int] | None,
    issues: list[Issue] | None = None,
) -> int:
    """The cycles from the first dispatch until all has retired. Each instruction is added to `issues`, if given.

    `indexed` has the cycles of gathers and scatters. With None, no access has any bank conflict.
    """
    # This loop runs once per instruction, so it keeps its state in locals and compares instead of calling max().
    front = unit.front_end
    width, to_access, to_compute, release = front.width, front.to_access, front.to_compute, unit.registers.release
    decoder, loops, barriers = _Decoder(unit, table), _Loops(front), _Barriers()
    compute, ub = ComputePorts(unit), UbPorts(unit, has_banks=indexed is not None)
    decoded: dict[tuple[object, ...], _Instruction] = {}
    retired = {"dual": 0, "single": 0, "load": 0, "store": 0}  # the latest on each path
    incremented: dict[str, int] = {}  # when each pointer last moved
    cycle = dispatched = forgotten = 0
    scalar_slot = -1  # the latest that was taken, counting `scalar_width` a cycle

    for position, op in enumerate(ops):
        if op.name in _CONTROL:
            if op.name == "mem_bar":
                barriers.add(table.barrier(op.mode), cycle + to_access, retired)
            elif op is SCALAR:
                scalar_slot = max(scalar_slot + 1, cycle * front.scalar_width)
                if scalar_slot // front.scalar_width > cycle:
                    cycle, dispatched = cycle + 1, 0
            else:
                cycle, dispatched = loops.cross(op, cycle + 1 if dispatched else cycle), 0
            continue
        form = op[:5]  # what is left out says where in UB it goes
        instruction = decoded.get(form) or decoded.setdefault(form, decoder.decode(op))
        timing, queue = instruction.timing, instruction.queue

        # Dispatch, and rename.
        dispatched += 1
        if dispatched > width or (op.pointer and incremented.get(op.pointer) == cycle):
            cycle, dispatched = cycle + 1, 1
        if queue[0] > cycle:
            cycle, dispatched = queue[0], 1
        for name in instruction.results:
            if name.register.pool[0] > cycle:
                cycle, dispatched = name.register.pool[0], 1
        if cycle > forgotten + _PAST_KEPT:
            forgotten = cycle
            compute.forget_before(cycle)
            ub.forget_before(cycle)

        # Issue.
        ready = earliest = cycle + (to_compute if instruction.completes else to_access)
        for name in instruction.sources:
            forwarded = name.issue + instruction.forwarding[name.writer]
            if forwarded > ready:
                ready = forwarded
        supplied = ready
        if instruction.completes:
            issue, conflicts, clashes = compute.book(timing, instruction.completes, ready), 0, 0
        else:
            incremented[op.pointer] = cycle
            if barriers.opens[timing.path] > ready:
                ready = barriers.opens[timing.path]
            issue, conflicts, clashes = ub.book(op, timing, ready, indexed.get(position, 0) if indexed else 0)
        if issues is not None:
            issues.append(Issue(position, earliest, supplied, ready, issue, conflicts, clashes))

        # Retire.
        retire = issue + conflicts + timing.latency
        heapreplace(queue, issue)
        for name in instruction.sources:
            if name.register.needed_until < issue + release:
                name.register.needed_until = issue + release
        for name in instruction.results:
            heapreplace(name.register.pool, name.register.needed_until)
            name.writer, name.issue, name.register.needed_until = timing, issue + conflicts, retire
        if retire > retired[timing.path]:
            retired[timing.path] = retire
    return max(*retired.values(), barriers.end)
