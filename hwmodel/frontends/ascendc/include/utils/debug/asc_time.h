#pragma once

#include "ascendc/printing/stamps.h"
