// The ways into L1, L0A, L0B, the BiasTable and the Fixpipe buffer, and from L1 to UB.
#pragma once

#include "ascendc/cube/load_instructions.h"
#include "c_api/vector_datamove/vector_datamove.h"

union asc_fill_value_config {
    uint64_t config = 0;
    struct {
        uint64_t repeat : 15, reserved1 : 1, blk_num : 15, reserved2 : 1, dst_gap : 15, reserved3 : 17;
    };
};

// Bits 32 to 47 are the destination's stride.
union asc_load3d_v2_config {
    uint64_t config = 1 << 16;
    struct {
        uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1, reserved2 : 39;
    };
};

union asc_l13d_fmatrix_config {
    uint64_t config = 0;
    struct {
        uint16_t l1_height, l1_width;
        uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
    };
};

inline constexpr asc_fill_value_config ASC_FILL_VALUE_DEFAULT_CFG{};
inline constexpr asc_load3d_v2_config ASC_DEFAULT_LOAD3D_V2_CONFIG{};
inline constexpr asc_l13d_fmatrix_config ASC_DEFAULT_L13D_FMATRIX_CONFIG{};

namespace hw {

// The destination's side of ND and DN to NZ, as the register's bits lie.
struct FractalRegister {
    uint16_t matrices, lineStride, blockStride, matrixStride;
};

}  // namespace hw

// From GM to L1

// The length and the strides count blocks.
inline void asc_copy_gm2l1(void* dst, const void* src, uint32_t n_burst, uint32_t len_burst, uint8_t pad_func_mode,
                           uint64_t src_stride, uint32_t dst_stride) {
    hw::sendOnCube("load_channels", "asc_copy_gm2l1", dst, src, n_burst, len_burst, pad_func_mode, dst_stride,
                   src_stride);
}

// The C interface cannot set the source's stride, so the source counts as packed.
template <typename T>
void asc_copy_gm2l1(T* dst, const T* src, uint32_t m_start_position, uint32_t k_start_position, uint16_t dst_stride,
                    uint16_t m_step, uint16_t k_step, uint8_t decomp_mode, uint8_t l2_cache_ctl) {
    if (decomp_mode) hw::fail("invalid-argument", "the decomp_mode {} of asc_copy_gm2l1 is not modelled", decomp_mode);
    hw::loadL1Columns("asc_copy_gm2l1", dst, src,
                      {m_start_position, k_start_position, m_step, k_step, m_step, dst_stride},
                      hw::bypassesL2(l2_cache_ctl));
}

// The length and the strides count bytes.
template <typename T>
void asc_copy_gm2l1_align(T* dst, const T* src, uint32_t n_burst, uint32_t len_burst, uint8_t left_padding_count,
                          uint8_t right_padding_count, bool data_select_bit, uint8_t l2_cache_ctl,
                          uint64_t burst_src_stride, uint32_t burst_dst_stride) {
    hw::sendOnCube("load_bursts", "asc_copy_gm2l1_align", (void*)dst, (const void*)src, hw::dtype<T>(), n_burst,
                   len_burst, burst_dst_stride, burst_src_stride, hw::bypassesL2(l2_cache_ctl),
                   left_padding_count * sizeof(T), right_padding_count * sizeof(T), data_select_bit);
}

inline void asc_set_gm2l1_pad(uint32_t pad_val) { hw::sendOnCube("set_pad_value", pad_val); }

inline void asc_set_gm2l1_nz_para(uint64_t config) {
    hw::own<hw::FractalRegister>() = __builtin_bit_cast(hw::FractalRegister, config);
    hw::sendOnCube("scalar_step");
}

#define HW_TO_FRACTALS(name, byColumns)                                                                      \
    template <typename T>                                                                                    \
    void asc_##name(T* dst, const T* src, uint64_t loop1_src_stride, uint8_t l2_cache_ctl, uint16_t n_value, \
                    uint32_t d_value, uint64_t loop4_src_stride, bool smallc0_en) {                          \
        const auto [matrices, line, block, matrix] = hw::own<hw::FractalRegister>();                         \
        hw::loadToFractals("asc_" #name, dst, src,                                                           \
                           {byColumns, matrices, n_value, d_value, int64_t(loop1_src_stride),                \
                            int64_t(loop4_src_stride), line, block, matrix, smallc0_en},                     \
                           hw::bypassesL2(l2_cache_ctl));                                                    \
    }                                                                                                        \
    HW_AND_WAIT(name)
HW_TO_FRACTALS(copy_gm2l1_nd2nz, false)
HW_TO_FRACTALS(copy_gm2l1_dn2nz, true)
#undef HW_TO_FRACTALS

// The value's bits are repeated, whatever the destination's type.
#define HW_FILL(Value)                                                                            \
    inline void asc_fill_l1(void* dst, Value value, const asc_fill_value_config& config) {        \
        hw::fillBlocks("asc_fill_l1", dst, value, config.repeat, config.blk_num, config.dst_gap); \
    }
HW_FILL(half)
HW_FILL(bfloat16_t)
HW_FILL(uint32_t)
#undef HW_FILL

// From L1 to L0A and L0B

#define HW_COLUMNS(name, transposes)                                                                               \
    template <typename T>                                                                                          \
    void asc_##name(T* dst, const T* src, uint16_t m_start_position, uint16_t k_start_position, uint8_t m_step,    \
                    uint8_t k_step, int16_t src_stride, uint16_t dst_stride) {                                     \
        hw::loadColumns("asc_" #name, dst, src,                                                                    \
                        {m_start_position, k_start_position, m_step, k_step, src_stride, dst_stride}, transposes); \
    }
#define HW_TO_L0(name, space)                                                                                        \
    HW_COLUMNS(name, false)                                                                                          \
    HW_COLUMNS(name##_transpose, true)                                                                               \
    template <typename T>                                                                                            \
    void asc_##name(T* dst, const T* src, uint16_t k_extension, uint16_t m_extension, uint16_t k_start_pt,           \
                    uint16_t m_start_pt, uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h,     \
                    uint8_t dilation_filter_w, uint8_t dilation_filter_h, bool filter_size_w, bool filter_size_h,    \
                    bool transpose, bool f_matrix_ctrl, uint16_t channel_size) {                                     \
        hw::loadImage("asc_" #name, dst, src,                                                                        \
                      {k_extension, m_extension, k_start_pt, m_start_pt, stride_w, stride_h, filter_w, filter_h,     \
                       dilation_filter_w, dilation_filter_h, filter_size_w, filter_size_h, transpose, f_matrix_ctrl, \
                       channel_size});                                                                               \
    }                                                                                                                \
    inline void asc_##name##_mx(uint64_t dst, const fp8_e8m0_t* src, uint16_t x_start_pos, uint16_t y_start_pos,     \
                                uint8_t x_step, uint8_t y_step, uint16_t src_stride, uint16_t dst_stride) {          \
        hw::loadScales("asc_" #name "_mx", hw::Space::space, dst, src,                                               \
                       {y_start_pos, x_start_pos, y_step, x_step, src_stride, dst_stride});                          \
    }                                                                                                                \
    HW_AND_WAIT(name) HW_AND_WAIT(name##_transpose) HW_AND_WAIT(name##_mx)
HW_TO_L0(copy_l12l0a, L0A)
HW_TO_L0(copy_l12l0b, L0B)
#undef HW_TO_L0
#undef HW_COLUMNS

template <typename T>
void asc_copy_l12l0b_trans(T* dst, const T* src, uint16_t index_id, uint8_t repeat, uint16_t src_stride,
                           uint16_t dst_gap, uint16_t dst_frac_gap, uint16_t src_frac_gap) {
    hw::loadSquares("asc_copy_l12l0b_trans", dst, src, index_id, repeat, src_stride, dst_gap, dst_frac_gap,
                    src_frac_gap);
}

// The registers of the 3D load

inline void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config& config) {
    hw::setImage(false, __builtin_bit_cast(hw::Image, config));
}

inline void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config& config) {
    hw::setImage(true, __builtin_bit_cast(hw::Image, config));
}

inline void asc_set_l13d_rpt(const asc_load3d_v2_config& config) {
    hw::setImageRepeat(false, __builtin_bit_cast(hw::ImageRepeat, config));
}

inline void asc_set_l3d_rpt_b(uint64_t config) {
    hw::setImageRepeat(true, __builtin_bit_cast(hw::ImageRepeat, config));
}

template <typename T>
void asc_set_l13d_padding(T config) {
    hw::setImagePad(false, hw::codeOf(config));
}

inline void asc_set_l12l0_padding_val(uint64_t config) {
    if (config >> 32 & 3) hw::fail("invalid-argument", "padding by channel is not modelled");
    hw::setImagePad(true, config);
}

// From L1 to the BiasTable, the Fixpipe buffer and UB

template <typename T>
void asc_copy_l12bt(uint64_t dst, const T* src, uint16_t conv_control, uint16_t n_burst, uint16_t len_burst,
                    uint16_t source_gap, uint16_t dst_gap) {
    hw::loadBias("asc_copy_l12bt", dst, src, conv_control, n_burst, len_burst, source_gap, dst_gap);
}

template <typename T>
void asc_copy_l12bt(uint64_t dst, const T* src, uint32_t size) {
    if (size % 32)
        hw::sendOnCube("warn", "misaligned", "size is {}, but must be whole 32 B blocks: the last {} B are not copied",
                       size, size % 32);
    asc_copy_l12bt(dst, src, 0, 1, size / 32, 0, 0);
}

inline void asc_copy_l12fb(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap_size,
                           uint16_t dst_gap_size) {
    hw::loadFixpipeBuffer("asc_copy_l12fb", dst, src, n_burst, len_burst, src_gap_size, dst_gap_size);
}

inline void asc_copy_l12fb(void* dst, const void* src, uint32_t size) {
    if (size >= 32)
        hw::notAsDocumented("asc_copy_l12fb copies {} B, and not the {} B of its size", size / 32 * 64, size);
    asc_copy_l12fb(dst, src, 1, size / 32, 0, 0);
}

inline void asc_copy_l12ub(void* dst_addr, const void* src_addr, bool sub_blockid, uint16_t n_burst, uint16_t len_burst,
                           uint16_t src_gap, uint16_t dst_gap) {
    hw::moveToUb("asc_copy_l12ub", dst_addr, src_addr, sub_blockid, n_burst, len_burst, src_gap, dst_gap);
}

HW_AND_WAIT(copy_gm2l1)
HW_AND_WAIT(copy_gm2l1_align)
HW_AND_WAIT(fill_l1)
HW_AND_WAIT(copy_l12l0b_trans)
HW_AND_WAIT(copy_l12bt)
HW_AND_WAIT(copy_l12fb)
HW_AND_WAIT(copy_l12ub)
