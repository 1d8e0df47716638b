// What a library's build puts before each of its operators.
#pragma once

#define ASCENDC_TPL_KERNEL

#include "basic_api/kernel_type.h"
#include "kernel_operator.h"
#include "register/tilingdata_base.h"
#include "utils/tiling/template_argument.h"
