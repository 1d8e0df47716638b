"""Casts between registers: values, places within a lane, masks, rounding and saturation."""

import ml_dtypes
import numpy as np
import pytest
from harness import DTYPES, random_array
from register_harness import ROWS, Coded, every_lane, random_mask, run, same_bits

from hwmodel import pl
from hwmodel.isa.vector.conversions import TARGETS

F32, F16 = np.float32, np.float16
LAYOUTS = list(pl.CastLayout)
# Reference codes come from NumPy, from ml_dtypes, or from the definition of the format.
NUMPY = {dtype: numpy for numpy, dtype in DTYPES.items()} | {
    pl.DT_INT4: ml_dtypes.int4,
    pl.DT_FP4E2M1: ml_dtypes.float4_e2m1fn,
    pl.DT_FP8E8M0: ml_dtypes.float8_e8m0fnu,
}
BY_HAND = {pl.DT_HF8: {1: 0x08, 2: 0x10, 4: 0x20}, pl.DT_FP4E1M2: {0.5: 2, 1: 4, 1.5: 6}}


def codes_of(values, dtype):
    if dtype in BY_HAND:
        return np.vectorize(BY_HAND[dtype].get)(values).astype(np.uint8)
    return values.astype(NUMPY[dtype]).view(dtype.code)


def in_register(codes, dtype):
    return codes[:, ::2] | codes[:, 1::2] << 4 if dtype.bits == 4 else codes


@pytest.mark.parametrize(("source", "target"), [(s, t) for s, targets in TARGETS.items() for t in targets], ids=str)
def test_every_pair_in_every_layout(source, target):
    rng = np.random.default_rng(1)
    choices = [0.5, 1, 1.5] if pl.DT_FP4E1M2 in (source, target) else [1, 2, 4]
    values, (bits, _) = rng.choice(choices, (ROWS, 2048 // source.bits)), random_mask(rng, np.uint8)
    together = 2 if 4 in (source.bits, target.bits) else 1
    places = max(source.bits, target.bits) // min(source.bits, target.bits)
    for place in range(places):
        wide = np.arange(2048 // max(source.bits, target.bits))
        narrow = (wide // together * places + place) * together + wide % together
        read, written = (narrow, wide) if source.bits < target.bits else (wide, narrow)
        active = bits[:, read // together * together * source.bits // 8]
        expected = np.zeros((ROWS, 2048 // target.bits), target.code)
        expected[:, written] = np.where(active, codes_of(values[:, read], target), 0)
        register = Coded(in_register(codes_of(values, source), source), source)
        result = run("astype", register, bits, gives=target.code, dtype=target, layout=LAYOUTS[place])
        same_bits(result, in_register(expected, target))


def cast(values, source, target, **options):
    """The first results, as a list."""
    step = max(np.dtype(source).itemsize // np.dtype(target).itemsize, 1)
    register = np.resize(np.array(values, source), (1, 256 // np.dtype(source).itemsize))
    result = run("astype", register, every_lane(), gives=target, dtype=DTYPES[np.dtype(target)], **options)
    return result[0, ::step][: len(values)].astype(float).tolist()


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        (None, [2, -2, 4, 1]),
        (pl.VFRoundMode.CAST_RINT, [2, -2, 4, 1]),
        (pl.VFRoundMode.CAST_ROUND, [3, -3, 4, 1]),
        (pl.VFRoundMode.CAST_FLOOR, [2, -3, 3, 1]),
        (pl.VFRoundMode.CAST_CEIL, [3, -2, 4, 2]),
        (pl.VFRoundMode.CAST_TRUNC, [2, -2, 3, 1]),
    ],
)
def test_rounding_modes(mode, expected):
    assert cast([2.5, -2.5, 3.5, 1.25], F32, np.int32, round_mode=mode) == expected


def test_rounding_to_odd():
    assert cast([2048.5, 2050.5, 2052], F32, F16, round_mode=pl.VFRoundMode.CAST_ODD) == [2050, 2050, 2052]


def test_hif8_rounds_ties_away_by_default():
    result = run("astype", np.full((1, 64), 1.0625, F32), every_lane(), gives=np.uint8, dtype=pl.DT_HF8)
    assert result[0, 0] == 0x09  # 1.125


def test_saturation_is_the_default_only_from_fp32_to_a_byte():
    on, off = pl.SaturateMode.ON, pl.SaturateMode.OFF
    assert cast([1e6], F32, F16) == [np.inf]
    assert cast([1e6, np.nan], F32, F16, saturate=on) == [65504, 0]
    assert cast([257, -1], np.int32, np.uint8) == [1, 255]
    assert cast([257, -1], np.int32, np.uint8, saturate=on) == [255, 0]
    assert cast([1e6], F32, ml_dtypes.float8_e5m2) == [57344]
    assert cast([1e6], F32, ml_dtypes.float8_e5m2, saturate=off) == [np.inf]


@pytest.mark.parametrize("place", [0, 1])
def test_muls_cast_rounds_ties_away(place):
    a, (bits, active) = np.resize(F32([1024.5, -1024.5, 3]), (ROWS, 64)), random_mask(np.random.default_rng(2), F32)
    expected = np.zeros((ROWS, 128), F16)
    expected[:, place::2] = np.where(active, np.resize([2050, -2050, 6], a.shape), 0)
    same_bits(run("muls_cast", a, 2.0, bits, gives=F16, dtype=pl.DT_FP16, layout=LAYOUTS[place]), expected)


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("dtype", [F16, F32])
def test_exp_sub(dtype, place):
    rng = np.random.default_rng(3)
    bits, active = random_mask(rng, dtype)
    a, b = (random_array(rng, active.shape, dtype) for _ in range(2))
    expected = np.where(active, np.exp(a.astype(float) - b[:1]), 0)
    result = run("exp_sub", a, b[:1], bits, gives=F32, dtype=pl.DT_FP32, layout=LAYOUTS[place])
    np.testing.assert_allclose(result, expected[:, place::2] if dtype is F16 else expected, rtol=1e-6)


@pytest.mark.parametrize("dtype", [F16, ml_dtypes.bfloat16, F32])
def test_truncate(dtype):
    rng = np.random.default_rng(4)
    bits, active = random_mask(rng, dtype)
    a = rng.uniform(-9, 9, active.shape).astype(dtype)
    for mode, reference in [(None, np.trunc), (pl.VFRoundMode.CAST_FLOOR, np.floor)]:
        same_bits(run("truncate", a, bits, gives=dtype, round_mode=mode), np.where(active, reference(a), dtype(0)))


def test_bit_cast():
    a = random_array(np.random.default_rng(5), (ROWS, 64), F32)
    same_bits(run("bit_cast", a, gives=np.int32, dtype=pl.DT_INT32), a.view(np.int32))
