"""Doubles one tile of a NumPy array: the program whose whole process the benchmark times."""

import numpy as np

from hwmodel import pl

SHAPE = [32, 128]


@pl.jit
def double(x: pl.Tensor[[32, 128], pl.DT_FP32], y: pl.Tensor[[32, 128], pl.DT_FP32]):
    with pl.section_vector():
        tile = pl.make_tile_group(type=pl.TileType(shape=SHAPE, dtype=pl.DT_FP32), addrs=0, mutex_ids=[0]).current()
        pl.load(tile, x, [0, 0])
        pl.add(tile, tile, tile)
        pl.store(y, tile, [0, 0])


def run() -> None:
    x = np.arange(np.prod(SHAPE), dtype=np.float32).reshape(SHAPE)
    y = np.zeros_like(x)
    double[None, 1](x, y)
    assert np.array_equal(y, 2 * x), "the result is wrong"


if __name__ == "__main__":
    run()
