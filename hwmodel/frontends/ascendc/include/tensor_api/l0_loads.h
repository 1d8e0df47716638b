// The copies from L1 to what Mmad and the Fixpipe read.
#pragma once

#include "tensor_api/strips.h"

namespace AscendC::Te {

// The padding is on the left, the right, the top and the bottom.
template <typename T>
struct Img2ColParams {
    uint16_t mExtension = 0, kExtension = 0;
    uint8_t padList[4] = {};
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool filterSizeW = false, filterSizeH = false, transpose = false, fMatrixCtrl = false;
    T padValue{};
};

}  // namespace AscendC::Te

namespace hw::te {

inline int64_t fractalsIn(int64_t bytes) { return bytes / 512; }

// Narrow elements are transposed in squares, which may be longer than the destination's strips. Then the strips go
// one by one, and each overwrites the excess of the one before.
template <typename T>
void loadTransposed(const Strips& to, const Strips& of) {
    const T* source = reinterpret_cast<T*>(of.start);
    Columns columns{0, 0, of.length / 16, to.length / to.width, fractalsIn(of.pitch), fractalsIn(to.pitch)};
    if (sizeof(T) == 1) columns.height = to.across() / 16, columns.count = of.count;
    if (sizeof(T) > 1 || of.across() == to.length) return loadColumns("Copy", to.start, source, columns, true);
    columns.height = to.width / 16;
    HW_FOR(int64_t at = 0, at < to.count, ++at) {
        columns.firstRow = at * columns.height;
        loadColumns("Copy", to.start + at * to.pitch, source, columns, true);
    }
}

// The sizes are the destination's.
template <Space space, typename Pattern, typename Dst, typename Src>
void toOperand(const Dst& dst, const Src& src) {
    using T = ElementOf<Src>;
    checkAlike<Dst, Src, true>();
    static_assert(isIn<Dst, Pattern> && isIn<Src, NZLayoutPtn, ZNLayoutPtn>,
                  "Copy fills L0A in NZ and L0B in ZN, from NZ or ZN");
    const Strips to = targetIn(space, dst), of = sourceIn(Space::L1, src);
    expectFractals(to, of);
    if constexpr (isIn<Src, Pattern>) {
        require(to.batches == 1 || (to.batchesFollowOn() && of.batchPitch == to.count * of.pitch),
                "to keep their pattern, a batch's matrices must follow on");
        const Columns columns{0, 0, to.length / 16, to.batches * to.count, fractalsIn(of.pitch), fractalsIn(to.pitch)};
        loadColumns("Copy", to.start, reinterpret_cast<T*>(of.start), columns, false);
    } else {
        HW_FOR(int64_t at = 0, at < to.batches, ++at) loadTransposed<T>(to.matrix(at), of.matrix(at));
    }
}

// Img2ColParams of any type.
struct Unfolding {
    Window window{};
    Image padding{};
    int64_t padCode = 0;
    const char* dtype = nullptr;

    constexpr Unfolding() = default;
    template <typename T>
    Unfolding(const Img2ColParams<T>& given)
        : window{given.kExtension,
                 given.mExtension,
                 0,
                 0,
                 given.strideW,
                 given.strideH,
                 given.filterW,
                 given.filterH,
                 given.dilationFilterW,
                 given.dilationFilterH,
                 given.filterSizeW,
                 given.filterSizeH,
                 given.transpose,
                 given.fMatrixCtrl,
                 0},
          padding{0, 0, given.padList[0], given.padList[1], given.padList[2], given.padList[3]},
          padCode(codeOf(given.padValue)),
          dtype(hw::dtype<T>()) {}
};

template <typename Dst, typename Src>
void unfold(Unfolding how, const Dst& dst, const Src& src) {
    using T = ElementOf<Src>;
    checkAlike<Dst, Src, false>();
    static_assert(isIn<Dst, NZLayoutPtn>, "Copy unfolds an image into NZ");
    const Strips to = targetIn(Space::L0A, dst), of = sourceIn(Space::L1, src);
    require(how.dtype, "this Copy unfolds an image: pass atom.with(Img2ColParams<T>)");
    require(!how.window.isRight, "Copy takes only fMatrixCtrl = false");
    require(!how.padCode || startsWith(how.dtype, of.dtype), "padValue is of {}, but the image is of {}", how.dtype,
            of.dtype);
    require(of.batchPitch == of.bytes() && (of.count == 1 || of.pitch == of.batches * of.batchPitch),
            "Copy unfolds an image with no gaps, not a slice of its rows or columns");
    how.padding.height = of.batches, how.padding.width = of.length, how.window.channels = of.across();
    ImageRepeat once;
    once.targetStride = Std::ceil_division(how.window.m, 16);
    setImage(false, how.padding), setImagePad(false, how.padCode), setImageRepeat(false, once);
    loadImage("Copy", reinterpret_cast<T*>(to.start), reinterpret_cast<T*>(of.start), how.window);
}

template <Space space, typename Where, typename Pattern, typename Dst, typename Src>
void toScales(const Dst& dst, const Src& src) {
    checkAlike<Dst, Src, true>();
    static_assert(std::is_same_v<typename Dst::iterator::ptrPattern, Where> && areBothIn<Dst, Src, Pattern> &&
                      std::is_same_v<ElementOf<Src>, fp8_e8m0_t>,
                  "scales are of fp8_e8m0_t, and go in ZZ to Location::L0ScaleA or in NN to Location::L0ScaleB");
    const Strips to = stripsAt(dst.Data().Get(), dst, theTarget), of = sourceIn(Space::L1, src);
    if (!to.isPacked()) notAsDocumented("Copy packs the scales in L0, whatever the stride of their layout");
    const Columns columns{0, 0, to.bytes() / 32, to.count, of.pitch / 32, to.bytes() / 32};
    HW_FOR(int64_t at = 0, at < to.batches, ++at)
    loadScales("Copy", space, reinterpret_cast<uint64_t>(to.matrix(at).start), of.matrix(at).start, columns);
}

// Each matrix of a batch goes as one row. The table holds 32 bits for each element, and is filled in pairs of blocks.
template <typename Dst, typename Src>
void toBiasTable(const Dst& dst, const Src& src) {
    using T = ElementOf<Src>;
    static_assert(areBothIn<Dst, Src, NDLayoutPtn, NDExtLayoutPtn> && hasBatch<Dst> == hasBatch<Src>,
                  "a bias goes from ND to ND, with a batch axis on both sides or on neither");
    static_assert(Std::is_one_of_v<T, half, bfloat16_t, float, int32_t> &&
                      std::is_same_v<ElementOf<Dst>, std::conditional_t<std::is_integral_v<T>, int32_t, float>>,
                  "the BiasTable takes int32_t as it is, and half, bfloat16_t and float as float");
    Strips to = targetIn(Space::BIAS_TABLE, dst), of = sourceIn(Space::L1, src);
    if constexpr (hasBatch<Src>) {
        require(of.isPacked(), "in a batch of biases, each matrix's rows must follow on");
        of.length *= of.count, of.count = of.batches, of.pitch = of.batchPitch, to.pitch = to.batchPitch;
    }
    const int64_t padded = Std::ceil_align(of.length, 16), length = padded * sizeof(T) / 32;
    int64_t sourceGap = 0, targetGap = 0;
    if (of.count > 1) {
        sourceGap = (of.pitch - of.bytes()) / 32, targetGap = Std::ceil_align((to.pitch - 4 * of.length) / 32, 2);
        if (32 * (length + sourceGap) != of.pitch || 4 * padded + 32 * targetGap != to.pitch)
            fail("misaligned", "this Copy would misplace rows of {} biases: give both tensors rows of {}", of.length,
                 padded);
    }
    loadBias("Copy", reinterpret_cast<uint64_t>(to.start), reinterpret_cast<T*>(of.start), std::is_same_v<T, half>,
             of.count, length, sourceGap, targetGap);
}

template <typename Dst, typename Src>
void toFixpipeBuffer(const Dst& dst, const Src& src) {
    checkAlike<Dst, Src, false>();
    static_assert(areBothIn<Dst, Src, NDLayoutPtn, NDExtLayoutPtn> && std::is_same_v<ElementOf<Src>, uint64_t>,
                  "the Fixpipe buffer takes uint64_t, from ND to ND");
    const Strips to = targetIn(Space::FIXPIPE, dst), of = sourceIn(Space::L1, src);
    loadFixpipeBuffer("Copy", to.start, of.start, of.count, Std::ceil_align(of.bytes(), 128) / 64,
                      wholeBlocks(of.pitch) / 32, Std::ceil_align(to.pitch, 128) / 64);
}

}  // namespace hw::te

namespace AscendC::Te {

struct CopyL12L0ATrait {};
using CopyL12L0ATraitDefault = hw::te::Default<CopyL12L0ATrait>;
struct CopyL12L0A : hw::te::Operation<true, CopyL12L0ATrait, hw::te::Unfolding> {
    template <typename Dst, typename Src>
    static void run(CopyL12L0ATrait, const Params& params, const Dst& dst, const Src& src) {
        if constexpr (hw::te::isIn<Src, NC1HWC0LayoutPtn>)
            hw::te::unfold(params, dst, src);
        else
            hw::te::toOperand<hw::Space::L0A, NZLayoutPtn>(dst, src);
    }
};
using CopyL12L0AWith = CopyL12L0A;

HW_COPY(CopyL12L0B, true, toOperand<hw::Space::L0B, ZNLayoutPtn>);
HW_COPY(CopyL12L0ScaleA, true, toScales<hw::Space::L0A, Location::L0ScaleA, ZZLayoutPtn>);
HW_COPY(CopyL12L0ScaleB, true, toScales<hw::Space::L0B, Location::L0ScaleB, NNLayoutPtn>);
HW_COPY(CopyL12BT, true, toBiasTable);
HW_COPY(CopyL12FB, true, toFixpipeBuffer);

}  // namespace AscendC::Te
