// The cube: the ways into its buffers, its products, and the way out.
#pragma once

#include "ascendc/cube/fixpipe.h"
#include "ascendc/cube/loads.h"
#include "ascendc/cube/mmad.h"
