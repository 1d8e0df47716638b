"""Queues on the cube core: where their buffers lie, and the flags and mutexes that they use."""

import numpy as np
import pytest
from ascendc_programs import Kernels
from harness import refused

ROUNDS = 5
KERNELS = Kernels(
    r"""
using namespace AscendC;
constexpr int SIDE = 64, TILE = SIDE * SIDE, ROUNDS = 5;
constexpr TQueConfig STATIC_IDS = {false, false, false, 0, 0, 0, {}, true};

template <int depth, typename T, typename Queue>
__aicore__ void passOn(Queue& queue, LocalTensor<T>& tensor) {
    queue.EnQue(tensor);
    if constexpr (depth) tensor = queue.template DeQue<T>(); else queue.DeQue(tensor);
}

// Each tile times its transpose.
template <int depth, typename First, typename Pool>
__aicore__ void square(TPipe& pipe, Pool& pool, __gm__ half* x, __gm__ float* y) {
    GlobalTensor<half> xs; GlobalTensor<float> ys;
    xs.SetGlobalBuffer(x), ys.SetGlobalBuffer(y);
    First l1; TQue<TPosition::A2, depth> a2; TQue<TPosition::B2, depth> b2; TQue<TPosition::CO1, depth> co1;
    pool.InitBuffer(l1, 2, TILE * 2);
    pipe.InitBuffer(a2, 2, TILE * 2), pipe.InitBuffer(b2, 1, TILE * 2), pipe.InitBuffer(co1, 2, TILE * 4);
    for (int at = 0; at < ROUNDS * TILE; at += TILE) {
        LocalTensor<half> tile, a, b; LocalTensor<float> c;
        l1.AllocTensor(tile);
        DataCopy(tile, xs[at], Nd2NzParams(1, SIDE, SIDE, 0, SIDE, SIDE, 1, 0));
        passOn<depth>(l1, tile);
        a2.AllocTensor(a), b2.AllocTensor(b);
        LoadData(a, tile, LoadData2DParamsV2(0, 0, 4, 4, 4, 4, false, 0));
        LoadData(b, tile, LoadData2DParamsV2(0, 0, 4, 4, 4, 4, false, 0));
        l1.FreeTensor(tile);
        passOn<depth>(a2, a), passOn<depth>(b2, b), co1.AllocTensor(c);
        Mmad(c, a, b, MmadParams(SIDE, SIDE, SIDE, 0, false, true));
        a2.FreeTensor(a), b2.FreeTensor(b);
        passOn<depth>(co1, c);
        Fixpipe(ys[at], c, FixpipeParamsV220(SIDE, SIDE, SIDE, SIDE, false));
        co1.FreeTensor(c);
    }
}

#define SQUARE(name, qualifier, depth, ...) \
    __global__ qualifier void name(__gm__ half* x, __gm__ float* y) { \
        TPipe pipe; square<depth, __VA_ARGS__>(pipe, pipe, x, y); }
SQUARE(plain, __cube__, 1, TQue<TPosition::A1, 1>)
SQUARE(mixed, __mix__(1, 2), 1, TQue<TPosition::B1, 1>)
SQUARE(inPlace, __cube__, 0, TQue<TPosition::A1, 0>)
SQUARE(staticIds, __cube__, 1, TQue<TPosition::A1, 1, &STATIC_IDS>)
SQUARE(tscm, __cube__, 1, TSCM<TPosition::GM, 1>)

__global__ __cube__ void pooled(__gm__ half* x, __gm__ float* y) {
    TPipe pipe; TBufPool<TPosition::A1> pool;
    pipe.InitBufPool(pool, TILE * 4);
    square<1, TQue<TPosition::A1, 1>>(pipe, pool, x, y);
}

__global__ __cube__ void places(__gm__ uint32_t* found) {
    TPipe pipe; TQue<TPosition::A1, 1> a1; TBuf<TPosition::B1> b1; TQue<TPosition::C2, 1> c2; TSCM<TPosition::GM> top;
    pipe.InitBuffer(a1, 2, 100), pipe.InitBuffer(c2, 1, 64), pipe.InitBuffer(b1, 32), pipe.InitBuffer(top, 2, 512);
    found[0] = b1.Get<half>().GetPhyAddr(), found[1] = c2.AllocTensor<float>().GetPhyAddr();
    found[2] = top.AllocTensor<half>().GetPhyAddr(), found[3] = pipe.FetchEventID<HardEvent::M_MTE1>();
}

template <bool meddles>
__global__ __cube__ void ahead(__gm__ uint32_t*) {
    TPipe pipe; TQue<TPosition::A1, 2> a1;
    pipe.InitBuffer(a1, 2, 512);
    WaitFlag<HardEvent::M_MTE1>(5);  // holds MTE1 back
    for (int round = 0; round < 2; ++round) {
        a1.EnQue(a1.AllocTensor<half>());
        LocalTensor<half> tile = a1.DeQue<half>();
        a1.FreeTensor(tile);
    }
    if (meddles) SetFlag<HardEvent::MTE2_MTE1>(0), WaitFlag<HardEvent::MTE2_MTE1>(0);
    for (int round = 0; round < 100; ++round) PipeBarrier<PIPE_M>();
    SetFlag<HardEvent::M_MTE1>(5);
}

__global__ __cube__ void crowded(__gm__ uint32_t*) {
    TPipe pipe; TQue<TPosition::A2, 0> a2;
    pipe.InitBuffer(a2, 6, 512);
}
""",
    {**dict.fromkeys(["plain", "mixed", "inPlace", "staticIds", "tscm", "pooled"], 2), "places": 1, "crowded": 1}
    | {"ahead<false>": 1, "ahead<true>": 1},
)


@pytest.mark.parametrize(
    "kernel, mutexes",
    [("plain", []), ("mixed", []), ("inPlace", []), ("pooled", []), ("staticIds", [0, 1]), ("tscm", [18, 19])],
)
def test_queues_order_all_the_pipes_and_leave_no_flag_raised(kernel, mutexes):
    x = np.random.default_rng(0).integers(-4, 5, (ROUNDS, 64, 64)).astype(np.float16)
    launch = KERNELS.launch(kernel, x, y := np.zeros(x.shape, np.float32))
    assert (y == np.float32(x) @ np.float32(x).swapaxes(1, 2)).all() and launch.findings == []
    events = launch.events
    assert sorted(set(events.detail[events.op == "lock"])) == [f"mutex {id}" for id in mutexes]
    assert ("flag MTE2->MTE1 0" in set(events.detail)) == (not mutexes)


def test_each_memory_is_given_out_by_itself_and_the_library_keeps_three_flags():
    KERNELS.launch("places", found := np.zeros(4, np.uint32))
    assert found.tolist() == [256, 0, (512 << 10) - 1024, 3]


def test_a_raised_flag_may_be_set_by_a_queue_but_not_by_its_user():
    assert KERNELS.launch("ahead<false>", np.zeros(1, np.uint32)).findings == []
    (finding,) = KERNELS.launch("ahead<true>", np.zeros(1, np.uint32)).findings
    assert "MTE2->MTE1 0 is set while it is still raised" in finding.message and "meddles" in str(finding)


def test_a_queue_can_run_out_of_flags():
    with refused("capacity", "all 8 ids of this event are taken", "pipe.InitBuffer(a2, 6, 512);"):
        KERNELS.launch("crowded", np.zeros(1, np.uint32))
