// Operations that change a register's type, or round.
#pragma once

#include "ascendc/reg/registers.h"

namespace hw::reg {

// An empty name leaves the choice to the operation.
constexpr const char* roundingName(AscendC::RoundMode mode) {
    constexpr const char* names[] = {"", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD", "HYBRID", "RINT", "TRUNC"};
    return mode == AscendC::RoundMode::UNKNOWN ? "" : names[static_cast<int>(mode)];
}

}  // namespace hw::reg

namespace AscendC::Reg {

template <typename T = DefaultType, typename U = DefaultType, const CastTrait& trait = castTrait, typename S,
          typename V>
void Cast(S& dstReg, const V& srcReg, const MaskReg& mask) {
    hw::reg::requireZeroing<trait.mrgMode>();
    constexpr bool hasLayout = trait.layoutMode != RegLayout::UNKNOWN && !hw::reg::isPair<S> && !hw::reg::isPair<V>;
    hw::send("cast_lanes", dstReg, srcReg, mask, hasLayout ? trait.layoutMode : RegLayout::ZERO,
             hw::reg::roundingName(trait.roundMode), trait.satMode);
}

template <typename T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>
void Truncate(S& dstReg, const S& srcReg, const MaskReg& mask) {
    static_assert(roundMode <= RoundMode::CAST_TRUNC, "Truncate rounds by CAST_RINT, FLOOR, CEIL, ROUND or TRUNC");
    hw::reg::requireZeroing<mode>();
    hw::send("round_to_whole", dstReg, srcReg, mask,
             hw::reg::roundingName(roundMode == RoundMode::CAST_NONE ? RoundMode::CAST_RINT : roundMode));
}

template <typename T0 = DefaultType, typename T1 = DefaultType, typename T2, RegLayout layout = RegLayout::ZERO,
          typename T3, typename T4>
void MulsCast(T3& dstReg, const T4& srcReg, T2 scalarValue, const MaskReg& mask) {
    static_assert(layout == RegLayout::ZERO || layout == RegLayout::ONE, "MulsCast has the layouts ZERO and ONE");
    hw::send("multiply_and_cast", dstReg, srcReg, static_cast<float>(scalarValue), mask, layout);
}

template <typename T = DefaultType, typename U = DefaultType, RegLayout layout = RegLayout::ZERO,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>
void ExpSub(S& dstReg, const V& srcReg0, const V& srcReg1, const MaskReg& mask) {
    static_assert(layout == RegLayout::ZERO || layout == RegLayout::ONE, "ExpSub has the layouts ZERO and ONE");
    hw::reg::requireZeroing<mode>();
    hw::send("exp_of_difference", dstReg, srcReg0, srcReg1, mask, layout);
}

}  // namespace AscendC::Reg
