// The parameters of copies. They have constructors, so that braces convert their arguments as programs expect.
#pragma once

#include "ascendc/constants.h"

namespace AscendC {

enum class PaddingMode : uint8_t { Normal, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

// Its strides are gaps, from the end of one burst to the start of the next.
struct DataCopyParams {
    uint16_t blockCount = 1, blockLen = 0;
    union {
        uint16_t srcStride = 0;
        uint16_t srcGap;
    };
    union {
        uint16_t dstStride = 0;
        uint16_t dstGap;
    };

    DataCopyParams() {}
    DataCopyParams(uint16_t count, uint16_t length, uint16_t srcStride, uint16_t dstStride)
        : blockCount(count), blockLen(length), srcStride(srcStride), dstStride(dstStride) {}
};

struct DataCopyExtParams {
    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    int64_t srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;

    DataCopyExtParams() {}
    DataCopyExtParams(uint16_t count, uint32_t length, int64_t srcStride, int64_t dstStride, uint32_t rsv)
        : blockCount(count), blockLen(length), srcStride(srcStride), dstStride(dstStride), rsv(rsv) {}
};

template <typename T>
struct DataCopyPadExtParams {
    // The types that are only for storage are padded with a code.
    using Value = std::conditional_t<std::is_convertible_v<int, T> || (sizeof(T) > 1), T, uint8_t>;

    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    Value paddingValue{};

    DataCopyPadExtParams() {}
    DataCopyPadExtParams(bool isPad, uint8_t left, uint8_t right, Value value)
        : isPad(isPad), leftPadding(left), rightPadding(right), paddingValue(value) {}
    template <typename U, typename = std::enable_if_t<std::is_same_v<U, T> && !std::is_same_v<U, Value>>>
    DataCopyPadExtParams(bool isPad, uint8_t left, uint8_t right, U value)
        : DataCopyPadExtParams(isPad, left, right, static_cast<uint8_t>(hw::codeOf(value))) {}
};

// Its value is the element's code.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

// Its strides are bytes, from start to start.
struct LoopModeParams {
    uint32_t loop1Size = 0, loop2Size = 0;
    uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;

    LoopModeParams() {}
    LoopModeParams(uint32_t size1, uint32_t size2, uint64_t src1, uint64_t dst1, uint64_t src2, uint64_t dst2)
        : loop1Size(size1),
          loop2Size(size2),
          loop1SrcStride(src1),
          loop1DstStride(dst1),
          loop2SrcStride(src2),
          loop2DstStride(dst2) {}
};

struct SliceInfo {
    uint32_t startIndex = 0, endIndex = ONE_BLK_SIZE - 1, stride = 0, burstLen = ONE_BLK_SIZE, shapeValue = 0;

    SliceInfo() {}
    SliceInfo(uint32_t start, uint32_t end, uint32_t stride, uint32_t burstLen, uint32_t shapeValue = 0)
        : startIndex(start), endIndex(end), stride(stride), burstLen(burstLen), shapeValue(shapeValue) {}
};

struct NdDmaConfig {
    static constexpr uint16_t unsetPad = 0xFFFF;
    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;
    bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

// The innermost loop comes first, and strides count elements.
template <uint8_t dim>
struct NdDmaLoopInfo {
    static_assert(dim >= 1 && dim <= 5, "an NDDMA copy has 1 to 5 dimensions");
    uint64_t loopSrcStride[dim] = {};
    uint32_t loopDstStride[dim] = {}, loopSize[dim] = {};
    uint8_t loopLpSize[dim] = {}, loopRpSize[dim] = {};
};

template <typename T, uint8_t dim>
struct NdDmaParams {
    NdDmaLoopInfo<dim> loopInfo;
    T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim>
using MultiCopyLoopInfo = NdDmaLoopInfo<dim>;
template <typename T, uint8_t dim>
using MultiCopyParams = NdDmaParams<T, dim>;

struct Nd2NzParams {
    uint16_t ndNum = 0, nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcNdMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;

    Nd2NzParams() {}
    Nd2NzParams(uint16_t count, uint16_t rows, uint32_t columns, uint64_t srcMatrix, uint64_t srcRow,
                uint16_t dstColumn, uint16_t dstRow, uint32_t dstMatrix)
        : ndNum(count),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(srcMatrix),
          srcDValue(srcRow),
          dstNzC0Stride(dstColumn),
          dstNzNStride(dstRow),
          dstNzMatrixStride(dstMatrix) {}
};

struct Nz2NdParamsFull {
    uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0,
             dstNdMatrixStride = 1;

    Nz2NdParamsFull() {}
    Nz2NdParamsFull(uint16_t count, uint16_t rows, uint16_t columns, uint16_t srcMatrix, uint16_t srcColumn,
                    uint16_t dstRow, uint16_t dstMatrix)
        : ndNum(count),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(srcMatrix),
          srcNStride(srcColumn),
          dstDStride(dstRow),
          dstNdMatrixStride(dstMatrix) {}
};

}  // namespace AscendC
