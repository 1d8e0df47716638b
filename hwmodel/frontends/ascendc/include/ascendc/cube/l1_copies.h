// The copies into and out of L1 that have a form of their own, and fills.
#pragma once

#include "ascendc/composite_copies.h"
#include "ascendc/pools.h"
#include "ascendc/vector.h"

namespace AscendC {

struct Dn2NzParams {
    uint16_t dnNum = 0, nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcDnMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;

    Dn2NzParams() {}
    Dn2NzParams(uint16_t count, uint16_t columns, uint32_t rows, uint64_t srcMatrix, uint64_t srcRow,
                uint16_t dstColumn, uint16_t dstRow, uint32_t dstMatrix)
        : dnNum(count),
          nValue(columns),
          dValue(rows),
          srcDnMatrixStride(srcMatrix),
          srcDValue(srcRow),
          dstNzC0Stride(dstColumn),
          dstNzNStride(dstRow),
          dstNzMatrixStride(dstMatrix) {}
};

template <typename T, bool enableSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Dn2NzParams& params) {
    hw::moveToFractals(dst, src, params, true, params.dnNum, params.srcDnMatrixStride, enableSmallC0);
}

// From UB. The library makes the fractals with the vector unit, in the part of UB that the TPipe has not given out.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params) {
    if (hw::place().isCube) return;
    constexpr int size = sizeof(PrimT<T>);
    const int rows = params.nValue, blocks = params.dValue * size / 32;
    if (params.ndNum != 1 || !rows || !blocks || params.dValue * size % 32)
        hw::fail("invalid-argument",
                 "from UB, ND to NZ takes one matrix with rows of whole blocks, not {} of {} x {} B", params.ndNum,
                 rows, params.dValue * size);
    if (params.srcDValue != params.dValue || params.dstNzC0Stride != rows || params.dstNzNStride != 1)
        hw::send("warn_of_library",
                 "from UB, ND to NZ packs both sides, whatever srcDValue, dstNzC0Stride and dstNzNStride say");
    const int length = (blocks - 1) * params.dstNzC0Stride + (rows - 1) * params.dstNzNStride + 1;
    LocalTensor<std::conditional_t<sizeof(T) != 0, int16_t, T>> fractals;  // dependent, to be compiled only if used
    PopStackBuffer<int16_t, TPosition::LCM>(fractals);
    if (fractals.GetLength() < 32u * length)
        hw::fail("capacity", "from UB, ND to NZ needs {} B of UB, but the TPipe has left {} B", 32 * length,
                 fractals.GetLength());
    const auto lines = src.template ReinterpretCast<int16_t>();
    HW_FOR(int column = 0, column < blocks, ++column)
    HW_FOR(int row = 0, row < rows, row += MAX_REPEAT_TIMES) {
        const uint8_t repeats = rows - row < MAX_REPEAT_TIMES ? rows - row : MAX_REPEAT_TIMES;
        Adds(fractals[16 * (column * rows + row)], lines[16 * (row * blocks + column)], int16_t{0}, uint64_t{16},
             repeats, UnaryRepeatParams(1, 1, 1, blocks));
    }
    hw::send("order_pipes", PIPE_V, PIPE_MTE3, "DataCopy");
    hw::moveToL1("DataCopy", dst.address, fractals.address, 1, length, 0, 0);
}

template <typename T, typename Params>
void DataCopyPad(const LocalTensor<T>&, const LocalTensor<T>&, const Params&, const Nd2NzParams&) {
    static_assert(hw::never<T>, "DataCopyPad from UB to L1 is not modelled: it needs the high-level Matmul library");
}

// To the BiasTable, where 16-bit floats are widened.
template <typename T, typename U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params) {
    using Source = PrimT<U>;
    constexpr bool widens = std::is_same_v<PrimT<T>, float> && SupportType<Source, half, bfloat16_t>();
    static_assert(widens || std::is_same_v<PrimT<T>, Source>, "DataCopy converts only half and bfloat16_t, to float");
    if (!hw::pointsInto(dst.address, hw::Space::BIAS_TABLE))
        hw::fail("invalid-argument", "DataCopy converts its elements only on the way from L1 to the BiasTable");
    hw::loadBias("DataCopy", dst.GetPhyAddr(), src.address, widens && std::is_same_v<Source, half>, params.blockCount,
                 params.blockLen, params.srcStride, params.dstStride);
}

template <typename T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
    static_assert(subBlockId < 2, "an AI core has the vector cores 0 and 1");
    hw::moveToUb("DataCopyL1ToUB", dst.address, src.address, subBlockId, params.blockCount, params.blockLen,
                 params.srcStride, params.dstStride);
}

template <typename T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    DataCopyL1ToUB<T, subBlockId>(dst, src, DataCopyParams(1, hw::bytesIn<PrimT<T>>(count) / 32, 0, 0));
}

template <typename T>
struct InitConstValueParams {
    uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue = 0;

    InitConstValueParams() {}
    InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}
    InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}
};

#define HW_FILL(Name)                                                                                             \
    template <typename T, typename U = PrimT<T>>                                                                  \
    void Name(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {                                 \
        static_assert(std::is_same_v<U, PrimT<T>>, "the value of " #Name " must have the tensor's type");         \
        hw::fillBlocks(#Name, dst.address, params.initValue, params.repeatTimes, params.blockNum, params.dstGap); \
    }
HW_FILL(Fill)
HW_FILL(InitConstValue)
#undef HW_FILL

}  // namespace AscendC
