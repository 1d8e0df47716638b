// The vendor's has the tiling structs of the high-level libraries, which are not modelled.
#pragma once

#include <cstdint>
