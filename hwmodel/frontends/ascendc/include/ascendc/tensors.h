// Tensors are pointers with a size.
#pragma once

#include "ascendc/constants.h"

namespace hw {
struct NoLayout {};
}  // namespace hw

namespace AscendC {

struct ShapeInfo {
    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[K_MAX_SHAPE_DIM] = {}, originalShape[K_MAX_SHAPE_DIM] = {};
    DataFormat dataFormat = DataFormat::ND;

    ShapeInfo() = default;
    ShapeInfo(uint8_t dim, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(dim, sizes, dim, sizes, format) {}
    ShapeInfo(uint8_t dim, const uint32_t sizes[], uint8_t originalDim, const uint32_t originals[], DataFormat format)
        : shapeDim(dim), originalShapeDim(originalDim), dataFormat(format) {
        if (dim > K_MAX_SHAPE_DIM || originalDim > K_MAX_SHAPE_DIM)
            hw::fail("invalid-argument", "a ShapeInfo has at most {} dimensions", K_MAX_SHAPE_DIM);
        for (int axis = 0; axis < dim; ++axis) shape[axis] = sizes[axis];
        for (int axis = 0; axis < originalDim; ++axis) originalShape[axis] = originals[axis];
    }
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
    uint64_t size = 1;
    for (int axis = 0; axis < info.shapeDim; ++axis) size *= info.shape[axis];
    return size;
}

template <typename T, TPosition pos = TPosition::GM, typename LayoutType = hw::NoLayout>
struct TensorTrait {
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = pos;

    TensorTrait(const LayoutType& layout = {}) : layout(layout) {}
    LayoutType& GetLayout() { return layout; }
    const LayoutType& GetLayout() const { return layout; }
    void SetLayout(const LayoutType& given) { layout = given; }
    decltype(auto) GetShape() const { return layout.GetShape(); }
    decltype(auto) GetStride() const { return layout.GetStride(); }

private:
    LayoutType layout;
};

template <typename T, TPosition pos, typename LayoutType>
constexpr auto MakeTensorTrait(const LayoutType& layout) {
    return TensorTrait<T, pos, LayoutType>(layout);
}

template <typename T>
struct is_tensorTrait : std::false_type {
    using Element = T;
};
template <typename T, TPosition pos, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : std::true_type {
    using Element = T;
};
template <typename T>
inline constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;
template <typename T>
using PrimT = typename is_tensorTrait<T>::Element;

using TTagType = int32_t;
enum class TBufState : uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };

// One buffer of a queue, or that of a TBuf.
struct TBufType {
    TBufState state;
    uint8_t lock, secondLock;  // the second is for a second consumer
    uint32_t offset, bytes;
    TTagType tag;
    int8_t filled = -1, freed = -1;  // on a cube core, the ids of its two flags
    uint8_t freeing = 0;             // the HardEvent of the second
};
using TBufHandle = uint8_t*;

}  // namespace AscendC

namespace hw {

template <typename T>
T* advanced(T* address, int64_t elements) {
    return address + (isNibbles<T> ? elements / 2 : elements);
}

void noteState();  // in library/scalars.cpp

// A read with which a core may be polling.
template <typename T, typename... Arguments>
T look(const char* name, const Arguments&... arguments) {
    noteState();
    return ask<T>(name, arguments...);
}

// These go through the model by name, since the compiler synchronises them and not a raw pointer's accesses.
template <typename T>
T getValue(const T* address) {
    return look<T>("get_value", address, sizeof(T));
}

template <typename T>
void setValue(T* address, const T& value) {
    send("set_value", address, sizeof(T), codeOf(value));
}

template <typename T>
T& element(T* address) {
    send("expect_access", address);
    return *address;
}

// What both kinds of tensor carry for the user alone: a trait with its layout, or else a shape.
template <typename T, bool = AscendC::is_tensorTrait_v<T>>
class Described {
public:
    void SetShapeInfo(const AscendC::ShapeInfo& given) { info = given; }
    AscendC::ShapeInfo GetShapeInfo() const { return info; }

private:
    AscendC::ShapeInfo info;
};

template <typename T>
class Described<T, true> {
public:
    T& GetTensorTrait() { return trait; }
    const T& GetTensorTrait() const { return trait; }
    void SetTensorTrait(const T& given) { trait = given; }
    decltype(auto) GetLayout() const { return trait.GetLayout(); }
    decltype(auto) GetShape() const { return trait.GetShape(); }
    decltype(auto) GetStride() const { return trait.GetStride(); }

private:
    T trait;
};

// The right side of `dst = a + b`, which runs once it has its destination.
template <typename Operation>
struct Formula {
    Operation storeIn;
};
template <typename Operation>
Formula(Operation) -> Formula<Operation>;

}  // namespace hw

namespace AscendC {

template <typename T>
class GlobalTensor : public hw::Described<T> {
public:
    using PrimType = PrimT<T>;

    void SetGlobalBuffer(PrimType* buffer, uint64_t bufferSize = 0) { address = buffer, size = bufferSize; }
    PrimType* GetPhyAddr(uint64_t offset = 0) const { return hw::advanced(address, offset); }
    uint64_t GetSize() const { return size; }
    PrimType GetValue(uint64_t offset) const { return hw::getValue(GetPhyAddr(offset)); }
    void SetValue(uint64_t offset, PrimType value) const { hw::setValue(GetPhyAddr(offset), value); }
    PrimType& operator()(uint64_t offset) const { return hw::element(GetPhyAddr(offset)); }

    GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor rest = *this;
        rest.address = GetPhyAddr(offset);
        return rest;
    }

    template <typename U>
    GlobalTensor<U> ReinterpretCast() const {
        GlobalTensor<U> other;
        const int64_t count = hw::elementsIn<PrimT<U>>(hw::bytesIn<PrimType>(size));
        other.SetGlobalBuffer(reinterpret_cast<PrimT<U>*>(address), count);
        other.bypassesL2 = bypassesL2;
        return other;
    }

    // On this chip the hint holds for reads and writes alike.
    template <CacheRwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode mode) {
        bypassesL2 = mode == CacheMode::CACHE_MODE_DISABLE;
    }

    PrimType* address = nullptr;
    bool bypassesL2 = false;

private:
    uint64_t size = 0;
};

template <typename T>
class LocalTensor : public hw::Described<T> {
public:
    using PrimType = PrimT<T>;

    LocalTensor() = default;
    LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize)
        : address(hw::pointer<PrimType>(hw::spaceOf(pos), addr)),
          bytes(hw::bytesIn<PrimType>(tileSize)),
          position(pos) {
        if (!hw::inVectorFunction()) hw::send("declare", address, hw::bytesIn<PrimType>(tileSize), "a tensor", "");
    }
    template <typename Layout, typename Trait = T, typename = typename Trait::LiteType>
    LocalTensor(uint32_t addr, const Layout& layout) : LocalTensor(Trait::tPos, addr, layout.GetSize()) {
        if constexpr (std::is_same_v<Layout, typename Trait::LiteLayoutType>) this->SetTensorTrait(layout);
    }
    template <typename Trait = T, typename Layout = typename Trait::LiteLayoutType>
    LocalTensor(uint32_t addr) : LocalTensor(addr, Layout{}) {}

    // Ours: a view of memory that is already declared.
    LocalTensor(PrimType* address, uint32_t size, TPosition pos = TPosition::VECCALC, TBufType* buffer = nullptr)
        : address(address), buffer(buffer), bytes(hw::bytesIn<PrimType>(size)), position(pos) {}

    uint64_t GetPhyAddr(uint32_t offset = 0) const {
        return reinterpret_cast<uintptr_t>(hw::advanced(address, offset));
    }
    int32_t GetPosition() const { return static_cast<int32_t>(position); }
    uint32_t GetSize() const { return hw::elementsIn<PrimType>(bytes); }
    void SetSize(uint32_t size) { bytes = hw::bytesIn<PrimType>(size); }
    uint32_t GetLength() const { return bytes; }
    void SetBufferLen(uint32_t dataLen) { bytes = dataLen; }
    TBufHandle GetBufferHandle() const { return reinterpret_cast<TBufHandle>(buffer); }
    void SetUserTag(TTagType tag) { taggable().tag = tag; }
    TTagType GetUserTag() const { return taggable().tag; }

    PrimType GetValue(uint32_t index) const { return hw::getValue(hw::advanced(address, index)); }
    PrimType& operator()(uint32_t offset) const { return hw::element(hw::advanced(address, offset)); }
    template <typename U>
    void SetValue(uint32_t index, U value) const {
        if constexpr (hw::isNibbles<PrimType>) {
            uint8_t* pair = reinterpret_cast<uint8_t*>(address) + index / 2;
            const int shift = index % 2 * 4, code = hw::codeOf(value) & 15;
            hw::setValue<uint8_t>(pair, (hw::ask<uint8_t>("get_value", pair, 1, true) & 0xF0 >> shift) | code << shift);
        } else {
            hw::setValue(address + index, static_cast<PrimType>(value));
        }
    }

    LocalTensor operator[](uint32_t offset) const {
        LocalTensor rest = *this;
        rest.address = hw::advanced(address, offset);
        rest.SetSize(GetSize() > offset ? GetSize() - offset : 0);
        return rest;
    }

    template <typename U>
    LocalTensor<U> ReinterpretCast() const {
        LocalTensor<U> other(reinterpret_cast<PrimT<U>*>(address), 0, position, buffer);
        other.SetBufferLen(bytes);
        return other;
    }

    template <typename U>
    void SetAddrWithOffset(const LocalTensor<U>& src, uint32_t offset) {
        *this = src[offset].template ReinterpretCast<T>();
    }

    template <typename Operation>
    void operator=(const hw::Formula<Operation>& formula) {
        formula.storeIn(*this);
    }

#define HW_OPERATOR(symbol, Name)                                                                  \
    auto operator symbol(const LocalTensor& right) const {                                         \
        return hw::Formula{[*this, right](auto& dst) { Name(dst, *this, right, dst.GetSize()); }}; \
    }
    HW_OPERATOR(+, Add)
    HW_OPERATOR(-, Sub)
    HW_OPERATOR(*, Mul)
    HW_OPERATOR(/, Div)
    HW_OPERATOR(&, And)
    HW_OPERATOR(|, Or)
#undef HW_OPERATOR

    PrimType* address = nullptr;
    TBufType* buffer = nullptr;  // if it came from a queue or a TBuf

private:
    uint32_t bytes = 0;
    TPosition position = TPosition::VECCALC;

    TBufType& taggable() const {
        if (!buffer) hw::fail("invalid-argument", "only a tensor of a TQue or a TBuf has a user tag");
        return *buffer;
    }
};

// It does not round, so the user keeps each size to whole blocks.
template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
    static_assert(hard != Hardware::GM && hard != Hardware::MAX, "a LocalMemAllocator is for an on-chip memory");
    static constexpr TPosition usual[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                          TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};

public:
    uint32_t GetCurAddr() const { return next; }

    template <TPosition pos, typename T>
    LocalTensor<T> Alloc(uint32_t tileSize) {
        static_assert(GetPhyType(pos) == hard, "this position is not in the allocator's memory");
        return taken(LocalTensor<T>(pos, next, tileSize));
    }
    template <TPosition pos, typename T, uint32_t tileSize>
    LocalTensor<T> Alloc() {
        return Alloc<pos, T>(tileSize);
    }
    template <typename T>
    LocalTensor<T> Alloc(uint32_t tileSize) {
        return taken(LocalTensor<T>(usual[static_cast<int>(hard)], next, tileSize));
    }
    template <typename T, uint32_t tileSize>
    LocalTensor<T> Alloc() {
        return Alloc<T>(tileSize);
    }
    template <typename Trait, typename Layout = typename Trait::LiteLayoutType,
              typename = std::enable_if_t<std::is_class_v<Layout>>>
    LocalTensor<Trait> Alloc(const Layout& layout = {}) {
        static_assert(GetPhyType(Trait::tPos) == hard, "this position is not in the allocator's memory");
        return taken(LocalTensor<Trait>(next, layout));
    }

private:
    uint32_t next = hw::dynamicBase(hw::spaceOf(hard));

    template <typename T>
    LocalTensor<T> taken(const LocalTensor<T>& tensor) {
        next += tensor.GetLength();
        return tensor;
    }
};

}  // namespace AscendC
