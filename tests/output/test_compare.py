import argparse
import json
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from handmade import CHIP, small_add

from hwmodel import cli, compare
from hwmodel.findings import Finding
from hwmodel.launch import OutputError, write_run

ROOT = Path(__file__).parents[2]
STUCK = [Finding("deadlock", "error", "stuck")]


def run(*words):
    compare.add_arguments(parser := argparse.ArgumentParser())
    return compare.run(parser.parse_args(words))


def save(folder, *launches):
    """Each launch is a kernel's name and its cycles, or the options of `small_add`."""
    options = [each if isinstance(each, dict) else {"kernel": each[0], "cycles": each[1]} for each in launches]
    write_run(folder, [small_add(**each) for each in options], "toy")


def rows(capsys):
    return {
        cells[0]: cells[1:]
        for cells in (re.split(" {2,}", line.strip()) for line in capsys.readouterr().out.splitlines())
    }


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    if "plot" not in request.node.name:
        monkeypatch.setattr("hwmodel.report.timeline.write_timelines", lambda _, path: path.touch())


def test_the_manuals_recipe_passes_until_the_double_buffering_goes(capsys):
    manual = (ROOT / "docs/explanation.md").read_text(encoding="utf-8")
    once, every_change = re.findall(
        "```sh\n(.*?)```", manual.partition("### In CI")[2].partition("\n## ")[0], re.DOTALL
    )

    def statuses(script):
        commands = {"cp": lambda words: shutil.copy(*words) and 0, "hwmodel": cli.main}
        lines = [shlex.split(line) for line in script.splitlines()]
        return [commands[name](words) for name, *words in lines]

    # On the whole chip GM would be the limit with either number of buffers.
    source = (ROOT / "examples/gelu.py").read_text().replace("n=1 << 22", "n=1 << 19").replace("cores=64", "cores=8")
    Path("kernel.py").write_text(source)
    assert statuses(once) == statuses(every_change) == [0, 0]
    Path("kernel.py").write_text(source.replace("buffers=2", "buffers=1"))
    assert statuses(every_change) == [0, 1]
    assert "gelu is slower by more than 2%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("new", "status", "message"),
    [
        ([("b", 3000), ("a", 2000), ("a", 4004), ("c", 9000)], 0, ""),
        ([("a", 2000), ("b", 3000), ("a", 4005)], 1, "a (launch 2) is slower by more than 0.1%: 4,005 cycles"),
        ([("a", 2000), ("b", 3000)], 1, "a (launch 2) is missing"),
        ([("a", 2000), ("a", 4000), {"kernel": "b", "findings": STUCK}], 1, "b failed"),
        ([], 1, "b is missing"),
    ],
)
def test_the_gate_pairs_launches_by_name_and_order(capsys, new, status, message):
    save("old", ("a", 2000), ("b", 3000), ("a", 4000))
    save("new", *new)
    assert run("old/summary.json", "new", "--max-slowdown", "0.1%") == status
    assert message in capsys.readouterr().err
    assert run("old", "new") == 0


@pytest.mark.parametrize(
    ("launches", "edit", "message"),
    [
        ([{}], {"version": "0.0.1"}, r"version of hwmodel differs \(0.0.1"),
        ([{}], {"chip": "other"}, r"chip differs \(other and toy"),
        ([{"chip": replace(CHIP, digest="other")}], {}, "chip differs in its figures"),
        ([{"findings": STUCK}], {}, "a launch of old failed"),
        ([], {}, "launched no kernel"),
    ],
)
def test_a_baseline_that_cannot_judge_stops_the_gate_only(capsys, launches, edit, message):
    save("old", *launches)
    small_add().save("new")
    summary = Path("old/summary.json")
    summary.write_text(json.dumps(json.loads(summary.read_text()) | edit), encoding="utf-8-sig")
    with pytest.raises(OutputError, match=message):
        run("old", "new", "--max-slowdown", "5")
    assert run("old", "new") == 0 and re.search(f"note: .*{message}", capsys.readouterr().out)


def test_two_kernels_side_by_side(capsys):
    small_add(kernel="naive", cycles=4000).save("old")
    save("new", ("tuned", 3000))
    assert run("old", "new") == 0
    shown = rows(capsys)
    assert shown["cycles"] == ["4,000", "3,000", "-25.0%"] and "naive and tuned" in shown
    assert shown["critical path, MTE3"] == ["30.0%"] * 2 and shown["peak, UB"] == ["4 KiB"] * 2
    assert run("old", "new", "--max-slowdown", "5") == 1


@pytest.mark.parametrize(
    "launches", [[{"kernel": "a"}], [{"kernel": "a", "cycles": "9"}], [3], [{"kernel": "a", "cycles": 9, "buffers": 1}]]
)
def test_a_damaged_summary(launches):
    Path("s.json").write_text(json.dumps({"format": 1, "version": "1", "chip": "toy", "launches": launches}))
    with pytest.raises(OutputError, match="s.json is damaged"):
        run("s.json", "s.json")


@pytest.mark.parametrize("percent", ["nan", "inf", "-1", "five", ""])
def test_a_margin_that_is_no_percentage(capsys, percent):
    with pytest.raises(SystemExit, match="2"):
        run("old", "new", f"--max-slowdown={percent}")
    assert "is not a percentage" in capsys.readouterr().err


def test_the_plot_has_one_time_axis_and_replaces_only_its_own_file(monkeypatch):
    small_add().save("old")
    small_add(span=1500).save("new")
    assert run("old", "new", "--plot", "both.png") == 0
    figures = []
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig", lambda self, path, **_: figures.append(self) or path.touch()
    )
    assert run("old", "new", "--plot", "both.png") == 0
    assert [(ax.get_title("left")[:8], ax.get_xlim()) for ax in figures[0].axes] == [
        ("old: add", (0, 1500)),
        ("new: add", (0, 1500)),
    ]
    Path("mine.png").write_text("mine")
    for name, message in [("mine.png", "will not overwrite"), ("both.txt", "must end in .png")]:
        with pytest.raises(OutputError, match=message):
            run("old", "new", "--plot", name)
    assert Path("mine.png").read_text() == "mine"


class TestMeasurements:
    CLEAN = (
        "block_id,sub_block_id,aic_mac_time(us),aiv_time(us),aiv_mte2_time(us),aiv_mte2_ratio\n"
        "0,vector0,NA,1.2,0.4,0.5\n0,vector1,NA,1.3,0.6,0.6\n"
    )

    @pytest.fixture(autouse=True)
    def model(self, scratch):
        small_add().save("model")

    def test_our_own_file_has_no_error(self, capsys):
        assert run("model/PipeUtilization.csv", "model") == 0
        shown = rows(capsys)
        assert [shown[f"vector {pipe}"][2] for pipe in ("core", "SCALAR", "MTE2", "VECTOR", "MTE3")] == ["+0.0%"] * 5

    @pytest.mark.parametrize(
        "text",
        [
            CLEAN,
            "\ufeff" + CLEAN.replace("\n", ",\r\n").replace("NA", "N/A"),
            "性能数据\n\n" + CLEAN.replace(",", ";").replace(".", ",") + ";;;\nTotal;;;2,5;1;1,1\n",
            CLEAN.replace(",", "\t").replace("(us)", " (μs)").replace("0.5", "50%").replace("aiv", "AIV"),
            "Op Name,aiv_mte2_ratio,aiv_time(us),aiv_mte2_time(us)\nCast,1,9,9\nadd_0,0.55,1.25,0.5\n",
        ],
    )
    def test_files_as_they_are_saved(self, capsys, text):
        Path("chip.csv").write_bytes(text.encode())
        assert run("model", "chip.csv") == 0
        shown = rows(capsys)
        assert shown["vector MTE2"] == ["0.600", "0.500", "+20.0%", "60.0%", "55.0%"]
        assert shown["vector core"][:3] == ["1.000", "1.250", "-20.0%"] and shown["vector MTE3"][1] == "-"

    @pytest.mark.parametrize(("core", "cube"), [("aic", "aic_cube"), ("aicore", "aic_mac")])
    def test_both_namings(self, capsys, core, cube):
        Path("chip.csv").write_text(f"Task Duration(us),{core}_time(us),{cube}_time(us),{cube}_ratio\n4,3,1.5,0.5\n")
        assert run("model", "chip.csv") == 0
        shown = rows(capsys)
        assert shown["cube CUBE"] == ["-", "1.500", "-", "50.0%"] and shown["cube core"][1] == "3.000"
        assert shown["task"][:3] == ["2.000", "4.000", "-50.0%"]

    @pytest.mark.parametrize(
        ("text", "message"),
        [
            ("a,b\n1,2\n", "has no column of times"),
            (CLEAN.partition("\n")[0], "no measurements"),
            (CLEAN.replace("0.4", "fast"), r"chip.csv:2: aiv_mte2_time_us is 'fast'"),
            (CLEAN.replace("0.5", "50"), "a ratio is from 0 to 1"),
            (CLEAN.replace("1.3", "1,3"), "chip.csv:3: this row has 7 cells"),
            ("Name,aiv_vec_ratio\nCast,1\nMul,1\n", r"several kernels \(Cast, Mul\)"),
        ],
    )
    def test_a_file_that_cannot_be_read_says_why(self, text, message):
        Path("chip.csv").write_text(text)
        with pytest.raises(OutputError, match=message):
            run("model", "chip.csv")

    def test_what_a_measurement_cannot_do(self):
        save("two", ("a", 2000), ("b", 2000))
        for words, message in [(["two"], "holds 2 kernels"), (["model", "--max-slowdown", "1"], "two simulated runs")]:
            with pytest.raises(OutputError, match=message):
                run("model/PipeUtilization.csv", *words)
