// Arithmetic, logic and rearrangement on registers, and the making of masks and addresses.
#pragma once

#include "c_api/reg_compute/reg_types.h"

HW_SAME_AS(abs, Abs)
HW_SAME_AS(exp, Exp)
HW_SAME_AS(ln, Ln)
HW_SAME_AS(neg, Neg)
HW_SAME_AS(not, Not)
HW_SAME_AS(relu, Relu)
HW_SAME_AS(sqrt, Sqrt)

HW_SAME_AS(abs_sub, AbsSub)
HW_SAME_AS(add, Add)
HW_SAME_AS(addc, AddC)
HW_SAME_AS(and, And)
HW_SAME_AS(div, Div)
HW_SAME_AS(exp_sub, ExpSub)
HW_SAME_AS(exp_sub_v2, ExpSub<Deduced, Deduced, RegLayout::ONE>)
HW_SAME_AS(madd, MulDstAdd)
HW_SAME_AS(max, Max)
HW_SAME_AS(min, Min)
HW_SAME_AS(mul, Mul)
HW_SAME_AS(mull, Mull)
HW_SAME_AS(or, Or)
HW_SAME_AS(prelu, Prelu)
HW_SAME_AS(select, Select)
HW_SAME_AS(shiftleft, ShiftLeft)
HW_SAME_AS(shiftright, ShiftRight)
HW_SAME_AS(sub, Sub)
HW_SAME_AS(subc, SubC)
HW_SAME_AS(xor, Xor)

HW_SAME_AS(add_scalar, Adds)
HW_SAME_AS(axpy, Axpy)
HW_SAME_AS(leakyrelu, LeakyRelu)
HW_SAME_AS(max_scalar, Maxs)
HW_SAME_AS(min_scalar, Mins)
HW_SAME_AS(mul_scalar, Muls)
HW_SAME_AS(muls, MulsCast)
HW_SAME_AS(shiftleft_scalar, ShiftLefts)
HW_SAME_AS(shiftright_scalar, ShiftRights)

template <typename Half, typename Source, typename Mask>
void asc_muls_v2(Half& dst, Source&& src, float value, Mask&& mask) {
    hw::Reg::MulsCast<half, float, float, hw::Reg::RegLayout::ONE>(dst, src, value, mask);
}

#define HW_COMPARISON(name, mode)                              \
    HW_SAME_AS(name, Compare<Deduced, AscendC::CMPMODE::mode>) \
    HW_SAME_AS(name##_scalar, Compares<Deduced, AscendC::CMPMODE::mode>)
HW_COMPARISON(eq, EQ)
HW_COMPARISON(ne, NE)
HW_COMPARISON(lt, LT)
HW_COMPARISON(le, LE)
HW_COMPARISON(gt, GT)
HW_COMPARISON(ge, GE)
#undef HW_COMPARISON

#define HW_REDUCTION(name, type)                        \
    HW_SAME_AS(reduce_##name, Reduce<ReduceType::type>) \
    HW_SAME_AS(reduce_##name##_datablock, ReduceDataBlock<ReduceType::type>)
HW_REDUCTION(sum, SUM)
HW_REDUCTION(max, MAX)
HW_REDUCTION(min, MIN)
#undef HW_REDUCTION
HW_SAME_AS(pair_reduce_sum, PairReduceElem)

#define HW_HISTOGRAM(name, type, bin)     \
    HW_SAME_AS(name##_histogram_bin##bin, \
               Histograms<uint8_t, uint16_t, HistogramsBinType::BIN##bin, HistogramsType::type>)
HW_HISTOGRAM(frequency, FREQUENCY, 0)
HW_HISTOGRAM(frequency, FREQUENCY, 1)
HW_HISTOGRAM(cumulative, ACCUMULATE, 0)
HW_HISTOGRAM(cumulative, ACCUMULATE, 1)
#undef HW_HISTOGRAM

// Filling and rearranging

HW_SAME_AS(arange, Arange)
HW_SAME_AS(arange_descend, Arange<Deduced, IndexOrder::DECREASE_ORDER>)
HW_SAME_AS(duplicate, Duplicate)
HW_SAME_AS(duplicate_scalar, Duplicate)
HW_SAME_AS(intlv, Interleave)
HW_SAME_AS(deintlv, DeInterleave)
HW_SAME_AS(unsqueeze, Unsqueeze)

// On bits, since these take more types than Reg::Squeeze does.
#define HW_SQUEEZE(name, mode)                                                                                      \
    template <typename T>                                                                                           \
    void asc_##name(hw::Vector<T>& dst, const hw::Vector<T>& src, const vector_bool& mask) {                        \
        hw::Reg::Squeeze<hw::Deduced, hw::Reg::GatherMaskMode::mode>(hw::reg::bits(dst), hw::reg::bits(src), mask); \
    }
HW_SQUEEZE(squeeze, NO_STORE_REG)
HW_SQUEEZE(squeeze_with_status, STORE_REG)
HW_SQUEEZE(squeeze_v2, STORE_REG)
#undef HW_SQUEEZE

inline void asc_clear_ar_spr() { hw::Reg::ClearSpr<AscendC::SpecialPurposeReg::AR>(); }

#define HW_HALF(name, Operation, part)                                        \
    template <typename Target, typename Source>                               \
    void asc_##name(Target& dst, Source&& src) {                              \
        using namespace AscendC::Reg;                                         \
        if constexpr (std::is_same_v<Target, MaskReg>)                        \
            Operation<HighLowPart::part>(dst, src);                           \
        else                                                                  \
            Operation<DefaultType, DefaultType, HighLowPart::part>(dst, src); \
    }
HW_HALF(pack_to_low, Pack, LOWEST)
HW_HALF(pack_to_high, Pack, HIGHEST)
HW_HALF(unpack_lower, UnPack, LOWEST)
HW_HALF(unpack_upper, UnPack, HIGHEST)
#undef HW_HALF
HW_SAME_AS(pack, asc_pack_to_low)
HW_SAME_AS(pack_v2, asc_pack_to_high)

// Masks and addresses

namespace hw {

// The first stride is that of the innermost loop, and the hardware multiplies each by its loop's counter.
template <typename T>
addr_reg addressOf(uint32_t stride0, uint32_t stride1, uint32_t stride2, uint32_t stride3) {
    return Reg::CreateAddrReg<T>(passOfLoop(3), stride3, passOfLoop(2), stride2, passOfLoop(1), stride1, passOfLoop(0),
                                 stride0);
}

}  // namespace hw

template <typename Register, typename... Mask>
void asc_copy(Register& dst, const Register& src, const Mask&... mask) {
    hw::Reg::Move(dst, src, mask...);
}

template <typename T>
void asc_copy(vector_bool& dst, const hw::Vector<T>& src, int16_t part) {
    if (part < 0 || part >= int(8 * sizeof(T)))
        hw::fail("invalid-argument", "asc_copy's register has no part {}", part);
    hw::send("mask_from_bits", dst, hw::reg::bits(src), part);
}

// They are templates so that a program which does not use one does not compile it.
#define HW_OF_WIDTH(bits)                                                                              \
    template <typename T = uint##bits##_t>                                                             \
    vector_bool asc_create_mask_b##bits(hw::Reg::MaskPattern pattern) {                                \
        return hw::maskOf<T>(pattern);                                                                 \
    }                                                                                                  \
    template <typename T = uint##bits##_t>                                                             \
    vector_bool asc_update_mask_b##bits(uint32_t& value) {                                             \
        return hw::Reg::UpdateMask<T>(value);                                                          \
    }                                                                                                  \
    template <typename T = uint##bits##_t>                                                             \
    addr_reg asc_update_addr_reg_b##bits(uint32_t offset0, uint32_t offset1 = 0, uint32_t offset2 = 0, \
                                         uint32_t offset3 = 0) {                                       \
        return hw::addressOf<T>(offset0, offset1, offset2, offset3);                                   \
    }                                                                                                  \
    template <typename... Offsets>                                                                     \
    addr_reg asc_create_iter_reg_b##bits(Offsets... offsets) {                                         \
        return asc_update_addr_reg_b##bits(offsets...);                                                \
    }                                                                                                  \
    HW_SAME_AS(intlv_b##bits, Interleave<uint##bits##_t>)                                              \
    HW_SAME_AS(deintlv_b##bits, DeInterleave<uint##bits##_t>)
HW_OF_WIDTH(8)
HW_OF_WIDTH(16)
HW_OF_WIDTH(32)
#undef HW_OF_WIDTH

inline vector_bool asc_get_mask_spr_b16() { return hw::Reg::MoveMask<uint16_t>(); }
inline vector_bool asc_get_mask_spr_b32() { return hw::Reg::MoveMask<uint32_t>(); }

// A barrier's name is a constant of a type that holds its two sides.

namespace hw {
template <Reg::MemType first, Reg::MemType second>
struct MemoryBarrier {};
}  // namespace hw

#define HW_BARRIER(name, first, second) \
    inline constexpr hw::MemoryBarrier<hw::Reg::MemType::first, hw::Reg::MemType::second> name
HW_BARRIER(VV_ALL, VEC_ALL, VEC_ALL);
HW_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD);
HW_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE);
HW_BARRIER(VST_VST, VEC_STORE, VEC_STORE);
HW_BARRIER(VS_ALL, VEC_ALL, SCALAR_ALL);
HW_BARRIER(VST_LD, VEC_STORE, SCALAR_LOAD);
HW_BARRIER(VLD_ST, VEC_LOAD, SCALAR_STORE);
HW_BARRIER(VST_ST, VEC_STORE, SCALAR_STORE);
HW_BARRIER(SV_ALL, SCALAR_ALL, VEC_ALL);
HW_BARRIER(ST_VLD, SCALAR_STORE, VEC_LOAD);
HW_BARRIER(LD_VST, SCALAR_LOAD, VEC_STORE);
HW_BARRIER(ST_VST, SCALAR_STORE, VEC_STORE);
#undef HW_BARRIER

template <hw::Reg::MemType first, hw::Reg::MemType second>
void asc_mem_bar(hw::MemoryBarrier<first, second>) {
    hw::Reg::LocalMemBar<first, second>();
}
