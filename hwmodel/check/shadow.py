"""Which bytes of an on-chip buffer are undefined, and why."""

from functools import cached_property

import numpy as np

from hwmodel.isa.memory import Buffer, Extent, Region

UNDEFINED = 0xFF  # the same as poison, so that reading past a tensor's allocation needs no rule of its own
# Where an instruction's flow does not tell, its result is undefined if it changes with these in the undefined bytes.
PROBES = (0x00, 0x7B)
UNWRITTEN = 0  # in place of an origin's number
_KEPT = 1024
_MOST_SEARCHED = 256  # of the extents known to be defined: more are quicker to look at afresh
_MOST_RANGES = 32

PartialStore = tuple[int, int, str]  # the bytes that a register store would have written with all lanes, and its line


class Shadow:
    """Most kernels only read within whole tiles that they have written, so the marks are made when first needed."""

    def __init__(self, buffer: Buffer) -> None:
        self._size = buffer.size
        self._written: set[tuple[int, int]] | None = set()  # the defined ranges, until there are marks
        # The extents known to be defined, by address and spans: their first and last bytes, and the spans.
        self._clean: dict[tuple[int, int], tuple[int, int, np.ndarray]] = {}
        self._partial_stores: set[frozenset[PartialStore]] = set()  # of each program that has run
        self._partial_store_at: dict[int, str] = {}

    @cached_property
    def _padded(self) -> np.ndarray:
        marks = np.full(self._size + 1, UNDEFINED, np.uint8)  # reduceat needs an index past every span
        for start, stop in self._written or ():
            marks[start:stop] = 0
        self._written = None
        return marks

    @cached_property
    def bytes(self) -> np.ndarray:
        return self._padded[:-1]

    @cached_property
    def origins(self) -> np.ndarray:
        """For each undefined byte, the number of its origin."""
        return np.zeros(self._size, np.uint32)

    def of(self, region: Region) -> Region:
        return region.within(self.bytes)

    def is_defined(self, address: int, spans: np.ndarray) -> bool:
        if (address, id(spans)) in self._clean or not len(spans):
            return True
        low, high = address + spans.item(0), address + spans.item(-1)
        if (
            not any(start <= low and high <= stop for start, stop in self._written or ())
            and np.maximum.reduceat(self._padded[address : high + 1], spans.ravel())[::2].any()
        ):
            return False
        self._remember(address, spans)
        return True

    def define(self, address: int, spans: np.ndarray) -> None:
        if (address, id(spans)) in self._clean:
            return
        if self._written is not None and len(spans) == 1 and len(self._written) < _MOST_RANGES:
            self._written.add((address + spans.item(0), address + spans.item(1)))
        else:
            for start, stop in spans.tolist():
                self.bytes[address + start : address + stop] = 0
        self._remember(address, spans)

    def undefine(self, extent: Extent, origin: int) -> None:
        for start, stop in (extent.address + extent.spans).tolist():
            self.bytes[start:stop], self.origins[start:stop] = UNDEFINED, origin
        self.changed(extent)

    def changed(self, extent: Extent) -> None:
        """Undefined bytes may have been written into `extent`."""
        if len(self._clean) > _MOST_SEARCHED:
            self._clean.clear()
        elif len(extent.spans):
            start, stop = extent.address + extent.spans.item(0), extent.address + extent.spans.item(-1)
            for key in [key for key, (low, high, _) in self._clean.items() if low < stop and start < high]:
                del self._clean[key]

    def undefined_in(self, extent: Extent) -> np.ndarray:
        """The addresses, in order."""
        return undefined_among(self.bytes, extent.address + extent.spans)

    def note_partial_stores(self, stores: frozenset[PartialStore]) -> None:
        if stores not in self._partial_stores:
            self._partial_stores.add(stores)
            self._partial_store_at.clear()

    def partial_store_at(self, byte: int) -> str:
        """The line of the nearest store that stopped short of an unwritten byte, if any did."""
        if byte not in self._partial_store_at:
            around = (store for stores in self._partial_stores for store in stores if store[0] <= byte < store[1])
            self._partial_store_at[byte] = max(around, default=(0, 0, ""))[2]
        return self._partial_store_at[byte]

    def _remember(self, address: int, spans: np.ndarray) -> None:
        if len(self._clean) > _KEPT:
            self._clean.clear()
        if len(spans):
            self._clean[address, id(spans)] = address + spans.item(0), address + spans.item(-1), spans


def undefined_among(marks: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """The addresses, in order."""
    if not len(spans):
        return np.empty(0, int)
    low, high = spans.item(0), spans.item(-1)
    undefined = marks[low:high] != 0
    if len(spans) > 1:
        lengths = np.diff(spans.ravel())  # of spans and gaps in turn
        undefined &= (np.arange(len(lengths)) % 2 == 0).repeat(lengths)
    return low + np.flatnonzero(undefined)


def first_run(addresses: np.ndarray) -> tuple[int, int]:
    """Of addresses that rise."""
    length = np.searchsorted(addresses - np.arange(len(addresses)), addresses[0], "right")
    return int(addresses[0]), int(addresses[0] + length)
