"""Register code that the vendor's back end refuses or changes, each beside a form that it takes."""

from types import SimpleNamespace

import numpy as np
import pytest
from harness import junk, on_tiles, source_of

from hwmodel import asc, pl, vf

Load, Store, Layout, ON, OFF = pl.LoadDist, pl.StoreDist, pl.CastLayout, pl.SaturateMode.ON, pl.SaturateMode.OFF
F32, F16, BF16, FP8, FP4 = pl.DT_FP32, pl.DT_FP16, pl.DT_BF16, pl.DT_FP8E4M3FN, pl.DT_FP4E2M1
I8, I16, I32, I64 = pl.DT_INT8, pl.DT_INT16, pl.DT_INT32, pl.DT_INT64
U8, U16, U32 = pl.DT_UINT8, pl.DT_UINT16, pl.DT_UINT32
BLOCKS = pl.DataCopyMode.DATA_BLOCK_COPY


def warnings_of(body, *arrays):
    return [finding for finding in on_tiles(body, *arrays).findings if finding.kind == "not-portable"]


def warnings_at(statement):
    """`statement` gets tiles of zeros, a function that loads zeros as any type, and a mask."""

    @pl.vector_function
    def body(words, longs, bytes):
        tiles = SimpleNamespace(words=words, longs=longs, bytes=bytes)
        statement(tiles, lambda dtype: vf.load_align(words, 0, dtype=dtype), vf.create_mask(dtype=U8))

    return warnings_of(body, np.zeros(256, np.float32), np.zeros(128, np.int64), np.zeros(512, np.uint8))


def here():
    return vf.create_addr_reg(0, 64)


@pytest.mark.parametrize(
    "statement, message",
    [
        (lambda t, r, m: vf.muls(r(F32), 2, m), "untyped integer"),
        (lambda t, r, m: vf.muls(r(I32), 2, m), "pl.const(2, pl.DT_INT32)"),
        (lambda t, r, m: vf.axpy(r(F32), 2, m), "scalar of vf.axpy"),
        (lambda t, r, m: vf.leaky_relu(r(F32), 0, m), "scalar of vf.leaky_relu"),
        (lambda t, r, m: vf.muls_cast(r(F32), 2, m, dtype=F16), "scalar of vf.muls_cast"),
        (lambda t, r, m: vf.adds(r(I32), True, m), "DT_BOOL"),
        (lambda t, r, m: vf.lt(r(I64), 0.5, m), "DT_FP32 scalar beside"),
        (lambda t, r, m: vf.select(r(I64), r(I64), m), "vf.select of DT_INT64"),
        (lambda t, r, m: vf.move(r(I64)), "vf.move of DT_INT64"),
        (lambda t, r, m: vf.shift_left(r(U32), r(U32), m), "unsigned counts"),
        (lambda t, r, m: vf.reduce_sum(r(I16), m, dtype=I32), "DT_INT16 into DT_INT32"),
        (lambda t, r, m: vf.not_(vf.create_mask(dtype=BF16), m), "made for DT_BF16"),
        (lambda t, r, m: vf.full(1), "index type"),
        (lambda t, r, m: vf.arange(0, dtype=I64, index_order=pl.IndexOrder.DECREASE_ORDER), "decreasing 64-bit"),
        (lambda t, r, m: vf.update_mask(8, dtype=I64), "half as many"),
        (lambda t, r, m: vf.update_mask(8, dtype=FP8), "every fourth"),
        (lambda t, r, m: vf.create_mask(pattern=pl.MaskPattern.VL8, dtype=I64), "16-bit lanes"),
        (lambda t, r, m: vf.interleave(m, m, dtype=FP8), "32-bit lanes"),
        (lambda t, r, m: vf.interleave(r(FP4), r(FP4)), "of DT_FP4E2M1"),
        (lambda t, r, m: vf.astype(r(F32), m, dtype=FP8, saturate=OFF), "refuses saturate=OFF"),
        (lambda t, r, m: vf.astype(r(BF16), m, dtype=F16, saturate=ON), "drops saturate=ON"),
        (lambda t, r, m: vf.astype(r(F32), m, dtype=I64, layout=Layout.ONE), "layout ONE"),
        (lambda t, r, m: vf.astype(r(I8), m, dtype=I32, layout=Layout.TWO), "layout TWO"),
        (lambda t, r, m: vf.gather(t.words, r(U32)), "without a mask"),
        (lambda t, r, m: vf.gather(t.words, r(U32), m, data_copy_mode=BLOCKS), "DATA_BLOCK_LOAD"),
        (lambda t, r, m: vf.gather(t.bytes, r(U16), m, dtype=U16), "reads 16-bit elements"),
        (lambda t, r, m: vf.store_align(t.bytes, vf.gather(t.bytes, r(U16), m), m), "NORM_B16"),
        (lambda t, r, m: vf.scatter(t.longs, r(I64), r(U32), m), "as 16-bit ones"),
        (lambda t, r, m: vf.load_align(t.words, dist=Load.BRC), "without an offset"),
        (lambda t, r, m: vf.load_align(t.words, block_stride=1), "without an offset"),
        (lambda t, r, m: vf.load_align(t.words, dist=Load.DINTLV_B32), "two registers without an offset"),
        (lambda t, r, m: vf.load_align(t.words + 8, 64, dist=Load.DINTLV_B32, post_update=True), "`tile + n`"),
        (lambda t, r, m: vf.load_align(t.words, here(), dist=Load.BRC), "LoadDist.BRC_B32"),
        (lambda t, r, m: vf.load_align(t.longs, 0, dist=Load.BRC), "low 32 bits"),
        (lambda t, r, m: vf.load_align(t.longs, 32), "32-bit words"),
        (lambda t, r, m: vf.store_align(t.longs, r(I64), m, 32), "32-bit words"),
        (lambda t, r, m: vf.store_align(t.words, r(F32), m, dist=Store.NORM_B32), "has no StoreDist.NORM_B32"),
        (lambda t, r, m: vf.store_align(t.bytes, r(U8), m, dist=Store.NORM_B8), "has no StoreDist.NORM_B8"),
        (lambda t, r, m: vf.store_align(t.words, r(F32), m, here(), dist=Store.PACK), "drops dist"),
        (lambda t, r, m: vf.store_align(t.words, r(F32), m, [0, 64], post_update=True), "by row and column"),
        (lambda t, r, m: vf.store_align(t.words, r(F32), r(F32), m, dist=Store.INTLV, post_update=False), "is False"),
        (lambda t, r, m: vf.store_align(t.bytes, r(FP4), m, data_copy_mode=BLOCKS), "by blocks of DT_FP4E2M1"),
        (lambda t, r, m: vf.store_unalign(t.bytes, r(FP4), vf.unalign_reg_for_store(), 32), "of DT_FP4E2M1"),
    ],
)
def test_named_at_its_line(statement, message):
    (finding,) = warnings_at(statement)
    assert message in finding.message
    assert "lambda t, r, m" in source_of(finding.lines[0])


@pytest.mark.parametrize(
    "statement",
    [
        lambda t, r, m: vf.muls(r(F32), 2.0, m),
        lambda t, r, m: vf.adds(r(F32), 2, m),
        lambda t, r, m: vf.lt(r(I64), 1, m),
        lambda t, r, m: vf.shift_left(r(U32), vf.bit_cast(r(U32), dtype=I32), m),
        lambda t, r, m: vf.reduce_sum(r(I16), m, datablock=True, dtype=I32),
        lambda t, r, m: vf.create_mask(dtype=I64),
        lambda t, r, m: vf.update_mask(8, dtype=U8),
        lambda t, r, m: vf.astype(r(F32), m, dtype=FP8, layout=Layout.THREE),
        lambda t, r, m: vf.gather(r(F32), r(I32)),
        lambda t, r, m: vf.store_align(t.bytes, vf.gather(t.bytes, r(U16), m), m, dist=Store.NORM_B16),
        lambda t, r, m: vf.load_align(t.words, here(), dist=Load.BRC_B32),
        lambda t, r, m: vf.load_align(t.longs + 32, 0),
        lambda t, r, m: vf.load(t.words, dtype=U32),
        lambda t, r, m: vf.store_align(t.words, r(F32), m, here(), dist=Store.NORM),
    ],
)
def test_portable(statement):
    assert not warnings_at(statement)


def test_a_typed_integer_is_a_portable_factor_and_gives_a_register_its_type():
    @pl.vector_function
    def body(tile):
        every = vf.create_mask()
        seven = vf.full(pl.const(7, pl.DT_INT32))
        product = vf.muls(seven, pl.const(3, pl.DT_INT32), every)
        vf.store_align(tile, product, every)

    out = junk(64, np.int32)
    assert not on_tiles(body, out).findings
    np.testing.assert_array_equal(out, 21)


def test_an_address_register_keeps_its_index_and_says_that_the_compiler_drops_it():
    @pl.vector_function
    def body(src, dst):
        every = vf.create_mask()
        for i in pl.range(2):
            ahead = vf.create_addr_reg(i + 1, 64)
            r = vf.load_align(src, ahead)
            vf.store_align(dst, r, every, i * 64)

    x, out = np.arange(192, dtype=np.float32), junk(128, np.float32)
    (finding,) = warnings_of(body, x, out)
    np.testing.assert_array_equal(out, x[64:])
    assert "i + 1" in source_of(finding.lines[0])


@pytest.mark.parametrize(
    "indices, is_portable",
    [
        (lambda i, j: (i, 128, j, 64), True),
        (lambda i, j: (j, 64), True),
        (lambda i, j: (i, 64), True),
        (lambda i, j: (j, 64, i, 128), False),
        (lambda i, j: (2 * i + j, 64), False),
        (lambda i, j: (0, 64), False),
    ],
)
def test_indices_must_be_the_counters_of_the_loops_in_order(indices, is_portable):
    @pl.vector_function
    def body(tile):
        for _ in pl.range(3):
            pass
        for i in pl.range(2):
            for j in pl.range(2):
                vf.create_addr_reg(*indices(i, j))

    assert (not warnings_of(body, junk(64, np.float32))) == is_portable


def test_the_fifth_alignment_register_is_one_too_many_and_a_loop_adds_none():
    @pl.vector_function
    def body(tile):
        for _ in pl.range(6):
            vf.load_unalign_init()
        vf.unalign_reg_for_store()
        vf.load(tile + 1)
        vf.load(tile + 2)
        vf.load(tile + 3)
        vf.load(tile + 4)

    (finding,) = warnings_of(body, junk(128, np.float32))
    assert source_of(finding.lines[0]) == "vf.load(tile + 4)"


def test_the_ninth_address_register_is_one_too_many():
    @pl.vector_function
    def body(tile):
        vf.create_addr_reg(0, 1)
        vf.create_addr_reg(0, 2)
        vf.create_addr_reg(0, 3)
        vf.create_addr_reg(0, 4)
        vf.create_addr_reg(0, 5)
        vf.create_addr_reg(0, 6)
        vf.create_addr_reg(0, 7)
        vf.create_addr_reg(0, 8)
        vf.create_addr_reg(0, 9)

    (finding,) = warnings_of(body, junk(64, np.float32))
    assert source_of(finding.lines[0]) == "vf.create_addr_reg(0, 9)"


def test_a_post_updating_load_of_two_registers_moves_the_tile_for_the_compiler():
    @pl.vector_function
    def body(tile):
        vf.load_align(tile, 128, dist=Load.DINTLV_B32, post_update=True)
        vf.load_align(tile, 0)

    (finding,) = warnings_of(body, junk(256, np.float32))
    assert source_of(finding.lines[0]) == "vf.load_align(tile, 0)"


def test_a_64_bit_mask_has_the_lanes_of_the_manual():
    @pl.vector_function
    def body(src, dst):
        first = vf.update_mask(8, dtype=I64)
        r = vf.load_align(src, 0)
        vf.store_align(dst, r, first)

    x, out = np.arange(1, 33), np.zeros(32, np.int64)
    assert len(warnings_of(body, x, out)) == 1
    np.testing.assert_array_equal(out, np.where(x <= 8, x, 0))


def test_a_store_by_address_register_packs_as_the_manual_says():
    @pl.vector_function
    def body(src, dst):
        every, place = vf.create_mask(), vf.create_addr_reg(0, 64)
        r = vf.load_align(src, 0)
        vf.store_align(dst, r, every, place, dist=Store.PACK)

    x, out = np.arange(64, dtype=np.uint32), np.zeros(128, np.uint16)
    assert len(warnings_of(body, x, out)) == 1
    np.testing.assert_array_equal(out, np.r_[x, np.zeros(64)])


@pytest.mark.parametrize("count, written, warnings", [(0, 0, 0), (3, 8, 1), (8, 8, 0), (61, 64, 1), (64, 64, 0)])
def test_a_store_by_blocks_is_named_if_its_mask_splits_a_block(count, written, warnings):
    @pl.vector_function
    def body(src, dst):
        first = vf.update_mask(count, dtype=F32)
        r = vf.load_align(src, 0)
        vf.store_align(dst, r, first, 1, data_copy_mode=BLOCKS)

    x, out = np.ones(64, np.float32), np.zeros(64, np.float32)
    assert len(warnings_of(body, x, out)) == warnings
    np.testing.assert_array_equal(out, np.arange(64) < written)


def test_a_scalar_is_compared_in_the_type_of_the_register_whatever_cmp_dtype_says():
    @pl.vector_function
    def body(tile):
        every = vf.create_mask()
        r = vf.load_align(tile, 0)
        negative = vf.lt(r, 0.0, every, cmp_dtype=U32)
        r = vf.neg(r, negative)
        vf.store_align(tile, r, every)

    x = np.arange(-32, 32, dtype=np.float32)
    (finding,) = on_tiles(body, x).findings
    assert finding.message.startswith("cmp_dtype has no effect")
    np.testing.assert_array_equal(x, np.maximum(np.arange(32, -32, -1), 0))


def test_ascend_c_gets_no_warning():
    @asc.simd_vf
    def body(tile):
        r, (first, _) = asc.Reg.RegTensor(I64), asc.Reg.UpdateMask(I64, 8)
        asc.Reg.LoadAlign(r, tile)
        asc.Reg.Adds(r, r, 2, first)
        asc.Reg.StoreAlign(tile, r, first)

    x = np.zeros(32, np.int64)
    assert not on_tiles(body, x).findings
    assert x.sum() == 16
