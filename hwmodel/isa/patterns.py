"""Where the elements of a matrix lie, relative to its address."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from hwmodel.base.findings import Fault
from hwmodel.base.layout import Layout, ceil_div, leaves, modes

FAR = 1 << 56  # beyond every memory, yet safe to scale by an element size
_LONGEST_AXIS = 1 << 25  # the 4-bit elements of the largest buffer that a chip may have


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
        runs = dense.runs()
        if sparse.length == 1 and self.bits >= 8:  # one line, as each of a ragged tensor's rows is
            return (runs + sparse.furthest()) * (self.bits // 8)
        starts, stops = (sparse.offsets()[:, None, None] + runs).reshape(-1, 2).T * self.bits
        return merge_spans(starts // 8, (stops + 7) // 8)


pattern = lru_cache(maxsize=8192)(Pattern)


@lru_cache(maxsize=8192)
def strided(shape: tuple[int, int], strides: tuple[int, int], bits: int) -> Pattern:
    return pattern(Layout(shape, strides), (0, 0), shape, bits)


class View(NamedTuple):
    shape: tuple[int, ...]
    item: np.dtype
    strides: tuple[int, ...]


@lru_cache(maxsize=1024)
def alike_views(target: Pattern, source: Pattern) -> tuple[View, View] | None:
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
    ours, theirs = (View(shape, dtype, tuple(item * stride for stride in each)) for each in strides)
    return ours, theirs
