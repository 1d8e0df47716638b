#pragma once

#include "ascendc/std/numeric.h"
