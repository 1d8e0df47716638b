"""A bitwise And in the style of Ascend C: register intrinsics under a tail mask, and flags placed by hand."""

import numpy as np

from hwmodel import asc, pl

LANES = 128  # uint16 elements in a register
MTE2, V, MTE3 = pl.PipeType.MTE2, pl.PipeType.V, pl.PipeType.MTE3


@asc.simd_vf
def and_elements(result, first, second, count):
    a, b, both = asc.Reg.RegTensor(pl.DT_UINT16), asc.Reg.RegTensor(pl.DT_UINT16), asc.Reg.RegTensor(pl.DT_UINT16)
    for offset in range(0, count, LANES):
        mask, count = asc.Reg.UpdateMask(pl.DT_UINT16, count)
        asc.Reg.LoadAlign(a, first + offset)
        asc.Reg.LoadAlign(b, second + offset)
        asc.Reg.And(both, a, b, mask)
        asc.Reg.StoreAlign(result + offset, both, mask)


def build(tile, buffers):
    @pl.jit(auto_mutex=False)
    def masked_and(
        x: pl.Tensor[[1, pl.DYNAMIC], pl.DT_UINT16],
        y: pl.Tensor[[1, pl.DYNAMIC], pl.DT_UINT16],
        out: pl.Tensor[[1, pl.DYNAMIC], pl.DT_UINT16],
    ):
        with pl.section_vector():
            kind = pl.TileType(shape=[1, tile], dtype=pl.DT_UINT16)
            firsts = pl.make_tile_group(type=kind, addrs=0, depth=buffers)
            seconds = pl.make_tile_group(type=kind, addrs=buffers * tile * 2, depth=buffers)
            results = pl.make_tile_group(type=kind, addrs=buffers * tile * 4, depth=buffers)

            for slot in pl.range(buffers):  # every slot starts out free
                pl.system.sync_src(set_pipe=V, wait_pipe=MTE2, event_id=slot)
                pl.system.sync_src(set_pipe=MTE3, wait_pipe=V, event_id=slot)
            slot = 0
            for start in pl.range(pl.get_block_idx() * tile, x.shape[1], pl.get_block_num() * tile):
                count = pl.min(tile, x.shape[1] - start)
                pl.set_validshape(firsts[slot], [1, count])
                pl.set_validshape(seconds[slot], [1, count])
                pl.set_validshape(results[slot], [1, count])

                pl.system.sync_dst(set_pipe=V, wait_pipe=MTE2, event_id=slot)
                pl.load(firsts[slot], x, [0, start])
                pl.load(seconds[slot], y, [0, start])
                pl.system.sync_src(set_pipe=MTE2, wait_pipe=V, event_id=slot)

                pl.system.sync_dst(set_pipe=MTE2, wait_pipe=V, event_id=slot)
                pl.system.sync_dst(set_pipe=MTE3, wait_pipe=V, event_id=slot)
                and_elements(results[slot], firsts[slot], seconds[slot], count)
                pl.system.sync_src(set_pipe=V, wait_pipe=MTE2, event_id=slot)
                pl.system.sync_src(set_pipe=V, wait_pipe=MTE3, event_id=slot)

                pl.system.sync_dst(set_pipe=V, wait_pipe=MTE3, event_id=slot)
                pl.store(out, results[slot], [0, start])
                pl.system.sync_src(set_pipe=MTE3, wait_pipe=V, event_id=slot)
                slot = (slot + 1) % buffers
            for slot in pl.range(buffers):  # leave no flag raised
                pl.system.sync_dst(set_pipe=V, wait_pipe=MTE2, event_id=slot)
                pl.system.sync_dst(set_pipe=MTE3, wait_pipe=V, event_id=slot)

    return masked_and


def run(n=3_000_001, tile=8192, buffers=2, cores=64):
    assert tile % LANES == 0, "a tile must hold whole registers"
    x, y = np.random.default_rng(0).integers(0, 1 << 16, (2, 1, n), np.uint16)
    out = np.ones_like(x)
    launch = build(tile, buffers)[None, cores](x, y, out)
    np.testing.assert_array_equal(out, x & y)
    return launch


if __name__ == "__main__":
    run()
    print("The And matches NumPy.")
