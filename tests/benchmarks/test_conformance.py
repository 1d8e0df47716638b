"""The conformance runner, on a small checkout of our own making."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

RUNNER = Path(__file__).parents[2] / "benchmarks" / "conformance.py"
PROGRAM = """\
import pypto_pro.language as pl
import torch

@pl.jit
def put(out: pl.Tensor[[1], pl.DT_INT32], at: pl.DT_INT32):
    with pl.section_vector():
        out[at] = 7

def launch(at=0):
    out = torch.zeros(1, dtype=torch.int32, device="npu")
    put(out, at)
    return out.item()
"""
CASES = """
import os, pathlib, time, pytest

@pytest.mark.parametrize("expected", [7, 8])
def test_value(expected):
    assert launch() == expected
def test_overruns():
    pathlib.Path(__file__).with_name("litter").touch()
    launch(5)
def test_expects_an_error():
    with pytest.raises(TypeError):
        put()
def test_meets_a_gap():
    with pytest.raises(Exception):
        pl.no_such_name
def test_does_nothing():
    pass
def test_skips():
    pytest.skip("no device")
def test_hangs():
    time.sleep(600)
def test_crashes():
    os._exit(3)
def test_is_left_out():
    launch()
"""
MANY_KERNELS = """
def _run_kernel(at):
    return launch(at)
def test_vf_basic_ops():
    seven = 7
    value = _run_kernel(1)
    assert value == seven
    same = seven
    value = _run_kernel(0)
    assert value == same
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    checkout, out = tmp_path_factory.mktemp("pypto"), tmp_path_factory.mktemp("out") / "results.json"
    tests = "python/tests/st/pypto_pro/frontend"
    blocks = ["x = 1\n", PROGRAM + "assert launch() == 7\n", PROGRAM + "assert launch() == 8\n"]
    files = {
        "docs/zh/pypto_pro/guide/page.md": "".join(f"```python\n{block}```\n" for block in blocks),
        f"{tests}/basic/test_all.py": PROGRAM + CASES,
        f"{tests}/basic/test_broken.py": "import no_such_module\ndef test_one(): pass\n",
        f"{tests}/datacopy/test_scale_error_handling.py": "def test_err_scale_none_type(): pass\n",
        f"{tests}/vf_api/test_vf_basic_ops.py": PROGRAM + MANY_KERNELS,
    }
    for name, text in files.items():
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text(text)
    options = ["--jobs=2", "--timeout=5", "--skip=left_out", "--findings", f"--json={out}"]
    done = subprocess.run([sys.executable, RUNNER, checkout, *options], capture_output=True, text=True)
    assert done.returncode == 1 and not done.stderr
    assert {str(path.relative_to(checkout)) for path in checkout.rglob("*") if path.is_file()} == set(files)
    return done.stdout, {case["name"].rpartition("::")[2]: case for case in json.loads(out.read_text())["cases"]}


def test_every_case_gets_its_own_outcome(run):
    assert {name: case["outcome"] for name, case in run[1].items()} == {
        "manual/guide/page.md:5": "passed",
        "manual/guide/page.md:20": "failed",
        "test_value[7]": "passed",
        "test_value[8]": "failed",
        "test_overruns": "passed",
        "test_expects_an_error": "passed",
        "test_meets_a_gap": "vacuous",
        "test_does_nothing": "vacuous",
        "test_skips": "skipped",
        "test_hangs": "timeout",
        "test_crashes": "crashed",
        "test_one": "failed",
        "test_vf_basic_ops": "failed",
        "test_vf_basic_ops#1": "failed",
        "test_vf_basic_ops#0": "passed",
    }


def test_the_report_gives_scores_causes_and_findings(run):
    text, cases = run
    for part in ("manual: 1 of 2 pass", "cases: 3 of 11 pass", "3 of 10   basic", "[out-of-bounds]: 2 in 2 cases"):
        assert part in text
    assert "page.20.py:32: assert launch() == 8" in text
    assert "no_such_module" in cases["test_one"]["cause"]
    assert [finding["lines"] for finding in cases["test_overruns"]["findings"]] == [["basic/test_all.py:7"]]
