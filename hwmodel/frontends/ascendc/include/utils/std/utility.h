#pragma once

#include "ascendc/std/traits.h"
