import runpy
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from harness import junk, refused
from numpy.testing import assert_array_equal
from tile_rig import Acc, Left, Mat, Right, ScaleLeft, ScaleRight, launch, tile

from hwmodel import pl

E8M0 = pl.DT_FP8E8M0
_FP8_VALUES = np.array([-3, -1.5, -1, 0, 0.5, 1, 2, 4])
_FP4_MAGNITUDES = {pl.DT_FP4E2M1: np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6]), pl.DT_FP4E1M2: np.arange(8) / 4}
_FP8_TYPES = {pl.DT_FP8E4M3FN: ml_dtypes.float8_e4m3fn, pl.DT_FP8E5M2: ml_dtypes.float8_e5m2}


def elements(rng, shape, dtype):
    """Their bytes, and their values."""
    if dtype in _FP8_TYPES:
        values = rng.choice(_FP8_VALUES, shape)
        return values.astype(_FP8_TYPES[dtype]).view(np.uint8), values
    codes = rng.integers(0, 16, shape, np.uint8)
    return codes[:, 0::2] | codes[:, 1::2] << 4, _FP4_MAGNITUDES[dtype][codes & 7] * np.where(codes & 8, -1, 1)


def in_pairs(exponents):
    return (exponents + 127).astype(np.uint8).view(ml_dtypes.float8_e8m0fnu).reshape(len(exponents), -1, 2)


def check_product(left_dtype, right_dtype, m=64, n=64, shift=0):
    """Two steps of 128 along k. B and its scales lie transposed in GM."""
    rng = np.random.default_rng(1)
    (a, a_values), (b, b_values) = elements(rng, (m, 256), left_dtype), elements(rng, (n, 256), right_dtype)
    a_exponents, b_exponents = rng.integers(-1, 2, (m, 8)) + shift, rng.integers(-1, 2, (n, 8)) - shift
    c = junk((m, n), np.float32)

    def through_l1(tensor, start, dtype, memory, address, layout, shape, valid, **options):
        in_l1, in_l0 = tile(shape, dtype, Mat, address, layout=layout), tile(shape, dtype, memory, compact=1)
        pl.set_validshape(in_l1, valid)
        pl.set_validshape(in_l0, valid)
        pl.load(in_l1, tensor, start, **options)
        pl.move(in_l0, in_l1)
        return in_l0

    def cube(a, b, of_a, of_b, c):
        total = tile([64, 64], pl.DT_FP32, Acc, compact=1)
        pl.set_validshape(total, [m, n])
        if left_dtype.bits == 4:
            pl.set_stride(a, [256, 1])
            pl.set_stride(b, [1, 256])
        for k in pl.range(0, 256, 128):
            byte = k * left_dtype.bits // 8
            operands = (
                through_l1(a, [0, byte], left_dtype, Left, 0, pl.NZ, [64, 128], [m, 128]),
                through_l1(b, [0, byte], right_dtype, Right, 0x4000, pl.ZN, [128, 64], [128, n], order=[1, 0]),
                through_l1(of_a, [0, k // 64, 0], E8M0, ScaleLeft, 0x8000, pl.ZZ, [64, 4], [m, 4]),
                through_l1(of_b, [0, k // 64, 0], E8M0, ScaleRight, 0x9000, pl.NN, [4, 64], [4, n], order=[1, 0]),
            )
            if k == 0:
                pl.matmul_mx(total, *operands)
            else:
                pl.matmul_mx_acc(total, total, *operands)
        pl.store(c, total, [0, 0])

    kinds = {0: pl.Tensor[list(a.shape), left_dtype], 1: pl.Tensor[list(b.shape), right_dtype]}
    launch(a, b, in_pairs(a_exponents), in_pairs(b_exponents), c, cube=cube, annotations=kinds)
    scaled_a, scaled_b = a_values * 2.0 ** a_exponents.repeat(32, 1), b_values * 2.0 ** b_exponents.repeat(32, 1)
    assert_array_equal(c, scaled_a @ scaled_b.T)


@pytest.mark.parametrize(
    "left, right", [(left, right) for family in (_FP8_TYPES, _FP4_MAGNITUDES) for left in family for right in family]
)
def test_every_pair_of_types(left, right):
    check_product(left, right)


@pytest.mark.parametrize("dtype", [pl.DT_FP8E5M2, pl.DT_FP4E2M1])
def test_tails(dtype):
    check_product(dtype, dtype, m=19, n=35)


def test_extreme_scales_cancel():
    check_product(pl.DT_FP8E4M3FN, pl.DT_FP8E4M3FN, shift=126)


def test_the_example():
    example = runpy.run_path(str(Path(__file__).parents[4] / "examples" / "mx_matmul.py"))
    assert example["run"](m=256, n=128, k=512, cores=1).findings == []


@pytest.mark.parametrize(
    "changes, message",
    [
        ({1: ([16, 64], pl.DT_FP16, Left)}, "left operand of matmul_mx is DT_FP16"),
        ({2: ([64, 16], pl.DT_FP4E2M1, Right)}, "right operand of matmul_mx on DT_FP8E5M2 is DT_FP4E2M1"),
        ({1: ([16, 32], pl.DT_FP8E5M2, Left)}, "multiple of 64"),
        ({3: ([16, 4], E8M0, ScaleLeft)}, r"needs a \[16, 2\] tile"),
        ({3: ([2, 16], E8M0, ScaleRight)}, "scale_a of matmul_mx must be a tile in ScaleLeft"),
        ({2: ([64, 16], pl.DT_FP8E5M2, Right, 0x2000)}, "at 0x200, its address >> 4"),
    ],
)
def test_bad_operands(changes, message):
    good = [
        ([16, 16], pl.DT_FP32, Acc),
        ([16, 64], pl.DT_FP8E5M2, Left),
        ([64, 16], pl.DT_FP8E5M2, Right),
        ([16, 2], E8M0, ScaleLeft),
        ([2, 16], E8M0, ScaleRight),
    ]

    def cube():
        pl.matmul_mx(*[tile(*operand) for operand in (dict(enumerate(good)) | changes).values()])

    with refused("invalid-argument", message, at="pl.matmul_mx"):
        launch(cube=cube)


def test_scales_must_come_in_pairs():
    def cube(scales):
        pl.load(tile([16, 4], E8M0, Mat, layout=pl.ZZ), scales, [0, 0])

    with refused("invalid-argument", "last axis of 2", at="pl.load"):
        launch(np.ones((16, 4), ml_dtypes.float8_e8m0fnu), cube=cube)
