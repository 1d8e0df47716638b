#pragma once

#include "ascendc/std/tuple.h"
