// The loop over registers that the operations share, and how it reaches their operands.
#pragma once

#include "ascendc/tensors.h"
#include "ascendc/vector/masks.h"
#include "ascendc/vector/parameters.h"

namespace AscendC::HwVector {

template <typename T, typename... Kinds>
inline constexpr bool isOneOf = (std::is_same_v<T, Kinds> || ...);

// What a register holds of a tensor's elements.
template <typename T>
using Lane = std::conditional_t<std::is_same_v<PrimT<T>, int4b_t>, int4x2_t, PrimT<T>>;

template <typename T>
inline constexpr uint32_t bitsOf = SizeOfBits<T>::value;

template <typename T, typename U>
using Wider = std::conditional_t<(bitsOf<T> >= bitsOf<U>), T, U>;

template <typename T, typename Register>
Reg::RegTensor<T>& as(Register& held) {
    return reinterpret_cast<Reg::RegTensor<T>&>(held);
}

template <typename T>
Lane<T>* start(const LocalTensor<T>& tensor) {
    return reinterpret_cast<Lane<T>*>(tensor.address);
}

template <typename T>
T* plusBytes(T* address, int64_t bytes) {
    return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(address) + bytes);
}

// A tensor, with the strides that the mask-and-repeat form heeds.
template <typename T>
struct Operand {
    using Type = T;
    T* address;
    uint32_t blockStride = 1, repeatStride = 8;

    template <typename U>
    Operand<U> viewed() const {
        return {reinterpret_cast<U*>(address), blockStride, repeatStride};
    }
};

template <typename T>
Operand<Lane<T>> operand(const LocalTensor<T>& tensor, uint32_t blockStride = 1, uint32_t repeatStride = 8) {
    return {start(tensor), blockStride, repeatStride};
}

// One element, which serves every lane.
template <typename T>
struct Element {
    using Type = T;
    T* address;
};

template <typename Register, typename T>
void broadcast(Register& held, T* element) {
    using Reg::LoadDist;
    if constexpr (sizeof(T) == 8) {
        Reg::Load(held, element);
        Reg::MaskReg all = Reg::CreateMask<uint32_t>();
        Reg::Duplicate(held, held, all);
    } else {
        constexpr LoadDist modes[] = {LoadDist::DIST_BRC_B8, LoadDist::DIST_BRC_B16, LoadDist::DIST_BRC_B32};
        Reg::LoadAlign<T, modes[sizeof(T) / 2]>(held, element);
    }
}

inline void storesBeforeLoads() { Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>(); }

// For results that are smaller than their sources, and so may replace what earlier passes loaded. The vendor's library
// has no barrier there, and its manual allows the overlap. This tells the checker so, and takes no time.
inline void afterEarlierLoads() { send("after_earlier_loads"); }

// A loop inside a vector function. `Cover` is Count or Repeats, and `T` and `U` are the operands' types. In a register,
// each narrower element lies at the start of a lane of the wider type.
template <typename Cover, typename T, typename U = T>
class Sweep {
public:
    using Wide = Wider<T, U>;
    static constexpr bool strided = std::is_same_v<Cover, Repeats>;
    template <typename V>
    static constexpr bool paired = !strided && (sizeof(V) == 8 || std::is_same_v<V, complex32>);
    template <typename V>
    static constexpr uint32_t laneBits = bitsOf<V> / (paired<V> ? 2 : 1);
    template <typename V>
    static constexpr uint32_t spread = laneBits<Wide> / laneBits<V>;
    using Masked = Unsigned<(laneBits<Wide> < 32 ? (laneBits<Wide> + 7) / 8 : 4)>;
    template <typename V>
    using Register = std::conditional_t<paired<V>, Reg::RegTensor<V, Reg::RegTraitNumTwo>, Reg::RegTensor<V>>;
    static constexpr uint32_t lanes = 2048 / laneBits<Wide>;

    Reg::MaskReg mask;
    uint32_t pass = 0;

    explicit Sweep(const Cover& cover) : left(cover.count), passes(ceilDiv(cover.count, 256 / sizeof(Masked))) {
        if constexpr (strided) {
            if (cover.kind == Repeats::COUNTER_IN_MASK) send("read_mask_count");
            if (!(counts = cover.counts())) passes = cover.times, setMask(cover.template shared<Masked>());
        }
    }

    template <typename Body>
    void each(Body body) {
        HW_FOR(pass = 0, pass < passes, ++pass) {
            if (counts) setMask(Reg::UpdateMask<Masked>(left));
            body();
        }
    }

    template <typename V>
    V* at(const Operand<V>& given) const {
        return plusBytes(given.address, int64_t{pass} * (strided ? 32 * given.repeatStride : lanes * bitsOf<V> / 8));
    }

    template <typename V>
    void load(Register<V>& held, const Element<V>& source) {
        broadcast(held, source.address);
    }

    template <typename V>
    void load(Register<V>& held, const Operand<V>& source) {
        using Reg::LoadDist;
        using Bits = Unsigned<sizeof(V)>;
        if constexpr (strided) {
            Reg::LoadAlign<Bits, blocks>(as<Bits>(held), (Bits*)at(source), source.blockStride, maskOf<V>());
            if constexpr (spread < V >> 1) Reg::UnPack(as<Unsigned<2 * sizeof(V)>>(held), as<Bits>(held));
            if constexpr (spread < V >> 2) Reg::UnPack(as<uint32_t>(held), as<uint16_t>(held));
        } else if constexpr (spread<V> == 1) {
            Reg::LoadAlign(held, at(source));
        } else {
            constexpr LoadDist twice = sizeof(V) == 1 ? LoadDist::DIST_UNPACK_B8 : LoadDist::DIST_UNPACK_B16;
            Reg::LoadAlign<Bits, spread<V> == 2 ? twice : LoadDist::DIST_UNPACK4_B8>(as<Bits>(held), (Bits*)at(source));
        }
    }

    template <typename V>
    void store(const Operand<V>& target, Register<V>& held) {
        using Reg::StoreDist;
        using Bits = Unsigned<sizeof(V)>;
        if constexpr (bitsOf<V> < bitsOf<Wide>) afterEarlierLoads();
        if constexpr (strided) {
            if constexpr (spread < V >> 2) Reg::Pack(as<uint16_t>(held), as<uint32_t>(held));
            if constexpr (spread < V >> 1) Reg::Pack(as<Bits>(held), as<Unsigned<2 * sizeof(V)>>(held));
            Reg::StoreAlign<Bits, blocks>((Bits*)at(target), as<Bits>(held), target.blockStride, maskOf<V>());
        } else if constexpr (spread<V> == 1) {
            Reg::StoreAlign(at(target), held, mask);
        } else {
            constexpr StoreDist twice = sizeof(V) == 1 ? StoreDist::DIST_PACK_B16 : StoreDist::DIST_PACK_B32;
            constexpr StoreDist mode = spread<V> == 2 ? twice : StoreDist::DIST_PACK4_B32;
            Reg::StoreAlign<Bits, mode>((Bits*)at(target), as<Bits>(held), mask);
        }
    }

private:
    static constexpr Reg::DataCopyMode blocks = Reg::DataCopyMode::DATA_BLOCK_COPY;
    static constexpr uint32_t narrowing = spread<T> * spread<U>;
    Reg::MaskReg packed;
    uint32_t left, passes;
    bool counts = true;

    void setMask(Reg::MaskReg made) {
        mask = std::move(made);
        if constexpr (strided && narrowing > 1) Reg::Pack(packed, mask);
        if constexpr (strided && narrowing > 2) Reg::Pack(packed, packed);
    }

    template <typename V>
    Reg::MaskReg& maskOf() {
        return spread<V> == 1 ? mask : packed;
    }
};

// ORDERED lets a repeat read what the one before it wrote. UPDATES does too, and also loads the destination.
enum class Way { UNORDERED, ORDERED, UPDATES };

// `compute` takes the mask, the result's register and those of the sources.
template <Way way = Way::ORDERED, typename Cover, typename Compute, typename T, typename First, typename... Rest>
void elementwise(const char* name, const Cover& cover, Compute compute, Operand<T> target, First first, Rest... rest) {
    using Loop = Sweep<Cover, T, typename First::Type>;
    VectorFunction function(name);
    Loop sweep(cover);
    typename Loop::template Register<T> result;
    typename Loop::template Register<typename First::Type> held;
    [&](auto&&... others) {
        sweep.each([&] {
            if (way != Way::UNORDERED && std::is_same_v<Cover, Repeats>) storesBeforeLoads();
            sweep.load(held, first);
            (sweep.load(others, rest), ...);
            if constexpr (way == Way::UPDATES) sweep.load(result, target);
            compute(sweep.mask, result, held, others...);
            sweep.store(target, result);
        });
    }(typename Loop::template Register<typename Rest::Type>()...);
}

// The operands of a call, from its tensors and its `repeatParams`.
#define HW_STRIDED(name) HwVector::operand(name, repeatParams.name##BlkStride, repeatParams.name##RepStride)
#define HW_REPEATS(...) HwVector::repeats<__VA_ARGS__>(mask, isSetMask, repeatTime)

}  // namespace AscendC::HwVector
