// Copies in bursts. The memories of their tensors choose the instruction.
#pragma once

#include "ascendc/copy_params.h"
#include "ascendc/cube/load_instructions.h"
#include "ascendc/tensors.h"

namespace hw {

// In bytes, with strides from start to start.
struct Bursts {
    int64_t count, length, targetStride, sourceStride;
};

inline Bursts inBlocks(const AscendC::DataCopyParams& given) {
    const int64_t length = given.blockLen * 32;
    return {given.blockCount, length, length + given.dstStride * 32, length + given.srcStride * 32};
}

// Whole blocks move, and the rest of `count` is left out.
template <typename T>
Bursts oneBurst(uint32_t count) {
    const int64_t bytes = bytesIn<AscendC::PrimT<T>>(count) / 32 * 32;
    return {1, bytes, bytes, bytes};
}

template <typename T>
void move(const char* op, const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src, const Bursts& bursts,
          int64_t left = 0, int64_t right = 0, bool pads = false) {
    send("load_bursts", op, dst.address, src.address, dtype<AscendC::PrimT<T>>(), bursts.count, bursts.length,
         bursts.targetStride, bursts.sourceStride, src.bypassesL2, left, right, pads);
}

template <typename T>
void move(const char* op, const AscendC::GlobalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
          const Bursts& bursts) {
    send("store_bursts", op, dst.address, src.address, dtype<AscendC::PrimT<T>>(), bursts.count, bursts.length,
         bursts.targetStride, bursts.sourceStride, dst.bypassesL2);
}

template <typename T>
void move(const char* op, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
          const Bursts& bursts) {
    send("move_bursts", op, dst.address, src.address, dtype<AscendC::PrimT<T>>(), bursts.count, bursts.length,
         bursts.targetStride, bursts.sourceStride);
}

// Into the BiasTable and the Fixpipe buffer, lengths and gaps have units of their own.
template <typename T>
void moveOnChip(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                const AscendC::DataCopyParams& given) {
    const int64_t count = given.blockCount, length = given.blockLen;
    if (pointsInto(dst.address, Space::BIAS_TABLE))
        loadBias("DataCopy", dst.GetPhyAddr(), src.address, false, count, length, given.srcStride, given.dstStride);
    else if (pointsInto(dst.address, Space::FIXPIPE))
        loadFixpipeBuffer("DataCopy", dst.address, src.address, count, 2 * length, given.srcStride,
                          2 * given.dstStride);
    else
        move("DataCopy", dst, src, inBlocks(given));
}

// The gap in UB counts blocks. A compact copy has none, and does not even start each burst at a block.
template <AscendC::PaddingMode mode>
int64_t strideInUb(int64_t length, int64_t gap) {
    return mode == AscendC::PaddingMode::Compact ? length : wholeBlocks(length) + gap * 32;
}

template <AscendC::PaddingMode mode, typename T, typename Params, typename Pad>
void loadPadded(const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src, const Params& given,
                const Pad& pad) {
    constexpr int64_t size = sizeof(AscendC::PrimT<T>), unit = mode == AscendC::PaddingMode::Compact ? 0 : size;
    const int64_t left = pad.leftPadding * unit, right = pad.rightPadding * unit, length = given.blockLen;
    if (pad.isPad) send("set_pad_value", codeOf(pad.paddingValue));
    const int64_t stride = strideInUb<mode>(left + length + right, given.dstStride);
    move("DataCopyPad", dst, src, {given.blockCount, length, stride, length + given.srcStride}, left, right, pad.isPad);
}

template <AscendC::PaddingMode mode, typename T, typename Params>
void storeExactly(const AscendC::GlobalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const Params& given) {
    const int64_t length = given.blockLen;
    move("DataCopyPad", dst, src,
         {given.blockCount, length, length + given.dstStride, strideInUb<mode>(length, given.srcStride)});
}

}  // namespace hw

namespace AscendC {

#define HW_COPIES(Target, Source)                                                             \
    template <typename T>                                                                     \
    void DataCopy(const Target<T>& dst, const Source<T>& src, uint32_t count) {               \
        hw::move("DataCopy", dst, src, hw::oneBurst<T>(count));                               \
    }                                                                                         \
    template <typename T>                                                                     \
    void DataCopy(const Target<T>& dst, const Source<T>& src, const DataCopyParams& params) { \
        hw::move("DataCopy", dst, src, hw::inBlocks(params));                                 \
    }
HW_COPIES(LocalTensor, GlobalTensor)
HW_COPIES(GlobalTensor, LocalTensor)
#undef HW_COPIES

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    const int64_t unit = hw::pointsInto(dst.address, hw::Space::FIXPIPE) ? 128 : 32;
    hw::moveOnChip(dst, src, DataCopyParams(1, hw::bytesIn<PrimT<T>>(count) / unit, 0, 0));
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
    hw::moveOnChip(dst, src, params);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<PrimT<T>>& padParams) {
    hw::loadPadded<mode>(dst, src, params, padParams);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& padParams) {
    hw::loadPadded<mode>(dst, src, params, padParams);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params) {
    hw::storeExactly<mode>(dst, src, params);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
    hw::storeExactly<mode>(dst, src, params);
}

template <typename T, TPosition = TPosition::MAX>
void SetPadValue(T paddingValue) {
    hw::send("set_pad_value", hw::codeOf(paddingValue));
}

inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType type) {
    hw::send("set_copy_loops", type == DataCopyMVType::OUT_TO_UB ? "loads" : "stores", loops.loop1Size, loops.loop2Size,
             loops.loop1DstStride, loops.loop1SrcStride, loops.loop2DstStride, loops.loop2SrcStride);
}

inline void ResetLoopModePara(DataCopyMVType type) { SetLoopModePara({1, 1, 0, 0, 0, 0}, type); }

template <typename T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const NdDmaParams<T, dim>& params) {
    const NdDmaLoopInfo<dim>& loops = params.loopInfo;
    auto chosen = [](uint16_t forAll, uint8_t own) { return forAll == NdDmaConfig::unsetPad ? own : forAll; };
    for (int axis = 0; axis < dim; ++axis)
        hw::send("add_dimension", loops.loopSize[axis], loops.loopDstStride[axis], loops.loopSrcStride[axis],
                 chosen(config.loopLpSize, loops.loopLpSize[axis]), chosen(config.loopRpSize, loops.loopRpSize[axis]));
    hw::send("load_dimensions", "DataCopy", dst.address, src.address, sizeof(T), config.isNearestValueMode,
             hw::codeOf(params.constantValue), src.bypassesL2);
}

inline void NdDmaDci() { hw::send("scalar_step"); }

}  // namespace AscendC
