// Arithmetic on scalars.
#pragma once

#include "ascendc/std/traits.h"

namespace AscendC::Std {

template <typename T, typename U>
constexpr auto min(const T& src0, const U& src1) {
    return src0 < src1 ? src0 : src1;
}

template <typename T, typename U>
constexpr auto max(const T& src0, const U& src1) {
    return src0 > src1 ? src0 : src1;
}

template <typename T>
T abs(T src) {
    if constexpr (std::is_integral_v<T>)
        return src < 0 ? -src : src;
    else
        return static_cast<T>(__builtin_fabs(src));
}

template <typename T>
T sqrt(T src) {
    static_assert(is_one_of_v<T, float, int64_t>, "Std::sqrt takes a float or an int64_t");
    return static_cast<T>(__builtin_sqrtl(src));
}

template <typename T, typename U>
constexpr auto divide(const T& number, const U& divisor) {
    return number / divisor;
}

template <typename T, typename U>
constexpr auto ceil_division(const T& number, const U& divisor) {
    return (number + divisor - 1) / divisor;
}

// Of two constants, the result is a constant.
#define HW_ON_CONSTANTS(name)                                      \
    template <size_t left, size_t right>                           \
    constexpr Int<name(left, right)> name(Int<left>, Int<right>) { \
        return {};                                                 \
    }
HW_ON_CONSTANTS(min)
HW_ON_CONSTANTS(max)
HW_ON_CONSTANTS(ceil_division)
#undef HW_ON_CONSTANTS

template <typename T, typename U>
constexpr auto ceil_align(const T& number, const U& step) {
    return ceil_division(number, step) * step;
}

}  // namespace AscendC::Std
