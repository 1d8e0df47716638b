"""An accumulator carried through many passes of a loop, worked out in a few NumPy calls.

A fold takes the array for the total, the accumulator's start, and each other operand with a leading axis of passes.
It returns False if the total may differ in any bit from what one pass after another gives.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from hwmodel.isa.arithmetic import ADD, MAX, MIN, MUL_ADD_DST


def _sum(total: np.ndarray, start: np.ndarray, terms: np.ndarray) -> bool:
    """Along any axis but the last, NumPy adds in order. Which of two NaNs survives depends on the operands' order."""
    stack = np.empty((1 + len(terms), *total.shape), total.dtype)
    stack[0], stack[1:] = start, terms
    np.add.reduce(stack, 0, total.dtype, out=total, initial=None)
    return not np.count_nonzero(total != total)


def _extreme(pick: np.ufunc, total: np.ndarray, start: np.ndarray, terms: np.ndarray) -> bool:
    """Order matters only among NaNs and among zeros."""
    pick(pick.reduce(terms), start, out=total)
    return total.dtype.kind != "f" or np.count_nonzero(np.abs(total) > 0) == total.size


def _sum_of_products(total: np.ndarray, start: np.ndarray, a: np.ndarray, b: np.ndarray) -> bool:
    """The products are exact in fp64, but each sum is rounded before the next."""
    if total.dtype.kind != "f":
        return _sum(total, start, a * b)
    wide = np.empty(total.shape)  # NumPy is slow to mix types in one call
    wide[...] = start
    for product in np.multiply(a, b, dtype=np.float64):
        total[...] = np.add(product, wide, wide)
        wide[...] = total
    return not np.count_nonzero(total != total)


# By a step's function and the number of the operand that is carried.
FOLDS: dict[tuple[Callable[..., np.ndarray], int], Callable[..., bool]] = {
    (MUL_ADD_DST.function, 0): _sum_of_products,
    **{(ADD.function, carried): _sum for carried in (0, 1)},
    **{(MAX.function, carried): partial(_extreme, np.maximum) for carried in (0, 1)},
    **{(MIN.function, carried): partial(_extreme, np.minimum) for carried in (0, 1)},
}
