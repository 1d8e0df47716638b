import csv
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure

import hwmodel
from hwmodel.commands.cli import main
from hwmodel.commands.sweep import run_sweep
from hwmodel.commands.sweep.point.figures import RATIO_COLUMNS
from hwmodel.commands.sweep.results.frame import SweepResults
from hwmodel.commands.sweep.results.table import Table
from hwmodel.commands.sweep.spec.reading import read_sweep
from hwmodel.report.launch import OutputError

CONFIGS = Path(__file__).parents[3] / "configs"


def sweep_command(*words):
    return main(["sweep", *map(str, words)])


def test_the_command_ranks_and_saves(project, capsys):
    text = "program: kernels.py:doubled\ngrid: {tile: [256, 1MiB], buffers: [1, 2]}\nstrategies: {naive: {tile: 64}}"
    assert sweep_command(project.write("s.yaml", text), "--out", project.out) == 0
    screen = capsys.readouterr().out
    table = pd.read_csv(project.out / "results.csv")
    assert ",".join(table.columns[:8]) == "strategy,chip,tile,buffers,status,cycles,time_us,bottleneck"
    assert list(table.run.fillna("")) == ["best", "", "strategy_naive", "", ""]
    for row in table.dropna(subset="run").itertuples():
        assert hwmodel.load(project.out / row.run).cycles == row.cycles
        assert f"{row.cycles:,.0f}" in screen
    assert screen.startswith("5 points: 3 ok, 2 infeasible") and "[3, 4] kernels.py:12: capacity" in screen
    for name in ("bars.png", "heatmap.png"):
        assert (project.out / name).read_bytes().startswith(b"\x89PNG")

    (project.out / "best/notes.txt").write_text("mine")
    project.write("s.yaml", "program: kernels.py:doubled\nfixed: {tile: 1MiB}")
    assert sweep_command(project.folder / "s.yaml", "--out", project.out) == 1
    assert {path.name for path in project.out.glob("[!.]*")} == {
        "bars.png",
        "best",
        "best.csv",
        "points",
        "results.csv",
    }
    assert [path.name for path in (project.out / "best").iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("name", ["results.csv", "bars.png", "best/summary.json", "points"])
def test_a_users_file_stops_the_sweep_before_it_starts(project, name):
    mine = project.out / name
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    with pytest.raises(OutputError, match="will not overwrite|not a folder"):
        run_sweep({"program": f"{project.folder}/kernels.py:note", "fixed": {"x": 1}}, out=project.out)
    assert mine.read_text() == "mine" and project.noted() == []


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("p.py", "import kernels", "import kernels, no_such_module"),
        ("p.py", "    kernels", "    assert False\n    kernels"),
        ("kernels.py", "pl.add(", "pl.ad("),
        ("tile.txt", "512", "a typo"),
    ],
)
def test_a_broken_program_leaves_the_earlier_results(project, no_pictures, capsys, name, old, new):
    data = project.write("tile.txt", "512")
    project.write("p.py", f"import kernels\ndef run():\n    kernels.doubled(int(open({str(data)!r}).read()))")
    command = project.write("s.yaml", "program: p.py:run\nstrategies: {a: {}}"), "--out", project.out
    assert sweep_command(*command) == 0
    before = contents(project.out)
    project.edit(name, old, new)
    capsys.readouterr()
    assert sweep_command(*command) == 1 and before.items() <= contents(project.out).items()
    screen = capsys.readouterr().out
    assert "keeps the earlier" in screen and "Saved to" not in screen
    project.edit(name, new, old)
    assert sweep_command(*command) == 0 and "Resuming: 1 of 1" in capsys.readouterr().err


def test_a_sweep_and_a_run_keep_out_of_each_others_folders(project, no_pictures, capsys):
    program = project.write("p.py", "import kernels\nkernels.doubled(512)")
    sweep = project.write("s.yaml", "program: kernels.py:doubled\nfixed: {tile: 512}")
    commands = {"run": ["run", str(program)], "sweep": ["sweep", str(sweep)]}
    for first, second in [("run", "sweep"), ("sweep", "run")]:
        out = ["--out", str(project.out / first)]
        assert main(commands[first] + out) == 0
        before = contents(project.out)
        assert main(commands[second] + out) == 2 and contents(project.out) == before
        assert f"holds the results of a {first}" in capsys.readouterr().err


def test_names_stay_text(project, no_pictures):
    names = ["=1+1", "<b>", r"$\frac$", "../up", "../UP", "双缓冲", "\x1b[2J"]
    sweep = {"program": f"{project.folder}/kernels.py:doubled", "strategies": dict.fromkeys(names, {"tile": 512})}
    results = run_sweep(sweep, out=project.out)
    assert list(results.strategy) == names
    with (project.out / "results.csv").open(encoding="utf-8") as file:
        assert [row["strategy"] for row in csv.DictReader(file)] == ["'=1+1", *names[1:-1], r"\x1b[2J"]
    assert "&lt;b&gt;" in results._repr_html_() and "<b>" not in results._repr_html_() and "\x1b" not in repr(results)
    assert {Path(run).parent for run in results.run} == {project.out}
    assert len({run.lower() for run in results.run}) == len(names)
    ax = results.plot(Figure().add_subplot())
    with pytest.warns(match="Glyph"):
        ax.figure.draw_without_rendering()  # it fails if the dollars are read as mathematics
    assert [label.get_text() for label in ax.get_yticklabels()][:3] == names[:3]


@pytest.fixture
def results():
    """cycles = 100a + 10b + c, and a = 2 with b = 2 does not fit."""
    axes = {"a": [1, 2], "b": [1, 2], "c": [1, 2]}
    rows = [{"strategy": None, "chip": "toy", "a": a, "b": b, "c": c} for a in (1, 2) for b in (1, 2) for c in (1, 2)]
    for row in rows:
        cycles = 100 * row["a"] + 10 * row["b"] + row["c"]
        figures = {"cycles": cycles, "time_us": cycles / 1000, "bottleneck": "MTE2", RATIO_COLUMNS["MTE2"]: 0.5}
        row |= {"status": "ok", **figures} if cycles < 220 else {"status": "infeasible", "reason": "too big"}
    return SweepResults.of(Table(rows, list(axes), axes, timing_only=False), Path())


def test_a_heat_map_nests_axes_or_shows_the_best_over_them(results):
    ax = Figure().add_subplot()
    assert results.plot(ax) is ax
    assert ax.images[0].get_array().tolist() == [[111, 112], [121, 122], [211, 212], [None, None]]
    ax = results.plot(Figure().add_subplot(), x="a", y="b")
    assert ax.images[0].get_array().tolist() == [[111, 211], [121, None]]
    assert "infeasible" in [text.get_text() for text in ax.texts] and "the best over c" in ax.get_title("left")
    with pytest.raises(ValueError, match="'d' is not an axis"):
        results.plot(x="d")


def test_bars_are_as_long_as_the_cycles(results):
    ax = results.plot(Figure().add_subplot(), kind="bars")
    assert [bar.get_width() for bar in ax.patches] == [111, 112, 121, 122, 211, 212, 0, 0]


def test_the_results_behave_as_a_dataframe(results):
    assert "1.90x" in results._repr_html_() and "[6, 7] too big" in repr(results)
    assert type(results.query("a == 1")) is pd.DataFrame
    assert results.groupby("a").cycles.min().to_dict() == {1: 111, 2: 211}
    results["mine"] = 1
    assert "mine" in repr(results) and "mine" in results._repr_html_()


def test_the_shipped_sweeps_are_valid():
    sweeps = {path.name: read_sweep(path) for path in CONFIGS.glob("*.yaml") if "program:" in path.read_text()}
    assert len(sweeps["matmul_tiling.yaml"].points) >= 24 and "gelu_buffers.yaml" in sweeps


def test_the_entry_points_import_nothing_slow():
    slow = {"pandas", "matplotlib", "distributed", "cloudpickle", "concurrent.futures", "multiprocessing", "tqdm"}
    code = f"import sys, hwmodel.commands.sweep.command; print(set(sys.modules) & {slow})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
