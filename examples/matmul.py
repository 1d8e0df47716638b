"""C = A @ B + bias in fp16, with the bias passing through the BiasTable."""

import numpy as np

from hwmodel import pl


def build(tile_m, tile_n, tile_k, buffers):
    def group(shape, dtype, memory, address, first_id, depth=buffers):
        kind = pl.TileType(shape=shape, dtype=dtype, target_memory=memory)
        return pl.make_tile_group(type=kind, addrs=address, mutex_ids=list(range(first_id, first_id + depth)))

    @pl.jit
    def matmul(
        a: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP16],
        b: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP16],
        bias: pl.Tensor[[1, pl.DYNAMIC], pl.DT_FP32],
        c: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP16],
    ):
        with pl.section_cube():
            b_address = buffers * tile_m * tile_k * 2
            bias_address = b_address + buffers * tile_k * tile_n * 2
            a_l1 = group([tile_m, tile_k], pl.DT_FP16, pl.MemorySpace.Mat, 0, 0)
            b_l1 = group([tile_k, tile_n], pl.DT_FP16, pl.MemorySpace.Mat, b_address, 4)
            a_l0 = group([tile_m, tile_k], pl.DT_FP16, pl.MemorySpace.Left, 0, 8)
            b_l0 = group([tile_k, tile_n], pl.DT_FP16, pl.MemorySpace.Right, 0, 12)
            bias_l1 = group([1, tile_n], pl.DT_FP32, pl.MemorySpace.Mat, bias_address, 16, 1).current()
            bias_table = group([1, tile_n], pl.DT_FP32, pl.MemorySpace.Bias, 0, 17, 1).current()
            total = group([tile_m, tile_n], pl.DT_FP32, pl.MemorySpace.Acc, 0, 18, 1).current()

            across = b.shape[1] // tile_n
            for tile in pl.range(pl.get_block_idx(), a.shape[0] // tile_m * across, pl.get_block_num()):
                row, col = tile // across * tile_m, tile % across * tile_n
                pl.load(bias_l1, bias, [0, col])
                pl.move(bias_table, bias_l1)
                for k in pl.range(0, a.shape[1], tile_k):
                    pl.load(a_l1.next(), a, [row, k])
                    pl.load(b_l1.next(), b, [k, col])
                    pl.move(a_l0.next(), a_l1.current())
                    pl.move(b_l0.next(), b_l1.current())
                    if k == 0:
                        pl.matmul(total, a_l0.current(), b_l0.current(), bias_table)
                    else:
                        pl.matmul_acc(total, total, a_l0.current(), b_l0.current())
                pl.store(c, total, [row, col])

    return matmul


def run(m=1024, n=1024, k=1024, tile_m=128, tile_n=128, tile_k=128, buffers=2, cores=32):
    assert m % tile_m == 0 and n % tile_n == 0 and k % tile_k == 0, "the tiles must divide the matrices"
    rng = np.random.default_rng(0)
    a = rng.standard_normal((m, k), np.float32).astype(np.float16)
    b = rng.standard_normal((k, n), np.float32).astype(np.float16)
    bias = rng.standard_normal((1, n), np.float32)
    c = np.zeros((m, n), np.float16)
    launch = build(tile_m, tile_n, tile_k, buffers)[None, cores](a, b, bias, c)
    np.testing.assert_allclose(c, a.astype(np.float32) @ b.astype(np.float32) + bias, rtol=2e-3, atol=2e-3)
    return launch


if __name__ == "__main__":
    run()
    print("The product matches NumPy.")
