// Transposes, by instructions of their own.
#pragma once

#include "ascendc/vector/sweep.h"

namespace AscendC {

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

// The other types belong to the high-level Transpose.
enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_ND2ND_B16 = 10,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW
};

struct TransposeParamsExt {
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

    constexpr TransposeParamsExt() {}
    constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
};

struct TransDataTo5HDParams {
    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;

    constexpr TransDataTo5HDParams() {}
    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t times, uint16_t dstRep, uint16_t srcRep)
        : dstHighHalf(dstHigh), srcHighHalf(srcHigh), repeatTimes(times), dstRepStride(dstRep), srcRepStride(srcRep) {}
};

// Of 16 by 16 elements.
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    static_assert(sizeof(PrimT<T>) == 2, "Transpose without parameters takes elements of 16 bits");
    hw::send("transpose_square", HwVector::start(dst), HwVector::start(src));
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransposeParamsExt& transposeParams) {
    using HwVector::start;
    const auto [n, c, h, w, type] = transposeParams;
    if (type == TransposeType::TRANSPOSE_ND2ND_B16) {
        if (sizeof(PrimT<T>) != 2 || h != 16 || w != 16) {
            hw::fail("invalid-argument", "TRANSPOSE_ND2ND_B16 takes 16 by 16 elements of 16 bits");
        }
        hw::send("transpose_square", start(dst), start(src));
    } else if (type != TransposeType::TRANSPOSE_TYPE_NONE) {
        hw::send("transpose_images", hw::dtype<PrimT<T>>(), start(dst), start(src), start(sharedTmpBuffer), n, c, h * w,
                 type == TransposeType::TRANSPOSE_NCHW2NHWC);
    }
}

template <typename T>
void TransDataTo5HD(const uint64_t dstList[16], const uint64_t srcList[16],
                    const TransDataTo5HDParams& nchwconvParams) {
    auto inUb = [](uint64_t address) { return static_cast<uint8_t*>(hw::In<hw::Space::UB>(address)); };
    for (int at = 0; at < 16; ++at) hw::send("add_block_pair", inUb(dstList[at]), inUb(srcList[at]));
    const auto [dstHigh, srcHigh, times, dstStride, srcStride] = nchwconvParams;
    hw::send("transpose_blocks", hw::dtype<PrimT<T>>(), times, dstStride, srcStride, dstHigh, srcHigh);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[16], const LocalTensor<T> (&srcList)[16],
                    const TransDataTo5HDParams& nchwconvParams) {
    uint64_t targets[16], sources[16];
    for (int at = 0; at < 16; ++at) {
        targets[at] = (uint64_t)HwVector::start(dstList[at]), sources[at] = (uint64_t)HwVector::start(srcList[at]);
    }
    TransDataTo5HD<T>(targets, sources, nchwconvParams);
}

// The addresses are in UB. Here it is the scalar unit that fetches them.
template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& nchwconvParams) {
    if (hw::place().isCube) return;
    HwVector::handOver(PIPE_V, PIPE_S);
    TransDataTo5HD<T>(HwVector::start(dst), HwVector::start(src), nchwconvParams);
}

}  // namespace AscendC
