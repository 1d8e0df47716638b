import os
import re
import subprocess
import sys

import pytest

SUITE = """
import numpy as np
import pypto_pro.language as pl
import pytest

@pl.jit
def put(out: pl.Tensor[[1], pl.DT_INT32], at: pl.DT_INT32):
    with pl.section_vector():
        out[at] = 7

@pytest.mark.soc("950")
def test_clean():
    print("chip:", put(np.zeros(1, np.int32), 0).summary())

def test_overruns():
    put(np.zeros(1, np.int32), 3)

def test_expects_an_error():
    with pytest.raises(TypeError):
        put(np.zeros(2, np.int32), 0)
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "test_kernels.py").write_text(SUITE)
    (tmp_path / "conftest.py").write_text("import pypto_pro.language\n")

    def run(*options):
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-p",
            "hwmodel.commands.pytest_plugin",
            "--strict-markers",
            "-sq",
            *options,
        ]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


def test_a_suite_runs_on_the_chosen_chip_and_its_findings_are_listed(run):
    status, text = run("--hwmodel", "--hwmodel-chip=ascend950dt")
    assert status == 0 and "3 passed" in text and "ascend950dt" in text
    section = text.partition("hwmodel findings")[2]
    assert "::test_overruns\nwarning [out-of-bounds]" in section and "test_kernels.py:9: out[at] = 7" in section


@pytest.mark.parametrize("workers", [[], ["-p", "xdist.plugin", "-n1"]])
def test_strict_fails_only_the_test_with_a_finding(run, workers):
    status, text = run("--hwmodel", "--hwmodel-strict", *workers)
    assert status == 1 and "1 failed, 2 passed" in text and "FAILED test_kernels.py::test_overruns" in text
    assert "out-of-bounds" in text.partition("hwmodel findings")[2]


def test_strict_respects_xfail_and_judges_a_fixtures_teardown(run, tmp_path):
    marked = """
@pytest.mark.xfail(strict=True)
def test_known():
    test_overruns()

@pytest.fixture
def late():
    yield
    test_overruns()

def test_late(late):
    pass
"""
    (tmp_path / "test_kernels.py").write_text(SUITE + marked)
    status, text = run("--hwmodel", "--hwmodel-strict", "-k", "known or late")
    assert status == 1 and "1 passed, 3 deselected, 1 xfailed, 1 error" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "No module named 'pypto_pro'"),
        (["--hwmodel-strict"], "need --hwmodel"),
        (["--hwmodel-l2=cold"], "need --hwmodel"),
        (["--hwmodel", "--hwmodel-chip=nonesuch"], "nonesuch"),
    ],
)
def test_usage_errors(run, options, message):
    status, text = run(*options)
    assert status == pytest.ExitCode.USAGE_ERROR and message in text


@pytest.mark.parametrize("workers", [[], ["-p", "xdist.plugin", "-n1"]])
def test_one_fault_of_many_tests_is_listed_once(run, tmp_path, workers):
    many = """
@pytest.mark.parametrize("at", range(3, 9))
def test_many(at):
    for _ in range(2):
        put(np.zeros(1, np.int32), at)
"""
    (tmp_path / "test_kernels.py").write_text(SUITE + many)
    status, text = run("--hwmodel", "--hwmodel-strict", "-k", "many", "-rN", *workers)
    failures, _, section = text.partition("hwmodel findings")
    assert status == 1 and "6 failed" in text and "test_many[3] and 5 more (12 launches)" in section
    assert section.count("[out-of-bounds]") == failures.count("[out-of-bounds]") == 1
    assert failures.count("out-of-bounds at test_kernels.py:9, as in an earlier test") == 5


def test_advice_fails_no_test_and_is_listed_only_on_request(run, tmp_path):
    advised = """
import dataclasses
import hwmodel
from hwmodel.host.listeners import announce

def test_advised():
    record = put(np.zeros(1, np.int32), 0)._record
    announce(dataclasses.replace(record, findings=[hwmodel.Finding("race", "advice", "mild", ["k.py:1"])]))
"""
    (tmp_path / "test_kernels.py").write_text(SUITE + advised)
    status, text = run("--hwmodel", "--hwmodel-strict", "-k", "advised")
    assert status == 0 and "1 piece of advice" in text and "mild" not in text
    assert "advice [race]: mild" in run("--hwmodel", "-k", "advised", "-vv")[1]


@pytest.mark.parametrize("options", [[], ["--hwmodel-l2=cold"]])
def test_l2_starts_empty_in_each_test(run, tmp_path, options):
    (tmp_path / "test_kernels.py").write_text("""
import hwmodel
import numpy as np
import pypto_pro.language as pl
import pytest

X = np.ones((1, 64), np.float32)

@pl.jit
def read(x: pl.Tensor[[1, 64], pl.DT_FP32]):
    with pl.section_vector():
        kind = pl.TileType(shape=[1, 64], dtype=pl.DT_FP32)
        pl.load(pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0]).current(), x, [0, 0])

def missed():
    print("missed", read(X).events["gm_read"].sum() > 0)

@pytest.mark.parametrize("again", range(2))
def test_twice(again):
    missed()
    missed()

@pytest.fixture(scope="module")
def other_chip():
    with hwmodel.simulate("ascend950dt"):
        read(X)
        yield

@pytest.mark.parametrize("again", range(2))
def test_in_a_shared_block(other_chip, again):
    test_twice(again)
    assert "ascend950dt" in read(X).summary()
""")
    status, text = run("--hwmodel", *options)
    assert status == 0 and re.findall("missed (True|False)", text) == ["True", str(bool(options))] * 4
