"""Loads and stores at any address, against NumPy."""

import re

import numpy as np
import pytest
from harness import junk, on_tiles, random_array, refused, source_of

from hwmodel import pl, vf

TYPES = [np.uint8, np.float16, np.float32, np.int64]


def data(shape, dtype=np.float32):
    return random_array(np.random.default_rng(0), shape, dtype)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("step", [1, 19, 32])
def test_a_run_copies_between_any_addresses(dtype, step):
    @pl.vector_function
    def body(src, dst):
        reading = vf.load_unalign_init()
        writing = vf.unalign_reg_for_store()
        vf.load_unalign_pre(reading, src + 3)
        for _ in pl.range(5):
            r = vf.load_unalign(reading, src + 3, step, post_update=True)
            vf.store_unalign(dst + 1, r, writing, step, post_update=True)
        vf.store_unalign_post(dst + 1, writing, 0, post_update=True)

    x, out, expected = data(512, dtype), junk(200, dtype), junk(200, dtype)
    assert not on_tiles(body, x, out).findings
    expected[1 : 1 + 5 * step] = x[3 : 3 + 5 * step]
    np.testing.assert_array_equal(out, expected)


def test_without_post_update_the_flush_names_the_end():
    @pl.vector_function
    def body(src, dst):
        reading, writing = vf.load_unalign_init(), vf.unalign_reg_for_store()
        vf.load_unalign_pre(reading, src + 1)
        for i in pl.range(2):
            r = vf.load_unalign(reading, src + (1 + 64 * i))
            vf.store_unalign(dst + (2 + 64 * i), r, writing, 64)
        vf.store_unalign_post(dst, writing, 130)

    x, out = data(129), junk(131, np.float32)
    assert not on_tiles(body, x, out).findings
    np.testing.assert_array_equal(out, np.r_[junk(2, np.float32), x[1:], junk(1, np.float32)])


@pytest.mark.parametrize("dtype", TYPES)
def test_load_and_store_need_no_alignment_register(dtype):
    @pl.vector_function
    def body(src, rows, whole):
        for _ in pl.range(3):
            r = vf.load(src + 1, 10, post_update=True)
            vf.store(rows, r, 7, post_update=True)
        r = vf.load(src + 1)
        vf.store(whole + 1, r)

    n = 256 // np.dtype(dtype).itemsize
    x, rows, whole = data(512, dtype), junk((4, 7), dtype), junk(n + 2, dtype)
    assert not on_tiles(body, x, rows, whole).findings
    np.testing.assert_array_equal(rows, np.r_[x[1:31].reshape(3, 10)[:, :7], junk((1, 7), dtype)])
    np.testing.assert_array_equal(whole, np.r_[junk(1, dtype), x[1 : n + 1], junk(1, dtype)])


def test_store_stays_without_post_update_and_says_that_the_compiler_moves_on():
    @pl.vector_function
    def body(src, dst):
        r = vf.load(src)
        vf.store(dst, r, 3)
        vf.store(dst, r, 2)

    x, out = data(64), junk(5, np.float32)
    (finding,) = [each for each in on_tiles(body, x, out).findings if each.kind == "not-portable"]
    np.testing.assert_array_equal(out, np.r_[x[:3], junk(2, np.float32)])
    assert "12 B further on" in finding.message
    assert source_of(finding.lines[0]) == "vf.store(dst, r, 2)"


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_a_mask_is_stored_as_a_bit_per_lane(dtype):
    @pl.vector_function
    def body(src, dst):
        every, writing = vf.create_mask(dtype=src.dtype), vf.unalign_reg_for_store()
        for row in pl.range(3):
            r = vf.load_align(src, [row, 0])
            positive = vf.gt(r, 0.0, every)
            vf.store_unalign(dst, positive, writing)
        vf.store_unalign_post(dst, writing)

    x, out = data((3, 256 // np.dtype(dtype).itemsize), dtype), junk(16, np.uint32)
    assert not on_tiles(body, x, out).findings
    bits = np.packbits(x > 0, bitorder="little")
    np.testing.assert_array_equal(out.view(np.uint8), np.r_[bits, junk(64 - len(bits), np.uint8)])


def with_operands(*statements):
    @pl.vector_function
    def body(tile):
        r = vf.load_align(tile)
        reading, writing = vf.load_unalign_init(), vf.unalign_reg_for_store()
        for statement in statements:
            statement(tile, r, reading, writing)

    return on_tiles(body, data(256))


@pytest.mark.parametrize(
    "statement, message",
    [
        (lambda t, r, ld, st: vf.load_unalign(ld, t), "needs load_unalign_pre"),
        (lambda t, r, ld, st: vf.load_unalign(t, ld), "must come from vf.load_unalign_init"),
        (lambda t, r, ld, st: vf.load_unalign_pre(st, t), "is an alignment register for stores"),
        (lambda t, r, ld, st: vf.store_unalign(t, r, ld, 1), "must come from vf.unalign_reg_for_store"),
        (lambda t, r, ld, st: vf.store_unalign(t, r, st, 65), "from 0 to 64"),
        (lambda t, r, ld, st: vf.store_unalign(t, r, st), "needs a squeeze"),
        (lambda t, r, ld, st: vf.store_unalign(t, vf.create_mask(), st, 1), "takes no stride"),
        (lambda t, r, ld, st: vf.store(t, r, -1), "from 0 to 64"),
    ],
)
def test_bad_arguments(statement, message):
    with refused("invalid-argument", message, at="lambda t, r, ld, st"):
        with_operands(statement)


def store_three(t, r, ld, st):
    vf.store_unalign(t, r, st, 3, post_update=True)


def prime(t, r, ld, st):
    vf.load_unalign_pre(ld, t + 1)


@pytest.mark.parametrize(
    "statements, message",
    [
        ([store_three], "partial block before byte 12 never reaches UB"),
        ([store_three, lambda t, r, ld, st: vf.store_unalign_post(t, st, 3)], "at byte 24.* before byte 12"),
        ([store_three, lambda t, r, ld, st: vf.store_unalign(t + 8, r, st, 8)], "at byte 32.* before byte 12"),
        ([prime, lambda t, r, ld, st: vf.load_unalign(ld, t + 9)], "starts at byte 36.* block of byte 4"),
    ],
)
def test_a_misused_alignment_register_is_reported(statements, message):
    (finding,) = with_operands(*statements).findings
    assert re.search(message, finding.message)
    assert "_unalign" in source_of(finding.lines[0])
