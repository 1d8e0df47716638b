// Synchronisation between cores. Those with a workspace keep one word in each block of it, and need no UB.
#pragma once

#include "ascendc/sync.h"
#include "ascendc/system.h"
#include "ascendc/tensors.h"

namespace hw {

inline int32_t* slot(const AscendC::GlobalTensor<int32_t>& workspace, int64_t number) {
    return workspace.address + 8 * number;
}

inline void putWord(const char* op, void* word, int32_t value) { send("store_uncached", op, word, 4, value); }
inline int32_t countUp(const char* op, void* word) {
    return ask<int32_t>("change_scalar", op, "add", word, "INT32", 1) + 1;
}

template <bool isAIVOnly>
int64_t coresTakingPart() {
    return AscendC::GetBlockNum() * (isAIVOnly ? 1 : AscendC::GetTaskRatio());
}

// One core raises the word and another lowers it, each once it is the other way.
inline void flip(const char* op, int32_t* word, int32_t to) {
    if (place().isCube) return;
    AscendC::PipeBarrier<PIPE_ALL>();
    send("await_word", op, word, "exactly", !to);
    putWord(op, word, to);
}

struct Turns {
    int32_t taken;
};

}  // namespace hw

namespace AscendC {

template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t flagId) {
    hw::send("set_cross_core", pipe, flagId, modeId);
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flagId) {
    hw::send("wait_cross_core", pipe, flagId, modeId);
}

struct SyncAllConfig {
    pipe_t triggerPipe, waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll() {
    if constexpr (!isAIVOnly || (config.triggerPipe == PIPE_ALL && config.waitPipe == PIPE_ALL)) {
        hw::send("meet", !isAIVOnly);
    } else if (!hw::place().isCube) {
        constexpr uint16_t flag = 14;  // that of the vector cores' barrier
        PipeBarrier<config.triggerPipe>();
        CrossCoreSetFlag<0, (config.triggerPipe == PIPE_ALL ? PIPE_MTE3 : config.triggerPipe)>(flag);
        CrossCoreWaitFlag<0, (config.waitPipe == PIPE_ALL ? PIPE_S : config.waitPipe)>(flag);
    }
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&, int32_t usedCores = 0) {
    if (hw::place().isCube) return;
    PipeBarrier<PIPE_ALL>();
    const int32_t round = hw::countUp("SyncAll", hw::slot(gmWorkspace, isAIVOnly ? hw::place().block : GetBlockIdx()));
    for (int64_t core = 0; core < (usedCores ? usedCores : hw::coresTakingPart<isAIVOnly>()); ++core)
        hw::send("await_word", "SyncAll", hw::slot(gmWorkspace, core), "at least", round);
}

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&, int32_t blockIdx, int32_t eventID) {
    hw::flip("IBSet", hw::slot(gmWorkspace, hw::coresTakingPart<isAIVOnly>() * eventID + blockIdx), 1);
}

template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&, int32_t blockIdx, int32_t eventID) {
    hw::flip("IBWait", hw::slot(gmWorkspace, hw::coresTakingPart<isAIVOnly>() * eventID + blockIdx), 0);
}

// Blocks take turns in a ring: each writes the number of its turn, and the last then clears all for the first.

inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&) {
    if (hw::place().isCube) return;
    PipeBarrier<PIPE_ALL>();
    hw::own<hw::Turns>() = {};
    if (GetBlockIdx()) return;
    for (int64_t block = 0; block < GetBlockNum(); ++block)
        hw::putWord("InitDetermineComputeWorkspace", hw::slot(gmWorkspace, block), 0);
}

inline void WaitPreBlock(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&) {
    if (hw::place().isCube) return;
    PipeBarrier<PIPE_ALL>();
    const int64_t block = GetBlockIdx(), turn = hw::own<hw::Turns>().taken + 1;
    hw::send("await_word", "WaitPreBlock", hw::slot(gmWorkspace, block ? block - 1 : 0), "exactly", block ? turn : 0);
}

inline void NotifyNextBlock(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&) {
    if (hw::place().isCube) return;
    PipeBarrier<PIPE_ALL>();
    const int32_t turn = ++hw::own<hw::Turns>().taken;
    if (GetBlockIdx() + 1 < GetBlockNum())
        return hw::putWord("NotifyNextBlock", hw::slot(gmWorkspace, GetBlockIdx()), turn);
    for (int64_t block = GetBlockIdx(); block--;) hw::putWord("NotifyNextBlock", hw::slot(gmWorkspace, block), 0);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE };

// One group arrives after its stores, and another waits for all of them. Each has a counter.
template <PipeMode pipeMode>
class GroupBarrier {
    static_assert(pipeMode == PipeMode::MTE3_MODE, "a GroupBarrier has only MTE3_MODE");

public:
    GroupBarrier(uint8_t* groupWorkspace, uint32_t arriveSize, uint32_t waitSize)
        : arrived(groupWorkspace), passed(groupWorkspace + CACHE_LINE_SIZE), arriving(arriveSize), waiting(waitSize) {}

    void Arrive(uint32_t) {
        if (hw::place().isCube) return;
        if (rounds) hw::send("await_word", "Arrive", passed, "at least", rounds * waiting);
        hw::send("order_pipes", PIPE_MTE3, PIPE_S, "GroupBarrier");
        hw::countUp("Arrive", arrived);
        ++rounds, hasArrived = true;
    }

    void Wait(uint32_t) {
        if (hw::place().isCube) return;
        rounds += !hasArrived, hasArrived = false;
        hw::send("await_word", "Wait", arrived, "at least", rounds * arriving);
        hw::countUp("Wait", passed);
    }

    uint64_t GetWorkspaceLen() const { return uint64_t{512} * (arriving > waiting ? arriving : waiting); }

private:
    uint8_t *arrived, *passed;
    uint32_t arriving, waiting, rounds = 0;
    bool hasArrived = false;
};

// As on the chip, these act only where the compiler has fused several kernels into one.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false>
void SetNextTaskStart() {}
template <bool = false>
void WaitPreTaskEnd() {}

}  // namespace AscendC
