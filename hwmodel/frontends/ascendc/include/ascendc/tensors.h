// Tensors are pointers with a size.
#pragma once

#include "hwmodel/device.h"

namespace AscendC {

enum class TPosition { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC };
enum class Hardware { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF };

template <typename T>
class GlobalTensor {
public:
    using PrimType = T;

    void SetGlobalBuffer(T* buffer, uint64_t bufferSize = 0) { address = buffer, size = bufferSize; }
    T* GetPhyAddr(uint64_t offset = 0) const { return address + offset; }
    uint64_t GetSize() const { return size; }
    T GetValue(uint64_t offset) const { return address[offset]; }
    void SetValue(uint64_t offset, T value) const { address[offset] = value; }
    GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor rest;
        rest.SetGlobalBuffer(address + offset, size > offset ? size - offset : 0);
        return rest;
    }

private:
    T* address = nullptr;
    uint64_t size = 0;
};

template <typename T>
class LocalTensor {
public:
    using PrimType = T;

    LocalTensor() = default;
    LocalTensor(T* address, uint32_t size) : address(address), size(size) {}
    uint64_t GetPhyAddr(uint32_t offset = 0) const { return reinterpret_cast<uintptr_t>(address + offset); }
    uint32_t GetSize() const { return size; }
    LocalTensor operator[](uint32_t offset) const { return {address + offset, size > offset ? size - offset : 0}; }

    T* address = nullptr;

private:
    uint32_t size = 0;
};

// It does not round, so the user keeps each size to whole blocks.
template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
public:
    template <typename T, uint32_t tileSize>
    LocalTensor<T> Alloc() {
        return Alloc<T>(tileSize);
    }

    template <typename T>
    LocalTensor<T> Alloc(uint32_t tileSize) {
        T* address = hw::pointer<T>(space, next);
        hw::send("declare", address, tileSize * sizeof(T), "a tensor", "");
        next += tileSize * sizeof(T);
        return {address, tileSize};
    }

private:
    static constexpr hw::Space space = hw::Space(static_cast<int>(hard) - 1);
    int64_t next = hw::dynamicBase(space);
};

}  // namespace AscendC
