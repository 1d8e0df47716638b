// The tensor interface of Ascend C, in AscendC::Te.
#pragma once

#include "c_api/asc_simd.h"
#include "tensor_api/drains.h"
#include "tensor_api/l0_loads.h"
#include "tensor_api/l1_loads.h"
#include "tensor_api/moves.h"
#include "tensor_api/products.h"
