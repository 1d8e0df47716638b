"""L2 and GM. Cycle counts can be worked out by hand from round.yaml."""

import random
from collections import Counter, OrderedDict
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from harness import refused

import hwmodel
from hwmodel import asc, pl
from hwmodel.base.dtypes import UINT8
from hwmodel.chip import ConfigError, load_chip
from hwmodel.commands.cli import main
from hwmodel.isa.labels import Labels, shape_of
from hwmodel.isa.memory import Buffer, Region, Space
from hwmodel.isa.patterns import strided
from hwmodel.timing.l2 import L2Cache

ROUND = Path(__file__).parents[1] / "machine" / "round.yaml"
TILE = 16384
Bytes = pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_UINT8]
BYPASS = asc.CacheMode.CACHE_MODE_DISABLE


def chip(**figures):
    return load_chip(ROUND, {key.replace("__", "."): value for key, value in figures.items()})


def tiles(count):
    return np.ones((count, TILE), np.uint8)


@pl.jit
def read(x: Bytes, passes: pl.DT_INT32 = 1, bypass: pl.DT_BOOL = False):
    with pl.section_vector():
        if bypass:
            asc.SetL2CacheHint(x, BYPASS)
        for index in pl.range(passes * x.shape[0]):
            pl.load(pl.make_tile(pl.TileType([1, TILE], pl.DT_UINT8), addr=0), x, [index % x.shape[0], 0])


@pl.jit
def write(y: Bytes, bypass: pl.DT_BOOL = False):
    with pl.section_vector():
        if bypass:
            asc.SetL2CacheHint(y, BYPASS)
        for index in pl.range(y.shape[0]):
            pl.store(y, pl.make_tile(pl.TileType([1, TILE], pl.DT_UINT8), addr=0), [index, 0])


def traffic(launch):
    return launch.events.gm_read.sum() / TILE, launch.events.gm_written.sum() / TILE


def ends(launch):
    return launch.events.end[launch.events.bytes > 0].tolist()


@pytest.fixture(autouse=True)
def four_tiles_of_l2():
    with hwmodel.simulate(chip(l2__size=4 * TILE), check=False, l2="cold"):
        yield


def test_what_fits_is_read_from_gm_once_and_what_does_not_every_time():
    assert traffic(read(tiles(4), 3)) == (4, 0)
    assert traffic(read(tiles(5), 3)) == (15, 0)


def test_written_data_reach_gm_only_when_they_must_make_room():
    assert traffic(write(tiles(4))) == (0, 0)
    assert traffic(write(tiles(7))) == (0, 3)


def test_the_hint_keeps_a_tensor_out_of_l2():
    assert traffic(read(tiles(2), 3, True)) == (6, 0)
    assert traffic(write(tiles(2), True)) == (0, 2)


def test_a_warm_l2_keeps_what_earlier_launches_left():
    x, y = tiles(3), tiles(3)
    assert [traffic(read(x)) for _ in range(2)] == [(3, 0), (3, 0)]
    with hwmodel.simulate(l2="warm"):
        assert traffic(write(y)) == (0, 0)
        assert traffic(read(y[1:])) == (0, 0)
        assert traffic(read(y, 1, True)) == (0, 0)
        assert traffic(read(x)) == (3, 2)
        with hwmodel.simulate(timing_only=True):  # a block of its own starts empty, and is warm too
            assert [traffic(read(x)) for _ in range(2)] == [(3, 0), (0, 0)]
        with hwmodel.simulate(l2="cold"):
            assert traffic(read(x)) == (3, 0)


def test_a_new_array_is_cold_even_where_a_freed_one_lay():
    with hwmodel.simulate(l2="warm"):
        assert [traffic(read(tiles(1))) for _ in range(8)] == [(1, 0)] * 8


def test_a_miss_takes_gms_rate_and_latency_and_a_hit_those_of_l2():
    x = tiles(1)
    with hwmodel.simulate(chip(gm__bandwidth=32, gm__latency=70, l2__bandwidth=64), l2="warm"):
        assert [ends(read(x)) for _ in range(2)] == [[4 + 512 + 570], [4 + 256 + 500]]


def test_a_hit_waits_for_data_that_are_still_on_their_way():
    with hwmodel.simulate(chip(gm__bandwidth=32)):
        launch = read[2](tiles(1))
    assert (ends(launch), traffic(launch)) == ([4 + 512 + 500] * 2, (1, 0))


def test_a_miss_takes_some_of_l2s_time_from_the_other_copies():
    @pl.jit
    def kernel(x: Bytes):
        with pl.section_vector():
            buffer = pl.make_tile(pl.TileType([1, TILE], pl.DT_UINT8), addr=0)
            pl.store(x, buffer, [0, 0])
            pl.load(buffer, x, [1, 0])

    with hwmodel.simulate(chip(gm__bandwidth=32, l2__bandwidth=128, l2__contention=0.5)):
        # The store has L2 to itself for 4 cycles, and then half of it, since the miss needs it for 256.
        assert ends(kernel(tiles(2))) == [8 + 2 * (128 - 4) + 100, 8 + 512 + 500]


def test_a_store_waits_for_gm_only_once_the_write_buffer_is_full():
    with hwmodel.simulate(chip(gm__bandwidth=64, gm__write_cost=2, gm__write_buffer=2 * TILE)):
        # The buffer holds one write, which takes 512 cycles. The third store finds it empty again.
        assert ends(write(tiles(3), True)) == [4 + 128 + 100, 4 + 2 * 512 + 100, 4 + 2 * 512 + 128 + 100]


@pl.jit
def rows(x: Bytes, length: pl.DT_INT32, col: pl.DT_INT32):
    with pl.section_vector():
        pl.load(pl.make_tile(pl.TileType([100, length], pl.DT_UINT8), addr=0), x, [0, col])


def test_short_and_unaligned_rows_move_whole_sectors():
    x = np.ones((100, 512), np.uint8)
    assert [ends(rows(x, *row)) for row in [(32, 0), (128, 0), (128, 2)]] == [[604], [604], [704]]
    with hwmodel.simulate(chip(gm__bandwidth=16, gm__row_overhead=32)):
        assert ends(rows(x, 128, 0)) == [4 + 100 * 160 // 16 + 500]


def test_a_core_gets_rows_from_gm_at_an_interval_and_from_l2_without():
    x = np.ones((100, 512), np.uint8)
    with hwmodel.simulate(chip(gm__row_interval=5), l2="warm"):
        assert [ends(rows(x, 128, 0)) for _ in range(2)] == [[4 + 5 * 100 + 500], [4 + 100 + 500]]


def test_making_fractals_is_slower_and_a_load_slows_reads_of_its_l1_bank():
    @pl.jit
    def kernel(a: pl.Tensor[[128, 64], pl.DT_FP16], address: pl.DT_INT32):
        with pl.section_cube():
            in_l1 = pl.TileType([128, 64], pl.DT_FP16, pl.MemorySpace.Mat)
            pl.load(pl.make_tile(in_l1, addr=0), a, [0, 0])
            left = pl.make_tile(pl.TileType([128, 64], pl.DT_FP16, pl.MemorySpace.Left), addr=0)
            pl.move(left, pl.make_tile(in_l1, addr=address))

    with hwmodel.simulate(chip(paths__l1_to_l0a__latency=0)):
        same, other = (ends(kernel(np.ones((128, 64), np.float16), address)) for address in (TILE, 256 * 1024))
    assert (same, other) == ([4 + 256 + 500, 8 + 2 * 64], [4 + 256 + 500, 8 + 64])


@pytest.mark.parametrize("seed", range(20))
def test_hits_are_those_of_a_cache_that_keeps_every_sector_apart(seed):
    """Groups leave whole, so what the cache holds lies between two exact caches that differ by one copy's size."""
    rng, buffer = random.Random(seed), Buffer(Space.GM, np.zeros(16384, np.uint8), "x")
    cache, exact = L2Cache(chip(l2__size=64 * 128).l2), OrderedDict()
    for _ in range(200):
        shape, address = (rng.randint(1, 4), rng.randint(1, 300)), rng.randrange(-200, 16384)
        places = address + np.arange(shape[0])[:, None] * 700 + np.arange(shape[1])
        touched = {sector for sector in (places // 128).ravel().tolist() if 0 <= sector <= 128}
        _, hits, *_ = cache.serve(Region(buffer, address, UINT8, strided(shape, (700, 1), 8)), writes=False)
        assert len(touched & set(list(exact)[-48:])) <= hits <= len(touched & set(list(exact)[-64:]))
        for sector in touched:
            exact[sector] = None
            exact.move_to_end(sector)


@pytest.mark.parametrize("seed", range(40))
def test_coarse_labels_are_those_of_every_sector_as_the_copies_get_finer_and_less_regular(seed):
    rng, pitch = random.Random(seed), 100 + seed % 3 * 4
    labels, exact = Labels(40 * pitch + 1), np.zeros(40 * pitch + 1, int)
    for label, grain in enumerate([(4, 24)] * 5 + [(2, 12)] * 5 + [(2, 8)] * 10 + [(1, 1)] * 10, 1):
        row, col = (side * rng.randrange(length // side) for side, length in zip(grain, (40, 72), strict=True))
        height, width = (side * rng.randint(1, 2) for side in grain)
        height, step = (1 if rng.random() < 0.1 else height), (pitch if rng.random() < 0.95 else 96)
        touched = (row * pitch + col + np.arange(height)[:, None] * step + np.arange(width)).ravel()
        touched = touched[touched < len(exact)]
        _, shape = shape_of(strided((height, 128 * width), (128 * step, 1), 8), 0, 128)
        number, tally = labels.swap(row * pitch + col, shape, label)
        assert (number, dict(tally)) == (len(touched), Counter(exact[touched].tolist()))
        exact[touched] = label


def test_a_tiled_tensor_takes_one_label_for_each_tile():
    labels, (_, tile) = Labels(64 * 64), shape_of(strided((16, 512), (8192, 1), 8), 0, 128)
    for row, col in product(range(0, 64, 16), range(0, 64, 4)):
        labels.swap(64 * row + col, tile, 1)
    assert labels.table.shape == (4, 16)


def test_the_summary_blames_gm_only_for_what_gm_served():
    with hwmodel.simulate(chip(gm__bandwidth=128, launch_overhead=0)):
        assert "GM bandwidth is the limit" in read(tiles(4), 16, True).summary()
        assert "GM bandwidth is the limit" not in read(tiles(4), 16).summary()


def test_run_and_sweep_take_l2(tmp_path):
    program = tmp_path / "twice.py"
    program.write_text(
        "import numpy as np\nfrom hwmodel import pl\n"
        "@pl.jit\ndef kernel(x: pl.Tensor[[1, 128], pl.DT_UINT8]):\n    with pl.section_vector():\n"
        "        pl.load(pl.make_tile(pl.TileType([1, 128], pl.DT_UINT8), addr=0), x, [0, 0])\n"
        "def run(times=2):\n    x = np.ones((1, 128), np.uint8)\n    for _ in range(times):\n        kernel(x)\n"
        "if __name__ == '__main__':\n    run()\n"
    )
    for l2, missed in [("cold", 128), ("warm", 0)]:
        assert main(["run", str(program), "--l2", l2, "--out", str(tmp_path / l2)]) == 0
        launch = hwmodel.load(tmp_path / l2)
        assert launch.events.gm_read.sum() == missed
        sweep = {"program": f"{program}:run", "chip": "ascend950pr", "l2": l2, "count": "last", "grid": {"times": [2]}}
        assert hwmodel.run_sweep(sweep).cycles.tolist() == [launch.cycles]


def test_what_is_not_modelled_is_refused():
    @pl.jit
    def kernel(x: Bytes):
        asc.SetL2CacheHint(x, asc.CacheMode.CACHE_MODE_PERSISTENT)

    with refused("invalid-argument", "CACHE_MODE_PERSISTENT is not modelled", at="asc.SetL2CacheHint"):
        kernel(tiles(1))
    with pytest.raises(ConfigError, match="'cold' or 'warm'"), hwmodel.simulate(l2="hot"):
        pass
