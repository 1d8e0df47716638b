"""Lane-wise arithmetic, logic, comparison and filling, against NumPy."""

import operator
from fractions import Fraction

import numpy as np
import pytest
from harness import DTYPES, on_tiles, random_array
from ml_dtypes import bfloat16, float8_e4m3fn
from register_harness import ROWS, every_lane, lanes, random_mask, run, same_bits

from hwmodel import pl, vf

F32, F16, BF16 = np.float32, np.float16, bfloat16
SIGNED = [np.int8, np.int16, np.int32, np.int64]
INTEGERS = [*SIGNED, np.uint8, np.uint16, np.uint32, np.uint64]
NUMBERS = [*INTEGERS, F16, BF16, F32]
WIDE = [dtype for dtype in NUMBERS if np.dtype(dtype).itemsize > 1]
MERGING = pl.MergeMode.MERGING


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def registers(rng, dtype, count):
    return [random_array(rng, (ROWS, lanes(dtype)), dtype) for _ in range(count)]


def zeroed(active, values):
    return np.where(active, values, np.zeros_like(values))


def leaky(x, slope):
    return np.where(x >= 0, x, x * slope)


def cases(table):
    return [
        pytest.param(name, reference, dtype, id=f"{name}-{np.dtype(dtype)}")
        for name, reference, dtypes in table
        for dtype in dtypes
    ]


@pytest.mark.parametrize(
    ("name", "reference", "dtype"),
    cases(
        [
            ("add", np.add, NUMBERS),
            ("sub", np.subtract, [np.uint8, np.int64, F16, BF16, F32]),
            ("mul", np.multiply, WIDE),
            ("div", np.floor_divide, [np.uint16, np.uint64]),
            ("div", np.divide, [F32]),
            ("max", np.maximum, [np.int8, np.uint64, BF16, F32]),
            ("min", np.minimum, [np.uint8, np.int64, F16, F32]),
            ("abs_sub", lambda a, b: abs(a - b), [np.int64, F16, F32]),
            ("prelu", leaky, [F16, F32]),
        ]
    ),
)
def test_two_registers(rng, name, reference, dtype):
    (a, b), (bits, active) = registers(rng, dtype, 2), random_mask(rng, dtype)
    same_bits(run(name, a, b[:1], bits, gives=dtype), zeroed(active, reference(a, b[:1])))


@pytest.mark.parametrize(
    ("name", "reference", "dtype"),
    cases(
        [
            ("adds", np.add, [np.int8, np.uint64, BF16, F32]),
            ("subs", np.subtract, [np.uint16, F16, F32]),
            ("muls", np.multiply, [np.int16, np.int64, F16, F32]),
            ("maxs", np.maximum, [np.int32, F16]),
            ("mins", np.minimum, [np.uint8, F32]),
            ("leaky_relu", leaky, [F16, F32]),
        ]
    ),
)
def test_register_and_scalar(rng, name, reference, dtype):
    (a,), (bits, active) = registers(rng, dtype, 1), random_mask(rng, dtype)
    scalar = 77 if dtype in INTEGERS else 0.3
    same_bits(run(name, a, scalar, bits, gives=dtype), zeroed(active, reference(a, dtype(scalar))))


@pytest.mark.parametrize(
    ("name", "reference", "dtype"),
    cases(
        [
            ("neg", np.negative, [np.int8, np.int64, F16, F32]),
            ("abs", np.abs, [np.int8, np.int64, F16, F32]),
            ("relu", lambda x: zeroed(x > 0, x), [np.int32, np.int64, F16, F32]),
            ("not_", lambda x: (~x.view(np.uint8)).view(x.dtype), [np.uint8, np.int64, F16, F32]),
        ]
    ),
)
def test_one_register(rng, name, reference, dtype):
    (a,), (bits, active) = registers(rng, dtype, 1), random_mask(rng, dtype)
    same_bits(run(name, a, bits, gives=dtype), zeroed(active, reference(a)))


@pytest.mark.parametrize("dtype", [F16, F32])
@pytest.mark.parametrize(
    ("name", "reference"),
    [("exp", np.exp), ("ln", np.log), ("log", np.log), ("log2", np.log2), ("log10", np.log10), ("sqrt", np.sqrt)],
)
def test_transcendentals(rng, name, reference, dtype):
    a, (bits, active) = rng.uniform(0.01, 9, (ROWS, lanes(dtype))).astype(dtype), random_mask(rng, dtype)
    expected = zeroed(active, reference(a.astype(float)))
    np.testing.assert_allclose(run(name, a, bits, gives=dtype), expected, rtol=3 * np.finfo(dtype).eps)


@pytest.mark.parametrize("dtype", [F16, F32])
def test_special_functions_have_no_denormals(dtype):
    least = float(np.finfo(dtype).tiny)

    def of(name, *values):
        return run(name, *(np.full((1, lanes(dtype)), v, dtype) for v in values), every_lane(), gives=dtype)[0, 0]

    assert of("exp", np.log(least) - 1) == 0 < of("exp", np.log(least) + 1)
    assert of("div", least, 2) == 0 < of("div", 2 * least, 2)
    assert of("div", least, least / 2) == (2 if dtype is np.float16 else np.inf)
    assert of("sqrt", least / 2) == 0 < of("sqrt", least)
    assert of("ln", least / 2) == -np.inf < of("ln", least)
    assert of("mul", least, 0.5) == least / 2


def test_a_precise_root_keeps_denormals_but_has_a_limit():
    a = np.resize(F32([2, 1e-40, 8e37, 9e37]), (1, 64))
    same_bits(run("sqrt", a, every_lane(), gives=F32, precision=True), zeroed(a < 8.5e37, np.sqrt(a)))


def test_integers_divide_towards_zero():
    a, b = (np.resize(np.int32(values), (1, 64)) for values in ([7, -7, 7, -7], [2, 2, -2, -2]))
    assert run("div", a, b, every_lane(), gives=np.int32)[0, :4].tolist() == [3, -3, -3, 3]


def test_plus_zero_is_above_minus_zero():
    a, b = (np.resize(F32(values), (1, 64)) for values in ([0.0, -0.0, -0.0, 0.0], [-0.0, 0.0, -0.0, 0.0]))
    same_bits(run("max", a, b, every_lane(), gives=F32)[0, :4], F32([0.0, 0.0, -0.0, 0.0]))
    same_bits(run("min", a, b, every_lane(), gives=F32)[0, :4], F32([-0.0, -0.0, -0.0, 0.0]))


@pytest.mark.parametrize(("name", "reference"), [("add", np.add), ("max", np.maximum), ("min", np.minimum)])
def test_merging_keeps_inactive_lanes(rng, name, reference):
    (old, a, b), (bits, active) = registers(rng, F16, 3), random_mask(rng, F16)
    same_bits(run(name, a, b, bits, gives=F16, into=[old], mode=MERGING), np.where(active, reference(a, b), old))


@pytest.mark.parametrize("dtype", [F16, BF16, F32])
def test_fused_operations_round_once(rng, dtype):
    (old, a, b), (bits, active) = registers(rng, dtype, 3), random_mask(rng, dtype)
    exact = np.vectorize(lambda x, y, z: float(Fraction(x) * Fraction(y) + Fraction(z)))

    def fused(*values):
        return zeroed(active, exact(*(np.asarray(each, float) for each in values)).astype(dtype))

    same_bits(run("mul_add_dst", a, b, bits, gives=dtype, into=[old]), fused(a, b, old))
    same_bits(run("mul_dst_add", a, b, bits, gives=dtype, into=[old]), fused(old, a, b))
    assert (fused(a, b, old) != zeroed(active, a * b + old)).any()
    if dtype is not BF16:
        same_bits(run("axpy", a, 0.3, bits, gives=dtype, into=[old]), fused(a, dtype(0.3), old))


def test_integer_accumulation_wraps(rng):
    old, a, b = registers(rng, np.int64, 3)
    same_bits(run("mul_add_dst", a, b, every_lane(), gives=np.int64, into=[old]), old + a * b)
    same_bits(run("axpy", a, -3, every_lane(), gives=np.int64, into=[old]), old - 3 * a)


@pytest.mark.parametrize("dtype", [np.int32, np.uint32])
def test_long_multiplication(rng, dtype):
    (a, b), (bits, active) = registers(rng, dtype, 2), random_mask(rng, dtype)
    low, high = run("mull", a, b, bits, gives=(np.uint32, dtype))
    assert (high.astype(object) * 2**32 + low == zeroed(active, a.astype(object) * b)).all()


@pytest.mark.parametrize(("name", "reference", "first_carry"), [("addc", np.add, False), ("subc", np.subtract, True)])
def test_carries_chain_into_64_bit_arithmetic(rng, name, reference, first_carry):
    a, b = (random_array(rng, (ROWS, 64), np.uint64) for _ in range(2))
    carry, (bits, active) = np.full((ROWS, 256), first_carry), random_mask(rng, np.uint32)
    for half in (0, 1):
        words = [each.view(np.uint32)[:, half::2] for each in (a, b, reference(a, b))]
        carry, result = run(name, *words[:2], carry, bits, gives=(bool, np.uint32), into=[~bits])
        same_bits(result, zeroed(active, words[2]))
        assert not carry[:, ::4][~active].any()


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32, np.uint64])
@pytest.mark.parametrize(("name", "reference"), [("shift_left", operator.lshift), ("shift_right", operator.rshift)])
def test_shifts(rng, name, reference, dtype):
    (a,), (bits, active), size = registers(rng, dtype, 1), random_mask(rng, dtype), np.dtype(dtype).itemsize
    counts = rng.integers(0, 8 * size + 9, a.shape).astype(f"i{size}")
    for by in (counts, 0, 3, 256):
        exact = reference(a.astype(object), np.asarray(by).astype(object)) % 256**size
        same_bits(run(name, a, by, bits, gives=dtype), zeroed(active, exact.astype(f"u{size}").view(dtype)))


@pytest.mark.parametrize(
    ("name", "reference"), [("and_", np.bitwise_and), ("or_", np.bitwise_or), ("xor", np.bitwise_xor)]
)
def test_logic_on_registers_and_on_masks(rng, name, reference):
    for dtype in (float8_e4m3fn, BF16, np.int32, np.uint64):
        (a, b), (bits, active) = registers(rng, dtype, 2), random_mask(rng, dtype)
        expected = reference(a.view(np.uint8), b.view(np.uint8)).view(dtype)
        same_bits(run(name, a, b, bits, gives=dtype), zeroed(active, expected))
    a, b, bits = registers(rng, bool, 3)
    same_bits(run(name, a, b, bits, gives=bool), reference(a, b) & bits)


def test_not_select_and_move_on_masks(rng):
    a, b, bits = registers(rng, bool, 3)
    same_bits(run("not_", a, bits, gives=bool), ~a & bits)
    same_bits(run("select", a, b, bits, gives=bool), np.where(bits, a, b))
    same_bits(run("move", a, bits, gives=bool, into=[b]), a & bits)
    same_bits(run("move", a, gives=bool), a)


@pytest.mark.parametrize("name", ["eq", "ne", "lt", "le", "gt", "ge"])
@pytest.mark.parametrize("dtype", [np.int8, BF16, F32, np.uint64])
def test_comparisons(rng, name, dtype):
    a, b = (rng.integers(-2, 3, (ROWS, lanes(dtype))).astype(dtype) for _ in range(2))
    if dtype is F32:
        a[:, ::7] = np.nan
    bits, active = random_mask(rng, dtype)
    for other in (b, 1):
        expected = np.zeros_like(bits)
        expected[:, :: a.itemsize] = getattr(operator, name)(a, other) & active
        same_bits(run(name, a, other, bits, gives=bool), expected)


def test_cmp_dtype_reads_both_registers_as_that_type(rng):
    (a,), (b,) = registers(rng, np.int16, 1), registers(rng, np.uint32, 1)
    same_bits(run("lt", a, b, every_lane(), gives=bool, cmp_dtype=pl.DT_UINT8), a.view(np.uint8) < b.view(np.uint8))


@pytest.mark.parametrize(("dtype", "other"), [(np.uint8, np.int8), (np.uint16, BF16), (F32, F32), (np.int64, np.int64)])
def test_select(rng, dtype, other):
    (a,), (b,), (bits, active) = registers(rng, dtype, 1), registers(rng, other, 1), random_mask(rng, dtype)
    same_bits(run("select", a[:1], b, bits, gives=dtype), np.where(active, a[:1], b.view(dtype)))


@pytest.mark.parametrize("dtype", [np.int8, BF16, F32, np.int64])
def test_full_and_move(rng, dtype):
    (old, a), (bits, active) = registers(rng, dtype, 2), random_mask(rng, dtype)
    fives = np.full_like(a, -5)
    same_bits(run("full", -5, gives=dtype, dtype=DTYPES[a.dtype]), fives[:1])
    same_bits(run("full", -5, bits, gives=dtype, into=[old]), zeroed(active, fives))
    same_bits(run("full", -5, bits, gives=dtype, into=[old], mode=MERGING), np.where(active, fives, old))
    same_bits(run("full", a, bits, gives=dtype), zeroed(active, a[:, :1]))
    last = run("full", a, bits, gives=dtype, into=[old], mode=MERGING, pos=pl.DuplicatePos.HIGHEST)
    same_bits(last, np.where(active, a[:, -1:], old))
    same_bits(run("move", a, bits, gives=dtype, into=[old]), np.where(active, a, old))
    same_bits(run("move", a, gives=dtype, into=[old]), a)


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, F16, F32, np.int64])
def test_arange(dtype):
    expected, declared = (100 + np.arange(lanes(dtype))).astype(dtype), DTYPES[np.dtype(dtype)]
    same_bits(run("arange", 100, gives=dtype, dtype=declared), expected)
    falling = run("arange", 100, gives=dtype, dtype=declared, index_order=pl.IndexOrder.DECREASE_ORDER)
    same_bits(falling, expected[::-1].copy())


@pytest.mark.parametrize("pair", [(np.nan, -np.nan), (np.float32(0), np.float32(-0.0))])
def test_calls_that_differ_only_in_a_sign_bit_are_recorded_apart(pair):
    @pl.vector_function
    def fill(tile, value):
        vf.store_align(tile, vf.full(value, dtype=pl.DT_FP32), vf.create_mask(dtype=pl.DT_FP32))

    def both(first, second):
        fill(first, pair[0])
        fill(second, pair[1])

    first, second = np.ones((2, 64), np.float32)
    on_tiles(both, first, second)
    assert not np.signbit(first).any() and np.signbit(second).all()
