"""Copies the lower triangle of a matrix, so that no two of its accesses have one shape."""

from hwmodel import pl
from speed.work import LONGEST_ROW


@pl.jit
def lower_triangle(
    x: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32], y: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32]
):
    with pl.section_vector():
        kind = pl.TileType(shape=[1, LONGEST_ROW], dtype=pl.DT_FP32, valid_shape=[-1, -1])
        tiles = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0, 1])
        for row in pl.range(0, x.shape[0]):
            tile = tiles.next()
            pl.set_validshape(tile, [1, row + 1])
            pl.load(tile, x, [row, 0])
            pl.store(y, tile, [row, 0])
