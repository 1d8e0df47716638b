// Matrix products, and the registers of the cube and of Fixpipe.
#pragma once

#include "ascendc/cube/fixpipe.h"
#include "ascendc/cube/mmad.h"
#include "c_api/sync/sync.h"

// Despite the names, the sizes are m, k and n. The top bits of the result's pointer hold the bias's address.
#define HW_MMAD(name, isScaled)                                                                                       \
    template <typename Result, typename Left, typename Right>                                                         \
    void asc_##name(Result* c_matrix, const Left* a_matrix, const Right* b_matrix, uint16_t left_height,              \
                    uint16_t n_dim, uint16_t right_width, uint8_t unit_flag, bool disable_gemv, bool c_matrix_source, \
                    bool c_matrix_init_val) {                                                                         \
        const uintptr_t both = reinterpret_cast<uintptr_t>(c_matrix);                                                 \
        hw::mmad<isScaled>(                                                                                           \
            "asc_" #name, reinterpret_cast<Result*>(both << 16 >> 16), a_matrix, b_matrix,                            \
            {left_height, right_width, n_dim, unit_flag, disable_gemv, c_matrix_source, c_matrix_init_val},           \
            both >> 48);                                                                                              \
    }                                                                                                                 \
    HW_AND_WAIT(name)
HW_MMAD(mmad, false)
HW_MMAD(mmad_mx, true)
#undef HW_MMAD

inline void asc_enable_hif8() { hw::setControlBit(45, true); }
inline void asc_enable_fp8() { hw::setControlBit(45, false); }
inline void asc_enable_hf32() { AscendC::SetHF32Mode(true); }
inline void asc_set_fp32_mode() { AscendC::SetHF32Mode(false); }
inline void asc_enable_hf32_trans(uint32_t mode) { AscendC::SetHF32TransMode(mode != 0); }
inline void asc_set_mmad_direction_m() { AscendC::SetMMColumnMajor(); }
inline void asc_set_mmad_direction_n() { AscendC::SetMMRowMajor(); }

inline void asc_set_l0c2gm_nz2nd(uint64_t nd_num, uint64_t src_nd_stride, uint64_t dst_nd_stride) {
    hw::setMatrices(nd_num, src_nd_stride, dst_nd_stride);
}

inline void asc_set_l0c2gm_config(uint64_t, uint64_t quant_pre, bool enable_unit_flag) {
    hw::setScales(quant_pre * hw::scalesAlignment, enable_unit_flag);
}
