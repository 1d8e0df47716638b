"""Matrix products whose bits are the same on every host.

An element is the float64 sum of its terms in the order of k, plus its starting value, rounded once to fp32. BLAS sums
in an order of its own, so its result is kept only where the order provably makes no difference.
"""

import numpy as np

_DOUBLE_DIGITS = 53
_TERMS_AT_ONCE = 1 << 16


def rounded_product(left: np.ndarray, right: np.ndarray, start: np.ndarray | None, digits: int) -> np.ndarray:
    """start + left @ right. No operand has more than `digits` significant bits, so float64 holds each term exactly."""
    wide_left, wide_right = left.astype(np.float64, copy=False), right.astype(np.float64, copy=False)
    sums = wide_left @ wide_right
    if left.size and right.size:
        # A row's length times a column's bounds every partial sum of their terms.
        down = np.sqrt(np.einsum("ik,ik->i", wide_left, wide_left))
        across = np.sqrt(np.einsum("kj,kj->j", wide_right, wide_right))
        # A sum is exact if that bound is few enough units in the last place of its smallest possible term.
        row_ranges, col_ranges = down / _least(left, 1), across / _least(right, 0)
        limit = 2.0 ** (_DOUBLE_DIGITS - 1 - 2 * digits)
        rows = np.flatnonzero(row_ranges * np.fmax.reduce(col_ranges) > limit)
        if len(rows):
            # Two orders differ by less than this, which matters only next to a boundary between roundings.
            error = np.outer(down[rows] * (len(right) * 2.0 ** (2 - _DOUBLE_DIGITS)), across)
            some, their_start = sums[rows], start if start is None or len(start) == 1 else start[rows]
            close = _rounded(some - error, their_start) < _rounded(some + error, their_start)
            places, cols = np.divmod(np.flatnonzero(close), len(across))
            inexact = row_ranges[rows[places]] * col_ranges[cols] > limit
            _sum_in_order(sums, wide_left, wide_right, rows[places[inexact]], cols[inexact])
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
