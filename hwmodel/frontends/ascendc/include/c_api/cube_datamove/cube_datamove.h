// The copies of the cube core.
#pragma once

#include "c_api/cube_datamove/drains.h"
#include "c_api/cube_datamove/loads.h"
