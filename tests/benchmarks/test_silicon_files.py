"""A file of silicon cases: only its typed fields decide a figure, and a mistake in it is named with its line."""

import csv

import pytest
from accuracy.command import main

FILE = """\
format: 2
problems: {scale: y = 2 x}
cases:
- id: double
  problem: scale
  measured: {task_duration_us: 2.5}
  workload:
    kind: streaming
    dtype: float32
    tensor: [8, 64]
    cores: 2
    split: {kind: blocks, size: [4, 64]}
    tile: [2, 64]
    inputs: {x: [0, 512]}
    output: {y: [1024, 1536]}
    schedule: split_flags
    compute:
      kind: vector_functions
      functions:
      - - loop: 2
          body:
          - a = load(x)
          - a = muls(a, 2)
          - store(y, a)
- id: product
  measured: {task_duration_us: 3}
  workload:
    kind: matmul
    mkn: [32, 64, 32]
    dtype: float16
    result_dtype: float16
    b_layout: kn
    cores: 1
    split: {kind: whole}
    base_mkn: [32, 32, 32]
    chunk_k: 32
    l1: {a: [0], b: [4096]}
    l0: {a: [0], b: [0]}
    schedule: in_order
- id: odd
  measured: {task_duration_us: 4}
  workload: {kind: no_kernel, reason: its L2 is warm}
"""


@pytest.fixture
def predictions(tmp_path):
    def of(text):
        (tmp_path / "cases.yaml").write_text(text)
        main(["silicon", str(tmp_path / "cases.yaml"), "--csv", str(tmp_path / "out.csv")])
        return {row["id"]: row["predicted"] for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())}

    return of


def test_a_case_with_no_kernel_is_listed_with_its_reason(predictions, capsys):
    assert list(predictions(FILE)) == ["double", "product"]
    assert "no kernel for odd: its L2 is warm" in capsys.readouterr().out


def test_a_field_moves_a_figure_and_prose_does_not(predictions):
    before = predictions(FILE)
    notes = "  notes: L2 is disabled for the loads, and every core reads the whole tensor\n  measured:"
    assert predictions(FILE.replace("y = 2 x", "ND to NZ with a scale").replace("  measured:", notes)) == before
    assert predictions(FILE.replace("tile: [2, 64]", "tile: [1, 64]"))["double"] != before["double"]


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("format: 2\n", "", 1, "Workloads described in prose are not read"),
        ("format: 2", "format: 1", 1, "format: should be 2"),
        ("problem: scale", "problem: scales", 5, "did you mean 'scale'"),
        ("task_duration_us: 2.5", "task_duration_us: 0", 6, "greater than 0"),
        ("2.5}", "2.5, pipe_us: {aiv_vector: 1}}", 6, "'aiv_vec'"),
        (
            "kind: streaming",
            "kind: stream",
            7,
            "`kind` is one of loads, streaming, matmul, empty, tile_operations, no_kernel",
        ),
        ("cores: 2", "cores: 2\n    passes: 2", 7, "the kind streaming has no key 'passes'"),
        ("    cores: 2\n", "", 7, "cores: this key is required"),
        ("cores: 2", "cores: 3", 7, "leaves some of the 3 cores without work"),
        ("{kind: blocks, size: [4, 64]}", "4 consecutive rows", 12, "split: should be a mapping whose `kind`"),
        ("{kind: blocks, size: [4, 64]}", "{kind: grid, shape: [2, 2]}", 7, "the grid must have 2 cores"),
        ("[1024, 1536]", "[1024]", 7, "the same number of slots"),
        ("schedule: split_flags", "shedule: split_flags", 16, "did you mean 'schedule'"),
        ("- loop: 2", "- loop: 0", 20, "greater than 0"),
        ("a = muls(a, 2)", "double it", 23, "cannot read the statement 'double it'"),
        ("store(y, a)", "store(y)", 24, "should have the form store(BUFFER, REGISTER)"),
        ("muls(a, 2)", "twice(a)", 7, "no operation 'twice'"),
        ("muls(a, 2)", "muls(b, 2)", 7, "'b' is read before it is written"),
        ("load(x)", "load(z)", 7, "'z' is not among the buffers x, y"),
        ("id: product", "id: double", 25, "duplicate id"),
        ("chunk_k: 32", "chunk_k: 48", 27, "each must divide the next"),
        ("schedule: in_order", "schedule: prefetch", 27, "needs two slots in L1"),
        (", reason: its L2 is warm", "", 42, "reason: this key is required"),
    ],
)
def test_a_mistake_is_named_with_its_line(predictions, tmp_path, capsys, right, wrong, line, message):
    with pytest.raises(SystemExit, match="2"):
        predictions(FILE.replace(right, wrong))
    error = capsys.readouterr().err
    assert f"cases.yaml:{line}: " in error and message in error
    assert not (tmp_path / "out.csv").exists()
