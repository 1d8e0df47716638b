"""The ways into the cube's memories, in both interfaces. L1 is seen through UB, and L0 through a product."""

import re

import numpy as np
import pytest
from ascendc_programs import Kernels
from harness import refused

from hwmodel import pl

SIZE = 4096
SOURCE = r"""
#include "c_api/asc_simd.h"
using namespace AscendC;
constexpr int SIZE = 4096;
using Global = GlobalTensor<half>;
using Local = LocalTensor<half>;

template <typename T = half>
__aicore__ GlobalTensor<T> global(__gm__ void* address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}

__aicore__ void meet() {
    PipeBarrier<PIPE_ALL>();
    if ASCEND_IS_AIC { CrossCoreSetFlag<2, PIPE_MTE1>(0), CrossCoreWaitFlag(1); }
    if ASCEND_IS_AIV { CrossCoreSetFlag<2, PIPE_MTE3>(1), CrossCoreWaitFlag(0); }
}

// L1 starts as a copy of y and UB as one of x, and y ends as a copy of L1. Vector core 0 leaves the step out.
#define IN_L1(name, ...)                                                                  \
    __global__ __mix__(1, 2) void name(__gm__ half* x, __gm__ half* y) {                  \
        TPipe pipe;                                                                       \
        TBuf<TPosition::VECIN> buffer;                                                    \
        pipe.InitBuffer(buffer, 2 * SIZE);                                                \
        Global gm = global(x);                                                            \
        Local l1(TPosition::A1, 0, SIZE), ub = buffer.Get<half>();                        \
        auto raw = (__cbuf__ half*)l1.GetPhyAddr();                                       \
        DataCopy(l1, global(y), SIZE), DataCopy(ub, gm, SIZE);                            \
        meet();                                                                           \
        if (GetTaskRatio() == 1 || GetSubBlockIdx()) { __VA_ARGS__; }                     \
        meet();                                                                           \
        DataCopyL1ToUB<half, 1>(ub, l1, SIZE / 2);                                        \
        asc_copy_l12ub_sync((__ubuf__ half*)ub.GetPhyAddr(SIZE / 2), raw + SIZE / 2, true, 2, SIZE / 64, 0, 0); \
        meet();                                                                           \
        if (GetSubBlockIdx()) DataCopy(global(y), ub, SIZE);                              \
    }
constexpr uint64_t NZ_REGISTER = 2 | 2 << 16 | 37ull << 32 | 17ull << 48;

IN_L1(gaps, SetLoopModePara({2, 2, 0, 0, 0, 0}, DataCopyMVType::OUT_TO_UB); DataCopy(l1, gm, {3, 2, 1, 3});
      ResetLoopModePara(DataCopyMVType::OUT_TO_UB))
IN_L1(gaps_in_c, asc_copy_gm2l1_sync(raw, x, 3, 2, 0, 3, 5))
IN_L1(gaps_from_ub, DataCopy(l1, ub, {3, 2, 1, 3}))
IN_L1(gaps_from_ub_in_c, asc_copy_ub2l1(raw, (__ubuf__ half*)ub.GetPhyAddr(), 3, 2, 1, 3))
IN_L1(padded, for (int at = 0; at < 2; ++at) DataCopyPad(l1[128 * at], gm[50 * at], {3, 22, 4, 1, 0}, {true, 2, 1, 7}))
IN_L1(padded_in_c, asc_set_gm2l1_pad(0x4700), asc_set_gm2l1_loop_size(2, 1), asc_set_gm2l1_loop1_stride(100, 256);
      asc_copy_gm2l1_align(raw, x, 3, 22, 2, 1, true, 0, 26, 64))
IN_L1(widened, asc_set_l13d_padding(half(7)), asc_copy_gm2l1(raw, x, 5, 1, 4, 0, 1))
IN_L1(nd, DataCopy(l1, gm, Nd2NzParams{2, 7, 23, 999, 75, 37, 2, 17 * 16}))
IN_L1(dn, DataCopy(l1, gm, Dn2NzParams{2, 7, 23, 999, 75, 37, 2, 17 * 16}))
IN_L1(nd_in_c, asc_set_gm2l1_nz_para(NZ_REGISTER), asc_copy_gm2l1_nd2nz(raw, x, 150, 0, 7, 23, 1998, false))
IN_L1(dn_in_c, asc_set_gm2l1_nz_para(NZ_REGISTER), asc_copy_gm2l1_dn2nz(raw, x, 150, 4, 7, 23, 1998, true))
IN_L1(small, DataCopy<half, true>(l1, gm, Nd2NzParams{1, 8, 3, 0, 3, 0, 0, 0}))
IN_L1(nd_from_ub, DataCopy(l1, ub, Nd2NzParams{1, 20, 48, 0, 48, 20, 1, 0}))
IN_L1(fractals, for (int at = 0; at < 2; ++at) LoadData(l1[256 * at], gm, LoadData2DParamsV2(at, 1, 1, 3, 4, 2, 0, 0)))
IN_L1(fractals_in_c, for (int at = 0; at < 6; ++at)
      asc_copy_gm2l1(raw + 256 * at, x, at % 2, 4 + at / 2 * 4, 1, 1, 1, 0, 0))
IN_L1(filled, Fill(l1, {3, 2, 3, 7}))
IN_L1(filled_by_pairs, InitConstValue(l1.ReinterpretCast<int32_t>(), {3, 2, 3, 0x47004700}))
IN_L1(filled_in_c, asc_fill_value_config runs; runs.repeat = 3, runs.blk_num = 2, runs.dst_gap = 3;
      asc_fill_l1(raw, half(7), runs))
IN_L1(overlapping, DataCopy(l1, gm, Nd2NzParams{1, 16, 32, 0, 32, 8, 1, 0}))
IN_L1(overrunning, DataCopy(l1, gm[SIZE - 16], Nd2NzParams{1, 2, 16, 0, 16, 16, 1, 0}))
IN_L1(unpadded, DataCopyPad(l1, gm, DataCopyExtParams{1, 6, 0, 0, 0}, {}))

// L1 holds x and the 64 x 64 unit matrix. The step changes an L0 of zeros, and y is that times the unit matrix.
template <TPosition side, typename Step>
__aicore__ void throughL0(__gm__ half* x, __gm__ half* unit, __gm__ float* y, Step step) {
    Local l1(TPosition::A1, 0, SIZE), ones(TPosition::A1, 2 * SIZE, SIZE), zeros(TPosition::A1, 4 * SIZE, SIZE);
    Local a(TPosition::A2, 0, SIZE), b(TPosition::B2, 0, SIZE);
    LocalTensor<float> c(TPosition::CO1, 0, SIZE), table(TPosition::C2, 128, 64);
    DataCopy(l1, global(x), SIZE), DataCopy(ones, global(unit), Nd2NzParams{1, 64, 64, 0, 64, 64, 1, 0});
    Fill(zeros, {1, SIZE / 16, 0, 0});
    PipeBarrier<PIPE_ALL>();
    const LoadData2DParamsV2 whole{0, 0, 4, 4, 4, 4, false, 0};
    LoadData(a, side == TPosition::A2 ? zeros : ones, whole), LoadData(b, side == TPosition::B2 ? zeros : ones, whole);
    DataCopy(table, zeros.ReinterpretCast<float>(), 64);
    PipeBarrier<PIPE_ALL>();
    step(side == TPosition::A2 ? a : b, l1, table);
    PipeBarrier<PIPE_ALL>();
    Mmad(c, a, b, table, MmadParams(64, 64, 64, 0, true, false));
    PipeBarrier<PIPE_ALL>();
    Fixpipe(global<float>(y), c, FixpipeParamsV220(64, 64, 64, 64, false));
}

#define IN_L0(name, side, space, ...)                                                       \
    __global__ __cube__ void name(__gm__ half* x, __gm__ half* unit, __gm__ float* y) {     \
        throughL0<TPosition::side>(x, unit, y, [=](Local l0, Local l1, auto table) {        \
            auto to = (space half*)l0.GetPhyAddr();                                         \
            auto from = (__cbuf__ half*)l1.GetPhyAddr();                                    \
            __VA_ARGS__;                                                                    \
        });                                                                                 \
    }
#define IN_A(name, ...) IN_L0(name, A2, __ca__, __VA_ARGS__)
#define IN_B(name, ...) IN_L0(name, B2, __cb__, __VA_ARGS__)
#define BLOCK(transposes) LoadData2DParamsV2(1, 1, 2, 3, 4, 4, transposes, 0)
#define ROW(start, transposes) LoadData2DParams(start, 3, 4, 0, 3, transposes, 0)

IN_A(block, LoadData(l0, l1, BLOCK(false)))
IN_A(block_in_c, asc_copy_l12l0a_sync(to, from, 1, 1, 2, 3, 4, 4))
IN_A(block_by_bits, LoadData<TPosition::A2, TPosition::A1>(l0, l1, Load2DBitModeParam(BLOCK(false))))
IN_A(block_by_rows, for (int at = 0; at < 2; ++at) LoadData(l0[256 * at], l1[256 * (5 + at)], ROW(0, false)))
IN_A(turned, LoadData(l0, l1, BLOCK(true)))
IN_A(turned_in_c, asc_copy_l12l0a_transpose(to, from, 1, 1, 2, 3, 4, 4))
IN_B(right, LoadData(l0, l1, BLOCK(true)))
IN_B(right_in_c, asc_copy_l12l0b_transpose(to, from, 1, 1, 2, 3, 4, 4))
IN_B(right_by_rows, for (int at = 0; at < 2; ++at)
     LoadData(l0[1024 * at], l1[256 * (5 + at)], {0, 3, 4, 0, 0, true, 0}))
IN_B(right_by_squares, for (int at = 0; at < 2; ++at)
     LoadDataWithTranspose(l0[1024 * at], l1, LoadData2dTransposeParams(5 + at, 3, 4, 0, 0)))
IN_B(right_by_squares_in_c, for (int at = 0; at < 2; ++at)
     asc_copy_l12l0b_trans(to + 1024 * at, from, 5 + at, 3, 4, 0, 0, 0))
IN_A(started, LoadData(l0, l1, ROW(1, false)))

// A 6 x 16 image of 32 channels, with a 2 x 3 filter.
__aicore__ LoadData3DParamsV2<half> window(uint8_t strideW = 2) {
    const uint8_t pads[] = {1, 2, 3, 0};
    return {pads, 6, 16, 32, 64, 64, 64, 0, strideW, 1, 3, 2, 1, 2, false, false, 7};
}
constexpr IsResetLoad3dConfig BY_HAND = {false, false};
IN_A(image, SetLoadDataRepeat({}), LoadData(l0, l1, window()))
IN_A(image_in_repeats, auto part = window(); part.kExtension = 16;
     SetLoadDataRepeatWithStride({1, 4, 1, 4}), LoadDataWithStride(l0, l1, part))
#define REGISTERS SetFmatrix(6, 16, window().padList, FmatrixMode::FMATRIX_LEFT), SetLoadDataPaddingValue(half(7)), \
    SetLoadDataRepeatWithStride({0, 1, 0, 4})
IN_A(image_by_hand, auto bare = window(); bare.l1H = 0, bare.padValue = 0, REGISTERS;
     LoadDataWithStride<half, BY_HAND>(l0, l1, bare))
IN_A(image_by_words, REGISTERS;
     LoadData(l0, l1, LoadData3DParamsV2Pro(32, 0, 0, 0, 0, 0, 0x4000400040, 0x020102030102)))
IN_A(image_by_bits, REGISTERS, SetFmatrix(SetFMatrixBitModeParams(window()), FmatrixMode::FMATRIX_LEFT);
     LoadData<TPosition::A2, TPosition::A1>(l0, l1, Load3DBitModeParam(window())))
IN_B(image_in_c, asc_l13d_fmatrix_config shape; shape.l1_height = 6, shape.l1_width = 16, shape.padding_left_size = 1;
     shape.padding_right_size = 2, shape.padding_top_size = 3;
     asc_set_l13d_fmatrix_b(shape), asc_set_l3d_rpt_b(4ull << 32 | 1 << 16), asc_set_l12l0_padding_val(0x4700);
     asc_copy_l12l0b(to, from, 64, 64, 64, 0, 2, 1, 3, 2, 1, 2, false, false, false, true, 32))
IN_A(timed, SetLoadDataRepeat({});
     for (int stride = 1; stride < 4; ++stride) LoadData(l0, l1, window(stride)), PipeBarrier<PIPE_MTE1>();
     auto matrix = window(1); matrix.l1H = 1, matrix.l1W = 64, matrix.filterH = 1, matrix.padList[2] = 0;
     LoadData(l0, l1, matrix))

IN_A(bias, DataCopy(table, l1, {2, 2, 1, 0}))
IN_A(bias_in_c, asc_copy_l12bt(table.GetPhyAddr(), from, 1, 2, 2, 1, 0))
IN_A(bias_by_offset, asc_copy_l12bt(128, from, 1, 2, 2, 1, 0))
IN_A(bias_by_sixteenths, LocalTensor<float> far(TPosition::C2, 2048, 64);
     asc_copy_l12bt(far.GetPhyAddr() / 16, from, 1, 2, 2, 1, 0))
IN_A(bias_by_size, asc_copy_l12bt_sync(128, (__cbuf__ void*)from, 260))
IN_A(bias_of_bf16, asc_copy_l12bt(128, (__cbuf__ bfloat16_t*)from, 128))
IN_A(odd_bias, asc_copy_l12bt(160, (__cbuf__ int32_t*)from, 0, 1, 3, 0, 0))

IN_A(fills_l0, Fill(l0, {1, 1, 0, 1}))
IN_A(stores_l1, DataCopy(global(x), l1, 16))
IN_A(copies_to_l0, DataCopy(l0, l1, 256))
IN_A(lacks_a_repeat, LoadData(l0, l1, window()))
IN_A(lacks_a_ub, DataCopyL1ToUB(Local(TPosition::VECIN, 0, 16), l1, 16))
IN_A(has_too_many_steps, LoadData(l0, l1, LoadData2DParamsV2(0, 0, 256, 1, 1, 1, false, 0)))
IN_A(is_misaligned, LoadData(l0[16], l1, BLOCK(false)))

// Every column is scaled by its word in the Fixpipe buffer, and k by the MX scales.
__global__ __cube__ void scaled(__gm__ uint8_t* bytes, __gm__ half* y) {
    LocalTensor<uint8_t> l1(TPosition::A1, 0, SIZE);
    LocalTensor<fp8_e4m3fn_t> a(TPosition::A2, 1024, 1024), b(TPosition::B2, 2048, 1024);
    LocalTensor<float> c(TPosition::CO1, 0, 256);
    LocalTensor<uint64_t> words(TPosition::C2PIPE2GM, 128, 16);
    DataCopy(l1, global<uint8_t>(bytes), SIZE);
    PipeBarrier<PIPE_ALL>();
    const auto data = l1.ReinterpretCast<fp8_e4m3fn_t>();
    const auto scales = l1[1024].ReinterpretCast<fp8_e8m0_t>();
    LoadData(a, data, scales, {0, 0, 1, 2, 1, 1, false, 0}, {1, 1, 1, 1, 3, 1});
    asc_copy_l12l0b((__cb__ fp8_e4m3fn_t*)b.GetPhyAddr(), (__cbuf__ fp8_e4m3fn_t*)data.GetPhyAddr(), 0, 0, 1, 2, 1, 1);
    asc_copy_l12l0b_mx(b.GetPhyAddr() / 16, (__cbuf__ fp8_e8m0_t*)scales.GetPhyAddr(), 0, 2, 1, 1, 3, 1);
    DataCopy(words, l1[2048].ReinterpretCast<uint64_t>(), 16);
    PipeBarrier<PIPE_ALL>();
    MmadMx(c, a, b, MmadParams(16, 16, 64, 0, false, true));
    PipeBarrier<PIPE_ALL>();
    SetFixPipeConfig(words), SetFixpipeNz2ndFlag(1, 1, 1);
    DataCopy(global(y), c, DataCopyCO12DstParams(16, 16, 16, 16, QuantMode_t::VQF322F16_PRE, 0, false, true));
}

__global__ __cube__ void twin(__gm__ half* x) {
    Local l1(TPosition::A1, 0, 128 * 64), a(TPosition::A2, 0, 128 * 64), b(TPosition::B2, 0, 128 * 64);
    DataCopy(l1, global(x), Nd2NzParams{1, 128, 64, 0, 256, 128, 1, 0});
    SetFlag<HardEvent::MTE2_MTE1>(0), WaitFlag<HardEvent::MTE2_MTE1>(0);
    LoadData(a, l1, LoadData2DParamsV2(0, 0, 8, 4, 8, 8, false, 0));
    LoadData(b, l1, LoadData2DParamsV2(0, 0, 8, 4, 8, 4, true, 0));
}
"""
KERNELS = Kernels(
    SOURCE,
    dict.fromkeys(re.findall(r"(?m)^IN_L1\((\w+)", SOURCE), 2)
    | dict.fromkeys(re.findall(r"(?m)^IN_[AB]\((\w+)", SOURCE), 3)
    | {"scaled": 2, "twin": 1},
)
X, Y = np.random.default_rng(0).integers(1, 1000, (2, SIZE)).astype(np.float16)
MATRIX = X.reshape(4, 64, 16).swapaxes(0, 1).reshape(64, 64)  # of which X is the NZ


def in_l1(kernel):
    launch = KERNELS.launch(kernel, X.copy(), y := Y.copy())
    return y, launch


def in_l0(kernel):
    launch = KERNELS.launch(kernel, X.copy(), np.eye(64, dtype=np.float16), y := np.zeros((64, 64), np.float32))
    return y, launch


def check(run, kernel, expected):
    y, launch = run(kernel)
    np.testing.assert_array_equal(y, expected)
    assert launch.findings == []
    return launch


def in_corner(block):
    return np.pad(block, [(0, 64 - size) for size in block.shape])


def cycles(launch, *ops):
    events = launch.events[launch.events.op.isin(ops)]
    return (events.end - events.start).tolist()


@pytest.mark.parametrize("kernel", ["gaps", "gaps_in_c", "gaps_from_ub", "gaps_from_ub_in_c"])
def test_bursts_of_blocks_reach_l1(kernel):
    expected = Y.copy()
    expected[:240].reshape(3, 80)[:, :32] = X[:144].reshape(3, 48)[:, :32]
    events = check(in_l1, kernel, expected).events
    assert events[events.bytes == 192]["pipe"].tolist() == ["MTE3" if "ub" in kernel else "MTE2"]


@pytest.mark.parametrize("kernel", ["padded", "padded_in_c"])
def test_bursts_are_padded(kernel):
    expected = Y.copy()
    for loop, burst in np.ndindex(2, 3):
        expected[128 * loop + 32 * burst :][:16] = np.pad(X[50 * loop + 13 * burst :][:11], (2, 3), constant_values=7)
    check(in_l1, kernel, expected)


def test_a_padding_mode_takes_the_value_of_the_3d_load():
    check(in_l1, "widened", np.r_[np.pad(X[:20].reshape(5, 4), [(0, 0), (0, 12)], constant_values=7).ravel(), Y[80:]])


@pytest.mark.parametrize("kernel", ["nd", "dn", "nd_in_c", "dn_in_c"])
def test_matrices_become_fractals(kernel):
    expected = Y.copy()
    for matrix, line, place in np.ndindex(2, 7, 32):
        read = matrix * 999 + (place * 75 + line if "dn" in kernel else line * 75 + place)
        expected[(matrix * 17 + line * 2 + place // 16 * 37) * 16 + place % 16] = X[read] * (place < 23)
    check(in_l1, kernel, expected)


def test_small_lines_are_packed():
    check(in_l1, "small", np.r_[np.pad(X[:24].reshape(8, 3), [(0, 0), (0, 1)]).ravel(), Y[32:]])


def test_the_vector_unit_makes_the_fractals_that_leave_ub():
    check(in_l1, "nd_from_ub", np.r_[X[:960].reshape(20, 3, 16).swapaxes(0, 1).ravel(), Y[960:]])


@pytest.mark.parametrize("kernel", ["fractals", "fractals_in_c"])
def test_fractals_come_from_gm(kernel):
    check(in_l1, kernel, np.r_[X.reshape(4, 4, 256)[1:, :2].ravel(), Y[1536:]])


@pytest.mark.parametrize("kernel", ["filled", "filled_by_pairs", "filled_in_c"])
def test_runs_of_blocks_are_filled(kernel):
    expected = Y.copy()
    expected[:240].reshape(3, 80)[:, :32] = 7
    check(in_l1, kernel, expected)


@pytest.mark.parametrize("kernel", ["block", "block_in_c", "block_by_bits", "block_by_rows", "right", "right_in_c"])
def test_a_block_of_a_matrix_reaches_l0(kernel):
    check(in_l0, kernel, in_corner(MATRIX[16:48, 16:]))


@pytest.mark.parametrize("kernel", ["turned", "turned_in_c"])
def test_a_block_is_transposed(kernel):
    check(in_l0, kernel, in_corner(MATRIX[16:48, 16:].T))


@pytest.mark.parametrize("kernel", ["right_by_rows", "right_by_squares", "right_by_squares_in_c"])
def test_fractals_are_transposed_one_by_one_at_half_the_rate_unless_by_load_data(kernel):
    launch = check(in_l0, kernel, in_corner(MATRIX[16:48, 16:]))
    times = cycles(launch, "LoadDataWithTranspose", "asc_copy_l12l0b_trans")
    assert times == ([] if kernel == "right_by_rows" else [3 * 512 // 128 + 27] * 2)


@pytest.mark.parametrize(
    "kernel", ["image", "image_in_repeats", "image_by_hand", "image_by_words", "image_by_bits", "image_in_c"]
)
def test_windows_of_an_image_become_rows(kernel):
    image = np.pad(X[:3072].reshape(2, 6, 16, 16), [(0, 0), (3, 0), (1, 2), (0, 0)], constant_values=7)
    rows = [image[:, y : y + 3 : 2, x : x + 3].ravel() for y in range(7) for x in range(0, 17, 2)]
    check(in_l0, kernel, np.vstack([rows, np.full(192, 7)])[:, 64:128])


def test_a_3d_load_is_as_fast_as_the_manuals_table_says():
    """Its 16 fractals run over 1 or 2 lines of 17 windows, then 2 or 3 of 9, and then have a stride of 3."""
    holds = [each - 27 for each in cycles(in_l0("timed")[1], "LoadData")[2:]]
    assert holds == [4 * (2 + 4 + 4 + 4), 4 * (6 + 7 + 7 + 7), 16 * 16, 16 * 2]


@pytest.mark.parametrize("kernel", ["bias", "bias_in_c", "bias_by_offset", "bias_by_sixteenths"])
def test_a_bias_of_halves_is_widened(kernel):
    check(in_l0, kernel, np.tile(np.r_[X[:32], X[48:80]], (64, 1)))


def test_a_bias_by_its_size_is_whole_blocks():
    y, launch = in_l0("bias_by_size")
    np.testing.assert_array_equal(y[5], X[:128].view(np.float32))
    assert [each.message for each in launch.findings] == [
        "size is 260, but must be whole 32 B blocks: the last 4 B are not copied"
    ]
    check(in_l0, "bias_of_bf16", np.tile((X[:64].view(np.uint16).astype(np.uint32) << 16).view(np.float32), (64, 1)))


def test_mx_scales_and_the_fixpipe_buffer_scale_a_product():
    rng, given, y = np.random.default_rng(1), np.zeros(SIZE, np.uint8), np.zeros((16, 16), np.float16)
    exponents, scales, factors = (
        rng.integers(0, 2, (16, 64)),
        rng.integers(-1, 2, (8, 16, 2)),
        2.0 ** -(np.arange(16) % 3),
    )
    given[:1024] = (exponents.reshape(16, 2, 32).swapaxes(0, 1).ravel() + 7) << 3
    given[1024:1280] = scales.ravel() + 127
    given[2048:2176] = factors.astype(np.float32).view(np.uint32).astype(np.uint64).view(np.uint8)
    assert KERNELS.launch("scaled", given, y).findings == []
    left, right = (2.0 ** (exponents + scales[at].repeat(32, 1)) for at in (4, 2))
    np.testing.assert_array_equal(y, (left @ right.T * factors).astype(np.float16))


@pl.jit
def twin(x: pl.Tensor[[128, 256], pl.DT_FP16]):
    with pl.section_cube():
        l1 = pl.make_tile(pl.TileType(shape=[128, 64], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Mat), addr=0)
        a = pl.make_tile(pl.TileType(shape=[128, 64], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Left), addr=0)
        b = pl.make_tile(pl.TileType(shape=[128, 64], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Right), addr=0)
        pl.load(l1, x, [0, 0])
        pl.system.sync_src(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.MTE1, event_id=0)
        pl.system.sync_dst(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.MTE1, event_id=0)
        pl.move(a, l1)
        pl.move(b, l1)


def test_the_loads_take_as_long_as_in_pypto():
    x = np.ones((128, 256), np.float16)
    ours, theirs = KERNELS.launch("twin", x.copy()), twin(x)
    assert cycles(ours, "DataCopy", "LoadData") == cycles(theirs, "load", "move") and ours.cycles == theirs.cycles


def test_the_older_load_data_starts_where_the_vendors_library_does():
    y, launch = in_l0("started")
    np.testing.assert_array_equal(y, in_corner(MATRIX[:16, 16:]))
    (finding,) = launch.findings
    assert finding.kind == "not-portable" and "starts at fractal 4" in finding.message


@pytest.mark.parametrize(
    ("run", "kernel", "kinds", "message"),
    [
        (in_l1, "overlapping", ["invalid-argument"], "1024 B to L1, of which 256 B fall on others"),
        (in_l1, "overrunning", ["out-of-bounds"], "reading bytes 8160 to 8224 of x"),
        (in_l1, "unpadded", ["uninitialized"], "13 of 4096 elements"),
        (in_l0, "odd_bias", ["misaligned", "misaligned"], "dst is 160"),
    ],
)
def test_what_the_chip_lets_pass_is_a_finding(run, kernel, kinds, message):
    findings = run(kernel)[1].findings
    assert [each.kind for each in findings] == kinds and message in findings[0].message


@pytest.mark.parametrize(
    ("kernel", "kind", "message"),
    [
        ("fills_l0", "invalid-argument", "can fill only L1"),
        ("stores_l1", "invalid-argument", "from L1 to GM: this chip has no such path"),
        ("copies_to_l0", "invalid-argument", "from L1 to L0A: use LoadData"),
        ("lacks_a_repeat", "invalid-argument", "needs SetLoadDataRepeat"),
        ("lacks_a_ub", "invalid-argument", "needs a mixed kernel"),
        ("has_too_many_steps", "invalid-argument", "at most 255"),
        ("is_misaligned", "misaligned", "aligned to 512 B"),
    ],
)
def test_what_the_chip_cannot_do_is_an_error_at_its_line(kernel, kind, message):
    with refused(kind, message, at=f"IN_A({kernel}"):
        in_l0(kernel)
