"""The tensor interface's copies and products, against NumPy."""

import ml_dtypes
import numpy as np
import pytest
from ascendc_programs import Kernels
from harness import refused

import hwmodel

SOURCE = r"""
#include "tensor_api/tensor.h"
using namespace AscendC::Te;
using ND = NDExtLayoutPtn;
using DN = DNExtLayoutPtn;
using NZ = NZLayoutPtn;
using ZN = ZNLayoutPtn;

// `Width` is as MakeFrameLayout takes it.
template <typename Pattern, typename Width = void, typename T, typename... Sizes>
__aicore__ auto in(T* data, Sizes... sizes) {
    using Trait = std::conditional_t<std::is_void_v<Width>, T, Width>;
    return MakeTensor(MakeMemPtr(data), MakeFrameLayout<Pattern, Trait>(sizes...));
}

template <typename Op, typename... Tensors>
__aicore__ void copy(const Tensors&... tensors) {
    Copy(MakeCopy(Op{}), tensors...);
    AscendC::PipeBarrier<PIPE_ALL>();
}

template <typename Trait = MmadTraitDefault, typename... Tensors>
__aicore__ void multiply(MmadParams params, const Tensors&... tensors) {
    Mmad(MakeMmad(MmadOperation{}, Trait{}).with(params), tensors...);
    AscendC::PipeBarrier<PIPE_ALL>();
}

template <const auto& trait>
struct Chosen {
    using TraitType = std::decay_t<decltype(trait)>;
    static constexpr TraitType value = trait;
};

// It takes 40 x 64 from row 32 and column 64 of `a`, and 64 x 48 from row 64 and column 32 of `b`, in two steps of k.
template <typename T, typename Sum, typename OfA, typename ThenA, typename OfB, typename ThenB>
__global__ __cube__ void product(__gm__ T* a, __gm__ T* b, __gm__ Sum* c) {
    __cbuf__ T a1[64 * 64], b1[64 * 64];
    __ca__ T a0[64 * 64];
    __cb__ T b0[64 * 64];
    __cc__ Sum c0[48 * 48];
    auto left = in<ThenA>(a1, 40, 64);
    auto right = in<ThenB>(b1, 64, 48);
    copy<CopyGM2L1>(left, in<OfA>(a, 128, 128).Slice(MakeCoord(32, 64), MakeShape(40, 64)));
    copy<CopyGM2L1>(right, in<OfB>(b, 128, 128).Slice(MakeCoord(64, 32), MakeShape(64, 48)));
    for (int k = 0; k < 64; k += 32) {
        copy<CopyL12L0A>(in<NZ>(a0, 40, 32), left.Slice(MakeCoord(0, k), MakeShape(40, 32)));
        copy<CopyL12L0B>(in<ZN>(b0, 32, 48), right.Slice(MakeCoord(k, 0), MakeShape(32, 48)));
        multiply({40, 48, 32, 0, k == 0}, in<NZ, _16>(c0, 40, 48), in<NZ>(a0, 40, 32), in<ZN>(b0, 32, 48));
    }
    copy<CopyL0C2GM>(in<ND>(c, 40, 48), in<NZ, _16>(c0, 40, 48));
}

template <typename TensorType>
__aicore__ auto nth(const TensorType& batch, int at) {
    return batch.Slice(MakeCoord(at, MakeCoord(0, 0)), MakeShape(1, MakeShape(999, 999)));
}

// Two products of 24 x 32 x 32 with a bias each. The matrices of `a` lie side by side.
__aicore__ auto biased(__gm__ half* a, __gm__ half* b, __gm__ half* bias) {
    __cbuf__ half a1[2 * 32 * 32], b1[2 * 32 * 32], bias1[2 * 32];
    __ca__ half a0[2 * 32 * 32];
    __cb__ half b0[2 * 32 * 32];
    __biasbuf__ float table[2 * 32];
    __cc__ float c0[2 * 32 * 32];
    auto sideBySide = MakeLayout(MakeShape(2, MakeShape(24, 32)), MakeStride(32, MakeStride(64, _1{})));
    copy<CopyGM2L1>(in<NZ>(a1, 2, 24, 32), MakeTensor(MakeMemPtr(a), sideBySide));
    copy<CopyGM2L1>(in<NZ>(b1, 2, 32, 32), in<ND>(b, 2, 32, 32));
    copy<CopyGM2L1>(in<ND>(bias1, 2, 1, 32), in<ND>(bias, 2, 1, 32));
    auto left = in<NZ>(a0, 2, 24, 32);
    auto right = in<ZN>(b0, 2, 32, 32);
    auto sums = in<NZ, _16>(c0, 2, 24, 32);
    copy<CopyL12L0A>(left, in<NZ>(a1, 2, 24, 32));
    copy<CopyL12L0B>(right, in<NZ>(b1, 2, 32, 32));
    copy<CopyL12BT>(in<ND>(table, 2, 1, 32), in<ND>(bias1, 2, 1, 32));
    for (int at = 0; at < 2; ++at)
        multiply({24, 32, 32, 0, true}, nth(sums, at), nth(left, at), nth(right, at), nth(in<ND>(table, 2, 1, 32), at));
    return sums;
}

constexpr CopyL0C2GMTrait rectified{RoundMode::DEFAULT, true, false}, split{RoundMode::DEFAULT, false, true};

__global__ __cube__ void formats(__gm__ half* a, __gm__ half* b, __gm__ half* bias, __gm__ uint64_t* scales,
                                 __gm__ float* singles, __gm__ half* halves) {
    __cbuf__ uint64_t scales1[2 * 32];
    constexpr int step = 2 * 32 * 32;
    auto sums = biased(a, b, bias);
    copy<CopyGM2L1>(in<ND>(scales1, 2, 32), in<ND>(scales, 2, 32));
    copy<CopyL0C2GM>(in<DNLayoutPtn>(singles, 2, 24, 32), sums);
    Copy(MakeCopy(CopyL0C2GM{}, Chosen<split>{}), in<NZ>(singles + step, 2, 24, 32), sums);
    Copy(MakeCopy(CopyL0C2GM{}, Chosen<rectified>{}).with(FixpipeParams{}), in<NZ>(halves, 2, 24, 32), sums);
    copy<CopyL0C2GM>(in<ND>(halves + step, 2, 24, 32), sums, uint64_t{0x3F000000});
    copy<CopyL0C2GM>(in<ND>(halves + 2 * step, 2, 24, 32), sums, in<ND>(scales1, 1, 32));
    copy<CopyL0C2GM>(in<DN>(halves + 3 * step, 2, 24, 32), sums, in<ND>(scales1, 2, 1, 32));
}

constexpr CopyL0C2UBTrait halved{RoundMode::DEFAULT, false, false, DUAL_DST_SPLIT_M};

__global__ __mix__(1, 2) void handed(__gm__ half* a, __gm__ half* b, __gm__ half* bias, __gm__ float* halves,
                                     __gm__ half* back) {
    __ubuf__ float rows[24 * 32];
    __ubuf__ half fractals[32 * 32];
    __cbuf__ half kept[32 * 32];
    auto second = Squeeze<0>(nth(biased(a, b, bias), 1));
    Copy(MakeCopy(CopyL0C2UB{}, Chosen<halved>{}), in<ND>(rows, 24, 32), second);
    copy<CopyL0C2L1>(in<NZ>(kept, 24, 32), second);
    copy<CopyL12UB>(in<NZ>(fractals, 24, 32), in<NZ>(kept, 24, 32));
    if ASCEND_IS_AIC {
        AscendC::CrossCoreSetFlag<2, PIPE_MTE1>(0);
    } else {
        AscendC::CrossCoreWaitFlag(0);
        const int side = AscendC::GetSubBlockIdx();
        copy<CopyUB2GM>(in<ND>(halves, 24, 32).Slice(MakeCoord(12 * side, 0), MakeShape(12, 32)), in<ND>(rows, 12, 32));
        if (side == 0) copy<CopyUB2GM>(in<NZ>(back, 24, 32), in<NZ>(fractals, 24, 32));
    }
}

// More columns than the Fixpipe buffer has scales for, of a vector that UB provides.
constexpr MmadTrait gemv{0, false, false, false, MmadType::NORMAL};

__global__ __mix__(1, 2) void wide(__gm__ int8_t* a, __gm__ int8_t* b, __gm__ uint64_t* scales, __gm__ half* c) {
    __ubuf__ int8_t row[32];
    __cbuf__ int8_t a1[16 * 32], b1[32 * 560];
    __cbuf__ uint64_t scales1[560];
    __ca__ int8_t a0[16 * 32];
    __cb__ int8_t b0[32 * 560];
    __cc__ int32_t c0[16 * 560];
    copy<CopyGM2UB>(in<ND>(row, 1, 32), in<ND>(a, 1, 32));
    if (AscendC::GetSubBlockIdx() == 0) copy<CopyUB2L1>(in<ND>(a1, 1, 32), in<ND>(row, 1, 32));
    if ASCEND_IS_AIV return AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(0);
    AscendC::CrossCoreWaitFlag(0);
    copy<CopyGM2L1>(in<ZN>(b1, 32, 560), in<ND>(b, 32, 560));
    copy<CopyGM2L1>(in<ND>(scales1, 1, 560), in<ND>(scales, 1, 560));
    copy<CopyL12L0A>(in<NZ>(a0, 1, 32), in<NZ>(a1, 1, 32));
    copy<CopyL12L0B>(in<ZN>(b0, 32, 560), in<ZN>(b1, 32, 560));
    multiply<Chosen<gemv>>({1, 560, 32, 0, true}, in<NZ, _16>(c0, 1, 560), in<NZ>(a0, 1, 32), in<ZN>(b0, 32, 560));
    copy<CopyL0C2GM>(in<ND>(c, 1, 560), in<NZ, _16>(c0, 1, 560), in<ND>(scales1, 1, 560));
}

constexpr MmadTrait scaled{0, false, false, true, MmadType::MX};

template <typename OfA, typename OfB>
__global__ __cube__ void mx(__gm__ fp4x2_e2m1_t* a, __gm__ fp4x2_e2m1_t* b, __gm__ fp8_e8m0_t* sa,
                            __gm__ fp8_e8m0_t* sb, __gm__ float* c) {
    __cbuf__ fp4x2_e2m1_t a1[32 * 64], b1[32 * 64];
    __cbuf__ fp8_e8m0_t sa1[32 * 6], sb1[32 * 6];
    __ca__ fp4x2_e2m1_t unused[512], a0[32 * 64];
    __cb__ fp4x2_e2m1_t b0[32 * 64];
    __cc__ float c0[32 * 32];
    auto sa0 = MakeTensor(MakeMemPtr<Location::L0ScaleA, fp8_e8m0_t>(reinterpret_cast<uint64_t>(a0) / 16),
                          MakeFrameLayout<ZZLayoutPtn, _2>(32, 4));
    auto sb0 = MakeTensor(MakeMemPtr<Location::L0ScaleB, fp8_e8m0_t>(0), MakeFrameLayout<NNLayoutPtn>(4, 32));
    copy<CopyGM2L1>(in<NZ>(a1, 32, 128), in<ND>(a, 32, 128));
    copy<CopyGM2L1>(in<ZN>(b1, 128, 32), in<DN>(b, 128, 32));
    copy<CopyGM2L1>(in<ZZLayoutPtn, _2>(sa1, 32, 6), in<OfA, _2>(sa, 32, 6));
    copy<CopyGM2L1>(in<NNLayoutPtn, _2>(sb1, 6, 32), in<OfB, _2>(sb, 6, 32));
    copy<CopyL12L0A>(in<NZ>(a0, 32, 128), in<NZ>(a1, 32, 128));
    copy<CopyL12L0B>(in<ZN>(b0, 128, 32), in<ZN>(b1, 128, 32));
    copy<CopyL12L0ScaleA>(sa0, in<ZZLayoutPtn, _2>(sa1, 32, 6).Slice(MakeCoord(0, 2), MakeShape(32, 4)));
    copy<CopyL12L0ScaleB>(sb0, in<NNLayoutPtn, _2>(sb1, 6, 32).Slice(MakeCoord(2, 0), MakeShape(4, 32)));
    multiply<Chosen<scaled>>({32, 32, 128, 0, true}, in<NZ, _16>(c0, 32, 32), in<NZ>(a0, 32, 128), in<ZN>(b0, 128, 32));
    copy<CopyL0C2GM>(in<ND>(c, 32, 32), in<NZ, _16>(c0, 32, 32));
}

// A part of an image of 32 channels.
template <typename Pattern, typename T>
__aicore__ auto image(T* data, int height, int width, int first, int count) {
    if constexpr (std::is_same_v<Pattern, NCHWLayoutPtn>)
        return in<Pattern>(data, 1, 32, height, width).Slice(MakeCoord(0, 0, 0, first), MakeShape(1, 32, 9, count));
    else if constexpr (std::is_same_v<Pattern, NHWCLayoutPtn>)
        return in<Pattern>(data, 1, height, width, 32).Slice(MakeCoord(0, 0, first, 0), MakeShape(1, 9, count, 32));
    else
        return in<Pattern>(data, 1, 2, height, width, 16)
            .Slice(MakeCoord(0, 0, 0, first, 0), MakeShape(1, 2, 9, count, 16));
}

template <typename Pattern>
__global__ __cube__ void convolution(__gm__ half* x, __gm__ half* w, __gm__ float* y) {
    __cbuf__ half x1[32 * 4 * 6], w1[192 * 32];
    __ca__ half x0[32 * 192];
    __cb__ half w0[192 * 32];
    __cc__ float y0[32 * 32];
    Img2ColParams<half> window;
    window.mExtension = 18, window.kExtension = 192, window.filterH = 2, window.filterW = 3;
    window.padList[0] = 2, window.padValue = 3;
    copy<CopyGM2L1>(in<NC1HWC0LayoutPtn>(x1, 1, 2, 4, 6, 16), image<Pattern>(x, 4, 8, 1, 6));
    copy<CopyGM2L1>(in<ZN>(w1, 192, 32), in<ND>(w, 192, 32));
    Copy(MakeCopy(CopyL12L0A{}).with(window), in<NZ>(x0, 18, 192), in<NC1HWC0LayoutPtn>(x1, 1, 2, 4, 6, 16));
    copy<CopyL12L0B>(in<ZN>(w0, 192, 32), in<ZN>(w1, 192, 32));
    multiply({18, 32, 192, 0, true}, in<NZ, _16>(y0, 18, 32), in<NZ>(x0, 18, 192), in<ZN>(w0, 192, 32));
    copy<CopyL0C2GM>(image<Pattern>(y, 3, 6, 0, 6), in<NZ, _16>(y0, 18, 32));
}

template <typename Pattern>
__global__ __vector__ void through(__gm__ half* x, __gm__ half* y) {
    __ubuf__ half part[48 * 48];
    auto source = in<Pattern>(x, 64, 64);
    source.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    auto staged = in<Pattern>(part, 48, 48).Slice(MakeCoord(16, 0), MakeShape(32, 32));
    copy<CopyGM2UB>(staged, source.Slice(MakeCoord(32, 16), MakeShape(32, 32)));
    copy<CopyUB2GM>(in<Pattern>(y, 64, 64).Slice(MakeCoord(0, 32), MakeShape(32, 32)), staged);
}

struct Doubled {
    template <typename Trait, const Trait& trait, typename Dst, typename Src>
    __aicore__ static void Copy(const Dst& dst, const Src& src) {
        dst[0] = 2 * src[0];
    }
};
template <typename Trait>
struct AscendC::Te::CopyTraits<Doubled, Trait> : CopyTraits<Doubled, Trait, Doubled, Trait> {};

__global__ __vector__ void within(__gm__ int32_t* x, __gm__ int32_t* y) {
    __ubuf__ int32_t first[4 * 16], second[4 * 8];
    copy<CopyGM2UB>(in<ND>(first, 4, 16), in<ND>(x, 4, 16));
    copy<CopyUB2UB>(in<ND>(second, 1, 32), in<ND>(first, 2, 32).Slice(MakeCoord(1, 0), MakeShape(1, 32)));
    copy<CopyUB2UB>(in<ND>(second, 2, 8), in<ND>(first, 2, 8));
    copy<CopyUB2GM>(in<ND>(y, 4, 8), in<ND>(second, 4, 8));
    Copy(MakeCopy(Doubled{}, CopyUB2GMTraitDefault{}), in<ND>(y + 32, 1, 1), in<ND>(second, 1, 1));
}

__global__ __cube__ void mistaken(__gm__ int32_t* which, __gm__ float* x) {
    __cbuf__ float x1[2 * 32 * 32];
    __ca__ float x0[2 * 32 * 32];
    __cb__ float w0[32 * 32];
    __cc__ float y0[32 * 32];
    constexpr auto load = MakeCopy(CopyGM2L1{});
    const auto columns = MakePatternLayout<NDLayoutPtn, LayoutTraitDefault<>>(MakeShape(8, 8), MakeStride(1, 8));
    const auto narrow = in<NZ>(x1, 2, 32, 32).Slice(MakeCoord(0, MakeCoord(0, 0)), MakeShape(2, MakeShape(32, 16)));
    switch (*which) {
        case 0: return Copy(load, in<NZ>(x0, 32, 32), in<ND>(x, 32, 32));
        case 1: return Copy(load, in<NZ, _16>(x1, 32, 32), in<ND>(x, 32, 32));
        case 2: return Copy(load, in<NZ>(x1, 32, 32), in<NDLayoutPtn>(x, 32, 32)(40, 0));
        case 3: return Copy(load, in<NZ>(x1, 8, 8), MakeTensor(MakeMemPtr(x), columns));
        case 4: return Copy(load, in<NC1HWC0LayoutPtn>(x1, 2, 1, 4, 4, 8), in<NHWCLayoutPtn>(x, 2, 4, 4, 8));
        case 5: return Copy(MakeCopy(CopyL12L0A{}), in<NZ>(x0, 2, 32, 16), narrow);
        case 6: return Mmad(MakeMmad(MmadOperation{}), in<NZ>(y0, 8, 8), in<NZ>(x0, 8, 8), in<ZN>(w0, 8, 8));
        case 7: return Copy(MakeCopy(CopyL0C2GM{}), in<ND>(x, 32, 32), in<NZ>(y0, 32, 32));
    }
}
"""
TYPES = {"half": (np.float16, "float"), "float": (np.float32, "float"), "int8_t": (np.int8, "int32_t")}
PRODUCTS = {
    f"product<{name}, {TYPES[name][1]}, {', '.join(patterns)}>": (name, *patterns[::2])
    for name, *patterns in map(
        str.split,
        ["half ND NZ DN ZN", "half DN NZ ND ZN", "half ZN ZN NZ NZ", "float DN ZN ND NZ", "int8_t ND ZN DN NZ"],
    )
}
SCALES = {f"mx<{a}LayoutPtn, {b}LayoutPtn>": (a, b) for a, b in [("ScaleAND", "ScaleBND"), ("ScaleADN", "ScaleBDN")]}
SCALES["mx<ZZLayoutPtn, NNLayoutPtn>"] = ("ZZ", "NN")
IMAGES = {
    "NCHW": lambda image: image,
    "NHWC": lambda image: image.transpose(1, 2, 0),
    "NC1HWC0": lambda image: image.reshape(2, 16, *image.shape[1:]).transpose(0, 2, 3, 1),
}
KERNELS = Kernels(
    SOURCE,
    dict.fromkeys([*PRODUCTS, *(f"convolution<{name}LayoutPtn>" for name in IMAGES)], 3)
    | dict.fromkeys([*SCALES, "handed"], 5)
    | dict.fromkeys(["through<ND>", "through<DN>", "through<NZ>", "within", "mistaken"], 2)
    | {"formats": 6, "wide": 4},
)


def small(*shape, dtype=np.float16):
    return np.random.default_rng(shape).integers(-3, 4, shape).astype(dtype)


def stored(matrix, pattern):
    """The elements in the order of memory. The rows are padded with zeros to whole fractals."""
    transposes = {"DN": "ND", "ZN": "NZ", "NN": "ZZ", "ScaleBDN": "ND", "ScaleBND": "ScaleADN"}
    if pattern in transposes:
        return stored(matrix.T, transposes[pattern])
    if pattern in ("ND", "ScaleAND"):
        return matrix.flatten()
    width = 32 // matrix.itemsize if pattern == "NZ" else 2
    fractals = np.pad(matrix, [(0, -len(matrix) % 16), (0, 0)]).reshape(-1, 16, matrix.shape[1] // width, width)
    return fractals.transpose((0, 2, 1, 3) if pattern == "ZZ" else (2, 0, 1, 3)).flatten()


def words_of(scales):
    return scales.astype(np.float32).view(np.uint32).astype(np.uint64)


@pytest.mark.parametrize("kernel", PRODUCTS)
def test_a_product_of_slices_is_the_same_by_every_way_in(kernel):
    name, of_a, of_b = PRODUCTS[kernel]
    a, b = small(2, 128, 128, dtype=TYPES[name][0])
    c = np.zeros((40, 48), np.int32 if name == "int8_t" else np.float32)
    launch = KERNELS.launch(kernel, stored(a, of_a), stored(b, of_b), c)
    assert (c == a[32:72, 64:].astype(int) @ b[64:, 32:80].astype(int)).all() and launch.findings == []


A, B, BIAS = small(24, 2, 32), small(2, 32, 32), small(2, 1, 32)
SUMS = A.swapaxes(0, 1).astype(np.float32) @ B + BIAS


def test_a_batch_leaves_l0c_in_every_format_and_with_every_kind_of_scale():
    scales = 2.0 ** small(2, 1, 32, dtype=int)
    singles, halves = np.zeros((2, 2048), np.float32), np.zeros((4, 2048), np.float16)
    launch = KERNELS.launch("formats", A, B, BIAS, words_of(scales), singles, halves)
    expected = [
        (SUMS, "DN"),
        (SUMS, "NZ"),
        (np.maximum(SUMS, 0), "NZ"),
        (SUMS / 2, "ND"),
        (SUMS * scales[0], "ND"),
        (SUMS * scales, "DN"),
    ]
    for found, (batch, pattern) in zip([*singles, *halves], expected, strict=True):
        valid = np.concatenate([stored(np.ones((24, 32), found.dtype), pattern)] * 2) == 1
        wanted = np.concatenate([stored(matrix.astype(found.dtype), pattern) for matrix in batch])
        assert (found[: len(valid)][valid] == wanted[valid]).all()
    assert {finding.kind for finding in launch.findings} <= {"uninitialized"}  # the rows that pad NZ


def test_a_result_reaches_both_vector_cores_and_goes_through_l1():
    halves, back = np.zeros((24, 32), np.float32), np.zeros((2, 32, 16), np.float16)
    KERNELS.launch("handed", A, B, BIAS, halves, back)
    assert (halves == SUMS[1]).all() and (np.hstack(back[:, :24]) == SUMS[1]).all()


def test_a_long_row_of_scales_goes_in_pieces():
    a, b, c = small(32, dtype=np.int8), small(32, 560, dtype=np.int8), np.zeros(560, np.float16)
    scales = 2.0 ** small(560, dtype=int)
    assert KERNELS.launch("wide", a, b, words_of(scales), c).findings == []
    assert (c == a.astype(int) @ b * scales).all()


@pytest.mark.parametrize("kernel", SCALES)
def test_mx_scales_come_from_every_pattern(kernel):
    a, b = small(2, 32, 128)
    exponents, c = small(2, 32, 6, dtype=np.int8), np.zeros((32, 32), np.float32)
    nibbles = np.stack([a, b]).astype(ml_dtypes.float4_e2m1fn).view(np.uint8)
    codes, (of_a, of_b) = (exponents + np.int16(127)).astype(np.uint8), SCALES[kernel]
    packed = nibbles[..., ::2] | nibbles[..., 1::2] << 4
    launch = KERNELS.launch(kernel, *packed, stored(codes[0], of_a), stored(codes[1].T, of_b), c)
    left, right = np.stack([a, b]) * 2.0 ** exponents[..., 2:].astype(int).repeat(32, axis=2)
    assert (c == left @ right.T).all() and launch.findings == []


@pytest.mark.parametrize("pattern", IMAGES)
def test_a_convolution_takes_and_gives_each_kind_of_image(pattern):
    x, w, y = small(32, 4, 8), small(2, 2, 3, 16, 32), np.zeros(32 * 3 * 6, np.float32)
    launch = KERNELS.launch(f"convolution<{pattern}LayoutPtn>", IMAGES[pattern](x).copy(), w, y)
    padded = np.pad(x[..., 1:7], [(0, 0), (0, 0), (2, 0)], constant_values=3).reshape(2, 16, 4, 8).astype(np.float32)
    windows = np.lib.stride_tricks.sliding_window_view(padded, (2, 3), axis=(2, 3))
    assert (y == IMAGES[pattern](np.einsum("abhwij,aijbo->ohw", windows, w)).ravel()).all() and launch.findings == []


@pytest.mark.parametrize("pattern", ["ND", "DN", "NZ"])
def test_a_slice_goes_through_ub(pattern):
    x, y, expected = small(64, 64), np.zeros(64 * 64, np.float16), np.zeros((64, 64), np.float16)
    expected[:32, 32:] = x[32:, 16:48]
    assert KERNELS.launch(f"through<{pattern}>", stored(x, pattern), y).findings == []
    assert (y == stored(expected, pattern)).all()


def test_a_copy_that_the_vendor_misplaces_is_named_and_a_program_may_add_an_operation():
    x, y = np.arange(1, 65, dtype=np.int32).reshape(4, 16), np.zeros(33, np.int32)
    (finding,) = KERNELS.launch("within", x, y).findings
    assert finding.kind == "not-portable" and "takes each stride as the gap" in finding.message
    assert y.tolist() == [*x[0, :8], *x[2, 8:], *x[1, :8], *x[3, 8:], 2 * x[0, 0]]


MISTAKES = [
    "the destination of this Copy must be in L1, but is in L0A",
    "the destination of this Copy has a layout with a C0 of 16, but the hardware's is 8",
    "the source of this Copy starts past its tensor's end",
    "the source of this Copy lacks the strides of its pattern",
    "has 2 images, but Copy takes one",
    "must follow on",
    "this Mmad has no sizes",
    "the source of this Copy has a layout with a C0 of 8, but the hardware's is 16",
]


@pytest.mark.parametrize(("case", "message"), list(enumerate(MISTAKES)))
def test_a_mistake_is_named_at_its_line(case, message):
    with refused("invalid-argument", message, f"case {case}:"):
        KERNELS.launch("mistaken", np.array([case], np.int32), np.zeros(1024, np.float32))


def test_what_the_vendor_has_no_way_for_does_not_compile(tmp_path):
    (source := tmp_path / "wrong.asc").write_text(
        """#include "tensor_api/tensor.h"
        using namespace AscendC::Te;
        __global__ __cube__ void wrong(__gm__ half* x) {
            auto rows = MakeTensor(MakeMemPtr(x), MakeFrameLayout<NDLayoutPtn>(16, 16));
            Copy(MakeCopy(CopyL12L0A{}), rows, rows);
            GetMemLocation<decltype(rows)> where;
        }"""
    )
    with pytest.raises(hwmodel.CompileError) as caught:
        hwmodel.compile(source)
    errors = {line.split(":")[1]: line for line in str(caught.value).splitlines() if "static" in line}
    assert "from NZ or ZN" in errors["5"] and "MakeMemPtr<Location::L1>" in errors["6"]
