// Gathering and scattering by tensors of offsets, which count bytes.
#pragma once

#include "ascendc/vector/casts.h"
#include "ascendc/vector/moves.h"

namespace AscendC::HwVector {

// Bytes move in lanes of 16 bits, and 64-bit elements as two lanes of 32.
template <typename T>
using Moved = Unsigned<(sizeof(T) < 4 ? sizeof(T) : 4)>;
template <typename T>
using Index = Unsigned<(sizeof(T) < 4 ? 2 : 4)>;

// Turns offsets into one register of indices after another.
template <typename T, bool scatters>
class Indices {
public:
    explicit Indices(uint32_t* offsets) : offsets(offsets) {
        if constexpr (sizeof(T) < 4) lower = Reg::CreateMask<uint16_t, Reg::MaskPattern::H>();
    }

    Reg::RegTensor<Index<T>>& of(uint32_t pass) {
        uint32_t* next = offsets + pass * (sizeof(T) < 4 ? 128 : 256 / sizeof(T));
        load(first, next);
        if constexpr (sizeof(T) < 4) {
            load(second, next + 64);
            if constexpr (scatters) {
                constexpr Reg::SatMode saturation = Reg::SatMode::SAT;
                auto &low = as<uint16_t>(first), &high = as<uint16_t>(second);
                Reg::Cast<uint16_t, uint32_t, casting<RoundMode::CAST_NONE, saturation>>(low, first, all);
                Reg::Cast<uint16_t, uint32_t, casting<RoundMode::CAST_NONE, saturation, Reg::RegLayout::ONE>>(
                    high, second, all);
                Reg::DeInterleave(low, high, low, high);
            } else {
                Reg::Pack<uint16_t, uint32_t, Reg::HighLowPart::LOWEST>(as<uint16_t>(first), first);
                Reg::Pack<uint16_t, uint32_t, Reg::HighLowPart::HIGHEST>(as<uint16_t>(second), second);
            }
            Reg::Select(as<uint16_t>(first), as<uint16_t>(first), as<uint16_t>(second), lower);
        } else if constexpr (sizeof(T) == 8) {
            Reg::Muls(first, first, 2u, all);
            Reg::Adds(second, first, 1u, all);
            Reg::Interleave(first, second, first, second);
        }
        return as<Index<T>>(first);
    }

private:
    uint32_t* offsets;
    Reg::RegTensor<uint32_t> first, second;
    Reg::MaskReg all = Reg::CreateMask<uint32_t>(), lower;

    void load(Reg::RegTensor<uint32_t>& held, uint32_t* source) {
        Reg::LoadAlign(held, source);
        if constexpr (sizeof(T) > 1) Reg::ShiftRights(held, held, int16_t(__builtin_ctz(sizeof(T))), all);
    }
};

// `near` is walked in order, and `far` is where the offsets point.
template <bool scatters, typename Cover, typename T>
void moveIndexed(const Cover& cover, Operand<T> near, T* far, uint32_t baseBytes, uint32_t* offsets) {
    static_assert(sizeof(T) > 1 || std::is_same_v<Cover, Count>,
                  "only the count forms of Gather and Scatter take bytes");
    Moved<T>* base = reinterpret_cast<Moved<T>*>(far) + baseBytes / sizeof(Moved<T>);
    const Operand<Moved<T>> walked = near.template viewed<Moved<T>>();
    VectorFunction function(scatters ? "Scatter" : "Gather");
    Sweep<Cover, Moved<T>, Index<T>> sweep(cover);
    Indices<T, scatters> indices(offsets);
    Reg::RegTensor<Moved<T>> held;
    sweep.each([&] {
        auto& index = indices.of(sweep.pass);
        if constexpr (scatters) {
            sizeof(T) == 1 ? sweep.load(held, walked) : Reg::LoadAlign(held, sweep.at(walked));
            Reg::Scatter(base, held, index, sweep.mask);
        } else {
            Reg::Gather(as<Index<T>>(held), base, index, sweep.mask);
            sizeof(T) == 1 ? sweep.store(walked, held) : Reg::StoreAlign(sweep.at(walked), held, sweep.mask);
        }
    });
}

template <typename T>
Count movedLanes(uint32_t count) {
    return int64_t{Count(count).count} * (sizeof(T) / sizeof(Moved<T>));
}

}  // namespace AscendC::HwVector

namespace AscendC {

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseOffset, uint32_t count) {
    using namespace HwVector;
    moveIndexed<false>(movedLanes<Lane<T>>(count), operand(dst), start(src), srcBaseOffset, start(srcOffset));
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseOffset, HwVector::Mask mask, uint8_t repeatTime, uint16_t dstRepStride) {
    using namespace HwVector;
    const Repeats cover = repeats<Lane<T>>(mask, true, repeatTime);
    moveIndexed<false>(cover, operand(dst, 1, dstRepStride), start(src), srcBaseOffset, start(srcOffset));
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             uint32_t dstBaseAddr, uint32_t count) {
    using namespace HwVector;
    moveIndexed<true>(movedLanes<Lane<T>>(count), operand(src), start(dst), dstBaseAddr, start(dstOffset));
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             uint32_t dstBaseAddr, HwVector::Mask mask, uint8_t repeatTime, uint8_t srcRepStride) {
    using namespace HwVector;
    const Repeats cover = repeats<Lane<T>>(mask, true, repeatTime);
    moveIndexed<true>(cover, operand(src, 1, srcRepStride), start(dst), dstBaseAddr, start(dstOffset));
}

// Each repeat gathers eight blocks.
template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
             uint8_t repeatTime, const GatherRepeatParams& repeatParams) {
    using namespace HwVector;
    VectorFunction function("Gatherb");
    Sweep<Repeats, uint32_t> sweep({Repeats::LEADING, 64, repeatTime});
    Reg::RegTensor<uint32_t> index, held;
    sweep.each([&] {
        Reg::LoadAlign(index, start(offset) + 8 * sweep.pass);
        Reg::GatherB(held, reinterpret_cast<uint32_t*>(start(src)), index, sweep.mask);
        sweep.store(HW_STRIDED(dst).template viewed<uint32_t>(), held);
    });
}

// Each of `vRepeat` rows is a weighted sum of `hRepeat` gathered registers. `repeatMode` gives each block a weight.
template <typename T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1, HwVector::Mask mask,
                           uint8_t hRepeat, bool repeatMode, uint16_t dstBlkStride, uint16_t vROffset, uint8_t vRepeat,
                           const LocalTensor<uint8_t>&) {
    using namespace HwVector;
    static_assert(std::is_same_v<Lane<T>, half>, "BilinearInterpolation takes tensors of half");
    const Repeats rows =
        mask.bits ? underBits<half>(mask.bits, vRepeat) : Repeats{Repeats::LEADING, uint32_t(mask.number), vRepeat};
    VectorFunction function("BilinearInterpolation");
    Sweep<Repeats, half> sweep(rows);
    Reg::MaskReg all = Reg::CreateMask<half>();
    Reg::RegTensor<half> sum, held, weights;
    Reg::RegTensor<uint32_t> index;
    sweep.each([&] {
        Reg::Duplicate(sum, half(0), all);
        HW_FOR(uint32_t term = sweep.pass * hRepeat, term < (sweep.pass + 1) * hRepeat, ++term) {
            Reg::LoadAlign(index, start(src0Offset) + 8 * term);
            Reg::GatherB(held, start(src0), index, all);
            repeatMode ? Reg::LoadAlign<half, Reg::LoadDist::DIST_E2B_B16>(weights, start(src1) + 8 * term)
                       : broadcast(weights, start(src1) + term);
            Reg::Mul(held, held, weights, sweep.mask);
            Reg::Add(sum, held, sum, sweep.mask);
        }
        sweep.store(Operand<half>{start(dst) + sweep.pass * vROffset, dstBlkStride, 0}, sum);
    });
}

}  // namespace AscendC
