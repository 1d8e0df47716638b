// The copies into and out of UB, which keep a tensor's pattern.
#pragma once

#include "tensor_api/strips.h"

namespace hw::te {

template <typename Dst, typename Src, typename... More>
constexpr void checkMove() {
    checkAlike<Dst, Src, false>();
    static_assert(areBothIn<Dst, Src, NDExtLayoutPtn, DNExtLayoutPtn, NZLayoutPtn, More...>,
                  "this Copy takes two tensors of one pattern: NDExt, DNExt, NZ, or else ZN unless it goes to GM or "
                  "comes from L1");
}

template <typename Dst, typename Src>
void gmToUb(const Dst& dst, const Src& src) {
    checkMove<Dst, Src, ZNLayoutPtn>();
    const Strips to = targetIn(Space::UB, dst), of = sourceIn(Space::GM, src);
    send("load_bursts", "Copy", to.start, of.start, of.dtype, of.count, of.bytes(), to.pitch, of.pitch, of.bypassesL2,
         0, 0, true);
}

template <typename Dst, typename Src>
void ubToGm(const Dst& dst, const Src& src) {
    checkMove<Dst, Src>();
    const Strips to = targetIn(Space::GM, dst), of = sourceIn(Space::UB, src);
    const int64_t bytes = isPlain<Src> ? Std::min(to.bytes(), of.bytes()) : of.bytes();
    send("store_bursts", "Copy", to.start, of.start, of.dtype, of.count, bytes, to.pitch, of.pitch, to.bypassesL2);
}

// What the instructions between on-chip memories take. A single strip is rounded up.
struct Blocks {
    int64_t length, sourceGap = 0, targetGap = 0;

    Blocks(const Strips& to, const Strips& of) : length(wholeBlocks(of.bytes()) / 32) {
        if (of.count < 2) return;
        if (of.bytes() % 32 || of.pitch % 32 || to.pitch % 32)
            fail("misaligned", "this Copy moves blocks of 32 B, but has runs of {} B with strides of {} B and {} B",
                 of.bytes(), to.pitch, of.pitch);
        sourceGap = of.pitch / 32 - length, targetGap = to.pitch / 32 - length;
    }
};

template <typename Dst, typename Src>
void ubToUb(const Dst& dst, const Src& src) {
    checkMove<Dst, Src, ZNLayoutPtn>();
    const Strips to = targetIn(Space::UB, dst), of = sourceIn(Space::UB, src);
    if (of.bytes() % 32) fail("misaligned", "this Copy moves blocks of 32 B, but has runs of {} B", of.bytes());
    if (of.count > 1)
        send("warn_of_library",
             "within UB, Copy takes each stride as the gap after a row or column, which misplaces "
             "all but the first");
    send("move_bursts", "Copy", to.start, of.start, "UINT8", of.count, of.bytes(), of.bytes() + to.pitch / 32 * 32,
         of.bytes() + of.pitch / 32 * 32);
}

template <typename Dst, typename Src>
void ubToL1(const Dst& dst, const Src& src) {
    checkMove<Dst, Src, ZNLayoutPtn>();
    const Strips to = targetIn(Space::L1, dst), of = sourceIn(Space::UB, src);
    if (!isPlain<Src>) expectFractals(to, of);
    const Blocks blocks(to, of);
    moveToL1("Copy", to.start, of.start, of.count, blocks.length, blocks.sourceGap, blocks.targetGap);
}

// To the first vector core.
template <typename Dst, typename Src>
void l1ToUb(const Dst& dst, const Src& src) {
    checkMove<Dst, Src, NDLayoutPtn, DNLayoutPtn>();
    const Strips to = targetIn(Space::UB, dst), of = sourceIn(Space::L1, src);
    if (!isPlain<Src>) expectFractals(to, of);
    const Blocks blocks(to, of);
    moveToUb("Copy", to.start, of.start, 0, of.count, blocks.length, blocks.sourceGap, blocks.targetGap);
}

}  // namespace hw::te

namespace AscendC::Te {

HW_COPY(CopyGM2UB, false, gmToUb);
HW_COPY(CopyUB2GM, false, ubToGm);
HW_COPY(CopyUB2UB, false, ubToUb);
HW_COPY(CopyUB2L1, false, ubToL1);
HW_COPY(CopyL12UB, true, l1ToUb);

}  // namespace AscendC::Te
