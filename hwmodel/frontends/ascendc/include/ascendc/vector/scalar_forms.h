// Element-wise operations with a scalar. It may come first or second, as a number or as a tensor's first element.
#pragma once

#include "ascendc/vector/casts.h"

namespace AscendC::HwVector {

template <typename T>
inline constexpr bool isTensor = false;
template <typename T>
inline constexpr bool isTensor<LocalTensor<T>> = true;

// Which of two sources is the scalar.
template <const BinaryConfig& config, typename First, typename Second>
constexpr int scalarIndex() {
    static_assert(isTensor<First> || isTensor<Second>, "one of the two sources must be a LocalTensor");
    static_assert(config.scalarTensorIndex == 0 || config.scalarTensorIndex == 1, "scalarTensorIndex must be 0 or 1");
    return !isTensor<First> ? 0 : !isTensor<Second> ? 1 : config.scalarTensorIndex;
}

// `binary` works on two registers. `immediate` takes a number, unless it is nullptr: no instruction does.
template <const BinaryConfig& config, typename Cover, typename Binary, typename Immediate, typename T, typename First,
          typename Second>
void withScalar(const char* name, const Cover& cover, Binary binary, Immediate immediate, Operand<T> target,
                const First& first, const Second& second, const UnaryRepeatParams& strides) {
    constexpr bool leads = scalarIndex<config, First, Second>() == 0;
    auto run = [&](const auto& tensor, const auto& scalar) {
        const auto source = operand(tensor, strides.srcBlkStride, strides.srcRepStride);
        auto inOrder = [&](auto& m, auto& r, auto& a, auto& b) { binary(m, r, leads ? b : a, leads ? a : b); };
        if constexpr (isTensor<std::decay_t<decltype(scalar)>>) {
            elementwise(name, cover, inOrder, target, source, Element<T>{start(scalar)});
        } else {
            const T value = static_cast<T>(scalar);
            auto compute = [&](auto& m, auto& r, auto& a) {
                if constexpr (std::is_null_pointer_v<Immediate>) {
                    Reg::Duplicate(r, value, m), inOrder(m, r, a, r);
                } else {
                    immediate(r, a, value, m);
                }
            };
            elementwise(name, cover, compute, target, source);
        }
    };
    if constexpr (leads) {
        run(second, first);
    } else {
        run(first, second);
    }
}

// result += scalar * source
template <typename T, typename U, typename Result, typename Source>
void addScaled(Reg::MaskReg& mask, Result& result, Source& source, U scalar) {
    if constexpr (std::is_same_v<T, U> && !std::is_same_v<T, bfloat16_t>) {
        Reg::Axpy(result, source, scalar, mask);
    } else {
        Result product;
        if constexpr (std::is_same_v<T, U>) {
            Reg::Duplicate(product, scalar, mask);
            Reg::Mul(product, source, product, mask);
        } else {
            convert<T, U>(mask, product, source);
            Reg::Muls(product, product, static_cast<T>(scalar), mask);
        }
        Reg::Add(result, product, result, mask);
    }
}

}  // namespace AscendC::HwVector

namespace AscendC {

#define HW_CALL(Name) [](auto&... arguments) { Reg::Name(arguments...); }
#define HW_ON_REGISTERS(Name) [](auto& m, auto& r, auto& a, auto& b) { Reg::Name(r, a, b, m); }

#define HW_EITHER_SIDE(Name, binary, immediate)                                                                        \
    template <typename = BinaryDefaultType, bool isSetMask = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, \
              typename T, typename First, typename Second>                                                             \
    void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, int32_t count) {                       \
        using namespace HwVector;                                                                                      \
        withScalar<config>(#Name, Count(count), HW_ON_REGISTERS(binary), immediate, operand(dst), src0, src1, {});     \
    }                                                                                                                  \
    template <typename = BinaryDefaultType, bool isSetMask = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, \
              typename T, typename First, typename Second>                                                             \
    void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, HwVector::Mask mask,                   \
              uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {                                             \
        using namespace HwVector;                                                                                      \
        withScalar<config>(#Name, HW_REPEATS(Lane<T>), HW_ON_REGISTERS(binary), immediate, HW_STRIDED(dst), src0,      \
                           src1, repeatParams);                                                                        \
    }

HW_EITHER_SIDE(Adds, Add, HW_CALL(Adds))
HW_EITHER_SIDE(Muls, Mul, HW_CALL(Muls))
HW_EITHER_SIDE(Maxs, Max, HW_CALL(Maxs))
HW_EITHER_SIDE(Mins, Min, HW_CALL(Mins))
HW_EITHER_SIDE(Subs, Sub, nullptr)
HW_EITHER_SIDE(Divs, Div, nullptr)
HW_EITHER_SIDE(Ands, And, nullptr)
HW_EITHER_SIDE(Ors, Or, nullptr)

#define HW_NUMBER_SECOND(Name, way, Source, ...)                                                                      \
    template <typename T HW_TYPES_##Source, bool isSetMask = true>                                                    \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, PrimT<Source> scalarValue, int32_t count) {  \
        using namespace HwVector;                                                                                     \
        elementwise<Way::way>(                                                                                        \
            #Name, Count(count), [&](auto& m, auto& r, auto& a) { __VA_ARGS__; }, operand(dst), operand(src));        \
    }                                                                                                                 \
    template <typename T HW_TYPES_##Source, bool isSetMask = true>                                                    \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, PrimT<Source> scalarValue,                   \
              HwVector::Mask mask, uint8_t repeatTime, const UnaryRepeatParams& repeatParams, bool roundEn = false) { \
        if (roundEn) hw::fail("invalid-argument", #Name " has no roundEn on this chip");                              \
        using namespace HwVector;                                                                                     \
        elementwise<Way::way>(                                                                                        \
            #Name, HW_REPEATS(Lane<T>), [&](auto& m, auto& r, auto& a) { __VA_ARGS__; }, HW_STRIDED(dst),             \
            HW_STRIDED(src));                                                                                         \
    }
#define HW_TYPES_T
#define HW_TYPES_U , typename U

HW_NUMBER_SECOND(LeakyRelu, ORDERED, T, Reg::LeakyRelu(r, a, scalarValue, m))
HW_NUMBER_SECOND(ShiftLeft, ORDERED, T, Reg::ShiftLefts(r, a, int16_t(scalarValue), m))
HW_NUMBER_SECOND(ShiftRight, ORDERED, T, Reg::ShiftRights(r, a, int16_t(scalarValue), m))
HW_NUMBER_SECOND(Axpy, UPDATES, U, addScaled<Lane<T>>(m, r, a, scalarValue))

#define HW_SHIFT(Name)                                                                                            \
    template <typename T, typename U>                                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1, int32_t count) { \
        using namespace HwVector;                                                                                 \
        elementwise(#Name, Count(count), HW_ON_REGISTERS(Name), operand(dst), operand(src0), operand(src1));      \
    }

HW_SHIFT(ShiftLeft)
HW_SHIFT(ShiftRight)

// The scalar unit fetches a scalar that is in a tensor.
#define HW_MULS_CAST(Name)                                                                                             \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType,                                              \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename First, typename Second>         \
    void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, uint32_t count) {                      \
        using namespace HwVector;                                                                                      \
        auto run = [&](const auto& tensor, const auto& scalar) {                                                       \
            float factor;                                                                                              \
            if constexpr (isTensor<std::decay_t<decltype(scalar)>>)                                                    \
                factor = scalar.GetValue(0);                                                                           \
            else                                                                                                       \
                factor = scalar;                                                                                       \
            elementwise(                                                                                               \
                #Name, Count(count), [&](auto& m, auto& r, auto& a) { Reg::MulsCast(r, a, factor, m); }, operand(dst), \
                operand(tensor));                                                                                      \
        };                                                                                                             \
        if constexpr (scalarIndex<config, First, Second>() == 0)                                                       \
            run(src1, src0);                                                                                           \
        else                                                                                                           \
            run(src0, src1);                                                                                           \
    }

HW_MULS_CAST(MulsCast)
HW_MULS_CAST(FusedMulsCast)

#undef HW_MULS_CAST
#undef HW_SHIFT
#undef HW_TYPES_U
#undef HW_TYPES_T
#undef HW_NUMBER_SECOND
#undef HW_EITHER_SIDE
#undef HW_ON_REGISTERS
#undef HW_CALL

}  // namespace AscendC
