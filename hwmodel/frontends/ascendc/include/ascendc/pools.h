// TPipe and TBufPool, which share out memory, mutexes and event ids.
#pragma once

#include "ascendc/queues.h"
#include "ascendc/system.h"

namespace hw {

// A stretch of one memory, from which buffers are cut in order.
struct Pool {
    using Buffer = AscendC::TBufType;

    Space space = Space::UB;
    int64_t start = 0, next = 0, end = 0;
    uint32_t locks = 0, freeLocks = 0;  // a TBufPool's own
    int count = 0, most = Buffers::most;
    Buffer buffers[Buffers::most];

    Pool() = default;
    Pool(Space space, int most) : space(space), most(most) {}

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

    // The buffers lie side by side from `offset` on.
    template <typename Queue, typename TakeLock>
    bool fill(Queue& queue, int number, int64_t offset, int64_t bytes, TakeLock takeLock) {
        Buffer* first = reserve(number);
        for (int at = 0; at < number; ++at)
            Queue::hwEquip(place(first[at], offset + at * wholeBlocks(bytes), bytes, spaceOf(Queue::position)),
                           takeLock);
        queue.InitStartBufHandle(reinterpret_cast<AscendC::TBufHandle>(first), number, bytes);
        return true;
    }

    bool openPart(int64_t from, int64_t bytes, uint32_t given) {
        open(from, wholeBlocks(bytes), given);
        send("declare", pointer(space, start), wholeBlocks(bytes), "a TBufPool", "");
        return true;
    }

    // Two pools in one place have the same mutexes too, which orders their uses.
    bool share(Pool& other, int64_t bytes) const {
        if (wholeBlocks(bytes) > end - start)
            fail("capacity", "a TBufPool of {} B cannot share one of {} B", bytes, end - start);
        other.open(start, end - start, freeLocks);
        return true;
    }

    void lowerFlags() {
        for (int at = 0; at < count; ++at) awaitFreeing(buffers[at]);
    }

    void reset() {
        lowerFlags();
        if (!hw::place().isCube) {
            AscendC::PipeBarrier<PIPE_MTE2>();
            AscendC::PipeBarrier<PIPE_MTE3>();
        } else if (space == Space::L1 && locks) {
            handOn(PIPE_MTE1, __builtin_ctz(locks));
            takeOver(PIPE_MTE2, __builtin_ctz(locks));
        }
        clear();
    }
};

template <int>
void get();  // so that a tuple's own is looked up

template <typename Tuple>
Pool::Buffer& placeAt(Pool& pool, Pool::Buffer& buffer, const Tuple& place, Space space) {
    return pool.place(buffer, get<0>(place), get<1>(place), space);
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
    HW_POOL(pos, bufIDSize);
    ~TBufPool() { hwPool.lowerFlags(); }

    template <typename Queue>
    bool InitBuffer(Queue& que, uint8_t num, uint32_t len) {
        static_assert(GetPhyType(Queue::position) == GetPhyType(pos), "this queue is not in the TBufPool's memory");
        return hwPool.fill(que, num, hwPool.cut(num * hw::wholeBlocks(len)), len, [&] { return hwPool.takeLock(); });
    }

    template <TPosition bufPos>
    bool InitBuffer(TBuf<bufPos>& buf, uint32_t len) {
        buf.InitStartBufHandle(TBufHandle(&hwPool.place(*hwPool.reserve(1), hwPool.cut(len), len)), 1, len);
        return true;
    }

    template <typename Part>
    bool InitBufPool(Part& bufPool, uint32_t len) {
        return bufPool.hwPool.openPart(hwPool.cut(len), len, hwPool.freeLocks);  // which stay free here too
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
        if (hw::place().isCube)
            for (int id = 0; id < matmulFlags; ++id) SetFlag<HardEvent::M_MTE1>(AllocEventID<HardEvent::M_MTE1>());
        isDestroyed = false;
    }

    void DestroyWithoutPipeAll() {
        pool.lowerFlags();
        if (hw::place().isCube)
            for (int id = 0; id < matmulFlags; ++id)
                WaitFlag<HardEvent::M_MTE1>(id), ReleaseEventID<HardEvent::M_MTE1>(id);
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
        pool.reset();
        InitSocState();
        clear();
    }

    template <typename Queue>
    bool InitBuffer(Queue& que, uint8_t num, uint32_t len) {
        const int64_t bytes = num * hw::wholeBlocks(len);
        if constexpr (Queue::position != TPosition::TSCM) {
            return pool.fill(que, num, cut(Queue::position, bytes), len, AllocMutexID);
        } else {  // from the top of L1 down, with a share for each vector core unless they have one in common
            const int64_t shares = Queue::config.scmBlockGroup ? 1 : GetSubBlockNum();
            tscmStart -= shares * bytes;
            return pool.fill(que, num, tscmStart + GetSubBlockIdx() % shares * bytes, len,
                             [&] { return takeTscmLock(); });
        }
    }

    // Each of `places` is a tuple of an address and a length.
    template <typename Queue, typename... Places, typename = std::enable_if_t<(std::is_class_v<Places> && ...)>>
    bool InitBuffer(Queue& que, const Places&... places) {
        TBufType *first = pool.reserve(sizeof...(places)), *buffer = first;
        (Queue::hwEquip(hw::placeAt(pool, *buffer++, places, hw::spaceOf(Queue::position)), AllocMutexID), ...);
        que.InitStartBufHandle(TBufHandle(first), sizeof...(places), 0);
        return true;
    }

    template <TPosition pos>
    bool InitBuffer(TBuf<pos>& buf, uint32_t len) {
        buf.InitStartBufHandle(TBufHandle(&pool.place(*pool.reserve(1), cut(pos, len), len, hw::spaceOf(pos))), 1, len);
        return true;
    }

    template <typename Part>
    bool InitBufPool(Part& bufPool, uint32_t len) {
        uint32_t locks = 0;
        for (int at = 0; at < Part::bufSize; ++at) locks |= 1u << AllocMutexID();
        return bufPool.hwPool.openPart(cut(Part::poolPos, len), len, locks);
    }

    template <typename Part, typename Shared>
    bool InitBufPool(Part& bufPool, uint32_t len, Shared& shareBuf) {
        return shareBuf.hwPool.share(bufPool.hwPool, len);
    }

    TEventID FetchEventID(HardEvent event) const { return hw::own<hw::EventIds>().lowestFree(event); }

    template <HardEvent event>
    TEventID FetchEventID() const {
        return FetchEventID(event);
    }

    template <HardEvent event>
    TEventID AllocEventID() {
        return hw::own<hw::EventIds>().take(event);
    }

    template <HardEvent event>
    void ReleaseEventID(TEventID id) {
        hw::own<hw::EventIds>().release(event, id);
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
    static constexpr int matmulFlags = 3;  // which the library keeps raised for its Matmul
    static constexpr MutexID tscmLocks = 20;
    hw::Pool pool;                     // only its records, since the buffers lie in all memories
    int64_t ends[int(hw::Space::GM)];  // of what has been given out
    int64_t tscmStart;
    MutexID lowestTscmLock;
    bool isDestroyed;

    int64_t cut(TPosition position, int64_t bytes) {
        if (hw::spaceOf(position) == hw::Space::GM) hw::fail("invalid-argument", "a buffer cannot lie in GM (CO2)");
        return (ends[int(hw::spaceOf(position))] += hw::wholeBlocks(bytes)) - hw::wholeBlocks(bytes);
    }

    MutexID takeTscmLock() {
        if (!lowestTscmLock) hw::fail("capacity", "the TSCM queues from GM can have only {} buffers", tscmLocks);
        return --lowestTscmLock;
    }

    void clear() {
        hw::own<hw::MutexIds>() = {};
        hw::own<hw::EventIds>() = {};
        pool.clear();
        for (int space = 0; space < int(hw::Space::GM); ++space) ends[space] = hw::dynamicBase(hw::Space(space));
        tscmStart = TOTAL_L1_SIZE, lowestTscmLock = tscmLocks;
    }

    template <typename T, TPosition pos>
    friend bool PopStackBuffer(LocalTensor<T>&);
};

// All of UB that the TPipe has not given out.
template <typename T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal) {
    if (!GetTPipePtr()) hw::fail("invalid-argument", "PopStackBuffer needs a TPipe");
    const int64_t start = GetTPipePtr()->ends[int(hw::Space::UB)],
                  bytes = hw::ask("usable_bytes", hw::Space::UB) - start;
    popLocal = {hw::pointer<PrimT<T>>(hw::Space::UB, start), uint32_t(hw::elementsIn<PrimT<T>>(bytes)), pos};
    return bytes > 0;
}

}  // namespace AscendC
