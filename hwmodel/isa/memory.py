"""Memory as bytes, and the matrix-shaped regions of it that instructions read and write."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np

from hwmodel.base.allocation import POISON, Allocation
from hwmodel.base.dtypes import DType, pack, unpack
from hwmodel.base.findings import Fault
from hwmodel.isa.patterns import Pattern, View, alike_views


class Space(StrEnum):
    GM = "GM"
    UB = "UB"
    L1 = "L1"
    L0A = "L0A"
    L0B = "L0B"
    L0C = "L0C"
    BIAS_TABLE = "BiasTable"
    L0A_MX = "L0A_MX"
    L0B_MX = "L0B_MX"
    FIXPIPE = "Fixpipe"
    SSBUF = "SSBuf"

    @cached_property
    def key(self) -> str:
        """Its name in a chip description."""
        return self.name.lower()


class Buffer:
    """Addressable bytes: one host allocation in GM, or one core's copy of an on-chip buffer."""

    __slots__ = ("space", "on_chip", "data", "size", "name", "base", "allocation", "shadow", "accesses")

    def __init__(
        self, space: Space, data: np.ndarray, name: str, base: int = 0, allocation: Allocation | None = None
    ) -> None:
        self.space = space
        self.on_chip = space is not Space.GM
        self.data = data
        self.size = len(data)
        self.name = name
        self.base = base  # of its first byte within the space
        self.allocation = allocation
        self.shadow: Any = None  # the checker keeps these two here, so that they go when the buffer does
        self.accesses: Any = None


def poison(buffers: Iterable[Buffer]) -> None:
    for buffer in buffers:
        buffer.data.fill(POISON)


@dataclass(slots=True, eq=False)
class Extent:
    """Exact bytes: sorted, disjoint [start, stop) rows of `spans`, counted from `address`."""

    buffer: Buffer
    address: int
    spans: np.ndarray

    def mark(self, marks: np.ndarray, byte: int) -> None:
        """Set its bytes in an array that has a byte for each of the buffer's."""
        for start, stop in np.maximum(self.address + self.spans, 0).tolist():
            marks[start:stop] = byte


class Region(Extent):
    """A matrix of elements in a buffer. GM lets it overrun: those bytes read as poison and are dropped on write."""

    __slots__ = ("dtype", "pattern", "shape", "_view")

    def __init__(self, buffer: Buffer, address: int, dtype: DType, pattern: Pattern) -> None:
        if buffer.on_chip and pattern.size:
            check_inside(buffer, address, address + pattern.reach)
        self.buffer = buffer
        self.address = address
        self.spans = pattern.spans
        self.dtype = dtype
        self.pattern = pattern
        self.shape = pattern.shape
        self._view: np.ndarray | None = None  # made on first use, since thousands of regions may wait in queues

    def _make_view(self) -> np.ndarray | None:
        """It has the region's own shape if the pattern is a plain matrix, and otherwise covers whole fractals."""
        buffer, pattern = self.buffer, self.pattern
        if pattern.viewable and 0 <= self.address <= buffer.size - pattern.view_reach:
            shape, strides = pattern.array_layout
            self._view = np.ndarray(shape, self.dtype.code, buffer.data, self.address + pattern.view_start, strides)
        return self._view

    def read(self) -> np.ndarray:
        """The elements' codes. The result may share the buffer's memory."""
        view, pattern = self._make_view() if self._view is None else self._view, self.pattern
        if view is not None:
            if pattern.is_matrix:
                return view
            codes, axis = view.reshape(pattern.cover)[pattern.window], pattern.paired_axis
            return codes if axis is None else unpack(codes) if axis else unpack(codes.T).T
        places, inside = self._places()
        found = np.full(places.shape, POISON, np.uint8)
        found[inside] = self.buffer.data[places[inside]]
        codes = found.view(self.dtype.code)[..., 0]
        return codes if self.dtype.bits >= 8 else codes >> self._nibble_shifts() & 0xF

    def write(self, codes: np.ndarray) -> None:
        """Store `codes`, which broadcast to the region's shape."""
        view, pattern = self._make_view() if self._view is None else self._view, self.pattern
        if view is not None and pattern.is_matrix:
            view[...] = codes
            return
        if codes.shape != self.shape:
            codes = np.broadcast_to(codes, self.shape)
        if view is None:
            self._write_bytewise(codes)
            return
        if pattern.paired_axis is not None:
            codes = pack(codes) if pattern.paired_axis else pack(codes.T).T
        if pattern.cover != codes.shape:
            cover = view.copy().reshape(pattern.cover)
            cover[pattern.window] = codes
            codes = cover
        view[...] = codes.reshape(view.shape)

    def copy_from(self, source: "Region") -> None:
        """As `write(source.read())`."""
        if (self.pattern.is_cut or source.pattern.is_cut) and (views := alike_views(self.pattern, source.pattern)):
            ours, theirs = self._through(views[0]), source._through(views[1])
            if ours is not None and theirs is not None:
                ours[...] = theirs
                return
        self.write(source.read())

    def _through(self, view: View) -> np.ndarray | None:
        buffer, pattern = self.buffer, self.pattern
        if not 0 <= self.address <= buffer.size - pattern.view_reach:
            return None
        return np.ndarray(view.shape, view.item, buffer.data, self.address + pattern.view_start, view.strides)

    def move_to(self, address: int) -> None:
        """Only for the region in GM that `Instruction.movable` gives."""
        self.address, self._view = address, None

    def moved_to(self, buffer: Buffer) -> "Region":
        """The same elements of another buffer."""
        return Region(buffer, self.address, self.dtype, self.pattern)

    def within(self, marks: np.ndarray) -> "Region":
        """The same elements of an array that has a byte for each of the buffer's."""
        return Region(Buffer(self.buffer.space, marks, self.buffer.name), self.address, self.dtype, self.pattern)

    def mark(self, marks: np.ndarray, byte: int) -> None:
        pattern, size = self.pattern, self.dtype.size
        if len(self.spans) == 1 or self.dtype.bits < 8:
            super().mark(marks, byte)
        elif pattern.is_matrix and pattern.viewable and 0 <= self.address <= len(marks) - pattern.view_reach:
            shape, strides = pattern.array_layout
            np.ndarray((*shape, size), np.uint8, marks, self.address + pattern.view_start, (*strides, 1)).fill(byte)
        else:
            self.within(marks).write(np.full((1, size), byte, np.uint8).view(self.dtype.code))

    def _write_bytewise(self, codes: np.ndarray) -> None:
        places, inside = self._places()
        data = self.buffer.data
        if self.dtype.bits >= 8:
            data[places[inside]] = np.ascontiguousarray(codes)[..., None].view(np.uint8)[inside]
            return
        for shift in (0, 4):
            chosen = inside[..., 0] & (self._nibble_shifts() == shift)
            place = places[..., 0][chosen]
            data[place] = data[place] & (0xF0 >> shift) | codes[chosen] << shift

    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        places = self.address + (self.pattern.offsets() * self.dtype.bits // 8)[..., None] + np.arange(self.dtype.size)
        return places, (places >= 0) & (places < self.buffer.size)

    def _nibble_shifts(self) -> np.ndarray:
        return (self.pattern.offsets() % 2 * 4).astype(np.uint8)


class OpenRegion(Region):
    """A region of UB whose shape the compiler cannot know, so code that covers it loops over both its axes."""

    __slots__ = ()


class UncachedRegion(Region):
    """A region of GM whose copies put nothing into L2."""

    __slots__ = ()


def check_inside(buffer: Buffer, start: int, stop: int) -> None:
    if start < 0 or stop > buffer.size:
        raise Fault(f"bytes {start} to {stop} lie outside {buffer.space}, which holds {buffer.size} B", "out-of-bounds")


def check_aligned(what: str, address: int, alignment: int) -> None:
    if address % alignment:
        raise Fault(f"{what} is at byte {address} ({address:#x}), but must be aligned to {alignment} B", "misaligned")
