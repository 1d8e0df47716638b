// Of the tiling library, only the platform is modelled.
#pragma once

#include "tiling/platform/platform_ascendc.h"
