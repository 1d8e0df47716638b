"""The way to GM, which all cores share: what a copy asks of L2 and of GM, and which of that it waits for."""

from typing import NamedTuple

from hwmodel.chip.schema import Chip
from hwmodel.isa.memory import Region, UncachedRegion
from hwmodel.timing.l2 import L2Cache
from hwmodel.timing.sharing import Clock, Link, Transfer


class Service(NamedTuple):
    awaits: tuple[Transfer, ...]  # the one that is likely to end last comes first
    moved: int  # bytes between the core and L2, in whole sectors
    gm_read: int
    gm_written: int  # by the copy itself, or to make room for it
    missed_rows: float = 0


class MemorySystem:
    def __init__(self, chip: Chip, clock: Clock, cache: L2Cache) -> None:
        self._figures, self._sector = chip.gm, chip.l2.sector
        self._cache = cache
        self.inherited = 0  # the bytes of loads that earlier launches had left in L2
        self._l2, self.gm = (
            Link(each.bandwidth * 1000 / chip.clock, chip.l2.favour, clock) for each in (chip.l2, chip.gm)
        )
        self._miss_cost = max(1, chip.l2.contention * self._l2.rate / self.gm.rate)  # for L2, in hits

    def load(self, region: Region) -> Service:
        cache, (sectors, hits, inherited, evicted, fetches) = self._cache, self._cache.serve(region, writes=False)
        moved, read = sectors * self._sector, (sectors - hits) * self._sector
        self.inherited += inherited * self._sector
        if not read:
            return Service((*fetches, self._l2.start(moved)), moved, 0, 0)
        rows = len(region.pattern.spans) * read / moved
        fetches = (self.gm.start(read + rows * self._figures.row_overhead), *fetches)
        if type(region) is not UncachedRegion:
            cache.expect(fetches)
        if evicted:
            self.gm.start(evicted * self._figures.write_cost)
        return Service((*fetches, self._l2.start(moved - read + read * self._miss_cost)), moved, read, evicted, rows)

    def store(self, region: Region) -> Service:
        figures, served = self._figures, self._cache.serve(region, writes=True)
        moved = served.sectors * self._sector
        written, rows = (moved, len(region.pattern.spans)) if type(region) is UncachedRegion else (served.evicted, 0)
        awaits: tuple[Transfer, ...] = (self._l2.start(moved),)
        if written:
            write = self.gm.start((written + rows * figures.row_overhead) * figures.write_cost)
            if self.gm.backlog > figures.write_buffer:
                awaits = (write, *awaits)
        return Service(awaits, moved, 0, written)
