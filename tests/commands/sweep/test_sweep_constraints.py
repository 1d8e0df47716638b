"""Constraints, against Python's own evaluation of each point."""

import itertools
import math
import random

import pytest

from hwmodel import ConfigError
from hwmodel.commands.sweep.spec.reading import read_sweep

GRID = {"a": [0, 1, 2, 6, 2**40], "b": [-3, 1, 4], "c": [0.5, 8], "kind": ["nd", "nz"]}


def program(a=0, b=0, c=0, kind="", n=0):
    pass


def allowed(*constraints, **keys):
    sweep = read_sweep({"program": program, "fixed": {"n": 12}, "grid": GRID, "constraints": constraints} | keys)
    return [tuple(point.values[name] for name in GRID) for point in sweep.points]


def number(rng, depth):
    if not depth:
        return rng.choice(["a", "b", "c", "n", "2", "7"])
    forms = [*(f"({{}} {op} {{}})" for op in ("+", "-", "*", "//", "%", "/")), "min({}, {})", "ceil({}) + abs({})"]
    forms += [f"({{}} if {truth(rng, 0)} else {{}})"]
    return rng.choice(forms).format(number(rng, depth - 1), number(rng, rng.randrange(depth)))


def truth(rng, depth):
    if not depth:
        return rng.choice(["a", "kind == 'nz'", "b in (1, 4)", "a not in [0, 6]", "0 < a <= n"])
    forms = ["{0} < {1}", "{0} == {1}", "{0} <= {1} < n", "({2} and {0} >= {1})", "(not {2} or {0} != {1})"]
    return rng.choice(forms).format(number(rng, depth), number(rng, depth - 1), truth(rng, depth - 1))


@pytest.mark.parametrize("seed", range(150))
def test_a_random_constraint_means_what_it_does_in_python(seed):
    text = f"not not {truth(random.Random(seed), 2)}"
    points = list(itertools.product(*GRID.values()))
    try:
        kept = [each for each in points if eval(text, dict(zip(GRID, each, strict=True), n=12, ceil=math.ceil))]
    except ZeroDivisionError:
        with pytest.raises(ConfigError, match="by zero|modulo"):
            allowed(text)
    else:
        if kept:
            assert allowed(text) == kept
        else:
            with pytest.raises(ConfigError, match="it leaves no point"):
                allowed(text)


def test_an_earlier_constraint_guards_a_later_one():
    assert {point[0] for point in allowed("a > 0", "n % a == 0")} == {1, 2, 6}


def test_figures_are_those_of_each_chip_or_the_swept_ones():
    keys = {"program": program, "grid": {"a": [28, 32]}, "chip": ["ascend950pr", "ascend950pr-28"]}
    points = read_sweep(keys | {"constraints": ["a == chip.ai_cores", "chip.buffers.l0a.size == 64KiB"]}).points
    assert [(point.chip.name, point.values["a"]) for point in points] == [("ascend950pr", 32), ("ascend950pr-28", 28)]
    keys = {"program": program, "grid": {"a": [8, 16], "chip.ai_cores": [8, 16]}, "constraints": "a < chip.ai_cores"}
    assert [point.values for point in read_sweep(keys).points] == [{"a": 8, "chip.ai_cores": 16}]


@pytest.mark.parametrize(
    "text, words",
    [
        ("tiel > 1", "gives tiel no value; did you mean 'tile'"),
        ("buffers > 1", "gives buffers no value"),
        ("tile < chip.buffers.ub.sise", "did you mean 'chip.buffers.ub.size'"),
        ("tile = 64", "write ==, and, or and not"),
        ("tile > 1 && n > 1", "write ==, and, or and not"),
        ("tile >", "invalid syntax"),
        ("n % tile", "it gives 0, not true or false, with n=1024, tile=64"),
        ("n % (tile - 64) == 0", "by zero, with n=1024, tile=64"),
        ("tile < 'big'", "not supported between"),
        ("tile > 5000", "it leaves no point of the grid"),
        ("17", "should be a comparison"),
        ("__import__('os').system('true') == 0", "there is no function"),
        ("open('x') == 0", "there is no function open"),
        ("tile.__class__ == 0", "neither a name nor a figure"),
        ("chip.__class__ == 0", "gives chip.__class__ no value"),
        ("n == [x for x in (1,)]", "is not arithmetic"),
        ("f'{tile}' == ''", "is not arithmetic"),
        ("9 ** 9 ** 9 ** 9 > tile", "too large"),
        ("1 << 10 ** 12 > tile", "too large"),
        ("tile * 10 ** 12 * 'x' == 0", "arithmetic takes numbers"),
        ("tile" + " + 1" * 300 + " > 0", "the limit is 1,000"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_reported_with_its_line(project, text, words):
    lines = ["program: kernels.py:doubled", "fixed: {n: 1024}", "grid: {tile: [64, 128]}", "constraints:", "  - n > 0"]
    with pytest.raises(ConfigError, match=f"s.yaml:6: constraints: .*{words}"):
        read_sweep(project.write("s.yaml", "\n".join([*lines, f"  - {text}"])))


def test_a_million_combinations_need_a_search_or_constraints():
    keys = {"program": program, "grid": dict.fromkeys("abc", range(1, 101))}
    few = sum(a * b * c <= 200 for a, b, c in itertools.product(range(1, 101), repeat=3))
    assert len(read_sweep(keys | {"constraints": ["a * b * c <= 200"]}).points) == few
    assert len(read_sweep(keys | {"search": {"budget": 50}}).space.allowed[None]) == 1_000_000
    for more in ({}, {"search": True}, {"constraints": ["a > 1"]}):
        with pytest.raises(ConfigError, match="points; the limit is 10,000. `search: {budget"):
            read_sweep(keys | more)
    with pytest.raises(ConfigError, match="100,000,000 combinations; the limit is 20,000,000"):
        read_sweep(keys | {"grid": dict.fromkeys("abcn", range(100)), "search": {"budget": 50}})
