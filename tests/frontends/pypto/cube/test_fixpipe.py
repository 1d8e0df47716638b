import ml_dtypes
import numpy as np
import pytest
from harness import junk, refused
from numpy.testing import assert_array_equal
from tile_rig import Acc, Left, Mat, Right, Scaling, exact, in_nz_order, launch, product, rows_of, staged, tile
from tile_rig import whole_numbers as numbers

from hwmodel import pl
from hwmodel.base.findings import ParserSyntaxError

RELU, MODE = pl.ReluPreMode.NormalRelu, pl.AccToVecMode
A, B = numbers((32, 32), np.float16, most=30), numbers((32, 64), np.float16, most=30)
C = exact(A, B)


def stored(result, dtype=np.float16, **options):
    out = junk(C.shape, result) if isinstance(result, type) else result

    def cube(a, b, out):
        pl.store(out, product(a, b), [0, 0], **options)

    launch(A.astype(dtype), B.astype(dtype), out, cube=cube)
    return out


def bits(scale):
    return int(np.float32(scale).view(np.uint32))


def to_int8(values):
    return np.clip(np.rint(values), -128, 127)


@pytest.mark.parametrize("result", [np.float32, np.float16, ml_dtypes.bfloat16])
def test_rounding_and_relu(result):
    assert_array_equal(stored(result), C.astype(result))
    assert_array_equal(stored(result, relu_pre_mode=RELU), np.maximum(C, 0).astype(result))


@pytest.mark.parametrize("dtype", [np.float16, np.int8])
def test_quantisation_rounds_to_even_and_saturates(dtype):
    assert_array_equal(stored(np.int8, dtype, scale=0.125), to_int8(C / 8))
    assert_array_equal(stored(np.float16, dtype, scale=32), np.clip(C * 32, -65504, 65504).astype(np.float16))


def test_a_scale_keeps_ten_bits_of_mantissa():
    assert_array_equal(stored(np.float32, scale=1 + 2**-10 + 2**-11 + 2**-12), C * (1 + 2**-10))


def test_relu_comes_before_the_scale():
    assert_array_equal(stored(np.int8, scale=-0.125, relu_pre_mode=RELU), to_int8(np.maximum(C, 0) / -8))


def test_an_integer_may_hold_the_whole_word():
    assert_array_equal(stored(np.int8, scale=bits(0.0625) | (-5 & 0x1FF) << 37), to_int8(np.rint(C / 16) - 5))


def test_quantisation_to_fp8():
    fp8 = ml_dtypes.float8_e4m3fn
    assert_array_equal(stored(fp8, scale=0.25).astype(float), np.clip(C / 4, -448, 448).astype(fp8).astype(float))


def test_the_older_spelling_is_refused_by_name():
    with pytest.raises(ParserSyntaxError, match="unexpected keyword argument 'pre_quant_scalar'.*scale="):
        stored(np.int8, pre_quant_scalar=bits(0.125))


def test_a_scale_for_each_column():
    scales, offsets, signed = 2.0 ** -(np.arange(64) % 5 + 3), np.arange(64) - 32, np.arange(64) % 2
    words = np.array([[bits(s) for s in scales]], np.int64) | (offsets & 0x1FF) << 37 | signed << 46
    out = junk(C.shape, np.int8)

    def cube(a, b, words, out):
        in_l1, row = tile([1, 64], pl.DT_INT64, Mat, 0x20000, layout=pl.ND), tile([1, 64], pl.DT_INT64, Scaling)
        pl.load(in_l1, words, [0, 0])
        pl.move(row, in_l1)
        pl.system.bar_fix()
        pl.store(out, product(a, b), [0, 0], scale=row)

    done = launch(A, B, words, out, cube=cube)
    shifted = np.clip(np.rint(C * scales), -256, 255) + offsets
    assert_array_equal(out[:, 1::2], to_int8(shifted)[:, 1::2])
    assert_array_equal(out.view(np.uint8)[:, 0::2], np.clip(shifted, 0, 255)[:, 0::2])
    assert rows_of(done, "move")["pipe"].tolist().count("FIXP") == 1


def test_an_atomic_store_rounds_before_it_adds():
    before = numbers(C.shape, np.float16, seed=1)
    assert_array_equal(stored(before.copy(), atomic=pl.AtomicType.AtomicAdd), before + C.astype(np.float16))


@pytest.mark.parametrize("result", [np.float16, np.float32])
def test_a_store_to_an_nz_tensor(result):
    out = junk(C.shape, result)

    def cube(a, b, out):
        pl.store(out, product(a, b), [0, 0])

    dtype = pl.DT_FP16 if result is np.float16 else pl.DT_FP32
    launch(A, B, out, cube=cube, annotations={2: pl.Tensor[[32, 64], dtype, pl.NZ]})
    assert_array_equal(out, in_nz_order(C.astype(result)))


def moved(shape, result=np.float32, valid=None, layout=pl.ND, findings=(), **options):
    """What each vector core's tile holds, which was all ones, after a move from Acc. Also the launch."""
    out = np.ones((2, *shape), result)

    def cube(a, b, out):
        total = product(a, b, pl.AccPhase.Final if "phase" in options else None)
        if valid:
            pl.set_validshape(total, valid)
        pl.system.wait_cross_core(pipe=pl.PipeType.FIX, event_id=0)
        pl.move(tile(shape, out.dtype, layout=layout), total, **options)
        pl.system.set_cross_core(pipe=pl.PipeType.FIX, event_id=1)

    def vector(a, b, out):
        whole = tile(shape, out.dtype)
        pl.load(whole, out, [pl.get_subblock_idx(), 0, 0])
        pl.system.set_cross_core(pipe=pl.PipeType.MTE2, event_id=0)
        pl.system.wait_cross_core(pipe=pl.PipeType.MTE3, event_id=1)
        pl.store(out, whole, [pl.get_subblock_idx(), 0, 0])

    return out, launch(A, B, out, cube=cube, vector=vector, findings=findings)


@pytest.mark.parametrize("mode, receiver", [(None, 0), (MODE.SingleModeVec0, 0), (MODE.SingleModeVec1, 1)])
def test_a_move_to_one_vector_core(mode, receiver):
    out, _ = moved(C.shape, np.int8, acc_to_vec_mode=mode, scale=0.125, relu_pre_mode=RELU, phase=pl.STPhase.Final)
    assert_array_equal(out[receiver], to_int8(np.maximum(C, 0) / 8))
    assert (out[1 - receiver] == 1).all()


def test_a_move_to_other_layouts():
    assert_array_equal(moved(C.shape, np.float16, layout=pl.NZ)[0][0], in_nz_order(C.astype(np.float16)))
    assert_array_equal(moved(C.shape, layout=pl.DN)[0][0].ravel(), C.T.ravel())


def test_a_move_of_a_part_and_into_a_part():
    assert_array_equal(moved((16, 32), offset=[16, 32])[0][0], C[16:, 32:])
    assert_array_equal(moved((40, 80), offset=[8, 16])[0][0], np.pad(C, [(8, 0), (16, 0)], constant_values=1))


@pytest.mark.parametrize("relu", [None, RELU])
def test_a_move_to_both_vector_cores(relu):
    expected = np.maximum(C, 0) if relu else C
    by_rows, _ = moved((16, 64), acc_to_vec_mode=MODE.DualModeSplitM, relu_pre_mode=relu)
    by_cols, _ = moved((32, 32), acc_to_vec_mode=MODE.DualModeSplitN, relu_pre_mode=relu)
    assert_array_equal(np.vstack(by_rows), expected)
    assert_array_equal(np.hstack(by_cols), expected)


def test_tails_are_rounded_up_before_they_are_split():
    by_rows, _ = moved((16, 64), valid=[21, 64], acc_to_vec_mode=MODE.DualModeSplitM)
    by_cols, _ = moved((32, 32), valid=[32, 17], acc_to_vec_mode=MODE.DualModeSplitN)
    assert_array_equal(np.vstack(by_rows[:, :11]), C[:22])
    assert_array_equal(np.hstack(by_cols[:, :, :16]), C[:, :32])
    assert (by_rows[:, 11:] == 1).all() and (by_cols[:, :, 16:] == 1).all()


def test_both_halves_travel_at_once():
    def cycles(shape, mode):
        row = rows_of(moved(shape, acc_to_vec_mode=mode)[1], "move").iloc[-1]
        return row.end - row.start

    assert cycles((32, 64), MODE.SingleModeVec0) - cycles((16, 64), MODE.DualModeSplitM) == 16 * 64 * 4 // 128


def test_a_move_past_its_tile_is_named():
    moved((16, 64), acc_to_vec_mode=MODE.SingleModeVec0, findings=["out-of-bounds"])


def test_a_product_feeds_the_next_through_l1():
    a, out = numbers((32, 32), np.float16), junk((32, 32), np.float32)

    def cube(a, out):
        total, in_l1, left = product(a, a), tile([32, 32], pl.DT_FP16, Mat, 0x20000), tile([32, 32], pl.DT_FP16, Left)
        pl.move(in_l1, total)
        pl.move(left, in_l1)
        pl.matmul(total, left, staged(a, Right))
        pl.store(out, total, [0, 0])

    launch(a, out, cube=cube, findings=["not-portable"])
    assert_array_equal(out, exact(exact(a, a), a))


@pytest.mark.parametrize("phase", [None, "Final"])
@pytest.mark.parametrize("scale", [None, 0.25])
@pytest.mark.parametrize("relu", [None, RELU])
def test_an_insert_from_acc_fills_its_part_of_a_mat_tile(relu, scale, phase):
    a, whole, out = numbers((16, 16), np.float16), numbers((32, 32), np.float16), junk((32, 32), np.float32)

    def cube(a, whole, eye, out):
        in_l1, left = tile([32, 32], pl.DT_FP16, Mat, 0x20000), tile([32, 32], pl.DT_FP16, Left)
        pl.load(in_l1, whole, [0, 0])
        part = product(a, a, phase and pl.AccPhase[phase])
        pl.insert(in_l1, part, [16, 0], relu_pre_mode=relu, scale=scale, phase=phase and pl.STPhase[phase])
        pl.move(left, in_l1)
        total = tile([32, 32], pl.DT_FP32, Acc, 0x1000)
        pl.matmul(total, left, staged(eye, Right))
        pl.store(out, total, [0, 0])

    events = launch(a, whole, np.eye(32, dtype=np.float16), out, cube=cube).events
    expected = whole.astype(float)
    expected[16:, :16] = np.maximum(exact(a, a), 0 if relu else -np.inf) * (scale or 1)
    assert_array_equal(out, expected)
    assert events[events.op == "insert"]["pipe"].tolist() == ["FIXP"]


@pytest.mark.parametrize(
    "result, options, message",
    [
        (np.int8, {}, "without a scale is DT_INT8"),
        (np.int32, {"scale": 2.0}, "with a scale is DT_INT32"),
        (np.uint8, {"scale": 2.0}, "cannot give DT_UINT8"),
        (ml_dtypes.bfloat16, {"scale": 2.0}, "cannot give DT_BF16"),
        (np.int8, {"scale": "2"}, "scale must be a number"),
        (np.int8, {"scale": float("nan")}, "finite"),
        (np.float16, {"relu_pre_mode": True}, "ReluPreMode"),
        (np.float16, {"phase": pl.AccPhase.Final}, "STPhase"),
        (np.float16, {"atomic": True}, "AtomicType"),
        (np.float16, {"order": [1, 0]}, "must be ascending"),
        (np.float16, {"relu": True}, "unexpected keyword argument 'relu'"),
    ],
)
def test_bad_options_of_a_store(result, options, message):
    with refused("invalid-argument", message, at="pl.store"):
        stored(result, **options)


@pytest.mark.parametrize(
    "row, options, message",
    [
        (([1, 64], pl.DT_INT64, Mat), {}, "must be in MemorySpace.Scaling"),
        (([64, 1], pl.DT_INT64, Scaling), {}, "row == 1"),
        (([1, 72], pl.DT_INT64, Scaling), {}, "multiple of 16"),
        (([1, 64], pl.DT_FP32, Scaling), {}, "npu_trans_quant_param"),
        (([1, 64], pl.DT_INT32, Scaling), {}, "must be INT64"),
        (([1, 64], pl.DT_INT64, Scaling), {"relu_pre_mode": RELU}, "together with relu_pre_mode"),
        (([1, 64], pl.DT_INT64, Scaling), {"phase": pl.STPhase.Final}, "combined with phase"),
    ],
)
def test_bad_scale_tiles(row, options, message):
    def cube(out):
        pl.store(out, tile(C.shape, pl.DT_FP32, Acc), [0, 0], scale=tile(*row), **options)

    with refused("invalid-argument", message, at="pl.store"):
        launch(junk(C.shape, np.int8), cube=cube)


@pytest.mark.parametrize(
    "options, message",
    [({"scale": 2.0}, "single-mode"), ({"result": np.float16}, "cannot convert"), ({"layout": pl.DN}, "is DN")],
)
def test_what_a_dual_move_cannot_do(options, message):
    with refused("invalid-argument", message, at="pl.move"):
        moved((16, 64), acc_to_vec_mode=MODE.DualModeSplitM, **options)
