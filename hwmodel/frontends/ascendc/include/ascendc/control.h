// CTRL: whether results saturate, and how copies to GM meet what is there.
#pragma once

#include "ascendc/system.h"

namespace AscendC {

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };
enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value) {
    constexpr bool isSwitch =
        startBit == 45 || startBit == 48 || startBit == 50 || startBit == 53 || startBit == 59 || startBit == 60;
    static_assert(isSwitch ? startBit == endBit : 6 <= startBit && startBit <= endBit && endBit <= 10,
                  "a kernel can set bits 6 to 10 of CTRL, or one of 45, 48, 50, 53, 59 and 60");
    hw::send("write_control", startBit, endBit, value);
}

template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr() {
    static_assert(0 <= startBit && startBit <= endBit && endBit < 64, "CTRL has bits 0 to 63");
    return hw::ask("read_control", startBit, endBit);
}

template <int8_t startBit, int8_t endBit>
void ResetCtrlSpr() {
    SetCtrlSpr<startBit, endBit>(startBit == 60);
}

}  // namespace AscendC

namespace hw {

inline constexpr int8_t saturationBits[] = {48, 50, 53, 59};

template <typename T>
constexpr int atomicType() {
    constexpr int type = std::is_same_v<T, float>        ? 1
                         : std::is_same_v<T, half>       ? 2
                         : std::is_same_v<T, int16_t>    ? 3
                         : std::is_same_v<T, int32_t>    ? 4
                         : std::is_same_v<T, int8_t>     ? 5
                         : std::is_same_v<T, bfloat16_t> ? 6
                                                         : 0;
    static_assert(type != 0, "an atomic copy takes float, half, bfloat16_t, int8_t, int16_t or int32_t");
    return type;
}

}  // namespace hw

namespace AscendC {

// Only the integers' bit is set to saturate.
template <SaturationMode mode>
void SetSaturationFlag(bool enableSat) {
    constexpr int8_t bit = hw::saturationBits[static_cast<int>(mode)];
    SetCtrlSpr<bit, bit>(enableSat == (mode == SaturationMode::INT));
}

template <SaturationMode mode>
bool GetSaturationFlag() {
    constexpr int8_t bit = hw::saturationBits[static_cast<int>(mode)];
    return GetCtrlSpr<bit, bit>() == (mode == SaturationMode::INT);
}

template <OverrideStrategy strategy>
void SetSaturationStrategy() {
    SetCtrlSpr<60, 60>(strategy == OverrideStrategy::USE_GLOBAL);
}

inline OverrideStrategy GetSaturationStrategy() { return OverrideStrategy(GetCtrlSpr<60, 60>()); }

template <typename T>
void SetAtomicType() {
    SetCtrlSpr<6, 8>(hw::atomicType<T>());
}

template <typename T>
void SetAtomicAdd() {
    SetCtrlSpr<6, 10>(hw::atomicType<T>());
}

template <typename T>
void SetAtomicMax() {
    SetCtrlSpr<6, 10>(1 << 3 | hw::atomicType<T>());
}

template <typename T>
void SetAtomicMin() {
    SetCtrlSpr<6, 10>(2 << 3 | hw::atomicType<T>());
}

inline void DisableDmaAtomic() { SetCtrlSpr<6, 8>(0); }
inline void SetAtomicNone() { DisableDmaAtomic(); }

template <AtomicDtype type, AtomicOp op>
void SetStoreAtomicConfig() {
    hw::own<hw::StoreAtomic>() = {static_cast<uint16_t>(type), static_cast<uint16_t>(op)};
    hw::send("scalar_step");
}

inline void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp) {
    atomicType = hw::own<hw::StoreAtomic>().type;
    atomicOp = hw::own<hw::StoreAtomic>().operation;
}

}  // namespace AscendC
