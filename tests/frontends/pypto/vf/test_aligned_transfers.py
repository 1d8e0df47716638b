"""load_align and store_align against NumPy."""

import numpy as np
import pytest
from harness import DTYPES, junk, on_tiles, random_array, refused, source_of

from hwmodel import pl, vf

Load, Store, BLOCKS = pl.LoadDist, pl.StoreDist, pl.DataCopyMode.DATA_BLOCK_COPY
U8, U16, U32, U64 = np.uint8, np.uint16, np.uint32, np.uint64


def data(shape, dtype):
    return random_array(np.random.default_rng(0), shape, dtype)


def packed(bits):
    return np.packbits(bits, bitorder="little")


def spaced(values, factor):
    return np.stack([values, *[np.zeros_like(values)] * (factor - 1)], 1).ravel()


# For each family: its generic name's lane types, and the register from the elements at the address.
SPREADS = {
    "NORM": ((U8, U16, U32, U64), lambda x, n: x[:n]),
    "BRC": ((U8, U16, U32, U64), lambda x, n: np.full(n, x[0])),
    "US": ((U8, U16), lambda x, n: x[np.arange(n) // 2]),
    "DS": ((U8, U16), lambda x, n: x[: 2 * n : 2]),
    "UNPK": ((U8, U16, U32), lambda x, n: spaced(x[: n // 2], 2)),
    "UNPK4": ((U8,), lambda x, n: spaced(x[: n // 4], 4)),
    "BLK": ((U8, U32), lambda x, n: x[np.arange(n) % (n // 8)]),
    "E2B": ((U16, U32), lambda x, n: x[np.arange(n) // (n // 8)]),
}


def loaded(source, offset, dist):
    @pl.vector_function
    def body(src, dst):
        every = vf.create_mask(dtype=pl.DT_UINT8)
        r = vf.load_align(src, offset, dist=dist)
        vf.store_align(dst, r, every)

    out = junk(256 // source.itemsize, source.dtype)
    on_tiles(body, source, out)
    return out


@pytest.mark.parametrize("family, dtype", [(name, dtype) for name, (dtypes, _) in SPREADS.items() for dtype in dtypes])
def test_a_generic_distribution_follows_the_type(family, dtype):
    x = data(1024, dtype)
    out = loaded(x, 32, Load[family])
    np.testing.assert_array_equal(out, SPREADS[family][1](x[32:], len(out)))


@pytest.mark.parametrize("dist", [each for each in Load if "_B" in each.name and "DINTLV" not in each.name])
def test_a_sized_distribution_overrides_the_type(dist):
    family, bits = dist.name.split("_B")
    x, lane = data(256, U32), f"u{int(bits) // 8}"
    out = loaded(x, 8, dist).view(lane)
    np.testing.assert_array_equal(out, SPREADS[family][1](x[8:].view(lane), len(out)))


def test_small_loads_need_only_their_own_alignment():
    x = data(256, U16)
    np.testing.assert_array_equal(loaded(x, 3, Load.BRC), np.full(128, x[3]))
    np.testing.assert_array_equal(loaded(x, 8, Load.E2B), x[8:16].repeat(16))


@pytest.mark.parametrize("dtype", [U8, U16, U32])
def test_two_registers_take_even_and_odd_elements_and_go_back(dtype):
    @pl.vector_function
    def body(src, apart, swapped):
        every, none = vf.create_mask(dtype=src.dtype), vf.create_mask(pl.MaskPattern.ALLF)
        even, odd = vf.load_align(src, 32, dist=Load[f"DINTLV_B{src.dtype.bits}"])
        vf.store_align(apart, even, every)
        vf.store_align(apart, odd, every, [1, 0])
        even, odd = vf.load_align(src, 0)
        vf.store_align(swapped, odd, even, none, dist=Store.INTLV)

    n = 256 // np.dtype(dtype).itemsize
    x, apart, swapped = data(3 * n, dtype), junk((2, n), dtype), junk((n, 2), dtype)
    on_tiles(body, x, apart, swapped)
    np.testing.assert_array_equal(apart, x[32 : 32 + 2 * n].reshape(n, 2).T)
    np.testing.assert_array_equal(swapped, x[: 2 * n].reshape(n, 2)[:, ::-1])


@pytest.mark.parametrize(
    "dist, dtype, lane, kept",
    [
        *[(Store.NORM, dtype, dtype, dtype) for dtype in (U8, U16, U32, U64)],
        (Store.NORM_B16, U32, U16, U16),
        (Store.PACK, U8, U16, U8),
        (Store.PACK, U16, U16, U8),
        (Store.PACK, U32, U32, U16),
        (Store.PACK, U64, U64, U32),
        (Store.PACK4, U32, U32, U8),
    ],
)
@pytest.mark.parametrize("count", [None, 5])
def test_a_store_leaves_inactive_lanes_alone(dist, dtype, lane, kept, count):
    @pl.vector_function
    def body(src, bits, dst):
        mask = vf.update_mask(0 if count is None else count, DTYPES[np.dtype(lane)])
        if count is None:
            mask = vf.load_align(bits)
        r = vf.load_align(src)
        vf.store_align(dst, r, mask, dist=dist)

    x, bits, out = data(256, U8), data(256, bool), junk(256, U8)
    on_tiles(body, x.view(dtype), packed(bits), out)
    lanes, expected = x.view(lane), junk(256, U8).view(kept)
    active = bits[:: lanes.itemsize] if count is None else np.arange(len(lanes)) < count
    expected[: len(lanes)][active] = lanes.astype(kept)[active]
    np.testing.assert_array_equal(out.view(kept), expected)


@pytest.mark.parametrize("dtype", [U8, U16, U32])
def test_the_first_element_is_stored_whatever_the_mask(dtype):
    @pl.vector_function
    def body(src, dst):
        none = vf.create_mask(pl.MaskPattern.ALLF)
        r = vf.load_align(src)
        vf.store_align(dst, r, none, 3, dist=Store.FIRST_ELEMENT)

    x, out, expected = data(256, dtype), junk(8, dtype), junk(8, dtype)
    on_tiles(body, x, out)
    expected[3] = x[0]
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize(
    "dist, pick", [(Load.NORM, np.arange(256)), (Load.US, np.arange(256) // 2), (Load.DS, np.arange(256) * 2)]
)
def test_masks_load_from_an_offset_in_bytes_and_store(dist, pick):
    @pl.vector_function
    def body(src, dst):
        mask = vf.create_mask()
        mask = vf.load_align(src, 32, dist=dist)
        vf.store_align(dst, mask, 32, post_update=True)
        vf.store_align(dst, mask, 16, dist=Store.PACK, post_update=True)

    bits, out = data(1024, bool), junk(16, U32)
    on_tiles(body, packed(bits).view(U32), out)
    mask = bits[256:][pick]
    np.testing.assert_array_equal(out.view(U8), np.r_[packed(mask), packed(mask[::2]), junk(16, U8)])


@pytest.mark.parametrize("stride", [0, 1, 3])
@pytest.mark.parametrize("count", [None, 0, 17, 64])
def test_a_block_moves_whole_if_any_of_its_mask_bits_is_on(stride, count):
    @pl.vector_function
    def body(src, bits, gathered, spread):
        every, mask = vf.create_mask(), vf.update_mask(0 if count is None else count)
        if count is None:
            mask = vf.load_align(bits)
        r = vf.load_align(src, mask, data_copy_mode=BLOCKS, block_stride=stride)
        vf.store_align(gathered, r, every)
        r = vf.load_align(src)
        vf.store_align(spread, r, mask, stride, data_copy_mode=BLOCKS)

    x, gathered, spread, expected = data((24, 8), U32), junk((8, 8), U32), junk((24, 8), U32), junk((24, 8), U32)
    on_tiles(body, x, packed(np.isin(np.arange(256), [33, 127, 224])), gathered, spread)
    active = np.isin(np.arange(8), [1, 3, 7]) if count is None else np.arange(8) * 8 < count
    np.testing.assert_array_equal(gathered, x[np.arange(8) * stride] * active[:, None])
    for block in np.flatnonzero(active):
        expected[block * stride] = x[block]
    np.testing.assert_array_equal(spread, expected)


def test_an_inactive_block_may_lie_outside_ub():
    @pl.vector_function
    def body(src, dst, count):
        mask = vf.update_mask(count)
        r = vf.load_align(src, mask, data_copy_mode=BLOCKS, block_stride=60000)
        vf.store_align(dst, r, mask, data_copy_mode=BLOCKS, block_stride=60000)

    x, out = data(8, U32), junk(8, U32)
    on_tiles(lambda src, dst: body(src, dst, 8), x, out)
    np.testing.assert_array_equal(out, x)
    with refused("out-of-bounds", "outside UB", at="vf.load_align"):
        on_tiles(lambda src, dst: body(src, dst, 9), x, out)


def test_post_updated_block_stores_turn_rows_into_fractals_and_loads_turn_them_back():
    @pl.vector_function
    def body(src, nz, back):
        every = vf.create_mask(dtype=pl.DT_FP16)
        for _ in pl.range(4):
            r = vf.load_align(src, 128, post_update=True)
            vf.store_align(nz, r, every, block_stride=4, repeat_stride=1, data_copy_mode=BLOCKS, post_update=True)
        vf.mem_bar()
        for row in pl.range(4):
            r = vf.load_align(nz + 0, every, block_stride=4, repeat_stride=1, data_copy_mode=BLOCKS, post_update=True)
            vf.store_align(back, r, every, [row, 0])

    x, nz, back = data((4, 128), np.float16), junk((32, 16), np.float16), junk((4, 128), np.float16)
    assert not on_tiles(body, x, nz, back).findings
    np.testing.assert_array_equal(nz.reshape(8, 4, 16), x.reshape(4, 8, 16).transpose(1, 0, 2))
    np.testing.assert_array_equal(back, x)


def test_a_cursor_lasts_for_the_outermost_call_and_leaves_the_tile_in_place():
    @pl.vector_function
    def copy_next(src, dst, every):
        r = vf.load_align(src, 64, post_update=True)
        vf.store_align(dst, r, every, 64, post_update=True)

    @pl.vector_function
    def body(src, dst):
        every = vf.create_mask()
        copy_next(src, dst, every)
        copy_next(src, dst, every)
        r = vf.load_align(src)
        vf.store_align(dst, r, every, 128)

    x, first, second = data((2, 64), U32), junk((3, 64), U32), junk((3, 64), U32)
    on_tiles(lambda src, a, b: (body(src, a), body(src, b)), x, first, second)
    np.testing.assert_array_equal([first, second], [x[[0, 1, 0]]] * 2)


def test_an_address_register_adds_up_its_axes():
    @pl.vector_function
    def body(src, dst):
        every = vf.create_mask(dtype=pl.DT_UINT16)
        for i in pl.range(2):
            for j in pl.range(3):
                there = vf.create_addr_reg(i, 3 * 128, j, 128, dtype=pl.DT_UINT16)
                back = vf.create_addr_reg(i, 64, j, 2 * 64)
                r = vf.load_align(src, there)
                vf.store_align(dst, r, every, back)

    x, out = data((6, 128), U16), junk((6, 128), U16)
    on_tiles(body, x, out)
    np.testing.assert_array_equal(out, x[[0, 3, 1, 4, 2, 5]])


def test_a_barrier_costs_time_and_every_kind_has_one():
    def cycles(mode):
        @pl.vector_function
        def body(tile):
            every = vf.create_mask()
            for _ in pl.range(8):
                r = vf.load_align(tile)
                vf.store_align(tile, r, every, 64)
                if mode:
                    vf.mem_bar(mode=mode)

        return on_tiles(body, data(128, U32)).cycles

    assert len(pl.MemBarMode) == 12
    assert min(map(cycles, pl.MemBarMode)) > cycles(None)


def test_blocks_in_one_bank_take_longer_to_store():
    def cycles(stride):
        @pl.vector_function
        def body(tile):
            every = vf.create_mask()
            r = vf.load_align(tile)
            for _ in pl.range(32):
                vf.store_align(tile, r, every, stride, 1, data_copy_mode=BLOCKS, post_update=True)

        return on_tiles(body, data(64, U32)).cycles

    assert cycles(64) > cycles(65) + 100


def with_operands(statement):
    @pl.vector_function
    def body(tile):
        mask = vf.create_mask()
        r = vf.load_align(tile)
        statement(tile, r, mask)

    return on_tiles(body, data(256, U32))


def wide(tile):
    return vf.load_align(tile, dtype=pl.DT_INT64)


@pytest.mark.parametrize(
    "statement, message",
    [
        (lambda t, r, m: vf.load_align(t, 4), "aligned to 32 B"),
        (lambda t, r, m: vf.load_align(t, 4, dist=Load.E2B), "aligned to 32 B"),
        (lambda t, r, m: vf.store_align(t, r, m, 4, dist=Store.PACK4), "aligned to 32 B"),
        (lambda t, r, m: vf.store_align(t + 2, m, dist=Store.PACK), "aligned to 16 B"),
        (lambda t, r, m: vf.store_align(t + 1, r, m, data_copy_mode=BLOCKS), "aligned to 32 B"),
    ],
)
def test_misaligned_accesses(statement, message):
    with refused("misaligned", message, at="lambda t, r, m"):
        with_operands(statement)


@pytest.mark.parametrize(
    "statement, message",
    [
        (lambda t, r, m: vf.load_align(r), "must be a tile in Vec"),
        (lambda t, r, m: vf.load_align(t, 1.5), "must be an integer"),
        (lambda t, r, m: vf.load_align(t, [0, 0, 0]), "list of 2 integers"),
        (lambda t, r, m: vf.load_align(t, 0, dist=Store.NORM), "must be a LoadDist"),
        (lambda t, r, m: vf.load_align(t, 0, data_copy_mode=BLOCKS), "must be a mask"),
        (lambda t, r, m: vf.load_align(t, m, data_copy_mode=BLOCKS, block_stride=-1), "from 0 to 65535"),
        (lambda t, r, m: vf.load_align(t, 0, dist=Load.DINTLV_B8, block_stride=1), "takes no block_stride"),
        (lambda t, r, m: vf.store_align(t, r), "must be a mask"),
        (lambda t, r, m: vf.store_align(t, r, m, 0, 0), "takes preg, offset, but is given 3"),
        (lambda t, r, m: vf.store_align(t, r, m, dist=Store.INTLV), "must be a vector register"),
        (lambda t, r, m: vf.store_align(t, r, r, m, dist=Store.INTLV, post_update=True), "takes no post_update"),
        (lambda t, r, m: vf.store_align(t, r, m, 1, block_stride=1, data_copy_mode=BLOCKS), "both by position"),
        (lambda t, r, m: vf.store_align(t, wide(t), m, data_copy_mode=BLOCKS), "up to 32 bits"),
        (lambda t, r, m: vf.store_align(t, wide(t), m, dist=Store.PACK4), "must be NORM or PACK"),
        (lambda t, r, m: vf.store_align(t, m, dist=Store.PACK4), "must be NORM or PACK"),
        (lambda t, r, m: vf.store_align(t, m, 32), "only with post_update"),
        (lambda t, r, m: vf.store_align(t, m, data_copy_mode=BLOCKS), "takes no data_copy_mode"),
        (lambda t, r, m: vf.create_addr_reg(0, 64, 1), "stride1 must be an integer"),
        (lambda t, r, m: vf.mem_bar("VST_VLD"), "must be a MemBarMode"),
    ],
)
def test_bad_arguments(statement, message):
    with refused("invalid-argument", message, at="lambda t, r, m"):
        with_operands(statement)


def test_the_names_assigned_must_suit_the_distribution():
    @pl.vector_function
    def body(tile, case):
        mask = vf.create_mask()
        if case == 0:
            _one = vf.load_align(tile, 0, dist=Load.DINTLV_B32)
        elif case == 1:
            _first, _second = vf.load_align(tile, 0, dist=Load.BRC)
        mask = vf.load_align(tile, 0, dist=Load.BRC)
        vf.store_align(tile, mask)

    for case, message in enumerate(["gives two registers", "gives one register", "must be NORM or US or DS"]):
        with refused("invalid-argument", message, at="vf.load_align"):
            on_tiles(lambda tile, case=case: body(tile, case), data(128, U32))


@pytest.mark.parametrize(
    "statement, name",
    [
        (lambda t, r, m: vf.load_align(t, 0, block_stride=2), "block_stride"),
        (lambda t, r, m: vf.load_align(t, m, dist=Load.BRC, data_copy_mode=BLOCKS), "dist=LoadDist.BRC"),
        (lambda t, r, m: vf.load_align(t, vf.create_addr_reg(0, 0), post_update=True), "post_update"),
        (lambda t, r, m: vf.store_align(t, r, m, 1, 1, data_copy_mode=BLOCKS), "repeat_stride"),
        (lambda t, r, m: vf.store_align(t, m, m), "a further mask"),
        (lambda t, r, m: vf.load(t, count=3), "count"),
        (lambda t, r, m: vf.store(t, r, repeat_stride=3), "repeat_stride"),
    ],
)
def test_an_argument_that_the_compiler_drops_is_reported(statement, name):
    (finding,) = with_operands(statement).findings
    assert finding.message.startswith(f"{name} has no effect")
    assert "lambda t, r, m" in source_of(finding.lines[0])
