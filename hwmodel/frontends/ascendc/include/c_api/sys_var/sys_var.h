// Where a core is, and its special registers.
#pragma once

#include "ascendc/control.h"
#include "ascendc/reg.h"
#include "ascendc/vector/masks.h"

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV

// Unlike InitSocState, it leaves the rest of CTRL and the copies' loops as they are.
inline void asc_init() {
    if (ASC_IS_AIC) return;
    AscendC::DisableDmaAtomic();
    AscendC::SetMaskNorm();
    AscendC::ResetMask();
}

// Unlike GetBlockIdx, it is the same on both vector cores of a mixed kernel's block.
inline int64_t asc_get_block_idx() { return hw::place().block; }
inline int64_t asc_get_block_num() { return hw::place().blocks; }
inline int64_t asc_get_sub_block_id() { return hw::place().subBlock; }
inline int64_t asc_get_sub_block_num() { return hw::place().subBlocks; }
constexpr int64_t asc_get_vf_len() { return AscendC::VECTOR_REG_WIDTH; }

// The cast to a pointer chooses the memory.
constexpr uint64_t asc_get_phy_buf_addr(uint64_t offset) { return offset; }

inline int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }
inline int64_t asc_get_squeeze_status() { return AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>(); }
inline int64_t asc_get_ar_spr() { return asc_get_squeeze_status(); }
inline int64_t asc_get_ctrl() { return hw::ask("read_control", 0, 63); }
inline void asc_set_ctrl(uint64_t config) { hw::send("write_control", 0, 63, config); }
