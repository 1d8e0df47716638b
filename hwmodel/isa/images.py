"""The 3D load: a window slides over an image in L1, and what it sees at each place is a row of a matrix in L0."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from hwmodel.base.findings import Fault
from hwmodel.base.layout import FRACTAL_ROWS, round_up, transposed
from hwmodel.isa.fractal_loads import FRACTAL_BYTES, check_ends, nz_layout, nz_region
from hwmodel.isa.instruction import Flow, Instruction, Pipe, WindowWork, unchanged
from hwmodel.isa.matrices import Matrix, bursts
from hwmodel.isa.memory import Region, Space

_PARTIAL_PLANES = (4, 8, 16)  # the channels that may be left over after the whole planes
_MOST_ELEMENTS = 1 << 24  # far more than any L0 holds


class Slide(NamedTuple):
    """How the window moves along the height or the width, in pixels."""

    size: int  # of the image
    before: int  # padding
    after: int
    taps: int
    stride: int
    dilation: int

    @property
    def places(self) -> int:
        return (self.before + self.size + self.after - self.reach) // self.stride + 1

    @property
    def reach(self) -> int:
        return (self.taps - 1) * self.dilation + 1

    @property
    def sees_each_pixel_once(self) -> bool:
        return self.taps == self.stride == 1 and not self.before and not self.after

    def pixels(self, places: np.ndarray, taps: np.ndarray) -> np.ndarray:
        return places[:, None] * self.stride + taps * self.dilation - self.before


class Part(NamedTuple):
    """The rows or the columns that are taken of the matrix: `repeats` runs, whose starts are `stride` apart."""

    start: int
    length: int
    repeats: int = 1
    stride: int = 0

    def indices(self) -> np.ndarray:
        return (self.start + self.stride * np.arange(self.repeats)[:, None] + np.arange(self.length)).ravel()


class _Read(NamedTuple):
    """Runs of the image, in elements."""

    start: int
    number: int
    length: int
    stride: int


class ImageLoad(NamedTuple):
    """The image is planes of one block a pixel, and then a narrower plane of any channels that are left.

    A row of the matrix runs through the planes, within each through the window, and within that through the channels.
    """

    down: Slide
    across: Slide
    channels: int
    rows: Part
    cols: Part
    transposes: bool  # as it always does on the way to L0B
    target_stride: int  # in fractals, between the columns of the result
    target_start: int
    pad: int  # a code

    def instruction(self, op: str, target: Matrix, source: Matrix) -> Instruction:
        check_ends(op, target, source)
        dtype, c0 = source.dtype, source.form.c0
        self._check(op, c0)
        transposes = self.transposes or target.buffer.space is Space.L0B
        step = max(c0, FRACTAL_ROWS) if transposes else FRACTAL_ROWS
        rows = self.rows._replace(length=round_up(self.rows.length, step))
        cols = self.cols._replace(length=round_up(self.cols.length, c0))
        shape = rows.length * rows.repeats, cols.length * cols.repeats
        if shape[0] * shape[1] > _MOST_ELEMENTS:
            raise Fault(f"{op} makes {list(shape)} elements, which {target.buffer.space} cannot hold", "out-of-bounds")
        target = Matrix(target.buffer, target.address + self.target_start * FRACTAL_BYTES, dtype)
        written = nz_region(target, shape[::-1] if transposes else shape, self.target_stride)
        work = WindowWork(source.buffer, source.address, written, self.across.stride, _lines(rows, self.across.places))
        whole = self._replace(rows=rows, cols=cols, transposes=transposes, target_stride=0, target_start=0, pad=0)
        if whole._is_plain(c0):
            reads = (whole._plain_read(source),)
            return Instruction(op, Pipe.MTE1, work, Flow.MOVES, unchanged, reads, (written,), on_codes=True)
        runs, index = _gather(whole, c0)
        images = tuple(bursts(source.buffer, source.address + at * dtype.size, dtype, *rest) for at, *rest in runs)
        compute = partial(_gathered, index, np.array([self.pad], np.int64).view(dtype.code)[:1])
        return Instruction(op, Pipe.MTE1, work, Flow.MOVES, compute, images, (written,), on_codes=True)

    def _check(self, op: str, c0: int) -> None:
        if (rest := self.channels % c0) and rest not in _PARTIAL_PLANES:
            allowed = " or ".join(str(each) for each in (0, *_PARTIAL_PLANES) if each < c0)
            raise Fault(f"{op} has {self.channels} channels, but what they leave of blocks of {c0} must be {allowed}")
        if self.cols.start % c0:
            raise Fault(f"{op} starts at k = {self.cols.start}, which must be a multiple of {c0}", "misaligned")
        for name, slide in (("height", self.down), ("width", self.across)):
            if not slide.stride:
                raise Fault(f"the stride of {op} along the {name} is 0, but must be at least 1")
            if slide.places < 1:
                padded = slide.before + slide.size + slide.after
                raise Fault(f"the filter of {op} spans {slide.reach} pixels, but the padded {name} is only {padded}")

    def _is_plain(self, c0: int) -> bool:
        """Whether it takes one block of a matrix in NZ, as matmuls do."""
        down, across, rows, cols = self.down, self.across, self.rows, self.cols
        is_inside = rows.start + rows.length <= down.size * across.size
        is_inside &= cols.start + cols.length <= self.channels // c0 * c0
        is_one_block = is_inside and rows.repeats == cols.repeats == 1
        return is_one_block and down.sees_each_pixel_once and across.sees_each_pixel_once

    def _plain_read(self, source: Matrix) -> Region:
        shape, origin = (self.rows.length, self.cols.length), (self.rows.start, self.cols.start)
        layout = nz_layout(shape, source.form.c0, self.down.size * self.across.size)
        if self.transposes:
            return source.region_as(transposed(layout), shape[::-1], origin[::-1])
        return source.region_as(layout, shape, origin)


@lru_cache(maxsize=256)
def _lines(rows: Part, places: int) -> tuple[int, ...]:
    """For each row of fractals, over how many lines of the image's windows it runs."""
    firsts = rows.indices()[::FRACTAL_ROWS]
    return tuple(((firsts + FRACTAL_ROWS - 1) // places - firsts // places + 1).tolist())


@lru_cache(maxsize=256)
def _gather(load: ImageLoad, c0: int) -> tuple[list[_Read], np.ndarray]:
    """What to read, and where in all of that each element of the result lies. Padding is at -1."""
    down, across, rows, cols = load.down, load.across, load.rows.indices(), load.cols.indices()
    taps, area = down.taps * across.taps, down.size * across.size
    planes, rest = divmod(load.channels, c0)
    plane = np.minimum(cols // (taps * c0), planes)
    tap, channel = np.divmod(cols - plane * taps * c0, np.where(plane < planes, c0, max(rest, 1)))
    y = down.pixels(rows // across.places, tap // across.taps)
    x = across.pixels(rows % across.places, tap % across.taps)
    is_seen = (y >= 0) & (y < down.size) & (x >= 0) & (x < across.size)
    is_seen &= (rows < down.places * across.places)[:, None] & (cols < taps * load.channels)
    pixel, index = y * across.size + x, np.full(y.shape, -1, np.int32)
    runs: list[_Read] = []
    for chosen, width in ((is_seen & (plane < planes), c0), (is_seen & (plane == planes), rest)):
        if chosen.any():
            (low, high), (first, last) = _bounds(plane[chosen.any(axis=0)]), _bounds(pixel[chosen])
            length, before = (last - first + 1) * width, sum(run.number * run.length for run in runs)
            index[chosen] = (before + (plane - low) * length + (pixel - first) * width + channel)[chosen]
            runs.append(_Read(low * area * c0 + first * width, high - low + 1, length, area * c0))
    return runs, index.T if load.transposes else index


def _bounds(numbers: np.ndarray) -> tuple[int, int]:
    return int(numbers.min()), int(numbers.max())


def _gathered(index: np.ndarray, pad: np.ndarray, *images: np.ndarray) -> np.ndarray:
    return np.concatenate([*(each.ravel() for each in images), pad])[index]
