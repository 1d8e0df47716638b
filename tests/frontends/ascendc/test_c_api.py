"""The C interface, against NumPy and against the C++ interface."""

import numpy as np
from ascendc_programs import Kernels
from harness import refused

# Each row of a result is one statement on the registers `a` and `b`, which leaves its result in `c`.
FLOATS = {
    "asc_sub(c, a, b, all)": lambda a, b: a - b,
    "asc_abs_sub(c, a, b, all)": lambda a, b: abs(a - b),
    "asc_copy(c, a, all), asc_madd(c, b, a, all)": lambda a, b: a * b + a,
    "asc_duplicate_scalar(c, 1.0f), asc_axpy(c, a, 2.0f, all)": lambda a, b: 2 * a + 1,
    "asc_leakyrelu(c, a, 0.5f, all)": lambda a, b: np.where(a > 0, a, a / 2),
    "asc_max_scalar(c, a, 1.0f, asc_create_mask_b32(PAT_VL4))": lambda a, b: np.maximum(a, 1) * (np.arange(64) < 4),
    "asc_lt(m, a, b, all), asc_not(m, m, all), asc_select(c, a, b, m)": np.maximum,
    "asc_ge_scalar(m, a, 0.0f, all), asc_squeeze(c, a, m)": lambda a, b: np.pad(a[a >= 0], (0, sum(a < 0))),
    "asc_floor(c, a, all)": lambda a, b: np.floor(a),
    "asc_rint(c, a, all)": lambda a, b: np.rint(a),
    "asc_round(c, a, all)": lambda a, b: np.trunc(a + np.copysign(0.5, a)),
    "asc_reduce_sum(c, a, all), asc_duplicate(c, c, all)": lambda a, b: np.full(64, a.sum()),
    "asc_reduce_min_datablock(c, a, all)": lambda a, b: np.pad(a.reshape(8, 8).min(1), (0, 56)),
    "asc_arange_descend(c, 3.0f)": lambda a, b: np.arange(66, 2, -1),
    "asc_deintlv(d, c, a, b)": lambda a, b: np.concatenate([a, b])[1::2],
    "asc_float2half_rn_sat_v2(h, a, all), asc_half2float_v2(c, h, asc_create_mask_b16(PAT_ALL))": lambda a, b: a,
    "asc_float2int32_ru(i, a, all), asc_shiftleft_scalar(i, i, 1, all), asc_int322float_rn(c, i, all)": lambda a, b: (
        2 * np.ceil(a)
    ),
    "asc_copy(c, (vector_float)(vector_int32_t)b, all)": lambda a, b: b,
    "asc_muls_v2(h, a, 2.0f, all), asc_half2float_v2(c, h, asc_create_mask_b8(PAT_ALL))": lambda a, b: 2 * a,
    "asc_loadalign_brc_elem(c, in, 65)": lambda a, b: np.full(64, b[1]),
    "asc_loadalign_brc_v2(c, in + 8)": lambda a, b: np.tile(a[8:16], 8),
    "asc_loadalign_deintlv(c, d, in)": lambda a, b: np.concatenate([a, b])[::2],
    "asc_loadalign(c, in, 2, 1, all)": lambda a, b: np.concatenate([a, b]).reshape(16, 8)[1::2].ravel(),
    "asc_load(c, in + 3)": lambda a, b: np.concatenate([a, b])[3:67],
    "asc_arange_descend(i, 0), asc_gather(c, in, (vector_uint32_t&)i, all)": lambda a, b: a[::-1],
}
ROWS = "\n".join(f"    {statement}; asc_storealign_postupdate(out, c, 64, all);" for statement in FLOATS)

KERNELS = Kernels(
    r"""
#include "c_api/asc_simd.h"

__simd_vf__ inline void rows(__ubuf__ float* out, __ubuf__ float* in) {
    vector_float a, b, c, d;
    vector_half h;
    vector_int32_t i;
    vector_bool m, all = asc_create_mask_b32(PAT_ALL);
    asc_loadalign(a, in);
    asc_loadalign(b, in, 64);
ROWS
}

__simd_vf__ inline void stores(__ubuf__ float* out, __ubuf__ float* in) {
    vector_float a;
    vector_bool all = asc_create_mask_b32(PAT_ALL);
    vector_store_unalign held;
    for (uint16_t row = 0; row < 2; ++row) {
        for (uint16_t copy = 0; copy < 3; ++copy) {
            asc_loadalign(a, in, asc_update_addr_reg_b32(0, 64));
            asc_storealign(out, a, asc_update_addr_reg_b32(128, 64), all);
        }
    }
    asc_storealign_intlv(out + 384, a, a);
    for (uint16_t at = 0; at < 2; ++at) asc_storeunalign(out + 513 + 5 * at, held, a, 5);
    asc_storeunalign_post(out + 513, held, 10);
    asc_storealign_1st(out, a, 512);
}

template <auto function, int count>
__global__ __vector__ void through(__gm__ float* x, __gm__ float* y) {
    asc_init();
    __ubuf__ float in[128], out[count];
    asc_copy_gm2ub(in, x, sizeof in);
    asc_sync_mte2(0);
    asc_vf_call<function>(out, in);
    asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_copy_ub2gm_align(y, out, sizeof out);
}

__simd_vf__ inline void inC(__ubuf__ float* out, __ubuf__ float* in) {
    vector_float x;
    uint32_t count = 128;
    for (uint16_t i = 0; i < 2; ++i) {
        vector_bool mask = asc_update_mask_b32(count);
        asc_loadalign_postupdate(x, in, 64);
        asc_exp(x, x, mask);
        asc_storealign(out + 64 * i, x, mask);
    }
}

__simd_vf__ inline void inCpp(__ubuf__ float* out, __ubuf__ float* in) {
    using namespace AscendC::Reg;
    RegTensor<float> x;
    uint32_t count = 128;
    for (uint16_t i = 0; i < 2; ++i) {
        MaskReg mask = UpdateMask<float>(count);
        LoadAlign<float, PostLiteral::POST_MODE_UPDATE>(x, in, 64);
        Exp(x, x, mask);
        StoreAlign(out + 64 * i, x, mask);
    }
}

__global__ __vector__ void moves(__gm__ int32_t* x, __gm__ int32_t* y) {
    __ubuf__ int32_t padded[16], looped[16], turned[16], moved[16];
    asc_set_copy_pad_val(-1);
    asc_copy_gm2ub_align(padded, x, 2, 20, 1, 2, true, asc_load_l2_cache_mode::NOTALLOC_KEEP, 24, 32);
    asc_set_gm2ub_loop_size(2, 1);
    asc_set_gm2ub_loop1_stride(8, 32);
    asc_copy_gm2ub(looped, x, 32);
    asc_set_gm2ub_loop_size(1, 1);
    asc_set_ndim_loop0_stride(1, 4);
    asc_set_ndim_loop1_stride(4, 1);
    asc_ndim_copy_gm2ub(turned, x, 4, 4, 1, 1, 1, 0, 0, true, asc_load_l2_cache_mode::NORMAL_FIRST_VICTIM);
    asc_sync();
    asc_copy_ub2ub_sync(moved, turned, 64);
    asc_copy_ub2gm(y, padded, 64);
    asc_copy_ub2gm(y + 16, looped, 64);
    asc_set_atomic_add_int();
    asc_copy_ub2gm(y + 32, moved, 64);
    asc_set_atomic_none();
}

template <bool unlocks>
__global__ __vector__ void locked(__gm__ int32_t* x) {
    __ubuf__ int32_t row[8];
    if (unlocks) asc_lock(PIPE_MTE2, 3);
    asc_copy_gm2ub(row, x, 32);
    if (unlocks) asc_unlock(PIPE_MTE2, 3);
    asc_lock(PIPE_MTE3, 3);
    asc_copy_ub2gm(x + 8, row, 32);
    asc_unlock(PIPE_MTE3, 3);
}

__global__ __vector__ void counted(__gm__ uint32_t* x, __gm__ int64_t* y) {
    asc_atomic_add(x, asc_get_block_idx());
    asc_atomic_inc(x + 1, 2);
    asc_atomic_or(x + 2, 1 << asc_get_block_idx());
    asc_sync_inter_arrive(PIPE_S, 0);
    asc_sync_inter_wait(PIPE_S, 0);
    if (asc_get_block_idx()) return;
    const int64_t results[] = {asc_get_block_num(), asc_ffs(12), asc_ffs(0), asc_ffz(7), asc_clz(0), asc_popc(255),
                               asc_sflbits(-256), asc_float2int32_rn(2.5f), asc_float2int32_rna(2.5f),
                               asc_float2int32_rd(-0.5f), asc_float2int32_ru(1e20f)};
    for (int at = 0; at < 11; ++at) asc_store_dev(y + at, results[at]);
}

__global__ __vector__ void sorted(__gm__ float* x, __gm__ uint32_t* indices, __gm__ float* y) {
    __ubuf__ float scores[64], runs[128], merged[128];
    __ubuf__ uint32_t numbers[64];
    asc_copy_gm2ub(scores, x, 256);
    asc_copy_gm2ub_sync(numbers, indices, 256);
    asc_bitsort(runs, scores, numbers, 2);
    __ubuf__ float* queues[ASC_C_API_MRGSORT_ELEMENT_LEN] = {runs, runs + 64, runs, runs};
    asc_mrgsort4_sync(merged, queues, 1, 32, 32, 0, 0, false, 3);
    asc_copy_ub2gm(y, merged, 512);
}

__global__ __vector__ void transposed(__gm__ uint16_t* x, __gm__ uint16_t* y) {
    __ubuf__ uint16_t in[256], out[512];
    asc_copy_gm2ub_sync(in, x, 512);
    asc_transpose(out, in);
    __ubuf__ uint16_t *from[16], *to[16];
    for (int row = 0; row < 16; ++row) from[row] = in + 16 * row, to[row] = out + 256 + 16 * row;
    asc_set_va_reg(VA0, to), asc_set_va_reg(VA1, to + 8), asc_set_va_reg(VA2, from), asc_set_va_reg(VA3, from + 8);
    asc_transto5hd_b16_sync(VA0, VA2, 1, 0, 0);
    asc_copy_ub2gm(y, out, 1024);
}

__global__ __vector__ void backwards(__gm__ float* x) {
    __ubuf__ float row[8];
    asc_copy_gm2ub(x, row, 32);
}
""".replace("ROWS", ROWS),
    {
        f"through<rows, {64 * len(FLOATS)}>": 2,
        **{f"through<{instance}>": 2 for instance in ("stores, 523", "inC, 128", "inCpp, 128")},
        **{"moves": 2, "locked<true>": 1, "locked<false>": 1, "counted": 2, "sorted": 3, "transposed": 2},
        "backwards": 1,
    },
)
X = np.random.default_rng(0).integers(-40, 40, 128).astype(np.float32) / 4


def test_register_functions():
    y = np.zeros((len(FLOATS), 64), np.float32)
    assert not KERNELS.launch(f"through<rows, {y.size}>", X.copy(), y).findings
    for row, (statement, reference) in zip(y, FLOATS.items(), strict=True):
        np.testing.assert_array_equal(row, reference(X[:64], X[64:]), statement)


def test_address_registers_follow_the_loops_and_stores_their_modes():
    y, b = np.zeros(523, np.float32), X[64:]
    assert not KERNELS.launch("through<stores, 523>", X.copy(), y).findings
    np.testing.assert_array_equal(y, np.concatenate([X, X, X, b.repeat(2), b[:1], b[:5], b[:5]]))


def test_a_function_takes_the_cycles_of_its_cpp_twin():
    results = np.zeros((2, 128), np.float32)
    first = KERNELS.launch("through<inC, 128>", X.copy(), results[0])
    second = KERNELS.launch("through<inCpp, 128>", X.copy(), results[1])
    assert first.cycles == second.cycles
    np.testing.assert_allclose(results, np.exp([X, X]), 1e-6)


def test_copies_pad_loop_transpose_and_add():
    x, y = np.arange(16, dtype=np.int32), np.full(48, 100, np.int32)
    assert not KERNELS.launch("moves", x, y).findings
    padded = [-1, *x[:5], -1, -1, -1, *x[6:11], -1, -1]
    assert y.tolist() == [*padded, *x[:8], *x[2:10], *(100 + x.reshape(4, 4).T.ravel())]


def test_a_mutex_orders_two_pipes():
    x = np.arange(16, dtype=np.int32)
    assert not KERNELS.launch("locked<true>", x).findings
    assert x.tolist() == [*range(8)] * 2
    assert "race" in {finding.kind for finding in KERNELS.launch("locked<false>", x).findings}


def test_scalar_functions():
    x, y = np.zeros(3, np.uint32), np.zeros(11, np.int64)
    assert not KERNELS.launch("counted", x, y, blocks=4).findings
    assert x.tolist() == [6, 1, 15]
    assert y.tolist() == [4, 2, -1, 3, 64, 8, 55, 2, 3, -1, 2**31 - 1]


def test_sorting():
    x, y = np.random.default_rng(1).permutation(64).astype(np.float32), np.zeros(128, np.float32)
    assert not KERNELS.launch("sorted", x, np.arange(64, dtype=np.uint32), y).findings
    np.testing.assert_array_equal([y[::2], y[1::2].view(np.uint32)], [np.sort(x)[::-1], np.argsort(-x)])


def test_transposes():
    x, y = np.arange(256, dtype=np.uint16).reshape(16, 16), np.zeros((2, 16, 16), np.uint16)
    assert not KERNELS.launch("transposed", x, y).findings
    np.testing.assert_array_equal(y, [x.T, x.T])


def test_a_copy_the_wrong_way_is_refused():
    with refused("invalid-argument", "asc_copy_gm2ub cannot copy from UB to GM", "asc_copy_gm2ub(x, row"):
        KERNELS.launch("backwards", np.zeros(8, np.float32))
