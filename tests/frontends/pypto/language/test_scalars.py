"""Scalars follow the chip's arithmetic at run time, and Python's where the vendor folds constants."""

import math

import ml_dtypes
import numpy as np
import pytest
from harness import in_section, junk, on_tiles, refused

from hwmodel import pl

SEVEN = 7
TENTH = 0.1


def results_of(body, *arguments):
    """What `body` returns in a kernel, given values whose types cannot be followed."""
    results, values = [], iter(arguments)

    def call():
        results.append(body(*values))

    in_section("vector", call)
    return results[0]


@pytest.mark.parametrize("a, b", [(7, 2), (-7, 2), (7, -2), (-7, -2), (6, -3), (0, 5), (-(2**62) - 1, 10)])
def test_integer_division_is_that_of_c(a, b):
    def divisions(a, b):
        halved = a
        halved //= b
        return a // b, a % b, halved

    remainder = int(np.fmod(np.int64(a), np.int64(b)))
    assert results_of(divisions, a, b) == ((a - remainder) // b, remainder, (a - remainder) // b)


def test_constants_fold_as_in_python():
    def ceil_div(a, b):
        return -(-a // b)

    def body(seven):
        two = min(2, SEVEN)
        return -SEVEN // two, -SEVEN % 2, ceil_div(SEVEN, 2), 1 / math.sqrt(SEVEN), -seven // two, ceil_div(seven, 2)

    assert results_of(body, 7) == (-4, 1, 4, 1 / math.sqrt(7), -3, 3)


def test_run_time_floats_are_fp32():
    def body(a, b, n):
        total = 0.0
        for _ in pl.range(n):
            total += TENTH
        return a + b, a - b, a * b, a / b, a % b, n * TENTH, n / 3, total

    tenth = np.float32(TENTH)
    for a, b in np.random.default_rng(0).standard_normal((10, 2)).astype(np.float32):
        expected = (
            a + b,
            a - b,
            a * b,
            a / b,
            np.fmod(a, b),
            np.float32(90) * tenth,
            30,
            np.full(90, tenth).cumsum()[-1],
        )
        assert results_of(body, float(a), float(b), 90) == tuple(map(float, expected))


def test_a_float_argument_equals_the_literal_that_it_was_passed_as():
    @pl.jit
    def compare(x: pl.DT_FP32, out: pl.Tensor[[2], pl.DT_BOOL]):
        with pl.section_vector():
            out[0] = x == 0.1
            out[1] = x > TENTH

    out = np.array([False, True])
    compare(0.1, out)
    assert out.tolist() == [True, False]


def test_floats_overflow_and_divide_by_zero_quietly():
    def body(big, zero):
        return big * big, big / zero, big // zero, big % zero

    np.testing.assert_equal(results_of(body, 1e30, 0.0), (math.inf, math.inf, math.inf, math.nan))


def test_an_integer_divided_by_zero_is_refused():
    def body(zero):
        return 5 % zero

    with refused("invalid-argument", "5 is divided by zero", at="5 % zero"):
        results_of(body, 0)


def test_and_and_or_give_bools():
    def body(five, zero):
        return (five and 3) + 1, (zero or five) * 10, zero and five, five if zero or five else zero

    assert results_of(body, 5, 0) == (2, 10, False, 5)


def test_min_and_max_promote():
    def body(n, x):
        return min(n, x), pl.max(n, x), max(n > 0, -1), pl.min(n, 9)

    results = results_of(body, 2, 2.5)
    assert [(type(value), value) for value in results] == [(float, 2), (float, 2.5), (int, 1), (int, 2)]


def test_min_takes_two_scalars():
    def three(n):
        return min(n, 1, 2)

    def of_tiles(tile):
        pl.max(tile, tile)

    with refused("invalid-argument", "exactly two scalars", at="min(n, 1, 2)"):
        results_of(three, 0)
    with refused("invalid-argument", "pl.maximum", at="pl.max"):
        on_tiles(of_tiles, junk(8, np.float32))


@pytest.mark.parametrize("convert", [pl.const, pl.astype])
@pytest.mark.parametrize(
    "value, dtype, expected",
    [
        (200, pl.DT_INT8, -56),
        (-1, pl.DT_UINT32, 2**32 - 1),
        (-2.9, pl.DT_INT32, -2),
        (256, pl.DT_BOOL, True),
        (0.1, pl.DT_FP16, float(np.float16(0.1))),
        (0.1, pl.DT_BF16, float(ml_dtypes.bfloat16(0.1))),
        (2**24 + 1, pl.DT_FP32, float(2**24)),
    ],
)
def test_conversions(convert, value, dtype, expected):
    result = results_of(convert, value, dtype)
    assert (type(result), result) == (type(expected), expected)


def test_storage_types_have_no_scalars():
    def constant():
        pl.const(1, pl.DT_FP8E5M2)

    def element(tile):
        tile[0, 0] = 1.0

    with refused("invalid-argument", "only for storage", at="pl.const"):
        in_section("vector", constant)
    with refused("invalid-argument", "only for storage", at="tile[0, 0]"):
        on_tiles(element, junk(32, ml_dtypes.float8_e5m2))
