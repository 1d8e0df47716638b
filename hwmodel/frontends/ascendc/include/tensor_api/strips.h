// How a copy sees a tensor: as strips that are each one run of memory.
//
// A strip is a row of an ND matrix, a column of a DN one, or a row or column of fractals. So a pattern and its
// transpose, such as NZ and ZN, are copied alike.
#pragma once

#include "ascendc/cube/load_instructions.h"
#include "tensor_api/atoms.h"

namespace hw::te {

template <typename TensorType>
using PatternOf = GetLayoutPattern<typename TensorType::layoutType>;
template <typename TensorType>
using ElementOf = typename TensorType::valueType;

template <typename TensorType, typename... Patterns>
inline constexpr bool isIn = Std::is_one_of_v<PatternOf<TensorType>, Patterns...>;
template <typename TensorType>
inline constexpr bool isPlain = isIn<TensorType, NDLayoutPtn, DNLayoutPtn, NDExtLayoutPtn, DNExtLayoutPtn>;
template <typename TensorType>
inline constexpr bool hasBatch = isBatch<decltype(std::declval<TensorType>().Shape())>;

// Both have the same one of these patterns.
template <typename Dst, typename Src, typename... Patterns>
inline constexpr bool areBothIn = isIn<Dst, PatternOf<Src>>&& isIn<Src, Patterns...>;

// Its strips are rows, as opposed to columns. An image is a matrix with a row for each pixel.
template <typename TensorType>
constexpr bool goesByRows() {
    if constexpr (isImages<PatternOf<TensorType>>)
        return isIn<TensorType, NHWCLayoutPtn>;
    else
        return PatternOf<TensorType>::slowest == 0;
}

struct Strips {
    uint8_t* start;
    const char* dtype;
    int64_t bits;
    bool bypassesL2;
    int64_t count, width, length;  // the last two in elements, across a strip and along it
    int64_t pitch;                 // in bytes from start to start, as is `batchPitch`
    int64_t batches, batchPitch;

    int64_t bytes() const { return width * length * bits / 8; }
    int64_t across() const { return count * width; }
    int64_t c0() const { return 256 / bits; }
    bool isPacked() const { return count == 1 || pitch == bytes(); }
    bool batchesFollowOn() const { return batches == 1 || batchPitch == count * pitch; }

    Strips matrix(int64_t index) const {
        Strips one = *this;
        one.start += index * batchPitch, one.batches = 1;
        return one;
    }
};

template <typename... Values>
void require(bool holds, const char* message, const Values&... values) {
    if (!holds) fail("invalid-argument", message, values...);
}

inline void expectWidth(const Strips& strips, int64_t c0, const char* role) {
    require(strips.width == c0, "{} has a layout with a C0 of {}, but the hardware's is {} here", role, strips.width,
            c0);
}

template <typename TensorType>
auto* pointerOf(const TensorType& tensor, Space expected, const char* role) {
    static_assert(IsAttrTensorV<TensorType>, "an atom takes tensors from MakeTensor");
    const Space space = spaceAt(tensor.Data().Get());
    require(space == expected, "{} must be in {}, but is in {}", role, expected, space);
    return const_cast<ElementOf<TensorType>*>(tensor.Data().Get());
}

// The sizes and pitches, in elements.
template <typename Pattern, typename LayoutType>
void measure(Strips& strips, const LayoutType& layout, const char* role) {
    const auto shape = layout.Shape();
    const auto stride = layout.Stride();
    if constexpr (isBatch<std::decay_t<decltype(shape)>>) {
        measure<Pattern>(strips, Get<1>(layout), role);
        strips.batches = Get<0>(shape), strips.batchPitch = Get<0>(stride);
    } else if constexpr (isImages<Pattern>) {  // as a batch of its rows
        constexpr bool isLast = std::is_same_v<Pattern, NHWCLayoutPtn>;
        constexpr size_t rows = isLast ? 1 : 2, along = isLast ? 3 : rows + 1, over = isLast ? 2 : 1;
        require(Get<0>(shape) == 1, "{} has {} images, but Copy takes one", role, Get<0>(shape));
        strips.count = Get<over>(shape), strips.pitch = Get<over>(stride), strips.length = Get<along>(shape);
        strips.batches = Get<rows>(shape), strips.batchPitch = Get<rows>(stride);
        if constexpr (LayoutType::rank == 5) strips.width = Get<4>(shape);
    } else {
        constexpr size_t slow = Pattern::slowest, last = LayoutType::depth / 2 - 1;
        const auto over = asTuple(Get<slow>(shape));
        const auto steps = asTuple(Get<slow>(stride));
        strips.count = Get<last>(over), strips.pitch = Get<last>(steps);
        strips.width = last ? Get<0>(over) : 1, strips.length = elementsOf(Get<1 - slow>(shape));
        const int64_t span =
            spanOf(MakeShape(strips.width, Get<1 - slow>(shape)), MakeStride(Get<0>(steps), Get<1 - slow>(stride)));
        require(strips.length <= 0 || span == strips.width * strips.length, "{} lacks the strides of its pattern",
                role);
    }
}

template <typename TensorType>
Strips stripsAt(void* start, const TensorType& tensor, const char* role) {
    using T = ElementOf<TensorType>;
    const bool bypasses = tensor.Engine().GetCacheMode() == static_cast<int>(CacheMode::CACHE_MODE_DISABLE);
    Strips strips{static_cast<uint8_t*>(start), dtype<T>(), AscendC::SizeOfBits<T>::value, bypasses, 0, 1, 0, 0, 1, 0};
    measure<PatternOf<TensorType>>(strips, tensor.Layout(), role);
    require(strips.count >= 0 && strips.length >= 0 && strips.batches >= 0, "{} starts past its tensor's end", role);
    strips.pitch = bytesIn<T>(strips.pitch), strips.batchPitch = bytesIn<T>(strips.batchPitch);
    return strips;
}

inline constexpr const char *theTarget = "the destination of this Copy", *theSource = "the source of this Copy";

inline void expectFractals(const Strips& to, const Strips& of) {
    expectWidth(to, to.c0(), theTarget), expectWidth(of, of.c0(), theSource);
}

template <typename TensorType>
Strips targetIn(Space space, const TensorType& dst) {
    return stripsAt(pointerOf(dst, space, theTarget), dst, theTarget);
}

template <typename TensorType>
Strips sourceIn(Space space, const TensorType& src) {
    return stripsAt(pointerOf(src, space, theSource), src, theSource);
}

template <typename Dst, typename Src, bool takesBatches>
constexpr void checkAlike() {
    static_assert(std::is_same_v<ElementOf<Dst>, ElementOf<Src>>, "this Copy takes two tensors of one element type");
    static_assert(hasBatch<Dst> == hasBatch<Src>, "either both tensors of a Copy have a batch axis, or neither");
    static_assert(takesBatches || !hasBatch<Src>, "this Copy takes no batch axis");
}

}  // namespace hw::te

// A copy whose trait says nothing. The last argument is the function that does it.
#define HW_COPY(Name, onCube, ...)                                             \
    struct Name##Trait {};                                                     \
    using Name##TraitDefault = hw::te::Default<Name##Trait>;                   \
    struct Name : hw::te::Operation<onCube, Name##Trait> {                     \
        template <typename Dst, typename Src>                                  \
        static void run(Name##Trait, Params, const Dst& dst, const Src& src) { \
            hw::te::__VA_ARGS__(dst, src);                                     \
        }                                                                      \
    }
