// What the vector unit does on UB by instructions of its own: sorting and transposing. All else goes through registers.
#pragma once

#include "ascendc/vector/sorting.h"
#include "ascendc/vector/transposes.h"
#include "c_api/sync/sync.h"

inline constexpr int ASC_C_API_MRGSORT_ELEMENT_LEN = 4;
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

namespace hw {

template <typename T>
AscendC::LocalTensor<T> tensorAt(T* address) {
    return {address, 0};
}

// Each holds eight addresses, and a transpose names the first of two.
struct AddressLists {
    uint64_t addresses[8 * 8];
};

template <typename T>
void transposeBlocks(ub_addr8_t dst, ub_addr8_t src, const AscendC::TransDataTo5HDParams& params) {
    if (dst % 2 || src % 2) fail("invalid-argument", "asc_transto5hd takes VA0, VA2, VA4 or VA6");
    const uint64_t* addresses = own<AddressLists>().addresses;
    AscendC::TransDataTo5HD<T>(addresses + 8 * dst, addresses + 8 * src, params);
}

}  // namespace hw

template <typename T>
void asc_bitsort(T* dst, T* src0, uint32_t* src1, int32_t repeat) {
    AscendC::Sort32(hw::tensorAt(dst), hw::tensorAt(src0), hw::tensorAt(src1), repeat);
}

template <typename T>
void asc_mrgsort4(T* dst, T** src, uint8_t repeat, uint16_t element_length_0, uint16_t element_length_1,
                  uint16_t element_length_2, uint16_t element_length_3, bool if_exhausted_suspension,
                  uint8_t valid_bit) {
    using hw::tensorAt;
    const uint16_t lengths[] = {element_length_0, element_length_1, element_length_2, element_length_3};
    AscendC::MrgSort<T>(tensorAt(dst), {tensorAt(src[0]), tensorAt(src[1]), tensorAt(src[2]), tensorAt(src[3])},
                        {lengths, if_exhausted_suspension, valid_bit, repeat});
}

template <typename T>
void asc_transpose(T* dst, T* src) {
    AscendC::Transpose(hw::tensorAt(dst), hw::tensorAt(src));
}

template <typename T>
void asc_set_va_reg(ub_addr8_t addr, T** src_array) {
    hw::send("scalar_step");
    for (int at = 0; at < 8; ++at) hw::own<hw::AddressLists>().addresses[8 * addr + at] = (uint64_t)src_array[at];
}

inline void asc_transto5hd_b8(ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride, uint16_t src_stride,
                              bool dst_high_half, bool src_high_half) {
    hw::transposeBlocks<uint8_t>(dst, src, {dst_high_half, src_high_half, repeat, dst_stride, src_stride});
}

inline void asc_transto5hd_b16(ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride,
                               uint16_t src_stride) {
    hw::transposeBlocks<uint16_t>(dst, src, {false, false, repeat, dst_stride, src_stride});
}

inline void asc_transto5hd_b32(ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride,
                               uint16_t src_stride) {
    hw::transposeBlocks<uint32_t>(dst, src, {false, false, repeat, dst_stride, src_stride});
}

HW_AND_WAIT(bitsort)
HW_AND_WAIT(mrgsort4)
HW_AND_WAIT(transpose)
HW_AND_WAIT(transto5hd_b8)
HW_AND_WAIT(transto5hd_b16)
HW_AND_WAIT(transto5hd_b32)
