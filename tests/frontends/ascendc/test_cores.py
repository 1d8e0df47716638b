"""The scalar unit, and cores that wait for each other."""

import numpy as np
import pytest
from ascendc_programs import Kernels
from harness import refused, source_of

HANDOVERS = ["ALL", "SOFT", "FLAG", "PAIR", "IB", "GROUP", "BYPASS", "CACHE", "ATOMIC", "COPY"]
KERNELS = Kernels(
    r"""
using namespace AscendC;
#define KERNEL(name) __global__ __vector__ void name(__gm__ int32_t* x, __gm__ int32_t* y, __gm__ int32_t* words)

__aicore__ GlobalTensor<int32_t> global(__gm__ int32_t* address) {
    GlobalTensor<int32_t> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
}
__aicore__ LocalTensor<int32_t> local(int address = 0) { return {TPosition::VECCALC, uint32_t(address), 64}; }
__aicore__ void flush(__gm__ int32_t* word) {
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(global(word));
}
__aicore__ void pass(__gm__ int32_t* to, __gm__ int32_t* from) {
    DataCopy(local(), global(from), 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(global(to), local(), 64);
    PipeBarrier<PIPE_ALL>();
}

template <int way>
KERNEL(element) {
    auto a = local(), b = local(256);
    DataCopy(a, global(x), 64);
    if (way == 0) a.SetValue(1, a.GetValue(0) + 5);
    if (way == 1) a(1) = a(0) + 5;
    if (way == 2) ((__ubuf__ int32_t*)0)[1] = ((__ubuf__ int32_t*)0)[0] + 5;
    Add(b, a, a, 64);
    b.SetValue(2, b.GetValue(1) + 1);
    DataCopy(global(y), b, 64);
}

// Block 0 copies x to y, and block 1 then copies that on.
enum { NONE, ALL, SOFT, FLAG, PAIR, IB, GROUP, BYPASS, CACHE, ATOMIC, COPY, UNFLUSHED, ONE_LOOK, NO_SET, NO_IB_SET };
template <int way>
KERNEL(relay) {
    GroupBarrier<PipeMode::MTE3_MODE> group((GM_ADDR)words, 1, 1);
    if (block_idx == 0) {
        pass(y, x);
        if (way == IB) IBSet(global(words), local(), 0, 1);
        if (way == GROUP) group.Arrive(0);
        if (way == BYPASS || way == ONE_LOOK) WriteGmByPassDCache(words, 1);
        if (way == CACHE || way == UNFLUSHED) *words = 1;
        if (way == CACHE) flush(words);
        if (way == ATOMIC) AtomicAdd(words, 1);
        if (way == COPY) DataCopy(global(words), local()[8], 8);
    }
    if (way == ALL) SyncAll();
    if (way == SOFT) SyncAll(global(words), local());
    if (way == FLAG) CrossCoreSetFlag<0, PIPE_MTE3>(3), CrossCoreWaitFlag(3);
    if (way == PAIR) CrossCoreSetFlag<1, PIPE_MTE3>(3), CrossCoreWaitFlag(3);
    if (block_idx == 1) {
        if (way == IB || way == NO_IB_SET) IBWait(global(words), local(), 0, 1);
        if (way == GROUP) group.Wait(0);
        if (way == BYPASS || way == ATOMIC) while (!ReadGmByPassDCache(words)) {}
        if (way == CACHE || way == COPY || way == UNFLUSHED) do flush(words); while (!*words);
        if (way == NO_SET) while (!*(volatile __gm__ int32_t*)words) {}
        if (way == ONE_LOOK) return (void)ReadGmByPassDCache(words);
        pass(y + 64, y);
    }
}

KERNEL(turns) {
    auto workspace = global(words);
    InitDetermineComputeWorkspace(workspace, local());
    for (int round = 0; round < 2; ++round) {
        Nop<1>();
        WaitPreBlock(workspace, local());
        WriteGmByPassDCache<int32_t>(y + AtomicAdd(x, 1), block_idx);
        NotifyNextBlock(workspace, local());
    }
}

KERNEL(atomics) {
    __gm__ uint32_t* plain = (__gm__ uint32_t*)words;
    const int32_t me = block_idx, ticket = AtomicAdd(words, 1);
    WriteGmByPassDCache(y + ticket, 1);
    AtomicMax(words + 1, me), AtomicMin(words + 2, -me), AtomicAdd((__gm__ float*)words + 3, 0.5f);
    AtomicAdd(plain + 4, uint32_t(AtomicCas(plain + 5, 0u, 9u) == 0));
    AtomicAdd(plain + 6, AtomicExch(plain + 7, 2u));
}

template <bool locks>
KERNEL(counter) {
    if (locks) while (AtomicCas((__gm__ uint32_t*)words, 0u, 1u)) {}
    pass(y, y);
    WriteGmByPassDCache(y + 64, ReadGmByPassDCache(y + 64) + 1);
    if (locks) WriteGmByPassDCache(words, 0);
}

KERNEL(rereads) {
    int32_t sum = 0;
    for (int at = 0; at < 1500; ++at) sum += global(x).GetValue(1);
    *y = sum;
}

KERNEL(undefined) { *y = local().GetValue(3); }

__global__ __mix__(1, 2) void mixed(__gm__ int32_t* x, __gm__ int32_t* y, __gm__ int32_t*) {
    local().SetValue(0, 5);
    if ASCEND_IS_AIC {
        WriteGmByPassDCache(y, local().GetValue(0) + 1);
        CrossCoreSetFlag<2, PIPE_S>(1);
    } else {
        CrossCoreWaitFlag(1);
        y[16 + 16 * GetBlockIdx()] = *y + local().GetValue(0) * GetTaskRatio();
    }
    SyncAll<false>();
}

KERNEL(control) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    SetSaturationFlag<SaturationMode::INT>(true), SetAtomicMax<half>();
    y[0] = GetCtrlSpr<53, 53>(), y[1] = GetCtrlSpr<6, 10>();
    InitSocState();
    y[2] = GetSaturationFlag<SaturationMode::INT>(), y[3] = GetCtrlSpr<6, 10>(), y[4] = GetRuntimeUBSize();
    const int64_t start = GetSystemCycle();
    Nop<1650>();
    y[5] = GetSystemCycle() - start;
}

KERNEL(numbers) {
    uint32_t magic, shift;
    GetUintDivMagicAndShift(magic, shift, 7u);
    const int64_t all[] = {GetBitCount<0>(0xFF), GetSFFValue<0>(7), GetSFFValue<1>(0), CountLeadingZero(1),
        CountBitsCntSameAsSignBit(1LL << 56), Cast<float, int32_t, RoundMode::CAST_ROUND>(-2.5f),
        Cast<float, int32_t, RoundMode::CAST_RINT>(2.5f), Cast<float, int32_t, RoundMode::CAST_CEIL>(1e20f),
        (int64_t)Cast<float, half, RoundMode::CAST_ODD>(2051.5f), (int64_t)Cast(__builtin_bit_cast(fp4x2_e2m1_t, '\7')),
        (int64_t)NumericLimits<half>::Lowest(), NumericLimits<int8_t>::Min(), NumericLimits<uint16_t>::Max(),
        AlignUp(33, 32), (int64_t)((1000ull * magic >> 32) + 1000) >> shift};
    for (int at = 0; at < 15; ++at) y[at] = all[at];
}

KERNEL(listed) {
    __gm__ uint64_t* list = (__gm__ uint64_t*)words;
    const uint64_t content[] = {56, 2 | 2ull << 32, 3, 4, 2 | 1ull << 32, 5, 6, (uint64_t)x, (uint64_t)(x + 12)};
    for (int at = 0; at < 9; ++at) list[at] = content[at];
    uint64_t shape[2];
    TensorDesc<int32_t> second;
    second.SetShapeAddr(shape);
    ListTensorDesc tensors(list);
    tensors.GetDesc(second, 1);
    y[0] = tensors.GetSize(), y[1] = second.GetShape(1), y[2] = second.GetDataObj().GetValue(1);
}
""",
    dict.fromkeys(
        [
            *(f"element<{way}>" for way in range(3)),
            *(f"relay<{way}>" for way in ["NONE", *HANDOVERS]),
            *(f"relay<{way}>" for way in ["UNFLUSHED", "ONE_LOOK", "NO_SET", "NO_IB_SET"]),
            *[
                "counter<true>",
                "counter<false>",
                "turns",
                "atomics",
                "rereads",
                "undefined",
                "mixed",
                "control",
                "numbers",
                "listed",
            ],
        ],
        3,
    ),
)


def run(kernel, blocks=1):
    x, y, words = np.arange(64, dtype=np.int32), np.zeros(128, np.int32), np.zeros(64, np.int32)
    launch = KERNELS.launch(kernel, x, y, words, blocks=blocks)
    return y.tolist(), launch.findings, words


@pytest.mark.parametrize("way", [0, 1])
def test_the_compiler_synchronises_the_elements_of_a_tensor(way):
    y, findings, _ = run(f"element<{way}>")
    assert (y[:4], findings) == ([0, 10, 11, 6], [])


def test_the_compiler_does_not_synchronise_raw_pointers():
    _, findings, _ = run("element<2>")
    assert any(each.kind == "race" and "HardEvent::MTE2_S" in each.message for each in findings)


@pytest.mark.parametrize("way", HANDOVERS)
def test_one_core_hands_data_to_another(way):
    y, findings, _ = run(f"relay<{way}>", blocks=2)
    assert (y, findings) == (2 * list(range(64)), [])


@pytest.mark.parametrize(
    ("way", "text"),
    [("NONE", "DataCopy(local()"), ("UNFLUSHED", "*words = 1"), ("ONE_LOOK", "(void)ReadGmByPassDCache")],
)
def test_a_faulty_handover_is_a_race(way, text):
    _, (finding,), _ = run(f"relay<{way}>", blocks=2)
    assert finding.kind == "race" and any(text in source_of(line) for line in finding.lines)


@pytest.mark.parametrize(("way", "at"), [("NO_SET", "volatile"), ("NO_IB_SET", "IBWait")])
def test_polling_ends_when_no_core_can_write(way, at):
    with refused("deadlock", "no core (is )?left", at=at):
        run(f"relay<{way}>", blocks=2)


def test_a_long_loop_over_one_value_is_not_taken_for_polling():
    assert run("rereads")[0][0] == 1500


def test_blocks_take_turns():
    y, findings, _ = run("turns", blocks=4)
    assert (y[:8], findings) == ([0, 1, 2, 3] * 2, [])


def test_scalar_atomics_are_indivisible():
    y, findings, words = run("atomics", blocks=6)
    assert (y[:7], findings) == ([1] * 6 + [0], [])
    assert words[:8].tolist() == [6, 5, -5, np.float32(3).view(np.int32), 1, 9, 10, 2]


def test_a_spin_lock_orders_what_it_guards():
    y, findings, _ = run("counter<true>", blocks=4)
    assert (y[64], findings) == (4, [])
    y, findings, _ = run("counter<false>", blocks=4)
    assert y[64] < 4 and any("ReadGmByPassDCache(y + 64)" in source_of(each.lines[0]) for each in findings)


def test_reading_an_undefined_scalar_is_reported():
    _, (finding,), _ = run("undefined")
    assert finding.kind == "uninitialized" and "an undefined scalar is read" in finding.message


def test_a_cube_core_has_no_ub():
    y, findings, _ = run("mixed")
    assert (y[:48:16], findings) == ([1, 11, 11], [])


def test_ctrl_is_set_and_reset_and_the_counter_runs_at_1_ghz():
    y = run("control")[0]
    assert y[:5] == [1, 0b01010, 0, 0, 248 * 1024] and 1000 <= y[5] < 1030


def test_scalar_utilities():
    expected = [56, 3, -1, 63, 6, -3, 2, 2**31 - 1, 2050, 6, -65504, -128, 65535, 64, 1000 // 7]
    assert run("numbers")[0][:15] == expected


def test_a_list_of_tensors():
    assert run("listed")[0][:3] == [2, 6, 13]
