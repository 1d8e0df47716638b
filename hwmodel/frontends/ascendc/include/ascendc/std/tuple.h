// Std::tuple is the standard library's.
#pragma once

#include <tuple>

#include "ascendc/std/traits.h"

namespace AscendC::Std {

using std::forward_as_tuple, std::get, std::ignore, std::make_tuple, std::tie, std::tuple;
using std::tuple_element, std::tuple_element_t, std::tuple_size, std::tuple_size_v;
using ignore_t = remove_const_t<decltype(ignore)>;

template <typename T>
inline constexpr bool is_tuple_v = false;
template <typename... Ts>
inline constexpr bool is_tuple_v<tuple<Ts...>> = true;
template <typename T>
inline constexpr bool is_tuple_v<const T> = is_tuple_v<T>;
template <typename T>
struct is_tuple : bool_constant<is_tuple_v<T>> {};

}  // namespace AscendC::Std
