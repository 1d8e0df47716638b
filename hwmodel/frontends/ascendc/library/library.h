// What the parts of the library share. It is linked into every program, and is not instrumented.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hwmodel/device.h"

namespace hw {

using Words = std::vector<int64_t>;
constexpr int64_t host = -1;  // in place of a core's number

// wire.cpp
struct Reply {
    int64_t core;  // which is to go on
    std::vector<char> answer;
};
Reply exchange(const void* bytes = nullptr, size_t size = 0);  // sends the commands so far, and those bytes
void emitFrom(void* const* frames, int depth, const char* name, const char* kinds, const int64_t* words);

// cores.cpp
std::vector<char> handOver();  // the running core's commands; it returns with the answer when it is its turn again
bool isOnCoreStack(const void* address);

// scalars.cpp
void beforeCommand();
void noteState();

}  // namespace hw
