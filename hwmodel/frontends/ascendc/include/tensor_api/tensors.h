// A tensor is a pointer with a layout.
#pragma once

#include "tensor_api/pointers.h"
#include "tensor_api/slices.h"

namespace AscendC::Te {

template <typename EngineType, typename LayoutType>
struct TensorAttribute {};

}  // namespace AscendC::Te

namespace hw::te {

template <typename Attribute>
struct TensorByAddress;

template <typename EngineType, typename LayoutType>
constexpr auto tensorOf(const EngineType& engine, const LayoutType& layout) {
    using Attribute = TensorAttribute<EngineType, LayoutType>;
    using Where = typename EngineType::iterator::ptrPattern;
    if constexpr (std::is_same_v<Where, ByAddress>)
        return TensorByAddress<Attribute>(engine, layout);
    else if constexpr (std::is_same_v<Where, Location::GM>)
        return AscendC::GlobalTensor<Attribute>(engine, layout);
    else
        return AscendC::LocalTensor<Attribute>(engine, layout);
}

}  // namespace hw::te

namespace AscendC::Te {

template <typename EngineType, typename LayoutType>
class BaseTensor {
public:
    using engineType = EngineType;
    using layoutType = LayoutType;
    using iterator = typename EngineType::iterator;
    using elementType = typename EngineType::elementType;
    using valueType = typename EngineType::valueType;
    using reference = typename EngineType::reference;
    static constexpr int rank = LayoutType::rank;

    constexpr BaseTensor() = default;
    constexpr BaseTensor(const EngineType& engine, const LayoutType& layout) : engine(engine), layout(layout) {}

    constexpr const BaseTensor& Tensor() const { return *this; }
    constexpr EngineType& Engine() { return engine; }
    constexpr const EngineType& Engine() const { return engine; }
    constexpr iterator& Data() { return engine.Begin(); }
    constexpr const iterator& Data() const { return engine.Begin(); }
    constexpr const LayoutType& Layout() const { return layout; }
    constexpr auto Shape() const { return layout.Shape(); }
    constexpr auto Stride() const { return layout.Stride(); }
    constexpr auto Size() const { return layout.Size(); }
    constexpr auto Capacity() const { return layout.Capacity(); }

    template <typename CoordType>
    reference operator[](const CoordType& coord) const {
        return Data()[layout(coord)];
    }

    // The rest of the tensor from a coordinate on.
    template <typename First, typename... More>
    auto operator()(const First& first, const More&... more) const {
        if constexpr (sizeof...(more) > 0) {
            return (*this)(MakeCoord(first, more...));
        } else {
            const auto rest = hw::te::partOf<LayoutType>(hw::te::restOf(Shape(), first), Stride());
            return hw::te::tensorOf(engine + layout(first), rest);
        }
    }

    template <typename CoordType, typename Info>
    auto Slice(const CoordType& coord, const Info& info) const {
        return hw::te::tensorOf(engine + layout(coord), hw::te::sliceOf(layout, coord, info));
    }

private:
    EngineType engine;
    LayoutType layout;
};

}  // namespace AscendC::Te

template <typename EngineType, typename LayoutType>
class AscendC::LocalTensor<AscendC::Te::TensorAttribute<EngineType, LayoutType>>
    : public Te::BaseTensor<EngineType, LayoutType> {
public:
    using Te::BaseTensor<EngineType, LayoutType>::BaseTensor;
};

template <typename EngineType, typename LayoutType>
class AscendC::GlobalTensor<AscendC::Te::TensorAttribute<EngineType, LayoutType>>
    : public Te::BaseTensor<EngineType, LayoutType> {
public:
    using Te::BaseTensor<EngineType, LayoutType>::BaseTensor;
    constexpr void SetL2CacheHint(Te::CacheMode mode) { this->Engine().SetCacheMode(mode); }
};

// It is neither kind, so that code which chooses by the kind does not compile rather than choose wrongly.
template <typename EngineType, typename LayoutType>
struct hw::te::TensorByAddress<AscendC::Te::TensorAttribute<EngineType, LayoutType>>
    : BaseTensor<EngineType, LayoutType> {
    using BaseTensor<EngineType, LayoutType>::BaseTensor;

    void SetL2CacheHint(CacheMode mode) {
        if (const Space space = spaceAt(this->Data().Get()); space != Space::GM)
            fail("invalid-argument", "SetL2CacheHint is for a tensor in GM, but this one is in {}", space);
        this->Engine().SetCacheMode(mode);
    }
};

namespace AscendC::Te {

template <typename T>
inline constexpr bool IsAttrTensorV = false;
template <template <typename> typename Kind, typename EngineType, typename LayoutType>
inline constexpr bool IsAttrTensorV<Kind<TensorAttribute<EngineType, LayoutType>>> = true;
template <typename T>
inline constexpr bool IsAttrTensorV<const T> = IsAttrTensorV<T>;
template <typename T>
inline constexpr bool IsAttrTensorV<T&> = IsAttrTensorV<T>;

template <typename PtrPattern, typename Pointer, typename... Parts>
constexpr auto MakeTensor(const HardwareMemPtr<PtrPattern, Pointer>& iter, const Layout<Parts...>& layout) {
    return hw::te::tensorOf(ViewEngine(iter), layout);
}

template <typename Iterator, typename ShapeType, typename StrideType>
constexpr auto MakeTensor(const Iterator& iter, const ShapeType& shape, const StrideType& stride) {
    return MakeTensor(iter, Te::MakeLayout(shape, stride));
}

template <typename TensorType, typename CoordType, typename Info>
auto Slice(const TensorType& tensor, const CoordType& coord, const Info& info) {
    return tensor.Slice(coord, info);
}

template <size_t... axes, typename EngineType, typename LayoutType, typename... Pattern>
constexpr auto Squeeze(const BaseTensor<EngineType, LayoutType>& tensor, const Pattern&... pattern) {
    if constexpr (sizeof...(pattern) > 0)
        return hw::te::tensorOf(tensor.Engine(), Squeeze(tensor.Layout(), pattern...));
    else
        return hw::te::tensorOf(tensor.Engine(), Squeeze<axes...>(tensor.Layout()));
}

}  // namespace AscendC::Te
