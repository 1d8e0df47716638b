"""C = A @ B in MXFP8: fp8 elements, with a power-of-two scale for every 32 of them along k."""

import ml_dtypes
import numpy as np

from hwmodel import pl

GROUP = 32
FP8, E8M0, Memory = pl.DT_FP8E4M3FN, pl.DT_FP8E8M0, pl.MemorySpace


def multiply(total, left, right, of_left, of_right, k, phase):
    if k == 0:
        pl.matmul_mx(total, left, right, of_left, of_right, phase=phase)
    else:
        pl.matmul_mx_acc(total, total, left, right, of_left, of_right, phase=phase)


def build(tile_m, tile_n, tile_k, buffers):
    def group(shape, dtype, memory, addresses, first_id, layout):
        kind = pl.TileType(shape=shape, dtype=dtype, target_memory=memory, layout=layout)
        return pl.make_tile_group(type=kind, addrs=addresses, mutex_ids=list(range(first_id, first_id + buffers)))

    a_shape, b_shape = [tile_m, tile_k], [tile_k, tile_n]
    a_scale_shape, b_scale_shape = [tile_m, tile_k // GROUP], [tile_k // GROUP, tile_n]
    a_bytes, b_bytes = tile_m * tile_k, tile_k * tile_n
    scales_address = buffers * (a_bytes + b_bytes)
    # The cube looks for a tile's scales at a sixteenth of the tile's own address.
    a_scale_addresses = [slot * a_bytes // 16 for slot in range(buffers)]
    b_scale_addresses = [slot * b_bytes // 16 for slot in range(buffers)]

    # Scales lie in GM in pairs along k: [m, k / 64, 2] for A, and [k / 64, n, 2] for B.
    @pl.jit
    def mx_matmul(
        a: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP8E4M3FN],
        a_scales: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC, 2], pl.DT_FP8E8M0],
        b: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP8E4M3FN],
        b_scales: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC, 2], pl.DT_FP8E8M0],
        c: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32],
    ):
        with pl.section_cube():
            a_l1 = group(a_shape, FP8, Memory.Mat, 0, 0, pl.NZ)
            b_l1 = group(b_shape, FP8, Memory.Mat, buffers * a_bytes, 4, pl.NZ)
            a_l0 = group(a_shape, FP8, Memory.Left, 0, 8, pl.NZ)
            b_l0 = group(b_shape, FP8, Memory.Right, 0, 12, pl.ZN)
            a_scales_l1 = group(a_scale_shape, E8M0, Memory.Mat, scales_address, 16, pl.ZZ)
            b_scales_l1 = group(b_scale_shape, E8M0, Memory.Mat, scales_address + buffers * a_bytes // GROUP, 20, pl.NN)
            a_scales_l0 = group(a_scale_shape, E8M0, Memory.ScaleLeft, a_scale_addresses, 24, pl.ZZ)
            b_scales_l0 = group(b_scale_shape, E8M0, Memory.ScaleRight, b_scale_addresses, 28, pl.NN)
            # It needs no lock: the phases hand it from the cube to Fixpipe and back.
            total = pl.make_tile(
                pl.TileType(shape=[tile_m, tile_n], dtype=pl.DT_FP32, target_memory=Memory.Acc), addr=0
            )

            across = b.shape[1] // tile_n
            for tile in pl.range(pl.get_block_idx(), a.shape[0] // tile_m * across, pl.get_block_num()):
                row, col = tile // across * tile_m, tile % across * tile_n
                for k in pl.range(0, a.shape[1], tile_k):
                    pl.load(a_l1.next(), a, [row, k])
                    pl.load(b_l1.next(), b, [k, col])
                    pl.load(a_scales_l1.next(), a_scales, [row, k // (2 * GROUP), 0])
                    pl.load(b_scales_l1.next(), b_scales, [k // (2 * GROUP), col, 0])
                    left, right, of_left, of_right = a_l0.next(), b_l0.next(), a_scales_l0.next(), b_scales_l0.next()
                    pl.move(left, a_l1.current())
                    pl.move(right, b_l1.current())
                    pl.move(of_left, a_scales_l1.current())
                    pl.move(of_right, b_scales_l1.current())
                    if k + tile_k < a.shape[1]:
                        multiply(total, left, right, of_left, of_right, k, pl.AccPhase.Partial)
                    else:
                        multiply(total, left, right, of_left, of_right, k, pl.AccPhase.Final)
                pl.store(c, total, [row, col], phase=pl.STPhase.Final)

    return mx_matmul


def quantise(matrix):
    """Along each row: the fp8 elements, their scales in pairs, and the values that the two stand for."""
    groups = matrix.reshape(len(matrix), -1, GROUP)
    largest = float(ml_dtypes.finfo(ml_dtypes.float8_e4m3fn).max)
    scales = np.exp2(np.ceil(np.log2(np.abs(groups).max(-1, keepdims=True) / largest)))
    elements = (groups / scales).astype(ml_dtypes.float8_e4m3fn)
    values = elements.astype(np.float64) * scales
    pairs = scales.astype(ml_dtypes.float8_e8m0fnu).reshape(len(matrix), -1, 2)
    return elements.reshape(matrix.shape), pairs, values.reshape(matrix.shape)


def run(m=1024, n=1024, k=1024, tile_m=128, tile_n=128, tile_k=256, buffers=2, cores=32):
    assert m % tile_m == 0 and n % tile_n == 0 and k % tile_k == 0, "the tiles must divide the matrices"
    assert tile_k % (2 * GROUP) == 0 and buffers <= 4, "scales come in pairs, and mutex ids last for four buffers"
    rng = np.random.default_rng(0)
    a, a_scales, a_values = quantise(rng.standard_normal((m, k), np.float32))
    b, b_scales, b_values = quantise(rng.standard_normal((n, k), np.float32))
    c = np.zeros((m, n), np.float32)
    kernel = build(tile_m, tile_n, tile_k, buffers)
    launch = kernel[None, cores](a, a_scales, b.T.copy(), b_scales.swapaxes(0, 1).copy(), c)
    np.testing.assert_allclose(c, a_values @ b_values.T, rtol=1e-5, atol=1e-4)
    return launch


if __name__ == "__main__":
    run()
    print("The product matches NumPy.")
