"""The way to GM, which all cores share: L2 and GM each serve the copies in the order in which they start."""

import math
from typing import NamedTuple

from hwmodel.chip.schema import Chip
from hwmodel.isa.memory import Region, UncachedRegion
from hwmodel.timing.l2 import L2Cache

_TOLERANCE = 1e-6  # cycles; keeps float noise from costing a whole one


class Service(NamedTuple):
    end: int  # the cycle by which L2 and GM have served the copy
    moved: int  # bytes between the core and L2, in whole sectors
    gm_read: int
    gm_written: int  # by the copy itself, or to make room for it


class _Server:
    def __init__(self, gigabytes_per_second: float, clock_mhz: float) -> None:
        self.rate = gigabytes_per_second * 1000 / clock_mhz
        self._free_at = 0.0

    def serve(self, start: int, size: float) -> float:
        self._free_at = max(self._free_at, start) + size / self.rate
        return self._free_at


class MemorySystem:
    def __init__(self, chip: Chip, cache: L2Cache | None) -> None:
        self._figures, self._sector = chip.gm, chip.l2.sector
        self._cache = cache or L2Cache(chip.l2)
        self._cache.begin_launch()
        self._l2 = _Server(chip.l2.bandwidth, chip.clock)
        self.gm = _Server(chip.gm.bandwidth, chip.clock)
        self._contention = chip.l2.contention * self.gm.rate / self._l2.rate  # in bytes of GM, for one of L2

    def load(self, region: Region, start: int) -> Service:
        cache, sectors, group = self._cache, self._cache.sectors(region), None
        if type(region) is UncachedRegion:
            hits, ready = cache.look(sectors)
        else:
            group, hits = cache.use(sectors)
            ready = group.ready
        missed, evicted = sectors.number - hits, 0
        if missed:
            rows = len(region.pattern.spans) * missed / sectors.number
            ready = _whole(self.gm.serve(start, missed * self._sector + rows * self._figures.row_overhead))
            if group:
                group.ready = ready
            if evicted := cache.evict():
                self._write(start, evicted)
        moved, read = sectors.number * self._sector, missed * self._sector
        return Service(max(ready, _whole(self._pass_l2(start, moved, read))), moved, read, evicted)

    def store(self, region: Region, start: int) -> Service:
        sectors = self._cache.sectors(region)
        moved, rows = sectors.number * self._sector, 0
        if type(region) is UncachedRegion:
            written, rows = moved, len(region.pattern.spans)
        else:
            group, _ = self._cache.use(sectors)
            group.dirty = group.sectors
            written = self._cache.evict()
        accepted = self._write(start, written + rows * self._figures.row_overhead) if written else 0
        return Service(_whole(max(accepted, self._pass_l2(start, moved, written))), moved, 0, written)

    def _pass_l2(self, start: int, size: int, from_or_to_gm: int) -> float:
        """The bytes that L2 serves alone take some of GM's time too, but do not wait for it."""
        if size > from_or_to_gm:
            self.gm.serve(start, (size - from_or_to_gm) * self._contention)
        return self._l2.serve(start, size)

    def _write(self, start: int, size: float) -> float:
        """Writes are posted: return when GM's backlog, with this one in it, fits the write buffer."""
        return self.gm.serve(start, size * self._figures.write_cost) - self._figures.write_buffer / self.gm.rate


def _whole(cycle: float) -> int:
    return math.ceil(cycle - _TOLERANCE)
