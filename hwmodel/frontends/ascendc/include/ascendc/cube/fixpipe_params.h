// The parameters of the ways out of L0C.
#pragma once

#include "hwmodel/device.h"

// clang-format off
// The vendor's compiler defines these two, and its manual gives only their names.
#define HW_QUANT_MODES(EACH, BOTH)                                                                                    \
    EACH(NoQuant) EACH(F322F16) EACH(F322BF16) BOTH(DEQF16) BOTH(QF322B8_PRE) BOTH(REQ8) BOTH(QF322FP8_PRE)           \
    BOTH(QF322HIF8_PRE) BOTH(QF322HIF8_PRE_HYBRID) BOTH(QS322BF16_PRE) BOTH(QF322F16_PRE) BOTH(QF322BF16_PRE)         \
    BOTH(QF322F32_PRE)
#define HW_EACH(name) name,
#define HW_BOTH(name) name, V##name,
enum QuantMode_t { HW_QUANT_MODES(HW_EACH, HW_BOTH) };
enum QuantMode_post {
    NoConv,
    HW_BOTH(QS162B8_POST) HW_BOTH(QF162B8_POST) HW_BOTH(QS162S4_POST) HW_BOTH(QF162S4_POST) HW_BOTH(QS162S16_POST)
    HW_BOTH(QF162S16_POST)
};
// clang-format on
#undef HW_EACH
#undef HW_BOTH

namespace hw {

#define HW_EACH(name) #name,
#define HW_BOTH(name) #name, "V" #name,
inline constexpr const char* quantModeNames[] = {HW_QUANT_MODES(HW_EACH, HW_BOTH)};
#undef HW_EACH
#undef HW_BOTH
#undef HW_QUANT_MODES

inline const char* nameOf(uint64_t quantMode) {
    if (quantMode >= std::extent_v<decltype(quantModeNames)>)
        fail("invalid-argument", "the quantisation mode is {}, which is no member of QuantMode_t", quantMode);
    return quantModeNames[quantMode];
}

inline bool scalesByColumn(QuantMode_t mode) { return *nameOf(mode) == 'V'; }
inline bool scalesWhole(QuantMode_t mode) { return mode > F322BF16 && !scalesByColumn(mode); }

}  // namespace hw

namespace AscendC {

using ::QuantMode_post;
using ::QuantMode_t;

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };

struct FixpipeConfig {
    CO2Layout format;
    bool isToUB;

    constexpr FixpipeConfig(CO2Layout format, bool isToUB = false, bool = false) : format(format), isToUB(isToUB) {}
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ}, CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR},
    CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct Nz2NdParams {
    uint16_t ndNum = 1, srcNdStride = 0;
    uint32_t dstNdStride = 0;

    Nz2NdParams() = default;
    Nz2NdParams(uint16_t count, uint16_t srcStride, uint32_t dstStride)
        : ndNum(count), srcNdStride(srcStride), dstNdStride(dstStride) {}
};

struct Nz2DnParams {
    uint16_t dnNum = 1, srcNzMatrixStride = 0;
    uint32_t dstDnMatrixStride = 0;
    uint16_t srcNzC0Stride = 0;

    Nz2DnParams() = default;
    Nz2DnParams(uint16_t count, uint16_t srcStride, uint32_t dstStride, uint16_t rowStride)
        : dnNum(count), srcNzMatrixStride(srcStride), dstDnMatrixStride(dstStride), srcNzC0Stride(rowStride) {}
};

template <CO2Layout format>
struct TransformParams {
    using PARAMS = std::conditional_t<format == CO2Layout::NZ, uint8_t,
                                      std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    bool reluEn = false, subBlockId = false, isChannelSplit = false;
    uint8_t unitFlag = 0, dualDstCtl = 0;
    typename TransformParams<format>::PARAMS params{};
    ReluMode preReluMode = ReluMode::NO_RELU;
    ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
    uint64_t reluScalar = 0, vectorRelu = 0;

    FixpipeParamsArch3510() = default;
    FixpipeParamsArch3510(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride)
        : nSize(nSize), mSize(mSize), srcStride(srcStride), dstStride(dstStride) {}
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
    using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
};

struct FixpipeParamsV220 {
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;

    FixpipeParamsV220() = default;
    FixpipeParamsV220(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride, bool reluEn,
                      QuantMode_t quantPre = NoQuant, int64_t deqScalar = 0, uint16_t ndNum = 1,
                      uint16_t srcNdStride = 0, uint16_t dstNdStride = 0, uint8_t unitFlag = 0,
                      bool isChannelSplit = false)
        : nSize(nSize),
          mSize(mSize),
          srcStride(srcStride),
          dstStride(dstStride),
          reluEn(reluEn),
          quantPre(quantPre),
          deqScalar(deqScalar),
          ndNum(ndNum),
          srcNdStride(srcNdStride),
          dstNdStride(dstNdStride),
          unitFlag(unitFlag),
          isChannelSplit(isChannelSplit) {}
};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

struct DataCopyCO12DstParams {
    uint16_t nSize = 0, mSize = 0;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0;
    bool channelSplit = false, nz2ndEn = false;
    uint8_t sid = 0, unitFlag = 0, clipReluPre = 0, eltWiseOp = 0;

    DataCopyCO12DstParams() = default;
    DataCopyCO12DstParams(uint16_t nSize, uint16_t mSize, uint32_t dstStride, uint16_t srcStride, QuantMode_t quantPre,
                          uint8_t reluPre, bool channelSplit, bool nz2ndEn)
        : nSize(nSize),
          mSize(mSize),
          dstStride(dstStride),
          srcStride(srcStride),
          quantPre(quantPre),
          reluPre(reluPre),
          channelSplit(channelSplit),
          nz2ndEn(nz2ndEn) {}
};

}  // namespace AscendC
