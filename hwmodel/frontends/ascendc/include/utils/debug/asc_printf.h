#pragma once

#include "ascendc/printing/text.h"
