import csv
import subprocess
import sys
from pathlib import Path
from statistics import mean

import pytest
from accuracy.vector.cases import CASES, TILE_OPS, score_vector_cases
from accuracy.vector.notation import parse

from hwmodel.chip import load_chip


def accuracy(*args):
    command = [sys.executable, "benchmarks/accuracy.py", *args]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_the_errors_have_not_grown():
    """The bounds are the present errors, rounded up. Lower them when the model improves."""
    vector = [case for case in score_vector_cases(CASES, load_chip()) if case.scored]
    vendor = [case for case in vector if case.source.startswith("hicann/")]
    tile_ops = score_vector_cases(TILE_OPS, load_chip())
    for cases, count, mean_bound, worst_bound in (
        (vector, 64, 3.2, 17),
        (vendor, 12, 3.9, 14),
        (tile_ops, 128, 2.3, 11),
    ):
        errors = [case.error for case in cases]
        assert len(errors) == count
        assert mean(errors) <= mean_bound
        assert max(errors) <= worst_bound


def test_unrolling_copies_temporaries_but_not_accumulators():
    program = parse("loop 3 unroll 2 {\n x = vlds.f32(A++)\n s = vadd.f32(s, x)\n}")
    assert [" ".join((op.name, *op.results, *op.sources)) for op in program.code.ops] == [
        *("loop", "pass", "vlds x'0", "vlds x", "vadd s s x'0", "vadd s s x", "end_loop"),
        *("vlds x", "vadd s s x"),
    ]


def test_copies_modes_and_index_strides():
    code, indexed = parse(
        "repeat 2 { a, b = vlds.f32.dintlv(A) }  # note\nmem_bar vst_vld x2\nvscatter.f32.stride3(B, a, b, p)"
    )
    assert [(op.name, op.mode, op.results) for op in code.ops[:4]] == [
        *[("vlds", "dintlv", ("a", "b"))] * 2,
        *[("mem_bar", "vst_vld", ())] * 2,
    ]
    assert list(indexed) == [4] and indexed[4].writes
    assert indexed[4].addresses.tolist() == list(range(0, 64 * 12, 12))


def test_the_command_prints_errors_and_writes_rows(tmp_path):
    cases, out = tmp_path / "cases.yaml", tmp_path / "out.csv"
    cases.write_text(
        "cases:\n"
        "- {id: one, family: tiny, measured: 50, interval: vf, note: any, program: 'v = vadd.f32()'}\n"
        "- {id: =two, measured: 60, interval: vf_sum, calls: 2, program: 'v = vadd.f32()'}\n"
    )
    printed = accuracy("vector", cases, "--csv", out).stdout
    assert "all 1 18.0% 18.0% 18.0% one" in " ".join(printed.split())
    rows = list(csv.reader(out.read_text().splitlines()))
    assert rows == [["id", "measured", "predicted"], ["one", "50", "41"], ["'=two", "60", "63"]]


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("v = vadd.f32(", "cannot read the statement"),
        ("loop 2 {", "closing brace"),
        ("v = vtan.f32()", "vtan"),
        ("loop 99999 { v = vadd.f32() x999 }", "more than 5,000,000"),
    ],
)
def test_a_bad_case_is_named_with_its_line(tmp_path, program, message):
    cases = tmp_path / "cases.yaml"
    cases.write_text(f"cases:\n- {{id: odd, measured: 50, program: '{program}'}}\n")
    with pytest.raises(ValueError, match=f"cases.yaml:2: odd: .*{message}"):
        score_vector_cases(cases, load_chip())
