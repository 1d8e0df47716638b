"""Which sectors of GM the L2 cache holds. The least recently used leave first, and written ones are written back."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hwmodel.chip.schema import L2
from hwmodel.isa.memory import Buffer, Pattern, Region, merge_spans


class Sectors(NamedTuple):
    """The sectors of one copy. `labels` has one entry for each sector of the allocation, and names its group."""

    labels: np.ndarray
    places: slice | np.ndarray
    number: int


@dataclass(slots=True)
class Group:
    """Sectors that one copy was the last to use. They leave together, so that no work is done per sector."""

    labels: np.ndarray
    sectors: int
    dirty: float = 0  # how many of them GM lacks
    ready: int = 0  # the cycle at which the last of them arrives from GM


class Found(NamedTuple):
    hits: int
    ready: int


class L2Cache:
    def __init__(self, figures: L2) -> None:
        self._sector = figures.sector
        self._free = figures.size // figures.sector
        self._groups: OrderedDict[int, Group] = OrderedDict()  # by label, oldest first
        self._last_label = 0
        # Holding a storage keeps the host from giving its address to another, which would then seem to be cached.
        self._allocations: dict[tuple[int, int], tuple[np.ndarray, np.ndarray]] = {}
        self._labels: dict[Buffer, np.ndarray] = {}

    def begin_launch(self) -> None:
        """Time starts again, and everything has arrived."""
        cached = set()
        for group in self._groups.values():
            group.ready = 0
            cached.add(id(group.labels))
        self._allocations = {key: entry for key, entry in self._allocations.items() if id(entry[1]) in cached}
        self._labels.clear()

    def sectors(self, region: Region) -> Sectors:
        """Bytes outside the allocation have none."""
        labels = self._labels.get(region.buffer)
        if labels is None:
            labels = self._labels[region.buffer] = self._labels_of(region.buffer.data)
        first, phase = divmod(region.address, self._sector)
        offsets, start, stop = _offsets(region.pattern, phase, self._sector)
        if first + start < 0 or first + stop > len(labels):
            index = offsets + first
            index = index[(index >= 0) & (index < len(labels))]
            return Sectors(labels, index, len(index))
        number = len(offsets)
        return Sectors(
            labels, slice(first + start, first + stop) if number == stop - start else offsets + first, number
        )

    def _labels_of(self, storage: np.ndarray) -> np.ndarray:
        key = (storage.ctypes.data, len(storage))
        if key not in self._allocations:
            self._allocations[key] = (storage, np.zeros(len(storage) // self._sector + 1, np.uint32))
        return self._allocations[key][1]

    def look(self, sectors: Sectors) -> Found:
        """What is there, for a load that leaves the cache as it is."""
        hits = ready = 0
        for label, number in _tally(sectors):
            if group := self._groups.get(label):
                hits, ready = hits + number, max(ready, group.ready)
        return Found(hits, ready)

    def use(self, sectors: Sectors) -> tuple[Group, int]:
        """Make the sectors the newest group. Return it, and how many of them were there already."""
        groups, new, hits = self._groups, Group(sectors.labels, sectors.number), 0
        for label, number in _tally(sectors):
            if old := groups.get(label):
                if number == old.sectors == sectors.number:
                    groups.move_to_end(label)
                    return old, number
                dirty = old.dirty * number / old.sectors
                hits, new.dirty, new.ready = hits + number, new.dirty + dirty, max(new.ready, old.ready)
                old.sectors, old.dirty = old.sectors - number, old.dirty - dirty
                if not old.sectors:
                    del groups[label]
        self._last_label += 1
        groups[self._last_label], sectors.labels[sectors.places] = new, self._last_label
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


@lru_cache(maxsize=1024)
def _offsets(pattern: Pattern, phase: int, sector: int) -> tuple[np.ndarray, int, int]:
    """The sectors that `pattern` touches if it starts `phase` bytes into sector 0, and the range in which they lie."""
    spans = pattern.spans + phase
    starts, stops = merge_spans(spans[:, 0] // sector, -(-spans[:, 1] // sector)).T
    ends = np.cumsum(stops - starts)
    return np.arange(ends[-1]) + np.repeat(stops - ends, stops - starts), int(starts[0]), int(stops[-1])


def _tally(sectors: Sectors) -> Iterable[tuple[int, int]]:
    labels = sectors.labels[sectors.places]
    raw = labels.tobytes()
    if raw and raw == raw[: labels.itemsize] * sectors.number:  # as nearly always
        return ((labels.item(0), sectors.number),)
    distinct, counts = np.unique(labels, return_counts=True)
    return zip(distinct.tolist(), counts.tolist(), strict=True)
