// Element-wise arithmetic.
#pragma once

#include "ascendc/reg.h"
#include "ascendc/tensors.h"

namespace AscendC {

template <typename T>
void Add(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count) {
    constexpr uint32_t lanes = 256 / sizeof(T);
    hw::VectorFunction function("Add");
    Reg::RegTensor<T> first, second, result;
    uint32_t left = count;
    HW_FOR(uint32_t at = 0, left, at += lanes) {
        Reg::MaskReg mask = Reg::UpdateMask<T>(left);
        Reg::LoadAlign(first, src0.address + at);
        Reg::LoadAlign(second, src1.address + at);
        Reg::Add(result, first, second, mask);
        Reg::StoreAlign(dst.address + at, result, mask);
    }
}

}  // namespace AscendC
