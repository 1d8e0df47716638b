"""A kernel's scalars are plain Python numbers. This is their arithmetic where `folding` cannot tell their types."""

import ctypes
import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from hwmodel.base.dtypes import BOOL, DType
from hwmodel.base.findings import Fault, TypeFault
from hwmodel.frontends.pypto.running.undefined import Undefined, spread
from hwmodel.isa.arithmetic import NUMBERS, scalar_codes

SCALAR_DTYPES = (BOOL, *NUMBERS)
Scalar = bool | int | float


class NarrowFloat(float):
    """A scalar on its way to an operation that depends on its type."""

    dtype: DType


class TypedInteger(int):
    dtype: DType


def labelled(dtype: DType, value: Any) -> Any:
    if type(value) not in (int, float):
        return value
    scalar = NarrowFloat(value) if dtype.is_float else TypedInteger(value)
    scalar.dtype = dtype
    return scalar


def is_scalar(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.floating | np.bool_)


def check_scalar_dtype(dtype: object) -> None:
    if not isinstance(dtype, DType):
        raise TypeFault(f"a scalar's type must be one of pl.DT_*, but is {dtype!r}")
    if dtype not in SCALAR_DTYPES:
        raise TypeFault(f"{dtype} is only for storage: a scalar cannot have that type")


def converted(value: Any, dtype: DType) -> Scalar:
    """As a cast in C does it."""
    check_scalar_dtype(dtype)
    return dtype.decode(element_codes(value, dtype)).item()


def element_codes(value: Any, dtype: DType) -> np.ndarray:
    return scalar_codes(bool(value) if dtype is BOOL and is_scalar(value) else value, dtype)


def single(value: float) -> float:
    return ctypes.c_float(value).value


def narrowed(value: Any) -> Any:
    return single(value) if type(value) is float else value


def truth(value: Any) -> Any:
    return bool(value) if is_scalar(value) else value


def _in_fp32(operation: Callable[[float, float], float], a: Any, b: Any) -> float:
    """A double has enough digits that rounding its result again is the same as computing in fp32."""
    return single(operation(single(a), single(b)))


# These run for most operators of a kernel, so each is written out with the integer path first.
def add(a: Any, b: Any) -> Any:
    result = a + b
    return result if type(result) is not float else _in_fp32(operator.add, a, b)


def subtract(a: Any, b: Any) -> Any:
    result = a - b
    return result if type(result) is not float else _in_fp32(operator.sub, a, b)


def multiply(a: Any, b: Any) -> Any:
    result = a * b
    return result if type(result) is not float else _in_fp32(operator.mul, a, b)


def quotient(a: Any, b: Any) -> Any:
    """Integers divide towards zero, as in C."""
    if isinstance(a, Undefined) or isinstance(b, Undefined):
        return spread(quotient, a, b)
    if isinstance(a, int) and isinstance(b, int):
        if b == 0:
            raise Fault(f"{a} is divided by zero")
        return a // b if (a < 0) == (b < 0) else -(-a // b)
    if isinstance(a, np.integer | int) and isinstance(b, np.integer | int):
        return quotient(int(a), int(b))
    return float(np.floor(divide(a, b))) if is_scalar(a) and is_scalar(b) else a // b


def remainder(a: Any, b: Any) -> Any:
    if isinstance(a, int | np.integer) and isinstance(b, int | np.integer):
        return a - b * quotient(a, b)
    if not (is_scalar(a) and is_scalar(b)):
        return a % b
    return _in_fp32(math.fmod, a, b) if single(b) and math.isfinite(single(a)) else math.nan


def divide(a: Any, b: Any) -> Any:
    """True division is in fp32, for integers too."""
    if not (is_scalar(a) and is_scalar(b)):
        return a / b
    if isinstance(a, Undefined) or isinstance(b, Undefined):
        return spread(divide, a, b)
    with np.errstate(all="ignore"):
        return float(np.float32(a) / np.float32(b))


def _extreme(choose: Callable[[Any, Any], Any]) -> Callable[..., Scalar]:
    def of_two(*operands: Any) -> Scalar:
        if len(operands) == 1 and isinstance(operands[0], Iterable):
            return choose(operands[0])  # type: ignore[call-arg]
        if len(operands) != 2:
            raise Fault(f"{choose.__name__} takes exactly two scalars in a kernel, but is given {len(operands)}")
        a, b = operands
        if type(a) is int and type(b) is int:
            return choose(a, b)
        if not (is_scalar(a) and is_scalar(b)):
            raise TypeFault(
                f"{choose.__name__} takes scalars, but is given {a!r} and {b!r}: for tiles use pl.{choose.__name__}imum"
            )
        if isinstance(a, Undefined) or isinstance(b, Undefined):
            return spread(of_two, a, b)
        has_float = any(isinstance(operand, float | np.floating) for operand in operands)
        return choose(single(a), single(b)) if has_float else choose(int(a), int(b))

    of_two.__name__ = of_two.__qualname__ = choose.__name__
    return of_two


smaller = _extreme(min)
larger = _extreme(max)


def constexpr(condition: Any, /) -> Any:
    """Marks a condition that is known before the kernel runs."""
    return condition
