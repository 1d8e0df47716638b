// Shapes, strides and coordinates, which are tuples that may nest, and the index that a coordinate has in a layout.
#pragma once

#include "ascendc/std/tuple.h"

namespace hw {

template <typename Shape>
constexpr auto elementsOf(const Shape& shape) {
    if constexpr (AscendC::Std::is_tuple_v<Shape>) {
        return std::apply([](const auto&... each) { return (elementsOf(each) * ...); }, shape);
    } else {
        return shape;
    }
}

// The part of the index that comes from the axes from `axis` on. A single number for several axes is spread over
// them, the first one fastest, and the last takes whatever is left.
template <size_t axis, typename Coord, typename Shape, typename Stride>
constexpr auto indexOf(const Coord& coord, const Shape& shape, const Stride& stride) {
    using AscendC::Std::is_tuple_v;
    if constexpr (!is_tuple_v<Shape>) {
        static_assert(!is_tuple_v<Coord> && !is_tuple_v<Stride>,
                      "a coordinate or a stride nests deeper than its shape");
        return coord * stride;
    } else {
        constexpr size_t axes = std::tuple_size_v<Shape>;
        static_assert(std::tuple_size_v<Stride> == axes, "a shape and its stride must have the same number of axes");
        const auto& extent = std::get<axis>(shape);
        const auto& step = std::get<axis>(stride);
        if constexpr (is_tuple_v<Coord>) {
            static_assert(std::tuple_size_v<Coord> == axes, "a coordinate must have as many axes as its shape");
            const auto here = indexOf<0>(std::get<axis>(coord), extent, step);
            if constexpr (axis + 1 == axes)
                return here;
            else
                return here + indexOf<axis + 1>(coord, shape, stride);
        } else if constexpr (axis + 1 == axes) {
            return indexOf<0>(coord, extent, step);
        } else {
            const auto size = elementsOf(extent);
            return indexOf<0>(coord % size, extent, step) + indexOf<axis + 1>(coord / size, shape, stride);
        }
    }
}

}  // namespace hw

namespace AscendC {

#define HW_TUPLE(Name)                                    \
    template <typename... Ts>                             \
    using Name = Std::tuple<Ts...>;                       \
    template <typename... Ts>                             \
    constexpr Name<Ts...> Make##Name(const Ts&... each) { \
        return Name<Ts...>(each...);                      \
    }
HW_TUPLE(Shape)
HW_TUPLE(Stride)
HW_TUPLE(Coord)
#undef HW_TUPLE

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
    return hw::indexOf<0>(coord, shape, stride);
}

template <typename ShapeType, typename StrideType>
class Layout {
public:
    constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape(shape), stride(stride) {}

    constexpr Layout& layout() { return *this; }
    constexpr const Layout& layout() const { return *this; }
    constexpr ShapeType& GetShape() { return shape; }
    constexpr const ShapeType& GetShape() const { return shape; }
    constexpr StrideType& GetStride() { return stride; }
    constexpr const StrideType& GetStride() const { return stride; }
    constexpr auto GetSize() const { return hw::elementsOf(shape); }

    template <typename CoordType>
    constexpr auto operator()(const CoordType& coord) const {
        return Crd2Idx(coord, shape, stride);
    }

private:
    ShapeType shape;
    StrideType stride;
};

template <typename ShapeType, typename StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
    return {shape, stride};
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
    return layout(coord);
}

template <typename T>
inline constexpr bool is_layout_v = false;
template <typename ShapeType, typename StrideType>
inline constexpr bool is_layout_v<Layout<ShapeType, StrideType>> = true;
template <typename T>
inline constexpr bool is_layout_v<const T> = is_layout_v<T>;
template <typename T>
struct is_layout : Std::bool_constant<is_layout_v<T>> {};

}  // namespace AscendC
