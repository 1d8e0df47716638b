"""The measurements here come from a chip with known figures, which the fit has to find again."""

import io
import runpy
from contextlib import redirect_stdout

import numpy as np
import pytest

import hwmodel
from hwmodel import pl
from hwmodel.chip import chip_figures, load_chip
from hwmodel.commands.calibration.fit import Measurement, fit
from hwmodel.commands.cli import main

PROGRAM = """
import numpy as np
from hwmodel import pl

@pl.jit
def loads(x: pl.Tensor[[pl.DYNAMIC, 65536], pl.DT_UINT8]):
    with pl.section_vector():
        for row in pl.range(pl.get_block_idx(), x.shape[0], pl.get_block_num()):
            pl.load(pl.make_tile(pl.TileType([1, 65536], pl.DT_UINT8), addr=0), x, [row, 0])

loads[{blocks}](np.zeros(({rows}, 65536), np.uint8))
"""
CARD = {"gm.bandwidth": 900, "launch_per_core": 100}
FIT = ["--fit", "gm.bandwidth", "--fit", "launch_per_core", "--timing-only"]


def profile(folder, name, blocks, rows):
    program, table = folder / f"{name}.py", folder / f"{name}.csv"
    program.write_text(PROGRAM.format(blocks=blocks, rows=rows))
    with hwmodel.simulate(load_chip(overrides=CARD), timing_only=True) as run:
        runpy.run_path(str(program))
    table.write_text(f"Op Name,Task Duration(us),aiv_mte2_time(us)\nloads,{run.launches[0].time_us},1\n")
    return [str(program), str(table)]


def test_calibrate_finds_the_figures_of_the_card(tmp_path, capsys):
    files = [*profile(tmp_path, "long", 16, 256), *profile(tmp_path, "short", 16, 0)]
    assert main(["calibrate", *files, *FIT, "--out", str(tmp_path / "card.yaml")]) == 0
    figures = chip_figures(load_chip(tmp_path / "card.yaml"))
    assert {key: figures[key].value for key in CARD} == pytest.approx(CARD, rel=0.01)
    assert figures["gm.bandwidth"].basis.startswith("fitted: ")
    assert f"-> {figures['gm.bandwidth'].value:g} GB/s" in capsys.readouterr().out


def test_a_cores_time_serves_where_there_is_no_duration(tmp_path):
    program, table = profile(tmp_path, "idle", 11, 0)
    (tmp_path / "idle.csv").write_text("block_id,aiv_time(us),aiv_mte2_time(us)\n0,0.5,0\n1,1.5,0\n")
    assert main(["calibrate", program, table, "--fit", "launch_per_core", "--out", str(tmp_path / "card.yaml")]) == 0
    assert load_chip(tmp_path / "card.yaml").launch_per_core == 165  # 1 us is 1650 cycles, for ten further cores


def calibrated(capsys, program, table, *options):
    """The lines that it prints for the launches, and the chip file."""
    out = program.with_name(f"card{len(list(program.parent.iterdir()))}.yaml")
    assert main(["calibrate", str(program), str(table), "--fit", "gm.bandwidth", "--out", str(out), *options]) == 0
    return capsys.readouterr().out, load_chip(out)


def times(program, **options):
    with hwmodel.simulate(load_chip(overrides={"gm.bandwidth": 900}), **options) as run:
        runpy.run_path(str(program))
    return [launch.time_us for launch in run.launches]


def test_each_shape_of_a_program_is_a_measurement(tmp_path, capsys):
    program, table = tmp_path / "p.py", tmp_path / "op_summary.csv"
    program.write_text(PROGRAM.format(blocks=16, rows=16) + "loads[16](np.zeros((64, 65536), np.uint8))")
    small, large = times(program)
    table.write_text(f'Op Name,Input Shapes,Task Duration(us)\nLoads,"64,65536",{large}\nLoads,"16,65536",{small}\n')
    shown, card = calibrated(capsys, program, table)
    assert card.gm.bandwidth == pytest.approx(900, rel=0.01)
    assert "loads(16x65536)" in shown and "loads(64x65536)" in shown


def test_l2_is_as_the_profiler_leaves_it_and_no_run_finds_what_the_last_left(tmp_path, capsys):
    first = PROGRAM.format(blocks=16, rows=64).replace("(np.zeros", "(x := np.zeros")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/launches_on_import.py").write_text(first)
    (program := tmp_path / "p.py").write_text("from mine import launches_on_import as m\nm.loads[16](m.x)")
    (both := tmp_path / "both.py").write_text(first + "loads[16](x)")
    cold, warm = times(both)
    assert warm < 0.8 * cold
    (tmp_path / "kernel_details.csv").write_text(f"Name,Duration(us)\nloads,{cold}\nloads,{warm}\n")
    (tmp_path / "OpBasicInfo.csv").write_text("Op Name,Task Duration(us),Rated Freq\n" + f"loads,{cold},1650\n" * 2)
    for name in ("kernel_details.csv", "OpBasicInfo.csv"):
        assert calibrated(capsys, program, tmp_path / name)[1].gm.bandwidth == pytest.approx(900, rel=0.01)


STORE = """
@pl.jit
def fill(y: pl.Tensor[[1, 8], pl.DT_INT32]):
    with pl.section_vector():
        tile = pl.make_tile_group(type=pl.TileType([1, 8], pl.DT_INT32), addrs=0, mutex_ids=[0]).current()
        pl.expands(tile, 64)
        pl.store(y, tile, [0, 0])

fill(y := np.zeros((1, 8), np.int32))
"""


@pytest.mark.parametrize(
    ("check", "needs_values"), [("assert y.all()\n{launch}", True), ("{launch}\nassert y.all()", False)]
)
def test_timing_only_loses_no_launch(tmp_path, capsys, check, needs_values):
    kernel, _, launch = PROGRAM.format(blocks=16, rows=64).strip().rpartition("\n")
    (program := tmp_path / "p.py").write_text(kernel + STORE + check.format(launch=launch))
    (table := tmp_path / "t.csv").write_text(f"Name,Duration(us)\nloads,{times(program)[1]}\n")
    shown, card = calibrated(capsys, program, table, "--timing-only")
    assert card.gm.bandwidth == pytest.approx(900, rel=0.01) and ("ran with values" in shown) == needs_values


def test_names_need_no_more_than_an_ascii_terminal(tmp_path):
    files = profile(tmp_path, "昇", 2, 0)
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as terminal:
        assert main(["calibrate", *files, "--fit", "launch_per_core", "--out", str(tmp_path / "腾.yaml")]) == 0
    assert rb"\u6607.py" in terminal.buffer.getvalue() and rb"\u817e.yaml" in terminal.buffer.getvalue()


def test_a_figure_that_nothing_measures_stays_and_an_outlier_does_not_rule():
    chip = load_chip()
    times = [500, 1000, 2000, 4000]
    measurements = [Measurement("", size / 800, lambda chip, size=size: size / chip.gm.bandwidth) for size in times]
    measurements.append(measurements[0]._replace(measured=3 * 500 / 800))
    assert fit(chip, measurements, ["gm.bandwidth", "gm.latency"]) == {"gm.bandwidth": pytest.approx(800, rel=0.01)}


def test_a_figure_stays_within_its_range():
    measurement = Measurement("", 100, lambda chip: 200 + chip.gm.latency)
    assert fit(load_chip(), [measurement], ["gm.latency"]) == {"gm.latency": 0}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.py"], "pairs of files"),
        (["a.csv", "a.py"], "pairs of files"),
        (["a.py", "a.csv", "--fit", "gm.speed"], "gm.speed is not a number of the chip"),
        (["a.py", "a.csv", "--out", "a.csv"], "must be a new file"),
        (["missing.py", "a.csv"], "no such program"),
        (["idle.py", "a.csv"], "must pass and launch a kernel"),
        (["a.py", "other.csv"], "measures matmul, but the program launches loads"),
        (["a.py", "ratios.csv"], "neither a task duration nor"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    profile(tmp_path, "a", 1, 0)
    (tmp_path / "idle.py").write_text("")
    (tmp_path / "other.csv").write_text("Op Name,Task Duration(us)\nmatmul,30\n")
    (tmp_path / "ratios.csv").write_text("block_id,aiv_mte2_ratio\n0,0.5\n")
    assert main(["calibrate", "--out", "card.yaml", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "card.yaml").exists()


@pl.jit
def busy(x: pl.Tensor[[pl.DYNAMIC, 65536], pl.DT_UINT8], idle_passes: pl.DT_INT32):
    with pl.section_vector():
        for _ in pl.range(idle_passes):
            pass
        for row in pl.range(pl.get_block_idx(), x.shape[0], pl.get_block_num()):
            pl.load(pl.make_tile(pl.TileType([1, 65536], pl.DT_UINT8), addr=0), x, [row, 0])


def notes(chip, blocks, rows, idle_passes=0):
    with hwmodel.simulate(chip, timing_only=True, check=False):
        summary = busy[blocks](np.zeros((rows, 65536), np.uint8), idle_passes).summary()
    return [line.partition("rests on ")[2].partition(",")[0] for line in summary.splitlines() if "is assumed" in line]


def test_the_summary_says_when_much_of_the_time_rests_on_an_assumption():
    assert notes("ascend950pr", 64, 1024) == []
    assert notes("ascend950dt", 64, 1024) == ["gm.bandwidth"]
    assert notes("ascend950dt", 1, 4) == []
    assert notes("ascend950pr", 1, 0, idle_passes=5000) == ["scalar.issue"]
    assert notes(load_chip("ascend950dt", {"gm.bandwidth": 4000}), 64, 1024) == []  # the user's own figure
