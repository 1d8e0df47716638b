"""A C++ kernel gives the right values, and its events and findings carry its own lines."""

import numpy as np
from ascendc_programs import Kernels
from harness import refused, source_of

KERNELS = Kernels(
    r"""
using namespace AscendC;

__simd_vf__ inline void twice(__ubuf__ float* data, uint32_t count) {
    Reg::RegTensor<float> x;
    for (uint16_t i = 0; i < 2; ++i) {
        Reg::MaskReg mask = Reg::UpdateMask<float>(count);
        Reg::LoadAlign(x, data + i * 64);
        Reg::Add(x, x, x, mask);
        Reg::StoreAlign(data + i * 64, x, mask);
    }
}

template <bool waits>
__global__ __vector__ void doubled(GM_ADDR x, GM_ADDR y) {
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer((__gm__ float*)x + 128 * GetBlockIdx());
    out.SetGlobalBuffer((__gm__ float*)y + 128 * block_idx);
    LocalTensor<float> row = LocalMemAllocator<>().Alloc<float, 128>();
    DataCopy(row, in, 128);
    if (waits) {
        SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
        WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
    }
    asc_vf_call<twice>((__ubuf__ float*)row.GetPhyAddr(), 100);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, row, 128);
}

struct Pair { int32_t first, second; };

__global__ __vector__ void scalars(__gm__ int32_t* x, __gm__ Pair* pairs) {
    __ubuf__ int32_t squares[8];
    for (int i = 0; i < 8; ++i) squares[i] = x[i] * x[i];
    x[8] += squares[3];
    pairs[1] = pairs[0];
    x[9] = ((__ubuf__ int32_t*)4)[1];
}

__global__ __vector__ void wild(__gm__ int32_t* x) {
    x[0] = 1;
    *(volatile int*)16 = 2;
}
""",
    {"doubled<true>": 2, "doubled<false>": 2, "scalars": 2, "wild": 1},
)


def rows():
    return np.arange(256, dtype=np.float32).reshape(2, 128), np.zeros((2, 128), np.float32)


def test_blocks_copy_and_compute_at_the_users_lines():
    x, y = rows()
    launch = KERNELS.launch("doubled<true>", x, y, blocks=2)
    np.testing.assert_array_equal(y, x * np.where(np.arange(128) < 100, 2, 1))
    assert (launch.kernel, launch.findings) == ("doubled", [])
    work = launch.events[(launch.events.core == "core0.veccore0") & (launch.events.end > launch.events.start)]
    assert set(work.op) == {"start", "issue", "DataCopy", "twice"}
    assert {source_of(line) for line in work[work.op == "DataCopy"].line} == {
        "DataCopy(row, in, 128);",
        "DataCopy(out, row, 128);",
    }


def test_a_race_names_its_lines_and_is_fixed_in_ascend_c():
    (finding,) = KERNELS.launch("doubled<false>", *rows()).findings
    assert finding.kind == "race" and "SetFlag<HardEvent::MTE2_V>(EVENT_ID0) after kernels.asc:22" in finding.message
    assert "DataCopy(row, in, 128);" in map(source_of, finding.lines)


def test_raw_pointers_and_local_arrays_reach_the_models_memory():
    x, pairs = np.arange(10, dtype=np.int32), np.int32([[5, 6], [0, 0]])
    assert KERNELS.launch("scalars", x, pairs).findings == []
    assert (x[8:].tolist(), pairs.tolist()) == ([8 + 9, 4], [[5, 6], [5, 6]])


def test_a_wild_pointer_ends_the_launch_with_its_core_and_line():
    with refused(
        "out-of-bounds", "core0.veccore0, in block 0, follows a wild pointer to 0x10", at="*(volatile int*)16"
    ):
        KERNELS.launch("wild", np.zeros(1, np.int32))
