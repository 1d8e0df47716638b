// AscendC::Reg: operations on registers, for use inside a vector function.
#pragma once

#include "ascendc/reg/arithmetic.h"
#include "ascendc/reg/conversions.h"
#include "ascendc/reg/masks.h"
#include "ascendc/reg/moves.h"
#include "ascendc/reg/older_names.h"
#include "ascendc/reg/reductions.h"
#include "ascendc/reg/registers.h"
#include "ascendc/reg/transfers.h"
#include "ascendc/reg/unaligned.h"
