// What the host can ask about the chip. The answers come from the chip description in force.
#pragma once

#include <cstdint>

#include "hwmodel/wire.h"

namespace fe {
class PlatFormInfos;
}

enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3003 = 3003,
    DAV_3113 = 3113,
    DAV_3510 = 3510,
    DAV_5102 = 5102,
    DAV_RESV = 0xFFFF
};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_55,
    ASCEND310,
    ASCEND910_93,
    ASCEND910_95 = ASCEND950,
    RESERVED_VERSION = 99999
};
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos*) {}

    SocVersion GetSocVersion() const { return SocVersion::ASCEND950; }
    NpuArch GetCurNpuArch() const { return NpuArch::DAV_3510; }
    uint32_t GetVecRegLen() const { return 256; }
    uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }

    uint32_t GetCoreNumAic() const { return hw::ask("cube_cores"); }
    uint32_t GetCoreNumAiv() const { return 2 * GetCoreNumAic(); }
    uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    uint32_t GetCoreNumVector() const { return 0; }  // a third kind of core, which this chip lacks

    // The blocks that give `sliceNum` vector cores. 0 if a mixed kernel would need more than `aicCoreNum`.
    uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
        const uint32_t perBlock = aicCoreNum && aivCoreNum > aicCoreNum ? aivCoreNum / aicCoreNum : 1;
        const uint32_t blocks = (sliceNum + perBlock - 1) / perBlock;
        return perBlock == 2 && blocks > aicCoreNum ? 0 : blocks;
    }
    uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
        return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
    }

    void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const {
        size = hw::ask("memory_size", nameOf(memType)) - (memType == CoreMemType::UB ? reserved : 0);
    }
    void GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const {
        bwSize = hw::ask("memory_rate", nameOf(memType));
    }
    void ReserveLocalMemory(ReservedSize size) { reserved = 8192 << static_cast<int>(size); }

private:
    uint64_t reserved = 0;

    static const char* nameOf(CoreMemType type) {
        constexpr const char* names[] = {"L0A", "L0B", "L0C", "L1", "L2", "UB", "GM", "FIXPIPE", "BIAS_TABLE"};
        return type < CoreMemType::RESERVED ? names[static_cast<int>(type)] : "RESERVED";
    }
};

class PlatformAscendCManager {
public:
    // Whatever chip is named, the one that runs the program answers.
    static PlatformAscendC* GetInstance(const char* = nullptr) {
        static PlatformAscendC only(nullptr);
        return &only;
    }
};

}  // namespace platform_ascendc
