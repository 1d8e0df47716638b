// Choosing elements by bits: Select takes each from one of two sources, and GatherMask packs the chosen ones together.
#pragma once

#include "ascendc/vector/comparisons.h"

namespace AscendC {

enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V1;

}  // namespace AscendC

namespace AscendC::HwVector {

// Makes a mask of one bit in memory for each of `lanes` lanes.
template <uint32_t lanes>
void loadBits(Reg::MaskReg& result, uint8_t* bits) {
    if constexpr (lanes == 64) {
        Reg::RegTensor<uint32_t> held;
        Reg::Load(held, reinterpret_cast<uint32_t*>(bits));
        Reg::MaskGenWithRegTensor<uint32_t, 0>(result, held);
    } else {
        Reg::LoadAlign<uint8_t, lanes == 128 ? Reg::MaskDist::DIST_US : Reg::MaskDist::DIST_NORM>(result, bits);
    }
}

// Unless it `advances`, every pass uses the bits of the first.
template <typename Cover, typename T>
void select(const Cover& cover, bool advances, void* given, Operand<T> target, Source<T> first, Source<T> second) {
    using Loop = Sweep<Cover, T>;
    uint8_t* bits = static_cast<uint8_t*>(given);
    VectorFunction function("Select");
    Loop sweep(cover);
    typename Loop::template Register<T> chosen, other, result;
    Reg::MaskReg choices[2];
    auto fetch = [&] {
        uint8_t* next = bits + sweep.pass * Loop::lanes / 8;
        if constexpr (sizeof(T) != 4) {
            loadBits<Loop::lanes>(choices[0], next);
        } else if (sweep.pass % 2 == 0) {  // one load serves two passes
            loadBits<128>(choices[0], next);
            Reg::Interleave<uint16_t>(choices[0], choices[1], choices[0], choices[0]);
        }
    };
    first.beforeLoop(chosen);
    second.beforeLoop(other);
    if (!advances) fetch();
    sweep.each([&] {
        if (advances) fetch();
        first.inLoop(sweep, chosen);
        second.inLoop(sweep, other);
        Reg::Select(result, chosen, other, choices[advances && sizeof(T) == 4 && sweep.pass % 2]);
        sweep.store(target, result);
    });
}

template <const BinaryConfig& config, typename Cover, typename T, typename First, typename Second>
void selectBy(SELMODE mode, const Cover& cover, void* bits, Operand<T> target, const First& first, const Second& second,
              const BinaryRepeatParams& strides) {
    const bool hasScalar = mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
    if (!hasScalar && !(isTensor<First> && isTensor<Second>)) {
        fail("invalid-argument", "Select with a number needs SELMODE::VSEL_TENSOR_SCALAR_MODE");
    }
    const int scalar = hasScalar ? scalarIndex<config, First, Second>() : -1;
    select(cover, mode != SELMODE::VSEL_CMPMASK_SPR, bits, target,
           Source<T>(first, scalar == 0, strides.src0BlkStride, strides.src0RepStride),
           Source<T>(second, scalar == 1, strides.src1BlkStride, strides.src1RepStride));
}

// `choose` gives the mask for a register, from the numbers of its repeat and of the register within that.
template <typename T, typename Choose>
void squeezeRepeats(T* target, T* source, bool counts, uint32_t count, const GatherMaskParams& params, Choose choose) {
    static_assert(sizeof(T) < 8, "GatherMask takes elements of at most 32 bits");
    using Bits = Unsigned<sizeof(T)>;
    Reg::RegTensor<Bits> held, kept;
    Reg::UnalignRegForStore pending;
    Reg::MaskReg present, chosen;
    if (!counts) present = Reg::CreateMask<Bits>();
    Reg::ClearSpr<SpecialPurposeReg::AR>();
    auto squeeze = [&](uint32_t repeat, uint32_t within) {
        T* next = plusBytes(source, 32 * (repeat * params.src0RepeatStride + within * 8 * params.src0BlockStride));
        Reg::LoadAlign<Bits, Reg::DataCopyMode::DATA_BLOCK_COPY>(held, (Bits*)next, params.src0BlockStride, present);
        Reg::MaskReg& pattern = choose(repeat, within);
        if (counts) Reg::And(chosen, pattern, present, present);
        Reg::Squeeze<Bits, Reg::GatherMaskMode::STORE_REG>(kept, held, counts ? chosen : pattern);
        afterEarlierLoads();
        Reg::StoreUnAlign((Bits*)target, kept, pending);
    };
    HW_FOR(uint32_t repeat = 0, repeat < params.repeatTimes, ++repeat) {
        if (counts) {
            uint32_t left = count;
            HW_FOR(uint32_t within = 0, left, ++within) present = Reg::UpdateMask<Bits>(left), squeeze(repeat, within);
        } else {
            squeeze(repeat, 0);
        }
    }
    Reg::StoreUnAlignPost((Bits*)target, pending);
}

template <typename T>
uint64_t squeezedCount() {
    return hw::place().isCube ? 0 : GetSpr<SpecialPurposeReg::AR>() / sizeof(T);
}

}  // namespace AscendC::HwVector

namespace AscendC {

template <typename = BinaryDefaultType, typename = BinaryDefaultType,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename U, typename First, typename Second>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const First& src0, const Second& src1,
            SELMODE selMode, uint32_t count) {
    using namespace HwVector;
    selectBy<config>(selMode, Count(count), start(selMask), operand(dst), src0, src1, {});
}

template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename U, typename First, typename Second>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const First& src0, const Second& src1,
            SELMODE selMode, HwVector::Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
    using namespace HwVector;
    static_assert(sizeof(Lane<T>) < 8, "only the count form of Select takes 64-bit elements");
    selectBy<config>(selMode, HW_REPEATS(Lane<T>), start(selMask), HW_STRIDED(dst), src0, src1, repeatParams);
}

// The compare mask holds the bits, or with VSEL_TENSOR_TENSOR_MODE their address.
template <typename T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint8_t repeatTime,
            const BinaryRepeatParams& repeatParams) {
    using namespace HwVector;
    static_assert(selMode != SELMODE::VSEL_TENSOR_SCALAR_MODE, "Select with a scalar takes selMask and one source");
    constexpr bool advances = selMode == SELMODE::VSEL_TENSOR_TENSOR_MODE;
    const CompareMask held = own<CompareMask>();
    uint64_t* bits =
        advances ? hw::pointer<uint64_t>(hw::Space::UB, uint32_t(held.low)) : reserved<uint64_t>(Reserved::COMPARISON);
    if constexpr (!advances) {
        handOver(PIPE_V, PIPE_S);
        bits[0] = held.low, bits[1] = held.high;
        handOver(PIPE_S, PIPE_V);
    }
    select<Repeats, Lane<T>>(repeats<Lane<T>>(0, false, repeatTime), advances, bits, HW_STRIDED(dst), HW_STRIDED(src0),
                             HW_STRIDED(src1));
}

// The compare mask holds the scalar.
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, uint8_t repeatTime,
            const BinaryRepeatParams& repeatParams) {
    using namespace HwVector;
    const auto scalar = __builtin_bit_cast(Lane<T>, Unsigned<sizeof(Lane<T>)>(own<CompareMask>().low));
    Select<T, U, false>(dst, selMask, src0, scalar, SELMODE::VSEL_TENSOR_SCALAR_MODE, 0, repeatTime, repeatParams);
}

// With `reduceMode`, each repeat has `mask` elements. Without, it has one register.
template <typename T, typename U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& gatherMaskParams, uint64_t& rsvdCnt) {
    using namespace HwVector;
    constexpr uint32_t lanes = 256 / sizeof(Lane<T>);
    const Count each(reduceMode ? mask : 0);
    {
        VectorFunction function("GatherMask");
        Reg::MaskReg pattern;
        auto choose = [&](uint32_t repeat, uint32_t within) -> Reg::MaskReg& {
            const uint32_t offset = repeat * 32 * gatherMaskParams.src1RepeatStride + within * lanes / 8;
            loadBits<lanes>(pattern, reinterpret_cast<uint8_t*>(start(src1Pattern)) + offset);
            return pattern;
        };
        squeezeRepeats(start(dst), start(src0), reduceMode, each.count, gatherMaskParams, choose);
    }
    rsvdCnt = squeezedCount<Lane<T>>();
}

// Patterns 1 and 2 keep one element of every two, 3 to 6 one of every four, and 7 all.
template <typename T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern, bool reduceMode,
                uint32_t mask, const GatherMaskParams& gatherMaskParams, uint64_t& rsvdCnt) {
    using namespace HwVector;
    if (src1Pattern < 1 || src1Pattern > 7) {
        hw::fail("invalid-argument", "the pattern of GatherMask is {}, but must be 1 to 7", src1Pattern);
    }
    constexpr uint64_t nibbles[] = {0x5, 0xA, 0x1, 0x2, 0x4, 0x8, 0xF};
    const uint64_t word = nibbles[src1Pattern - 1] * (FULL_MASK / 0xF), words[] = {word, word, word, word};
    const Count each(reduceMode ? mask : 0);
    const Repeats bits = src1Pattern == 7 ? Repeats{Repeats::LEADING, 256, 0} : underBits<Lane<T>>(words, 0);
    {
        VectorFunction function("GatherMask");
        Reg::MaskReg pattern = bits.shared<Unsigned<sizeof(Lane<T>)>>();
        auto choose = [&](uint32_t, uint32_t) -> Reg::MaskReg& { return pattern; };
        squeezeRepeats(start(dst), start(src0), reduceMode, each.count, gatherMaskParams, choose);
    }
    rsvdCnt = squeezedCount<Lane<T>>();
}

}  // namespace AscendC
