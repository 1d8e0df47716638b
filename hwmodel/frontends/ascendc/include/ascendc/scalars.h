// Arithmetic on scalars, and the limits of the element types.
#pragma once

#include "ascendc/tensors.h"

namespace AscendC {

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t num1, int32_t num2) { return num2 ? (num1 + num2 - 1) / num2 : 0; }

template <int countValue>
int64_t GetBitCount(uint64_t value) {
    return __builtin_popcountll(countValue ? value : ~value);
}

// The lowest bit that has this value, or -1.
template <int countValue>
int64_t GetSFFValue(uint64_t value) {
    return __builtin_ffsll(countValue ? value : ~value) - 1;
}

inline int64_t CountLeadingZero(uint64_t value) { return value ? __builtin_clzll(value) : 64; }
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

// With these, n / divisor is (the high half of n * magic, plus n) >> shift.
template <typename T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
    static_assert(SupportType<T, uint32_t, uint64_t>(), "GetUintDivMagicAndShift takes uint32_t or uint64_t");
    if (!divisor) hw::fail("invalid-argument", "the divisor of GetUintDivMagicAndShift is 0");
    shift = 64 - CountLeadingZero(divisor - 1);
    magic = (((__uint128_t{1} << shift) - divisor) << 8 * sizeof(T)) / divisor + 1;
}

template <typename T>
uint64_t GetScalarBitcodeValue(T value) {
    return hw::codeOf(value);
}

template <typename T, typename U>
constexpr U GetScalarBitcodeValue(T code) {
    return __builtin_bit_cast(U, code);
}

template <typename T, typename U, auto roundMode>
U Cast(T value) {
    using Mode = decltype(roundMode);
    static_assert(std::is_same_v<T, float> && SupportType<U, half, int32_t>(),
                  "a scalar Cast is from float to half or int32_t");
    if constexpr (std::is_same_v<U, half>) {
        static_assert(roundMode == Mode::CAST_ODD, "a scalar Cast to half has only CAST_ODD");
        const U nearest = value;
        const float error = __builtin_fabsf(nearest) - __builtin_fabsf(value);
        const uint16_t code = hw::codeOf(nearest);
        return error < 0 || error > 0 ? __builtin_bit_cast(U, uint16_t((code - (error > 0)) | 1)) : nearest;
    } else {
        static_assert(roundMode == Mode::CAST_ROUND || roundMode == Mode::CAST_CEIL || roundMode == Mode::CAST_FLOOR ||
                          roundMode == Mode::CAST_RINT,
                      "a scalar Cast to int32_t has CAST_ROUND, CAST_CEIL, CAST_FLOOR and CAST_RINT");
        const double whole = roundMode == Mode::CAST_ROUND   ? __builtin_round(value)
                             : roundMode == Mode::CAST_CEIL  ? __builtin_ceil(value)
                             : roundMode == Mode::CAST_FLOOR ? __builtin_floor(value)
                                                             : __builtin_rint(value);
        return whole != whole      ? 0
               : whole < INT32_MIN ? INT32_MIN
               : whole > INT32_MAX ? INT32_MAX
                                   : static_cast<int32_t>(whole);
    }
}

inline bfloat16_t Cast(const float& value) { return bfloat16_t(value); }

template <typename T, typename U = float,
          typename = std::enable_if_t<
              SupportType<T, bfloat16_t, hifloat8_t, fp8_e5m2_t, fp8_e4m3fn_t, fp4x2_e2m1_t, fp4x2_e1m2_t>()>>
constexpr U Cast(T value) {
    if constexpr (hw::isNarrowFloat<T>)
        return static_cast<float>(value);
    else
        return hw::ask<float>("decode_scalar", hw::dtype<T>(), hw::codeOf(value));
}

// The older names.
template <int countValue>
int64_t ScalarGetCountOfValue(uint64_t value) {
    return GetBitCount<countValue>(value);
}
template <int countValue>
int64_t ScalarGetSFFValue(uint64_t value) {
    return GetSFFValue<countValue>(value);
}
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
template <typename T, typename U, auto roundMode>
U ScalarCast(T value) {
    return Cast<T, U, roundMode>(value);
}
inline bfloat16_t ToBfloat16(const float& value) { return Cast(value); }
template <typename T>
constexpr float ToFloat(const T& value) {
    return Cast(value);
}

template <typename T>
class NumericLimits {
    static constexpr bool isFloat = SupportType<T, half, bfloat16_t, float>();
    static_assert(isFloat || (std::is_integral_v<T> && sizeof(T) <= 4),
                  "NumericLimits is for half, bfloat16_t, float and integers of up to 32 bits");
    using Code = std::conditional_t<sizeof(T) == 4, uint32_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>;
    static constexpr uint32_t top = 1u << (8 * sizeof(T) - 1), sign = isFloat || std::is_signed_v<T> ? top : 0;
    static constexpr uint32_t normal = sizeof(T) == 4            ? 1 << 23
                                       : std::is_same_v<T, half> ? 1 << 10
                                                                 : 1 << 7,
                              infinity = top - normal;

    static constexpr T of(uint32_t code) { return __builtin_bit_cast(T, static_cast<Code>(code)); }
    static constexpr T floatOf(uint32_t code) {
        static_assert(isFloat, "an integer type has no such limit");
        return of(code);
    }

public:
#define HW_LIMIT(Name, value)                   \
    static constexpr T Name() { return value; } \
    static void Name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Name(), count); }
    HW_LIMIT(Max, of(isFloat ? infinity - 1 : sign - 1))
    HW_LIMIT(Lowest, of(isFloat ? sign | (infinity - 1) : sign))
    HW_LIMIT(Min, of(isFloat ? normal : sign))
    HW_LIMIT(Infinity, floatOf(infinity))
    HW_LIMIT(NegativeInfinity, floatOf(sign | infinity))
    HW_LIMIT(QuietNaN, floatOf(infinity | normal >> 1))
    HW_LIMIT(SignalingNaN, floatOf(infinity | normal >> 2))
    HW_LIMIT(DeNormMin, floatOf(1))
#undef HW_LIMIT
};

}  // namespace AscendC
