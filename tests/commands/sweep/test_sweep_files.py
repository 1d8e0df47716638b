import numpy as np
import pytest

from hwmodel.chip import ConfigError
from hwmodel.commands.sweep import run_sweep
from hwmodel.commands.sweep.spec.reading import read_sweep

PROGRAM = """\
raise SystemExit("reading a sweep must not run its program")
ROWS, COLS = 4, 8


def run(tile, buffers=1, cycles=0):
    LOCAL = 1


if __name__ == "__main__":
    ONLY_AS_MAIN = 1
"""
START = "program: p.py:run\nfixed: {tile: 64}\n"
TEN = str(list(range(10)))


@pytest.mark.parametrize(
    "text, line, message",
    [
        (START + "gird: {buffers: [1]}", 3, "gird: unknown key; did you mean 'grid'"),
        ("grid: {tile: [1]}", 1, "program: this key is required"),
        (START + "timing_only: maybe", 3, "timing_only: should be a valid boolean, not 'maybe'"),
        (START + "count: first", 3, "count: should be 'all' or 'last'"),
        (START + "max_steps: 0", 3, "max_steps: should be greater than or equal to 1"),
        (START + "timeout: 0", 3, "timeout: should be greater than 0"),
        (START + "grid: [1, 2]", 3, "grid: should be a mapping"),
        (START + "grid:\n  buffers: 2", 4, "grid.buffers: should be a list of values"),
        (START + "grid:\n  buffers: []", 4, "from 1 to 10,000 values"),
        (START + "grid:\n  buffers: [1KiB, 0x400]", 4, "1024 is listed twice"),
        (START + "grid:\n  ROWS: [1]\n  ROWS: [2]", 5, "duplicate key"),
        (START + "grid:\n  tile: [1]", 4, r"also fixed, at .*s.yaml:2"),
        (START + "grid:\n  bufers: [1]", 4, "neither a parameter of run nor .* did you mean 'buffers'"),
        (START + "strategies:\n  a:\n    rows: 1", 5, "strategies.a.rows: .* did you mean 'ROWS'"),
        (START + "strategies:\n  a: 3", 4, "strategies.a: should be a mapping"),
        (START + "grid: {LOCAL: [1]}", 3, "neither a parameter"),
        (START + "grid: {ONLY_AS_MAIN: [1]}", 3, "neither a parameter"),
        (START + "grid: {cycles: [1]}", 3, "clashes with a column"),
        (START + "grid: {chip: [ascend950dt]}", 3, "top-level key `chip`"),
        (START + "grid: {gm.bandwidth: [1]}", 3, "did you mean 'chip.gm.bandwidth'"),
        (START + "grid:\n  chip.gm.bandwith: [1]\n  chip.clock: [1]", 4, "chip.gm.bandwith: .* mean 'bandwidth'"),
        (START + "grid:\n  chip.gm.bandwidth:\n  - 100\n  - -1", 6, "gm.bandwidth: should be greater than 0"),
        (START + "grid: {chip.gm.bandwidth: [64KiB]}", 3, "the unit is GB/s"),
        (START + "chip: ascend950p", 3, "did you mean 'ascend950pr'"),
        (START + "chip: [gone.yaml]", 3, "there is no chip file"),
        (START + "chip: 950", 3, "should be a preset or a file"),
        (START + "grid: {buffers: !!python/object/apply:os.getcwd []}", 3, "tags such as"),
        (START + "grid:\n" + "".join(f"  n{i}: {TEN}\n" for i in range(30)), 3, "points; the limit is 10,000"),
        ("program: pp.py:run", 1, "there is no file .* did you mean 'p.py'"),
        ("program: p.py:rnu", 1, "no top-level function 'rnu'; did you mean 'run'"),
        ("program: p.py", 1, "name the function too"),
        ("program: 3", 1, "should be a file and its function"),
        ("program: broken.py:run", 1, r"not valid Python.*line 1"),
        ("program: p.py:run", 1, "run needs a value for tile"),
        ("program: p.py:run\nstrategies:\n  a: {tile: 1}\n  b: {buffers: 1}", 4, "strategies.b: run needs a value"),
    ],
)
def test_a_mistake_is_reported_by_line_before_anything_runs(project, text, line, message):
    project.write("p.py", PROGRAM)
    project.write("broken.py", "def run(:\n")
    with pytest.raises(ConfigError, match=rf"s\.yaml:{line}: .*{message}"):
        run_sweep(project.write("s.yaml", text), out=project.out)
    assert not project.out.exists()


def test_a_file_reads_as_its_author_meant(project):
    project.write("my kernel.py", "").write_bytes(b"\xef\xbb\xbf" + PROGRAM.replace("\n", "\r\n").encode())
    project.write("my chip.yaml", "clock: 1000")
    text = "\ufeff# 分块\r\nprogram: my kernel.py::run\r\nchip: my chip.yaml\r\ngrid: {tile: [0x4000, 1e6, 64KiB]}\r\n"
    points = read_sweep(project.write("s.yaml", text)).points
    tiles = [point.parcels["tile"].open() for point in points]
    assert tiles == [16384, 1_000_000, 65536] and {type(tile) for tile in tiles} == {int}
    assert (points[0].chip.name, points[0].chip.clock) == ("my chip", 1000)


def test_strategies_stand_beside_the_grid_on_every_chip(project):
    project.write("p.py", PROGRAM)
    text = "chip: [ascend950pr, ascend950dt]\ngrid: {chip.clock: [100, 200]}\nstrategies: {big: {tile: 128}}"
    points = read_sweep(project.write("s.yaml", START + text)).points
    assert [(p.strategy, p.chip.name, p.values["tile"], p.chip.clock) for p in points[:3]] == [
        ("big", "ascend950pr", 128, 1650),
        (None, "ascend950pr", 64, 100),
        (None, "ascend950pr", 64, 200),
    ]
    assert [p.chip.name for p in points[3:]] == ["ascend950dt"] * 3


def test_a_dict_keeps_its_python_values():
    grid = {"a": range(2), "b": np.array([3]), "c": [(1, 2)]}
    points = read_sweep({"program": lambda a, b, c, d: None, "grid": grid, "fixed": {"d": np.float16}}).points
    assert [point.values for point in points] == [{"d": np.float16, "a": a, "b": 3, "c": (1, 2)} for a in (0, 1)]


@pytest.mark.parametrize(
    "keys, options, message",
    [
        ({"grid": {"tile": range(10**30)}}, {}, "from 1 to 10,000 values"),
        ({"grid": {"tiel": [1]}}, {}, "did you mean 'tile'"),
        ({"fixed": {"tile": (n for n in [])}}, {}, "fixed.tile: .* cannot be sent to a worker"),
        ({}, {"jobs": 0}, "jobs should be a whole number"),
    ],
)
def test_a_mistake_in_a_call_is_named(keys, options, message):
    with pytest.raises(ConfigError, match=message):
        run_sweep({"program": lambda tile=1: None, **keys}, **options)
