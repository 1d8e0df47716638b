// The parameters of LoadData, packed as the instructions' operands are.
#pragma once

#include "ascendc/cube/load_2d.h"
#include "ascendc/cube/load_3d.h"

namespace hw {

class PackedOperands {
public:
    void SetConfig0(uint64_t config) { words[0] = config; }
    void SetConfig1(uint64_t config) { words[1] = config; }
    uint64_t GetConfig0() const { return words[0]; }
    uint64_t GetConfig1() const { return words[1]; }

protected:
    // `first` counts bits through both words.
    uint64_t field(int first, int width) const { return words[first / 64] >> first % 64 & ((1ull << width) - 1); }
    void setField(int first, int width, uint64_t value) {
        words[first / 64] ^= ((field(first, width) ^ value) & ((1ull << width) - 1)) << first % 64;
    }

private:
    uint64_t words[2] = {};
};

}  // namespace hw

namespace AscendC {

#define HW_FIELD(Type, Name, first, width)                        \
    void Set##Name(Type value) { setField(first, width, value); } \
    Type Get##Name() const { return field(first, width); }

class Load2DBitModeParam : public hw::PackedOperands {
public:
    Load2DBitModeParam() {}
    Load2DBitModeParam(const LoadData2DParamsV2& given) : transposes(given.ifTranspose) {
        SetMStartPosition(given.mStartPosition), SetKStartPosition(given.kStartPosition);
        SetMStep(given.mStep), SetKStep(given.kStep), SetSrcStride(given.srcStride), SetDstStride(given.dstStride);
    }

    HW_FIELD(uint32_t, MStartPosition, 0, 16)
    HW_FIELD(uint32_t, KStartPosition, 16, 16)
    HW_FIELD(uint16_t, MStep, 32, 8)
    HW_FIELD(uint16_t, KStep, 40, 8)
    HW_FIELD(int32_t, SrcStride, 64, 16)
    HW_FIELD(uint16_t, DstStride, 80, 16)
    void SetIfTranspose(bool ifTranspose) { transposes = ifTranspose; }
    uint64_t GetIfTranspose() const { return transposes; }

private:
    bool transposes = false;
};

class Load3DBitModeParam : public hw::PackedOperands {
public:
    Load3DBitModeParam() {}
    template <typename T>
    Load3DBitModeParam(const LoadData3DParamsV2<T>& given) {
        SetKExtension(given.kExtension), SetMExtension(given.mExtension);
        SetKStartPt(given.kStartPt), SetMStartPt(given.mStartPt);
        SetStrideW(given.strideW), SetStrideH(given.strideH), SetFilterW(given.filterW), SetFilterH(given.filterH);
        SetDilationFilterW(given.dilationFilterW), SetDilationFilterH(given.dilationFilterH);
        SetFilterSizeW(given.filterSizeW), SetFilterSizeH(given.filterSizeH), SetTranspose(given.enTranspose);
        SetFMatrixCtrl(given.fMatrixCtrl), SetChannelSize(given.channelSize);
    }

    HW_FIELD(uint16_t, KExtension, 0, 16)
    HW_FIELD(uint16_t, MExtension, 16, 16)
    HW_FIELD(uint16_t, KStartPt, 32, 16)
    HW_FIELD(uint16_t, MStartPt, 48, 16)
    HW_FIELD(uint8_t, StrideW, 64, 6)
    HW_FIELD(uint8_t, StrideH, 70, 6)
    HW_FIELD(uint8_t, FilterW, 76, 8)
    HW_FIELD(uint8_t, FilterH, 84, 8)
    HW_FIELD(uint8_t, DilationFilterW, 92, 8)
    HW_FIELD(uint8_t, DilationFilterH, 100, 8)
    HW_FIELD(bool, FilterSizeW, 108, 1)
    HW_FIELD(bool, FilterSizeH, 109, 1)
    HW_FIELD(bool, Transpose, 110, 1)
    HW_FIELD(bool, FMatrixCtrl, 111, 1)
    HW_FIELD(uint16_t, ChannelSize, 112, 16)
};

class SetFMatrixBitModeParams : public hw::PackedOperands {
public:
    SetFMatrixBitModeParams() {}
    template <typename T>
    SetFMatrixBitModeParams(const LoadData3DParamsV2<T>& given) {
        SetL1H(given.l1H), SetL1W(given.l1W), SetPadList(given.padList);
    }

    HW_FIELD(uint16_t, L1H, 0, 16)
    HW_FIELD(uint16_t, L1W, 16, 16)
    void SetPadList(const uint8_t padList[4]) {
        for (int side = 0; side < PAD_SIZE; ++side) setField(32 + 8 * side, 8, padList[side]);
    }
};

#undef HW_FIELD

inline void SetFmatrix(const SetFMatrixBitModeParams& params, const FmatrixMode& fmatrixMode) {
    hw::setImage(fmatrixMode == FmatrixMode::FMATRIX_RIGHT, __builtin_bit_cast(hw::Image, params.GetConfig0()));
}

template <TPosition dstPos, TPosition srcPos, typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& params) {
    static_assert(dstPos == TPosition::A2 || dstPos == TPosition::B2, "LoadData goes to A2 or B2");
    hw::loadColumns("LoadData", dst.address, src.address,
                    {params.GetMStartPosition(), params.GetKStartPosition(), params.GetMStep(), params.GetKStep(),
                     static_cast<int16_t>(params.GetSrcStride()), params.GetDstStride()},
                    params.GetIfTranspose());
}

template <TPosition dstPos, TPosition srcPos, typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& params) {
    static_assert(dstPos == TPosition::A2 || dstPos == TPosition::B2, "LoadData goes to A2 or B2");
    hw::loadImage("LoadData", dst.address, src.address,
                  {params.GetKExtension(), params.GetMExtension(), params.GetKStartPt(), params.GetMStartPt(),
                   params.GetStrideW(), params.GetStrideH(), params.GetFilterW(), params.GetFilterH(),
                   params.GetDilationFilterW(), params.GetDilationFilterH(), params.GetFilterSizeW(),
                   params.GetFilterSizeH(), params.GetTranspose(), params.GetFMatrixCtrl(), params.GetChannelSize()});
}

}  // namespace AscendC
