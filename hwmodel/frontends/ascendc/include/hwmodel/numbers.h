// The chip's element types. The narrow floats are stored as their bits, and compute as float.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

namespace hw {

// With `Finite` there is no infinity, and only the code of all ones is NaN.
template <typename Bits, int Exponent, int Mantissa, bool Finite = false>
struct Float {
    Bits bits;

    Float() = default;
    template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
    constexpr Float(T value) : bits(encode(static_cast<double>(value))) {}
    template <typename OtherBits, int OtherExponent, int OtherMantissa, bool OtherFinite>
    constexpr explicit Float(Float<OtherBits, OtherExponent, OtherMantissa, OtherFinite> other)
        : Float(static_cast<float>(other)) {}

    static constexpr Float fromBits(int code) {
        Float number{};
        number.bits = static_cast<Bits>(code);
        return number;
    }

    constexpr operator float() const {
        const int field = (bits & magnitude) >> Mantissa, fraction = bits & ((1 << Mantissa) - 1);
        double value = (field ? fraction + (1 << Mantissa) : fraction) * power((field ? field : 1) - bias - Mantissa);
        if ((bits & magnitude) >= infinity) {
            value = (bits & magnitude) == infinity && !Finite ? __builtin_inf() : __builtin_nan("");
        }
        return static_cast<float>(bits & sign ? -value : value);
    }

    constexpr Float operator-() const { return fromBits(bits ^ sign); }
    constexpr Float operator+() const { return *this; }
    constexpr Float& operator+=(float other) { return *this = static_cast<float>(*this) + other; }
    constexpr Float& operator-=(float other) { return *this = static_cast<float>(*this) - other; }
    constexpr Float& operator*=(float other) { return *this = static_cast<float>(*this) * other; }
    constexpr Float& operator/=(float other) { return *this = static_cast<float>(*this) / other; }
    constexpr Float& operator++() { return *this += 1; }
    constexpr Float& operator--() { return *this -= 1; }
    constexpr Float operator++(int) {
        const Float before = *this;
        return ++*this, before;
    }
    constexpr Float operator--(int) {
        const Float before = *this;
        return --*this, before;
    }

private:
    friend struct std::numeric_limits<Float>;
    static constexpr int bias = (1 << (Exponent - 1)) - 1, sign = 1 << (Exponent + Mantissa), magnitude = sign - 1;
    static constexpr int infinity = Finite ? magnitude : ((1 << Exponent) - 1) << Mantissa;

    static constexpr double power(int exponent) {
        return __builtin_bit_cast(double, static_cast<uint64_t>(exponent + 1023) << 52);
    }

    // To nearest even. A carry out of the mantissa lands in the exponent by itself.
    static constexpr Bits encode(double value) {
        const uint64_t wide = __builtin_bit_cast(uint64_t, value);
        const int negative = wide >> 63 ? sign : 0, exponent = static_cast<int>(wide >> 52 & 0x7FF) - 1023;
        if (value != value) return static_cast<Bits>(negative | magnitude);
        if (exponent > bias + 1) return static_cast<Bits>(negative | infinity);
        const int field = exponent + bias > 1 ? exponent + bias : 1;
        const double steps = (negative ? -value : value) / power(field - bias - Mantissa);
        int whole = static_cast<int>(steps);
        whole += steps - whole > 0.5 || (steps - whole == 0.5 && whole % 2);
        const int code = ((field - 1) << Mantissa) + whole;
        return static_cast<Bits>(negative | (code < infinity ? code : infinity));
    }
};

template <typename T>
inline constexpr bool isNarrowFloat = false;
template <typename OtherBits, int OtherExponent, int OtherMantissa, bool OtherFinite>
inline constexpr bool isNarrowFloat<Float<OtherBits, OtherExponent, OtherMantissa, OtherFinite>> = true;

// Templates, so that an operand of another type makes it float's arithmetic rather than an ambiguity.
#define HW_OPERATOR(symbol)                                               \
    template <typename T, typename = std::enable_if_t<isNarrowFloat<T>>>  \
    constexpr T operator symbol(T left, T right) {                        \
        return static_cast<float>(left) symbol static_cast<float>(right); \
    }
HW_OPERATOR(+)
HW_OPERATOR(-)
HW_OPERATOR(*)
HW_OPERATOR(/)
#undef HW_OPERATOR

}  // namespace hw

template <typename Bits, int Exponent, int Mantissa, bool Finite>
struct std::numeric_limits<hw::Float<Bits, Exponent, Mantissa, Finite>> : std::numeric_limits<float> {
    using Number = hw::Float<Bits, Exponent, Mantissa, Finite>;

    static constexpr bool has_infinity = !Finite, has_signaling_NaN = false, is_iec559 = false;
    static constexpr int digits = Mantissa + 1, min_exponent = 2 - Number::bias;
    static constexpr int max_exponent = Number::bias + 1 + Finite;
    // log10(2) is 0.30103.
    static constexpr int digits10 = Mantissa * 30103 / 100000, max_digits10 = digits * 30103 / 100000 + 2;
    static constexpr int min_exponent10 = (min_exponent - 1) * 30103 / 100000;
    static constexpr int max_exponent10 = max_exponent * 30103 / 100000;

    static constexpr Number min() { return Number::fromBits(1 << Mantissa); }
    static constexpr Number max() { return Number::fromBits(Number::infinity - 1); }
    static constexpr Number lowest() { return -max(); }
    static constexpr Number epsilon() { return Number::power(-Mantissa); }
    static constexpr Number round_error() { return 0.5; }
    static constexpr Number infinity() { return Number::fromBits(Finite ? 0 : Number::infinity); }
    static constexpr Number quiet_NaN() { return Number::fromBits(Number::magnitude); }
    static constexpr Number signaling_NaN() { return quiet_NaN(); }
    static constexpr Number denorm_min() { return Number::fromBits(1); }
};

using half = hw::Float<uint16_t, 5, 10>;
using bfloat16_t = hw::Float<uint16_t, 8, 7>;
using fp8_e5m2_t = hw::Float<uint8_t, 5, 2>;
using fp8_e4m3fn_t = hw::Float<uint8_t, 4, 3, true>;

// These are only for storage. The 4-bit types hold two elements.
struct hifloat8_t {
    uint8_t bits;
};
struct fp8_e8m0_t {
    uint8_t bits;
};
struct fp4x2_e2m1_t {
    uint8_t bits;
};
struct fp4x2_e1m2_t {
    uint8_t bits;
};
struct int4x2_t {
    uint8_t bits;
};

// The compiler's own names for them.
using float8_e5m2_t = fp8_e5m2_t;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace AscendC {

// One element, though a tensor packs two into each byte.
struct int4b_t {
    uint8_t storage;

    int4b_t() = default;
    constexpr int4b_t(int32_t value) : storage(value & 15) {}
    constexpr operator int32_t() const { return ((storage & 15) ^ 8) - 8; }
};

}  // namespace AscendC

using AscendC::int4b_t;

namespace hw {

// The model's name for an element type. Any other type, such as a struct, moves as bytes.
template <typename T>
constexpr const char* dtype() {
    using U = std::remove_cv_t<T>;
    if constexpr (std::is_integral_v<U>) {
        constexpr const char* names[2][4] = {{"UINT8", "UINT16", "UINT32", "UINT64"},
                                             {"INT8", "INT16", "INT32", "INT64"}};
        return names[std::is_signed_v<U>][__builtin_ctz(sizeof(U))];
    }
    return std::is_same_v<U, float>          ? "FP32"
           : std::is_same_v<U, half>         ? "FP16"
           : std::is_same_v<U, bfloat16_t>   ? "BF16"
           : std::is_same_v<U, fp8_e5m2_t>   ? "FP8E5M2"
           : std::is_same_v<U, fp8_e4m3fn_t> ? "FP8E4M3FN"
           : std::is_same_v<U, hifloat8_t>   ? "HF8"
           : std::is_same_v<U, fp8_e8m0_t>   ? "FP8E8M0"
           : std::is_same_v<U, fp4x2_e2m1_t> ? "FP4E2M1"
           : std::is_same_v<U, fp4x2_e1m2_t> ? "FP4E1M2"
           : std::is_same_v<U, int4x2_t>     ? "INT4"
           : std::is_same_v<U, int4b_t>      ? "INT4"
                                             : "UINT8";
}

}  // namespace hw
