// Loads and stores through raw pointers. The compiler's thread instrumentation calls a hook before each.
//
// The windows hold no data of their own. Before a load, its bytes are fetched from the model, and after a store they
// are sent there, so the model orders, bounds and checks them like any other access.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <utility>

#include "library.h"

extern "C" {
void* __real_memmove(void*, const void*, size_t);
void* __real_memcpy(void*, const void*, size_t);
void* __real_memset(void*, int, size_t);
}

namespace hw {
namespace {

constexpr uintptr_t windowsStart = windowOf(Space::UB) - (uintptr_t{1} << 32), windowsBytes = uintptr_t{1} << 39;
constexpr int mostRereads = 32;  // after which a core may be polling, and must look again
constexpr size_t mostRemembered = 16;
constexpr int savedWords = 6;  // below a frame pointer; where registers are saved above it, these are merely spare
constexpr char unstored = 0x5A;

struct Store {
    char* address;
    size_t size;
    void* frames[6];
} pending;

struct Load {
    char* address;
    std::vector<char> bytes;
    int rereads;
};

// The running core's loads since its last store or other command. No core waits with any, so one list serves all.
std::vector<Load>& recent = *new std::vector<Load>;

bool inWindows(const void* address) { return reinterpret_cast<uintptr_t>(address) - windowsStart < windowsBytes; }

void refuseTheHost(const char* verb) {
    if (!onCore()) fail("out-of-bounds", "the host {} device memory through a pointer: use aclrtMemcpy", verb);
}

void finishStore() {
    const Store done = pending;
    pending.size = 0;
    for (size_t offset = 0; offset < done.size; offset += sizeof(int64_t)) {
        const size_t size = std::min(done.size - offset, sizeof(int64_t));
        int64_t words[] = {reinterpret_cast<int64_t>(done.address + offset), static_cast<int64_t>(size), 0};
        __real_memcpy(&words[2], done.address + offset, size);
        if (!inVectorFunction()) {
            emitFrom(done.frames, std::size(done.frames), "store_scalar", "iii", words);
            continue;
        }
        const int64_t access[] = {words[0], words[1], true};
        emitFrom(done.frames, std::size(done.frames), "scalar_access", "iii", access);
        const Aside aside;
        emitFrom(done.frames, std::size(done.frames), "store_before_function", "iii", words);
    }
}

// Compilers differ in which repeated loads they drop, so all are dropped here, and no cycle depends on the compiler.
const std::vector<char>& fetch(char* address, size_t size) {
    auto same = [&](const Load& each) { return each.address == address && each.bytes.size() == size; };
    if (const auto known = std::find_if(recent.begin(), recent.end(), same); known != recent.end()) {
        if (++known->rereads < mostRereads) return known->bytes;
        recent.erase(known);
    }
    std::vector<Load> kept = std::exchange(recent, {});
    if (kept.size() == mostRemembered) kept.erase(kept.begin());
    kept.push_back({address, std::vector<char>(size), 0});
    if (inVectorFunction()) {
        send("scalar_access", address, size, false);
        const Aside aside;
        send("load_before_function", address, size);
        await(kept.back().bytes.data(), size);
    } else {
        noteState();
        send("load_scalar", address, size);
        await(kept.back().bytes.data(), size);
    }
    recent = std::move(kept);
    return recent.back().bytes;
}

// In the copy of a struct, g++ calls the store's hook and then the load's before either takes place. So a store's
// bytes are first set to `unstored`. One that really stores those is merely sent after the load that follows it.
bool isHalfACopy(size_t size) {
    const std::string_view bytes(pending.address, pending.size);
    return pending.size == size && bytes.find_first_not_of(unstored) == bytes.npos;
}

void load(const void* source, size_t size) {
    refuseTheHost("reads");
    char* address = static_cast<char*>(const_cast<void*>(source));
    Store unfinished{};
    if (isHalfACopy(size) && address != pending.address) std::swap(unfinished, pending);
    finishStore();
    const std::vector<char>& bytes = fetch(address, size);
    __real_memset(unfinished.address, unstored, unfinished.size);  // other cores have used the window meanwhile
    __real_memcpy(address, bytes.data(), size);
    pending = unfinished;
}

void store(void* target, size_t size) {
    refuseTheHost("writes");
    beforeCommand();
    pending = {static_cast<char*>(__real_memset(target, unstored, size)), size, {}};
    auto* frame = static_cast<void**>(__builtin_frame_address(0));
    for (size_t depth = 0; depth < std::size(pending.frames) && isOnCoreStack(frame); ++depth) {
        pending.frames[depth] = frame[1];
        frame = static_cast<void**>(frame[0]);
    }
}

void* move(void* target, const void* source, size_t size) {
    if (size && inWindows(source)) load(source, size);
    if (!size || !inWindows(target)) return __real_memmove(target, source, size);
    std::vector<char> bytes(size);  // the two may overlap
    __real_memcpy(bytes.data(), source, size);
    store(target, size);
    return __real_memcpy(target, bytes.data(), size);
}

[[gnu::constructor(101)]] void openWindows() {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    if (mmap(reinterpret_cast<void*>(windowsStart), windowsBytes, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) {
        std::perror("hwmodel cannot reserve addresses for the device's memory");
        _exit(1);
    }
    for (size_t space = 0; space < std::size(spaceNames); ++space) {
        send("window", Space(space), windowOf(Space(space)));
    }
}

}  // namespace

// A digest of the core's registers and stack, which tells a loop that only polls from one that counts or computes.
[[gnu::noinline]] void noteState() {
    if (!onCore() || inVectorFunction()) return;
    __builtin_unwind_init();  // puts the callers' registers into this frame
    auto* frame = static_cast<void**>(__builtin_frame_address(0));
    const auto* start = reinterpret_cast<const char*>(frame - savedWords);
    while (isOnCoreStack(frame[0])) frame = static_cast<void**>(frame[0]);
    send("note_state", std::hash<std::string_view>{}({start, size_t(reinterpret_cast<const char*>(frame) - start)}));
}

void beforeCommand() {
    if (!onCore()) return;
    if (pending.size) finishStore();
    recent.clear();
}

}  // namespace hw

// The names below are the compilers' and the linker's.

#define HW_READ(name, size)                                  \
    void __tsan_##name(const void* address) {                \
        if (hw::inWindows(address)) hw::load(address, size); \
    }
#define HW_WRITE(name, size)                                  \
    void __tsan_##name(void* address) {                       \
        if (hw::inWindows(address)) hw::store(address, size); \
    }
#define HW_HOOKS(size)        \
    HW_READ(read##size, size) \
    HW_READ(unaligned_read##size, size) HW_WRITE(write##size, size) HW_WRITE(unaligned_write##size, size)

extern "C" {

HW_HOOKS(1)
HW_HOOKS(2)
HW_HOOKS(4)
HW_HOOKS(8)
HW_HOOKS(16)

void __tsan_read_range(const void* address, size_t size) {
    if (hw::inWindows(address)) hw::load(address, size);
}
void __tsan_write_range(void* address, size_t size) {
    if (hw::inWindows(address)) hw::store(address, size);
}

void* __wrap_memcpy(void* target, const void* source, size_t size) { return hw::move(target, source, size); }
void* __wrap_memmove(void* target, const void* source, size_t size) { return hw::move(target, source, size); }
void* __wrap_memset(void* target, int byte, size_t size) {
    __tsan_write_range(target, size);
    return __real_memset(target, byte, size);
}
void* __tsan_memcpy(void*, const void*, size_t) __attribute__((alias("__wrap_memcpy")));
void* __tsan_memmove(void*, const void*, size_t) __attribute__((alias("__wrap_memmove")));
void* __tsan_memset(void*, int, size_t) __attribute__((alias("__wrap_memset")));

}  // extern "C"
