"""Memory as bytes, and the matrix-shaped regions of it that instructions read and write."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from hwmodel.base.allocation import POISON, Allocation
from hwmodel.base.dtypes import DType, pack, unpack
from hwmodel.base.findings import Fault
from hwmodel.base.layout import Layout, ceil_div, leaves, modes

FAR = 1 << 56  # beyond every memory, yet safe to scale by an element size
_LONGEST_AXIS = 1 << 25  # the 4-bit elements of the largest buffer that a chip may have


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


def merge_spans(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The union of [start, stop) ranges, as sorted and disjoint rows."""
    if len(starts) < 2:
        return np.array([starts, stops], np.int64).T.copy()
    order = np.argsort(starts, kind="stable")
    starts, stops = starts[order], np.maximum.accumulate(stops[order])
    apart = np.ones(len(starts) + 1, np.bool_)  # from the one before
    apart[1:-1] = starts[1:] > stops[:-1]
    return np.stack([starts[apart[:-1]], stops[apart[1:]]], axis=1)


class _Axis(NamedTuple):
    """`length` positions, from `skip` on, of `groups` groups of `inner` positions. Strides count elements."""

    first: int
    groups: int
    group_stride: int
    inner: int
    inner_stride: int
    skip: int
    length: int

    @classmethod
    def of(cls, mode: Layout, start: int, length: int) -> "_Axis":
        inner, strides = leaves(mode.shape)[0], leaves(mode.stride)
        if len(strides) > 2:
            raise Fault(f"an axis of {mode.shape}:{mode.stride} is not modelled: it may be nested two levels deep")
        if min(strides) < 0:
            raise Fault(f"a negative stride, here {min(strides)}, is not modelled")
        if len(strides) == 1 or strides[1] == inner * strides[0]:
            return cls(start * strides[0], 1, 0, length, strides[0], 0, length)
        group, skip = divmod(start, inner)
        return cls(group * strides[1], ceil_div(skip + length, inner), strides[1], inner, strides[0], skip, length)

    def offsets(self) -> np.ndarray:
        places = np.arange(self.skip, self.skip + self.length)
        if self.groups == 1:
            return self.first + places * self.inner_stride
        group, within = np.divmod(places, self.inner)
        return self.first + group * self.group_stride + within * self.inner_stride

    def runs(self) -> np.ndarray:
        """Of adjacent elements, as `merge_spans` gives them."""
        if self.groups == self.inner_stride == 1 and self.length:
            return np.array([[self.first + self.skip, self.first + self.skip + self.length]])
        return merge_spans(offsets := self.offsets(), offsets + 1)

    def furthest(self) -> int:
        """The greatest of the offsets."""
        if self.groups == 1:
            return self.first + (self.skip + self.length - 1) * self.inner_stride
        return int(self.offsets().max())

    def last(self) -> int:
        return self.first + (self.groups - 1) * self.group_stride + (self.inner - 1) * self.inner_stride

    def in_bytes(self, paired: bool) -> "_Axis | None":
        """The same for 4-bit elements, counted in bytes, unless it splits one. Along a `paired` axis two share each."""
        names = ["first", "group_stride", *(["inner", "skip", "length"] if paired else ["inner_stride"])]
        if any(getattr(self, name) % 2 for name in names) or (paired and self.inner_stride != 1):
            return None
        return self._replace(**{name: getattr(self, name) // 2 for name in names})


class Pattern:
    """Where a window of a matrix layout lies, relative to the matrix's address. Build it with `pattern`."""

    def __init__(self, layout: Layout, origin: tuple[int, int], shape: tuple[int, int], bits: int) -> None:
        self.shape = shape
        self.bits = bits
        self.size = ceil_div(shape[0] * shape[1] * bits, 8)
        self.axes = rows, cols = [_Axis.of(*axis) for axis in zip(modes(layout), origin, shape, strict=True)]
        if max(shape) > _LONGEST_AXIS or abs(rows.last()) + abs(cols.last()) >= FAR:
            raise Fault(f"an access to {list(shape)} elements reaches further than any memory", "out-of-bounds")
        last = rows.furthest() + cols.furthest() if self.size else -1
        self.reach = ceil_div((last + 1) * bits, 8)

        # The whole fractals that cover the window form one strided view, which is the quick way to reach it.
        item = max(bits // 8, 1)
        self.viewable = self.size > 0
        self.paired_axis: int | None = None  # the view of 4-bit elements has a byte for each two along it
        if bits < 8:
            self.paired_axis = int(cols.inner_stride == 1)
            down, across = rows.in_bytes(self.paired_axis == 0), cols.in_bytes(self.paired_axis == 1)
            if down and across:
                rows, cols = down, across
            else:
                self.viewable = False
        self.view_start = (rows.first + cols.first) * item
        self.view_reach = (rows.last() + cols.last() + 1) * item
        self.view_shape = (rows.groups, rows.inner, cols.groups, cols.inner)
        self.view_strides = strides = tuple(
            item * stride for axis in (rows, cols) for stride in (axis.group_stride, axis.inner_stride)
        )
        self.cover = (rows.groups * rows.inner, cols.groups * cols.inner)
        self.is_cut = rows.groups * cols.groups > 1  # into several groups along an axis
        self.is_matrix = self.view_shape == (1, shape[0], 1, shape[1])
        self.array_layout = (shape, strides[1::2]) if self.is_matrix else (self.view_shape, strides)
        self.window = tuple(slice(axis.skip, axis.skip + axis.length) for axis in (rows, cols))

    def offsets(self) -> np.ndarray:
        """Of every element, in elements."""
        rows, cols = self.axes
        return rows.offsets()[:, None] + cols.offsets()

    @cached_property
    def spans(self) -> np.ndarray:
        sparse, dense = sorted(self.axes, key=lambda axis: (axis.inner_stride == 1, axis.length))
        starts, stops = (sparse.offsets()[:, None, None] + dense.runs()).reshape(-1, 2).T * self.bits
        return merge_spans(starts // 8, (stops + 7) // 8)


pattern = lru_cache(maxsize=8192)(Pattern)


@lru_cache(maxsize=8192)
def strided(shape: tuple[int, int], strides: tuple[int, int], bits: int) -> Pattern:
    return pattern(Layout(shape, strides), (0, 0), shape, bits)


class _View(NamedTuple):
    shape: tuple[int, ...]
    item: np.dtype
    strides: tuple[int, ...]


@lru_cache(maxsize=1024)
def _alike(target: Pattern, source: Pattern) -> tuple[_View, _View] | None:
    """Views of one shape, if both are whole fractals. Their items are whole lines where possible, which copy faster."""
    if not (target.cover == target.shape == source.shape == source.cover and target.bits == source.bits >= 8):
        return None
    if not target.size or np.diff(target.spans).sum() < target.size:  # then the order of writing would matter
        return None
    item, axes = target.bits // 8, []  # each axis is its length and its two strides
    for pair in zip(target.axes, source.axes, strict=True):
        inner = min(axis.inner for axis in pair)
        if any(axis.groups > 1 and axis.inner != inner for axis in pair):
            return None
        steps = [axis.group_stride if axis.groups > 1 else inner * axis.inner_stride for axis in pair]
        axes += [(pair[0].length // inner, *steps), (inner, *(axis.inner_stride for axis in pair))]
    line = next((axis for axis in axes if axis[1:] == (1, 1)), (1, 1, 1))
    shape, *strides = zip(*(axis for axis in axes if axis is not line), strict=True)
    dtype = np.dtype(f"V{line[0] * item}" if line[0] > 1 else f"u{item}")
    ours, theirs = (_View(shape, dtype, tuple(item * stride for stride in each)) for each in strides)
    return ours, theirs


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
        if (self.pattern.is_cut or source.pattern.is_cut) and (views := _alike(self.pattern, source.pattern)):
            ours, theirs = self._through(views[0]), source._through(views[1])
            if ours is not None and theirs is not None:
                ours[...] = theirs
                return
        self.write(source.read())

    def _through(self, view: _View) -> np.ndarray | None:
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
