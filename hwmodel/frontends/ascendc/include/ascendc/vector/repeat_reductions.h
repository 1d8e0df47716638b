// Reductions within each repeat: of the whole of it, of each block, or of each pair.
#pragma once

#include "ascendc/vector/sweep.h"

namespace AscendC {

enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace AscendC::HwVector {

// With a stride of 0 each result would replace the one before, so only the last repeat runs.
template <typename U>
void skipOverwritten(Repeats& cover, Operand<U>& source, int32_t targetStride) {
    if (targetStride || cover.counts() || !cover.times) return;
    source.address = plusBytes(source.address, 32 * (cover.times - 1) * source.repeatStride);
    cover.times = 1;
}

// Each repeat gives `results` elements, and `targetStride` counts in those.
template <typename T, typename U, typename Reduce>
void reduceEach(const char* name, Repeats cover, Reduce reduce, T* target, uint32_t results, int32_t targetStride,
                Operand<U> source) {
    static_assert(sizeof(U) == 2 || sizeof(U) == 4, "reductions within a repeat take elements of 16 or 32 bits");
    skipOverwritten(cover, source, targetStride);
    VectorFunction function(name);
    Sweep<Repeats, U> sweep(cover);
    Reg::RegTensor<U> held;
    Reg::RegTensor<T> result;
    Reg::UnalignRegForStore pending;
    T* next = target;
    sweep.each([&] {
        sweep.load(held, source);
        reduce(sweep.mask, result, held);
        afterEarlierLoads();
        Reg::StoreUnAlign(next, result, pending, results);
        if (targetStride != 1) Reg::StoreUnAlignPost(next, pending, int32_t(results) * (targetStride - 1));
    });
    if (targetStride == 1 && next != target) Reg::StoreUnAlignPost(next, pending, 0);
}

// The instruction gives an extreme and then its index. An index alone is 32 bits wide.
template <ReduceType type, typename T, typename U>
void reduceRepeats(const char* name, const Repeats& cover, ReduceOrder order, T* target, int32_t targetStride,
                   Operand<U> source) {
    if (type == ReduceType::SUM) order = ReduceOrder::ORDER_ONLY_VALUE;
    const bool widens = order == ReduceOrder::ORDER_ONLY_INDEX && sizeof(T) == 2;
    const bool both = order == ReduceOrder::ORDER_VALUE_INDEX || order == ReduceOrder::ORDER_INDEX_VALUE;
    auto reduce = [&](auto& mask, auto& result, auto& held) {
        Reg::Reduce<type>(result, held, mask);
        if (order != ReduceOrder::ORDER_INDEX_VALUE && order != ReduceOrder::ORDER_ONLY_INDEX) return;
        Reg::RegTensor<T> zeros, value, index, rest;
        Reg::Duplicate(zeros, T(0), mask);
        Reg::DeInterleave(value, index, result, zeros);
        Reg::Interleave(result, rest, index, value);
        if (widens) Reg::Interleave(result, rest, result, zeros);
    };
    reduceEach(name, cover, reduce, target, both || widens ? 2 : 1, targetStride, source);
}

template <ReduceType type, typename T, typename U>
void reduceBlocks(const char* name, const Repeats& cover, T* target, int32_t targetStride, Operand<U> source) {
    auto reduce = [](auto& mask, auto& result, auto& held) { Reg::ReduceDataBlock<type>(result, held, mask); };
    reduceEach(name, cover, reduce, target, 8, targetStride, source);
}

template <ReduceType type, typename T>
void reducePairs(const char* name, Repeats cover, T* target, int32_t targetStride, Operand<T> source) {
    static_assert(type == ReduceType::SUM, "pairs can only be summed");
    skipOverwritten(cover, source, targetStride);
    VectorFunction function(name);
    Reg::MaskReg lower = Reg::CreateMask<T, Reg::MaskPattern::H>();
    Sweep<Repeats, T> sweep(cover);
    Reg::RegTensor<T> held, result;
    sweep.each([&] {
        sweep.load(held, source);
        Reg::PairReduceElem(result, held, sweep.mask);
        afterEarlierLoads();
        Reg::StoreAlign(plusBytes(target, 128 * int64_t{targetStride} * sweep.pass), result, lower);
    });
}

}  // namespace AscendC::HwVector

namespace AscendC {

#define HW_STRIDES int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride
#define HW_ORDER ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX
#define HW_OPERANDS HwVector::start(dst), dstRepStride, HwVector::operand(src, srcBlkStride, srcRepStride)
#define HW_COVER(Source) HwVector::repeats<PrimT<Source>>(mask, isSetMask, HwVector::Count(repeatTime).count)

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, HwVector::Mask mask, int32_t repeatTime,
                  HW_STRIDES, HW_ORDER) {
    HwVector::reduceRepeats<reduceType>("ReduceRepeat", HW_COVER(U), order, HW_OPERANDS);
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, HwVector::Mask mask, int32_t repeatTime,
                     HW_STRIDES) {
    HwVector::reduceBlocks<reduceType>("ReduceDataBlock", HW_COVER(U), HW_OPERANDS);
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, HwVector::Mask mask, int32_t repeatTime,
                    HW_STRIDES) {
    HwVector::reducePairs<reduceType>("ReducePairElem", HW_COVER(U), HW_OPERANDS);
}

// The older names. Those for blocks and pairs take the repeats before the mask.

#define HW_WHOLE(Name, TYPE)                                                                                 \
    template <typename T, bool isSetMask = true, typename U = T>                                             \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, HwVector::Mask mask, int32_t repeatTime, \
              HW_STRIDES, HW_ORDER) {                                                                        \
        HwVector::reduceRepeats<ReduceType::TYPE>(#Name, HW_COVER(T), order, HW_OPERANDS);                   \
    }
#define HW_PARTS(Name, reduce, TYPE)                                                                         \
    template <typename T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, HwVector::Mask mask, \
              HW_STRIDES) {                                                                                  \
        HwVector::reduce<ReduceType::TYPE>(#Name, HW_COVER(T), HW_OPERANDS);                                 \
    }

HW_WHOLE(WholeReduceSum, SUM)
HW_WHOLE(WholeReduceMax, MAX)
HW_WHOLE(WholeReduceMin, MIN)
HW_PARTS(BlockReduceSum, reduceBlocks, SUM)
HW_PARTS(BlockReduceMax, reduceBlocks, MAX)
HW_PARTS(BlockReduceMin, reduceBlocks, MIN)
HW_PARTS(PairReduceSum, reducePairs, SUM)

template <typename T, bool isSetMask = true, typename U = T>
void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                     int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride) {
    HwVector::reduceRepeats<ReduceType::SUM>("RepeatReduceSum", HW_COVER(T), {}, HW_OPERANDS);
}

#undef HW_PARTS
#undef HW_WHOLE
#undef HW_COVER
#undef HW_OPERANDS
#undef HW_ORDER
#undef HW_STRIDES

}  // namespace AscendC
