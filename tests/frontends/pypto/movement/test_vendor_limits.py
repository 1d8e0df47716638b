"""Tiles and copies that run here, but that the vendor's compiler refuses or gets wrong."""

import numpy as np
import pytest
from harness import junk, source_of
from numpy.testing import assert_array_equal
from tile_rig import Acc, Left, Mat, Right, Scaling, Vec, exact, launch, product, tile, whole_numbers

from hwmodel import pl

HALF, SINGLE, SHORT, LONG = pl.DT_FP16, pl.DT_FP32, pl.DT_INT16, pl.DT_INT64
MODE, RELU = pl.AccToVecMode, pl.ReluPreMode.NormalRelu
SQUARE = [32, 32]


def view(x, dtype, shape=(8, 8), stride=None):
    return pl.make_tensor(x, shape, stride, dtype)


def acc(**options):
    return tile(SQUARE, SINGLE, Acc, **options)


def away(shape, dtype, **options):
    return tile(shape, dtype, Vec, 0x4000, **options)


ON_VECTOR = {
    r"multiples of [1, 8]": lambda x: tile([2, 12], SINGLE),
    r"declare it as [8, 1]": lambda x: tile([4, 1], SINGLE),
    r"declare it as [4, 16]": lambda x: pl.reinterpret(tile([8, 16], HALF), shape=[4, 8]),
    "fixes the valid shape": lambda x: pl.set_validshape(tile(SQUARE, HALF, valid_shape=[8, -1]), [4, 32]),
    "empty list of mutex ids": lambda x: pl.make_tile_group(type=pl.TileType(SQUARE, HALF), addrs=0, mutex_ids=[[]]),
    "load or store of DT_BOOL": lambda x: pl.load(tile([1, 32], pl.DT_BOOL), view(x, pl.DT_BOOL, SQUARE), [0, 0]),
    "with TilePad.max": lambda x: pl.load(tile([8, 8], LONG, pad=pl.TilePad.max), view(x, LONG), [0, 0]),
    "drops the pad": lambda x: pl.load(tile([16, 1], HALF, valid_shape=[8, 1], pad=1), view(x, HALF, [8, 1]), [0, 0]),
    "one element apart": lambda x: pl.load(tile([2, 16], HALF), view(x, HALF, [64]), [0], order=[0]),
    "each row of the tile": lambda x: pl.load(tile(SQUARE, HALF), view(x, HALF, SQUARE, [1, 32]), [0, 0]),
    "each column of the tile": lambda x: pl.load(tile([16, 1], HALF), x, [0, 0]),
    "refuses a load between": lambda x: pl.load(tile([1, 16], HALF, layout=pl.NZ), x, [0, 0]),
    "an insertion of DT_INT16": lambda x: pl.insert(
        tile(SQUARE, SHORT, Mat), tile(SQUARE, SHORT, layout=pl.NZ), [0, 0]
    ),
    "ND to NZ of DT_INT16": lambda x: pl.move(away(SQUARE, SHORT, layout=pl.NZ), tile(SQUARE, SHORT)),
    "an offset of DT_INT16": lambda x: pl.move(away([16, 16], SHORT), tile(SQUARE, SHORT), [0, 16]),
    "an offset from ND to NZ": lambda x: pl.move(away([16, 16], HALF, layout=pl.NZ), tile(SQUARE, HALF), [0, 16]),
    "for MTE3": lambda x: pl.insert(away(SQUARE, HALF), tile([16, 16], HALF), [16, 16]),
    "offset of dcci": lambda x: pl.system.dcci(tile(SQUARE, HALF), [0, 0]),
}
ON_CUBE = {
    "an ND tile of DT_FP16 in Mat": lambda x: tile([1, 32], HALF, Mat, layout=pl.ND),
    "declare it as [32, 16]": lambda x: tile([24, 16], HALF, Left),
    "declare it as [32, 48]": lambda x: tile([16, 40], pl.DT_INT8, Right),
    "into an NZ tile": lambda x: pl.load(tile([16, 8], LONG, Mat), view(x, LONG, [16, 8]), [0, 0]),
    "into L0 of DT_INT16": lambda x: pl.move(tile(SQUARE, SHORT, Left), tile(SQUARE, SHORT, Mat)),
    "from Acc to Mat": lambda x: pl.move(tile(SQUARE, HALF, Mat), acc()),
    "drops the scale": lambda x: pl.move(tile([16, 32], HALF), acc(), [16, 0], scale=2.0),
    "drops the offset": lambda x: pl.move(tile([16, 32], HALF), acc(), [16, 0], scale=tile([1, 32], LONG, Scaling)),
    "into a larger tile": lambda x: pl.move(tile([64, 32], HALF), acc(), [32, 0], relu_pre_mode=RELU),
    "in the source": lambda x: pl.move(tile([64, 32], SINGLE), acc(), [32, 0], acc_to_vec_mode=MODE.SingleModeVec0),
    "in a dual mode": lambda x: pl.move(
        away(SQUARE, SINGLE), acc(valid_shape=SQUARE), acc_to_vec_mode=MODE.DualModeSplitM
    ),
}


@pytest.mark.parametrize("message", [*ON_VECTOR, *ON_CUBE])
def test_it_is_named_each_time_at_its_line(message):
    side, operation = ("vector", ON_VECTOR[message]) if message in ON_VECTOR else ("cube", ON_CUBE[message])

    def twice(x):
        for _ in range(2):
            operation(x)
            pl.system.bar_all()

    (finding,) = launch(junk(SQUARE, np.float16), **{side: twice}, findings=["not-portable"]).findings
    assert message in finding.message and "\n  Fix: " in finding.message
    assert (finding.severity, finding.count) == ("warning", 2)
    assert "pl." in source_of(finding.lines[0])


def test_what_the_vendor_takes_is_silent():
    def vector(x):
        tile([1, 16], HALF, Mat), tile([1, 16], LONG, Mat, layout=pl.ND), tile([17, 16], HALF, layout=pl.NZ)
        part = tile(SQUARE, HALF, valid_shape=[8, 32])[:4, :]
        pl.set_validshape(part, [2, 32])
        pl.load(away([16, 1], HALF), view(x, HALF, [16, 1]), [0, 0])

    launch(junk(SQUARE, np.float16), vector=vector)


@pytest.mark.parametrize("own_view, findings", [(False, ["not-portable"]), (True, [])])
def test_a_tensor_has_one_order(own_view, findings):
    a, c = whole_numbers((32, 32), np.float16), junk((32, 32), np.float32)

    def cube(a, c):
        plain, turned = tile(SQUARE, HALF, Mat), tile(SQUARE, HALF, Mat, 0x1000, layout=pl.ZN)
        left, right, total = tile(SQUARE, HALF, Left), tile(SQUARE, HALF, Right), acc()
        pl.load(plain, a, [0, 0])
        pl.load(turned, pl.make_tensor(a, SQUARE) if own_view else a, [0, 0], order=[1, 0])
        pl.move(left, plain)
        pl.move(right, turned)
        pl.matmul(total, left, right)
        pl.store(c, total, [0, 0])

    launch(a, c, cube=cube, findings=findings)
    assert_array_equal(c, exact(a, a.T))


@pytest.mark.parametrize("layout, findings", [(pl.ND, []), (pl.DN, ["not-portable"])])
def test_dn_on_a_tensor_changes_no_copy(layout, findings):
    def vector(x):
        pl.load(tile(SQUARE, HALF, layout=layout), x, [0, 0])

    launch(junk(SQUARE, np.float16), vector=vector, annotations={0: pl.Tensor[SQUARE, HALF, pl.DN]}, findings=findings)


@pytest.mark.parametrize(
    "side, copy, message",
    [
        ("cube", lambda x: pl.load(tile(SQUARE, HALF, Mat), x, [0, 0]), None),
        ("cube", lambda x: pl.load(tile([16, 16], HALF, Mat), x, [0, 0]), "copies all of"),
        ("cube", lambda x: pl.load(tile([16, 16], HALF, Mat), x, [16, 0]), "as if it were ND"),
        ("cube", lambda x: pl.store(x, tile([16, 16], SINGLE, Acc), [16, 0]), "must be [0, 0]"),
        ("vector", lambda x: pl.store(x, tile(SQUARE, HALF, layout=pl.NZ), [0, 0]), "from Vec into an NZ"),
    ],
)
def test_nz_tensors(side, copy, message):
    findings = ["not-portable"] * bool(message) + ["uninitialized"] * (
        message in ("must be [0, 0]", "from Vec into an NZ")
    )
    kinds = {0: pl.Tensor[SQUARE, HALF, pl.NZ]}
    done = launch(junk(SQUARE, np.float16), **{side: copy}, annotations=kinds, findings=findings)
    assert not message or message in done.findings[0].message


def test_a_scale_tile_keeps_atomic_and_order_as_the_manual_says():
    a, out = whole_numbers((16, 16), np.float16), np.ones((16, 2, 16), np.float16)
    halves = np.full((1, 16), np.float32(0.5).view(np.uint32), np.int64)

    def cube(a, halves, out):
        in_l1, scale = tile([1, 16], LONG, Mat, 0x20000, layout=pl.ND), tile([1, 16], LONG, Scaling)
        pl.load(in_l1, halves, [0, 0])
        pl.move(scale, in_l1)
        pl.system.bar_all()
        pl.store(out, product(a, a), [0, 1, 0], scale=scale, order=[0, 2], atomic=pl.AtomicType.AtomicAdd)

    atomic, order = launch(a, halves, out, cube=cube, findings=["not-portable"] * 2).findings
    assert "drops atomic" in atomic.message and "drops order" in order.message
    assert_array_equal(out[:, 1], 1 + exact(a, a) / 2)
    assert (out[:, 0] == 1).all()


def test_a_mutex_id_that_breaks_its_promise_runs_with_a_warning():
    def vector():
        pl.system.mutex_lock(pipe=pl.PipeType.V, mutex_id=3 + pl.get_block_idx(), mutex_ids=[1, 2])
        pl.system.mutex_unlock(pipe=pl.PipeType.V, mutex_id=3)

    assert "promised" in launch(vector=vector, findings=["invalid-argument"]).findings[0].message
