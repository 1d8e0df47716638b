// How a queue's buffer goes from the pipe that fills it to the pipe that reads it, and back.
#pragma once

#include "ascendc/sync.h"
#include "ascendc/tensors.h"

namespace hw {

// `pipe` stalls until the buffer's earlier users are done with it.
inline void takeOver(pipe_t pipe, uint8_t lock) { send("pass_buffer", pipe, lock, true); }
// The buffer's later users wait for what `pipe` has been given so far.
inline void handOn(pipe_t pipe, uint8_t lock) { send("pass_buffer", pipe, lock, false); }

// The pipe at one `end` of a step between two positions in UB.
constexpr pipe_t pipeAt(AscendC::TPosition end, AscendC::TPosition other) {
    using P = AscendC::TPosition;
    if (end == P::GM) return other == P::VECIN ? PIPE_MTE2 : PIPE_MTE3;
    if (end == P::VECCALC || other == P::GM) return PIPE_V;
    return end == P::VECIN ? PIPE_MTE2 : PIPE_MTE3;
}

// The ends of the path that a TQue at `position` stands for.
constexpr AscendC::TPosition sourceOf(AscendC::TPosition position) {
    using P = AscendC::TPosition;
    if (position == P::VECIN || spaceOf(position) == Space::L1) return P::GM;
    return spaceOf(position) == Space::UB || position == P::CO1 ? position : P::A1;
}

constexpr AscendC::TPosition targetOf(AscendC::TPosition position) {
    using P = AscendC::TPosition;
    return position == P::VECOUT ? P::GM : position == P::CO1 ? P::CO2 : position;
}

constexpr pipe_t producerOn(Space source, Space target) {
    if (source == Space::UB) return target == Space::GM ? PIPE_V : target == Space::UB ? PIPE_MTE2 : PIPE_MTE3;
    return source == Space::GM ? PIPE_MTE2 : source == Space::L1 ? PIPE_MTE1 : PIPE_M;
}

constexpr pipe_t consumerOn(Space source, Space target) {
    if (source == Space::L0C || target == Space::FIXPIPE) return PIPE_FIX;
    if (target == Space::UB || target == Space::GM) return source == Space::UB ? PIPE_MTE3 : PIPE_V;
    return target == Space::L1 ? PIPE_MTE1 : PIPE_M;
}

// A cube core's flag for one direction. Unless its id is fixed, it holds one only from the set to the wait.
template <pipe_t source, pipe_t target, bool isFixed>
struct Baton {
    static constexpr AscendC::HardEvent event = eventOf(source, target);

    static void give(int8_t& id) {
        if (!isFixed) id = own<EventIds>().take(event);
        flag("set_queue_flag", event, id);
    }

    static void take(int8_t& id) {
        if (id < 0) return;
        flag("wait_flag", event, id);
        if (!isFixed) own<EventIds>().release(event, id), id = -1;
    }
};

// A buffer that has been freed leaves a flag raised, which must be lowered before the kernel ends.
inline void awaitFreeing(AscendC::TBufType& buffer) {
    if (buffer.freed < 0 || buffer.state != AscendC::TBufState::FREE) return;
    flag("wait_flag", AscendC::HardEvent(buffer.freeing), buffer.freed);
    own<EventIds>().release(AscendC::HardEvent(buffer.freeing), buffer.freed);
    buffer.freed = -1;
}

}  // namespace hw
