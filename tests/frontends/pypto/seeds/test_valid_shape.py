import numpy as np
import pytest
from harness import junk, refused, source_of

from hwmodel import pl

Block = pl.Tensor[[64, 128], pl.DT_FP32]
Halves = pl.Tensor[[128, 128], pl.DT_FP16]
DATA = np.random.default_rng(0).standard_normal((64, 128), np.float32)


@pl.jit(auto_mutex=True)
def corner(x: Block, rows: pl.DT_INT64, cols: pl.DT_INT64, out: Block):
    kind = pl.TileType(shape=[32, 128], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Vec, valid_shape=[-1, -1])
    group = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0])
    with pl.section_vector():
        pl.set_validshape(group.current(), [rows, cols])
        pl.load(group[0], x, [0, 0])
        pl.store(out, group[0], [0, 0])


def with_corner(rows, cols, values):
    expected = junk(values.shape, values.dtype)
    expected[:rows, :cols] = values[:rows, :cols]
    return expected


@pytest.mark.parametrize(("rows", "cols"), [(32, 128), (1, 1), (17, 77), (32, 3)])
def test_a_tile_moves_exactly_its_valid_part(rows, cols):
    out = junk((64, 128), np.float32)
    assert corner(DATA, rows, cols, out).findings == []
    np.testing.assert_array_equal(out, with_corner(rows, cols, DATA))


def test_a_group_is_set_as_a_whole_even_outside_a_section():
    @pl.jit
    def kernel(x: Halves, rows: pl.DT_INT64, cols: pl.DT_INT64, first: Halves, second: Halves):
        group = pl.make_tile_group(type=pl.TileType(shape=[128, 128], dtype=pl.DT_FP16), addrs=0, mutex_ids=[0, 1])
        pl.set_validshape(group, [rows, cols])
        with pl.section_vector():
            for out in (first, second):
                pl.load(group.next(), x, [0, 0])
                pl.store(out, group.current(), [0, 0])

    x, outs = np.vstack([DATA, -DATA]).astype(np.float16), junk((2, 128, 128), np.float16)
    assert kernel(x, 100, 37, *outs).findings == []
    np.testing.assert_array_equal(outs, [with_corner(100, 37, x)] * 2)


@pytest.mark.parametrize(("pad", "filler"), [(None, DATA[:3, :1]), (pl.TilePad.zero, 0), (pl.TilePad.min, -np.inf)])
def test_a_load_fills_each_rows_last_block_and_leaves_the_rest_stale(pad, filler):
    @pl.jit
    def kernel(x: Block, out: Block):
        with pl.section_vector():
            tile = pl.make_tile_group(type=pl.TileType([64, 128], pl.DT_FP32, pad=pad), addrs=0, mutex_ids=[0])[0]
            pl.expands(tile, 7)
            pl.set_validshape(tile, [3, 10])
            pl.load(tile, x, [0, 0])
            pl.set_validshape(tile, [64, 128])
            pl.store(out, tile, [0, 0])

    out, expected = junk((64, 128), np.float32), np.full((64, 128), 7, np.float32)
    kernel(DATA, out)
    expected[:3, :10], expected[:3, 10:16] = DATA[:3, :10], filler
    np.testing.assert_array_equal(out, expected)


def test_tile_arithmetic_follows_the_valid_shape():
    @pl.jit
    def kernel(x: Block):
        with pl.section_vector():
            tile = pl.make_tile_group(type=pl.TileType([64, 128], pl.DT_FP32), addrs=0, mutex_ids=[0])[0]
            pl.load(tile, x, [0, 0])
            pl.set_validshape(tile, [5, 70])
            pl.mul(tile, tile, 2.0)
            pl.set_validshape(tile, [64, 128])
            pl.store(x, tile, [0, 0])

    x, expected = DATA.copy(), DATA.copy()
    kernel(x)
    expected[:5, :70] *= 2
    np.testing.assert_array_equal(x, expected)


@pytest.mark.parametrize(
    ("rows", "cols", "rule", "severity"),
    [(0, 5, "positive", "advice"), (5, 0, "positive", "advice"), (40, 128, "must not exceed", "warning")],
)
def test_a_zero_or_oversized_extent_runs_with_a_finding(rows, cols, rule, severity):
    out = junk((64, 128), np.float32)
    finding, *_ = corner(DATA, rows, cols, out).findings
    assert (finding.kind, finding.severity) == ("invalid-argument", severity)
    assert f"[{rows}, {cols}]" in finding.message and rule in finding.message
    assert "set_validshape" in source_of(finding.lines[0])
    np.testing.assert_array_equal(out, with_corner(rows, cols, DATA))


def test_an_extent_that_leaves_the_buffer_is_an_error():
    with refused("out-of-bounds", "outside UB", at="pl.load"):
        corner(DATA, 600, 128, DATA.copy())


@pytest.mark.parametrize("shape", [(2**32 - 1, 8), (1, 2**32 - 1), (2**62, 2**62)])
def test_an_extent_that_has_wrapped_below_zero_is_refused_at_once(shape):
    with refused("out-of-bounds", "further than any memory", at="pl.load"):
        corner(DATA, *shape, DATA.copy())


def test_a_negative_extent_is_an_error():
    with refused("invalid-argument", "is -3, but must be at least 0", at="set_validshape"):
        corner(DATA, -3, 8, DATA.copy())
