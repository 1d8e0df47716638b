// Making masks, and operations on them.
#pragma once

#include "ascendc/reg/registers.h"

namespace hw::reg {

inline constexpr const char* patternNames[] = {"ALL",  "VL1",   "VL2", "VL3", "VL4", "VL8", "VL16", "VL32",
                                               "VL64", "VL128", "M3",  "M4",  "H",   "Q",   "",     "ALLF"};

}  // namespace hw::reg

namespace AscendC::Reg {

template <typename T, MaskPattern mode = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne>
MaskReg CreateMask() {
    MaskReg mask;
    hw::send("mask_from_pattern", mask, hw::dtype<hw::Unsigned<sizeof(T) / regTrait.REG_NUM>>(),
             hw::reg::patternNames[static_cast<int>(mode)]);
    return mask;
}

// The count is clamped before it is sent, so that calls with different counts can have the same body.
template <typename T, const RegTrait& regTrait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& scalarValue) {
    constexpr uint32_t width = sizeof(T) / regTrait.REG_NUM, lanes = VECTOR_REG_WIDTH / width;
    const uint32_t count = scalarValue < lanes ? scalarValue : lanes;
    MaskReg mask;
    hw::send("mask_from_count", mask, hw::dtype<hw::Unsigned<width>>(), count);
    scalarValue -= count;
    return mask;
}

template <typename T>
MaskReg MoveMask() {
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes a type of 16 or 32 bits");
    MaskReg mask;
    hw::send("mask_from_special", mask, hw::dtype<hw::Unsigned<sizeof(T)>>());
    return mask;
}

template <typename T = DefaultType, int16_t offset, typename U>
void MaskGenWithRegTensor(MaskReg& dst, const U& srcReg) {
    constexpr int size = sizeof(typename U::ActualT);
    static_assert(size == 2 || size == 4, "MaskGenWithRegTensor takes a register of 16-bit or 32-bit elements");
    static_assert(offset >= 0 && offset < 8 * size, "the offset of MaskGenWithRegTensor must be below the type's bits");
    hw::send("mask_from_bits", dst, hw::reg::bits(srcReg), offset);
}

inline void Not(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
    hw::send("mask_logic", "pnot", dst, mask, src);
}
inline void Move(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
    hw::send("mask_logic", "pmov", dst, mask, src);
}
inline void Move(MaskReg& dst, const MaskReg& src) { dst = src; }

#define HW_LOGIC(Name, instruction)                                                                 \
    inline void Name(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) { \
        hw::send("mask_logic", instruction, dst, mask, src0, src1);                                 \
    }
HW_LOGIC(And, "pand")
HW_LOGIC(Or, "por")
HW_LOGIC(Xor, "pxor")
#undef HW_LOGIC

inline void Select(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) {
    hw::send("select_lanes", dst, src0, src1, mask);
}

template <typename T>
void Interleave(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) {
    static_assert(sizeof(T) <= 4, "masks are interleaved in lanes of up to 32 bits");
    hw::send("interleave_lanes", dst0, dst1, src0, src1, sizeof(T), false);
}

template <typename T>
void DeInterleave(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) {
    static_assert(sizeof(T) <= 4, "masks are interleaved in lanes of up to 32 bits");
    hw::send("interleave_lanes", dst0, dst1, src0, src1, sizeof(T), true);
}

template <HighLowPart part = HighLowPart::LOWEST>
void Pack(MaskReg& dst, const MaskReg& src) {
    hw::send("pack_lanes", dst, src, part);
}

template <HighLowPart part = HighLowPart::LOWEST>
void UnPack(MaskReg& dst, const MaskReg& src) {
    hw::send("unpack_lanes", dst, src, part);
}

}  // namespace AscendC::Reg
