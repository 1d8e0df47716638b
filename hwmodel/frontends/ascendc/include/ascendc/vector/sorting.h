// Sorting, by instructions of its own. They work on records of 8 bytes, each a value and an index, largest first.
#pragma once

#include "ascendc/copies.h"
#include "ascendc/vector/sweep.h"

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
    uint16_t elementLengths[4] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;

    MrgSort4Info() {}
    MrgSort4Info(const uint16_t lengths[4], bool untilExhausted, uint16_t valid, uint16_t times)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(untilExhausted),
          validBit(valid),
          repeatTimes(times) {}
};

template <typename T>
struct MrgSortSrcList {
    LocalTensor<T> src1, src2, src3, src4;

    MrgSortSrcList() {}
    MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c, const LocalTensor<T>& d)
        : src1(a), src2(b), src3(c), src4(d) {}
};

template <typename T>
constexpr uint32_t GetSortLen(uint32_t elemCount) {
    return elemCount * 8 / sizeof(PrimT<T>);
}

template <typename T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
    return GetSortLen<T>(elemOffset);
}

template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
            int32_t repeatTime) {
    using HwVector::start;
    hw::send("sort_groups", hw::dtype<PrimT<T>>(), start(dst), start(src0), start(src1), repeatTime);
}

template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
    using namespace HwVector;
    const LocalTensor<T>* lists[] = {&src.src1, &src.src2, &src.src3, &src.src4};
    for (int at = 0; at < 4; ++at) {
        if (params.validBit >> at & 1) hw::send("add_merge_list", start(*lists[at]), params.elementLengths[at]);
    }
    hw::send("merge_lists", hw::dtype<Lane<T>>(), start(dst), params.validBit, params.repeatTimes,
             params.ifExhaustedSuspension, Reserved::MERGED);
}

// How many records of each list the last merge with ifExhaustedSuspension took.
inline void GetMrgSortResult(uint16_t& mrgSortList1, uint16_t& mrgSortList2, uint16_t& mrgSortList3,
                             uint16_t& mrgSortList4) {
    using namespace HwVector;
    if (hw::place().isCube) return;
    handOver(PIPE_V, PIPE_S);
    const uint64_t taken = *reserved<uint64_t>(Reserved::MERGED);
    mrgSortList1 = taken, mrgSortList2 = taken >> 16, mrgSortList3 = taken >> 32, mrgSortList4 = taken >> 48;
}

template <typename T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList, const uint16_t elementCountList[4],
             uint32_t sortedNum[4], uint16_t validBit, int32_t repeatTime) {
    MrgSort(dst, sortList, MrgSort4Info(elementCountList, isExhaustedSuspension, validBit, repeatTime));
    if constexpr (isExhaustedSuspension) {
        uint16_t taken[4] = {};
        GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
        for (int at = 0; at < 4; ++at) sortedNum[at] = taken[at];
    }
}

// This chip sorts plain values, so there is nothing to prepare.
template <typename T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t) {
    concat = src;
}

// Groups of 32 are sorted. A full sort then merges them by fours, from a copy in `tmp`, until one run is left.
template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
          const LocalTensor<T>& tmp, int32_t repeatTime) {
    Sort32(dst, concat, index, repeatTime);
    const uint32_t total = 32 * repeatTime;
    auto merge = [&](uint32_t first, uint32_t run, uint32_t times) {
        MrgSort4Info info;
        info.repeatTimes = times;
        LocalTensor<T> lists[4];
        for (uint32_t at = 0, from = first; at < 4 && from < total; ++at, from += run) {
            lists[at] = tmp[GetSortOffset<T>(from)];
            info.elementLengths[at] = total - from < run ? total - from : run;
            info.validBit |= 1 << at;
        }
        if (info.validBit > 1) MrgSort<T>(dst[GetSortOffset<T>(first)], {lists[0], lists[1], lists[2], lists[3]}, info);
    };
    HW_FOR(uint32_t run = 32, isFullSort && run < total, run *= 4) {
        const uint32_t fours = total / (4 * run);
        DataCopy(tmp, dst, GetSortLen<T>(total));
        if (fours) merge(0, run, fours);
        merge(fours * 4 * run, run, 1);
    }
}

// Splits `repeatTime` groups of 32 records into their values and indices.
template <typename T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& sorted,
             int32_t repeatTime) {
    using namespace HwVector;
    const Count cover(32 * int64_t{repeatTime});
    VectorFunction function("Extract");
    Sweep<Count, Lane<T>, uint32_t> sweep(cover);
    Reg::RegTensor<uint32_t> values, indices;
    sweep.each([&] {
        uint32_t* records = reinterpret_cast<uint32_t*>(start(sorted)) + 128 * sweep.pass;
        Reg::LoadAlign<uint32_t, Reg::LoadDist::DIST_DINTLV_B32>(values, indices, records);
        sweep.store(operand(dstValue), as<Lane<T>>(values));
        sweep.store(operand(dstIndex), indices);
    });
}

}  // namespace AscendC
