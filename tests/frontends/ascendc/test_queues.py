"""Tensors, queues and pools: where they lie, how they synchronise, and how a misuse is named."""

import numpy as np
import pytest
from ascendc_programs import Kernels
from harness import refused

from hwmodel import pl

TILE, TILES = 2048, 12
MISUSES = [
    ("deadlock", "the queue has 2 and none has been freed", "a = in.AllocTensor<float>();"),
    ("invalid-argument", "DeQue on an empty queue", "in.DeQue<float>();"),
    ("invalid-argument", "FreeTensor of a tensor that has already been freed", "in.FreeTensor(a); in.FreeTensor(a);"),
    ("capacity", "EnQue on a full queue, whose depth is 1", "in.EnQue(a); in.EnQue(b);"),
    ("invalid-argument", "EnQue of a tensor that did not come from this queue", "out.EnQue(a);"),
    ("invalid-argument", "call InitBuffer first", "out.AllocTensor<float>();"),
    ("capacity", "which holds only 262144 B", "pipe.InitBuffer(out, 2, 128 << 10);"),
    ("capacity", "all 28 mutex ids are taken", "pipe.InitBuffer(out, 27, 32);"),
    ("capacity", "bytes 32 to 68 of a TBuf that holds 64 B", "scratch.GetWithOffset<float>(9, 32);"),
    ("capacity", "needs 128 B of a TBufPool that was given 96 B", "pool.InitBuffer(out, 2, 64);"),
    ("capacity", "which holds only 262144 B", "LocalTensor<float>(TPosition::VECIN, 255 << 10, 512);"),
    ("misaligned", "must be aligned to 32 B", "DataCopy(a[1], gm, 8);"),
]
KERNELS = Kernels(
    r"""
using namespace AscendC;
constexpr int TILE = 2048, TILES = 12;

__aicore__ GlobalTensor<float> global(__gm__ float* address) {
    GlobalTensor<float> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
}

template <int depth, typename Pool>
__aicore__ void doubleTiles(Pool& pool, __gm__ float* x, __gm__ float* y) {
    TQue<TPosition::VECIN, depth> in;
    TQue<TPosition::VECOUT, depth> out;
    pool.InitBuffer(in, 2, TILE * 4);
    pool.InitBuffer(out, 2, TILE * 4);
    for (int at = 0; at < TILES * TILE; at += TILE) {
        LocalTensor<float> a, b;
        in.AllocTensor(a);
        DataCopy(a, global(x)[at], TILE);
        in.EnQue(a);
        if constexpr (depth) a = in.template DeQue<float>(); else in.DeQue(a);
        out.AllocTensor(b);
        b = a + a;
        in.FreeTensor(a);
        out.EnQue(b);
        if constexpr (depth) b = out.template DeQue<float>(); else out.DeQue(b);
        DataCopy(global(y)[at], b, TILE);
        out.FreeTensor(b);
    }
}

template <int depth>
__global__ __vector__ void queued(__gm__ float* x, __gm__ float* y) {
    TPipe pipe;
    doubleTiles<depth>(*GetTPipePtr(), x, y);
}

__global__ __vector__ void pooled(__gm__ float* x, __gm__ float* y) {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> first, second;
    pipe.InitBufPool(first, 16 * TILE);
    pipe.InitBufPool(second, 16 * TILE, first);
    doubleTiles<1>(first, x, y);
    first.Reset();
    SetFlag<HardEvent::MTE3_MTE2>(0);
    WaitFlag<HardEvent::MTE3_MTE2>(0);
    doubleTiles<1>(second, y, x);
}

struct OwnPool {
    template <typename Queue>
    __aicore__ void InitBuffer(Queue& queue, uint8_t count, uint32_t bytes) {
        queue.InitStartBufHandle(GetBufHandle(GetCurBufSize()), count, bytes);
        for (int at = 0; at < count; ++at) {
            queue.InitBufHandle(this, GetCurBufSize(), GetBufHandle(GetCurBufSize()), GetCurAddr(), bytes);
            SetCurAddr(GetCurAddr() + bytes), SetCurBufSize(GetCurBufSize() + 1);
        }
    }
    EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 4);
};

__global__ __vector__ void nested(__gm__ float* x, __gm__ float* y) {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> outer;
    OwnPool inner;
    pipe.InitBufPool(outer, 32 * TILE);
    outer.InitBufPool(inner, 16 * TILE);
    doubleTiles<1>(inner, x, y);
    PipeBarrier<PIPE_ALL>();
    doubleTiles<1>(outer, y, x);
}

__global__ __vector__ void bound(__gm__ float* x, __gm__ float* y) {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> both;
    pipe.InitBuffer(both, Std::make_tuple(0, TILE * 4), Std::make_tuple(1 << 16, TILE * 4));
    for (int at = 0; at < TILES * TILE; at += TILE) {
        LocalTensor<float> a = both.AllocTensor<float>();
        DataCopy(a, global(x)[at], TILE);
        both.EnQue<TPosition::GM, TPosition::VECIN>(a);
        a = both.DeQue<TPosition::GM, TPosition::VECIN, float>();
        a = a + a;
        both.EnQue<TPosition::VECOUT, TPosition::GM>(a);
        a = both.DeQue<TPosition::VECOUT, TPosition::GM, float>();
        DataCopy(global(y)[at], a, TILE);
        both.FreeTensor(a);
    }
}

template <HardEvent event>
__aicore__ void flag() {
    SetFlag<event>(EVENT_ID0);
    WaitFlag<event>(EVENT_ID0);
}

__global__ __vector__ void flagged(__gm__ float* x, __gm__ float* y) {
    LocalMemAllocator<> ub;
    LocalTensor<float> a = ub.Alloc<float, TILE>(), b = ub.Alloc<TPosition::VECOUT, float>(TILE);
    for (int at = 0; at < TILES * TILE; at += TILE) {
        DataCopy(a, global(x)[at], TILE);
        flag<HardEvent::MTE2_V>();
        Add(b, a, a, TILE);
        flag<HardEvent::V_MTE3>();
        DataCopy(global(y)[at], b, TILE);
        flag<HardEvent::MTE3_MTE2>();
    }
}

__global__ __vector__ void places(__gm__ uint32_t* y) {
    __ubuf__ uint8_t first[64];
    TPipe pipe;
    TQue<TPosition::VECIN, 2> in;
    TBuf<> scratch;
    pipe.InitBuffer(in, 3, 33);
    pipe.InitBuffer(scratch, 100);
    auto a = in.AllocTensor<half>(), b = in.AllocTensor<half>();
    in.EnQue(b), in.EnQue(a);
    auto front = in.DeQue<int4b_t>();
    in.FreeTensor(front);
    LocalTensor<float> rest;
    PopStackBuffer<float, TPosition::LCM>(rest);
    const uint64_t all[] = {a.GetPhyAddr(), front.GetPhyAddr(), in.AllocTensor<half>().GetPhyAddr(),
        in.AllocTensor<half>().GetPhyAddr(), front.GetSize(), front[64].GetPhyAddr(), scratch.Get<float>().GetPhyAddr(),
        a[8].ReinterpretCast<float>().GetSize(), rest.GetLength(), AllocMutexID(), in.HasIdleBuffer(),
        uint64_t(pipe.AllocEventID<HardEvent::V_S>() + pipe.AllocEventID<HardEvent::V_S>()),
        uint64_t(pipe.FetchEventID(HardEvent::V_S)), uint64_t(pipe.FetchEventID<HardEvent::S_V>())};
    for (int at = 0; at < 14; ++at) y[at] = all[at];
}

__global__ __vector__ void traits(__gm__ uint32_t* y) {
    auto layout = MakeLayout(MakeShape(4, 16), MakeStride(16, 1));
    using Trait = decltype(MakeTensorTrait<float, TPosition::VECIN>(layout));
    LocalMemAllocator<> ub;
    LocalTensor<Trait> tile = ub.Alloc<Trait>(layout);
    tile.SetValue(3, 7);
    y[0] = tile.GetSize(), y[1] = ub.GetCurAddr(), y[2] = Std::get<1>(tile.GetTensorTrait().GetShape()), y[3] = tile(3);
}

__global__ __vector__ void misuse(__gm__ int32_t* which) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<> scratch;
    TBufPool<TPosition::VECCALC, 2> pool;
    pipe.InitBuffer(in, 2, 64), pipe.InitBuffer(scratch, 64), pipe.InitBufPool(pool, 96);
    auto gm = global((__gm__ float*)which);
    auto a = in.AllocTensor<float>(), b = in.AllocTensor<float>();
    switch (*which) {
"""
    + "".join(f"case {number}: {text} break;\n" for number, (*_, text) in enumerate(MISUSES))
    + "}}",
    {
        **dict.fromkeys(["queued<0>", "queued<1>", "pooled", "nested", "bound", "flagged"], 2),
        **dict.fromkeys(["places", "traits", "misuse"], 1),
    },
)
Rows = pl.Tensor[[TILES, TILE], pl.DT_FP32]
ROW = pl.TileType([1, TILE], pl.DT_FP32)
MTE2, V, MTE3 = pl.PipeType.MTE2, pl.PipeType.V, pl.PipeType.MTE3


@pl.jit
def with_mutexes(x: Rows, y: Rows):
    with pl.section_vector():
        inputs = pl.make_tile_group(type=ROW, addrs=0, mutex_ids=[0, 1])
        outputs = pl.make_tile_group(type=ROW, addrs=8 * TILE, mutex_ids=[2, 3])
        for row in pl.range(TILES):
            a, b = inputs.next(), outputs.next()
            pl.load(a, x, [row, 0])
            pl.add(b, a, a)
            pl.store(y, b, [row, 0])


@pl.jit
def with_flags(x: Rows, y: Rows):
    with pl.section_vector():
        a, b = pl.make_tile(ROW, addr=0), pl.make_tile(ROW, addr=4 * TILE)
        for row in pl.range(TILES):
            pl.load(a, x, [row, 0])
            pl.system.sync_src(MTE2, V, 0)
            pl.system.sync_dst(MTE2, V, 0)
            pl.add(b, a, a)
            pl.system.sync_src(V, MTE3, 0)
            pl.system.sync_dst(V, MTE3, 0)
            pl.store(y, b, [row, 0])
            pl.system.sync_src(MTE3, MTE2, 0)
            pl.system.sync_dst(MTE3, MTE2, 0)


def rows():
    x = np.random.default_rng(0).standard_normal((TILES, TILE), np.float32)
    return x, np.zeros_like(x)


@pytest.mark.parametrize(
    ("kernel", "twin"), [("queued<1>", with_mutexes), ("queued<0>", with_mutexes), ("flagged", with_flags)]
)
def test_a_kernel_takes_the_cycles_of_its_twin(kernel, twin):
    x, y = rows()
    launch = KERNELS.launch(kernel, x, y)
    np.testing.assert_array_equal(y, 2 * x)
    assert launch.findings == []
    assert launch.cycles == pytest.approx(twin[None, 1](*rows()).cycles, rel=0.02)


def test_one_queue_carries_a_tile_in_and_out():
    x, y = rows()
    assert KERNELS.launch("bound", x, y).findings == []
    np.testing.assert_array_equal(y, 2 * x)


@pytest.mark.parametrize("kernel", ["pooled", "nested"])
def test_pools_share_a_place_or_are_cut_from_each_other(kernel):
    x, y = rows()
    assert KERNELS.launch(kernel, x, y).findings == []
    np.testing.assert_array_equal(x, 4 * rows()[0])


def test_buffers_follow_the_local_arrays_in_whole_blocks_and_go_round():
    KERNELS.launch("places", y := np.zeros(14, np.uint32))
    assert y.tolist() == [64, 128, 192, 128, 128, 160, 256, 12, 248 * 1024 - 384, 3, 0, 1, 2, 0]


def test_a_trait_gives_a_tensor_its_size_and_layout():
    assert KERNELS.launch("traits", y := np.zeros(4, np.uint32)).findings == []
    assert y.tolist() == [64, 256, 16, 7]


@pytest.mark.parametrize("number", range(len(MISUSES)))
def test_a_misuse_is_named_at_its_line(number):
    kind, message, text = MISUSES[number]
    with refused(kind, message, at=text):
        KERNELS.launch("misuse", np.full(8, number, np.int32))
