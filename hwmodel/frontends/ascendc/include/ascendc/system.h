// Where a core is, and its state as a whole.
#pragma once

#include "hwmodel/device.h"

#define GM_ADDR __gm__ uint8_t*
#define ASCEND_IS_AIC (hw::place().isCube)
#define ASCEND_IS_AIV (!hw::place().isCube)

namespace AscendC {

inline int64_t GetBlockNum() { return hw::place().blocks; }
inline int64_t GetSubBlockIdx() { return hw::place().subBlock; }
inline int64_t GetSubBlockNum() { return hw::place().subBlocks; }
inline int64_t GetBlockIdx() { return hw::place().block * GetSubBlockNum() + GetSubBlockIdx(); }
constexpr uint32_t GetVecLen() { return 256; }
constexpr int16_t GetDataBlockSizeInBytes() { return 32; }

inline void InitSocState() { hw::send("reset_state"); }

}  // namespace AscendC
