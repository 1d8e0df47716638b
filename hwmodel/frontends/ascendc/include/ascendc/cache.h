// The scalar unit's cache of GM, and the accesses that go past it.
#pragma once

#include "ascendc/tensors.h"

namespace AscendC {

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst) {
    if constexpr (dcciDst == DcciDst::CACHELINE_UB || dcciDst == DcciDst::CACHELINE_ATOMIC)
        hw::send("scalar_step");
    else if constexpr (entireType == CacheLine::ENTIRE_DATA_CACHE)
        hw::send("flush_whole_cache");
    else
        hw::send("flush_cache", dst.address);
}

template <typename T, CacheLine entireType, DcciDst dcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>& dst) {
    GlobalTensor<PrimT<T>> anywhere;
    anywhere.SetGlobalBuffer(dst.address);
    DataCacheCleanAndInvalid<PrimT<T>, entireType, dcciDst>(anywhere);
}

// No access is timed as a miss, so a preload costs its own issue and saves nothing.
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>&, T) {
    hw::send("scalar_step");
}
inline void ICachePreLoad(int64_t) { hw::send("scalar_step"); }
inline int64_t GetICachePreloadStatus() { return 0; }

template <typename T>
T ReadGmByPassDCache(const T* addr) {
    return hw::look<T>("load_uncached", "ReadGmByPassDCache", addr, sizeof(T));
}

template <typename T>
void WriteGmByPassDCache(T* addr, T value) {
    hw::send("store_uncached", "WriteGmByPassDCache", addr, sizeof(T), hw::codeOf(value));
}

#define HW_ATOMIC(Name, how)                                                                         \
    template <typename T>                                                                            \
    T Name(T* address, T value) {                                                                    \
        return hw::look<T>("change_scalar", #Name, how, address, hw::dtype<T>(), hw::codeOf(value)); \
    }
HW_ATOMIC(AtomicAdd, "add")
HW_ATOMIC(AtomicMax, "max")
HW_ATOMIC(AtomicMin, "min")
HW_ATOMIC(AtomicExch, "exchange")
#undef HW_ATOMIC

template <typename T>
T AtomicCas(T* address, T expected, T value) {
    return hw::look<T>("change_scalar", "AtomicCas", "compare", address, hw::dtype<T>(), hw::codeOf(expected),
                       hw::codeOf(value));
}

}  // namespace AscendC
