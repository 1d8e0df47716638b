"""Cases and searches, from a file to the tiling table."""

import os
import subprocess
import sys
import time

import gelu
import pandas as pd
import pytest
from distributed import LocalCluster
from matplotlib.figure import Figure

import hwmodel
from hwmodel import ConfigError, run_sweep
from hwmodel.commands.cli import main
from hwmodel.commands.sweep.spec.reading import read_sweep
from hwmodel.runtime.deadline import OutOfTime, stopping_after

PROGRAM = """\
import os, time
import numpy as np
from kernels import doubling, note


def run(n, tile, buffers):
    note(f"{n},{tile},{buffers}")
    while n > 1024 and "HANG" in os.environ:
        time.sleep(0.1)
    x = np.arange(n, dtype=np.float32).reshape(1, n)
    y = np.zeros_like(x)
    doubling(tile, buffers, n // 2 if tile == 2048 else n)(x, y)  # quick, but wrong
    np.testing.assert_array_equal(y, 2 * x)
"""
SWEEP = """\
program: p.py:run
cases:
  small: {n: 1024}
  =large: {n: 8192}
grid:
  tile: [64, 256, 1024, 2048]
  buffers: [1, 2, 3]
constraints:
  - n % tile == 0
"""
TILING = ["case", "tile", "buffers", "cycles"]


@pytest.fixture
def sweep(project):
    project.write("p.py", PROGRAM)
    return lambda more="": project.write("s.yaml", SWEEP + more)


def rows(frame):
    return frame[TILING].to_numpy().tolist()


def test_each_case_is_ranked_and_saved_by_itself_and_an_exact_search_agrees(project, sweep, capsys):
    every = run_sweep(sweep("strategies: {wide: {tile: 2048, buffers: 1}}"), out=project.out)
    assert not any(each.startswith("1024,2048") for each in project.take_noted())
    assert list(every.case) == ["small"] * 10 + ["=large"] * 13
    assert every.query("strategy == 'wide'").status.tolist() == ["infeasible", "wrong"]
    passed = every[every.status == "ok"]
    winners = passed.loc[passed.groupby("case", sort=False).cycles.idxmin()]
    saved, results = (pd.read_csv(project.out / name) for name in ("best.csv", "results.csv"))
    assert rows(every.winners()) == rows(winners) and list(saved.columns) == list(results.columns)
    assert list(saved.case) == ["small", "'=large"] and list(saved.run) == ["case_small/best", "case__large/best"]
    assert [hwmodel.load(run).cycles for run in winners.run] == list(saved.cycles)
    times = passed.pivot(index=["tile", "buffers"], columns="case", values="cycles").dropna()
    losses = times.loc[times.prod(axis=1).idxmin()] / times.min() - 1
    assert every.overall().set_index("case").loss.to_dict() == pytest.approx(losses.to_dict())
    ratios = passed.cycles / passed.groupby("case").cycles.transform("min")
    assert set(every.index[every.tie]) == set(ratios.index[ratios <= 1.05]) - set(winners.index)

    assert main(["sweep", str(sweep("search: {top: 2}")), "--out", str(project.out)]) == 0
    printed, searched = capsys.readouterr().out, pd.read_csv(project.out / "results.csv")
    assert "Best over all cases: tile=" in printed and "The constraints rule out 3 points" in printed
    assert rows(pd.read_csv(project.out / "best.csv")) == rows(saved)
    assert rows(pd.read_csv(project.out / "overall.csv").replace("'=large", "=large")) == rows(every.overall())
    assert set(searched.query("tile == 2048").status) <= {"wrong", "beaten"} and "wrong" in set(searched.status)
    assert searched.query("tile == 64 and status == 'beaten'").reason.str.startswith("stopped past").any()
    for name in ("search.png", "bars.png", "heatmap.png", "best/report.html"):
        assert (project.out / "case_small" / name).exists()


@pytest.mark.usefixtures("no_pictures")
def test_one_seed_gives_one_answer_on_any_workers(project, sweep, tmp_path):
    path = sweep("search: {budget: 7, seed: 5}")
    run_sweep(path, out=tmp_path / "one", jobs=1)
    ran = set(project.noted())
    assert all(sum(each.startswith(f"{n},") for each in ran) <= 7 for n in (1024, 8192))
    address = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=3, **address) as cluster:
        results = run_sweep(path, out=tmp_path / "dask", scheduler=cluster.scheduler_address)
    assert (tmp_path / "one/results.csv").read_text() == (tmp_path / "dask/results.csv").read_text()
    assert {f"{row.n},{row.tile},{row.buffers}" for row in results.itertuples()} == ran
    assert hwmodel.load(results.winners().run[1]).events.bytes.sum() == 2 * 4 * 8192


@pytest.mark.usefixtures("no_pictures")
def test_a_killed_search_resumes_with_nothing_lost(project, sweep):
    path = sweep("search:")
    code = "import sys, hwmodel; hwmodel.run_sweep(sys.argv[1], out=sys.argv[2], jobs=1)"
    with subprocess.Popen([sys.executable, "-c", code, path, project.out], env=os.environ | {"HANG": "1"}) as process:
        deadline = time.monotonic() + 120
        while not any(each.startswith("8192") for each in project.noted()) and time.monotonic() < deadline:
            time.sleep(0.05)
        process.kill()
    finished = len(project.take_noted()) - 1
    resumed = run_sweep(path, out=project.out)
    rest = len(project.take_noted())
    assert resumed.drop(columns="run").equals(run_sweep(path).drop(columns="run"))
    assert finished >= 9 and finished + rest == len(project.take_noted())
    assert run_sweep(path, out=project.out).equals(resumed) and not project.noted()


@pytest.mark.usefixtures("no_pictures")
def test_a_new_column_gives_way_to_a_name_of_the_program(project):
    project.write("p.py", "from kernels import doubled\ndef run(tile, case, tflops, tie, loss):\n    doubled(tile)")
    keys = {"program": f"{project.folder}/p.py:run", "fixed": {"case": "mine", "tflops": 7, "tie": "x", "loss": 1}}
    results = run_sweep(keys | {"cases": {"a": {"tile": 256}}})
    assert results.loc[0, ["case", "case_", "tflops", "tflops_", "tie", "tie_"]].tolist() == [
        "mine",
        "a",
        7,
        0,
        "x",
        False,
    ]
    assert results.gb_per_s[0] == hwmodel.load(results.run[0]).rates.gb_per_s > 0
    assert results.overall().loss_.tolist() == [0]


@pytest.mark.usefixtures("no_pictures")
def test_a_case_without_a_winner_fails_the_command(project, sweep, capsys):
    path = sweep()
    project.edit("s.yaml", "[64, 256, 1024, 2048]", "[2048]")
    project.edit("s.yaml", "{n: 1024}", "{n: 2048}")
    project.edit("p.py", "n // 2 if tile == 2048", "0 if n == 2048")
    assert main(["sweep", str(path), "--out", str(project.out)]) == 1
    assert "No point of small is ok." in capsys.readouterr().out
    assert len(pd.read_csv(project.out / "best.csv")) == 1 and pd.read_csv(project.out / "overall.csv").empty


@pytest.mark.usefixtures("no_pictures")
def test_the_plot_of_a_search_has_its_course_and_its_parameters(sweep):
    results = run_sweep(sweep("search: {budget: 6}"))
    course = results.plot(Figure().add_subplot(), case="small")
    best = course.lines[0].get_ydata()
    assert best[-1] == results.winners().cycles[0] and list(best) == sorted(best, reverse=True)
    assert {label.get_text() for label in course.figure.axes[1].get_yticklabels()} == {"tile", "buffers"}
    with pytest.raises(ValueError, match="did you mean 'small'"):
        results.plot(case="smal")


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("{n: 1024}", "{nn: 1024}", "s.yaml:3: cases.small.nn: .*did you mean 'n'"),
        ("{n: 1024}", "{}", "s.yaml:3: cases.small: run needs a value for n"),
        ("{n: 1024}", "1024", "s.yaml:3: cases.small: should be a mapping"),
        ("{n: 1024}", "{n: 1024, tile: 64}", "s.yaml:6: grid.tile: it is also set by a case, at .*s.yaml:3"),
        ("{n: 1024}", "{n: 7}", "s.yaml:9: constraints: .* no point of the grid in the case small"),
        ("search: {}", "search: {budget: 0}", "s.yaml:10: search.budget: should be greater than or equal to 1"),
        ("search: {}", "search: {budgte: 5}", "s.yaml:10: search.budgte: unknown key; did you mean 'budget'"),
        ("search: {}", "search: 40", "s.yaml:10: search: should be a mapping"),
        ("[1, 2, 3]", "[1]\n  chip.clock: [1000, -1]", "s.yaml:8: chip.clock"),
    ],
)
def test_a_mistake_is_found_before_anything_runs(project, sweep, old, new, words):
    path = sweep("search: {}")
    project.edit("s.yaml", old, new)
    with pytest.raises(ConfigError, match=words):
        read_sweep(path)


def test_a_program_is_stopped_by_the_total_of_its_launches_even_if_it_swallows_errors():

    time_us, launches = gelu.run(n=1 << 16, tile=256, cores=1).time_us, 0
    with pytest.raises(OutOfTime), stopping_after(2.5 * time_us) as deadline:
        while launches < 5:
            try:
                gelu.run(n=1 << 16, tile=256, cores=1)
            except Exception:
                pytest.fail("a program's own handler caught it")
            launches += 1
    assert deadline.has_passed and launches in (2, 3)  # a repeat is not simulated, so only the next is stopped
