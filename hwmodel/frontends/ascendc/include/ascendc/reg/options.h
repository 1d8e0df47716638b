// The template arguments that choose among an operation's forms.
#pragma once

#include <cstdint>

namespace AscendC {

enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID,
    CAST_EVEN,
    CAST_ZERO,
    UNKNOWN = 0xFF
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class SpecialPurposeReg { AR };

#define HW_ALGORITHMS(Name, NAME, ...)             \
    enum class Name##Algo{INTRINSIC, __VA_ARGS__}; \
    struct Name##Config {                          \
        Name##Algo algo = Name##Algo::INTRINSIC;   \
    };                                             \
    inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{};
#define HW_ONE_ULP PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE
#define HW_ROOTS FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE
HW_ALGORITHMS(Exp, EXP, HW_ONE_ULP)
HW_ALGORITHMS(Ln, LN, HW_ONE_ULP)
HW_ALGORITHMS(Log, Log, HW_ONE_ULP)
HW_ALGORITHMS(Log2, Log2, HW_ONE_ULP)
HW_ALGORITHMS(Log10, Log10, HW_ONE_ULP)
HW_ALGORITHMS(Reciprocal, RECIPROCAL, HW_ONE_ULP)
HW_ALGORITHMS(Sqrt, SQRT, HW_ROOTS)
HW_ALGORITHMS(Rsqrt, RSQRT, HW_ROOTS)
HW_ALGORITHMS(Div, DIV, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
              PRECISION_1ULP_FTZ_FALSE)
#undef HW_ROOTS
#undef HW_ONE_ULP
#undef HW_ALGORITHMS

namespace Reg {

using AscendC::ReduceType;
struct DefaultType {};  // stands for the register's own type

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class HighLowPart { LOWEST, HIGHEST };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class PairReduce { SUM };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = 1 };
enum class LoadDist {
    DIST_NORM,
    DIST_BRC_B8,
    DIST_BRC_B16,
    DIST_BRC_B32,
    DIST_US_B8 = 6,
    DIST_US_B16,
    DIST_DS_B8,
    DIST_DS_B16,
    DIST_BDINTLV,
    DIST_DINTLV_B8,
    DIST_DINTLV_B16,
    DIST_UNPACK_B8,
    DIST_UNPACK_B16,
    DIST_BLK,
    DIST_E2B_B16,
    DIST_E2B_B32,
    DIST_UNPACK_B32,
    DIST_DINTLV_B32,
    DIST_UNPACK4_B8,
    DIST_SPLT4CHN_B8,
    DIST_SPLT2CHN_B8,
    DIST_SPLT2CHN_B16
};
enum class StoreDist {
    DIST_NORM_B8,
    DIST_NORM_B16,
    DIST_NORM_B32,
    DIST_FIRST_ELEMENT_B8,
    DIST_FIRST_ELEMENT_B16,
    DIST_FIRST_ELEMENT_B32,
    DIST_PACK_B16,
    DIST_PACK_B32,
    DIST_INTLV_B8,
    DIST_INTLV_B16,
    DIST_PACK_B64,
    DIST_INTLV_B32,
    DIST_PACK4_B32,
    DIST_MRG4CHN_B8,
    DIST_MRG2CHN_B8,
    DIST_MRG2CHN_B16,
    DIST_NORM
};

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
struct CastTrait {
    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait{};

#define HW_SPECIFIC_MODE(Name, ...)                          \
    struct Name##SpecificMode {                              \
        MaskMergeMode mrgMode = MaskMergeMode::ZEROING;      \
        __VA_ARGS__ Name##Algo algo = Name##Algo::INTRINSIC; \
    };
HW_SPECIFIC_MODE(Exp, )
HW_SPECIFIC_MODE(Ln, )
HW_SPECIFIC_MODE(Log, )
HW_SPECIFIC_MODE(Log2, )
HW_SPECIFIC_MODE(Log10, )
HW_SPECIFIC_MODE(Div, bool precisionMode = false;)
HW_SPECIFIC_MODE(Sqrt, bool precisionMode = false;)
#undef HW_SPECIFIC_MODE

}  // namespace Reg

namespace MicroAPI = Reg;

// The manual does not list these, but kernel_operator.h declares them and the vendor's examples use them.
#define HW_CAST_TRAIT(name, SATURATION, ROUNDING)                                                        \
    inline constexpr Reg::CastTrait name {                                                               \
        Reg::RegLayout::ZERO, Reg::SatMode::SATURATION, Reg::MaskMergeMode::ZEROING, RoundMode::ROUNDING \
    }
HW_CAST_TRAIT(layoutZMrgZ, UNKNOWN, UNKNOWN);
HW_CAST_TRAIT(layoutZMrgZRndR, UNKNOWN, CAST_RINT);
HW_CAST_TRAIT(layoutZMrgZRndA, UNKNOWN, CAST_ROUND);
HW_CAST_TRAIT(layoutZMrgZRndC, UNKNOWN, CAST_CEIL);
HW_CAST_TRAIT(layoutZMrgZRndF, UNKNOWN, CAST_FLOOR);
HW_CAST_TRAIT(layoutZMrgZRndZ, UNKNOWN, CAST_TRUNC);
HW_CAST_TRAIT(layoutZSatSMrgZ, SAT, UNKNOWN);
HW_CAST_TRAIT(layoutZSatSMrgZRndR, SAT, CAST_RINT);
HW_CAST_TRAIT(layoutZSatSMrgZRndA, SAT, CAST_ROUND);
HW_CAST_TRAIT(layoutZSatSMrgZRndH, SAT, CAST_HYBRID);
HW_CAST_TRAIT(LayoutZMrgZRndRSatS, SAT, CAST_RINT);
HW_CAST_TRAIT(LayoutZMrgZRndASatS, SAT, CAST_ROUND);
HW_CAST_TRAIT(LayoutZMrgZRndRSatNS, NO_SAT, CAST_RINT);
HW_CAST_TRAIT(LayoutZMrgZRndASatNS, NO_SAT, CAST_ROUND);
#undef HW_CAST_TRAIT

}  // namespace AscendC
