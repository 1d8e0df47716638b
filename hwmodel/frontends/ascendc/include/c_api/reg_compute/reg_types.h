// The C interface's registers are those of AscendC::Reg, and its functions are Reg's operations under other names.
#pragma once

#include "ascendc/reg.h"

namespace hw {

namespace Reg = AscendC::Reg;
using Deduced = Reg::DefaultType;

template <typename T>
using Vector = Reg::RegTensor<T>;

template <typename T>
Reg::MaskReg maskOf(Reg::MaskPattern pattern) {
    Reg::MaskReg mask;
    send("mask_from_pattern", mask, dtype<T>(), reg::patternNames[static_cast<int>(pattern)]);
    return mask;
}

}  // namespace hw

#define HW_PATTERN(name) PAT_##name = hw::Reg::MaskPattern::name
inline constexpr auto HW_PATTERN(ALL), HW_PATTERN(VL1), HW_PATTERN(VL2), HW_PATTERN(VL3), HW_PATTERN(VL4),
    HW_PATTERN(VL8), HW_PATTERN(VL16), HW_PATTERN(VL32), HW_PATTERN(VL64), HW_PATTERN(VL128), HW_PATTERN(M3),
    HW_PATTERN(M4), HW_PATTERN(H), HW_PATTERN(Q), HW_PATTERN(ALLF);
#undef HW_PATTERN

#define HW_VECTOR(element, short)                 \
    using vector_##element = hw::Vector<element>; \
    using vector_##short = vector_##element
HW_VECTOR(uint8_t, u8);
HW_VECTOR(uint16_t, u16);
HW_VECTOR(uint32_t, u32);
HW_VECTOR(uint64_t, u64);
HW_VECTOR(int8_t, s8);
HW_VECTOR(int16_t, s16);
HW_VECTOR(int32_t, s32);
HW_VECTOR(int64_t, s64);
HW_VECTOR(int4x2_t, s4x2);
HW_VECTOR(half, f16);
HW_VECTOR(float, f32);
HW_VECTOR(bfloat16_t, bf16);
HW_VECTOR(hifloat8_t, hif8);
HW_VECTOR(fp8_e4m3fn_t, f8e4m3);
HW_VECTOR(fp8_e5m2_t, f8e5m2);
HW_VECTOR(fp8_e8m0_t, f8e8m0);
HW_VECTOR(fp4x2_e2m1_t, f4e2m1x2);
HW_VECTOR(fp4x2_e1m2_t, f4e1m2x2);
#undef HW_VECTOR

using vector_bool = hw::Reg::MaskReg;
using vector_load_unalign = hw::Reg::UnalignRegForLoad;
using vector_store_unalign = hw::Reg::UnalignRegForStore;
using addr_reg = hw::Reg::AddrReg;
using iter_reg = addr_reg;

// asc_`name` hands its arguments on to the function that follows.
#define HW_SAME_AS(name, ...)                   \
    template <typename... Arguments>            \
    void asc_##name(Arguments&&... arguments) { \
        using namespace hw;                     \
        using namespace AscendC::Reg;           \
        __VA_ARGS__(arguments...);              \
    }
