// Stores of registers. An offset counts elements, but bytes for a mask.
#pragma once

#include "c_api/reg_compute/reg_load.h"

namespace hw {

using Stored = Reg::StoreDist;

template <typename T>
constexpr Stored packing = sizeof(T) == 8   ? Stored::DIST_PACK_B64
                           : sizeof(T) == 4 ? Stored::DIST_PACK_B32
                                            : Stored::DIST_PACK_B16;
template <typename T>
constexpr Stored firstOnly = forSize<T>(Stored::DIST_FIRST_ELEMENT_B8, Stored::DIST_FIRST_ELEMENT_B16,
                                        Stored::DIST_FIRST_ELEMENT_B32);
template <typename T>
constexpr Stored interleaving = forSize<T>(Stored::DIST_INTLV_B8, Stored::DIST_INTLV_B16, Stored::DIST_INTLV_B32);

}  // namespace hw

#define HW_STORE(name, sizes, dist)                                                                                  \
    template <typename T, typename Offset>                                                                           \
    void asc_##name(void* dst, const hw::Vector<T>& src, Offset offset, const vector_bool& mask) {                   \
        static_assert(sizeof(T) & (sizes), "asc_" #name " takes no elements of this size");                          \
        hw::reg::store<dist>(hw::past(dst, offset, sizeof(T)), src, mask);                                           \
    }                                                                                                                \
    template <typename T>                                                                                            \
    void asc_##name(void* dst, const hw::Vector<T>& src, const vector_bool& mask) {                                  \
        asc_##name(dst, src, 0, mask);                                                                               \
    }                                                                                                                \
    template <typename Element, typename T>                                                                          \
    void asc_##name##_postupdate(Element*& dst, const hw::Vector<T>& src, int32_t offset, const vector_bool& mask) { \
        static_assert(sizeof(T) & (sizes), "asc_" #name "_postupdate takes no elements of this size");               \
        hw::reg::store<dist>(hw::advance(dst, offset, sizeof(T)), src, mask);                                        \
    }
HW_STORE(storealign, 15, hw::Stored::DIST_NORM)
HW_STORE(storealign_pack, 14, hw::packing<T>)
HW_STORE(storealign_pack_quarter, 4, hw::Stored::DIST_PACK4_B32)
#undef HW_STORE
HW_SAME_AS(storealign_pack_v2, asc_storealign_pack_quarter)
HW_SAME_AS(storealign_pack_postupdate_v2, asc_storealign_pack_quarter_postupdate)

// These heed no mask.

template <typename T, typename Offset = int32_t>
void asc_storealign_1st(void* dst, const hw::Vector<T>& src, Offset offset = 0) {
    hw::reg::store<hw::firstOnly<T>>(hw::past(dst, offset, sizeof(T)), src, vector_bool{});
}

template <typename Element, typename T>
void asc_storealign_1st_postupdate(Element*& dst, const hw::Vector<T>& src, int32_t offset) {
    hw::reg::store<hw::firstOnly<T>>(hw::advance(dst, offset, sizeof(T)), src, vector_bool{});
}

template <typename T, typename Offset = int32_t>
void asc_storealign_intlv(void* dst, const hw::Vector<T>& src0, const hw::Vector<T>& src1, Offset offset = 0) {
    hw::reg::store<hw::interleaving<T>>(hw::past(dst, offset, sizeof(T)), src0, src1, vector_bool{});
}

// By blocks, which the strides count.

template <typename T>
void asc_storealign(void* dst, const hw::Vector<T>& src, uint16_t block_stride, int16_t repeat_stride,
                    const vector_bool& mask) {
    hw::reg::storeBlocks(hw::past(dst, repeat_stride, 32), src, block_stride, mask);
}

template <typename Element, typename T>
void asc_storealign_postupdate(Element*& dst, const hw::Vector<T>& src, uint16_t block_stride, int16_t repeat_stride,
                               const vector_bool& mask) {
    hw::reg::storeBlocks(hw::advance(dst, repeat_stride, 32), src, block_stride, mask);
}

// Masks

#define HW_STORE_MASK(name, dist)                                                      \
    template <typename Offset = int32_t>                                               \
    void asc_##name(void* dst, const vector_bool& src, Offset offset = 0) {            \
        hw::reg::storeMask<hw::Reg::MaskDist::dist>(hw::past(dst, offset, 1), src);    \
    }                                                                                  \
    template <typename T>                                                              \
    void asc_##name##_postupdate(T*& dst, const vector_bool& src, int32_t offset) {    \
        hw::reg::storeMask<hw::Reg::MaskDist::dist>(hw::advance(dst, offset, 1), src); \
    }
HW_STORE_MASK(storealign, DIST_NORM)
HW_STORE_MASK(storealign_pack, DIST_PACK)
#undef HW_STORE_MASK

// To any address

HW_SAME_AS(store, Store)

// What follows the source is a count, an address register, or nothing for a mask or for what a squeeze has kept.
template <typename Pointer, typename Source, typename... Count>
void asc_storeunalign_postupdate(Pointer&& dst, vector_store_unalign& held, Source&& src, Count&&... count) {
    if constexpr (std::is_array_v<std::remove_reference_t<Pointer>>)
        asc_storeunalign_postupdate(dst + 0, held, src, count...);
    else
        hw::Reg::StoreUnAlign(dst, src, held, count...);
}

template <typename T, typename Source>
void asc_storeunalign(T* dst, vector_store_unalign& held, Source&& src, uint32_t count) {
    hw::reg::storeUnaligned(hw::reg::at(dst), src, held, count * sizeof(T));
}

template <typename T>
void asc_storeunalign_post(T* dst, vector_store_unalign& held, int32_t offset) {
    hw::Reg::StoreUnAlignPost<T, hw::Reg::PostLiteral::POST_MODE_NORMAL>(dst, held, offset);
}

template <typename T>
void asc_storeunalign_post(T* dst, vector_store_unalign& held, addr_reg offset) {
    hw::Reg::StoreUnAlignPost(dst, held, offset);
}

template <typename T>
void asc_storeunalign_post(T* dst, vector_store_unalign& held) {
    hw::Reg::StoreUnAlignPost(dst, held);
}

HW_SAME_AS(storeunalign_post_postupdate, StoreUnAlignPost)

template <typename T, typename Index, typename Mask>
void asc_scatter(T* dst, hw::Vector<T>& src, Index&& index, Mask&& mask) {
    hw::Reg::Scatter(dst, src, index, mask);
}

// The older order of its arguments.
template <typename T, typename Index, typename Mask>
void asc_scatter(hw::Vector<T>& src, T* dst, Index&& index, Mask&& mask) {
    asc_scatter(dst, src, index, mask);
}
