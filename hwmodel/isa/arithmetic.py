"""Lane-wise arithmetic, defined once for its tile-level and register-level forms."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hwmodel.dtypes import BF16, BOOL, FP16, FP32, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, DType
from hwmodel.findings import Fault

SIGNED = (INT8, INT16, INT32, INT64)
INTEGERS = (*SIGNED, UINT8, UINT16, UINT32, UINT64)
FLOATS = (FP16, BF16, FP32)
NUMBERS = (*INTEGERS, *FLOATS)
_WIDE_NUMBERS = tuple(dtype for dtype in NUMBERS if dtype.bits > 8)


@dataclass(frozen=True, eq=False)
class Lanewise:
    function: Callable[..., np.ndarray]
    dtypes: tuple[DType, ...]
    instruction: str
    with_scalar: str = ""  # the instruction that takes its last operand from a scalar, where there is one
    on_codes: bool = False


def scalar_codes(value: object, dtype: DType) -> np.ndarray:
    """A kernel's scalar as one element: integers wrap, and a float passes through fp32, as on the scalar unit."""
    if not isinstance(value, int | float | np.number | np.bool_):
        raise Fault(f"expected a scalar, but got {value!r}")
    with np.errstate(all="ignore"):
        if dtype.is_float:
            return dtype.encode(np.full((1, 1), value, np.float32))
    if not np.isfinite(float(value)):
        raise Fault(f"{value} cannot be converted to {dtype}")
    return np.full((1, 1), int(value) % (1 << dtype.bits), dtype.code)


def _flushed(values: np.ndarray) -> np.ndarray:
    """Exp, log, root and division give zero in place of a denormal."""
    denormal = np.abs(values) < np.finfo(np.float32).tiny
    return np.where(denormal, np.copysign(np.float32(0), values), values) if denormal.any() else values


def _divide(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if a.dtype.kind == "f":
        return _flushed(a / b)
    return (a - np.fmod(a, b)) // b  # towards zero


def _shift_left(values: np.ndarray, by: np.ndarray) -> np.ndarray:
    return values << by.astype(values.dtype)


ADD = Lanewise(np.add, NUMBERS, "vadd", "vadds")
SUB = Lanewise(np.subtract, NUMBERS, "vsub", "vadds")
MUL = Lanewise(np.multiply, _WIDE_NUMBERS, "vmul", "vmuls")
DIV = Lanewise(_divide, tuple(dtype for dtype in _WIDE_NUMBERS if dtype is not BF16), "vdiv")
MAX = Lanewise(np.maximum, NUMBERS, "vmax", "vmaxs")
MIN = Lanewise(np.minimum, NUMBERS, "vmin", "vmins")
NEG = Lanewise(np.negative, (*SIGNED, FP16, FP32), "vneg")
ABS = Lanewise(np.abs, (*SIGNED, FP16, FP32), "vabs")
RELU = Lanewise(lambda x: np.maximum(x, 0), (INT32, INT64, FP16, FP32), "vrelu")
EXP = Lanewise(lambda x: _flushed(np.exp(x)), (FP16, FP32), "vexp")
LOG = Lanewise(lambda x: np.log(_flushed(x)), (FP16, FP32), "vln")
SQRT = Lanewise(lambda x: np.sqrt(_flushed(x)), (FP16, FP32), "vsqrt")
AND = Lanewise(np.bitwise_and, (BOOL, *NUMBERS), "vand", on_codes=True)
OR = Lanewise(np.bitwise_or, AND.dtypes, "vor", on_codes=True)
XOR = Lanewise(np.bitwise_xor, AND.dtypes, "vxor", on_codes=True)
NOT = Lanewise(np.invert, NUMBERS, "vnot", on_codes=True)
SHIFT_RIGHT = Lanewise(lambda values, by: values >> by.astype(values.dtype), INTEGERS, "vshr", "vshrs")
SHIFT_LEFT = Lanewise(_shift_left, INTEGERS, "vshl", "vshls")
