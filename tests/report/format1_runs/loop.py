import sys

import numpy as np
import pypto_pro.language as pl


@pl.jit
def copy(x: pl.Tensor[[1, 64], pl.DT_FP32], y: pl.Tensor[[1, 64], pl.DT_FP32]):
    with pl.section_vector():
        kind = pl.TileType(shape=[1, 64], dtype=pl.DT_FP32)
        tile = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0]).current()
        pl.load(tile, x, [0, 0])
        pl.store(y, tile, [0, 0])


def run(launches):
    x, y = np.ones((1, 64), np.float32), np.zeros((1, 64), np.float32)
    for _ in range(launches):
        copy(x, y)


if __name__ == "__main__":
    run(int(sys.argv[1]))
