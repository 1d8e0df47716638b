// Both kinds of core run a kernel's whole body, and vector cores skip what is meant for the cube.
#pragma once

#include "hwmodel/device.h"

namespace hw {

template <typename... Arguments>
void sendOnCube(const char* name, const Arguments&... arguments) {
    if (!onCore() || place().isCube) send(name, arguments...);
}

}  // namespace hw
