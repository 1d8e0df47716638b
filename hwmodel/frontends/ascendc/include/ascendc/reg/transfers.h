// Loads and stores of registers.
#pragma once

#include "ascendc/reg/registers.h"

namespace AscendC::Reg {

template <typename T>
void LoadAlign(RegTensor<T>& dstReg, T* srcAddr) {
    hw::send("load_register", dstReg, srcAddr);
}

template <typename T>
void StoreAlign(T* dstAddr, RegTensor<T>& srcReg, MaskReg& mask) {
    hw::send("store_register", dstAddr, srcReg, mask);
}

}  // namespace AscendC::Reg
