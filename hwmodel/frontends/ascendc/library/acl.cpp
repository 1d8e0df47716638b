// The host's runtime. Device memory lives in the model, so copies go over the wire.
#include "acl/acl.h"

#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <utility>

#include "library.h"

namespace acl {
namespace {

enum class Kind { context, stream, event };

struct Handle {
    Kind kind;
    double recordedUs = -1;
};

struct Runtime {
    std::map<void*, Handle> handles;
    std::map<const char*, size_t> hostSizes;  // of what aclrtMallocHost gave
    uintptr_t handlesMade = 0;
    int32_t device = 0;
    void* context = nullptr;
    aclError error = ACL_SUCCESS;
    std::string message;
};

// It is never destroyed, since the destructors of the user's globals may free what they hold.
Runtime& runtime() {
    static Runtime& only = *new Runtime;
    return only;
}

aclError failed(const char* function, const char* reason, aclError code = ACL_ERROR_INVALID_PARAM) {
    hw::ask("call_failed", function, code, reason);
    runtime().message = std::string(function) + ": " + reason;
    return runtime().error = code;
}

template <typename T, typename Value>
aclError give(const char* function, T* result, Value value) {
    if (!result) return failed(function, "the pointer for its result is null");
    *result = value;
    return ACL_SUCCESS;
}

// A handle is a number that is never used again, so one that was destroyed stays wrong.
void* make(Kind kind) {
    return runtime().handles.emplace(reinterpret_cast<void*>(++runtime().handlesMade << 4), Handle{kind}).first->first;
}

// The null stream is the default one.
aclError check(const char* function, void* handle, Kind kind) {
    static constexpr const char* reasons[] = {"this context was never created, or has been destroyed",
                                              "this stream was never created, or has been destroyed",
                                              "this event was never created, or has been destroyed"};
    const auto known = runtime().handles.find(handle);
    if (known != runtime().handles.end() ? known->second.kind == kind : !handle && kind == Kind::stream) {
        return ACL_SUCCESS;
    }
    return failed(function, reasons[static_cast<int>(kind)], ACL_ERROR_RT_PARAM_INVALID);
}

aclError destroy(const char* function, void* handle, Kind kind) {
    if (const aclError error = check(function, handle, kind)) return error;
    runtime().handles.erase(handle);
    return ACL_SUCCESS;
}

aclError check(const char* function, aclrtEvent event, aclrtStream stream) {
    const aclError error = check(function, event, Kind::event);
    return error ? error : check(function, stream, Kind::stream);
}

// Every index names the one simulated chip.
aclError checkDevice(const char* function, int32_t deviceId) {
    return deviceId < 0 ? failed(function, "the device's index is negative", ACL_ERROR_RT_INVALID_DEVICEID)
                        : ACL_SUCCESS;
}

aclError allocate(const char* function, void** devPtr, size_t size) {
    if (!size) return failed(function, "the size is 0");
    if (const aclError error = give(function, devPtr, nullptr)) return error;
    *devPtr = hw::ask<void*>("allocate", size);
    return *devPtr ? ACL_SUCCESS
                   : failed(function, "the device has not that much memory", ACL_ERROR_RT_MEMORY_ALLOCATION);
}

bool onDevice(const void* address) { return reinterpret_cast<uintptr_t>(address) >> 44 == 1; }

// The model checks the device's side.
void checkInside(const char* function, const void* address, size_t count) {
    const auto after = runtime().hostSizes.upper_bound(static_cast<const char*>(address));
    if (after == runtime().hostSizes.begin()) return;
    const auto [base, size] = *std::prev(after);
    const size_t start = static_cast<const char*>(address) - base;
    if (start < size && count > size - start) {
        hw::fail("out-of-bounds", "{} reaches bytes {} to {} of a host allocation of {} B", function, start,
                 start + count, size);
    }
}

void checkDirection(const char* function, const void* dst, const void* src, aclrtMemcpyKind kind) {
    static constexpr const char* kinds[] = {"HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST", "DEVICE_TO_DEVICE"};
    const int actual = 2 * onDevice(src) + onDevice(dst);
    if (kind < ACL_MEMCPY_DEFAULT && kind != actual) {
        hw::fail("invalid-argument", "{} is given ACL_MEMCPY_{}, but its pointers make it ACL_MEMCPY_{}", function,
                 kinds[kind], kinds[actual]);
    }
}

aclError copy(const char* function, void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
    if (!count) return ACL_SUCCESS;
    if (!dst || !src) return failed(function, dst ? "the source is null" : "the destination is null");
    if (count > destMax) return failed(function, "the count exceeds the size given for the destination");
    checkDirection(function, dst, src, kind);
    checkInside(function, dst, count);
    checkInside(function, src, count);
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

aclError copyRows(const char* function, void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                  size_t height, aclrtMemcpyKind kind) {
    if (width > dpitch || width > spitch) return failed(function, "the width exceeds a pitch");
    for (size_t row = 0; row < height; ++row) {
        const aclError error = copy(function, static_cast<char*>(dst) + row * dpitch, width,
                                    static_cast<const char*>(src) + row * spitch, width, kind);
        if (error) return error;
    }
    return ACL_SUCCESS;
}

aclError fill(const char* function, void* address, size_t maxCount, int32_t value, size_t count) {
    if (!count) return ACL_SUCCESS;
    if (!address) return failed(function, "the pointer is null");
    if (count > maxCount) return failed(function, "the count exceeds the size given for the memory");
    checkInside(function, address, count);
    if (onDevice(address))
        hw::ask("fill_on_device", address, value & 0xFF, count);
    else
        std::memset(address, value, count);
    return ACL_SUCCESS;
}

}  // namespace
}  // namespace acl

aclError aclInit(const char*) { return ACL_SUCCESS; }
aclError aclFinalize() { return ACL_SUCCESS; }

// Asking for the message or the code clears it.
const char* aclGetRecentErrMsg() {
    static std::string given;
    given = std::exchange(acl::runtime().message, "");
    return given.empty() ? nullptr : given.c_str();
}
aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(acl::runtime().error, ACL_SUCCESS); }
aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return acl::runtime().error; }

float aclFloat16ToFloat(aclFloat16 value) { return half::fromBits(value); }
aclFloat16 aclFloatToFloat16(float value) { return half(value).bits; }

// Devices and contexts

aclError aclrtSetDevice(int32_t deviceId) {
    if (const aclError error = acl::checkDevice(__func__, deviceId)) return error;
    acl::runtime().device = deviceId;
    if (!acl::runtime().context) acl::runtime().context = acl::make(acl::Kind::context);
    return ACL_SUCCESS;
}
aclError aclrtResetDevice(int32_t deviceId) { return acl::checkDevice(__func__, deviceId); }
aclError aclrtResetDeviceForce(int32_t deviceId) { return acl::checkDevice(__func__, deviceId); }
aclError aclrtGetDevice(int32_t* deviceId) { return acl::give(__func__, deviceId, acl::runtime().device); }
aclError aclrtGetDeviceCount(uint32_t* count) { return acl::give(__func__, count, 1); }
aclError aclrtGetRunMode(aclrtRunMode* runMode) { return acl::give(__func__, runMode, ACL_HOST); }
aclError aclrtSynchronizeDevice() { return ACL_SUCCESS; }
aclError aclrtSynchronizeDeviceWithTimeout(int32_t) { return ACL_SUCCESS; }

aclError aclrtGetDeviceInfo(uint32_t, aclrtDevAttr attr, int64_t* value) {
    switch (attr) {
        case ACL_DEV_ATTR_AICORE_CORE_NUM:
        case ACL_DEV_ATTR_CUBE_CORE_NUM:
            return acl::give(__func__, value, hw::ask("cube_cores"));
        case ACL_DEV_ATTR_VECTOR_CORE_NUM:
            return acl::give(__func__, value, 2 * hw::ask("cube_cores"));
        case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
            return acl::give(__func__, value, hw::ask("memory_size", "GM"));
        case ACL_DEV_ATTR_L2_CACHE_SIZE:
            return acl::give(__func__, value, hw::ask("memory_size", "L2"));
    }
    return acl::failed(__func__, "this attribute is not modelled");
}

const char* aclrtGetSocName() {
    static char name[128];
    hw::send("soc_name");
    hw::await(name, sizeof name - 1);
    return name;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
    if (const aclError error = acl::checkDevice(__func__, deviceId)) return error;
    acl::runtime().device = deviceId;
    return acl::give(__func__, context, acl::runtime().context = acl::make(acl::Kind::context));
}

aclError aclrtDestroyContext(aclrtContext context) {
    if (context == acl::runtime().context) acl::runtime().context = nullptr;
    return acl::destroy(__func__, context, acl::Kind::context);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    if (const aclError error = acl::check(__func__, context, acl::Kind::context)) return error;
    acl::runtime().context = context;
    return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
    if (acl::runtime().context) return acl::give(__func__, context, acl::runtime().context);
    return acl::failed(__func__, "there is no context: call aclrtSetDevice first", ACL_ERROR_RT_CONTEXT_NULL);
}

// Streams and events

aclError aclrtCreateStream(aclrtStream* stream) { return acl::give(__func__, stream, acl::make(acl::Kind::stream)); }
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t) { return aclrtCreateStream(stream); }
aclError aclrtDestroyStream(aclrtStream stream) { return acl::destroy(__func__, stream, acl::Kind::stream); }
aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }
aclError aclrtSynchronizeStream(aclrtStream stream) { return acl::check(__func__, stream, acl::Kind::stream); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) { return aclrtSynchronizeStream(stream); }
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) { return acl::check(__func__, event, stream); }

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
    if (const aclError error = acl::check(__func__, stream, acl::Kind::stream)) return error;
    return acl::give(__func__, status, ACL_STREAM_STATUS_COMPLETE);
}

aclError aclrtCreateEvent(aclrtEvent* event) { return acl::give(__func__, event, acl::make(acl::Kind::event)); }
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) { return aclrtCreateEvent(event); }
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t) { return aclrtCreateEvent(event); }
aclError aclrtDestroyEvent(aclrtEvent event) { return acl::destroy(__func__, event, acl::Kind::event); }
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) { return acl::check(__func__, event, stream); }
aclError aclrtSynchronizeEvent(aclrtEvent event) { return acl::check(__func__, event, acl::Kind::event); }
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t) { return aclrtSynchronizeEvent(event); }

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    if (const aclError error = acl::check(__func__, event, stream)) return error;
    acl::runtime().handles.at(event).recordedUs = hw::ask<double>("device_time_us");
    return ACL_SUCCESS;
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
    if (const aclError error = acl::check(__func__, event, acl::Kind::event)) return error;
    return acl::give(__func__, status, ACL_EVENT_RECORDED_STATUS_COMPLETE);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
    for (aclrtEvent event : {startEvent, endEvent}) {
        if (const aclError error = acl::check(__func__, event, acl::Kind::event)) return error;
        if (acl::runtime().handles.at(event).recordedUs < 0)
            return acl::failed(__func__, "an event was never recorded");
    }
    const auto& handles = acl::runtime().handles;
    return acl::give(__func__, ms, (handles.at(endEvent).recordedUs - handles.at(startEvent).recordedUs) / 1000);
}

// Memory

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy) { return acl::allocate(__func__, devPtr, size); }
aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy) {
    return acl::allocate(__func__, devPtr, size);
}
aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy) {
    return acl::allocate(__func__, devPtr, (size + 31) / 32 * 32);
}

aclError aclrtFree(void* devPtr) {
    if (hw::ask("free", devPtr)) return ACL_SUCCESS;
    return acl::failed(__func__, "this pointer did not come from aclrtMalloc, or has been freed");
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
    if (!size) return acl::failed(__func__, "the size is 0");
    if (const aclError error = acl::give(__func__, hostPtr, nullptr)) return error;
    if (!(*hostPtr = std::calloc(size, 1)))
        return acl::failed(__func__, "the host has not that much memory", ACL_ERROR_BAD_ALLOC);
    acl::runtime().hostSizes[static_cast<char*>(*hostPtr)] = size;
    return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* hostPtr) {
    if (!acl::runtime().hostSizes.erase(static_cast<char*>(hostPtr))) {
        return acl::failed(__func__, "this pointer did not come from aclrtMallocHost, or has been freed");
    }
    std::free(hostPtr);
    return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* free, size_t* total) {
    if (const aclError error = acl::give(__func__, free, hw::ask("free_memory"))) return error;
    return acl::give(__func__, total, hw::ask("memory_size", "GM"));
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
    return acl::fill(__func__, devPtr, maxCount, value, count);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
    if (const aclError error = acl::check(__func__, stream, acl::Kind::stream)) return error;
    return acl::fill(__func__, devPtr, maxCount, value, count);
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
    return acl::copy(__func__, dst, destMax, src, count, kind);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
    if (const aclError error = acl::check(__func__, stream, acl::Kind::stream)) return error;
    return acl::copy(__func__, dst, destMax, src, count, kind);
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
    return acl::copyRows(__func__, dst, dpitch, src, spitch, width, height, kind);
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
    if (const aclError error = acl::check(__func__, stream, acl::Kind::stream)) return error;
    return acl::copyRows(__func__, dst, dpitch, src, spitch, width, height, kind);
}
