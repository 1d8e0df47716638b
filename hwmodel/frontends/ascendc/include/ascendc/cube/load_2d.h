// LoadData of whole fractals: plain, transposing and with MX scales.
#pragma once

#include "ascendc/cube/load_instructions.h"
#include "ascendc/tensors.h"

namespace AscendC {

struct LoadData2DParams {
    uint16_t startIndex = 0, dstGap = 0, srcStride = 0;
    bool ifTranspose = false;
    uint8_t repeatTimes = 0, sid = 0, addrMode = 0;

    LoadData2DParams() {}
    LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t stride, uint8_t sid, uint16_t gap, bool transposes,
                     uint8_t backwards)
        : startIndex(start),
          dstGap(gap),
          srcStride(stride),
          ifTranspose(transposes),
          repeatTimes(repeats),
          sid(sid),
          addrMode(backwards) {}
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;

    LoadData2DParamsV2() {}
    LoadData2DParamsV2(uint32_t mStart, uint32_t kStart, uint16_t mSteps, uint16_t kSteps, int32_t source,
                       uint16_t target, bool transposes, uint8_t sid)
        : mStartPosition(mStart),
          kStartPosition(kStart),
          mStep(mSteps),
          kStep(kSteps),
          srcStride(source),
          dstStride(target),
          ifTranspose(transposes),
          sid(sid) {}
};

struct LoadData2DMxParams {
    uint16_t xStartPosition = 0, yStartPosition = 0;
    uint8_t xStep = 0, yStep = 0;
    uint16_t srcStride = 0, dstStride = 0;

    LoadData2DMxParams() {}
    LoadData2DMxParams(uint16_t xStart, uint16_t yStart, uint8_t xSteps, uint8_t ySteps, uint16_t source,
                       uint16_t target)
        : xStartPosition(xStart),
          yStartPosition(yStart),
          xStep(xSteps),
          yStep(ySteps),
          srcStride(source),
          dstStride(target) {}
};

// Its start and its source's stride count squares.
struct LoadData2dTransposeParams {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
    uint8_t addrMode = 0;

    LoadData2dTransposeParams() {}
    LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t stride, uint16_t gap, uint16_t fracGap,
                              uint8_t backwards = 0)
        : startIndex(start),
          repeatTimes(repeats),
          srcStride(stride),
          dstGap(gap),
          dstFracGap(fracGap),
          addrMode(backwards) {}
};

struct LoadData2dTransposeParamsV2 {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
    uint8_t addrMode = 0;

    LoadData2dTransposeParamsV2() {}
    LoadData2dTransposeParamsV2(uint16_t start, uint8_t repeats, uint16_t stride, uint16_t gap, uint16_t dstFracGap,
                                uint16_t srcFracGap, uint8_t backwards = 0)
        : startIndex(start),
          repeatTimes(repeats),
          srcStride(stride),
          dstGap(gap),
          dstFracGap(dstFracGap),
          srcFracGap(srcFracGap),
          addrMode(backwards) {}
};

}  // namespace AscendC

namespace hw {

inline Columns columnsOf(const AscendC::LoadData2DParamsV2& given) {
    return {given.mStartPosition, given.kStartPosition, given.mStep, given.kStep, given.srcStride, given.dstStride};
}

inline void noteBackwards(uint8_t addrMode) {
    if (addrMode) notAsDocumented("addrMode is ignored, and the source's fractals are taken upwards");
}

// The older form is a row of fractals, in which the start counts strides.
inline Columns columnsOf(const AscendC::LoadData2DParams& given) {
    noteBackwards(given.addrMode);
    if (given.startIndex && given.srcStride != 1)
        notAsDocumented("LoadData starts at fractal {}, which is startIndex times srcStride, and not at {}",
                        given.startIndex * given.srcStride, given.startIndex);
    return {0, given.startIndex, 1, given.repeatTimes, given.srcStride, given.dstGap + 1};
}

}  // namespace hw

namespace AscendC {

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParamsV2& params) {
    if (hw::place().isCube && (params.mStep > 255 || params.kStep > 255))
        hw::fail("invalid-argument", "LoadData has mStep {} and kStep {}, but each must be at most 255", params.mStep,
                 params.kStep);
    hw::loadColumns("LoadData", dst.address, src.address, hw::columnsOf(params), params.ifTranspose);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParamsV2& params) {
    hw::loadL1Columns("LoadData", dst.address, src.address, hw::columnsOf(params), src.bypassesL2);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params) {
    if (!hw::place().isCube) return;
    if (!params.ifTranspose || !hw::pointsInto(dst.address, hw::Space::L0B)) {
        if (params.ifTranspose && params.dstGap) hw::notAsDocumented("a transposing LoadData to L0A ignores dstGap");
        return hw::loadColumns("LoadData", dst.address, src.address, hw::columnsOf(params), params.ifTranspose);
    }
    hw::noteBackwards(params.addrMode);
    if (params.startIndex) hw::notAsDocumented("a transposing LoadData to L0B ignores startIndex");
    HW_FOR(int at = 0, at < params.repeatTimes, ++at)
    hw::loadColumns("LoadData", dst.address + at * (params.dstGap + 1) * 512 / sizeof(PrimT<T>), src.address,
                    {0, at, 1, 1, params.srcStride, params.dstGap + 1}, true);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params) {
    hw::Columns columns = hw::columnsOf(params);
    columns.height = static_cast<uint8_t>(params.srcStride);
    if (columns.height != 1)
        hw::notAsDocumented("each repeat of LoadData from GM moves srcStride fractals, here {}, and not one",
                            columns.height);
    hw::loadL1Columns("LoadData", dst.address, src.address, columns, src.bypassesL2);
}

template <typename T, typename U = T>
void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& srcMx,
              const LoadData2DParamsV2& params, const LoadData2DMxParams& mx) {
    static_assert(
        SupportType<PrimT<T>, fp8_e4m3fn_t, fp8_e5m2_t, fp4x2_e2m1_t, fp4x2_e1m2_t>() && sizeof(PrimT<U>) == 1,
        "LoadData with MX scales takes fp8 or fp4 data");
    LoadData(LocalTensor<T>(reinterpret_cast<PrimT<T>*>(dst.address), 0), src, params);
    const hw::Space space = hw::pointsInto(dst.address, hw::Space::L0B) ? hw::Space::L0B : hw::Space::L0A;
    hw::loadScales("LoadData", space, dst.GetPhyAddr() / 16, srcMx.address,
                   {mx.yStartPosition, mx.xStartPosition, mx.yStep, mx.xStep, mx.srcStride, mx.dstStride});
}

template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParamsV2& params) {
    hw::noteBackwards(params.addrMode);
    hw::loadSquares("LoadDataWithTranspose", dst.address, src.address, params.startIndex, params.repeatTimes,
                    params.srcStride, params.dstGap, params.dstFracGap, params.srcFracGap);
}

template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params) {
    static_assert(!hw::isNibbles<PrimT<T>>, "LoadDataWithTranspose takes elements of 8, 16 or 32 bits");
    constexpr int fractals = sizeof(PrimT<T>) == 2 ? 1 : 2;
    LoadDataWithTranspose(
        dst, src,
        LoadData2dTransposeParamsV2(params.startIndex * fractals, params.repeatTimes, params.srcStride * fractals,
                                    params.dstGap, params.dstFracGap, 0, params.addrMode));
}

}  // namespace AscendC
