// A launch: one coroutine for each core, which runs whenever the model asks for that core's next commands.
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

#include <cstring>
#include <map>
#include <memory>

#include "library.h"

int64_t block_idx, block_num;

namespace hw {
namespace {

constexpr size_t stackBytes = 8 << 20, guardBytes = 1 << 20;
constexpr int patientSeconds = 10;  // of computing with no command, after which a core counts as endless

using Owned = std::unique_ptr<void, void (*)(void*)>;

struct Core {
    Place place{};
    ucontext_t context{};
    char* stack = static_cast<char*>(mmap(nullptr, stackBytes, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0));
    std::map<const void*, Owned> state;
    std::vector<char> answer;
    bool isDone = false;

    Core() { mprotect(stack, guardBytes, PROT_NONE); }
    ~Core() { munmap(stack, stackBytes); }
};

struct Prepared : Kernel {
    Owned body;
    void (*run)(void*);
};

Prepared* prepared;
Core* running;
ucontext_t scheduler;

void runCore() {
    prepared->run(prepared->body.get());
    send("end");
    running->isDone = true;
}

std::unique_ptr<Core> newCore(const std::vector<char>& place) {
    auto core = std::make_unique<Core>();
    std::memcpy(&core->place, place.data(), sizeof core->place);
    getcontext(&core->context);
    core->context.uc_stack = {.ss_sp = core->stack, .ss_flags = 0, .ss_size = stackBytes};
    core->context.uc_link = &scheduler;
    makecontext(&core->context, runCore, 0);
    return core;
}

void setAlarm(int seconds) {
    const itimerval timer{{0, 0}, {seconds, 0}};
    setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

struct Arrays {
    std::map<const void*, int64_t> offsets;
    int64_t below = 0, above = 0;  // the bytes taken at each end
    bool baseIsFixed = false;
};

Arrays& arraysIn(Space space) { return own<std::map<Space, Arrays>>()[space]; }

}  // namespace

bool onCore() { return running; }

const Place& place() {
    if (!running) fail("invalid-argument", "this works only inside a kernel");
    return running->place;
}

bool isOnCoreStack(const void* address) {
    return address >= running->stack + guardBytes && address <= running->stack + stackBytes - 2 * sizeof(void*);
}

void* ownState(const void* key, void* (*make)(), void (*destroy)(void*)) {
    place();
    const auto known = running->state.find(key);
    return (known != running->state.end() ? known : running->state.try_emplace(key, make(), destroy).first)
        ->second.get();
}

std::vector<char> handOver() {
    swapcontext(&running->context, &scheduler);
    return std::move(running->answer);
}

int64_t dynamicBase(Space space) {
    arraysIn(space).baseIsFixed = true;
    return arraysIn(space).below;
}

// One that is first reached after an allocator has started goes to the top, where it is out of the allocator's way.
int64_t placeArray(Space space, const void* declaration, int64_t size, const char* name) {
    Arrays& arrays = arraysIn(space);
    const auto [known, isNew] = arrays.offsets.try_emplace(declaration, arrays.below);
    if (isNew) {
        const int64_t alignment = space == Space::UB || space == Space::L1 ? 32 : 512;
        (arrays.baseIsFixed ? arrays.above : arrays.below) += (size + alignment - 1) / alignment * alignment;
        if (arrays.baseIsFixed) known->second = ask("usable_bytes", space) - arrays.above;
        send("declare", pointer(space, known->second), size, "a local array", name);
    }
    return known->second;
}

void prepare(const Kernel& kernel, void* body, void (*run)(void*), void (*destroy)(void*)) {
    if (running)
        fail("invalid-argument", "a kernel cannot call the kernel {}: make that an __aicore__ function", kernel.name);
    if (prepared) fail("invalid-argument", "the kernel {} was called without <<<blocks>>>", prepared->name);
    prepared = new Prepared{kernel, Owned(body, destroy), run};
}

void go(int64_t blocks, int64_t dynamicBytes, void*) {
    if (!prepared) fail("invalid-argument", "only a __global__ function can be launched with <<<blocks>>>");
    const Options& chosen = prepared->options;
    send("launch_kernel", prepared->name, reinterpret_cast<int64_t>(prepared->run), prepared->cubes, prepared->vectors,
         prepared->isInferred, blocks, dynamicBytes, chosen.autoSync, chosen.fusion, chosen.releasedBytes);
    std::map<int64_t, std::unique_ptr<Core>> cores;
    for (Reply reply = exchange(); reply.core != host; reply = exchange()) {
        std::unique_ptr<Core>& core = cores[reply.core];
        if (!core) core = newCore(reply.answer);
        core->answer = std::move(reply.answer);
        running = core.get();
        block_idx = core->place.block;
        block_num = core->place.blocks;
        setAlarm(patientSeconds);
        swapcontext(&scheduler, &core->context);
        running = nullptr;
        if (core->isDone) cores.erase(reply.core);
    }
    setAlarm(0);
    delete prepared;
    prepared = nullptr;
}

}  // namespace hw
