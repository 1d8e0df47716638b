"""Cycle counts that can be worked out by hand from round.yaml."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from harness import on_tiles, refused

import hwmodel
from hwmodel import asc, pl, vf
from hwmodel.chip import load_chip

ROUND = Path(__file__).with_name("round.yaml")
Bytes = pl.Tensor[[1, pl.DYNAMIC], pl.DT_UINT8]
MTE2, MTE3 = pl.PipeType.MTE2, pl.PipeType.MTE3


@pytest.fixture(autouse=True)
def round_chip():
    with hwmodel.simulate(ROUND):
        yield


def row(size):
    return np.ones((1, size), np.uint8)


def tile(size, address=0):
    return pl.make_tile(pl.TileType([1, size], pl.DT_UINT8), addr=address)


def times(launch, op):
    return launch.events.loc[launch.events.op == op, ["start", "end"]].to_numpy().tolist()


def busy(launch, pipe):
    return launch.utilization.loc[launch.utilization["pipe"] == pipe, "busy_cycles"].sum()


@pl.jit
def loads(x: Bytes, size: pl.DT_INT32, count: pl.DT_INT32):
    with pl.section_vector():
        for index in pl.range(count):
            pl.load(tile(size, index * size), x, [0, (pl.get_block_idx() * count + index) * size])


def test_a_copy_takes_its_bytes_over_the_rate_plus_the_latency():
    launch = loads(row(12800), 12800, 1)
    assert times(launch, "load") == [[4, 4 + 100 + 500]]
    assert (launch.cycles, launch.time_us) == (1604, 1.604)


def test_small_copies_overlap_in_one_pipe():
    launch = loads(row(1280), 128, 10)
    assert times(launch, "load") == [[4 + 40 * i, 4 + 40 * i + 40 + 500] for i in range(10)]
    assert busy(launch, "MTE2") == 9 * 40 + 540


def test_a_barrier_stops_that_overlap():
    @pl.jit
    def kernel(x: Bytes):
        with pl.section_vector():
            pl.load(tile(128), x, [0, 0])
            pl.system.bar_mte2()
            pl.load(tile(128), x, [0, 0])

    assert times(kernel(row(128)), "load") == [[4, 544], [544, 1084]]


def test_pipes_overlap():
    @pl.jit
    def kernel(x: Bytes, y: Bytes):
        with pl.section_vector():
            pl.load(tile(12800), x, [0, 0])
            pl.store(y, tile(12800, 12800), [0, 0])

    launch = kernel(row(12800), row(12800))
    assert (times(launch, "load"), times(launch, "store")) == ([[4, 604]], [[8, 208]])


def test_a_flag_holds_the_second_pipe_and_waiting_is_not_busy_time():
    @pl.jit
    def kernel(x: Bytes, y: Bytes):
        with pl.section_vector():
            pl.load(tile(12800), x, [0, 0])
            pl.system.sync_src(set_pipe=MTE2, wait_pipe=MTE3, event_id=0)
            pl.system.sync_dst(set_pipe=MTE2, wait_pipe=MTE3, event_id=0)
            pl.store(y, tile(12800), [0, 0])

    launch = kernel(row(12800), row(12800))
    assert times(launch, "store") == [[614, 814]]
    assert busy(launch, "MTE3") == 200
    (wait,) = launch.events[launch.events.op == "wait_flag"].itertuples()
    assert (wait.waited, wait.waited_for) == (614 - 6, "flag MTE2->MTE3 0")


@pl.jit
def relay(x: Bytes, y: Bytes, buffers: pl.DT_INT32):
    with pl.section_vector():
        kind = pl.TileType([1, 64000], pl.DT_UINT8)
        tiles = pl.make_tile_group(type=kind, addrs=0, mutex_ids=list(range(buffers)))
        for start in pl.range(0, x.shape[1], 64000):
            pl.load(tiles.next(), x, [0, start])
            pl.store(y, tiles.current(), [0, start])


def test_double_buffering_wins():
    single, double = (relay(row(4 * 64000), row(4 * 64000), buffers) for buffers in (1, 2))
    lap = (500 + 500) + 10 + (500 + 100) + 10  # load, unlock, store, unlock
    assert single.cycles == 1000 + 6 + 4 * lap - 10
    assert double.cycles == 1000 + 6 + 500 + 2 * lap - 10  # the second buffer runs one transfer behind the first


def test_a_full_queue_stalls_issue():
    with hwmodel.simulate(load_chip(ROUND, {"pipes.queue_depth": 2})):
        launch = loads(row(5 * 12800), 12800, 5)
    # Copies start 100 cycles apart, and each can be issued once the one two before it has started.
    assert launch.events.issue[launch.events.op == "load"].tolist() == [4, 8, 12, 108, 208]
    stalls = launch.events[launch.events.waited_for == "queue MTE2"]
    assert stalls.waited.tolist() == [92, 96]


def test_64_cores_share_gm():
    assert times(loads[8](row(8 * 12800), 12800, 1), "load") == [[4, 604]] * 8  # 8 x 128 B/cycle is just all of GM
    assert times(loads[64](row(64 * 16384), 16384, 1), "load") == [[4, 4 + 1024 + 500]] * 64


def test_with_all_the_favour_copies_are_served_one_after_another():
    with hwmodel.simulate(load_chip(ROUND, {"l2.favour": 1})):
        ends = [end for _, end in times(loads[64](row(64 * 16384), 16384, 1), "load")]
    # GM serves one copy in 16 cycles, and a core needs 128 for it.
    assert ends == [4 + max(128, 16 * place) + 500 for place in range(1, 65)]


def test_a_small_copy_takes_half_of_gm_from_a_large_one_for_as_long_as_it_lasts():
    @pl.jit
    def kernel(x: Bytes):
        with pl.section_vector():
            pl.load(tile(64000 if pl.get_block_idx() == 0 else 3200), x, [0, 64000 * pl.get_block_idx()])

    with hwmodel.simulate(load_chip(ROUND, {"gm.bandwidth": 64})):
        launch = kernel[2](row(128000))
    assert times(launch, "load") == [[4, 4 + 1000 + 50 + 500], [4, 4 + 2 * 50 + 500]]


def test_the_launch_overhead_grows_with_the_blocks_up_to_one_for_each_ai_core():
    with hwmodel.simulate(load_chip(ROUND, {"launch_per_core": 100})):
        launches = [loads[blocks](row(128), 128, 0) for blocks in (1, 3, 32, 64)]
    assert [launch.cycles for launch in launches] == [1000, 1200, 4100, 4100]


def test_extra_blocks_run_in_waves():
    with hwmodel.simulate(load_chip(ROUND, {"ai_cores": 1})):
        launch = loads[5](row(5 * 128), 128, 1)
    assert sorted(times(launch, "load")) == [[4, 544]] * 2 + [[548, 1088]] * 2 + [[1092, 1632]]
    assert set(launch.events.core) == {"core0.veccore0", "core0.veccore1"}


def test_a_valid_shape_bounds_the_time():
    @pl.jit
    def kernel(x: pl.Tensor[[64, 256], pl.DT_FP32], rows: pl.DT_INT32):
        with pl.section_vector():
            block = pl.make_tile_group(type=pl.TileType([64, 256], pl.DT_FP32), addrs=0, mutex_ids=[0]).current()
            pl.set_validshape(block, [rows, 256])
            pl.load(block, x, [0, 0])
            pl.add(block, block, block)
            pl.store(x, block, [0, 0])

    full, quarter = (kernel(np.ones((64, 256), np.float32), rows) for rows in (64, 16))
    assert [busy(launch, "MTE2") for launch in (full, quarter)] == [512 + 500, 128 + 500]
    assert [busy(launch, "MTE3") for launch in (full, quarter)] == [512 + 100, 128 + 100]
    assert busy(quarter, "VECTOR") < busy(full, "VECTOR") / 2


def test_the_bias_copy_runs_on_mte1_at_32_bytes_a_cycle():
    @pl.jit
    def kernel(size: pl.DT_INT32):
        with pl.section_cube():
            asc.copy_l12bt(0, pl.make_tile(pl.TileType([1, 512], pl.DT_FP32, pl.MemorySpace.Mat), addr=0), size)

    assert busy(kernel(2048), "MTE1") == 64 + 20


def test_matmuls_behind_each_other_pay_the_latency_once():
    @pl.jit
    def kernel(count: pl.DT_INT32):
        with pl.section_cube():
            left = pl.make_tile(pl.TileType([64, 64], pl.DT_FP16, pl.MemorySpace.Left), addr=0)
            right = pl.make_tile(pl.TileType([64, 64], pl.DT_FP16, pl.MemorySpace.Right), addr=0)
            total = pl.make_tile(pl.TileType([64, 64], pl.DT_FP32, pl.MemorySpace.Acc), addr=0)
            for _ in pl.range(count):
                pl.matmul(total, left, right)

    assert [busy(kernel(count), "CUBE") for count in (1, 3)] == [64 + 100, 3 * 64 + 100]


def vector_cycles(function, *arrays):
    return busy(on_tiles(function, *arrays), "VECTOR")


def additions(count, chained):
    @pl.vector_function
    def body(data):
        every = vf.create_mask()
        x = vf.load_align(data, 0)
        for _ in range(count):
            y = vf.add(x, x, every)
            if chained:
                x = y
        vf.store_align(data, y, every)

    return vector_cycles(body, np.zeros(64, np.float32))


def test_independent_register_operations_dual_issue():
    assert additions(240, chained=False) - additions(40, chained=False) == 200 / 2
    assert additions(240, chained=True) - additions(40, chained=True) == 200 * 3  # the forwarding delay of an add


@pl.vector_function
def one_gather(table, indices):
    every = vf.create_mask(dtype=pl.DT_FP16)
    index = vf.load_align(indices, 0)
    found = vf.gather(table, index, every)
    vf.store_align(indices, found, every)


def gather_cycles(stride):
    return vector_cycles(one_gather, np.zeros(8192, np.float16), np.arange(128, dtype=np.uint16) * stride)


def test_a_conflicting_gather_is_slower():
    # Adjacent elements take a pass for each half of the lanes; 128 B apart, every lane takes its own.
    assert gather_cycles(64) - gather_cycles(1) == 128 - 2
    assert gather_cycles(0) == gather_cycles(1)


def test_timing_only_takes_gathers_to_be_free_of_conflicts_and_says_so():
    with hwmodel.simulate(timing_only=True) as run:
        conflicting = gather_cycles(64)
    assert conflicting == gather_cycles(1)
    assert "free of bank conflicts" in run.launches[0].summary()


def test_timing_only_leaves_outputs_untouched():
    y = np.zeros((1, 64000), np.uint8)
    with hwmodel.simulate(timing_only=True):
        quick = relay(row(64000), y, 1)
    assert not y.any()
    pd.testing.assert_frame_equal(quick.events, relay(row(64000), y, 1).events)
    assert y.all()


def test_timing_only_reads_what_the_host_wrote_but_not_what_a_pipe_would_have():
    @pl.jit
    def kernel(x: Bytes, through_ub: pl.DT_BOOL):
        with pl.section_vector():
            for _ in pl.range(x[0, 0]):
                pl.load(tile(32), x, [0, 0])
                pl.system.bar_all()
            if through_ub:
                x[0, 0] = tile(32)[0, 0]

    with hwmodel.simulate(timing_only=True):
        assert len(times(kernel(3 * row(32), False), "load")) == 3
        with refused("invalid-argument", "timing-only launch does not compute", at="x[0, 0] = tile"):
            kernel(row(32), True)
