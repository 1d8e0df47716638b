// Mmad. Its sizes come from its parameters, and only the addresses from its tensors.
#pragma once

#include "ascendc/cube/mmad.h"
#include "tensor_api/strips.h"

namespace AscendC::Te {

enum class MmadType : uint8_t { NORMAL, MX };

// This chip ignores fmOffset and kDirectionAlign.
struct MmadTrait {
    int32_t fmOffset = 0;
    bool kDirectionAlign = false, cmatrixSource = false, disableGemv = true;
    MmadType mmadType = MmadType::NORMAL;

    constexpr MmadTrait() = default;
    constexpr MmadTrait(int32_t offset, bool aligns, bool fromBias, bool disableGemv, MmadType type)
        : fmOffset(offset),
          kDirectionAlign(aligns),
          cmatrixSource(fromBias),
          disableGemv(disableGemv),
          mmadType(type) {}
};
using MmadTraitDefault = hw::te::Default<MmadTrait>;

struct MmadParams {
    uint16_t m = 0, n = 0, k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixInitVal = false;

    constexpr MmadParams() = default;
    constexpr MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool cmatrixInitVal)
        : m(m), n(n), k(k), unitFlag(unitFlag), cmatrixInitVal(cmatrixInitVal) {}
};

}  // namespace AscendC::Te

namespace hw::te {

// A Mmad has no usual sizes.
struct GivenSizes : MmadParams {
    bool areGiven = false;

    constexpr GivenSizes() = default;
    constexpr GivenSizes(const MmadParams& given) : MmadParams(given), areGiven(true) {}
};

struct Multiplication : Operation<true, MmadTrait, GivenSizes> {
    template <typename Dst, typename Left, typename Right, typename... Bias>
    static void run(const MmadTrait& trait, const GivenSizes& params, const Dst& dst, const Left& fm,
                    const Right& filter, const Bias&... bias) {
        static_assert(isIn<Dst, NZLayoutPtn> && isIn<Left, NZLayoutPtn> && isIn<Right, ZNLayoutPtn>,
                      "Mmad takes its result and its left matrix in NZ, and its right matrix in ZN");
        require(params.areGiven, "this Mmad has no sizes: pass atom.with(MmadParams(...))");
        auto* result = pointerOf(dst, Space::L0C, "the result of Mmad");
        auto* left = pointerOf(fm, Space::L0A, "the left matrix of Mmad");
        auto* right = pointerOf(filter, Space::L0B, "the right matrix of Mmad");
        Product product{params.m,
                        params.n,
                        params.k,
                        params.unitFlag,
                        trait.disableGemv,
                        trait.cmatrixSource,
                        params.cmatrixInitVal};
        const uint64_t start = startFrom<ElementOf<Dst>>(product, bias...);
        if (trait.mmadType == MmadType::MX)
            mmad<true>("Mmad", result, left, right, product, start);
        else
            mmad<false>("Mmad", result, left, right, product, start);
    }

private:
    template <typename Result>
    static uint64_t startFrom(Product&) {
        return 0;
    }

    // A bias overrides cmatrixInitVal. One in L0C only says to add to the result.
    template <typename Result, typename Bias>
    static uint64_t startFrom(Product& product, const Bias& bias) {
        static_assert(std::is_same_v<ElementOf<Bias>, Result>, "a bias has the type of the result");
        product.fromZero = false, product.fromBias = spaceAt(bias.Data().Get()) != Space::L0C;
        return product.fromBias ? uint64_t(pointerOf(bias, Space::BIAS_TABLE, "the bias of Mmad")) : 0;
    }
};

}  // namespace hw::te

namespace AscendC::Te {

struct MmadOperation : hw::te::Multiplication {};

}  // namespace AscendC::Te
