import numpy as np
import pypto_pro.language as pl


@pl.jit
def exp(x: pl.Tensor[[pl.DYNAMIC, 1024], pl.DT_FP32], y: pl.Tensor[[pl.DYNAMIC, 1024], pl.DT_FP32]):
    with pl.section_vector():
        kind = pl.TileType(shape=[16, 1024], dtype=pl.DT_FP32)
        tiles = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0, 1, 2])
        for row in pl.range(0, x.shape[0], 16):
            tile = tiles.next()
            pl.load(tile, x, [row, 0])
            pl.exp(tile, tile)
            pl.store(y, tile, [row, 0])


x, y = np.ones((128, 1024), np.float32), np.zeros((128, 1024), np.float32)
exp[None, 1](x, y)
np.testing.assert_allclose(y, np.e, rtol=1e-6)
