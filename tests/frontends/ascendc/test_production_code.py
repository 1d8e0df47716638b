"""What the kernels of a library rely on, beyond their macros."""

import numpy as np
import pytest
from harness import refused

import hwmodel

SOURCE = r"""
#include "kernel_basic_intf.h"
#include "kernel_utils.h"
using namespace AscendC;

template <typename T>
__aicore__ GlobalTensor<T> global(__gm__ T* address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
}

constexpr Reg::CastTrait wrapping{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                  RoundMode::CAST_RINT};

// 64 values go in, and the first `count` of them come out.
__global__ __vector__ void narrow(__gm__ int32_t* x, uint32_t count, bool resets, bool isOwnChoice) {
    ASSERT(false);
    if (resets) InitSocState();
    if (unlikely(isOwnChoice)) SetCtrlSpr<60, 60>(0);
    const LocalTensor<int32_t> row(TPosition::VECCALC, 0, 64);
    DataCopy(row, global(x), 64);
    PipeBarrier<PIPE_ALL>();
    count = min(count, 64L);
    __VEC_SCOPE__ {
        vector_s32 wide;
        vector_s16 narrow;
        vector_bool some = plt_b32(count, POST_UPDATE), all = pset_b8(PAT_ALL);
        Reg::LoadAlign(wide, (__ubuf__ int32_t*)row.GetPhyAddr());
        Reg::Cast<int16_t, int32_t, wrapping>(narrow, wide, some);
        Reg::StoreAlign((__ubuf__ int16_t*)row.GetPhyAddr(), narrow, all);
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(global(x), row, 64);
}

__global__ __vector__ void fill(__gm__ float* out, bool reduces) {
    const LocalTensor<float> row(TPosition::VECCALC, 0, 64);
    const uint32_t shape[] = {8, 8};
    Duplicate(row, 0.0f, 64);
    AscendCUtils::SetMask<float>(max(3, 5u));
    Duplicate<float, false>(row, 1.0f, MASK_PLACEHOLDER, 1, 1, 8);
    if (reduces) ReduceSum<float, Pattern::Reduce::AR, true>(row, row, shape, false);
    PipeBarrier<PIPE_ALL>();
    DataCopy(global(out), row, 64);
}

// For each tensor: its last element, and its shape.
__global__ __vector__ void describe(GM_ADDR inputs, __gm__ float* out) {
    ListTensorDesc list(inputs);
    uint64_t shape[2];
    TensorDesc<float> each;
    each.SetShapeAddr(shape);
    for (uint32_t at = 0; at < list.GetSize(); ++at) {
        list.GetDesc(each, at);
        *out++ = each.GetDataPtr()[shape[0] * shape[1] - 1], *out++ = shape[0], *out++ = shape[1];
    }
}
"""


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    (path := tmp_path_factory.mktemp("production") / "k.asc").write_text(SOURCE)
    return hwmodel.compile(path)


@pytest.mark.parametrize("resets", [False, True])
@pytest.mark.parametrize(("is_own_choice", "expected"), [(False, 32767), (True, 70000 - 65536)])
def test_ctrl_decides_saturation_unless_it_leaves_that_to_the_cast(kernels, resets, is_own_choice, expected):
    kernels.narrow(x := np.full(64, 70000, np.int32), 10, resets, is_own_choice)
    assert x.tolist() == [expected] * 10 + [0] * 54


def test_a_name_of_the_high_level_libraries_is_refused_only_if_it_is_reached(kernels):
    kernels.fill(out := np.zeros(64, np.float32), False)
    assert out.tolist() == [1] * 5 + [0] * 59
    with refused("invalid-argument", "ReduceSum with a Pattern is not modelled", at="if (reduces)"):
        kernels.fill(out, True)


def test_a_list_of_arrays_is_a_list_of_tensors(kernels):
    whole = np.arange(20, dtype=np.float32)
    launch = kernels.describe([whole[:6].reshape(2, 3), np.float32([7, 8]), whole[10:]], out := np.zeros(9, np.float32))
    assert out.tolist() == [5, 2, 3, 8, 1, 2, 19, 1, 10] and launch.findings == []
