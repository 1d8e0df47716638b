"""pl.init_output"""

import ml_dtypes
import numpy as np
import pytest
from harness import junk, refused
from numpy.testing import assert_array_equal
from tile_rig import launch, rows_of, tile

from hwmodel import pl


@pytest.mark.parametrize("dtype", [*["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4"], ml_dtypes.bfloat16])
def test_exactly_the_range_is_filled(dtype):
    out = junk((3, 3000), dtype)
    expected = out.copy()
    expected.ravel()[5:8506] = 7
    launch(out, vector=lambda out: pl.init_output(out, offset=5, size=8501, value=7))
    assert_array_equal(out, expected)


def test_the_vector_pipe_fills_and_then_mte3_stores():
    done = launch(junk((5000,), np.float32), vector=lambda out: pl.init_output(out, size=5000))
    fill, *stores = rows_of(done, "init_output").sort_values("start").itertuples()
    assert (fill.pipe, {store.pipe for store in stores}) == ("VECTOR", {"MTE3"})
    assert stores[0].start >= fill.end and sum(store.bytes for store in stores) == 20000


def test_calls_disturb_neither_each_other_nor_the_kernels_tiles():
    out, kept = junk((2, 4000), np.int32), junk((1, 8), np.int32)

    def vector(out, kept):
        mine = tile([1, 8], kept.dtype)
        pl.expands(mine, 9)
        for row in pl.range(2):
            pl.init_output(out, offset=row * 4000, size=4000, value=row - 1)
        pl.init_output(out, size=0)
        pl.store(kept, mine, [0, 0])

    launch(out, kept, vector=vector)
    assert (out == [[-1], [0]]).all() and (kept == 9).all()


@pytest.mark.parametrize("waits, findings", [(True, []), (False, ["race"])])
def test_other_cores_must_wait_for_it(waits, findings):
    def vector(out):
        if pl.get_block_idx() == 0:
            pl.init_output(out, size=8)
        if waits:
            pl.system.sync_all(core_type=pl.SyncCoreType.AIV_ONLY)
        if pl.get_block_idx() == 1:
            pl.load(tile([1, 8], out.dtype), out, [0, 0])

    launch(junk((1, 8), np.float32), vector=vector, blocks=2, findings=findings)


def test_a_range_past_the_tensor_is_named():
    launch(junk((8,), np.int32), vector=lambda out: pl.init_output(out, offset=1, size=8), findings=["out-of-bounds"])


@pytest.mark.parametrize(
    "side, dtype, size, message",
    [
        ("vector", ml_dtypes.float8_e5m2, 8, "is DT_FP8E5M2"),
        ("vector", np.int8, -1, "at least 0"),
        ("cube", np.int8, 8, "vector core only"),
    ],
)
def test_misuse(side, dtype, size, message):
    with refused("invalid-argument", message, at="pl.init_output"):
        launch(junk((8,), dtype), **{side: lambda out: pl.init_output(out, size=size)})
