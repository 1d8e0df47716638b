// Constants as types, and the nested tuples of which layouts are made.
#pragma once

#include "ascendc/constants.h"
#include "ascendc/std.h"

namespace AscendC::Te {

using AscendC::Coord, AscendC::MakeCoord, AscendC::MakeShape, AscendC::MakeStride, AscendC::Shape, AscendC::Stride;
using Std::Int;

template <typename... Ts>
using Tile = Std::tuple<Ts...>;
template <typename... Ts>
constexpr Tile<Ts...> MakeTile(const Ts&... each) {
    return Tile<Ts...>(each...);
}

#define HW_CONSTANT(number) using _##number = Int<number>
HW_CONSTANT(0);
HW_CONSTANT(1);
HW_CONSTANT(2);
HW_CONSTANT(3);
HW_CONSTANT(4);
HW_CONSTANT(5);
HW_CONSTANT(6);
HW_CONSTANT(7);
HW_CONSTANT(8);
HW_CONSTANT(9);
HW_CONSTANT(10);
HW_CONSTANT(16);
HW_CONSTANT(24);
HW_CONSTANT(32);
HW_CONSTANT(64);
HW_CONSTANT(128);
HW_CONSTANT(256);
HW_CONSTANT(512);
HW_CONSTANT(1024);
HW_CONSTANT(2048);
HW_CONSTANT(4096);
#undef HW_CONSTANT

// In a pattern for Squeeze, an axis that stays.
struct KeepMark {};
inline constexpr KeepMark _{};

template <typename T>
inline constexpr bool IsIntegralConstantV = false;
template <size_t number>
inline constexpr bool IsIntegralConstantV<Int<number>> = true;

// Despite its name, the count of numbers at all levels.
template <typename T>
inline constexpr size_t NestingDepthV = 1;
template <typename... Ts>
inline constexpr size_t NestingDepthV<Std::tuple<Ts...>> = (NestingDepthV<Ts> + ... + 0);
template <typename T>
inline constexpr size_t NestingDepthV<const T> = NestingDepthV<T>;
template <typename T>
inline constexpr size_t NestingDepthV<T&> = NestingDepthV<T>;

}  // namespace AscendC::Te

namespace hw::te {

using namespace AscendC::Te;
namespace Std = AscendC::Std;

template <typename T>
constexpr T atPath(const T& part) {
    return part;
}
template <size_t first, size_t... rest, typename T>
constexpr auto atPath(const T& tuple) {
    return atPath<rest...>(std::get<first>(tuple));
}

// With no axis it is the whole, with one that axis, and with several a tuple of them.
template <size_t... axes, typename T>
constexpr auto picked(const T& tuple) {
    if constexpr (sizeof...(axes) < 2)
        return atPath<axes...>(tuple);
    else
        return std::make_tuple(std::get<axes>(tuple)...);
}

template <typename T>
constexpr auto asTuple(const T& part) {
    if constexpr (Std::is_tuple_v<T>)
        return part;
    else
        return std::make_tuple(part);
}

template <typename Function, size_t... axes>
constexpr auto overAxes(Function function, std::index_sequence<axes...>) {
    return std::make_tuple(function(Int<axes>{})...);
}

// The tuple of `function` of each axis of a tuple. The axis comes as a constant.
template <typename Tuple, typename Function>
constexpr auto overAxes(Function function) {
    return overAxes(function, std::make_index_sequence<std::tuple_size_v<Tuple>>{});
}

template <typename Left, typename Right>
inline constexpr bool nestAlike = !Std::is_tuple_v<Left> && !Std::is_tuple_v<Right>;
template <>
inline constexpr bool nestAlike<std::tuple<>, std::tuple<>> = true;
template <typename Left, typename... Lefts, typename Right, typename... Rights>
inline constexpr bool nestAlike<std::tuple<Left, Lefts...>, std::tuple<Right, Rights...>> =
    nestAlike<Left, Right>&& nestAlike<std::tuple<Lefts...>, std::tuple<Rights...>>;

// One flat tuple of `function` of each extent and its step.
template <typename Extents, typename Steps, typename Function>
constexpr auto ofLeaves(const Extents& extents, const Steps& steps, Function function) {
    if constexpr (Std::is_tuple_v<Extents>) {
        auto ofAxis = [&](auto axis) { return ofLeaves(std::get<axis>(extents), std::get<axis>(steps), function); };
        return std::apply([](auto... each) { return std::tuple_cat(each...); }, overAxes<Extents>(ofAxis));
    } else {
        return std::make_tuple(function(extents, steps));
    }
}

}  // namespace hw::te

namespace AscendC::Te {

template <size_t... path, typename... Ts>
constexpr auto Get(const Std::tuple<Ts...>& tuple) {
    return hw::te::atPath<path...>(tuple);
}

}  // namespace AscendC::Te
