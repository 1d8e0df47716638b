"""What an instruction's work costs on a given chip."""

import math
from typing import NamedTuple

from hwmodel.base.layout import FRACTAL_ROWS, ceil_div, round_up
from hwmodel.chip.schema import Chip
from hwmodel.isa.instruction import CopyWork, CubeWork, Route, SimtWork, VectorWork, Work
from hwmodel.isa.memory import Region, Space
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.timing.l2 import L2Cache
from hwmodel.timing.memory import MemorySystem
from hwmodel.timing.sharing import Clock, Transfer
from hwmodel.timing.vector import VectorTimer

_GM, _L1, _L0C = Space.GM, Space.L1, Space.L0C
WITHIN_UB, UNCACHED = "UB->UB", "uncached"  # details in the record


class Cost(NamedTuple):
    """The pipe is held for `hold` cycles and until all that it `awaits` has ended. The work ends `latency` later."""

    hold: int
    latency: int = 0
    bytes: int = 0
    ops: int = 0
    detail: str = ""
    gm_read: int = 0
    gm_written: int = 0
    awaits: tuple[Transfer, ...] = ()


class _L1Write(NamedTuple):
    bank: int
    earliest_end: int
    awaits: tuple[Transfer, ...]

    def is_under_way(self, now: int) -> bool:
        return now < self.earliest_end or any(transfer.is_under_way() for transfer in self.awaits)


class Costs:
    """Ask at the cycle at which the work starts, since a copy takes its share of L2 and GM from then on."""

    def __init__(self, chip: Chip, clock: Clock, l2: L2Cache) -> None:
        self._chip = chip
        self._vector = VectorTimer(chip.vector)
        self.memory = MemorySystem(chip, clock, l2)
        self._paths = {
            (source, destination): (chip.paths[key], f"{source}->{destination}")
            for source in Space
            for destination in Space
            if (key := path_key(source, destination)) in chip.paths
        }
        self._l1_writes: dict[str, _L1Write] = {}  # the latest load into each L1

    def of(self, work: Work, start: int, follows: bool) -> Cost:
        """`follows` says that the work starts right behind other work on its pipe."""
        if isinstance(work, CopyWork):
            source, destination, nd_to_nz = work
            if source.buffer.space is _GM or destination.buffer.space is _GM:
                return self._copy_with_gm(source, destination, nd_to_nz, start)
            if source.buffer is destination.buffer and source.buffer.space is Space.UB:
                pipes, size = self._chip.pipes, source.pattern.size
                return Cost(pipes.ub_copy_setup + ceil_div(size, pipes.ub_copy_rate), 0, size, 0, WITHIN_UB)
            return self._copy_on_chip(source, destination, start)
        if isinstance(work, CubeWork):
            return self._matmul(work)
        if isinstance(work, VectorWork):
            return Cost(self._vector.cycles(work.code, work.indexed, follows), ops=work.code.instruction_count)
        if isinstance(work, SimtWork):
            return Cost(self._chip.simt.launch + work.warp_accesses * self._chip.simt.warp_access)
        if work.route is Route.UNCACHED:
            return Cost(self._chip.scalar.uncached_access, bytes=work.element.pattern.size, detail=UNCACHED)
        return Cost(self._chip.scalar.access, bytes=work.element.pattern.size)

    def _copy_on_chip(self, source: Region, destination: Region, start: int) -> Cost:
        path, name = self._paths[source.buffer.space, destination.buffer.space]
        size = _size(source, destination)
        cycles = size / path.rate
        write = self._l1_writes.get(source.buffer.name)
        if write and source.address // self._chip.l1.bank == write.bank and write.is_under_way(start):
            cycles *= self._chip.l1.conflict
        return Cost(max(path.issue, math.ceil(cycles)), path.latency if size else 0, size, 0, name)

    def _copy_with_gm(self, source: Region, destination: Region, nd_to_nz: bool, start: int) -> Cost:
        chip, (path, name) = self._chip, self._paths[source.buffer.space, destination.buffer.space]
        size, loads = _size(source, destination), source.buffer.space is _GM
        if not size:
            return Cost(path.issue, detail=name)
        service = self.memory.load(source) if loads else self.memory.store(destination)
        rate, to_l1 = path.rate, destination.buffer.space is _L1
        if nd_to_nz and destination.pattern.is_cut:  # lines that stay whole travel as plain bursts
            rate = min(rate, chip.l1.nd_to_nz_rate)
        hold = math.ceil(max(path.issue, service.moved / rate, service.missed_rows * chip.gm.row_interval))
        latency = path.latency + (chip.gm.latency if service.gm_read else 0)
        if to_l1:
            self._l1_writes[destination.buffer.name] = _L1Write(
                destination.address // chip.l1.bank, start + hold, service.awaits
            )
        return Cost(hold, latency, size, 0, name, service.gm_read, service.gm_written, service.awaits)

    def _matmul(self, work: CubeWork) -> Cost:
        m, n, k, dtype, _ = work
        padded = round_up(m, FRACTAL_ROWS) * round_up(n, FRACTAL_ROWS) * round_up(k, BLOCK_BYTES * 8 // dtype.bits)
        cube = self._chip.cube
        return Cost(max(1, ceil_div(padded, cube.macs[dtype.short])), cube.latency, ops=m * n * k, detail=dtype.short)


def path_key(source: Space, destination: Space) -> str:
    return f"{source.key}_to_{destination.key}"


def _size(source: Region, destination: Region) -> int:
    """Fixpipe's rate counts what it writes; the other pipes' count what they read."""
    return (destination if source.buffer.space is _L0C else source).pattern.size
