// The tiling key, which chooses among an operator's variants, and the cores of each.
#pragma once

#include <cstdint>

inline constexpr uint64_t hw_key = 0;  // a part of TILING_KEY_VAR, by which the build finds its uses

namespace hw {

template <typename... Keys>
constexpr bool isAnyKey(uint64_t key, Keys... keys) {
    return ((key == static_cast<uint64_t>(keys)) || ...);
}

}  // namespace hw

#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(...) (hw::isAnyKey(TILING_KEY_VAR, __VA_ARGS__))

enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2
};

#define KERNEL_TASK_TYPE_DEFAULT(type) KERNEL_TASK_TYPE_DEFAULT(type)
#define KERNEL_TASK_TYPE(key, type) KERNEL_TASK_TYPE(key, type)
#define ENABLE_DETERMINISTIC()  // it only tells the framework
