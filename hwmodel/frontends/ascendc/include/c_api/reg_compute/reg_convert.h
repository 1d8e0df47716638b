// Conversions. A name is its two types, then its rounding, whether it saturates, and which of the narrow lanes it uses.
#pragma once

#include "c_api/reg_compute/reg_types.h"

namespace hw {

template <int part, bool saturates, AscendC::RoundMode rounding>
inline constexpr Reg::CastTrait castTrait{Reg::RegLayout(part), saturates ? Reg::SatMode::SAT : Reg::SatMode::NO_SAT,
                                          Reg::MaskMergeMode::ZEROING, rounding};

}  // namespace hw

#define HW_CAST(name, From, To, rounding, saturates, part)                                                         \
    template <typename Source, typename Mask>                                                                      \
    void asc_##name(vector_##To& dst, Source&& src, Mask&& mask) {                                                 \
        static_assert(std::is_same_v<std::decay_t<Source>, vector_##From>, "asc_" #name " takes a vector_" #From); \
        hw::Reg::Cast<To, From, hw::castTrait<part, saturates, AscendC::RoundMode::rounding>>(dst, src, mask);     \
    }

// Each of these layers adds its suffixes to the name, and hands on to the next.
#define HW_PARTS_1(name, ...) HW_CAST(name, __VA_ARGS__, 0)
#define HW_PARTS_2(name, ...) HW_PARTS_1(name, __VA_ARGS__) HW_CAST(name##_v2, __VA_ARGS__, 1)
#define HW_PARTS_4(name, ...) \
    HW_PARTS_2(name, __VA_ARGS__) HW_CAST(name##_v3, __VA_ARGS__, 2) HW_CAST(name##_v4, __VA_ARGS__, 3)
#define HW_PLAIN(name, parts, ...) HW_PARTS_##parts(name, __VA_ARGS__, false)
#define HW_SATURATING(name, parts, ...) \
    HW_PLAIN(name, parts, __VA_ARGS__) HW_PARTS_##parts(name##_sat, __VA_ARGS__, true)
#define HW_UNROUNDED(name, next, ...) HW_##next(name, __VA_ARGS__, UNKNOWN)
#define HW_NEAREST(name, next, ...) HW_##next(name##_rn, __VA_ARGS__, CAST_RINT)
#define HW_HYBRID(name, next, ...) \
    HW_##next(name##_rh, __VA_ARGS__, CAST_HYBRID) HW_##next(name##_rna, __VA_ARGS__, CAST_ROUND)
#define HW_ROUNDED(name, next, ...)                                                              \
    HW_NEAREST(name, next, __VA_ARGS__)                                                          \
    HW_##next(name##_rna, __VA_ARGS__, CAST_ROUND) HW_##next(name##_rd, __VA_ARGS__, CAST_FLOOR) \
        HW_##next(name##_ru, __VA_ARGS__, CAST_CEIL) HW_##next(name##_rz, __VA_ARGS__, CAST_TRUNC)

HW_ROUNDED(float2half, SATURATING, 2, float, half)
HW_SATURATING(float2half_ro, 2, float, half, CAST_ODD)
HW_ROUNDED(float2bfloat16, SATURATING, 2, float, bfloat16_t)
HW_NEAREST(float2e4m3, SATURATING, 4, float, fp8_e4m3fn_t)
HW_NEAREST(float2e5m2, SATURATING, 4, float, fp8_e5m2_t)
HW_HYBRID(float2hif8, SATURATING, 4, float, hifloat8_t)
HW_ROUNDED(float2int16, SATURATING, 2, float, int16_t)
HW_ROUNDED(float2int32, SATURATING, 1, float, int32_t)
HW_ROUNDED(float2int64, SATURATING, 2, float, int64_t)

HW_UNROUNDED(half2float, PLAIN, 2, half, float)
HW_ROUNDED(half2bfloat16, PLAIN, 1, half, bfloat16_t)
HW_HYBRID(half2hif8, SATURATING, 2, half, hifloat8_t)
HW_ROUNDED(half2int4x2, SATURATING, 4, half, int4x2_t)
HW_ROUNDED(half2int8, SATURATING, 2, half, int8_t)
HW_ROUNDED(half2uint8, SATURATING, 2, half, uint8_t)
HW_ROUNDED(half2int16, SATURATING, 1, half, int16_t)
HW_ROUNDED(half2int32, PLAIN, 2, half, int32_t)

HW_UNROUNDED(bfloat162float, PLAIN, 2, bfloat16_t, float)
HW_ROUNDED(bfloat162half, SATURATING, 1, bfloat16_t, half)
HW_ROUNDED(bfloat162e1m2x2, PLAIN, 4, bfloat16_t, fp4x2_e1m2_t)
HW_ROUNDED(bfloat162e2m1x2, PLAIN, 4, bfloat16_t, fp4x2_e2m1_t)
HW_ROUNDED(bfloat162int32, SATURATING, 2, bfloat16_t, int32_t)

HW_UNROUNDED(e4m32float, PLAIN, 4, fp8_e4m3fn_t, float)
HW_UNROUNDED(e5m22float, PLAIN, 4, fp8_e5m2_t, float)
HW_UNROUNDED(hif82float, PLAIN, 4, hifloat8_t, float)
HW_UNROUNDED(hif82half, PLAIN, 2, hifloat8_t, half)
HW_UNROUNDED(e1m2x22bfloat16, PLAIN, 4, fp4x2_e1m2_t, bfloat16_t)
HW_UNROUNDED(e2m1x22bfloat16, PLAIN, 4, fp4x2_e2m1_t, bfloat16_t)

HW_UNROUNDED(int4x22bfloat16, PLAIN, 4, int4x2_t, bfloat16_t)
HW_UNROUNDED(int4x22half, PLAIN, 4, int4x2_t, half)
HW_UNROUNDED(int4x22int16, PLAIN, 4, int4x2_t, int16_t)
HW_UNROUNDED(int82half, PLAIN, 2, int8_t, half)
HW_UNROUNDED(int82int16, PLAIN, 2, int8_t, int16_t)
HW_UNROUNDED(int82int32, PLAIN, 4, int8_t, int32_t)
HW_UNROUNDED(uint82half, PLAIN, 2, uint8_t, half)
HW_UNROUNDED(uint82uint16, PLAIN, 2, uint8_t, uint16_t)
HW_UNROUNDED(uint82uint32, PLAIN, 4, uint8_t, uint32_t)

HW_UNROUNDED(int162float, PLAIN, 2, int16_t, float)
HW_ROUNDED(int162half, PLAIN, 1, int16_t, half)
HW_UNROUNDED(int162uint8, SATURATING, 2, int16_t, uint8_t)
HW_UNROUNDED(int162int32, PLAIN, 2, int16_t, int32_t)
HW_UNROUNDED(int162uint32, PLAIN, 2, int16_t, uint32_t)
HW_UNROUNDED(uint162uint8, SATURATING, 2, uint16_t, uint8_t)
HW_UNROUNDED(uint162uint32, PLAIN, 2, uint16_t, uint32_t)

HW_ROUNDED(int322float, PLAIN, 1, int32_t, float)
HW_UNROUNDED(int322uint8, SATURATING, 4, int32_t, uint8_t)
HW_UNROUNDED(int322int16, SATURATING, 2, int32_t, int16_t)
HW_UNROUNDED(int322uint16, SATURATING, 2, int32_t, uint16_t)
HW_UNROUNDED(int322int64, PLAIN, 2, int32_t, int64_t)
HW_UNROUNDED(uint322uint8, SATURATING, 4, uint32_t, uint8_t)
HW_UNROUNDED(uint322int16, SATURATING, 2, uint32_t, int16_t)
HW_UNROUNDED(uint322uint16, SATURATING, 2, uint32_t, uint16_t)
HW_ROUNDED(int642float, PLAIN, 2, int64_t, float)
HW_UNROUNDED(int642int32, SATURATING, 2, int64_t, int32_t)

#undef HW_ROUNDED
#undef HW_HYBRID
#undef HW_NEAREST
#undef HW_UNROUNDED
#undef HW_SATURATING
#undef HW_PLAIN
#undef HW_PARTS_4
#undef HW_PARTS_2
#undef HW_PARTS_1
#undef HW_CAST

// To a whole number of the same type.
HW_SAME_AS(ceil, Truncate<Deduced, AscendC::RoundMode::CAST_CEIL>)
HW_SAME_AS(floor, Truncate<Deduced, AscendC::RoundMode::CAST_FLOOR>)
HW_SAME_AS(rint, Truncate<Deduced, AscendC::RoundMode::CAST_RINT>)
HW_SAME_AS(round, Truncate<Deduced, AscendC::RoundMode::CAST_ROUND>)
HW_SAME_AS(trunc, Truncate<Deduced, AscendC::RoundMode::CAST_TRUNC>)
