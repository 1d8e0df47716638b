"""Matrix products whose bits are the same on every host.

An element is the float64 sum of its terms in the order of k, plus its starting value, rounded once to fp32. BLAS sums
in an order of its own, so its result is kept only where the order provably makes no difference.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.memory import Buffer, Region, Space
from hwmodel.isa.patterns import Pattern

_DOUBLE_DIGITS = 53
_TERMS_AT_ONCE = 1 << 16
_KEPT_FACTORS = 96  # about 15 MB, for fp16 tiles of 128 x 128
_HASHED_EVERY = 251  # bytes


class _Factor(NamedTuple):
    """An operand, with what bounds its sums. Its lines are those along k."""

    values: np.ndarray  # as float64
    lengths: np.ndarray
    ranges: np.ndarray  # each line's length over its least element
    widest: float

    @classmethod
    def of(cls, values: np.ndarray, axis: int) -> "_Factor":
        wide = values.astype(np.float64, copy=False)
        lengths = np.sqrt(np.einsum("ik,ik->i" if axis else "kj,kj->j", wide, wide))
        ranges = lengths / _least(values, axis) if values.size else lengths
        return cls(wide, lengths, ranges, np.fmax.reduce(ranges, initial=0))


@dataclass(frozen=True)
class FloatProduct:
    digits: int

    def __call__(self, left: np.ndarray, right: np.ndarray, start: np.ndarray | None = None) -> np.ndarray:
        return rounded_product(left, right, start, self.digits)


class Product(Instruction):
    """The cores multiply the same tiles many times over, so each content is prepared once."""

    __slots__ = ()

    def execute(self) -> None:
        if type(self.compute) is not FloatProduct:
            return super().execute()
        left, right, *rest = self.reads
        start = rest[0].read().view(np.float32) if rest else None
        result = _product(_factor_in(left, 1), _factor_in(right, 0), start, self.compute.digits)
        self.writes[0].write(result.view(np.uint32))


def rounded_product(left: np.ndarray, right: np.ndarray, start: np.ndarray | None, digits: int) -> np.ndarray:
    """start + left @ right. No operand has more than `digits` significant bits, so float64 holds each term exactly."""
    return _product(_Factor.of(left, 1), _Factor.of(right, 0), start, digits)


class _Content(bytes):
    """Comparing all the bytes is quick, but hashing them is not."""

    def __hash__(self) -> int:
        return hash(self[::_HASHED_EVERY])


def _factor_in(region: Region, axis: int) -> _Factor:
    pattern = region.pattern
    data = region.buffer.data[region.address : region.address + max(pattern.reach, pattern.view_reach)]
    return _factor_of(_Content(data.data), region.buffer.space, region.dtype, pattern, axis)


@lru_cache(_KEPT_FACTORS)
def _factor_of(content: _Content, space: Space, dtype: DType, pattern: Pattern, axis: int) -> _Factor:
    region = Region(Buffer(space, np.frombuffer(content, np.uint8), ""), 0, dtype, pattern)
    return _Factor.of(dtype.decode(region.read()), axis)


def _product(left: _Factor, right: _Factor, start: np.ndarray | None, digits: int) -> np.ndarray:
    sums = left.values @ right.values
    # A row's length times a column's bounds every partial sum of their terms.
    # A sum is exact if that bound is few enough units in the last place of its smallest possible term.
    limit = 2.0 ** (_DOUBLE_DIGITS - 1 - 2 * digits)
    if left.widest * right.widest > limit:
        rows = np.flatnonzero(left.ranges * right.widest > limit)
        # Two orders differ by less than this, which matters only next to a boundary between roundings.
        error = np.outer(left.lengths[rows] * (len(right.values) * 2.0 ** (2 - _DOUBLE_DIGITS)), right.lengths)
        some, their_start = sums[rows], start if start is None or len(start) == 1 else start[rows]
        close = _rounded(some - error, their_start) < _rounded(some + error, their_start)
        places, cols = np.divmod(np.flatnonzero(close), len(right.lengths))
        inexact = left.ranges[rows[places]] * right.ranges[cols] > limit
        _sum_in_order(sums, left.values, right.values, rows[places[inexact]], cols[inexact])
    result = _rounded(sums, start)
    # Hosts also differ in the sign of a zero, and in which NaN they give.
    result += 0
    result[np.isnan(result)] = np.nan
    return result


def _rounded(sums: np.ndarray, start: np.ndarray | None) -> np.ndarray:
    """It spoils `sums`."""
    if start is not None:
        sums += start
    return sums.astype(np.float32)


def _least(values: np.ndarray, axis: int) -> np.ndarray:
    """The smallest magnitude in each line, zeros apart. Doubling drops the sign, and a zero wraps to the top."""
    codes = values.view(f"u{values.itemsize}") << 1
    codes -= 1
    return ((codes.min(axis) + 1) >> 1).view(values.dtype)


def _sum_in_order(sums: np.ndarray, left: np.ndarray, right: np.ndarray, rows: np.ndarray, cols: np.ndarray) -> None:
    step = max(_TERMS_AT_ONCE // len(right), 1)
    for first in range(0, len(rows), step):
        row, col = rows[first : first + step], cols[first : first + step]
        sums[row, col] = np.cumsum(left[row] * right.T[col], axis=1)[:, -1]
