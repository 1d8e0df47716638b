"""Whole vector functions in C++: their time is that of their PyPTO twins, and their findings are true."""

import numpy as np
import pytest
from ascendc_programs import Kernels, built
from harness import on_tiles, source_of

from hwmodel import pl, vf
from hwmodel.frontends.ascendc.building.errors import CompileError
from hwmodel.frontends.ascendc.running.extents import Extents

ROWS = 32
KERNELS = Kernels(
    r"""
using namespace AscendC;
using namespace AscendC::Reg;
constexpr auto UPDATE = PostLiteral::POST_MODE_UPDATE;
constexpr uint16_t ROWS = 32;

__simd_vf__ inline void softmax(__ubuf__ float* x, __ubuf__ float* y) {
    RegTensor<float> row, peak, powers, total;
    MaskReg all = CreateMask<float>();
    for (uint16_t i = 0; i < ROWS; ++i) {
        LoadAlign(row, x + 64 * i);
        Reduce<ReduceType::MAX>(peak, row, all);
        Duplicate(peak, peak, all);
        ExpSub(powers, row, peak, all);
        Reduce(total, powers, all);
        Duplicate(total, total, all);
        Div(powers, powers, total, all);
        StoreAlign(y + 64 * i, powers, all);
    }
}

__simd_vf__ inline void stepping(__ubuf__ float* x, __ubuf__ float* y) {
    RegTensor<float> first, second;
    MaskReg mask;
    uint32_t left = 32 * ROWS - 5;
    for (uint16_t i = 0; i < ROWS / 2; ++i) {
        mask = UpdateMask<float>(left);
        LoadAlign<float, UPDATE>(first, x, 64);
        LoadAlign<float, UPDATE>(second, x, 64);
        Add(first, first, second, mask);
        StoreAlign<float, UPDATE>(y, first, 64, mask);
    }
}

__simd_vf__ inline void gathering(__ubuf__ float* x, __ubuf__ float* y) {
    RegTensor<int32_t> index;
    RegTensor<float> column;
    MaskReg all = CreateMask<float>();
    Arange(index, 0);
    Muls(index, index, ROWS, all);
    for (uint16_t i = 0; i < ROWS; ++i) {
        Reg::Gather(column, x, (RegTensor<uint32_t>&)index, all);
        StoreAlign(y + 64 * i, column, all);
        Adds(index, index, 1, all);
    }
}

__simd_vf__ inline void scaling(__ubuf__ float* x, __ubuf__ float* y) {
    RegTensor<float> row;
    MaskReg all = CreateMask<float>();
    for (uint16_t i = 0; i < ROWS; ++i) {
        LoadAlign(row, x + 64 * i);
        Muls(row, row, x[i], all);
        StoreAlign(y + 64 * i, row, all);
    }
}

__simd_vf__ inline void overrunning(__ubuf__ float* x, __ubuf__ float* y) {
    RegTensor<float> row;
    MaskReg all = CreateMask<float>(), some = CreateMask<float, MaskPattern::VL8>();
    LoadAlign(row, x + 64 * ROWS - 8);
    StoreAlign(y, row, some);
    LoadAlign(row, x);
    StoreAlign(y + 64 * ROWS - 8, row, all);
}

__simd_vf__ inline void rereading(__ubuf__ float* x, __ubuf__ float* y) {
    RegTensor<float> row;
    MaskReg all = CreateMask<float>();
    LoadAlign(row, x);
    StoreAlign(y, row, all);
    LoadAlign(row, y);
    StoreAlign(y + 64, row, all);
}

template <auto function>
__global__ __vector__ void through(__gm__ float* x, __gm__ float* y) {
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer(x);
    out.SetGlobalBuffer(y);
    LocalTensor<float> source(TPosition::VECIN, 0, 64 * ROWS), target(TPosition::VECOUT, 256 * ROWS, 64 * ROWS);
    AscendC::DataCopy(target, out, 64 * ROWS);
    AscendC::DataCopy(source, in, 64 * ROWS);
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
    asc_vf_call<function>((__ubuf__ float*)source.GetPhyAddr(), (__ubuf__ float*)target.GetPhyAddr());
    PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(out, target, 64 * ROWS);
}
""",
    {f"through<{name}>": 2 for name in ("softmax", "stepping", "gathering", "scaling", "overrunning", "rereading")},
)


@pl.vector_function
def softmax(x, y):
    every = vf.create_mask()
    for i in pl.range(ROWS):
        row = vf.load_align(x, 64 * i)
        peak = vf.reduce_max(row, every)
        peak = vf.full(peak, every)
        powers = vf.exp_sub(row, peak, every)
        total = vf.reduce_sum(powers, every)
        total = vf.full(total, every)
        powers = vf.div(powers, total, every)
        vf.store_align(y, powers, every, 64 * i)


@pl.vector_function
def stepping(x, y):
    for i in pl.range(ROWS // 2):
        mask = vf.update_mask(32 * ROWS - 5 - 64 * i)
        first = vf.load_align(x, 64, post_update=True)
        second = vf.load_align(x, 64, post_update=True)
        first = vf.add(first, second, mask)
        vf.store_align(y, first, mask, 64, post_update=True)


@pl.vector_function
def gathering(x, y):
    every = vf.create_mask()
    index = vf.arange(0, dtype=pl.DT_INT32)
    index = vf.muls(index, ROWS, every)
    for i in pl.range(ROWS):
        column = vf.gather(x, vf.bit_cast(index, dtype=pl.DT_UINT32), every)
        vf.store_align(y, column, every, 64 * i)
        index = vf.adds(index, 1, every)


def launched(name):
    x = np.random.default_rng(3).standard_normal((ROWS, 64), np.float32)
    y = np.zeros_like(x)
    return x, y, KERNELS.launch(f"through<{name}>", x, y)


def vector_cycles(launch, name):
    (call,) = launch.events[launch.events.op == name].itertuples()
    return call.end - call.start


@pytest.mark.parametrize("twin", [softmax, stepping, gathering], ids=lambda twin: twin.__name__)
def test_a_function_has_the_values_and_the_cycles_of_its_twin(twin):
    x, y, launch = launched(twin.__name__)
    expected = np.zeros_like(y)
    theirs = on_tiles(twin, x, expected)
    assert y.any() and not launch.findings
    np.testing.assert_array_equal(y, expected)
    assert vector_cycles(launch, twin.__name__) == vector_cycles(theirs, twin.__name__)


def test_a_scalar_read_inside_a_function_waits_with_the_vector_pipe():
    x, y, launch = launched("scaling")
    np.testing.assert_array_equal(y, x * x[0, :ROWS, None])
    assert not launch.findings


def test_a_store_past_its_tensor_is_found_but_not_a_load_whose_excess_is_masked_off():
    (finding,) = launched("overrunning")[-1].findings
    assert finding.kind == "out-of-bounds" and "224 B past" in finding.message
    assert source_of(finding.lines[0]) == "StoreAlign(y + 64 * ROWS - 8, row, all);"


def test_a_missing_barrier_is_found_and_fixed_in_ascend_c():
    (finding,) = launched("rereading")[-1].findings
    assert finding.kind == "race" and "LocalMemBar<" in finding.message


def test_an_address_is_held_to_the_union_of_the_tensors_that_overlap_there():
    rng = np.random.default_rng(5)
    for _ in range(50):
        extents, joined = Extents(), np.zeros(200, bool)  # 2n is byte n, and 2n + 1 joins it to the next
        for start, size in rng.integers([0, 0], [80, 15], (6, 2)).tolist():
            extents.add(start, start + size)
            joined[2 * start : max(2 * (start + size) - 1, 0)] = True
        groups = np.cumsum(~joined)[::2]
        for address in range(100):
            together = np.flatnonzero(joined[::2] & (groups == groups[address])).tolist()
            assert list(extents.around(address) or []) == (together if joined[2 * address] else [])


def test_a_mode_that_the_chip_lacks_is_refused_in_a_sentence():
    source = """#include "kernel_operator.h"
    using namespace AscendC::Reg;
    __simd_vf__ void f() { RegTensor<float> x; MaskReg m; Sub<float, MaskMergeMode::MERGING>(x, x, x, m); }"""
    with pytest.raises(CompileError, match="MERGING is only for Add, Max, Min, Duplicate and Move"):
        built(source)
