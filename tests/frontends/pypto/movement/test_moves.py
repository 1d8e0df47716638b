import numpy as np
import pytest
from harness import junk, random_array, refused
from numpy.testing import assert_array_equal
from tile_rig import Acc, Bias, Left, Mat, Right, Vec, exact, in_nz_order, launch, rows_of, staged, tile, whole_numbers

from hwmodel import pl

HALF = pl.DT_FP16


def reformatted(x, room, **options):
    """The bytes of a tile with `options` after x has moved into it, and the cycles that this took."""
    y = np.zeros(room, x.dtype)

    def vector(x, y):
        rows, raw = tile(y.shape, x.dtype), tile(y.shape, x.dtype, Vec, 0x10000)
        fractals = tile(y.shape, x.dtype, Vec, 0x10000, valid_shape=x.shape, **options)
        pl.load(raw, y, [0, 0])
        pl.load(rows[: x.shape[0], :], x, [0, 0])
        pl.move(fractals, rows)
        pl.store(y, raw, [0, 0])

    row = rows_of(launch(x, y, vector=vector), "move").iloc[0]
    return y, row.end - row.start


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32])
def test_rows_to_fractals(dtype):
    x = random_array(np.random.default_rng(0), (32, 160), dtype)
    assert_array_equal(reformatted(x, x.shape, layout=pl.NZ)[0], in_nz_order(x))
    assert_array_equal(reformatted(x, x.shape, layout=pl.ZN)[0].ravel(), in_nz_order(x.T).ravel())


@pytest.mark.parametrize("compact, pitch", [(0, 48), (1, 32), (2, 33)])
def test_compact_fractals(compact, pitch):
    x = whole_numbers((20, 64), np.float16)
    y, _ = reformatted(x, (48, 64), layout=pl.NZ, compact=compact)
    assert_array_equal(y.ravel()[: pitch * 64], in_nz_order(np.pad(x, [(0, pitch - 20), (0, 0)])).ravel())


def test_the_spare_row_avoids_bank_conflicts():
    x = whole_numbers((64, 128), np.float16)
    packed, spread = (reformatted(x, (65, 128), layout=pl.NZ, compact=compact)[1] for compact in (1, 2))
    assert packed > 2 * spread


def test_parts_within_ub():
    x, y = whole_numbers((8, 32), np.float32), np.zeros((8, 32), np.float32)

    def vector(x, y):
        source, part, target = (
            tile([8, 32], x.dtype),
            tile([2, 8], x.dtype, Vec, 2048),
            tile([8, 32], x.dtype, Vec, 4096),
        )
        pl.load(source, x, [0, 0])
        pl.load(target, y, [0, 0])
        pl.move(part, source, [3, 16])
        pl.move(target, part, [6, 8])
        pl.store(y, target, [0, 0])

    launch(x, y, vector=vector)
    assert_array_equal(y, np.pad(x[3:5, 16:24], [(6, 0), (8, 16)]))


@pytest.mark.parametrize("put", [pl.insert, pl.move])
@pytest.mark.parametrize("layout", [pl.NZ, pl.ZN])
@pytest.mark.parametrize("part, step", [([16, 64], (16, 0)), ([32, 32], (0, 32))])
def test_the_vector_cores_fill_an_operand_together(put, layout, part, step):
    x = whole_numbers((32, 64), np.float16)
    a = x if layout is pl.NZ else x.T
    b, c = whole_numbers((a.shape[1], 16), np.float16), junk((len(a), 16), np.float32)
    shape = a.shape

    def vector(x, b, c):
        corner = [step[0] * pl.get_subblock_idx(), step[1] * pl.get_subblock_idx()]
        rows, fractals = tile(part, HALF), tile(part, HALF, Vec, 0x4000, layout=pl.NZ, compact=2)
        pl.load(rows, x, corner)
        pl.move(fractals, rows)
        put(tile(shape, HALF, Mat, layout=layout), fractals, corner)
        pl.system.set_cross_core(pipe=pl.PipeType.MTE3, event_id=0)

    def cube(x, b, c):
        left, total = tile(shape, HALF, Left), tile(c.shape, c.dtype, Acc)
        pl.system.wait_cross_core(pipe=pl.PipeType.MTE1, event_id=0)
        pl.move(left, tile(shape, HALF, Mat, layout=layout))
        pl.matmul(total, left, staged(b, Right))
        pl.store(c, total, [0, 0])

    launch(x, b, c, cube=cube, vector=vector)
    assert_array_equal(c, exact(a, b))


def test_a_move_to_l1_keeps_the_order_of_the_bytes():
    a, c = whole_numbers((32, 32), np.float16), junk((32, 32), np.float32)

    def vector(fractals, a, c):
        if pl.get_subblock_idx() == 0:
            rows = tile([32, 32], HALF)
            pl.load(rows, fractals, [0, 0])
            pl.move(tile([32, 32], HALF, Mat), rows)
        pl.system.set_cross_core(pipe=pl.PipeType.MTE3, event_id=0)

    def cube(fractals, a, c):
        left, total = tile([32, 32], HALF, Left), tile(c.shape, c.dtype, Acc)
        pl.system.wait_cross_core(pipe=pl.PipeType.MTE1, event_id=0)
        pl.move(left, tile([32, 32], HALF, Mat))
        pl.matmul(total, left, staged(a, Right))
        pl.store(c, total, [0, 0])

    launch(in_nz_order(a), a, c, cube=cube, vector=vector)
    assert_array_equal(c, exact(a, a))


@pytest.mark.parametrize("compact, size", [(0, 64 * 64 * 2), (1, 32 * 48 * 2)])
def test_only_a_compact_tile_of_l0_is_spared_its_invalid_part(compact, size):
    def cube():
        pl.move(tile([64, 64], HALF, Left, valid_shape=[17, 33], compact=compact), tile([64, 64], HALF, Mat))

    assert rows_of(launch(cube=cube), "move").bytes.tolist() == [size]


def test_an_insert_past_its_tile_is_named():
    def vector():
        pl.insert(tile([32, 32], HALF, Mat), tile([16, 32], HALF, layout=pl.NZ), [24, 0])

    launch(vector=vector, findings=["out-of-bounds"])


@pytest.mark.parametrize(
    "target, source, options, kind, message",
    [
        (([16, 16], HALF, Right), ([16, 16], HALF, Left), {}, "invalid-argument", "no move goes from"),
        (([16, 16], HALF, Vec), ([16, 16], HALF, Mat), {}, "invalid-argument", "no move goes from"),
        (([16, 16], pl.DT_BF16, Left), ([16, 16], HALF, Mat), {}, "invalid-argument", "must be DT_BF16"),
        (([16, 32], HALF, Left), ([32, 16], HALF, Mat), {}, "invalid-argument", "needs equal shapes"),
        (([16, 16], HALF, Left), ([32, 32], HALF, Mat), {"offset": [32, 0]}, "out-of-bounds", "move takes"),
        (([16, 16], HALF, Left), ([32, 32], HALF, Mat), {"offset": [8, 0]}, "misaligned", r"of \[16, 16\]"),
        (([16, 16], HALF, Left), ([16, 16], HALF, Mat), {"scale": 2.0}, "invalid-argument", "out of Acc"),
        (([1, 8], pl.DT_FP32, Bias), ([1, 8], pl.DT_FP32, Mat), {}, "invalid-argument", "multiple of 64 B"),
        (([1, 16], HALF, pl.MemorySpace.Scaling), ([1, 16], HALF, Mat), {}, "invalid-argument", "multiple of 128 B"),
        (
            ([16, 16], HALF, Left),
            ([16, 16], HALF, Mat),
            {"acc_to_vec_mode": pl.AccToVecMode.SingleModeVec0},
            "invalid-argument",
            "from Acc to Vec",
        ),
    ],
)
def test_bad_moves(target, source, options, kind, message):
    def cube():
        pl.move(tile(*target), tile(*source), **options)

    with refused(kind, message, at="pl.move"):
        launch(cube=cube)


@pytest.mark.parametrize(
    "target, corner, kind, message",
    [
        (([32, 32], HALF, Left), [0, 0], "invalid-argument", "must be a tile in Mat"),
        (([32, 32], pl.DT_BF16, Mat), [0, 0], "invalid-argument", "must be DT_BF16"),
        (([32, 32], HALF, Mat), [0, 8], "misaligned", r"multiples of \[1, 16\]"),
        (([32, 32], HALF, Mat), [-1, 0], "invalid-argument", "at least 0"),
    ],
)
def test_bad_inserts(target, corner, kind, message):
    def vector():
        pl.insert(tile(*target), tile([16, 16], HALF, layout=pl.NZ), corner)

    with refused(kind, message, at="pl.insert"):
        launch(vector=vector)
