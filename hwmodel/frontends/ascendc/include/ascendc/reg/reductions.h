// Reductions and counts over a register.
#pragma once

#include "ascendc/reg/arithmetic.h"

namespace hw::reg {

template <ReduceType type>
constexpr const char* reductionName() {
    static_assert(type != ReduceType::NONE, "a reduction is a SUM, a MAX or a MIN");
    return type == ReduceType::SUM ? "SUM" : type == ReduceType::MAX ? "MAX" : "MIN";
}

// Each half of the elements is reduced as one register, and then the two results are combined.
template <ReduceType type, typename U>
void reducePair(U& result, const U& source, const MaskReg& mask) {
    RegTensor<Element<U>> halves[2];
    MaskReg masks[2];
    Interleave(as<uint32_t>(halves[0]), as<uint32_t>(halves[1]), bits(source, 0), bits(source, 1));
    Interleave<uint32_t>(masks[0], masks[1], mask, mask);
    for (int at = 0; at < 2; ++at)
        send("reduce_lanes", reductionName<type>(), halves[at], halves[at], masks[at], false);
    compute<MaskMergeMode::ZEROING>("Reduce", type == ReduceType::SUM ? "ADD" : reductionName<type>(), halves[0],
                                    CreateMask<uint64_t, MaskPattern::VL1>(), halves[0], halves[1]);
    Duplicate(halves[1], 0);
    DeInterleave(bits(result, 0), bits(result, 1), as<uint32_t>(halves[0]), as<uint32_t>(halves[1]));
}

}  // namespace hw::reg

namespace AscendC::Reg {

template <ReduceType type = ReduceType::SUM, typename T = DefaultType, typename U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>
void Reduce(S& dstReg, const V& srcReg, const MaskReg& mask) {
    hw::reg::requireZeroing<mode>();
    if constexpr (hw::reg::isPair<V>) {
        hw::reg::reducePair<type>(dstReg, srcReg, mask);
    } else {
        hw::send("reduce_lanes", hw::reg::reductionName<type>(), dstReg, srcReg, mask, false);
    }
}

template <ReduceType type = ReduceType::SUM, typename T = DefaultType, typename U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>
void ReduceDataBlock(S& dstReg, const V& srcReg, const MaskReg& mask) {
    hw::reg::requireZeroing<mode>();
    hw::send("reduce_lanes", hw::reg::reductionName<type>(), dstReg, srcReg, mask, true);
}

template <ReduceType type, typename T, MaskMergeMode mode, typename U>
void ReduceDataBlock(U& dstReg, const U& srcReg, const MaskReg& mask) {
    ReduceDataBlock<type, T, T, mode>(dstReg, srcReg, mask);
}

template <PairReduce type = PairReduce::SUM, typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename U>
void PairReduceElem(U& dstReg, const U& srcReg, const MaskReg& mask) {
    hw::reg::requireZeroing<mode>();
    hw::send("sum_pairs", dstReg, srcReg, mask);
}

template <typename T = DefaultType, typename U = DefaultType, HistogramsBinType mode, HistogramsType type, typename S,
          typename V>
void Histograms(V& dstReg, const S& srcReg, const MaskReg& mask) {
    static_assert(mode <= HistogramsBinType::BIN1, "Histograms has the bins BIN0 and BIN1");
    static_assert(std::is_same_v<typename S::ActualT, uint8_t> && std::is_same_v<typename V::ActualT, uint16_t>,
                  "Histograms counts uint8_t into uint16_t");
    hw::send("count_bytes", dstReg, srcReg, mask, mode, type == HistogramsType::ACCUMULATE);
}

}  // namespace AscendC::Reg
