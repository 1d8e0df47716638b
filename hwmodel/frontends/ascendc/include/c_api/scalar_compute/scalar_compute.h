// The scalar unit's bit counts, conversions, and accesses to GM that go past its cache.
#pragma once

#include "ascendc/cache.h"
#include "ascendc/reg/options.h"
#include "ascendc/scalars.h"

inline int64_t asc_popc(uint64_t value) { return AscendC::GetBitCount<1>(value); }
inline int64_t asc_zero_bits_cnt(uint64_t value) { return AscendC::GetBitCount<0>(value); }
inline int64_t asc_ffs(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
inline int64_t asc_ffz(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
inline int64_t asc_clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
inline int64_t asc_sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }
inline uint64_t asc_set_nthbit(uint64_t bits, int64_t idx) { return bits | uint64_t{1} << (idx & 63); }
inline uint64_t asc_clear_nthbit(uint64_t bits, int64_t idx) { return ~asc_set_nthbit(~bits, idx); }

#define HW_ROUNDING(name, mode)                                                \
    inline int32_t asc_float2int32_##name(float value) {                       \
        return AscendC::Cast<float, int32_t, AscendC::RoundMode::mode>(value); \
    }
HW_ROUNDING(rd, CAST_FLOOR)
HW_ROUNDING(ru, CAST_CEIL)
HW_ROUNDING(rn, CAST_RINT)
HW_ROUNDING(rna, CAST_ROUND)
#undef HW_ROUNDING

// The pointer alone decides the type.

template <typename T>
void asc_store_dev(T* addr, std::common_type_t<T> value) {
    hw::send("store_uncached", "asc_store_dev", addr, sizeof(T), hw::codeOf(value));
}

#define HW_ATOMIC(name, how)                                                                                     \
    template <typename T>                                                                                        \
    T asc_atomic_##name(T* address, std::common_type_t<T> val) {                                                 \
        return hw::look<T>("change_scalar", "asc_atomic_" #name, how, address, hw::dtype<T>(), hw::codeOf(val)); \
    }
HW_ATOMIC(add, "add")
HW_ATOMIC(sub, "sub")
HW_ATOMIC(max, "max")
HW_ATOMIC(min, "min")
HW_ATOMIC(exch, "exchange")
HW_ATOMIC(and, "and")
HW_ATOMIC(or, "or")
HW_ATOMIC(xor, "xor")
HW_ATOMIC(inc, "inc")
HW_ATOMIC(dec, "dec")
#undef HW_ATOMIC

template <typename T>
T asc_atomic_cas(T* address, std::common_type_t<T> compare, std::common_type_t<T> val) {
    return AscendC::AtomicCas(address, compare, val);
}
