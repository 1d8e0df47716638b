"""Casts against gfloat, ml_dtypes, en-dtypes and exact arithmetic: every code up to 16 bits, samples above."""

import bisect
import itertools
import math
import pickle
from fractions import Fraction

import en_dtypes
import gfloat
import ml_dtypes
import numpy as np
import pytest
from gfloat import formats

from hwmodel.base import dtypes as dt
from hwmodel.base.dtypes import Rounding, convert
from hwmodel.base.findings import Fault

pytestmark = pytest.mark.filterwarnings("error")

FLOATS = {
    dt.FP4E1M2: en_dtypes.float4_e1m2,
    dt.FP4E2M1: ml_dtypes.float4_e2m1fn,
    dt.FP8E4M3FN: ml_dtypes.float8_e4m3fn,
    dt.FP8E5M2: ml_dtypes.float8_e5m2,
    dt.FP8E8M0: ml_dtypes.float8_e8m0fnu,
    dt.HF8: en_dtypes.hifloat8,
    dt.FP16: np.float16,
    dt.BF16: ml_dtypes.bfloat16,
    dt.FP32: np.float32,
}
INTEGERS = {dt.INT4: ml_dtypes.int4, dt.UINT4: ml_dtypes.uint4} | {
    getattr(dt, f"{kind}{bits}".upper()): np.dtype(f"{kind}{bits}")
    for kind in ("int", "uint")
    for bits in (8, 16, 32, 64)
}
LIBRARY_TYPES = FLOATS | INTEGERS
GFLOAT_FORMATS = {
    dt.FP4E2M1: formats.format_info_ocp_e2m1,
    dt.FP8E4M3FN: formats.format_info_ocp_e4m3,
    dt.FP8E5M2: formats.format_info_ocp_e5m2,
    dt.FP16: formats.format_info_binary16,
    dt.BF16: formats.format_info_bfloat16,
    dt.FP32: formats.format_info_binary32,
}
GFLOAT_MODES = {
    Rounding.RINT: gfloat.RoundMode.TiesToEven,
    Rounding.ROUND: gfloat.RoundMode.TiesToAway,
    Rounding.FLOOR: gfloat.RoundMode.TowardNegative,
    Rounding.CEIL: gfloat.RoundMode.TowardPositive,
    Rounding.TRUNC: gfloat.RoundMode.TowardZero,
}
EXACT_MODES = {
    Rounding.RINT: round,
    Rounding.ROUND: lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2)),
    Rounding.FLOOR: math.floor,
    Rounding.CEIL: math.ceil,
    Rounding.TRUNC: math.trunc,
    Rounding.ODD: lambda x: int(x) if x == int(x) else math.floor(x) | 1,
}
NARROW_SOURCES = [dtype for dtype in LIBRARY_TYPES if dtype.bits <= 32]  # fp64 holds their values


def codes_of(dtype, samples=20_000):
    """Every code, or random ones cut at a random bit and nudged, so that ties and their neighbours are common."""
    if dtype.bits <= 16:
        return np.arange(1 << dtype.bits, dtype=dtype.code)
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 1 << dtype.bits, samples, dtype=dtype.code)
    cut, shrink = rng.integers(0, dtype.bits, (2, samples), dtype=dtype.code)
    codes = codes >> cut << cut
    if not dtype.is_float:
        codes[::2] = (codes.view(LIBRARY_TYPES[dtype]) >> shrink.astype(LIBRARY_TYPES[dtype]))[::2].view(dtype.code)
    edges = [0, dtype.lowest, dtype.highest]
    if dtype.is_float:
        edges += [-0.0, np.inf, -np.inf, np.nan, 65520, 464, 61440, 40960, 2.0**-25, 2.0**31, -(2.0**63), 2.0**64]
    codes = np.concatenate([codes, np.array(edges, LIBRARY_TYPES[dtype]).view(dtype.code)])
    return np.concatenate([codes, codes + 1, codes - 1])


@np.errstate(all="ignore")
def values_of(codes, dtype):
    values = codes.view(LIBRARY_TYPES[dtype])
    if dtype.is_float:
        return values.astype(np.float32).astype(np.float64)
    return values.astype(np.int8) if dtype.bits == 4 else values


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected)
    numbers = ~np.isnan(expected)
    np.testing.assert_array_equal(np.signbit(actual[numbers]), np.signbit(expected[numbers]))


def saturates(source, target, asked):
    return target.bits == 4 or not source.is_float or (asked and source.highest > target.highest)


@np.errstate(all="ignore")
def gfloat_round(values, target, rounding, saturate):
    values = np.where(np.isnan(values) & saturate, 0.0, values)
    return gfloat.round_ndarray(GFLOAT_FORMATS[target], values, GFLOAT_MODES[rounding], saturate)


@pytest.mark.parametrize("dtype", LIBRARY_TYPES, ids=repr)
def test_decode_and_encode_agree_with_the_libraries(dtype):
    codes = codes_of(dtype)
    values, expected = dtype.decode(codes), values_of(codes, dtype)
    assert values.dtype == dtype.arithmetic
    with np.errstate(invalid="ignore"):
        assert_same(values.astype(expected.dtype), expected)
    finite = np.isfinite(expected)
    np.testing.assert_array_equal(dtype.encode(values)[finite], codes[finite])
    assert (dtype.lowest, dtype.highest) == (expected[finite].min(), expected[finite].max())
    assert pickle.loads(pickle.dumps(dtype)) is dtype


@pytest.mark.parametrize("target", GFLOAT_FORMATS, ids=repr)
@pytest.mark.parametrize("source", NARROW_SOURCES, ids=repr)
def test_casts_to_floats_agree_with_gfloat(source, target):
    codes = codes_of(source)
    values = values_of(codes, source).astype(np.float64)
    for rounding, asked in itertools.product(GFLOAT_MODES, (False, True)):
        expected = gfloat_round(values, target, rounding, saturates(source, target, asked))
        assert_same(values_of(convert(codes, source, target, rounding, asked), target), expected)


@pytest.mark.parametrize("target", [dt.FP16, dt.BF16, dt.FP8E4M3FN, dt.FP8E5M2], ids=repr)
@pytest.mark.parametrize("size", [500, None])
def test_encode_agrees_with_the_libraries(target, size):
    values = codes_of(dt.FP32).view(np.float32)[:size]
    with np.errstate(all="ignore"):
        expected = values.astype(FLOATS[target]).view(target.code)
    assert_same(values_of(target.encode(values), target), values_of(expected, target))


@pytest.mark.parametrize("target", [dt.FP16, dt.BF16, dt.FP8E4M3FN, dt.FP8E5M2, dt.FP4E2M1], ids=repr)
def test_encode_rounds_fp64_once(target):
    one = target.encode(1.0)
    tie = (1 + float(target.decode(np.asarray(one + 1)))) / 2
    assert target.encode([tie, tie + 2**-40]).tolist() == [one, one + 1]


@pytest.mark.parametrize("target", [dt.FP16, dt.BF16, dt.FP8E5M2], ids=repr)
def test_odd_takes_the_odd_neighbour(target):
    codes = codes_of(dt.FP32)
    values = values_of(codes, dt.FP32)
    down, up = (gfloat_round(values, target, rounding, False) for rounding in (Rounding.FLOOR, Rounding.CEIL))
    with np.errstate(all="ignore"):
        down_is_odd = down.astype(FLOATS[target]).view(target.code) & 1
    assert_same(values_of(convert(codes, dt.FP32, target, Rounding.ODD), target), np.where(down_is_odd, down, up))


@pytest.mark.parametrize("source", NARROW_SOURCES, ids=repr)
@pytest.mark.parametrize(("target", "rounding"), [(dt.HF8, Rounding.ROUND), (dt.FP4E1M2, Rounding.RINT)], ids=str)
def test_casts_agree_with_en_dtypes(source, target, rounding):
    codes = codes_of(source)
    for asked in (False, True):
        values = values_of(codes, source).astype(np.float64)
        if saturates(source, target, asked):
            values = np.clip(np.where(np.isnan(values), 0, values), target.lowest, target.highest)
        with np.errstate(all="ignore"):
            expected = values.astype(np.float32).astype(FLOATS[target]).view(np.uint8)
        np.testing.assert_array_equal(convert(codes, source, target, rounding, asked), expected)


@pytest.mark.parametrize("source", [dt.FP16, dt.BF16, dt.FP32], ids=repr)
@pytest.mark.parametrize("target", [dt.HF8, dt.FP4E1M2, dt.FP8E8M0], ids=repr)
def test_modes_pick_the_right_neighbour_in_formats_that_gfloat_lacks(source, target):
    grid = values_of(codes_of(target), target)
    grid = np.unique(grid[np.isfinite(grid)])
    codes = codes_of(source)
    codes = codes[(values_of(codes, source) >= grid[0]) & (values_of(codes, source) <= grid[-1])]
    values = values_of(codes, source)
    down, up = grid[np.searchsorted(grid, values, "right") - 1], grid[np.searchsorted(grid, values)]
    middle = (down + up) / 2
    for rounding, take_up in {
        Rounding.FLOOR: False,
        Rounding.CEIL: True,
        Rounding.TRUNC: values < 0,
        Rounding.ROUND: np.where(values < 0, values > middle, values >= middle),
    }.items():
        actual = values_of(convert(codes, source, target, rounding), target)
        np.testing.assert_array_equal(actual, np.where(take_up, up, down))


@pytest.mark.parametrize("saturate", [False, True])
def test_e8m0_drops_the_sign_clamps_and_keeps_nan(saturate):
    codes = dt.BF16.encode([0, -4, 3, dt.BF16.highest, np.inf, -np.inf, np.nan])
    assert convert(codes, dt.BF16, dt.FP8E8M0, saturate=saturate).tolist() == [0, 129, 129, 254, 254, 254, 255]


@pytest.mark.parametrize("source", [dt.INT64, dt.UINT64], ids=repr)
@pytest.mark.parametrize(("target", "precision"), [(dt.FP32, 24), (dt.BF16, 8)], ids=str)
def test_64_bit_integers_round_once(source, target, precision):
    codes = codes_of(source, 500)
    for rounding, exact in EXACT_MODES.items():
        values = values_of(codes, source).tolist()
        steps = [1 << max(value.bit_length() - precision, 0) for value in values]
        expected = [exact(Fraction(value, step)) * step for value, step in zip(values, steps, strict=True)]
        assert values_of(convert(codes, source, target, rounding), target).tolist() == expected


def fit(whole, target, saturate):
    """The codes of an object array of Python integers."""
    return ((np.clip(whole, target.lowest, target.highest) if saturate else whole) % (1 << target.bits)).astype(
        np.uint64
    )


@pytest.mark.parametrize("rounding", EXACT_MODES)
@pytest.mark.parametrize("source", FLOATS, ids=repr)
def test_floats_to_integers_agree_with_exact_arithmetic(source, rounding):
    codes = codes_of(source, 3000)
    values = values_of(codes, source)
    finite = np.isfinite(values)
    whole = np.array([EXACT_MODES[rounding](Fraction(value)) for value in values[finite]], object)
    assert dt.round_to_integer(source.decode(codes), rounding)[finite].tolist() == whole.tolist()
    distinct, places = np.unique(whole, return_inverse=True)
    for target, saturate in itertools.product(INTEGERS, (False, True)):
        actual = convert(codes, source, target, rounding, saturate)
        np.testing.assert_array_equal(actual[finite], fit(distinct, target, saturate)[places])
        extremes = [0 if math.isnan(v) else target.highest if v > 0 else target.lowest for v in values[~finite]]
        assert values_of(actual, target)[~finite].tolist() == extremes


def test_floats_within_an_integer_range_convert_exactly():
    values = [-(2.0**31), -1.5, 2.5, 2.0**31 - 128]
    assert dt.INT32.decode(convert(dt.FP32.encode(values), dt.FP32, dt.INT32)).tolist() == [round(v) for v in values]
    assert convert(dt.FP32.encode([2.0**63]), dt.FP32, dt.INT64, saturate=True) == 2**63 - 1
    assert convert(dt.FP32.encode([2.0**63]), dt.FP32, dt.UINT64) == 2**63


@pytest.mark.parametrize("source", INTEGERS, ids=repr)
def test_integers_wrap_or_clamp(source):
    codes = codes_of(source, 1000)
    values = values_of(codes, source).astype(object)
    for target, saturate in itertools.product(INTEGERS, (False, True)):
        expected = fit(values, target, saturate or target.bits > source.bits)
        np.testing.assert_array_equal(convert(codes, source, target, saturate=saturate), expected)


def test_bool_is_zero_or_one():
    assert convert(dt.FP32.encode([0, -0.0, 0.25, np.nan]), dt.FP32, dt.BOOL).tolist() == [0, 0, 1, 1]
    assert convert(dt.INT32.encode([0, 256]), dt.INT32, dt.BOOL).tolist() == [0, 1]
    assert dt.FP16.decode(convert(dt.BOOL.encode([False, True]), dt.BOOL, dt.FP16)).tolist() == [0, 1]


@pytest.mark.parametrize("source", [dt.FP16, dt.FP32], ids=repr)
def test_hybrid_compares_the_dropped_bits_with_the_lowest_bits(source):
    grid = np.unique(values_of(np.arange(128, dtype=np.uint8), dt.HF8)).tolist()
    grid[-1] = 49152.0  # the number whose code is infinity
    width = 14 if source is dt.FP32 else 2

    def expected(code, value):
        magnitude = abs(value)
        if not 2**-23 <= magnitude < grid[-1]:
            return 0 if magnitude < 1 else value * math.inf
        place = bisect.bisect_right(grid, magnitude)
        down, up = grid[place - 1 : place + 1]
        dropped = int((magnitude - down) / (up - down) * 2**width)
        threshold = code % 2**14 if source is dt.FP32 else 2 * (code % 2) + 1
        chosen = up if dropped >= (2 ** (width - 1) if 1 / 8 <= magnitude < 16 else threshold) else down
        return math.copysign(math.inf if chosen == grid[-1] else chosen, value)

    codes = codes_of(source)
    actual = values_of(convert(codes, source, dt.HF8, Rounding.HYBRID), dt.HF8)
    np.testing.assert_array_equal(actual, list(map(expected, codes.tolist(), values_of(codes, source).tolist())))


def test_hybrid_is_refused_elsewhere():
    with pytest.raises(Fault, match="HYBRID .* not from DT_FP32 to DT_FP16"):
        convert(dt.FP32.encode([1]), dt.FP32, dt.FP16, Rounding.HYBRID)
    with pytest.raises(Fault, match="HYBRID"):
        dt.round_to_integer([1.5], Rounding.HYBRID)


@pytest.mark.parametrize("source", [*LIBRARY_TYPES, dt.BOOL], ids=repr)
def test_every_pair_keeps_the_shape_and_leaves_its_input_alone(source):
    block = source.encode(np.arange(24).reshape(4, 6) - 5)
    block.flags.writeable = False
    for target in [*LIBRARY_TYPES, dt.BOOL]:
        whole = convert(block, source, target, Rounding.ROUND)
        for index in (np.s_[::-1, ::2], np.s_[:0], np.s_[0, 1, ...]):
            part = convert(block[index], source, target, Rounding.ROUND)
            assert isinstance(part, np.ndarray)
            np.testing.assert_array_equal(part, whole[index].astype(target.code), strict=True)


def test_four_bit_codes_pack_low_nibble_first():
    codes = dt.INT4.encode([[1, -2, 7, -8]])
    assert dt.pack(codes).tolist() == [[0xE1, 0x87]]
    np.testing.assert_array_equal(dt.unpack(dt.pack(codes)), codes, strict=True)
    with pytest.raises(Fault, match="pairs"):
        dt.pack(codes[:, :3])
