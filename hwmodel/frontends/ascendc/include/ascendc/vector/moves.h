// Copying within UB through registers, and interleaving.
#pragma once

#include "ascendc/vector/sweep.h"

namespace AscendC::HwVector {

template <typename Cover, typename T>
void copy(const Cover& cover, Operand<T> target, Operand<T> source) {
    using Bits = Unsigned<sizeof(T)>;
    Sweep<Cover, Bits> sweep(cover);
    typename Sweep<Cover, Bits>::template Register<Bits> held;
    sweep.each([&] {
        if (std::is_same_v<Cover, Repeats>) storesBeforeLoads();
        sweep.load(held, source.template viewed<Bits>());
        sweep.store(target.template viewed<Bits>(), held);
    });
}

template <typename T>
using Whole = typename Sweep<Count, T>::template Register<T>;

inline uint32_t halfOf(const char* name, int32_t count) {
    if (Count(count).count % 2) fail("invalid-argument", "the count of {} is {}, but must be even", name, count);
    return count / 2;
}

template <typename T>
bool startsBlock(T* address) {
    return reinterpret_cast<uintptr_t>(address) % 32 == 0;
}

// `pairs` elements of each source, in turn. The sources may start anywhere if they are not `aligned`.
template <typename T>
void weave(T* target, T* first, T* second, uint32_t pairs, bool aligned) {
    constexpr uint32_t lanes = Sweep<Count, T>::lanes;
    Whole<T> sources[2], results[2];
    uint32_t left = 2 * pairs;
    HW_FOR(uint32_t at = 0, at < pairs, at += lanes) {
        for (int which = 0; which < 2; ++which) {
            T* next = (which ? second : first) + at;
            aligned ? Reg::LoadAlign(sources[which], next) : Reg::Load(sources[which], next);
        }
        Reg::Interleave(results[0], results[1], sources[0], sources[1]);
        for (int which = 0; which < 2; ++which) {
            Reg::MaskReg mask = Reg::UpdateMask<Unsigned<256 / lanes>>(left);
            Reg::StoreAlign(target + 2 * at + which * lanes, results[which], mask);
        }
    }
}

// The reverse. Here it is the targets that may start anywhere.
template <typename T>
void unweave(T* evens, T* odds, T* source, uint32_t pairs, bool aligned) {
    constexpr uint32_t lanes = Sweep<Count, T>::lanes;
    Whole<T> sources[2], results[2];
    Sweep<Count, T> sweep(pairs);
    sweep.each([&] {
        const uint32_t at = sweep.pass * lanes, count = pairs - at < lanes ? pairs - at : lanes;
        for (int which = 0; which < 2; ++which) Reg::LoadAlign(sources[which], source + 2 * at + which * lanes);
        Reg::DeInterleave(results[0], results[1], sources[0], sources[1]);
        for (int which = 0; which < 2; ++which) {
            T* next = (which ? odds : evens) + at;
            aligned ? Reg::StoreAlign(next, results[which], sweep.mask) : Reg::Store(next, results[which], count);
        }
    });
}

template <typename T>
auto* codes(const LocalTensor<T>& tensor) {
    return reinterpret_cast<Unsigned<sizeof(Lane<T>)>*>(start(tensor));
}

}  // namespace AscendC::HwVector

namespace AscendC {

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    using namespace HwVector;
    const Count cover(count);
    VectorFunction function("Copy");
    copy(cover, operand(dst), operand(src));
}

// In counter mode, unlike the other operations, each of the repeats has that many elements.
template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, HwVector::Mask mask, uint8_t repeatTime,
          const CopyRepeatParams& repeatParams) {
    using namespace HwVector;
    Repeats cover = HW_REPEATS(Lane<T>);
    const auto target = operand(dst, repeatParams.dstStride, repeatParams.dstRepeatSize);
    const auto source = operand(src, repeatParams.srcStride, repeatParams.srcRepeatSize);
    VectorFunction function("Copy");
    if (!cover.counts()) return copy(cover, target, source);
    HW_FOR(uint32_t repeat = 0, repeat < repeatTime, ++repeat) {
        auto row = [&](Operand<Lane<T>> all) -> Operand<Lane<T>> {
            return {plusBytes(all.address, 32 * repeat * all.repeatStride), all.blockStride, 8 * all.blockStride};
        };
        copy(cover, row(target), row(source));
        cover.kind = Repeats::COUNTER;  // the count is read once
    }
}

template <typename T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int32_t count) {
    using namespace HwVector;
    const uint32_t pairs = halfOf("Interleave", count);
    VectorFunction function("Interleave");
    weave(codes(dst0), codes(src0), codes(src1), pairs, true);
    weave(codes(dst1), codes(src0) + pairs, codes(src1) + pairs, pairs, startsBlock(codes(src0) + pairs));
}

template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                  const LocalTensor<T>& src1, int32_t count) {
    using namespace HwVector;
    const uint32_t pairs = halfOf("DeInterleave", count);
    VectorFunction function("DeInterleave");
    unweave(codes(dst0), codes(dst1), codes(src0), pairs, true);
    unweave(codes(dst0) + pairs, codes(dst1) + pairs, codes(src1), pairs, startsBlock(codes(dst0) + pairs));
}

template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src, int32_t srcCount) {
    using namespace HwVector;
    const uint32_t pairs = halfOf("DeInterleave", srcCount);
    VectorFunction function("DeInterleave");
    unweave(codes(dst0), codes(dst1), codes(src), pairs, true);
}

}  // namespace AscendC
