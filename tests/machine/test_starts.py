"""What a launch costs before its work, and the scalar unit's cache, by hand from round.yaml."""

from pathlib import Path

import numpy as np
import pytest

import hwmodel
from hwmodel import asc, pl
from hwmodel.chip import load_chip
from hwmodel.machine.trust import KNOWN

ROUND = Path(__file__).with_name("round.yaml")
START = {"start.dispatch": 20, "start.block": 400, "start.code_fetch": 100}
Bytes = pl.Tensor[[1, pl.DYNAMIC], pl.DT_UINT8]
LOAD = 4 + 40 + 500


def on_round(figures, **options):
    return hwmodel.simulate(load_chip(ROUND, figures), **options)


def loader():
    @pl.jit
    def load(x: Bytes, count: pl.DT_INT32):
        with pl.section_vector():
            for _ in pl.range(count):
                pl.load(pl.make_tile(pl.TileType([1, 128], pl.DT_UINT8), addr=0), x, [0, 128 * pl.get_block_idx()])

    return load


def data():
    return np.zeros((1, 1 << 16), np.uint8)


@pytest.mark.parametrize(("blocks", "span"), [(1, 400), (8, 7 * 20 + 400), (200, 199 * 20 + 400)])
def test_blocks_are_dispatched_in_turn_and_an_empty_one_fetches_no_code(blocks, span):
    with on_round(START):
        launch = loader()[blocks](data(), 0)
    assert launch.cycles == 1000 + span and launch.critical_path_shares == {"START": 1}


def test_a_later_wave_pays_a_start_but_no_fetch():
    with on_round(START | {"ai_cores": 1}):
        launch = loader()[4](data(), 1)
    assert launch.cycles == 1000 + 20 + (400 + 100 + LOAD) + (400 + LOAD)


def test_code_is_cold_once_for_each_kernel_and_longer_for_more_cores():
    first, second, warm = loader(), loader(), 1000 + 3 * 20 + 400 + LOAD
    with on_round(START):
        cycles = [kernel[4](data(), 1).cycles for kernel in (first, first, second, first, first, second)]
    assert cycles == [warm + 400, warm, warm + 400, warm, warm, warm]
    with on_round(START, l2="cold"):
        assert [first[4](data(), 1).cycles for _ in range(3)] == [warm + 400] * 3


def test_each_cores_first_load_that_misses_l2_awaits_its_translation():
    x = data()
    with on_round({"start.translation": 50}):
        cold, warm = (loader()[4](x, 1).events.query("op == 'load'") for _ in range(2))
    assert list(cold.end - cold.start) == [540 + 4 * 50] * 4 and list(warm.end - warm.start) == [540] * 4


def test_the_start_counts_as_overhead_and_not_as_a_pipes_time():
    with on_round(START):
        launch = loader()[32](data(), 1)
    assert launch.limits[0][:2] == ("launch-overhead", LOAD) and launch.bottleneck == "MTE2"
    assert launch.idle.query("pipe == 'MTE2' and cause == 'code'").cycles.sum() == 32 * 3200


@pl.jit
def reader(x: Bytes, stride: pl.DT_INT32, count: pl.DT_INT32):
    with pl.section_vector():
        for _ in pl.range(2):
            for at in pl.range(count):
                pl.getval(x, at * stride)


@pytest.mark.parametrize(("stride", "count", "misses", "from_gm"), [(1, 64, 1, 1), (64, 4, 4, 2), (64, 5, 10, 3)])
def test_the_scalar_cache_keeps_the_latest_lines(stride, count, misses, from_gm):
    figures = {"scalar.cache": 256, "gm.latency": 7}
    with on_round(figures):
        hits_only = reader(data(), stride, count).cycles
    with on_round(figures | {"scalar.miss": 300}):
        assert reader(data(), stride, count).cycles == hits_only + 300 * misses + 7 * from_gm


@pytest.mark.parametrize(("blocks", "apart", "slow"), [(3, 0, 1), (2, 0, 0), (3, 128, 0)])
def test_ai_cores_that_fetch_one_address_past_l2_clash(blocks, apart, slow):
    @pl.jit
    def kernel(x: Bytes):
        with pl.section_vector():
            asc.SetL2CacheHint(x, asc.CacheMode.CACHE_MODE_DISABLE)
            pl.load(pl.make_tile(pl.TileType([1, 128], pl.DT_UINT8), addr=0), x, [0, apart * pl.get_block_idx()])

    with on_round({"gm.clash_interval": 90}):
        events = kernel[blocks](data()).events.query("op == 'load'")
    assert sorted(events.end - events.start) == [540] * (blocks - slow) + [590] * slow


def test_a_launch_has_the_range_of_kernels_like_it_and_a_saved_one_keeps_it(tmp_path):
    launch = loader()[1](data(), 1)
    error = next(each.error for each in KNOWN if each.like == "that are short")
    assert launch.cycle_range == (round(launch.cycles / (1 + error)), round(launch.cycles / (1 - error)))
    assert "published kernels that are short" in " ".join(launch.summary().split())
    launch.save(tmp_path)
    assert hwmodel.load(tmp_path).cycle_range == launch.cycle_range


def test_the_range_is_unknown_where_nothing_like_it_was_measured():
    with hwmodel.simulate("ascend950dt"):
        elsewhere = loader()[1](data(), 1)
    scalar = reader(data(), 64, 1000)
    assert elsewhere.cycle_range is None and "no kernels on this chip" in " ".join(elsewhere.summary().split())
    assert scalar.cycle_range is None and "no kernels bound by SCALAR" in " ".join(scalar.summary().split())
