"""The lane-wise arithmetic of tile operations, which take other types than registers do and may need several steps."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from hwmodel.base.dtypes import BF16, FP16, FP32, INT32, DType
from hwmodel.isa import arithmetic
from hwmodel.isa.arithmetic import INTEGERS, NUMBERS, Lanewise


@dataclass(frozen=True, eq=False)
class Formula:
    """`function` takes the element type and then the operands."""

    function: Callable[..., np.ndarray]
    dtypes: tuple[DType, ...]
    instructions: str  # each works on the result of the one before
    with_scalar: str = ""
    on_codes: bool = False


def sized(dtypes: Iterable[DType], *bits: int) -> tuple[DType, ...]:
    return tuple(dtype for dtype in dtypes if dtype.bits in bits)


HALF_OR_SINGLE = (FP16, FP32)
UP_TO_32_BITS = sized(NUMBERS, 8, 16, 32)
_FROM_16_BITS = sized(NUMBERS, 16, 32, 64)
_DIVISIBLE = tuple(dtype for dtype in _FROM_16_BITS if dtype is not BF16)
_BIT_FIELDS = sized(INTEGERS, 8, 16, 32)


def _single(step: Lanewise, dtypes: tuple[DType, ...]) -> Formula:
    def function(dtype: DType, *operands: np.ndarray) -> np.ndarray:
        return step.function(*operands, *step.options(dtype))

    return Formula(function, dtypes, step.instruction, step.with_scalar, step.on_codes)


@cache
def mirrored(formula: Formula) -> Formula:
    """With its two operands in the other order."""
    return replace(formula, function=lambda dtype, first, second: formula.function(dtype, second, first))


def _stored(dtype: DType, values: np.ndarray) -> np.ndarray:
    """As a register of `dtype` holds them between two steps."""
    return values if dtype is FP32 else dtype.decode(dtype.encode(values))


def _reciprocal(dtype: DType, values: np.ndarray) -> np.ndarray:
    return DIV.function(dtype, np.ones((1, 1), np.float32), values)


ADD = _single(arithmetic.ADD, NUMBERS)
SUB = _single(arithmetic.SUB, NUMBERS)
MUL = _single(arithmetic.MUL, _FROM_16_BITS)
DIV = _single(arithmetic.DIV, _DIVISIBLE)
MAX = _single(arithmetic.MAX, NUMBERS)
MIN = _single(arithmetic.MIN, NUMBERS)
ABS = _single(arithmetic.ABS, (*sized(arithmetic.SIGNED, 8, 16, 32), *HALF_OR_SINGLE))
RELU = _single(arithmetic.RELU, (INT32, *HALF_OR_SINGLE))
EXP = _single(arithmetic.EXP, HALF_OR_SINGLE)
LOG = _single(arithmetic.LOG, HALF_OR_SINGLE)
SQRT = _single(arithmetic.SQRT, HALF_OR_SINGLE)
AND = _single(arithmetic.AND, _BIT_FIELDS)
OR = _single(arithmetic.OR, _BIT_FIELDS)
XOR = _single(arithmetic.XOR, _BIT_FIELDS)
NOT = _single(arithmetic.NOT, _BIT_FIELDS)
SHIFT_LEFT = _single(arithmetic.SHIFT_LEFT, INTEGERS)
SHIFT_RIGHT = _single(arithmetic.SHIFT_RIGHT, INTEGERS)
NEG = Formula(lambda _, x: arithmetic.NEG.function(x), _FROM_16_BITS, "vmuls")  # by -1
RECIP = Formula(_reciprocal, HALF_OR_SINGLE, "vdiv")
RSQRT = Formula(lambda t, x: _reciprocal(t, _stored(t, SQRT.function(t, x))), HALF_OR_SINGLE, "vsqrt vdiv")
REM = Formula(lambda _, a, b: np.remainder(a, b), _DIVISIBLE, "vdiv vtrc vmul vsub")  # with the divisor's sign
ADD_THREE = Formula(lambda t, a, b, c: _stored(t, a + b) + c, sized(NUMBERS, 16, 32), "vadd vadd")
EXP_OF_DIFFERENCE = Formula(lambda t, a, b: EXP.function(t, _stored(t, a - b)), HALF_OR_SINGLE, "vsub vexp")
