// Matrix products, and the bits of CTRL that steer them.
#pragma once

#include "ascendc/cube/on_cube.h"
#include "ascendc/tensors.h"

namespace AscendC {

// Operands of these types make Mmad take MX scales.
struct mx_fp8_e4m3_t {};
struct mx_fp8_e5m2_t {};

// This chip ignores fmOffset, enSsparse, enWinogradA, enWinogradB and kDirectionAlign.
struct MmadParams {
    uint16_t m = 0, n = 0, k = 0;
    bool isBias = false;
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;
    uint8_t unitFlag = 0;
    bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true, disableGemv = false;

    MmadParams() = default;
    MmadParams(uint16_t m, uint16_t n, uint16_t k, bool isBias, int32_t, bool, bool, bool)
        : m(m), n(n), k(k), isBias(isBias) {}
    MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool cmatrixSource, bool cmatrixInitVal)
        : m(m), n(n), k(k), unitFlag(unitFlag), cmatrixSource(cmatrixSource), cmatrixInitVal(cmatrixInitVal) {}
};

// The same, packed into the instruction's word.
class MmadBitModeParams {
public:
    MmadBitModeParams() = default;
    MmadBitModeParams(const MmadParams& given) {
        SetM(given.m), SetK(given.k), SetN(given.n), SetUnitFlag(given.unitFlag), SetDisableGemv(given.disableGemv);
        SetCmatrixSource(given.cmatrixSource), SetCmatrixInitVal(given.cmatrixInitVal);
    }

#define HW_FIELD(Name, Type, first, width)                                          \
    Type Get##Name() const { return word >> first & ~uint64_t{0} >> (64 - width); } \
    void Set##Name(Type value) {                                                    \
        constexpr uint64_t mask = ~uint64_t{0} >> (64 - width) << first;            \
        word = (word & ~mask) | (uint64_t{value} << first & mask);                  \
    }
    HW_FIELD(M, uint16_t, 0, 12)
    HW_FIELD(K, uint16_t, 12, 12)
    HW_FIELD(N, uint16_t, 24, 12)
    HW_FIELD(UnitFlag, uint8_t, 55, 2)
    HW_FIELD(DisableGemv, bool, 61, 1)
    HW_FIELD(CmatrixSource, bool, 62, 1)
    HW_FIELD(CmatrixInitVal, bool, 63, 1)
    HW_FIELD(Config0, uint64_t, 0, 64)
#undef HW_FIELD

private:
    uint64_t word = 0;
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

}  // namespace AscendC

namespace hw {

template <typename T>
using Element = std::conditional_t<std::is_same_v<T, AscendC::mx_fp8_e4m3_t>, fp8_e4m3fn_t,
                                   std::conditional_t<std::is_same_v<T, AscendC::mx_fp8_e5m2_t>, fp8_e5m2_t, T>>;

template <typename T>
inline constexpr bool needsScales = startsWith(dtype<T>(), "FP4") || !std::is_same_v<T, Element<T>>;

struct Product {
    uint16_t m, n, k;
    uint8_t unitFlag;
    bool disableGemv, fromBias, fromZero;
};

inline Product productOf(const AscendC::MmadParams& given) {
    const bool fromZero = given.cmatrixInitVal && !given.isBias;
    return {given.m, given.n, given.k, given.unitFlag, given.disableGemv, given.cmatrixSource, fromZero};
}

inline Product productOf(const AscendC::MmadBitModeParams& given) {
    return {given.GetM(),
            given.GetN(),
            given.GetK(),
            given.GetUnitFlag(),
            given.GetDisableGemv(),
            given.GetCmatrixSource(),
            given.GetCmatrixInitVal()};
}

// Only the low half of `bias` counts, which is an offset in the BiasTable.
template <bool isScaled, typename Result, typename Left, typename Right>
void mmad(const char* op, Result* result, const Left* left, const Right* right, const Product& product,
          uint64_t bias = 0) {
    const char* start = product.fromZero ? "zero" : product.fromBias ? "bias" : "result";
    sendOnCube("multiply", op, start, product.m, product.n, product.k, product.unitFlag, !product.disableGemv, isScaled,
               result, dtype<Result>(), left, dtype<Element<Left>>(), right, dtype<Element<Right>>(),
               pointer(Space::BIAS_TABLE, uint32_t(bias)), dtype<Result>());
}

// A bias in L0C only says to add to the result. The packed parameters never start from zero, and choose the source
// themselves.
template <typename Result, typename Bias, typename Params>
Product withBias(const char* op, const AscendC::LocalTensor<Bias>& bias, const Params& given) {
    static_assert(std::is_same_v<Result, AscendC::PrimT<Bias>>, "a bias has the type of the result");
    Product product = productOf(given);
    const Space space = spaceOf(AscendC::TPosition(bias.GetPosition()));
    if (space != Space::BIAS_TABLE && space != Space::L0C)
        fail("invalid-argument", "the bias of {} is in {}, but must be in the BiasTable (C2)", op, space);
    if constexpr (std::is_same_v<Params, AscendC::MmadBitModeParams>)
        product.fromZero = false;
    else
        product.fromBias = space == Space::BIAS_TABLE;
    if (space == Space::BIAS_TABLE && (product.fromZero || !product.fromBias))
        sendOnCube("bias_is_unused", op, product.fromZero);
    return product;
}

inline void setControlBit(int bit, bool value) { send("write_control", bit, bit, value); }

}  // namespace hw

namespace AscendC {

#define HW_MMAD(Name, isScaled, Params)                                                                \
    template <typename T, typename U, typename S>                                                      \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,       \
              const Params& mmadParams) {                                                              \
        hw::mmad<isScaled>(#Name, dst.address, fm.address, filter.address, hw::productOf(mmadParams)); \
    }                                                                                                  \
    template <typename T, typename U, typename S, typename V>                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,       \
              const LocalTensor<V>& bias, const Params& mmadParams) {                                  \
        hw::mmad<isScaled>(#Name, dst.address, fm.address, filter.address,                             \
                           hw::withBias<PrimT<T>>(#Name, bias, mmadParams), bias.GetPhyAddr());        \
    }
HW_MMAD(Mmad, hw::needsScales<PrimT<U>>, MmadParams)
HW_MMAD(Mmad, hw::needsScales<PrimT<U>>, MmadBitModeParams)
HW_MMAD(MmadMx, true, MmadParams)
HW_MMAD(MmadMx, true, MmadBitModeParams)
#undef HW_MMAD

template <typename... Arguments>
void MmadWithSparse(const Arguments&...) {
    static_assert(hw::never<Arguments...>, "this chip has no MmadWithSparse");
}

inline void SetHF32Mode(bool isOn) { hw::setControlBit(46, isOn); }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(bool tiesToZero) { hw::setControlBit(47, tiesToZero); }
inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

inline void SetMMLayoutTransform(bool alongRows) { hw::setControlBit(51, alongRows); }
inline void SetMMRowMajor() { SetMMLayoutTransform(true); }
inline void SetMMColumnMajor() { SetMMLayoutTransform(false); }

}  // namespace AscendC
