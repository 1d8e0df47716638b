// Tells the model of a crash, with its place, and ties the program's life to the model's.
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdlib>
#include <iterator>

#include "library.h"

namespace hw {
namespace {

void report(int signal, siginfo_t* details, void*) {
    constexpr int own = 2;  // this function's frame and the signal's
    void* frames[own + 10];
    const int depth = backtrace(frames, std::size(frames));
    frames[own] = static_cast<char*>(frames[own]) + 1;  // unlike the others, it is no return address
    abandonVectorFunction();
    const int64_t words[] = {signal, reinterpret_cast<int64_t>(details->si_addr)};
    emitFrom(frames + own, depth - own, "crashed", "ii", words);
    exchange();
    _exit(1);
}

[[gnu::constructor(102)]] void watchForCrashes() {
    const char* socket = std::getenv("HWMODEL_SOCKET");
    if (!socket) return;
    fcntl(std::atoi(socket), F_SETFD, FD_CLOEXEC);  // a program that this one starts needs a model of its own
    unsetenv("HWMODEL_SOCKET");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    static char room[1 << 18];  // a crash may be that of a full stack
    const stack_t stack{.ss_sp = room, .ss_flags = 0, .ss_size = sizeof room};
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_sigaction = report;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGVTALRM})
        sigaction(signal, &action, nullptr);
}

}  // namespace
}  // namespace hw
