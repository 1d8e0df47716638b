"""An RMS norm over each row, as one might first write it. notebooks/7_tuning_an_rms_norm.ipynb goes on from there."""

import numpy as np

from hwmodel import pl, vf

WIDTH = 4096
LANES = 64
EPSILON = 1e-6
ROW_BYTES = WIDTH * 4


@pl.vector_function
def normalise(row, gains, result):
    every = vf.create_mask(dtype=pl.DT_FP32)
    total = vf.full(0.0, dtype=pl.DT_FP32)
    for at in pl.range(0, WIDTH, LANES):
        x = vf.load_align(row, at)
        total = vf.mul_add_dst(x, x, every)
    total = vf.reduce_sum(total, every)
    mean = vf.muls(total, 1 / WIDTH, every)
    mean = vf.adds(mean, EPSILON, every)
    root = vf.sqrt(mean, every)
    root = vf.full(root, every)
    one = vf.full(1.0, dtype=pl.DT_FP32)
    scale = vf.div(one, root, every)
    for at in pl.range(0, WIDTH, LANES):
        x = vf.load_align(row, at)
        gain = vf.load_align(gains, at)
        y = vf.mul(x, scale, every)
        y = vf.mul(y, gain, every)
        vf.store_align(result + at, y, every)


@pl.jit
def rms_norm(
    x: pl.Tensor[[pl.DYNAMIC, WIDTH], pl.DT_FP32],
    gamma: pl.Tensor[[1, WIDTH], pl.DT_FP32],
    y: pl.Tensor[[pl.DYNAMIC, WIDTH], pl.DT_FP32],
):
    with pl.section_vector():
        kind = pl.TileType(shape=[1, WIDTH], dtype=pl.DT_FP32)
        gains = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0]).current()
        sources = pl.make_tile_group(type=kind, addrs=ROW_BYTES, mutex_ids=[1, 2, 3, 4])
        results = pl.make_tile_group(type=kind, addrs=5 * ROW_BYTES, mutex_ids=[5, 6])
        pl.load(gains, gamma, [0, 0])
        for row in pl.range(pl.get_block_idx(), x.shape[0], pl.get_block_num()):
            source, result = sources.next(), results.next()
            pl.load(source, x, [row, 0])
            normalise(source, gains, result)
            pl.store(y, result, [row, 0])


def run(rows=256, cores=4):
    rng = np.random.default_rng(0)
    x, gamma = rng.standard_normal((rows, WIDTH), np.float32), rng.standard_normal((1, WIDTH), np.float32)
    y = np.zeros_like(x)
    launch = rms_norm[None, cores](x, gamma, y)
    np.testing.assert_allclose(y, x / np.sqrt((x * x).mean(1, keepdims=True) + EPSILON) * gamma, rtol=1e-5)
    return launch


if __name__ == "__main__":
    run()
    print("The RMS norm matches NumPy.")
