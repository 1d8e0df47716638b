"""C = A @ B with all synchronisation placed by hand: flags for L1 and L0C, locks for L0A and L0B, and a barrier."""

import numpy as np

from hwmodel import pl

MTE2, MTE1, M, FIX = pl.PipeType.MTE2, pl.PipeType.MTE1, pl.PipeType.M, pl.PipeType.FIX


def build(tile_m, tile_n, tile_k, buffers):
    is_small = (tile_m // 16) * (tile_n // 16) < 10  # such a matmul can be overtaken by the next

    def group(shape, dtype, memory, address, depth):
        kind = pl.TileType(shape=shape, dtype=dtype, target_memory=memory)
        return pl.make_tile_group(type=kind, addrs=address, depth=depth)

    @pl.jit(auto_mutex=False)
    def flagged_matmul(
        a: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP16],
        b: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP16],
        c: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP16],
    ):
        with pl.section_cube():
            a_l1 = group([tile_m, tile_k], pl.DT_FP16, pl.MemorySpace.Mat, 0, buffers)
            b_l1 = group([tile_k, tile_n], pl.DT_FP16, pl.MemorySpace.Mat, buffers * tile_m * tile_k * 2, buffers)
            a_l0 = group([tile_m, tile_k], pl.DT_FP16, pl.MemorySpace.Left, 0, buffers)
            b_l0 = group([tile_k, tile_n], pl.DT_FP16, pl.MemorySpace.Right, 0, buffers)
            total = group([tile_m, tile_n], pl.DT_FP32, pl.MemorySpace.Acc, 0, 1).current()

            for slot in pl.range(buffers):  # every buffer starts out free; locks need no such priming
                pl.system.sync_src(set_pipe=MTE1, wait_pipe=MTE2, event_id=slot)
            pl.system.sync_src(set_pipe=FIX, wait_pipe=M, event_id=0)
            slot, across = 0, b.shape[1] // tile_n
            for tile in pl.range(pl.get_block_idx(), a.shape[0] // tile_m * across, pl.get_block_num()):
                row, col = tile // across * tile_m, tile % across * tile_n
                pl.system.sync_dst(set_pipe=FIX, wait_pipe=M, event_id=0)
                for k in pl.range(0, a.shape[1], tile_k):
                    pl.system.sync_dst(set_pipe=MTE1, wait_pipe=MTE2, event_id=slot)
                    pl.load(a_l1[slot], a, [row, k])
                    pl.load(b_l1[slot], b, [k, col])
                    pl.system.sync_src(set_pipe=MTE2, wait_pipe=MTE1, event_id=slot)

                    pl.system.sync_dst(set_pipe=MTE2, wait_pipe=MTE1, event_id=slot)
                    pl.system.mutex_lock(pipe=MTE1, mutex_id=slot)
                    pl.move(a_l0[slot], a_l1[slot])
                    pl.move(b_l0[slot], b_l1[slot])
                    pl.system.mutex_unlock(pipe=MTE1, mutex_id=slot)
                    pl.system.sync_src(set_pipe=MTE1, wait_pipe=MTE2, event_id=slot)

                    pl.system.mutex_lock(pipe=M, mutex_id=slot)
                    if k == 0:
                        pl.matmul(total, a_l0[slot], b_l0[slot])
                    else:
                        if is_small:
                            pl.system.bar_m()
                        pl.matmul_acc(total, total, a_l0[slot], b_l0[slot])
                    pl.system.mutex_unlock(pipe=M, mutex_id=slot)
                    slot = (slot + 1) % buffers
                pl.system.sync_src(set_pipe=M, wait_pipe=FIX, event_id=0)

                pl.system.sync_dst(set_pipe=M, wait_pipe=FIX, event_id=0)
                pl.store(c, total, [row, col])
                pl.system.sync_src(set_pipe=FIX, wait_pipe=M, event_id=0)
            for slot in pl.range(buffers):  # leave no flag raised
                pl.system.sync_dst(set_pipe=MTE1, wait_pipe=MTE2, event_id=slot)
            pl.system.sync_dst(set_pipe=FIX, wait_pipe=M, event_id=0)

    return flagged_matmul


def run(m=1024, n=1024, k=1024, tile_m=128, tile_n=128, tile_k=128, buffers=2, cores=32):
    assert m % tile_m == 0 and n % tile_n == 0 and k % tile_k == 0, "the tiles must divide the matrices"
    rng = np.random.default_rng(0)
    a = rng.standard_normal((m, k), np.float32).astype(np.float16)
    b = rng.standard_normal((k, n), np.float32).astype(np.float16)
    c = np.zeros((m, n), np.float16)
    launch = build(tile_m, tile_n, tile_k, buffers)[None, cores](a, b, c)
    np.testing.assert_allclose(c, a.astype(np.float32) @ b.astype(np.float32), rtol=2e-3, atol=2e-3)
    return launch


if __name__ == "__main__":
    run()
    print("The product matches NumPy.")
