// Printing and asserting in a kernel.
#pragma once

#include "ascendc/printing/asserts.h"
#include "ascendc/printing/dumps.h"
#include "ascendc/printing/stamps.h"
#include "ascendc/printing/text.h"
