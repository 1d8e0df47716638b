// A list of tensors in GM. Its 64-bit words are the offset of the pointers, each tensor's shape, and the pointers.
#pragma once

#include "ascendc/tensors.h"

namespace AscendC {

template <typename T>
class TensorDesc {
public:
    void SetShapeAddr(uint64_t* shapePtr) { shape = shapePtr; }
    uint64_t GetDim() const { return dim; }
    uint64_t GetIndex() const { return index; }
    T* GetDataPtr() const { return data; }

    uint64_t GetShape(uint32_t offset) const {
        if (offset >= dim) hw::fail("out-of-bounds", "this asks for dimension {} of a tensor that has {}", offset, dim);
        return shape[offset];
    }

    // Its size is in bytes, as the vendor's is.
    GlobalTensor<T> GetDataObj() const {
        uint64_t size = sizeof(T);
        for (uint32_t axis = 0; axis < dim; ++axis) size *= shape[axis];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data, size);
        return tensor;
    }

private:
    friend class ListTensorDesc;
    uint32_t dim = 0, index = 0;
    uint64_t* shape = nullptr;
    T* data = nullptr;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* data, uint32_t length = -1, uint32_t shapeSize = -1) { Init(data, length, shapeSize); }

    // A shape starts with the number of dimensions, and above it the count of tensors or else the tensor's own index.
    void Init(void* data, uint32_t = -1, uint32_t = -1) {
        shapes = static_cast<uint64_t*>(data) + 1;
        pointers = shapes - 1 + word(shapes - 1) / sizeof(uint64_t);
        const uint64_t head = word(shapes);
        dim = static_cast<uint32_t>(head);
        count = head >> 32 ? head >> 32 : (word(pointers - (dim ? dim + 1 : 2)) >> 32) + 1;
    }

    uint32_t GetSize() const { return count; }

    template <typename T>
    T* GetDataPtr(uint32_t index) const {
        if (index >= count) hw::fail("out-of-bounds", "this asks for tensor {} of a list of {}", index, count);
        return reinterpret_cast<T*>(word(pointers + index));
    }

    template <typename T>
    void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
        if (dim && !desc.shape)
            hw::fail("invalid-argument", "GetDesc has no room for the shape: call SetShapeAddr first");
        desc.data = GetDataPtr<T>(index), desc.dim = dim, desc.index = index;
        for (uint32_t axis = 0; axis < dim; ++axis) desc.shape[axis] = word(shapes + index * (dim + 1) + 1 + axis);
    }

private:
    uint64_t *shapes = nullptr, *pointers = nullptr;
    uint32_t dim = 0, count = 0;

    static uint64_t word(const uint64_t* address) { return hw::ask<uint64_t>("load_scalar", address, 8); }
};

}  // namespace AscendC
