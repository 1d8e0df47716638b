// Element-wise arithmetic and logic on tensors. In the formulas, `a` and `b` are the sources, `r` is the result and `m`
// is the mask.
#pragma once

#include "ascendc/vector/casts.h"

namespace AscendC::HwVector {

inline constexpr Reg::MaskMergeMode zeroing = Reg::MaskMergeMode::ZEROING;
template <DivAlgo algo>
inline constexpr Reg::DivSpecificMode dividing{zeroing, false, algo};
template <SqrtAlgo algo>
inline constexpr Reg::SqrtSpecificMode rooting{zeroing, false, algo};
template <ExpAlgo algo>
inline constexpr Reg::ExpSpecificMode raising{zeroing, algo};
template <LnAlgo algo>
inline constexpr Reg::LnSpecificMode logging{zeroing, algo};

template <typename Algo>
constexpr bool keepsSubnormals(Algo algo) {
    return algo != Algo::INTRINSIC && algo != Algo::PRECISION_1ULP_FTZ_TRUE;
}

template <typename T, DivAlgo algo, typename Register>
void reciprocal(Reg::MaskReg& mask, Register& result, Register& source) {
    Reg::Duplicate(result, T(1), mask);
    Reg::Div<T, &dividing<algo>>(result, result, source, mask);
}

template <typename T, bool precise, typename Register>
void reciprocalRoot(Reg::MaskReg& mask, Register& result, Register& source) {
    constexpr SqrtAlgo root = sizeof(T) == 2 ? SqrtAlgo::PRECISION_1ULP_FTZ_FALSE : SqrtAlgo::PRECISION_0ULP_FTZ_FALSE;
    constexpr DivAlgo over = sizeof(T) == 2 ? DivAlgo::PRECISION_1ULP_FTZ_FALSE : DivAlgo::PRECISION_0ULP_FTZ_FALSE;
    Reg::MaskReg negative;
    Reg::Compares<T, CMPMODE::LT>(negative, source, T(0), mask);
    Reg::Sqrt<T, &rooting<precise ? root : SqrtAlgo::INTRINSIC>>(source, source, mask);
    reciprocal<T, precise ? over : DivAlgo::INTRINSIC>(mask, result, source);
    if constexpr (!precise) Reg::Select(result, source, result, negative);
}

// result = result * factor + term
template <typename T, typename Register>
void scaleAndShift(Reg::MaskReg& mask, Register& result, Register& factor, Register& term) {
    if constexpr (sizeof(T) == 8) {
        Reg::Mul(result, factor, result, mask);
        Reg::Add(result, result, term, mask);
    } else {
        Reg::MulDstAdd(result, factor, term, mask);
    }
}

// result += first * second
template <typename T, typename U, typename Result, typename Source>
void addProduct(Reg::MaskReg& mask, Result& result, Source& first, Source& second) {
    if constexpr (std::is_same_v<T, U>) {
        Reg::MulAddDst(result, first, second, mask);
    } else {
        Result wideFirst, wideSecond;
        convert<T, U>(mask, wideFirst, first);
        convert<T, U>(mask, wideSecond, second);
        Reg::MulAddDst(result, wideFirst, wideSecond, mask);
    }
}

// Narrowing that rounds to nearest even. No instruction takes int16_t to int8_t.
template <typename T, typename U, typename Result, typename Source>
void narrow(Reg::MaskReg& mask, Result& result, Source& source) {
    if constexpr (std::is_same_v<U, int16_t> && std::is_same_v<T, int8_t>) {
        Reg::RegTensor<half> between;
        convert<half, U, RoundMode::CAST_RINT>(mask, between, source);
        convert<T, half, RoundMode::CAST_RINT>(mask, result, between);
    } else {
        constexpr bool exact = std::is_integral_v<T> && std::is_integral_v<U>;
        convert<T, U, exact ? RoundMode::CAST_NONE : RoundMode::CAST_RINT>(mask, result, source);
    }
}

}  // namespace AscendC::HwVector

namespace AscendC {

#define HW_CONFIG(Kind, KIND) , const Kind##Config& config = DEFAULT_##KIND##_CONFIG
#define HW_SPREAD(...) __VA_ARGS__

// `tail` holds further template parameters.
#define HW_UNARY(Name, tail, ...)                                                                             \
    template <typename T HW_SPREAD tail>                                                                      \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {                          \
        using namespace HwVector;                                                                             \
        elementwise(                                                                                          \
            #Name, Count(count), [](auto& m, auto& r, auto& a) { __VA_ARGS__; }, operand(dst), operand(src)); \
    }                                                                                                         \
    template <typename T, bool isSetMask = true HW_SPREAD tail>                                               \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, HwVector::Mask mask, uint8_t repeatTime,  \
              const UnaryRepeatParams& repeatParams) {                                                        \
        using namespace HwVector;                                                                             \
        elementwise(                                                                                          \
            #Name, HW_REPEATS(Lane<T>), [](auto& m, auto& r, auto& a) { __VA_ARGS__; }, HW_STRIDED(dst),      \
            HW_STRIDED(src));                                                                                 \
    }

// The sources are of type `Source`, which `head` may declare.
#define HW_BINARY_COUNT(Name, way, head, Source, ...)                                                                  \
    template <typename T HW_SPREAD head>                                                                               \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,             \
              int32_t count) {                                                                                         \
        using namespace HwVector;                                                                                      \
        elementwise<Way::way>(                                                                                         \
            #Name, Count(count), [](auto& m, auto& r, auto& a, auto& b) { __VA_ARGS__; }, operand(dst), operand(src0), \
            operand(src1));                                                                                            \
    }
#define HW_BINARY_FORMS(Name, way, head, tail, Source, ...)                                                           \
    HW_BINARY_COUNT(Name, way, (HW_SPREAD head HW_SPREAD tail), Source, __VA_ARGS__)                                  \
    template <typename T HW_SPREAD head, bool isSetMask = true HW_SPREAD tail>                                        \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,            \
              HwVector::Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {                      \
        using namespace HwVector;                                                                                     \
        elementwise<Way::way>(                                                                                        \
            #Name, HW_REPEATS(Wider<Lane<T>, Lane<Source>>), [](auto& m, auto& r, auto& a, auto& b) { __VA_ARGS__; }, \
            HW_STRIDED(dst), HW_STRIDED(src0), HW_STRIDED(src1));                                                     \
    }
#define HW_BINARY(Name, way, ...) HW_BINARY_FORMS(Name, way, (), (), T, __VA_ARGS__)
#define HW_MIXED(Name, way, ...) HW_BINARY_FORMS(Name, way, (, typename U), (), U, __VA_ARGS__)

HW_UNARY(Abs, (), Reg::Abs(r, a, m))
HW_UNARY(Neg, (), Reg::Neg(r, a, m))
HW_UNARY(Not, (), Reg::Not(r, a, m))
HW_UNARY(Relu, (), Reg::Relu(r, a, m))
HW_UNARY(Exp, (HW_CONFIG(Exp, EXP)), Reg::Exp<Lane<T>, &raising<config.algo>>(r, a, m))
HW_UNARY(Ln, (HW_CONFIG(Ln, LN)), Reg::Ln<Lane<T>, &logging<config.algo>>(r, a, m))
HW_UNARY(Sqrt, (HW_CONFIG(Sqrt, SQRT)), Reg::Sqrt<Lane<T>, &rooting<config.algo>>(r, a, m))
HW_UNARY(Rsqrt, (HW_CONFIG(Rsqrt, RSQRT)), reciprocalRoot<Lane<T>, keepsSubnormals(config.algo)>(m, r, a))
HW_UNARY(Reciprocal, (HW_CONFIG(Reciprocal, RECIPROCAL)),
         reciprocal<Lane<T>, keepsSubnormals(config.algo) ? DivAlgo::PRECISION_1ULP_FTZ_FALSE : DivAlgo::INTRINSIC>(m,
                                                                                                                    r,
                                                                                                                    a))

HW_BINARY(Add, ORDERED, Reg::Add(r, a, b, m))
HW_BINARY(Sub, ORDERED, Reg::Sub(r, a, b, m))
HW_BINARY(Mul, ORDERED, Reg::Mul(r, a, b, m))
HW_BINARY(Max, ORDERED, Reg::Max(r, a, b, m))
HW_BINARY(Min, ORDERED, Reg::Min(r, a, b, m))
HW_BINARY(And, ORDERED, Reg::And(r, a, b, m))
HW_BINARY(Or, ORDERED, Reg::Or(r, a, b, m))
HW_BINARY_FORMS(Div, ORDERED, (), (HW_CONFIG(Div, DIV)), T, Reg::Div<Lane<T>, &dividing<config.algo>>(r, a, b, m))
HW_BINARY_COUNT(Prelu, ORDERED, (), T, Reg::Prelu(r, a, b, m))

#define HW_RELU(held, Type) Reg::Maxs(held, held, Lane<Type>(0), m)
HW_BINARY(AddRelu, ORDERED, Reg::Add(r, a, b, m), HW_RELU(r, T))
HW_BINARY(SubRelu, ORDERED, Reg::Sub(r, a, b, m), HW_RELU(r, T))
HW_BINARY(FusedMulAdd, UPDATES, scaleAndShift<Lane<T>>(m, r, a, b))
HW_BINARY(MulAddRelu, UPDATES, scaleAndShift<Lane<T>>(m, r, a, b), HW_RELU(r, T))
HW_BINARY(FusedMulAddRelu, UPDATES, scaleAndShift<Lane<T>>(m, r, a, b), HW_RELU(r, T))
HW_MIXED(MulAddDst, UPDATES, addProduct<Lane<T>, Lane<U>>(m, r, a, b))
HW_MIXED(MulCast, ORDERED, Reg::Mul(a, a, b, m), narrow<Lane<T>, Lane<U>>(m, r, a))
HW_MIXED(AddReluCast, ORDERED, Reg::Add(a, a, b, m), HW_RELU(a, U), narrow<Lane<T>, Lane<U>>(m, r, a))
HW_MIXED(SubReluCast, ORDERED, Reg::Sub(a, a, b, m), HW_RELU(a, U), narrow<Lane<T>, Lane<U>>(m, r, a))
HW_BINARY_COUNT(AbsSub, ORDERED, (), T, Reg::AbsSub(r, a, b, m))
HW_BINARY_COUNT(FusedAbsSub, ORDERED, (), T, Reg::AbsSub(r, a, b, m))
HW_BINARY_COUNT(ExpSub, ORDERED, (, typename U), U, Reg::ExpSub(r, a, b, m))
HW_BINARY_COUNT(FusedExpSub, ORDERED, (, typename U), U, Reg::ExpSub(r, a, b, m))
HW_MIXED(AddDeqRelu, ORDERED, Reg::Add(a, a, b, m), dequantise<true>(m, r, a))

#undef HW_RELU
#undef HW_MIXED
#undef HW_BINARY
#undef HW_BINARY_FORMS
#undef HW_BINARY_COUNT
#undef HW_UNARY
#undef HW_SPREAD
#undef HW_CONFIG

template <typename T, typename U, typename = std::enable_if_t<hw::isComplex<U>>>
void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, int32_t count) {
    using namespace HwVector;
    elementwise(
        "Abs", Count(count), [](auto& m, auto& r, auto& a) { Reg::Abs(r, a, m); }, operand(dst), operand(src));
}

// The older spelling, whose only template parameter is isSetMask.
template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                HwVector::Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
    AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, repeatParams);
}

// The low and the high halves of each product.
template <typename T>
void Mull(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
          const LocalTensor<T>& src1, uint32_t count) {
    using namespace HwVector;
    const Count cover(count);
    VectorFunction function("Mull");
    Sweep<Count, Lane<T>> sweep(cover);
    Reg::RegTensor<Lane<T>> first, second, low, high;
    sweep.each([&] {
        sweep.load(first, operand(src0));
        sweep.load(second, operand(src1));
        Reg::Mull(low, high, first, second, sweep.mask);
        sweep.store(operand(dst0), low);
        sweep.store(operand(dst1), high);
    });
}

}  // namespace AscendC
