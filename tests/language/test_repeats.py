"""A repeated launch is spared only where nobody could tell."""

import numpy as np
import pandas as pd
import pytest

import hwmodel
from hwmodel import pl
from hwmodel.machine.chip import Machine
from hwmodel.pypto import repeats

Row = pl.Tensor[[1, 8], pl.DT_INT32]
ROW = pl.TileType([1, 8], pl.DT_INT32)
ATOMICS = (pl.AtomicType.AtomicNone, pl.AtomicType.AtomicAdd, pl.AtomicType.AtomicNone)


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


@pytest.fixture
def all_are_long(monkeypatch):
    monkeypatch.setattr(repeats, "_LONG_LAUNCH", 0)
    monkeypatch.setattr(repeats, "_BYTES_PER_EVENT", 10**6)


@pytest.mark.parametrize("check", [False, True])
def test_a_long_launch_is_simulated_once_whatever_its_output_held(simulated, all_are_long, check):
    kernel, (x, _), y = adder(), rows(), np.zeros((2, 8), np.int32)
    with hwmodel.simulate(check=check):
        for repeat in range(6):
            x[:], y[:] = repeat // 5, 10 * repeat
            kernel(x, y[:1], 0)
            assert (len(simulated), *y[:, 0]) == (1 + repeat // 5, 1 + repeat // 5, 10 * repeat)


def test_a_long_launch_that_reaches_its_input_under_another_name_always_runs(all_are_long):
    torch, kernel, both = pytest.importorskip("torch"), adder(), np.zeros((2, 8), np.int32)
    x, y = both[:1], torch.from_numpy(both[:1])
    for _ in range(4):
        kernel(x, y, 0)
    assert x[0, 0] == 4


def test_a_long_launch_with_threads_is_not_taken_to_write_nothing(all_are_long):
    @pl.simt.function(max_threads=8)
    def count(x):
        x[0, pl.simt.thread_idx().x] += 1

    @pl.jit
    def kernel(x: Row):
        with pl.section_vector():
            count[8](x)

    x, _ = rows()
    for _ in range(3):
        kernel(x)
    assert x[0, 7] == 3


def random_mover(rng):
    """Copies, atomic additions and scalar accesses among three tensors, some of them past the end."""
    Wide = pl.Tensor[[1, 24], pl.DT_INT32]
    kinds = rng.choice(4, 3, p=[0.65, 0.1, 0.15, 0.1])
    sources, targets = rng.choice(3, 3, p=[0.7, 0.25, 0.05]), rng.choice(3, 3, p=[0.02, 0.68, 0.3])
    moves = np.column_stack([kinds, sources, targets, rng.choice([0, 0, 0, 4, 8, 20], (3, 2))]).tolist()

    @pl.jit
    def mover(a: Wide, b: Wide, c: Wide):
        with pl.section_vector():
            tensors, tile = (a, b, c), pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[0]).current()
            for kind, source, target, start, to in moves:
                if kind == 3:
                    tensors[target][0, to] = tensors[source][0, start] + 1
                else:
                    pl.load(tile, tensors[source], [0, start])
                    pl.add(tile, tile, kind)
                    pl.store(tensors[target], tile, [0, to], atomic=ATOMICS[kind])

    return mover


def test_spared_launches_write_what_simulated_ones_do(simulated, all_are_long):
    spared_at_once = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        kernel, tensors = random_mover(rng), [rng.integers(100, size=(1, 24), dtype=np.int32) for _ in range(3)]
        for repeat in range(3):
            tensors[rng.choice(3, p=[0.2, 0.4, 0.4])] += 1
            expected = [tensor.copy() for tensor in tensors]
            random_mover(np.random.default_rng(seed))(*expected)  # a new kernel has nothing to go by
            simulated.clear()
            kernel(*tensors)
            np.testing.assert_array_equal(tensors, expected, f"seed {seed}")
            spared_at_once += repeat == 1 and not simulated
    assert 5 < spared_at_once < 30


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
