// A register is a number, and the model holds its value.
#pragma once

#include <set>
#include <utility>

#include "hwmodel/device.h"

namespace hw {

// It takes the lowest free number, so that every pass of a loop names the same registers.
template <bool isMask>
class Register {
public:
    Register() {
        while (!taken().insert(number).second) ++number;
        send("forget_register", isMask, number);
    }
    Register(const Register& other) : Register() { *this = other; }
    Register(Register&& other) : Register() { *this = std::move(other); }
    ~Register() { taken().erase(number); }

    Register& operator=(const Register& other) {
        send("copy_register", isMask, number, other.number);
        return *this;
    }
    Register& operator=(Register&& other) {
        std::swap(number, other.number);
        return *this;
    }

    int64_t word(const char* dtype) const { return intern(dtype) << 32 | number << 1 | isMask; }

private:
    struct Taken : std::set<int64_t> {};
    static Taken& taken() { return own<Taken>(); }
    int64_t number = 0;
};

}  // namespace hw

namespace AscendC::Reg {

template <typename T>
struct RegTensor : hw::Register<false> {
    using ActualT = T;
};

struct MaskReg : hw::Register<true> {};

}  // namespace AscendC::Reg

// Each use states a register's type, since kernels cast references to it.
template <typename T>
struct hw::Wire<AscendC::Reg::RegTensor<T>> {
    static constexpr char kind = 'r';
    static int64_t word(const Register<false>& each) { return each.word(dtype<T>()); }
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
