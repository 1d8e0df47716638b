"""The automatic pipeline, on out = relu(x @ w) @ w + task, in four stages."""

import numpy as np
import pytest
from harness import refused

from hwmodel import pl

N = 32
Config, Space = pl.pipeline.PipelineConfig, pl.MemorySpace
Halves, Floats = pl.Tensor[[pl.DYNAMIC, N], pl.DT_FP16], pl.Tensor[[pl.DYNAMIC, N], pl.DT_FP32]


def group(space, dtype, address, ids, rows=N, layout=None, fwd=None, bwd=None):
    kind = pl.TileType([rows, N], dtype, space, layout=layout)
    return pl.make_tile_group(type=kind, addrs=address, mutex_ids=ids, fwd_ids=fwd, bwd_ids=bwd)


def multiply(result, left, cube):
    a, b, product = cube.left.next(), cube.right.next(), cube.acc.next()
    pl.move(a, left)
    pl.move(b, cube.weights.current())
    pl.matmul(product, a, b)
    pl.move(result, product, acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM)


@pl.pipeline.stage
def first_product(task, x, cube, scores):
    block = cube.inputs.next()
    pl.load(block, x, [task * N, 0])
    multiply(scores.next(), block, cube)


@pl.pipeline.stage
def activate(scores, plain, fractal, hidden):
    score, half, packed = scores.next(), plain.next(), fractal.next()
    pl.relu(score, score)
    pl.cast(half, score)
    pl.move(packed, half)
    pl.insert(hidden.next(), packed, [pl.get_subblock_idx() * N // 2, 0])


@pl.pipeline.stage
def second_product(cube, hidden, results):
    multiply(results.next(), hidden.next(), cube)


@pl.pipeline.stage
def write_out(task, place, out, results):
    result = results.next()
    pl.add(result, result, task)
    pl.store(out, result, [place.row + pl.get_subblock_idx() * N // 2, 0])


def network(config, results_at=0x4000, results_ids=(2, 3)):
    @pl.jit(pipeline=config)
    def two_layers(out: Floats, x: Halves, w: Halves, rounds: pl.DT_INT32):
        scores = group(Space.Vec, pl.DT_FP32, 0, [0, 1], N // 2, fwd=[0, 1], bwd=[2, 3])
        hidden = group(Space.Mat, pl.DT_FP16, 0x8000, [4, 5], fwd=[4, 5], bwd=[6, 7])
        results = group(Space.Vec, pl.DT_FP32, results_at, results_ids, N // 2, fwd=[8, 9], bwd=[10, 11])
        with pl.section_cube():
            cube = pl.make_tuple(
                inputs=group(Space.Mat, pl.DT_FP16, 0, [6, 7]),
                weights=group(Space.Mat, pl.DT_FP16, 0x4000, [8]),
                left=group(Space.Left, pl.DT_FP16, 0, [9, 10]),
                right=group(Space.Right, pl.DT_FP16, 0, [11, 12]),
                acc=group(Space.Acc, pl.DT_FP32, 0, [13, 14]),
            )
            pl.load(cube.weights.next(), w, [0, 0])
        with pl.section_vector():
            plain = group(Space.Vec, pl.DT_FP16, 0x8000, [6], N // 2)
            fractal = group(Space.Vec, pl.DT_FP16, 0x9000, [7], N // 2, pl.NZ)
        task, place = 0, pl.struct("Place", row=0)
        for _ in pl.range(rounds):
            for _step in pl.range(x.shape[0] // N // rounds):
                place.row = task * N
                with pl.section_cube():
                    first_product(task, x, cube, scores)
                with pl.section_vector():
                    activate(scores, plain, fractal, hidden)
                with pl.section_cube():
                    second_product(cube, hidden, results)
                with pl.section_vector():
                    write_out(task, place, out, results=results)
                task += 1

    return two_layers


def run(kernel, tasks=6, rounds=2):
    rng = np.random.default_rng(tasks)
    x, w = (rng.integers(-2, 3, (rows, N)).astype(np.float16) for rows in (tasks * N, N))
    out = np.zeros((tasks * N, N), np.float32)
    launch = kernel(out, x, w, rounds)
    expected = np.maximum(x.astype(int) @ w.astype(int), 0) @ w.astype(int) + np.arange(tasks).repeat(N)[:, None]
    np.testing.assert_array_equal(out, expected)
    assert launch.findings == []
    return launch


def cube_order(launch):
    """1 for each first product and 2 for each second, in the order of issue."""
    events = launch.events.sort_values("issue")
    marks = {("load", "MTE2"): "1", ("wait_cross_core", "MTE1"): "2"}
    return "".join(marks.get(key, "") for key in zip(events.op, events["pipe"], strict=True))[1:]  # w is loaded first


@pytest.mark.parametrize(
    ("config", "order"),
    [
        (Config(sync_only=True), "121212121212"),
        (Config(preload=0), "121212121212"),
        (Config(preload=1), "112121212122"),
        (Config(), "111212121222"),
        (Config(preload=[3]), "111121212222"),
    ],
)
def test_the_skew_runs_on_across_outer_loops_and_keeps_the_values(config, order):
    assert cube_order(run(network(config))) == order


@pytest.mark.parametrize("tasks", [1, 2, 5])
def test_loops_shorter_than_the_pipeline_drain(tasks):
    run(network(Config(preload=3)), tasks, rounds=1)


def test_flags_go_on_the_pipes_that_touch_each_group():
    events = run(network(Config())).events.query("core != 'core0.veccore1'")
    waits = events[events.op == "wait_cross_core"].groupby("pipe", observed=True).size()
    # Six tasks, and two more waits for each backward flag at the end. Two pipes read `results`, so it has two flags.
    assert waits.to_dict() == {"FIXP": 8 + 8 + 8, "MTE1": 6, "VECTOR": 6 + 6, "MTE3": 8 + 6}


def test_skew_hides_the_handovers():
    assert run(network(Config()), 16).cycles < run(network(Config(sync_only=True)), 16).cycles


@pytest.mark.parametrize("preload", [0, 1])
def test_groups_that_share_addresses_get_further_flags(preload):
    run(network(Config(preload), results_at=0, results_ids=(0, 1)))


def test_shared_addresses_that_cannot_be_ordered_are_refused():
    with refused("invalid-argument", "scores and results .* same mutex_ids", at="make_tile_group"):
        run(network(Config(), results_at=0))
    with refused("invalid-argument", "would overwrite data before .*: lower preload", at="make_tile_group"):
        run(network(Config(preload=4), results_at=0, results_ids=(0, 1)))


@pl.pipeline.stage
def note(log, value):
    log.append(value)


def test_each_loop_has_its_own_preload_and_constant_branches_fold():
    log, enabled = [], True

    @pl.jit(pipeline=Config(preload=[0, 1]))
    def two_loops(count: pl.DT_INT32):
        for i in pl.range(count):
            with pl.section_vector():
                note([], i)
            if enabled:
                with pl.section_cube():
                    note(log, i)
            log.append("-") if pl.get_subblock_num() == 1 else None
        for i in pl.range(count):
            with pl.section_vector():
                note([], i)
            with pl.section_cube():
                note(log, i)
            log.append("-") if pl.get_subblock_num() == 1 else None

    two_loops(2)
    assert log == [0, "-", 1, "-", "-", 0, "-", 1]


def no_stage(n: pl.DT_INT32):
    pl.system.bar_all()


def no_section(n: pl.DT_INT32):
    for i in pl.range(n):
        note([], i)


def same_side(n: pl.DT_INT32):
    for i in pl.range(n):
        with pl.section_cube():
            note([], i)
        with pl.section_cube():
            note([], -i)


def conditional(n: pl.DT_INT32):
    for i in pl.range(n):
        if i > 0:
            with pl.section_cube():
                note([], i)


def late_argument(n: pl.DT_INT32):
    for i in pl.range(n):
        with pl.section_cube():
            note([], i)
        double = 2 * i
        with pl.section_vector():
            note([], double)


def one_user(n: pl.DT_INT32):
    results = group(Space.Vec, pl.DT_FP32, 0, [0], fwd=[0])
    for i in pl.range(n):
        with pl.section_vector():
            write_out(i, None, None, results)


@pytest.mark.parametrize(
    ("function", "message", "at"),
    [
        (no_stage, "none of its loops", "def no_stage"),
        (no_section, "needs its own", "note"),
        (same_side, "second cube stage", "-i"),
        (conditional, "not a compile-time constant", "note"),
        (late_argument, "double is set too late", "double)"),
        (one_user, "results has cross-core ids.* used by write_out", "make_tile_group"),
    ],
)
def test_loops_that_cannot_be_pipelined_are_refused(function, message, at):
    with refused("invalid-argument", message, at):
        pl.jit(pipeline=Config())(function)(2)


def test_bad_preloads():
    with pytest.raises(ValueError, match="preload is -1"):
        Config(preload=[1, -1])
    with pytest.raises(ValueError, match="preload lists 2 values"):
        run(network(Config(preload=[1, 2])))
