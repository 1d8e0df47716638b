"""Output that hwmodel 0.1.0 wrote for `loop.py`, less its pictures and traces. It is never to be refreshed."""

import shutil
from pathlib import Path

import pytest

import hwmodel
from hwmodel.commands.cli import main

CYCLES = 2257  # of each launch, since L2 was cold


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "format1_runs", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_show_adds_up_the_launches(capsys):
    assert main(["show", "two"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("Critical path") == 1 and printed.split()[-4:-1] == ["total", "2", f"{2 * CYCLES:,}"]
    assert hwmodel.load("two").cycles == CYCLES


def test_the_gate_adds_up_the_launches(capsys):
    assert main(["compare", "two", "two/summary.json", "--max-slowdown", "0"]) == 0
    assert main(["compare", "two", "five.json", "--max-slowdown", "2"]) == 1
    assert (
        f"the total is slower by more than 2%: {5 * CYCLES:,} cycles against {2 * CYCLES:,}" in capsys.readouterr().err
    )


def test_a_new_run_compares_with_an_earlier_one_and_replaces_it(capsys):
    shutil.copy("two/summary.json", "baseline.json")
    assert main(["run", "loop.py", "--out", "two", "--l2", "cold", "--", "3"]) == 0
    assert [path.name for path in Path("two").glob("launch*")] == ["launch000_copy"]
    assert main(["compare", "baseline.json", "two"]) == 0
    assert "copy (launch 3): only in new" in capsys.readouterr().out


def test_a_warm_run_does_not_pass_on_an_earlier_baseline(capsys):
    assert main(["run", "loop.py", "--out", "new", "--", "2"]) == 0
    assert main(["compare", "two", "new", "--max-slowdown", "50"]) == 2
    assert "Save a new baseline" in capsys.readouterr().err


@pytest.mark.parametrize("folder", ["sweep", "sweep/best"])
def test_a_run_leaves_a_sweep_alone(capsys, folder):
    before = contents("sweep")
    assert main(["run", "loop.py", "--out", folder, "--", "1"]) == 2
    printed = capsys.readouterr()
    assert "results of a sweep" in printed.err and not printed.out
    with pytest.raises(hwmodel.OutputError):
        hwmodel.load("two").save(folder)
    assert contents("sweep") == before


def test_a_sweep_leaves_a_run_alone(capsys):
    Path("s.yaml").write_text("program: loop.py:run\ngrid: {launches: [1]}\n")
    before = contents("two")
    assert main(["sweep", "s.yaml", "--out", "two", "--jobs", "1"]) == 2
    assert "it holds the results of a run" in capsys.readouterr().err and contents("two") == before
