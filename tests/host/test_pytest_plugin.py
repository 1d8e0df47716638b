import os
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
        command = [sys.executable, "-m", "pytest", "-p", "hwmodel.pytest_plugin", "--strict-markers", "-sq", *options]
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
        (["--hwmodel", "--hwmodel-chip=nonesuch"], "nonesuch"),
    ],
)
def test_usage_errors(run, options, message):
    status, text = run(*options)
    assert status == pytest.ExitCode.USAGE_ERROR and message in text
