// Filling registers, and moving their lanes about.
#pragma once

#include "ascendc/reg/masks.h"

namespace hw::reg {

// The bits that one register of a U holds for `scalar`.
template <typename U, typename Scalar>
Bits<U> bitsOf(Scalar scalar, int part) {
    return static_cast<Bits<U>>(__builtin_bit_cast(Unsigned<sizeof(Element<U>)>, static_cast<Element<U>>(scalar)) >>
                                8 * sizeof(Bits<U>) * part);
}

}  // namespace hw::reg

namespace AscendC::Reg {

#define HW_EACH_PART(U) for (int part = 0; part < U::REG_NUM; ++part)

template <typename T = DefaultType, typename U, typename S>
void Duplicate(S& dstReg, U scalarValue) {
    HW_EACH_PART(S) hw::send("fill_register", hw::reg::bits(dstReg, part), hw::reg::bitsOf<S>(scalarValue, part));
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U, typename S>
void Duplicate(S& dstReg, U scalarValue, const MaskReg& mask) {
    HW_EACH_PART(S) {
        hw::send("fill_lanes", hw::reg::bits(dstReg, part), hw::reg::bitsOf<S>(scalarValue, part), mask,
                 mode == MaskMergeMode::MERGING);
    }
}

template <typename T = DefaultType, HighLowPart pos = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename S>
void Duplicate(S& dstReg, const S& srcReg, const MaskReg& mask) {
    HW_EACH_PART(S) {
        hw::send("broadcast_lane", hw::reg::bits(dstReg, part), hw::reg::bits(srcReg, part), mask,
                 pos == HighLowPart::HIGHEST ? -1 : 0, mode == MaskMergeMode::MERGING);
    }
}

template <typename T = DefaultType, typename U>
void Move(U& dstReg, const U& srcReg) {
    dstReg = srcReg;
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, typename U>
void Move(U& dstReg, const U& srcReg, const MaskReg& mask) {
    static_assert(mode == MaskMergeMode::MERGING, "Move has only MaskMergeMode::MERGING");
    HW_EACH_PART(U) hw::send("move_lanes", hw::reg::bits(dstReg, part), hw::reg::bits(srcReg, part), mask);
}

template <typename T = DefaultType, typename U>
void Select(U& dstReg, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {
    using hw::reg::bits;
    HW_EACH_PART(U) hw::send("select_lanes", bits(dstReg, part), bits(srcReg0, part), bits(srcReg1, part), mask);
}

#define HW_INTERLEAVE(Name, undo)                                                                       \
    template <typename T = DefaultType, typename U>                                                     \
    void Name(U& dstReg0, U& dstReg1, const U& srcReg0, const U& srcReg1) {                             \
        using hw::reg::bits;                                                                            \
        HW_EACH_PART(U) {                                                                               \
            hw::send("interleave_lanes", bits(dstReg0, part), bits(dstReg1, part), bits(srcReg0, part), \
                     bits(srcReg1, part), sizeof(hw::reg::Bits<U>), undo);                              \
        }                                                                                               \
    }
HW_INTERLEAVE(Interleave, false)
HW_INTERLEAVE(DeInterleave, true)
#undef HW_INTERLEAVE
#undef HW_EACH_PART

template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST, typename S,
          typename V>
void Pack(S& dstReg, const V& srcReg) {
    static_assert(!hw::reg::isPair<V>, "Pack takes no register pair: its low halves are reg[0]");
    hw::send("pack_lanes", dstReg, srcReg, part);
}

template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST, typename S,
          typename V>
void UnPack(S& dstReg, const V& srcReg) {
    static_assert(!hw::reg::isPair<S>, "UnPack gives no register pair: use Cast");
    hw::send("unpack_lanes", dstReg, srcReg, part);
}

template <typename T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, typename U>
void Squeeze(U& dstReg, const U& srcReg, const MaskReg& mask) {
    hw::send("squeeze_lanes", dstReg, srcReg, mask, store == GatherMaskMode::STORE_REG);
}

template <typename T = DefaultType, typename U>
void Unsqueeze(U& dstReg, const MaskReg& mask) {
    hw::send("count_earlier_lanes", dstReg, mask);
}

template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
void Gather(S& dstReg, const S& srcReg, const V& indexReg) {
    hw::send("gather_lanes", hw::reg::bits(dstReg), hw::reg::bits(srcReg), hw::reg::bits(indexReg));
}

template <SpecialPurposeReg spr>
void ClearSpr() {
    hw::send("clear_ar");
}

template <SpecialPurposeReg spr>
int64_t GetSpr() {
    return hw::ask("read_ar");
}

}  // namespace AscendC::Reg

namespace AscendC {
using Reg::ClearSpr;
using Reg::GetSpr;
}  // namespace AscendC
