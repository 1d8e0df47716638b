"""The tensor interface's layouts and tensors, against NumPy and tensor-layouts."""

import numpy as np
import pytest
import tensor_layouts
from ascendc_programs import Kernels
from harness import refused

ROWS, COLUMNS = 40, 20
# The rows and columns of a fractal, and the order in memory of the axes (down, row, across, column).
FRAMES = {
    "NDLayoutPtn": (1, 1, (0, 2, 1, 3)),
    "DNLayoutPtn": (1, 1, (2, 0, 1, 3)),
    "NDExtLayoutPtn": (1, 1, (0, 2, 1, 3)),
    "DNExtLayoutPtn, float": (1, 1, (2, 0, 1, 3)),
    "NZLayoutPtn": (16, 16, (2, 0, 1, 3)),
    "NZLayoutPtn, float": (16, 8, (2, 0, 1, 3)),
    "NZLayoutPtn, LayoutTraitFP4": (16, 64, (2, 0, 1, 3)),
    "ZNLayoutPtn, LayoutTraitDefault<int8_t>": (32, 16, (0, 2, 3, 1)),
    "ZNLayoutPtn, 8": (8, 16, (0, 2, 3, 1)),
    "ZZLayoutPtn, _2": (16, 2, (0, 2, 1, 3)),
    "NNLayoutPtn": (2, 16, (2, 0, 3, 1)),
    "ScaleANDLayoutPtn": (1, 1, (0, 2, 1, 3)),
    "ScaleADNLayoutPtn": (1, 2, (2, 0, 1, 3)),
    "ScaleBNDLayoutPtn": (2, 1, (0, 2, 1, 3)),
    "ScaleBDNLayoutPtn": (1, 1, (2, 0, 1, 3)),
}
LAYOUTS = [((4, 3), (1, 10)), (((2, 3), (4, 2)), ((1, 16), (2, 50))), ((2, (3, (2, 2))), (0, (7, (1, 30))))]


def spelt(tree):
    return f"MakeShape({', '.join(map(spelt, tree))})" if isinstance(tree, tuple) else str(tree)


SOURCE = r"""
#include "tensor_api/tensor.h"
using namespace AscendC::Te;

template <typename Left, typename Right>
constexpr bool same = std::is_same_v<std::decay_t<Left>, std::decay_t<Right>>;

constexpr auto cube = MakeLayout(MakeShape(10, 20, 30));
static_assert(cube.Stride() == MakeStride(600, 30, 1) && GetShape<2, 0>(cube) == MakeShape(30, 10));
static_assert(Select<0, 2>(cube)(MakeCoord(2, 3)) == 1203 && Capacity<1, 2>(cube) == 600 && Coshape<1>(cube) == 571);
constexpr auto nested = MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(8, 3)));
static_assert(nested.Stride() == MakeStride(MakeStride(1, 16), MakeStride(2, 64)) && nested.depth == 4);
static_assert(Get<1>(nested).Shape() == MakeShape(8, 3) && nested.Get<1, 0, 1>() == 16);
static_assert(Size<0, 1>(nested) == 4 && Rank<1>(nested) == 2 && Rank<1, 0>(nested) == 1);
static_assert(MakeFrameLayout<NC1HWC0LayoutPtn>(1, 2, 3, 4, 16)(MakeCoord(0, 1, 2, 3, 4)) == 372);
static_assert(same<decltype(MakeFrameLayout<NZLayoutPtn, half>(_24{}, _32{}).Capacity()), _1024>);

constexpr auto thin = MakeLayout(MakeShape(_1{}, _4{}, MakeShape(1, 5)), MakeStride(7, 5, MakeStride(9, 1)));
static_assert(Squeeze<0, 1>(thin).Stride() == MakeStride(5, MakeStride(9, 1)));
static_assert(Squeeze(thin, MakeCoord(_1{}, _, MakeCoord(_1{}, _))).Shape() == MakeShape(4, 5));
constexpr auto single = Squeeze<0>(MakeFrameLayout<ZNLayoutPtn, float>(1, 16, 32));
static_assert(single.Stride() == MakeFrameLayout<ZNLayoutPtn, float>(16, 32).Stride());
static_assert(same<GetLayoutPattern<decltype(single)>, ZNLayoutPtn>);

template <typename Pattern, typename Trait = AscendC::Std::ignore_t>
constexpr bool isRecognised() {
    constexpr auto one = MakeFrameLayout<Pattern, Trait>(64, 32);
    constexpr auto batch = MakeFrameLayout<Pattern, Trait>(3, 64, 32);
    using Bare = decltype(MakeLayout(batch.Shape(), batch.Stride()));
    return same<GetLayoutPattern<decltype(MakeLayout(one.Shape(), one.Stride()))>, Pattern> &&
           same<GetLayoutPattern<Bare>, Pattern> &&
           GetLayoutTrait<Bare>::C0_ELEMENT == GetLayoutTrait<decltype(one)>::C0_ELEMENT;
}
static_assert(isRecognised<NDLayoutPtn>() && isRecognised<DNLayoutPtn>() && isRecognised<NDExtLayoutPtn>());
static_assert(isRecognised<DNExtLayoutPtn>() && isRecognised<NZLayoutPtn, float>() && isRecognised<ZNLayoutPtn>());
static_assert(isRecognised<ZZLayoutPtn, _2>() && isRecognised<NNLayoutPtn>() && isRecognised<ZNLayoutPtn, int8_t>());
static_assert(isRecognised<ScaleADNLayoutPtn>() && isRecognised<ScaleBNDLayoutPtn>());
static_assert(same<GetLayoutPattern<decltype(cube)>, AscendC::Std::ignore_t>);

template <typename LayoutType>
__aicore__ void ofSecond(__gm__ int32_t*& out, LayoutType layout) {
    int32_t indices[ROWS * COLUMNS];
    for (int at = 0; at < ROWS * COLUMNS; ++at)
        indices[at] = layout(MakeCoord(1, MakeCoord(at / COLUMNS, at % COLUMNS)));
    memcpy(out, indices, sizeof indices), out += ROWS * COLUMNS;
}

__global__ __vector__ void frames(__gm__ int32_t* out) { FRAMES }

template <typename LayoutType>
__aicore__ void describe(__gm__ int32_t* out, LayoutType layout) {
    *out++ = Size(layout), *out++ = Cosize(layout), *out++ = Rank(layout);
    for (int at = 0; at < Size(layout); ++at) out[at] = layout(at);
}

__global__ __vector__ void general(__gm__ int32_t* out) { LAYOUTS }

__global__ __vector__ void parts(__gm__ int32_t* x, __gm__ int32_t* y) {
    auto whole = MakeTensor(MakeMemPtr(x), MakeFrameLayout<NDExtLayoutPtn>(2, 6, 8));
    auto second = Squeeze<0>(whole.Slice(MakeCoord(1, MakeCoord(0, 0)), MakeShape(1, MakeShape(6, 8))));
    auto corner = Slice(second, MakeCoord(3, 6), MakeShape(2, 100));
    auto flat = MakeTensor(MakeMemPtr<Location::GM, int32_t>(uint64_t(y)), MakeShape(4, 4), MakeStride(4, 1));
    static_assert(same<GetMemLocation<decltype(flat)>, Location::GM>);
    for (int at = 0; at < corner.Size(); ++at) flat(2, 1)[MakeCoord(at % 2, at / 2)] = corner[at];
    y[0] = flat(2, 1).Size();
    y[1] = flat.Slice(MakeCoord(1, 1), MakeLayout(MakeShape(2, 9))).Size();

    auto fractals = MakeTensor(MakeMemPtr<Location::L1, fp4x2_e2m1_t>(64), MakeFrameLayout<NZLayoutPtn, 64>(48, 128));
    auto tail = fractals.Slice(MakeCoord(16, 64), MakeShape(17, 500));
    y[2] = tail.Size(), y[3] = int32_t(uint64_t(tail.Data().Get()));

    __ubuf__ int32_t row[16];
    MakeMemPtr<Location::UB, int32_t>(uint64_t(row))[9] = 77;
    y[4] = ((MakeMemPtr(row) + 11) & 0xFFE0)[1];
}

__global__ __vector__ void hinted(__gm__ int32_t* x) {
    __ubuf__ int32_t row[16];
    MakeTensor(MakeMemPtr(row), MakeLayout(MakeShape(16))).SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
}
"""
PARTS = {
    "FRAMES": "".join(f"ofSecond(out, MakeFrameLayout<{frame}>(2, ROWS, COLUMNS));" for frame in FRAMES),
    "LAYOUTS": "".join(
        f"describe(out + {64 * at}, MakeLayout({spelt(shape)}, {spelt(stride)}));"
        for at, (shape, stride) in enumerate(LAYOUTS)
    ),
}
KERNELS = Kernels(
    f"#include <cstring>\nconstexpr int ROWS = {ROWS}, COLUMNS = {COLUMNS};"
    + SOURCE.replace("FRAMES", PARTS["FRAMES"]).replace("LAYOUTS", PARTS["LAYOUTS"]),
    {"frames": 1, "general": 1, "parts": 2, "hinted": 1},
)


def test_each_pattern_places_a_batch_of_matrices_as_numpy_does():
    found = np.zeros((len(FRAMES), ROWS, COLUMNS), np.int32)
    KERNELS.launch("frames", found)
    for indices, (name, (height, width, order)) in zip(found, FRAMES.items(), strict=True):
        sizes = np.array([-(-ROWS // height), height, -(-COLUMNS // width), width])
        stored = np.arange(sizes.prod()).reshape(sizes[list(order)]) + sizes.prod()
        expected = stored.transpose(np.argsort(order)).reshape(sizes[0] * height, -1)
        assert (indices == expected[:ROWS, :COLUMNS]).all(), name


@pytest.mark.parametrize("at", range(len(LAYOUTS)))
def test_nested_layouts_agree_with_tensor_layouts(at):
    found, theirs = np.zeros((len(LAYOUTS), 64), np.int32), tensor_layouts.Layout(*LAYOUTS[at])
    KERNELS.launch("general", found)
    size = tensor_layouts.size(theirs)
    expected = [size, tensor_layouts.cosize(theirs), tensor_layouts.rank(theirs), *map(theirs, range(size))]
    assert found[at, : len(expected)].tolist() == expected


def test_a_slice_starts_at_its_coordinate_and_ends_within_its_tensor():
    x, y = np.arange(96, dtype=np.int32).reshape(2, 6, 8), np.zeros((4, 4), np.int32)
    assert KERNELS.launch("parts", x, y).findings == []
    assert (y[2:, 1:3] == x[1, 3:5, 6:]).all()
    assert y.ravel()[:5].tolist() == [2 * 3, 2 * 3, 32 * 64, 64 + (48 + 16) * 32, 77]


def test_only_a_tensor_in_gm_takes_a_hint_for_l2():
    with refused("invalid-argument", "is for a tensor in GM, but this one is in UB", "SetL2CacheHint"):
        KERNELS.launch("hinted", np.zeros(1, np.int32))
