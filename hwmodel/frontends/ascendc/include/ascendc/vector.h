// The vector operations on LocalTensor. Most are vector functions, and take their time from their loop over registers.
#pragma once

#include "ascendc/vector/arithmetic.h"
#include "ascendc/vector/casts.h"
#include "ascendc/vector/comparisons.h"
#include "ascendc/vector/dequantising.h"
#include "ascendc/vector/filling.h"
#include "ascendc/vector/indexed.h"
#include "ascendc/vector/masks.h"
#include "ascendc/vector/moves.h"
#include "ascendc/vector/reductions.h"
#include "ascendc/vector/repeat_reductions.h"
#include "ascendc/vector/scalar_forms.h"
#include "ascendc/vector/selection.h"
#include "ascendc/vector/sorting.h"
#include "ascendc/vector/transposes.h"
