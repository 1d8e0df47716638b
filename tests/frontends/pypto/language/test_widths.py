"""Run-time scalars have the widths of the C++ that the vendor generates."""

import operator
from dataclasses import dataclass

import ml_dtypes
import numpy as np
import pytest
from harness import DTYPES, on_tiles, random_array, source_of

from hwmodel import pl, vf

INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]
OPERATORS = [operator.add, operator.sub, operator.mul, operator.and_, operator.xor, operator.lt, operator.eq]


def computed(body, *values):
    """What `body` gives for tensor elements of the types of these NumPy scalars, and the findings."""
    results, padded = [], [*values, np.int8(0)][:2]
    first, second, count = *(DTYPES[value.dtype] for value in padded), len(values)

    @pl.jit
    def kernel(a: pl.Tensor[[1], first], b: pl.Tensor[[1], second]):
        with pl.section_vector():
            results.append(body(a[0], b[0]) if count == 2 else body(a[0]))

    findings = kernel(*map(np.atleast_1d, padded)).findings
    return results[0], findings


@pytest.mark.parametrize("left", INTEGERS)
def test_integer_operators_agree_with_numpy(left):
    def body(a, b):
        return a + b, a - b, a * b, a & b, a ^ b, a < b, a == b, -a, ~a, pl.min(a, b), a % (b | 1)

    rng = np.random.default_rng(INTEGERS.index(left))
    for right in INTEGERS * 2:
        a, b = random_array(rng, 1, left), random_array(rng, 1, right)
        common = right if b.itemsize > a.itemsize else left  # the vendor's rule, after which comes that of C
        x, y = (each.astype(common).astype(common if np.dtype(common).itemsize >= 4 else np.int32) for each in (a, b))
        alone = a.astype(left if a.itemsize >= 4 else np.int32)
        wide = np.uint64 if right is np.uint64 else np.int64  # the literal widens b, which then prevails
        wide = left if a.itemsize == 8 else wide
        odd = (b.astype(np.int64) | 1).astype(wide)
        expected = [*(op(x, y) for op in OPERATORS), -alone, ~alone, np.minimum(x, y), np.fmod(a.astype(wide), odd)]
        assert computed(body, a[0], b[0])[0] == tuple(each.item() for each in expected)


def test_a_signed_overflow_wraps_with_a_finding_and_an_unsigned_one_without():
    @pl.jit
    def kernel(out: pl.Tensor[[4], pl.DT_INT64], row: pl.DT_INT32, step: pl.DT_INT32, a: pl.DT_UINT32, b: pl.DT_UINT32):
        with pl.section_vector():
            out[0] = row * step
            out[1] = row * 40000
            out[2] = a - b
            out[3] = pl.max(a - b, 0)

    out = np.zeros(4, np.int64)
    (finding,) = kernel(out, 70000, 40000, 3, 5).findings
    assert out.tolist() == [2_800_000_000 - 2**32, 2_800_000_000, 2**32 - 2, 2**32 - 2]
    assert "2800000000 overflows int32" in finding.message and source_of(finding.lines[0]) == "out[0] = row * step"


def test_a_block_number_and_a_literal_are_32_bits_wide():
    def offset(n):
        return pl.get_block_num() * 2**30 * 4, pl.get_block_num() * 2**32

    def bit(n):
        return 1 << n

    assert computed(offset, np.int32(0))[0] == (0, 2**32)
    assert computed(bit, np.int64(31)) == (-(2**31), [])
    assert "32-bit integer is shifted by 40" in computed(bit, np.int64(40))[1][0].message


def test_shifts_keep_the_left_type():
    def body(a, b):
        return a << b, a >> b

    assert computed(body, np.uint32(0xF000_0001), np.uint32(4)) == ((0x10, 0x0F00_0000), [])
    assert computed(body, np.int32(-64), np.int32(4)) == ((-1024, -4), [])


def test_a_counter_is_unsigned():
    def harmless(n):
        for i in pl.range(n):
            return i - 1, (i - 1) % 2, pl.max(i - 1, 0), i - 1 == -1

    def compares(n):
        for i in pl.range(n):
            return i - 1 < 0

    assert computed(harmless, np.int32(1)) == ((-1, 1, 0, True), [])
    result, (finding,) = computed(compares, np.int32(1))
    assert result is False and "-1 < 0 is False" in finding.message


@pytest.mark.parametrize(
    "bounds, words", [((3, 0, -1), "has step -1"), ((-2, 1, 1), "starts at -2"), ((0, -1, 1), "stops at -1")]
)
def test_negative_bounds_run_as_the_manual_says(bounds, words):
    def body(n):
        return [i for i in pl.range(*bounds)]  # noqa: C416

    passes, (finding,) = computed(body, np.int32(0))
    assert passes == list(range(*bounds)) and finding.kind == "not-portable" and words in finding.message


def test_a_variable_keeps_the_type_of_its_first_value():
    def hashed(h, c):
        passes = 0
        while passes < 9:
            passes += 1
            h = h * 31 + c
            if passes % 2:
                continue
            h = h >> 1
        return h

    def branches(small, big):
        if small > 0:  # noqa: SIM108
            value = small
        else:
            value = big
        return value

    expected = 7
    for passes in range(1, 10):
        expected = (expected * 31 + 200 >> (passes + 1) % 2) % 2**32
    assert computed(hashed, np.uint32(7), np.uint8(200)) == (expected, [])
    result, (finding,) = computed(branches, np.int8(0), np.int32(300))
    assert result == 44 and "value is declared by its first value" in finding.message


def test_a_field_has_the_type_of_its_first_value():
    def body(byte, word):
        record = pl.struct("Record", byte=byte, word=word, words=[word, word])
        record.byte += 10
        record.words[1] = -1
        pl.ssbuf_store(record, 0)
        raw = pl.struct("Raw", a=word, b=word, c=word, d=word)
        pl.ssbuf_load(raw, 0)
        return record.byte, record.word - record.words[1], (raw.a, raw.b, raw.c, raw.d)

    assert computed(body, np.uint8(250), np.uint32(3)) == ((4, 4, (4, 3, 3, 2**32 - 1)), [])


def test_tiling_fields_and_dynamic_dimensions_are_64_bits_wide():
    @dataclass
    class Tiling:
        rows: int

    @pl.jit
    def kernel(out: pl.Tensor[[pl.DYNAMIC], pl.DT_INT64], n: pl.DT_INT32, tiling: Tiling):
        with pl.section_vector():
            out[0] = n * tiling.rows
            out[1] = n * out.shape[0]
            out[2] = tiling.rows * tiling.rows

    out = np.zeros(3, np.int64)
    (finding,) = kernel(out, 2**30, Tiling(2**32)).findings
    assert out.tolist() == [2**62, 3 * 2**30, 0] and "overflows int64" in finding.message


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32])
def test_floats_compute_in_their_own_type_until_they_meet_a_literal(dtype):
    def body(a, b):
        return a + b, a * b, a / b, a * 0.1, a + 1

    for a, b in random_array(np.random.default_rng(0), (5, 2), dtype):
        expected = a + b, a * b, a / b, np.float32(a) * np.float32(0.1), np.float32(a) + np.float32(1)
        assert computed(body, a, b) == (tuple(map(float, expected)), [])


def test_a_thread_computes_in_32_bits():
    @pl.simt.function(max_threads=32)
    def threads(out, n):
        index = pl.simt.thread_idx().x
        out[0] = index - pl.simt.block_dim().x
        out[1] = n * n

    @pl.jit
    def kernel(out: pl.Tensor[[2], pl.DT_INT64], n: pl.DT_INT32):
        with pl.section_vector():
            pl.simt.launch(threads, threads=1, args=(out, n))
            threads[1](out, n)

    out = np.zeros(2, np.int64)
    overflows = [finding for finding in kernel(out, 2**16).findings if "overflows int32" in finding.message]
    assert out.tolist() == [2**32 - 1, 0] and [finding.count for finding in overflows] == [2]


def test_a_vector_function_tells_equal_arguments_of_different_types_apart():
    @pl.vector_function
    def fill(tile, a, b):
        register = vf.full((a - b) // 2, dtype=pl.DT_INT32)
        vf.store_align(tile, register, vf.create_mask(dtype=pl.DT_INT32))

    def body(folded, signed, unsigned):
        fill(folded, 2, 5)
        fill(signed, pl.astype(2, pl.DT_INT32), pl.astype(5, pl.DT_INT32))
        fill(unsigned, pl.astype(2, pl.DT_UINT32), pl.astype(5, pl.DT_UINT32))

    outputs = np.zeros((3, 64), np.int32)
    on_tiles(body, *outputs)
    assert outputs[:, 0].tolist() == [-2, -1, 2**31 - 2]
