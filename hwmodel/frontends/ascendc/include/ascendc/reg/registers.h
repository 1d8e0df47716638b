// A register is a number, and the model holds its value.
#pragma once

#include <utility>

#include "ascendc/constants.h"
#include "ascendc/reg/complex.h"
#include "ascendc/reg/options.h"
#include "hwmodel/device.h"

namespace hw {

// It takes the lowest free number, so that every pass of a loop names the same registers.
template <bool isMask>
class Register {
public:
    static constexpr int numberBits = 12;

    Register() : number(take()) {
        if (inVectorFunction()) send("forget_register", isMask, number);
    }
    Register(const Register& other) : number(take()) {
        if (inVectorFunction()) send("share_register", isMask, number, other.number);
    }
    ~Register() { own<Taken>().words[number / 64] &= ~(uint64_t{1} << number % 64); }

    Register& operator=(const Register& other) {
        send("copy_register", isMask, number, other.number);
        return *this;
    }
    Register& operator=(Register&& other) {
        send("take_register", isMask, number, other.number);
        return *this;
    }

    // `high` is the second of a pair.
    int64_t word(const char* dtype, const Register* high = nullptr) const {
        return intern(dtype) << 32 | (number | (high ? high->number + 1 : 0) << numberBits) << 1 | isMask;
    }

private:
    struct Taken {
        uint64_t words[(1 << numberBits) / 64];
    };

    static int64_t take() {
        int64_t first = 0;
        for (uint64_t& word : own<Taken>().words) {
            if (~word) {
                const int bit = __builtin_ctzll(~word);
                word |= uint64_t{1} << bit;
                return first + bit;
            }
            first += 64;
        }
        fail("invalid-argument", "over {} registers are declared at once", first);
    }

    int64_t number;
};

template <size_t size>
using Unsigned =
    std::conditional_t<size == 1, uint8_t,
                       std::conditional_t<size == 2, uint16_t, std::conditional_t<size == 4, uint32_t, uint64_t>>>;

}  // namespace hw

namespace AscendC {

namespace Reg {

struct RegTrait {
    int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

// A pair has the low halves or real parts of its elements in reg[0], and the rest in reg[1].
template <typename T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
    using ActualT = T;
    static constexpr RegTrait trait = regTrait;
    static constexpr int REG_NUM = regTrait.REG_NUM;
    static_assert(REG_NUM == 1 || sizeof(T) == 8 || hw::isComplex<T>,
                  "RegTraitNumTwo is only for 64-bit and complex elements");

    hw::Register<false> reg[REG_NUM];

    RegTensor() = default;
    // The same bits as another type, which costs no instruction.
    template <typename U>
    explicit RegTensor(const RegTensor<U>& other) : reg{other.reg[0]} {}
};

struct MaskReg : hw::Register<true> {};

// The model knows it by a mask's number, which costs nothing while no instruction names it.
struct UnalignReg {
    MaskReg identity;
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

struct AddrReg {
    int64_t bytes = 0;
};

template <typename T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0, uint16_t index2 = 0,
                      uint32_t stride2 = 0, uint16_t index3 = 0, uint32_t stride3 = 0) {
    const uint32_t elements = index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
    return {static_cast<int32_t>(elements * sizeof(T))};
}

}  // namespace Reg
}  // namespace AscendC

// What the operations' definitions share.
namespace hw::reg {

using namespace AscendC::Reg;

template <typename U>
using Element = typename U::ActualT;
template <typename U>
inline constexpr bool isPair = U::REG_NUM == 2;

// One register of `whole`, read as lanes of T.
template <typename T, typename U>
auto& as(U& whole, int part = 0) {
    using Part = std::conditional_t<std::is_const_v<U>, const RegTensor<T>, RegTensor<T>>;
    return reinterpret_cast<Part&>(whole.reg[part]);
}

template <typename U>
using Bits = Unsigned<sizeof(Element<U>) / U::REG_NUM>;

template <typename U>
auto& bits(U& whole, int part = 0) {
    return as<Bits<U>>(whole, part);
}

template <MaskMergeMode mode>
constexpr void requireZeroing() {
    static_assert(mode != MaskMergeMode::MERGING,
                  "MaskMergeMode::MERGING is only for Add, Max, Min, Duplicate and Move");
}

}  // namespace hw::reg

// Each use states a register's type, since kernels cast references to it.
template <typename T, const AscendC::Reg::RegTrait& trait>
struct hw::Wire<AscendC::Reg::RegTensor<T, trait>> {
    static constexpr char kind = 'r';
    static int64_t word(const AscendC::Reg::RegTensor<T, trait>& each) {
        static_assert(!std::is_same_v<T, double>, "the vector unit has no arithmetic on double");
        static_assert(!isComplex<T>, "this register operation takes no complex elements");
        return each.reg[0].word(dtype<T>(), trait.REG_NUM == 2 ? each.reg + 1 : nullptr);
    }
};

template <>
struct hw::Wire<AscendC::Reg::MaskReg> {
    static constexpr char kind = 'r';
    static int64_t word(const Register<true>& each) { return each.word("UINT8"); }
};

template <auto function, typename... Arguments>
void asc_vf_call(Arguments&&... arguments) {
    function(std::forward<Arguments>(arguments)...);
}

namespace AscendC {

using ::asc_vf_call;

template <auto function, typename... Arguments>
void VF_CALL(Arguments&&... arguments) {
    hw::VectorFunction scope("VF_CALL");  // the older form also takes a function that is not marked __simd_vf__
    function(std::forward<Arguments>(arguments)...);
}

}  // namespace AscendC
