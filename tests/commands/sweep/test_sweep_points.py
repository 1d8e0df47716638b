import os
import subprocess
import sys

import handmade
import numpy as np
import pytest

import hwmodel
from hwmodel.base.findings import Finding
from hwmodel.commands.sweep import run_sweep
from hwmodel.commands.sweep.point.outcome import judge
from hwmodel.report.launch import load_all
from hwmodel.trace.record import TileUse

pytestmark = pytest.mark.usefixtures("no_pictures")

FATES = """\
import os, signal, sys, numpy as np
import pypto_pro.language as pl
from threadpoolctl import threadpool_info
from kernels import doubled


@pl.jit
def stuck(unused: pl.DT_INT32):
    with pl.section_vector():
        pl.system.sync_dst(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.V, event_id=0)


def run(fate):
    assert fate != "refuses", "not this one"
    assert {pool["num_threads"] for pool in threadpool_info()} <= {1}
    if fate == "idles":
        return
    doubled(1 << 20 if fate == "overflows" else 512 if fate == "passes" else 1024)
    assert fate != "fails"
    if fate == "deadlocks":
        stuck(0)
    if fate == "raises":
        {}["key"]
    if fate == "exits":
        print("goodbye", flush=True)
        os._exit(3)
    if fate == "crashes":
        os.kill(os.getpid(), signal.SIGKILL)
    if fate == "kills its worker":
        os.kill(os.getppid(), signal.SIGKILL)
    while fate == "hangs":
        pass
    if fate == "races":
        unlocked(np.zeros((1, 64), np.float32))
    sys.exit(0)


@pl.jit(auto_mutex=False)
def unlocked(x: pl.Tensor[[1, 64], pl.DT_FP32]):
    with pl.section_vector():
        part = pl.make_tile(pl.TileType(x.shape, pl.DT_FP32), addr=0)
        pl.load(part, x, [0, 0])
        pl.add(part, part, part)
"""


def test_each_fate_costs_only_its_own_point(project):
    expected = {
        "passes": ("ok", ""),
        "races": ("hazard", "race"),
        "deadlocks": ("hazard", "deadlock"),
        "fails": ("wrong", 'p.py:19: assert fate != "fails"'),
        "refuses": ("infeasible", "p.py:14: not this one"),
        "overflows": ("infeasible", "kernels.py:12: capacity"),
        "idles": ("error", "launched no kernel"),
        "raises": ("error", "p.py:23: KeyError: 'key'"),
        "exits": ("error", "exited with status 3 after printing: goodbye"),
        "crashes": ("error", "its process was killed by signal 9"),
        "kills its worker": ("error", "its worker was killed by signal 9"),
        "hangs": ("error", "timed out after 4 s"),
    }
    program = f"{project.write('p.py', FATES)}:run"
    results = run_sweep({"program": program, "grid": {"fate": list(expected)[::-1]}, "timeout": 4}, jobs=2)
    assert list(results.status) == [status for status, _ in expected.values()]
    for row in results.fillna({"reason": ""}).itertuples():
        assert row.status == expected[row.fate][0] and expected[row.fate][1] in row.reason
    assert results.cycles[3] < results.cycles[0]  # the wrong one is faster, and still ranks lower


def test_a_race_is_a_hazard_even_if_the_check_fails_or_a_later_launch_is_clean():
    rows = [handmade.row("MTE2", "load", 0, 10)]
    raced = handmade.record(rows, findings=[Finding("race", "warning", "two writes", ["/a/k.py:3", "/a/k.py:4"])])
    for error in (None, AssertionError()):
        outcome = judge([raced, handmade.record(rows)], error, timing_only=False)
        assert (outcome.status, outcome.reason) == ("hazard", "k.py:3, k.py:4: race: two writes")


def test_every_launch_counts_unless_only_each_kernels_last_is_asked_for():
    def launch(kernel, pipe, end, peak=4096):
        return handmade.record([handmade.row(pipe, "op", 0, end)], kernel=kernel, tiles=[TileUse("UB", 0, peak, "")])

    launches = [launch("a", "MTE3", 200, peak=8192), launch("b", "VECTOR", 300), launch("a", "MTE3", 200, peak=8192)]
    launches.append(launch("a", "MTE2", 100))
    columns = ("cycles", "bottleneck", "MTE2_ratio", "VECTOR_ratio", "MTE3_ratio", "UB_peak_bytes")
    every, last = (judge(launches, None, False, count).figures for count in ("all", "last"))
    assert [every[name] for name in columns] == [800 + 4 * handmade.OVERHEAD, "MTE3", 0.125, 0.375, 0.5, 8192]
    assert [last[name] for name in columns] == [400 + 2 * handmade.OVERHEAD, "VECTOR", 0.25, 0.75, 0, 8192]


@pytest.mark.parametrize("count", ["all", "last"])
def test_the_gravest_finding_of_any_launch_is_the_reason(count):
    def launch(*findings):
        found = [Finding(kind, severity, "this", ["k.py:3"]) for kind, severity in findings]
        return handmade.record([handmade.row("MTE2", "load", 0, 10)], findings=found)

    launches = [launch()]
    for finding, others in [
        (("race", "advice"), ""),
        (("not-portable", "warning"), "; 1 more finding: advice at k.py:3"),
        (("out-of-bounds", "warning"), "; 2 more findings: not-portable at k.py:3, advice at k.py:3"),
    ]:
        launches.insert(-1, launch(finding))
        outcome = judge(launches * 2, None, False, count)
        assert (outcome.status, outcome.reason) == ("ok", "{1}: k.py:3: {0}: this".format(*finding) + others)
    assert judge(launches, AssertionError("off"), False, count).reason == "off; warning: k.py:3: out-of-bounds: this"
    assert judge([launch(("misaligned", "error")), launch()], None, False, count).status == "error"


def test_of_many_findings_the_reason_counts_all_and_lists_a_few():
    found = [Finding("misaligned", "warning", "this", [f"k.py:{line}"]) for line in range(1, 30)]
    reason = judge([handmade.record([handmade.row("MTE2", "load", 0, 10)], findings=found)], None, False).reason
    assert reason.endswith("; 28 more findings: misaligned at k.py:2, misaligned at k.py:3, misaligned at k.py:4, ...")


def test_a_write_past_a_tensor_comes_before_the_read_that_preceded_it(project):
    program = """
        import numpy as np
        from kernels import doubling
        def run():
            for n in (384, 512):
                doubling(256, n=512)(np.ones((1, n), np.float32), np.zeros((1, n), np.float32))
    """
    results = run_sweep({"program": f"{project.write('p.py', program)}:run"})
    assert results.status[0] == "ok"
    assert results.reason[0].startswith("warning: kernels.py:17: out-of-bounds: writing [1, 256] elements")
    assert results.reason[0].endswith("; 1 more finding: out-of-bounds at kernels.py:15")


CHUNKS = """\
import numpy as np
from kernels import doubling


def run(count, n=4096):
    double, x, y = doubling(256, n=count), np.ones((1, n), np.float32), np.zeros((1, n), np.float32)
    for _ in range(2):
        for start in range(0, n, count):
            double(x[:, start : start + count], y[:, start : start + count])
"""


def test_a_program_in_chunks_is_ranked_and_saved_as_a_whole(project):
    project.write("p.py", CHUNKS)
    text = "program: p.py:run\ngrid: {count: [256, 4096]}\nstrategies: {chunks: {count: 256}}\n"
    results = run_sweep(project.write("s.yaml", text), jobs=1)
    assert list(results["count"]) == [4096, 256, 256]
    whole, chunks = ([launch.cycles for launch in load_all(run)] for run in results.run[:2])
    assert (len(whole), len(chunks)) == (2, 32) and list(results.cycles[:2]) == [sum(whole), sum(chunks)]
    assert whole[1] < whole[0]  # L2 is warm
    results = run_sweep(project.write("s.yaml", text + "count: last\nl2: cold"), jobs=1)
    assert list(results["count"]) == [256, 256, 4096] and list(results.cycles[1:]) == [chunks[0], whole[0]]
    assert len(load_all(results.run[0])) == 32


def test_the_advice_for_a_long_launch_names_a_key_that_lets_it_end(project):
    sweep = {"program": f"{project.folder}/kernels.py:doubled", "fixed": {"tile": 8}}
    reason = run_sweep(sweep | {"max_steps": 100}).reason[0]
    assert "the sweep's `max_steps`" in reason and "--max" not in reason and "simulate(" not in reason
    assert run_sweep(sweep | {"max_steps": 10**6}).status[0] == "ok"


def test_a_program_that_chooses_its_own_chip_is_not_passed_off_as_the_sweeps(project):
    text = (
        "import hwmodel, kernels\ndef run():\n    with hwmodel.simulate('ascend950dt'):\n        kernels.doubled(512)"
    )
    assert run_sweep({"program": f"{project.write('p.py', text)}:run"}).reason[0].endswith("own chip, ascend950dt")


def test_figures_equal_those_of_a_direct_launch_on_the_same_chip(project):
    grid = {"buffers": [1, 2], "chip.clock": [1650, 100]}
    results = run_sweep({"program": f"{project.folder}/kernels.py:doubled", "fixed": {"tile": 256}, "grid": grid})
    assert list(results["chip.clock"]) == [1650, 1650, 100, 100]
    names = {}
    for row in results.to_dict("records"):
        with hwmodel.simulate(project.write("chip.yaml", f"clock: {row['chip.clock']}")):
            path = project.folder / "kernels.py"
            exec(compile(path.read_text(), path, "exec"), names)
            launch = names["doubled"](256, row["buffers"])
        assert (row["cycles"], row["time_us"], row["bottleneck"]) == (launch.cycles, launch.time_us, launch.bottleneck)
        assert row["MTE2_ratio"] == pytest.approx(launch.utilization.set_index("pipe").ratio["MTE2"])
        assert row["UB_peak_bytes"] == row["buffers"] * 256 * 4


def test_a_timing_only_sweep_says_that_nothing_was_checked(project):
    results = run_sweep(
        {"program": f"{project.folder}/kernels.py:doubled", "fixed": {"tile": 256}, "timing_only": True}
    )
    assert (results.status[0], results.reason[0]) == ("ok", "values were not checked")
    assert "values were not checked" in repr(results)


UNEDITED_TEST = """\
import pypto_pro.language as pl
import pytest
import torch
import torch_npu

N, TILE = (
    1024,
    128,
)
TILES: int = N // TILE
SECOND = TILE * 4


@pl.jit
def double(x: pl.Tensor[[1, N], pl.DT_FP32], y: pl.Tensor[[1, N], pl.DT_FP32]):
    with pl.section_vector():
        kind = pl.TileType(shape=[1, TILE], dtype=pl.DT_FP32)
        tiles = pl.make_tile_group(type=kind, addrs=[0, SECOND], mutex_ids=[0, 1])
        for i in pl.range(0, TILES):
            part = tiles.next()
            pl.load(part, x, [0, i * TILE])
            pl.add(part, part, part)
            pl.store(y, part, [0, i * TILE])


@pytest.fixture
def device():
    yield "npu:0"


@pytest.mark.soc("950")
def test_double(device):
    x = torch.randn(1, N, device=device)
    y = torch.zeros_like(x)
    double(x, y)
    torch.testing.assert_close(y.cpu(), 2 * x.cpu())


if __name__ == "__main__":
    raise SystemExit("not as the main program")
"""


def test_constants_derived_from_a_swept_one_follow_in_an_unedited_test_file(project):
    path = project.write("test_double.py", UNEDITED_TEST)
    results = run_sweep({"program": f"{path}:test_double", "grid": {"TILE": [64, 512, 384]}}, jobs=1)
    assert list(zip(results.TILE, results.status, results.UB_peak_bytes, strict=True)) == [
        (512, "ok", 4096),
        (64, "ok", 512),
        (384, "wrong", 3072),
    ]
    assert results.reason[2].startswith("test_double.py:36: Tensor-likes are not close")
    loads = hwmodel.load(results.run[0]).events.query("op == 'load'")
    assert list(loads.line) == [f"{path}:21"] * 2
    assert path.read_text() == UNEDITED_TEST


def test_constants_in_every_form_and_no_state_from_an_earlier_point(project):
    program = """
        import os
        import kernels
        A = B = 1
        C = int(os.environ["NOT_SET"])
        try:
            D: int = 1
        finally:
            D = D * 2
            D += 1
        try:
            from math import e as E
        except ImportError:
            E = 3
        def run(fifth=C):
            kernels.note(f"{A},{B},{fifth},{D},{E},{hasattr(os, 'marked')}")
            os.marked = True
    """
    sweep = {
        "program": f"{project.write('p.py', program)}:run",
        "fixed": {"C": 5, "D": 10, "E": 7},
        "grid": {"A": [2, 3]},
    }
    run_sweep(sweep, jobs=1)
    assert project.noted() == ["2,1,5,21,7,False", "3,1,5,21,7,False"]


def test_a_function_of_this_process_takes_its_closure_and_kernel_along():
    import gelu

    kernel = gelu.build(256, 2)

    def run(n, dtype):
        assert dtype is hwmodel.pl.DT_FP32
        x = gelu.np.ones((1, n), "float32")
        return kernel(x, x.copy())

    results = run_sweep(
        {"program": run, "fixed": {"dtype": hwmodel.pl.DT_FP32}, "grid": {"n": [256, 1024]}}, jobs=np.int64(1)
    )
    assert list(results.cycles) == [run(n, hwmodel.pl.DT_FP32).cycles for n in (256, 1024)]


NOTEBOOK = '''
import sys
from IPython.core.interactiveshell import InteractiveShell

CELLS = ["""
import functools, hwmodel, numpy as np
hwmodel.install()
import pypto_pro.language as pl
from hwmodel import run_sweep
from kernels import note
""", """
def work(part):
    pl.add(part, part, part)
""", """
@pl.jit
def kernel(x: pl.Tensor[[1, pl.DYNAMIC], pl.DT_FP32]):
    with pl.section_vector():
        part = pl.make_tile_group(type=pl.TileType(x.shape, pl.DT_FP32), addrs=0, mutex_ids=[0]).current()
        pl.load(part, x, [0, 0])
        work(part)
        pl.store(x, part, [0, 0])
""", """
@functools.cache
def ones(n):
    return np.ones((1, n), np.float32)

def run(n):
    note(n)
    return kernel(ones(n).copy())

def sweep():
    return run_sweep({"program": run, "grid": {"n": [256, 4096]}}, out="out", jobs=1)
""", """
before = sweep()
assert list(before.status) == ["ok", "ok"], before
assert sweep().equals(before)
""", """
def work(part):
    for _ in range(8):
        pl.add(part, part, part)
""", """
after = sweep()
assert (after.cycles > before.cycles).all() and after.cycles[0] == run(256).cycles
"""]
shell = InteractiveShell.instance()
sys.exit(not all(shell.run_cell(cell, store_history=True).success for cell in CELLS))
'''


def test_a_kernel_and_a_function_from_different_cells_reach_the_workers(project):
    script = project.write("session.py", NOTEBOOK)
    environment = os.environ | {"IPYTHONDIR": str(project.folder / "ipython")}
    done = subprocess.run([sys.executable, script], cwd=project.folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert project.noted() == ["256"] * 3 + ["4096"] * 2  # the repeated sweep ran nothing
