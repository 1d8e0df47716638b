// Lane-wise arithmetic on registers.
#pragma once

#include "ascendc/reg/registers.h"

namespace AscendC::Reg {

template <typename T>
void Add(RegTensor<T>& dstReg, RegTensor<T>& srcReg0, RegTensor<T>& srcReg1, MaskReg& mask) {
    hw::send("binary", "Add", "ADD", dstReg, srcReg0, srcReg1, mask);
}

}  // namespace AscendC::Reg
