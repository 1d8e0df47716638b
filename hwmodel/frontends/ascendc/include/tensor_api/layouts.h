// A layout gives each coordinate its index in memory.
#pragma once

#include "tensor_api/tuples.h"

namespace hw::te {

template <typename First, typename... Rest>
constexpr auto greatest(const First& first, const Rest&... rest) {
    if constexpr (sizeof...(rest) == 0)
        return first;
    else
        return Std::max(first, greatest(rest...));
}

// From the lowest index to the highest, both included.
template <typename Extents, typename Steps>
constexpr auto spanOf(const Extents& extents, const Steps& steps) {
    auto reach = [](auto extent, auto step) {
        if constexpr (std::is_signed_v<decltype(step)>) step = step < 0 ? -step : step;
        return (extent - _1{}) * step;
    };
    return std::apply([](auto... each) { return (each + ... + _1{}); }, ofLeaves(extents, steps, reach));
}

// The product of the extents from `first` up to `stop`.
template <size_t first, size_t stop, typename Extents>
constexpr auto productOf(const Extents& extents) {
    if constexpr (first == stop)
        return _1{};
    else
        return std::get<first>(extents) * productOf<first + 1, stop>(extents);
}

// A flat shape has its last axis fastest. Rows and columns that nest take turns, from the first row axis on.
template <typename Extents>
constexpr auto compactSteps(const Extents& extents) {
    using Rows = std::tuple_element_t<0, Extents>;
    if constexpr (Std::is_tuple_v<Rows>) {
        static_assert(nestAlike<Extents, std::tuple<Rows, Rows>>, "give MakeLayout a stride for a shape like this");
        const auto& rows = std::get<0>(extents);
        const auto& columns = std::get<1>(extents);
        auto ofRow = [&](auto axis) { return productOf<0, axis>(rows) * productOf<0, axis>(columns); };
        auto ofColumn = [&](auto axis) { return ofRow(axis) * std::get<axis>(rows); };
        return MakeStride(overAxes<Rows>(ofRow), overAxes<Rows>(ofColumn));
    } else {
        return overAxes<Extents>([&](auto axis) { return productOf<axis + 1, std::tuple_size_v<Extents>>(extents); });
    }
}

}  // namespace hw::te

namespace AscendC::Te {

// `Info` is the tuple of a pattern and a trait, if they were named.
template <typename ShapeType, typename StrideType, typename Info = Std::ignore_t>
class Layout {
    static_assert(Std::is_tuple_v<ShapeType> && hw::te::nestAlike<ShapeType, StrideType>,
                  "a layout's shape and stride must be tuples that nest alike");

public:
    static constexpr size_t depth = NestingDepthV<ShapeType>, rank = Std::tuple_size_v<ShapeType>;

    constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape(shape), stride(stride) {}

    constexpr const Layout& layout() const { return *this; }
    template <size_t... axes>
    constexpr auto Shape() const {
        return hw::te::picked<axes...>(shape);
    }
    template <size_t... axes>
    constexpr auto Stride() const {
        return hw::te::picked<axes...>(stride);
    }
    template <size_t... path>
    constexpr auto Get() const {
        return Te::Get<path...>(std::make_tuple(shape, stride));
    }
    template <size_t... path>
    constexpr auto Rank() const {
        return Int<Std::tuple_size_v<decltype(hw::te::asTuple(Te::Get<path...>(shape)))>>{};
    }
    template <size_t... path>
    constexpr auto Size() const {
        return hw::elementsOf(Te::Get<path...>(shape));
    }
    template <size_t... axes>
    constexpr auto Capacity() const {
        auto room = [](auto extent, auto step) { return extent * step; };
        return std::apply([](auto... each) { return hw::te::greatest(each...); },
                          hw::te::ofLeaves(Shape<axes...>(), Stride<axes...>(), room));
    }
    template <typename CoordType>
    constexpr auto operator()(const CoordType& coord) const {
        return AscendC::Crd2Idx(coord, shape, stride);
    }

private:
    ShapeType shape;
    StrideType stride;
};

template <typename T>
inline constexpr bool IsLayoutV = false;
template <typename... Parts>
inline constexpr bool IsLayoutV<Layout<Parts...>> = true;
template <typename T>
inline constexpr bool IsLayoutV<const T> = IsLayoutV<T>;
template <typename T>
inline constexpr bool IsLayoutV<T&> = IsLayoutV<T>;

template <typename ShapeType, typename StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
    return {shape, stride};
}

template <typename ShapeType>
constexpr auto MakeLayout(const ShapeType& shape) {
    return Te::MakeLayout(shape, hw::te::compactSteps(shape));
}

template <typename LayoutPattern, typename TraitType, typename ShapeType, typename StrideType>
constexpr auto MakePatternLayout(const ShapeType& shape, const StrideType& stride) {
    return Layout<ShapeType, StrideType, Std::tuple<LayoutPattern, TraitType>>(shape, stride);
}

using AscendC::Crd2Idx;
template <typename CoordType, typename... Parts>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<Parts...>& layout) {
    return layout(coord);
}

#define HW_OF_LAYOUT(Name, result)                        \
    template <size_t... axes, typename... Parts>          \
    constexpr auto Name(const Layout<Parts...>& layout) { \
        return result;                                    \
    }
HW_OF_LAYOUT(GetShape, layout.template Shape<axes...>())
HW_OF_LAYOUT(GetStride, layout.template Stride<axes...>())
HW_OF_LAYOUT(Rank, layout.template Rank<axes...>())
HW_OF_LAYOUT(Size, layout.template Size<axes...>())
HW_OF_LAYOUT(Capacity, layout.template Capacity<axes...>())
HW_OF_LAYOUT(Coshape, hw::te::spanOf(GetShape<axes...>(layout), GetStride<axes...>(layout)))
HW_OF_LAYOUT(Cosize, Coshape<axes...>(layout))
HW_OF_LAYOUT(Select,
             Te::MakeLayout(hw::te::asTuple(GetShape<axes...>(layout)), hw::te::asTuple(GetStride<axes...>(layout))))
HW_OF_LAYOUT(Get, Te::MakeLayout(hw::te::asTuple(Get<axes...>(layout.Shape())),
                                 hw::te::asTuple(Get<axes...>(layout.Stride()))))
#undef HW_OF_LAYOUT

}  // namespace AscendC::Te
