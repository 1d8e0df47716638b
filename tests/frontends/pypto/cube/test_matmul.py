import ml_dtypes
import numpy as np
import pytest
from harness import junk, refused
from numpy.testing import assert_array_equal
from tile_rig import Acc, Bias, Left, Mat, Right, exact, launch, product, rows_of, staged, tile, whole_numbers

from hwmodel import pl

E4M3, E5M2, BF16 = ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2, ml_dtypes.bfloat16
HALF, SINGLE = pl.DT_FP16, pl.DT_FP32


def multiply(a, b, c):
    pl.store(c, product(a, b), [0, 0])


@pytest.mark.parametrize(
    "left, right",
    [*[(t, t) for t in (np.float16, BF16, np.float32, np.int8, E4M3, E5M2)], (E4M3, E5M2), (E5M2, E4M3)],
)
def test_every_pair_of_types(left, right):
    a, b = whole_numbers((32, 96), left), whole_numbers((96, 64), right)
    c = junk((32, 64), np.int32 if left is np.int8 else np.float32)
    launch(a, b, c, cube=multiply)
    assert_array_equal(c, exact(a, b))


def test_hif8():
    codes, values = np.array([0x00, 0x08, 0x88, 0x10, 0x18], np.uint8), np.array([0, 1, -1, 2, 0.5])
    a, b = np.abs(whole_numbers((32, 64), int)), np.abs(whole_numbers((64, 32), int))
    c = junk((32, 32), np.float32)

    def cube(a, b, c):
        total = tile(c.shape, SINGLE, Acc)
        pl.matmul(total, staged(a, Left, pl.DT_HF8), staged(b, Right, pl.DT_HF8))
        pl.store(c, total, [0, 0])

    launch(codes[a], codes[b], c, cube=cube)
    assert_array_equal(c, values[a] @ values[b])


def test_time_follows_the_rate_of_the_type():
    def cycles(dtype, result):
        operand = whole_numbers((128, 128), dtype)
        row = rows_of(launch(operand, operand, junk((128, 128), result), cube=multiply), "matmul").iloc[0]
        return row.end - row.start

    assert cycles(np.float16, np.float32) - cycles(np.int8, np.int32) == 128**3 // 4096 - 128**3 // 8192


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.int8])
@pytest.mark.parametrize("layout, spelling", [(pl.ZN, {"order": [1, 0]}), (pl.NZ, {"is_transpose": True})])
def test_transposed_operands(dtype, layout, spelling):
    a, b = whole_numbers((32, 96), dtype), whole_numbers((96, 64), dtype)
    c = junk((32, 64), np.int32 if dtype is np.int8 else np.float32)

    def turned(tensor, memory, address):
        shape = [tensor.shape[1], tensor.shape[0]]
        in_l1, in_l0 = tile(shape, tensor.dtype, Mat, address, layout=layout), tile(shape, tensor.dtype, memory)
        pl.load(in_l1, tensor, [0, 0], **spelling)
        pl.move(in_l0, in_l1)
        return in_l0

    def cube(a, b, c):
        total = tile(c.shape, c.dtype, Acc)
        pl.matmul(total, turned(a, Left, 0), turned(b, Right, 0x10000))
        pl.store(c, total, [0, 0])

    launch(a.T.copy(), b.T.copy(), c, cube=cube)
    assert_array_equal(c, exact(a, b))


@pytest.mark.parametrize("phased", [False, True])
def test_accumulating_over_parts_of_l1(phased):
    a, b, c = whole_numbers((32, 96), np.float16), whole_numbers((96, 48), np.float16), junk((64, 48), np.float32)
    partial, final = (pl.AccPhase.Partial, pl.AccPhase.Final) if phased else (None, None)

    def cube(a, b, c):
        wide, tall, total = tile(a.shape, HALF, Mat), tile(b.shape, HALF, Mat, 0x8000), tile([32, 48], SINGLE, Acc)
        left, right = tile([32, 32], HALF, Left), tile([32, 48], HALF, Right)
        pl.load(wide, a, [0, 0])
        pl.load(tall, b, [0, 0])
        pl.system.set_mm_layout_transform(enabled=True)
        for row in pl.range(0, 64, 32):
            for k in pl.range(0, 96, 32):
                pl.move(left, wide, [0, k])
                pl.move(right, tall, [k, 0])
                if k == 0:
                    pl.matmul(total, left, right, phase=partial)
                elif k == 32:
                    pl.matmul_acc(total, total, left, right, phase=partial)
                else:
                    pl.matmul_acc(total, total, left, right, phase=final)
            pl.store(c, total, [row, 0], phase=pl.STPhase.Final if phased else None)

    launch(a, b, c, cube=cube)
    assert_array_equal(c, np.tile(exact(a, b), (2, 1)))


def test_a_store_waits_for_ever_without_a_final_matmul():
    def cube(a, c):
        pl.store(c, product(a, a, pl.AccPhase.Partial), [0, 0], phase=pl.STPhase.Final)

    with refused("deadlock", "unit flag", at="pl.store"):
        launch(whole_numbers((16, 16), np.float16), junk((16, 16), np.float32), cube=cube)


@pytest.mark.parametrize(
    "dtype, bias_dtype", [(np.float16, np.float16), (np.float16, np.float32), (BF16, BF16), (np.int8, np.int32)]
)
def test_bias(dtype, bias_dtype):
    a, b, bias = whole_numbers((32, 32), dtype), whole_numbers((32, 64), dtype), whole_numbers((1, 64), bias_dtype)
    c = junk((32, 64), np.int32 if dtype is np.int8 else np.float32)

    def cube(a, b, bias, c):
        in_l1, row = tile(bias.shape, bias.dtype, Mat, 0x20000), tile(bias.shape, c.dtype, Bias)
        total = tile(c.shape, c.dtype, Acc)
        pl.load(in_l1, bias, [0, 0])
        pl.move(row, in_l1)
        pl.matmul(total, staged(a, Left), staged(b, Right), row)
        pl.store(c, total, [0, 0])

    launch(a, b, bias, c, cube=cube)
    assert_array_equal(c, exact(a, b) + bias.astype(np.float64))


def tail(m, k, n, loose=None, findings=()):
    """The product in 64 x 64 tiles, all compact but the one in `loose`, and what it should be."""
    a, b, c = whole_numbers((m, k), np.float16), whole_numbers((k, n), np.float16), junk((m, n), np.float32)

    def part(shape, dtype, memory, address=0):
        made = tile([64, 64], dtype, memory, address, compact=int(memory is not loose))
        pl.set_validshape(made, shape)
        return made

    def cube(a, b, c):
        a_l1, b_l1 = part(a.shape, HALF, Mat), part(b.shape, HALF, Mat, 0x8000)
        left, right, total = part(a.shape, HALF, Left), part(b.shape, HALF, Right), part(c.shape, SINGLE, Acc)
        pl.load(a_l1, a, [0, 0])
        pl.load(b_l1, b, [0, 0])
        pl.move(left, a_l1)
        pl.move(right, b_l1)
        pl.matmul(total, left, right)
        pl.store(c, total, [0, 0])

    launch(a, b, c, cube=cube, findings=findings)
    return c, exact(a, b)


@pytest.mark.parametrize("extents", [(1, 1, 1), (17, 33, 47), (64, 5, 64), (48, 64, 1)])
def test_compact_tails(extents):
    assert_array_equal(*tail(*extents))


@pytest.mark.parametrize("loose", [Left, Right, Acc])
def test_a_tail_that_is_not_compact_is_wrong_and_named(loose):
    assert not np.array_equal(*tail(20, 40, 24, loose, ["invalid-argument", "uninitialized"]))


@pytest.mark.parametrize("loose", [Left, Right, Acc])
def test_a_tail_within_the_last_fractal_need_not_be_compact(loose):
    assert_array_equal(*tail(50, 20, 49, loose))


def test_a_second_accumulator_is_read_as_the_manual_says():
    a, c = whole_numbers((16, 16), np.float16), junk((16, 16), np.float32)

    def cube(a, c):
        first, second = product(a, a), tile([16, 16], SINGLE, Acc, 0x1000)
        pl.system.bar_m()
        pl.matmul_acc(second, first, staged(a, Left), staged(a, Right))
        pl.store(c, second, [0, 0])

    assert "never reads" in launch(a, c, cube=cube, findings=["not-portable"]).findings[0].message
    assert_array_equal(c, 2 * exact(a, a))


@pytest.mark.parametrize(
    "changes, message",
    [
        ({1: ([16, 16], pl.DT_INT16, Left)}, "left operand of matmul is DT_INT16"),
        ({2: ([16, 16], pl.DT_BF16, Right)}, "right operand of matmul on DT_FP16 is DT_BF16"),
        ({0: ([16, 16], pl.DT_INT32, Acc)}, "result of matmul on DT_FP16 is DT_INT32"),
        ({1: ([16, 16], HALF, Mat)}, "must be a tile in Left"),
        ({1: ([16, 32], HALF, Left)}, r"needs \[32, 16\] elements"),
        ({3: ([1, 16], HALF, Bias)}, "bias or accumulator of matmul is DT_FP16"),
        ({3: ([16, 16], SINGLE, Bias)}, "must be one row"),
        ({3: ([1, 16], SINGLE, Mat)}, "must be a tile in Bias"),
    ],
)
def test_bad_operands(changes, message):
    good = {0: ([16, 16], SINGLE, Acc), 1: ([16, 16], HALF, Left), 2: ([16, 16], HALF, Right)}

    def cube():
        pl.matmul(*[tile(*operand) for operand in (good | changes).values()])

    with refused("invalid-argument", message, at="pl.matmul"):
        launch(cube=cube)


def test_the_phase_of_a_store_is_not_that_of_a_matmul():
    def cube(a):
        product(a, a, pl.STPhase.Final)

    with refused("invalid-argument", "phase of matmul must be a.* AccPhase", at="pl.matmul"):
        launch(whole_numbers((16, 16), np.float16), cube=cube)
