"""Stores whose addresses depend on data, and the AR and MASK registers."""

import numpy as np
import pytest
from harness import in_section, junk, on_tiles, random_array, refused

import hwmodel
from hwmodel import pl, vf

COUNTED, UNCOUNTED = pl.SqueezeMode.STORE_REG, pl.SqueezeMode.NO_STORE_REG


def data(shape, dtype):
    return random_array(np.random.default_rng(0), shape, dtype)


@pl.vector_function
def scatter(dst, src, index, bits):
    mask = vf.create_mask()
    mask = vf.load_align(bits)
    values = vf.load_align(src)
    places = vf.load_align(index)
    vf.scatter(dst, values, places, mask)


def every_bit():
    return np.full(32, 255, np.uint8)


@pytest.mark.parametrize(
    "dtype, index_type",
    [("i1", "u2"), ("f2", "u2"), ("f4", "u4"), ("i8", "u4"), ("u8", "u8")],
)
def test_scatter_stores_the_active_lanes(dtype, index_type):
    size, index_size = np.dtype(dtype).itemsize, np.dtype(index_type).itemsize
    lanes = 256 // max(size, index_size)
    x, bits, out, expected = data(256 // size, dtype), data(256, bool), junk(300, dtype), junk(300, dtype)
    index, active = (
        np.random.default_rng(1).permutation(300)[: 256 // index_size].astype(index_type),
        bits[:: 256 // lanes],
    )
    index[:lanes][~active] = np.iinfo(index_type).max
    on_tiles(scatter, out, x, index, np.packbits(bits, bitorder="little"))
    expected[index[:lanes][active]] = x[:: len(x) // lanes][active]
    np.testing.assert_array_equal(out, expected)


def test_scatter_refuses_bad_indices():
    x = data(64, "f4")
    with refused("invalid-argument", "index of a scatter of .*, but must be .*(?i:uint16)", at="vf.scatter"):
        on_tiles(scatter, junk(64, "f2"), x.view("f2"), np.zeros(64, "u4"), every_bit())
    with refused("out-of-bounds", r"lane 1 \(index 100000\)", at="vf.scatter"):
        on_tiles(scatter, junk(64, "f4"), x, np.arange(64, dtype="u4") * 100000, every_bit())
    with refused("misaligned", "aligned to 32 B", at="vf.scatter"):
        on_tiles(lambda dst, *rest: scatter(dst + 1, *rest), junk(64, "f4"), x, np.zeros(64, "u4"), every_bit())


def test_a_scatter_into_one_bank_is_slower():
    def cycles(step):
        return on_tiles(scatter, junk(2048, "f4"), data(64, "f4"), np.arange(64, dtype="u4") * step, every_bit()).cycles

    assert cycles(32) > cycles(1)


@pytest.mark.parametrize("dtype", ["i1", "f2", "i4"])
def test_squeeze_moves_the_active_lanes_to_the_front(dtype):
    @pl.vector_function
    def body(src, dst):
        every = vf.create_mask(dtype=src.dtype)
        for row in pl.range(3):
            r = vf.load_align(src, [row, 0])
            positive = vf.gt(r, 0, every)
            r = vf.squeeze(r, positive, gather_mode=UNCOUNTED)
            vf.store_align(dst, r, every, [row, 0])

    shape, counts = (3, 256 // np.dtype(dtype).itemsize), []
    x, out = data(shape, dtype), junk(shape, dtype)
    on_tiles(lambda src, dst: (body(src, dst), counts.append(pl.get_spr())), x, out)
    np.testing.assert_array_equal(out, [np.pad(row[row > 0], (0, (row <= 0).sum())) for row in x])
    assert counts == [0]


@pl.vector_function
def append_positive(src, dst, clear):
    every, writing = vf.create_mask(dtype=src.dtype), vf.unalign_reg_for_store()
    if clear:
        vf.clear_spr()
    for row in pl.range(src.shape[0]):
        r = vf.load_align(src, [row, 0])
        positive = vf.gt(r, 0, every)
        r = vf.squeeze(r, positive, gather_mode=COUNTED)
        vf.store_unalign(dst, r, writing, post_update=True)
    vf.store_unalign_post(dst, writing)


@pytest.mark.parametrize("dtype", ["i1", "f2", "f4"])
def test_ar_counts_the_bytes_appended_across_calls_until_it_is_cleared(dtype):
    def body(src, thrice, once):
        for turn in pl.range(3):
            append_positive(src, thrice, turn == 0)
            counts.append(pl.get_spr())
        append_positive(src, once, True)
        counts.append(pl.get_spr())

    x, counts = data((3, 256 // np.dtype(dtype).itemsize), dtype), []
    x[1] = 0
    kept = x[x > 0]
    thrice, once = junk(3 * len(kept) + 1, dtype), junk(len(kept) + 1, dtype)
    assert not on_tiles(body, x, thrice, once).findings
    np.testing.assert_array_equal(thrice, np.r_[kept, kept, kept, junk(1, dtype)])
    np.testing.assert_array_equal(once, np.r_[kept, junk(1, dtype)])
    assert counts == [kept.nbytes * n for n in (1, 2, 3, 1)]


def test_each_core_has_its_own_ar():
    @pl.vector_function
    def count(lanes):
        mask = vf.update_mask(lanes)
        r = vf.full(1.0)
        r = vf.squeeze(r, mask)

    def body():
        count(5)
        count(pl.get_block_idx())
        counts[int(pl.get_block_idx())] = pl.get_spr()

    counts = {}
    in_section("vector", body, blocks=3)
    assert counts == {0: 20, 1: 24, 2: 28}


def test_a_timing_only_launch_cannot_read_ar():
    def body(src, dst):
        append_positive(src, dst, True)
        pl.get_spr()

    with hwmodel.simulate(timing_only=True), refused("invalid-argument", "timing-only", at="pl.get_spr()"):
        on_tiles(body, data((1, 64), "f4"), junk(64, "f4"))


def test_squeezes_must_alternate_with_stores_and_have_a_supported_type():
    @pl.vector_function
    def twice(src):
        every = vf.create_mask()
        r = vf.load_align(src)
        r = vf.squeeze(r, every, COUNTED)
        r = vf.squeeze(r, every, COUNTED)

    (finding,) = on_tiles(twice, data(64, "f4")).findings
    assert "must alternate" in finding.message
    with refused("invalid-argument", "source of squeeze", at="vf.squeeze"):
        on_tiles(twice, data(32, "i8"))


@pl.vector_function
def save_mask(dst, width):
    mask = vf.get_mask_spr(width)
    vf.store_align(dst, mask)


@pytest.mark.parametrize("width, lanes", [(pl.MaskWidth.B32, 64), (pl.MaskWidth.B16, 128)])
def test_a_call_sees_mask_as_it_was_at_issue(width, lanes):
    def body(out):
        save_mask(out, width)
        pl.set_vec_mask(*bits.view(np.int64)[::-1].tolist())
        save_mask(out + 32, width)
        save_mask(out + 64, width)
        pl.reset_mask()
        save_mask(out + 64, width)

    bits, out = data(16, "u1"), junk((3, 32), "u1")
    on_tiles(body, out)
    spread = np.packbits(np.unpackbits(bits, bitorder="little")[:lanes].repeat(256 // lanes), bitorder="little")
    np.testing.assert_array_equal(out, [every_bit(), spread, every_bit()])


def test_tile_operations_do_not_heed_mask():
    def body(src, dst):
        pl.set_mask_count()
        pl.set_vec_mask(0, 3)
        pl.add(dst, src, src)

    x, out = data(64, "f4"), junk(64, "f4")
    on_tiles(body, x, out)
    np.testing.assert_array_equal(out, x + x)


def test_reading_mask_in_count_mode_is_reported():
    def counted(out, back):
        pl.set_mask_count()
        if back:
            pl.set_mask_norm()
        save_mask(out, pl.MaskWidth.B32)

    assert not on_tiles(lambda out: counted(out, True), junk(32, "u1")).findings
    (finding,) = on_tiles(lambda out: counted(out, False), junk(32, "u1")).findings
    assert "count mode" in finding.message


@pytest.mark.parametrize("operation", [lambda: pl.get_spr(), lambda: pl.set_vec_mask(0, 1)])
def test_the_scalar_side_of_special_registers_stays_outside_vector_functions(operation):
    @pl.vector_function
    def body():
        operation()

    with refused("invalid-argument", "inside a vector function", at="lambda: pl."):
        in_section("vector", body)


def test_each_half_of_mask_has_64_bits():
    with refused("invalid-argument", "mask_low is", at="pl.set_vec_mask"):
        in_section("vector", lambda: pl.set_vec_mask(0, 2**64))
