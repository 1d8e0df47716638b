// The copies from GM to L1. Their sizes are the source's.
#pragma once

#include "tensor_api/strips.h"

namespace hw::te {

inline void loadRuns(const Strips& to, const Strips& of, int64_t count, int64_t bytes) {
    send("load_bursts", "Copy", to.start, of.start, of.dtype, count, bytes, count > 1 ? to.pitch : bytes,
         count > 1 ? of.pitch : 0, of.bypassesL2, 0, 0, true);
}

// Each matrix of a batch, and a single column, goes as one run.
inline void loadRows(Strips to, Strips of, bool isBatch) {
    const bool arePacked = of.count == 1 || (of.isPacked() && to.pitch == of.pitch);
    if (!arePacked && !isBatch && of.length != 1) return loadRuns(to, of, of.count, of.bytes());
    if (!arePacked) notAsDocumented("from ND to ND, Copy ignores the row strides of a batch and of a single column");
    to.pitch = to.batchPitch, of.pitch = of.batchPitch;
    loadRuns(to, of, of.batches, of.count * of.bytes());
}

inline void loadFractals(const Strips& to, const Strips& of) {
    expectFractals(to, of);
    require(to.batchesFollowOn() && of.batchesFollowOn(), "to keep their pattern, a batch's matrices must follow on");
    loadRuns(to, of, of.batches * of.count, of.bytes());
}

inline void loadEachMatrix(const Strips& to, const Strips& of) {
    HW_FOR(int64_t at = 0, at < of.batches, ++at) loadRuns(to.matrix(at), of.matrix(at), of.count, of.bytes());
}

inline void loadImageAsItIs(const Strips& to, const Strips& of) {
    require(to.count == of.count && to.width == of.width && to.length == of.length && to.batches == of.batches,
            "from NC1HWC0 to NC1HWC0, Copy takes two tensors of one shape");
    if (to.batchPitch != to.bytes() || (to.count > 1 && to.pitch != to.batches * to.batchPitch))
        fail("invalid-argument", "Copy fills a whole image in L1, not a slice of one");
    if (of.batchPitch == to.batchPitch) return loadRuns(to, of, of.count, of.batches * of.bytes());
    loadEachMatrix(to, of);
}

// The instruction cuts lines into blocks. With `runsAcross`, the source's strips cross those lines.
template <typename Unit>
void loadIntoFractals(const Strips& to, const Strips& of, bool runsAcross) {
    const int64_t units = of.bytes() / sizeof(Unit);
    send("scalar_step");
    loadToFractals("Copy", reinterpret_cast<Unit*>(to.start), reinterpret_cast<Unit*>(of.start),
                   {runsAcross, of.batches, runsAcross ? units : of.count, runsAcross ? of.count : units, of.pitch,
                    of.batchPitch, 1, to.pitch / 32, to.batchPitch / 32, false},
                   of.bypassesL2);
}

template <typename Dst, typename Src>
void gmToL1(const Dst& dst, const Src& src) {
    using T = ElementOf<Src>;
    constexpr bool runsAcross = goesByRows<Dst>() == goesByRows<Src>();
    checkAlike<Dst, Src, true>();
    static_assert(!isIn<Dst, ZZLayoutPtn, NNLayoutPtn> || std::is_same_v<T, fp8_e8m0_t>,
                  "ZZ and NN are for fp8_e8m0_t");
    const Strips to = targetIn(Space::L1, dst), of = sourceIn(Space::GM, src);
    if constexpr (areBothIn<Dst, Src, NDLayoutPtn, NDExtLayoutPtn>) {
        loadRows(to, of, hasBatch<Src>);
    } else if constexpr (areBothIn<Dst, Src, NZLayoutPtn, ZNLayoutPtn>) {
        loadFractals(to, of);
    } else if constexpr (areBothIn<Dst, Src, ZZLayoutPtn, NNLayoutPtn>) {
        loadEachMatrix(to, of);
    } else if constexpr (areBothIn<Dst, Src, NC1HWC0LayoutPtn>) {
        loadImageAsItIs(to, of);
    } else if constexpr ((isIn<Dst, ZZLayoutPtn> && isIn<Src, ScaleANDLayoutPtn, ScaleADNLayoutPtn>) ||
                         (isIn<Dst, NNLayoutPtn> && isIn<Src, ScaleBNDLayoutPtn, ScaleBDNLayoutPtn>)) {
        loadIntoFractals<uint16_t>(to, of, runsAcross);  // a pair of scales stays together
    } else {
        static_assert((isIn<Dst, NZLayoutPtn, ZNLayoutPtn> && isPlain<Src>) ||
                          (isIn<Dst, NC1HWC0LayoutPtn> && isImages<PatternOf<Src>>),
                      "no Copy from GM to L1 goes between these two patterns");
        static_assert(sizeof(T) <= 4 && !(isNibbles<T> && runsAcross),
                      "Copy makes fractals of up to 32 bits, and of 4 bits only from ND to NZ or from DN to ZN");
        expectWidth(to, to.c0(), theTarget);
        loadIntoFractals<T>(to, of, runsAcross);
    }
}

}  // namespace hw::te

namespace AscendC::Te {

HW_COPY(CopyGM2L1, true, gmToL1);

}  // namespace AscendC::Te
