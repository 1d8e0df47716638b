"""Operators on run-time scalars of known types, for the cases in which Python's own may not be right."""

import math
import operator
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, partial
from typing import Any

import numpy as np

from hwmodel.base.dtypes import BOOL, FP32, INT64, UINT64, DType
from hwmodel.frontends.pypto.compiling.folding.known import limits, spelt
from hwmodel.frontends.pypto.compiling.folding.plan import Conversion, Operation
from hwmodel.frontends.pypto.compiling.folding.promotion import COMPARISONS, SHIFTS, is_signed
from hwmodel.frontends.pypto.running.context import CURRENT, kernel_line, warn
from hwmodel.frontends.pypto.running.undefined import Undefined, spread
from hwmodel.frontends.pypto.types.scalars import converted, divide, is_scalar, quotient, remainder, single
from hwmodel.isa.instruction import Breach
from hwmodel.isa.simt import Accesses

THREADS_LAUNCH: ContextVar[Accesses] = ContextVar("launch")  # set in a SIMT thread, which has no core
_SYMBOLS = {
    "floordiv": "//",
    "mod": "%",
    "rshift": ">>",
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}
_KEEP_THEIR_SIZE = (*COMPARISONS, "floordiv", "mod", "min", "max")
_OF_INTEGERS = {"floordiv": quotient, "mod": remainder}
_OF_FLOATS = {**_OF_INTEGERS, "truediv": divide}
_WIDEN = "Fix: make an operand 64 bits wide. A pl.DT_INT64 argument, a DYNAMIC dimension and a tiling field are."
_COUNTER = (
    "on the chip a loop's counter is a uint64, and so is what is computed from it.\n"
    "  Fix: keep it from going below zero, as with `i + 1 < n` for `i < n - 1`, or with pl.max(..., 0)."
)
Report = Callable[[str], None]


def _report(message: str) -> None:
    if CURRENT.get(None):
        warn("invalid-argument", message, "scalar arithmetic")
    elif threads := THREADS_LAUNCH.get(None):
        threads.breaches.append(Breach("invalid-argument", message, kernel_line()))


def _keep_quiet(message: str) -> None:
    """Arithmetic on an undefined scalar is reported where it is used."""


def _python(name: str) -> Callable[[Any, Any], Any]:
    return {"min": min, "max": max}.get(name) or getattr(operator, name)


def wrapped(value: int, dtype: DType) -> int:
    return (value - dtype.lowest) % (1 << dtype.bits) + dtype.lowest


@cache
def converter(conversion: Conversion) -> Callable[[Any], Any]:
    low, high = (1, 0) if conversion.dtype.is_float else limits(conversion.dtype)

    def convert(value: Any) -> Any:
        if type(value) is int and low <= value <= high:
            return value
        if isinstance(value, Undefined):
            return spread(partial(_convert, conversion, _keep_quiet), value)
        return _convert(conversion, _report, value) if is_scalar(value) else value

    return convert


def _convert(conversion: Conversion, report: Report, value: Any) -> Any:
    dtype = conversion.dtype
    if dtype.is_float:
        return _rounded(value, dtype)
    if dtype is BOOL or not math.isfinite(value):
        return converted(value, dtype)
    result = wrapped(int(value), dtype)
    if conversion.what and result != int(value):
        fix = f"\n  {_WIDEN}" if dtype.bits < 64 else ""
        report(f"{conversion.what} {value} overflows {spelt(dtype)}, and wraps to {result}.{fix}")
    return result


def _rounded(value: Any, dtype: DType) -> float:
    if dtype is not FP32:
        return float(converted(value, dtype))
    # An integer of over 53 bits would be rounded twice on its way through a double.
    return (
        float(np.array(value).astype(np.float32))
        if type(value) is int and 53 < value.bit_length() <= 64
        else single(value)
    )


@cache
def computer(operation: Operation) -> Callable[[Any, Any], Any]:
    python, compute = _python(operation.name), _of_floats if operation.c_type.is_float else _of_integers

    def in_general(a: Any, b: Any) -> Any:
        if isinstance(a, Undefined) or isinstance(b, Undefined):
            return spread(partial(compute, operation, _keep_quiet), a, b)
        if is_scalar(a) and is_scalar(b):
            return compute(operation, _report, a, b)
        return python(a, b) if operation.name not in ("min", "max") else b if is_scalar(a) else a

    if operation.c_type.is_float or operation.name not in _KEEP_THEIR_SIZE:
        return in_general
    high = min(limits(dtype)[1] for dtype in (operation.c_type, *operation.casts[0], *operation.casts[1]))
    least_right = int(operation.name in _OF_INTEGERS)

    def of_indices(a: Any, b: Any) -> Any:
        if type(a) is int is type(b) and 0 <= a <= high and least_right <= b <= high:
            return python(a, b)
        return in_general(a, b)

    return of_indices


def _of_integers(operation: Operation, report: Report, a: Any, b: Any) -> int:
    name, c_type = operation.name, operation.c_type
    a, b = (
        wrapped(int(value), casts[0]) if casts else int(value)
        for value, casts in zip((a, b), operation.casts, strict=True)
    )
    if name in SHIFTS and not 0 <= b < c_type.bits:
        report(f"a {c_type.bits}-bit integer is shifted by {b}, which C++ leaves undefined.\n  {_WIDEN}")
        b %= c_type.bits
    left, right = wrapped(a, c_type), b if name in SHIFTS else wrapped(b, c_type)
    exact = _OF_INTEGERS.get(name, _python(name))(left, right)
    result = exact if name in COMPARISONS else wrapped(exact, INT64 if operation.holds_sign else c_type)
    reaches_the_sign_bit = name == "lshift" and 0 <= exact < 1 << c_type.bits
    if is_signed(c_type) and not reaches_the_sign_bit:
        _convert(Conversion(c_type, "the result"), report, exact)
    elif operation.holds_sign and name in _SYMBOLS and min(a, b) < 0 and result != _python(name)(a, b):
        report(f"{a} {_SYMBOLS[name]} {b} is {result}: {_COUNTER}")
    return result


def _of_floats(operation: Operation, report: Report, a: Any, b: Any) -> Any:
    operands = []
    for value, casts in zip((a, b), operation.casts, strict=True):
        if casts[0] is UINT64 and value < 0:
            report(f"{value} becomes a float of {float(wrapped(value, UINT64)):.3g}: {_COUNTER}")
            value = wrapped(value, UINT64)
        operands.append(_rounded(value, casts[-1]))
    result = _OF_FLOATS.get(operation.name, _python(operation.name))(*operands)
    return result if operation.name in COMPARISONS else _rounded(result, operation.c_type)
