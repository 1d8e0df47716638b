// Complex elements. In memory the real part comes first.
#pragma once

#include "hwmodel/numbers.h"

namespace AscendC {

template <typename T>
struct Complex {
    using EleType = T;
    T real, imag;

    constexpr Complex() : real(0), imag(0) {}
    constexpr Complex(T real, T imag) : real(real), imag(imag) {}
    template <typename U, typename = std::enable_if_t<std::is_constructible_v<T, U>>>
    constexpr Complex(U real) : real(static_cast<T>(real)), imag(0) {}
    constexpr bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }
};

}  // namespace AscendC

using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;

namespace hw {

template <typename T>
inline constexpr bool isComplex = false;
template <typename T>
inline constexpr bool isComplex<AscendC::Complex<T>> = true;

}  // namespace hw
