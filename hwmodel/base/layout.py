"""Layouts: nested shapes and strides that map a coordinate to an index, and the hardware's matrix formats."""

import math
import operator
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from hwmodel.base.findings import Fault

Nested: TypeAlias = "int | tuple[Nested, ...]"
MAX_MEMBERS = 64
FRACTAL_ROWS = 16


class Layout(NamedTuple):
    """A shape and a stride of the same nesting. Strides count elements."""

    shape: Nested
    stride: Nested


def nested(value: object) -> Nested:
    """Check that `value` is an integer or a tuple of such values."""
    if isinstance(value, np.ndarray):
        return nested(value.tolist())
    if isinstance(value, tuple | list):
        if len(value) > MAX_MEMBERS:
            raise Fault(f"a tuple of {len(value)} members is too long: the most is {MAX_MEMBERS}")
        return tuple(map(nested, value))
    if not hasattr(value, "__index__") or operator.index(value) < 0:
        raise Fault(f"{value!r} cannot be part of a coordinate, shape or stride: these hold non-negative integers")
    return operator.index(value)


def make_layout(shape: object, stride: object) -> Layout:
    layout = Layout(nested(shape), nested(stride))
    if _nesting(layout.shape) != _nesting(layout.stride):
        raise Fault(f"shape {shape} and stride {stride} must be nested alike")
    return layout


def _nesting(value: Nested) -> Nested:
    return 0 if isinstance(value, int) else tuple(map(_nesting, value))


def leaves(value: Nested) -> list[int]:
    return [value] if isinstance(value, int) else [leaf for member in value for leaf in leaves(member)]


def modes(layout: Layout) -> list[Layout]:
    """The top-level members of a layout whose shape is a tuple."""
    assert isinstance(layout.shape, tuple) and isinstance(layout.stride, tuple)
    return list(map(Layout, layout.shape, layout.stride))


def index_of(coord: Nested, layout: Layout) -> int:
    """An integer given for a tuple is split with the first mode fastest; the last mode takes all that is left."""
    if isinstance(layout.stride, int):
        if not isinstance(coord, int):
            raise Fault(f"coordinate {coord} is nested more deeply than its shape, {layout.shape}")
        return coord * layout.stride
    members = modes(layout)
    if isinstance(coord, int):
        coord = _split(coord, members)
    if len(coord) != len(members):
        raise Fault(f"coordinate {coord} and shape {layout.shape} must have the same rank")
    return sum(map(index_of, coord, members))


def _split(coord: int, members: list[Layout]) -> tuple[int, ...]:
    parts = []
    for member in members[:-1]:
        size = math.prod(leaves(member.shape))
        if size == 0:
            raise Fault(f"an integer cannot be split over the empty mode {member.shape}: only the last may be empty")
        coord, part = divmod(coord, size)
        parts.append(part)
    return (*parts, coord) if members else ()


def coord_of(index: int, layout: Layout) -> Nested:
    """The one coordinate, nested like the shape, that maps to `index`."""
    extents, strides = leaves(layout.shape), leaves(layout.stride)
    order = sorted(range(len(extents)), key=lambda leaf: -strides[leaf])
    found = _solutions(index, [(extents[leaf], strides[leaf]) for leaf in order])
    if not found:
        raise Fault(f"no coordinate of {layout.shape}:{layout.stride} has index {index}: it is a hole or out of range")
    coords = [_nest_like(layout.shape, (part for _, part in sorted(zip(order, one, strict=True)))) for one in found]
    if len(coords) > 1:
        raise Fault(
            f"index {index} repeats in {layout.shape}:{layout.stride}: both {coords[0]} and {coords[1]} have it"
        )
    return coords[0]


def _solutions(index: int, axes: list[tuple[int, int]]) -> list[tuple[int, ...]]:
    """Up to two ways to reach `index` over (extent, stride) axes given by falling stride."""

    @cache
    def search(rest: int, axis: int) -> list[tuple[int, ...]]:
        if axis == len(axes):
            return [()] if rest == 0 else []
        extent, stride = axes[axis]
        reach = sum((later_extent - 1) * later_stride for later_extent, later_stride in axes[axis + 1 :])
        first, last = (max(0, -((reach - rest) // stride)), rest // stride) if stride else (0, 1)
        found: list[tuple[int, ...]] = []
        for part in range(first, min(last + 1, extent)):
            found += [(part, *others) for others in search(rest - part * stride, axis + 1)]
            if len(found) > 1:
                break
        return found[:2]

    return search(index, 0)


def _nest_like(shape: Nested, parts: Iterator[int]) -> Nested:
    return next(parts) if isinstance(shape, int) else tuple(_nest_like(member, parts) for member in shape)


class Format(StrEnum):
    """How a matrix lies in memory. The first letter orders the fractals, and the second their insides."""

    ND = "ND"
    DN = "DN"
    NZ = "NZ"
    ZN = "ZN"
    ZZ = "ZZ"
    NN = "NN"


def ceil_div(value: int, divisor: int) -> int:
    return -(-value // divisor)


def round_up(value: int, multiple: int) -> int:
    return ceil_div(value, multiple) * multiple


@lru_cache(maxsize=4096)
def matrix_layout(format: Format, rows: int, cols: int, c0: int, fractal_rows: int = FRACTAL_ROWS) -> Layout:
    """The layout of a matrix whose fractals are `fractal_rows` lines of `c0` adjacent elements."""
    if format is Format.ND:
        return Layout((rows, cols), (cols, 1))
    if format in (Format.DN, Format.ZN, Format.NN):
        mirror = {Format.DN: Format.ND, Format.ZN: Format.NZ, Format.NN: Format.ZZ}[format]
        return transposed(matrix_layout(mirror, cols, rows, c0, fractal_rows))
    down, across = ceil_div(rows, fractal_rows), ceil_div(cols, c0)
    fractal = fractal_rows * c0
    shape = ((fractal_rows, down), (c0, across))
    if format is Format.NZ:
        return Layout(shape, ((c0, fractal), (1, fractal * down)))
    return Layout(shape, ((c0, fractal * across), (1, fractal)))


def transposed(layout: Layout) -> Layout:
    rows, cols = modes(layout)
    return Layout((cols.shape, rows.shape), (cols.stride, rows.stride))
