// Making masks.
#pragma once

#include "ascendc/reg/registers.h"

namespace AscendC::Reg {

template <typename T>
MaskReg UpdateMask(uint32_t& scalarValue) {
    constexpr uint32_t lanes = 256 / sizeof(T);
    MaskReg mask;
    hw::send("mask_from_count", mask, hw::dtype<T>(), scalarValue < lanes ? scalarValue : lanes);
    scalarValue -= scalarValue < lanes ? scalarValue : lanes;
    return mask;
}

}  // namespace AscendC::Reg
