"""Copies between GM and UB, against plain loops over NumPy arrays."""

import itertools
import re

import numpy as np
import pytest
from ascendc_programs import Kernels
from harness import refused

SIZE = 4096
SOURCE = r"""
using namespace AscendC;
constexpr int SIZE = 4096;

// UB starts as a copy of y, and y ends as a copy of UB, unless the step has stored to it.
template <typename Step>
__aicore__ void around(__gm__ int16_t* x, __gm__ int16_t* y, bool stores, Step step) {
    GlobalTensor<int16_t> in, out;
    in.SetGlobalBuffer(x), out.SetGlobalBuffer(y);
    LocalTensor<int16_t> ub(TPosition::VECIN, 0, SIZE);
    DataCopy(ub, stores ? in : out, SIZE);
    PipeBarrier<PIPE_ALL>();
    step(ub, stores ? out : in);
    PipeBarrier<PIPE_ALL>();
    InitSocState();
    if (!stores) DataCopy(out, ub, SIZE);
}

#define KERNEL(name, stores, ...)                                                                     \
    __global__ __vector__ void name(__gm__ int16_t* x, __gm__ int16_t* y, __gm__ int32_t* given) {    \
        uint16_t p[32];                                                                               \
        for (int at = 0; at < 32; ++at) p[at] = given[at];                                            \
        around(x, y, stores, [&](LocalTensor<int16_t> ub, GlobalTensor<int16_t> gm) { __VA_ARGS__; }); \
    }
#define LOOPS(way) SetLoopModePara({p[6], p[7], p[8], p[9], p[10], p[11]}, DataCopyMVType::way)
#define BURSTS DataCopyExtParams{p[0], p[1], int16_t(p[2]), p[3], 0}

KERNEL(gaps, false, DataCopy(ub, gm, {p[0], p[1], p[2], p[3]}))
KERNEL(within, false, DataCopy(ub, ub[SIZE / 2], {p[0], p[1], p[2], p[3]}))
KERNEL(padded, false, LOOPS(OUT_TO_UB); DataCopyPad(ub, gm, BURSTS, {true, uint8_t(p[4]), uint8_t(p[5]), -7}))
KERNEL(unpadded, false, DataCopyPad(ub, gm, BURSTS, {}))
KERNEL(compact, false, LOOPS(OUT_TO_UB);
       DataCopyPad<int16_t, PaddingMode::Compact>(ub, gm, BURSTS, {true, 0, 0, -7}))
KERNEL(stored, true, LOOPS(UB_TO_OUT); DataCopyPad(gm, ub, BURSTS))
KERNEL(atomic, true,
       p[0] == 0 ? SetAtomicAdd<int16_t>() : p[0] == 1 ? SetAtomicMax<int16_t>() : SetAtomicMin<int16_t>();
       DataCopy(gm, ub, 64); DisableDmaAtomic(); DataCopy(gm[64], ub, 64))
KERNEL(twice, false, if (p[0]) gm.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
       DataCopy(ub, gm, SIZE); PipeBarrier<PIPE_ALL>(); DataCopy(ub, gm, SIZE))
KERNEL(sliced, false, SliceInfo from[] = {{3, 39, 5, 1, 50}, {1, 5, 1, 1, 6}, {1, 2, 0, 1, 3}};
       SliceInfo to[] = {{0, 31, 0, 1, 32}, {0, 2, 0, 1, 3}, {0, 1, 0, 1, 2}}; DataCopy(ub, gm, to, from, 3))
KERNEL(fractals, false, DataCopy(ub, gm, Nd2NzParams{2, 5, 32, 200, 40, 5, 1, 160}))
KERNEL(rows, true, DataCopy(gm, ub, Nz2NdParamsFull{1, 5, 32, 1, 5, 32, 1}))
KERNEL(filled, true, InitOutput<int16_t>(gm[1], 3001, 9))

template <const NdDmaConfig& config>
__aicore__ void loadDimensions(LocalTensor<int16_t> ub, GlobalTensor<int16_t> gm, uint16_t* p) {
    NdDmaParams<int16_t, 5> params{{}, -7};
    auto& loops = params.loopInfo;
    for (int at = 0; at < 5; ++at, p += 5) {
        loops.loopSize[at] = p[0], loops.loopSrcStride[at] = p[1], loops.loopDstStride[at] = p[2];
        loops.loopLpSize[at] = p[3], loops.loopRpSize[at] = p[4];
    }
    DataCopy<int16_t, 5, config>(ub, gm, params);
}
constexpr NdDmaConfig NEAREST = {true};
KERNEL(constant, false, loadDimensions<kDefaultNdDmaConfig>(ub, gm, p))
KERNEL(edge, false, loadDimensions<NEAREST>(ub, gm, p))
"""
KERNELS = Kernels(SOURCE, dict.fromkeys(re.findall(r"(?m)^KERNEL\((\w+)", SOURCE), 3))
X, Y = np.random.default_rng(0).integers(-1000, 1000, (2, SIZE), np.int16)
NO_LOOPS = (1, 1, 0, 0, 0, 0)


def run(kernel, *numbers):
    launch = KERNELS.launch(kernel, X.copy(), y := Y.copy(), np.int32([*numbers, *[0] * (32 - len(numbers))]))
    return y, launch


def check(expected, kernel, *numbers):
    y, launch = run(kernel, *numbers)
    np.testing.assert_array_equal(y, expected)
    assert launch.findings == []
    return launch


def starts(loops):
    """In the source and in the destination, in elements."""
    inner, outer, *strides = loops
    for i, j in itertools.product(range(inner), range(outer)):
        yield (i * strides[0] + j * strides[2]) // 2, (i * strides[1] + j * strides[3]) // 2


@pytest.mark.parametrize(("kernel", "source", "pipe"), [("gaps", X, "MTE2"), ("within", Y[SIZE // 2 :], "VECTOR")])
def test_gaps_count_blocks(kernel, source, pipe):
    expected = Y.copy()
    expected[:240].reshape(3, 80)[:, :32] = source[:144].reshape(3, 48)[:, :32]
    events = check(expected, kernel, 3, 2, 1, 3).events
    assert events[events.bytes == 192]["pipe"].tolist() == [pipe]


@pytest.mark.parametrize("seed", range(8))
def test_padding_fills_both_sides_of_each_burst_in_each_loop(seed):
    rng, expected = np.random.default_rng(seed), Y.copy()
    count, length, gap, left, right, inner, outer = rng.integers([1, 1, 0, 0, 0, 1, 1], [4, 30, 2, 17, 17, 3, 3])
    skip, loops = rng.integers(-length, 9), (inner, outer, 70, 512, 302, 2048)
    whole = -(-(left + length + right) // 16) * 16
    for (source, target), burst in itertools.product(starts(loops), range(count)):
        row = X[source + burst * (length + skip) :][:length]
        row = np.pad(row, (left, whole - left - length), constant_values=-7)
        expected[target + burst * (whole + 16 * gap) :][:whole] = row
    check(expected, "padded", count, 2 * length, 2 * skip, gap, left, right, *loops)


def test_a_stride_in_gm_may_split_elements():
    expected = Y.copy()
    expected[:32] = np.r_[X.view(np.uint8)[:32], X.view(np.uint8)[33:65]].view(np.int16)
    check(expected, "unpadded", 2, 32, 1, 0)


def test_compact_bursts_are_padded_once_in_each_loop():
    expected, loops = Y.copy(), (2, 2, 100, 64, 400, 256)
    for source, target in starts(loops):
        expected[target:][:32] = np.r_[X[source:][:27].reshape(3, 9)[:, :7].ravel(), [-7] * 11]
    check(expected, "compact", 3, 14, 4, 0, 0, 0, *loops)


def test_the_rest_of_an_unpadded_block_is_undefined():
    y, launch = run("unpadded", 2, 10, 0, 0)
    assert y[16:32].tolist() == [*X[5:10], *[X[5]] * 11]
    assert [finding.kind for finding in launch.findings] == ["uninitialized"]


@pytest.mark.parametrize("loops", [NO_LOOPS, (2, 3, 256, 62, 1024, 400)])
def test_a_store_is_exact(loops):
    expected = Y.copy()
    for (source, target), burst in itertools.product(starts(loops), range(3)):
        expected[target + burst * 8 :][:5] = X[source + burst * 32 :][:5]
    check(expected, "stored", 3, 10, 1, 6, 0, 0, *loops)


@pytest.mark.parametrize(("mode", "meet"), [(0, np.add), (1, np.maximum), (2, np.minimum)])
def test_stores_are_atomic_until_that_is_turned_off(mode, meet):
    check(np.r_[meet(X[:64], Y[:64]), X[:64], Y[128:]], "atomic", mode)


def test_a_hint_keeps_a_tensor_out_of_l2():
    assert check(X, "twice", 1).cycles > check(X, "twice", 0).cycles + 100


def test_a_slice():
    part = X[:900].reshape(3, 6, 50)[1:, 1::2][..., np.r_[3:19, 24:40]]
    check(np.r_[part.ravel(), Y[192:]], "sliced")


def test_rows_become_fractals_and_back():
    fractals = X[:400].reshape(2, 5, 40)[..., :32].reshape(2, 5, 2, 16).swapaxes(1, 2)
    check(np.r_[fractals.ravel(), Y[320:]], "fractals")
    check(np.r_[X[:160].reshape(2, 5, 16).swapaxes(0, 1).ravel(), Y[160:]], "rows")


def test_an_output_is_filled_exactly():
    y, launch = run("filled")
    np.testing.assert_array_equal(y, np.r_[Y[0], [9] * 3001, Y[3002:]])
    assert launch.findings == []


@pytest.mark.parametrize("mode", ["constant", "edge"])
@pytest.mark.parametrize("seed", range(3))
def test_five_dimensions_are_transposed_and_padded(mode, seed):
    rng = np.random.default_rng(seed)
    source = X[:144].reshape(2, 3, 4, 3, 2).transpose(rng.permutation(5))
    widths = rng.integers(0, 2, (5, 2))
    padded = np.ascontiguousarray(np.pad(source, widths, mode, **{"constant": {"constant_values": -7}}.get(mode, {})))
    axes = np.column_stack([source.shape, np.array(source.strides) // 2, np.array(padded.strides) // 2, widths])
    check(np.r_[padded.ravel(), Y[padded.size :]], mode, *axes[::-1].ravel())


@pytest.mark.parametrize(
    ("kind", "message", "numbers"),
    [
        ("invalid-argument", "at most 32 B", (1, 2, 0, 0, 17, 0, *NO_LOOPS)),
        ("invalid-argument", "3 B, which is no whole number", (1, 3, 0, 0, 0, 0, *NO_LOOPS)),
        ("misaligned", "loop stride of 40 B", (1, 2, 0, 0, 0, 0, 2, 1, 0, 40, 0, 0)),
        ("out-of-bounds", "lie outside UB", (2, 2, 0, 9000, 0, 0, *NO_LOOPS)),
    ],
)
def test_bad_bursts_are_refused(kind, message, numbers):
    with refused(kind, message, at="KERNEL(padded"):
        run("padded", *numbers)
