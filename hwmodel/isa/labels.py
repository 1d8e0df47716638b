"""A number for every sector of an allocation, in as little memory as the copies so far allow."""

from collections.abc import Iterable
from functools import lru_cache
from math import gcd
from typing import NamedTuple

import numpy as np

from hwmodel.isa.patterns import Pattern, merge_spans


class Shape(NamedTuple):
    """The sectors that a copy touches."""

    offsets: np.ndarray  # of every one, from the first
    grain: int  # divides the offset and the length of every run of them
    runs: int
    pitch: int | None  # from run to run, if the runs are alike and evenly spaced
    span: int  # from the first to past the last


@lru_cache(maxsize=1024)
def shape_of(pattern: Pattern, phase: int, sector: int) -> tuple[int, Shape]:
    """With the first sector that `pattern` touches, if it starts `phase` bytes into sector 0."""
    spans = pattern.spans + phase
    if len(spans) == 1:
        first = spans.item(0) // sector
        count = -(-spans.item(1) // sector) - first
        return first, Shape(np.arange(count), count, 1, None, count)
    runs = merge_spans(spans[:, 0] // sector, -(-spans[:, 1] // sector))
    first = int(runs[0, 0])
    runs = runs - first
    starts, stops = runs.T
    ends, steps = np.cumsum(stops - starts), np.unique(np.diff(runs, axis=0))
    offsets = np.arange(ends[-1]) + np.repeat(stops - ends, stops - starts)
    pitch = int(steps[0]) if len(steps) == 1 else None
    return first, Shape(offsets, int(np.gcd.reduce(runs, axis=None)), len(runs), pitch, int(stops[-1]))


Tally = Iterable[tuple[int, int]]  # each label, and how many sectors have it
_FEW_CELLS = 32  # which Python counts more quickly than NumPy
_Cells = tuple[slice | int, slice | np.ndarray]


class Labels:
    """The sectors are rows of the first copy's pitch, cut into cells whose edges every copy so far has kept to.

    So a tiled tensor needs one label for each tile. A copy that is no rectangle makes it all one row.
    """

    def __init__(self, length: int) -> None:
        self.table = np.zeros((0, 0), np.uint32)
        self._length = self._pitch = length
        self._height = self._width = 0  # of a cell
        self._cell_shape: Shape | None = None  # that of the latest copy, if it is exactly one cell

    def swap(self, start: int, shape: Shape, label: int | None) -> tuple[int, Tally]:
        """Give a copy's sectors `label`, if any, and return their number and the labels that they had.

        Those outside the allocation are left out.
        """
        if shape is self._cell_shape and 0 <= start <= self._length - shape.span:
            row, col = divmod(start, self._pitch)
            if not (row % self._height or col % self._width) and col + self._width <= self._pitch:
                cell, number = (row // self._height, col // self._width), self._height * self._width
                old = self.table.item(cell)
                if label is not None:
                    self.table[cell] = label
                return number, ((old, number),)
        cells, number = self._cells(start, shape)
        tally = _tally(self.table[cells], number)
        if label is not None:
            self.table[cells] = label
        return number, tally

    def _cells(self, start: int, shape: Shape) -> tuple[_Cells, int]:
        number, self._cell_shape = len(shape.offsets), None
        if start < 0 or start + shape.span > self._length:
            self._flatten(1)
            index = shape.offsets + start
            index = index[(index >= 0) & (index < self._length)]
            return (0, index), len(index)
        if not self._width and shape.pitch:
            self._pitch = shape.pitch
        (row, col), width = divmod(start, self._pitch), number // shape.runs
        if (shape.runs == 1 or shape.pitch == self._pitch) and col + width <= self._pitch:
            self._refine(gcd(row, shape.runs), gcd(col, width))
            if (shape.runs, width) == (self._height, self._width):
                self._cell_shape = shape
            rows = slice(row // self._height, (row + shape.runs) // self._height)
            return (rows, slice(col // self._width, (col + width) // self._width)), number
        self._flatten(gcd(start, shape.grain))
        return (0, (shape.offsets[:: self._width] + start) // self._width), number

    def _refine(self, height: int, width: int) -> None:
        """Cut the cells so that their sides divide these."""
        if not self._width:
            self.table = np.zeros((-(-self._length // (self._pitch * height)), -(-self._pitch // width)), np.uint32)
            self._height, self._width = height, width
        elif height % self._height or width % self._width:
            height, width = gcd(self._height, height), gcd(self._width, width)
            self.table = self.table.repeat(self._height // height, 0).repeat(self._width // width, 1)
            self._height, self._width = height, width

    def _flatten(self, width: int) -> None:
        if self._pitch == self._length:
            self._refine(1, width)
        else:
            self._refine(1, gcd(width, self._pitch))
            self.table = self.table[:, : self._pitch // self._width].reshape(1, -1)
            self._pitch = self._length


def _tally(labels: np.ndarray, sectors: int) -> Tally:
    raw = labels.tobytes()
    if raw and raw == raw[: labels.itemsize] * labels.size:  # as nearly always
        return ((labels.item(0), sectors),)
    each = sectors // max(labels.size, 1)
    if labels.size <= _FEW_CELLS:
        found = labels.ravel().tolist()
        return [(label, each * found.count(label)) for label in sorted(set(found))]
    distinct, counts = np.unique(labels, return_counts=True)
    return zip(distinct.tolist(), (each * counts).tolist(), strict=True)
