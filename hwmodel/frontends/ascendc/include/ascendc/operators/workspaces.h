// The workspace in GM: first the system's part, then the user's.
#pragma once

#include "hwmodel/device.h"

namespace hw {

struct Workspaces {
    uint8_t *system, *user;
};
// An operator's launch sets these for all its cores, and the kernel cannot change them.
inline Workspaces givenWorkspaces;

}  // namespace hw

inline uint8_t* GetSysWorkSpacePtr() {
    return hw::givenWorkspaces.system ? hw::givenWorkspaces.system : hw::own<hw::Workspaces>().system;
}

namespace AscendC {

using ::GetSysWorkSpacePtr;
constexpr size_t RESERVED_WORKSPACE = 16 << 20;

inline void SetSysWorkspaceForce(uint8_t* workspace) { hw::own<hw::Workspaces>().system = workspace; }
inline void SetSysWorkspace(uint8_t* workspace) {
    if (!GetSysWorkSpacePtr()) SetSysWorkspaceForce(workspace);
}
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
    SetSysWorkspace(workspace);
    return hw::givenWorkspaces.user ? hw::givenWorkspaces.user : GetSysWorkSpacePtr() + RESERVED_WORKSPACE;
}

}  // namespace AscendC
