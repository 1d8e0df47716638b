"""Flash attention, softmax(Q K^T / sqrt(d)) V, with the cube and its two vector cores working together.

An AI core takes ROWS queries at a time, and each of its vector cores half of them. The cube computes one block of
scores ahead, so that it never waits for the softmax of the block before.
"""

import math

import numpy as np

from hwmodel import pl, vf

TILE, LANES = 128, 64  # TILE is the keys of a step, and also the head's width
ROWS = 128  # the queries of a step
HALF = ROWS // 2
L0_BUFFERS = 2
LOWEST = -3.4e38  # in fp32
SCALE = 1 / math.sqrt(TILE)
SCORES_READY, SCORES_FREE, WEIGHTS_READY, PRODUCT_READY, PRODUCT_FREE = range(5)  # cross-core flags
Memory, Pipe = pl.MemorySpace, pl.PipeType


@pl.vector_function
def softmax_step(scores, weights, tops, totals, decays):
    """Each query's running maximum and sum, and the decay of its earlier output, fill one 8-element row each."""
    every = vf.create_mask(dtype=pl.DT_FP32)
    halves = vf.create_mask(dtype=pl.DT_FP16)
    block = vf.create_mask(pattern=pl.MaskPattern.VL8, dtype=pl.DT_FP32)
    for row in pl.range(HALF):
        low = vf.load_align(scores, row * TILE)
        high = vf.load_align(scores, row * TILE + LANES)
        old_top = vf.load_align(tops, row * 8, dist=pl.LoadDist.BRC_B32)
        total = vf.load_align(totals, row * 8, dist=pl.LoadDist.BRC_B32)
        low = vf.muls(low, SCALE, every)
        high = vf.muls(high, SCALE, every)
        top = vf.max(low, high, every)
        top = vf.reduce_max(top, every)
        top = vf.full(top, every)
        top = vf.max(top, old_top, every)
        decay = vf.exp_sub(old_top, top, every)
        low = vf.exp_sub(low, top, every)
        high = vf.exp_sub(high, top, every)
        added = vf.add(low, high, every)
        added = vf.reduce_sum(added, every)
        added = vf.full(added, every)
        total = vf.mul(total, decay, every)
        total = vf.add(total, added, every)
        low_halves = vf.astype(low, every, dtype=pl.DT_FP16)
        high_halves = vf.astype(high, every, dtype=pl.DT_FP16)
        packed, _ = vf.de_interleave(low_halves, high_halves)
        vf.store_align(weights + row * TILE, packed, halves)
        vf.store_align(tops + row * 8, top, block)
        vf.store_align(totals + row * 8, total, block)
        vf.store_align(decays + row * 8, decay, block)


@pl.vector_function
def accumulate(output, product, decays):
    every = vf.create_mask(dtype=pl.DT_FP32)
    for row in pl.range(HALF):
        decay = vf.load_align(decays, row * 8, dist=pl.LoadDist.BRC_B32)
        for offset in pl.range(row * TILE, (row + 1) * TILE, LANES):
            old = vf.load_align(output, offset)
            new = vf.load_align(product, offset)
            old = vf.mul(old, decay, every)
            new = vf.add(old, new, every)
            vf.store_align(output + offset, new, every)


@pl.vector_function
def normalise(output, totals):
    every = vf.create_mask(dtype=pl.DT_FP32)
    for row in pl.range(HALF):
        total = vf.load_align(totals, row * 8, dist=pl.LoadDist.BRC_B32)
        for offset in pl.range(row * TILE, (row + 1) * TILE, LANES):
            value = vf.load_align(output, offset)
            value = vf.div(value, total, every)
            vf.store_align(output + offset, value, every)


def group(shape, dtype, memory, kib, ids, layout):
    kind = pl.TileType(shape=shape, dtype=dtype, target_memory=memory, layout=layout)
    return pl.make_tile_group(type=kind, addrs=kib * 1024, mutex_ids=ids)


def multiply(left, right, result, lefts, rights, sums, free, ready):
    """result = left @ right, whose upper and lower half go to the two vector cores."""
    pl.move(lefts.next(), left)
    pl.move(rights.next(), right)
    pl.matmul(sums.next(), lefts.current(), rights.current())
    pl.system.wait_cross_core(pipe=Pipe.FIX, event_id=free)
    pl.move(result, sums.current(), acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM)
    pl.system.set_cross_core(pipe=Pipe.FIX, event_id=ready)


def cube_side(q, k, v, scores, products, weights, buffers):
    queries = group([ROWS, TILE], pl.DT_FP16, Memory.Mat, 64, [6], pl.NZ).current()
    keys = group([TILE, TILE], pl.DT_FP16, Memory.Mat, 96, list(range(8, 8 + buffers)), pl.ZN)
    values = group([TILE, TILE], pl.DT_FP16, Memory.Mat, 224, list(range(12, 12 + buffers)), pl.NZ)
    lefts = group([ROWS, TILE], pl.DT_FP16, Memory.Left, 0, list(range(16, 16 + L0_BUFFERS)), pl.NZ)
    rights = group([TILE, TILE], pl.DT_FP16, Memory.Right, 0, list(range(18, 18 + L0_BUFFERS)), pl.ZN)
    sums = group([ROWS, TILE], pl.DT_FP32, Memory.Acc, 0, [20, 21], pl.NZ)
    for first in pl.range(pl.get_block_idx() * ROWS, q.shape[0], pl.get_block_num() * ROWS):
        pl.load(queries, q, [first, 0])
        for key in pl.range(0, k.shape[0] + TILE, TILE):
            if key < k.shape[0]:
                pl.load(keys.next(), k, [key, 0], order=[1, 0])
                multiply(queries, keys.current(), scores.next(), lefts, rights, sums, SCORES_FREE, SCORES_READY)
            if key > 0:
                pl.load(values.next(), v, [key - TILE, 0])
                pl.system.wait_cross_core(pipe=Pipe.MTE1, event_id=WEIGHTS_READY)
                multiply(
                    weights.next(), values.current(), products.next(), lefts, rights, sums, PRODUCT_FREE, PRODUCT_READY
                )
    for _ in pl.range(2):  # leave no flag raised
        pl.system.wait_cross_core(pipe=Pipe.FIX, event_id=SCORES_FREE)
        pl.system.wait_cross_core(pipe=Pipe.FIX, event_id=PRODUCT_FREE)


def vector_side(out, key_count, scores, products, weights):
    output = group([HALF, TILE], pl.DT_FP32, Memory.Vec, 128, [6], pl.ND).current()
    halves = group([HALF, TILE], pl.DT_FP16, Memory.Vec, 160, [7], pl.ND).current()
    fractals = group([HALF, TILE], pl.DT_FP16, Memory.Vec, 176, [8, 9], pl.NZ)
    tops = group([HALF, 8], pl.DT_FP32, Memory.Vec, 208, [10], pl.ND).current()
    totals = group([HALF, 8], pl.DT_FP32, Memory.Vec, 210, [11], pl.ND).current()
    decays = group([HALF, 8], pl.DT_FP32, Memory.Vec, 212, [12, 13], pl.ND)
    for _ in pl.range(2):  # both slots start out free
        pl.system.set_cross_core(pipe=Pipe.V, event_id=SCORES_FREE)
        pl.system.set_cross_core(pipe=Pipe.V, event_id=PRODUCT_FREE)
    for first in pl.range(pl.get_block_idx() * HALF, out.shape[0], pl.get_block_num() * ROWS):
        pl.expands(output, 0.0)
        pl.expands(tops, LOWEST)
        pl.expands(totals, 0.0)
        for step in pl.range(key_count // TILE + 1):
            if step < key_count // TILE:
                pl.system.wait_cross_core(pipe=Pipe.V, event_id=SCORES_READY)
                softmax_step(scores.next(), halves, tops, totals, decays[step % 2])
                pl.system.set_cross_core(pipe=Pipe.V, event_id=SCORES_FREE)
                pl.move(fractals.next(), halves)
                pl.insert(weights.next(), fractals.current(), [pl.get_subblock_idx() * HALF, 0])
                pl.system.set_cross_core(pipe=Pipe.MTE3, event_id=WEIGHTS_READY)
            if step > 0:
                pl.system.wait_cross_core(pipe=Pipe.V, event_id=PRODUCT_READY)
                accumulate(output, products.next(), decays[(step - 1) % 2])
                pl.system.set_cross_core(pipe=Pipe.V, event_id=PRODUCT_FREE)
        normalise(output, totals)
        pl.cast(halves, output)
        pl.store(out, halves, [first, 0])


def build(buffers):
    @pl.jit
    def attention(
        q: pl.Tensor[[pl.DYNAMIC, TILE], pl.DT_FP16],
        k: pl.Tensor[[pl.DYNAMIC, TILE], pl.DT_FP16],
        v: pl.Tensor[[pl.DYNAMIC, TILE], pl.DT_FP16],
        out: pl.Tensor[[pl.DYNAMIC, TILE], pl.DT_FP16],
    ):
        scores = group([HALF, TILE], pl.DT_FP32, Memory.Vec, 0, [0, 1], pl.ND)
        products = group([HALF, TILE], pl.DT_FP32, Memory.Vec, 64, [2, 3], pl.ND)
        weights = group([ROWS, TILE], pl.DT_FP16, Memory.Mat, 0, [4, 5], pl.NZ)
        with pl.section_cube():
            cube_side(q, k, v, scores, products, weights, buffers)
        with pl.section_vector():
            vector_side(out, k.shape[0], scores, products, weights)

    return attention


def reference(q, k, v):
    scores = q.astype(np.float32) @ k.astype(np.float32).T * np.float32(SCALE)
    weights = np.exp(scores - scores.max(1, keepdims=True))
    return weights @ v.astype(np.float32) / weights.sum(1, keepdims=True)


def run(queries=4096, keys=1024, buffers=2, cores=32):
    assert queries % ROWS == 0 and keys % TILE == 0, "the sequences must be whole tiles"
    rng = np.random.default_rng(0)
    q, k, v = (rng.standard_normal((rows, TILE), np.float32).astype(np.float16) for rows in (queries, keys, keys))
    out = np.zeros_like(q)
    launch = build(buffers)[None, cores](q, k, v, out)
    np.testing.assert_allclose(out, reference(q, k, v), rtol=2e-3, atol=1e-3)
    return launch


if __name__ == "__main__":
    run()
    print("The attention matches NumPy.")
