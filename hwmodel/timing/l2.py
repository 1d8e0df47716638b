"""Which sectors of GM the L2 cache holds. The least recently used leave first, and written ones are written back."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import gcd
from typing import NamedTuple

import numpy as np

from hwmodel.chip.schema import L2
from hwmodel.isa.memory import Buffer, Pattern, Region, merge_spans
from hwmodel.timing.sharing import Transfer


class _Allocation:
    """Labels name the group of each `grain` sectors. The grain is as coarse as the copies so far allow."""

    def __init__(self, storage: np.ndarray, sector: int) -> None:
        # Holding a storage keeps the host from giving its address to another, which would then seem to be cached.
        self._storage = storage
        self.sectors = len(storage) // sector + 1
        self.grain = 0
        self.labels = np.zeros(0, np.uint32)

    def refine(self, *edges: int) -> None:
        """Make the grain divide `edges`."""
        grain = gcd(self.grain, *edges)
        if grain != self.grain:
            length = self.sectors // grain + 1
            self.labels = self.labels.repeat(self.grain // grain) if self.grain else np.zeros(length, np.uint32)
            self.grain = grain


class Sectors(NamedTuple):
    """The sectors of one copy."""

    allocation: _Allocation
    places: slice | np.ndarray  # among its labels
    number: int


@dataclass(slots=True)
class Group:
    """Sectors that one copy was the last to use. They leave together, so that no work is done per sector."""

    allocation: _Allocation
    sectors: int
    dirty: float = 0  # how many of them GM lacks
    fetches: tuple[Transfer, ...] = ()  # that may still be bringing some of them from GM


class Found(NamedTuple):
    hits: int
    fetches: tuple[Transfer, ...]


class L2Cache:
    def __init__(self, figures: L2) -> None:
        self._sector = figures.sector
        self._free = figures.size // figures.sector
        self._groups: OrderedDict[int, Group] = OrderedDict()  # by label, oldest first
        self._last_label = 0
        self._by_storage: dict[tuple[int, int], _Allocation] = {}
        self._by_buffer: dict[Buffer, _Allocation] = {}

    def begin_launch(self) -> None:
        """Time starts again, and everything has arrived."""
        cached = set()
        for group in self._groups.values():
            group.fetches = ()
            cached.add(group.allocation)
        self._by_storage = {key: allocation for key, allocation in self._by_storage.items() if allocation in cached}
        self._by_buffer.clear()

    def sectors(self, region: Region) -> Sectors:
        """Bytes outside the allocation have none."""
        allocation = self._by_buffer.get(region.buffer) or self._allocation_of(region.buffer)
        first, phase = divmod(region.address, self._sector)
        offsets, start, stop, grain = _footprint(region.pattern, phase, self._sector)
        start, stop = first + start, first + stop
        if start < 0 or stop > allocation.sectors:
            allocation.refine(1)
            index = offsets + start
            index = index[(index >= 0) & (index < allocation.sectors)]
            return Sectors(allocation, index, len(index))
        allocation.refine(grain, start)
        grain, number = allocation.grain, len(offsets)
        if number == stop - start:
            return Sectors(allocation, slice(start // grain, stop // grain), number)
        return Sectors(allocation, (offsets[::grain] + start) // grain, number)

    def _allocation_of(self, buffer: Buffer) -> _Allocation:
        key = (buffer.data.ctypes.data, len(buffer.data))
        allocation = self._by_buffer[buffer] = self._by_storage.setdefault(key, _Allocation(buffer.data, self._sector))
        return allocation

    def look(self, sectors: Sectors) -> Found:
        """What is there, for a load that leaves the cache as it is."""
        found = Found(0, ())
        for label, number in _tally(sectors):
            if group := self._groups.get(label):
                found = Found(found.hits + number, _joined(found.fetches, group.fetches))
        return found

    def use(self, sectors: Sectors) -> tuple[Group, int]:
        """Make the sectors the newest group. Return it, and how many of them were there already."""
        groups, new, hits = self._groups, Group(sectors.allocation, sectors.number), 0
        for label, number in _tally(sectors):
            if old := groups.get(label):
                if number == old.sectors == sectors.number:
                    groups.move_to_end(label)
                    return old, number
                dirty = old.dirty * number / old.sectors
                hits, new.dirty, new.fetches = hits + number, new.dirty + dirty, _joined(new.fetches, old.fetches)
                old.sectors, old.dirty = old.sectors - number, old.dirty - dirty
                if not old.sectors:
                    del groups[label]
        self._last_label += 1
        groups[self._last_label], sectors.allocation.labels[sectors.places] = new, self._last_label
        self._free -= sectors.number - hits
        return new, hits

    def evict(self) -> int:
        """Drop what exceeds the capacity, and return how many bytes of it must be written back."""
        dirty = 0.0
        while self._free < 0:
            _, group = self._groups.popitem(last=False)
            self._free += group.sectors
            dirty += group.dirty
        return round(dirty * self._sector)


class _Footprint(NamedTuple):
    offsets: np.ndarray  # of every sector, from `start`
    start: int
    stop: int
    grain: int  # divides the offset and the length of every run of sectors


@lru_cache(maxsize=1024)
def _footprint(pattern: Pattern, phase: int, sector: int) -> _Footprint:
    """The sectors that `pattern` touches if it starts `phase` bytes into sector 0."""
    spans = pattern.spans + phase
    runs = merge_spans(spans[:, 0] // sector, -(-spans[:, 1] // sector))
    first = int(runs[0, 0])
    starts, stops = (runs - first).T
    ends = np.cumsum(stops - starts)
    offsets = np.arange(ends[-1]) + np.repeat(stops - ends, stops - starts)
    return _Footprint(offsets, first, int(runs[-1, 1]), int(np.gcd.reduce(runs - first, axis=None)))


def _tally(sectors: Sectors) -> Iterable[tuple[int, int]]:
    """Each label among the sectors, and how many of them have it."""
    labels = sectors.allocation.labels[sectors.places]
    raw = labels.tobytes()
    if raw and raw == raw[: labels.itemsize] * len(labels):  # as nearly always
        return ((labels.item(0), sectors.number),)
    distinct, counts = np.unique(labels, return_counts=True)
    return zip(distinct.tolist(), (counts * sectors.allocation.grain).tolist(), strict=True)


def _joined(some: tuple[Transfer, ...], others: tuple[Transfer, ...]) -> tuple[Transfer, ...]:
    return (*some, *(fetch for fetch in others if not fetch.done and fetch not in some))
