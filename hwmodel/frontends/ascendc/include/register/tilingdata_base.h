// How host code declares tiling data. Each field is aligned to its size, and each struct and its end to 8 bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#define BEGIN_TILING_DATA_DEF(Name) \
    HW_HOST_STRUCT(Name)            \
    struct alignas(8) Name {
#define TILING_DATA_FIELD_DEF(Type, name) Type name{};
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name) Type name[count]{};
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) alignas(8) Type name{};
#define END_TILING_DATA_DEF \
    char hw_end[0];         \
    }                       \
    ;
#define REGISTER_TILING_DATA_CLASS(operatorType, Name) REGISTER_TILING_DATA_CLASS(operatorType, Name)
