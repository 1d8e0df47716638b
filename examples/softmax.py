"""A softmax over each row, written on registers. The rows may end in the middle of a register."""

import numpy as np

from hwmodel import pl, vf

LANES = 64
LOWEST = -3.4e38  # in fp32


@pl.vector_function
def exponentials(source, result, rows, cols, pitch):
    """result = exp(source - the row's maximum), and zero in the rest of the row's last register."""
    every = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    for row in pl.range(0, rows * pitch, pitch):
        top = vf.full(LOWEST, dtype=pl.DT_FP32)
        for col in pl.range(0, cols, LANES):
            inside = vf.update_mask(cols - col, dtype=pl.DT_FP32)
            x = vf.load_align(source, row + col)
            largest = vf.reduce_max(x, inside)
            top = vf.max(top, largest, every)
        top = vf.full(top, every)
        for col in pl.range(0, cols, LANES):
            inside = vf.update_mask(cols - col, dtype=pl.DT_FP32)
            x = vf.load_align(source, row + col)
            x = vf.sub(x, top, inside)
            x = vf.exp(x, inside)
            vf.store_align(result + (row + col), x, every)


@pl.vector_function
def softmax_rows(source, result, rows, cols, pitch):
    exponentials(source, result, rows, cols, pitch)
    vf.mem_bar(mode=pl.MemBarMode.VST_VLD)
    every = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    for row in pl.range(0, rows * pitch, pitch):
        total = vf.full(0.0, dtype=pl.DT_FP32)
        for col in pl.range(0, cols, LANES):
            x = vf.load_align(result, row + col)
            total = vf.add(total, x, every)
        total = vf.reduce_sum(total, every)
        total = vf.full(total, every)
        for col in pl.range(0, cols, LANES):
            x = vf.load_align(result, row + col)
            x = vf.div(x, total, every)
            vf.store_align(result + (row + col), x, every)


def build(tile_rows, tile_cols, buffers):
    @pl.jit
    def softmax(x: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32], y: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32]):
        with pl.section_vector():
            kind = pl.TileType(shape=[tile_rows, tile_cols], dtype=pl.DT_FP32)
            size = buffers * tile_rows * tile_cols * 4
            sources = pl.make_tile_group(type=kind, addrs=0, mutex_ids=list(range(buffers)))
            results = pl.make_tile_group(type=kind, addrs=size, mutex_ids=list(range(8, 8 + buffers)))
            for row in pl.range(pl.get_block_idx() * tile_rows, x.shape[0], pl.get_block_num() * tile_rows):
                rows, cols = pl.min(tile_rows, x.shape[0] - row), x.shape[1]
                source, result = sources.next(), results.next()
                pl.set_validshape(source, [rows, cols])
                pl.set_validshape(result, [rows, cols])
                pl.load(source, x, [row, 0])
                softmax_rows(source, result, rows, cols, tile_cols)
                pl.store(y, result, [row, 0])

    return softmax


def run(rows=4096, cols=500, tile_rows=16, buffers=2, cores=64):
    x = 4 * np.random.default_rng(0).standard_normal((rows, cols), np.float32)
    y = np.zeros_like(x)
    launch = build(tile_rows, -(-cols // LANES) * LANES, buffers)[None, cores](x, y)
    expected = np.exp(x - x.max(1, keepdims=True))
    np.testing.assert_allclose(y, expected / expected.sum(1, keepdims=True), rtol=1e-5)
    return launch


if __name__ == "__main__":
    run()
    print("The softmax matches NumPy.")
