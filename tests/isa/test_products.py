"""A product has the same bits on every host."""

import ml_dtypes
import numpy as np
import pytest
from harness import junk
from numpy.testing import assert_array_equal
from tile_rig import Left, Right, launch, product, staged

from hwmodel import pl
from hwmodel.isa.products import rounded_product

DIGITS = {np.float32: 24, np.float16: 11, ml_dtypes.bfloat16: 8, ml_dtypes.float8_e5m2: 3}


def in_order(a, b, start=0.0):
    total = np.zeros((len(a), b.shape[1]))
    for column, row in zip(a.T.astype(float), b.astype(float), strict=True):
        total += np.outer(column, row)
    return (total + start).astype(np.float32)


def operands(dtype, spread, cancelling, seed=0):
    """Where terms cancel, what is left of a sum shows the order in which it was taken."""
    rng = np.random.default_rng([seed, spread])
    a, b = (rng.standard_normal(shape) * 2.0 ** rng.integers(-spread, spread + 1, shape) for shape in [(32, 128)] * 2)
    if cancelling:
        a[:, 65:], b[:, 65:] = -a[:, :63], b[:, :63]
    return a.astype(dtype), b.T.astype(dtype, order="C")


@pytest.mark.parametrize("dtype", DIGITS)
@pytest.mark.parametrize("spread, cancelling", [(0, False), (13, True)])
def test_each_instruction_rounds_once(dtype, spread, cancelling):
    (a, b), c = operands(dtype, spread, cancelling), junk((32, 32), np.float32)

    def cube(a, b, c):
        total = product(a, b)
        pl.matmul_acc(total, total, staged(a, Left), staged(b, Right))  # hwmodel: ignore[race]
        pl.store(c, total, [0, 0])

    launch(a, b, c, cube=cube)
    assert_array_equal(c, in_order(a, b, in_order(a, b)))


class OtherBlas(np.ndarray):
    def __matmul__(self, other):
        order = np.random.default_rng(1).permutation(len(other))
        return np.asarray(self)[:, order] @ other[order]


@pytest.mark.parametrize(
    "dtype, spread", [(np.float32, 12), (np.float32, 40), (ml_dtypes.bfloat16, 40), (np.float16, 13)]
)
@pytest.mark.parametrize("start_rows", [0, 1, 32])
def test_the_order_that_blas_takes_changes_nothing(dtype, spread, start_rows):
    differing = 0
    for seed in range(5):
        a, b = (each.astype(np.float32) for each in operands(dtype, spread, cancelling=True, seed=seed))
        start = a[:start_rows, :32] / 2**20 if start_rows else None
        expected = in_order(a, b, 0.0 if start is None else start)
        assert_array_equal(rounded_product(a.view(OtherBlas), b, start, DIGITS[dtype]), expected)
        differing += np.sum((a.astype(float).view(OtherBlas) @ b).astype(np.float32) != in_order(a, b))
    assert differing, "float64 alone would have done"


def test_there_is_one_nan_and_one_zero():
    a, c = np.zeros((16, 16), np.float16), junk((16, 16), np.float32)
    a[0, :2], a[1, 0], a[2], a[3, 0] = [np.inf, -np.inf], np.uint16(0xFFFF).view(np.float16), -0.0, -np.inf
    launch(a, np.ones_like(a), c, cube=lambda a, b, c: pl.store(c, product(a, b), [0, 0]))
    assert c.view(np.uint32)[:4, 0].tolist() == [0x7FC00000, 0x7FC00000, 0, 0xFF800000]


def test_operands_that_are_nearly_alike_are_told_apart():
    rng, c = np.random.default_rng(0), junk((32, 32), np.float32)
    a, b = operands(np.float16, 0, cancelling=False)
    for _ in range(20):
        changed = (a, b)[rng.integers(2)].reshape(-1)
        changed.view(np.uint16)[rng.integers(changed.size)] ^= 1
        for dtype in (np.float16, ml_dtypes.bfloat16):  # the same bytes
            launch(a.view(dtype), b.view(dtype), c, cube=lambda a, b, c: pl.store(c, product(a, b), [0, 0]))
            assert_array_equal(c, in_order(a.view(dtype), b.view(dtype)))
