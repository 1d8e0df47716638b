"""Who uses the compute ports and UB in which cycle.

A calendar is an integer whose bit n says that cycle `origin + n` is taken, so finding a gap takes no loop over cycles.
"""

from collections import defaultdict
from functools import lru_cache, partial

from hwmodel.chip.vector_unit import VectorUnit
from hwmodel.isa.microcode import BLOCK_BYTES, REGISTER_BYTES, MicroOp
from hwmodel.timing.banks import footprint
from hwmodel.timing.vector_table import Timing

Calendars = defaultdict[str, int]

_ONE_BLOCK_MODES = ("brc", "blk", "e2b", "onept")
_TWO_REGISTER_MODES = ("dintlv", "bdintlv", "intlv", "ds")


def _no_room(taken: int, length: int) -> int:
    """The cycles at which `length` free ones in a row do not start."""
    covered = 1
    while covered < length:
        step = min(covered, length - covered)
        taken |= taken >> step
        covered += step
    return taken


def _forget(calendars: Calendars, cycles: int) -> None:
    for name in calendars:
        calendars[name] >>= cycles


class ComputePorts:
    """In a cycle, each port starts one instruction and completes one vector and one mask result."""

    def __init__(self, unit: VectorUnit) -> None:
        ports: list[Calendars] = [defaultdict(int) for _ in range(unit.ports)]
        self._ports = {"dual": ports[::-1], "single": ports[:1]}  # a tie leaves the first port to those who need it
        self._origin = 0

    def book(self, timing: Timing, result: str, ready: int) -> int:
        """Takes the first cycle from `ready` on at which some port has room, and returns it."""
        path, sub_unit, latency, interval, _, _ = timing
        earliest = ready - self._origin
        wait = -1
        for port in self._ports[path]:
            held = port[sub_unit] if interval == 1 else _no_room(port[sub_unit], interval)
            taken = (port["starts"] | port[result] >> latency | held) >> earliest
            gap = (taken ^ (taken + 1)).bit_length() - 1
            if wait < 0 or gap < wait:
                wait, chosen = gap, port
                if not gap:
                    break
        slot = 1 << earliest + wait
        chosen["starts"] |= slot
        chosen[result] |= slot << latency
        chosen[sub_unit] |= (slot << interval) - slot
        return ready + wait

    def forget_before(self, cycle: int) -> None:
        for port in self._ports["dual"]:
            _forget(port, cycle - self._origin)
        self._origin = cycle


class UbPorts:
    """In a cycle, UB serves a few accesses on different banks, at most one of them a store."""

    def __init__(self, unit: VectorUnit) -> None:
        self._accesses = unit.banks.accesses
        self._period = unit.banks.groups * unit.banks.per_group * BLOCK_BYTES
        self._footprint = lru_cache(None)(partial(footprint, unit.banks))
        self._calendars: Calendars = defaultdict(int)
        self._served: dict[int, tuple[int, int]] = {}  # cycle -> accesses, their banks
        self._walked: dict[object, int] = {}
        self._origin = 0
        self._last = {"load": 0, "store": 0}

    def book(self, op: MicroOp, timing: Timing, ready: int, indexed_cycles: int | None) -> tuple[int, int]:
        """Takes the first cycle from `ready` on that has room. Returns it, and the latency with conflicts."""
        path, sub_unit, latency, interval, _, _ = timing
        calendars = self._calendars
        banks, cycles = self._touched(op, path == "store") if sub_unit == path else (0, 1)
        held = max(interval, cycles, indexed_cycles or 0)
        taken = _no_room(calendars["full"], cycles) | _no_room(calendars[sub_unit], held)
        cycle = ready
        while True:
            later = taken >> cycle - self._origin
            cycle += (later ^ (later + 1)).bit_length() - 1
            accesses, busy_banks = self._served.get(cycle, (0, 0))
            if not banks & busy_banks:
                break
            calendars["full"] |= 1 << cycle - self._origin
            cycle += 1
        slot = 1 << cycle - self._origin
        self._served[cycle] = accesses + 1, busy_banks | banks
        if accesses + 1 == self._accesses or cycles > 1:
            calendars["full"] |= (slot << cycles) - slot
        if sub_unit != "load" or held > 1:
            calendars[sub_unit] |= (slot << held) - slot
        return cycle, latency + held - interval

    def _touched(self, op: MicroOp, writes: bool) -> tuple[int, int]:
        size = REGISTER_BYTES
        if op.mode in _ONE_BLOCK_MODES or op.name[0] == "p":
            size = BLOCK_BYTES
        elif op.mode in _TWO_REGISTER_MODES:
            size *= 2
        address = op.address
        if address is None:
            walker = op.pointer or op
            address = self._walked.get(walker, 0)
            self._walked[walker] = address + size
        return self._footprint(address % self._period, size, op.block_stride, writes)

    def forget_before(self, cycle: int) -> None:
        _forget(self._calendars, cycle - self._origin)
        self._served = {when: served for when, served in self._served.items() if when >= cycle}
        self._origin = cycle
