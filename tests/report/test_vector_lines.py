"""The profile of vector functions, by line and by loop."""

import pickle
import random
from pathlib import Path

import gelu_twins
import numpy as np
import pandas as pd
import pytest
from stalling_kernels import accumulators, dividing, fenced, gathered, run, strided, unrolled
from twins import launch as launch_of
from twins import program

import hwmodel
from hwmodel.commands.cli import main
from hwmodel.timing.profile import tally

CAUSES = {
    "dependency": accumulators(1),
    "bank conflict": strided(16),
    "port": dividing(by_reciprocal=False),
    "barrier": fenced(each_pass=True),
    "spill": unrolled(48),
}


def number(line):
    return int(line.rpartition(":")[2])


def check_totals(launch):
    calls, lines = launch.events.query("pipe == 'VECTOR' and ops > 0"), launch.vector_lines
    assert (lines.cycles.sum(), lines.instructions.sum()) == ((calls.end - calls.start).sum(), calls.ops.sum())
    assert (lines.stall_cycles >= 0).all() and (lines.stall_cycles <= lines.cycles).all()
    assert (lines.filter(like="_stalls").sum(axis=1) == lines.stall_cycles).all()


@pytest.mark.parametrize("cause", CAUSES)
def test_the_line_that_stalls_most_is_the_planted_one_with_its_cause(cause):
    launch, _, marked = run(CAUSES[cause], calls=3)
    worst = launch.vector_lines.loc[launch.vector_lines.stall_cycles.idxmax()]
    assert (worst.function, worst.cause) == ("work", cause) and number(worst.line) in marked
    check_totals(launch)


@pytest.mark.parametrize("seed", range(25))
def test_the_lines_of_a_random_function_add_up_to_its_calls(seed):
    rng = random.Random(seed)
    steps = [
        *(f"{{0}} = vf.{op}({{1}}, {{2}}, every)" for op in ("add", "mul", "div", "max")),
        *(f"{{0}} = vf.{op}({{1}}, every)" for op in ("exp", "reduce_sum")),
        "{0} = vf.load_align(a, at * 64)",
        "{0} = vf.adds({1}, at, every)",
        "vf.store_align(out + at * 64, {1}, every)",
        "vf.mem_bar()",
    ]
    lines = [f"{name} = vf.load_align(b, 0)" for name in "uvw"]
    for _ in range(rng.randrange(1, 4)):
        lines.append(f"for at in pl.range({rng.choice([0, 1, 2, 17])}):")
        lines += ["    " + rng.choice(steps).format(*rng.choices("uvw", k=3)) for _ in range(rng.randrange(1, 7))]
    launch = run(lines, calls=2, check=False)[0]
    check_totals(launch)
    (function,) = launch._record.vector_functions
    assert function.least + function.overhead <= function.cycles and launch.explain_vector("work")
    assert (launch.vector_loops.carried_cycles <= launch.vector_loops.chain_cycles).all()


def test_a_loop_has_the_figures_that_the_chip_description_gives():
    launch, _, (add,) = run(accumulators(1), calls=2)
    (loop,) = launch.vector_loops.itertuples()
    assert (number(loop.line), loop.passes, loop.live_vectors, loop.live_masks) == (add - 2, 480, 2, 1)
    assert ([*map(number, loop.carried)], loop.carried_cycles) == ([add], 7 - 4)  # an add's latency, less forwarding
    assert ([*map(number, loop.chain)], loop.chain_cycles) == ([add - 1, add], 9 - 3 + 7)
    assert (loop.cycles_per_pass, loop.instructions_per_cycle) == pytest.approx((3, 2 / 3), rel=0.02)
    assert loop.ports["add unit"] == loop.ports["compute ports"] == pytest.approx(1 / 6, rel=0.02)


def test_nested_loops_count_the_inner_in_the_outer():
    inner = ["    for at in pl.range(8):", "        x = vf.load_align(a, at * 64)", "        x = vf.exp(x, every)"]
    loops = run(["for row in pl.range(5):", *inner, "    vf.store_align(out + row * 64, x, every)"], calls=1)[
        0
    ].vector_loops
    assert loops[["depth", "passes"]].to_numpy().tolist() == [[0, 5], [1, 40]]
    assert loops.cycles_per_pass[0] >= 8 * loops.cycles_per_pass[1] and not any(loops.carried)


def test_operands_that_change_in_each_pass_take_the_scalar_slot():
    def cycles_per_pass(operand):
        steps = [f"    {name} = vf.adds(x, {operand} + {offset}, every)" for offset, name in enumerate("pqrs")]
        return run(["x = vf.load_align(a, 0)", "for at in pl.range(200):", *steps], calls=1)[
            0
        ].vector_loops.cycles_per_pass[0]

    assert (cycles_per_pass(1), cycles_per_pass("at")) == pytest.approx((2, 4), rel=0.03)


def test_the_profile_is_the_same_if_it_is_added_up_on_the_way(monkeypatch):
    text = """
    @pl.vector_function
    def work(a, count):
        for at in pl.range(count):
            x = vf.load_align(a, 0)
    ---
    a = locked(0, 0)
    pl.load(a, x, [0, 0])
    for count in (1, 5, 1, 9, 5):
        work(a, count)
    """
    whole = launch_of(program(text))
    lines = whole.vector_lines.drop(columns="line")
    monkeypatch.setattr(tally, "_MOST_KEPT", 0)
    pd.testing.assert_frame_equal(launch_of(program(text)).vector_lines.drop(columns="line"), lines)
    check_totals(whole)


def test_both_languages_give_the_same_profile():
    launch, twin = gelu_twins.run(n=1 << 14, tile=2048, buffers=2, cores=2)
    ours, theirs = (each.vector_lines[["operations", "instructions", "cause"]] for each in (launch, twin))
    pd.testing.assert_frame_equal(ours, theirs)
    assert "Reg::Exp(t, t, every);" in launch.explain_vector("geluTile")
    assert "loop at gelu.asc:13: 32 passes" in launch.explain_vector("geluTile")


def test_a_kernel_without_vector_functions_has_empty_tables():
    launch = launch_of(program("a = locked(0, 0)\npl.load(a, x, [0, 0])\npl.exp(a, a)"))
    assert launch.vector_lines.empty and launch.vector_loops.empty and "stall_cycles" in launch.vector_lines
    with pytest.raises(ValueError, match="no vector function named 'exp' ran: none did"):
        launch.explain_vector("exp")


def test_a_saved_run_keeps_the_profile_and_the_source(tmp_path, capsys):
    launch = run(gathered(64), calls=2)[0]  # its file is on no disk
    launch.save(tmp_path / "run")
    for again in (hwmodel.load(tmp_path / "run"), pickle.loads(pickle.dumps(launch))):
        pd.testing.assert_frame_equal(again.vector_lines, launch.vector_lines)
        pd.testing.assert_frame_equal(again.vector_loops, launch.vector_loops)
    assert main(["show", str(tmp_path / "run"), "--vector", "work"]) == 0
    printed = capsys.readouterr().out
    assert printed.strip() == launch.explain_vector("work") and "bank conflict    11          x = vf.gather(" in printed
    assert main(["show", str(tmp_path / "run"), "--vector", "wrok"]) == 2
    assert "those that did are work" in capsys.readouterr().err


def test_a_run_of_format_1_says_that_it_has_no_profile(capsys):
    folder = Path(__file__).parent / "format1"
    assert hwmodel.load(folder).vector_lines.empty and set(hwmodel.load(folder).events.tensor) == {""}
    assert main(["show", str(folder), "--vector", "work"]) == 2
    assert "an earlier hwmodel saved this run" in capsys.readouterr().err


def test_print_shows_the_lanes_of_each_pass_and_call_and_takes_no_time(capsys):
    lines = accumulators(1)
    lines[1] = "for at in pl.range(0, 384, 64):"
    quiet = run(lines, calls=2)[0]
    lines.insert(4, "    print(at, s0, sep='|')")
    lines.append("print(vf.update_mask(3, dtype=pl.DT_FP32))")
    for _ in range(3):  # a repeat prints too
        launch = run(lines[:-1], calls=2)[0]
        printed = [each.split("|") for each in capsys.readouterr().out.split("]")[:-1]]
        sums = (np.arange(384) % 7).reshape(6, 64).cumsum(0)
        assert [int(at) for at, _ in printed] == [*range(0, 384, 64)] * 2
        assert [[*map(float, lanes[1:].split())] for _, lanes in printed] == sums.tolist() * 2
        assert launch.cycles == quiet.cycles
    run(lines, calls=1)
    assert capsys.readouterr().out.rpartition("[")[2].strip("]\n").split() == ["1"] * 3 + ["0"] * 61
    assert "no register was printed" in run(lines, timing_only=True)[0].summary()
