// Filling a tensor with one value, with a sequence, or with a block for each element of another.
#pragma once

#include "ascendc/vector/comparisons.h"

namespace AscendC::HwVector {

template <typename Cover, typename T>
void fill(const Cover& cover, Operand<T> target, Source<T> value) {
    VectorFunction function("Duplicate");
    Sweep<Cover, T> sweep(cover);
    typename Sweep<Cover, T>::template Register<T> held;
    value.beforeLoop(held);
    sweep.each([&] { sweep.store(target, held); });
}

template <typename Cover, typename T>
void fillWithNumber(const Cover& cover, Operand<T> target, T number) {
    using Bits = Unsigned<sizeof(T)>;
    fill(cover, target.template viewed<Bits>(), Source<Bits>(__builtin_bit_cast(Bits, number), true, 0, 0));
}

template <typename Cover, typename T>
void countUp(const Cover& cover, Operand<T> target, T first) {
    using Loop = Sweep<Cover, T>;
    VectorFunction function("CreateVecIndex");
    Loop sweep(cover);
    typename Loop::template Register<T> held;
    if constexpr (sizeof(T) < 8) Reg::Arange(held, first);
    sweep.each([&] {
        if constexpr (sizeof(T) == 8) Reg::Arange(held, T(first + sweep.pass * Loop::lanes));
        sweep.store(target, held);
        if constexpr (sizeof(T) < 8) Reg::Adds(held, held, T(Loop::lanes), sweep.mask);
    });
}

}  // namespace AscendC::HwVector

namespace AscendC {

template <typename T>
void Duplicate(const LocalTensor<T>& dst, PrimT<T> scalarValue, int32_t count) {
    using namespace HwVector;
    fillWithNumber(Count(count), operand(dst), scalarValue);
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, PrimT<T> scalarValue, HwVector::Mask mask, uint8_t repeatTime,
               uint16_t dstBlockStride, uint8_t dstRepeatStride) {
    using namespace HwVector;
    fillWithNumber(HW_REPEATS(Lane<T>), operand(dst, dstBlockStride, dstRepeatStride), scalarValue);
}

// With the first element of `src`.
template <typename T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {
    using namespace HwVector;
    using Bits = Unsigned<sizeof(Lane<T>)>;
    fill(Count(count), operand(dst).template viewed<Bits>(), Source<Bits>(operand(src).template viewed<Bits>(), true));
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, PrimT<T> firstValue, uint32_t count) {
    using namespace HwVector;
    countUp(Count(count), operand(dst), firstValue);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, PrimT<T> firstValue, HwVector::Mask mask, uint8_t repeatTime,
                    uint16_t dstBlkStride, uint8_t dstRepStride) {
    using namespace HwVector;
    countUp(repeats<Lane<T>>(mask, true, repeatTime), operand(dst, dstBlkStride, dstRepStride), firstValue);
}

// Each repeat takes eight elements, and fills a block with each.
template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeatTime,
          const BrcbRepeatParams& repeatParams) {
    using namespace HwVector;
    using Bits = Unsigned<sizeof(Lane<T>)>;
    constexpr bool atOnce = sizeof(Bits) == 2 || sizeof(Bits) == 4;
    const uint32_t blockStride = repeatParams.dstBlkStride ? repeatParams.dstBlkStride : 1;
    VectorFunction function("Brcb");
    Reg::RegTensor<Bits> held;
    Reg::MaskReg mask = Reg::CreateMask < uint8_t, atOnce ? Reg::MaskPattern::ALL : Reg::MaskPattern::VL32 > ();
    HW_FOR(uint32_t repeat = 0, repeat < repeatTime, ++repeat) {
        Bits* source = reinterpret_cast<Bits*>(start(src)) + 8 * repeat;
        Bits* target = plusBytes(reinterpret_cast<Bits*>(start(dst)), 32 * repeat * repeatParams.dstRepStride);
        if constexpr (atOnce) {
            Reg::LoadAlign<Bits, sizeof(Bits) == 2 ? Reg::LoadDist::DIST_E2B_B16 : Reg::LoadDist::DIST_E2B_B32>(held,
                                                                                                                source);
            Reg::StoreAlign<Bits, Reg::DataCopyMode::DATA_BLOCK_COPY>(target, held, blockStride, mask);
        } else {
            HW_FOR(uint32_t block = 0, block < 8, ++block) {
                broadcast(held, source + block);
                Reg::StoreAlign(plusBytes(target, 32 * block * blockStride), held, mask);
            }
        }
    }
}

}  // namespace AscendC
