// Comparisons, which give one bit for each element, and the compare mask.
#pragma once

#include "ascendc/vector/scalar_forms.h"

namespace AscendC::HwVector {

// The chip has no such register: the scalar unit keeps it.
struct CompareMask {
    uint64_t low, high;
};

// A source that may be a whole tensor, its first element, or a number.
template <typename T>
struct Source {
    Operand<T> tensor{};
    bool isScalar = true;
    T number{};

    Source(Operand<T> tensor, bool isScalar = false) : tensor(tensor), isScalar(isScalar) {}
    template <typename Given>
    Source(const Given& given, bool wantsScalar, uint32_t blockStride, uint32_t repeatStride) {
        if constexpr (isTensor<Given>) {
            tensor = operand(given, blockStride, repeatStride), isScalar = wantsScalar;
        } else {
            number = static_cast<T>(given);
        }
    }

    bool isNumber() const { return !tensor.address; }

    template <typename Register>
    void beforeLoop(Register& held) const {
        if (isScalar) isNumber() ? Reg::Duplicate(held, number) : broadcast(held, tensor.address);
    }

    template <typename Loop, typename Register>
    void inLoop(Loop& sweep, Register& held) const {
        if (!isScalar) sweep.load(held, tensor);
    }
};

template <typename T, typename Register, typename Second>
void compareBy(CMPMODE mode, Reg::MaskReg& result, Register& first, Second& second, Reg::MaskReg& mask) {
#define HW_MODE(MODE)                                                           \
    case CMPMODE::MODE:                                                         \
        if constexpr (std::is_same_v<Second, Register>)                         \
            return Reg::Compare<T, CMPMODE::MODE>(result, first, second, mask); \
        else                                                                    \
            return Reg::Compares<T, CMPMODE::MODE>(result, first, second, mask);
    switch (mode) {
        HW_MODE(LT)
        HW_MODE(GT)
        HW_MODE(EQ)
        HW_MODE(LE)
        HW_MODE(GE)
        HW_MODE(NE)
    }
#undef HW_MODE
    fail("invalid-argument", "there is no CMPMODE numbered {}", mode);
}

// Every pass writes the bits of a whole register, with zeros for the lanes that it leaves out.
template <typename Cover, typename T>
void compare(const char* name, const Cover& cover, CMPMODE mode, void* target, Source<T> first, Source<T> second) {
    static_assert(!std::is_same_v<T, double>, "comparing tensors of double is not modelled");
    using Loop = Sweep<Cover, T>;
    auto* bits = static_cast<Unsigned<256 / Loop::lanes>*>(target);
    VectorFunction function(name);
    Loop sweep(cover);
    typename Loop::template Register<T> left, right;
    Reg::MaskReg holds;
    Reg::UnalignRegForStore pending;
    first.beforeLoop(left);
    if (!second.isNumber()) second.beforeLoop(right);
    sweep.each([&] {
        first.inLoop(sweep, left);
        second.inLoop(sweep, right);
        if (second.isNumber()) {
            compareBy<T>(mode, holds, left, second.number, sweep.mask);
        } else {
            compareBy<T>(mode, holds, left, right, sweep.mask);
        }
        afterEarlierLoads();
        if constexpr (sizeof(T) == 1) {
            Reg::StoreAlign(bits + 32 * sweep.pass, holds);
        } else {
            Reg::StoreUnAlign(bits, holds, pending);
        }
    });
    if (sizeof(T) > 1 && bits != target) Reg::StoreUnAlignPost(bits, pending, 0);
}

template <const BinaryConfig& config, typename First, typename Second>
using TensorOf = std::conditional_t<scalarIndex<config, First, Second>() == 0, Second, First>;

template <const BinaryConfig& config, typename Cover, typename First, typename Second>
void compareWithScalar(const char* name, const Cover& cover, CMPMODE mode, void* target, const First& first,
                       const Second& second, const UnaryRepeatParams& strides) {
    using T = typename TensorOf<config, First, Second>::PrimType;
    constexpr int scalar = scalarIndex<config, First, Second>();
    compare(name, cover, mode, target, Source<T>(first, scalar == 0, strides.srcBlkStride, strides.srcRepStride),
            Source<T>(second, scalar == 1, strides.srcBlkStride, strides.srcRepStride));
}

}  // namespace AscendC::HwVector

namespace AscendC {

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             uint32_t count) {
    using namespace HwVector;
    compare<Count, Lane<T>>("Compare", count, cmpMode, start(dst), operand(src0), operand(src1));
}

template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             HwVector::Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
    using namespace HwVector;
    static_assert(sizeof(Lane<T>) < 8, "only the count form of Compare takes 64-bit elements");
    compare<Repeats, Lane<T>>("Compare", HW_REPEATS(Lane<T>), cmpMode, start(dst), HW_STRIDED(src0), HW_STRIDED(src1));
}

// One repeat, into the compare mask.
template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode, HwVector::Mask mask,
             const BinaryRepeatParams& repeatParams) {
    using namespace HwVector;
    static_assert(sizeof(Lane<T>) == 2 || sizeof(Lane<T>) == 4, "the compare mask is for elements of 16 or 32 bits");
    Repeats once = repeats<Lane<T>>(mask, isSetMask, 1);
    if (once.counts()) once.kind = Repeats::LEADING;
    uint64_t* bits = reserved<uint64_t>(Reserved::COMPARISON);
    handOver(PIPE_S, PIPE_V);
    compare<Repeats, Lane<T>>("Compare", once, cmpMode, bits, HW_STRIDED(src0), HW_STRIDED(src1));
    handOver(PIPE_V, PIPE_S);
    own<CompareMask>() = {bits[0], sizeof(Lane<T>) == 2 ? bits[1] : 0};
}

#define HW_COMPARES(Name)                                                                                             \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,                      \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename U, typename First, typename Second>        \
    void Name(const LocalTensor<U>& dst, const First& src0, const Second& src1, CMPMODE cmpMode, uint32_t count) {    \
        using namespace HwVector;                                                                                     \
        compareWithScalar<config>(#Name, Count(count), cmpMode, start(dst), src0, src1, {});                          \
    }                                                                                                                 \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,                      \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename U, typename First, typename Second>        \
    void Name(const LocalTensor<U>& dst, const First& src0, const Second& src1, CMPMODE cmpMode, HwVector::Mask mask, \
              uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {                                            \
        using namespace HwVector;                                                                                     \
        using T = typename TensorOf<config, First, Second>::PrimType;                                                 \
        static_assert(sizeof(T) < 8, "only the count form of " #Name " takes 64-bit elements");                       \
        compareWithScalar<config>(#Name, HW_REPEATS(T), cmpMode, start(dst), src0, src1, repeatParams);               \
    }

HW_COMPARES(Compares)
HW_COMPARES(CompareScalar)
#undef HW_COMPARES

#define HW_OPERATOR(symbol, MODE)                                                                                   \
    template <typename T>                                                                                           \
    auto operator symbol(const LocalTensor<T>& left, const LocalTensor<T>& right) {                                 \
        return hw::Formula{[left, right](auto& dst) { Compare(dst, left, right, CMPMODE::MODE, left.GetSize()); }}; \
    }

HW_OPERATOR(<, LT)
HW_OPERATOR(>, GT)
HW_OPERATOR(==, EQ)
HW_OPERATOR(<=, LE)
HW_OPERATOR(>=, GE)
HW_OPERATOR(!=, NE)
#undef HW_OPERATOR

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst) {
    using namespace HwVector;
    uint64_t* words = reinterpret_cast<uint64_t*>(start(dst));
    PipeBarrier<PIPE_ALL>();
    words[0] = own<CompareMask>().low, words[1] = hw::own<CompareMask>().high;
    PipeBarrier<PIPE_ALL>();
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src) {
    using namespace HwVector;
    const uint64_t* words = reinterpret_cast<uint64_t*>(start(src));
    PipeBarrier<PIPE_ALL>();
    own<CompareMask>() = {words[0], words[1]};
    PipeBarrier<PIPE_ALL>();
}

}  // namespace AscendC
