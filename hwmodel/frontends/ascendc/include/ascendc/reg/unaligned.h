// Loads and stores at any address.
#pragma once

#include "ascendc/reg/transfers.h"

namespace hw::reg {

// `passed` is how far the alignment register moves on.
template <typename U>
void loadUnaligned(U& result, const UnalignReg& alignment, At from, int64_t passed) {
    if constexpr (isPair<U>) {
        RegTensor<Bits<U>> halves[2];
        loadUnaligned(halves[0], alignment, from, registerBytes);
        loadUnaligned(halves[1], alignment, at(from.address, registerBytes), passed - registerBytes);
        DeInterleave(bits(result, 0), bits(result, 1), halves[0], halves[1]);
    } else {
        send("load_unaligned", bits(result), alignment.identity, from.address, from.step, passed);
    }
}

template <typename U>
void storeUnaligned(At to, const U& source, const UnalignReg& alignment, int64_t size) {
    if constexpr (isPair<U>) {
        const int64_t first = size < registerBytes ? size : registerBytes;
        RegTensor<Bits<U>> halves[2];
        Interleave(halves[0], halves[1], bits(source, 0), bits(source, 1));
        storeUnaligned(to, halves[0], alignment, first);
        storeUnaligned(at(to.address, first), halves[1], alignment, size - first);
    } else {
        send("store_unaligned", to.address, to.step, bits(source), alignment.identity, size);
    }
}

template <PostLiteral mode>
constexpr void requireUpdate() {
    static_assert(mode == PostLiteral::POST_MODE_UPDATE,
                  "this unaligned access is modelled only with POST_MODE_UPDATE");
}

}  // namespace hw::reg

namespace AscendC::Reg {

template <typename T>
void LoadUnAlignPre(UnalignRegForLoad& ureg, const T* srcAddr, AddrReg areg = {}) {
    hw::send("prime_alignment", ureg.identity, hw::reg::at(srcAddr, areg.bytes).address);
}

template <typename T = DefaultType, typename U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, const T* srcAddr) {
    hw::reg::loadUnaligned(dstReg, ureg, hw::reg::at(srcAddr), U::REG_NUM * hw::reg::registerBytes);
}

template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, T*& srcAddr, uint32_t postUpdateStride) {
    hw::reg::requireUpdate<postMode>();
    const int64_t step = hw::reg::bytesOf<T>(postUpdateStride);
    hw::reg::loadUnaligned(dstReg, ureg, hw::reg::stepped<postMode>(srcAddr, step), step);
}

template <typename T = DefaultType, typename U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, const T* srcAddr, AddrReg& areg, uint32_t inc) {
    const int64_t step = hw::reg::bytesOf<T>(inc);
    hw::reg::loadUnaligned(dstReg, ureg, hw::reg::at(srcAddr, areg.bytes), step ? step : hw::reg::registerBytes);
    areg.bytes += step;
}

template <typename T = DefaultType, typename U>
void Load(U& dstReg, const T* srcAddr) {
    UnalignRegForLoad ureg;
    LoadUnAlignPre(ureg, srcAddr);
    LoadUnAlign(dstReg, ureg, srcAddr);
}

template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void StoreUnAlign(T*& dstAddr, const U& srcReg, UnalignRegForStore& ureg, uint32_t postUpdateStride) {
    hw::reg::requireUpdate<postMode>();
    const int64_t size = hw::reg::bytesOf<T>(postUpdateStride);
    hw::reg::storeUnaligned(hw::reg::stepped<postMode>(dstAddr, size), srcReg, ureg, size);
}

template <typename T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>
void StoreUnAlignPost(T*& dstAddr, UnalignRegForStore& ureg, int32_t postUpdateStride) {
    const hw::reg::At end = hw::reg::stepped<postMode>(dstAddr, hw::reg::bytesOf<T>(postUpdateStride));
    hw::send("flush_alignment", ureg.identity, end.address, end.step);
}

template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void StoreUnAlign(T* dstAddr, const U& srcReg, UnalignRegForStore& ureg, AddrReg& areg) {
    hw::reg::requireUpdate<postMode>();
    constexpr int64_t size = U::REG_NUM * hw::reg::registerBytes;
    hw::reg::storeUnaligned(hw::reg::at(dstAddr, areg.bytes), srcReg, ureg, size);
    areg.bytes += size;
}

template <typename T>
void StoreUnAlignPost(T* dstAddr, UnalignRegForStore& ureg, const AddrReg& areg) {
    hw::send("flush_alignment", ureg.identity, hw::reg::at(dstAddr, areg.bytes).address, hw::reg::stays);
}

// What the last Squeeze kept goes AR bytes past `dstAddr`.
template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void StoreUnAlign(T* dstAddr, const U& srcReg, UnalignRegForStore& ureg) {
    hw::reg::requireUpdate<postMode>();
    hw::send("store_squeezed", dstAddr, hw::reg::bits(srcReg), ureg.identity);
}

template <typename T>
void StoreUnAlignPost(T* dstAddr, UnalignRegForStore& ureg) {
    hw::send("flush_squeezed", ureg.identity, dstAddr);
}

// One bit for each lane of T.
template <typename T>
void StoreUnAlign(T*& dstAddr, const MaskReg& mask, UnalignRegForStore& ureg) {
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "an unaligned store of a mask takes a type of 16 or 32 bits");
    const hw::reg::At to = hw::reg::stepped<PostLiteral::POST_MODE_UPDATE>(dstAddr, 32 / sizeof(T));
    hw::send("store_mask_unaligned", to.address, to.step, mask, ureg.identity, sizeof(T));
}

template <typename T = DefaultType, typename U>
void Store(T* dstAddr, const U& srcReg, uint32_t count = U::REG_NUM * VECTOR_REG_WIDTH / sizeof(T)) {
    UnalignRegForStore ureg;
    StoreUnAlign(dstAddr, srcReg, ureg, count);
    StoreUnAlignPost(dstAddr, ureg, 0);
}

}  // namespace AscendC::Reg
