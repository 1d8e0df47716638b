// The spellings of earlier releases, which production kernels still use.
#pragma once

#include "ascendc/reg/conversions.h"
#include "ascendc/reg/reductions.h"
#include "ascendc/reg/unaligned.h"

namespace AscendC::Reg {

// An older name takes whatever its successor does: up to three types and then values as template arguments.
#define HW_FORWARD(Old, ...)                                                                           \
    auto Old(Arguments&&... arguments)->decltype(__VA_ARGS__(std::forward<Arguments>(arguments)...)) { \
        return __VA_ARGS__(std::forward<Arguments>(arguments)...);                                     \
    }
#define HW_OLDER(Old, New)                                                               \
    template <int = 0, typename... Arguments>                                            \
    HW_FORWARD(Old, New)                                                                 \
    template <typename T, auto... values, typename... Arguments>                         \
    HW_FORWARD(Old, New<T, values...>)                                                   \
    template <typename T, typename U, auto... values, typename... Arguments>             \
    HW_FORWARD(Old, New<T, U, values...>)                                                \
    template <typename T, typename U, typename S, auto... values, typename... Arguments> \
    HW_FORWARD(Old, New<T, U, S, values...>)

HW_OLDER(DataCopy, LoadAlign)
HW_OLDER(DataCopy, StoreAlign)
HW_OLDER(DataCopyUnAlignPre, LoadUnAlignPre)
HW_OLDER(DataCopyUnAlign, LoadUnAlign)
HW_OLDER(DataCopyUnAlign, StoreUnAlign)
HW_OLDER(DataCopyUnAlignPost, StoreUnAlignPost)
HW_OLDER(DataCopyGather, Gather)
HW_OLDER(DataCopyGatherB, GatherB)
HW_OLDER(DataCopyScatter, Scatter)
HW_OLDER(Copy, Move)
HW_OLDER(CompareScalar, Compares)
HW_OLDER(GatherMask, Squeeze)
HW_OLDER(PrefixSum, Unsqueeze)
HW_OLDER(Mula, MulAddDst)
HW_OLDER(FusedMulDstAdd, MulDstAdd)
HW_OLDER(FusedAbsSub, AbsSub)
HW_OLDER(FusedExpSub, ExpSub)
HW_OLDER(FusedMulsCast, MulsCast)
HW_OLDER(AddCarryOut, Add)
HW_OLDER(SubCarryOut, Sub)
HW_OLDER(AddCarryOuts, AddC)
HW_OLDER(SubCarryOuts, SubC)
HW_OLDER(MaskInterleave, Interleave)
HW_OLDER(MaskDeInterleave, DeInterleave)

#define HW_OLDER_ON_MASKS(Old, New)  \
    template <typename... Arguments> \
    HW_FORWARD(Old, New)
HW_OLDER_ON_MASKS(MaskNot, Not)
HW_OLDER_ON_MASKS(MaskAnd, And)
HW_OLDER_ON_MASKS(MaskOr, Or)
HW_OLDER_ON_MASKS(MaskXor, Xor)
HW_OLDER_ON_MASKS(MaskMov, Move)
HW_OLDER_ON_MASKS(MaskSel, Select)

template <HighLowPart part = HighLowPart::LOWEST, typename... Arguments>
HW_FORWARD(MaskPack, Pack<part>)
template <HighLowPart part = HighLowPart::LOWEST, typename... Arguments>
HW_FORWARD(MaskUnPack, UnPack<part>)

#define HW_OLDER_REDUCTION(Old, New, ...)                                                                   \
    template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename... Arguments> \
    HW_FORWARD(Old, New<__VA_ARGS__, mode>)
HW_OLDER_REDUCTION(ReduceMax, Reduce, ReduceType::MAX, T, T)
HW_OLDER_REDUCTION(ReduceMin, Reduce, ReduceType::MIN, T, T)
HW_OLDER_REDUCTION(ReduceSumWithDataBlock, ReduceDataBlock, ReduceType::SUM, T, T)
HW_OLDER_REDUCTION(ReduceMaxWithDataBlock, ReduceDataBlock, ReduceType::MAX, T, T)
HW_OLDER_REDUCTION(ReduceMinWithDataBlock, ReduceDataBlock, ReduceType::MIN, T, T)
HW_OLDER_REDUCTION(PairReduceSum, PairReduceElem, PairReduce::SUM, T)

template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename... Arguments>
HW_FORWARD(ReduceSum, Reduce<ReduceType::SUM, T, U, mode>)

#undef HW_OLDER_REDUCTION
#undef HW_OLDER_ON_MASKS
#undef HW_OLDER
#undef HW_FORWARD

}  // namespace AscendC::Reg
