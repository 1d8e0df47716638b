// Lane-wise arithmetic, logic and comparison.
#pragma once

#include "ascendc/reg/complex_arithmetic.h"

namespace hw::reg {

// `arithmetic` names a definition in isa/arithmetic.py.
template <MaskMergeMode mode, typename U, typename... Sources>
void compute(const char* op, const char* arithmetic, U& result, const MaskReg& mask, const Sources&... sources) {
    send("compute_lanes", op, arithmetic, mode == MaskMergeMode::MERGING, result, mask, sources...);
}

template <MaskMergeMode mode, typename U, typename Scalar, typename... Sources>
void computeWithScalar(const char* op, const char* arithmetic, U& result, const MaskReg& mask, Scalar scalar,
                       const Sources&... sources) {
    requireZeroing<mode>();
    send("compute_with_scalar", op, arithmetic, static_cast<Element<U>>(scalar), result, mask, sources...);
}

template <MaskMergeMode mode, typename U, typename Method>
void computeComplex(Method method, U& result, const MaskReg& mask, const U& first, const U& second) {
    if constexpr (mode == MaskMergeMode::MERGING) {
        U zeroed;
        computeComplex<MaskMergeMode::ZEROING>(method, zeroed, mask, first, second);
        Move(result, zeroed, mask);
    } else {
        const OnParts<U> on(mask);
        const auto a = partsOf(first), b = partsOf(second);
        on.put(result, (on.*method)(a, b));
    }
}

// An operation with a choice of precision takes a MaskMergeMode, or a pointer to its own kind of mode.
template <typename Specific, auto mode>
constexpr Specific specific() {
    Specific chosen;
    if constexpr (std::is_pointer_v<decltype(mode)>) {
        requireZeroing<mode->mrgMode>();
        chosen.algo = static_cast<decltype(chosen.algo)>(mode->algo);
        if constexpr (std::is_same_v<decltype(mode), const Specific*>) chosen = *mode;
    } else {
        requireZeroing<mode>();
    }
    return chosen;
}

template <typename Specific, auto mode>
inline constexpr bool keepsDenormals = specific<Specific, mode>().algo ==
                                       decltype(Specific::algo)::PRECISION_1ULP_FTZ_FALSE;

inline constexpr const char* relationNames[] = {"less", "greater", "equal", "less_equal", "greater_equal", "not_equal"};

}  // namespace hw::reg

namespace AscendC::Reg {

#define HW_MODES template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U>
#define HW_PRECISIONS template <typename T = DefaultType, auto mode = MaskMergeMode::ZEROING, typename U>
#define HW_SCALAR_MODES \
    template <typename T = DefaultType, typename U, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>

#define HW_UNARY(Name, arithmetic)                                        \
    HW_MODES void Name(U& dstReg, const U& srcReg, const MaskReg& mask) { \
        hw::reg::requireZeroing<mode>();                                  \
        hw::reg::compute<mode>(#Name, #arithmetic, dstReg, mask, srcReg); \
    }
HW_UNARY(Abs, ABS)
HW_UNARY(Neg, NEG)
HW_UNARY(Relu, RELU)
HW_UNARY(Not, NOT)

template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S,
          typename V, typename = std::enable_if_t<hw::isComplex<typename V::ActualT>>>
void Abs(S& dstReg, const V& srcReg, const MaskReg& mask) {
    hw::reg::requireZeroing<mode>();
    const hw::reg::OnParts<V> on(mask);
    dstReg = on.abs(hw::reg::partsOf(srcReg));
}

// The operands follow `merges`.
#define HW_BINARY(Name, arithmetic, merges, ...)                                             \
    HW_MODES void Name(U& dstReg, const U& srcReg0, const U& srcReg1, const MaskReg& mask) { \
        if constexpr (!merges) hw::reg::requireZeroing<mode>();                              \
        hw::reg::compute<mode>(#Name, #arithmetic, dstReg, mask, __VA_ARGS__);               \
    }
HW_BINARY(Max, MAX, true, srcReg0, srcReg1)
HW_BINARY(Min, MIN, true, srcReg0, srcReg1)
HW_BINARY(And, AND, false, srcReg0, srcReg1)
HW_BINARY(Or, OR, false, srcReg0, srcReg1)
HW_BINARY(Xor, XOR, false, srcReg0, srcReg1)
HW_BINARY(Prelu, PRELU, false, srcReg0, srcReg1)
HW_BINARY(AbsSub, ABS_SUB, false, srcReg0, srcReg1)
HW_BINARY(MulAddDst, MUL_ADD_DST, false, dstReg, srcReg0, srcReg1)
HW_BINARY(MulDstAdd, MUL_DST_ADD, false, dstReg, srcReg0, srcReg1)

#define HW_ALSO_COMPLEX(Name, arithmetic, merges, method)                                                \
    HW_MODES void Name(U& dstReg, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {             \
        if constexpr (!merges) hw::reg::requireZeroing<mode>();                                          \
        if constexpr (hw::isComplex<typename U::ActualT>) {                                              \
            hw::reg::computeComplex<mode>(&hw::reg::OnParts<U>::method, dstReg, mask, srcReg0, srcReg1); \
        } else {                                                                                         \
            hw::reg::compute<mode>(#Name, #arithmetic, dstReg, mask, srcReg0, srcReg1);                  \
        }                                                                                                \
    }
HW_ALSO_COMPLEX(Add, ADD, true, add)
HW_ALSO_COMPLEX(Sub, SUB, false, sub)
HW_ALSO_COMPLEX(Mul, MUL, false, mul)

#define HW_WITH_SCALAR(Name, arithmetic, ...)                                                         \
    HW_SCALAR_MODES void Name(S& dstReg, const S& srcReg, U scalarValue, const MaskReg& mask) {       \
        hw::reg::computeWithScalar<mode>(#Name, #arithmetic, dstReg, mask, scalarValue, __VA_ARGS__); \
    }
HW_WITH_SCALAR(Maxs, MAX, srcReg)
HW_WITH_SCALAR(Mins, MIN, srcReg)
HW_WITH_SCALAR(LeakyRelu, PRELU, srcReg)
HW_WITH_SCALAR(Axpy, AXPY, dstReg, srcReg)

#define HW_COMPLEX_WITH_SCALAR(Name, arithmetic, Binary)                                             \
    HW_SCALAR_MODES void Name(S& dstReg, const S& srcReg, U scalarValue, const MaskReg& mask) {      \
        if constexpr (hw::isComplex<typename S::ActualT>) {                                          \
            S filled;                                                                                \
            Duplicate(filled, scalarValue);                                                          \
            Binary<T, mode>(dstReg, srcReg, filled, mask);                                           \
        } else {                                                                                     \
            hw::reg::computeWithScalar<mode>(#Name, #arithmetic, dstReg, mask, scalarValue, srcReg); \
        }                                                                                            \
    }
HW_COMPLEX_WITH_SCALAR(Adds, ADD, Add)
HW_COMPLEX_WITH_SCALAR(Muls, MUL_BY_SCALAR, Mul)

#define HW_SHIFT(Name, arithmetic)                                                                                     \
    template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,         \
              typename S, typename V>                                                                                  \
    void Name(S& dstReg, const S& srcReg0, const V& srcReg1, const MaskReg& mask) {                                    \
        static_assert(sizeof(typename S::ActualT) == sizeof(typename V::ActualT) && S::REG_NUM == V::REG_NUM,          \
                      #Name " takes counts as wide as its elements");                                                  \
        hw::reg::requireZeroing<mode>();                                                                               \
        hw::reg::compute<mode>(#Name, #arithmetic, dstReg, mask, srcReg0, reinterpret_cast<const S&>(srcReg1));        \
    }                                                                                                                  \
    HW_SCALAR_MODES void Name##s(S& dstReg, const S& srcReg, U scalarValue, const MaskReg& mask) {                     \
        constexpr int64_t width = 8 * sizeof(typename S::ActualT);                                                     \
        const int64_t count = scalarValue;                                                                             \
        if (count < 0) hw::send("refuse_in_function", #Name "s cannot shift by a negative count");                     \
        hw::reg::computeWithScalar<mode>(#Name "s", #arithmetic, dstReg, mask, count < width ? count : width, srcReg); \
    }
HW_SHIFT(ShiftLeft, SHIFT_LEFT)
HW_SHIFT(ShiftRight, SHIFT_RIGHT)

// `sequence` names a definition in isa/vector/sequences.py.
#define HW_TRANSCENDENTAL(Name, arithmetic, sequence)                                           \
    HW_PRECISIONS void Name(U& dstReg, const U& srcReg, const MaskReg& mask) {                  \
        if constexpr (hw::reg::keepsDenormals<Name##SpecificMode, mode>) {                      \
            hw::send("compute_sequence", #Name, #sequence, dstReg, mask, srcReg);               \
        } else {                                                                                \
            hw::reg::compute<MaskMergeMode::ZEROING>(#Name, #arithmetic, dstReg, mask, srcReg); \
        }                                                                                       \
    }
HW_TRANSCENDENTAL(Exp, EXP, DENORMAL_EXP)
HW_TRANSCENDENTAL(Ln, LOG, DENORMAL_LOG)
HW_TRANSCENDENTAL(Log, LOG, DENORMAL_LOG)

#define HW_LOGARITHM(base)                                                                                          \
    HW_PRECISIONS void Log##base(U& dstReg, const U& srcReg, const MaskReg& mask) {                                 \
        hw::send("compute_logarithm", base, hw::reg::keepsDenormals<Log##base##SpecificMode, mode>, dstReg, srcReg, \
                 mask);                                                                                             \
    }
HW_LOGARITHM(2)
HW_LOGARITHM(10)

HW_PRECISIONS void Sqrt(U& dstReg, const U& srcReg, const MaskReg& mask) {
    constexpr SqrtSpecificMode how = hw::reg::specific<SqrtSpecificMode, mode>();
    if constexpr (how.precisionMode || how.algo == SqrtAlgo::PRECISION_0ULP_FTZ_FALSE) {
        hw::send("compute_sequence", "Sqrt", "ROUNDED_SQRT", dstReg, mask, srcReg);
    } else if constexpr (how.algo == SqrtAlgo::PRECISION_1ULP_FTZ_FALSE) {
        hw::send("compute_sequence", "Sqrt", "DENORMAL_SQRT", dstReg, mask, srcReg);
    } else {
        hw::reg::compute<MaskMergeMode::ZEROING>("Sqrt", "SQRT", dstReg, mask, srcReg);
    }
}

HW_PRECISIONS void Div(U& dstReg, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {
    constexpr DivSpecificMode how = hw::reg::specific<DivSpecificMode, mode>();
    constexpr const char* sequence = sizeof(typename U::ActualT) == 8                ? "LONG_DIV"
                                     : how.algo == DivAlgo::PRECISION_0ULP_FTZ_FALSE ? "ROUNDED_DENORMAL_DIV"
                                     : how.precisionMode || how.algo == DivAlgo::PRECISION_0ULP_FTZ_TRUE ? "ROUNDED_DIV"
                                     : how.algo == DivAlgo::PRECISION_1ULP_FTZ_FALSE ? "DENORMAL_DIV"
                                                                                     : "";
    if constexpr (hw::isComplex<typename U::ActualT>) {
        hw::reg::computeComplex<MaskMergeMode::ZEROING>(&hw::reg::OnParts<U>::div, dstReg, mask, srcReg0, srcReg1);
    } else if constexpr (sizeof(hw::reg::Bits<U>) == 8) {  // the sequence works on a pair
        using hw::reg::as;
        RegTensor<typename U::ActualT, RegTraitNumTwo> first, second, quotient;
        RegTensor<uint32_t> zeros;
        MaskReg packed;
        Pack(packed, mask);
        Duplicate(zeros, 0);
        DeInterleave(as<uint32_t>(first, 0), as<uint32_t>(first, 1), as<uint32_t>(srcReg0), zeros);
        DeInterleave(as<uint32_t>(second, 0), as<uint32_t>(second, 1), as<uint32_t>(srcReg1), zeros);
        Div(quotient, first, second, packed);
        Interleave(as<uint32_t>(dstReg), zeros, as<uint32_t>(quotient, 0), as<uint32_t>(quotient, 1));
    } else if constexpr (*sequence != 0) {
        hw::send("compute_sequence", "Div", sequence, dstReg, mask, srcReg0, srcReg1);
    } else {
        hw::reg::compute<MaskMergeMode::ZEROING>("Div", "DIV", dstReg, mask, srcReg0, srcReg1);
    }
}

template <typename T = DefaultType, typename U>
void Mull(U& dstReg0, U& dstReg1, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {
    hw::send("multiply_long", dstReg0, dstReg1, srcReg0, srcReg1, mask);
}

#define HW_CARRY(Name, subtract)                                                                          \
    template <typename T = DefaultType, typename U>                                                       \
    void Name(MaskReg& carry, U& dstReg, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {       \
        hw::send("add_with_carry", #Name, subtract, carry, dstReg, srcReg0, srcReg1, mask);               \
    }                                                                                                     \
    template <typename T = DefaultType, typename U>                                                       \
    void Name##C(MaskReg& carry, U& dstReg, const U& srcReg0, const U& srcReg1, const MaskReg& carrySrc,  \
                 const MaskReg& mask) {                                                                   \
        hw::send("add_with_carry", #Name "C", subtract, carry, dstReg, srcReg0, srcReg1, carrySrc, mask); \
    }
HW_CARRY(Add, false)
HW_CARRY(Sub, true)

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U>
void Compare(MaskReg& dst, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {
    hw::send("compare_lanes", hw::reg::relationNames[static_cast<int>(mode)], dst, srcReg0, srcReg1, mask);
}

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U, typename S>
void Compares(MaskReg& dst, const U& srcReg, S scalarValue, const MaskReg& mask) {
    hw::send("compare_with_scalar", hw::reg::relationNames[static_cast<int>(mode)], dst, srcReg,
             static_cast<typename U::ActualT>(scalarValue), mask);
}

template <typename T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, typename U, typename S>
void Arange(S& dstReg, U scalarValue) {
    if constexpr (hw::reg::isPair<S>) {
        Arange<int32_t, order>(hw::reg::as<int32_t>(dstReg, 0), 0);
        Duplicate(hw::reg::as<int32_t>(dstReg, 1), 0);
        Adds(dstReg, dstReg, scalarValue, CreateMask<uint32_t>());
    } else {
        hw::send("count_up", dstReg, static_cast<typename S::ActualT>(scalarValue),
                 order == IndexOrder::DECREASE_ORDER);
    }
}

#undef HW_CARRY
#undef HW_LOGARITHM
#undef HW_TRANSCENDENTAL
#undef HW_SHIFT
#undef HW_COMPLEX_WITH_SCALAR
#undef HW_WITH_SCALAR
#undef HW_ALSO_COMPLEX
#undef HW_BINARY
#undef HW_UNARY
#undef HW_SCALAR_MODES
#undef HW_PRECISIONS
#undef HW_MODES

}  // namespace AscendC::Reg
