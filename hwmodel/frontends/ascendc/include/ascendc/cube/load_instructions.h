// The instructions that fill the cube's memories, for both interfaces. `op` is the name that the record shows.
#pragma once

#include "ascendc/constants.h"
#include "ascendc/cube/on_cube.h"

namespace hw {

// Where the vendor's library does something other than its manual says, the model follows the library.
template <typename... Values>
void notAsDocumented(const char* message, const Values&... values) {
    sendOnCube("warn_of_library", message, values...);
}

template <typename T>
constexpr int bitsOf = isNibbles<T> ? 4 : 8 * sizeof(T);

inline bool pointsInto(const void* address, Space space) {
    const uintptr_t window = windowOf(Space(1)) - windowOf(Space(0));
    return reinterpret_cast<uintptr_t>(address) - windowOf(space) + window / 2 < window;
}

// An address that comes as an integer: an offset, or one of our pointers, which may have been divided by 16.
inline int64_t offsetOf(uint64_t address) {
    const uint64_t window = windowOf(Space(1)) - windowOf(Space(0));
    return address < windowOf(Space(0)) / 16 ? address : address % (window / 16);
}

// From GM to L1

// ND or DN to NZ. Strides count bytes in GM, and blocks in L1.
struct ToFractals {
    bool byColumns;
    int64_t matrices, lines, length, sourcePitch, sourceMatrixStride, lineStride, blockStride, matrixStride;
    bool isSmall;
};

template <typename T>
void loadToFractals(const char* op, T* dst, const T* src, const ToFractals& load, bool bypassesL2) {
    sendOnCube("load_to_fractals", op, (void*)dst, (const void*)src, sizeof(T), bypassesL2, load.byColumns,
               load.matrices, load.lines, load.length, load.sourcePitch, load.sourceMatrixStride, load.lineStride,
               load.blockStride, load.matrixStride, load.isSmall);
}

// `count` columns of `height` fractals. The strides count fractals, from the start of one column to the next.
struct Columns {
    int64_t firstRow, firstColumn, height, count, sourceStride, targetStride;
};

template <typename... Arguments>
void sendColumns(const char* name, const Columns& columns, const Arguments&... first) {
    if (columns.height && columns.count)
        sendOnCube(name, first..., columns.firstRow, columns.firstColumn, columns.height, columns.count,
                   columns.sourceStride, columns.targetStride);
}

inline void loadL1Columns(const char* op, void* dst, const void* src, const Columns& columns, bool bypassesL2) {
    sendColumns("load_l1_columns", columns, op, dst, src, bypassesL2);
}

template <typename Value>
void fillBlocks(const char* op, void* dst, Value value, int64_t count, int64_t blocks, int64_t gap) {
    static_assert(sizeof(Value) == 2 || sizeof(Value) == 4, "L1 is filled with values of 16 or 32 bits");
    if (count && blocks) sendOnCube("fill_blocks", op, dst, sizeof value, codeOf(value), count, blocks, gap);
}

// From L1 to L0A and L0B

template <typename T>
void loadColumns(const char* op, void* dst, const T* src, const Columns& columns, bool transposes) {
    static_assert(sizeof(T) <= 4, "fractals hold elements of up to 32 bits");
    sendColumns("load_columns", columns, op, dst, (const void*)src, bitsOf<T>, transposes);
}

// `space` is that of the operand. A fractal of scales has 32 B, and their columns run along k.
inline void loadScales(const char* op, Space space, uint64_t dst, const void* src, const Columns& columns) {
    sendColumns("load_mx_scales", columns, op, space, offsetOf(dst), src);
}

// Squares of one, two or four fractals are transposed one by one. All counts fractals.
template <typename T>
void loadSquares(const char* op, T* dst, const T* src, int64_t first, int64_t count, int64_t srcStride, int64_t dstGap,
                 int64_t dstFracGap, int64_t srcFracGap) {
    static_assert(sizeof(T) <= 4, "fractals hold elements of up to 32 bits");
    if (count)
        sendOnCube("load_squares", op, (void*)dst, (const void*)src, bitsOf<T>, first, count, srcStride, dstGap + 1,
                   srcFracGap + 1, dstFracGap + 1);
}

// The 3D load has two sets of registers, the left and the right.

struct Image {
    uint16_t height, width;
    uint8_t left, right, top, bottom;  // padding
};

// As the register's bits lie.
struct ImageRepeat {
    uint16_t stride = 0;  // in fractals
    uint8_t times = 1, alongK = 0;
    uint16_t targetStride = 0, targetStart = 0;
};

struct ImageRegisters {
    Image images[2];
    ImageRepeat repeats[2];
};

inline void setImage(bool isRight, const Image& image) {
    own<ImageRegisters>().images[isRight] = image;
    sendOnCube("scalar_step");
}

inline void setImageRepeat(bool isRight, const ImageRepeat& repeat) {
    own<ImageRegisters>().repeats[isRight] = repeat;
    sendOnCube("scalar_step");
}

inline void setImagePad(bool isRight, uint32_t code) { sendOnCube("set_image_pad", isRight, code); }

// In the order of the instruction's operands.
struct Window {
    uint16_t k, m, kStart, mStart;
    uint8_t strideW, strideH, filterW, filterH, dilationW, dilationH;
    bool isWide, isHigh, transposes, isRight;  // the first two add 256 to the filter
    uint16_t channels;
};

template <typename T>
void loadImage(const char* op, T* dst, const T* src, const Window& window) {
    static_assert(sizeof(T) <= 4 && !isNibbles<T>, "the 3D load takes elements of 8, 16 or 32 bits");
    const Image& image = own<ImageRegisters>().images[window.isRight];
    const ImageRepeat& repeat = own<ImageRegisters>().repeats[window.isRight];
    const int tapsH = window.filterH + 256 * window.isHigh, tapsW = window.filterW + 256 * window.isWide;
    const bool alongK = repeat.alongK & 1;
    if (image.height && image.width && window.channels && window.k && window.m && tapsH && tapsW && repeat.times)
        sendOnCube("load_image", op, (void*)dst, (const void*)src, bitsOf<T>, window.isRight, image.height, image.top,
                   image.bottom, tapsH, window.strideH, window.dilationH, image.width, image.left, image.right, tapsW,
                   window.strideW, window.dilationW, window.mStart, window.m, alongK ? 1 : repeat.times,
                   repeat.stride * 16, window.kStart, window.k, alongK ? repeat.times : 1,
                   repeat.stride * elementsIn<T>(32), window.channels, window.transposes, repeat.targetStride,
                   repeat.targetStart);
}

// From L1 to the BiasTable and the Fixpipe buffer, and between L1 and UB. Lengths and gaps count blocks.

template <typename T>
void loadBias(const char* op, uint64_t dst, const T* src, bool converts, int64_t count, int64_t length, int64_t srcGap,
              int64_t dstGap) {
    using Element = std::conditional_t<std::is_void_v<T>, float, T>;
    sendOnCube("load_bias", op, offsetOf(dst), (const void*)src, dtype<Element>(), converts, count, length, srcGap,
               dstGap);
}

// Here the strides are from start to start, and a length and the destination's stride count pairs of blocks.
inline void loadFixpipeBuffer(const char* op, void* dst, const void* src, int64_t count, int64_t length,
                              int64_t srcStride, int64_t dstStride) {
    if (count && length)
        sendOnCube("load_fixpipe_buffer", op, dst, src, count, 64 * length, 64 * dstStride, 32 * srcStride);
}

inline void moveToUb(const char* op, void* dst, const void* src, bool subCore, int64_t count, int64_t length,
                     int64_t srcGap, int64_t dstGap) {
    if (count && length)
        sendOnCube("move_to_ub", op, dst, src, subCore, count, 32 * length, 32 * (length + dstGap),
                   32 * (length + srcGap));
}

inline void moveToL1(const char* op, void* dst, const void* src, int64_t count, int64_t length, int64_t srcGap,
                     int64_t dstGap) {
    if (!place().isCube)
        send("move_bursts", op, dst, src, "UINT8", count, 32 * length, 32 * (length + dstGap), 32 * (length + srcGap));
}

}  // namespace hw
