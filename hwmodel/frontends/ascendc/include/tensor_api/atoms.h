// An atom is an operation with its trait, which is constant, and its parameters, which `with` gives.
#pragma once

#include "tensor_api/tensors.h"

namespace hw::te {

struct NoParams {};

template <typename Trait>
struct Default {
    using TraitType = Trait;
    static constexpr Trait value{};
};

// Each of our operations adds `run(trait, params, tensors...)`.
template <bool cube, typename Trait, typename Parameters = NoParams>
struct Operation {
    static constexpr bool onCube = cube;
    using DefaultTrait = Default<Trait>;
    using Params = Parameters;
};

template <typename Op, typename Trait = typename Op::DefaultTrait>
struct Recipe {
    using TraitType = typename Trait::TraitType;
    static constexpr TraitType defaultTrait = Trait::value;

    typename Op::Params params{};
};

}  // namespace hw::te

namespace AscendC::Te {

// A program's own operation derives its traits from the form with four arguments, whose last two are for `with`.
#define HW_ATOM(Kind)                                                                               \
    template <typename Op, typename... Trait>                                                       \
    struct Kind##Traits : hw::te::Recipe<Op, Trait...> {                                            \
        constexpr Kind##Traits with(const typename Op::Params& given) const { return {{given}}; }   \
        template <const auto& trait, typename... Args>                                              \
        void Kind##Unpack(const Args&... args) const {                                              \
            if (Op::onCube == bool(hw::place().isCube)) Op::run(trait, this->params, args...);      \
        }                                                                                           \
    };                                                                                              \
    template <typename Op, typename Trait, typename OpWith, typename TraitWith>                     \
    struct Kind##Traits<Op, Trait, OpWith, TraitWith> {                                             \
        using TraitType = typename Trait::TraitType;                                                \
        static constexpr TraitType defaultTrait = Trait::value;                                     \
        template <typename... Args>                                                                 \
        constexpr Kind##Traits<OpWith, TraitWith> with(const Args&... args) const {                 \
            return {args...};                                                                       \
        }                                                                                           \
        template <const TraitType& trait, typename... Args>                                         \
        void Kind##Unpack(const Args&... args) const {                                              \
            Op::template Kind<TraitType, trait, Args...>(args...);                                  \
        }                                                                                           \
    };                                                                                              \
    template <typename Op>                                                                          \
    struct Kind##Atom : Kind##Atom<Kind##Traits<Op>> {};                                            \
    template <typename... Parts>                                                                    \
    struct Kind##Atom<Kind##Traits<Parts...>> : Kind##Traits<Parts...> {                            \
        using Traits = Kind##Traits<Parts...>;                                                      \
        template <const typename Traits::TraitType& trait = Traits::defaultTrait, typename... Args> \
        void Call(const Args&... args) const {                                                      \
            this->template Kind##Unpack<trait>(args...);                                            \
        }                                                                                           \
        template <typename... Args>                                                                 \
        constexpr auto with(const Args&... args) const {                                            \
            const auto traits = Traits::with(args...);                                              \
            return Kind##Atom<Std::remove_const_t<decltype(traits)>>{traits};                       \
        }                                                                                           \
    };                                                                                              \
    template <typename Op, typename... Trait>                                                       \
    constexpr Kind##Atom<Kind##Traits<Op, Trait...>> Make##Kind(const Op&, const Trait&...) {       \
        return {};                                                                                  \
    }                                                                                               \
    template <typename AtomType, typename... Args>                                                  \
    void Kind(const Kind##Atom<AtomType>& atom, const Args&... args) {                              \
        atom.Call(args...);                                                                         \
    }
HW_ATOM(Copy)
HW_ATOM(Mmad)
#undef HW_ATOM

}  // namespace AscendC::Te
