// The host's runtime. Device memory lives in the model, so copies go over the wire.
#include "acl/acl.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "library.h"

namespace {

bool onDevice(const void* address) { return reinterpret_cast<uintptr_t>(address) >> 44 == 1; }

}  // namespace

aclError aclInit(const char*) { return ACL_SUCCESS; }
aclError aclFinalize() { return ACL_SUCCESS; }
aclError aclrtSetDevice(int32_t) { return ACL_SUCCESS; }
aclError aclrtResetDevice(int32_t) { return ACL_SUCCESS; }
aclError aclrtSynchronizeDevice() { return ACL_SUCCESS; }

aclError aclrtCreateStream(aclrtStream* stream) {
    *stream = new char;
    return ACL_SUCCESS;
}

aclError aclrtDestroyStream(aclrtStream stream) {
    delete static_cast<char*>(stream);
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeStream(aclrtStream) { return ACL_SUCCESS; }

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy) {
    if (!devPtr || !size) return ACL_ERROR_INVALID_PARAM;
    *devPtr = hw::ask<void*>("allocate", size);
    return *devPtr ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC;
}

aclError aclrtFree(void* devPtr) { return hw::ask("free", devPtr) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM; }

aclError aclrtMallocHost(void** hostPtr, size_t size) {
    if (!hostPtr || !size) return ACL_ERROR_INVALID_PARAM;
    *hostPtr = std::calloc(size, 1);
    return *hostPtr ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC;
}

aclError aclrtFreeHost(void* hostPtr) {
    std::free(hostPtr);
    return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind) {
    if (!count) return ACL_SUCCESS;
    if (!dst || !src || count > destMax) return ACL_ERROR_INVALID_PARAM;
    if (onDevice(dst) && onDevice(src)) {
        hw::ask("copy_on_device", dst, src, count);
    } else if (onDevice(dst)) {
        hw::send("copy_to_device", dst);
        hw::exchange(src, count);
    } else if (onDevice(src)) {
        hw::send("copy_to_host", src, count);
        hw::await(dst, count);
    } else {
        std::memmove(dst, src, count);
    }
    return ACL_SUCCESS;
}
