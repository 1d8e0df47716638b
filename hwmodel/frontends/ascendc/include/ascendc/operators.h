// What the operators of a library use. building/operators/ answers the macros that stand for themselves.
#pragma once

#include "ascendc/operators/internals.h"
#include "ascendc/operators/keys.h"
#include "ascendc/operators/tiling.h"
#include "ascendc/operators/unreached.h"
#include "ascendc/operators/workspaces.h"
