"""GELU in its tanh form, x / (1 + exp(-2u)) with u = sqrt(2 / pi) * (x + 0.044715 x^3), written on registers."""

import math

import numpy as np

from hwmodel import pl, vf

LANES = 64  # fp32 elements in a register
CUBIC = 0.044715
SCALE = -2 * math.sqrt(2 / math.pi)


@pl.vector_function
def gelu_tile(source, result, count):
    every = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    for offset in pl.range(0, count, LANES):
        x = vf.load_align(source, offset)
        t = vf.mul(x, x, every)
        t = vf.muls(t, CUBIC * SCALE, every)
        t = vf.adds(t, SCALE, every)
        t = vf.mul(t, x, every)
        t = vf.exp(t, every)
        t = vf.adds(t, 1.0, every)
        y = vf.div(x, t, every)
        vf.store_align(result + offset, y, every)


def build(tile, buffers):
    @pl.jit
    def gelu(x: pl.Tensor[[1, pl.DYNAMIC], pl.DT_FP32], y: pl.Tensor[[1, pl.DYNAMIC], pl.DT_FP32]):
        with pl.section_vector():
            kind = pl.TileType(shape=[1, tile], dtype=pl.DT_FP32)
            sources = pl.make_tile_group(type=kind, addrs=0, mutex_ids=list(range(buffers)))
            results = pl.make_tile_group(type=kind, addrs=buffers * tile * 4, mutex_ids=list(range(8, 8 + buffers)))
            for start in pl.range(pl.get_block_idx() * tile, x.shape[1], pl.get_block_num() * tile):
                source, result = sources.next(), results.next()
                pl.load(source, x, [0, start])
                gelu_tile(source, result, tile)
                pl.store(y, result, [0, start])

    return gelu


def run(n=1 << 22, tile=8192, buffers=2, cores=64):
    assert n % tile == 0 and tile % LANES == 0, "a tile must divide the input and hold whole registers"
    x = np.random.default_rng(0).standard_normal((1, n), np.float32)
    y = np.zeros_like(x)
    launch = build(tile, buffers)[None, cores](x, y)
    expected = 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + CUBIC * x * x * x)))
    np.testing.assert_allclose(y, expected, rtol=1e-5, atol=1e-6)
    return launch


if __name__ == "__main__":
    run()
    print("GELU matches NumPy.")
