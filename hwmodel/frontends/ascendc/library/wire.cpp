// The program's end of the wire. running/wire.py reads what this writes.
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include "library.h"
#include "numbering.h"

namespace hw {
namespace {

constexpr int mostFrames = 10;
constexpr size_t batchWords = 2048, mostBodyWords = 1 << 24;
enum Definition : int64_t { ofString, ofSite, ofBody };

using Site = std::array<const void*, 2 + mostFrames>;  // a command's name and kinds, and the return addresses

struct Recording {
    Words body;
    Words passes;   // of the loops that are open
    int depth = 0;  // of vector functions that call each other
};

struct Wiring {
    int socket = std::getenv("HWMODEL_SOCKET") ? std::atoi(std::getenv("HWMODEL_SOCKET")) : -1;
    Words definitions, commands;
    Numbering<const char*> strings;
    Numbering<Site> sites;
    Numbering<Words> bodies;
    Recording recording;
};

// It is never destroyed, since the destructors of the user's globals may free device memory.
Wiring& wiring() {
    static Wiring& only = *new Wiring;
    return only;
}

// With the model gone, nobody is left to report to.
template <typename Transfer, typename Byte>
void whole(Transfer transfer, Byte* bytes, size_t size) {
    while (size) {
        const ssize_t done = transfer(wiring().socket, bytes, size);
        if (done < 0 && errno == EINTR) continue;
        if (done <= 0) _exit(1);
        bytes += done;
        size -= done;
    }
}

void put(const void* bytes, size_t size) { whole(write, static_cast<const char*>(bytes), size); }
void get(void* bytes, size_t size) { whole(read, static_cast<char*>(bytes), size); }

int64_t numberOf(void* const* frames, int depth, const char* name, const char* kinds) {
    Wiring& wire = wiring();
    Site site{name, kinds};
    uint64_t hash = reinterpret_cast<uintptr_t>(name);
    for (int at = 0; at < depth; ++at) hash = hash * 31 + reinterpret_cast<uintptr_t>(site[2 + at] = frames[at]);
    const auto [number, isNew] = wire.sites.of(site, hash);
    if (isNew) {
        const int64_t head[] = {ofSite, intern(name), intern(kinds), depth};
        wire.definitions.insert(wire.definitions.end(), std::begin(head), std::end(head));
        for (int at = 0; at < depth; ++at) wire.definitions.push_back(reinterpret_cast<int64_t>(frames[at]));
    }
    return number;
}

}  // namespace

int64_t intern(const char* literal) {
    Wiring& wire = wiring();
    const auto [number, isNew] = wire.strings.of(literal, reinterpret_cast<uintptr_t>(literal));
    if (isNew) {
        const size_t size = std::strlen(literal), start = wire.definitions.size() + 2;
        wire.definitions.insert(wire.definitions.end(), {ofString, static_cast<int64_t>(size)});
        wire.definitions.resize(start + (size + 7) / 8);
        std::memcpy(wire.definitions.data() + start, literal, size);
    }
    return number;
}

void emitFrom(void* const* frames, int depth, const char* name, const char* kinds, const int64_t* words) {
    Words& target = wiring().recording.depth ? wiring().recording.body : wiring().commands;
    target.push_back(numberOf(frames, std::min(depth, mostFrames), name, kinds));
    for (size_t at = 0; kinds[at]; ++at) target.push_back(words[at]);
}

void emit(const char* name, const char* kinds, const int64_t* words) {
    void* frames[mostFrames];
    if (!onCore()) return emitFrom(frames, backtrace(frames, mostFrames), name, kinds, words);
    beforeCommand();
    if (!inVectorFunction() && wiring().commands.size() > batchWords) handOver();
    if (wiring().recording.body.size() > mostBodyWords) {  // the model will call it endless
        wiring().recording.depth = 1;
        endVectorFunction("a vector function");
        handOver();
    }
    // On a core, frame pointers are a hundred times as quick as the unwinder.
    int depth = 0;
    for (auto* frame = static_cast<void**>(__builtin_frame_address(0)); depth < mostFrames && isOnCoreStack(frame);
         frame = static_cast<void**>(frame[0])) {
        frames[depth++] = frame[1];
    }
    emitFrom(frames, depth, name, kinds, words);
}

void await(void* answer, size_t size) {
    if (inVectorFunction()) {
        fail("invalid-argument", "a vector function that waits for a value from the core is not modelled");
    }
    const std::vector<char> given = onCore() ? handOver() : exchange().answer;
    std::copy_n(given.begin(), std::min(size, given.size()), static_cast<char*>(answer));
}

Reply exchange(const void* bytes, size_t size) {
    Wiring& wire = wiring();
    if (wire.socket < 0) {
        std::fputs("this program was built for hwmodel: start it with `hwmodel run`\n", stderr);
        _exit(2);
    }
    std::fflush(nullptr);  // what it has printed comes before what the model prints next
    Words frame{static_cast<int64_t>(wire.definitions.size()), static_cast<int64_t>(wire.commands.size()),
                static_cast<int64_t>(size)};
    for (Words* part : {&wire.definitions, &wire.commands}) {
        frame.insert(frame.end(), part->begin(), part->end());
        part->clear();
    }
    put(frame.data(), frame.size() * sizeof(int64_t));
    put(bytes, size);
    int64_t head[2];
    get(head, sizeof head);
    Reply reply{head[0], std::vector<char>(head[1])};
    get(reply.answer.data(), reply.answer.size());
    return reply;
}

bool inVectorFunction() { return wiring().recording.depth; }

void beginVectorFunction() {
    beforeCommand();
    ++wiring().recording.depth;
}

// A body goes over the wire only the first time.
void endVectorFunction(const char* name) {
    Wiring& wire = wiring();
    beforeCommand();
    if (--wire.recording.depth) return;
    uint64_t hash = 0;
    for (const int64_t word : wire.recording.body) hash = hash * 31 + word;
    const auto [number, isNew] = wire.bodies.of(wire.recording.body, hash);
    if (isNew) {
        wire.definitions.insert(wire.definitions.end(), {ofBody, static_cast<int64_t>(wire.recording.body.size())});
        wire.definitions.insert(wire.definitions.end(), wire.recording.body.begin(), wire.recording.body.end());
    }
    wire.recording.body.clear();
    send("call_vector_function", name, number);
    printDeferred();
}

Loop::Loop() {
    if (!inVectorFunction()) return;
    wiring().recording.passes.push_back(-1);
    send("begin_loop");
}

Loop::~Loop() {
    if (wiring().recording.passes.empty()) return;
    wiring().recording.passes.pop_back();
    send("end_loop");
}

bool again(bool goesOn) {
    if (!goesOn || !onCore()) return goesOn;
    if (Words& passes = wiring().recording.passes; !passes.empty()) ++passes.back();
    send("loop_pass");
    return true;
}

int64_t passOfLoop(int outward) {
    const Words& passes = wiring().recording.passes;
    return outward < static_cast<int>(passes.size()) ? passes.rbegin()[outward] : 0;
}

Aside::Aside() {
    beforeCommand();
    recording = new Recording(std::exchange(wiring().recording, {}));
}

Aside::~Aside() {
    const std::unique_ptr<Recording> kept(static_cast<Recording*>(recording));
    wiring().recording = std::move(*kept);
}

void abandonVectorFunction() { wiring().recording = {}; }

}  // namespace hw
