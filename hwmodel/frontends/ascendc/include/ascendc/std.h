// AscendC::Std, and the layouts that are built of its tuples.
#pragma once

#include "ascendc/std/layouts.h"
#include "ascendc/std/numeric.h"
#include "ascendc/std/traits.h"
#include "ascendc/std/tuple.h"
