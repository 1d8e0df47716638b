// Aligned loads and stores, gathers and scatters, and the barrier that orders them.
#pragma once

#include "ascendc/reg/arithmetic.h"

namespace hw::reg {

inline constexpr int64_t stays = INT64_MIN, blockBytes = 32, registerBytes = AscendC::VECTOR_REG_WIDTH;

// Where an access goes, and by how many bytes it post-increments its pointer.
struct At {
    const uint8_t* address;
    int64_t step = stays;
};

inline At at(const volatile void* address, int64_t bytes = 0) {
    return {static_cast<const uint8_t*>(const_cast<const void*>(address)) + bytes};
}

template <PostLiteral mode, typename T>
At stepped(T*& address, int64_t bytes) {
    if constexpr (mode == PostLiteral::POST_MODE_NORMAL) return at(address, bytes);
    const At before{at(address).address, bytes};
    address = reinterpret_cast<T*>(const_cast<uint8_t*>(before.address + bytes));
    return before;
}

template <typename T>
constexpr int64_t bytesOf(int64_t elements) {
    return elements * static_cast<int64_t>(sizeof(T));
}

struct Distribution {
    const char* mode;  // null if the chip has none such
    int laneBytes;
};

constexpr Distribution distribution(LoadDist dist) {
    constexpr Distribution all[] = {{"", 1},       {"brc", 1},    {"brc", 2},   {"brc", 4}, {},         {},
                                    {"us", 1},     {"us", 2},     {"ds", 1},    {"ds", 2},  {},         {"dintlv", 1},
                                    {"dintlv", 2}, {"unpk", 1},   {"unpk", 2},  {"blk", 1}, {"e2b", 2}, {"e2b", 4},
                                    {"unpk", 4},   {"dintlv", 4}, {"unpk4", 1}, {},         {},         {}};
    return all[static_cast<int>(dist)];
}

// A mask for 64-bit elements governs both halves of each.
constexpr Distribution distribution(StoreDist dist, int size) {
    constexpr Distribution all[] = {
        {"", 1},      {"", 2},      {"", 4},   {"onept", 1}, {"onept", 2}, {"onept", 4}, {"pk", 2}, {"pk", 4},
        {"intlv", 1}, {"intlv", 2}, {"pk", 8}, {"intlv", 4}, {"pk4", 4},   {},           {},        {}};
    const bool isWhole = dist == StoreDist::DIST_NORM || (dist == StoreDist::DIST_NORM_B32 && size == 8);
    return isWhole ? Distribution{"", size} : all[static_cast<int>(dist)];
}

template <LoadDist dist, typename U>
void load(U& result, At from) {
    constexpr Distribution how = distribution(dist);
    static_assert(how.mode != nullptr, "the 950 has no such LoadDist");
    if constexpr (isPair<U>) {
        send("load_two_registers", bits(result, 0), bits(result, 1), from.address, from.step, "dintlv",
             sizeof(Bits<U>));
    } else {
        send("load_register", bits(result), from.address, from.step, how.mode, how.laneBytes);
    }
}

template <LoadDist dist, typename U>
void load(U& even, U& odd, At from) {
    constexpr Distribution how = distribution(dist);
    static_assert(how.mode != nullptr, "the 950 has no such LoadDist");
    static_assert(!isPair<U>, "a load of two registers takes no RegTraitNumTwo");
    send("load_two_registers", bits(even), bits(odd), from.address, from.step, how.mode, how.laneBytes);
}

template <StoreDist dist, typename U>
void store(At to, const U& source, const MaskReg& mask) {
    constexpr Distribution how = distribution(dist, sizeof(Bits<U>));
    static_assert(how.mode != nullptr, "the 950 has no such StoreDist");
    if constexpr (isPair<U>) {
        RegTensor<Bits<U>> halves[2];
        MaskReg masks[2];
        Interleave<Bits<U>>(masks[0], masks[1], mask, mask);
        Interleave(halves[0], halves[1], bits(source, 0), bits(source, 1));
        store<dist>(to, halves[0], masks[0]);
        store<dist>(at(to.address, registerBytes), halves[1], masks[1]);
    } else {
        send("store_register", to.address, to.step, bits(source), mask, how.mode, how.laneBytes);
    }
}

template <StoreDist dist, typename U>
void store(At to, const U& even, const U& odd, const MaskReg& mask) {
    constexpr Distribution how = distribution(dist, sizeof(Bits<U>));
    static_assert(how.mode != nullptr, "the 950 has no such StoreDist");
    static_assert(!isPair<U>, "a store of two registers takes no RegTraitNumTwo");
    send("store_two_registers", to.address, bits(even), bits(odd), mask, how.mode, how.laneBytes);
}

template <typename U>
void loadBlocks(U& result, At from, uint16_t stride, const MaskReg& mask) {
    static_assert(!isPair<U>, "a copy by blocks takes no RegTraitNumTwo");
    send("load_blocks", bits(result), from.address, from.step, stride, mask);
}

template <typename U>
void storeBlocks(At to, const U& source, uint16_t stride, const MaskReg& mask) {
    static_assert(!isPair<U>, "a copy by blocks takes no RegTraitNumTwo");
    send("store_blocks", to.address, to.step, bits(source), stride, mask);
}

template <MaskDist dist>
void loadMask(MaskReg& mask, At from) {
    send("load_mask", mask, from.address, from.step,
         dist == MaskDist::DIST_US   ? "us"
         : dist == MaskDist::DIST_DS ? "ds"
                                     : "");
}

template <MaskDist dist>
void storeMask(At to, const MaskReg& mask) {
    static_assert(dist != MaskDist::DIST_DS, "a mask is stored by DIST_NORM or DIST_PACK");
    send("store_mask", to.address, to.step, mask, dist == MaskDist::DIST_PACK ? "pk" : "");
}

// For a pair of registers, the indices of its elements' two words.
template <typename V>
void wordIndices(RegTensor<uint32_t> (&words)[2], const V& index, const MaskReg& mask) {
    static_assert(sizeof(Bits<V>) == 4, "a register pair takes 64 indices: uint32_t, or a pair of uint64_t");
    Muls(words[0], bits(index), 2, mask);
    Adds(words[1], words[0], 1, mask);
}

inline constexpr const char* accessNames[] = {"vst", "vld", "st", "ld", "vall", "sall"};

}  // namespace hw::reg

namespace AscendC::Reg {

// One register, or two with DIST_DINTLV.

template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, typename U>
void LoadAlign(U& dstReg, const T* srcAddr, AddrReg offset = {}) {
    hw::reg::load<dist>(dstReg, hw::reg::at(srcAddr, offset.bytes));
}

template <typename T = DefaultType, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM, typename U>
void LoadAlign(U& dstReg, T*& srcAddr, int32_t postUpdateStride) {
    hw::reg::load<dist>(dstReg, hw::reg::stepped<postMode>(srcAddr, hw::reg::bytesOf<T>(postUpdateStride)));
}

template <typename T = DefaultType, LoadDist dist, typename U>
void LoadAlign(U& dstReg0, U& dstReg1, const T* srcAddr, AddrReg offset = {}) {
    hw::reg::load<dist>(dstReg0, dstReg1, hw::reg::at(srcAddr, offset.bytes));
}

template <typename T = DefaultType, PostLiteral postMode, LoadDist dist, typename U>
void LoadAlign(U& dstReg0, U& dstReg1, T*& srcAddr, int32_t postUpdateStride) {
    hw::reg::load<dist>(dstReg0, dstReg1, hw::reg::stepped<postMode>(srcAddr, hw::reg::bytesOf<T>(postUpdateStride)));
}

template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U>
void StoreAlign(T* dstAddr, const U& srcReg, const MaskReg& mask) {
    hw::reg::store<dist>(hw::reg::at(dstAddr), srcReg, mask);
}

template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U>
void StoreAlign(T* dstAddr, const U& srcReg, AddrReg offset, const MaskReg& mask) {
    hw::reg::store<dist>(hw::reg::at(dstAddr, offset.bytes), srcReg, mask);
}

template <typename T = DefaultType, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM, typename U>
void StoreAlign(T*& dstAddr, const U& srcReg, int32_t postUpdateStride, const MaskReg& mask) {
    hw::reg::store<dist>(hw::reg::stepped<postMode>(dstAddr, hw::reg::bytesOf<T>(postUpdateStride)), srcReg, mask);
}

template <typename T = DefaultType, StoreDist dist, typename U>
void StoreAlign(T* dstAddr, const U& srcReg0, const U& srcReg1, const MaskReg& mask) {
    hw::reg::store<dist>(hw::reg::at(dstAddr), srcReg0, srcReg1, mask);
}

template <typename T = DefaultType, StoreDist dist, typename U>
void StoreAlign(T* dstAddr, const U& srcReg0, const U& srcReg1, AddrReg offset, const MaskReg& mask) {
    hw::reg::store<dist>(hw::reg::at(dstAddr, offset.bytes), srcReg0, srcReg1, mask);
}

// Eight blocks. Both strides count blocks, and share one 32-bit operand.

template <typename T = DefaultType, DataCopyMode dataMode, typename U>
void LoadAlign(U& dstReg, const T* srcAddr, uint32_t dataBlockStride, const MaskReg& mask) {
    hw::reg::loadBlocks(dstReg, hw::reg::at(srcAddr), dataBlockStride, mask);
}

template <typename T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, typename U>
void LoadAlign(U& dstReg, T*& srcAddr, uint32_t dataBlockStride, uint32_t repeatStride, const MaskReg& mask) {
    const int64_t step = static_cast<int16_t>(repeatStride) * hw::reg::blockBytes;
    hw::reg::loadBlocks(dstReg, hw::reg::stepped<postMode>(srcAddr, step), dataBlockStride, mask);
}

template <typename T = DefaultType, DataCopyMode dataMode, typename U>
void StoreAlign(T* dstAddr, const U& srcReg, uint32_t dataBlockStride, const MaskReg& mask) {
    hw::reg::storeBlocks(hw::reg::at(dstAddr), srcReg, dataBlockStride, mask);
}

template <typename T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, typename U>
void StoreAlign(T*& dstAddr, const U& srcReg, uint32_t dataBlockStride, uint32_t repeatStride, const MaskReg& mask) {
    const int64_t step = static_cast<int16_t>(repeatStride) * hw::reg::blockBytes;
    hw::reg::storeBlocks(hw::reg::stepped<postMode>(dstAddr, step), srcReg, dataBlockStride, mask);
}

// Masks. An integer offset counts bytes.

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, const T* srcAddr, AddrReg offset = {}) {
    hw::reg::loadMask<dist>(mask, hw::reg::at(srcAddr, offset.bytes));
}

template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, T*& srcAddr, int32_t offset) {
    hw::reg::loadMask<dist>(mask, hw::reg::stepped<postMode>(srcAddr, offset));
}

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T* dstAddr, const MaskReg& mask, AddrReg offset = {}) {
    hw::reg::storeMask<dist>(hw::reg::at(dstAddr, offset.bytes), mask);
}

template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T*& dstAddr, const MaskReg& mask, int32_t offset) {
    hw::reg::storeMask<dist>(hw::reg::stepped<postMode>(dstAddr, offset), mask);
}

// By index.

template <typename T0 = DefaultType, typename T1, typename T2 = DefaultType, typename T3, typename T4>
void Gather(T3& dstReg, const T1* baseAddr, const T4& index, const MaskReg& mask) {
    using hw::reg::bits;
    if constexpr (hw::reg::isPair<T3>) {
        RegTensor<uint32_t> words[2];
        hw::reg::wordIndices(words, index, mask);
        for (int part = 0; part < 2; ++part) {
            hw::send("gather_elements", bits(dstReg, part), baseAddr, "UINT32", words[part], mask);
        }
    } else {
        hw::send("gather_elements", bits(dstReg), baseAddr, hw::dtype<hw::Unsigned<sizeof(T1)>>(), bits(index), mask);
    }
}

template <typename T = DefaultType, typename U, typename S>
void GatherB(U& dstReg, const T* baseAddr, const S& index, const MaskReg& mask) {
    static_assert(!hw::reg::isPair<U>, "GatherB takes no RegTraitNumTwo");
    hw::send("gather_blocks", hw::reg::bits(dstReg), baseAddr, index, mask);
}

template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
void Scatter(T* baseAddr, const S& srcReg, const V& index, const MaskReg& mask) {
    using hw::reg::bits;
    if constexpr (hw::reg::isPair<S>) {
        RegTensor<uint32_t> words[2];
        hw::reg::wordIndices(words, index, mask);
        for (int part = 0; part < 2; ++part)
            hw::send("scatter_elements", baseAddr, bits(srcReg, part), words[part], mask);
    } else {
        hw::send("scatter_elements", baseAddr, bits(srcReg), bits(index), mask);
    }
}

// Later accesses of the kind `dst` wait for earlier ones of the kind `src`.
template <MemType src, MemType dst>
void LocalMemBar() {
    hw::send("memory_barrier", hw::reg::accessNames[static_cast<int>(src)],
             hw::reg::accessNames[static_cast<int>(dst)]);
}

}  // namespace AscendC::Reg
