import argparse
import json
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import embedding
import pytest
from handmade import CHIP, small_add

import hwmodel
from hwmodel.base.findings import Finding
from hwmodel.commands import cli, compare
from hwmodel.report.files.runs import Course
from hwmodel.report.launch import OutputError, write_run

ROOT = Path(__file__).parents[2]
STUCK = [Finding("deadlock", "error", "stuck")]


def run(*words):
    compare.add_arguments(parser := argparse.ArgumentParser())
    return compare.run(parser.parse_args(words))


def save(folder, *launches, **course):
    """Each launch is a kernel's name and its cycles, or the options of `small_add`."""
    options = [each if isinstance(each, dict) else {"kernel": each[0], "cycles": each[1]} for each in launches]
    write_run(folder, [small_add(**each) for each in options], "toy", Course(**course))


def rows(capsys):
    return {
        cells[0]: cells[1:]
        for cells in (re.split(" {2,}", line.strip()) for line in capsys.readouterr().out.splitlines())
    }


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    if "plot" not in request.node.name:
        monkeypatch.setattr("hwmodel.report.plots.timeline.write_timelines", lambda _, path: path.touch())


def test_the_manuals_recipe_passes_until_the_double_buffering_goes(capsys):
    manual = (ROOT / "docs/guide/ci.md").read_text(encoding="utf-8")
    once, every_change = re.findall("```sh\n(.*?)```", manual, re.DOTALL)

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
        ([("b", 3000), ("a", 2000), ("a", 4004), ("c", 5)], 0, ""),
        ([("b", 3000), ("a", 2000), ("a", 4004), ("c", 6)], 1, "the total is slower by more than 0.1%: 9,010 cycles"),
        ([("a", 1000), ("b", 3004), ("a", 4000)], 1, "b is slower by more"),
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


def test_a_loop_is_one_pair_and_one_fault(capsys):
    save("old", ("a", 3000), *[("a", 2000), ("b", 2000)] * 50)
    save("new", ("a", 3000), *[("a", 2500), ("b", 1000)] * 50, *[("c", 1000)] * 3)
    assert run("old", "new", "--max-slowdown", "2") == 1
    printed, errors = capsys.readouterr()
    assert errors == "hwmodel: a (launches 2 to 51) is slower by more than 2%: 2,500 cycles against 2,000, +25.0%\n"
    assert printed.count("bottleneck") == 3 and "c (launches 1 to 3): only in new, with 1,000 cycles" in printed
    assert re.search(r"total\n.*\n +launches +101 +104\n +cycles +203,000 +181,000 +-10.8%", printed)


def test_many_different_pairs_of_one_kernel_get_a_line_each(capsys):
    save("old", *(("a", 2000 + extra) for extra in range(12)))
    assert run("old", "old") == 0
    printed = capsys.readouterr().out
    assert printed.count("bottleneck") == 10 and "a (launch 12): 2,011 cycles against 2,011, +0.0%" in printed


def test_an_incomplete_run_passes_no_gate(capsys):
    save("whole", ("a", 2000))
    save("cut", ("a", 2000), stopped="the program stopped at a failed check (k.py:9)")
    assert run("whole", "cut/summary.json", "--max-slowdown", "5") == 1
    assert "the new run is incomplete: the program stopped at a failed check (k.py:9)" in capsys.readouterr().err
    with pytest.raises(OutputError, match="cut is incomplete"):
        run("cut", "whole", "--max-slowdown", "5")
    assert run("whole", "cut") == 0 and rows(capsys)["complete"] == ["yes", "NO"]


@pytest.mark.parametrize("baseline", ["cold", None])
def test_a_warm_l2_cannot_hide_a_slowdown_from_a_cold_baseline(capsys, baseline):
    save("cold", ("a", 3000), ("b", 3000), l2=baseline)
    for name, cycles in [("warm", 2900), ("slower", 4000)]:
        save(name, ("a", 3000), {"kernel": "b", "cycles": cycles, "l2_inherited": 4096}, l2="warm")
    with pytest.raises(OutputError, match="b found data in a warm L2 only in the new run. Save a new baseline"):
        run("cold", "warm", "--max-slowdown", "2")
    assert run("cold", "slower", "--max-slowdown", "2") == run("warm", "cold", "--max-slowdown", "2") == 1
    assert "note: b found data in a warm L2 only in the old run" in capsys.readouterr().out
    save("unshared", ("a", 3000), ("b", 3000), l2="warm")
    assert run("cold", "unshared", "--max-slowdown", "2") == run("unshared", "warm", "--max-slowdown", "2") == 0


def test_timing_only_cannot_hide_bank_conflicts_from_a_baseline_with_values():
    for name, options in [("valued", {}), ("timed", {"timing_only": True})]:
        with hwmodel.simulate(**options) as gathers:
            embedding.run(tokens=128, vocabulary=64, features=8, cores=1)
        write_run(name, gathers.launches, "chip")
        save(f"plain_{name}", options)
    with pytest.raises(OutputError, match="without its bank conflicts, only in the new run"):
        run("valued", "timed", "--max-slowdown", "2")
    assert (
        run("timed", "timed", "--max-slowdown", "0") == run("plain_valued", "plain_timed", "--max-slowdown", "0") == 0
    )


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
    timeline = Path("old/timeline.png").read_bytes()
    with pytest.raises(OutputError, match="part of the results of a launch"):
        run("old", "new", "--plot", "old/timeline.png")
    assert Path("old/timeline.png").read_bytes() == timeline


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
            ("Name,aiv_vec_ratio\nCast,1\nMul,1\n", "measures Cast and Mul, but the program launches add"),
        ],
    )
    def test_a_file_that_cannot_be_read_says_why(self, text, message):
        Path("chip.csv").write_text(text)
        with pytest.raises(OutputError, match=message):
            run("model", "chip.csv")

    def test_a_file_of_durations_has_no_pipes(self, capsys):
        Path("OpBasicInfo.csv").write_text("Op Name,Task Duration(us)\nadd,4\n")
        assert run("model", "OpBasicInfo.csv") == 0
        shown = rows(capsys)
        assert shown["task"] == ["2.000", "4.000", "-50.0%"] and not any("MTE2" in label for label in shown)

    def test_what_a_measurement_cannot_do(self):
        save("two", ("a", 2000), ("b", 2000))
        for words, message in [
            (["two"], "cannot tell which launch"),
            (["model", "--max-slowdown", "1"], "two simulated runs"),
        ]:
            with pytest.raises(OutputError, match=message):
                run("model/PipeUtilization.csv", *words)
