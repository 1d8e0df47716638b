// The code of each closure, for each side that its source was compiled for.
#include <map>
#include <string>
#include <tuple>

#include "library.h"

namespace hw {
namespace {

Code& entryOf(const Closure& closure) {
    static std::map<std::tuple<uint64_t, int32_t, size_t, std::string>, Code> entries;
    return entries[{closure.unit, closure.side, closure.size, closure.type}];
}

const char* nameOfSide() { return coreType() == 1 ? "the cube" : "vector cores"; }

}  // namespace

int32_t coreType() { return !onCore() ? 0 : place().isCube ? 1 : 2; }

void enrol(const Closure& closure, Code code) { entryOf(closure) = code; }

Code codeOf(const Closure& closure, const char* function) {
    if (const Code code = entryOf(closure)) return code;
    fail("invalid-argument",
         "{} has not been compiled for {}. Under their macros its source must define it with the same parameters, "
         "and have a kernel for them. A template must be launched or instantiated there too",
         function, nameOfSide());
}

void refuseOtherSide(const char* function) {
    fail("invalid-argument",
         "{} is compiled differently for each core type, and is called on {} from another source. That is not "
         "modelled for a template, a constructor, an operator or an unnamed parameter: define it in a header",
         function, nameOfSide());
}

}  // namespace hw
