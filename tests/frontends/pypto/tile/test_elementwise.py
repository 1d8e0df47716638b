import numpy as np
import pytest
from harness import junk, on_tiles, random_array, refused
from ml_dtypes import bfloat16

from hwmodel import pl

SHAPE, VALID = (5, 160), (3, 133)
INSIDE = np.s_[: VALID[0], : VALID[1]]
SMALL_INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32]
INTEGERS = [*SMALL_INTEGERS, np.int64, np.uint64]
FLOATS = [np.float16, np.float32]
NUMBERS = [*INTEGERS, *FLOATS, bfloat16]


def run(operation, *inputs, dtype=None):
    """The valid part of the result, after a check that the rest is untouched."""
    out = junk(SHAPE, dtype or inputs[0].dtype)
    expected_rest = out.copy()

    def body(result, *tiles):
        pl.set_validshape(result, VALID)
        operation(result, *tiles)

    on_tiles(body, out, *inputs)
    expected_rest[INSIDE] = out[INSIDE]
    assert out.tobytes() == expected_rest.tobytes()
    return out[INSIDE]


def operands(dtype, count):
    rng = np.random.default_rng(1)
    arrays = [random_array(rng, SHAPE, dtype) for _ in range(count)]
    return [np.where(array == 0, 1, array).astype(dtype) for array in arrays]


def divide(a, b):
    if a.dtype.kind in "iu":
        whole = np.frompyfunc(lambda x, y: abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1), 2, 1)
        return whole(a.astype(object), np.asarray(b).astype(object)).astype(a.dtype)
    quotient = a / b
    return np.where(np.abs(quotient) < np.finfo(a.dtype).tiny, 0, quotient)


BINARY = [
    ("add", "adds", np.add, NUMBERS),
    ("sub", "subs", np.subtract, NUMBERS),
    ("mul", "muls", np.multiply, NUMBERS[2:]),
    ("div", "divs", divide, NUMBERS[2:-1]),
    ("rem", "rems", np.remainder, NUMBERS[2:-1]),
    ("maximum", "maxs", np.maximum, NUMBERS),
    ("minimum", "mins", np.minimum, NUMBERS),
    ("and_", "ands", np.bitwise_and, SMALL_INTEGERS),
    ("or_", "ors", np.bitwise_or, SMALL_INTEGERS),
]


@pytest.mark.parametrize(("name", "suffixed", "reference", "dtypes"), BINARY)
def test_binary_operations_take_a_tile_or_a_scalar(name, suffixed, reference, dtypes):
    for dtype in dtypes:
        a, b = operands(dtype, 2)
        np.testing.assert_array_equal(run(getattr(pl, name), a, b), reference(a, b)[INSIDE])
        for operation in (getattr(pl, name), getattr(pl, suffixed)):
            result = run(lambda out, tile, operation=operation: operation(out, tile, 3), a)
            np.testing.assert_array_equal(result, reference(a, dtype(3))[INSIDE])


@pytest.mark.parametrize(
    ("name", "reference", "dtypes"),
    [
        ("neg", np.negative, NUMBERS[2:]),
        ("abs", np.abs, [np.int8, np.int16, np.int32, *FLOATS]),
        ("relu", lambda x: np.where(x > 0, x, 0), [np.int32, *FLOATS]),
        ("not_", np.invert, SMALL_INTEGERS),
    ],
)
def test_exact_unary_operations(name, reference, dtypes):
    for dtype in dtypes:
        (a,) = operands(dtype, 1)
        np.testing.assert_array_equal(run(getattr(pl, name), a), reference(a)[INSIDE])


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    ("name", "reference"),
    [("exp", np.exp), ("log", np.log), ("sqrt", np.sqrt), ("rsqrt", lambda x: x**-0.5), ("recip", np.reciprocal)],
)
def test_functions_are_within_two_units_of_the_last_place(name, reference, dtype):
    a = np.random.default_rng(2).uniform(1.5, 9, SHAPE).astype(dtype)
    expected = reference(a.astype(np.float64))[INSIDE]
    np.testing.assert_allclose(run(getattr(pl, name), a), expected, rtol=2 * np.finfo(dtype).eps)


def test_exp_flushes_what_would_be_denormal_in_its_own_type():
    assert not run(pl.exp, np.full(SHAPE, -11, np.float16)).any()
    assert run(pl.exp, np.full(SHAPE, -11, np.float32)).all()


@pytest.mark.parametrize("dtype", INTEGERS)
def test_shifts(dtype):
    (a,) = operands(dtype, 1)
    by = np.random.default_rng(3).integers(0, 8 * a.itemsize, SHAPE).astype(dtype)
    np.testing.assert_array_equal(run(pl.shl, a, by), (a << by)[INSIDE])
    np.testing.assert_array_equal(run(pl.shr, a, by), (a >> by)[INSIDE])
    np.testing.assert_array_equal(run(lambda out, x: pl.shls(out, x, 3), a), (a << 3)[INSIDE])
    np.testing.assert_array_equal(run(lambda out, x: pl.shrs(out, x, 3), a), (a >> 3)[INSIDE])


def test_xor():
    a, b, tmp = operands(np.int16, 3)
    np.testing.assert_array_equal(run(pl.xor, a, b, tmp), (a ^ b)[INSIDE])
    np.testing.assert_array_equal(run(lambda out, x, t: pl.xors(out, x, -2, t), a, tmp), (a ^ -2)[INSIDE])


def test_addc_rounds_twice():
    a, b, c = operands(np.float16, 3)
    np.testing.assert_array_equal(run(pl.addc, a, b, c), (a + b + c)[INSIDE])


@pytest.mark.parametrize(("source", "result"), [FLOATS, [np.float16] * 2, [np.float32] * 2])
def test_axpy_rounds_once(source, result):
    (x,), (_, y) = operands(source, 1), operands(result, 2)
    expected = (np.float64(source(0.3)) * x + y).astype(result)
    on_tiles(lambda out, src: pl.axpy(out, src, 0.3), y, x)
    np.testing.assert_array_equal(y, expected)


def test_fills():
    assert (run(lambda out: pl.expands(out, -np.inf), dtype=bfloat16) == -np.inf).all()
    out = junk((1, 72), np.int32)
    on_tiles(lambda tile: pl.fill_index(tile, -5), out)
    assert out.tolist() == [list(range(-5, 67))]


@pytest.mark.parametrize(
    ("name", "result", "left"),
    [
        ("add_relu", lambda o, a, b: np.maximum(a + b, 0), lambda o, a, b: a + b),
        ("sub_relu", lambda o, a, b: np.maximum(a - b, 0), lambda o, a, b: a - b),
        ("mul_add_dst", lambda o, a, b: a * b + o, lambda o, a, b: a * b),
        ("fused_mul_add", lambda o, a, b: a * o + b, lambda o, a, b: a * o),
        ("fused_mul_add_relu", lambda o, a, b: np.maximum(a * o + b, 0), lambda o, a, b: a * o + b),
    ],
)
def test_fused_operations_round_each_step_and_overwrite_lhs(name, result, left):
    arrays = operands(np.float16, 3)
    expected = result(*arrays), left(*arrays), arrays[2].copy()
    on_tiles(getattr(pl, name), *arrays)
    np.testing.assert_array_equal(arrays, expected)


@pytest.mark.parametrize(("target", "dtype"), [(pl.DT_INT32, np.int32), (pl.DT_FP16, np.float16)])
@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("add_relu_cast", lambda a, b: np.maximum(a + b, 0)),
        ("sub_relu_cast", lambda a, b: np.maximum(a - b, 0)),
        ("mul_cast", np.multiply),
    ],
)
def test_fused_casts(name, reference, target, dtype):
    a, b = operands(np.float16, 2)
    expected = reference(a, b)[INSIDE]
    operation = getattr(pl, name)
    result = run(lambda *tiles: operation(*tiles, target_type=target, mode=pl.RoundMode.CAST_CEIL), a, b, dtype=dtype)
    np.testing.assert_array_equal(result, np.ceil(expected) if dtype is np.int32 else expected)


def test_a_fused_cast_within_fp32_warns_that_it_rounds():
    launch = on_tiles(lambda *tiles: pl.mul_cast(*tiles, target_type=pl.DT_FP32), *operands(np.float32, 3))
    assert ["whole numbers" in finding.message for finding in launch.findings] == [True]


@pytest.mark.parametrize("part", [(2, 70), (3, 9), (1, 133), VALID])
@pytest.mark.parametrize(
    ("name", "reference"), [("partadd", np.add), ("partmul", np.multiply), ("partmax", np.fmax), ("partmin", np.fmin)]
)
def test_partial_operations_copy_where_one_operand_is_valid(name, reference, part):
    a, b = operands(np.float32, 2)
    expected, both = a.copy(), np.s_[: part[0], : part[1]]
    expected[both] = reference(a, b)[both]
    for order in (1, -1):

        def body(out, whole, smaller, order=order):
            pl.set_validshape(whole, VALID)
            pl.set_validshape(smaller, part)
            getattr(pl, name)(out, *(whole, smaller)[::order])

        np.testing.assert_array_equal(run(body, a, b), expected[INSIDE])


def column(tile):
    return pl.make_tile(pl.TileType([8, 1], tile.dtype), addr=tile.address)


def shorter(tile):
    return pl.make_tile(pl.TileType([2, 160], tile.dtype), addr=tile.address)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda f, g, i, j: pl.add(f, g, i), "an operand of add into a DT_FP32 tile is DT_INT32"),
        (lambda f, g, i, j: pl.exp(i, j), "the result of exp is DT_INT32, but must be one of DT_FP16, DT_FP32"),
        (lambda f, g, i, j: pl.and_(f, g, g), "the result of and_ is DT_FP32"),
        (lambda f, g, i, j: pl.and_(i, j, 1.5), "the scalar of and_ must be an integer"),
        (lambda f, g, i, j: pl.add(f, g, None), "must be a tile in Vec, but is None"),
        (lambda f, g, i, j: pl.add(f, g, "1"), "expected a scalar"),
        (lambda f, g, i, j: pl.add(f, 1.0, g), "must be a tile in Vec, but is 1.0"),
        (lambda f, g, i, j: pl.add(f, g, shorter(g)), r"needs \[5, 160\] elements in an operand"),
        (lambda f, g, i, j: pl.rsqrt(column(f), column(g)), r"must have the layout ND.*declare a \[1, 8\] tile"),
        (lambda f, g, i, j: pl.muls(f, g, g), "must be a scalar"),
        (lambda f, g, i, j: pl.shl(i, j, 2), "the second operand of shl must be a tile"),
        (lambda f, g, i, j: pl.xor(i, j, j, j), "the tmp of xor must not overlap"),
        (lambda f, g, i, j: pl.axpy(f, i, 2.0), "the source of axpy"),
        (lambda f, g, i, j: pl.fill_index(i, 0), "must have one row"),
        (lambda f, g, i, j: pl.sub_relu(i, j, j), "the result of sub_relu is DT_INT32"),
        (lambda f, g, i, j: pl.mul_cast(i, f, g, target_type=pl.DT_FP16), "with that target_type is DT_INT32"),
        (lambda f, g, i, j: pl.partadd(f, shorter(g), shorter(g)), "must have the result's valid shape"),
    ],
)
def test_broken_rules_are_named(body, message):
    with refused("invalid-argument", message, "lambda f, g, i, j"):
        on_tiles(body, *operands(np.float32, 2), *operands(np.int32, 2))
