// TPipe and TBufPool, which share out memory, mutexes and event ids.
#pragma once

#include "ascendc/queues.h"
#include "ascendc/system.h"

namespace hw {

// A stretch of one memory, from which buffers are cut in order.
struct Pool {
    using Buffer = AscendC::TBufType;

    Space space = Space::UB;
    int64_t start = 0, next = 0, end = INT64_MAX;  // the model knows where a whole memory ends
    uint32_t locks = 0, freeLocks = 0;             // a TBufPool's own
    int count = 0, most = Buffers::most;
    Buffer buffers[Buffers::most];

    Pool() = default;
    Pool(Space space, int most) : space(space), end(0), most(most) {}

    void open(int64_t from, int64_t bytes, uint32_t given) { start = from, end = from + bytes, locks = given, clear(); }
    void clear() { next = start, freeLocks = locks, count = 0; }

    int64_t cut(int64_t bytes) {
        if ((next += wholeBlocks(bytes)) > end)
            fail("capacity", "this needs {} B of a TBufPool that was given {} B", next - start, end - start);
        return next - wholeBlocks(bytes);
    }

    Buffer* reserve(int number) {
        if (number < 1) fail("invalid-argument", "InitBuffer needs at least one buffer");
        if ((count += number) > most) fail("capacity", "this makes {} buffers, but there can be only {}", count, most);
        return buffers + count - number;
    }

    Buffer& place(Buffer& buffer, int64_t offset, int64_t bytes, Space in) {
        send("declare", pointer(in, offset), wholeBlocks(bytes), "a buffer", "");
        return buffer = {AscendC::TBufState::FREE, 0, 0, uint32_t(offset), uint32_t(wholeBlocks(bytes)), -1};
    }
    Buffer& place(Buffer& buffer, int64_t offset, int64_t bytes) { return place(buffer, offset, bytes, space); }

    uint8_t lockAt(int index) const {
        uint32_t rest = freeLocks;
        while (index--) rest &= rest - 1;
        if (!rest) fail("capacity", "this TBufPool has no mutex id left: raise its bufIDSize");
        return __builtin_ctz(rest);
    }

    uint8_t takeLock() {
        const uint8_t lock = lockAt(0);
        freeLocks &= freeLocks - 1;
        return lock;
    }

    template <typename Queue, typename TakeLock>
    bool fill(Queue& queue, int number, int64_t bytes, TakeLock takeLock) {
        Buffer* first = reserve(number);
        for (int at = 0; at < number; ++at) giveLocks<Queue>(place(first[at], cut(bytes), bytes), takeLock);
        queue.InitStartBufHandle(reinterpret_cast<AscendC::TBufHandle>(first), number, bytes);
        return true;
    }

    template <typename Queue, typename TakeLock>
    static void giveLocks(Buffer& buffer, TakeLock takeLock) {
        buffer.lock = takeLock();
        if (Queue::config.consumerSize > 1) buffer.secondLock = takeLock();
    }

    bool split(Pool& part, int64_t bytes, uint32_t given) {
        part.open(cut(bytes), wholeBlocks(bytes), given);
        send("declare", pointer(space, part.start), wholeBlocks(bytes), "a TBufPool", "");
        return true;
    }

    // Two pools in one place have the same mutexes too, which orders their uses.
    bool share(Pool& other, int64_t bytes) const {
        if (wholeBlocks(bytes) > end - start)
            fail("capacity", "a TBufPool of {} B cannot share one of {} B", bytes, end - start);
        other.open(start, end - start, freeLocks);
        return true;
    }

    void reset() {
        AscendC::PipeBarrier<PIPE_MTE2>();
        AscendC::PipeBarrier<PIPE_MTE3>();
        clear();
    }
};

template <int>
void get();  // so that a tuple's own is looked up

template <typename Tuple>
Pool::Buffer& placeAt(Pool& pool, Pool::Buffer& buffer, const Tuple& place) {
    return pool.place(buffer, get<0>(place), get<1>(place));
}

}  // namespace hw

#define EXTERN_IMPL_BUFPOOL(Name, position, idCount) \
public:                                              \
    ~Name() { Reset(); }                             \
    HW_POOL(position, idCount)

#define HW_POOL(position, idCount)                                                                    \
public:                                                                                               \
    static constexpr AscendC::TPosition poolPos = position;                                           \
    static constexpr int32_t bufSize = idCount;                                                       \
    static constexpr bool isTbufPool = true;                                                          \
    void Init() { hwPool.open(0, 0, 0); }                                                             \
    void Reset() { hwPool.reset(); }                                                                  \
    AscendC::TBufHandle GetBufHandle(uint8_t at) { return AscendC::TBufHandle(hwPool.buffers + at); } \
    uint32_t GetCurAddr() const { return hwPool.next; }                                               \
    void SetCurAddr(uint32_t address) { hwPool.next = address; }                                      \
    uint8_t GetCurBufSize() const { return hwPool.count; }                                            \
    void SetCurBufSize(uint8_t count) { hwPool.count = count; }                                       \
    hw::Pool hwPool { hw::spaceOf(position), idCount }

namespace AscendC {

class TPipe;

template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool {
    static_assert(GetPhyType(pos) == Hardware::UB, "a TBufPool in the cube core's memories is not modelled");
    HW_POOL(pos, bufIDSize);

    template <typename Queue>
    bool InitBuffer(Queue& que, uint8_t num, uint32_t len) {
        return hwPool.fill(que, num, len, [&] { return hwPool.takeLock(); });
    }

    template <TPosition bufPos>
    bool InitBuffer(TBuf<bufPos>& buf, uint32_t len) {
        buf.InitStartBufHandle(TBufHandle(&hwPool.place(*hwPool.reserve(1), hwPool.cut(len), len)), 1, len);
        return true;
    }

    template <typename Part>
    bool InitBufPool(Part& bufPool, uint32_t len) {
        return hwPool.split(bufPool.hwPool, len, hwPool.freeLocks);  // which stay free here too
    }

    template <typename Part, typename Shared>
    bool InitBufPool(Part& bufPool, uint32_t len, Shared& shareBuf) {
        return shareBuf.hwPool.share(bufPool.hwPool, len);
    }
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return hw::own<AscendC::TPipe*>(); }

namespace AscendC {

using ::GetTPipePtr;

class TPipe {
public:
    TPipe() {
        InitSocState();
        Init();
    }
    TPipe(const TPipe&) = delete;
    ~TPipe() {
        if (!isDestroyed) Destroy();
    }

    void Init() {
        clear();
        hw::own<TPipe*>() = this;
        isDestroyed = false;
    }

    void DestroyWithoutPipeAll() {
        hw::own<hw::MutexIds>() = {};
        isDestroyed = true;
    }

    void Destroy() {
        DestroyWithoutPipeAll();
        PipeBarrier<PIPE_ALL>();
    }

    void Reset() {
        hw::handOn(PIPE_V, 0);
        hw::takeOver(PIPE_MTE3, 0);
        ub.reset();
        InitSocState();
        clear();
    }

    template <typename Queue>
    bool InitBuffer(Queue& que, uint8_t num, uint32_t len) {
        return ub.fill(que, num, len, AllocMutexID);
    }

    // Each of `places` is a tuple of an address and a length.
    template <typename Queue, typename... Places, typename = std::enable_if_t<(std::is_class_v<Places> && ...)>>
    bool InitBuffer(Queue& que, const Places&... places) {
        TBufType *first = ub.reserve(sizeof...(places)), *buffer = first;
        (ub.giveLocks<Queue>(hw::placeAt(ub, *buffer++, places), AllocMutexID), ...);
        que.InitStartBufHandle(TBufHandle(first), sizeof...(places), 0);
        return true;
    }

    template <TPosition pos>
    bool InitBuffer(TBuf<pos>& buf, uint32_t len) {
        static_assert(GetPhyType(pos) == Hardware::UB, "a TBuf in the cube core's memories is not modelled");
        buf.InitStartBufHandle(TBufHandle(&ub.place(*ub.reserve(1), ub.cut(len), len)), 1, len);
        return true;
    }

    template <typename Part>
    bool InitBufPool(Part& bufPool, uint32_t len) {
        uint32_t locks = 0;
        for (int at = 0; at < Part::bufSize; ++at) locks |= 1u << AllocMutexID();
        return ub.split(bufPool.hwPool, len, locks);
    }

    template <typename Part, typename Shared>
    bool InitBufPool(Part& bufPool, uint32_t len, Shared& shareBuf) {
        return shareBuf.hwPool.share(bufPool.hwPool, len);
    }

    TEventID FetchEventID(HardEvent event) const {
        const uint8_t taken = events[static_cast<int>(event)];
        if (taken == 0xFF) hw::fail("capacity", "all 8 ids of this event are taken: call ReleaseEventID first");
        return __builtin_ctz(~taken);
    }

    template <HardEvent event>
    TEventID FetchEventID() const {
        return FetchEventID(event);
    }

    template <HardEvent event>
    TEventID AllocEventID() {
        const TEventID id = FetchEventID(event);
        events[static_cast<int>(event)] |= 1 << id;
        return id;
    }

    template <HardEvent event>
    void ReleaseEventID(TEventID id) {
        if (id < 0 || id > 7) hw::fail("invalid-argument", "event id {} is none that AllocEventID gives", id);
        events[static_cast<int>(event)] &= ~(1 << id);
    }

    template <TPosition pos, typename T>
    LocalTensor<T> GetAbsAddr(int32_t offset, int32_t size) const {
        return LocalTensor<T>(pos, offset * sizeof(T), size);
    }

    template <typename... Arguments>
    void InitSpmBuffer(const Arguments&...) {
        static_assert(hw::never<Arguments...>, "the SPM buffer of a TPipe is not modelled");
    }

private:
    hw::Pool ub;
    uint8_t events[static_cast<int>(HardEvent::MAX)];
    bool isDestroyed;

    void clear() {
        hw::own<hw::MutexIds>() = {};
        ub.start = hw::dynamicBase(hw::Space::UB);
        ub.clear();
        for (uint8_t& taken : events) taken = 0;
    }

    template <typename T, TPosition pos>
    friend bool PopStackBuffer(LocalTensor<T>&);
};

// All of UB that the TPipe has not given out.
template <typename T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal) {
    if (!GetTPipePtr()) hw::fail("invalid-argument", "PopStackBuffer needs a TPipe");
    const int64_t start = GetTPipePtr()->ub.next, bytes = hw::ask("usable_bytes", hw::Space::UB) - start;
    popLocal = {hw::pointer<PrimT<T>>(hw::Space::UB, start), uint32_t(hw::elementsIn<PrimT<T>>(bytes)), pos};
    return bytes > 0;
}

}  // namespace AscendC
