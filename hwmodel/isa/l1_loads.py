"""The loads from GM into L1 that rearrange their data, by the hardware's own parameters."""

from functools import partial
from typing import NamedTuple

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.base.layout import Layout, ceil_div
from hwmodel.isa import bursts
from hwmodel.isa.bursts import Side
from hwmodel.isa.copies import copy
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.loads import load_nd_to_nz
from hwmodel.isa.matrices import CORNER, Matrix, Shape, check_space
from hwmodel.isa.memory import Buffer, Region, Space, UncachedRegion, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.patterns import pattern, strided

SMALL_C0 = 4  # the elements of a line in the mode for images of few channels
_WIDENING_MODES, _NARROWING_MODES = {1: 1, 2: 2, 3: 4, 4: 8, 5: 16}, {6: 4, 7: 8, 8: 16}  # to the bytes of data a block


class _LaidOut(Matrix):
    """A matrix with strides of its own."""

    def __init__(self, start: Matrix, layout: Layout) -> None:
        super().__init__(start.buffer, start.address, start.dtype)
        self._layout = layout

    def region(self, shape: Shape, origin: Shape = CORNER, span: Shape | None = None) -> Region:
        return self.region_as(self._layout, shape, origin)


class ToFractals(NamedTuple):
    """ND or DN to NZ: each line of each matrix is cut into blocks, of which the last is filled up with zeros."""

    by_columns: bool  # DN: in GM the lines are columns
    matrices: int
    lines: int
    length: int  # the elements of a line
    source_pitch: int  # in bytes
    source_matrix_stride: int
    line_stride: int  # in L1, and in blocks
    block_stride: int
    matrix_stride: int
    is_small: bool = False  # lines of up to SMALL_C0 elements are packed

    def instruction(self, op: str, target: Matrix, source: Buffer, address: int, bypasses_l2: bool) -> Instruction:
        check_space(f"the destination of {op}", target, Space.L1)
        check_aligned(f"the destination of {op}", target.address, BLOCK_BYTES)
        dtype, c0, rows = target.dtype, target.form.c0, (self.lines, self.matrices)
        if dtype.size > 4:
            raise Fault(f"{op} makes fractals of elements of up to 4 B, but these have {dtype.size} B")
        where = pattern(self._source_layout(op, dtype), CORNER, (self.lines * self.matrices, self.length), dtype.bits)
        lines = (UncachedRegion if bypasses_l2 else Region)(source, address, dtype, where)
        is_small = self.is_small and self.length <= SMALL_C0
        line_step = SMALL_C0 if is_small else self.line_stride * c0
        strides = (line_step, self.matrix_stride * c0), (1, self.block_stride * c0)
        laid_out = _LaidOut(target, Layout((rows, (c0, ceil_div(self.length, c0))), strides))
        instruction = load_nd_to_nz(op, laid_out, lines, room=SMALL_C0 if is_small else None)
        if is_small and (rest := -self.lines * SMALL_C0 % c0):
            tails = strided((self.matrices, rest), (self.matrix_stride * c0, 1), dtype.bits)
            start = target.address + self.lines * SMALL_C0 * dtype.size
            instruction.writes += (Region(target.buffer, start, dtype, tails),)
            instruction.compute = partial(_with_zeros, len(instruction.writes) - 1)
        return instruction

    def _source_layout(self, op: str, dtype: DType) -> Layout:
        for stride in (self.source_pitch, self.source_matrix_stride * (self.matrices > 1)):
            if stride % dtype.size:
                rule = f"it must be a multiple of an element's {dtype.size} B"
                raise Fault(f"the source of {op} has a stride of {stride} B, but {rule}", "misaligned")
        pitch, matrix_step = self.source_pitch // dtype.size, self.source_matrix_stride // dtype.size
        line_step, element_step = (1, pitch) if self.by_columns else (pitch, 1)
        return Layout(((self.lines, self.matrices), self.length), ((line_step, matrix_step), element_step))


def _with_zeros(rims: int, codes: np.ndarray) -> tuple[np.ndarray, ...]:
    return codes, *[np.zeros(1, codes.dtype)] * rims


def load_channels(op: str, target: Side, source: Side, blocks: int, mode: int, pad: int) -> Instruction:
    """Bursts of whole blocks. Modes 1 to 5 make each block of a few bytes and `pad`; 6 to 8 keep only a few of each.

    The side that has the few bytes is packed, whatever its stride.
    """
    check_space(f"the destination of {op}", Matrix(*target[:3]), Space.L1)
    count = source.counts[0]
    if not mode:
        return bursts.load(op, target, source, blocks * BLOCK_BYTES, 0, 0, None)
    if width := _WIDENING_MODES.get(mode):
        if blocks != 1:
            raise Fault(f"a burst of {op} has {blocks} blocks, but must have 1 in padding mode {mode}")
        return bursts.load(op, target, source._replace(strides=(width, 0, 0)), width, 0, 0, pad)
    if width := _NARROWING_MODES.get(mode):
        check_aligned(f"the destination of {op}", target.address, BLOCK_BYTES)
        source = source._replace(counts=(blocks, count, 1), strides=(BLOCK_BYTES, source.strides[0], 0))
        target = target._replace(counts=source.counts, strides=(width, blocks * width, 0))
        return copy(op, target.region(width), source.region(width))
    raise Fault(f"the padding mode of {op} is {mode}, but must be 0 to {max(_NARROWING_MODES)}")
