// The rewrite turns a device function's `printf` and `clock` into these, and leaves the host's alone.
#pragma once

#include <cstdio>

#include "hwmodel/wire.h"

namespace hw {

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool prints = false;
#else
constexpr bool prints = true;
#endif

// An argument keeps its type, so a half prints rightly, and so does a 64-bit number under a plain %d.
struct Printed {
    enum Kind { integer, real, pointer } kind = integer;
    int bytes = 8;
    int64_t whole = 0;
    double fraction = 0;

    Printed() = default;
    template <typename T>
    Printed(const T& value) {
        if constexpr (std::is_floating_point_v<T> || isNarrowFloat<T>) {
            kind = real, fraction = value;
        } else if constexpr (std::is_pointer_v<std::decay_t<T>> || std::is_null_pointer_v<T>) {
            kind = pointer, whole = reinterpret_cast<int64_t>(static_cast<const volatile void*>(value));
        } else {
            static_assert(std::is_enum_v<T> || std::is_convertible_v<T, int64_t>,
                          "printf takes numbers, strings and pointers");
            bytes = sizeof(T) > 4 || std::is_empty_v<T> ? 8 : 4, whole = static_cast<int64_t>(value);
        }
    }
};

// Inside a vector function, printing waits for `printDeferred`, which is called when that has been issued.
void printText(const char* format, const Printed* values, size_t count);
void printDeferred();
[[noreturn]] void failAssertion(const char* condition, const char* format, const Printed* values, size_t count);

template <typename... Values>
int print(const char* format, const Values&... values) {
    const Printed printed[] = {values..., {}};
    if (prints) printText(format, printed, sizeof...(values));
    return 0;
}

inline uint64_t clock() { return ask("core_cycle"); }

}  // namespace hw

template <typename... Values>
void PRINTF(const char* format, const Values&... values) {
    hw::print(format, values...);
}

namespace AscendC {
using ::PRINTF, ::printf;
}
