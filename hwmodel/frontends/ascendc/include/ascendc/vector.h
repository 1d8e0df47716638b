// The vector operations on LocalTensor. Each is a vector function, and takes its time from its loop over registers.
#pragma once

#include "ascendc/vector/arithmetic.h"
