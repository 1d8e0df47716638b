// Reading an operator's tiling data. operations/operators.py is the other end.
#pragma once

#include "hwmodel/device.h"

namespace hw {

// A struct of host code marks where its last field ends, so the padding after that may be left out.
template <typename T, typename = void>
inline constexpr size_t tilingBytes = sizeof(T);
template <typename T>
inline constexpr size_t tilingBytes<T, std::void_t<decltype(T::hw_end)>> = __builtin_offsetof(T, hw_end);

template <typename T>
const T* checkedTiling(const void* source, const char* name) {
    if (tilingBytes<T>) send("check_tiling", source, name, tilingBytes<T>);
    return static_cast<const T*>(source);
}

// The bytes of a T, on which no constructor has run.
template <typename T>
struct TilingCopy {
    alignas(T) char bytes[sizeof(T)] = {};

    TilingCopy(const void* source, const char* name, bool isStaged) {
        if (!tilingBytes<T>) return;
        send("read_tiling", checkedTiling<T>(source, name), tilingBytes<T>, isStaged);
        await(bytes, tilingBytes<T>);
    }
    T& operator*() { return *reinterpret_cast<T*>(bytes); }
};

}  // namespace hw

#define HW_GET_TILING(Struct, name, variable, source)                \
    hw::TilingCopy<Struct> hw_tiling_##variable(source, name, true); \
    auto& variable = *hw_tiling_##variable;
#define HW_COPY_TILING(Struct, name, variable, source)                \
    hw::TilingCopy<Struct> hw_tiling_##variable(source, name, false); \
    const auto* variable = &*hw_tiling_##variable;

#define GET_TILING_DATA(variable, tiling) HW_GET_TILING(HW_TILING_STRUCT, "the tiling struct", variable, tiling)
#define GET_TILING_DATA_WITH_STRUCT(Struct, variable, tiling) HW_GET_TILING(Struct, #Struct, variable, tiling)
#define GET_TILING_DATA_MEMBER(Struct, member, variable, tiling)                      \
    HW_GET_TILING(decltype(static_cast<Struct*>(nullptr)->member), #member, variable, \
                  (const char*)(tiling) + __builtin_offsetof(Struct, member))

#define __tiling_data_ptr__ const
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, variable, tiling) \
    const Struct* variable = hw::checkedTiling<Struct>(tiling, #Struct);
#define COPY_TILING_WITH_STRUCT(Struct, source, variable) HW_COPY_TILING(Struct, #Struct, variable, source)
#define COPY_TILING_WITH_ARRAY(Element, count, source, variable) \
    HW_COPY_TILING(Element[count], "the array", variable, source)

#define REGISTER_TILING_DEFAULT(...) REGISTER_TILING_DEFAULT(__VA_ARGS__)
#define REGISTER_TILING_FOR_TILINGKEY(...) REGISTER_TILING_FOR_TILINGKEY(__VA_ARGS__)
#define REGISTER_NONE_TILING
