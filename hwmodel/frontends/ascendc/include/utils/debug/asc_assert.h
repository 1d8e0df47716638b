#pragma once

#include "ascendc/printing/asserts.h"
