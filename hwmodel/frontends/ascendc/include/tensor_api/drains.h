// The copies out of L0C. The element types choose the conversion, and the destination's pattern the format.
#pragma once

#include "ascendc/cube/fixpipe.h"
#include "tensor_api/strips.h"

namespace AscendC::Te {

enum class RoundMode : uint8_t { DEFAULT, HYBRID };
enum DualDstMode : uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

struct FixpipeParams {
    uint8_t unitFlag = 0;
    bool subBlockId = false;

    constexpr FixpipeParams() = default;
    constexpr FixpipeParams(uint8_t unitFlag, bool subBlockId = false) : unitFlag(unitFlag), subBlockId(subBlockId) {}
};

}  // namespace AscendC::Te

namespace hw::te {

struct DrainTrait {
    RoundMode roundMode = RoundMode::DEFAULT;
    bool enableRelu = false, enableChannelSplit = false;

    constexpr DrainTrait() = default;
    constexpr DrainTrait(RoundMode mode, bool relu, bool splits)
        : roundMode(mode), enableRelu(relu), enableChannelSplit(splits) {}
};

}  // namespace hw::te

namespace AscendC::Te {

struct CopyL0C2GMTrait : hw::te::DrainTrait {
    using DrainTrait::DrainTrait;
};

struct CopyL0C2L1Trait : hw::te::DrainTrait {
    using DrainTrait::DrainTrait;
};

struct CopyL0C2UBTrait : hw::te::DrainTrait {
    DualDstMode dualDstCtl = DUAL_DST_DISABLE;

    constexpr CopyL0C2UBTrait() = default;
    constexpr CopyL0C2UBTrait(RoundMode mode, bool relu, bool splits, DualDstMode dualDstCtl)
        : DrainTrait(mode, relu, splits), dualDstCtl(dualDstCtl) {}
};

}  // namespace AscendC::Te

namespace hw::te {

template <typename Result, typename Sum>
constexpr QuantMode_t unscaledMode() {
    constexpr bool isCast = std::is_same_v<Sum, float> && Std::is_one_of_v<Result, half, bfloat16_t>;
    static_assert(isCast || std::is_same_v<Result, Sum>, "a Copy from L0C to this element type needs a scale");
    return !isCast ? NoQuant : std::is_same_v<Result, half> ? F322F16 : F322BF16;
}

// The mode with one scale. The next member is that with a scale for each column.
template <typename Result, typename Sum>
constexpr QuantMode_t scaledMode(RoundMode rounding) {
    constexpr bool ofFloats = std::is_same_v<Sum, float>;
    if constexpr (Std::is_one_of_v<Result, int8_t, uint8_t>)
        return ofFloats ? QF322B8_PRE : REQ8;
    else if constexpr (std::is_same_v<Result, half>)
        return ofFloats ? QF322F16_PRE : DEQF16;
    else if constexpr (std::is_same_v<Result, bfloat16_t>)
        return ofFloats ? QF322BF16_PRE : QS322BF16_PRE;
    else if constexpr (ofFloats && std::is_same_v<Result, hifloat8_t>)
        return rounding == RoundMode::HYBRID ? QF322HIF8_PRE_HYBRID : QF322HIF8_PRE;
    else if constexpr (ofFloats && Std::is_one_of_v<Result, fp8_e4m3fn_t, float>)
        return std::is_same_v<Result, float> ? QF322F32_PRE : QF322FP8_PRE;
    else
        static_assert(never<Result>, "a Copy from L0C cannot scale between these element types");
}

// An image's rows must follow on, so that its pixels are the rows of one matrix.
inline Strips asOneMatrix(Strips image, bool byRows) {
    const bool isWhole = byRows ? image.batchesFollowOn() : image.batches == 1 || image.batchPitch == image.bytes();
    require(isWhole, "a Copy from L0C takes only whole rows of an image");
    (byRows ? image.count : image.length) *= image.batches;
    return image.matrix(0);
}

template <typename Result, typename Sum>
struct Outflow {
    using Format = AscendC::CO2Layout;
    static constexpr int64_t mostScales = 512;

    Strips to, of;
    Drain how;

    void setRegisters() const {
        const bool repeats = of.batches > 1 && how.format != Format::NZ;
        setMatrices(repeats ? of.batches : 1, repeats * of.batchPitch / 64, repeats * to.batchPitch / sizeof(Result));
        if (how.format == Format::COLUMN_MAJOR) setRowStride(1);
    }

    // A batch in NZ goes as one wide matrix.
    void whole() {
        if (how.format == Format::NZ && of.batches > 1) {
            require(to.batchesFollowOn() && of.batchesFollowOn() && to.across() == of.across(),
                    "in a Copy from L0C to NZ, the matrices of both batches must be as wide, and follow on");
            how.n *= Std::min(to.batches, of.batches);
        }
        drain("Copy", reinterpret_cast<Result*>(to.start), reinterpret_cast<Sum*>(of.start), how);
    }

    // It takes the start of the Fixpipe buffer, and a long row of scales comes in pieces.
    void byColumn(const Strips& scales) const {
        if (how.format == Format::NZ && how.n > mostScales)
            notAsDocumented("with a tensor of scales, Copy misplaces the columns of NZ from {} on", mostScales);
        Drain piece = how;
        HW_FOR(int64_t first = 0, first < how.n, first += mostScales) {
            piece.n = Std::min(how.n - first, mostScales);
            const int64_t offset = how.format == Format::ROW_MAJOR ? first : first * how.dstStride;
            const int64_t count = Std::min(int64_t{piece.n}, scales.length - first);
            require((count + 15) / 16 * 16 >= piece.n, "this Copy has {} columns, but {} scales", how.n, scales.length);
            loadScales("Copy", reinterpret_cast<uint64_t*>(scales.start) + first, count);
            AscendC::PipeBarrier<PIPE_FIX>();
            drain("Copy", reinterpret_cast<Result*>(to.start) + offset,
                  reinterpret_cast<Sum*>(of.start) + first * how.srcStride, piece);
        }
    }

    void run() { setRegisters(), whole(); }

    template <typename Quant>
    void run(const Quant& quant) {
        if constexpr (IsAttrTensorV<Quant>) {
            static_assert(std::is_same_v<ElementOf<Quant>, uint64_t> && isIn<Quant, NDLayoutPtn, NDExtLayoutPtn>,
                          "a tensor of scales is a row of uint64_t in ND");
            const char* role = "the tensor of scales";
            const Strips scales = stripsAt(pointerOf(quant, Space::L1, role), quant, role);
            if (!hasBatch<Quant> && how.format != Format::NZ) return setRegisters(), byColumn(scales);
            HW_FOR(int64_t at = 0, at < of.batches, ++at) {
                const Outflow one{to.matrix(at), of.matrix(at), how};
                one.setRegisters(), one.byColumn(scales.matrix(at));
            }
        } else {
            static_assert(std::is_same_v<Quant, uint64_t>, "a scale is a uint64_t, or a tensor of them");
            AscendC::SetFixpipePreQuantFlag(quant), run();
        }
    }
};

template <Space target, typename Trait>
struct OutOfL0C : Operation<true, Trait, FixpipeParams> {
    template <typename Dst, typename Src, typename... Quant>
    static void run(const Trait& trait, const FixpipeParams& params, const Dst& dst, const Src& src,
                    const Quant&... quant) {
        using Result = ElementOf<Dst>;
        using Format = AscendC::CO2Layout;
        constexpr bool isImage = isImages<PatternOf<Dst>>, byRows = goesByRows<Dst>();
        constexpr bool inFractals = isIn<Dst, NZLayoutPtn, NC1HWC0LayoutPtn>;
        constexpr bool byColumn = (IsAttrTensorV<Quant> || ...);
        static_assert(isIn<Src, NZLayoutPtn> && (isIn<Dst, NZLayoutPtn> || (isPlain<Dst> && target != Space::L1) ||
                                                 (isImage && target == Space::GM)),
                      "a Copy from L0C goes from NZ to NZ, to ND or DN in GM or UB, or to an image in GM");
        static_assert(!isImage || sizeof...(quant) == 0 || (inFractals && !byColumn),
                      "of the images only NC1HWC0 takes a scale, and none takes a tensor of them");
        static_assert(hasBatch<Dst> == hasBatch<Src>, "either both tensors of a Copy have a batch axis, or neither");
        require(trait.roundMode == RoundMode::DEFAULT || std::is_same_v<Result, hifloat8_t>,
                "RoundMode::HYBRID is only for a result of hifloat8_t");

        const Strips of = sourceIn(Space::L0C, src), given = targetIn(target, dst);
        const Strips to = isImage ? asOneMatrix(given, byRows) : given;
        int64_t rows = byRows ? to.across() : to.length, columns = byRows ? to.length : to.across();
        if (!isImage) rows = Std::min(rows, of.length), columns = Std::min(columns, of.across());
        const int64_t width = trait.enableChannelSplit ? 8 : sizeof(Result) == 1 ? 32 : 16;
        if (columns > 16) expectWidth(of, 16, theSource);
        if (inFractals && columns > Std::min(width, to.width)) expectWidth(to, width, theTarget);

        Drain how{};
        how.m = rows, how.n = columns, how.srcStride = of.pitch / 64, how.dstStride = to.pitch / sizeof(Result);
        how.format = inFractals ? Format::NZ : byRows ? Format::ROW_MAJOR : Format::COLUMN_MAJOR;
        how.relu = trait.enableRelu, how.splitsChannels = trait.enableChannelSplit;
        how.unitFlag = params.unitFlag, how.bypassesL2 = to.bypassesL2;
        if constexpr (target == Space::UB) how.dualDst = trait.dualDstCtl, how.subBlock = params.subBlockId;
        if constexpr (sizeof...(quant) == 0)
            how.quantMode = unscaledMode<Result, ElementOf<Src>>();
        else
            how.quantMode = scaledMode<Result, ElementOf<Src>>(trait.roundMode) + byColumn;
        Outflow<Result, ElementOf<Src>>{to, of, how}.run(quant...);
    }
};

}  // namespace hw::te

namespace AscendC::Te {

#define HW_DRAIN(Name, space)                              \
    struct Name : hw::te::OutOfL0C<space, Name##Trait> {}; \
    using Name##With = Name;                               \
    using Name##TraitDefault = hw::te::Default<Name##Trait>
HW_DRAIN(CopyL0C2GM, hw::Space::GM);
HW_DRAIN(CopyL0C2UB, hw::Space::UB);
HW_DRAIN(CopyL0C2L1, hw::Space::L1);
#undef HW_DRAIN

}  // namespace AscendC::Te
