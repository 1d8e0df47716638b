"""Which sectors of GM the L2 cache holds. The least recently used leave first, and written ones are written back.

The sectors that one copy was the last to use are a group, and leave together, so that no work is done per sector.
Groups are numbered in order of use, and each sector is labelled with its group's number.
"""

import copy
from array import array
from collections.abc import Hashable, Iterable
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hwmodel.base.allocation import Allocation
from hwmodel.chip.schema import L2
from hwmodel.isa.labels import Labels, shape_of
from hwmodel.isa.memory import Buffer, Region, UncachedRegion
from hwmodel.isa.patterns import Pattern
from hwmodel.timing.sharing import Transfer

Fetches = tuple[Transfer, ...]
_IS_DONE = attrgetter("done")
_FEW_FETCHES = 256
_FEW_GROUPS = 1 << 16


# The sectors; the hits; those of them that earlier launches left; the bytes that must be written back to make room;
# and what may still be bringing some of the hits from GM.
Served = tuple[int, int, int, int, Fetches]


class _Request(NamedTuple):
    base: int  # of the buffer
    address: int
    pattern: Pattern
    allocates: bool
    writes: bool


Journal = list[tuple[_Request, tuple[int, ...]]]  # with the figures of each answer


class L2Cache:
    def __init__(self, figures: L2) -> None:
        self._sector, self._capacity = figures.sector, figures.size // figures.sector
        self.clear()

    def clear(self) -> None:
        self._free = self._capacity
        self._sizes, self._dirty = array("I", [0]), array("f", [0])  # in sectors, of each group; GM lacks the dirty
        self._oldest = 1  # the groups before it have left
        self._first_own = 1  # the groups before it are those of earlier launches
        self._renumber_at = _FEW_GROUPS
        self._fetches: dict[int, Fetches] = {}
        self._sweep_at = _FEW_FETCHES
        self._labels: WeakKeyDictionary[Allocation, Labels] = WeakKeyDictionary()  # freed memory ages like any other
        self._by_buffer: dict[Buffer, Labels] = {}
        self._journal: Journal | None = None
        self.codes: set[Hashable] = set()  # of the kernels that have run; they are too small to be pushed out

    def serve(self, region: Region, writes: bool) -> Served:
        allocates = type(region) is not UncachedRegion
        served = self._serve(region.buffer, region.address, region.pattern, allocates, writes)
        if self._journal is not None:
            request = _Request(region.buffer.base, region.address, region.pattern, allocates, writes)
            self._journal.append((request, served[:-1]))
        return served

    @property
    def unwritten(self) -> int:
        """The bytes that GM lacks, of those that the present launch has used."""
        return round(sum(self._dirty[max(self._first_own, self._oldest) :]) * self._sector)

    def end_launch(self) -> None:
        """Everything has arrived, and time will start again."""
        self._fetches.clear()
        self._by_buffer.clear()
        self._journal = None
        if len(self._sizes) > self._renumber_at:
            self._renumber()
        self._first_own = len(self._sizes)

    def keep_journal(self) -> Journal:
        """Of the launch that is about to start."""
        self._journal = []
        return self._journal

    def after(self, journal: Journal, tensors: Iterable[Buffer]) -> "L2Cache | None":
        """What this cache would become by those requests on `tensors`, if it would give the same answers."""
        trial, by_base = copy.copy(self), {buffer.base: buffer for buffer in tensors}
        trial._sizes, trial._dirty = self._sizes[:], self._dirty[:]
        trial._by_buffer = {buffer: copy.deepcopy(self._labels_of(buffer)) for buffer in by_base.values()}
        for (base, address, pattern, allocates, writes), answer in journal:
            if trial._serve(by_base[base], address, pattern, allocates, writes)[:-1] != answer:
                return None
        return trial

    def become(self, other: "L2Cache") -> None:
        vars(self).update(vars(other))
        self._labels.update({buffer.allocation: each for buffer, each in self._by_buffer.items() if buffer.allocation})

    def _serve(self, buffer: Buffer, address: int, pattern: Pattern, allocates: bool, writes: bool) -> Served:
        """If it `allocates`, the sectors become the newest group."""
        sector, phase = divmod(address, self._sector)
        first, shape = shape_of(pattern, phase, self._sector)
        sizes, dirty, hits, inherited, unsaved = self._sizes, self._dirty, 0, 0, 0.0
        labels = self._by_buffer.get(buffer) or self._labels_of(buffer)
        sectors, tally = labels.swap(sector + first, shape, len(sizes) if allocates else None)
        fetches: Fetches = ()
        for group, number in tally:
            if group >= self._oldest:
                hits += number
                for fetch in self._fetches.get(group, ()):
                    if not fetch.done and fetch not in fetches:
                        fetches += (fetch,)
                if group < self._first_own and not writes:
                    inherited += number
                if allocates:
                    if dirty[group]:
                        part = dirty[group] * number / sizes[group]
                        dirty[group] -= part
                        unsaved += part
                    sizes[group] -= number
        if not allocates:
            return sectors, hits, inherited, 0, fetches
        sizes.append(sectors)
        dirty.append(sectors if writes else unsaved)
        self._free -= sectors - hits
        if fetches:
            self.expect(fetches)
        return sectors, hits, inherited, self._evict() if self._free < 0 else 0, fetches

    def _labels_of(self, buffer: Buffer) -> Labels:
        labels = Labels(buffer.size // self._sector + 1)
        if buffer.allocation:
            labels = self._labels.setdefault(buffer.allocation, labels)
        return self._by_buffer.setdefault(buffer, labels)

    def _renumber(self) -> None:
        """Drop the groups that are empty or have left, so that a long program's memory stays bounded."""
        sizes, dirty = np.array(self._sizes), np.array(self._dirty)
        is_live = (sizes > 0) & (np.arange(len(sizes)) >= self._oldest)
        numbers = (np.cumsum(is_live) * is_live).astype(np.uint32)
        for labels in self._labels.values():
            labels.table = numbers[labels.table]
        self._sizes, self._dirty = array("I", [0, *sizes[is_live]]), array("f", [0, *dirty[is_live]])
        self._oldest, self._renumber_at = 1, 2 * len(self._sizes) + _FEW_GROUPS

    def expect(self, fetches: Fetches) -> None:
        """Note what is bringing the newest group's sectors."""
        if len(self._fetches) > self._sweep_at:
            self._fetches = {group: old for group, old in self._fetches.items() if not all(map(_IS_DONE, old))}
            self._sweep_at = 2 * len(self._fetches) + _FEW_FETCHES
        self._fetches[len(self._sizes) - 1] = fetches

    def _evict(self) -> int:
        """Drop what exceeds the capacity, and return how many bytes of it must be written back."""
        dirty = 0.0
        while self._free < 0:
            self._free += self._sizes[self._oldest]
            dirty += self._dirty[self._oldest]
            self._oldest += 1
        return round(dirty * self._sector)
