// The ways into the cube's memories. Those that share their form with a copy of the vector cores are in copies.h.
#pragma once

#include "ascendc/cube/l1_copies.h"
#include "ascendc/cube/load_2d.h"
#include "ascendc/cube/load_3d.h"
#include "ascendc/cube/load_bit_modes.h"
