"""The speed benchmark's own rows, at toy sizes. No time is judged."""

import importlib
from pathlib import Path

import pytest

TOYS = {"matmul": (128, 256, 256), "add": (64, 256), "gelu": (16384,), "attention": (128, 256)}


@pytest.fixture
def benchmark_module(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module


@pytest.mark.parametrize("name", TOYS)
def test_kernels_pass_the_check_and_an_idle_one_fails_it(benchmark_module, name):
    work = benchmark_module("speed_work")
    for kernels in benchmark_module("speed_hwmodel").kernels(), *work.NUMPY_KERNELS.values():
        if name in kernels:
            assert set(work.measure(kernels[name], name, TOYS[name], "time")) == {"seconds"}
    with pytest.raises(AssertionError, match="Not equal"):
        work.measure(lambda *tensors: None, name, TOYS[name], "time")


def test_rows_are_printed_beside_their_targets(benchmark_module, monkeypatch, capsys):
    speed = benchmark_module("speed")
    monkeypatch.setitem(speed.ROWS, "gelu", lambda bench: bench.beside_numpy("gelu", TOYS["gelu"], target=0))
    monkeypatch.setitem(speed.FOR_MEMORY, "add", ((32, 128), (320, 128)))
    monkeypatch.setattr("sys.argv", ["speed.py", "--only", "matmul", "--only", "gelu", "--only", "add-memory"])
    assert speed.main() == 1
    matmul, gelu, expression, memory = capsys.readouterr().out.splitlines()
    assert "needs --peers" in matmul
    assert "at most 0" in gelu and "MISSED" in gelu and "NumPy in place" in gelu and "one expression" in expression
    assert "at most 100" in memory and "events" in memory


def test_the_one_tile_program_runs(benchmark_module):
    benchmark_module("speed_one_tile").run()


@pytest.mark.parametrize(
    "figure, at_least, holds", [(1, False, True), (3, False, False), (1, True, False), (3, True, True)]
)
def test_a_target_is_judged_in_its_own_direction(benchmark_module, figure, at_least, holds):
    assert benchmark_module("speed").Result("", figure, 2, at_least=at_least).holds == holds
