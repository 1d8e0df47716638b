// Copies between GM and UB, where lengths and strides count bytes, from start to start, and from UB on the chip.
#pragma once

#include "ascendc/cube/load_instructions.h"
#include "c_api/sync/sync.h"

enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_KEEP = 4,
    NOTALLOC_CLEAN,
    NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_CLEAN = 4
};

union asc_ndim_pad_count_config {
    uint64_t config = 0;
    struct {
        uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
        uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
    };
};

namespace hw {

// The modes from 4 on allocate nothing in L2.
template <typename Mode>
bool bypassesL2(Mode mode) {
    return static_cast<int>(mode) >= 4;
}

// The C interface sets these a part at a time.
struct CopySettings {
    struct Strides {
        int64_t target, source;
    };
    struct Loops {
        int64_t inner = 1, outer = 1;
        Strides strides[2] = {};
    } stores, loads, l1_loads;
    Strides dimensions[5];
    uint64_t padCounts;
    int64_t padCode;
};

template <typename Change>
void changeLoops(const char* copies, CopySettings::Loops& loops, Change change) {
    change(loops);
    send("set_copy_loops", copies, loops.inner, loops.outer, loops.strides[0].target, loops.strides[0].source,
         loops.strides[1].target, loops.strides[1].source);
}

inline CopySettings& changeSettings() {
    send("scalar_step");
    return own<CopySettings>();
}

}  // namespace hw

// From GM to UB

template <typename T, typename Mode>
void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst, uint8_t left_padding_num,
                          uint8_t right_padding_num, bool enable_constant_pad, Mode l2_cache_mode, uint64_t src_stride,
                          uint32_t dst_stride) {
    hw::send("load_bursts", "asc_copy_gm2ub_align", dst, (const void*)src, hw::dtype<T>(), n_burst, len_burst,
             dst_stride, src_stride, hw::bypassesL2(l2_cache_mode), left_padding_num * sizeof(T),
             right_padding_num * sizeof(T), enable_constant_pad);
}

template <typename T>
void asc_copy_gm2ub_align(T* dst, const T* src, uint32_t size) {
    asc_copy_gm2ub_align(dst, src, 1, size, 0, 0, false, 0, 0, 0);
}

inline void asc_copy_gm2ub(void* dst, const void* src, uint16_t n_burst, uint32_t len_burst, uint64_t src_stride,
                           uint32_t dst_stride) {
    hw::send("load_bursts", "asc_copy_gm2ub", dst, src, "UINT8", n_burst, len_burst, dst_stride, src_stride);
}

inline void asc_copy_gm2ub(void* dst, const void* src, uint32_t size) { asc_copy_gm2ub(dst, src, 1, size, 0, 0); }

template <typename T>
void asc_set_copy_pad_val(T pad_value) {
    hw::send("set_pad_value", hw::codeOf(pad_value));
}

inline void asc_set_gm2ub_pad(uint32_t pad_val) { asc_set_copy_pad_val(pad_val); }

// From UB to GM

template <typename T, typename Mode>
void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst, Mode l2_cache_mode,
                          uint64_t dst_stride, uint32_t src_stride) {
    hw::send("store_bursts", "asc_copy_ub2gm_align", dst, (const void*)src, hw::dtype<T>(), n_burst, len_burst,
             dst_stride, src_stride, hw::bypassesL2(l2_cache_mode));
}

template <typename T>
void asc_copy_ub2gm_align(T* dst, const T* src, uint32_t size) {
    asc_copy_ub2gm_align(dst, src, 1, size, 0, 0, 0);
}

inline void asc_copy_ub2gm(void* dst, const void* src, uint16_t n_burst, uint32_t len_burst, uint64_t dst_stride,
                           uint32_t src_stride) {
    hw::send("store_bursts", "asc_copy_ub2gm", dst, src, "UINT8", n_burst, len_burst, dst_stride, src_stride);
}

inline void asc_copy_ub2gm(void* dst, const void* src, uint32_t size) { asc_copy_ub2gm(dst, src, 1, size, 0, 0); }

// Within UB and on to L1, the length and the gaps count blocks.

inline void asc_copy_ub2ub(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap,
                           uint16_t dst_gap) {
    hw::send("move_bursts", "asc_copy_ub2ub", dst, src, "UINT8", n_burst, 32 * len_burst, 32 * (len_burst + dst_gap),
             32 * (len_burst + src_gap));
}

inline void asc_copy_ub2ub(void* dst, const void* src, uint32_t size) { asc_copy_ub2ub(dst, src, 1, size / 32, 0, 0); }

inline void asc_copy_ub2l1(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap,
                           uint16_t dst_gap) {
    hw::moveToL1("asc_copy_ub2l1", dst, src, n_burst, len_burst, src_gap, dst_gap);
}

inline void asc_copy_ub2l1(void* dst, const void* src, uint32_t size) { asc_copy_ub2l1(dst, src, 1, size / 32, 0, 0); }

HW_AND_WAIT(copy_gm2ub)
HW_AND_WAIT(copy_gm2ub_align)
HW_AND_WAIT(copy_ub2gm)
HW_AND_WAIT(copy_ub2gm_align)
HW_AND_WAIT(copy_ub2ub)
HW_AND_WAIT(copy_ub2l1)

// The two loops around each copy

#define HW_LOOP_STRIDE(path, copies, level)                                                     \
    inline void asc_set_##path##_loop##level##_stride(int64_t src_stride, int64_t dst_stride) { \
        hw::changeLoops(#copies, hw::own<hw::CopySettings>().copies, [=](auto& loops) {         \
            loops.strides[level - 1] = {dst_stride, src_stride};                                \
        });                                                                                     \
    }
#define HW_LOOPS(path, copies)                                                                     \
    inline void asc_set_##path##_loop_size(int64_t loop1_size, int64_t loop2_size) {               \
        hw::changeLoops(#copies, hw::own<hw::CopySettings>().copies,                               \
                        [=](auto& loops) { loops.inner = loop1_size, loops.outer = loop2_size; }); \
    }                                                                                              \
    HW_LOOP_STRIDE(path, copies, 1) HW_LOOP_STRIDE(path, copies, 2)
HW_LOOPS(gm2ub, loads)
HW_LOOPS(ub2gm, stores)
HW_LOOPS(gm2l1, l1_loads)
#undef HW_LOOPS
#undef HW_LOOP_STRIDE

// A copy in five dimensions, whose strides count elements

#define HW_DIMENSION(axis)                                                                 \
    inline void asc_set_ndim_loop##axis##_stride(int64_t dst_stride, int64_t src_stride) { \
        hw::changeSettings().dimensions[axis] = {dst_stride, src_stride};                  \
    }
HW_DIMENSION(0)
HW_DIMENSION(1)
HW_DIMENSION(2)
HW_DIMENSION(3)
HW_DIMENSION(4)
#undef HW_DIMENSION

inline void asc_set_ndim_pad_count(const asc_ndim_pad_count_config& config) {
    hw::changeSettings().padCounts = config.config;
}

template <typename T>
void asc_set_ndim_pad_value(T pad_value) {
    hw::changeSettings().padCode = hw::codeOf(pad_value);
}

template <typename T, typename Mode>
void asc_ndim_copy_gm2ub(T* dst, const T* src, uint32_t loop0_size, uint32_t loop1_size, uint32_t loop2_size,
                         uint32_t loop3_size, uint32_t loop4_size, uint8_t loop0_lp_count, uint8_t loop0_rp_count,
                         bool padding_mode, Mode l2_cache_mode) {
    const hw::CopySettings& settings = hw::own<hw::CopySettings>();
    const uint32_t sizes[] = {loop0_size, loop1_size, loop2_size, loop3_size, loop4_size};
    for (int axis = 0; axis < 5; ++axis) {
        const uint16_t pads = axis ? settings.padCounts >> 16 * (axis - 1) : loop0_rp_count << 8 | loop0_lp_count;
        const auto [target, source] = settings.dimensions[axis];
        hw::send("add_dimension", sizes[axis], target, source, pads & 0xFF, pads >> 8);
    }
    hw::send("load_dimensions", "asc_ndim_copy_gm2ub", dst, (const void*)src, sizeof(T), !padding_mode,
             settings.padCode, hw::bypassesL2(l2_cache_mode));
}

inline void asc_ndim_copy_dci() { hw::send("scalar_step"); }
