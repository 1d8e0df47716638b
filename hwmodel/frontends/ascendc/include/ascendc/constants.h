// The places, sizes and type tests that every family shares.
#pragma once

#include "hwmodel/device.h"

namespace hw {

template <typename...>
inline constexpr bool never = false;  // for a static_assert that fails only where its template is used

constexpr bool startsWith(const char* text, const char* start) {
    return !*start || (*text == *start && startsWith(text + 1, start + 1));
}

// Tensors count 4-bit elements, of which the type holds two.
template <typename T>
inline constexpr bool isNibbles = startsWith(dtype<T>(), "FP4") || startsWith(dtype<T>(), "INT4");

template <typename T>
constexpr int64_t bytesIn(int64_t elements) {
    return isNibbles<T> ? elements / 2 : elements * static_cast<int64_t>(sizeof(T));
}

template <typename T>
constexpr int64_t elementsIn(int64_t bytes) {
    return isNibbles<T> ? bytes * 2 : bytes / static_cast<int64_t>(sizeof(T));
}

constexpr int64_t wholeBlocks(int64_t bytes) { return (bytes + 31) / 32 * 32; }

template <typename T>
int64_t codeOf(const T& value) {
    static_assert(sizeof(T) <= sizeof(int64_t), "an element has at most 8 bytes");
    int64_t code = 0;
    __builtin_memcpy(&code, &value, sizeof value);
    return code;
}

}  // namespace hw

namespace AscendC {

enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX,
    LCM = VECCALC,
    SHM = SPM
};
using QuePosition = TPosition;
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

constexpr Hardware GetPhyType(TPosition pos) {
    using P = TPosition;
    return pos == P::GM || pos == P::CO2                                                     ? Hardware::GM
           : pos == P::A1 || pos == P::B1 || pos == P::C1 || pos == P::SPM || pos == P::TSCM ? Hardware::L1
           : pos == P::A2                                                                    ? Hardware::L0A
           : pos == P::B2                                                                    ? Hardware::L0B
           : pos == P::CO1                                                                   ? Hardware::L0C
           : pos == P::C2                                                                    ? Hardware::BIAS
           : pos == P::C2PIPE2GM                                                             ? Hardware::FIXBUF
                                                                                             : Hardware::UB;
}

constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr uint32_t ONE_BLOCK_SIZE = 32, VECTOR_REG_WIDTH = 256, VECTOR_REG_WIDTH_2XVL = 512, CACHE_LINE_SIZE = 64;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256, DEFAULT_BLOCK_SIZE = 256, DEFAULT_C0_SIZE = 32, BLOCK_CUBE = 16;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, MAX_REPEAT_TIMES = 255, ONE_BYTE_BIT_SIZE = 8;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64, B64_DATA_NUM_PER_REPEAT = 32;
constexpr uint64_t FULL_MASK = ~uint64_t{0};
constexpr uint32_t F32_INF = 0x7F800000, F32_NEG_INF = 0xFF800000, F32_NAN = 0x7FC00000;
constexpr uint32_t TOTAL_UB_SIZE = 248 << 10, TOTAL_VEC_LOCAL_SIZE = TOTAL_UB_SIZE, TOTAL_L1_SIZE = 512 << 10;
constexpr uint32_t TOTAL_L0A_SIZE = 64 << 10, TOTAL_L0B_SIZE = 64 << 10, TOTAL_L0C_SIZE = 256 << 10;
constexpr int32_t K_MAX_SHAPE_DIM = 8, K_MAX_DIM = 8;

template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};

template <bool holds, typename T, typename U>
struct Conditional : std::conditional<holds, T, U> {};

template <typename T, typename... Allowed>
constexpr bool SupportType() {
    return (std::is_same_v<T, Allowed> || ...);
}

template <typename T, int... sizes>
constexpr bool SupportBytes() {
    return ((sizeof(T) == sizes) || ...);
}

template <typename T>
struct SizeOfBits : std::integral_constant<uint32_t, hw::isNibbles<T> ? 4 : 8 * sizeof(T)> {};

}  // namespace AscendC

namespace hw {

constexpr Space spaceOf(AscendC::Hardware memory) {
    return memory == AscendC::Hardware::GM ? Space::GM : Space(static_cast<int>(memory) - 1);
}
constexpr Space spaceOf(AscendC::TPosition position) { return spaceOf(AscendC::GetPhyType(position)); }

}  // namespace hw
