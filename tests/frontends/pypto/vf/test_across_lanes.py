"""Reductions, counts, rearrangements and the making of masks, against NumPy."""

import numpy as np
import pytest
from harness import DTYPES, random_array
from register_harness import ROWS, every_lane, lanes, random_mask, run, same_bits

from hwmodel import pl

F32, F16 = np.float32, np.float16


@pytest.fixture
def rng():
    return np.random.default_rng(11)


def padded(values, dtype):
    return np.pad(values.astype(dtype), [(0, 0), (0, lanes(dtype) - values.shape[1])])


def whole_numbers(rng, dtype):
    """Their sums are exact in any order."""
    return rng.integers(1, 16, (ROWS, lanes(dtype))).astype(dtype)


@pytest.mark.parametrize("dtype", [np.int16, F16, np.uint32, F32, np.int64])
def test_sums(rng, dtype):
    a, (bits, active) = whole_numbers(rng, dtype), random_mask(rng, dtype)

    def sums(groups):
        return padded((a * active).reshape(ROWS, groups, -1).sum(2), dtype)

    same_bits(run("reduce_sum", a, bits, gives=dtype), sums(1))
    if dtype is not np.int64:
        same_bits(run("reduce_sum", a, bits, gives=dtype, datablock=True), sums(8))
    if dtype in (F16, F32):
        same_bits(run("pair_reduce_sum", a, bits, gives=dtype), sums(lanes(dtype) // 2))


def test_a_sum_is_a_tree_in_fp32():
    a = padded(np.array([[2**24, 1, 1, 1]]), F32)
    assert run("reduce_sum", a, every_lane(), gives=F32)[0, 0] == 2**24 + 2
    a = padded(np.array([[2048, 1, 1, 0]]), F16)
    assert run("reduce_sum", a, every_lane(), gives=F16)[0, 0] == 2050


def test_16_bit_integers_can_be_summed_into_32_bits():
    a = np.full((1, 128), -30000, np.int16)
    result = run("reduce_sum", a, every_lane(), gives=np.int32, datablock=True, dtype=pl.DT_INT32)
    same_bits(result, padded(np.full((1, 8), -480000), np.int32))


@pytest.mark.parametrize("dtype", [np.int16, F16, np.uint32, F32, np.int64])
@pytest.mark.parametrize("name", ["max", "min"])
def test_extremes(rng, name, dtype):
    a, (bits, active) = whole_numbers(rng, dtype), random_mask(rng, dtype)
    hidden = np.ma.array(a, mask=~active, dtype=float)
    expected = padded(getattr(hidden, name)(1).data[:, None], dtype)
    expected.view(f"u{a.itemsize}")[:, 1] = getattr(hidden, f"arg{name}")(1)
    same_bits(run(f"reduce_{name}", a, bits, gives=dtype), expected)
    if dtype is not np.int64:
        expected = padded(getattr(hidden.reshape(ROWS, 8, -1), name)(2).data, dtype)
        same_bits(run(f"reduce_{name}", a, bits, gives=dtype, datablock=True), expected)


def test_extremes_of_nothing_of_nan_and_of_zeros():
    assert run("reduce_min", np.zeros((1, 128), np.int16), ~every_lane(), gives=np.int16)[0, 0] == 32767
    a = np.zeros((1, 64), F32)
    a[0, 1::2] = -0.0
    assert np.signbit(
        [run(name, a, every_lane(), gives=F32)[0, 0] for name in ("reduce_max", "reduce_min")]
    ).tolist() == [False, True]
    a[0, [5, 9]] = np.nan
    result = run("reduce_max", a, every_lane(), gives=F32)
    assert np.isnan(result[0, 0]) and result.view(np.uint32)[0, 1] == 5


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.uint32])
def test_unsqueeze_counts_the_active_lanes_below(rng, dtype):
    bits, active = random_mask(rng, dtype)
    expected = np.array([[row[:lane].sum() for lane in range(len(row))] for row in active], dtype)
    same_bits(run("unsqueeze", bits, gives=dtype, dtype=DTYPES[expected.dtype]), expected)


@pytest.mark.parametrize("half", [0, 1])
@pytest.mark.parametrize(("kind", "counts"), [(None, np.less_equal), (pl.HistType.FREQUENCY, np.equal)])
def test_histograms(rng, half, kind, counts):
    a, old = random_array(rng, (ROWS, 256), np.uint8), random_array(rng, (ROWS, 128), np.uint16)
    bits, _ = random_mask(rng, np.uint8, rows=1)
    expected = old + (counts(a[:, :, None], 128 * half + np.arange(128)) & bits[:, :, None]).sum(1, dtype=np.uint16)
    options = {"bin_type": list(pl.BinType)[half], "hist_type": kind}
    same_bits(run("histograms", a, bits, gives=np.uint16, into=[old], **options), expected)


@pytest.mark.parametrize("dtype", [np.int8, F16, F32, np.uint64])
def test_interleaving(rng, dtype):
    a, b = (random_array(rng, (ROWS, lanes(dtype)), dtype) for _ in range(2))
    b[:] = b[0]
    same_bits(np.hstack(run("interleave", a, b[:1], gives=(dtype, dtype))), np.dstack([a, b]).reshape(ROWS, -1))
    same_bits(np.dstack(run("de_interleave", a, b[:1], gives=(dtype, dtype))).reshape(ROWS, -1), np.hstack([a, b]))


@pytest.mark.parametrize(("dtype", "width"), [(pl.DT_UINT8, 1), (pl.DT_FP16, 2), (None, 4)])
def test_masks_interleave_in_groups_of_bits(rng, dtype, width):
    a, b = (random_array(rng, (ROWS, 256), bool) for _ in range(2))
    mixed = run("interleave", a, b, gives=(bool, bool), dtype=dtype)
    expected = np.stack([each.reshape(ROWS, -1, width) for each in (a, b)], 2).reshape(ROWS, -1)
    same_bits(np.hstack(mixed), expected)
    same_bits(np.hstack(run("de_interleave", *mixed, gives=(bool, bool), dtype=dtype)), np.hstack([a, b]))


@pytest.mark.parametrize("part", pl.PackPart)
@pytest.mark.parametrize(("narrow", "wide"), [("i1", "i2"), ("u1", "u2"), ("i2", "i4"), ("u4", "u8"), ("i4", "i8")])
def test_packing(rng, narrow, wide, part):
    a, low = random_array(rng, (ROWS, lanes(wide)), wide), np.dtype("u" + narrow[1])
    halves = [a.astype(low), np.zeros(a.shape, low)]
    expected = np.hstack(halves if part is pl.PackPart.LOWER else halves[::-1])
    same_bits(run("pack", a, gives=low, dtype=DTYPES[low], part=part), expected)
    widened = run("unpack", expected.view(narrow), gives=wide, dtype=DTYPES[a.dtype], part=part)
    same_bits(widened, a.astype(narrow).astype(wide))


def test_packing_masks(rng):
    a = random_array(rng, (ROWS, 256), bool)
    nothing = np.zeros((ROWS, 128), bool)
    same_bits(run("pack", a, gives=bool, part=pl.PackPart.UPPER), np.hstack([nothing, a[:, ::2]]))
    same_bits(run("unpack", a, gives=bool), np.dstack([a[:, :128], nothing]).reshape(ROWS, -1))


@pytest.mark.parametrize(("dtype", "offset"), [(np.uint16, 0), (F16, 15), (np.int32, 31)])
def test_a_mask_from_the_bits_of_a_register(rng, dtype, offset):
    a = random_array(rng, (ROWS, lanes(dtype)), dtype)
    bits = np.unpackbits(a.view(np.uint8), axis=1, bitorder="little").view(bool)
    expected = bits[:, offset * lanes(dtype) :][:, : lanes(dtype)].repeat(a.itemsize, 1)
    same_bits(run("mask_gen_with_reg_tensor", a, gives=bool, offset=offset), expected)


@pytest.mark.parametrize("dtype", [pl.DT_FP8E4M3FN, pl.DT_FP16, pl.DT_FP32, pl.DT_INT64], ids=str)
def test_masks_by_pattern_and_by_count(dtype):
    every = list(range(0, 256, dtype.size))
    patterns = {"ALL": every, "ALLF": [], "VL3": every[:3], "M3": every[::3], "Q": every[: len(every) // 4]}
    for name, expected in patterns.items():
        assert np.flatnonzero(run("create_mask", pl.MaskPattern[name], gives=bool, dtype=dtype)).tolist() == expected
    for count in (0, 5, 1000):
        assert np.flatnonzero(run("update_mask", count, gives=bool, dtype=dtype)).tolist() == every[:count]
