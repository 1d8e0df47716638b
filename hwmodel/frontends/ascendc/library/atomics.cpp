// The instrumentation turns the host's atomic operations into calls, which here do just what was asked.
#include <cstdint>

// clang-format off
#define HW_UPDATE(bits, name, builtin)                                                                      \
    int##bits##_t __tsan_atomic##bits##_##name(volatile int##bits##_t* at, int##bits##_t value, int) {      \
        return builtin(at, value, __ATOMIC_SEQ_CST);                                                        \
    }

#define HW_SWAP(bits, name)                                                                                 \
    int __tsan_atomic##bits##_##name(int##bits##_t* at, int##bits##_t* old, int##bits##_t value, int, int) { \
        return __atomic_compare_exchange_n(at, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);      \
    }

#define HW_ATOMICS(bits)                                                                                    \
    int##bits##_t __tsan_atomic##bits##_load(const volatile int##bits##_t* at, int) {                       \
        return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                                       \
    }                                                                                                       \
    void __tsan_atomic##bits##_store(volatile int##bits##_t* at, int##bits##_t value, int) {                \
        __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                                      \
    }                                                                                                       \
    int##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                               \
        volatile int##bits##_t* at, int##bits##_t old, int##bits##_t value, int, int) {                     \
        return __sync_val_compare_and_swap(at, old, value);                                                 \
    }                                                                                                       \
    HW_SWAP(bits, compare_exchange_strong)                                                                  \
    HW_SWAP(bits, compare_exchange_weak)                                                                    \
    HW_UPDATE(bits, exchange, __atomic_exchange_n)                                                          \
    HW_UPDATE(bits, fetch_add, __atomic_fetch_add)                                                          \
    HW_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                          \
    HW_UPDATE(bits, fetch_and, __atomic_fetch_and)                                                          \
    HW_UPDATE(bits, fetch_or, __atomic_fetch_or)                                                            \
    HW_UPDATE(bits, fetch_xor, __atomic_fetch_xor)
// clang-format on

extern "C" {

HW_ATOMICS(8)
HW_ATOMICS(16)
HW_ATOMICS(32)
HW_ATOMICS(64)

void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int) {}
void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void**) {}
void __tsan_vptr_update(void**, void*) {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}

}  // extern "C"
