// The ways out of L0C.
#pragma once

#include "ascendc/cube/fixpipe.h"
#include "c_api/sync/sync.h"

namespace hw {

// Stages of Fixpipe whose parameters no function of this chip sets.
struct Extras {
    uint8_t clip_relu_pre;
    uint64_t quant_post;
    uint8_t relu_post;
    bool clip_relu_post;
    uint8_t eltwise_op, eltwise_antq_en;
    bool c0_pad_en, broadcast_en = false;

    void refuse(const char* op) const {
        const char* given = clip_relu_pre     ? "clip_relu_pre"
                            : quant_post      ? "quant_post"
                            : relu_post       ? "relu_post"
                            : clip_relu_post  ? "clip_relu_post"
                            : eltwise_op      ? "eltwise_op"
                            : eltwise_antq_en ? "eltwise_antq_en"
                            : c0_pad_en       ? "c0_pad_en"
                            : broadcast_en    ? "broadcast_en"
                                              : nullptr;
        if (given) fail("invalid-argument", "{} of {} is not modelled, and must be 0", given, op);
    }
};

inline AscendC::CO2Layout layoutOf(bool toRows, bool toColumns) {
    using Layout = AscendC::CO2Layout;
    if (toRows && toColumns) fail("invalid-argument", "nz2nd_en and nz2dn_en cannot both be true");
    return toRows ? Layout::ROW_MAJOR : toColumns ? Layout::COLUMN_MAJOR : Layout::NZ;
}

}  // namespace hw

template <typename Result, typename Accumulator>
void asc_copy_l0c2gm(Result* dst, const Accumulator* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride,
                     uint16_t src_stride, uint8_t l2_cache_ctl, uint8_t clip_relu_pre, uint8_t unit_flag_ctl,
                     uint64_t quant_pre, uint8_t relu_pre, bool split_en, bool nz2nd_en, uint64_t quant_post,
                     uint8_t relu_post, bool clip_relu_post, uint8_t eltwise_op, bool eltwise_antq_en, bool c0_pad_en,
                     bool broadcast_en, bool nz2dn_en) {
    hw::Extras{clip_relu_pre, quant_post,      relu_post, clip_relu_post,
               eltwise_op,    eltwise_antq_en, c0_pad_en, broadcast_en}
        .refuse("asc_copy_l0c2gm");
    hw::drain("asc_copy_l0c2gm", dst, src,
              {n_size, m_size, dst_stride, src_stride, hw::layoutOf(nz2nd_en, nz2dn_en), quant_pre, relu_pre,
               unit_flag_ctl, split_en, 0, false, l2_cache_ctl >= 4});
}

template <typename Result, typename Accumulator>
void asc_copy_l0c2ub(Result* dst, const Accumulator* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride,
                     uint16_t src_stride, uint8_t dual_dst_ctl, bool sub_blockid, uint8_t clip_relu_pre,
                     uint8_t unit_flag_ctl, uint64_t quant_pre, uint8_t relu_pre, bool split_en, bool nz2nd_en,
                     uint64_t quant_post, uint8_t relu_post, bool clip_relu_post, uint8_t eltwise_op,
                     bool eltwise_antq_en, bool c0_pad_en, bool broadcast_en, bool nz2dn_en) {
    hw::Extras{clip_relu_pre, quant_post,      relu_post, clip_relu_post,
               eltwise_op,    eltwise_antq_en, c0_pad_en, broadcast_en}
        .refuse("asc_copy_l0c2ub");
    hw::drain("asc_copy_l0c2ub", dst, src,
              {n_size, m_size, dst_stride, src_stride, hw::layoutOf(nz2nd_en, nz2dn_en), quant_pre, relu_pre,
               unit_flag_ctl, split_en, dual_dst_ctl, sub_blockid});
}

template <typename Result, typename Accumulator>
void asc_copy_l0c2l1(Result* dst, const Accumulator* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride,
                     uint16_t src_stride, uint8_t clip_relu_pre, uint8_t unit_flag_mode, uint64_t quant_pre,
                     uint8_t relu_pre, bool channel_split, bool nz2nd_en, uint64_t quant_post, uint8_t relu_post,
                     bool clip_relu_post, uint8_t eltwise_op, uint8_t eltwise_antq_en, bool c0_pad_en) {
    hw::Extras{clip_relu_pre, quant_post, relu_post, clip_relu_post, eltwise_op, eltwise_antq_en, c0_pad_en}.refuse(
        "asc_copy_l0c2l1");
    hw::drain("asc_copy_l0c2l1", dst, src,
              {n_size, m_size, dst_stride, src_stride, hw::layoutOf(nz2nd_en, false), quant_pre, relu_pre,
               unit_flag_mode, channel_split});
}

HW_AND_WAIT(copy_l0c2gm)
HW_AND_WAIT(copy_l0c2ub)
HW_AND_WAIT(copy_l0c2l1)

inline void asc_set_l0c_copy_prequant(uint64_t config) { AscendC::SetFixpipePreQuantFlag(config); }
inline void asc_set_l0c2gm_lrelu_alpha(float config) { hw::sendOnCube("set_leak", config); }
