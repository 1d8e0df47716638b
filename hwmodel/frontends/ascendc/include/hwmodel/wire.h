// How a program talks to the model. A command is the name of a Python function and its arguments, so the two ends
// share no table of numbers. The model finds the user's line from the return addresses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "hwmodel/numbers.h"

namespace hw {

// A name, or a string of `kinds`, must outlive the program, as a literal does. So must a `const char*` argument.
void emit(const char* name, const char* kinds, const int64_t* words);
void await(void* answer, size_t size);  // to the command just emitted
int64_t intern(const char* literal);
void abandonVectorFunction();

// `kind` is 'i' for an integer, 'f' for a float, 's' for a string and 'r' for a register.
template <typename T, typename = void>
struct Wire {
    static constexpr char kind = 'i';
    static int64_t word(T value) { return (int64_t)value; }
};

template <typename T>
struct Wire<T, std::enable_if_t<std::is_floating_point_v<T> || isNarrowFloat<T>>> {
    static constexpr char kind = 'f';
    static int64_t word(T value) { return __builtin_bit_cast(int64_t, static_cast<double>(value)); }
};

template <>
struct Wire<const char*> {
    static constexpr char kind = 's';
    static int64_t word(const char* value) { return intern(value); }
};

template <typename... Arguments>
void send(const char* name, const Arguments&... arguments) {
    static constexpr char kinds[] = {Wire<std::decay_t<const Arguments>>::kind..., 0};
    const int64_t words[] = {Wire<std::decay_t<const Arguments>>::word(arguments)..., 0};
    emit(name, kinds, words);
}

// It waits until the model has caught up.
template <typename Answer = int64_t, typename... Arguments>
Answer ask(const char* name, const Arguments&... arguments) {
    Answer answer{};
    send(name, arguments...);
    await(&answer, sizeof answer);
    return answer;
}

// Ends the launch with an error at the user's line. Each {} in `message` takes one of `values`.
template <typename... Values>
[[noreturn]] void fail(const char* kind, const char* message, const Values&... values) {
    abandonVectorFunction();
    for (;;) ask("fail", kind, message, values...);
}

}  // namespace hw
