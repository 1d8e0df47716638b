"""What is constant, and that a helper means the same however it is reached."""

import functools
import importlib
import math

import numpy as np
import pytest
from harness import source_of

from hwmodel import pl

TILE = 64
calls = 0


def cdiv(a, b):
    """7 for 100 and 16 if it is folded, and 6 at run time."""
    return -(-a // b)


def results_of(body):
    """What `body(x, n)` gives, where x is [100 fixed, 100 STATIC, 100 DYNAMIC] and n is 100; and the findings."""
    results = []

    @pl.jit
    def kernel(x: pl.Tensor[[100, pl.STATIC, pl.DYNAMIC], pl.DT_INT8], n: pl.DT_INT32):
        with pl.section_vector():
            results.append(body(x, n))

    findings = kernel(np.zeros((100, 100, 100), np.int8), 100).findings
    return results[0], findings


def test_fixed_and_static_dimensions_are_constants():
    def body(x, n):
        rows, cols, depth = x.shape
        view = pl.make_tensor(x, [cols, depth])
        return -(-x.shape[0] // 16), cdiv(cols, 16), cdiv(depth, 16), cdiv(view.shape[0], 16), cdiv(view.shape[1], 16)

    assert results_of(body) == ((7, 7, 6, 7, 6), [])


def test_constants_pass_through_helpers_tuples_and_rebinding():
    def both(constant, variable, size=16):
        return cdiv(constant, size), cdiv(variable, size)

    def body(x, n):
        size = n
        size = 50
        size *= 2
        pair = pl.make_tuple(a=size, b=n)
        kind = pl.TileType(shape=[100, 8], dtype=pl.DT_FP32)
        return (
            *both(size, n),
            cdiv(cdiv(1600, 16), 16),
            cdiv(pair.a, 16),
            cdiv((n, 100)[1], 16),
            cdiv(kind.shape[0], 16),
        )

    assert results_of(body) == ((7, 6, 7, 7, 7, 7), [])


def test_what_a_loop_a_branch_or_a_struct_holds_is_no_constant():
    def early(a):
        if a > 0:
            return a
        return 0

    def body(x, n):
        looped = chosen = folded = 100
        for _ in pl.range(1):
            looped += 0
        if n > 0:
            chosen = 100
        if TILE > 0:
            folded = 100
        field = pl.struct("S", a=100).a
        return cdiv(looped, 16), cdiv(chosen, 16), cdiv(field, 16), cdiv(early(100), 16), cdiv(folded, 16)

    assert results_of(body) == ((6, 6, 6, 6, 7), [])


def test_a_comprehension_over_constants_is_constant():
    def body(x, n):
        counts = [cdiv(size, 16) for size in (100, 1600)]
        return counts, cdiv(counts[1], 16)

    assert results_of(body) == (([7, 100], 7), [])


class Base:
    def bound(self, a, b):
        return -(-a // b)


class Helpers(Base):
    static = staticmethod(cdiv)

    def bound(self, a, b):
        return super().bound(a, b)

    def __call__(self, a, b):
        return -(-a // b)


def decorated(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return function(*arguments, **keywords)

    return wrapper


HELPERS, TABLE = Helpers(), {"ceil": [cdiv]}
LAMBDAS = (lambda a, b: a + b), (lambda a, b: -(-a // b))
BY_16, CACHED, WRAPPED = functools.partial(cdiv, b=16), functools.cache(cdiv), decorated(cdiv)


@pytest.fixture
def module(tmp_path, monkeypatch):
    name = f"helpers_{abs(hash(tmp_path))}"
    (tmp_path / f"{name}.py").write_text(
        "TILE = 16\ndef cdiv(a, b):\n    return -(-a // b)\ndef tile_rows():\n    return TILE\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    return importlib.import_module(name)


def test_a_helper_means_the_same_however_it_is_reached(module):
    def every_way(a):
        def nested(b):
            return -(-a // b)

        return {
            module.cdiv(a, 16),
            Helpers.static(a, 16),
            HELPERS.bound(a, 16),
            HELPERS(a, 16),
            TABLE["ceil"][0](a, 16),
            LAMBDAS[1](a, 16),
            BY_16(a),
            functools.partial(cdiv, a)(16),
            CACHED(a, 16),
            WRAPPED(a, 16),
            nested(16),
            (lambda b: -(-a // b))(16),
            [cdiv, cdiv][pl.get_block_idx()](a, b=16),
        }

    def body(x, n):
        return every_way(100), every_way(n), list(map(module.cdiv, [n], [16]))

    assert results_of(body)[0] == ({7}, {6}, [6])


def test_a_helper_changes_the_real_outer_variables():
    total = 0

    def count(n):
        global calls
        nonlocal total
        calls += 1
        total += n

    def body(x, n):
        before = calls
        for _ in pl.range(3):
            count(n)
        return before

    assert results_of(body)[0] + 3 == calls and total == 300


def test_recursion_and_changing_lists_run_as_python():
    def factorial(n):
        return 1 if n < 2 else n * factorial(n - 1)

    def fill(values):
        values[0] = 2.5

    def body(x, n):
        sizes, values = [], [1]
        sizes.append(factorial(5))
        fill(values)
        return sizes[0] if sizes else None, values[0] * n

    assert results_of(body) == ((120, 250), [])


def test_a_helpers_outer_name_that_the_kernel_hides(module):
    tile_rows = module.tile_rows

    def body(x, n):
        return tile_rows()

    result, (finding,) = results_of(body)
    assert result == 16 and finding.kind == "not-portable" and source_of(finding.lines[0]) == "return TILE"
    assert "TILE is 16 here, but the vendor's compiler makes it 64" in finding.message
    module.TILE = 64
    assert results_of(body) == (64, [])


@pytest.mark.parametrize("rows, cores", [(100, {"veccore0"}), (96, {"cubecore0"})])
def test_the_sides_follow_the_same_folding(rows, cores):
    @pl.jit
    def kernel(x: pl.Tensor[[pl.STATIC], pl.DT_INT8]):
        tiles = x.shape[0]
        tiles = cdiv(tiles, 16)
        if tiles == 7:
            with pl.section_vector():
                pl.printf("")
        else:
            with pl.section_cube():
                pl.printf("")

    assert {core.removeprefix("core0.") for core in kernel(np.ones(rows, np.int8)).events.core} == cores


def test_each_side_has_its_own_constants():
    results = set()

    @pl.jit
    def kernel(n: pl.DT_INT32):
        size = 100
        with pl.section_cube():
            size = n
        with pl.section_vector():
            pass
        results.add((pl.get_subblock_num(), cdiv(size, 16)))

    kernel(100)
    assert results == {(1, 6), (2, 7)}


def sums_into_an_integer(x, n):
    total = 0
    for _ in pl.range(n):
        total += 0.5


def chooses_a_type(x, n):
    if n > 0:  # noqa: SIM108
        dtype = pl.DT_FP16
    else:
        dtype = pl.DT_FP32
    return dtype


def chooses_a_tile(x, n):
    tile = pl.make_tile(pl.TileType(shape=[1, 8], dtype=pl.DT_FP32), addr=0)
    if n < 0:
        tile = pl.make_tile(pl.TileType(shape=[1, 16], dtype=pl.DT_FP32), addr=0)
    return tile


def chooses_a_kind(x, n):
    return 1 if n > 0 else 0.5


def adds_a_small_float(x, n):
    return n + 1.5e-6


def fills_with_a_small_float(x, n):
    if n < 0:
        pl.expands(pl.make_tile(pl.TileType(shape=[1, 8], dtype=pl.DT_FP32), addr=0), 1e-4 * 1e-4)


def compares_with_infinity(x, n):
    return n < math.inf


def floors_a_float(x, n):
    return n // 2.0


def prints_signed_as_unsigned(x, n):
    pl.printf("%x", n)


@pytest.mark.parametrize(
    "body, words, line",
    [
        (sums_into_an_integer, "declares it as an int64, and converts", "total += 0.5"),
        (chooses_a_type, "DT_FP16 and DT_FP32", "return dtype"),
        (chooses_a_tile, "a [1, 16] DT_FP32 tile and a [1, 8] DT_FP32 tile", "return tile"),
        (chooses_a_kind, "choice between an int64 and an fp32", "return 1 if"),
        (adds_a_small_float, "1.5e-06 becomes 0.000002", "n + 1.5e-6"),
        (fills_with_a_small_float, "1e-08 becomes 0.000000", "pl.expands"),
        (compares_with_infinity, "`inff`", "math.inf"),
        (floors_a_float, "does not round the quotient down", "n // 2.0"),
        (prints_signed_as_unsigned, "refuses %x for a scalar of type int32", "pl.printf"),
    ],
)
def test_what_the_vendor_refuses_or_changes_is_named(body, words, line):
    (finding,) = results_of(body)[1]
    assert finding.kind == "not-portable" and words in finding.message and line in source_of(finding.lines[0])


def test_what_the_vendor_takes_gets_no_finding():
    def body(x, n):
        if n > 0:
            scratch = 1
            x[0, 0, 0] = scratch
        else:
            scratch = 0.5
        if TILE < 0:
            return n + 1e-9
        pl.printf("%x%u%d", x.shape[2], n + 1, n)
        return n * (1e-8 * 1e8) + 1e-6 + 1 / math.sqrt(128)

    assert results_of(body)[1] == []


def test_a_float_summed_into_an_integer_stays_a_float():
    def body(x, n):
        total = 0
        for _ in pl.range(3):
            total += 0.5
        return total

    assert results_of(body)[0] == 1.5


@pytest.mark.parametrize(
    "dtype, value, words",
    [(pl.DT_FP16, 1.0, "cannot pass a DT_FP16"), (pl.DT_FP32, 1, "pass 1.0"), (pl.DT_BOOL, 1, "pass True")],
)
def test_scalar_arguments_that_the_launcher_refuses(dtype, value, words):
    @pl.jit
    def kernel(scalar: dtype):
        pass

    (finding,) = kernel(value).findings
    assert finding.kind == "not-portable" and words in finding.message


@pytest.mark.parametrize("space, words", [("Mat", "only Vec and Acc"), ("Acc", "give it a workspace")])
def test_tiles_that_the_vendor_cannot_print(space, words):
    memory = pl.MemorySpace[space]

    @pl.jit
    def kernel(n: pl.DT_INT32):
        with pl.section_cube():
            pl.dump_data(pl.make_tile(pl.TileType(shape=[16, 16], dtype=pl.DT_FP32, target_memory=memory), addr=0))

    assert any(finding.kind == "not-portable" and words in finding.message for finding in kernel(0).findings)
