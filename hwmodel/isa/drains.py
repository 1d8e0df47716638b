"""Where Fixpipe reads and writes, from the sizes and strides of its instruction."""

from collections.abc import Iterator
from typing import NamedTuple

from hwmodel.base.dtypes import FP32, DType
from hwmodel.base.findings import Fault, Kind
from hwmodel.base.layout import FRACTAL_ROWS, Format, Layout, ceil_div
from hwmodel.isa.fixpipe import Split
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.patterns import Pattern, pattern, strided

MAX_COLUMNS = 4095
C0 = FRACTAL_ROWS  # the elements in a row of one of L0C's fractals
_MERGED, _HALVED = 2 * C0, C0 // 2


class Batch(NamedTuple):
    """The matrices of one copy to ND or DN. The source's stride counts rows of a fractal, and the target's elements."""

    matrices: int = 1
    source_stride: int = 0
    target_stride: int = 0


class Part(NamedTuple):
    """Columns of one matrix that have one layout. Offsets count elements."""

    source_offset: int
    target_offset: int
    first_column: int
    source: Pattern
    target: Pattern


class Drain(NamedTuple):
    """Strides lead from one column of fractals to the next, or in ND and DN from line to line."""

    m: int
    n: int
    source_stride: int  # in rows of a fractal
    target_stride: int  # in elements
    format: Format
    result: DType
    batch: Batch = Batch()
    row_step: int = 1  # to DN, it takes one in so many rows
    splits_channels: bool = False
    split: Split | None = None

    def check(self, op: str, has_unit_flag: bool) -> None:
        if self.n > MAX_COLUMNS:
            raise Fault(f"{op} has n = {self.n}, but it must be at most {MAX_COLUMNS}")
        if not self.target_stride:
            raise Fault(f"the destination's stride of {op} is 0, but must be at least 1")
        if self.splits_channels and (self.format is not Format.NZ or self.result is not FP32 or has_unit_flag):
            raise Fault(f"{op} can split channels only for a result of {FP32} in NZ, and without the unit flag")
        if not self.row_step:
            raise Fault(f"{op} to DN has a source stride of 0 between rows: set srcNzC0Stride, to 1 for every row")
        if self.row_step > 1 and has_unit_flag:
            raise Fault(f"{op} to DN cannot both skip rows and use the unit flag")
        if self.split and self.format is Format.DN:
            raise Fault(f"{op} to DN cannot split its result between the two vector cores")

    def broken_rules(self, op: str, on_chip: bool) -> Iterator[tuple[Kind, str]]:
        """Those that the chip lets pass."""
        if self.format is Format.NZ:
            if self.n % (step := _HALVED if self.splits_channels else C0):
                yield "invalid-argument", f"{op} to NZ has n = {self.n}, but it must be a multiple of {step}"
        elif on_chip and (line := (self.m if self.format is Format.DN else self.n) * self.result.size) % BLOCK_BYTES:
            yield (
                "misaligned",
                f"{op} writes lines of {line} B, but on the chip they must be whole {BLOCK_BYTES} B blocks",
            )
        if (target := next(self.parts()).target).size > (target.spans[:, 1] - target.spans[:, 0]).sum():
            unit = f"its destination's stride is {self.target_stride}, and counts elements"
            yield "invalid-argument", f"{op} writes some bytes twice, in no fixed order: {unit}"

    def parts(self) -> Iterator[Part]:
        if self.format is not Format.NZ:
            shape, stride = self._written(self.n), self.target_stride
            target = strided(shape, (stride, 1) if self.format is Format.ND else (1, stride), self.result.bits)
            for at in range(self.batch.matrices):
                offsets = at * self.batch.source_stride * C0, at * self.batch.target_stride
                yield Part(*offsets, 0, self._read(self.n), target)
            return
        # Bytes are merged into fractals twice as wide, but for a last one that has no partner.
        width = _HALVED if self.splits_channels else _MERGED if self.result.size == 1 else C0
        paired = self.n // width * width if width == _MERGED and ceil_div(self.n, C0) % 2 else self.n
        for first, columns, c0 in ((0, paired, width), (paired, self.n - paired, C0)):
            if columns:
                target = _in_fractals(self._written(columns), c0, c0, self.target_stride, self.result.bits)
                offsets = first * self.source_stride, first // width * self.target_stride
                yield Part(*offsets, first, self._read(columns), target)

    def _written(self, columns: int) -> tuple[int, int]:
        return self.split.half((self.m, columns)) if self.split else (self.m, columns)

    def _read(self, columns: int) -> Pattern:
        return _in_fractals((self.m, columns), C0, self.row_step * C0, self.source_stride * C0, FP32.bits)


def _in_fractals(shape: tuple[int, int], c0: int, row_stride: int, column_stride: int, bits: int) -> Pattern:
    layout = Layout((shape[0], (c0, ceil_div(shape[1], c0))), (row_stride, (1, column_stride)))
    return pattern(layout, (0, 0), shape, bits)
