// The arrangements that the hardware knows. A matrix's rows and columns each count within a fractal, then in fractals.
#pragma once

#include "tensor_api/layouts.h"

namespace AscendC::Te {

using AscendC::BLOCK_CUBE;
constexpr size_t FRACTAL_FIXED = 16, MX_SCALE_K0 = 2;

template <typename T>
inline constexpr bool IsB4Type = hw::isNibbles<T>;
template <typename T = Std::ignore_t>
inline constexpr size_t C0_SIZE = IsB4Type<T> ? 64 : 32;
template <typename T>
inline constexpr size_t C0_ELEMENT = C0_SIZE<T> / sizeof(T);

template <typename T, typename Width>
struct LayoutTrait {
    static constexpr Width C0_ELEMENT{};
};
template <typename T = uint16_t, typename Width = Int<C0_ELEMENT<T>>>
struct LayoutTraitDefault : LayoutTrait<T, Width> {};
struct LayoutTraitScale : LayoutTrait<fp8_e8m0_t, _2> {};
struct LayoutTraitFP4 : LayoutTraitDefault<fp4x2_e2m1_t> {};

}  // namespace AscendC::Te

namespace hw::te {

// Each has a usual C0, and `frame` for a layout with no gaps. `slowest` is the axis whose stride is free.
template <size_t axis, size_t c0>
struct Arrangement {
    static constexpr size_t slowest = axis;
    using UsualWidth = Int<c0>;
};

struct Rows : Arrangement<0, 1> {
    template <typename Width, typename Height, typename Length>
    static constexpr auto frame(Width, Height rows, Length columns) {
        return Layout(MakeShape(rows, columns), MakeStride(columns, _1{}));
    }
};

template <size_t c0>
struct NestedRows : Arrangement<0, c0> {
    template <typename Width, typename Height, typename Length>
    static constexpr auto frame(Width, Height rows, Length columns) {
        return Layout(MakeShape(MakeShape(_1{}, rows), MakeShape(_1{}, columns)),
                      MakeStride(MakeStride(_0{}, columns), MakeStride(_0{}, _1{})));
    }
};

// The scales of two rows lie side by side.
struct PairsOfRows : Arrangement<0, 2> {
    template <typename Width, typename Height, typename Length>
    static constexpr auto frame(Width, Height rows, Length columns) {
        return Layout(MakeShape(MakeShape(_2{}, rows / _2{}), MakeShape(_1{}, columns)),
                      MakeStride(MakeStride(_1{}, columns * _2{}), MakeStride(_0{}, _2{})));
    }
};

// Fractals of 16 rows of C0 elements, in rows or in columns.
template <size_t slowest, size_t c0 = 16>
struct Fractals : Arrangement<slowest, c0> {
    template <typename Width, typename Height, typename Length>
    static constexpr auto frame(Width width, Height rows, Length columns) {
        const auto down = Std::ceil_division(rows, _16{});
        const auto across = Std::ceil_division(columns, width);
        const auto shape = MakeShape(MakeShape(_16{}, down), MakeShape(width, across));
        const auto size = _16{} * width;
        if constexpr (slowest == 0)
            return Layout(shape, MakeStride(MakeStride(width, across * size), MakeStride(_1{}, size)));
        else
            return Layout(shape, MakeStride(MakeStride(width, size), MakeStride(_1{}, down * size)));
    }
};

template <typename Original>
struct Transposed : Arrangement<1 - Original::slowest, Original::UsualWidth::value> {
    template <typename Width, typename Height, typename Length>
    static constexpr auto frame(Width width, Height rows, Length columns) {
        return Select<1, 0>(Original::frame(width, columns, rows));
    }
};

struct Images {
    using UsualWidth = _1;
};

}  // namespace hw::te

namespace AscendC::Te {

struct NDLayoutPtn : hw::te::Rows {};
struct DNLayoutPtn : hw::te::Transposed<NDLayoutPtn> {};
struct NDExtLayoutPtn : hw::te::NestedRows<1> {};
struct DNExtLayoutPtn : hw::te::Transposed<NDExtLayoutPtn> {};
struct NZLayoutPtn : hw::te::Fractals<1> {};
struct ZNLayoutPtn : hw::te::Transposed<NZLayoutPtn> {};
struct ZZLayoutPtn : hw::te::Fractals<0> {};
struct NNLayoutPtn : hw::te::Transposed<hw::te::Fractals<0, 2>> {};
struct ScaleANDLayoutPtn : hw::te::NestedRows<2> {};
struct ScaleBDNLayoutPtn : hw::te::Transposed<ScaleANDLayoutPtn> {};
struct ScaleBNDLayoutPtn : hw::te::PairsOfRows {};
struct ScaleADNLayoutPtn : hw::te::Transposed<ScaleBNDLayoutPtn> {};
struct NCHWLayoutPtn : hw::te::Images {};
struct NHWCLayoutPtn : hw::te::Images {};
struct NC1HWC0LayoutPtn : hw::te::Images {};

}  // namespace AscendC::Te

namespace hw::te {

template <typename Pattern>
inline constexpr bool isImages = std::is_base_of_v<Images, Pattern>;

// The trait that is meant by nothing, by a constant, by an element type or by a trait.
template <typename Pattern, typename Given, typename = void>
struct TraitOf {
    using type = LayoutTraitDefault<Given>;
};
template <typename Pattern, typename Given>
struct TraitOf<Pattern, Given, std::void_t<decltype(Given::C0_ELEMENT)>> {
    using type = Given;
};
template <typename Pattern, size_t c0>
struct TraitOf<Pattern, Int<c0>> {
    using type = LayoutTrait<Std::ignore_t, Int<c0>>;
};
template <typename Pattern>
struct TraitOf<Pattern, Std::ignore_t> : TraitOf<Pattern, typename Pattern::UsualWidth> {};

template <typename Pattern, typename Width, typename... Sizes>
constexpr auto frameOf(Width width, const Sizes&... sizes) {
    if constexpr (isImages<Pattern>) {
        static_assert(sizeof...(sizes) == 4 + std::is_same_v<Pattern, NC1HWC0LayoutPtn>,
                      "a layout of images takes one size for each axis in its name");
        return MakeLayout(MakeShape(sizes...));
    } else if constexpr (sizeof...(sizes) == 3) {
        const auto all = MakeShape(sizes...);
        const auto one = frameOf<Pattern>(width, Get<1>(all), Get<2>(all));
        return Layout(MakeShape(Get<0>(all), one.Shape()), MakeStride(one.Capacity(), one.Stride()));
    } else {
        static_assert(sizeof...(sizes) == 2, "a layout of matrices takes rows and columns, with or without a batch");
        static_assert(
            Pattern::UsualWidth::value != 2 || Width::value == 2 || std::is_same_v<Pattern, ScaleBDNLayoutPtn>,
            "a layout of scales has a C0 of 2");
        return Pattern::frame(width, sizes...);
    }
}

// Whether a tuple has every constant of a model, in the same place.
template <typename Model, typename Given>
inline constexpr bool follows = !IsIntegralConstantV<Model> || std::is_same_v<Model, Given>;
template <typename... Models, typename... Givens>
inline constexpr bool follows<std::tuple<Models...>, std::tuple<Givens...>> = (follows<Models, Givens> && ...);

// The first of the patterns whose constants a matrix's layout has, with its trait.
template <typename Extents, typename Steps, typename Pattern = void, typename... Others>
constexpr auto recognised() {
    if constexpr (std::is_void_v<Pattern>) {
        return std::tuple<Std::ignore_t, Std::ignore_t>();
    } else if constexpr (!nestAlike<decltype(Pattern::frame(_2{}, 0, 0).Shape()), Extents>) {
        return recognised<Extents, Steps, Others...>();
    } else {
        constexpr size_t axis = std::is_same_v<Pattern, ZZLayoutPtn> ? 1 : Pattern::slowest;
        using Inner = decltype(Get<0>(asTuple(Get<axis>(Extents()))));
        constexpr bool isFree = Pattern::UsualWidth::value == 16 && IsIntegralConstantV<Inner>;
        using Width = std::conditional_t<isFree, Inner, typename Pattern::UsualWidth>;
        using Model = decltype(Pattern::frame(Width{}, 0, 0).Get());
        if constexpr (follows<Model, std::tuple<Extents, Steps>>)
            return std::tuple<Pattern, LayoutTrait<Std::ignore_t, Width>>();
        else
            return recognised<Extents, Steps, Others...>();
    }
}

template <typename Extents>
inline constexpr bool isBatch = false;
template <typename Count, typename Height, typename Length>
inline constexpr bool isBatch<std::tuple<Count, std::tuple<Height, Length>>> = !Std::is_tuple_v<Count>;

template <typename Extents, typename Steps, typename Info>
constexpr auto infoOf(const Layout<Extents, Steps, Info>& layout) {
    if constexpr (Std::is_tuple_v<Info>)
        return Info();
    else if constexpr (isBatch<Extents>)
        return infoOf(Get<1>(layout));
    else
        return recognised<Extents, Steps, NDLayoutPtn, DNLayoutPtn, NDExtLayoutPtn, DNExtLayoutPtn, NNLayoutPtn,
                          NZLayoutPtn, ZZLayoutPtn, ZNLayoutPtn, ScaleADNLayoutPtn, ScaleBNDLayoutPtn>();
}

}  // namespace hw::te

namespace AscendC::Te {

template <typename LayoutType>
using GetLayoutPattern = Std::tuple_element_t<0, decltype(hw::te::infoOf(Std::declval<LayoutType>()))>;
template <typename LayoutType>
using GetLayoutTrait = Std::tuple_element_t<1, decltype(hw::te::infoOf(Std::declval<LayoutType>()))>;

template <typename LayoutPattern, typename TraitType = Std::ignore_t, typename... Sizes>
constexpr auto MakeFrameLayout(const Sizes&... sizes) {
    using Trait = typename hw::te::TraitOf<LayoutPattern, Std::remove_cvref_t<TraitType>>::type;
    const auto frame = hw::te::frameOf<LayoutPattern>(Int<Trait::C0_ELEMENT>{}, sizes...);
    return MakePatternLayout<LayoutPattern, Trait>(frame.Shape(), frame.Stride());
}

template <typename LayoutPattern, size_t c0, typename... Sizes>
constexpr auto MakeFrameLayout(const Sizes&... sizes) {
    return MakeFrameLayout<LayoutPattern, Int<c0>>(sizes...);
}

template <typename LayoutPattern, typename TraitType = LayoutTraitDefault<>>
struct FrameLayoutFormat {
    template <typename... Sizes>
    constexpr auto operator()(const Sizes&... sizes) const {
        return MakeFrameLayout<LayoutPattern, TraitType>(sizes...);
    }
};

}  // namespace AscendC::Te
