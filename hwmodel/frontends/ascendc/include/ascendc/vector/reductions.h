// Reductions of a whole tensor to one value. Sums add in the chip's order, so that they round as it does.
#pragma once

#include "ascendc/vector/repeat_reductions.h"

namespace AscendC::HwVector {

inline bool counts(const Count&) { return true; }
inline bool counts(const Repeats& cover) { return cover.counts(); }

// One sum for each pass. It gives their number.
template <typename Cover, typename T>
uint32_t sumEach(const Cover& cover, T* target, Operand<T> source) {
    Sweep<Cover, T> sweep(cover);
    Reg::RegTensor<T> held, sum;
    Reg::UnalignRegForStore pending;
    sweep.each([&] {
        Reg::LoadAlign(held, sweep.at(source));
        Reg::Reduce<ReduceType::SUM>(sum, held, sweep.mask);
        afterEarlierLoads();
        Reg::StoreUnAlign(target, sum, pending, 1);
    });
    Reg::StoreUnAlignPost(target, pending, 0);
    return sweep.pass;
}

// Two to four registers are added in pairs first. Only the last may be partial.
template <typename T>
void sumFew(uint32_t count, T* target, Operand<T> source) {
    constexpr uint32_t lanes = 256 / sizeof(T);
    const uint32_t last = (count - 1) / lanes, beside = last == 3 ? 2 : 0;
    uint32_t left = count - last * lanes;
    Reg::MaskReg all = Reg::CreateMask<T>(), tail = Reg::UpdateMask<T>(left),
                 one = Reg::CreateMask<T, Reg::MaskPattern::VL1>();
    Reg::RegTensor<T> held[4];
    for (uint32_t at = 0; at <= last; ++at)
        Reg::LoadAlign(held[at], plusBytes(source.address, 32 * at * source.repeatStride));
    if (last > 1) Reg::Add(held[0], held[0], held[1], all);
    Reg::Add<T, Reg::MaskMergeMode::MERGING>(held[beside], held[beside], held[last], tail);
    if (beside) Reg::Add(held[0], held[0], held[beside], all);
    Reg::Reduce<ReduceType::SUM>(held[0], held[0], all);
    Reg::StoreAlign(target, held[0], one);
}

// Each stage leaves one sum for each register in `work`, until one register holds them all.
template <typename T>
void sumAll(Repeats cover, T* target, Operand<T> source, T* work) {
    constexpr uint32_t lanes = 256 / sizeof(T);
    if (cover.counts() && !cover.count) cover = {Repeats::LEADING, 0, 1};
    const uint32_t passes = cover.counts() ? ceilDiv(cover.count, lanes) : cover.times;
    VectorFunction function("ReduceSum");
    if (cover.counts() && passes > 1 && passes <= 4) return sumFew(cover.count, target, source);
    uint32_t sums = sumEach(cover, passes > 1 ? work : target, source);
    while (sums > 1) {
        storesBeforeLoads();
        sums = sumEach(Count(sums), sums > lanes ? work : target, Operand<T>{work});
    }
}

template <typename T>
void sumWide(const Count& cover, T* target, Operand<T> source) {
    VectorFunction function("ReduceSum");
    Sweep<Count, T> sweep(cover);
    typename Sweep<Count, T>::template Register<T> held, total;
    Reg::MaskReg all = Reg::CreateMask<uint32_t>(), one = Reg::CreateMask<uint32_t, Reg::MaskPattern::VL1>();
    Reg::Duplicate(total, T(0), all);
    sweep.each([&] {
        sweep.load(held, source);
        Reg::Add(held, total, held, sweep.mask);
        Reg::Select(total, held, total, sweep.mask);
    });
    Reg::Reduce<ReduceType::SUM>(total, total, all);
    Reg::StoreAlign(target, total, one);
}

// The search starts from the type's least or greatest finite value.
template <ReduceType type, typename T>
constexpr T worst() {
    if constexpr (std::is_integral_v<T>) {
        const T greatest = T(Unsigned<sizeof(T)>(-1) >> std::is_signed_v<T>);
        return type == ReduceType::MAX ? ~greatest : greatest;
    } else {
        return T((type == ReduceType::MAX ? -1 : 1) * (sizeof(T) == 2 ? 65504.0f : __FLT_MAX__));
    }
}

// Each lane keeps its best value, and where it first met it. Places count from 1, so that 0 can mean none.
template <ReduceType type, typename Cover, typename T>
void findExtreme(const char* name, const Cover& cover, bool withIndex, T* target, Operand<T> source) {
    using Loop = Sweep<Cover, T>;
    using Place = Unsigned<256 / Loop::lanes>;
    VectorFunction function(name);
    Loop sweep(cover);
    typename Loop::template Register<T> held, bests[2];
    Reg::RegTensor<Place> places, found;
    Reg::MaskReg all = Reg::CreateMask<Place>(), chosen;
    Reg::MaskReg& searched = counts(cover) ? all : sweep.mask;
    Reg::UnalignRegForStore pending;
    Reg::Duplicate(bests[0], worst<type, T>());
    if (withIndex) Reg::Arange(as<std::make_signed_t<Place>>(places), 1), found = places;
    sweep.each([&] {
        auto &before = bests[sweep.pass % 2], &after = bests[1 - sweep.pass % 2];
        Reg::LoadAlign(held, sweep.at(source));
        type == ReduceType::MAX ? Reg::Max(after, before, held, sweep.mask) : Reg::Min(after, before, held, sweep.mask);
        if (counts(cover)) Reg::Select(after, after, before, sweep.mask);
        if (!withIndex) return;
        Reg::Compare<T, CMPMODE::NE>(chosen, before, after, searched);
        Reg::Select(found, places, found, chosen);
        Reg::Adds(places, places, Place(counts(cover) ? Loop::lanes : 32 * source.repeatStride / sizeof(T)), searched);
    });
    auto& best = bests[sweep.pass % 2];
    Reg::Reduce<type>(held, best, searched);
    Reg::StoreUnAlign(target, held, pending, 1);
    if (withIndex) {
        Reg::Duplicate(held, held, searched);
        Reg::Compare<T, CMPMODE::EQ>(chosen, best, held, searched);
        Reg::Squeeze(places, found, chosen);
        Reg::Compares<Place, CMPMODE::NE>(chosen, places, Place(0), all);
        Reg::Reduce<ReduceType::MIN>(places, places, chosen);
        Reg::Adds(places, places, Place(-1), all);
        Reg::StoreUnAlign(reinterpret_cast<Place*&>(target), places, pending, 1);
        if constexpr (sizeof(T) == 8) {
            Reg::Duplicate(places, Place(0));
            Reg::StoreUnAlign(reinterpret_cast<Place*&>(target), places, pending, 1);
        }
    }
    Reg::StoreUnAlignPost(target, pending, 0);
}

}  // namespace AscendC::HwVector

namespace AscendC {

// For floats, the scalar unit waits for the sum and keeps it for GetReduceRepeatSumSpr.
template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count) {
    using namespace HwVector;
    if constexpr (sizeof(Lane<T>) == 8) {
        sumWide(count, start(dst), operand(src));
    } else {
        sumAll({Repeats::COUNTER, Count(count).count, 0}, start(dst), operand(src), start(sharedTmpBuffer));
    }
    if (isOneOf<Lane<T>, half, float> && !hw::place().isCube) {
        handOver(PIPE_V, PIPE_S);
        send("keep_sum", start(dst), sizeof(Lane<T>));
        handOver(PIPE_S, PIPE_V);  // the call returns only once the scalar unit has the sum
    }
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               HwVector::Mask mask, int32_t repeatTime, int32_t srcRepStride) {
    using namespace HwVector;
    static_assert(sizeof(Lane<T>) < 8, "only the count form of ReduceSum takes 64-bit elements");
    const Repeats cover = repeats<Lane<T>>(mask, true, repeatTime > 1 ? Count(repeatTime).count : 1);
    sumAll(cover, start(dst), operand(src, 1, srcRepStride), start(sharedTmpBuffer));
}

template <typename T>
T GetReduceRepeatSumSpr() {
    static_assert(HwVector::isOneOf<T, half, float>, "the last sum is kept only for half and float");
    if (hw::place().isCube) return 0;
    return hw::ask<T>("last_sum", sizeof(T));
}

template <typename T>
T GetAccVal() {
    return GetReduceRepeatSumSpr<T>();
}

#define HW_EXTREME(Name, TYPE)                                                                                  \
    template <typename T>                                                                                       \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t count,       \
              bool calIndex = false) {                                                                          \
        using namespace HwVector;                                                                               \
        findExtreme<ReduceType::TYPE>(#Name, Count(count), calIndex, start(dst), operand(src));                 \
    }                                                                                                           \
    template <typename T>                                                                                       \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>&, HwVector::Mask mask, \
              int32_t repeatTime, int32_t srcRepStride, bool calIndex = false) {                                \
        using namespace HwVector;                                                                               \
        static_assert(sizeof(Lane<T>) < 8, "only the count form of " #Name " takes 64-bit elements");           \
        const Repeats cover = repeats<Lane<T>>(mask, true, Count(repeatTime).count);                            \
        findExtreme<ReduceType::TYPE>(#Name, cover, calIndex, start(dst), operand(src, 1, srcRepStride));       \
    }

HW_EXTREME(ReduceMax, MAX)
HW_EXTREME(ReduceMin, MIN)
#undef HW_EXTREME

}  // namespace AscendC
