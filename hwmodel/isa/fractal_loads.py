"""The 2D loads, which move whole fractals: from GM to L1, and from L1 to L0A, L0B and their scales."""

from functools import partial
from typing import NamedTuple

import numpy as np

from hwmodel.base.dtypes import UINT8
from hwmodel.base.findings import Fault
from hwmodel.base.layout import FRACTAL_ROWS, Layout, ceil_div, transposed
from hwmodel.isa.copies import copy
from hwmodel.isa.instruction import CopyWork, Flow, Instruction, Pipe
from hwmodel.isa.matrices import CORNER, Matrix, Shape, bursts, check_space
from hwmodel.isa.memory import Region, Space, UncachedRegion, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES

FRACTAL_BYTES = FRACTAL_ROWS * BLOCK_BYTES


class Columns(NamedTuple):
    """`number` columns of `height` fractals. A stride counts fractals, from the start of a column to the next."""

    first_row: int
    first_column: int
    height: int
    number: int
    source_stride: int  # below 0, the columns run backwards from the first
    target_stride: int
    fractal_bytes: int = FRACTAL_BYTES

    @property
    def offset(self) -> int:
        """Of the lowest byte that is read."""
        first = self.first_column * abs(self.source_stride) + self.first_row
        return (first + min(self.source_stride, 0) * (self.number - 1)) * self.fractal_bytes

    def load(self, op: str, target: Matrix, source: Matrix, bypasses_l2: bool = False) -> Instruction:
        unit, length = self.fractal_bytes, self.height * self.fractal_bytes
        check_ends(op, target, source, unit)
        start, stride = source.address + self.offset, abs(self.source_stride) * unit
        read = bursts(source.buffer, start, UINT8, self.number, length, stride)
        if bypasses_l2:
            read = UncachedRegion(read.buffer, start, UINT8, read.pattern)
        written = bursts(target.buffer, target.address, UINT8, self.number, length, self.target_stride * unit)
        return self._in_order(copy(op, written, read))

    def load_transposed(self, op: str, target: Matrix, source: Matrix) -> Instruction:
        """The whole matrix is transposed, so `target_stride` is between the columns of the result."""
        check_ends(op, target, source)
        c0, bits = source.form.c0, source.dtype.bits
        rows, cols = shape = self.number * c0, self.height * FRACTAL_ROWS
        if cols % c0 or rows % FRACTAL_ROWS:
            step, given, factor = ("m", self.height, c0 // FRACTAL_ROWS) if cols % c0 else ("k", self.number, 2)
            raise Fault(f"{op} has {given} steps along {step}, but transposes {bits}-bit data by multiples of {factor}")
        source = Matrix(source.buffer, source.address + self.offset, source.dtype)
        read = source.region_as(transposed(nz_layout(shape[::-1], c0, abs(self.source_stride) * FRACTAL_ROWS)), shape)
        return self._in_order(copy(op, nz_region(target, shape, self.target_stride), read))

    def _in_order(self, instruction: Instruction) -> Instruction:
        if self.source_stride < 0:
            instruction.compute = partial(_backwards, self.number)
        return instruction


def _backwards(count: int, codes: np.ndarray) -> np.ndarray:
    return codes.reshape(count, -1)[::-1].reshape(codes.shape)


class Squares(NamedTuple):
    """Each of `number` squares is put together from fractals, transposed and cut up again. All else counts fractals."""

    first: int
    number: int
    source_stride: int  # from square to square
    target_stride: int
    source_part_stride: int  # between the fractals of a square
    target_part_stride: int

    def load(self, op: str, target: Matrix, source: Matrix) -> Instruction:
        check_space(f"the destination of {op}", target, Space.L0B)
        check_ends(op, target, source)
        c0 = source.form.c0
        side, size = max(c0, FRACTAL_ROWS), c0 * FRACTAL_ROWS

        def fractals(end: Matrix, part_stride: int, stride: int) -> Region:
            parts = side * side // size
            layout = Layout(((parts, self.number), size), ((part_stride * size, stride * size), 1))
            return end.region_as(layout, (parts * self.number, size))

        source = Matrix(source.buffer, source.address + self.first * FRACTAL_BYTES, source.dtype)
        read = fractals(source, self.source_part_stride, self.source_stride)
        written = fractals(target, self.target_part_stride, self.target_stride)
        work, compute = CopyWork(read, written, turns_squares=True), partial(_turned, side, c0)
        return Instruction(op, Pipe.MTE1, work, Flow.MOVES, compute, (read,), (written,), on_codes=True)


def _turned(side: int, c0: int, codes: np.ndarray) -> np.ndarray:
    across = side // c0
    squares = codes.reshape(-1, across, side, c0).swapaxes(1, 2).reshape(-1, side, side)
    return squares.swapaxes(1, 2).reshape(-1, side, across, c0).swapaxes(1, 2).reshape(codes.shape)


def nz_layout(shape: Shape, c0: int, pitch: int) -> Layout:
    """`pitch` counts lines, and may be less than the matrix has."""
    return Layout((shape[0], (c0, ceil_div(shape[1], c0))), (c0, (1, pitch * c0)))


def nz_region(target: Matrix, shape: Shape, stride: int) -> Region:
    """Its columns lie `stride` fractals apart. In L0B these bytes are read as the transpose, in ZN."""
    return target.region_as(nz_layout(shape, target.form.c0, stride * FRACTAL_ROWS), shape, CORNER)


def check_ends(op: str, target: Matrix, source: Matrix, fractal_bytes: int = FRACTAL_BYTES) -> None:
    if source.buffer.space is Space.GM:
        if target.buffer.space is not Space.L1:
            raise Fault(f"{op} from GM to {target.buffer.space} does not exist on this chip: go through L1")
        check_aligned(f"the destination of {op}", target.address, BLOCK_BYTES)
        return
    check_space(f"the source of {op}", source, Space.L1)
    check_aligned(f"the source of {op}", source.address, BLOCK_BYTES)
    if fractal_bytes == FRACTAL_BYTES:
        check_space(f"the destination of {op}", target, Space.L0A, Space.L0B)
    check_aligned(f"the destination of {op} in {target.buffer.space}", target.address, fractal_bytes)
