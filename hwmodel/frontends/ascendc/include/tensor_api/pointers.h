// Pointers that know their memory.
#pragma once

#include "ascendc/tensors.h"
#include "tensor_api/tuples.h"

namespace hw::te {

template <Space where>
struct Memory {
    static constexpr Space space = where;
};

// The memory of a pointer whose qualifier named it. The rewrite has erased that, so only the address tells.
struct ByAddress {};

template <typename PtrPattern>
struct Named {
    static_assert(!std::is_same_v<PtrPattern, ByAddress>,
                  "GetMemLocation is not modelled for a memory that a qualifier gave: name it, as in "
                  "MakeMemPtr<Location::L1>(pointer)");
    using type = PtrPattern;
};

// A pointer that is in no window counts as one into GM, where the model finds it wild.
inline Space spaceAt(const volatile void* address) {
    const uintptr_t size = windowOf(Space::L1) - windowOf(Space::UB);
    const uintptr_t number = (reinterpret_cast<uintptr_t>(address) + size / 2 - windowOf(Space::UB)) / size;
    return number < static_cast<uintptr_t>(Space::GM) ? static_cast<Space>(number) : Space::GM;
}

}  // namespace hw::te

namespace AscendC::Te {

namespace Location {
struct GM : hw::te::Memory<hw::Space::GM> {};
struct UB : hw::te::Memory<hw::Space::UB> {};
struct L1 : hw::te::Memory<hw::Space::L1> {};
struct L0A : hw::te::Memory<hw::Space::L0A> {};
struct L0B : hw::te::Memory<hw::Space::L0B> {};
struct L0C : hw::te::Memory<hw::Space::L0C> {};
struct BIAS : hw::te::Memory<hw::Space::BIAS_TABLE> {};
struct FIXBUF : hw::te::Memory<hw::Space::FIXPIPE> {};
struct SSBUF : hw::te::Memory<hw::Space::SSBUF> {};
struct L0ScaleA {};
struct L0ScaleB {};
}  // namespace Location

enum class CacheMode : uint8_t { CACHE_MODE_NORMAL, CACHE_MODE_DISABLE = 4, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT };

// Offsets count elements, of which a 4-bit type holds two.
template <typename PtrPattern, typename Pointer>
class HardwareMemPtr {
public:
    using ptrPattern = PtrPattern;
    using iterator = Pointer;
    using elementType = Std::remove_pointer_t<Pointer>;
    using valueType = Std::remove_cv_t<elementType>;
    using reference = elementType&;

    constexpr HardwareMemPtr(Pointer address = nullptr) : address(address) {}

    constexpr Pointer Get() const { return address; }
    reference operator*() const { return *address; }
    reference operator[](int64_t index) const { return *hw::advanced(address, index); }
    HardwareMemPtr operator+(int64_t offset) const { return hw::advanced(address, offset); }
    HardwareMemPtr operator&(uint64_t mask) const { return withOffset(offset() & mask); }
    HardwareMemPtr operator|(uint64_t mask) const { return withOffset(offset() | mask); }

#define HW_COMPARISON(symbol) \
    constexpr bool operator symbol(const HardwareMemPtr& other) const { return address symbol other.address; }
    HW_COMPARISON(==)
    HW_COMPARISON(!=)
    HW_COMPARISON(<)
    HW_COMPARISON(<=)
    HW_COMPARISON(>)
    HW_COMPARISON(>=)
#undef HW_COMPARISON

private:
    Pointer address;

    // A mask must leave an on-chip pointer in its memory's window.
    uintptr_t window() const {
        const hw::Space space = hw::te::spaceAt(address);
        return space == hw::Space::GM ? 0 : hw::windowOf(space);
    }
    uintptr_t offset() const { return reinterpret_cast<uintptr_t>(address) - window(); }
    Pointer withOffset(uintptr_t offset) const { return reinterpret_cast<Pointer>(window() + offset); }
};

template <typename PtrPattern, typename DataType, typename Addr, typename = Std::enable_if_t<Std::is_integral_v<Addr>>>
HardwareMemPtr<PtrPattern, DataType*> MakeMemPtr(Addr addr) {
    const uint64_t number = addr;
    if constexpr (Std::is_one_of_v<PtrPattern, Location::GM, Location::L0ScaleA, Location::L0ScaleB>)
        return reinterpret_cast<DataType*>(number);
    else
        return static_cast<DataType*>(hw::In<PtrPattern::space>(number));
}

template <typename PtrPattern = hw::te::ByAddress, typename T>
constexpr HardwareMemPtr<PtrPattern, T*> MakeMemPtr(T* iterator) {
    return iterator;
}

template <typename PtrPattern = void, typename Before, typename Pointer>
constexpr auto MakeMemPtr(HardwareMemPtr<Before, Pointer> iterator) {
    return MakeMemPtr<Std::conditional_t<Std::is_void_v<PtrPattern>, Before, PtrPattern>>(iterator.Get());
}

template <typename Iterator>
class ViewEngine {
public:
    using iterator = Iterator;
    using elementType = typename Iterator::elementType;
    using valueType = typename Iterator::valueType;
    using reference = typename Iterator::reference;

    constexpr ViewEngine(Iterator start = {}, CacheMode mode = CacheMode::CACHE_MODE_NORMAL)
        : start(start), mode(mode) {}

    constexpr Iterator& Begin() { return start; }
    constexpr const Iterator& Begin() const { return start; }
    constexpr uint8_t GetCacheMode() const { return static_cast<uint8_t>(mode); }
    constexpr void SetCacheMode(CacheMode given) { mode = given; }
    ViewEngine operator+(int64_t offset) const { return {start + offset, mode}; }

private:
    Iterator start;
    CacheMode mode;
};

template <typename T>
using GetMemLocation = typename hw::te::Named<typename T::iterator::ptrPattern>::type;

}  // namespace AscendC::Te
