import re

import pytest
from twins import check_twins, findings, launch, program

import hwmodel.chip

ALL_VECTORS = "system.sync_all(core_type=pl.SyncCoreType.AIV_ONLY)"


def test_strided_stores_that_interleave_do_not_overlap():
    text = """
        part = locked(0, 0, (64, 16))
        pl.expands(part, 1.0)
        pl.store(y, part, [0, 16])  #!
        pl.store(y, part, [0, 31])  #-!
        pl.store(y, part, [0, 32])  #+
        pl.store(y, part, [0, 0])
    """
    check_twins(text, "race", "bytes 124 to 128 of tensor y")


def test_loads_into_interleaved_views_do_not_overlap():
    text = """
        whole = tile(0, (8, 64))
        pl.load(whole[:, 0:32], x, [0, 0])  #!
        pl.load(whole[:, 24:64], x, [8, 0])  #-!
        pl.load(whole[:, 32:64], x, [8, 0])  #+
    """
    check_twins(text, "race", "bytes 96 to 128 of tile whole")


def test_atomic_adds_do_not_race_with_each_other():
    text = """
        part = locked(0, 0)
        pl.load(part, x, [pl.get_block_idx(), 0])
        for _ in pl.range(2):
            pl.store(y, part, [0, 0])  #-!
            pl.store(y, part, [0, 0], atomic=pl.AtomicType.AtomicAdd)  #+
    """
    check_twins(text, "race", "bytes of their own", "AtomicAdd", blocks=4)


def test_an_atomic_add_races_with_the_store_that_clears_its_target():
    text = f"""
        part = locked(0, 0)
        pl.expands(part, 0.0)
        if pl.get_block_idx() == 0:
            pl.store(y, part, [0, 0])  #!
        {ALL_VECTORS}  #+
        if pl.get_block_idx() == 1:
            pl.store(y, part, [0, 0], atomic=pl.AtomicType.AtomicAdd)  #!
    """
    check_twins(text, "race", "atomically updates them", "sync_all between", blocks=2)


def test_a_core_reads_what_another_stores_even_if_this_run_gave_it_time():
    text = f"""
        part = locked(0, 0)
        pl.expands(part, 1.0)
        if pl.get_block_idx() == 0:
            pl.store(y, part, [0, 0])  #!
        {ALL_VECTORS}  #+
        if pl.get_block_idx() == 1:
            for _ in pl.range(500):
                pl.expands(part, 1.0)
            pl.load(part, y, [0, 0])  #!
    """
    check_twins(text, "race", "read after write", "MTE3 of core0.veccore0", "MTE2 of core0.veccore1", blocks=2)


def test_blocks_that_happen_to_follow_each_other_on_one_core_are_not_ordered():
    text = """
        part = locked(0, 0)
        pl.expands(part, 1.0)
        if pl.get_block_idx() == 0:
            pl.store(y, part, [0, 0])  #!
        system.bar_all()
        if pl.get_block_idx() == 2:
            pl.load(part, y, [0, 0])
    """
    for chip in ("ascend950pr", hwmodel.chip.load_chip("ascend950pr", {"ai_cores": 1})):
        for reader in (2, 3):
            (finding,) = findings(text.replace("== 2", f"== {reader}"), blocks=4, chip=chip)
            assert f"blocks 0 and {reader}" in finding.message


def test_both_vector_cores_of_a_block_store_the_same_bytes():
    text = """
        with pl.section_cube():
            pass
        with pl.section_vector():
            part = locked(0, 0)
            pl.load(part, x, [0, 0])
            pl.store(y, part, [0, 0])  #-!
            pl.store(y, part, [pl.get_subblock_idx(), 0])  #+
    """
    check_twins(text, "race", "get_subblock_idx", "equal values", severity="advice", side=None)


CUBE_TO_VECTOR = """
    result = tile(0, (32, 64))
    with pl.section_cube():
        left, right = operands(h)
        total = locked(0, 0, (64, 64), memory=Memory.Acc)
        pl.matmul(total, left, right)
        pl.move(result, total, acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM)  #!
        system.set_cross_core(FIX, 0)  #+
    with pl.section_vector():
        system.wait_cross_core(MTE3, 0)  #+
        pl.store(y, result, [32 * pl.get_subblock_idx(), 0])  #!
"""


def test_the_cube_hands_a_tile_to_its_vector_cores():
    check_twins(CUBE_TO_VECTOR, "race", "read after write", "tile result", "FIXP of core0.cubecore0", side=None)


def test_a_cross_core_wait_holds_only_the_pipe_that_it_names():
    text = CUBE_TO_VECTOR.replace("(FIX, 0)  #+", "(FIX, 0)")
    text = text.replace("(MTE3, 0)  #+", "(S, 0)  #+\n        system.wait_cross_core(V, 0)  #-")
    check_twins(text, "race", "wait_cross_core(pipe=pl.PipeType.MTE3", side=None)


SMALL_MATMULS = """
    left, right = operands(h, {side})
    total = locked(0, 0, ({side}, {side}), memory=Memory.Acc)
    pl.matmul(total, left, right)  #!
    system.bar_m()  #+
    pl.matmul_acc(total, total, left, right)  #!
"""


def test_only_a_small_matmul_needs_a_barrier_before_the_next():
    check_twins(SMALL_MATMULS.format(side=48), "race", "bar_m()", side="cube")
    assert findings(SMALL_MATMULS.format(side=64), "cube") == []


@pytest.mark.parametrize(("m", "n", "races"), [(24, 80, True), (56, 48, True), (32, 80, False), (64, 48, False)])
def test_only_whole_fractals_make_a_matmul_large(m, n, races):
    text = f"""
        left, right = tile(0, (64, 16), pl.DT_FP16, Memory.Left), tile(0, (16, 80), pl.DT_FP16, Memory.Right)
        total = tile(0, (64, 80), memory=Memory.Acc)
        pl.set_validshape(left, [{m}, 16])
        pl.set_validshape(right, [16, {n}])
        pl.set_validshape(total, [{m}, {n}])
        pl.matmul(total, left, right)
        pl.matmul_acc(total, total, left, right)
    """
    assert ["bar_m()" in finding.message for finding in findings(text, "cube")] == [True] * races


def test_the_unit_flag_orders_both_ways():
    text = """
        left, right = operands(h)
        total = tile(0, (64, 64), memory=Memory.Acc)
        for _ in pl.range(3):
            pl.matmul(total, left, right, phase=pl.AccPhase.Final)  #!
            pl.store(y, total, [0, 0], atomic=pl.AtomicType.AtomicAdd, phase=pl.STPhase.Final)  #+
            pl.store(y, total, [0, 0], atomic=pl.AtomicType.AtomicAdd, phase=pl.STPhase.Partial)  #-!
    """
    check_twins(text, "deadlock", "stays 1", "STPhase.Final", severity="error", side="cube")


def test_matmuls_may_be_issued_long_before_the_stores_that_free_their_result():
    text = """
        left, right = operands(h)
        total = tile(0, (64, 64), memory=Memory.Acc)
        for _ in pl.range(3):
            pl.matmul(total, left, right, phase=pl.AccPhase.Final)
        for _ in pl.range(3):
            pl.store(y, total, [0, 0], atomic=pl.AtomicType.AtomicAdd, phase=pl.STPhase.Final)
    """
    assert findings(text, "cube") == []


def test_a_scale_tile_is_ready_for_the_store_that_follows_its_move():
    text = """
        left, right = operands(h)
        total = locked(0, 0, (64, 64), memory=Memory.Acc)
        row = pl.TileType([1, 64], pl.DT_INT64, Memory.Mat, layout=pl.ND)
        staged = pl.make_tile_group(type=row, addrs=8192, mutex_ids=[1]).current()
        scale = tile(0, (1, 64), pl.DT_INT64, Memory.Scaling)
        pl.matmul(total, left, right)
        pl.load(staged, pl.make_tensor(pl.make_ptr(x, pl.DT_INT64), [1, 64]), [0, 0])
        pl.move(scale, staged)
        pl.store(h, total, [0, 0], scale=scale)
    """
    assert findings(text, "cube") == []


def test_dump_data_adds_no_race():
    assert findings("data = tile(0)\nfor _ in pl.range(2):\n    pl.expands(data, 1.0)\n    pl.dump_data(data)\n") == []


def test_a_scalar_read_of_a_tile_that_is_being_loaded():
    text = """
        data = tile(0)
        pl.load(data, x, [0, 0])  #!
        flag(MTE2, S)  #+
        y[0, 0] = data[0, 5]  #!
    """
    check_twins(text, "race", "bytes 20 to 24 of tile data", "wait_pipe=pl.PipeType.S")


def test_a_copy_does_not_see_the_own_cores_scalar_cache():
    text = """
        y[0, 0] = 1.0  #!
        system.dcci(y, [0, 16], cache_line=pl.CacheLine.SINGLE_CACHE_LINE)  #-
        system.dcci(y, [0, 15], cache_line=pl.CacheLine.SINGLE_CACHE_LINE)  #+
        flag(S, MTE2)
        pl.load(tile(0), y, [0, 0])  #!
    """
    check_twins(text, "race", "may still be in its scalar cache")


def test_a_scalar_read_finds_an_old_line_in_its_cache():
    text = """
        data = locked(0, 0)
        pl.expands(data, y[0, 1])
        flag(S, MTE3)
        pl.store(y, data, [0, 0])  #!
        flag(MTE3, S)
        system.dcci(y)  #+
        pl.expands(data, y[0, 2])  #!
    """
    check_twins(text, "race", "may read an old value at byte 8 of tensor y", "dcci(y) before")


def test_cores_may_take_turns_on_one_cache_line_if_they_flush():
    text = f"""
        for turn in pl.range(2):
            if pl.get_block_idx() == turn:
                n[0, turn] = 1  #!
                system.dcci(n)  #+
            {ALL_VECTORS}
    """
    check_twins(text, "race", "cache line", blocks=2)


def in_function(*statements):
    body = "".join(f"    {statement}\n" for statement in statements)
    return (
        f"@pl.vector_function\ndef work(a, b):\n    every = vf.create_mask(dtype=pl.DT_FP32)\n{body}---\n"
        "a, b = locked(0, 0, (2, 64)), locked(512, 1, (2, 64))\n"
        "pl.load(a, x, [0, 0])\npl.load(b, x, [2, 0])\nwork(a, b)\n"
    )


FUNCTIONS = {
    "VST_VLD": [
        "vf.store_align(a, one, every)  #!",
        "{}",
        "v = vf.load_align(a, 0)  #!",
        "vf.store_align(b, v, every)",
    ],
    "VLD_VST": [
        "v = vf.load_align(a, 0)  #!",
        "{}",
        "vf.store_align(a, one, every)  #!",
        "vf.store_align(b, v, every)",
    ],
    "VST_VST": ["vf.store_align(a, one, every)  #!", "{}", "vf.store_align(a + 32, one, every)  #!"],
}


def function_with(kind, barrier):
    return in_function(
        "one = vf.full(1.0, every, dtype=pl.DT_FP32)", *(each.format(barrier) for each in FUNCTIONS[kind])
    )


@pytest.mark.parametrize("needed", FUNCTIONS)
@pytest.mark.parametrize("given", [*FUNCTIONS, "VV_ALL", "VST_LD"])
def test_only_the_right_kind_of_mem_bar_helps(needed, given):
    barrier = f"vf.mem_bar(mode=pl.MemBarMode.{given})"
    if given in (needed, "VV_ALL"):
        check_twins(function_with(needed, f"{barrier}  #+"), "race", f"MemBarMode.{needed}")
    else:
        assert [finding.kind for finding in findings(function_with(needed, barrier))] == ["race"]


def test_a_register_dependence_orders_an_update_in_place():
    update = ["v = vf.load_align(a, 0)", "v = vf.exp(v, every)", "v = vf.adds(v, 1.0, every)"]
    assert findings(in_function(*update, "vf.store_align(a, v, every)")) == []


def test_lanes_that_are_masked_off_cannot_race():
    text = in_function(
        "first = vf.update_mask(40, dtype=pl.DT_FP32)  #-",
        "first = vf.update_mask(32, dtype=pl.DT_FP32)  #+",
        "one = vf.full(1.0, every, dtype=pl.DT_FP32)",
        "vf.store_align(a + 32, one, every)  #!",
        "v = vf.load_align(a, 0)  #!",
        "vf.store_align(b, v, first)",
    )
    check_twins(text, "race", "VST_VLD")


def test_a_gather_of_what_the_function_has_just_stored():
    text = in_function(
        "one = vf.full(1.0, every, dtype=pl.DT_FP32)",
        "index = vf.full(70, every, dtype=pl.DT_UINT32)  #-",
        "index = vf.full(7, every, dtype=pl.DT_UINT32)  #+",
        "vf.store_align(a + 64, one, every)  #!",
        "v = vf.gather(a, index, every)  #!",
        "vf.store_align(b, v, every)",
    )
    check_twins(text, "race", "the gather at", "bytes 280 to 284")


def test_a_counter_overflows_at_the_sixteenth_set():
    text = """
        sets = 16  #-
        sets = 15  #+
        with pl.section_cube():
            for _ in pl.range(sets):
                system.set_cross_core(FIX, 0)  #!
            system.set_cross_core(FIX, 1)
        with pl.section_vector():
            system.wait_cross_core(V, 1)
            for _ in pl.range(sets):
                system.wait_cross_core(V, 0)
    """
    check_twins(text, "unpaired-flag", "core0.cubecore0", "counter stops at 15", severity="error", side=None)


def test_a_cross_core_flag_left_raised():
    text = """
        with pl.section_cube():
            system.set_cross_core(FIX, 3)  #!
        with pl.section_vector():
            system.wait_cross_core(V, 3)  #+
            pass
    """
    check_twins(text, "unpaired-flag", "cross-core flag 3 is still raised", side=None)


def test_a_mutex_left_locked():
    check_twins(
        "system.mutex_lock(V, 3)  #!\nsystem.mutex_unlock(V, 3)  #+\n", "unpaired-flag", "mutex 3 is still locked"
    )


def test_a_wait_cycle_through_two_cores():
    text = """
        with pl.section_cube():
            system.set_cross_core(FIX, 1)  #+
            system.wait_cross_core(FIX, 0)  #!
            system.set_cross_core(FIX, 1)  #-!
        with pl.section_vector():
            system.wait_cross_core(V, 1)  #!
            system.set_cross_core(V, 0)  #!
    """
    cycle = "FIXP of core0.cubecore0 waits for VECTOR of core0.veccore0 waits for FIXP of core0.cubecore0"
    check_twins(text, "deadlock", cycle, severity="error", side=None)


def with_fix(source, finding):
    """Does to the source what the message says."""
    fix, lines = finding.message.partition("Fix: ")[2], source.splitlines()
    additions = []
    if flag := re.match(
        r"pl\.system\.sync_src(\(.*?\)) after k.py:(\d+) and the matching sync_dst before k.py:(\d+)", fix
    ):
        setting, waiting, after, before = (
            f"pl.system.sync_src{flag[1]}",
            f"pl.system.sync_dst{flag[1]}",
            *flag.groups()[1:],
        )
        additions = [(int(after), 1, setting), (int(before), 0, waiting)]
        if "once before the loop" in fix:
            loop = next(number for number, line in enumerate(lines, 1) if line.strip().startswith("for "))
            lines.append(lines[loop - 1].partition("for ")[0] + waiting)
            additions.append((loop, 0, setting))
    elif flag := re.match(r"(\S*set_cross_core\(.*?\)) after k.py:(\d+) and (wait.*?\)) before k.py:(\d+)", fix):
        additions = [(int(flag[2]), 1, flag[1]), (int(flag[4]), 0, f"pl.system.{flag[3]}")]
    else:
        statement, where, number = re.match(r"(.*?\)) (before|after) k.py:(\d+)", fix).groups()
        additions = [(int(number), int(where == "after"), statement)]
    for number, offset, statement in sorted(additions, reverse=True):
        indent = re.match(" *", lines[number - 1])[0]
        lines.insert(number - 1 + offset, indent + statement.replace("=N", "=9"))
    return "\n".join([*lines, ""])


UNSYNCHRONISED = {
    "a loop on three pipes": (
        """
        source, result = tile(0), tile(256)
        for row in pl.range(4):
            pl.load(source, x, [row, 0])
            pl.adds(result, source, 1.0)
            pl.store(y, result, [row, 0])
        """,
        "vector",
    ),
    "the cube's four pipes": (
        """
        staged, total = tile(0, (32, 32), pl.DT_FP16, Memory.Mat), tile(0, (32, 32), memory=Memory.Acc)
        left, right = tile(0, (32, 32), pl.DT_FP16, Memory.Left), tile(0, (32, 32), pl.DT_FP16, Memory.Right)
        pl.load(staged, h, [0, 0])
        pl.load(staged, h, [32, 0])
        pl.move(left, staged)
        pl.move(left, staged)
        pl.move(right, staged)
        pl.matmul(total, left, right)
        pl.matmul_acc(total, total, left, right)
        pl.store(y, total, [0, 0])
        pl.store(y, total, [16, 0])
        """,
        "cube",
    ),
    "a scalar and a copy": ("y[0, 0] = 1.0\npl.load(tile(0), y, [0, 0])\n", "vector"),
    "cube and vector": (CUBE_TO_VECTOR, None),
    **{kind: (function_with(kind, "pass"), "vector") for kind in FUNCTIONS},
}


@pytest.mark.parametrize("name", UNSYNCHRONISED)
def test_following_the_suggested_fixes_leads_to_a_clean_kernel(name):
    source = program(*UNSYNCHRONISED[name])
    found = launch(source).findings
    assert found
    for _ in range(20):
        source = with_fix(source, found[0])
        if not (found := launch(source).findings):
            return
    pytest.fail(f"{source}\n{found[0]}")
