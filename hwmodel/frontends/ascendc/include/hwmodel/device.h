// What the rewritten source calls in place of the language's extensions. Every program includes it first.
#pragma once

#include <cstddef>
#include <cstdint>

#include "hwmodel/numbers.h"
#include "hwmodel/sides.h"
#include "hwmodel/wire.h"

// The options of the vendor's compiler arrive as macros.
#ifndef HW_AUTO_SYNC
#define HW_AUTO_SYNC 1
#endif
#ifndef HW_FUSION
#define HW_FUSION 0
#endif

// Hints for the vendor's optimiser.
#define __no_simd_vf_fusion__
#define __forceinline__ inline

extern int64_t block_idx, block_num;

namespace hw {

// Each memory has a window of the address space, so a pointer tells where it points, and its low half is the offset.
enum class Space { UB, L1, L0A, L0B, L0C, BIAS_TABLE, FIXPIPE, SSBUF, GM };
inline constexpr const char* spaceNames[] = {"UB", "L1", "L0A", "L0B", "L0C", "BIAS_TABLE", "FIXPIPE", "SSBUF", "GM"};
constexpr uintptr_t windowOf(Space space) { return (uintptr_t{1} << 44) + (static_cast<uintptr_t>(space) << 33); }

template <>
struct Wire<Space> {
    static constexpr char kind = 's';
    static int64_t word(Space space) { return intern(spaceNames[static_cast<int>(space)]); }
};

template <typename T = uint8_t>
T* pointer(Space space, int64_t offset) {
    return reinterpret_cast<T*>(windowOf(space) + offset);
}

// Stands between an integer and the on-chip pointer that it is cast to.
template <Space space>
struct In {
    uintptr_t address;

    template <typename T>
    In(T* given) : address(reinterpret_cast<uintptr_t>(given)) {}
    In(std::nullptr_t) : address(0) {}
    template <typename T, typename = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
    In(T offset) : address(windowOf(space) + static_cast<int32_t>(offset)) {
        // The high half of an address in L0C may be one in the BiasTable. That of a whole pointer is larger.
        const uint64_t high = static_cast<uint64_t>(offset) >> 32;
        if (space == Space::L0C && high < windowOf(Space::UB) >> 32) address |= high << 48;
    }
    template <typename T>
    explicit operator T*() const {
        return reinterpret_cast<T*>(address);
    }
};

// The running core.

struct Place {
    int64_t block, blocks, isCube, subBlock, subBlocks;
};
const Place& place();
bool onCore();

void* ownState(const void* key, void* (*make)(), void (*destroy)(void*));

// The running core's own instance of a type, made when it is first asked for.
template <typename State>
State& own() {
    static char key;
    auto make = []() -> void* { return new State{}; };
    return *static_cast<State*>(ownState(&key, make, [](void* state) { delete static_cast<State*>(state); }));
}

// Local arrays in on-chip memory. The compiler puts them first, and allocators start at the dynamic base above them.

int64_t placeArray(Space space, const void* declaration, int64_t size, const char* name);
int64_t dynamicBase(Space space);

template <typename Declaration>
struct OnChip {
    Space space;
    const char* name;

    OnChip(Space space, const char* name, Declaration) : space(space), name(name) {}
    template <typename T, size_t length>
    using Array = T[length];
    template <typename T, size_t length>
    operator Array<T, length>&() const {
        static char declaration;
        return *pointer<T[length]>(space, placeArray(space, &declaration, sizeof(T[length]), name));
    }
};

// `extern __ubuf__ T name[];` is the memory above the local arrays.
struct Dynamic {
    Space space;

    template <typename T>
    using Array = T[];
    template <typename T>
    operator Array<T>&() const {
        return *pointer<T[]>(space, dynamicBase(space));
    }
};

// Launching. A kernel's call only hands over its body, which `go` then runs on every core.

struct Options {
    bool autoSync, fusion;
    int releasedBytes;  // of those at the end of UB that the compiler would keep for itself
};
constexpr Options options{HW_AUTO_SYNC, HW_FUSION,
#ifdef __ASC_DISABLE_RESERVED_UBUF__
                          2048 +
#endif
#ifdef __ASC_DISABLE_VF_STACK_RESERVED__
                              6144 +
#endif
                              0};

struct Kernel {
    const char* name;
    int cubes, vectors;  // of a block
    bool isInferred;     // whether the source leaves those unstated
    Options options;
};

void prepare(const Kernel& kernel, void* body, void (*run)(void*), void (*destroy)(void*));
void go(int64_t blocks, int64_t dynamicBytes, void* stream);

template <typename Body>
void kernel(const char* name, int cubes, int vectors, bool isInferred, Options options, Body body) {
    auto run = [](void* shared) { Body (*static_cast<Body*>(shared))(); };  // each core has its own parameters
    prepare({name, cubes, vectors, isInferred, options}, new Body(body), run,
            [](void* shared) { delete static_cast<Body*>(shared); });
}

template <typename T>
void argument(const char* name, const T& value) {
    if constexpr (std::is_pointer_v<T>) send("argument", name, reinterpret_cast<uintptr_t>(value));
}

inline void go(int64_t blocks, int64_t dynamicBytes = 0) { go(blocks, dynamicBytes, nullptr); }
template <typename Control, typename = std::enable_if_t<!std::is_arithmetic_v<Control>>>
void go(int64_t blocks, Control, void* stream = nullptr) {
    go(blocks, 0, stream);
}

// Vector functions and loops.

void beginVectorFunction();
void endVectorFunction(const char* name);
bool inVectorFunction();

struct VectorFunction {
    const char* name;

    explicit VectorFunction(const char* name) : name(name) { beginVectorFunction(); }
    VectorFunction(const VectorFunction&) = delete;
    ~VectorFunction() { endVectorFunction(name); }
};

// While it lives, commands go to the core and not into the vector function being recorded, so they may ask. They come
// before the whole of that function.
class Aside {
public:
    Aside();
    Aside(const Aside&) = delete;
    ~Aside();

private:
    void* recording;
};

bool again(bool goesOn);          // the test before each pass of a loop
int64_t passOfLoop(int outward);  // of the innermost hardware loop or one further out, from 0; 0 if there is none

// One run of a loop: in hardware inside a vector function, and on the scalar unit elsewhere.
class Loop {
public:
    Loop();
    ~Loop();
    bool once() { return !entered++; }

private:
    int entered = 0;
};

}  // namespace hw

// The older way to write a vector function: a block in place.
#define __VEC_SCOPE__                                   \
    if (hw::VectorFunction hw_scope(__func__); false) { \
    } else

// Our own headers are not rewritten, so they mark their loops with this.
#define HW_FOR(start, condition, step)      \
    for (hw::Loop hw_loop; hw_loop.once();) \
        for (start; hw::again(condition); step)

#include "ascendc/printing/text.h"  // for the rewritten calls of printf
