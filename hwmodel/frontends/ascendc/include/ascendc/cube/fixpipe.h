// The ways out of L0C. DataCopy is the bare instruction, and Fixpipe sets its registers first.
#pragma once

#include "ascendc/cube/fixpipe_params.h"
#include "ascendc/cube/on_cube.h"
#include "ascendc/sync.h"
#include "ascendc/tensors.h"

namespace hw {

// The destination's stride counts elements.
struct Drain {
    uint16_t n, m;
    uint32_t dstStride;
    uint16_t srcStride;
    AscendC::CO2Layout format;
    uint64_t quantMode;
    uint8_t relu, unitFlag;
    bool splitsChannels;
    uint8_t dualDst = 0;
    bool subBlock = false, bypassesL2 = false;
};

template <typename Result, typename Accumulator>
void drain(const char* op, Result* dst, const Accumulator* src, const Drain& how) {
    static constexpr const char* formats[] = {"NZ", "ND", "DN"};
    sendOnCube("drain", op, dst, src, dtype<Result>(), dtype<Accumulator>(), formats[int(how.format)],
               nameOf(how.quantMode), how.m, how.n, how.srcStride, how.dstStride, how.relu, how.unitFlag,
               how.splitsChannels, how.dualDst, how.subBlock, how.bypassesL2);
}

inline void setMatrices(uint16_t count, uint16_t srcStride, uint32_t dstStride) {
    sendOnCube("set_matrices", count, srcStride, dstStride);
}
inline void setRowStride(uint16_t stride) { sendOnCube("set_row_step", stride); }

constexpr uint32_t scalesAlignment = 128;

// The register has 8 bits for the offset in the Fixpipe buffer.
inline void setScales(uint64_t offset, bool clearsUnitFlags = false) {
    sendOnCube("set_scales", uint8_t(offset / scalesAlignment) * scalesAlignment);
    if (clearsUnitFlags) sendOnCube("clear_unit_flags");
}

inline void loadScales(const char* op, const uint64_t* inL1, uint16_t columns) {
    sendOnCube("load_scales", op, inL1, columns);
    setScales(0);
}

inline void noteIgnored(const char* op, const char* option, bool isGiven) {
    if (isGiven) sendOnCube("without_effect", op, option);
}

// The library hands the older fields on as they are, so their strides have this chip's units.
template <AscendC::CO2Layout format>
AscendC::FixpipeParamsArch3510<format> current(const AscendC::FixpipeParamsV220& older) {
    static_assert(format != AscendC::CO2Layout::COLUMN_MAJOR, "COLUMN_MAJOR needs FixpipeParamsArch3510");
    AscendC::FixpipeParamsArch3510<format> given(older.nSize, older.mSize, older.srcStride, older.dstStride);
    given.quantPre = older.quantPre, given.deqScalar = older.deqScalar, given.reluEn = older.reluEn;
    given.unitFlag = older.unitFlag, given.isChannelSplit = older.isChannelSplit;
    if constexpr (format == AscendC::CO2Layout::ROW_MAJOR)
        given.params = {older.ndNum, older.srcNdStride, older.dstNdStride};
    return given;
}

template <AscendC::CO2Layout format>
const auto& current(const AscendC::FixpipeParamsArch3510<format>& given) {
    return given;
}

template <typename T>
void aim(Drain& how, const AscendC::GlobalTensor<T>& dst, bool) {
    noteIgnored("Fixpipe", "dualDstCtl", how.dualDst);
    how.dualDst = 0, how.bypassesL2 = dst.bypassesL2;
}

template <typename T>
void aim(Drain& how, const AscendC::LocalTensor<T>& dst, bool isToUB) {
    const Space space = spaceOf(AscendC::TPosition(dst.GetPosition()));
    if (space != (isToUB ? Space::UB : Space::L1))
        fail("invalid-argument", "this Fixpipe writes to {}, since its config has isToUB = {}, but dst is in {}",
             isToUB ? "UB" : "L1", isToUB ? "true" : "false", space);
    noteIgnored("Fixpipe", "isChannelSplit", how.splitsChannels);
    noteIgnored("Fixpipe", "dualDstCtl", how.dualDst && !isToUB);
    how.splitsChannels = false, how.dualDst *= isToUB;
}

// As in the library, a long row of scales is brought in pieces.
template <typename Result, typename Accumulator>
void drainByColumn(Result* dst, const Accumulator* src, const uint64_t* scales, Drain how) {
    using Layout = AscendC::CO2Layout;
    const int columns = how.n, piece = columns <= 1024 ? columns : 512;
    for (int64_t first = 0; first < columns; first += piece) {
        how.n = columns - first < piece ? columns - first : piece;
        const int64_t offset = how.format == Layout::ROW_MAJOR      ? first
                               : how.format == Layout::COLUMN_MAJOR ? first * how.dstStride
                                                                    : first / 16 * how.dstStride * 32 / sizeof(Result);
        loadScales("Fixpipe", scales + first, how.n);
        AscendC::PipeBarrier<PIPE_FIX>();
        drain("Fixpipe", dst + offset, src + first * how.srcStride, how);
    }
}

template <const AscendC::FixpipeConfig& config, typename Tensor, typename Accumulator>
void fixpipe(const Tensor& dst, const Accumulator* src, const uint64_t* scales,
             const AscendC::FixpipeParamsArch3510<config.format>& given) {
    if (onCore() && !place().isCube) return;
    Drain how{given.nSize,  given.mSize,    given.dstStride,      given.srcStride,  config.format,   given.quantPre,
              given.reluEn, given.unitFlag, given.isChannelSplit, given.dualDstCtl, given.subBlockId};
    aim(how, dst, config.isToUB);
    noteIgnored("Fixpipe", "preReluMode", given.preReluMode != AscendC::ReluMode::NO_RELU);
    noteIgnored("Fixpipe", "preClipReluMode", given.preClipReluMode != AscendC::ClipReluMode::NOCLIP_RELU);
    if constexpr (config.format == AscendC::CO2Layout::ROW_MAJOR) {
        setMatrices(given.params.ndNum, given.params.srcNdStride, given.params.dstNdStride);
    } else if constexpr (config.format == AscendC::CO2Layout::COLUMN_MAJOR) {
        setMatrices(given.params.dnNum, given.params.srcNzMatrixStride, given.params.dstDnMatrixStride);
        setRowStride(given.params.srcNzC0Stride);
    }
    if (scales) {
        if (!scalesByColumn(given.quantPre))
            fail("invalid-argument",
                 "Fixpipe with a row of scales copies nothing in {}: take a mode that starts with V",
                 nameOf(given.quantPre));
        return drainByColumn(dst.address, src, scales, how);
    }
    if (scalesWhole(given.quantPre)) send("set_scale", given.deqScalar);
    AscendC::PipeBarrier<PIPE_FIX>();
    drain("Fixpipe", dst.address, src, how);
}

// In NZ, the destination's stride counts blocks here.
template <typename Result, typename Accumulator>
void copyOut(Result* dst, const Accumulator* src, const AscendC::DataCopyCO12DstParams& given, bool bypassesL2) {
    noteIgnored("DataCopy", "clipReluPre", given.clipReluPre);
    noteIgnored("DataCopy", "eltWiseOp", given.eltWiseOp);
    const uint32_t dstStride = given.nz2ndEn ? given.dstStride : given.dstStride * 32 / sizeof(Result);
    const auto format = given.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ;
    drain("DataCopy", dst, src,
          {given.nSize, given.mSize, dstStride, given.srcStride, format, given.quantPre, given.reluPre, given.unitFlag,
           given.channelSplit, 0, false, bypassesL2});
}

}  // namespace hw

namespace AscendC {

#define HW_FIXPIPE(Target, Params)                                                                             \
    template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                             \
    void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const Params& intriParams) {                 \
        hw::fixpipe<config>(dst, src.address, nullptr, hw::current<config.format>(intriParams));               \
    }                                                                                                          \
    template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, typename S = uint64_t>      \
    void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,         \
                 const Params& intriParams) {                                                                  \
        hw::fixpipe<config>(dst, src.address, cbufWorkspace.address, hw::current<config.format>(intriParams)); \
    }
HW_FIXPIPE(GlobalTensor, FixpipeParamsArch3510<config.format>)
HW_FIXPIPE(LocalTensor, FixpipeParamsArch3510<config.format>)
HW_FIXPIPE(GlobalTensor, FixpipeParamsV220)
HW_FIXPIPE(LocalTensor, FixpipeParamsV220)
#undef HW_FIXPIPE

template <typename T, typename U>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& intriParams) {
    hw::copyOut(dst.address, src.address, intriParams, dst.bypassesL2);
}

template <typename T, typename U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& intriParams) {
    if (GetPhyType(TPosition(dst.GetPosition())) != Hardware::L1)
        hw::fail("invalid-argument", "DataCopy from L0C writes only to GM or L1: take Fixpipe for UB");
    hw::copyOut(dst.address, src.address, intriParams, false);
}

inline void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint32_t dstNdStride) {
    hw::setMatrices(ndNum, srcNdStride, dstNdStride);
}

inline void SetFixpipePreQuantFlag(uint64_t config) { hw::sendOnCube("set_scale", config); }

// No mode that is modelled reads a row for the ReLU.
template <typename T>
void SetFixPipeConfig(const LocalTensor<T>&, const LocalTensor<T>& quantPre, bool isUnitFlag = false) {
    hw::setScales(quantPre.GetPhyAddr(), isUnitFlag);
}

template <typename T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false) {
    hw::setScales(setRelu ? 0 : preData.GetPhyAddr(), isUnitFlag);
}

template <typename... Arguments>
void SetFixPipeClipRelu(const Arguments&...) {
    static_assert(hw::never<Arguments...>, "this chip has no SetFixPipeClipRelu");
}

template <typename... Arguments>
void SetFixPipeAddr(const Arguments&...) {
    static_assert(hw::never<Arguments...>, "this chip has no SetFixPipeAddr");
}

}  // namespace AscendC
