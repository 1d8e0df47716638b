"""The out-of-order scheduler of the vector unit.

It visits each executed instruction once, in program order. An instruction dispatches when the front end, its queue and
the register file let it, and issues in the first cycle in which its operands are ready and a port has room. So a
younger instruction fills the gaps that older ones left, but never displaces them.
"""

from collections.abc import Mapping, Sequence
from heapq import heappop, heapreplace

from hwmodel.chip.vector_unit import Barrier, RegisterFile, VectorUnit
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS, MicroOp
from hwmodel.timing.vector_ports import ComputePorts, UbPorts
from hwmodel.timing.vector_table import InstructionTable

_MARKS = frozenset(mark.name for mark in (LOOP, PASS, END_LOOP))
_CALENDAR_SPAN = 256  # how much of the past the calendars keep; it affects speed only


class _Value:
    """What one physical register holds."""

    __slots__ = ("free", "gives", "issue", "retire")

    def __init__(self, issue: int, retire: int, gives: int) -> None:
        self.issue = issue
        self.retire = self.free = retire
        self.gives = gives


class _Renamer:
    """The physical registers of one kind. One returns to the pool once it is overwritten and no longer read."""

    def __init__(self, file: RegisterFile) -> None:
        self.free = [0] * file.physical  # a heap of the cycles at which they return
        self._architectural = file.architectural
        self._mapped: dict[str, _Value] = {}  # oldest first

    def write(self, name: str, value: _Value, cycle: int) -> None:
        mapped = self._mapped
        old = mapped.pop(name, None)
        if old is None and len(mapped) == self._architectural:
            old = mapped.pop(next(iter(mapped)))  # with more names than registers, the compiler reuses one
        mapped[name] = value
        if old is None:
            heappop(self.free)
        else:
            heapreplace(self.free, old.free if old.free > cycle else cycle)


class _Barriers:
    """When earlier accesses end, and from when later ones may issue."""

    def __init__(self) -> None:
        self.done = {"load": 0, "store": 0}
        self.opens = {"load": 0, "store": 0}
        self.end = self._next = 0

    def add(self, barrier: Barrier, ready: int) -> None:
        awaited = [done for path, done in self.done.items() if barrier.waits_for in (path, "both")]
        self.end = max([max(ready, self._next) + barrier.latency, *awaited])
        self._next = self.end + barrier.gap
        for path in self.opens:
            if barrier.holds in (path, "both"):
                self.opens[path] = self.end + barrier.resume


def schedule(unit: VectorUnit, table: InstructionTable, ops: Sequence[MicroOp], indexed: Mapping[int, int]) -> int:
    """The cycles from the first dispatch until all has retired. `indexed` has the cycles of gathers and scatters."""
    front = unit.front_end
    width, to_access, to_compute = front.width, front.to_access, front.to_compute
    least_forwarding, release = unit.least_forwarding, unit.registers.release
    compute, ub, barriers = ComputePorts(unit), UbPorts(unit), _Barriers()
    vectors, masks = _Renamer(unit.registers.vector), _Renamer(unit.registers.mask)
    load_queue, shared_queue = [0] * unit.queues.loads, [0] * unit.queues.shared  # heaps of when entries are free
    values: dict[str, _Value] = {}
    incremented: dict[str, int] = {}  # when each pointer was last used
    cycle = dispatched = end = origin = next_loop = 0

    for position, op in enumerate(ops):
        name, dtype, results, sources, mode, _, _, pointer = op
        if name in _MARKS:
            if dispatched:
                cycle, dispatched = cycle + 1, 0
            if name == LOOP.name:
                cycle = max(cycle + front.loop_entry, next_loop)
                started = cycle
            elif name == END_LOOP.name:
                cycle += front.loop_exit
                next_loop = started + front.loop_spacing
            continue
        if name == "mem_bar":
            barriers.add(table.barrier(mode), cycle + to_access)
            continue
        timing = table[name, dtype, mode]
        path, _, latency, _, gives, takes = timing

        # Dispatch. Comparisons stand in for max() from here on, since they take half the time.
        queue = load_queue if path == "load" else shared_queue
        renamer = masks if results and results[0][0] == "p" else vectors
        earliest = queue[0]
        if results and renamer.free[0] > earliest:
            earliest = renamer.free[0]
        if earliest > cycle:
            cycle, dispatched = earliest, 0
        elif dispatched == width or (pointer and incremented.get(pointer) == cycle):
            cycle, dispatched = cycle + 1, 0
        dispatched += 1
        if cycle - origin > _CALENDAR_SPAN:
            origin = cycle
            compute.forget_before(origin)
            ub.forget_before(origin)

        # Issue.
        accesses_ub = path == "load" or path == "store"
        ready = cycle + (to_access if accesses_ub else to_compute)
        operands = [values[source] for source in sources if source in values]
        for value in operands:
            if value.retire > ready:
                forwarded = value.retire - (takes if takes < value.gives else value.gives)
                ready = max(ready, forwarded, value.issue + least_forwarding)
        if accesses_ub:
            incremented[pointer] = cycle
            issue, latency = ub.book(op, timing, max(ready, barriers.opens[path]), indexed.get(position))
            barriers.done[path] = max(barriers.done[path], issue + latency)
        else:
            issue = compute.book(timing, "mask results" if renamer is masks else "vector results", ready)

        # Retire.
        heapreplace(queue, issue)
        for value in operands:
            if value.free < issue + release:
                value.free = issue + release
        for result in results:
            values[result] = value = _Value(issue, issue + latency, gives)
            (masks if result[0] == "p" else vectors).write(result, value, cycle)
        if issue + latency > end:
            end = issue + latency
    return max(end, barriers.end)
