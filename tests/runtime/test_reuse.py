"""A repeated launch is spared only where nobody could tell."""

import importlib
import itertools
import random
from dataclasses import dataclass

import numpy as np
import pytest
import torch

import hwmodel
from hwmodel import pl
from hwmodel.machine.chip import Machine
from hwmodel.runtime import launching, reuse
from hwmodel.timing import l2

Rows = pl.Tensor[[pl.DYNAMIC, 128], pl.DT_INT32]
ROW = pl.TileType([1, 128], pl.DT_INT32)


@pytest.fixture(autouse=True)
def simulated(monkeypatch):
    runs, run = [], Machine.run
    monkeypatch.setattr(Machine, "run", lambda *arguments: (runs.append(1), run(*arguments)))
    monkeypatch.setattr(reuse, "_history", {})
    return runs


def adder(amount=lambda: 1):
    @pl.jit
    def add(x: Rows, y: Rows, extra: pl.DT_INT32 = 0):
        with pl.section_vector():
            tiles = pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[0, 1])
            for row in pl.range(pl.get_block_idx(), x.shape[0], pl.get_block_num()):
                tile = tiles.next()
                pl.load(tile, x, [row, 0])
                pl.add(tile, tile, amount() + extra)
                pl.store(y, tile, [row, 0])

    return add


def rows(count=1):
    return np.zeros((count, 128), np.int32), np.zeros((count, 128), np.int32)


@pytest.mark.parametrize("options", [{}, {"l2": "cold"}, {"timing_only": True}, {"check": False}])
@pytest.mark.parametrize("clears", [False, True])
def test_a_benchmark_loop_is_simulated_twice_and_reports_every_launch(simulated, clears, options):
    kernel, (x, y) = adder(), rows(200)
    with hwmodel.simulate(**options) as run:
        for _ in range(6):
            y *= not clears
            kernel[2](x, y)
    assert (len(simulated), len(run.launches)) == (2, 6)
    assert (y == ("timing_only" not in options)).all()
    assert run.launches[1].events.equals(run.launches[-1].events)
    assert (run.launches[0].cycles > run.launches[1].cycles) == ("l2" not in options)


def test_so_is_a_loop_of_two_kernels_on_new_empty_outputs(simulated):
    kernel = adder()
    with hwmodel.simulate():
        x = torch.zeros(4, 128, dtype=torch.int32, device="npu")
        for _ in range(5):
            middle, y = torch.empty_like(x), torch.empty_like(x)
            assert kernel[1](x, middle).findings + kernel[2](middle, y).findings == []
            assert (y == 2).all()
    assert len(simulated) == 4


@pytest.mark.parametrize(
    ("example", "size"),
    [
        ("attention", {"queries": 128, "keys": 256}),
        ("embedding", {"tokens": 256}),
        ("gelu", {"n": 1 << 14}),
        ("masked_and", {"n": 9001}),
        ("mx_matmul", {"m": 128, "n": 128, "k": 256}),
        ("softmax", {"rows": 32}),
    ],
)
def test_every_kind_of_instruction_can_be_recognised(simulated, example, size):
    for _ in range(3):
        importlib.import_module(example).run(**size, cores=2)
    assert len(simulated) == 2


@pytest.mark.parametrize("varies", ["input", "scalar", "late rows"])
def test_a_loop_may_launch_one_kernel_in_several_ways_in_turn(simulated, varies):
    calls, late, (x, y) = itertools.count(), [0], rows(200)
    kernel = adder(lambda: late[0] * (next(calls) % 200 >= 200 - 70 * late[0]))  # so tapes differ at different places
    with hwmodel.simulate(l2="cold"):
        for way in [0, 1, 2] * 2 + [0, 2, 1, 1, 0]:
            x[:], y[:], late[0] = way * (varies == "input"), 0, way * (varies == "late rows")
            kernel(x, y, way * (varies == "scalar"))
            assert y[:, 0].sum() == way * (70 * way if varies == "late rows" else 200)
    assert len(simulated) == 4


def test_a_launch_that_changes_its_input_always_runs():
    kernel, (x, _) = adder(), rows()
    for _ in range(6):
        kernel(x, x)
    assert x[0, 0] == 6


@dataclass
class Config:
    scale = 1  # of the class


@pytest.mark.parametrize("change", ["input", "scalar", "list", "class"])
def test_any_change_between_repeats_is_noticed(change, monkeypatch):
    amounts, config, extra, (x, y) = [0], Config(), 0, rows()
    kernel = adder(lambda: amounts[0] + config.scale)
    for repeat in range(5):
        if repeat == 4:
            x += change == "input"
            extra += change == "scalar"
            amounts[0] += change == "list"
            monkeypatch.setattr(Config, "scale", 1 + (change == "class"))
        kernel(x, y, extra)
    assert y[0, 0] == 2


def test_the_body_runs_once_in_each_launch_even_if_it_turns_out_to_differ_half_way(simulated):
    calls, (x, y) = itertools.count(), rows(400)
    kernel = adder(lambda: next(calls) // 1500)
    for _ in range(4):
        kernel[2](x, y)
    assert (next(calls), len(simulated), y[:, 0].sum()) == (1600, 3, 100)


def test_a_spared_launch_prints_reads_and_warns_as_the_others(simulated, capsys):
    @pl.jit
    def talk(x: Rows, y: Rows):
        with pl.section_vector():
            pl.printf("%d says %d\n", pl.get_block_idx(), x[0, pl.get_block_idx()])
            pl.store(y, pl.make_tile(ROW, addr=0), [pl.get_block_idx(), 0])

    x, y = np.arange(5, 133, dtype=np.int32)[None], rows(2)[1]
    findings = [talk[2](x, y).findings for _ in range(4)]
    assert capsys.readouterr().out == "0 says 5\n1 says 6\n" * 4
    assert len(simulated) == 2 and findings[0] and findings[0] == findings[3]
    findings[2].clear()
    assert talk[2](x, y).findings == findings[0]


def test_an_error_in_what_would_have_been_a_repeat_is_raised_with_its_record():
    divisors, (x, y) = [1], rows(300)
    kernel = adder(lambda: 1 // divisors[0])
    with hwmodel.simulate(), pytest.raises((ZeroDivisionError, hwmodel.KernelError)):
        for repeat in range(4):
            divisors[0] = int(repeat < 3)
            kernel(x, y)
    assert repeat == 3


def test_a_tensor_that_no_instruction_names_may_change(simulated):
    @pl.jit
    def fill(y: Rows, workspace: Rows):
        with pl.section_vector():
            y[0, 0] = 7

    y, workspace = rows()
    for repeat in range(4):
        workspace += repeat
        fill(y, workspace)
    assert len(simulated) == 2 and workspace[0, 0] == 6


def test_what_is_remembered_is_bounded(monkeypatch):
    monkeypatch.setattr(reuse, "_MOST_BYTES", 0)
    kernel = adder()
    for count in (1, 2, 3):
        for _ in range(2):
            kernel(*rows(count))
    for extra in (1, 2):
        kernel(*rows(3), extra)
    assert [len(pasts) for pasts in reuse._history.values()] == [1]


@pytest.mark.parametrize("seed", range(6))
def test_random_programs_give_the_same_with_and_without_reuse(seed, simulated, monkeypatch):
    def program():
        choices, kernel, tensors = random.Random(seed), adder(), [rows(6)[0] for _ in range(4)]
        with hwmodel.simulate(hwmodel.load_chip("ascend950pr", {"l2.size": 512 * choices.choice([10, 20])})) as run:
            for _ in range(8):
                x, y = choices.sample(tensors, 2)
                choices.choice(tensors)[0, 0] += choices.random() < 0.3
                for _ in range(choices.randint(1, 5)):
                    kernel[2](x, y)
        return [(launch.summary(), launch._record.events.tobytes()) for launch in run.launches], np.sum(tensors, 2)

    with monkeypatch.context() as patch:
        patch.setattr(launching, "run_or_reuse", lambda key, code, bodies, memory, simulate: simulate(bodies.next_tape))
        expected, sums = program()
    simulated.clear()
    monkeypatch.setattr(l2, "_FEW_GROUPS", 1)  # and renumbering L2's groups changes nothing either
    found, same_sums = program()
    assert found == expected and (sums == same_sums).all()
    assert len(simulated) < len(expected)
