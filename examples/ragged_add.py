"""Adds two matrices whose sides are no multiple of the tile, by setting each tile's valid shape."""

import numpy as np

from hwmodel import pl


def build(tile_rows, tile_cols, buffers):
    @pl.jit
    def ragged_add(
        a: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32],
        b: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32],
        c: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32],
    ):
        with pl.section_vector():
            kind = pl.TileType(shape=[tile_rows, tile_cols], dtype=pl.DT_FP32, valid_shape=[-1, -1])
            size = buffers * tile_rows * tile_cols * 4
            lefts = pl.make_tile_group(type=kind, addrs=0, mutex_ids=list(range(buffers)))
            rights = pl.make_tile_group(type=kind, addrs=size, mutex_ids=list(range(8, 8 + buffers)))
            sums = pl.make_tile_group(type=kind, addrs=2 * size, mutex_ids=list(range(16, 16 + buffers)))

            rows, cols = a.shape[0], a.shape[1]
            down, across = (rows + tile_rows - 1) // tile_rows, (cols + tile_cols - 1) // tile_cols
            for tile in pl.range(pl.get_block_idx(), down * across, pl.get_block_num()):
                row, col = tile // across * tile_rows, tile % across * tile_cols
                valid = [pl.min(tile_rows, rows - row), pl.min(tile_cols, cols - col)]
                left, right, total = lefts.next(), rights.next(), sums.next()
                pl.set_validshape(left, valid)
                pl.set_validshape(right, valid)
                pl.set_validshape(total, valid)
                pl.load(left, a, [row, col])
                pl.load(right, b, [row, col])
                pl.add(total, left, right)
                pl.store(c, total, [row, col])

    return ragged_add


def run(rows=2000, cols=1003, tile_rows=32, tile_cols=128, buffers=2, cores=64):
    a, b = np.random.default_rng(0).standard_normal((2, rows, cols), np.float32)
    c = np.zeros_like(a)
    launch = build(tile_rows, tile_cols, buffers)[None, cores](a, b, c)
    np.testing.assert_array_equal(c, a + b)
    return launch


if __name__ == "__main__":
    run()
    print("The sum matches NumPy.")
