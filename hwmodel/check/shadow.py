"""Which bytes of an on-chip buffer are undefined."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from hwmodel.isa.memory import Buffer, Extent, Region

UNDEFINED = 0xFF  # the same as poison, so that reading past a tensor's allocation needs no rule of its own
# Where an instruction's flow does not tell, its result is undefined if it changes with these in the undefined bytes.
PROBES = (0x00, 0x7B)
_KEPT = 1024
_MOST_RANGES = 32


class Origin(NamedTuple):
    """The instruction that first picked up undefined data, with a clause on how and one on what to do."""

    line: str
    source: str
    fix: str
    inner_line: str = ""  # if it is a vector function: the line there that reads


class Shadow:
    """Most kernels only read within whole tiles that they have written, so the marks are made when first needed."""

    def __init__(self, buffer: Buffer) -> None:
        self._size = buffer.size
        self._written: set[tuple[int, int]] | None = set()  # the defined ranges, until there are marks
        self._clean: dict[tuple[int, int], np.ndarray] = {}  # extents known to be defined, by address and spans
        self._origins: dict[tuple[int, int], Origin] = {}  # by the range written, the latest last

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

    def undefine(self, extent: Extent, origin: Origin | None) -> None:
        for start, stop in (extent.address + extent.spans).tolist():
            self.bytes[start:stop] = UNDEFINED
        self.changed(extent, origin)

    def changed(self, extent: Extent, origin: Origin | None) -> None:
        """Undefined bytes may have been written into `extent`."""
        if not len(extent.spans):
            return
        start, stop = key = extent.address + extent.spans.item(0), extent.address + extent.spans.item(-1)
        for (address, id_), spans in list(self._clean.items()):
            if address + spans.item(0) < stop and start < address + spans.item(-1):
                del self._clean[address, id_]
        self._origins.pop(key, None)
        if origin:
            self._origins[key] = origin
            if len(self._origins) > _KEPT:
                del self._origins[next(iter(self._origins))]

    def first_undefined(self, extent: Extent) -> tuple[int, int]:
        """The first run of undefined bytes in an extent that has one."""
        for start, stop in (extent.address + extent.spans).tolist():
            marks = self.bytes[start:stop] != 0
            if marks.any():
                first = int(marks.argmax())
                return start + first, start + first + int(np.append(marks[first:], False).argmin())
        raise AssertionError("the extent is defined")

    def origin_of(self, byte: int) -> Origin | None:
        return next((origin for (start, stop), origin in reversed(self._origins.items()) if start <= byte < stop), None)

    def _remember(self, address: int, spans: np.ndarray) -> None:
        if len(self._clean) > _KEPT:
            self._clean.clear()
        if len(spans):
            self._clean[address, id(spans)] = spans
