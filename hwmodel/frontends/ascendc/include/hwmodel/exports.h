// Lets Python launch a source's kernels. operations/calls.py is the other end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "ascendc/operators/workspaces.h"
#include "hwmodel/device.h"

namespace hw {

// `T` may be incomplete, as what a pointer points to.
template <typename T>
constexpr const char* formOf() {
    if constexpr (std::is_same_v<T, bool>)
        return "BOOL";
    else if constexpr (std::is_same_v<T, double>)
        return "FP64";
    else if constexpr (std::is_enum_v<T>)
        return dtype<std::underlying_type_t<T>>();
    else if constexpr (std::is_arithmetic_v<T> || isNarrowFloat<T>)
        return dtype<T>();
    else
        return "";
}

template <typename Parameter, typename T = std::decay_t<Parameter>>
void describe() {
    send("parameter", formOf<std::remove_cv_t<std::remove_pointer_t<T>>>(), std::is_pointer_v<T>, sizeof(T));
}

// It lasts as long as the process, which makes only one launch.
template <typename Parameter, size_t position, typename T = std::decay_t<Parameter>>
T& given() {
    alignas(T) static char bytes[sizeof(T)];
    send("argument_bytes", position);
    await(bytes, sizeof bytes);
    return *reinterpret_cast<T*>(bytes);
}

template <typename... Parameters, size_t... positions>
void callWithArguments(void (*kernel)(Parameters...), std::index_sequence<positions...>) {
    (describe<Parameters>(), ...);
    const int64_t blocks = ask("bind_arguments");
    givenWorkspaces = ask<Workspaces>("given_workspaces");
    kernel(given<Parameters, positions>()...);
    go(blocks);
}

struct Export {
    static inline Export* latest;
    Export* earlier = latest;
    const char* name;
    void (*kernel)();
    void (*call)(void (*)());

    template <typename... Parameters>
    Export(const char* name, void (*kernel)(Parameters...)) : name(name), kernel(reinterpret_cast<void (*)()>(kernel)) {
        call = [](void (*erased)()) {
            using Kernel = void (*)(Parameters...);
            callWithArguments(reinterpret_cast<Kernel>(erased), std::index_sequence_for<Parameters...>());
        };
        latest = this;
    }
};

}  // namespace hw

// The linker starts the program here in place of `main`. The argument names the kernel.
extern "C" [[gnu::weak]] int __wrap_main(int, char** words) {
    for (hw::Export* each = hw::Export::latest; each; each = each->earlier) {
        if (__builtin_strcmp(each->name, words[1]) == 0) return each->call(each->kernel), 0;
    }
    return 1;
}
