"""Mmad and Fixpipe against NumPy. The operands are put into fractals here, and reach L0 as plain bytes."""

import ml_dtypes
import numpy as np
import pytest
from ascendc_programs import Kernels
from harness import refused

from hwmodel.base.dtypes import FP32, HF8, Rounding, convert

BF16, E4M3, E5M2 = ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2
PRODUCTS = {
    "half, half, float": (np.float16, np.float16),
    "bfloat16_t, bfloat16_t, float": (BF16, BF16),
    "float, float, float": (np.float32, np.float32),
    "int8_t, int8_t, int32_t": (np.int8, np.int8),
    "fp8_e4m3fn_t, fp8_e5m2_t, float": (E4M3, E5M2),
}
MX8, MX4 = "mx_fp8_e4m3_t, mx_fp8_e5m2_t, float", "fp4x2_e2m1_t, fp4x2_e2m1_t, float"
RESULTS = [f"float, {each}" for each in ("float", "half", "bfloat16_t", "int8_t", "hifloat8_t", "fp8_e4m3fn_t")]
RESULTS += [f"int32_t, {each}" for each in ("half", "bfloat16_t", "uint8_t")]
SCALED = ["DEQF16", "QF322B8_PRE", "REQ8", "QF322FP8_PRE", "QF322HIF8_PRE", "QF322HIF8_PRE_HYBRID", "QS322BF16_PRE"]
SCALED += ["QF322F16_PRE", "QF322BF16_PRE", "QF322F32_PRE"]
MODES = ["NoQuant", "F322F16", "F322BF16", *(scaling + mode for mode in SCALED for scaling in ("", "V"))]
OPTIONS = ["m", "n", "k", "way", "bias", "gemv", "hf32", "twice", "mode", "word", "relu", "stride", "split", "batch"]
OPTIONS += ["apart", "to", "step", "atomic"]
MISUSES = [
    ("misaligned", "result of Mmad is at byte 64", "Mmad(c[16], a, b, square);"),
    ("invalid-argument", "left operand of Mmad is in L0B", "Mmad(c, b, b, square);"),
    ("invalid-argument", "unit flag of Mmad is 1", "square.unitFlag = 1; Mmad(c, a, b, square);"),
    ("out-of-bounds", "outside L0A", "square.k = 4000; Mmad(c, a, b, square);"),
    ("invalid-argument", "left operand of MmadMx is half, but must be one of fp8_e4m3fn_t", "MmadMx(c, a, b, square);"),
    ("invalid-argument", "bias of Mmad is in L1", "Mmad(c, a, b, inL1, square);"),
    ("invalid-argument", "in F322F16 is float, but must be half", "rows.quantPre = F322F16; Fixpipe(gm, c, rows);"),
    ("invalid-argument", "stride of Fixpipe is 0", "rows.dstStride = 0; Fixpipe(gm, c, rows);"),
    ("invalid-argument", "isToUB = false, but dst is in UB", "Fixpipe(inUb, c, rows);"),
    ("invalid-argument", "split channels only", "rows.isChannelSplit = true; Fixpipe(gm, c, rows);"),
    ("invalid-argument", "set srcNzC0Stride", "Fixpipe<float, float, CFG_COLUMN_MAJOR>(gm, c, {32, 32, 32, 32});"),
    ("invalid-argument", "copies nothing in NoQuant", "Fixpipe(gm, c, inL1.ReinterpretCast<uint64_t>(), rows);"),
    ("invalid-argument", "call SetFixpipeNz2ndFlag", "DataCopy(gm, c, {32, 32, 32, 32, NoQuant, 0, false, true});"),
    ("invalid-argument", "ReLU mode 3", "DataCopy(gm, c, {32, 32, 32, 32, NoQuant, 3, false, false});"),
    (
        "invalid-argument",
        "cannot quantise or",
        "rows.dualDstCtl = rows.reluEn = 1; Fixpipe<float, float, UB>(inUb, c, rows);",
    ),
    (
        "invalid-argument",
        "quant_post of asc_copy_l0c2l1 is not modelled",
        "asc_copy_l0c2l1(inL1.address, c.address, 32, 32, 512, 32, 0, 0, 0, 0, 0, 0, QF162B8_POST, 0, 0, 0, 0, 0);",
    ),
    (
        "deadlock",
        "unitFlag = 3",
        "square.unitFlag = 2, rows.unitFlag = 3; Mmad(c, a, b, square); Fixpipe(gm, c, rows);",
    ),
]
KERNELS = Kernels(
    r"""
#include "c_api/asc_simd.h"
using namespace AscendC;
enum { """
    + ", ".join(f"o_{name}" for name in OPTIONS)
    + r""" };
constexpr FixpipeConfig UB(CO2Layout::ROW_MAJOR, true);

template <typename T>
__aicore__ GlobalTensor<T> global(__gm__ T* address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
}

template <typename T>
__aicore__ LocalTensor<T> at(TPosition position, uint32_t address = 0) { return {position, address, 256}; }

// 16 KiB of each operand, then 1 KiB each of their scales, of the bias and of Fixpipe's words.
__aicore__ void stage(__gm__ uint8_t* inputs) {
    using Byte = fp8_e4m3fn_t;
    DataCopy(at<uint8_t>(TPosition::A1), global(inputs), 36 << 10);
    PipeBarrier<PIPE_ALL>();
    for (int side = 0; side < 2; ++side)
        LoadData(at<Byte>(side ? TPosition::B2 : TPosition::A2), at<Byte>(TPosition::A1, side << 14),
                 at<fp8_e8m0_t>(TPosition::A1, (32 + side) << 10), LoadData2DParamsV2(0, 0, 1, 32, 1, 1, false, 0),
                 LoadData2DMxParams{0, 0, 1, 32, 32, 32});
    DataCopy(at<float>(TPosition::C2, 64), at<float>(TPosition::C1, 34 << 10), 256);
    PipeBarrier<PIPE_ALL>();
}

template <typename A, typename B, typename C>
__global__ __cube__ void product(__gm__ uint8_t* inputs, __gm__ C* out, __gm__ int64_t* o) {
    stage(inputs);
    const auto a = at<A>(TPosition::A2); const auto b = at<B>(TPosition::B2); const auto c = at<C>(TPosition::CO1);
    SetHF32Mode(o[o_hf32] ? HF32Mode::ENABLE : HF32Mode::DISABLE);
    SetHF32TransMode(o[o_hf32] == 2 ? HF32TransMode::NEAREST_ZERO : HF32TransMode::NEAREST_EVEN);
    MmadParams sizes(o[o_m], o[o_n], o[o_k], 0, o[o_bias], o[o_bias] != 1);
    sizes.disableGemv = !o[o_gemv];
    if (o[o_way] == 2)
        asc_mmad((__cc__ C*)(uint64_t{64} << 32), a.address, b.address, sizes.m, sizes.k, sizes.n, 0, 1, 1, 0);
    else if (o[o_way] == 1)
        Mmad(c, a, b, at<C>(TPosition::C2, 64), MmadBitModeParams(sizes));
    else if (o[o_bias])
        Mmad(c, a, b, at<C>(TPosition::C2, 64), sizes);
    else
        Mmad(c, a, b, sizes);
    if (o[o_twice] == 1) PipeBarrier<PIPE_M>();
    sizes.cmatrixInitVal = sizes.cmatrixSource = false;
    if (o[o_twice]) Mmad(c, a, b, sizes);
    PipeBarrier<PIPE_ALL>();
    Fixpipe(global(out), c, FixpipeParamsV220(sizes.n, sizes.m, (sizes.m + 15) / 16 * 16, sizes.n, false));
}

template <typename C>
__aicore__ LocalTensor<C> filled(__gm__ uint8_t* inputs) {
    using A = std::conditional_t<std::is_same_v<C, float>, half, int8_t>;
    stage(inputs);
    Mmad(at<C>(TPosition::CO1), at<A>(TPosition::A2), at<A>(TPosition::B2), MmadParams(64, 64, 32, 0, false, true));
    PipeBarrier<PIPE_ALL>();
    return at<C>(TPosition::CO1);
}

template <const FixpipeConfig& config, typename T, typename C>
__aicore__ void send(GlobalTensor<T> out, LocalTensor<C> c, __gm__ int64_t* o) {
    FixpipeParamsC310<config.format> how(o[o_n], o[o_m], 64, o[o_stride]);
    how.quantPre = QuantMode_t(o[o_mode]), how.deqScalar = o[o_word], how.reluEn = o[o_relu];
    how.isChannelSplit = o[o_split];
    if constexpr (config.format == CO2Layout::ROW_MAJOR) how.params = Nz2NdParams(o[o_batch], o[o_apart], o[o_to]);
    if constexpr (config.format == CO2Layout::COLUMN_MAJOR)
        how.params = Nz2DnParams(o[o_batch], o[o_apart], o[o_to], o[o_step]);
    if (o[o_word] == -1)
        Fixpipe<T, C, config>(out, c, at<uint64_t>(TPosition::C1, 35 << 10), how);
    else
        Fixpipe<T, C, config>(out, c, how);
}

template <typename C, typename T>
__global__ __cube__ void drained(__gm__ uint8_t* inputs, __gm__ T* out, __gm__ int64_t* o) {
    const auto c = filled<C>(inputs);
    if (o[o_atomic] == 1) SetAtomicAdd<half>();
    if (o[o_atomic] == 2) SetAtomicMax<half>();
    if (o[o_way] == 0) send<CFG_ROW_MAJOR>(global(out), c, o);
    if (o[o_way] == 1) send<CFG_COLUMN_MAJOR>(global(out), c, o);
    if (o[o_way] == 2) send<CFG_NZ>(global(out), c, o);
    if (o[o_way] == 3)
        DataCopy(global(out), c, DataCopyCO12DstParams(64, 64, o[o_stride], 64, QuantMode_t(o[o_mode]), 0, 0, 0));
    if (o[o_way] == 4) {
        asc_set_l0c2gm_nz2nd(1, 0, 0), asc_set_l0c_copy_prequant(o[o_word]), asc_set_l0c2gm_lrelu_alpha(0.125f);
        asc_copy_l0c2gm_sync(out, c.address, 64, 64, 64, 64, 0, 0, 0, o[o_mode], 2, 0, 1, NoConv, 0, 0, 0, 0, 0, 0, 0);
    }
}

// Each vector core stores 64 x 64 elements of its UB, which it has cleared.
__global__ __mix__(1, 2) void shared(__gm__ uint8_t* inputs, __gm__ float* out, __gm__ int64_t* o) {
    const LocalTensor<float> ub(TPosition::VECCALC, 0, 4096);
    FixpipeParamsArch3510<> how(64, 64, 64, 64);
    how.dualDstCtl = o[o_split], how.subBlockId = 1;
    const auto c = filled<float>(inputs);
    if ASCEND_IS_AIV Duplicate(ub, 0.0f, 4096);
    CrossCoreSetFlag<2, PIPE_V>(0), CrossCoreWaitFlag<2, PIPE_FIX>(0);
    Fixpipe<float, float, UB>(ub, c, how);
    if (o[o_way] == 0) CrossCoreSetFlag<2, PIPE_FIX>(1), CrossCoreWaitFlag<2, PIPE_MTE3>(1);
    if (o[o_way] == 1)
        CrossCoreSetFlag<4, PIPE_FIX>(1), CrossCoreSetFlag<4, PIPE_FIX>(17), CrossCoreWaitFlag<4, PIPE_MTE3>(1);
    DataCopy(global(out)[GetSubBlockIdx() * 4096], ub, 4096);
}

__global__ __cube__ void chained(__gm__ uint8_t* inputs, __gm__ float* out, __gm__ int64_t*) {
    const auto c = filled<float>(inputs);
    const auto kept = at<half>(TPosition::A1, 64 << 10);
    FixpipeParamsArch3510<CO2Layout::NZ> how(32, 64, 64, 64 * 16);
    how.quantPre = F322F16;
    Fixpipe<half, float, CFG_NZ>(kept, c, how);
    PipeBarrier<PIPE_ALL>();
    LoadData(at<half>(TPosition::A2), kept, LoadData2DParamsV2(0, 0, 4, 2, 4, 4, false, 0));
    PipeBarrier<PIPE_ALL>();
    Mmad(c, at<half>(TPosition::A2), at<half>(TPosition::B2), MmadParams(64, 64, 32, 0, false, true));
    PipeBarrier<PIPE_ALL>();
    Fixpipe(global(out), c, FixpipeParamsV220(64, 64, 64, 64, false));
}

// Two results pass through one place in L0C, each in `batch` bands of rows.
__global__ __cube__ void handed(__gm__ uint8_t* inputs, __gm__ float* out, __gm__ int64_t* o) {
    const int flag = o[o_way], bands = o[o_batch], rows = 64 / bands, taken = bands - o[o_split];
    const bool byFlags = o[o_mode];
    const auto c = at<float>(TPosition::CO1);
    FixpipeParamsArch3510<> how(64, rows, 64, 64);
    how.unitFlag = o[o_to];
    stage(inputs);
    for (int round = 0; round < 2; ++round) {
        Mmad(c, at<half>(TPosition::A2), at<half>(TPosition::B2), MmadParams(64, 64, 128, flag, false, true));
        if (byFlags) SetFlag<HardEvent::M_FIX>(0), WaitFlag<HardEvent::M_FIX>(0);
        for (int band = 0; band < taken; ++band)
            Fixpipe(global(out)[round * 4096 + band * rows * 64], c[band * rows * 16], how);
        if (byFlags) SetFlag<HardEvent::FIX_M>(0), WaitFlag<HardEvent::FIX_M>(0);
        if (taken < bands) SetFixPipeConfig(c.ReinterpretCast<uint64_t>(), true);
    }
}

__global__ __cube__ void dumped(__gm__ uint8_t* inputs, __gm__ float*, __gm__ int64_t*) {
    DumpTensor(filled<float>(inputs), 1, 2);
    DumpTensor(at<half>(TPosition::A1), 2, 2);
    DataCopy(at<uint64_t>(TPosition::C2PIPE2GM), at<uint64_t>(TPosition::C1, 35 << 10), 16);
    DumpTensor(at<uint64_t>(TPosition::C2PIPE2GM), 3, 1);
}

__global__ __cube__ void misuse(__gm__ float* out, __gm__ int32_t* which) {
    const auto a = at<half>(TPosition::A2), b = at<half>(TPosition::B2);
    const auto c = at<float>(TPosition::CO1), inL1 = at<float>(TPosition::A1), inUb = at<float>(TPosition::VECIN);
    const auto gm = global(out);
    MmadParams square(32, 32, 32, 0, false, true);
    FixpipeParamsArch3510<> rows(32, 32, 32, 32);
    switch (*which) {
"""
    + "".join(f"case {number}: {line} break;\n" for number, (_, _, line) in enumerate(MISUSES))
    + "}}",
    {
        **{f"product<{types}>": 3 for types in (*PRODUCTS, MX8, MX4)},
        **{f"drained<{types}>": 3 for types in RESULTS},
        **dict.fromkeys(["shared", "chained", "handed", "dumped"], 3),
        "misuse": 2,
    },
)
RNG = np.random.default_rng(0)


def small(shape, dtype):
    return RNG.integers(-4, 5, shape).astype(np.float32).astype(dtype)


def fractals(matrix, c0=None, pitch=16):
    """In NZ. The transpose of a right operand is in ZN."""
    c0 = c0 or 32 // matrix.itemsize
    padded = np.zeros((-len(matrix) // pitch * -pitch, -matrix.shape[1] // c0 * -c0), matrix.dtype)
    padded[: len(matrix), : matrix.shape[1]] = matrix
    return padded.reshape(len(padded), -1, c0).swapaxes(0, 1).ravel()


def launch(kernel, out, left, right, *extras, **options):
    """`extras` are the scales of each side, the bias and the words."""
    inputs = np.zeros(36 << 10, np.uint8)
    for start, part in zip((0, 16, 32, 33, 34, 35), (left, right, *extras), strict=False):
        codes = np.frombuffer(np.asarray(part).tobytes(), np.uint8)
        inputs[start << 10 :][: len(codes)] = codes
    options = {"batch": 1, "step": 1} | options
    return KERNELS.launch(kernel, inputs, out, np.array([options.get(name, 0) for name in OPTIONS], np.int64))


def multiplied(types, a, b, row=(), **options):
    out = np.zeros((len(a), b.shape[1]), np.int32 if a.dtype == np.int8 else np.float32)
    left, sizes = a if options.get("gemv") else fractals(a), {"m": len(a), "n": b.shape[1], "k": len(b)}
    options = {"bias": int(len(row) > 0)} | options
    return out, launch(f"product<{types}>", out, left, fractals(b.T), (), (), row, **sizes, **options)


def exact(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


@pytest.mark.parametrize("types", PRODUCTS)
def test_each_type_multiplies_with_a_bias_and_accumulates(types):
    a, b = small((30, 70), PRODUCTS[types][0]), small((70, 40), PRODUCTS[types][1])
    bias = small(40, np.int32 if "int8" in types else np.float32)
    out, run = multiplied(types, a, b, bias, twice=1)
    assert (out == 2 * exact(a, b) + bias).all() and run.findings == []


@pytest.mark.parametrize("way", [1, 2])
def test_the_packed_parameters_and_the_c_interface_find_the_bias(way):
    a, b, bias = small((20, 48), np.float16), small((48, 33), np.float16), small(33, np.float32)
    assert (multiplied("half, half, float", a, b, bias, way=way)[0] == exact(a, b) + bias).all()


def test_a_bias_that_is_left_out_and_a_small_product_that_can_be_overtaken_are_named():
    a, b = small((16, 16), np.float16), small((16, 16), np.float16)
    out, run = multiplied("half, half, float", a, b, np.ones(16, np.float32), bias=2)
    assert (out == exact(a, b)).all() and "since cmatrixInitVal is true" in run.findings[0].message
    (race,) = multiplied("half, half, float", a, b, twice=2)[1].findings
    assert race.kind == "race" and "PipeBarrier<PIPE_M>()" in race.message


@pytest.mark.parametrize("gemv", [0, 1])
def test_one_row_is_a_plain_vector_unless_gemv_is_off(gemv):
    a, b = small((1, 100), np.float16), small((100, 50), np.float16)
    assert (multiplied("half, half, float", a, b, gemv=gemv)[0] == exact(a, b)).all()


def test_hf32_rounds_the_operands_and_is_eight_times_as_fast():
    ulp, ones = 2.0**-10, np.eye(64, dtype=np.float32)
    a = np.tile(np.float32([1 + ulp / 2, 1 + 1.5 * ulp, -1 - 1.5 * ulp, 1 + 0.75 * ulp]), (64, 16))
    rounded = [a[0, :4], [1, 1 + 2 * ulp, -1 - 2 * ulp, 1 + ulp], [1, 1 + ulp, -1 - ulp, 1 + ulp]]
    outs, runs = zip(*(multiplied("float, float, float", a, ones, hf32=mode) for mode in range(3)), strict=True)
    assert [out[5, :4].tolist() for out in outs] == [list(each) for each in rounded]
    assert runs[0].cycles - runs[1].cycles == 64**3 // 256 - 64**3 // 2048


@pytest.mark.parametrize("types", [MX8, MX4])
def test_mx_scales_come_from_beside_the_operands(types):
    m, n, k = 32, 48, 128
    if types == MX8:
        a, b = small((m, k), E4M3), small((n, k), E5M2)
        left, right = fractals(a), fractals(b)
    else:
        a, b = (small((rows, k), ml_dtypes.float4_e2m1fn) for rows in (m, n))
        left, right = (fractals(each.view(np.uint8)[:, ::2] | each.view(np.uint8)[:, 1::2] << 4) for each in (a, b))
    powers = [RNG.integers(-2, 3, (rows, k // 32)) for rows in (m, n)]
    scales = [(each + 127).astype(np.uint8).reshape(-1, 16, k // 64, 2).swapaxes(1, 2) for each in powers]
    run = launch(f"product<{types}>", out := np.zeros((m, n), np.float32), left, right, *scales, m=m, n=n, k=k)
    a, b = (each.astype(np.float64) * 2.0 ** power.repeat(32, 1) for each, power in zip((a, b), powers, strict=True))
    assert (out == a @ b.T).all() and run.findings == []


A, B = small((64, 32), np.float16), small((32, 64), np.float16)
TOTAL = exact(A, B)


def drained(types, out, words=(), mode="NoQuant", kernel="drained<{}>", **options):
    a, b = (each.astype(np.int8 if types.startswith("int") else np.float16) for each in (A, B))
    options = {"m": 64, "n": 64, "stride": 64, "mode": MODES.index(mode)} | options
    return launch(kernel.format(types), out, fractals(a), fractals(b.T), (), (), (), words, **options)


def word(scale, offset=0, signed=False):
    return np.float32(scale).view(np.uint32).astype(np.int64) | (offset & 511) << 37 | int(signed) << 46


def test_several_matrices_go_to_rows_or_to_columns():
    rows, columns = np.zeros((2, 30, 40), np.float32), np.zeros((2, 30, 16), np.float32)
    assert drained("float, float", rows, m=24, n=35, stride=40, batch=2, to=1200, apart=32).findings == []
    assert (rows[:, :24, :35] == [TOTAL[:24, :35], TOTAL[32:56, :35]]).all()
    assert not rows[:, 24:].any() and not rows[..., 35:].any()
    drained("float, float", columns, way=1, m=16, n=30, stride=16, step=2, batch=2, to=480, apart=128)
    assert (columns == [TOTAL[:32:2, :30].T, TOTAL[:32:2, 32:62].T]).all()


def test_fractals_are_kept_halved_or_merged():
    halves, singles, codes = np.zeros(4096, np.float16), np.zeros(24 * 40, np.float32), np.zeros(20 * 48, np.int8)
    drained("float, half", halves, way=3, mode="F322F16", stride=64)
    assert (halves == fractals(TOTAL, 16)).all()
    drained("float, float", singles, way=2, m=24, n=40, stride=24 * 8, split=1)
    assert (singles == fractals(TOTAL[:24, :40], 8, 24)).all()
    scales = np.arange(48) % 2 + 1
    run = drained("float, int8_t", codes, word(scales, 0, True), "VQF322B8_PRE", way=2, m=20, n=48, stride=640, word=-1)
    scaled = np.clip(TOTAL[:20, :48] * scales, -128, 127)
    assert (codes == np.r_[scaled[:, :32].ravel(), scaled[:, 32:].ravel()]).all() and run.findings == []


def test_a_stride_that_makes_lines_overlap_is_named():
    (finding,) = drained("float, half", np.zeros(4096, np.float16), way=2, mode="F322F16", stride=64).findings
    assert "writes some bytes twice" in finding.message


@pytest.mark.parametrize("by_column", [False, True])
@pytest.mark.parametrize(
    "types, mode, dtype",
    [
        ("float, float", "QF322F32_PRE", np.float32),
        ("float, half", "QF322F16_PRE", np.float16),
        ("float, bfloat16_t", "QF322BF16_PRE", BF16),
        ("float, fp8_e4m3fn_t", "QF322FP8_PRE", E4M3),
        ("float, int8_t", "QF322B8_PRE", np.int8),
        ("int32_t, half", "DEQF16", np.float16),
        ("int32_t, bfloat16_t", "QS322BF16_PRE", BF16),
        ("int32_t, uint8_t", "REQ8", np.uint8),
    ],
)
def test_each_mode_scales_with_ten_bits_and_rounds(types, mode, dtype, by_column):
    scales, out = RNG.uniform(0.5, 2, 64 if by_column else ()), np.zeros((64, 64), dtype)
    words = word(scales, -3, dtype is np.int8)
    run = drained(types, out, words, "V" * by_column + mode, word=-1 if by_column else words, relu=by_column)
    kept = (np.float32(scales).view(np.uint32) >> 13 << 13).view(np.float32)
    expected = np.float32(np.maximum(TOTAL, 0) if by_column else TOTAL) * kept
    if dtype in (np.int8, np.uint8):
        expected = np.clip(np.rint(expected) - 3, np.iinfo(dtype).min, np.iinfo(dtype).max)
    assert (out == expected.astype(dtype)).all() and run.findings == []


@pytest.mark.parametrize(
    "mode, rounding", [("QF322HIF8_PRE", Rounding.ROUND), ("QF322HIF8_PRE_HYBRID", Rounding.HYBRID)]
)
def test_hif8_rounds_as_the_cast_does(mode, rounding):
    drained("float, hifloat8_t", out := np.zeros((64, 64), np.uint8), mode=mode, word=word(1.25))
    assert (out == convert(np.float32(TOTAL * 1.25 + 0).view(np.uint32), FP32, HF8, rounding)).all()


@pytest.mark.parametrize("mode, scale", [("F322F16", 1), ("QF322F16_PRE", 2)])
def test_a_leaky_relu_gives_negative_values_its_own_factor(mode, scale):
    drained("float, half", out := np.zeros((64, 64), np.float16), mode=mode, way=4, word=word(2))
    assert (out == TOTAL * np.where(TOTAL < 0, 0.125, scale)).all()


@pytest.mark.parametrize("atomic, meet", [(1, np.add), (2, np.maximum)])
def test_fixpipe_obeys_the_atomic_mode(atomic, meet):
    drained("float, half", out := np.full((64, 64), 3, np.float16), mode="F322F16", atomic=atomic)
    assert (out == meet(TOTAL, 3)).all()


@pytest.mark.parametrize("split, way", [(0, 0), (1, 1), (2, 0)])
def test_a_result_goes_to_one_vector_core_or_is_split_between_both(split, way):
    out, expected = np.ones((2, 64, 64), np.float32), np.zeros((2, 64, 64))
    run = drained("float", out, kernel="shared", split=split, way=way)
    if split:
        expected[:, : 32 * split, : 64 // split] = np.split(TOTAL, 2, split - 1)
    else:
        expected[1] = TOTAL
    assert (out == expected).all() and run.findings == []


def test_a_result_in_ub_needs_a_flag_between_the_cores():
    run = drained("float", np.ones((2, 64, 64), np.float32), kernel="shared", split=1, way=2)
    assert any("CrossCoreSetFlag<2, PIPE_FIX>" in each.message for each in run.findings)


def test_a_result_in_l1_is_the_next_operand():
    run = drained("float", out := np.zeros((64, 64), np.float32), kernel="chained")
    assert (out == TOTAL[:, :32] @ B).all() and run.findings == []


def handed(**options):
    a, b, out = small((64, 128), np.float16), small((128, 64), np.float16), np.zeros((2, 64, 64), np.float32)
    run = launch("handed", out, fractals(a), fractals(b.T), **options)
    return out == exact(a, b), run


def test_the_unit_flag_orders_the_pipes_and_lets_them_overlap():
    (right, run), (also_right, by_flags) = handed(way=3, to=3), handed(mode=1)
    assert right.all() and also_right.all() and run.findings == by_flags.findings == []
    assert run.cycles < by_flags.cycles - 200
    assert "SetFlag<HardEvent::M_FIX>" in handed()[1].findings[0].message


def test_each_band_of_rows_has_unit_flags_of_its_own():
    right, run = handed(way=3, to=3, batch=2)
    assert right.all() and run.findings == []


def test_the_flags_of_rows_that_are_left_behind_can_be_cleared():
    right, run = handed(way=3, to=3, batch=2, split=1)
    assert right[:, :32].all() and run.findings == []


def test_the_buffers_of_the_cube_can_be_dumped(capsys):
    drained("float", np.zeros(1, np.float32), np.int64(-1), kernel="dumped")
    printed = capsys.readouterr().out
    assert f"position=L0C, dump_size=2\n[{TOTAL[0, 0] + 0:f}, {TOTAL[0, 1] + 0:f}]" in printed
    assert f"position=L1, dump_size=2\n[{A[0, 0]:f}, {A[0, 1]:f}]" in printed
    kept = sum(1 << bit for bit in (*range(8), *range(13, 32), *range(37, 47)))
    assert f"position=FIXBUF, dump_size=1\n[{kept}]" in printed


@pytest.mark.parametrize("number", range(len(MISUSES)))
def test_a_misuse_is_named_at_its_line(number):
    kind, message, line = MISUSES[number]
    with refused(kind, message, line):
        KERNELS.launch("misuse", np.zeros(1024, np.float32), np.array([number], np.int32))
