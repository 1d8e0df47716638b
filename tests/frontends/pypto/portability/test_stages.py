"""The spellings by which the vendor's automatic pipeline finds what a stage touches."""

import re
from pathlib import Path

import pytest
from harness import source_of
from twins import define

import hwmodel

pytestmark = pytest.mark.usefixtures("reviewed")
PAGE = (Path(__file__).parents[4] / "docs/reference/pipeline.md").read_text("utf-8")
EXAMPLE = re.search(r"(?s)```python\n(.*?)```", PAGE)[1].replace(".findings == []", "")
SUMS = "type=pl.TileType(shape=[N, N], dtype=pl.DT_FP32, target_memory=Space.Acc)"
TWIN = "    {} = pl.make_tile_group(type=pl.TileType([N // 2, N], pl.DT_FP32), addrs=0, mutex_ids=[0, 1])\n"


def findings(source):
    with hwmodel.simulate() as run:
        define(source)
    return run.launches[0].findings


def test_the_manuals_example_is_portable():
    assert findings(EXAMPLE) == []


@pytest.mark.parametrize(
    ("old", "new", "phrase", "at"),
    [
        (", target_memory=Space.Vec", "", "buffer it cannot read", "products = "),
        (SUMS, SUMS.replace("Space.Acc", "[Space.Acc][0]"), "other buffer", "pl.move(product"),
        ("fwd_ids=[0, 1]", "fwd_ids=list(range(2))", "an expression for fwd_ids", "products = "),
        ("half = products.next()", "half, _ = products.next(), 0", "not assigned to a name", "half, _"),
        ("// 2, 0])", "// 2, 0])\n    return 1", "returns a value", "return 1"),
        ("pl.relu(half, half)", "pl.relu(half[:, :], half[:, :])", "sets no flag", "pl.relu"),
        ("    for row in", TWIN.format("b") + TWIN.format("c") + "    for row in", "with b and c", "products = "),
    ],
)
def test_another_spelling_runs_with_a_warning(old, new, phrase, at):
    assert old in EXAMPLE
    (finding,) = [each for each in findings(EXAMPLE.replace(old, new)) if phrase in each.message]
    assert finding.kind == "not-portable" and source_of(finding.lines[0]).startswith(at)


def test_an_access_in_a_stages_helper_is_named():
    source = EXAMPLE.replace("pl.relu(half, half)", "clip(half)").replace(
        "def slots", "def clip(t): pl.relu(t, t)\ndef slots"
    )
    (finding,) = findings(source)
    assert "sets no flag" in finding.message and source_of(finding.lines[0]).startswith("def clip")
