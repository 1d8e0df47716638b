"""The way to GM, which all cores share: what a copy asks of L2 and of GM, and which of that it waits for."""

from hwmodel.chip.schema import Chip
from hwmodel.isa.memory import Region, UncachedRegion
from hwmodel.timing.l2 import L2Cache
from hwmodel.timing.sharing import Clock, Link, Transfer
from hwmodel.trace.lanes import core_id

# What the copy awaits, with the one that is likely to end last first; the bytes between the core and L2, in whole
# sectors; those read from GM; those written there, by the copy or to make room for it; and the least cycles that its
# rows need to come from GM.
Service = tuple[tuple[Transfer, ...], int, int, int, float]


class MemorySystem:
    def __init__(self, chip: Chip, clock: Clock, cache: L2Cache) -> None:
        self._figures, self._sector = chip.gm, chip.l2.sector
        self._cache, self._write_cost = cache, chip.l2.write_cost
        self.inherited = 0  # the bytes of loads that earlier launches had left in L2
        self._l2, self.gm = (
            Link(each.bandwidth * 1000 / chip.clock, chip.l2.favour, clock) for each in (chip.l2, chip.gm)
        )
        self._past_l2: dict[str, tuple[int, Transfer]] = {}  # each core's latest such load
        self._miss_cost = max(1, chip.l2.contention * self._l2.rate / self.gm.rate)  # for L2, in hits

    def load(self, region: Region, core: str) -> Service:
        cache, (sectors, hits, inherited, evicted, fetches) = self._cache, self._cache.serve(region, writes=False)
        moved, read = sectors * self._sector, (sectors - hits) * self._sector
        self.inherited += inherited * self._sector
        if not read:
            return fetches + (self._l2.start(moved),), moved, 0, 0, 0
        rows = len(region.pattern.spans) * read / moved
        fetches = (self.gm.start(read + rows * self._figures.row_overhead), *fetches)
        interval = self._figures.row_interval
        if type(region) is not UncachedRegion:
            cache.expect(fetches)
        elif self._clashes(region, core, fetches[0]):
            interval = max(interval, self._figures.clash_interval)
        if evicted:
            self.gm.start(evicted * self._figures.write_cost)
        awaits = (*fetches, self._l2.start(moved - read + read * self._miss_cost))
        return awaits, moved, read, evicted, rows * interval

    def _clashes(self, region: Region, core: str, fetch: Transfer) -> bool:
        """Whether another AI core is fetching from the same address. L2 would have merged the two."""
        address, own = region.buffer.base + region.address, core_id(core).ai_core
        self._past_l2[core] = address, fetch
        return any(
            start == address and core_id(other).ai_core != own and transfer.is_under_way()
            for other, (start, transfer) in self._past_l2.items()
        )

    def line_comes_from_gm(self, element: Region) -> bool:
        """For a scalar unit, whose lines are too few to count against a bandwidth."""
        _, hits, *_ = self._cache.serve(element, writes=False)
        return not hits

    def store(self, region: Region) -> Service:
        figures, (sectors, _, _, evicted, _) = self._figures, self._cache.serve(region, writes=True)
        moved = sectors * self._sector
        written, rows = (moved, len(region.pattern.spans)) if type(region) is UncachedRegion else (evicted, 0)
        awaits: tuple[Transfer, ...] = (self._l2.start(moved * self._write_cost),)
        if written:
            write = self.gm.start((written + rows * figures.row_overhead) * figures.write_cost)
            if self.gm.backlog > figures.write_buffer:
                awaits = (write, *awaits)
        return awaits, moved, 0, written, 0
