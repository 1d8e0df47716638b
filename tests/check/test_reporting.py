"""Where findings and advice appear, and how they are turned off."""

import json
import re
import textwrap

import matplotlib.pyplot as plt
import pytest
from harness import source_of
from IPython.lib.pretty import pretty
from reference_traces import ROOT
from twins import define, findings, last_launch, launch, program

import hwmodel
from hwmodel.commands.cli import main

RACY = """
    data = tile(0)
    for row in pl.range(pl.get_block_idx() * 5, pl.get_block_idx() * 5 + 5):
        pl.load(data, x, [row, 0])  {}
        pl.store(y, data, [row, 0])  {}
        system.bar_all()
"""
PLAIN = RACY.format("", "")
HOST = """
import numpy as np

def run(blocks=1):
    x, y = np.zeros((2, 64, 64), np.float32)
    kernel[blocks](x, y, x.astype(np.float16), x.astype(np.int32))

if __name__ == "__main__":
    run()
"""


@pytest.fixture
def racy_file(tmp_path):
    (path := tmp_path / "racy.py").write_text(program(PLAIN) + HOST)
    return path


@pytest.mark.parametrize("timing_only", [False, True])
def test_a_fault_repeated_over_passes_and_cores_is_one_finding(timing_only):
    (finding,) = findings(PLAIN, blocks=3, timing_only=timing_only)
    assert (finding.kind, finding.count) == ("race", 15)
    assert "(15 times)" in str(finding) and "k.py:33: pl.load(data, x, [row, 0])" in str(finding)


@pytest.mark.parametrize(
    ("comments", "count"),
    [
        (("# hwmodel: ignore[race]", ""), 0),
        (("", "# on purpose, so hwmodel:ignore[uninitialized, race]"), 0),
        (("# hwmodel: ignore[uninitialized]", ""), 1),
    ],
)
def test_a_comment_on_either_line_silences_its_kind(comments, count):
    assert len(findings(RACY.format(*comments))) == count


@pytest.mark.parametrize(
    ("store", "count"),
    [
        ("pl.store(\n    y, data, [0, 0]\n)  # hwmodel: ignore[race]", 0),
        ("pl.store(\n    y,  # hwmodel: ignore[race]\n    data, [0, 0])", 0),
        ("pl.store(y, data, [0, 0])\n# hwmodel: ignore[race]\npass  # hwmodel: ignore[race]", 1),
        ("if True:  # hwmodel: ignore[race]\n    pl.store(y, data, [0, 0])", 1),
    ],
)
def test_a_comment_covers_its_whole_statement_and_no_other(store, count):
    assert len(findings(f"data = tile(0)\npl.load(data, x, [0, 0])\n{store}\n")) == count


def test_an_error_cannot_be_silenced():
    assert len(findings("system.sync_dst(V, MTE2, 0)  # hwmodel: ignore[deadlock]\n")) == 1


def test_the_checker_can_be_turned_off_and_changes_no_time():
    checked, unchecked = launch(program(PLAIN)), launch(program(PLAIN), check=False)
    assert checked.findings and unchecked.findings == []
    assert checked.events.drop(columns="line").equals(unchecked.events.drop(columns="line"))


def test_the_command_line(racy_file, tmp_path, capsys):
    assert main(["run", str(racy_file), "--no-check"]) == 0
    assert "race" not in capsys.readouterr().out
    assert main(["run", str(racy_file)]) == 0
    assert "warning [race] (5 times)" in capsys.readouterr().out
    assert main(["run", str(racy_file), "--strict", "--out", str(tmp_path / "out")]) == 1
    (finding,) = json.loads((tmp_path / "out/summary.json").read_text())["launches"][0]["findings"]
    assert (finding["kind"], finding["severity"], finding["count"]) == ("race", "warning", 5)
    assert finding["lines"] == [f"{racy_file}:33", f"{racy_file}:34"]


def test_the_timeline_marks_the_racing_copies():
    axes = launch(program(PLAIN)).plot()
    (marks,) = [line for line in axes.lines if line.get_label() == "race"]
    assert len(marks.get_xdata()) == 10
    plt.close(axes.figure)


ONE_BAD_PASS = {
    "race": ("pl.load(data, x, [row, 0])\nif row != 3: system.bar_all()\npl.store(y, data, [row, 0])", 2),
    "out-of-bounds": ("pl.load(data, x, [row, 0])\nsystem.bar_all()\npl.store(y, data, [row, int(row == 3)])", 1),
    "uninitialized": ("pl.expands(data, 1)\nsystem.bar_all()\npl.store(y, tile(256 * (row == 3)), [row, 0])", 1),
}


@pytest.mark.parametrize("kind", ONE_BAD_PASS)
def test_a_finding_has_only_the_events_at_fault(kind):
    body, count = ONE_BAD_PASS[kind]
    text = f"data = tile(0)\nfor row in pl.range(6):\n{textwrap.indent(body, '    ')}\n    system.bar_all()\n"
    run = launch(program(text))
    (finding,) = run.findings
    copies = run.events[run.events.op.isin(["load", "store"])]
    fourth = copies[copies.groupby("op", observed=True).cumcount() == 3].index.tolist()
    assert (finding.kind, finding.events) == (kind, fourth[-count:])
    assert launch(program(text), max_events=5).findings[0].events == []


def test_the_timeline_shows_a_faulty_core_and_the_buffer_map_names_tiles():
    text = """
        data = locked(0, 0, (64, 64))
        for _ in pl.range(8 if pl.get_block_idx() == 0 else 1):
            pl.load(data, x, [int(pl.get_block_idx() == 9), 0])
            pl.exp(data, data)
    """
    run = launch(program(text), blocks=16)
    axes, buffers = run.plot(), run.plot_buffers()
    assert "showing 4 of 16 cores" in axes.get_title("left") and "core4 has a finding" in axes.get_title("left")
    assert [len(line.get_xdata()) for line in axes.lines if line.get_label() == "out-of-bounds"] == [1]
    assert "data\n16 KiB" in [text.get_text() for text in buffers.texts]
    with pytest.raises(TypeError, match="savefig"):
        run.plot("timeline.png")
    plt.close("all")


def test_a_notebook_shows_texts_and_findings_as_print_does():
    run = launch(program(PLAIN))
    for shown in (run.summary(), run.explain(), run.findings[0]):
        assert pretty(shown) == str(shown)


def test_a_sweep_calls_it_a_hazard(racy_file):
    results = hwmodel.run_sweep({"program": f"{racy_file}:run", "grid": {"blocks": [1]}})
    assert results.status.tolist() == ["hazard"] and "tile data" in results.reason[0]


def advice(text, side="vector", blocks=1):
    """The statements that the explanation calls needless, with what it says of each."""
    run = launch(program(text, side), blocks)
    assert run.findings == []
    section = run.explain().partition("protects nothing\n")[2].partition("\n\n")[0]
    entries = re.findall(
        r"(\S+\.py:\d+): the path stalls for [\d,]+ cycles; (.*?)(?= \S+\.py:|$)", " ".join(section.split())
    )
    return {source_of(line): message for line, message in entries}


@pytest.mark.parametrize("blocks", [1, 8])
def test_only_the_barrier_that_orders_nothing_is_called_needless(blocks):
    text = """
        first, second = tile(0), tile(256)
        for row in pl.range(pl.get_block_idx() * 4, pl.get_block_idx() * 4 + 4):
            pl.load(first, x, [row, 0])
            system.bar_mte2()
            pl.load(second, x, [row, 0])
            system.bar_all()
            pl.store(y, second, [row, 0])
            system.bar_all()  # before the next load
    """
    assert advice(text, blocks=blocks) == {
        "system.bar_mte2()": "this barrier orders no conflicting accesses: remove it."
    }
    assert advice(text.replace("system.bar_mte2()", "pass"), blocks=blocks) == {}


def test_a_barrier_that_repeats_a_mutex_is_needless():
    text = "data = locked(0, 0)\npl.load(data, x, [0, 0])\nsystem.bar_all()\npl.store(y, data, [0, 0])\n"
    assert list(advice(text)) == ["system.bar_all()"]


def test_a_mutex_id_that_unrelated_tiles_share():
    text = """
        early, late = locked(0, 0), locked(256, {})
        pl.load(early, x, [0, 0])
        pl.expands(late, 1.0)
        pl.store(y, late, [0, 0])
    """
    (line, message), *others = advice(text.format(0)).items()
    assert (line, others) == ("pl.expands(late, 1.0)", []) and "tile early and tile late share mutex 0" in message
    assert advice(text.format(1)) == {}


def manual_cases():
    page = (ROOT / "docs/reference/checker.md").read_text()
    head = re.search(r"```python\n(import numpy.*?)```", page, re.DOTALL)[1]
    return head, re.findall(r"### (\S+)\n.*?```diff\n(.*?)```.*?```text\n(.*?)```", page, re.DOTALL)


def test_the_manual_shows_every_kind():
    assert sorted(kind for kind, _, _ in manual_cases()[1]) == sorted(hwmodel.base.findings.Kind.__args__)


@pytest.mark.parametrize("case", manual_cases()[1], ids=lambda case: case[0])
def test_the_manual_is_true(case, reviewed):
    kind, diff, shown = case

    def outcome(without):
        body = "".join(f"        {line[2:]}\n" for line in diff.splitlines() if line[0] != without)
        source = manual_cases()[0].replace("        pass\n", body)
        return last_launch(lambda: define(source)).findings

    (finding,) = outcome(without="+")
    assert finding.kind == kind
    assert re.sub(r"/kernels\d+/", "", str(finding)).split() == shown.split()
    assert outcome(without="-") == []
