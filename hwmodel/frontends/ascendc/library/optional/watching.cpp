// For a sweep: tells the model of each file and variable before the program uses it. These definitions take the place
// of the C library's, for the C++ library too.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <string>

#include "../library.h"

namespace {

std::atomic<bool> hasMissed;
std::string* firstFolder;

std::string folder() {
    char path[4096];
    return getcwd(path, sizeof path) ? path : "";
}

// Only the host's first thread may use the wire.
void tell(const char* use, const std::string& subject, int flags = 0) {
    static const pid_t program = getpid();
    if (!firstFolder) return;
    if (syscall(SYS_gettid) != program || hw::onCore()) {
        hasMissed = true;
    } else {
        hw::send("uses", use, flags);
        hw::exchange(subject.data(), subject.size());
    }
}

void tellOfPath(const char* use, const char* path, int flags = 0, int from = AT_FDCWD) {
    if (!firstFolder || !*path) return;
    if (*path != '/' && from != AT_FDCWD) return tell("unseen", path);
    tell(use, *path == '/' || folder() == *firstFolder ? path : folder() + "/" + path, flags);
}

int flagsOf(const char* mode) {
    return *mode == 'w' ? O_TRUNC : *mode == 'a' && !std::strchr(mode, '+') ? O_WRONLY : 0;
}

int openFrom(int from, const char* path, int flags, va_list rest) {
    const int mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;
    tellOfPath("file", path, flags, from);
    return syscall(SYS_openat, from, path, flags, mode);
}

[[gnu::constructor(103)]] void begin() { firstFolder = new std::string(folder()); }

[[gnu::destructor(103)]] void end() {
    if (hasMissed) tell("unseen", "");
}

}  // namespace

// The names differ in C++, since the system's headers have declared the real ones in their own ways.
#define HW_WATCH(Result, name, parameters, arguments, telling)                            \
    extern "C" [[gnu::weak]] Result watched_##name parameters __asm__(#name);             \
    Result watched_##name parameters {                                                    \
        telling;                                                                          \
        return reinterpret_cast<Result(*) parameters>(dlsym(RTLD_NEXT, #name)) arguments; \
    }
#define HW_WATCH_OPEN(name, from, ...)                                            \
    extern "C" [[gnu::weak]] int watched_##name(__VA_ARGS__, ...) __asm__(#name); \
    int watched_##name(__VA_ARGS__, ...) {                                        \
        va_list rest;                                                             \
        va_start(rest, flags);                                                    \
        const int file = openFrom(from, path, flags, rest);                       \
        va_end(rest);                                                             \
        return file;                                                              \
    }

using Text = const char*;
HW_WATCH_OPEN(open, AT_FDCWD, Text path, int flags)
HW_WATCH_OPEN(open64, AT_FDCWD, Text path, int flags)
HW_WATCH_OPEN(openat, from, int from, Text path, int flags)
HW_WATCH(FILE*, fopen, (Text path, Text mode), (path, mode), tellOfPath("file", path, flagsOf(mode)))
HW_WATCH(FILE*, fopen64, (Text path, Text mode), (path, mode), tellOfPath("file", path, flagsOf(mode)))
HW_WATCH(FILE*, freopen, (Text path, Text mode, FILE* old), (path, mode, old),
         tellOfPath("file", path ? path : "", flagsOf(mode)))
HW_WATCH(int, access, (Text path, int mode), (path, mode), tellOfPath("status", path))
HW_WATCH(DIR*, opendir, (Text path), (path), tellOfPath("folder", path))
HW_WATCH(DIR*, fdopendir, (int file), (file), tell("unseen", ""))
HW_WATCH(int, system, (Text command), (command), tell("unseen", ""))
HW_WATCH(FILE*, popen, (Text command, Text mode), (command, mode), tell("unseen", ""))
HW_WATCH(pid_t, fork, (), (), tell("unseen", ""))

// Older C libraries have no `stat` to pass the call on to.
extern "C" [[gnu::weak]] int watchedStat(Text path, struct stat* status) __asm__("stat");
int watchedStat(Text path, struct stat* status) {
    tellOfPath("status", path);
    return fstatat(AT_FDCWD, path, status, 0);
}

// Looking up the real one could call this again. So could the wire, which reads a variable of its own.
extern "C" [[gnu::weak]] char* watchedGetenv(Text name) __asm__("getenv");
char* watchedGetenv(Text name) {
    if (firstFolder && std::strncmp(name, "HWMODEL_", 8)) tell("variable", name);
    const size_t length = std::strlen(name);
    for (char** each = environ; each && *each; ++each) {
        if (!std::strncmp(*each, name, length) && (*each)[length] == '=') return *each + length + 1;
    }
    return nullptr;
}
