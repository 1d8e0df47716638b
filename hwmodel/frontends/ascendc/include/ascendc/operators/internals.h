// What operators use from beneath the manual: the compiler's mask builtins, and helpers of the vendor's own headers.
#pragma once

#include "ascendc/vector/masks.h"
#include "c_api/reg_compute/reg_types.h"

inline constexpr auto POST_UPDATE = AscendC::Reg::PostLiteral::POST_MODE_UPDATE;

#define HW_MASK_BUILTINS(bits)                                            \
    template <typename T = uint##bits##_t>                                \
    vector_bool plt_b##bits(uint32_t& count, AscendC::Reg::PostLiteral) { \
        return AscendC::Reg::UpdateMask<T>(count);                        \
    }                                                                     \
    template <typename T = uint##bits##_t>                                \
    vector_bool pset_b##bits(AscendC::Reg::MaskPattern pattern) {         \
        return hw::maskOf<T>(pattern);                                    \
    }
HW_MASK_BUILTINS(8)
HW_MASK_BUILTINS(16)
HW_MASK_BUILTINS(32)
#undef HW_MASK_BUILTINS

namespace AscendC {

using TrueType = std::true_type;
using FalseType = std::false_type;

struct AscendCUtils {
    template <typename T, bool isSetMask = true>
    static void SetMask(uint64_t maskHigh, uint64_t maskLow) {
        if (isSetMask) SetVectorMask<T>(maskHigh, maskLow);
    }

    template <typename T, bool isSetMask = true>
    static void SetMask(int32_t len) {
        if (isSetMask) SetVectorMask<T>(len != 64 && len == hw::elementsIn<T>(256) ? 128 : len);
    }
};

}  // namespace AscendC
