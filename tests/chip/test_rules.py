"""The figures behind the checks and the synchronisation take effect, and chips from before them stay as they were."""

from pathlib import Path

import numpy as np
import pytest
import yaml
from harness import in_section
from raw_kernels import load, poke, run, store

import hwmodel
from hwmodel import pl
from hwmodel.chip import ConfigError, chip_digest, chip_figures, load_chip
from hwmodel.chip.schema import Start
from hwmodel.isa.instruction import Pipe
from hwmodel.runtime import Reach, Tensors, host_tensor

LINE = "k.cc:1"
ROW = pl.TileType([1, 8], pl.DT_FP32)
LATER = ("sync.", "scalar.cache_line", "simt.cache", "gm.alignment", "cube.safe_fractals", "cube.unit_flag_block")
LATER += ("scalar.uncached_access", "pipes.ub_copy_", "l1.transposing_rate", "l1.slowest_", "l1.widest_", "l1.window_")
LATER += ("cube.hf32_macs", "cube.drained_elements", "cube.row_skipping")


def said(launch):
    return " ".join(finding.message for finding in launch.findings)


def using(figures):
    return hwmodel.simulate(load_chip(overrides=figures))


def test_a_chip_file_of_the_first_release_keeps_its_figures():
    path = Path(__file__).with_name("first_release.yaml")
    chip, written = load_chip(path), yaml.safe_load(path.read_text("utf-8"))
    assert chip.launch_per_core == 218 and chip.start == Start()
    assert all(getattr(chip.gm, key) == written["gm"][key]["value"] for key in ("bandwidth", "latency", "write_cost"))


def test_later_figures_at_their_defaults_leave_a_digest_alone():
    then = {"scalar.miss": 0, "scalar.uncached_access": 124, "gm.clash_interval": 0, "l2.write_cost": 1}
    assert chip_digest(load_chip(Path(__file__).with_name("first_release.yaml"), then)) == "f4ba7901098e1aba"


def test_launch_per_core_takes_the_place_of_the_start_unless_both_are_named():
    assert load_chip(overrides={"launch_per_core": 100}).start == Start() != load_chip().start
    assert load_chip(overrides={"launch_per_core": 100, "start.block": 7}).start.dispatch == load_chip().start.dispatch


def test_every_later_figure_counts_in_the_digest_once_it_is_changed():
    figures = {key: each.value for key, each in chip_figures(load_chip()).items() if key.startswith(LATER)}
    changed = [load_chip(overrides={key: 3 if value < 16 else 2 * value}) for key, value in figures.items()]
    assert len({chip_digest(chip) for chip in [load_chip(), *changed]}) == len(figures) + 1 == 25


@pytest.mark.parametrize(
    ("figures", "message"),
    [
        ({"sync.flag_ids": 2}, "should exceed reserved_flag_ids"),
        ({"sync.cross_core_ids": 14}, "should exceed all barrier_ids"),
        ({"sync.barrier_ids.to_cube": 13}, "should differ"),
        ({"scalar.cache_line": 12}, "multiple of 8"),
        ({"cube.unit_flag_block": 0}, "greater than 0"),
    ],
)
def test_figures_that_cannot_work_are_refused(figures, message):
    with pytest.raises(ConfigError, match=message):
        load_chip(overrides=figures)


def test_the_cache_line():
    def body(core, x, y):
        poke(core, y, LINE, 64 * core.block)

    assert said(run(body, blocks=2)) == ""
    assert "bytes 0 to 128 of tensor y" in said(run(body, blocks=2, figures={"scalar.cache_line": 128}))


@pytest.mark.parametrize(
    ("key", "count", "use"),
    [
        ("sync.flag_ids", 8, lambda id: pl.system.sync_src(pl.PipeType.V, pl.PipeType.S, id)),
        ("sync.mutex_ids", 32, lambda id: pl.system.mutex_lock(pl.PipeType.V, id)),
        ("sync.mutex_ids", 32, lambda id: pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[id])),
        ("sync.cross_core_ids", 16, lambda id: pl.system.set_cross_core(pl.PipeType.V, id)),
    ],
)
def test_the_numbers_of_ids(key, count, use):
    with pytest.raises(hwmodel.KernelError, match=f"id {count} is out of range.* 0 to {count - 1}"):
        in_section("vector", lambda: use(count))
    with using({key: count + 1}):
        in_section("vector", lambda: use(count))
        with pytest.raises(hwmodel.KernelError, match=f"0 to {count}"):
            in_section("vector", lambda: use(count + 1))


def test_the_cube_reaches_the_second_vector_core_past_the_last_id():
    def body(core, x, y):
        if core.is_cube:
            core.set_cross_core(Pipe.SCALAR, 20, Reach.ONE_PARTNER, LINE)
        elif core.sub_block:
            core.wait_cross_core(Pipe.SCALAR, 0, Reach.ONE_PARTNER, LINE)

    assert "no pipe can go on" in said(run(body, "mixed"))
    assert said(run(body, "mixed", figures={"sync.cross_core_ids": 20})) == ""


@pytest.mark.parametrize(("reserved", "suggested"), [(2, None), (1, 6)])
def test_a_fix_suggests_no_reserved_id(reserved, suggested):
    def body(core, x, y):
        for id in range(6):
            core.set_flag(Pipe.MTE2, Pipe.MTE3, id, LINE)
            core.wait_flag(Pipe.MTE2, Pipe.MTE3, id, LINE)
        load(core, x, "k.cc:2")
        store(core, y, "k.cc:3")

    (finding,) = run(body, figures={"sync.reserved_flag_ids": reserved}).findings
    assert finding.fixes[0].id == suggested


def test_the_counters_limit():
    def body(core, x, y):
        for _ in range(3 * core.is_cube):
            core.set_cross_core(Pipe.SCALAR, 0, Reach.OTHER_SIDE, LINE)

    assert "counter stops" not in said(run(body, "mixed"))
    assert "3rd time before the receiver has taken the first, but the counter stops at 2" in said(
        run(body, "mixed", figures={"sync.counter_limit": 2})
    )


@pytest.mark.parametrize(
    ("kind", "flags"),
    [("vector", {"all-core flag 3"}), ("mixed", {"all-core flag 0", "cross-core flag 1", "cross-core flag 2"})],
)
def test_the_ids_of_a_barrier_of_cores(kind, flags):
    figures = {"sync.barrier_ids": {"cubes": 0, "to_cube": 1, "to_vectors": 2, "vectors": 3}}
    launch = run(lambda core, x, y: core.meet(kind == "mixed", True, LINE), kind, 2, figures)
    assert launch.findings == []
    assert set(launch.events.waited_for[launch.events.op == "wait_cross_core"]) == flags


def accumulator(address=0):
    return pl.make_tile(pl.TileType([16, 16], pl.DT_FP32, target_memory=pl.MemorySpace.Acc), addr=address)


def operands():
    spaces = pl.MemorySpace.Left, pl.MemorySpace.Right
    return [pl.make_tile(pl.TileType([16, 16], pl.DT_FP16, target_memory=space), addr=0) for space in spaces]


@pytest.mark.parametrize(("safe", "races"), [(2, True), (1, False)])
def test_the_fractals_that_make_a_matmul_safe(safe, races):
    def body():
        pl.matmul(accumulator(), *operands())
        pl.matmul(accumulator(), *operands())

    with using({"cube.safe_fractals": safe}):
        assert ("a small matmul can be overtaken" in said(in_section("cube", body))) == races


def test_results_that_share_a_block_share_its_unit_flag():
    def body():
        for address in (0, 1024):
            pl.matmul(accumulator(address), *operands(), phase=pl.AccPhase.Final)

    in_section("cube", body)
    with using({"cube.unit_flag_block": 2048}), pytest.raises(hwmodel.KernelError, match="waits for unit flag"):
        in_section("cube", body)


@pytest.mark.parametrize(("figures", "base"), [({}, 512), ({"gm.alignment": 64}, 128)])
def test_the_alignment_of_allocations(figures, base):
    with using(figures):
        tensors = Tensors()
    assert [tensors.place(name, host_tensor(np.zeros(100, np.uint8))).base for name in "xy"] == [0, base]


def test_the_cache_of_threads():
    @pl.simt.function(max_threads=1)
    def idle():
        pass

    def body():
        pl.make_tile(pl.TileType([200, 256], pl.DT_FP32), addr=0)
        idle[1]()

    assert said(in_section("vector", body)) == ""
    with using({"simt.cache": "64KiB"}):
        assert "threads need 65536 B" in said(in_section("vector", body))
