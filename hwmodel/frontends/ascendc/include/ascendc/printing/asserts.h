// Assertions and traps. Each ends the launch with an error at its line, as the C library's own assert does here.
#pragma once

#include <cassert>

#include "ascendc/printing/text.h"

namespace hw {

template <typename... Values>
[[noreturn]] void assertionFails(const char* condition, const char* format = "", const Values&... values) {
    const Printed printed[] = {values..., {}};
    failAssertion(condition, format, printed, sizeof...(values));
}

}  // namespace hw

#undef assert
#if defined(NDEBUG) || (defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0)
#define ascendc_assert(...) void(0)
#else
#define ascendc_assert(condition, ...) \
    (static_cast<bool>(condition) ? void(0) : hw::assertionFails(#condition, ##__VA_ARGS__))
#endif
#define assert ascendc_assert

// These act only in the vendor's CPU mode.
#ifndef ASSERT
#define ASSERT(...)
#endif
#define ASCENDC_ASSERT(...)

[[noreturn]] inline void __trap() { hw::fail("invalid-argument", "the kernel has reached a trap"); }

namespace AscendC {
[[noreturn]] inline void Trap() { __trap(); }
}  // namespace AscendC
