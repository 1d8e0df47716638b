"""The element types. Memory holds codes (unsigned integers); arithmetic works on the values they decode to."""

from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike


class DType:
    """An element type. Each exists once, so compare with `is`."""

    def __init__(self, name: str, short: str, numpy: Any) -> None:
        self.name = name
        self.short = short  # as machine instructions spell it
        self.numpy = np.dtype(numpy)
        self.size = self.numpy.itemsize  # bytes of one code
        self.bits = 8 * self.size
        self.code = np.dtype(f"u{self.size}")
        self.is_float = self.numpy.kind not in "iub"
        self.arithmetic = np.dtype(np.float32) if self.is_float else self.numpy
        limits: Any = ml_dtypes.finfo(numpy) if self.is_float else np.iinfo(np.uint8 if numpy is np.bool_ else numpy)
        self.lowest, self.highest = (
            (float(limits.min), float(limits.max)) if self.is_float else (limits.min, limits.max)
        )

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """The values of `codes`, as fp32 for every float type. The result may share their memory."""
        return codes.view(self.numpy).astype(self.arithmetic, copy=False)

    def encode(self, values: ArrayLike) -> np.ndarray:
        """The codes of `values`: floats round to nearest even and integers wrap."""
        return np.asarray(values).astype(self.numpy, copy=False).view(self.code)

    def __repr__(self) -> str:
        return f"DT_{self.name}"

    def __reduce__(self) -> str:
        return self.name


BOOL = DType("BOOL", "u8", np.bool_)
INT8 = DType("INT8", "s8", np.int8)
INT16 = DType("INT16", "s16", np.int16)
INT32 = DType("INT32", "s32", np.int32)
INT64 = DType("INT64", "s64", np.int64)
UINT8 = DType("UINT8", "u8", np.uint8)
UINT16 = DType("UINT16", "u16", np.uint16)
UINT32 = DType("UINT32", "u32", np.uint32)
UINT64 = DType("UINT64", "u64", np.uint64)
FP16 = DType("FP16", "f16", np.float16)
BF16 = DType("BF16", "bf16", ml_dtypes.bfloat16)
FP32 = DType("FP32", "f32", np.float32)

_UNSIGNED = {dtype.bits: dtype for dtype in (UINT8, UINT16, UINT32, UINT64)}


def unsigned(bits: int) -> DType:
    return _UNSIGNED[bits]
