// Lets a program that CMake built be started like any other. It turns into the model, which runs it again as a child.
#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace hw {

extern const char* const modelCommand[];  // it ends with a null pointer

namespace {

// Then the program is under way, and must not begin again. At its start, only the loader is among our callers.
bool isLoadedByDlopen() {
    void* frames[16];
    return std::any_of(frames, frames + backtrace(frames, std::size(frames)), [](void* frame) {
        Dl_info place;
        return dladdr(frame, &place) && place.dli_sname && !std::strcmp(place.dli_sname, "dlopen");
    });
}

// This library is loaded first, so none of the user's code has run yet.
[[gnu::constructor(101)]] void startTheModel(int count, char** words) {
    if (std::getenv("HWMODEL_SOCKET") || isLoadedByDlopen()) return;
    std::vector<const char*> command;
    for (auto word = modelCommand; *word; ++word) command.push_back(*word);
    command.push_back(realpath("/proc/self/exe", nullptr));
    command.insert(command.end(), words, words + count + 1);
    execv(command[0], const_cast<char**>(command.data()));
    std::fprintf(stderr, "hwmodel: this program was built with %s, which cannot be started (%s): build it afresh\n",
                 command[0], std::strerror(errno));
    _exit(2);
}

}  // namespace
}  // namespace hw
