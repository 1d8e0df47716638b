// The C++ interface of Ascend C. Each header under ascendc/ holds one family.
#pragma once

#include "ascendc/copies.h"
#include "ascendc/pools.h"
#include "ascendc/reg.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"
#include "ascendc/tensors.h"
#include "ascendc/vector.h"
