"""Bursts in full, with padding and two loops around them, and copies of several dimensions."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.base.layout import Layout
from hwmodel.isa.copies import copy
from hwmodel.isa.instruction import CopyWork, Flow, Instruction, Pipe
from hwmodel.isa.matrices import check_space
from hwmodel.isa.memory import Buffer, Region, Space, UncachedRegion, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.patterns import pattern, strided

Triple = tuple[int, int, int]
MOST_DIMENSIONS = 4  # that one region can have


class Side(NamedTuple):
    """Where the bursts lie at one end. `counts` and `strides` are of bursts, the inner loop and the outer loop."""

    buffer: Buffer
    address: int
    dtype: DType
    counts: Triple
    strides: Triple  # in bytes, from start to start
    bypasses_l2: bool = False

    def region(self, length: int, offset: int = 0) -> Region:
        """`length` bytes of each burst, from `offset` on."""
        size, (bursts, inner, outer) = self.dtype.size, self.counts
        burst_step, inner_step, outer_step = (stride // size for stride in self.strides)
        axes = [(length // size, 1), (outer, outer_step), (bursts, burst_step), (inner, inner_step)]
        return _region(self.buffer, self.address + offset, self.dtype, axes, self.bypasses_l2)

    def is_compact(self, length: int) -> bool:
        """Bursts that follow each other without a gap need not start at blocks."""
        return self.strides[0] == length

    def check_blocks(self, what: str, length: int) -> None:
        check_aligned(what, self.address, BLOCK_BYTES)
        for at, (count, stride) in enumerate(zip(self.counts, self.strides, strict=True)):
            if count > 1 and stride % BLOCK_BYTES and (at or not self.is_compact(length)):
                rule = f"it must be a multiple of {BLOCK_BYTES} B"
                raise Fault(f"{what} has a {'loop ' * bool(at)}stride of {stride} B, but {rule}", "misaligned")


def load(op: str, target: Side, source: Side, length: int, left: int, right: int, pad: int | None) -> Instruction:
    """From GM. The code `pad` fills `left` bytes before each burst, and at least `right` after it, up to a block.

    Without `pad` these bytes are undefined. Compact bursts count as one.
    """
    if max(left, right) > BLOCK_BYTES:
        raise Fault(f"{op} pads a burst with {max(left, right)} B, but can pad each side with at most {BLOCK_BYTES} B")
    target.check_blocks(f"the destination of {op}", length)
    instruction = copy(op, target.region(length, left), source.region(length))
    whole = length
    if target.is_compact(length):
        whole, target = length * target.counts[0], target._replace(counts=(1, *target.counts[1:]))
    after = right + -(left + whole + right) % BLOCK_BYTES
    rims = tuple(target.region(size, offset) for size, offset in ((left, 0), (after, left + whole)) if size)
    if rims:
        instruction.writes += rims
        instruction.scratch = rims if pad is None else ()
        filler = None if pad is None else _code(pad, target.dtype)
        instruction.compute = partial(_with_rims, filler, source.counts[2], [rim.shape for rim in rims])
    return instruction


def _with_rims(
    filler: np.ndarray | None, outer: int, shapes: list[tuple[int, int]], codes: np.ndarray
) -> tuple[np.ndarray, ...]:
    """An undefined rim repeats its burst's first element."""
    if filler is not None:
        return codes, *(filler for _ in shapes)
    firsts = codes[:, :: codes.shape[1] // outer]
    return codes, *(firsts[:: len(codes) // rows].repeat(cols // outer, axis=1) for rows, cols in shapes)


def store(op: str, target: Side, source: Side, length: int) -> Instruction:
    """From UB to GM, exact to the byte."""
    source.check_blocks(f"the source of {op}", length)
    return copy(op, target.region(length), source.region(length))


def move(op: str, target: Side, source: Side, length: int) -> Instruction:
    """Whole blocks from one place on the chip to another."""
    target.check_blocks(f"the destination of {op}", length)
    source.check_blocks(f"the source of {op}", length)
    return copy(op, target.region(length), source.region(length))


class Dimension(NamedTuple):
    """All in elements. `left` and `right` pad the destination."""

    size: int
    target_stride: int
    source_stride: int
    left: int = 0
    right: int = 0

    @property
    def padded(self) -> int:
        return self.left + self.size + self.right


def load_dimensions(
    op: str, target: Side, source: Side, dimensions: Sequence[Dimension], pad: int | None
) -> list[Instruction]:
    """NDDMA, with the innermost dimension first. Without the code `pad`, it pads with the nearest element.

    Each step of a fifth dimension is an instruction of its own.
    """
    check_aligned(f"the destination of {op}", target.address, BLOCK_BYTES)
    if not all(each.size for each in dimensions):
        return []
    *inner, last = list(dimensions) + [Dimension(1, 0, 0)] * (MOST_DIMENSIONS + 1 - len(dimensions))
    dtype, filler = target.dtype, None if pad is None else _code(pad, target.dtype)
    reading, writing = [(d.size, d.source_stride) for d in inner], [(d.padded, d.target_stride) for d in inner]
    instructions = []
    for step in range(last.padded):
        nearest = min(max(step - last.left, 0), last.size - 1)
        start = source.address + nearest * last.source_stride * dtype.size
        read = _region(source.buffer, start, dtype, _columns_first(reading), source.bypasses_l2)
        start = target.address + step * last.target_stride * dtype.size
        written = _region(target.buffer, start, dtype, _columns_first(writing))
        check_space(f"the destination of {op}", written, Space.UB)
        check_space(f"the source of {op}", read, Space.GM)
        compute = partial(_padded, inner, filler, nearest != step - last.left)
        work = CopyWork(read, written)
        instructions.append(Instruction(op, Pipe.MTE2, work, Flow.MOVES, compute, (read,), (written,), on_codes=True))
    return instructions


def _columns_first(axes: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """So that two dimensions make a plain matrix."""
    return [axes[0], axes[3], axes[1], axes[2]]


def _padded(dimensions: list[Dimension], filler: np.ndarray | None, is_rim: bool, codes: np.ndarray) -> np.ndarray:
    if is_rim and filler is not None:
        return filler
    order = [dimensions[at] for at in (2, 1, 3, 0)]
    block, widths = codes.reshape([each.size for each in order]), [(each.left, each.right) for each in order]
    block = np.pad(block, widths, "edge") if filler is None else np.pad(block, widths, constant_values=filler[0])
    return block.reshape(order[0].padded * order[1].padded, -1)


def _region(
    buffer: Buffer, address: int, dtype: DType, axes: list[tuple[int, int]], bypasses_l2: bool = False
) -> Region:
    """`axes` are the sizes and strides of the inner and outer columns, and then of the inner and outer rows."""
    (cols, col_step), (blocks, block_step), (rows, row_step), (groups, group_step) = axes
    if blocks == groups == 1:
        where = strided((rows, cols), (row_step, col_step), dtype.bits)
    else:
        layout = Layout(((rows, groups), (cols, blocks)), ((row_step, group_step), (col_step, block_step)))
        where = pattern(layout, (0, 0), (rows * groups, cols * blocks), dtype.bits)
    return (UncachedRegion if bypasses_l2 else Region)(buffer, address, dtype, where)


def _code(word: int, dtype: DType) -> np.ndarray:
    return np.array([word], np.int64).view(dtype.code)[:1]
