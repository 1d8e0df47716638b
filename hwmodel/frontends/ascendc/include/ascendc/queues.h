// Queues of buffers. In UB each buffer has a mutex, which each step takes and releases at once. On a cube core the
// steps set and await flags, unless the queue asks for mutexes.
#pragma once

#include "ascendc/handover.h"

namespace AscendC {

struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(int32_t mask) { return {bool(mask & 1), bool(mask & 2), bool(mask & 4)}; }
constexpr TQueConfig GetTQueConfig(const TQueConfig* config) { return *config; }
constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool scmBlockGroup, uint32_t bufferLen,
                                   uint32_t bufferNumber, uint32_t consumerSize, const TPosition consumers[],
                                   bool enableStaticEvtId, bool enableLoopQueue = false) {
    TQueConfig config{nd2nz,        nz2nd, scmBlockGroup,     bufferLen,      bufferNumber,
                      consumerSize, {},    enableStaticEvtId, enableLoopQueue};
    for (uint32_t at = 0; at < consumerSize; ++at) config.consumer[at] = consumers[at];
    return config;
}

}  // namespace AscendC

namespace hw {

template <typename T>
AscendC::LocalTensor<T> tensorIn(AscendC::TBufType& buffer, AscendC::TPosition position) {
    using Element = AscendC::PrimT<T>;
    const uint32_t size = elementsIn<Element>(buffer.bytes);
    return {pointer<Element>(spaceOf(position), buffer.offset), size, position, &buffer};
}

// Which of a queue's buffers is where. It names each misuse, on which the chip would hang or mix up data.
class Buffers {
public:
    using Buffer = AscendC::TBufType;
    using State = AscendC::TBufState;

    void start(Buffer* given, int number) { first = given, count = number, cursor = queued = 0; }
    Buffer* begin() const { return first; }
    Buffer* end() const { return first + count; }
    int inQueue() const { return queued; }

    bool hasIdle() const {
        for (int at = 0; at < count; ++at)
            if (first[at].state == State::FREE) return true;
        return false;
    }

    Buffer& allocate() {
        if (!count) fail("invalid-argument", "AllocTensor on a queue that has no buffers: call InitBuffer first");
        if (!hasIdle())
            fail("deadlock",
                 "AllocTensor finds no free buffer, since the queue has {} and none has been freed: call "
                 "FreeTensor first, or give InitBuffer more buffers",
                 count);
        while (first[cursor % count].state != State::FREE) ++cursor;
        Buffer& buffer = first[cursor % count];
        cursor = (cursor + 1) % count;
        buffer.state = State::OCCUPIED;
        return buffer;
    }

    // A queue of depth 0 keeps no order, since its DeQue is given the tensor.
    void enqueue(Buffer* buffer, int depth) {
        checkHeld("EnQue", buffer);
        if (buffer->state == State::ENQUE) fail("invalid-argument", "EnQue of a tensor that is already in the queue");
        if (depth && queued == depth)
            fail("capacity", "EnQue on a full queue, whose depth is {}: call DeQue first, or raise the depth", depth);
        buffer->state = State::ENQUE;
        if (depth) order[queued++] = buffer - first;
    }

    Buffer& dequeue() {
        if (!queued) fail("invalid-argument", "DeQue on an empty queue: call EnQue first");
        Buffer& buffer = first[order[0]];
        --queued;
        for (int at = 0; at < queued; ++at) order[at] = order[at + 1];
        if (buffer.state == State::ENQUE) buffer.state = State::DEQUE;
        return buffer;
    }

    void dequeue(Buffer* buffer) {
        checkHeld("DeQue", buffer);
        if (buffer->state != State::ENQUE)
            fail("invalid-argument", "DeQue of a tensor that is not in the queue: call EnQue first");
        buffer->state = State::DEQUE;
    }

    void free(Buffer* buffer) {
        checkHeld("FreeTensor", buffer);
        buffer->state = State::FREE;
    }

    static constexpr int most = 64;

private:
    Buffer* first = nullptr;
    int count = 0, cursor = 0, queued = 0;
    uint8_t order[most] = {};

    void checkHeld(const char* step, const Buffer* buffer) const {
        if (buffer < first || buffer >= first + count)
            fail("invalid-argument", "{} of a tensor that did not come from this queue", step);
        if (buffer->state == State::FREE) fail("invalid-argument", "{} of a tensor that has already been freed", step);
    }
};

}  // namespace hw

namespace AscendC {

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
public:
    static constexpr TQueConfig config = GetTQueConfig(mask);
    static constexpr TPosition position = GetPhyType(dst) == Hardware::GM ? src : dst;

    template <typename T>
    LocalTensor<T> AllocTensor() {
        TBufType& buffer = buffers.allocate();
        if (usesFlags()) Back::take(buffer.freed);
        takeOver(producer, buffer.lock);
        if (hasTwoConsumers) takeOver(producer, buffer.secondLock);
        return hw::tensorIn<T>(buffer, position);
    }

    template <typename T>
    void AllocTensor(LocalTensor<T>& tensor) {
        tensor = AllocTensor<T>();
    }

    template <typename T>
    bool EnQue(const LocalTensor<T>& tensor) {
        buffers.enqueue(tensor.buffer, depth);
        if (usesFlags()) Forth::give(tensor.buffer->filled);
        handOn(producer, tensor.buffer->lock);
        return true;
    }

    template <TPosition from, TPosition to, typename T>
    bool EnQue(const LocalTensor<T>& tensor) {
        buffers.enqueue(tensor.buffer, depth);
        handOn(hw::pipeAt(from, to), lockFor(to, *tensor.buffer));
        return true;
    }

    template <typename T>
    LocalTensor<T> DeQue() {
        static_assert(depth != 0, "DeQue of a queue of depth 0 takes the tensor as its argument");
        TBufType& buffer = buffers.dequeue();
        if (usesFlags()) Forth::take(buffer.filled);
        takeOver(consumer, buffer.lock);
        return hw::tensorIn<T>(buffer, position);
    }

    template <TPosition from, TPosition to, typename T>
    LocalTensor<T> DeQue() {
        TBufType& buffer = buffers.dequeue();
        takeOver(hw::pipeAt(to, from), lockFor(to, buffer));
        return hw::tensorIn<T>(buffer, position);
    }

    template <typename T>
    void DeQue(LocalTensor<T>& tensor) {
        static_assert(depth == 0, "only a queue of depth 0 takes a tensor as the argument of DeQue");
        buffers.dequeue(tensor.buffer);
        if (usesFlags()) Forth::take(tensor.buffer->filled);
        takeOver(consumer, tensor.buffer->lock);
    }

    template <typename T>
    void FreeTensor(const LocalTensor<T>& tensor) {
        buffers.free(tensor.buffer);
        if (usesFlags()) Back::give(tensor.buffer->freed);
        handOn(hasTwoConsumers ? hw::pipeAt(dst, TPosition::VECCALC) : consumer, tensor.buffer->lock);
        if (hasTwoConsumers)
            handOn(hw::pipeAt(config.consumer[config.consumer[0] == dst], TPosition::VECCALC),
                   tensor.buffer->secondLock);
    }

    bool VacantInQue() const { return buffers.inQueue() < depth; }
    bool HasTensorInQue() const { return buffers.inQueue(); }
    int32_t GetTensorCountInQue() const { return buffers.inQueue(); }
    bool HasIdleBuffer() const { return buffers.hasIdle(); }
    void FreeAllEvent() {
        for (TBufType& buffer : buffers) hw::awaitFreeing(buffer);
    }

    template <typename T>
    TBufState GetState(const LocalTensor<T>& tensor) const {
        return tensor.buffer ? tensor.buffer->state : TBufState::FREE;
    }

    void InitStartBufHandle(TBufHandle first, uint8_t num, uint32_t) {
        buffers.start(reinterpret_cast<TBufType*>(first), num);
    }

    template <typename Pool>
    void InitBufHandle(Pool* pool, uint32_t index, TBufHandle handle, uint32_t address, uint32_t len) {
        hwEquip(pool->hwPool.place(*reinterpret_cast<TBufType*>(handle), address, len),
                [&] { return pool->hwPool.lockAt(index); });
    }

    // Ours: it gives a new buffer its mutexes or its flags.
    template <typename TakeLock>
    static void hwEquip(TBufType& buffer, TakeLock takeLock) {
        if (position == TPosition::TSCM ? hasLocks : !hw::place().isCube || usesLocks()) {
            buffer.lock = takeLock();
            if (hasTwoConsumers) buffer.secondLock = takeLock();
        }
        buffer.freeing = uint8_t(Back::event);
        if (usesFlags() && depth == 0) {
            buffer.filled = hw::own<hw::EventIds>().take(Forth::event);
            Back::give(buffer.freed = hw::own<hw::EventIds>().take(Back::event));
        }
    }

private:
    static constexpr pipe_t producer = hw::producerOn(hw::spaceOf(src), hw::spaceOf(dst));
    static constexpr pipe_t consumer = hw::consumerOn(hw::spaceOf(src), hw::spaceOf(dst));
    static constexpr bool isInUb = GetPhyType(position) == Hardware::UB;
    static constexpr bool hasLocks =
        isInUb || (position == TPosition::TSCM ? src == TPosition::GM : config.enableStaticEvtId && depth != 0);
    static_assert(!config.enableStaticEvtId || isInUb || (src == TPosition::GM && GetPhyType(dst) == Hardware::L1),
                  "enableStaticEvtId is for a queue from GM to L1");
    using Forth = hw::Baton<producer, consumer, depth == 0>;
    using Back = hw::Baton<consumer, producer, depth == 0>;
    static constexpr bool hasTwoConsumers = config.consumerSize > 1;
    hw::Buffers buffers;

    // Each kind of core skips the steps of the other's queues.
    static bool usesLocks() { return hasLocks && isInUb != bool(hw::place().isCube); }
    static bool usesFlags() { return !hasLocks && position != TPosition::TSCM && hw::place().isCube; }
    static void takeOver(pipe_t pipe, uint8_t lock) {
        if (usesLocks()) hw::takeOver(pipe, lock);
    }
    static void handOn(pipe_t pipe, uint8_t lock) {
        if (usesLocks()) hw::handOn(pipe, lock);
    }

    static uint8_t lockFor(TPosition reader, const TBufType& buffer) {
        return hasTwoConsumers && reader != dst ? buffer.secondLock : buffer.lock;
    }
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<hw::sourceOf(pos), hw::targetOf(pos), depth, mask> {};

template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

// It synchronises nothing.
template <TPosition pos = TPosition::LCM>
class TBuf {
public:
    template <typename T>
    LocalTensor<T> Get() {
        if (!buffer) hw::fail("invalid-argument", "this TBuf has no buffer: call InitBuffer first");
        return hw::tensorIn<T>(*buffer, pos);
    }

    template <typename T>
    LocalTensor<T> Get(uint32_t len) {
        return GetWithOffset<T>(len, 0);
    }

    template <typename T>
    LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset) {
        const LocalTensor<uint8_t> whole = Get<uint8_t>();
        const int64_t end = bufOffset + hw::bytesIn<PrimT<T>>(size);
        if (end > whole.GetSize())
            hw::fail("capacity", "this tensor takes bytes {} to {} of a TBuf that holds {} B", bufOffset, end,
                     whole.GetSize());
        LocalTensor<T> part = whole[bufOffset].ReinterpretCast<T>();
        part.SetSize(size);
        return part;
    }

    template <typename T>
    LocalTensor<T> AllocTensor() {
        return Get<T>();
    }
    template <typename T>
    LocalTensor<T> DeQue() {
        return Get<T>();
    }
    template <typename T>
    void EnQue(const LocalTensor<T>&) {}
    template <typename T>
    void FreeTensor(const LocalTensor<T>&) {}

    void InitStartBufHandle(TBufHandle first, uint8_t, uint32_t) { buffer = reinterpret_cast<TBufType*>(first); }

    template <typename Pool>
    void InitBufHandle(Pool* pool, uint32_t, TBufHandle handle, uint32_t address, uint32_t len) {
        pool->hwPool.place(*reinterpret_cast<TBufType*>(handle), address, len);
    }

private:
    TBufType* buffer = nullptr;
};

}  // namespace AscendC
