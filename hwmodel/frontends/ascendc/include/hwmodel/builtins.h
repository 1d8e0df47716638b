// The scalar functions that the vendor's compiler knows without a header.
#pragma once

#include <type_traits>

#ifndef likely
#define likely(condition) __builtin_expect(bool(condition), 1)
#define unlikely(condition) __builtin_expect(bool(condition), 0)
#endif

namespace hw::builtins {

// The empty pack makes them give way to any other of their name that fits as well.
template <typename A, typename B, typename... None>
constexpr std::common_type_t<A, B> min(A a, B b, None*...) {
    return b < a ? b : a;
}

template <typename A, typename B, typename... None>
constexpr std::common_type_t<A, B> max(A a, B b, None*...) {
    return a < b ? b : a;
}

}  // namespace hw::builtins

using namespace hw::builtins;
