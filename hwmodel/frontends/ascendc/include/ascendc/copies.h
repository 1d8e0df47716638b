// Copies between GM and UB.
#pragma once

#include "ascendc/tensors.h"

namespace AscendC {

// Whole blocks move, and the rest of `count` is left out.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count) {
    const int64_t bytes = count * sizeof(T) / 32 * 32;
    hw::send("load_bursts", "DataCopy", dst.address, src.GetPhyAddr(), hw::dtype<T>(), 1, bytes, bytes, bytes);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    const int64_t bytes = count * sizeof(T) / 32 * 32;
    hw::send("store_bursts", "DataCopy", dst.GetPhyAddr(), src.address, hw::dtype<T>(), 1, bytes, bytes, bytes);
}

}  // namespace AscendC
