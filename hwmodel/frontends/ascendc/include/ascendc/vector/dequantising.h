// Scaling conversions: from int32_t to half, and from int16_t to one half of each block of bytes.
#pragma once

#include "ascendc/vector/casts.h"

namespace AscendC::HwVector {

// A word of `Scales::toBytes` has a float in its low half, then five unused bits, the offset and the sign.
inline constexpr uint32_t scaleBits = 0xFFFFE000, offsetBits = 0x1FF, offsetAt = 37, signAt = 46;

inline uint64_t scalingWord(float scale, int16_t offset, bool isSigned) {
    return __builtin_bit_cast(uint32_t, scale) | uint64_t(offset & offsetBits) << offsetAt |
           uint64_t{isSigned} << signAt;
}

template <typename T>
void keepBits(Reg::RegTensor<T>& result, Reg::RegTensor<T>& source, T bits, Reg::MaskReg& mask) {
    Reg::RegTensor<T> kept;
    Reg::Duplicate(kept, bits);
    Reg::And(result, source, kept, mask);
}

// Lane i takes piece `piece` of word i % 16.
template <typename T>
void fromWords(Reg::RegTensor<T>& result, uint64_t address, T piece, Reg::MaskReg& all) {
    Reg::RegTensor<T> index;
    Reg::Arange(as<std::make_signed_t<T>>(index), 0);
    keepBits<T>(index, index, 15, all);
    Reg::Muls(index, index, T(8 / sizeof(T)), all);
    Reg::Adds(index, index, piece, all);
    Reg::Gather(result, reinterpret_cast<T*>(address), index, all);
}

// The order that puts the even bytes of each block before its odd ones.
inline void evenBytesFirst(Reg::RegTensor<uint8_t>& order, Reg::MaskReg& all) {
    Reg::RegTensor<uint8_t> place, part;
    Reg::Arange(as<int8_t>(place), 0);
    keepBits<uint8_t>(order, place, 0xE0, all);
    keepBits<uint8_t>(part, place, 0x0F, all);
    Reg::ShiftLefts(part, part, int16_t{1}, all);
    Reg::Or(order, order, part, all);
    keepBits<uint8_t>(part, place, 0x10, all);
    Reg::ShiftRights(part, part, int16_t{4}, all);
    Reg::Or(order, order, part, all);
}

template <Reg::HighLowPart part>
void scaleHalf(Reg::RegTensor<int16_t>& result, Reg::RegTensor<int16_t>& source, Reg::RegTensor<float>& scale,
               Reg::MaskReg& all) {
    Reg::RegTensor<float> value;
    Reg::UnPack<uint32_t, uint16_t, part>(as<uint32_t>(result), as<uint16_t>(source));
    convert<float, int16_t>(all, value, result);
    Reg::Mul(value, value, scale, all);
    convert<int16_t, float, RoundMode::CAST_RINT>(all, result, value);
    Reg::Pack<uint16_t, uint32_t, part>(as<uint16_t>(result), as<uint32_t>(result));
}

template <bool perLane, bool upper, typename Cover>
void toBytes(const char* name, const Cover& cover, Operand<uint8_t> target, Operand<int16_t> source) {
    using Reg::HighLowPart;
    constexpr Reg::RegLayout layout = upper ? Reg::RegLayout::ONE : Reg::RegLayout::ZERO;
    const uint64_t word = own<Scales>().toBytes;
    VectorFunction function(name);
    Reg::MaskReg all = Reg::CreateMask<uint8_t>(), lower = Reg::CreateMask<int16_t, Reg::MaskPattern::H>(), isSigned,
                 kept;
    Reg::RegTensor<float> scale;
    Reg::RegTensor<int16_t> offset, held, low, high;
    Reg::RegTensor<uint8_t> order, bytes, signedBytes;
    if constexpr (perLane) {
        fromWords<uint32_t>(as<uint32_t>(scale), word, 0, all);
        keepBits(as<uint32_t>(scale), as<uint32_t>(scale), scaleBits, all);
        fromWords<uint16_t>(as<uint16_t>(offset), word, 2, all);
        keepBits<int16_t>(held, offset, 1 << (signAt - 32), all);
        Reg::Compares<int16_t, CMPMODE::NE>(isSigned, held, 0, all);
        Reg::ShiftRights(offset, offset, int16_t{offsetAt - 32}, all);
        keepBits<int16_t>(offset, offset, offsetBits, all);
    } else {
        Reg::Duplicate(as<uint32_t>(scale), uint32_t(word & scaleBits));
        Reg::Duplicate(offset, int16_t(word >> offsetAt & offsetBits));
    }
    evenBytesFirst(order, all);
    Sweep<Cover, int16_t> sweep(cover);
    sweep.each([&] {
        Reg::MaskReg& mask = sweep.mask;
        sweep.load(held, source);
        scaleHalf<HighLowPart::LOWEST>(low, held, scale, all);
        scaleHalf<HighLowPart::HIGHEST>(high, held, scale, all);
        Reg::Select(held, low, high, lower);
        Reg::Maxs(held, held, int16_t{-256}, mask);
        Reg::Mins(held, held, int16_t{255}, mask);
        Reg::Add(held, held, offset, mask);
        if (perLane || word >> signAt & 1) {
            convert<half, int16_t, RoundMode::CAST_RINT>(mask, as<half>(low), held);
            Reg::Cast<int8_t, half, casting<RoundMode::CAST_RINT, Reg::SatMode::SAT, layout>>(
                as<int8_t>(perLane ? signedBytes : bytes), as<half>(low), mask);
        }
        if (perLane || !(word >> signAt & 1)) {
            Reg::Cast<uint8_t, int16_t, casting<RoundMode::CAST_NONE, Reg::SatMode::SAT, layout>>(bytes, held, mask);
        }
        if (perLane) Reg::Select(as<int16_t>(bytes), as<int16_t>(signedBytes), as<int16_t>(bytes), isSigned);
        Reg::Gather(bytes, bytes, order);
        uint8_t* place = plusBytes(target.address, sweep.pass * 32 * target.repeatStride);
        if constexpr (std::is_same_v<Cover, Count>) {
            Reg::StoreAlign(place, bytes, all);
        } else {
            Reg::Duplicate(low, int16_t(upper ? 0x100 : 1), mask);
            Reg::Gather(as<uint8_t>(low), as<uint8_t>(low), order);
            Reg::Compares<uint8_t, CMPMODE::EQ>(kept, as<uint8_t>(low), 1, all);
            Reg::StoreAlign<uint8_t, Reg::DataCopyMode::DATA_BLOCK_COPY>(place, bytes, target.blockStride, kept);
        }
    });
}

template <bool perLane, bool upper, typename Cover, typename T, typename U>
void castScaled(const char* name, const Cover& cover, Operand<T> target, Operand<U> source) {
    if constexpr (std::is_same_v<T, half> && std::is_same_v<U, int32_t>) {
        cast(name, cover, RoundMode::CAST_NONE, target, source);
    } else {
        static_assert(isOneOf<T, int8_t, uint8_t> && std::is_same_v<U, int16_t>,
                      "CastDequant takes int16_t to int8_t or uint8_t, or int32_t to half");
        toBytes<perLane, upper>(name, cover, target.template viewed<uint8_t>(), source.template viewed<int16_t>());
    }
}

}  // namespace AscendC::HwVector

namespace AscendC {

constexpr uint8_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
    float vdeqScale[16] = {};
    int16_t vdeqOffset[16] = {};
    bool vdeqSignMode[16] = {};

    VdeqInfo() {}
    VdeqInfo(const float* scales, const int16_t* offsets, const bool* signs) {
        for (int at = 0; at < 16; ++at)
            vdeqScale[at] = scales[at], vdeqOffset[at] = offsets[at], vdeqSignMode[at] = signs[at];
    }
};

inline void SetDeqScale(half scale) { hw::own<HwVector::Scales>().toHalf = scale; }

inline void SetDeqScale(float scale, int16_t offset, bool signMode) {
    hw::own<HwVector::Scales>().toBytes = HwVector::scalingWord(scale, offset, signMode);
}

template <typename T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& vdeqInfo) {
    using namespace HwVector;
    static_assert(sizeof(Lane<T>) == 8, "SetDeqScale needs a tensor of uint64_t");
    HW_FOR(int at = 0, at < 16, ++at) {
        vdeq.SetValue(at, scalingWord(vdeqInfo.vdeqScale[at], vdeqInfo.vdeqOffset[at], vdeqInfo.vdeqSignMode[at]));
    }
    handOver(PIPE_S, PIPE_V);
    own<Scales>().toBytes = reinterpret_cast<uintptr_t>(start(vdeq));
}

#define HW_DEQUANT(Name)                                                                                     \
    template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                           \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {                        \
        using namespace HwVector;                                                                            \
        castScaled<isVecDeq, halfBlock>(#Name, Count(count), operand(dst), operand(src));                    \
    }                                                                                                        \
    template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>    \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, HwVector::Mask mask, uint8_t repeatTime, \
              const UnaryRepeatParams& repeatParams) {                                                       \
        using namespace HwVector;                                                                            \
        castScaled<isVecDeq, halfBlock>(#Name, HW_REPEATS(Lane<U>), HW_STRIDED(dst), HW_STRIDED(src));       \
    }

HW_DEQUANT(CastDequant)
HW_DEQUANT(CastDeq)
#undef HW_DEQUANT

}  // namespace AscendC
