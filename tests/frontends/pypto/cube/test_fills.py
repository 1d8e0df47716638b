"""pl.expands and pl.fillpad on Mat tiles."""

import numpy as np
import pytest
from harness import DTYPES, in_section, junk, refused
from numpy.testing import assert_array_equal
from tile_rig import Acc, Left, Mat, Right, exact, launch, rows_of, staged, tile, whole_numbers

from hwmodel import pl

HALF, ZERO = pl.DT_FP16, pl.TilePad.zero


def times(in_l1, b, c):
    """c = all of the tile @ b"""
    pl.set_validshape(in_l1, in_l1.shape)
    left, total = tile(in_l1.shape, in_l1.dtype, Left), tile(c.shape, c.dtype, Acc)
    pl.move(left, in_l1)
    pl.matmul(total, left, staged(b, Right))
    pl.store(c, total, [0, 0])


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32])
def test_expands_fills_the_whole_tile_on_mte2(dtype):
    b, c = whole_numbers((64, 32), dtype), junk((32, 32), np.int32 if dtype is np.int8 else np.float32)

    def cube(b, c):
        in_l1 = tile([32, 64], b.dtype, Mat)
        pl.set_validshape(in_l1, [5, 7])
        pl.expands(in_l1, -3)
        times(in_l1, b, c)

    (fill,) = rows_of(launch(b, c, cube=cube, findings=["not-portable"]), "expands").itertuples()
    assert_array_equal(c, exact(np.full((32, 64), -3), b))
    assert (fill.pipe, fill.bytes) == ("MTE2", 32 * 64 * b.itemsize)


@pytest.mark.parametrize("mode", [pl.FillPadMode.NORMAL, pl.FillPadMode.INPLACE])
@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32])
@pytest.mark.parametrize("shape", [(20, 21), (32, 32), (7, 64), (32, 64)])
def test_fillpad_lets_a_tail_be_multiplied_as_a_whole_tile(shape, dtype, mode):
    a, b = whole_numbers(shape, dtype), whole_numbers((64, 32), dtype)
    c = junk((32, 32), np.int32 if dtype is np.int8 else np.float32)

    def cube(a, b, c):
        in_l1 = tile([32, 64], DTYPES[np.dtype(dtype)], Mat, pad=ZERO)
        pl.set_validshape(in_l1, a.shape)
        pl.load(in_l1, a, [0, 0])
        pl.fillpad(in_l1, in_l1, mode=mode)
        times(in_l1, b, c)

    launch(a, b, c, cube=cube, findings=["not-portable"])
    assert_array_equal(c, exact(np.pad(a, [(0, 32 - shape[0]), (0, 64 - shape[1])]), b))


def test_a_load_over_a_filled_tile_needs_a_barrier():
    def cube(a):
        in_l1 = tile(a.shape, HALF, Mat)
        pl.expands(in_l1, 0)
        pl.load(in_l1, a, [0, 0])

    locked, race = launch(np.ones((16, 16), np.float16), cube=cube, findings=["not-portable", "race"]).findings
    assert "for the vector pipe" in locked.message and "bar_mte2" in race.message


def test_fillpad_to_another_address_copies_as_the_manual_says():
    a, b, c = whole_numbers((20, 21), np.float16), whole_numbers((64, 32), np.float16), junk((32, 32), np.float32)

    def cube(a, b, c):
        kind = pl.TileType([32, 64], HALF, Mat, pad=ZERO)
        loaded, padded = pl.make_tile(kind, addr=0), pl.make_tile(kind, addr=0x1000)
        pl.set_validshape(loaded, a.shape)
        pl.set_validshape(padded, a.shape)
        pl.load(loaded, a, [0, 0])
        pl.system.bar_all()
        pl.fillpad(padded, loaded)
        pl.system.bar_all()
        times(padded, b, c)

    assert "copies nothing" in launch(a, b, c, cube=cube, findings=["not-portable"]).findings[0].message
    assert_array_equal(c, exact(np.pad(a, [(0, 12), (0, 43)]), b))


@pytest.mark.parametrize(
    ("options", "mode", "message"),
    [
        ({"pad": pl.TilePad.min}, "NORMAL", "has NZ and TilePad.min"),
        ({"pad": ZERO, "layout": pl.ZN}, "NORMAL", "has ZN and TilePad.zero"),
        ({"pad": ZERO}, "EXPAND", "is for Vec tiles"),
    ],
)
def test_what_fillpad_cannot_do_in_mat(options, mode, message):
    def body():
        in_l1 = tile([16, 16], HALF, Mat, **options)
        pl.fillpad(in_l1, in_l1, mode=pl.FillPadMode[mode])

    with refused("invalid-argument", message, at="pl.fillpad"):
        in_section("cube", body)


def test_expands_has_no_64_bit_form_in_mat():
    with refused("invalid-argument", "expands in Mat is DT_INT64", at="pl.expands"):
        in_section("cube", lambda: pl.expands(tile([16, 16], pl.DT_INT64, Mat), 1))
