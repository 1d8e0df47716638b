"""The reference for a timing-only sweep is the same sweep with values."""

import textwrap

import handmade
import numpy as np
import pytest

from hwmodel import pl
from hwmodel.commands.sweep import run_sweep
from hwmodel.commands.sweep.point.outcome import judge
from hwmodel.commands.sweep.point.remainder import may_launch_after
from hwmodel.report.launch import load_all
from hwmodel.trace.record import UNKNOWN_LANES

pytestmark = pytest.mark.usefixtures("no_pictures")

PROGRAM = """\
import numpy as np
import pypto_pro.language as pl
from hwmodel.runtime import session
from kernels import Row, doubling, note


@pl.jit
def steered(count: Row, y: Row):
    with pl.section_vector():
        if count[0, 0] > 0:
            for _ in pl.range(1000):
                y[0, 0] = 1.0


@pl.jit(auto_mutex=False)
def racing(x: Row):
    with pl.section_vector():
        part = pl.make_tile(pl.TileType(shape=[1, 64], dtype=pl.DT_FP32), addr=0)
        pl.load(part, x, [0, 0])
        pl.add(part, part, part)


@pl.jit
def all_store(x: Row, y: Row):
    with pl.section_vector():
        part = pl.make_tile_group(type=pl.TileType(shape=[1, 64], dtype=pl.DT_FP32), addrs=0, mutex_ids=[0]).current()
        pl.load(part, x, [0, 0])
        pl.store(y, part, [0, 0])


def run(tile):
    if not session.current().timing_only:
        note(tile)
    x, y = np.ones((1, 1024), np.float32), np.zeros((1, 1024), np.float32)
    doubling(tile)(x, y)
"""
TILES = [256, 512, 1024]


def swept(project, ending, timing_only, **options):
    path = project.write("p.py", PROGRAM + textwrap.indent(ending, "    "))
    return run_sweep({"program": f"{path}:run", "grid": {"tile": TILES}, "timing_only": timing_only}, jobs=1, **options)


def ranking(results):
    return results[["tile", "status", "cycles"]].astype(str).values.tolist()


@pytest.mark.parametrize(
    "ending",
    [
        "assert np.allclose(y, 2)\nprint('passed', abs(y).max())",
        "np.testing.assert_allclose(y, 2)\nracing(y) if tile == 512 else doubling(2**17 // tile)(y, x)",
    ],
)
def test_an_ordinary_program_needs_values_at_one_point_only(project, ending):
    results = swept(project, ending, True, out=project.out)
    assert len(project.take_noted()) == 1 and results.reason[0] == "values were not checked"
    assert swept(project, ending, True, out=project.out).equals(results) and project.noted() == []
    assert ranking(results) == ranking(swept(project, ending, False))


@pytest.mark.parametrize(
    ("ending", "why"),
    [
        ("assert np.allclose(y, 2)\nif tile == 256:\n    racing(y)", "launches may follow the check at p.py:36"),
        ("for _ in range(1024 // tile):\n    doubling(1024)(x, y)\n    assert y.all()", "launches may follow"),
        ("all_store[2](x, y)", "its time or its findings depend on them"),
        ("steered(y, x)", "it fails without them"),
        ("if not y.all():\n    raise SystemExit('mismatch')", "it fails without them"),
        ("for _ in range(int(y[0, 0])):\n    doubling(tile // 4)(x, y)", "the program's launches depend on them"),
    ],
)
def test_no_point_is_ranked_on_a_part_of_its_launches(project, ending, why):
    results = swept(project, ending, True)
    assert project.take_noted() == sorted(map(str, TILES)) and "not checked" not in repr(results)
    assert all(f"ran with values, since {why}" in reason for reason in results.reason)
    assert ranking(results) == ranking(swept(project, ending, False))
    assert sum(launch.cycles for launch in load_all(results.run[0])) == results.cycles[0]


def test_wrong_values_are_allowed_and_named_but_a_wrong_shape_is_not(project):
    results = swept(project, "np.testing.assert_allclose(y, np.ones((1, 8 if tile == 256 else 1024)))", True)
    assert list(results.status) == ["ok", "ok", "wrong"] and "with values it is not ok: p.py:36" in results.reason[0]


def test_a_gather_is_ranked_with_its_bank_conflicts():
    import embedding

    sizes = {"tokens": 128, "cores": 1}
    results = run_sweep({"program": embedding.run, "fixed": sizes, "grid": {"padding": [0, 8]}, "timing_only": True})
    assert list(results.cycles) == [embedding.run(padding=padding, **sizes).cycles for padding in (8, 0)]
    assert all("its time or its findings depend on them" in reason for reason in results.reason)


def test_a_point_needs_values_if_the_checker_could_not_judge_its_masks():
    unsure = handmade.record([handmade.row("VECTOR", "vf", 0, 9)], notes=[UNKNOWN_LANES])
    assert judge([unsure], None, timing_only=True).needs_values


def test_a_race_does_not_hide_that_a_point_fails_without_values(project):
    results = swept(project, "if tile == 256:\n    racing(x)\n    steered(y, x)", True)
    assert results.status[2] == "hazard" and results.reason[2].endswith("since it fails without them")


@pl.jit
def kernel(unused: pl.DT_INT32):
    pass


def check(y):
    assert y.all()


def second_stage():
    kernel(0)


@pytest.mark.parametrize(
    ("rest", "may_launch"),
    [
        ("check(y)", False),
        ("kernel; check(y); check(y); np.testing.assert_equal(y, 1); print(f'{[abs(v) for v in y]}')", False),
        ("for part in (y, y):\n    check(part)\nerror = np.abs(y).max()\nprint(error)", False),
        ("check(y); kernel(0)", True),
        ("check(y); second_stage()", True),
        ("stages = {'b': [second_stage]}; check(y); stages['b'][0]()", True),
        ("while True:\n    kernel\n    check(y)", True),
        ("for a in (1, 2):\n    kernel\n    for b in (1, 2):\n        check(y)", True),
        ("check(y); [kernel(n) for n in (1, 2)]", True),
        ("check(y); import mine; mine.go()", True),
        ("check(y); globals()['kernel'](0)", True),
        ("import functools; later = functools.partial(kernel, 0); check(y); later()", True),
    ],
)
def test_whether_a_kernel_is_within_reach_of_what_remains(rest, may_launch):
    names = {"np": np, "kernel": kernel, "check": check, "second_stage": second_stage}
    exec(compile(f"def run(y):\n{textwrap.indent(rest, '    ')}", "p.py", "exec"), names)
    with pytest.raises(AssertionError) as stop:
        names["run"](np.zeros(4))
    assert may_launch_after(stop.value.with_traceback(stop.tb.tb_next)) == may_launch
