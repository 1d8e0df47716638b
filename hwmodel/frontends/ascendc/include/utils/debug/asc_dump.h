#pragma once

#include "ascendc/printing/dumps.h"
