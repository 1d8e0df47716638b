// LoadData of the windows of an image, and the registers that it reads.
#pragma once

#include "ascendc/cube/load_instructions.h"
#include "ascendc/tensors.h"

namespace AscendC {

constexpr int32_t PAD_SIZE = 4;
enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct IsResetLoad3dConfig {
    bool isSetFMatrix = true, isSetPadding = true;

    constexpr IsResetLoad3dConfig(bool setsImage, bool setsPadding)
        : isSetFMatrix(setsImage), isSetPadding(setsPadding) {}
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

template <typename T>
struct LoadData3DParamsV2 {
    // The 8-bit floats are padded with a code.
    using Value = std::conditional_t<sizeof(T) == 1 && !std::is_integral_v<T>, uint8_t, T>;

    uint8_t padList[PAD_SIZE] = {};  // left, right, top, bottom
    uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false;
    Value padValue = 0;
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;

    LoadData3DParamsV2() {}
    LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels, uint16_t k,
                       uint16_t m, uint16_t kStart, uint16_t mStart, uint8_t strideW, uint8_t strideH, uint8_t filterW,
                       uint8_t filterH, uint8_t dilationW, uint8_t dilationH, bool transposes, bool smallK, Value pad,
                       bool isWide = false, bool isHigh = false, bool isRight = false)
        : padList{pads[0], pads[1], pads[2], pads[3]},
          l1H(height),
          l1W(width),
          channelSize(channels),
          kExtension(k),
          mExtension(m),
          kStartPt(kStart),
          mStartPt(mStart),
          strideW(strideW),
          strideH(strideH),
          filterW(filterW),
          filterH(filterH),
          dilationFilterW(dilationW),
          dilationFilterH(dilationH),
          enTranspose(transposes),
          enSmallK(smallK),
          padValue(pad),
          filterSizeW(isWide),
          filterSizeH(isHigh),
          fMatrixCtrl(isRight) {}
};

struct LoadData3DParamsV2Pro {
    uint16_t channelSize = 0;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0;                 // from its low end, 16 bits each: k, m, and their starts
    uint64_t filterConfig = 0x10101010101;  // 8 bits each: the strides, the filter's sides and the dilations

    LoadData3DParamsV2Pro() {}
    LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool smallK, bool isWide, bool isHigh, bool isRight,
                          uint64_t extents, uint64_t filter)
        : channelSize(channels),
          enTranspose(transposes),
          enSmallK(smallK),
          filterSizeW(isWide),
          filterSizeH(isHigh),
          fMatrixCtrl(isRight),
          extConfig(extents),
          filterConfig(filter) {}
};

struct LoadDataRepeatParam {
    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1, repeatMode = 0, reserved = 0;

    LoadDataRepeatParam() {}
    LoadDataRepeatParam(uint16_t stride, uint8_t times, uint8_t mode)
        : repeatStride(stride), repeatTime(times), repeatMode(mode) {}
};

struct LoadDataRepeatParamWithStride {
    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1, repeatMode = 0;
    uint16_t dstStride = 0;

    LoadDataRepeatParamWithStride() {}
    LoadDataRepeatParamWithStride(uint16_t stride, uint8_t times, uint8_t mode, uint16_t target)
        : repeatStride(stride), repeatTime(times), repeatMode(mode), dstStride(target) {}
};

}  // namespace AscendC

namespace hw {

// The library keeps what SetLoadDataRepeat is given, and writes it to the register at each LoadData.
struct KeptRepeat {
    bool isSet;
    ImageRepeat repeat;
};

template <typename Params>
ImageRepeat repeatOf(const Params& given, uint16_t targetStride) {
    if (given.repeatMode > 1) fail("invalid-argument", "repeatMode is {}, but must be 0 or 1", given.repeatMode);
    return {given.repeatStride, given.repeatTime, given.repeatMode, targetStride};
}

template <typename T>
Window windowIn(const AscendC::LoadData3DParamsV2<T>& given) {
    return {given.kExtension,  given.mExtension,  given.kStartPt,    given.mStartPt,        given.strideW,
            given.strideH,     given.filterW,     given.filterH,     given.dilationFilterW, given.dilationFilterH,
            given.filterSizeW, given.filterSizeH, given.enTranspose, given.fMatrixCtrl,     given.channelSize};
}

}  // namespace hw

namespace AscendC {

inline void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[4], const FmatrixMode& fmatrixMode) {
    hw::setImage(fmatrixMode == FmatrixMode::FMATRIX_RIGHT, {l1H, l1W, padList[0], padList[1], padList[2], padList[3]});
}

template <typename T>
void SetLoadDataPaddingValue(T padValue) {
    const uint64_t code = hw::codeOf(padValue);
    if (code >> 16) hw::notAsDocumented("the padding value {:#x} loses all but its low 16 bits", code);
    hw::setImagePad(false, sizeof(T) == 1 ? code * 0x101 : code & 0xFFFF);
}

inline void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
    hw::own<hw::KeptRepeat>() = {true, hw::repeatOf(params, 0)};
}

inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params) {
    hw::setImageRepeat(false, hw::repeatOf(params, params.dstStride));
}

inline void SetLoadDataBoundary(uint32_t) {
    hw::fail("invalid-argument", "SetLoadDataBoundary does not exist on this chip");
}

}  // namespace AscendC

namespace hw {

template <typename T, typename U>
void loadImageOf(const char* op, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                 const AscendC::LoadData3DParamsV2<U>& given, const AscendC::IsResetLoad3dConfig& config) {
    static_assert(std::is_same_v<U, AscendC::PrimT<T>>, "LoadData3DParamsV2 must have the tensors' type");
    if (config.isSetFMatrix)
        AscendC::SetFmatrix(given.l1H, given.l1W, given.padList, AscendC::FmatrixMode::FMATRIX_LEFT);
    if (config.isSetPadding) AscendC::SetLoadDataPaddingValue(given.padValue);
    loadImage(op, dst.address, src.address, windowIn(given));
}

}  // namespace hw

namespace AscendC {

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
    hw::loadImageOf("LoadDataWithStride", dst, src, params, config);
}

// It packs the destination.
template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
    if (!hw::place().isCube) return;
    auto [isSet, repeat] = hw::own<hw::KeptRepeat>();
    if (!isSet) hw::fail("invalid-argument", "on this chip, a 3D LoadData needs SetLoadDataRepeat before it");
    repeat.targetStride = ((params.enTranspose ? params.kExtension : params.mExtension) + BLOCK_CUBE - 1) / BLOCK_CUBE;
    hw::setImageRepeat(false, repeat);
    hw::loadImageOf("LoadData", dst, src, params, config);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params) {
    auto extent = [&](int at) -> uint16_t { return params.extConfig >> 16 * at; };
    auto filter = [&](int at) -> uint8_t { return params.filterConfig >> 8 * at; };
    hw::loadImage(
        "LoadData", dst.address, src.address,
        {extent(0), extent(1), extent(2), extent(3), filter(0), filter(1), filter(2), filter(3), filter(4), filter(5),
         params.filterSizeW, params.filterSizeH, params.enTranspose, params.fMatrixCtrl, params.channelSize});
}

}  // namespace AscendC
