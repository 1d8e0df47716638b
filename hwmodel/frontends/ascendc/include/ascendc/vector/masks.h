// Which elements an operation covers: the first so many, or repeats under a mask.
#pragma once

#include "ascendc/reg.h"
#include "ascendc/sync.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };
constexpr uint64_t MASK_PLACEHOLDER = 0, MASK_PLACEHOLDER_LIST[2] = {};

inline void SetMaskCount() { hw::send("set_mask_mode", true); }
inline void SetMaskNorm() { hw::send("set_mask_mode", false); }
inline void ResetMask() { hw::send("set_vector_mask", FULL_MASK, FULL_MASK); }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
    hw::send("set_vector_mask", maskLow, maskHigh);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len) {
    auto ones = [](int32_t count) { return count <= 0 ? 0 : count >= 64 ? FULL_MASK : ~(FULL_MASK << count); };
    if (mode == MaskMode::COUNTER) return SetVectorMask<T, mode>(0, len);
    SetVectorMask<T, mode>(ones(len - 64), ones(len));
}

}  // namespace AscendC

namespace AscendC::HwVector {

using hw::ask, hw::dtype, hw::fail, hw::own, hw::send, hw::Space, hw::Unsigned, hw::VectorFunction;

// The part of UB that the compiler reserves carries values between the scalar and the vector unit.
enum class Reserved { MASK, COMPARISON, MERGED };

template <typename T>
T* reserved(Reserved block) {
    return hw::pointer<T>(Space::UB, ask("reserved_block", block));
}

inline void handOver(pipe_t source, pipe_t target) {
    send("order_pipes", source, target, "a vector operation's own flag");
}

inline uint32_t ceilDiv(uint32_t count, uint32_t each) { return (count + each - 1) / each; }

// The count form.
struct Count {
    uint32_t count;

    Count(int64_t given) : count(given) {
        if (count >> 20) fail("out-of-bounds", "a count of {} elements does not fit in UB", int32_t(given));
    }
};

// The `mask` of a call: a number of lanes, or an array with a bit for each.
struct Mask {
    uint64_t number = 0;
    const uint64_t* bits = nullptr;

    Mask(const uint64_t* bits) : bits(bits) {}
    template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
    Mask(T number) : number(number) {}
};

// The mask-and-repeat form. A 64-bit element counts as two lanes here.
struct Repeats {
    enum Kind { LEADING, IN_MASK, IN_UB, COUNTER, COUNTER_IN_MASK } kind;
    uint32_t count, times;
    uint64_t* bits = nullptr;  // in UB

    bool counts() const { return kind >= COUNTER; }

    // The mask that all repeats share, unless they count.
    template <typename T>
    Reg::MaskReg shared() const {
        uint32_t left = count;
        if (kind == LEADING) return Reg::UpdateMask<T>(left);
        if constexpr (sizeof(T) > 1) return Reg::MoveMask<T>();
        Reg::MaskReg mask;
        Reg::LoadAlign(mask, reinterpret_cast<uint32_t*>(bits));
        return mask;
    }
};

// MASK has 128 bits, so those for 256 bytes go through UB.
template <typename T>
Repeats underBits(const uint64_t* bits, uint32_t times) {
    if constexpr (sizeof(T) == 1) {
        uint64_t* copy = reserved<uint64_t>(Reserved::MASK);
        handOver(PIPE_V, PIPE_S);
        for (int word = 0; word < 4; ++word) copy[word] = bits[word];
        handOver(PIPE_S, PIPE_V);
        return {Repeats::IN_UB, 0, times, copy};
    } else if constexpr (sizeof(T) == 8) {
        uint64_t doubled = 0;
        for (int lane = 0; lane < 32; ++lane) doubled |= (bits[0] >> lane & 1) * 3 << 2 * lane;
        SetVectorMask<T>(0, doubled);
    } else {
        SetVectorMask<T>(sizeof(T) == 2 ? bits[1] : 0, bits[0]);
    }
    return {Repeats::IN_MASK, 0, times};
}

// `T` is the widest type among the operands.
template <typename T>
Repeats repeats(Mask mask, bool isSetMask, uint32_t times) {
    struct State {
        int64_t counts, low;
    };
    constexpr int lanesEach = sizeof(T) == 8 ? 2 : 1;
    const State state = ask<State>("mask_state");
    if (state.counts) {
        const Count given(!isSetMask ? state.low : mask.bits ? mask.bits[0] : mask.number);
        return {isSetMask ? Repeats::COUNTER : Repeats::COUNTER_IN_MASK, given.count * lanesEach, times};
    }
    if (isSetMask && mask.bits) return underBits<T>(mask.bits, times);
    if (isSetMask) return {Repeats::LEADING, uint32_t(mask.number) * lanesEach, times};
    if (sizeof(T) == 1 || sizeof(T) == 8) {
        fail("invalid-argument", "in normal mode, isSetMask = false needs elements of 16 or 32 bits");
    }
    return {Repeats::IN_MASK, 0, times};
}

}  // namespace AscendC::HwVector
