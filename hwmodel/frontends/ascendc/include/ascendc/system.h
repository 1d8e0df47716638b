// Where a core is, and its state as a whole.
#pragma once

#include "ascendc/constants.h"

#define GM_ADDR __gm__ uint8_t*
// The rewrite makes these constants where a source needs that.
#define g_coreType hw::coreType()
#define ASCEND_IS_AIC (g_coreType == 1)
#define ASCEND_IS_AIV (g_coreType == 2)
#define ASCEND_IS_NOT_AIC (g_coreType != 1)
#define ASCEND_IS_NOT_AIV (g_coreType != 2)

constexpr uint64_t ASC_UB_SIZE = (248 << 10) + hw::options.releasedBytes, ASC_L1_SIZE = 512 << 10;
constexpr uint64_t ASC_L0A_SIZE = 64 << 10, ASC_L0B_SIZE = 64 << 10, ASC_L0C_SIZE = 256 << 10, ASC_BT_SIZE = 4 << 10;

namespace hw {

// The type and the operation of the scalar unit's atomic stores.
struct StoreAtomic {
    uint16_t type = 4, operation = 2;
};

}  // namespace hw

namespace AscendC {

constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

inline int64_t GetBlockNum() { return hw::place().blocks; }
inline int64_t GetSubBlockIdx() { return hw::place().subBlock; }
inline int64_t GetSubBlockNum() { return hw::place().subBlocks; }
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }
inline int64_t GetBlockIdx() { return hw::place().block * GetSubBlockNum() + GetSubBlockIdx(); }
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return hw::ask("usable_bytes", hw::Space::UB); }
inline void* GetSsbufBaseAddr() { return hw::pointer(hw::Space::SSBUF, 0); }
inline int64_t GetSystemCycle() { return hw::ask("system_cycle"); }

inline void InitSocState() {
    hw::own<hw::StoreAtomic>() = {};
    hw::send("reset_state");
}

enum class EngineType : int32_t { AIC = 1, AIV };

template <EngineType engine, auto function, typename... Arguments>
void Async(Arguments... arguments) {
    if ((engine == EngineType::AIC) == bool(hw::place().isCube)) function(arguments...);
}

}  // namespace AscendC
