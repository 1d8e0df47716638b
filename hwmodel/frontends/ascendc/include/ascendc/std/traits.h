// Type traits and utilities. Most are the standard library's own.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "hwmodel/numbers.h"

namespace AscendC::Std {

#define HW_TRANSFORMS(name) using std::name, std::name##_t
#define HW_TESTS(name) using std::name, std::name##_v
HW_TRANSFORMS(add_const);
HW_TRANSFORMS(add_cv);
HW_TRANSFORMS(add_lvalue_reference);
HW_TRANSFORMS(add_pointer);
HW_TRANSFORMS(add_rvalue_reference);
HW_TRANSFORMS(add_volatile);
HW_TRANSFORMS(conditional);
HW_TRANSFORMS(decay);
HW_TRANSFORMS(enable_if);
HW_TRANSFORMS(remove_const);
HW_TRANSFORMS(remove_cv);
HW_TRANSFORMS(remove_extent);
HW_TRANSFORMS(remove_pointer);
HW_TRANSFORMS(remove_reference);
HW_TRANSFORMS(remove_volatile);
HW_TESTS(is_array);
HW_TESTS(is_base_of);
HW_TESTS(is_class);
HW_TESTS(is_const);
HW_TESTS(is_convertible);
HW_TESTS(is_function);
HW_TESTS(is_lvalue_reference);
HW_TESTS(is_pointer);
HW_TESTS(is_reference);
HW_TESTS(is_rvalue_reference);
HW_TESTS(is_same);
HW_TESTS(is_union);
HW_TESTS(is_void);
#undef HW_TESTS
#undef HW_TRANSFORMS

using std::declval, std::forward, std::move;
using std::index_sequence, std::integer_sequence, std::make_index_sequence, std::make_integer_sequence;

// A type of our own, so that arithmetic on constants gives constants.
template <typename T, T number>
struct integral_constant : std::integral_constant<T, number> {
    using type = integral_constant;
};

template <bool truth>
using bool_constant = integral_constant<bool, truth>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <size_t number>
using Int = integral_constant<size_t, number>;

#define HW_OPERATOR(symbol)                                                     \
    template <size_t left, size_t right>                                        \
    constexpr Int<(left symbol right)> operator symbol(Int<left>, Int<right>) { \
        return {};                                                              \
    }
HW_OPERATOR(+)
HW_OPERATOR(-)
HW_OPERATOR(*)
HW_OPERATOR(/)
HW_OPERATOR(%)
#undef HW_OPERATOR

template <typename T>
struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <typename T>
using remove_cvref_t = typename remove_cvref<T>::type;

template <typename T, typename... Choices>
inline constexpr bool is_one_of_v = (is_same_v<T, Choices> || ...);
template <typename T, typename... Choices>
struct is_one_of : bool_constant<is_one_of_v<T, Choices...>> {};

template <typename T>
inline constexpr bool is_integral_v = std::is_integral_v<T>;
template <typename T, T number>
inline constexpr bool is_integral_v<integral_constant<T, number>> = true;
template <typename T>
struct is_integral : bool_constant<is_integral_v<T>> {};

// Of the narrow floats, only half counts.
template <typename T>
inline constexpr bool is_floating_point_v = std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half>;
template <typename T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

}  // namespace AscendC::Std
