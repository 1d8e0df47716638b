import operator

import numpy as np
import pytest
from harness import junk, on_tiles, random_array, refused, source_of

from hwmodel import pl

WIDTHS = [np.uint8, np.float16, np.int32, np.int64]


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def retyped(tile, shape=None, **type):
    return pl.make_tile(pl.TileType(shape or tile.shape, tile.dtype, **type), addr=tile.address)


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize("name", ["eq", "ne", "lt", "le", "gt", "ge"])
@pytest.mark.parametrize("scalar", [None, 1])
def test_a_comparison_steers_a_selection(rng, name, dtype, scalar):
    a, b = rng.integers(0, 3, (2, 4, 288)).astype(dtype)
    x, y = (random_array(rng, a.shape, np.float32) for _ in range(2))
    mask, out = junk(a.shape, np.uint8), junk(a.shape, np.float32)
    expected, holds = out.copy(), getattr(operator, name)(a, scalar or b)[:3, :203]
    expected[:3, :203] = np.where(holds, x[:3, :203], scalar or y[:3, :203])

    def body(result, bits, lhs, rhs, chosen, other):
        pl.set_validshape(lhs, [3, 203])
        pl.set_validshape(result, [3, 203])
        getattr(pl, name)(bits, lhs, scalar or rhs)
        pl.select(result, bits, chosen, scalar or other, other)

    on_tiles(body, out, mask, a, b, x, y)
    np.testing.assert_array_equal(out, expected)
    assert [int.from_bytes(row[:26], "little") for row in mask[:3]] == [
        sum(int(bit) << place for place, bit in enumerate(row)) for row in holds
    ]


@pytest.mark.parametrize("dtype", WIDTHS[:3])
@pytest.mark.parametrize("valid", [(32, 160), (30, 7), (3, 131), (0, 5)])
def test_transpose(rng, dtype, valid):
    source, out = random_array(rng, (32, 160), dtype), junk((160, 32), dtype)
    expected = out.copy()
    expected[: valid[1], : valid[0]] = source[: valid[0], : valid[1]].T
    on_tiles(lambda result, src: pl.transpose(result, retyped(src, valid_shape=valid)), out, source)
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize(("mode", "bits"), [*enumerate(["1010", "0101", "1000", "0100", "0010", "0001", "1111"], 1)])
def test_gathermask(rng, mode, bits):
    source = random_array(rng, (3, 192), np.int16)
    expected = source[:, [bit == "1" for bit in bits * 48]]
    on_tiles(lambda *tiles: pl.gathermask(*tiles, pattern_mode=mode), out := junk(expected.shape, np.int16), source)
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize(
    ("dtype", "pad", "value"),
    [(np.float16, "min", -np.inf), (np.float32, "max", np.inf), (np.int8, "max", 127), (np.int32, "zero", 0)],
)
@pytest.mark.parametrize(
    ("operation", "shape"),
    [
        (pl.fillpad, (6, 96)),
        (lambda *tiles: pl.fillpad(*tiles, mode=pl.FillPadMode.EXPAND), (8, 160)),
        (pl.fillpad_expand, (6, 128)),
        (lambda *tiles: pl.fillpad(*tiles, mode=pl.FillPadMode.INPLACE), None),
        (pl.fillpad_inplace, None),
    ],
)
def test_fillpad(rng, operation, shape, dtype, pad, value):
    for rows, cols in [(4, 67), (6, 96), (0, 96)]:
        source = random_array(rng, (6, 96), dtype)
        out = junk(shape, dtype) if shape else source
        expected = np.full(out.shape, value, dtype)
        expected[:rows, :cols] = source[:rows, :cols]

        def body(*tiles, valid=(rows, cols)):
            operation(retyped(tiles[0], pad=pl.TilePad[pad]), retyped(tiles[-1], valid_shape=valid))

        on_tiles(body, *([out, source] if shape else [source]))
        np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize(("dtype", "index"), [*zip(WIDTHS, [np.int16, np.uint16, np.uint32, np.int32], strict=True)])
def test_gather_undoes_scatter_which_clears_the_rest(rng, dtype, index):
    source = random_array(rng, (4, 160), dtype)
    indices = rng.permutation(source.size).reshape(source.shape).astype(index)
    spread, back = junk(source.shape, dtype), junk(source.shape, dtype)
    expected_spread, expected_back, valid = np.zeros_like(source), back.copy(), np.s_[:3, :131]
    expected_spread.flat[indices[valid]] = expected_back[valid] = source[valid]

    def body(table, result, src, idx, tmp):
        pl.scatter(table, src, retyped(idx, valid_shape=[3, 131]))
        pl.gather(retyped(result, valid_shape=[3, 131]), table, idx, tmp)

    assert not on_tiles(body, spread, back, source, indices, indices.copy()).findings
    np.testing.assert_array_equal(spread, expected_spread)
    np.testing.assert_array_equal(back, expected_back)


@pytest.mark.parametrize("dtype", WIDTHS[:3])
def test_gatherb(rng, dtype):
    source = random_array(rng, (4, 512 // np.dtype(dtype).itemsize), dtype)
    blocks = rng.integers(0, 64, (4, 16)).astype(np.uint32)
    on_tiles(pl.gatherb, out := junk(source.shape, dtype), source, blocks * 32)
    np.testing.assert_array_equal(out, source.reshape(64, -1)[blocks].reshape(4, -1))


@pytest.mark.parametrize("stray", [64, -1])
def test_a_stray_index_is_a_warning_at_its_line(stray):
    source, indices = np.ones((1, 64), np.float32), np.arange(64, dtype=np.int32)[None]
    indices[0, 5] = stray
    gathered, scattered = junk((1, 64), np.float32), junk((1, 64), np.float32)

    def body(first, second, src, idx):
        pl.gather(first, src, idx, second)
        pl.scatter(second, src, idx)

    findings = on_tiles(body, gathered, scattered, source, indices).findings
    assert [(finding.kind, source_of(finding.lines[0])[:9]) for finding in findings] == [
        ("out-of-bounds", "pl.gather"),
        ("out-of-bounds", "pl.scatte"),
    ]
    assert f"the index {stray} at [0, 5]" in findings[0].message
    assert np.isnan(gathered[0, 5]) and np.nansum(gathered) == scattered.sum() == 63


@pytest.mark.parametrize(("cmp_mode", "relation"), [(0, operator.eq), (4, operator.gt)])
@pytest.mark.parametrize("dtype", [np.int16, np.float16, np.float32])
def test_the_comparing_gather_lists_indices(rng, dtype, cmp_mode, relation):
    source, limits = rng.integers(0, 5, (3, 128)).astype(dtype), np.resize([1, 3, 4], (1, 16)).astype(dtype)
    out, counts = junk(source.shape, np.uint32), junk((1, 8), np.uint32)
    bits = limits.view(f"u{limits.itemsize}")
    on_tiles(lambda *tiles: pl.gather(*tiles, cmp_mode=cmp_mode, offset=10), out, source, bits, counts, out.copy())
    for row, values in enumerate(source):
        found = [10 + 128 * row + col for col, value in enumerate(values) if relation(value, limits[0, row])]
        assert out[row].tolist() == found + [0x01010101] * (128 - len(found))
        assert counts[0, row] == 4 * len(found)


def padded(tile, shape=None):
    return retyped(tile, shape, pad=pl.TilePad.zero)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda f, g, i, b: pl.gt(i, f, g), "the result of gt is DT_UINT32, but must be DT_UINT8"),
        (lambda f, g, i, b: pl.gt(b, f, i), "the second operand of gt is DT_UINT32"),
        (lambda f, g, i, b: pl.select(f, i, f, g, g), "the mask of select is DT_UINT32"),
        (lambda f, g, i, b: pl.select(f, b, f, g, None), "the tmp of select must be a tile"),
        (lambda f, g, i, b: pl.transpose(f, f), "must not overlap"),
        (lambda f, g, i, b: pl.transpose(f, i), "into a DT_FP32 tile is DT_UINT32"),
        (lambda f, g, i, b: pl.gathermask(f, g, pattern_mode=0), "must be from 1 to 7"),
        (lambda f, g, i, b: pl.gathermask(f, g, pattern_mode=1), "must have 16 columns"),
        (lambda f, g, i, b: pl.gathermask(b, g, pattern_mode=7), "needs one element size"),
        (lambda f, g, i, b: pl.fillpad(f, g), "a result whose type has a pad"),
        (lambda f, g, i, b: pl.fillpad(padded(f), f), "tiles at different addresses"),
        (lambda f, g, i, b: pl.fillpad_inplace(padded(f), g), "tiles at one address"),
        (lambda f, g, i, b: pl.fillpad(padded(f), retyped(g, [8, 8])), "tiles of one shape"),
        (lambda f, g, i, b: pl.fillpad(padded(f), g, mode=1), "must be a FillPadMode"),
        (lambda f, g, i, b: pl.gather(f, g, b), "the index tile of gather on DT_FP32 is DT_UINT8"),
        (lambda f, g, i, b: pl.gather(f, g, i, i), "the tmp of gather must not overlap"),
        (lambda f, g, i, b: pl.gather(f, g, i, b, cmp_mode=4), "only in its comparing form"),
        (lambda f, g, i, b: pl.gather(i, g, i, i, b, cmp_mode=2), r"must be 0 \(equal\) or 4 \(greater\)"),
        (lambda f, g, i, b: pl.scatter(b, b, i), "must be one of DT_INT16, DT_UINT16"),
    ],
)
def test_broken_rules_are_named(body, message):
    with refused("invalid-argument", message, "lambda f, g, i, b"):
        on_tiles(body, *(np.ones((32, 32), dtype) for dtype in (np.float32, np.float32, np.uint32, np.uint8)))


def test_gatherb_takes_whole_blocks():
    with refused("misaligned", "the offset 4, but each must be a multiple of 32 B", "pl.gatherb"):
        on_tiles(lambda *tiles: pl.gatherb(*tiles), *np.ones((2, 1, 64), np.int32), np.full((1, 8), 4, np.uint32))


def test_views_that_interleave_do_not_overlap(rng):
    halves = random_array(rng, (16, 32), np.float32)
    expected = np.hstack([halves[:, :16], halves[:, :16].T])
    on_tiles(lambda tile: pl.transpose(tile[:, 16:], tile[:, :16]), halves)
    np.testing.assert_array_equal(halves, expected)


def test_a_view_must_start_on_a_block():
    with refused("misaligned", "an operand of exp is at byte 4", "pl.exp"):
        on_tiles(lambda tile: pl.exp(tile[:, :8], tile[:, 1:9]), np.ones((4, 32), np.float32))


@pytest.mark.parametrize("valid", [(0, 32), (32, 0)])
@pytest.mark.parametrize(
    "body",
    [
        lambda f, g, i, b: pl.add(f, g, g),
        lambda f, g, i, b: pl.partadd(f, g, g),
        lambda f, g, i, b: pl.cast(f, g),
        lambda f, g, i, b: pl.col_expand_sub(f, g, g),
        lambda f, g, i, b: pl.row_expand(f, g),
        lambda f, g, i, b: pl.lt(b, f, g),
        lambda f, g, i, b: pl.select(f, b, g, g, g),
        lambda f, g, i, b: pl.gather(f, g, i),
        lambda f, g, i, b: pl.gatherb(f, g, i),
        lambda f, g, i, b: pl.gathermask(retyped(f, [32, max(f.valid_shape[1], 8)]), g, pattern_mode=7),
        lambda f, g, i, b: pl.sort32(retyped(f, [32, 64]), g, i),
    ],
)
def test_an_empty_valid_shape_changes_nothing(body, valid):
    arrays = [junk((32, 32), dtype) for dtype in (np.float32, np.float32, np.uint32, np.uint8)]
    on_tiles(lambda *tiles: body(*(retyped(tile, valid_shape=valid) for tile in tiles)), *arrays)
    assert all(set(array.tobytes()) == {1} for array in arrays)
