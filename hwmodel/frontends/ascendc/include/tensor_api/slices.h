// The layouts of a tensor's parts.
#pragma once

#include "tensor_api/patterns.h"

namespace hw::te {

// A part keeps the pattern of the whole.
template <typename Whole, typename Extents, typename Steps>
constexpr auto partOf(const Extents& extents, const Steps& steps) {
    return MakePatternLayout<GetLayoutPattern<Whole>, GetLayoutTrait<Whole>>(extents, steps);
}

template <typename Extents, typename Start>
constexpr auto restOf(const Extents& extents, const Start& start) {
    static_assert(nestAlike<Extents, Start>, "this coordinate must nest as the tensor's shape does");
    if constexpr (Std::is_tuple_v<Extents>)
        return overAxes<Extents>([&](auto axis) { return restOf(std::get<axis>(extents), std::get<axis>(start)); });
    else
        return extents - start;
}

// What is there of the extents that are wanted. One number for an axis of fractals is rounded up to whole ones.
template <typename Extents, typename Start, typename Wanted>
constexpr auto clipped(const Extents& extents, const Start& start, const Wanted& wanted) {
    if constexpr (Std::is_tuple_v<Wanted>) {
        return overAxes<Extents>(
            [&](auto axis) { return clipped(std::get<axis>(extents), std::get<axis>(start), std::get<axis>(wanted)); });
    } else if constexpr (Std::is_tuple_v<Extents>) {
        static_assert(NestingDepthV<Extents> == 2, "a slice's shape must nest as the tensor's, or be that of a matrix");
        const auto inner = std::get<0>(extents);
        return MakeShape(inner, Std::ceil_division(clipped(elementsOf(extents), start, wanted), inner));
    } else {
        return Std::min(extents - start, wanted);
    }
}

template <typename Whole, typename Start, typename Wanted>
constexpr auto sliceOf(const Whole& layout, const Start& start, const Wanted& wanted) {
    if constexpr (IsLayoutV<Wanted>) {
        return sliceOf(layout, start, wanted.Shape());
    } else {
        static_assert(Std::is_tuple_v<Start> && nestAlike<Start, Wanted>,
                      "a slice's coordinate and shape must be tuples that nest alike");
        return partOf<Whole>(clipped(layout.Shape(), start, wanted), layout.Stride());
    }
}

// A shape's or a stride's part as a tuple of itself, or of nothing if it is marked and may be of size 1.
template <typename Extent, typename Mark, typename Part>
constexpr auto unlessMarked(const Part& part) {
    if constexpr (Std::is_tuple_v<Mark>) {
        auto ofAxis = [&](auto axis) {
            using std::tuple_element_t;
            return unlessMarked<tuple_element_t<axis, Extent>, tuple_element_t<axis, Mark>>(std::get<axis>(part));
        };
        const auto kept = std::apply([](auto... each) { return std::tuple_cat(each...); }, overAxes<Mark>(ofAxis));
        if constexpr (std::tuple_size_v<decltype(kept)> == 1)
            return kept;
        else
            return std::make_tuple(kept);
    } else if constexpr (std::is_same_v<Mark, _1> && (std::is_same_v<Extent, _1> || !IsIntegralConstantV<Extent>)) {
        return std::tuple<>();
    } else {
        return std::make_tuple(part);
    }
}

template <typename Marks, typename Whole>
constexpr auto squeezed(const Whole& layout) {
    auto kept = [](const auto& part) { return asTuple(Get<0>(unlessMarked<decltype(Whole().Shape()), Marks>(part))); };
    return partOf<Whole>(kept(layout.Shape()), kept(layout.Stride()));
}

}  // namespace hw::te

namespace AscendC::Te {

template <size_t... axes, typename ShapeType, typename StrideType, typename Info>
constexpr auto Squeeze(const Layout<ShapeType, StrideType, Info>& layout) {
    static_assert(sizeof...(axes) > 0, "Squeeze needs the axes to drop, or a pattern");
    const auto marks = hw::te::overAxes<ShapeType>(
        [](auto axis) { return Std::conditional_t<((axis == axes) || ...), _1, KeepMark>(); });
    return hw::te::squeezed<Std::decay_t<decltype(marks)>>(layout);
}

template <typename Pattern, typename ShapeType, typename StrideType, typename Info>
constexpr auto Squeeze(const Layout<ShapeType, StrideType, Info>& layout, const Pattern&) {
    static_assert(hw::te::nestAlike<Pattern, ShapeType>, "the pattern of Squeeze must nest as the shape does");
    return hw::te::squeezed<Pattern>(layout);
}

}  // namespace AscendC::Te
