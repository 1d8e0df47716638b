// AscendC::Reg: operations on registers, for use inside a vector function.
#pragma once

#include "ascendc/reg/arithmetic.h"
#include "ascendc/reg/masks.h"
#include "ascendc/reg/registers.h"
#include "ascendc/reg/transfers.h"
