import numpy as np
import pytest
from harness import in_section, refused, source_of

import hwmodel
from hwmodel import pl
from hwmodel.chip import load_chip

Ints = pl.Tensor[[pl.DYNAMIC, 8], pl.DT_INT32]
S, MTE2, V, MTE3 = pl.PipeType.S, pl.PipeType.MTE2, pl.PipeType.V, pl.PipeType.MTE3
Mode = pl.CrossCoreSyncMode
ROW = pl.TileType([1, 8], pl.DT_INT32)


def numbers(rows):
    return np.arange(1, 8 * rows + 1, dtype=np.int32).reshape(rows, 8)


def test_a_wait_may_be_issued_before_its_set():
    @pl.jit
    def kernel(x: Ints, y: Ints):
        with pl.section_vector():
            tile = pl.make_tile(ROW, addr=0)
            pl.system.sync_dst(MTE2, MTE3, 0)
            pl.store(y, tile, [0, 0])
            pl.load(tile, x, [0, 0])
            pl.system.sync_src(MTE2, MTE3, 0)

    y = 0 * numbers(1)
    kernel(numbers(1), y)
    np.testing.assert_array_equal(y, numbers(1))


def test_flags_count():
    def body():
        for _ in pl.range(3):
            pl.system.sync_src(MTE2, V, 0)
        for _ in pl.range(3):
            pl.system.sync_dst(MTE2, V, 0)

    events = in_section("vector", body).events
    assert events.signal[events.op == "wait_flag"].tolist() == events.index[events.op == "set_flag"].tolist()


def test_an_effect_happens_at_its_start_so_an_unordered_store_can_see_poison():
    @pl.jit
    def kernel(x: Ints, y: Ints):
        with pl.section_vector():
            tile = pl.make_tile(ROW, addr=0)
            pl.load(pl.make_tile(ROW, addr=32), x, [0, 0])
            pl.load(tile, x, [0, 0])
            pl.store(y, tile, [0, 0])

    y = numbers(1)
    kernel(numbers(1), y)
    assert (y == -1).all()


def test_operands_are_captured_at_issue():
    @pl.jit
    def kernel(x: Ints, y: Ints):
        with pl.section_vector():
            tile = pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[0]).current()
            pl.load(tile, x, [0, 0])
            pl.set_validshape(tile, [1, 3])
            pl.store(y, tile, [0, 0])
            pl.set_validshape(tile, [1, 8])

    y = 0 * numbers(1)
    kernel(numbers(1), y)
    assert y.tolist() == [[1, 2, 3, 0, 0, 0, 0, 0]]


def test_a_mutex_is_granted_in_program_order_not_to_the_first_to_ask():
    @pl.jit(auto_mutex=False)
    def kernel(x: Ints, y: Ints):
        with pl.section_vector():
            tile = pl.make_tile(ROW, addr=0)
            pl.load(pl.make_tile(ROW, addr=32), x, [0, 0])
            pl.system.bar_mte2()  # MTE3 reaches its lock long before MTE2 does
            pl.system.mutex_lock(pipe=MTE2, mutex_id=5)
            pl.load(tile, x, [0, 0])
            pl.system.mutex_unlock(pipe=MTE2, mutex_id=5)
            pl.system.mutex_lock(pipe=MTE3, mutex_id=5)
            pl.store(y, tile, [0, 0])
            pl.system.mutex_unlock(pipe=MTE3, mutex_id=5)

    y = 0 * numbers(1)
    assert kernel(numbers(1), y).findings == []
    np.testing.assert_array_equal(y, numbers(1))


def test_a_lock_in_mode_1_leaves_the_waiting_to_its_unlock():
    @pl.jit
    def kernel(x: Ints):
        with pl.section_vector():
            pl.load(pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[5]).current(), x, [0, 0])
            pl.system.mutex_lock(pipe=V, mutex_id=5, mode=1)
            pl.system.mutex_unlock(pipe=V, mutex_id=5, mode=1)

    events = kernel(numbers(1)).events.set_index("op")
    assert events.start["lock"] < events.end["load"] < events.start["unlock"]


def test_a_deadlock_names_each_waiting_pipe_and_its_line():
    def body():
        pl.system.sync_dst(V, MTE2, 1)
        pl.system.sync_src(MTE2, V, 2)
        pl.system.sync_dst(MTE2, V, 2)
        pl.system.sync_src(V, MTE2, 1)

    with hwmodel.simulate() as run, pytest.raises(hwmodel.KernelError) as caught:
        in_section("vector", body, blocks=3)
    (finding,) = caught.value.findings
    assert finding.kind == "deadlock"
    assert "MTE2 waits for flag VECTOR->MTE2 1" in finding.message
    assert "VECTOR waits for flag MTE2->VECTOR 2" in finding.message
    assert "core0.veccore0 and 2 more" in finding.message
    assert list(map(source_of, finding.lines[:2])) == [
        "pl.system.sync_dst(V, MTE2, 1)",
        "pl.system.sync_dst(MTE2, V, 2)",
    ]
    assert run.launches[0].findings == [finding]


def test_a_deadlock_behind_a_full_queue_says_so():
    def body():
        pl.system.sync_dst(MTE2, V, 0)
        for _ in pl.range(100):
            pl.expands(pl.make_tile(ROW, addr=0), 0)
        pl.system.sync_src(MTE2, V, 0)

    with refused("deadlock", "SCALAR waits for room in the queue of VECTOR", at="sync_dst"):
        in_section("vector", body)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda: pl.system.sync_src(MTE2, V, 8), "flag id 8 is out of range"),
        (lambda: pl.system.sync_src(pl.PipeType.ALL, V, 0), "must be one pipe"),
        (lambda: pl.system.mutex_lock(V, 32), "mutex id 32 is out of range"),
        (lambda: pl.system.mutex_unlock(V, 3), "which it has not locked"),
        (lambda: pl.system.set_cross_core(V, 16), "id 16 is out of range"),
        (lambda: pl.system.set_cross_core(pl.PipeType.FIX, 0), "has no such pipe"),
        (lambda: pl.system.sync_all([1]), "workspaces only with"),
        (lambda: pl.system.sync_all(mode=pl.SyncAllMode.SOFT), "needs one workspace each in GM and UB and L1"),
    ],
)
def test_bad_synchronisation_is_refused(body, message):
    with refused("invalid-argument", message, at="pl.system."):
        in_section("vector", body)


def publish(x, row, value):
    tile = pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[0]).current()
    for _ in pl.range(1 + 20 * row):  # later rows take longer
        pl.expands(tile, value)
    pl.store(x, tile, [row, 0])


def fetch(x, y, source_row, row):
    tile = pl.make_tile_group(type=ROW, addrs=32, mutex_ids=[1]).current()
    pl.load(tile, x, [source_row, 0])
    pl.store(y, tile, [row, 0])


@pl.jit
def exchange(x: Ints, y: Ints, how: pl.DT_INT32):
    with pl.section_vector():
        me = pl.get_block_idx()
        publish(x, me, 10 + me)
        if how == 0:
            pl.system.sync_all(core_type=pl.SyncCoreType.AIV_ONLY)
        elif how == 1:
            pl.system.set_cross_core(pipe=MTE3, event_id=3, sync_mode=Mode.INTER_BLOCK)
            pl.system.wait_cross_core(pipe=MTE2, event_id=3, sync_mode=Mode.INTER_BLOCK)
        else:
            pl.system.set_cross_core(pipe=MTE3, event_id=3, sync_mode=Mode.INTER_SUBBLOCK)
            pl.system.wait_cross_core(pipe=MTE2, event_id=3, sync_mode=Mode.INTER_SUBBLOCK)
        fetch(x, y, me ^ 1 if how == 2 else pl.get_block_num() - 1 - me, me)


@pytest.mark.parametrize(("how", "expected"), [(0, [13, 12, 11, 10]), (1, [13, 12, 11, 10]), (2, [11, 10, 13, 12])])
def test_vector_cores_meet(how, expected):
    y = numbers(4)
    assert exchange[4](numbers(4), y, how).findings == []
    assert y[:, 0].tolist() == expected


def test_a_barrier_among_more_blocks_than_cores_hangs():
    with (
        hwmodel.simulate(load_chip("ascend950pr", {"ai_cores": 1})),
        refused("deadlock", "all-core flag 14", "sync_all"),
    ):
        exchange[4](numbers(4), numbers(4), 0)


def test_a_mixed_sync_all_orders_vector_cores_of_different_blocks():
    @pl.jit
    def kernel(x: Ints, y: Ints):
        with pl.section_vector():
            publish(x, pl.get_block_idx(), 10 + pl.get_block_idx())
        pl.system.sync_all()
        with pl.section_vector():
            fetch(x, y, 3 - pl.get_block_idx(), pl.get_block_idx())
        with pl.section_cube():
            pass

    y = numbers(4)
    assert kernel[2](numbers(4), y).findings == []
    assert y[:, 0].tolist() == [13, 12, 11, 10]


@pytest.mark.parametrize(
    ("mode", "id", "awaited"), [(Mode.INTRA_BLOCK, 2, 1), (Mode.UNICAST_BLOCK, 2, 0), (Mode.UNICAST_BLOCK, 18, 1)]
)
def test_the_cube_waits_for_the_vector_cores_that_the_mode_names(mode, id, awaited):
    @pl.jit
    def kernel(x: Ints):
        with pl.section_vector():
            publish(x, pl.get_subblock_idx(), 1)
            pl.system.set_cross_core(pipe=MTE3, event_id=2, sync_mode=mode)
        with pl.section_cube():
            pl.system.wait_cross_core(pipe=S, event_id=id, sync_mode=mode)

    events = kernel(numbers(2)).events
    (wait,) = events[events.op == "wait_cross_core"].itertuples()
    assert events.core[wait.signal] == f"core0.veccore{awaited}"
    pipes = load_chip().pipes
    assert wait.start == events.end[wait.signal] + pipes.sync_latency + pipes.cross_core_latency
