"""Each operation of AscendC::Reg gives what NumPy does."""

import ml_dtypes
import numpy as np
import pytest
from harness import refused
from register_cases import Case, Cases

DEFINITIONS = r"""
constexpr auto MERGING = MaskMergeMode::MERGING, ZEROING = MaskMergeMode::ZEROING;
constexpr auto UPDATE = PostLiteral::POST_MODE_UPDATE;
constexpr auto BLOCKS = DataCopyMode::DATA_BLOCK_COPY;
constexpr CastTrait odd{RegLayout::ONE, SatMode::NO_SAT, ZEROING, RoundMode::CAST_RINT};
constexpr CastTrait floored{RegLayout::ZERO, SatMode::SAT, ZEROING, RoundMode::CAST_FLOOR};
constexpr CastTrait nearest{RegLayout::TWO, SatMode::SAT, ZEROING, RoundMode::CAST_RINT};
constexpr DivSpecificMode tinyDiv{ZEROING, false, DivAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr DivSpecificMode exactDiv{ZEROING, true, DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr DivSpecificMode roundedDiv{ZEROING, true};
constexpr SqrtSpecificMode tinySqrt{ZEROING, false, SqrtAlgo::PRECISION_1ULP_FTZ_FALSE}, exactSqrt{ZEROING, true};
constexpr ExpSpecificMode tinyExp{ZEROING, ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr LnSpecificMode tinyLn{ZEROING, LnAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr Log2SpecificMode tinyLog2{ZEROING, Log2Algo::PRECISION_1ULP_FTZ_FALSE};

template <typename R>
__simd_callee__ inline R squared(R value, MaskReg mask) {
    Mul(value, value, value, mask);
    return value;
}

// Indices that count down from `highest`.
template <typename T>
__simd_callee__ inline RegTensor<T> falling(int highest) {
    using S = std::make_signed_t<T>;
    RegTensor<T> index;
    Arange<S, IndexOrder::DECREASE_ORDER>((RegTensor<S>&)index, highest + 1 - int(256 / sizeof(T)));
    return index;
}
"""
TINY = 1e-39  # denormal in fp32
SHOW = "; Duplicate(d, 1, p)"  # the lanes of the mask p


def masked(function):
    return lambda v: np.where(v.on, function(v), 0)


def woven(*arrays):
    return np.stack(np.broadcast_arrays(*arrays), 1).ravel()


def leading(values, lanes):
    return np.concatenate([values, np.zeros(lanes - len(values), np.asarray(values).dtype)])


def bits_of(array):
    return np.unpackbits(array.view(np.uint8), bitorder="little")


def packed(bits):
    return np.packbits(bits, bitorder="little")


def wide(values):
    return values.astype(np.float64 if values.dtype.kind == "f" else np.int64)


def quotients(v):
    return [abs(int(a)) // 1000003 * (1 if a > 0 else -1) for a in v.a]


def scattered(v):
    return np.where(v.on[::-1], v.a[::-1], v.d)


ARITHMETIC = [
    Case("Add(d, a, b, m)", "half", masked(lambda v: v.a + v.b)),
    Case("Add<T, MERGING>(d, a, b, m)", "int8_t", lambda v: np.where(v.on, v.a + v.b, v.d)),
    Case("Sub(d, a, b, m)", "int64_t", masked(lambda v: v.a - v.b)),
    Case("Mul(d, a, b, m)", "bfloat16_t", masked(lambda v: v.a * v.b)),
    Case("Div(d, a, b, m)", "float", masked(lambda v: v.a / v.b)),
    Case("ShiftRights(b, b, 20, all); Div(d, a, b, m)", "uint64_t", masked(lambda v: v.a // (v.b >> 20))),
    Case("Max(d, a, b, m); Min(d, d, a, m)", "int16_t", masked(lambda v: v.a)),
    Case("And(d, a, b, m)", "uint16_t", masked(lambda v: v.a & v.b)),
    Case("Or(d, a, b, m); Xor(d, d, a, m); Not(d, d, m)", "int32_t", masked(lambda v: ~((v.a | v.b) ^ v.a))),
    Case("Abs(d, a, m); Neg(d, d, m)", "int32_t", masked(lambda v: -abs(v.a))),
    Case("Relu(d, a, m)", "float", masked(lambda v: np.maximum(v.a, 0))),
    Case("Prelu(d, a, b, m)", "float", masked(lambda v: np.where(v.a < 0, v.a * v.b, v.a))),
    Case("LeakyRelu(d, a, 0.5f, m)", "half", masked(lambda v: np.where(v.a < 0, v.a / 2, v.a))),
    Case("Adds(d, a, 3, m); Muls(d, d, -2, m)", "int16_t", masked(lambda v: (v.a + 3) * -2)),
    Case("Adds(d, a, ~0ull, m)", "uint64_t", masked(lambda v: v.a - 1)),
    Case("Maxs(d, a, -1, m); Mins(d, d, 2, m)", "float", masked(lambda v: v.a.clip(-1, 2))),
    Case("Axpy(d, a, 3, m)", "float", masked(lambda v: wide(v.a) * 3 + v.d)),
    Case("MulAddDst(d, a, b, m)", "float", masked(lambda v: wide(v.a) * v.b + v.d)),
    Case("MulDstAdd(d, a, b, m)", "float", masked(lambda v: wide(v.d) * v.a + v.b)),
    Case("AbsSub(d, a, b, m)", "float", masked(lambda v: abs(v.a - v.b))),
    Case("ShiftLefts(d, a, 3, m); ShiftRights(d, d, 5, m)", "int32_t", masked(lambda v: v.a << 3 >> 5)),
    Case("RegTensor<int16_t> n; Duplicate(n, 4); ShiftRight(d, a, n, m)", "uint16_t", masked(lambda v: v.a >> 4)),
    Case("Mull(a, d, a, b, m)", "int32_t", masked(lambda v: wide(v.a) * v.b >> 32)),
    Case("Add(p, d, a, b, m)" + SHOW, "uint32_t", masked(lambda v: wide(v.a) + v.b >> 32)),
    Case("Sub(p, d, a, b, all); SubC(q, d, b, a, p, all)", "uint32_t", lambda v: v.b - v.a - (v.a < v.b)),
    Case("Compare<T, CMPMODE::GT>(p, a, b, m)" + SHOW, "half", masked(lambda v: v.a > v.b)),
    Case(
        "Compares<T, CMPMODE::LE>(p, a, 1, m); Select(d, a, b, p)",
        "float",
        lambda v: np.where(v.on & (v.a <= 1), v.a, v.b),
    ),
    Case("Arange<T, IndexOrder::DECREASE_ORDER>(d, 5)", "int16_t", lambda v: np.arange(5, 133)[::-1]),
    Case("d = squared(a, all); Add(d, d, a, all)", "int32_t", lambda v: v.a * v.a + v.a),
    Case("auto old = a; Neg(a, a, all); std::swap(a, old); d = old; Sub(d, d, a, all)", "int32_t", lambda v: -2 * v.a),
]
PRECISION = [
    Case("Exp(d, a, m)", "float", masked(lambda v: np.exp(v.a)), rtol=1e-6),
    Case("Abs(a, a, all); Ln(d, a, m)", "float", masked(lambda v: np.log(abs(v.a))), rtol=1e-6),
    Case("Abs(a, a, all); Log2(d, a, m)", "half", masked(lambda v: np.log2(abs(wide(v.a)))), rtol=1e-3),
    Case("Abs(a, a, all); Log10(d, a, m)", "float", masked(lambda v: np.log10(abs(v.a))), rtol=1e-6),
    Case("Div(d, a, b, m); Abs(d, d, m)", "float", lambda v: np.zeros(64), scale=TINY),
    Case("Div<T, &tinyDiv>(d, a, b, m)", "float", masked(lambda v: v.a / v.b), scale=TINY),
    Case("Div<T, &exactDiv>(d, a, b, m)", "float", masked(lambda v: v.a / v.b), scale=TINY),
    Case("Div<T, &roundedDiv>(d, a, b, m)", "float", masked(lambda v: v.a / v.b)),
    Case("Abs(a, a, all); Sqrt(d, a, m)", "float", lambda v: np.zeros(64), scale=TINY),
    Case("Abs(a, a, m); Sqrt<T, &tinySqrt>(d, a, m)", "float", masked(lambda v: np.sqrt(abs(v.a))), scale=TINY),
    Case("Abs(a, a, m); Sqrt<T, &exactSqrt>(d, a, m)", "float", masked(lambda v: np.sqrt(abs(v.a))), scale=TINY),
    Case("Adds(a, a, -93, m); Exp<T, &tinyExp>(d, a, m)", "float", masked(lambda v: np.exp(v.a - 93)), rtol=1e-2),
    Case("Abs(a, a, m); Ln<T, &tinyLn>(d, a, m)", "float", masked(lambda v: np.log(abs(v.a))), rtol=1e-6, scale=TINY),
    Case(
        "Abs(a, a, m); Log2<T, &tinyLog2>(d, a, m)", "float", masked(lambda v: np.log2(abs(v.a))), rtol=1e-6, scale=TINY
    ),
]
CONVERSIONS = [
    Case("Cast<U, T, odd>(d, a, m)", "half>float", lambda v: np.where(v.on, v.a, 0)[1::2]),
    Case("Cast<U, T, odd>(d, a, m)", "float>bfloat16_t", lambda v: woven(0, np.where(v.on, v.a, 0))),
    Case("Cast<U, T, layoutZMrgZ>(d, a, m)", "half>float", lambda v: np.where(v.on, v.a, 0)[::2]),
    Case("Cast<U, T, LayoutZMrgZRndRSatNS>(d, a, all)", "float>half", lambda v: woven(v.a, 0)),
    Case("Cast<U, T, layoutZMrgZRndC>(d, a, m)", "float>int32_t", masked(lambda v: np.ceil(v.a))),
    Case("Cast<U, T, floored>(d, a, m)", "float>int32_t", masked(lambda v: np.floor(v.a))),
    Case("Cast<U, T, floored>(d, a, all)", "int32_t>int16_t", lambda v: woven(v.a.clip(-32768, 32767), 0)),
    Case("Cast<U, T, odd>(d, a, all)", "int32_t>int16_t", lambda v: woven(0, v.a.clip(-32768, 32767))),
    Case("Cast<U, T, nearest>(d, a, all)", "float>fp8_e4m3fn_t", lambda v: woven(0, 0, v.a, 0)),
    Case("Truncate<T, RoundMode::CAST_CEIL>(d, a, m)", "float", masked(lambda v: np.ceil(v.a))),
    Case("MulsCast(d, a, 2.f, all)", "float>half", lambda v: woven(2 * v.a, 0), rtol=1e-3),
    Case(
        "ExpSub<U, T, RegLayout::ONE>(d, a, b, all)", "half>float", lambda v: np.exp(wide(v.a) - v.b)[1::2], rtol=1e-6
    ),
]
REDUCTIONS = [
    Case("Reduce(d, a, m)", "int16_t>int32_t", lambda v: leading([v.a[v.on].sum()], 64)),
    Case("Reduce<ReduceType::MAX>(d, a, all)", "int32_t", lambda v: leading([v.a.max(), v.a.argmax()], 64)),
    Case("ReduceDataBlock<ReduceType::MIN, T, ZEROING>(d, a, all)", "float", lambda v: v.a.reshape(8, 8).min(1)),
    Case("PairReduceElem(d, a, all)", "float", lambda v: leading(v.a[::2] + v.a[1::2], 64)),
    Case("Unsqueeze(d, m)", "uint16_t", lambda v: v.on.cumsum() - v.on),
    Case(
        "Histograms<T, U, HistogramsBinType::BIN1, HistogramsType::FREQUENCY>(d, a, m)",
        "uint8_t>uint16_t",
        lambda v: v.d + np.bincount(v.a[v.on], minlength=256)[128:],
    ),
]
MOVES = [
    Case("Duplicate(d, 1.5f)", "fp8_e4m3fn_t", lambda v: np.full(256, 1.5, ml_dtypes.float8_e4m3fn)),
    Case("Duplicate<T, MERGING>(d, -7, m)", "int64_t", lambda v: np.where(v.on, -7, v.d)),
    Case("Duplicate<T, HighLowPart::HIGHEST>(d, a, m)", "half", masked(lambda v: v.a[-1])),
    Case("Move(d, a, m)", "float", lambda v: np.where(v.on, v.a, v.d)),
    Case("d = (RegTensor<U>)a", "int16_t>int32_t", lambda v: v.a.view(np.int32)),
    Case("Interleave(a, d, a, b)", "int16_t", lambda v: woven(v.a, v.b)[128:]),
    Case("DeInterleave(d, a, a, b)", "float", lambda v: np.concatenate([v.a, v.b])[::2]),
    Case("Pack<U, T, HighLowPart::HIGHEST>(d, a)", "int32_t>uint16_t", lambda v: np.concatenate([0 * v.a, v.a])),
    Case("UnPack(d, a)", "int8_t>int16_t", lambda v: v.a[:128]),
    Case("Squeeze(d, a, m)", "half", lambda v: leading(v.a[v.on], 128)),
    Case("Gather(d, a, b)", "uint16_t", lambda v: v.a[v.b % 128]),
]
MASKS = [
    Case("p = CreateMask<T, MaskPattern::M3>()" + SHOW, "half", lambda v: np.arange(128) % 3 == 0),
    Case("uint32_t n = 70; UpdateMask<T>(n); p = UpdateMask<T>(n)" + SHOW, "float", lambda v: np.arange(64) < 6),
    Case(
        "q = CreateMask<T, MaskPattern::H>(); And(p, m, q, all); Xor(p, p, all, all)" + SHOW,
        "uint8_t",
        lambda v: ~(v.on & (np.arange(256) < 128)),
    ),
    Case("Not(q, m, all); Select(p, m, q, m); Move(p, p, m)" + SHOW, "uint8_t", lambda v: v.on),
    Case("Interleave<T>(q, p, m, all)" + SHOW, "uint16_t", lambda v: woven(v.on, True)[128:]),
    Case("Pack(p, m)" + SHOW, "uint8_t", lambda v: leading(v.on[::2], 256)),
    Case("UnPack<HighLowPart::HIGHEST>(p, m)" + SHOW, "uint16_t", lambda v: v.bits[128:]),
    Case("MaskGenWithRegTensor<T, 3>(p, a)" + SHOW, "uint32_t", lambda v: bits_of(v.a)[192:256]),
    Case("p = MoveMask<T>()" + SHOW, "half", lambda v: np.ones(128)),
    Case("LoadAlign<T, MaskDist::DIST_US>(p, x)" + SHOW, "uint8_t", lambda v: bits_of(v.a)[:128].repeat(2)),
    Case(
        "StoreAlign<T, UPDATE>(z, m, 32); StoreAlign<T, MaskDist::DIST_PACK>(z, m)",
        "uint8_t",
        lambda v: packed([*v.bits, *v.bits[::2]]),
        stores=True,
    ),
    Case(
        "UnalignReg u; StoreUnAlign(z, m, u); StoreUnAlign(z, m, u); StoreUnAlignPost(z, u, 0)",
        "uint32_t",
        lambda v: packed([*v.on, *v.on]).view(np.uint32),
        stores=True,
    ),
]
LOADS = [
    Case("LoadAlign<T, LoadDist::DIST_BRC_B16>(d, x + 3)", "half", lambda v: np.full(128, v.x[3])),
    Case("LoadAlign<T, LoadDist::DIST_US_B8>(d, x)", "int8_t", lambda v: v.x[:128].repeat(2)),
    Case("LoadAlign<T, LoadDist::DIST_DS_B16>(d, x)", "int16_t", lambda v: v.x[:256:2]),
    Case("LoadAlign<T, LoadDist::DIST_UNPACK_B16>(d, x)", "uint16_t", lambda v: woven(v.x[:64], 0)),
    Case("LoadAlign<T, LoadDist::DIST_UNPACK4_B8>(d, x)", "uint8_t", lambda v: woven(v.x[:64], 0, 0, 0)),
    Case("LoadAlign<T, LoadDist::DIST_BLK>(d, x)", "float", lambda v: np.tile(v.x[:8], 8)),
    Case("LoadAlign<T, LoadDist::DIST_E2B_B32>(d, x)", "float", lambda v: v.x[:8].repeat(8)),
    Case("LoadAlign<T, LoadDist::DIST_DINTLV_B32>(a, d, x)", "float", lambda v: v.x[1:128:2]),
    Case("LoadAlign<T, UPDATE>(d, x, 8); LoadAlign<T, UPDATE>(d, x, 8)", "int64_t", lambda v: v.x[8:40]),
    Case("LoadAlign<T, PostLiteral::POST_MODE_NORMAL>(d, x, 8)", "float", lambda v: v.x[8:72]),
    Case("LoadAlign(d, x, CreateAddrReg<T>(2, 32, 1, 8))", "float", lambda v: v.x[72:136]),
    Case(
        "LoadAlign<T, BLOCKS, UPDATE>(d, x, 0, 1, all); LoadAlign<T, BLOCKS>(d, x, 3, all)",
        "float",
        lambda v: v.x.reshape(-1, 8)[1:25:3].ravel(),
    ),
    Case("Load(d, x + 3)", "half", lambda v: v.x[3:131]),
    Case(
        "UnalignReg u; x += 1; LoadUnAlignPre(u, x); LoadUnAlign(d, u, x, 21); LoadUnAlign(d, u, x)",
        "float",
        lambda v: v.x[22:86],
    ),
    Case("Gather(d, x, falling<uint32_t>(100), m)", "float", masked(lambda v: v.x[100:36:-1])),
    Case("Gather(d, x, falling<uint16_t>(127), m)", "uint8_t>uint16_t", lambda v: v.bits[::2] * v.x[127::-1]),
    Case("Duplicate(a, 64); GatherB(d, x, a, all)", "uint32_t", lambda v: np.tile(v.x[16:24], 8)),
    Case("Adds(d, a, y[5], all)", "float", lambda v: v.a + v.y[5]),
    Case("y[64] = 9; Adds(d, a, y[64], all)", "int32_t", lambda v: v.a + 9),
]
STORES = [
    case._replace(stores=True)
    for case in (
        Case("StoreAlign(z, a, m)", "int64_t", lambda v: np.where(v.on, v.a, v.d)),
        Case(
            "StoreAlign<T, StoreDist::DIST_FIRST_ELEMENT_B32>(z + 1, a, m)", "float", lambda v: [v.z[0], v.a[0], v.z[2]]
        ),
        Case("StoreAlign<T, StoreDist::DIST_PACK_B32>(z, a, all)", "half", lambda v: [*v.a[::2], v.z[64]]),
        Case("StoreAlign<T, StoreDist::DIST_PACK4_B32>(z, a, all)", "int8_t", lambda v: v.a[::4]),
        Case("StoreAlign<T, StoreDist::DIST_INTLV_B16>(z, a, b, all)", "half", lambda v: woven(v.a, v.b)),
        Case("StoreAlign<T, UPDATE>(z, a, 64, all); StoreAlign(z, b, all)", "float", lambda v: [*v.a, *v.b]),
        Case(
            "StoreAlign<T, BLOCKS>(z, a, 2, all)",
            "float",
            lambda v: np.stack([v.a.reshape(8, 8), v.z.reshape(-1, 8)[1:16:2]], 1).ravel(),
        ),
        Case("StoreAlign<T, BLOCKS>(z, a, 1, m)", "half", lambda v: np.where(v.on, v.a, v.d)),
        Case("Store(z + 1, a, 5)", "int16_t", lambda v: [v.z[0], *v.a[:5], v.z[6]]),
        Case(
            "UnalignReg u; AddrReg at; z += 1; for (uint16_t i = 0; i < 2; ++i) {"
            " at = CreateAddrReg<T>(i, 64); StoreUnAlign(z, a, u, at); } StoreUnAlignPost(z, u, at)",
            "float",
            lambda v: [v.z[0], *v.a, *v.a],
        ),
        Case(
            "UnalignReg u; ClearSpr<SpecialPurposeReg::AR>(); for (uint16_t i = 0; i < 2; ++i) {"
            " Squeeze<T, Reg::GatherMaskMode::STORE_REG>(d, a, m); StoreUnAlign(z, d, u); } StoreUnAlignPost(z, u)",
            "float",
            lambda v: np.tile(v.a[v.on], 2),
        ),
        Case("Scatter(z, a, falling<uint32_t>(63), m)", "float", scattered),
        Case("StoreAlign(z, a, m)", "int64_t*2", lambda v: np.where(v.on, v.a, v.d)),
        Case("Store(z + 1, a, 40)", "int64_t*2", lambda v: [v.z[0], *v.a[:40], v.z[41]]),
        Case("Scatter(z, a, falling<uint32_t>(63), m)", "int64_t*2", scattered),
    )
]
PAIRS = [
    Case("Mul(d, a, b, m)", "int64_t*2", masked(lambda v: v.a * v.b)),
    Case("Max<T, MERGING>(d, a, b, m)", "uint64_t*2", lambda v: np.where(v.on, np.maximum(v.a, v.b), v.d)),
    Case("Duplicate(b, 1000003); Div(d, a, b, all)", "int64_t*2", quotients),
    Case("ShiftRights(d, a, 35, m)", "int64_t*2", masked(lambda v: v.a >> 35)),
    Case("Compare<T, CMPMODE::LT>(p, a, b, all); Select(d, a, b, p)", "int64_t*2", lambda v: np.minimum(v.a, v.b)),
    Case("Reduce(d, a, m)", "int64_t*2", lambda v: leading([v.a[v.on].sum()], 64)),
    Case("Reduce<ReduceType::MIN>(d, a, m)", "int64_t*2", lambda v: leading([v.a[v.on].min()], 64)),
    Case("Arange(d, (1ll << 32) - 9)", "int64_t*2", lambda v: np.arange(64) + 2**32 - 9),
    Case("Cast<U, T, odd>(d, a, m)", "int32_t>int64_t*2", masked(lambda v: v.a)),
    Case("Cast<U, T, odd>(d, a, m)", "int64_t*2>int32_t", masked(lambda v: v.a.clip(-(2**31), 2**31 - 1))),
    Case("Move(d, (RegTensor<U>&)a.reg[1])", "int64_t*2>int32_t", lambda v: v.a >> 32),
    Case("Gather(d, x, falling<uint32_t>(70), m)", "int64_t*2", masked(lambda v: v.x[70:6:-1])),
    Case("Load(d, x + 1)", "int64_t*2", lambda v: v.x[1:65]),
    Case("Sub(d, a, b, m)", "complex64", masked(lambda v: v.a - v.b)),
    Case("Add<T, MERGING>(d, a, b, m)", "complex64*2", lambda v: np.where(v.on, v.a + v.b, v.d)),
    Case("Muls(d, a, complex64(1, 2), m)", "complex64", masked(lambda v: v.a * (1 + 2j)), rtol=1e-6),
    Case("Div(d, a, b, m)", "complex64*2", masked(lambda v: v.a / v.b), rtol=1e-6),
    Case("Abs(d, a, m)", "complex64*2>float", masked(lambda v: abs(v.a)), rtol=1e-6),
]
OLDER_NAMES = [
    Case("MicroAPI::DataCopy<T, UPDATE>(a, y, 64); DataCopy(z, a, all)", "float", lambda v: v.b, stores=True),
    Case("MicroAPI::DataCopy<T, LoadDist::DIST_BRC_B32>(d, x)", "float", lambda v: np.full(64, v.a[0])),
    Case("CompareScalar<T, CMPMODE::GT>(q, a, 0, all); MaskNot(p, q, m)" + SHOW, "float", masked(lambda v: v.a <= 0)),
    Case("MicroAPI::ReduceMax(d, a, m)", "float", lambda v: [v.a[v.on].max()]),
    Case("FusedExpSub<U, T, RegLayout::ZERO>(d, a, b, m)", "float", masked(lambda v: np.exp(v.a - v.b)), rtol=1e-6),
]
WORKING = [*ARITHMETIC, *PRECISION, *CONVERSIONS, *REDUCTIONS, *MOVES, *MASKS, *LOADS, *STORES, *PAIRS, *OLDER_NAMES]
REFUSED = {
    Case("Exp(d, a, m)", "int32_t"): "Exp is int32_t",
    Case("ShiftLefts(d, a, -1, m)", "int32_t"): "negative count",
    Case("LoadAlign<T, LoadDist::DIST_DINTLV_B32>(d, x)", "float"): "fills two registers",
    Case("LocalMemBar<MemType::VEC_LOAD, MemType::VEC_LOAD>()", "float"): "no barrier between",
    Case("StoreAlign(y, a, all); Adds(d, a, y[1], all)", "float"): "same vector function has stored",
}
CASES = Cases([*WORKING, *REFUSED], DEFINITIONS)


@pytest.mark.parametrize("case", WORKING, ids=str)
def test_an_operation_agrees_with_numpy(case):
    CASES.check(case)


@pytest.mark.parametrize("case", REFUSED, ids=str)
def test_what_the_chip_or_the_model_lacks_is_refused_at_its_line(case):
    with refused("invalid-argument", REFUSED[case], at=case.statement):
        CASES.run(case)
