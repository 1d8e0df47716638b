import numpy as np
import pytest
from harness import DTYPES, junk, on_tiles, random_array, refused
from ml_dtypes import bfloat16

from hwmodel import asc, pl, vf

HALVES = [np.int16, np.uint16, np.float16, bfloat16]
WORDS = [np.int32, np.uint32, np.float32]
ELEMENT_FORMS = [
    *[(data, np.uint16) for data in [np.int8, np.uint8, *HALVES]],
    *[(data, np.uint32) for data in [*HALVES, *WORDS, np.int64, np.uint64]],
    *[(data, np.uint64) for data in [np.int64, np.uint64]],
]


def bits(array):
    return array.view(f"u{array.itemsize}")


def random_mask(rng):
    packed = rng.integers(0, 256, 32, np.uint8)
    return packed, np.unpackbits(packed, bitorder="little").astype(bool)


def with_pl(mode):
    @pl.vector_function
    def body(table, indices, mask_bits, out):
        mask = vf.create_mask()
        mask = vf.load_align(mask_bits, 0)
        index = vf.load_align(indices, 0)
        found = vf.gather(table, index, mask, data_copy_mode=mode)
        vf.store_align(out, found, vf.create_mask(dtype=pl.DT_UINT8))

    return body


def with_asc(gather):
    @asc.simd_vf
    def body(table, indices, mask_bits, out):
        index, found, mask = asc.Reg.RegTensor(indices.dtype), asc.Reg.RegTensor(out.dtype), asc.Reg.MaskReg()
        asc.Reg.LoadAlign(mask, mask_bits)
        asc.Reg.LoadAlign(index, indices)
        gather(found, table, index, mask)
        asc.Reg.StoreAlign(out, found, asc.Reg.CreateMask(out.dtype))

    return body


@pytest.mark.parametrize(("data", "index_type"), ELEMENT_FORMS)
def test_elements_by_shuffled_index_under_a_random_mask(data, index_type):
    rng = np.random.default_rng(1)
    table = random_array(rng, 1024, data)
    indices = rng.integers(0, 1024, 256 // np.dtype(index_type).itemsize).astype(index_type)
    packed, mask = random_mask(rng)
    width = max(table.itemsize, indices.itemsize)
    # Widening the unsigned bits is the zero extension, for negative int8 too.
    expected = np.where(mask[::width], bits(table)[indices[: 256 // width]], 0).astype(f"u{width}")
    in_ascend_c = (table.itemsize, indices.itemsize) != (2, 4)
    for body in [with_pl(pl.DataCopyMode.NORM), *[with_asc(asc.Reg.Gather)] * in_ascend_c]:
        out = junk(256 // width, f"u{width}")
        on_tiles(body, table, indices, packed, out)
        np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize("data", [np.int8, np.uint8, *HALVES, *WORDS, np.int64, np.uint64])
@pytest.mark.parametrize("body", [with_pl(pl.DataCopyMode.DATA_BLOCK_LOAD), with_asc(asc.Reg.GatherB)])
def test_blocks_by_byte_offset_under_a_random_mask(data, body):
    rng = np.random.default_rng(2)
    table = random_array(rng, 2048 // np.dtype(data).itemsize, data)
    blocks = rng.permutation(64)[:8]
    offsets = np.r_[32 * blocks, np.full(56, 0xFFFFFFFF)].astype(np.uint32)  # only the first eight count
    packed, mask = random_mask(rng)
    out = junk(256 // table.itemsize, data)
    on_tiles(body, table, offsets, packed, out)
    expected = table.view(np.uint8).reshape(64, 32)[blocks] * mask[:32:4, None]
    np.testing.assert_array_equal(out.view(np.uint8), expected.ravel())


@pl.vector_function
def lanes_with_pl(source, indices, out):
    lanes = vf.load_align(source, 0)
    index = vf.load_align(indices, 0)
    index = vf.gather(lanes, index)
    vf.store_align(out, index, vf.create_mask(dtype=out.dtype))


@asc.simd_vf
def lanes_with_asc(source, indices, out):
    lanes, index = asc.Reg.RegTensor(source.dtype), asc.Reg.RegTensor(indices.dtype)
    asc.Reg.LoadAlign(lanes, source)
    asc.Reg.LoadAlign(index, indices)
    asc.Reg.Gather(lanes, lanes, index)
    asc.Reg.StoreAlign(out, lanes, asc.Reg.CreateMask(out.dtype))


@pytest.mark.parametrize("data", [np.int8, np.uint8, *HALVES, *WORDS])
@pytest.mark.parametrize("body", [lanes_with_pl, lanes_with_asc])
def test_between_registers_the_index_wraps(data, body):
    rng, size = np.random.default_rng(3), np.dtype(data).itemsize
    source, indices, out = (
        random_array(rng, 256 // size, data),
        random_array(rng, 256 // size, f"u{size}"),
        junk(256 // size, data),
    )
    on_tiles(body, source, indices, out)
    np.testing.assert_array_equal(bits(out), bits(source).take(indices, mode="wrap"))


def gather_words(indices, mode=pl.DataCopyMode.NORM, mask=0xFF, table=None):
    out = junk(64, np.uint32)
    table = np.arange(64, dtype=np.uint32) if table is None else table
    on_tiles(with_pl(mode), table, indices, np.full(32, mask, np.uint8), out)
    return out


def test_an_index_past_the_tile_reads_whatever_lies_there():
    assert (gather_words(np.full(64, 64, np.uint32)) == 64).all()  # the indices themselves follow the table


def test_only_an_active_index_outside_ub_faults():
    indices = np.zeros(64, np.uint32)
    indices[5] = 65536
    with refused("out-of-bounds", r"lane 5 \(index 65536\).*inside UB's 262144 B", at="vf.gather"):
        gather_words(indices)
    assert not gather_words(indices, mask=0x01).any()  # even lanes only


def test_a_huge_64_bit_index_does_not_wrap_into_range():
    with refused("out-of-bounds", "lane 0", at="vf.gather"):
        gather_words(np.full(32, 1 << 61, np.uint64), table=np.zeros(32, np.int64))


def test_a_block_offset_must_be_aligned():
    with refused("misaligned", r"index 48\).*aligned to 32 B", at="vf.gather"):
        gather_words(np.full(64, 48, np.uint32), pl.DataCopyMode.DATA_BLOCK_LOAD)


@pytest.mark.parametrize(
    ("data", "index_type"), [(np.float32, np.uint16), (np.int8, np.uint32), (np.float32, np.float32)]
)
def test_an_index_of_the_wrong_type_is_refused(data, index_type):
    with refused(
        "invalid-argument",
        f"index of a gather of {DTYPES[np.dtype(data)]} is {DTYPES[np.dtype(index_type)]}",
        "vf.gather",
    ):
        gather_words(np.zeros(64, index_type), table=np.zeros(64, data))


def test_the_base_must_be_aligned():
    @pl.vector_function
    def body(table):
        index = vf.arange(0, dtype=pl.DT_UINT32)
        index = vf.gather(table + 3, index)

    with refused("misaligned", "at byte 12 .* aligned to 32 B", at="vf.gather"):
        on_tiles(body, np.zeros(128, np.float32))


def test_a_64_bit_index_too_large_to_scale_is_not_misquoted():
    @pl.vector_function
    def look_up(table, indices):
        every = vf.create_mask(dtype=pl.DT_INT64)
        vf.store_align(table, vf.gather(table, vf.load_align(indices, 0), every), every)

    with refused("out-of-bounds", r"lane 0 has an index of 2\^56 or more", at="vf.gather"):
        on_tiles(look_up, np.zeros(32, np.int64), np.full(32, 2**64 - 1, np.uint64))
