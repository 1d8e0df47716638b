import shutil
import socket
import subprocess
import sys
import time

import dask
import pandas as pd
import psutil
import pytest
from distributed import LocalCluster

import hwmodel
from hwmodel.chip import ConfigError
from hwmodel.commands.sweep import run_sweep
from hwmodel.commands.sweep.driver import carry_out
from hwmodel.commands.sweep.program import sources
from hwmodel.commands.sweep.spec.reading import read_sweep
from hwmodel.report.launch import OutputError

pytestmark = pytest.mark.usefixtures("no_pictures")

PROGRAM = """\
import os, time
from kernels import doubled, note


def run(tile, buffers=1):
    note(tile)
    if tile == 0:
        os._exit(1)
    while tile == 256 and "HANG" in os.environ:
        time.sleep(0.1)
    doubled(tile, buffers)
"""


@pytest.fixture(scope="module")
def scheduler():
    address = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, **address) as cluster:
        yield cluster.scheduler_address


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_one_job_two_jobs_and_dask_agree(project, scheduler, tmp_path):
    project.write("suite/__init__.py", "")
    project.write("suite/sizes.py", "from plain.deep import SCALE")
    project.write("plain/deep.py", "SCALE = 1")
    project.write("suite/p.py", "from .sizes import SCALE\n" + PROGRAM)
    text = "program: suite/p.py:run\ngrid: {tile: [0, 256, 512, 1MiB], buffers: [1, 2]}\nstrategies: {a: {tile: 128}}"
    sweep = read_sweep(project.write("s.yaml", text))
    carry_out(sweep, tmp_path / "one", 1, None)
    carry_out(sweep, tmp_path / "two", 2, None)
    shutil.rmtree(project.folder)  # Dask's workers see none of the program's files
    carry_out(sweep, tmp_path / "dask", None, scheduler)
    one, two, cluster = ((tmp_path / name / "results.csv").read_text() for name in ("one", "two", "dask"))
    assert one == two == cluster
    assert list(pd.read_csv(tmp_path / "dask/results.csv").status) == ["ok"] * 5 + ["infeasible"] * 2 + ["error"] * 2
    assert hwmodel.load(tmp_path / "dask/best").events.equals(hwmodel.load(tmp_path / "one/best").events)


def test_a_sweep_on_dask_resumes_by_what_its_workers_see(project, scheduler, monkeypatch):
    project.write("p.py", PROGRAM)
    path = project.write("s.yaml", "program: p.py:run\ngrid: {tile: [256]}\ntimeout: 20")
    run_sweep(path, out=project.out, scheduler=scheduler)
    monkeypatch.setenv("HANG", "only here")
    assert run_sweep(path, out=project.out, scheduler=scheduler).status[0] == "ok" and project.noted() == ["256"]


def test_a_hanging_point_on_dask_costs_only_itself(project, scheduler):
    project.write("p.py", PROGRAM.replace('"HANG" in os.environ', "True"))
    path = project.write("s.yaml", "program: p.py:run\ngrid: {tile: [256, 512]}\ntimeout: 3")
    results = run_sweep(path, scheduler=scheduler, jobs=1)
    assert list(results.status) == ["ok", "error"] and "timed out" in results.reason[1]


@pytest.mark.parametrize("scheme", ["tcp", "tpc"])
def test_a_scheduler_that_does_not_answer_is_named(project, scheme):
    with dask.config.set({"distributed.comm.timeouts.connect": "200ms"}), socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ConfigError, match=f"cannot reach a Dask scheduler at '{address}'"):
            run_sweep({"program": lambda: None}, out=project.out, scheduler=address)
    assert not project.out.exists()


def test_a_killed_sweep_leaves_no_process_and_resumes(project, monkeypatch):
    project.write("p.py", PROGRAM)
    path = project.write("s.yaml", "program: p.py:run\ngrid: {tile: [1024, 128, 256, 512]}")
    with monkeypatch.context() as patch:
        patch.setenv("HANG", "1")
        code = "import sys, hwmodel; hwmodel.run_sweep(sys.argv[1], out=sys.argv[2], jobs=1)"
        sweep = subprocess.Popen([sys.executable, "-c", code, path, project.out])
    try:
        wait_until(lambda: "256" in project.noted())
        workers = psutil.Process(sweep.pid).children(recursive=True)
        with pytest.raises(OutputError, match="another sweep is writing"):
            run_sweep(path, out=project.out)
    finally:
        sweep.kill()
        sweep.wait()

    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert len(workers) == 2
    wait_until(lambda: all(map(ended, workers)))
    assert project.take_noted() == ["1024", "128", "256"]
    resumed = run_sweep(path, out=project.out, jobs=1)
    assert project.take_noted() == ["256", "512"]
    assert resumed.drop(columns="run").equals(run_sweep(path, jobs=1).drop(columns="run"))
    assert hwmodel.load(resumed.run[0]).cycles == resumed.cycles[0]  # the best ran before the kill


def test_a_result_is_reused_only_while_nothing_changed(project):
    hidden = "import importlib, pathlib\nimportlib.import_module('hidden')\n"
    project.write("p.py", hidden + "pathlib.Path(__file__).with_name('data.txt').read_text()\n" + PROGRAM)
    project.write("hidden.py", "X = 1")
    project.write("data.txt", "1")
    project.write("chip.yaml", "clock: 1000")
    text = "program: p.py:run\nchip: chip.yaml\ntiming_only: false\nfixed: {buffers: 1}\ngrid: {tile: [256]}"
    path = project.write("s.yaml", text)

    def ran():
        assert set(run_sweep(path, out=project.out, jobs=1).status) == {"ok"}
        return project.take_noted()

    assert (ran(), ran()) == (["256"], [])
    for edit in [
        ("p.py", "buffers=1", "buffers=2"),
        ("kernels.py", "n=1024", "n=2048"),
        ("hidden.py", "1", "2"),
        ("data.txt", "1", "2"),
        ("chip.yaml", "1000", "1001"),
        ("s.yaml", "buffers: 1", "buffers: 2"),
        ("s.yaml", "false", "false\ncount: last"),
        ("s.yaml", "false", "true"),
    ]:
        project.edit(*edit)
        assert ran() == ["256"], edit
    project.edit("s.yaml", "[256]", "[256, 512]")
    assert ran() == ["512"]
    project.edit("s.yaml", "[256, 512]", "[256]")
    assert ran() == ["256"]  # it is the best again, and its run was not kept
    assert len({entry.name.partition("-")[0] for entry in (project.out / "points").iterdir()}) == 1


def test_another_hwmodel_reuses_nothing_and_is_refused_by_workers(project, monkeypatch, tmp_path):
    sweep = {"program": f"{project.folder}/kernels.py:doubled", "fixed": {"tile": 512}}
    assert run_sweep(sweep, out=project.out).status[0] == "ok"
    copy = shutil.copytree(sources._PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(sources, "_PACKAGE", copy)
    assert run_sweep(sweep, out=project.out).status[0] == "ok"
    with (copy / "timing/costs.py").open("a") as file:
        file.write("# changed\n")
    assert "the worker's hwmodel differs" in run_sweep(sweep, out=project.out).reason[0]
