// Joins the compilations of a source whose code differs between the host, the cube and the vector cores.
//
// A closure is made by the first compilation. Each of the others has a closure of the same name and captures, whose
// code it enrols here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <typeinfo>

namespace hw {

int32_t coreType();  // 1 on a cube, 2 on a vector core and 0 on the host

template <int32_t side>
constexpr int32_t coreTypeOf() {
    return side;
}

struct Closure {
    uint64_t unit;
    int32_t side;
    const char* type;
    size_t size;
};
using Code = void (*)();
void enrol(const Closure& closure, Code code);
Code codeOf(const Closure& closure, const char* function);
[[noreturn]] void refuseOtherSide(const char* function);

// In a template, g++ heeds a constructor's priority only if that is dependent, and clang only if it is not.
#ifdef __clang__
#define HW_EARLY(side) 200
#else
#define HW_EARLY(side) 200 + 0 * side
#endif

template <uint64_t unit, int32_t side, typename Body>
struct Compiled {
    static decltype(auto) run(Body& body) { return body(); }
    // The priority sets it apart from the user's constructors, which run only for the first compilation.
    [[gnu::constructor(HW_EARLY(side)), gnu::used]] static void enrolled() {
        enrol({unit, side, typeid(Body).name(), sizeof(Body)}, reinterpret_cast<Code>(run));
    }
};

// Runs `body` as it was compiled for the running core.
template <uint64_t unit, int32_t side, typename Body>
decltype(auto) elsewhere(const char* function, Body body) {
    using Own = Compiled<unit, side, Body>;
    static_cast<void>(&Own::enrolled);
    const Code code = codeOf({unit, coreType(), typeid(Body).name(), sizeof(Body)}, function);
    return reinterpret_cast<decltype(&Own::run)>(code)(body);
}

template <uint64_t unit, int32_t side, typename Body>
auto bySide(const char* function, Body body) {
    return [=] { elsewhere<unit, side>(function, body); };
}

// A closure that begins with this captures the same, in the same order, whatever follows.
template <typename... Parameters>
void capture(const Parameters&...) {}

}  // namespace hw
