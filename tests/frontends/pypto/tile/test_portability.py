"""Tile operations that run here as the manual says, but not with the vendor's compiler or its tile library."""

import numpy as np
import pytest
from harness import in_section, junk, on_tiles, random_array, refused, source_of

from hwmodel import pl

F16, F32, I8, I32, U8, U16, U32 = np.float16, np.float32, np.int8, np.int32, np.uint8, np.uint16, np.uint32
SHAPE = (8, 64)
ASYM = pl.QuantMode.ASYM


def zeros(*kinds):
    """An array for each dtype, or each pair of a dtype and a shape."""
    return [np.zeros(*(kind[::-1] if isinstance(kind, tuple) else (SHAPE, kind))) for kind in kinds]


def named(body, *arrays):
    return [finding for finding in on_tiles(body, *arrays).findings if finding.kind == "not-portable"]


def narrowed(tile, rows, cols):
    pl.set_validshape(tile, [rows, cols])
    return tile


COLUMN, ROW, BINS = (F32, (8, 1)), (F32, (1, 64)), (U32, (8, 256))
NOT_PORTABLE = [
    ("a scalar as the second", lambda o, a: pl.rem(o, a, 3.0), [F32, F32]),
    ("rem is emitted without the tmp", lambda o, a: pl.rem(o, a, a), [F32, F32]),
    ("rems is emitted without the tmp", lambda o, a: pl.rems(o, a, 3.0), [F32, F32]),
    ("no addc", lambda o, a: pl.addc(o, a, a, a), [F32, F32]),
    ("from DT_FP16 to DT_FP16", lambda o, a: pl.add_relu_cast(o, a, a, pl.DT_FP16), [F16, F16]),
    ("whole numbers", lambda o, a: pl.mul_cast(o, a, a, pl.DT_FP32), [F32, F32]),
    ("row of DT_UINT16", lambda o, a: pl.maximum(o, a, a, dim=0), [(U16, (8, 1)), U16]),
    ("row of DT_UINT32", lambda o, a: pl.minimum(o, a, a, dim=0), [(U32, (8, 1)), U32]),
    ("broadcasts the source", lambda o, a, c: pl.expand_sub(narrowed(o, 4, 64), a, c), [F32, F32, COLUMN]),
    ("broadcasts the source", lambda o, a, r: pl.expand_mul(narrowed(o, 8, 9), a, r, dim=1), [F32, F32, ROW]),
    ("offset is not read", lambda o, a, c: pl.quant(o, a, c, mode=ASYM, offset=c), [U8, F32, COLUMN]),
    ("the scale and the offset", lambda o, a, c, w: pl.dequant(o, a, c, w), [F32, I8, COLUMN, F32]),
    ("the result and the operands", lambda o, m, a: pl.select(o, m, o, a, a), [F32, U8, (F32, (8, 128))]),
    ("without a tmp", lambda o, a, i: pl.gather(o, a, i), [F32, F32, I32]),
    ("even 0", lambda o, a, i, t: pl.gather(o, a, i, t, cmp_mode=0), [F32, F32, I32, I32]),
    ("drops the offset", lambda o, a, i, t: pl.gather(o, a, i, t, offset=1), [F32, F32, I32, I32]),
    ("as 32-bit ones", lambda o, a, i, t: pl.gather(o, a, i, t), [F32, F32, U16, U16]),
    ("as 16-bit ones", lambda o, a, i, t: pl.gather(o, a, i, t), [U8, U8, I32, I32]),
    ("without cmp_mode", lambda o, a, k, n, t: pl.gather(o, a, k, n, t), [U32, U32, U32, U32, U32]),
    ("only the result's 2", lambda o, a, i: pl.sort32(narrowed(o, 2, 128), a, i), [(F32, (8, 128)), F32, U32]),
    ("[8, 1] tile of DT_UINT8", lambda o, a, i: pl.histogram(o, a, i, is_msb=True), [BINS, U16, U8]),
    ("[3, 64] tile of DT_UINT8", lambda o, a, i: pl.histogram(o, a, i, is_msb=True), [BINS, U32, U32]),
    ("[3, 64] tile of DT_UINT8", lambda o, a, i: pl.histogram(o, a, i, is_msb=False), [BINS, U32, U8]),
]
PORTABLE = [
    (lambda o, a: pl.mul_cast(o, a, a, pl.DT_FP32, mode=pl.RoundMode.CAST_ODD), [F32, F16]),
    (lambda o, a: pl.maximum(o, a, a, dim=1), [(U16, (1, 64)), U16]),
    (lambda o, a, c: pl.expand_sub(narrowed(o, 4, 9), narrowed(a, 4, 9), c), [F32, F32, COLUMN]),
    (lambda o, a: pl.expand_sub(o, a, o, dim=1), [ROW, F32]),
    (lambda o, m, a, t: pl.select(o, m, a, a, t), [F32, U8, F32, (U8, (1, 32))]),
    (lambda o, a, i, t: pl.gather(o, a, i, t), [F16, F16, I32, I32]),
    (lambda o, a, i: pl.histogram(o, a, i, is_msb=True), [BINS, U32, U8]),
    (lambda o, a: pl.add(narrowed(o, 4, 9), a, a), [F32, F32]),
]
ASSERTED = [
    (lambda o, a: pl.add(narrowed(o, 4, 64), o, a), [F32, F32]),
    (lambda o, a: pl.add(narrowed(o, 4, 64), a, 1.0), [F32, F32]),
    (lambda o, a: pl.mul(narrowed(o, 8, 9), a, 1.0), [F32, F32]),
    (lambda o, a: pl.exp(o, narrowed(a, 8, 9)), [F32, F32]),
    (lambda o, a: pl.axpy(o, a, 1.0), [F32, (F32, (8, 128))]),
    (lambda o, a: pl.add_relu(narrowed(o, 4, 64), a, a), [F32, F32]),
    (lambda o, a: pl.sum(o, narrowed(a, 4, 64), a), [COLUMN, F32]),
    (lambda o, a: pl.sum(o, narrowed(a, 8, 9), a, dim=1), [ROW, F32]),
    (lambda o, a: pl.sum(o, narrowed(a, 8, 0), a), [COLUMN, F32]),
    (lambda o, c: pl.expand_sub(narrowed(o, 4, 64), o, c), [F32, COLUMN]),
    (lambda o, c: pl.row_expand(narrowed(o, 4, 64), c), [F32, COLUMN]),
    (lambda o, a: pl.gt(o, narrowed(a, 4, 64), 0.0), [U8, F32]),
    (lambda o, m, a: pl.select(narrowed(o, 4, 64), m, a, 0.0, a), [F32, U8, F32]),
]


@pytest.mark.parametrize(("words", "body", "kinds"), NOT_PORTABLE)
def test_a_difference_is_named_at_its_line_with_a_fix(words, body, kinds):
    (finding,) = named(body, *zeros(*kinds))
    assert words in finding.message and "\n  Fix: " in finding.message
    assert finding.severity == "warning" and words in source_of(finding.lines[0])


@pytest.mark.parametrize(("body", "kinds"), PORTABLE)
def test_its_portable_neighbour_is_not(body, kinds):
    assert not named(body, *zeros(*kinds))


@pytest.mark.parametrize(("operation", "kinds"), ASSERTED)
def test_valid_shapes_must_agree_only_in_a_kernel_that_prints(operation, kinds):
    def prints_after(*tiles):
        operation(*tiles)
        pl.printf("")

    def prints_before(*tiles):
        pl.pto_assert(True)
        operation(*tiles)

    assert not named(operation, *zeros(*kinds))
    for printing in (prints_after, prints_before):
        (finding,) = named(printing, *zeros(*kinds))
        assert "traps" in finding.message and "lambda o" in source_of(finding.lines[0])


def test_the_library_compares_no_rows_for_a_product_with_a_scalar():
    assert not named(lambda o, a: (pl.printf(""), pl.mul(narrowed(o, 4, 64), a, 1.0)), *zeros(F32, F32))


def values(*kinds):
    rng = np.random.default_rng(5)
    return [random_array(rng, array.shape, array.dtype) for array in zeros(*kinds)]


def test_a_fused_cast_within_fp32_converts_nothing():
    out, a, b = values(F32, F32, F32)
    expected = a * b
    on_tiles(lambda *tiles: pl.mul_cast(*tiles, target_type=pl.DT_FP32), out, a, b)
    np.testing.assert_array_equal(out, expected)


def test_gather_adds_its_offset_to_each_index():
    out, source = values(F32, F32)
    indices = np.random.default_rng(0).integers(0, source.size - 16, SHAPE, I32)
    on_tiles(lambda *tiles: pl.gather(*tiles, offset=16), out, source, indices, indices.copy())
    np.testing.assert_array_equal(out, source.ravel()[indices + 16])
    indices[0, 0] = source.size - 16
    launch = on_tiles(lambda *tiles: pl.gather(*tiles, offset=16), out, source, indices, indices.copy())
    assert "out-of-bounds" in [finding.kind for finding in launch.findings] and np.isnan(out[0, 0])


def test_quant_covers_the_valid_shape_of_its_source():
    out, (source,) = junk(SHAPE, I8), values(F32)
    expected = out.copy()
    expected[:3, :9] = np.rint(source[:3, :9] * 10)
    on_tiles(lambda o, a, c: pl.quant(o, narrowed(a, 3, 9), c), out, source, np.full((8, 1), 10, F32))
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize(("room", "kinds"), [(32, ["out-of-bounds"]), (64, [])])
def test_sort32_needs_room_for_a_padded_row(room, kinds):
    arrays = zeros((F32, (8, 128)), F32, U32, (F32, (1, room)))
    launch = on_tiles(lambda o, a, i, t: pl.sort32(o, narrowed(a, 8, 40), i, t), *arrays)
    assert [finding.kind for finding in launch.findings] == kinds


@pytest.mark.parametrize("axes", [(0, 1), (1, 0), (-2, -1)])
def test_transpose_takes_its_axes(axes):
    out, source = values((F32, SHAPE[::-1]), F32)
    assert not on_tiles(lambda o, a: pl.transpose(o, a, *axes), out, source).findings
    np.testing.assert_array_equal(out, source.T)


def test_but_not_one_twice():
    def body():
        tile = pl.make_tile(pl.TileType(shape=[8, 8], dtype=pl.DT_FP32), addr=0)
        pl.transpose(tile, tile, 1, -1)

    with refused("invalid-argument", "given 1 and -1", at="pl.transpose"):
        in_section("vector", body)


@pytest.mark.parametrize(("dim", "narrow"), [(0, COLUMN), (1, ROW)])
def test_the_operand_to_broadcast_may_come_first(dim, narrow):
    out, first, whole = values(F32, narrow, F32)
    assert not on_tiles(lambda *tiles: pl.expand_sub(*tiles, dim=dim), out, first, whole).findings
    np.testing.assert_array_equal(out, first - whole)


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_a_row_of_64_bit_integers_has_a_maximum(dtype):
    out, source = values((dtype, (8, 1)), dtype)
    assert not on_tiles(lambda o, a: pl.maximum(o, a, a[:, :], dim=0), out, source.copy()).findings
    np.testing.assert_array_equal(out, source.max(1, keepdims=True))


@pytest.mark.parametrize(("mode", "name"), [*enumerate(["eq", "ne", "lt", "le", "gt", "ge"])])
def test_the_older_spellings_of_comparison_and_selection(mode, name):
    def body(first, second, mask, a, b):
        pl.cmp(mask, a, b, cmp_mode=mode)
        pl.sel(first, mask, a, b, second)
        pl.cmps(mask, a, 0, cmp_mode=mode)
        pl.sels(second, mask, a, b, 7)

    a, b = np.random.default_rng(mode).integers(-1, 2, (2, *SHAPE), I32)
    first, second, mask = zeros(I32, I32, U8)
    on_tiles(body, first, second, mask, a, b)
    relation = getattr(a, f"__{name}__")
    np.testing.assert_array_equal([first, second], [np.where(relation(b), a, b), np.where(relation(0), a, 7)])
