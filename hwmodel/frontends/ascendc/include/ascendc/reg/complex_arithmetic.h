// Arithmetic on complex registers, as real arithmetic on their two parts.
#pragma once

#include "ascendc/reg/moves.h"

namespace hw::reg {

template <typename T>
struct Parts {
    RegTensor<T> real, imag;
};

template <typename U>
auto partsOf(const U& whole) {
    using T = typename Element<U>::EleType;
    if constexpr (isPair<U>) {
        return Parts<T>{as<T>(whole, 0), as<T>(whole, 1)};
    } else {
        Parts<T> parts;
        DeInterleave(parts.real, parts.imag, as<T>(whole), as<T>(whole));
        return parts;
    }
}

// Real arithmetic under the mask of a complex operation on a U.
template <typename U>
class OnParts {
public:
    using T = typename Element<U>::EleType;
    using Part = RegTensor<T>;

    explicit OnParts(const MaskReg& given) : mask(given) {
        if constexpr (!isPair<U>) Pack(mask, given);
    }

    Parts<T> add(const Parts<T>& a, const Parts<T>& b) const {
        return {of("ADD", a.real, b.real), of("ADD", a.imag, b.imag)};
    }
    Parts<T> sub(const Parts<T>& a, const Parts<T>& b) const {
        return {of("SUB", a.real, b.real), of("SUB", a.imag, b.imag)};
    }
    Parts<T> mul(const Parts<T>& a, const Parts<T>& b) const {
        const Part products[] = {of("MUL", a.real, b.real), of("MUL", a.imag, b.imag), of("MUL", a.imag, b.real),
                                 of("MUL", a.real, b.imag)};
        return {of("SUB", products[0], products[1]), of("ADD", products[2], products[3])};
    }

    // By Smith's method, which divides by the larger part first so that nothing overflows early.
    Parts<T> div(const Parts<T>& a, const Parts<T>& b) const {
        const Part sizes[] = {of("ABS", b.real), of("ABS", b.imag)};
        MaskReg realIsLarger, isZero;
        send("compare_lanes", "greater_equal", realIsLarger, sizes[0], sizes[1], mask);
        const Part larger = either(realIsLarger, b.real, b.imag), smaller = either(realIsLarger, b.imag, b.real);
        const Part first = either(realIsLarger, a.real, a.imag), second = either(realIsLarger, a.imag, a.real);
        send("compare_with_scalar", "equal", isZero, larger, 0, mask);
        const Part ratio = either(isZero, larger, of("DIV", smaller, larger));
        const Part divisor = of("ADD", larger, of("MUL", smaller, ratio));
        const Part real = of("DIV", of("ADD", first, of("MUL", second, ratio)), divisor);
        const Part imag = of("DIV", of("SUB", second, of("MUL", first, ratio)), divisor);
        return {real, either(realIsLarger, imag, of("NEG", imag))};
    }

    Part abs(const Parts<T>& a) const {
        const Part squares[] = {of("MUL", a.real, a.real), of("MUL", a.imag, a.imag)};
        return of("SQRT", of("ADD", squares[0], squares[1]));
    }

    static void put(U& whole, Parts<T> parts) {
        if constexpr (isPair<U>) {
            as<T>(whole, 1) = std::move(parts.imag);
            as<T>(whole, 0) = std::move(parts.real);
        } else {
            Part unused;
            Interleave(as<T>(whole), unused, parts.real, parts.imag);
        }
    }

private:
    template <typename... Sources>
    Part of(const char* arithmetic, const Sources&... sources) const {
        Part result;
        send("compute_lanes", "a complex operation", arithmetic, false, result, mask, sources...);
        return result;
    }

    static Part either(const MaskReg& which, const Part& chosen, const Part& otherwise) {
        Part result;
        Select(result, chosen, otherwise, which);
        return result;
    }

    MaskReg mask;
};

}  // namespace hw::reg
