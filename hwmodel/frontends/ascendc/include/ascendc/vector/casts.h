// Conversions between types.
#pragma once

#include "ascendc/vector/sweep.h"

namespace AscendC::HwVector {

// What SetDeqScale last set.
struct Scales {
    half toHalf;
    uint64_t toBytes;  // a scale, an offset and a sign, or the address of sixteen such words
};

template <RoundMode mode, Reg::SatMode saturation = Reg::SatMode::SAT, Reg::RegLayout layout = Reg::RegLayout::ZERO>
inline constexpr Reg::CastTrait casting{layout, saturation, Reg::MaskMergeMode::ZEROING, mode};

template <typename T, typename U, RoundMode mode = RoundMode::CAST_NONE, typename Result, typename Source>
void convert(Reg::MaskReg& mask, Result& result, Source& source) {
    Reg::Cast<T, U, casting<mode>>(result, source, mask);
}

// From int32_t to half, by the scale. The chip scales down by 2^17 first, and up again afterwards.
template <bool relu = false>
void dequantise(Reg::MaskReg& mask, Reg::RegTensor<half>& result, Reg::RegTensor<int32_t>& source) {
    constexpr float shift = 1 << 17;
    constexpr Reg::SatMode saturation = relu ? Reg::SatMode::SAT : Reg::SatMode::NO_SAT;
    Reg::RegTensor<float> value;
    convert<float, int32_t, RoundMode::CAST_RINT>(mask, value, source);
    Reg::Muls(value, value, 1 / shift, mask);
    Reg::Muls(value, value, float(own<Scales>().toHalf), mask);
    Reg::Muls(value, value, shift, mask);
    if constexpr (relu) Reg::Maxs(value, value, 0.0f, mask);
    Reg::Cast<half, float, casting<RoundMode::CAST_RINT, saturation>>(result, value, mask);
}

template <typename T>
inline constexpr bool isInteger = std::is_integral_v<T> || std::is_same_v<T, int4x2_t>;

// For these, CAST_NONE means CAST_RINT.
template <typename T, typename U>
inline constexpr bool roundsAnyway = (std::is_same_v<U, half> && isOneOf<T, int8_t, uint8_t, int4x2_t>) ||
                                     (std::is_same_v<T, half> && isOneOf<U, float, int16_t>) ||
                                     (std::is_same_v<T, float> && std::is_same_v<U, int32_t>);

template <typename T, typename U, typename Result, typename Source>
void convertBy(RoundMode mode, Reg::MaskReg& mask, Result& result, Source& source) {
    constexpr bool exact = isInteger<T> ? isInteger<U> : bitsOf < T >> bitsOf<U>;
    if (mode == RoundMode::CAST_NONE && roundsAnyway<T, U>) mode = RoundMode::CAST_RINT;
    if (exact != (mode == RoundMode::CAST_NONE)) {
        fail("invalid-argument", "Cast from {} to {} needs {} RoundMode::CAST_NONE", dtype<U>(), dtype<T>(),
             exact ? "the mode" : "another mode than");
    }
#define HW_MODE(MODE)                                                                   \
    case RoundMode::MODE:                                                               \
        if constexpr (std::is_same_v<T, U> && RoundMode::MODE <= RoundMode::CAST_TRUNC) \
            return Reg::Truncate<T, RoundMode::MODE>(result, source, mask);             \
        else                                                                            \
            return convert<T, U, RoundMode::MODE>(mask, result, source);
    switch (mode) {
        HW_MODE(CAST_NONE)
        HW_MODE(CAST_RINT)
        HW_MODE(CAST_FLOOR)
        HW_MODE(CAST_CEIL)
        HW_MODE(CAST_ROUND)
        HW_MODE(CAST_TRUNC)
        HW_MODE(CAST_ODD)
        HW_MODE(CAST_HYBRID)
        default:
            fail("invalid-argument", "Cast has no rounding mode numbered {}", mode);
    }
#undef HW_MODE
}

template <typename Cover, typename T, typename U>
void cast(const char* name, const Cover& cover, RoundMode mode, Operand<T> target, Operand<U> source) {
    constexpr bool modelled = !isOneOf<double, T, U> && !isOneOf<complex32, T, U> && !isOneOf<complex64, T, U>;
    static_assert(modelled, "Cast to or from double and complex types is not modelled");
    if constexpr (modelled) {
        auto compute = [&](auto& mask, auto& result, auto& held) {
            if constexpr (std::is_same_v<T, half> && std::is_same_v<U, int32_t>) {
                dequantise(mask, result, held);
            } else {
                convertBy<T, U>(mode, mask, result, held);
            }
        };
        elementwise<Way::UNORDERED>(name, cover, compute, target, source);
    }
}

}  // namespace AscendC::HwVector

namespace AscendC {

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, uint32_t count) {
    using namespace HwVector;
    cast("Cast", Count(count), roundMode, operand(dst), operand(src));
}

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, HwVector::Mask mask,
          uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {
    using namespace HwVector;
    cast("Cast", HW_REPEATS(Wider<Lane<T>, Lane<U>>), roundMode, HW_STRIDED(dst), HW_STRIDED(src));
}

template <typename T, RoundMode roundMode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    using namespace HwVector;
    auto compute = [](auto& m, auto& r, auto& a) { Reg::Truncate<Lane<T>, roundMode>(r, a, m); };
    elementwise("Truncate", Count(count), compute, operand(dst), operand(src));
}

}  // namespace AscendC
