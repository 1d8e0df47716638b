// Flags, barriers and mutexes.
#pragma once

#include "ascendc/constants.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX, PIPE_ALL };
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

template <>
struct hw::Wire<pipe_t> {
    static constexpr char kind = 's';
    static int64_t word(pipe_t pipe) {
        static constexpr const char* names[] = {"SCALAR", "VECTOR", "CUBE", "MTE1", "MTE2", "MTE3", "FIXP", "ALL"};
        return intern(names[pipe]);
    }
};

namespace AscendC {

// An event's value holds its two pipes. Names are only pasted, since a program may have a macro called M.
#define HW_EVENTS(source)                                                                           \
    source##_S = PIPE_##source << 4 | PIPE_S, source##_V = PIPE_##source << 4 | PIPE_V,             \
    source##_M = PIPE_##source << 4 | PIPE_M, source##_MTE1 = PIPE_##source << 4 | PIPE_MTE1,       \
    source##_MTE2 = PIPE_##source << 4 | PIPE_MTE2, source##_MTE3 = PIPE_##source << 4 | PIPE_MTE3, \
    source##_FIX = PIPE_##source << 4 | PIPE_FIX
enum class HardEvent : uint8_t {
    HW_EVENTS(S),
    HW_EVENTS(V),
    HW_EVENTS(M),
    HW_EVENTS(MTE1),
    HW_EVENTS(MTE2),
    HW_EVENTS(MTE3),
    HW_EVENTS(FIX),
    MAX
};
#undef HW_EVENTS

using TEventID = int8_t;
using MutexID = uint8_t;
constexpr MutexID MAX_MUTEXID = 27;  // the library keeps the rest

}  // namespace AscendC

namespace hw {

constexpr AscendC::HardEvent eventOf(pipe_t source, pipe_t target) { return AscendC::HardEvent(source << 4 | target); }

inline void flag(const char* step, AscendC::HardEvent event, int32_t id) {
    send(step, pipe_t(uint8_t(event) >> 4), pipe_t(uint8_t(event) & 15), id);
}

// Those that the core's TPipe has given out.
class EventIds {
public:
    int8_t lowestFree(AscendC::HardEvent event) const {
        if (taken[int(event)] == 0xFF)
            fail("capacity",
                 "all 8 ids of this event are taken, by AllocEventID and by the buffers of a cube's queues");
        return __builtin_ctz(~taken[int(event)]);
    }

    int8_t take(AscendC::HardEvent event) {
        const int8_t id = lowestFree(event);
        taken[int(event)] |= 1 << id;
        return id;
    }

    void release(AscendC::HardEvent event, int8_t id) {
        if (id < 0 || id > 7) fail("invalid-argument", "event id {} is none that AllocEventID gives", id);
        taken[int(event)] &= ~(1 << id);
    }

private:
    uint8_t taken[int(AscendC::HardEvent::MAX)] = {};
};

}  // namespace hw

namespace AscendC {

template <HardEvent event>
void SetFlag(int32_t eventID) {
    hw::flag("set_flag", event, eventID);
}

template <HardEvent event>
void WaitFlag(int32_t eventID) {
    hw::flag("wait_flag", event, eventID);
}

// The hardware keeps vector work in order by itself.
template <pipe_t pipe>
void PipeBarrier() {
    if constexpr (pipe == PIPE_ALL)
        hw::send("barrier_all");
    else if constexpr (pipe != PIPE_V)
        hw::send("barrier", pipe);
}

template <pipe_t src, pipe_t dst>
struct TQueSync {
    void SetFlag(TEventID id) { hw::send("set_flag", src, dst, id); }
    void WaitFlag(TEventID id) { hw::send("wait_flag", src, dst, id); }
};

enum class MemDsbT { ALL, DDR, UB, SEQ };

// The scalar unit finishes each access before its next, so only the instruction's own time is left.
template <MemDsbT>
void DataSyncBarrier() {
    hw::send("scalar_step");
}

template <int count = 1>
void Nop() {
    if (count <= 0) return;
    PipeBarrier<PIPE_ALL>();
    hw::send("idle", count);
    PipeBarrier<PIPE_ALL>();
}

struct Mutex {
    template <pipe_t pipe>
    static void Lock(MutexID id) {
        hw::send("lock", pipe, id, true);
    }
    template <pipe_t pipe>
    static void Unlock(MutexID id) {
        hw::send("unlock", pipe, id, false);
    }
};

}  // namespace AscendC

namespace hw {

struct MutexIds {
    uint32_t taken;
};

}  // namespace hw

namespace AscendC {

inline MutexID AllocMutexID() {
    uint32_t& taken = hw::own<hw::MutexIds>().taken;
    const MutexID id = __builtin_ctz(~taken);
    if (id > MAX_MUTEXID)
        hw::fail("capacity", "all {} mutex ids are taken: each buffer of a queue has one, as has each AllocMutexID",
                 id);
    taken |= 1u << id;
    return id;
}

inline void ReleaseMutexID(MutexID id) {
    if (id > MAX_MUTEXID) hw::fail("invalid-argument", "mutex id {} is none that AllocMutexID gives", id);
    hw::own<hw::MutexIds>().taken &= ~(1u << id);
}

}  // namespace AscendC

using AscendC::MemDsbT;
