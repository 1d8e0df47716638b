import ml_dtypes
import numpy as np
import pytest
from harness import junk, random_array, refused
from numpy.testing import assert_array_equal
from tile_rig import Left, Mat, Right, Vec, exact, in_nz_order, launch, staged, tile, whole_numbers

from hwmodel import pl

ADD = pl.AtomicType.AtomicAdd
RNG = np.random.default_rng


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.uint32, np.int64])
def test_any_two_axes_of_a_tensor(dtype):
    x, y = random_array(RNG(0), (2, 9, 3, 70), dtype), np.zeros((12, 2, 96), dtype)

    def vector(x, y):
        part = tile([4, 32], x.dtype)
        pl.load(part, x, [1, 5, 2, 7], order=[1, 3])
        pl.store_tile(y, part, [2, 1, 1], order=[0, 2])

    launch(x, y, vector=vector)
    assert_array_equal(y[8:, 1, 32:64], x[1, 5:, 2, 7:39])
    y[8:, 1, 32:64] = 0
    assert not y.any()


def test_a_dn_tile_takes_columns_and_pads_them():
    x, y = random_array(RNG(0), (4, 5), np.int32), junk((4, 8), np.int32)

    def vector(x, y):
        columns = tile([8, 4], x.dtype, layout=pl.DN, valid_shape=[5, 4], pad=pl.TilePad.min)
        pl.load(columns, x, [0, 0], order=[1, 0])
        pl.store(y, pl.reinterpret(columns, shape=[4, 8], layout=pl.ND), [0, 0])

    launch(x, y, vector=vector)
    assert_array_equal(y, np.pad(x, [(0, 0), (0, 3)], constant_values=-(2**31)))


@pytest.mark.parametrize("pad, filler", [(pl.TilePad.zero, 0), (pl.TilePad.max, np.inf), (pl.TilePad.min, -np.inf)])
def test_a_load_pads_only_the_last_block(pad, filler):
    x, y = random_array(RNG(0), (2, 11), np.float32), np.ones((3, 24), np.float32)
    expected = y.copy()
    expected[:2, :11], expected[:2, 11:16] = x, filler

    def vector(x, y):
        whole = tile(y.shape, y.dtype, pad=pad)
        pl.load(whole, y, [0, 0])
        pl.system.bar_all()
        pl.load(whole[:2, :11], x, [0, 0])
        pl.store(y, whole, [0, 0])

    launch(x, y, vector=vector)
    assert_array_equal(y, expected)


@pytest.mark.parametrize("shape, start, findings", [([8, 8], (8, 16), []), ([16, 8], (8, 32), ["not-portable"])])
def test_a_transposing_load_tile_steps_each_axis_by_the_side_that_runs_along_it(shape, start, findings):
    x, y = random_array(RNG(0), (32, 48), np.int32), junk(shape[::-1], np.int32)

    def vector(x, y):
        columns = tile(shape, x.dtype, layout=pl.DN)
        pl.load_tile(columns, x, [1, 2], order=[1, 0])
        pl.store(y, pl.reinterpret(columns, shape=y.shape, layout=pl.ND), [0, 0])

    launch(x, y, vector=vector, findings=findings)
    assert_array_equal(y, x[start[0] :, start[1] :][: shape[1], : shape[0]])


def test_a_part_of_an_nz_tensor():
    weights, a = whole_numbers((2, 48, 64), np.float16), whole_numbers((16, 32), np.float16)
    c = junk((16, 32), np.float32)

    def cube(a, weights, c):
        in_l1, right = tile([32, 32], a.dtype, Mat, 0x10000), tile([32, 32], a.dtype, Right)
        total = tile(c.shape, c.dtype, pl.MemorySpace.Acc)
        pl.load(in_l1, weights, [1, 16, 32])
        pl.move(right, in_l1)
        pl.matmul(total, staged(a, Left), right)
        pl.store(c, total, [0, 0])

    kinds = {1: pl.Tensor[[2, 48, 64], pl.DT_FP16, pl.NZ]}
    launch(
        a,
        np.stack([in_nz_order(matrix) for matrix in weights]),
        c,
        cube=cube,
        annotations=kinds,
        findings=["not-portable"],
    )
    assert_array_equal(c, exact(a, weights[1, 16:, 32:]))


@pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16, np.int32, np.int16, np.int8])
def test_atomic_adds_of_many_cores(dtype):
    parts, total = whole_numbers((6, 2, 32), dtype), whole_numbers((2, 32), dtype)
    expected = total.astype(float) + parts.astype(float).sum(0)

    def vector(parts, total):
        part = tile([2, 32], parts.dtype)
        pl.load(part, parts, [pl.get_block_idx(), 0, 0])
        pl.store(total, part, [0, 0], atomic=ADD)

    launch(parts, total, vector=vector, blocks=6)
    assert_array_equal(total.astype(float), expected)


@pytest.mark.parametrize(
    "operand, options, kind, message",
    [
        (([16, 16], pl.DT_FP16, Left), {}, "invalid-argument", "must be a tile in Vec or Mat"),
        (([16, 16], pl.DT_FP32, Vec), {}, "invalid-argument", "element sizes must be equal"),
        (([16, 8], pl.DT_FP16, Vec), {}, "misaligned", "multiple of 32 B"),
        (([16, 16], pl.DT_FP16, Vec), {"order": [1, 1]}, "invalid-argument", "two different axes"),
        (([16, 16], pl.DT_FP16, Vec), {"order": [0, 2]}, "invalid-argument", "two different axes"),
        (([16, 16], pl.DT_FP16, Vec), {"order": [1, 0]}, "invalid-argument", "layout is ND, and a tensor taken by col"),
        (([16, 16], pl.DT_FP16, Vec), {"order": [1, 0], "is_transpose": True}, "invalid-argument", "only one"),
    ],
)
def test_bad_loads(operand, options, kind, message):
    def vector(x):
        pl.load(tile(*operand), x, [0, 0], **options)

    with refused(kind, message, at="pl.load"):
        launch(junk((16, 16), np.float16), vector=vector)


@pytest.mark.parametrize("memory, layout", [(Vec, pl.NZ), (Mat, pl.ZN)])
def test_fractals_that_no_load_makes_from_rows(memory, layout):
    def body(x):
        pl.load(tile([16, 16], x.dtype, memory, layout=layout), x, [0, 0])

    with refused("invalid-argument", f"layout is {layout}, and a tensor taken by rows", at="pl.load"):
        launch(junk((16, 16), np.float16), **{"vector" if memory is Vec else "cube": body})


@pytest.mark.parametrize(
    "dtype, options, message",
    [
        (np.float32, {"scale": 2.0}, "scale works only on the way out of Acc"),
        (np.float32, {"relu_pre_mode": pl.ReluPreMode.NormalRelu}, "relu_pre_mode works only"),
        (np.float32, {"phase": pl.STPhase.Final}, "phase works only"),
        (np.int64, {"atomic": ADD}, "atomic store is DT_INT64"),
    ],
)
def test_bad_stores_from_vec(dtype, options, message):
    def vector(x):
        pl.store(x, tile(x.shape, x.dtype), [0, 0], **options)

    with refused("invalid-argument", message, at="pl.store"):
        launch(junk((1, 16), dtype), vector=vector)


@pytest.mark.parametrize("stride, findings", [(64, []), (None, ["invalid-argument"])])
def test_a_4_bit_tensor_needs_its_stride(stride, findings):
    x, y = random_array(RNG(0), (4, 32), np.uint8), junk((4, 32), np.uint8)

    def vector(x, y):
        nibbles = tile([4, 64], x.dtype)
        if stride:
            pl.set_stride(x, [stride, 1])
        pl.load(nibbles, x, [0, 0])
        pl.store(y, pl.reinterpret(nibbles, dtype=y.dtype, shape=y.shape), [0, 0])

    launch(x, y, vector=vector, annotations={0: pl.Tensor[[4, 32], pl.DT_FP4E2M1]}, findings=findings)
    pitch = 32 if stride else 16
    assert_array_equal(y, [x.ravel()[row * pitch :][:32] for row in range(4)])
