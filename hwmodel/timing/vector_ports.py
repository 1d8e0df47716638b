"""Who uses the compute ports and UB in which cycle."""

from functools import cache, partial

from hwmodel.chip.vector_unit import VectorUnit
from hwmodel.isa.microcode import BLOCK_BYTES, REGISTER_BYTES, MicroOp
from hwmodel.timing.banks import Footprint, footprint, free_footprint
from hwmodel.timing.vector_table import Timing

VECTOR_RESULTS = "vector results"
MASK_RESULTS = "mask results"
_STARTS = "starts"
_IDLE = (0, 0)
_BYTES_BY_MODE = {
    **dict.fromkeys(("brc", "blk", "e2b", "onept"), BLOCK_BYTES),
    **dict.fromkeys(("unpk4", "pk4"), REGISTER_BYTES // 4),
    **dict.fromkeys(("us", "unpk", "pk"), REGISTER_BYTES // 2),
    **dict.fromkeys(("ds", "dintlv", "bdintlv", "intlv"), REGISTER_BYTES * 2),
}


def _no_room(taken: int, length: int) -> int:
    """The cycles at which `length` free ones in a row do not start."""
    covered = 1
    while covered < length:
        step = min(covered, length - covered)
        taken |= taken >> step
        covered += step
    return taken


class ComputePorts:
    """In a cycle, each port starts one instruction and completes one vector and one mask result.

    Each of these, and each sub-unit, has a calendar: an integer whose bit n says that cycle `origin + n` is taken. So
    finding a gap takes no loop over cycles.
    """

    def __init__(self, unit: VectorUnit) -> None:
        names = [_STARTS, VECTOR_RESULTS, MASK_RESULTS, *unit.sub_units]
        ports = [dict.fromkeys(names, 0) for _ in range(unit.ports)]
        self._ports = {"dual": ports[::-1], "single": ports[:1]}  # a tie leaves the first port to those that need it
        self._origin = 0

    def book(self, timing: Timing, results: str, ready: int) -> int:
        """Takes the first cycle from `ready` on in which some port has room, and returns it."""
        sub_unit, latency, interval = timing.sub_unit, timing.latency, timing.interval
        earliest = ready - self._origin
        wait = -1
        for port in self._ports[timing.path]:
            held = port[sub_unit] if interval == 1 else _no_room(port[sub_unit], interval)
            taken = (port[_STARTS] | port[results] >> latency | held) >> earliest
            if not taken & 1:
                wait, chosen = 0, port
                break
            gap = (taken ^ (taken + 1)).bit_length() - 1  # the lowest bit that is clear
            if wait < 0 or gap < wait:
                wait, chosen = gap, port
        slot = 1 << earliest + wait
        chosen[_STARTS] |= slot
        chosen[results] |= slot << latency
        chosen[sub_unit] |= (slot << interval) - slot
        return ready + wait

    def forget_before(self, cycle: int) -> None:
        for port in self._ports["dual"]:
            for name in port:
                port[name] >>= cycle - self._origin
        self._origin = cycle


class UbPorts:
    """In a cycle, UB serves a few accesses on different banks, at most one of them a store.

    Loads keep their order, and so do stores. Gathers and scatters have a unit of their own, which resolves their banks.
    """

    def __init__(self, unit: VectorUnit, has_banks: bool = True) -> None:
        self._accesses = unit.banks.accesses
        self._period = unit.banks.groups * unit.banks.per_group * BLOCK_BYTES
        self._footprint = cache(partial(footprint if has_banks else free_footprint, unit.banks))
        self._served: dict[int, tuple[int, int]] = {}  # by cycle: how many accesses, and on which banks
        self._next = {"load": 0, "store": 0, "indexed": 0}  # when each can issue again
        self._walked: dict[str | MicroOp, int] = {}

    def book(self, op: MicroOp, timing: Timing, ready: int, indexed_cycles: int) -> tuple[int, int, int]:
        """Takes the first cycle from `ready` on that has room. Returns the last three fields of `Issue`."""
        if not timing.is_indexed:
            line = timing.path
            banks, cycles = self._touched(op, line == "store")
            held = cycles
        else:
            line, banks, cycles, held = "indexed", 0, 1, indexed_cycles
        if held < timing.interval:
            held = timing.interval
        served, clashes = self._served, 0
        issue = cycle = ready if ready > self._next[line] else self._next[line]
        while cycle < issue + cycles:
            accesses, busy = served.get(cycle, _IDLE)
            cycle += 1
            if accesses == self._accesses:
                issue = cycle
            # A partial overlap costs nothing: the next access of each stream takes the other banks.
            elif busy & banks and busy & banks in (busy, banks):
                issue, clashes = cycle, clashes + 1
        served[cycle - 1] = accesses + 1, busy | banks
        if cycles > 1:
            for earlier in range(issue, cycle - 1):
                accesses, busy = served.get(earlier, _IDLE)
                served[earlier] = accesses + 1, busy | banks
        self._next[line] = issue if line == "load" and held == 1 else issue + held
        return issue, held - timing.interval, clashes

    def _touched(self, op: MicroOp, writes: bool) -> Footprint:
        size = BLOCK_BYTES if op.name[0] == "p" else _BYTES_BY_MODE.get(op.mode, REGISTER_BYTES)
        address = op.address
        if address is None:
            # Buffers are mostly aligned to a whole row of banks, so each is taken to start on one and be used in order.
            walker = op.pointer or op
            address = self._walked.get(walker, 0)
            self._walked[walker] = address + size
        return self._footprint(address % self._period, size, op.block_stride, writes)

    def forget_before(self, cycle: int) -> None:
        self._served = {when: served for when, served in self._served.items() if when >= cycle}
