"""Which sectors of GM the L2 cache holds. The least recently used leave first, and written ones are written back.

The sectors that one copy was the last to use are a group, and leave together, so that no work is done per sector.
Groups are numbered in order of use, and each sector is labelled with its group's number.
"""

from array import array
from typing import NamedTuple
from weakref import WeakKeyDictionary

from hwmodel.allocation import Allocation
from hwmodel.chip.schema import L2
from hwmodel.isa.memory import Buffer, Region
from hwmodel.timing.labels import Labels, Sectors, shape_of
from hwmodel.timing.sharing import Transfer

Fetches = tuple[Transfer, ...]
_FEW_FETCHES = 256


class Found(NamedTuple):
    hits: int
    fetches: Fetches  # that may still be bringing some of the hits from GM


class L2Cache:
    def __init__(self, figures: L2) -> None:
        self._sector = figures.sector
        self._free = figures.size // figures.sector
        self._sizes, self._dirty = array("I", [0]), array("f", [0])  # in sectors, of each group; GM lacks the dirty
        self._oldest = 1  # the groups before it have left
        self._fetches: dict[int, Fetches] = {}
        self._sweep_at = _FEW_FETCHES
        self._labels: WeakKeyDictionary[Allocation, Labels] = WeakKeyDictionary()
        self._by_buffer: dict[Buffer, Labels] = {}

    def end_launch(self) -> None:
        """Everything has arrived, and time will start again."""
        self._by_buffer.clear()
        self._fetches.clear()

    def sectors(self, region: Region) -> Sectors:
        labels = self._by_buffer.get(region.buffer) or self._labels_of(region.buffer)
        sector, phase = divmod(region.address, self._sector)
        first, shape = shape_of(region.pattern, phase, self._sector)
        return labels.sectors(sector + first, shape)

    def _labels_of(self, buffer: Buffer) -> Labels:
        labels = Labels(buffer.size // self._sector + 1)
        if buffer.allocation:
            labels = self._labels.setdefault(buffer.allocation, labels)
        self._by_buffer[buffer] = labels
        return labels

    def look(self, sectors: Sectors) -> Found:
        """What is there, for a load that leaves the cache as it is."""
        found = Found(0, ())
        for group, number in sectors.tally():
            if group >= self._oldest:
                found = Found(found.hits + number, self._with_fetches(found.fetches, group))
        return found

    def use(self, sectors: Sectors, written: bool = False) -> Found:
        """Make the sectors the newest group, and return what was there already."""
        sizes, dirty, hits, inherited = self._sizes, self._dirty, 0, 0.0
        fetches: Fetches = ()
        for group, number in sectors.tally():
            if group >= self._oldest:
                part = dirty[group] * number / sizes[group]
                sizes[group] -= number
                dirty[group] -= part
                hits, inherited, fetches = hits + number, inherited + part, self._with_fetches(fetches, group)
        sectors.label(len(sizes))
        sizes.append(sectors.number)
        dirty.append(sectors.number if written else inherited)
        self._free -= sectors.number - hits
        if fetches:
            self.expect(fetches)
        return Found(hits, fetches)

    def expect(self, fetches: Fetches) -> None:
        """Note what is bringing the newest group's sectors."""
        if len(self._fetches) > self._sweep_at:
            self._fetches = {group: left for group in self._fetches if (left := self._with_fetches((), group))}
            self._sweep_at = 2 * len(self._fetches) + _FEW_FETCHES
        self._fetches[len(self._sizes) - 1] = fetches

    def _with_fetches(self, fetches: Fetches, group: int) -> Fetches:
        if group not in self._fetches:
            return fetches
        return (*fetches, *(fetch for fetch in self._fetches[group] if not fetch.done and fetch not in fetches))

    def evict(self) -> int:
        """Drop what exceeds the capacity, and return how many bytes of it must be written back."""
        dirty = 0.0
        while self._free < 0:
            self._free += self._sizes[self._oldest]
            dirty += self._dirty[self._oldest]
            self._oldest += 1
        return round(dirty * self._sector)
