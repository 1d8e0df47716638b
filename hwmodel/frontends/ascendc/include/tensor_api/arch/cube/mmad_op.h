#pragma once

#include "tensor_api/tensor.h"
