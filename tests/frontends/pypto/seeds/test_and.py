import numpy as np
import pytest
from harness import DTYPES, junk, on_tiles, random_array, refused

from hwmodel import asc, pl, vf

Reg = asc.Reg
TYPES = [np.bool_, np.uint8, np.int8, np.uint16, np.int16, np.uint32, np.int32, np.uint64, np.int64]


@pytest.mark.parametrize("dtype", TYPES)
def test_registers_in_a_loop_with_a_tail(dtype):
    lanes = 256 // np.dtype(dtype).itemsize
    total = 2 * lanes + 5

    @asc.simd_vf
    def body(out, first, second):
        a, b, both, left = Reg.RegTensor(out.dtype), Reg.RegTensor(out.dtype), Reg.RegTensor(out.dtype), total
        for repeat in range(3):
            mask, left = Reg.UpdateMask(out.dtype, left)
            Reg.LoadAlign(a, first + repeat * lanes)
            Reg.LoadAlign(b, second + repeat * lanes)
            Reg.And(both, a, b, mask)
            Reg.StoreAlign(out + repeat * lanes, both, mask)

    rng = np.random.default_rng(1)
    out, first, second = (
        junk(3 * lanes, dtype),
        random_array(rng, 3 * lanes, dtype),
        random_array(rng, 3 * lanes, dtype),
    )
    on_tiles(body, out, first, second)
    np.testing.assert_array_equal(out, np.r_[(first & second)[:total], junk(lanes - 5, dtype)])


def test_none_and_all_is_a_mask_that_zeroes_the_first_count_outputs():
    @asc.simd_vf
    def body(out, source):
        value, both, left = Reg.RegTensor(pl.DT_INT32), Reg.MaskReg(), 100
        none, every = (
            Reg.CreateMask(pl.DT_INT32, Reg.MaskPattern.ALLF),
            Reg.CreateMask(pl.DT_INT32, Reg.MaskPattern.ALL),
        )
        for start in range(0, 128, 64):
            mask, left = Reg.UpdateMask(pl.DT_INT32, left)
            Reg.LoadAlign(value, source + start)
            Reg.And(both, none, every, mask)
            Reg.Adds(value, value, 0, both)
            Reg.StoreAlign(out + start, value, mask)

    out = junk(128, np.int32)
    on_tiles(body, out, np.arange(1, 129, dtype=np.int32))
    np.testing.assert_array_equal(out, np.r_[np.zeros(100), junk(28, np.int32)])


@asc.simd_vf
def masked_with_asc(out, first, second, mask_bits):
    a, b, mask = Reg.RegTensor(out.dtype), Reg.RegTensor(out.dtype), Reg.MaskReg()
    Reg.LoadAlign(a, first)
    Reg.LoadAlign(b, second)
    Reg.LoadAlign(mask, mask_bits)
    Reg.And(a, a, b, mask, mode=Reg.MaskMergeMode.ZEROING)
    Reg.StoreAlign(out, a, Reg.CreateMask(out.dtype))


@pl.vector_function
def masked_with_pl(out, first, second, mask_bits):
    mask = vf.create_mask()
    mask = vf.load_align(mask_bits, 0)
    a = vf.load_align(first, 0)
    b = vf.load_align(second, 0)
    a = vf.and_(a, b, mask)
    vf.store_align(out, a, vf.create_mask(dtype=out.dtype))


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("body", [masked_with_asc, masked_with_pl])
def test_a_lane_follows_the_bit_for_its_first_byte(dtype, body):
    rng, size = np.random.default_rng(2), np.dtype(dtype).itemsize
    first, second = random_array(rng, (2, 256 // size), dtype)
    out, packed = junk(256 // size, dtype), rng.integers(0, 256, 32, np.uint8)
    on_tiles(body, out, first, second, packed)
    np.testing.assert_array_equal(out, np.where(np.unpackbits(packed, bitorder="little")[::size], first & second, 0))


def test_masks_combine_all_256_bits():
    @asc.simd_vf
    def body(out, masks):
        a, b, c, both = Reg.MaskReg(), Reg.MaskReg(), Reg.MaskReg(), Reg.MaskReg()
        Reg.LoadAlign(a, masks)
        Reg.LoadAlign(b, masks + 32)
        Reg.LoadAlign(c, masks + 64)
        Reg.And(both, a, b, c)
        Reg.StoreAlign(out, both)

    out, masks = junk(32, np.uint8), np.random.default_rng(3).integers(0, 256, (3, 32), np.uint8)
    on_tiles(body, out, masks)
    np.testing.assert_array_equal(out, masks[0] & masks[1] & masks[2])


def enabled(pattern, lanes):
    fixed = {"ALL": range(lanes), "ALLF": [], "H": range(lanes // 2), "Q": range(lanes // 4)}
    fixed |= {"M3": range(0, lanes, 3), "M4": range(0, lanes, 4)}
    return list(fixed[pattern] if pattern in fixed else range(min(lanes, int(pattern[2:]))))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.uint32, np.uint64])
def test_every_pattern(dtype):
    names = ["ALL", "ALLF", "M3", "M4", "H", "Q", *(f"VL{n}" for n in (1, 2, 3, 4, 8, 16, 32, 64, 128))]
    assert Reg.MaskPattern is pl.MaskPattern and sorted(names) == sorted(Reg.MaskPattern.__members__)
    kind, size = DTYPES[np.dtype(dtype)], np.dtype(dtype).itemsize

    @asc.simd_vf
    def body(out):
        for row in range(len(names)):
            Reg.StoreAlign(out + 32 * row, Reg.CreateMask(kind, Reg.MaskPattern[names[row]]))

    out = junk((len(names), 32), np.uint8)
    on_tiles(body, out)
    for name, packed in zip(names, out, strict=True):
        found = np.flatnonzero(np.unpackbits(packed, bitorder="little")).tolist()
        assert found == [size * lane for lane in enabled(name, 256 // size)], name


@pytest.mark.parametrize(
    ("types", "mode", "message"),
    [
        ([pl.DT_INT32] * 3, Reg.MaskMergeMode.MERGING, "And does not support MERGING"),
        ([pl.DT_FP32] * 3, Reg.MaskMergeMode.ZEROING, "is DT_FP32, but must be one of DT_BOOL"),
        ([pl.DT_INT32, pl.DT_INT32, pl.DT_INT16], Reg.MaskMergeMode.ZEROING, "is DT_INT16, but must be DT_INT32"),
    ],
)
def test_what_does_not_compile_is_refused(types, mode, message):
    @asc.simd_vf
    def body():
        Reg.And(*map(Reg.RegTensor, types), Reg.CreateMask(pl.DT_INT32), mode=mode)

    with refused("invalid-argument", message, at="Reg.And"):
        on_tiles(lambda _: body(), np.zeros(8, np.int32))


def test_a_misaligned_load_is_refused():
    @asc.simd_vf
    def body(data):
        Reg.LoadAlign(Reg.RegTensor(pl.DT_INT32), data + 1)

    with refused("misaligned", "at byte 4 .* aligned to 32 B", at="Reg.LoadAlign"):
        on_tiles(body, np.zeros(128, np.int32))
