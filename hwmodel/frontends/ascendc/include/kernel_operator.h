// The C++ interface of Ascend C. Each header under ascendc/ holds one family.
#pragma once

#include "ascendc/cache.h"
#include "ascendc/composite_copies.h"
#include "ascendc/control.h"
#include "ascendc/copies.h"
#include "ascendc/cross_core.h"
#include "ascendc/cube.h"
#include "ascendc/pools.h"
#include "ascendc/printing.h"
#include "ascendc/reg.h"
#include "ascendc/scalars.h"
#include "ascendc/std.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"
#include "ascendc/tensor_lists.h"
#include "ascendc/tensors.h"
#include "ascendc/vector.h"
