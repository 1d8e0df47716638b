// The copies that a library makes of several: of slices, to and from fractals, and of a constant.
#pragma once

#include "ascendc/copies.h"
#include "ascendc/sync.h"

namespace hw {

// The runs of a slice. Those along its first dimension make one row, which is one copy.
class Slice {
public:
    template <typename Tensor>
    Slice(const Tensor& tensor, const AscendC::SliceInfo* axes, uint32_t dim, int64_t size)
        : axes(axes), dim(dim), size(size) {
        if (dim < 1 || dim > AscendC::K_MAX_SHAPE_DIM)
            fail("invalid-argument", "a slice has 1 to 8 dimensions, not {}", dim);
        for (uint32_t axis = 0; axis < dim; ++axis) {
            shape[axis] = axes[axis].shapeValue;
            if constexpr (std::is_base_of_v<Described<typename Tensor::PrimType>, Tensor>)
                if (!axes[0].shapeValue) shape[axis] = tensor.GetShapeInfo().shape[axis];
            const AscendC::SliceInfo& each = axes[axis];
            if (each.startIndex > each.endIndex || each.endIndex >= shape[axis])
                fail("out-of-bounds", "a slice takes elements {} to {} of a dimension of {}", each.startIndex,
                     each.endIndex, shape[axis]);
            if (axis ? each.burstLen != 1 : !each.burstLen)
                fail("invalid-argument",
                     "the burstLen of a slice must be positive in its first dimension, and 1 in the others");
        }
    }

    int64_t length() const { return axes[0].burstLen * 32; }
    int64_t stride() const { return length() + axes[0].stride * size; }
    int64_t runs(uint32_t axis) const {
        return (axes[axis].endIndex - axes[axis].startIndex + 1 + axes[axis].stride) / step(axis);
    }

    int64_t rows() const {
        int64_t count = 1;
        for (uint32_t axis = 1; axis < dim; ++axis) count *= runs(axis);
        return count;
    }

    int64_t start(int64_t row) const {
        int64_t offset = axes[0].startIndex, pitch = shape[0];
        for (uint32_t axis = 1; axis < dim; pitch *= shape[axis], row /= runs(axis), ++axis)
            offset += (axes[axis].startIndex + row % runs(axis) * step(axis)) * pitch;
        return offset;
    }

private:
    const AscendC::SliceInfo* axes;
    uint32_t dim, shape[AscendC::K_MAX_SHAPE_DIM];
    int64_t size;

    int64_t step(uint32_t axis) const { return axis ? 1 + axes[axis].stride : stride() / size; }
};

template <typename Target, typename Source>
void moveSlice(const Target& dst, const Source& src, const AscendC::SliceInfo* to, const AscendC::SliceInfo* from,
               uint32_t dim) {
    constexpr int64_t size = sizeof(typename Target::PrimType);
    const Slice target(dst, to, dim, size), source(src, from, dim, size);
    if (target.length() != source.length() || target.runs(0) != source.runs(0) || target.rows() != source.rows())
        fail("invalid-argument", "the two slices of DataCopy must have the same runs");
    const Bursts row{source.runs(0), source.length(), target.stride(), source.stride()};
    HW_FOR(int64_t at = 0, at < source.rows(), ++at)
    move("DataCopy", dst[target.start(at)], src[source.start(at)], row);
}

// To L1. 4-bit elements count in pairs here.
template <typename T, typename Params>
void moveToFractals(const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src, const Params& given,
                    bool byColumns, int64_t matrices, int64_t matrixStride, bool isSmall) {
    constexpr int64_t size = sizeof(AscendC::PrimT<T>);
    if (isSmall && given.dValue > 4)
        fail("invalid-argument", "dValue is {}, but must be at most 4 with enableSmallC0", given.dValue);
    const int64_t pitch = given.srcDValue * size;
    loadToFractals("DataCopy", dst.address, src.address,
                   {byColumns, matrices, given.nValue, given.dValue, pitch, matrixStride * size, given.dstNzNStride,
                    given.dstNzC0Stride, given.dstNzMatrixStride * size / 32, isSmall},
                   src.bypassesL2);
}

}  // namespace hw

namespace AscendC {

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSliceInfo[],
              const SliceInfo srcSliceInfo[], uint32_t dimValue = 1) {
    hw::moveSlice(dst, src, dstSliceInfo, srcSliceInfo, dimValue);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSliceInfo[],
              const SliceInfo srcSliceInfo[], uint32_t dimValue = 1) {
    hw::moveSlice(dst, src, dstSliceInfo, srcSliceInfo, dimValue);
}

// To L1 it is one instruction, and to UB one copy for each column of blocks.
template <typename T, bool enableSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
    if (!hw::pointsInto(dst.address, hw::Space::UB))
        return hw::moveToFractals(dst, src, params, false, params.ndNum, params.srcNdMatrixStride, enableSmallC0);
    const int64_t c0 = hw::elementsIn<PrimT<T>>(32), width = params.dValue;
    HW_FOR(int64_t matrix = 0, matrix < params.ndNum, ++matrix)
    HW_FOR(int64_t column = 0, column < width, column += c0) {
        const int64_t length = hw::bytesIn<PrimT<T>>(width - column < c0 ? width - column : c0);
        hw::move("DataCopy", dst[matrix * params.dstNzMatrixStride + column * params.dstNzC0Stride],
                 src[matrix * params.srcNdMatrixStride + column],
                 {params.nValue, length, params.dstNzNStride * 32, hw::bytesIn<PrimT<T>>(params.srcDValue)});
    }
}

// One copy for each column of fractals, which are 16 elements wide.
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params) {
    constexpr int64_t size = sizeof(PrimT<T>);
    const int64_t width = params.dValue;
    HW_FOR(int64_t matrix = 0, matrix < params.ndNum, ++matrix)
    HW_FOR(int64_t column = 0, column < width, column += BLOCK_CUBE) {
        const int64_t length = size * (width - column < BLOCK_CUBE ? width - column : BLOCK_CUBE);
        hw::move("DataCopy", dst[matrix * params.dstNdMatrixStride + column],
                 src[matrix * params.srcNdMatrixStride * BLOCK_CUBE * BLOCK_CUBE + column * params.srcNStride],
                 {params.nValue, length, params.dstDStride * size, BLOCK_CUBE * size});
    }
}

// The value goes through the part of UB that the compiler keeps for itself.
template <typename T>
void InitOutput(GlobalTensor<T> gmWorkspaceAddr, uint32_t size, T value = 0) {
    if (hw::place().isCube || !size) return;
    constexpr uint32_t most = 4096 / sizeof(T);
    const LocalTensor<T> values(hw::pointer<T>(hw::Space::UB, hw::ask("usable_bytes", hw::Space::UB)), most);
    Duplicate(values, value, size < most ? size : most);
    hw::send("order_pipes", PIPE_V, PIPE_MTE3, "InitOutput");
    HW_FOR(uint32_t done = 0, done < size, done += most) {
        const int64_t bytes = sizeof(T) * (size - done < most ? size - done : most);
        hw::move("InitOutput", gmWorkspaceAddr[done], values, {1, bytes, bytes, bytes});
    }
    hw::send("order_pipes", PIPE_MTE3, PIPE_V, "InitOutput");
}

}  // namespace AscendC
