"""A repeated launch is spared only where nobody could tell."""

import numpy as np
import pandas as pd
import pytest

import hwmodel
from hwmodel import pl
from hwmodel.machine.chip import Machine

Row = pl.Tensor[[1, 8], pl.DT_INT32]
ROW = pl.TileType([1, 8], pl.DT_INT32)


@pytest.fixture
def simulated(monkeypatch):
    runs, run = [], Machine.run
    monkeypatch.setattr(Machine, "run", lambda *arguments: (runs.append(1), run(*arguments)))
    return runs


def adder(amounts=(1,)):
    def amount():
        return amounts[0]

    @pl.jit
    def add(x: Row, y: Row, extra: pl.DT_INT32):
        with pl.section_vector():
            tile = pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[0]).current()
            pl.load(tile, x, [0, 0])
            pl.add(tile, tile, amount() + extra)
            pl.store(y, tile, [0, 0])

    return add


def rows():
    return np.zeros((1, 8), np.int32), np.zeros((1, 8), np.int32)


@pytest.mark.parametrize("clears", [False, True])
def test_a_benchmark_loop_is_simulated_twice_and_reports_every_launch(simulated, clears):
    kernel, (x, y) = adder(), rows()
    with hwmodel.simulate() as run:
        for _ in range(6):
            y *= not clears
            kernel(x, y, 0)
    assert (len(simulated), len(run.launches), y[0, 0]) == (2, 6, 1)
    pd.testing.assert_frame_equal(run.launches[0].events, run.launches[-1].events)


def test_a_launch_that_changes_its_input_always_runs():
    kernel, (x, _) = adder(), rows()
    for _ in range(6):
        kernel(x, x, 0)
    assert x[0, 0] == 6


@pytest.mark.parametrize("change", ["input", "output", "scalar", "constant"])
def test_any_change_between_repeats_is_noticed(change):
    amounts, extra, (x, y) = [1], 0, rows()
    kernel = adder(amounts)
    for repeat in range(5):
        if repeat == 4:
            x += change == "input"
            y += 7 * (change == "output")
            extra += change == "scalar"
            amounts[0] += change == "constant"
        kernel(x, y, extra)
    assert y[0, 0] == (1 if change == "output" else 2)


def test_a_tensor_that_the_kernel_never_names_may_change(simulated):
    @pl.jit
    def copy(x: Row, y: Row, workspace: Row):
        with pl.section_vector():
            tile = pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[0]).current()
            pl.load(tile, x, [0, 0])
            pl.store(y, tile, [0, 0])

    for alias, simulations, copied in [(False, 2, 0), (True, 5, 5)]:
        x, y = rows()
        workspace = x if alias else x.copy()
        simulated.clear()
        for _ in range(5):
            workspace += 1
            copy(x, y, workspace)
        assert (len(simulated), y[0, 0], workspace[0, 0]) == (simulations, copied, 5)


def test_other_settings_or_blocks_are_noticed(simulated):
    kernel, (x, y) = adder(), rows()
    slow = hwmodel.chip.load_chip("ascend950pr", {"launch_overhead": 10**6})
    for options, blocks in [({}, 1)] * 3 + [({"chip": slow}, 1), ({}, 2)] + [({"l2": "warm"}, 1)] * 3:
        with hwmodel.simulate(**options):
            kernel[blocks](x, y, 0)
    assert len(simulated) == 7


def test_a_kernel_with_effects_on_the_host_always_runs(capsys):
    seen, rng = [], np.random.default_rng(0)

    @pl.jit
    def prints(x: Row):
        with pl.section_vector():
            print("python")

    @pl.jit
    def printfs(x: Row):
        with pl.section_vector():
            pl.printf("device\n")

    @pl.jit
    def appends(x: Row):
        with pl.section_vector():
            seen.append(1)

    @pl.jit
    def draws(x: Row):
        with pl.section_vector():
            rng.random()

    x, _ = rows()
    for kernel in (prints, printfs, appends, draws):
        for _ in range(4):
            kernel(x)
    printed = capsys.readouterr().out
    assert (printed.count("python"), printed.count("device"), len(seen)) == (4, 4, 4)
    assert rng.random() == np.random.default_rng(0).random(5)[4]
