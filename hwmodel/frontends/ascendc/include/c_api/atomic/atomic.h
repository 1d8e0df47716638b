// Makes the copies to GM that follow atomic.
#pragma once

#include "ascendc/control.h"

#define HW_ATOMIC(name, Name, type, T) \
    inline void asc_set_atomic_##name##_##type() { AscendC::SetAtomic##Name<T>(); }
#define HW_ATOMICS(type, T) HW_ATOMIC(add, Add, type, T) HW_ATOMIC(max, Max, type, T) HW_ATOMIC(min, Min, type, T)
HW_ATOMICS(float, float)
HW_ATOMICS(float16, half)
HW_ATOMICS(bfloat, bfloat16_t)
HW_ATOMICS(int, int32_t)
HW_ATOMICS(int16, int16_t)
HW_ATOMICS(int8, int8_t)
#undef HW_ATOMICS
#undef HW_ATOMIC

inline void asc_set_atomic_none() { AscendC::DisableDmaAtomic(); }

union asc_store_atomic_config {
    uint64_t config = 0;
    struct {
        uint64_t atomic_type : 3, atomic_op : 2, reserved1 : 59;
    };
};

inline void asc_get_store_atomic_config(asc_store_atomic_config& config) {
    uint16_t type, op;
    AscendC::GetStoreAtomicConfig(type, op);
    config.config = type | op << 3;
}
