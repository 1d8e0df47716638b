import numpy as np
import pytest
from harness import DTYPES, junk, on_tiles, random_array, refused
from ml_dtypes import bfloat16, float4_e2m1fn, float8_e4m3fn, float8_e5m2

from hwmodel import pl
from hwmodel.isa.tile.casts import TARGETS

Mode = pl.RoundMode


def cast(values, source, target, **mode):
    padded = np.zeros((1, 32), source)
    padded[0, : len(values)] = values
    out = junk(padded.shape, target)
    on_tiles(lambda result, src: pl.cast(result, src, **mode), out, padded)
    return out[0, : len(values)].tolist()


@pytest.mark.parametrize(("source", "target"), [(source, target) for source in TARGETS for target in TARGETS[source]])
def test_every_pair_keeps_what_both_types_hold(source, target):
    """The types that NumPy lacks are seen through a cast from, or back to, their partner."""
    numpy = {dtype: array_type for array_type, dtype in DTYPES.items()}
    first, last = (dtype if dtype in numpy else TARGETS[dtype][0] for dtype in (source, target))
    values = np.random.default_rng(1).integers(0, 2, (3, 192))
    out = junk(values.shape, numpy[last])

    def body(result, src):
        for address, dtype in ((0x8000, source), (0xC000, target)):
            if dtype not in numpy:
                between = pl.make_tile(pl.TileType(values.shape, dtype), addr=address)
                pl.cast(between, src)
                src = between
        pl.cast(result, src)

    on_tiles(body, out, values.astype(numpy[first]))
    np.testing.assert_array_equal(out.astype(int), values)


@pytest.mark.parametrize("target", [np.int32, np.float32])
@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        (Mode.CAST_RINT, [-2, -2, 0, 0, 2, 2, 3]),
        (Mode.CAST_ROUND, [-3, -2, 0, 1, 2, 3, 3]),
        (Mode.CAST_FLOOR, [-3, -2, -1, 0, 1, 2, 2]),
        (Mode.CAST_CEIL, [-2, -1, 0, 1, 2, 3, 3]),
        (Mode.CAST_TRUNC, [-2, -1, 0, 0, 1, 2, 2]),
    ],
)
def test_rounding_to_whole_numbers(mode, expected, target):
    assert cast([-2.5, -1.5, -0.25, 0.5, 1.5, 2.5, 2.75], np.float32, target, mode=mode) == expected


def test_rounding_between_floats():
    values = [2049, 2051, 2048.5]  # fp16 has the even numbers here
    assert cast(values, np.float32, np.float16) == [2050, 2052, 2048]
    assert cast(values, np.float32, np.float16, mode=Mode.CAST_RINT) == [2048, 2052, 2048]
    assert cast(values, np.float32, np.float16, mode=Mode.CAST_ODD) == [2050, 2050, 2050]


def test_no_mode_truncates_to_integers_and_else_rounds_to_even():
    assert cast([1.9, -1.9], np.float32, np.int32, mode=Mode.CAST_NONE) == [1, -1]
    assert cast([2049, 2051], np.float32, np.float16, mode=Mode.CAST_NONE) == [2048, 2052]


@pytest.mark.parametrize("target", [float8_e4m3fn, float8_e5m2])
def test_fp8_rounds_to_even_under_the_default_mode(target):
    values = np.arange(32, dtype=np.float32) / 2 + 8
    assert cast(values, np.float32, target) == values.astype(target).tolist()


def test_fp4_packs_two_to_a_byte():
    values = random_array(np.random.default_rng(2), (2, 64), bfloat16)
    out = junk((2, 32), np.uint8)

    def body(result, src):
        packed = pl.make_tile(pl.TileType([2, 64], pl.DT_FP4E2M1), addr=result.address)
        pl.cast(packed, src, mode=Mode.CAST_RINT)

    on_tiles(body, out, values)
    codes = values.astype(np.float32).astype(float4_e2m1fn).view(np.uint8)
    np.testing.assert_array_equal(out, codes[:, ::2] | codes[:, 1::2] << 4)


def test_overflow_depends_on_the_pair():
    assert cast([1e10, -1e10], np.float32, np.int32) == [2**31 - 1, -(2**31)]
    assert cast([300, -1], np.int32, np.uint8) == [255, 0]
    assert cast([65537], np.int32, np.int16) == [1]
    assert cast([257], np.float16, np.uint8) == [1]
    assert cast([1e10], bfloat16, np.float16) == [65504]
    assert cast([1e10], np.float32, np.float16) == [np.inf]


def test_quant_and_dequant_have_a_scale_and_an_offset_for_each_row():
    rng = np.random.default_rng(3)
    x = (rng.integers(-400, 400, (8, 96)) / 4).astype(np.float32)
    scale, offset = (rng.integers(1, high, (8, 1)).astype(np.float32) for high in (4, 200))
    signed, unsigned, back = junk(x.shape, np.int8), junk(x.shape, np.uint8), junk(x.shape, np.float32)

    def body(sym, asym, restored, src, scales, offsets):
        pl.quant(sym, src, scales)
        pl.quant(asym, src, scales, mode=pl.QuantMode.ASYM, offset=offsets)
        pl.dequant(restored, sym, scales, offsets)

    on_tiles(body, signed, unsigned, back, x, scale, offset)
    np.testing.assert_array_equal(signed, np.rint(x * scale).clip(-128, 127))
    np.testing.assert_array_equal(unsigned, np.rint(x * scale + offset).clip(0, 255))
    np.testing.assert_array_equal(back, (signed - offset) * scale)


def tiles():
    return [np.ones((8, 32), dtype) for dtype in (np.float32, np.int8, float8_e5m2)] + [np.ones((8, 1), np.float32)]


def test_an_offset_without_effect_is_a_warning():
    launch = on_tiles(lambda f, i, e, col: pl.quant(i, f, col, offset=col), *tiles())
    assert ["no effect in the mode SYM" in finding.message for finding in launch.findings] == [True]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda f, i, e, col: pl.cast(i, f), "the result of cast from DT_FP32 is DT_INT8, but must be one of"),
        (lambda f, i, e, col: pl.cast(f, f, mode="rint"), "the mode of cast must be a RoundMode"),
        (lambda f, i, e, col: pl.cast(f, f, mode=Mode.CAST_ODD), "rounds to odd only from DT_FP32 to DT_FP16"),
        (lambda f, i, e, col: pl.cast(e, f, mode=Mode.CAST_FLOOR), "its mode cannot be CAST_FLOOR"),
        (lambda f, i, e, col: pl.quant(i, f, col, mode=pl.QuantMode.ASYM), "needs an offset"),
        (lambda f, i, e, col: pl.quant(i, f, col, mode=pl.QuantMode.ASYM, offset=col), "must be DT_UINT8"),
        (lambda f, i, e, col: pl.quant(i, f, f), r"the scale of quant must be a \[8, 1\] tile"),
        (lambda f, i, e, col: pl.quant(i, i, col), "the source of quant is DT_INT8"),
        (lambda f, i, e, col: pl.dequant(f, f, col, col), "the source of dequant is DT_FP32"),
    ],
)
def test_broken_rules_are_named(body, message):
    with refused("invalid-argument", message, "lambda f, i, e, col"):
        on_tiles(body, *tiles())
