// Loads of registers. An offset counts elements, but bytes for a mask.
#pragma once

#include "c_api/reg_compute/reg_types.h"

namespace hw {

// A mode has a variant for each size of element that it takes.
template <typename T, typename Mode>
constexpr Mode forSize(Mode of1, Mode of2, Mode of4) {
    return sizeof(T) == 1 ? of1 : sizeof(T) == 2 ? of2 : of4;
}

inline reg::At past(const void* start, int32_t offset, int64_t unit) { return reg::at(start, offset * unit); }
inline reg::At past(const void* start, addr_reg offset, int64_t) { return reg::at(start, offset.bytes); }

template <typename T>
reg::At advance(T*& address, int32_t offset, int64_t unit) {
    return reg::stepped<Reg::PostLiteral::POST_MODE_UPDATE>(address, offset * unit);
}

}  // namespace hw

// `sizes` has a bit for each size of element that the load takes.
#define HW_LOAD(name, sizes, of1, of2, of4)                                                                \
    namespace hw {                                                                                         \
    template <typename T, typename... Second>                                                              \
    void name(reg::At from, Vector<T>& dst, Second&... second) {                                           \
        static_assert(sizeof(T) & (sizes), "asc_" #name " takes no elements of this size");                \
        using Dist = Reg::LoadDist;                                                                        \
        reg::load<forSize<T>(Dist::DIST_##of1, Dist::DIST_##of2, Dist::DIST_##of4)>(dst, second..., from); \
    }                                                                                                      \
    }
#define HW_LOAD_ONE(name, ...)                                                        \
    HW_LOAD(name, __VA_ARGS__)                                                        \
    template <typename T, typename Offset = int32_t>                                  \
    void asc_##name(hw::Vector<T>& dst, const void* src, Offset offset = 0) {         \
        hw::name(hw::past(src, offset, sizeof(T)), dst);                              \
    }                                                                                 \
    template <typename T, typename Element>                                           \
    void asc_##name##_postupdate(hw::Vector<T>& dst, Element*& src, int32_t offset) { \
        hw::name(hw::advance(src, offset, sizeof(T)), dst);                           \
    }
HW_LOAD_ONE(loadalign, 15, NORM, NORM, NORM)
HW_LOAD_ONE(loadalign_brc_elem, 7, BRC_B8, BRC_B16, BRC_B32)
HW_LOAD_ONE(loadalign_brc_datablock, 7, BLK, BLK, BLK)
HW_LOAD_ONE(loadalign_brc_elem2datablock, 6, E2B_B16, E2B_B16, E2B_B32)
HW_LOAD_ONE(loadalign_upsample, 3, US_B8, US_B16, US_B16)
HW_LOAD_ONE(loadalign_downsample, 3, DS_B8, DS_B16, DS_B16)
HW_LOAD_ONE(loadalign_unpack, 7, UNPACK_B8, UNPACK_B16, UNPACK_B32)
HW_LOAD_ONE(loadalign_unpack4, 1, UNPACK4_B8, UNPACK4_B8, UNPACK4_B8)
HW_LOAD(loadalign_deintlv, 7, DINTLV_B8, DINTLV_B16, DINTLV_B32)
#undef HW_LOAD_ONE
#undef HW_LOAD

// Their older names.
HW_SAME_AS(loadalign_brc, asc_loadalign_brc_elem)
HW_SAME_AS(loadalign_brc_v2, asc_loadalign_brc_datablock)
HW_SAME_AS(loadalign_brc_v3, asc_loadalign_brc_elem2datablock)
HW_SAME_AS(loadalign_unpack_v2, asc_loadalign_unpack4)
HW_SAME_AS(loadalign_brc_postupdate, asc_loadalign_brc_elem_postupdate)
HW_SAME_AS(loadalign_brc_postupdate_v2, asc_loadalign_brc_datablock_postupdate)
HW_SAME_AS(loadalign_brc_postupdate_v3, asc_loadalign_brc_elem2datablock_postupdate)
HW_SAME_AS(loadalign_unpack_postupdate_v2, asc_loadalign_unpack4_postupdate)

template <typename T, typename Offset = int32_t>
void asc_loadalign_deintlv(hw::Vector<T>& dst0, hw::Vector<T>& dst1, const void* src, Offset offset = 0) {
    hw::loadalign_deintlv(hw::past(src, offset, sizeof(T)), dst0, dst1);
}

template <typename T, typename Element>
void asc_loadalign_deintlv_postupdate(hw::Vector<T>& dst0, hw::Vector<T>& dst1, Element*& src, int32_t offset) {
    hw::loadalign_deintlv(hw::advance(src, offset, sizeof(T)), dst0, dst1);
}

// By blocks, which the strides count.

template <typename T>
void asc_loadalign(hw::Vector<T>& dst, const void* src, uint16_t block_stride, int16_t repeat_stride,
                   const vector_bool& mask) {
    hw::reg::loadBlocks(dst, hw::past(src, repeat_stride, 32), block_stride, mask);
}

template <typename T, typename Element>
void asc_loadalign_postupdate(hw::Vector<T>& dst, Element*& src, uint16_t block_stride, int16_t repeat_stride,
                              const vector_bool& mask) {
    hw::reg::loadBlocks(dst, hw::advance(src, repeat_stride, 32), block_stride, mask);
}

// Masks

#define HW_LOAD_MASK(name, dist)                                                      \
    template <typename Offset = int32_t>                                              \
    void asc_##name(vector_bool& dst, const void* src, Offset offset = 0) {           \
        hw::reg::loadMask<hw::Reg::MaskDist::dist>(dst, hw::past(src, offset, 1));    \
    }                                                                                 \
    template <typename T>                                                             \
    void asc_##name##_postupdate(vector_bool& dst, T*& src, int32_t offset) {         \
        hw::reg::loadMask<hw::Reg::MaskDist::dist>(dst, hw::advance(src, offset, 1)); \
    }
HW_LOAD_MASK(loadalign, DIST_NORM)
HW_LOAD_MASK(loadalign_upsample, DIST_US)
HW_LOAD_MASK(loadalign_downsample, DIST_DS)
#undef HW_LOAD_MASK

// From any address

HW_SAME_AS(load, Load)
HW_SAME_AS(loadunalign_pre, LoadUnAlignPre)
HW_SAME_AS(loadunalign, LoadUnAlign)
HW_SAME_AS(loadunalign_postupdate, LoadUnAlign)
HW_SAME_AS(gather, Gather)
HW_SAME_AS(gather_datablock, GatherB)

template <typename T, typename Element, typename Index>
void asc_gather_datablock(hw::Vector<T>& dst, Element* src, Index&& index) {
    hw::Reg::GatherB(dst, src, index, hw::Reg::CreateMask<uint8_t>());
}
