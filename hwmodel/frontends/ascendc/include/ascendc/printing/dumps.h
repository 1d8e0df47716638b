// Printing memory and registers. A dump waits for all the core's earlier work.
#pragma once

#include "ascendc/printing/text.h"
#include "hwmodel/device.h"

namespace hw {

struct Dump {
    const void* address;
    const char* dtype;
    uint32_t desc, count;
    const char* position = "";  // if it is not where `address` points
    const void* shownAddress = address;
    const uint32_t* shape = nullptr;
    int axes = 0;
};

void printDump(const Dump& dump);
int64_t roomForDump(int64_t bytes);  // how far below the end of UB

// As on the chip, a vector function copies what it dumps to the top of UB, and that is printed when it has ended.
template <typename T, typename Source>
void dumpInFunction(const char* command, const Source& source, const void* shown, uint32_t desc, uint32_t count) {
    const int64_t depth = roomForDump(count * sizeof(T));
    send(command, source, depth, count * sizeof(T));
    printDump({pointer(Space::UB, -depth), dtype<T>(), desc, count, shown ? "UB" : "REG", shown});
}

}  // namespace hw

template <typename T>
void asc_dump(T* input, uint32_t desc, uint32_t dump_size) {
    if (!hw::prints) return;
    if (hw::inVectorFunction())
        hw::dumpInFunction<T>("keep_memory", input, input, desc, dump_size);
    else
        hw::printDump({input, hw::dtype<T>(), desc, dump_size});
}

// A pointer tells which memory it is in.
#define HW_DUMP(name)                                        \
    template <typename T>                                    \
    void name(T* input, uint32_t desc, uint32_t dump_size) { \
        asc_dump(input, desc, dump_size);                    \
    }
HW_DUMP(asc_dump_gm)
HW_DUMP(asc_dump_ubuf)
HW_DUMP(asc_dump_l1buf)
HW_DUMP(asc_dump_cbuf)
#undef HW_DUMP

template <typename T, typename U>
void asc_dump_reg(U& input, uint32_t desc, uint32_t dump_size) {
    if (hw::prints) hw::dumpInFunction<T>("keep_register", input, nullptr, desc, dump_size);
}

template <typename T, typename U, typename = std::enable_if_t<std::is_class_v<U>>>
void asc_dump(U& input, uint32_t desc, uint32_t dump_size) {
    asc_dump_reg<T>(input, desc, dump_size);
}

namespace AscendC {

template <template <typename> class Tensor, typename T, typename Shape>
void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize, const Shape& shapeInfo) {
    const void* address = (const void*)tensor.GetPhyAddr();
    const char* dtype = hw::dtype<typename Tensor<T>::PrimType>();
    if (hw::prints) hw::printDump({address, dtype, desc, dumpSize, "", address, shapeInfo.shape, shapeInfo.shapeDim});
}

template <template <typename> class Tensor, typename T>
void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize) {
    asc_dump((typename Tensor<T>::PrimType*)tensor.GetPhyAddr(), desc, dumpSize);
}

template <template <typename> class Tensor, typename T>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize) {
    DumpTensor(tensor[countOff], index, dumpSize);
}

}  // namespace AscendC
