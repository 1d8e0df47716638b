"""Lane-wise arithmetic, defined once for its tile-level and register-level forms."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hwmodel.base.dtypes import (
    BF16,
    BOOL,
    FP8E4M3FN,
    FP8E5M2,
    FP8E8M0,
    FP16,
    FP32,
    HF8,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    UINT32,
    UINT64,
    DType,
)
from hwmodel.base.findings import Fault

SIGNED = (INT8, INT16, INT32, INT64)
INTEGERS = (*SIGNED, UINT8, UINT16, UINT32, UINT64)
FLOATS = (FP16, BF16, FP32)
NUMBERS = (*INTEGERS, *FLOATS)
MOVABLE = (BOOL, *NUMBERS)
BYTE_FLOATS = (FP8E4M3FN, FP8E5M2, FP8E8M0, HF8)
_WIDE_NUMBERS = tuple(dtype for dtype in NUMBERS if dtype.bits > 8)
_WIDE_BUT_BF16 = tuple(dtype for dtype in _WIDE_NUMBERS if dtype is not BF16)
_LEAST_NORMAL_FP16, _LEAST_NORMAL_FP32 = 2.0**-14, 2.0**-126
_REFINED_ROOT_LIMIT = 85070596800837026223494223584045301760.0  # from PyPTO's description of vf.sqrt


@dataclass(frozen=True, eq=False)
class Lanewise:
    function: Callable[..., np.ndarray]
    dtypes: tuple[DType, ...]
    instruction: str
    with_scalar: str = ""  # the instruction that takes its last operand from a scalar, where there is one
    on_codes: bool = False
    flushes: bool = False  # it has no denormals

    def options(self, dtype: DType) -> tuple[float, ...]:
        """What `function` takes after its operands. It works in fp32, so it must be told where fp16's range ends."""
        return (_LEAST_NORMAL_FP16,) if self.flushes and dtype is FP16 else ()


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


def _all_reach(values: np.ndarray, least: float) -> bool:
    """False if there is a NaN. This is quicker than `min`, and than comparing each."""
    return not values.size or values.item(values.argmin()) >= least


def _flushed(values: np.ndarray, least: float) -> np.ndarray:
    sizes = np.abs(values)
    return values if _all_reach(sizes, least) else np.where(sizes < least, np.copysign(np.float32(0), values), values)


def _exp(values: np.ndarray, least: float = _LEAST_NORMAL_FP32) -> np.ndarray:
    powers = np.exp(values)
    if not _all_reach(powers, least):
        powers[powers < least] = 0
    return powers


def _log(values: np.ndarray, least: float = _LEAST_NORMAL_FP32) -> np.ndarray:
    return np.log(_flushed(values, least))


def _root(values: np.ndarray, least: float = _LEAST_NORMAL_FP32) -> np.ndarray:
    return np.sqrt(_flushed(values, least))


def _divide(a: np.ndarray, b: np.ndarray, least: float = _LEAST_NORMAL_FP32) -> np.ndarray:
    if a.dtype.kind == "f":
        # fp16 operands keep their denormals: PyPTO's on-chip tests divide by such values and expect finite results.
        return _flushed(_flushed(a, _LEAST_NORMAL_FP32) / _flushed(b, _LEAST_NORMAL_FP32), least)
    return (a - np.fmod(a, b)) // b  # towards zero


def _tied_at_zero(extreme: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray | None:
    """Where two floats are both zeros, if anywhere."""
    if extreme.dtype.kind == "f" and np.count_nonzero(tied := extreme == 0):
        tied &= a == b
        if np.count_nonzero(tied):
            return tied
    return None


def _maximum(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """+0 is above -0, which NumPy leaves open."""
    tied = _tied_at_zero(larger := np.maximum(a, b), a, b)
    return larger if tied is None else np.where(tied, a + b, larger)


def _minimum(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    tied = _tied_at_zero(smaller := np.minimum(a, b), a, b)
    return smaller if tied is None else np.where(tied, -(-a - b), smaller)


def _fused(addend: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The product is not rounded: fp64 holds it exactly."""
    return np.multiply(a, b, dtype=np.float64 if a.dtype.kind == "f" else None) + addend


ADD = Lanewise(np.add, NUMBERS, "vadd", "vadds")
SUB = Lanewise(np.subtract, NUMBERS, "vsub", "vadds")
MUL = Lanewise(np.multiply, _WIDE_NUMBERS, "vmul", "vmuls")
MUL_BY_SCALAR = Lanewise(np.multiply, _WIDE_BUT_BF16, "vmul", "vmuls")
DIV = Lanewise(_divide, _WIDE_BUT_BF16, "vdiv", flushes=True)
MAX = Lanewise(_maximum, NUMBERS, "vmax", "vmaxs")
MIN = Lanewise(_minimum, NUMBERS, "vmin", "vmins")
NEG = Lanewise(np.negative, (*SIGNED, FP16, FP32), "vneg")
ABS = Lanewise(np.abs, (*SIGNED, FP16, FP32), "vabs")
ABS_SUB = Lanewise(lambda a, b: np.abs(a - b), (INT64, FP16, FP32), "vabsdif")
RELU = Lanewise(lambda x: np.maximum(x, 0), (INT32, INT64, FP16, FP32), "vrelu")
PRELU = Lanewise(lambda x, slope: np.where(x < 0, x * slope, x), (FP16, FP32), "vprelu", "vlrelu")
EXP = Lanewise(_exp, (FP16, FP32), "vexp", flushes=True)
EXP_SUB = Lanewise(lambda a, b: _exp(a - b), (FP32,), "vexpdif")
LOG = Lanewise(_log, (FP16, FP32), "vln", flushes=True)
SQRT = Lanewise(_root, (FP16, FP32), "vsqrt", flushes=True)
REFINED_SQRT = Lanewise(lambda x: np.where((x > _REFINED_ROOT_LIMIT) & (x < np.inf), 0, np.sqrt(x)), (FP32,), "vsqrt")
AND = Lanewise(np.bitwise_and, (*MOVABLE, *BYTE_FLOATS), "vand", on_codes=True)
OR = Lanewise(np.bitwise_or, AND.dtypes, "vor", on_codes=True)
XOR = Lanewise(np.bitwise_xor, AND.dtypes, "vxor", on_codes=True)
NOT = Lanewise(np.invert, (BOOL, *INTEGERS, FP16, FP32), "vnot", on_codes=True)
SHIFT_RIGHT = Lanewise(lambda values, by: values >> by.astype(values.dtype), INTEGERS, "vshr", "vshrs")
SHIFT_LEFT = Lanewise(lambda values, by: values << by.astype(values.dtype), INTEGERS, "vshl", "vshls")

# The first operand of these is the destination.
MUL_ADD_DST = Lanewise(_fused, _WIDE_NUMBERS, "vmula")
MUL_DST_ADD = Lanewise(lambda dst, factor, addend: _fused(addend, dst, factor), FLOATS, "vmadd")
AXPY = Lanewise(_fused, (INT64, UINT64, FP16, FP32), "vaxpy", "vaxpy")
