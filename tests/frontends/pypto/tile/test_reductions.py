from functools import reduce

import numpy as np
import pytest
from harness import junk, on_tiles, random_array, refused
from ml_dtypes import bfloat16

from hwmodel import pl

ROWS, COLS = 16, 288
PREFIXES = ("row", "col")


def reduced(operation, dim, source, valid=None, dtype=None):
    rows, cols = valid or source.shape
    out = junk((1, source.shape[1]) if dim else (len(source), 1), dtype or source.dtype)

    def body(result, src, tmp):
        pl.set_validshape(src, [rows, cols])
        operation(result, src, tmp)

    on_tiles(body, out, source, source.copy())
    results, rest = np.split(out.ravel(), [cols if dim else rows])
    assert set(rest.tobytes()) <= {1}
    return results


def spellings(name, dim):
    with_dim = getattr(pl, {"max": "maximum", "min": "minimum"}.get(name, name))
    yield lambda *tiles: with_dim(*tiles, dim=dim)
    yield getattr(pl, f"{PREFIXES[dim]}_{name}")
    if not name.startswith("arg"):
        op_type = ["sum", "max", "min", "prod"].index(name)
        yield lambda *tiles: getattr(pl, f"{PREFIXES[dim]}_reduce")(*tiles, op_type=op_type)


@pytest.mark.parametrize("valid", [(ROWS, COLS), (7, 131), (2, 1), (1, 64)])
@pytest.mark.parametrize("dim", [0, 1])
@pytest.mark.parametrize("name", ["sum", "prod", "max", "min", "argmax", "argmin"])
def test_every_spelling_reduces_the_valid_shape(name, dim, valid):
    source = np.random.default_rng(1).uniform(0.8, 1.2, (ROWS, COLS)).round(2).astype(np.float32)  # with ties
    expected = getattr(np, name)(source[: valid[0], : valid[1]].astype(np.float64), 1 - dim)
    for operation in spellings(name, dim):
        result = reduced(operation, dim, source, valid, np.int32 if name.startswith("arg") else None)
        np.testing.assert_allclose(result, expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "dim", "dtypes"),
    [
        ("sum", 0, [np.int16, np.int32, np.int64, np.uint64]),
        ("sum", 1, [np.int8, np.uint8, np.uint16, np.int32, np.int64]),
        ("prod", 0, [np.int16, np.int32]),
        ("prod", 1, [np.uint16, np.int32]),
        ("max", 0, [np.int8, np.uint8, np.uint32, np.float16]),
        ("min", 1, [np.int8, np.uint64, bfloat16]),
        ("argmax", 1, [np.int8, np.uint16, bfloat16]),
        ("argmin", 0, [np.float16]),
    ],
)
def test_other_types_are_exact_and_integers_wrap(name, dim, dtypes):
    for dtype in dtypes:
        source = random_array(np.random.default_rng(2), (ROWS, COLS), dtype)
        source = source | 1 if name == "prod" else source
        result = reduced(next(spellings(name, dim)), dim, source, dtype=np.uint32 if "arg" in name else None)
        np.testing.assert_array_equal(result, getattr(np, name)(source, 1 - dim).astype(result.dtype))


def test_a_column_sum_in_fp16_rounds_as_the_chip_did():
    """PyPTO's page on `sum` prints these device results. The exact sums run from 64000 in steps of 16."""
    source = (np.arange(64 * 128).reshape(64, 128) / 4 - 8).astype(np.float16)
    assert reduced(pl.col_sum, 1, source)[:8].tolist() == [63904] * 3 + [64160] * 3 + [64192] * 2


def test_a_row_sum_is_a_tree_in_each_register():
    def tree(lanes):
        return lanes[0] if len(lanes) == 1 else tree(lanes[: len(lanes) // 2]) + tree(lanes[len(lanes) // 2 :])

    source = random_array(np.random.default_rng(3), (ROWS, 384), np.float16)
    expected = [reduce(np.add, map(tree, row.reshape(-1, 128))) for row in source]
    np.testing.assert_array_equal(reduced(pl.row_sum, 0, source), expected)


@pytest.mark.parametrize("operation", [pl.row_sum, pl.row_max, pl.col_argmax, pl.col_sum])
def test_no_rows_give_no_results(operation):
    out = junk((8, 8), np.int32)

    def body(result, src):
        pl.set_validshape(src, [0, 8])
        operation(result, src, src)

    on_tiles(body, out, np.ones((8, 8), np.int32))
    assert set(out.tobytes()) == {1}


ARITHMETIC = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide, "max": np.fmax, "min": np.fmin}


@pytest.mark.parametrize("dim", [0, 1])
@pytest.mark.parametrize("name", [*ARITHMETIC, "expdif", ""])
def test_every_spelling_broadcasts_over_the_valid_shape(name, dim):
    rng, stem = np.random.default_rng(4), f"{PREFIXES[dim]}_expand"
    source = random_array(rng, (ROWS, COLS), np.float32)
    vector = random_array(rng, (1, COLS) if dim else (ROWS, 1), np.float32)
    reference = {**ARITHMETIC, "expdif": lambda a, b: np.exp(a - b), "": lambda a, b: 0 * a + b}[name]
    expected = junk(source.shape, np.float32)
    expected[:7, :131] = reference(source, vector)[:7, :131]
    operations = [lambda out, src, each: getattr(pl, stem)(out, each)]
    if name:
        operations = [getattr(pl, f"{stem}_{name}"), lambda *tiles: getattr(pl, f"expand_{name}")(*tiles, dim=dim)]
    if name in ARITHMETIC:
        operations.append(lambda *tiles: getattr(pl, f"{stem}_binop")(*tiles, op_type=[*ARITHMETIC].index(name)))
    for operation in operations:

        def body(result, *tiles, operation=operation):
            pl.set_validshape(result, [7, 131])
            operation(result, *tiles)

        on_tiles(body, out := junk(source.shape, np.float32), source, vector)
        np.testing.assert_array_equal(out, expected)


def test_a_block_for_each_row_repeats_along_it():
    rng = np.random.default_rng(5)
    source, blocks = (random_array(rng, (ROWS, cols), np.int16) for cols in (COLS, 16))
    expected = source - np.tile(blocks, COLS // 16)
    on_tiles(lambda tile, each: pl.row_expand_sub(tile, tile, each), source, blocks)
    np.testing.assert_array_equal(source, expected)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda x, col, row, i: pl.sum(col, x, x, dim=2), "the dim of sum is 2, but must be from 0 to 1"),
        (lambda x, col, row, i: pl.sum(row, x, x), r"needs \[8, 1\] elements in the result"),
        (lambda x, col, row, i: pl.sum(col, x, x, dim=1), "the result of sum must have the layout ND"),
        (lambda x, col, row, i: pl.maximum(col, x, 0.0, dim=0), "the tmp of maximum must be a tile"),
        (lambda x, col, row, i: pl.argmax(col, x, x), "the result of argmax is DT_FP32, but must be one of DT_INT32"),
        (lambda x, col, row, i: pl.argmax(i, i, i), "the source of argmax is DT_INT32"),
        (lambda x, col, row, i: pl.row_reduce(col, x, x, op_type=4), "the op_type of row_reduce is 4"),
        (lambda x, col, row, i: pl.expand_sub(x, x, row), r"must be a \[8, 1\] tile"),
        (lambda x, col, row, i: pl.expand_sub(x, x, 1.0), "the broadcast operand of expand_sub must be a tile"),
        (lambda x, col, row, i: pl.expand_mul(i, i, row, dim=1), "into a DT_INT32 tile is DT_FP32"),
    ],
)
def test_broken_rules_are_named(body, message):
    floats = [np.ones(shape, np.float32) for shape in [(8, 64), (8, 1), (1, 64)]]
    with refused("invalid-argument", message, "lambda x, col, row, i"):
        on_tiles(body, *floats, np.ones((8, 64), np.int32))
