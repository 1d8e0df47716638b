"""Mistakes from manuals, bug reports and fixes, each with its corrected twin."""

import pytest
from twins import check_twins, findings


def test_no_sync_between_producer_and_consumer():
    text = """
        source, result = tile(0), locked(256, 0)
        pl.load(source, x, [0, 0])  #!
        flag(MTE2, V)  #+
        pl.adds(result, source, 1.0)  #!
        pl.store(y, result, [0, 0])
    """
    check_twins(
        text,
        "race",
        "read after write in bytes 0 to 256 of tile source",
        "load (MTE2",
        "(VECTOR",
        "set_pipe=pl.PipeType.MTE2",
    )


def test_scratch_over_a_tile_whose_store_has_not_drained():
    text = """
        result = locked(0, 1)
        scratch = locked(128, 2)  #-
        scratch = locked(128, 1)  #+
        pl.expands(result, 1.0)
        pl.store(y, result, [0, 0])  #!
        pl.expands(scratch, 0.0)  #!
    """
    tiles = "bytes 128 to 256 of tile result (UB 0x0, mutex 1), which overlaps tile scratch (UB 0x80, mutex 2)"
    check_twins(text, "race", "write after read", tiles, "a mutex id in common")


@pytest.mark.parametrize("wrong", ["MTE2, V, 1", "V, MTE2, 0", "MTE2, MTE3, 0", "MTE3, V, 0"])
def test_a_set_that_nearly_matches_its_wait(wrong):
    text = f"""
        system.sync_src({wrong})  #-!
        system.sync_src(MTE2, V, 0)  #+
        system.sync_dst(MTE2, V, 0)  #!
    """
    check_twins(text, "deadlock", "VECTOR waits for flag MTE2->VECTOR 0", "nothing waits for that", severity="error")


def test_a_flag_set_twice_before_its_wait():
    text = """
        system.sync_src(MTE2, V, 0)  # first #!
        system.sync_src(MTE2, V, 0)  #-!
        system.sync_src(MTE2, V, 1)  #+
        system.sync_dst(MTE2, V, 0)
        system.sync_dst(MTE2, V, 0)  #-
        system.sync_dst(MTE2, V, 1)  #+
    """
    check_twins(text, "unpaired-flag", "set while it is still raised")


def test_a_loop_without_its_final_wait():
    text = """
        system.sync_src(V, MTE2, 0)
        for _ in pl.range(3):
            system.sync_dst(V, MTE2, 0)
            flag(MTE2, V)
            system.sync_src(V, MTE2, 0)  #!
        system.sync_dst(V, MTE2, 0)  #+
    """
    check_twins(text, "unpaired-flag", "set 4 times and awaited 3 times", "1 more wait at the end")


def test_two_loads_into_one_tile_under_one_mutex():
    text = """
        data = locked(0, 0)
        pl.load(data, x, [0, 0])  #!
        system.bar_mte2()  #+
        pl.load(data, x, [1, 0])  #!
    """
    check_twins(text, "race", "write after write", "bar_mte2()")


def test_two_stores_to_one_range():
    text = """
        data = locked(0, 0)
        pl.load(data, x, [0, 0])
        pl.store(y, data, [3, 0])  # first #!
        system.bar_mte3()  #+
        pl.store(y, data, [3, 0])  #!
    """
    check_twins(text, "race", "bytes 768 to 1024 of tensor y", "bar_mte3()")


@pytest.mark.parametrize("pipe", ["V", "MTE2"])
def test_one_mutex_id_taken_twice(pipe):
    text = f"""
        system.mutex_lock(V, 3)  # outer #!
        system.mutex_lock({pipe}, 3)  #-!
        system.mutex_unlock({pipe}, 3)  #-
        system.mutex_lock({pipe}, 4)  #+
        system.mutex_unlock({pipe}, 4)  #+
        system.mutex_unlock(V, 3)
    """
    check_twins(text, "deadlock", "locks mutex 3 while VECTOR still holds it", severity="error")


def test_no_mem_bar_inside_a_vector_function():
    text = """
        @pl.vector_function
        def running_sum(rows):
            every = vf.create_mask(dtype=pl.DT_FP32)
            for row in pl.range(3):
                above = vf.load_align(rows, row * 64)  #!
                above = vf.adds(above, 1.0, every)
                vf.store_align(rows + (row + 1) * 64, above, every)  #!
                vf.mem_bar(mode=pl.MemBarMode.VST_VLD)  #+
        ---
        rows = locked(0, 0, (4, 64))
        pl.load(rows, x, [0, 0])
        running_sum(rows)
    """
    check_twins(text, "race", "(loop iteration 1) may overtake the store", "bytes 256 to 512 of tile rows", "VST_VLD")


def test_the_cube_waits_for_both_vector_cores_but_one_signals():
    text = """
        with pl.section_vector():
            if pl.get_subblock_idx() == 0:  #-
                system.set_cross_core(MTE3, 2)  #-
            system.set_cross_core(MTE3, 2)  #+
        with pl.section_cube():
            system.wait_cross_core(MTE1, 2)  #!
    """
    phrases = "vector core 1 of block 0 has already left", "set once by vector core 0", "UNICAST_BLOCK"
    check_twins(text, "deadlock", *phrases, severity="error", side=None)


def test_the_second_vector_core_is_id_plus_16():
    text = """
        with pl.section_cube():
            system.set_cross_core(FIX, 2, Mode.UNICAST_BLOCK)
            system.set_cross_core(FIX, 18, Mode.UNICAST_BLOCK)  #+
        with pl.section_vector():
            system.wait_cross_core(V, 2, Mode.UNICAST_BLOCK)  #!
    """
    check_twins(text, "deadlock", "core0.veccore1", "event_id + 16", severity="error", side=None)


def test_the_cube_awaits_the_second_vector_core_by_id_plus_16():
    text = """
        with pl.section_vector():
            if pl.get_subblock_idx() == 1:
                system.set_cross_core(MTE3, 2, Mode.UNICAST_BLOCK)
        with pl.section_cube():
            system.wait_cross_core(MTE1, 2, Mode.UNICAST_BLOCK)  #-!
            system.wait_cross_core(MTE1, 18, Mode.UNICAST_BLOCK)  #+
    """
    check_twins(text, "deadlock", "set once by vector core 1", "event_id + 16", severity="error", side=None)


def test_a_mixed_sync_all_in_a_vector_kernel():
    text = """
        system.sync_all()  #-!
        system.sync_all(core_type=pl.SyncCoreType.AIV_ONLY)  #+
    """
    check_twins(text, "deadlock", "the cube of block 0 is not part of this launch", "core_type", severity="error")


def test_a_global_barrier_among_more_blocks_than_cores():
    text = "system.sync_all(core_type=pl.SyncCoreType.AIV_ONLY)\n"
    (finding,) = findings(text, blocks=65)
    assert finding.kind == "deadlock"
    assert "block 64 cannot start" in finding.message and "no more blocks than there are cores" in finding.message
    assert findings(text, blocks=64) == []


def test_double_buffering_overflows_ub():
    text = """
        sources = group(0, [0, 1], (256, 64))
        results = pl.make_tile_group(type=pl.TileType([320, 64], pl.DT_FP32), addrs=131072, mutex_ids=[2, 3])  #-!
        results = pl.make_tile_group(type=pl.TileType([320, 64], pl.DT_FP32), addrs=131072, mutex_ids=[2])  #+
    """
    phrases = "bytes 212992 to 294912 of UB", "holds only 262144 B", "0 to  131072", "sources", "free 32768 B"
    check_twins(text, "capacity", *phrases, severity="error")


def test_a_tile_in_the_reserved_end_of_ub():
    text = """
        pl.make_tile(pl.TileType([1, 64], pl.DT_FP32), addr=248 * 1024 - 224)  #-!
        pl.make_tile(pl.TileType([1, 64], pl.DT_FP32), addr=248 * 1024 - 256)  #+
    """
    check_twins(text, "capacity", "from 253952 on")


def test_a_misaligned_vector_access():
    text = """
        @pl.vector_function
        def peek(data):
            value = vf.load_align(data, 4)  #-!
            value = vf.load_align(data, 8)  #+
        ---
        peek(tile(0, (2, 64)))
    """
    check_twins(text, "misaligned", "byte 16", "aligned to 32 B", severity="error")


def test_a_length_that_is_rounded_down():
    text = """
        staged, bias = tile(0, memory=Memory.Mat), tile(0, memory=Memory.Bias)
        asc.copy_l12bt(bias, staged, 148)  #-!
        asc.copy_l12bt(bias, staged, 192)  #+
    """
    check_twins(text, "misaligned", "the last 20 B are not copied", side="cube")


def test_a_valid_shape_set_after_the_load():
    text = """
        data = locked(0, 0, (8, 64))
        pl.set_validshape(data, [4, 64])  #+
        pl.load(data, x, [60, 0])  #!
        pl.set_validshape(data, [4, 64])
        pl.store(y, data, [60, 0])
    """
    check_twins(text, "out-of-bounds", "[8, 64] elements at [60, 0] ends 1024 B past", "tensor x", "set_validshape")


def test_a_valid_shape_on_the_input_only():
    text = """
        source, result = locked(0, 0, (8, 32)), locked(1024, 1, (8, 32))
        pl.expands(source, 0.0)
        pl.expands(result, 0.0)
        pl.set_validshape(source, [8, 16])
        pl.set_validshape(result, [8, 16])  #+
        pl.load(source, x, [0, 48])
        pl.adds(result, source, 1.0)
        pl.store(y, result, [0, 48])  #!
    """
    check_twins(text, "out-of-bounds", "runs 16 past the end of axis 1", "tensor y", "16 in place of 32")


def test_reducing_over_the_invalid_part_of_a_tail():
    text = """
        @pl.vector_function
        def total(data, result):
            mask = vf.create_mask(dtype=pl.DT_FP32)  #-
            mask = vf.update_mask(40, dtype=pl.DT_FP32)  #+
            value = vf.load_align(data, 0)  #!
            value = vf.reduce_sum(value, mask)
            vf.store_align(result, value, mask)
        ---
        data = locked(0, 0, pad=pl.TilePad.zero)
        result = locked(256, 1)
        pl.set_validshape(data, [1, 40])
        pl.load(data, x, [0, 0])
        total(data, result)  #!
        pl.set_validshape(result, [1, 1])
        pl.store(y, result, [0, 0])  #!
    """
    check_twins(text, "uninitialized", "tensor y", "bytes 160 to 256 of tile data", "fillpad")


def test_no_matmul_is_final_while_the_store_waits_for_one():
    text = """
        left, right = operands(h)
        total = locked(0, 0, (64, 64), memory=Memory.Acc)
        pl.matmul(total, left, right, phase=pl.AccPhase.Partial)
        pl.matmul_acc(total, total, left, right, phase=pl.AccPhase.Partial)  #-!
        pl.matmul_acc(total, total, left, right, phase=pl.AccPhase.Final)  #+
        pl.store(y, total, [0, 0], phase=pl.STPhase.Final)  #!
    """
    check_twins(text, "deadlock", "L0C 0x0-0x4000", "stays 0", "AccPhase.Final", severity="error", side="cube")


def test_the_matmul_uses_the_unit_flag_and_the_store_does_not():
    text = """
        left, right = operands(h)
        total = locked(0, 0, (64, 64), memory=Memory.Acc)
        pl.matmul(total, left, right, phase=pl.AccPhase.Final)  #!
        pl.store(y, total, [0, 0])  #-!
        pl.store(y, total, [0, 0], phase=pl.STPhase.Final)  #+
    """
    check_twins(text, "race", "tile total (L0C 0x0", "phase=pl.STPhase.Final", side="cube")


def test_scalar_writes_from_several_cores_to_one_cache_line():
    text = """
        n[0, pl.get_block_idx()] = 7  #-!
        n[0, pl.get_block_idx() * 16] = 7  #+
    """
    assert check_twins(text, "race", "cache line at bytes 0 to 64 of tensor n", "64 B apart", blocks=4).count == 3


def test_a_core_signals_without_flushing_its_cache():
    text = """
        if pl.get_block_idx() == 0:
            n[0, 0] = 7  #!
            system.dcci(n)  #+
        system.sync_all(core_type=pl.SyncCoreType.AIV_ONLY)
        if pl.get_block_idx() == 1:
            y[0, 0] = n[0, 0]  #!
    """
    check_twins(text, "race", "may still be in its scalar cache", "pl.system.dcci(n)", blocks=2)


ODD_TRIPS = """
    system.sync_src(V, MTE2, 0)
    system.sync_src(V, MTE2, 1)  #+
    for trip in pl.range({trips}):
        system.sync_dst(V, MTE2, trip % 2)
        flag(MTE2, V)
        system.sync_src(V, MTE2, (trip + 1) % 2)  #-!
        system.sync_src(V, MTE2, trip % 2)  #+
    system.sync_dst(V, MTE2, 1)  #!
    system.sync_dst(V, MTE2, 0)  #+
"""


def test_double_buffer_flags_that_are_right_only_for_an_odd_trip_count():
    assert findings(ODD_TRIPS.format(trips=3)) == []
    text = ODD_TRIPS.format(trips=4)
    check_twins(text, "deadlock", "waits for flag VECTOR->MTE2 1", "But flag VECTOR->MTE2 0 is set", severity="error")


def test_a_wait_inside_a_loop_that_runs_zero_times():
    text = """
        system.sync_src(MTE2, V, 0)  #!
        system.sync_dst(MTE2, V, 0)  #+
        for trip in pl.range(pl.get_block_idx(), 3, pl.get_block_num()):
            if trip == pl.get_block_idx():  #-
                system.sync_dst(MTE2, V, 0)  #-
            flag(V, MTE3)
    """
    assert findings(text, blocks=3) == []
    check_twins(text, "unpaired-flag", "set once and awaited 0 times", blocks=4)


@pytest.mark.parametrize("trips", [2, 200])
def test_a_flag_that_is_never_primed(trips):
    text = f"""
        system.sync_src(V, MTE2, 0)  #+
        for _ in pl.range({trips}):
            system.sync_dst(V, MTE2, 0)  #!
            system.sync_src(MTE2, V, 0)  #!
            system.sync_dst(MTE2, V, 0)  #!
            system.sync_src(V, MTE2, 0)  #!
        system.sync_dst(V, MTE2, 0)  #+
    """
    cycle = "MTE2 of core0.veccore0 waits for VECTOR of core0.veccore0 waits for MTE2"
    check_twins(text, "deadlock", cycle, "set flag VECTOR->MTE2 0 once before the loop", severity="error")


def test_a_preload_that_is_deeper_than_the_buffers():
    text = """
        ahead = 2  #-
        ahead = 1  #+
        slots = [tile(0), tile(256)]
        for slot in pl.range(2):
            system.sync_src(MTE3, MTE2, slot)  #!
        for step in pl.range(4 + ahead):
            if step < 4:
                system.sync_dst(MTE3, MTE2, step % 2)  #!
                pl.load(slots[step % 2], x, [step, 0])
                system.sync_src(MTE2, S, step % 2)  #!
                system.sync_dst(MTE2, S, step % 2)  #!
            if step >= ahead:
                pl.store(y, slots[(step - ahead) % 2], [step - ahead, 0])
                system.sync_src(MTE3, MTE2, (step - ahead) % 2)
        for slot in pl.range(2):
            system.sync_dst(MTE3, MTE2, slot)
    """
    check_twins(text, "deadlock", "MTE2 waits for flag MTE3->MTE2 0", "The cycle", severity="error")


def test_a_preload_that_is_deeper_than_the_buffers_between_cores():
    text = """
        ahead = 2  #-
        ahead = 1  #+
        slots = [tile(0, (16, 16)), tile(4096, (16, 16))]
        with pl.section_cube():
            left, right = operands(h, 16)
            total = locked(0, 0, (16, 16), memory=Memory.Acc)
            pl.matmul(total, left, right)
            for step in pl.range(4 + ahead):
                if step < 4:
                    pl.move(slots[step % 2], total, acc_to_vec_mode=pl.AccToVecMode.SingleModeVec0)  #!
                    system.set_cross_core(FIX, 0, Mode.UNICAST_BLOCK)
                    system.bar_fix()
                if step >= ahead:
                    system.wait_cross_core(FIX, 1, Mode.UNICAST_BLOCK)
        with pl.section_vector():
            for step in pl.range(4 if pl.get_subblock_idx() == 0 else 0):
                system.wait_cross_core(MTE3, 0, Mode.UNICAST_BLOCK)
                pl.store(y, slots[step % 2], [16 * step, 0])  #!
                system.set_cross_core(MTE3, 1, Mode.UNICAST_BLOCK)
    """
    check_twins(text, "race", "write after read", "set_cross_core(pipe=pl.PipeType.MTE3", side=None)
