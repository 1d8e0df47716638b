"""The vector operations on LocalTensor, against NumPy.

A case is C++ over the tensors `d`, `a` and `b`, and a function that does the same to arrays.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
from ascendc_programs import Kernels
from harness import on_tiles, refused

import hwmodel
from hwmodel import pl

BYTES = 4096
TYPES = {"half": np.float16, "float": np.float32} | {
    f"{sign}int{bits}_t": np.dtype(f"{sign}int{bits}").type for sign in ("", "u") for bits in (8, 16, 32, 64)
}
PRELUDE = r"""
using namespace AscendC;
using Bytes = LocalTensor<uint8_t>;
constexpr BinaryConfig scalarFirst{0};
const uint64_t odd[] = {0xAAAAAAAAAAAAAAAA, 0xAAAAAAAAAAAAAAAA, 0xAAAAAAAAAAAAAAAA, 0xAAAAAAAAAAAAAAAA};

__aicore__ inline void around(GM_ADDR d, GM_ADDR a, GM_ADDR b, void (*work)(Bytes*)) {
    GM_ADDR addresses[] = {d, a, b};
    GlobalTensor<uint8_t> far[3];
    Bytes near[4];
    LocalMemAllocator<> allocator;
    for (int at = 0; at < 4; ++at) near[at] = allocator.Alloc<uint8_t>(4096);
    for (int at = 0; at < 3; ++at) far[at].SetGlobalBuffer(addresses[at]), DataCopy(near[at], far[at], 4096);
    PipeBarrier<PIPE_ALL>();
    work(near);
    PipeBarrier<PIPE_ALL>();
    DataCopy(far[0], near[0], 4096);
}
"""
KERNEL = """
__global__ __vector__ void {name}(GM_ADDR x, GM_ADDR y, GM_ADDR z) {{
    around(x, y, z, [](Bytes* all) {{
        auto d = all[0].ReinterpretCast<{types[0]}>();
        [[maybe_unused]] auto a = all[1].ReinterpretCast<{types[1]}>(), tmp = all[3].ReinterpretCast<{types[1]}>();
        [[maybe_unused]] auto b = all[2].ReinterpretCast<{types[2]}>();
        {code};
    }});
}}
"""


class Case(NamedTuple):
    types: list[str]
    code: str
    expected: Callable | None
    b: Callable | None

    @classmethod
    def of(cls, types, code, expected=None, b=None):
        """The last of `types` serves the remaining tensors."""
        return cls((types.split() + types.split()[-1:] * 2)[:3], code, expected, b)


CASES: dict[str, Case] = {}


def case(name, types, code, expected=None, b=None):
    """`expected` gives the start of `d`, or changes it in place. `b` fills that tensor, from its length."""

    def add(expected):
        CASES[name] = Case.of(types, code, expected, b)

    return add(expected) if expected else add


def places(array, repeats, lanes, block_stride, repeat_stride):
    """The indices that the mask-and-repeat form visits."""
    block, lanes = 32 // array.itemsize, np.arange(lanes) if isinstance(lanes, int) else lanes
    return (np.arange(repeats)[:, None] * repeat_stride + lanes // block * block_stride) * block + lanes % block


def packed(bits, whole):
    return np.packbits(np.append(bits, np.zeros(-len(bits) % whole, bool)), bitorder="little")


def bits_of(array):
    return np.unpackbits(array.view(np.uint8), bitorder="little").astype(bool)


def relu(values):
    return np.maximum(values, 0)


def of(count, function):
    return lambda d, a, b: function(d[:count], a[:count], b[:count])


# Element-wise

case("add", "float", "Add(d, a, b, 300)", of(300, lambda d, a, b: a + b))
case("operators", "int32_t", "d = a * b", lambda d, a, b: a * b)
case("wide", "int64_t", "Sub(d, a, b, 100); Muls(d, d, 1ll << 33, 100)", of(100, lambda d, a, b: (a - b) << 33))
case("divide", "half", "Div(d, a, b, 200); Abs(d, d, 200)", of(200, lambda d, a, b: abs(a / b)))
case("roots", "float", "Abs(a, a, 70); Rsqrt(d, a, 70); Reciprocal(d, d, 70)", of(70, lambda d, a, b: abs(a) ** 0.5))
case(
    "logs", "float", "Abs(a, a, 70); Ln(d, a, 70); Exp(d, d, 70); Sqrt(d, d, 70)", of(70, lambda d, a, b: abs(a) ** 0.5)
)
case("logic", "uint16_t", "And(d, a, b, 130); Not(d, d, 130); Ors(d, d, 5, 130)", of(130, lambda d, a, b: ~(a & b) | 5))
case(
    "shifts",
    "int32_t",
    "Ands(b, b, 7, 70); ShiftLeft(d, a, b, 70); ShiftRight(d, d, 2, 70)",
    of(70, lambda d, a, b: a << (b & 7) >> 2),
)
case("scalar_first", "float", "Subs(d, 3.f, a, 70); Divs(d, d, 2.f, 70)", of(70, lambda d, a, b: (3 - a) / 2))
case("element_first", "half", "Subs<half, true, scalarFirst>(d, a[3], b, 200)", lambda d, a, b: a[3] - b[:200])
case("modulus", "float", "Abs(d, a.ReinterpretCast<complex64>(), 70)", of(140, lambda d, a, b: abs(a.view("c8"))))
case(
    "traits",
    "half",
    "auto t = d.ReinterpretCast<TensorTrait<half>>(); Adds(t, t, half(1), 9); Mul(t, t, t, 9)",
    of(9, lambda d, a, b: (d + 1) ** 2),
)
case("by_repeats", "float", "Add(d, a, b, 64, 16, {})", lambda d, a, b: a + b)
case("wide_element", "int64_t", "Adds(d, a, b[3], 70)", lambda d, a, b: a[:70] + b[3])
case(
    "updates", "float", "MulAddRelu(d, a, b, 70); Axpy(d, a, 2.f, 70)", of(70, lambda d, a, b: relu(d * a + b) + 2 * a)
)
case(
    "mixed",
    "float half",
    "MulAddDst(d, a, b, 70); Axpy(d, a, half(2), 70, 1, {1, 1, 8, 4})",
    of(70, lambda d, a, b: d + np.float32(a) * b + np.float32(a) * 2 * (np.arange(70) < 64)),
)
case("narrowed", "int8_t int16_t", "AddReluCast(d, a, b, 200)", of(200, lambda d, a, b: np.clip(a + b, 0, 127)))
case("halves", "int32_t", "Muls(a, a, 1 << 24, 70); Mull(tmp, d, a, a, 70)", of(70, lambda d, a, b: a * a << 16))
case(
    "precise",
    "float",
    "static constexpr DivConfig exact{DivAlgo::PRECISION_0ULP_FTZ_FALSE}; Div<float, exact>(d, a, b, 70)",
    of(70, lambda d, a, b: a / b),
)
case(
    "complex",
    "float",
    "auto c = d.ReinterpretCast<complex64>(); Mul(c, a.ReinterpretCast<complex64>(), c, 70)",
    of(140, lambda d, a, b: (a.view("c8") * d.view("c8")).view("f4")),
)
case("exp_sub", "float half", "ExpSub(d, a, a, 70); LeakyRelu(d, d, .5f, 70)", lambda d, a, b: np.ones(70))
case("muls_cast", "half float", "b.SetValue(1, 4); MulsCast(d, a, b[1], 70)", lambda d, a, b: a[:70] * 4)
case("adjacent", "float", "Adds(d[72], d, 1.f, 72)", lambda d, a, b: [*d[:72], *d[:72] + 1])


@case("strides", "half", "Sub(d, a, b, 40, 3, {2, 1, 3, 16, 0, 9})")
def _(d, a, b):
    d[places(d, 3, 40, 2, 16)] = a[places(a, 3, 40, 1, 0)] - b[places(b, 3, 40, 3, 9)]


@case("bitwise", "float", "Relu(d, a, odd, 2, {1, 1, 8, 8}); Muls<float, false>(d, d, 2.f, MASK_PLACEHOLDER, 1, {})")
def _(d, a, b):
    d[1:128:2] = relu(a[1:128:2])
    d[1:64:2] *= 2


@case("bitwise_bytes", "int8_t", "Max(d, a, b, odd, 2, {})")
def _(d, a, b):
    d[1:512:2] = np.maximum(a, b)[1:512:2]


@case(
    "counter",
    "float",
    "SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(150);"
    " Add<float, false>(d, a, b, 0, 1, {1, 1, 1, 16, 8, 8}); SetMaskNorm(); ResetMask();"
    " Neg<float, false>(d[64], a, 0, 1, {})",
)
def _(d, a, b):
    d[places(d, 3, 64, 1, 16).ravel()[:150]] = (a + b)[:150]
    d[64:128] = -a[:64]


case(
    "accumulates",
    "int32_t",
    "Add(d, d, a, 64, 4, {1, 1, 1, 0, 0, 8})",
    lambda d, a, b: d[:64] + a[:256].reshape(4, 64).sum(0),
)

# Conversions

case("floor", "int32_t half", "Cast(d, a, RoundMode::CAST_FLOOR, 150)", of(150, lambda d, a, b: np.floor(a)))
case("whole", "float", "Cast(d, a, RoundMode::CAST_CEIL, 150)", of(150, lambda d, a, b: np.ceil(a)))
case(
    "from_bytes", "int32_t int8_t", "Cast(d, a, RoundMode::CAST_NONE, 64, 2, {1, 1, 8, 2})", of(128, lambda d, a, b: a)
)
case(
    "cast_in_place",
    "half float",
    "Cast(a.ReinterpretCast<half>(), a, RoundMode::CAST_RINT, 256); Copy(d, a.ReinterpretCast<half>(), 256)",
    lambda d, a, b: a[:256],
)
case("to_wide", "int64_t int32_t", "Cast(d, a, RoundMode::CAST_NONE, 70)", of(70, lambda d, a, b: a))
case("from_wide", "float int64_t", "Cast(d, a, RoundMode::CAST_RINT, 32, 2, {1, 1, 4, 8})", of(64, lambda d, a, b: a))
case(
    "scaled", "half int32_t", "SetDeqScale(half(.25)); AddDeqRelu(d, a, b, 70)", of(70, lambda d, a, b: relu(a + b) / 4)
)
case(
    "nibbles",
    "half",
    "auto n = tmp.ReinterpretCast<int4b_t>(); Cast(n, a, RoundMode::CAST_RINT, 256);"
    " Cast(d, n, RoundMode::CAST_NONE, 128, 2, {1, 1, 8, 2})",
    of(256, lambda d, a, b: np.clip(np.rint(a), -8, 7)),
)


@case("to_half", "half float", "Cast(d, a, RoundMode::CAST_NONE, 50, 3, {1, 1, 4, 8})")
def _(d, a, b):
    d[places(d, 3, 50, 1, 4)] = a[places(a, 3, 50, 1, 8)]


@case(
    "dequant",
    "int8_t int16_t",
    "SetDeqScale(2.f, 3, true); CastDequant<int8_t, int16_t, true, false, true>(d, a, 128, 2, {})",
)
def _(d, a, b):
    d[:512].reshape(16, 32)[:, 16:] = np.clip(a[:256] * 2 + 3, -128, 127).reshape(16, 16)


@case(
    "dequant_lanes",
    "uint8_t int16_t",
    "VdeqInfo info; for (int i = 0; i < 16; ++i) info.vdeqScale[i] = i, info.vdeqOffset[i] = 2 * i;"
    " SetDeqScale(tmp.ReinterpretCast<uint64_t>(), info);"
    " CastDequant<uint8_t, int16_t, true, true, false>(d, a, 128, 1, {})",
)
def _(d, a, b):
    lane = np.arange(16)
    d[:256].reshape(8, 32)[:, :16] = np.clip(np.clip(a[:128].reshape(8, 16) * lane, -256, 255) + 2 * lane, 0, 255)


# Comparing and selecting

case("less", "uint8_t float", "Compare(d, a, b, CMPMODE::LT, 150)", of(150, lambda d, a, b: packed(a < b, 64)))
case(
    "less_bytes",
    "uint8_t int8_t",
    "d.SetSize(64); a.SetSize(512); d = a < b",
    of(512, lambda d, a, b: packed(a < b, 256)),
)
case("wide_less", "uint8_t int64_t", "Compares(d, 7, a, CMPMODE::LE, 128)", of(128, lambda d, a, b: packed(a >= 7, 64)))
case(
    "greater",
    "uint8_t half",
    "Compares(d, a, half(1), CMPMODE::GT, 128, 2, {})",
    of(256, lambda d, a, b: packed(a > 1, 128)),
)
case(
    "choose",
    "float float uint8_t",
    "Select(d, b, a, d, SELMODE::VSEL_TENSOR_TENSOR_MODE, 300)",
    lambda d, a, b: np.where(bits_of(b)[:300], a[:300], d[:300]),
)
case(
    "choose_wide",
    "int64_t int64_t uint8_t",
    "Select(d, b, a, 9, SELMODE::VSEL_TENSOR_SCALAR_MODE, 150)",
    lambda d, a, b: np.where(bits_of(b)[:150], a[:150], 9),
)
case(
    "choose_again",
    "half half uint8_t",
    "Select(d, b, a, d, SELMODE::VSEL_CMPMASK_SPR, 128, 2, {})",
    lambda d, a, b: np.where(np.tile(bits_of(b)[:128], 2), a[:256], d[:256]),
)
case(
    "compare_mask",
    "float",
    "Compare(a, b, CMPMODE::GT, 64, {}); GetCmpMask(tmp); SetCmpMask(tmp);"
    " Select<float, SELMODE::VSEL_CMPMASK_SPR>(d, a, b, 1, {})",
    of(64, lambda d, a, b: np.maximum(a, b)),
)
case("keep_in_place", "half", "uint64_t n; GatherMask(d, d, 2, false, 0, {1, 4, 8, 0}, n)", lambda d, a, b: d[1:512:2])
case(
    "keep_fourth",
    "int16_t",
    "uint64_t n; GatherMask(d, a, 4, false, 0, {1, 3, 8, 0}, n); d.SetValue(96, n)",
    lambda d, a, b: [*a[1:384:4], 96],
)


@case(
    "keep_chosen",
    "int32_t int32_t uint32_t",
    "uint64_t n; GatherMask(d, a, b, true, 100, {1, 2, 16, 1}, n); d.SetValue(500, n)",
)
def _(d, a, b):
    kept = a[:256].reshape(2, 128)[:, :100][bits_of(b)[:512].reshape(2, 256)[:, :100]]
    d[: len(kept)], d[500] = kept, len(kept)


# Filling and moving

case(
    "fill",
    "int64_t",
    "Duplicate(d, -(5ll << 40), 70); Duplicate(d, a[2], 3)",
    lambda d, a, b: [a[2]] * 3 + [-5 << 40] * 67,
)
case(
    "wide_repeats",
    "int64_t",
    "Duplicate(d, 1ll << 40, 32, 2, 1, 8); Copy(d, a, odd, 1, {1, 1, 8, 8})",
    lambda d, a, b: np.where(np.arange(64) % 2 & (np.arange(64) < 32), a[:64], 1 << 40),
)
case("count_up", "half", "CreateVecIndex(d, half(-3), 300)", lambda d, a, b: np.arange(300) - 3)
case("blocks", "float", "Brcb(d, a, 3, {1, 8})", lambda d, a, b: a[:24].repeat(8))
case("blocks_of_bytes", "uint8_t", "Brcb(d, a, 2, {1, 8})", lambda d, a, b: a[:16].repeat(32))


@case("weave", "int16_t", "Interleave(d, d[512], a, b, 300)")
def _(d, a, b):
    d[:300], d[512:812] = np.stack([a[:300], b[:300]], 1).reshape(2, 300)


@case("unweave", "int64_t", "DeInterleave(d, d[256], a, b, 150)")
def _(d, a, b):
    d[:150], d[256:406] = np.append(a[:150], b[:150]).reshape(150, 2).T


@case("copy_rows", "float", "SetMaskCount(); Copy(d, a, 100, 3, {1, 1, 16, 13})")
def _(d, a, b):
    d[places(d, 3, 100, 1, 16)] = a[places(a, 3, 100, 1, 13)]


def offsets(size):
    return lambda count: np.resize(np.random.default_rng(1).permutation(256), count) * size


def scatter(d, a, b):
    d[b[:200] // d.itemsize + 32 // d.itemsize] = a[:200]


for kind in ("uint8_t", "half", "float", "int64_t"):
    size, types = TYPES[kind]().itemsize, f"{kind} {kind} uint32_t"
    case(
        f"gather_{kind}",
        types,
        "Gather(d, a, b, 32, 200)",
        lambda d, a, b: a[(b[:200] + 32) // a.itemsize],
        offsets(size),
    )
    case(f"scatter_{kind}", types, "Scatter(d, a, b, 32, 200)", scatter, offsets(size))

case(
    "gather_blocks",
    "float float uint32_t",
    "Gatherb(d, a, b, 2, {1, 8})",
    lambda d, a, b: a.reshape(-1, 8)[b[:16] // 32].ravel(),
    lambda count: np.arange(count)[::-1] % 100 * 32,
)
case(
    "bilinear",
    "half half uint32_t",
    "BilinearInterpolation(d, a, b, a, 128, 2, false, 1, 128, 1, all[3])",
    lambda d, a, b: a[:128] * a[0] + a[128:256] * a[1],
    lambda count: np.arange(count) % 100 * 32,
)
case(
    "half_blocks",
    "uint8_t",
    "LocalTensor<uint8_t> to[16], from[16]; for (int i = 0; i < 16; ++i) to[i] = d[32 * i];"
    " for (int i = 0; i < 16; ++i) from[i] = a[32 * i]; TransDataTo5HD(to, from, {false, true, 1, 0, 0})",
    lambda d, a, b: np.hstack([a[:512].reshape(16, 32)[:, 16:].T, d[:512].reshape(16, 32)[:, 16:]]).ravel(),
)
case("square", "half", "Transpose(d, a)", lambda d, a, b: a[:256].reshape(16, 16).T.ravel())
case(
    "channels_first",
    "float",
    "Transpose(d, a, all[3], {2, 3, 2, 8, TransposeType::TRANSPOSE_NHWC2NCHW})",
    lambda d, a, b: a[:96].reshape(2, 16, 3).swapaxes(1, 2).ravel(),
)
case(
    "block_lists",
    "float",
    "LocalTensor<float> to[16], from[16]; for (int i = 0; i < 16; ++i) to[i] = d[8 * i], from[i] = a[24 * i];"
    " TransDataTo5HD(to, from, {false, false, 3, 16, 1})",
    lambda d, a, b: a[:384].reshape(16, 24).T.ravel(),
)

# Reductions

for count in (50, 100, 150, 250, 1000):
    code = f"ReduceSum(d, a, tmp, {count}); d.SetValue(1, GetReduceRepeatSumSpr<float>())"
    case(f"sum_{count}", "float", code, of(count, lambda d, a, b: [a.sum()] * 2))
case(
    "sum_repeats",
    "int32_t",
    "ReduceSum(d, a, tmp, odd, 100, 1)",
    lambda d, a, b: [a[places(a, 100, np.arange(1, 64, 2), 1, 1)].sum()],
)
case("sum_spread", "float", "ReduceSum(d, a, tmp, 70); Duplicate(d, d, 70)", of(70, lambda d, a, b: [a.sum()] * 70))
case(
    "sum_beside_the_end_of_ub",
    "float",
    "auto end = (__ubuf__ float*)((256 << 10) - 256); __VEC_SCOPE__ { Reg::RegTensor<float> r; Reg::Duplicate(r, 7.f);"
    " auto all = Reg::CreateMask<float>(); Reg::StoreAlign(end, r, all); } PipeBarrier<PIPE_ALL>();"
    " ReduceSum(d, a, tmp, 70); PipeBarrier<PIPE_ALL>(); d.SetValue(1, end[33])",
    of(70, lambda d, a, b: [a.sum(), 7]),
)
CASES["no_sum_yet"] = Case.of("float", "d.SetValue(0, GetReduceRepeatSumSpr<float>())")
case("sum_unread", "half", "ReduceSum(d, a, tmp, 8)", of(8, lambda d, a, b: [a.sum()]))
case("sum_in_place", "float", "ReduceSum(d, a, a, 1024)", lambda d, a, b: [a.sum()])
case("rows_in_place", "float", "WholeReduceSum(d, d, 64, 4, 1, 1, 8)", lambda d, a, b: d[:256].reshape(4, 64).sum(1))
case(
    "index_alone",
    "half",
    "WholeReduceMax(d, a, 128, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_INDEX)",
    lambda d, a, b: np.uint32(a[:256].reshape(2, 128).argmax(1)).view("f2"),
)
case("sum_wide", "int64_t", "ReduceSum(d, a, tmp, 150)", of(150, lambda d, a, b: [a.sum()]))
case("greatest", "int16_t", "ReduceMax(d, a, tmp, 700, true)", of(700, lambda d, a, b: [a.max(), a.argmax()]))
case("least", "int32_t", "ReduceMin(d, a, tmp, 64, 5, 8, true)", of(320, lambda d, a, b: [a.min(), a.argmin()]))
case("least_wide", "int64_t", "ReduceMin(d, a, tmp, 150, true)", of(150, lambda d, a, b: [a.min(), a.argmin()]))
case("each_block", "float", "BlockReduceMax(d, a, 3, 64, 1, 1, 8)", of(192, lambda d, a, b: a.reshape(-1, 8).max(1)))
case("each_pair", "float", "PairReduceSum(d, a, 3, 64, 1, 1, 8)", of(192, lambda d, a, b: a[::2] + a[1::2]))


@case("each_repeat", "int32_t int16_t", "ReduceRepeat<ReduceType::SUM>(d, a, 100, 3, 2, 1, 8)")
def _(d, a, b):
    d[:6:2] = a[places(a, 3, 100, 1, 8)].sum(1)


@case("index_first", "int16_t", "WholeReduceMin(d, a, 100, 3, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE)")
def _(d, a, b):
    rows = a[places(a, 3, 100, 1, 8)]
    d[:6:2], d[1:6:2] = rows.argmin(1), rows.min(1)


# Sorting


@case(
    "sort",
    "float float uint32_t",
    "Sort<float, true>(d, a, b, tmp, 6); Extract(a, d[512].ReinterpretCast<uint32_t>(), d, 6)",
)
def _(d, a, b):
    order = np.argsort(-a[:192], kind="stable")
    d[:384:2], d.view(np.uint32)[1:384:2], d.view(np.uint32)[512:704] = a[order], b[order], b[order]


@case(
    "exhausted",
    "uint32_t float uint32_t",
    "Sort32(tmp, a, b, 2); const uint16_t sizes[] = {32, 8, 0, 0}; uint32_t taken[4];"
    " MrgSort<float, true>(a, {tmp, tmp[64], tmp, tmp}, sizes, taken, 3, 1); for (int i = 0; i < 4; ++i)"
    " d.SetValue(i, taken[i])",
)
def _(d, a, b):
    return [(a[:32] >= np.sort(a[32:64])[-8]).sum(), 8, 0, 0]


# Each has the same machine instructions as the operation on tiles.
TWINS = {
    "Add": ("float", "Add(d, a, b, 1024)", pl.add),
    "Div": ("half", "Div(d, a, b, 2048)", pl.div),
    "Exp": ("float", "Exp(d, a, 1024)", lambda d, a, b: pl.exp(d, a)),
    "Muls": ("int32_t", "Muls(d, a, 3, 1024)", lambda d, a, b: pl.mul(d, a, 3)),
    "Duplicate": ("float", "Duplicate(d, 3.f, 1024)", lambda d, a, b: pl.expands(d, 3.0)),
}

MISTAKES = {
    "negative": ("float", "Add(d, a, b, -1)", "out-of-bounds", "a count of -1 elements"),
    "no_rounding": ("int32_t float", "Cast(d, a, RoundMode::CAST_NONE, 8)", "invalid-argument", "another mode than"),
    "needless_rounding": ("float half", "Cast(d, a, RoundMode::CAST_RINT, 8)", "invalid-argument", "needs the mode"),
    "misaligned": ("float", "Adds(d[1], a, 1.f, 8)", "misaligned", "must be aligned to 32 B"),
    "one_list": ("float", "MrgSort<float>(d, {a, a, a, a}, {})", "invalid-argument", "must be 3, 7 or 15"),
}
for name, (types, code, *_) in (TWINS | MISTAKES).items():
    CASES[name] = Case.of(types, code)

KERNELS = Kernels(
    PRELUDE + "".join(KERNEL.format(name=f"k_{name}", **each._asdict()) for name, each in CASES.items()),
    {f"k_{name}": 3 for name in CASES},
)


def operands(each):
    """Floats are small multiples of a quarter, so that sums are exact in any order."""
    random, arrays = np.random.default_rng(0), []
    for kind in (TYPES[name] for name in each.types):
        whole = random.integers(1, 100, BYTES // kind().itemsize) * random.choice([-1, 1], BYTES // kind().itemsize)
        arrays.append((whole / 4 if issubclass(kind, np.floating) else whole).astype(kind))
    if each.b:
        arrays[2][:] = each.b(len(arrays[2]))
    return arrays


@pytest.mark.parametrize("name", [name for name, each in CASES.items() if each.expected])
def test_it_writes_what_numpy_gives_and_nothing_else(name):
    d, a, b = operands(CASES[name])
    expected = d.copy()
    if (start := CASES[name].expected(expected, a, b)) is not None:
        expected[: len(start)] = start
    assert KERNELS.launch(f"k_{name}", d, a, b).findings == []
    if name in ("roots", "logs", "modulus"):
        np.testing.assert_allclose(d, expected, rtol=1e-6)
    else:
        np.testing.assert_array_equal(d, expected)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_named_at_its_line(name):
    _, code, kind, message = MISTAKES[name]
    with refused(kind, message, at=code):
        KERNELS.launch(f"k_{name}", *operands(CASES[name]))


def cycles_of(launch):
    """Those of its one operation."""
    (call,) = launch.events[launch.events.op.str.match("(pl.)?(?i:add|div|exp|mul|dup)")].itertuples()
    return call.end - call.start


@pytest.mark.parametrize("name", TWINS)
def test_a_count_form_has_the_values_and_the_cycles_of_its_twin(name):
    ours, theirs = operands(CASES[name]), operands(CASES[name])
    launches = KERNELS.launch(f"k_{name}", *ours), on_tiles(TWINS[name][2], *theirs)
    np.testing.assert_array_equal(ours[0], theirs[0])
    assert cycles_of(launches[0]) == pytest.approx(cycles_of(launches[1]), rel=0.02)


def test_repeats_wait_for_each_other_and_so_are_slower_than_a_count():
    repeated, counted = (KERNELS.launch(f"k_{name}", *operands(CASES[name])) for name in ("by_repeats", "Add"))
    assert cycles_of(repeated) > 3 * cycles_of(counted)


def test_a_sum_that_is_asked_for_too_early_is_uninitialized():
    findings = KERNELS.launch("k_no_sum_yet", *operands(CASES["no_sum_yet"])).findings
    assert [each.kind for each in findings] == ["uninitialized"]


def test_each_launch_gets_its_own_last_sum():
    d, a, b = operands(CASES["sum_50"])
    with hwmodel.simulate():
        for scale in (1, 1, 1, 2):
            d[:] = 0
            a *= scale
            assert KERNELS.launch("k_sum_50", d, a, b).findings == []
            assert d[1] == a[:50].sum()


def test_a_sum_needs_no_values_until_the_kernel_asks_for_it():
    arrays = operands(CASES["sum_unread"])
    full = KERNELS.launch("k_sum_unread", *arrays)
    with hwmodel.simulate(timing_only=True):
        assert KERNELS.launch("k_sum_unread", *arrays).cycles == full.cycles
        with pytest.raises(hwmodel.KernelError, match="timing-only"):
            KERNELS.launch("k_sum_50", *arrays)
