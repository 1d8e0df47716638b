"""What a kernel prints, dumps and asserts."""

import numpy as np
import pytest
from ascendc_programs import Kernels
from harness import refused

import hwmodel

KERNELS = Kernels(
    r"""
using namespace AscendC;

__global__ __vector__ void formats(__gm__ half* x) {
    printf("%f %5.2f|%-4d|%d %u %x %s %c 100%%\n", x[0], bfloat16_t(1.5f), 7, int64_t(1) << 40, 3u, -1, "text", 'c');
    AscendC::printf("a plain line\n");
    for (int i = 0; i < 3; ++i) PRINTF("%*d", 2, i);
    printf("\n");
}

__global__ __mix__(1, 2) void everyone() { printf("here\n"); }

__global__ __vector__ void stuck() {
    printf("before\n");
    WaitFlag<HardEvent::MTE2_S>(EVENT_ID0);
    printf("beyond\n");
}

__global__ __vector__ void dumps(__gm__ half* x) {
    GlobalTensor<half> in;
    in.SetGlobalBuffer(x);
    LocalTensor<half> row = LocalMemAllocator<>().Alloc<half, 16>();
    DataCopy(row, in, 16);
    DumpTensor(row, 5, 3);
    DumpAccChkPoint(in, 6, 14, 2);
    uint32_t shape[] = {2, 2};
    DumpTensor(row, 7, 3, ShapeInfo(2, shape));
}

__simd_vf__ inline void show(__ubuf__ int32_t* data) {
    Reg::RegTensor<int32_t> x;
    Reg::MaskReg all = Reg::CreateMask<int32_t>();
    asc_dump_ubuf<int32_t>(data, 1, 2);
    Reg::LoadAlign(x, data);
    Reg::Adds(x, x, 10, all);
    printf("between\n");
    asc_dump<int32_t>(x, 2, 3);
    Reg::LocalMemBar<Reg::MemType::VEC_LOAD, Reg::MemType::VEC_STORE>();
    Reg::StoreAlign(data, x, all);
}

__global__ __vector__ void inside() {
    __ubuf__ int32_t data[64];
    for (int i = 0; i < 64; ++i) data[i] = i;
    PipeBarrier<PIPE_ALL>();
    for (int i = 0; i < 2; ++i) asc_vf_call<show>(data);
}

__simd_vf__ inline void checks(int32_t count) { assert(count < 3); }

__global__ __vector__ void fails(__gm__ int32_t* x) {
    ascendc_assert(x[0] != 1, "x is {%d}\n", x[0]);
    if (x[0] == 2) Trap();
    if (x[0] == 3) checks(3);
    if (x[0] == 4) printf("%d and %d\n", 4);
}

__global__ __vector__ void timed(__gm__ int64_t* x) {
    const int64_t first = clock();
    Nop<1000>();
    x[0] = clock() - first;
}

#include <cassert>
__global__ __vector__ void plain() { assert(block_idx < 0); }
""",
    {"formats": 1, "everyone": 0, "stuck": 0, "dumps": 1, "inside": 0, "fails": 1, "plain": 0, "timed": 1},
)


def test_values_print_by_their_own_types(capsys):
    KERNELS.launch("formats", np.float16([0.25]))
    lines = [f"0.250000  1.50|7   |{2**40} 3 ffffffff text c 100%", "a plain line", " 0 1 2"]
    assert capsys.readouterr().out.splitlines() == [f"[AIV Block 0/1] {line}" for line in lines]


def test_each_core_names_itself(capsys):
    KERNELS.launch("everyone", blocks=2)
    cores = [f"AIC Block {at}/2" for at in range(2)] + [f"AIV Block {at}/4" for at in range(4)]
    assert sorted(capsys.readouterr().out.splitlines()) == [f"[{core}] here" for core in cores]


def test_nothing_is_printed_from_beyond_a_deadlock(capsys):
    with pytest.raises(hwmodel.KernelError, match="deadlock"):
        KERNELS.launch("stuck")
    assert capsys.readouterr().out == "[AIV Block 0/1] before\n"


def test_a_dump_waits_for_the_copy_before_it(capsys):
    assert not KERNELS.launch("dumps", np.arange(16, dtype=np.float16)).findings
    assert capsys.readouterr().out.splitlines() == [
        "DumpTensor: desc=5, addr=0x0, data_type=float16, position=UB, dump_size=3",
        "[0.000000, 1.000000, 2.000000]",
        "DumpTensor: desc=6, addr=0x1c, data_type=float16, position=GM, dump_size=2",
        "[14.000000, 15.000000]",
        "DumpTensor: desc=7, addr=0x0, data_type=float16, position=UB, dump_size=3",
        "shape is [2, 2], dumpSize is 3, data is not enough.",
        "[[0.000000,1.000000],",
        "[2.000000,-]]",
    ]


def test_a_vector_function_dumps_what_it_held_at_that_point_of_each_call(capsys):
    assert not KERNELS.launch("inside").findings
    lines = [line for line in capsys.readouterr().out.splitlines() if not line.startswith("DumpTensor")]
    assert lines == ["[0, 1]", "between", "[10, 11, 12]", "[10, 11]", "between", "[20, 21, 22]"]


@pytest.mark.parametrize(
    ("case", "message", "at"),
    [
        (1, r"the assertion x\[0\] != 1 failed: x is \{1\}", "ascendc_assert"),
        (2, "reached a trap", "Trap()"),
        (3, "the assertion count < 3 failed", "assert(count < 3)"),
        (4, "needs more than the 1 values", "%d and %d"),
    ],
)
def test_a_failure_names_its_line(case, message, at):
    with refused("invalid-argument", message, at):
        KERNELS.launch("fails", np.int32([case]))


def test_the_clock_counts_simulated_cycles():
    KERNELS.launch("timed", x := np.zeros(1, np.int64))
    assert 1000 <= x[0] < 1100


def test_the_c_librarys_assert_names_its_line():
    with refused("invalid-argument", "the assertion block_idx < 0 failed", "void plain"):
        KERNELS.launch("plain")
