// An operator holds the code of all its tiling keys. These names of the high-level libraries are common in some keys'
// code, so they compile, and are refused only when a core reaches them.
#pragma once

#include "ascendc/tensors.h"

namespace AscendC {

namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

#define HW_BY_PATTERN(Name)                                                                                            \
    template <typename T, typename Axes, bool isReuseSource = false, typename... Rest>                                 \
    std::enable_if_t<SupportType<Axes, Pattern::Reduce::AR, Pattern::Reduce::RA>()> Name(const Rest&...) {             \
        hw::fail("invalid-argument", #Name " with a Pattern is not modelled: it belongs to the high-level libraries"); \
    }
HW_BY_PATTERN(ReduceSum)
HW_BY_PATTERN(ReduceMax)
HW_BY_PATTERN(ReduceMin)
#undef HW_BY_PATTERN

}  // namespace AscendC
