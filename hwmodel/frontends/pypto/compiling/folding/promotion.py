"""The type of an operator's result, from PyPTO's scalar_expr_ops.h and cce_codegen.cpp and from the rules of C++."""

import itertools
import operator
from collections.abc import Hashable

from hwmodel.base.dtypes import BOOL, FP32, INT32, INT64, UINT64, DType
from hwmodel.frontends.pypto.compiling.folding.known import INDEX, Variable, declared, limits
from hwmodel.frontends.pypto.compiling.folding.plan import PLAIN, Conversion, Operation

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
SHIFTS = ("lshift", "rshift")
_BITWISE = ("and_", "or_", "xor")
_MODULAR = ("add", "sub", "mul", *_BITWISE)  # their low bits do not depend on signs or on high bits
_EXTREMES = ("min", "max")


def promoted(left: DType, right: DType) -> DType:
    """The wider type, or else the left one: unlike in C, an unsigned type does not prevail."""
    left, right = (INT64 if dtype is BOOL else dtype for dtype in (left, right))
    if left.is_float != right.is_float:
        return FP32
    return right if right.bits > left.bits else left


def is_signed(dtype: DType) -> bool:
    return dtype is not BOOL and dtype.lowest < 0


def fits(value: Variable, dtype: DType) -> bool:
    low, high = limits(dtype)
    return low <= value.low and value.high <= high


def binary(name: str, left: Variable, right: Variable) -> tuple[Hashable, Variable | None]:
    """How to compute it, and the result. There is none if the operator does not take these types."""
    dtype = promoted(left.dtype, right.dtype)
    if name == "truediv" and not dtype.is_float:
        dtype = FP32
    operands, c_dtype = (left, right), declared(dtype).c_type
    are_cast = [name in _EXTREMES or declared(each.dtype).c_type is not c_dtype for each in operands]
    c_types = [c_dtype if is_cast else each.c_type for each, is_cast in zip(operands, are_cast, strict=True)]
    if dtype.is_float:
        return _of_floats(name, operands, dtype, FP32 if FP32 in c_types else c_dtype)
    if name in _EXTREMES:
        c_type = c_dtype
    else:
        c_type = _at_least_int(c_types[0]) if name in SHIFTS else _common(*map(_at_least_int, c_types))
    holds_sign = c_type is UINT64 and is_signed(dtype)
    held = INT64 if holds_sign else c_type
    casts = [
        (c_dtype,) * (is_cast and not fits(each, c_dtype)) for each, is_cast in zip(operands, are_cast, strict=True)
    ]
    result = declared(BOOL) if name in COMPARISONS else Variable(dtype, c_type, *limits(held))
    operation = Operation(name, (casts[0], casts[1]), c_type, holds_sign)
    if any(casts):
        return operation, result
    if name in _MODULAR:
        return _exact(dtype, c_type, *_span(name, left, right))
    if name in ("eq", "ne") and fits(left, held) and fits(right, held):
        return PLAIN, result
    if not (fits(left, c_type) and (name in SHIFTS or fits(right, c_type))):
        return operation, result
    if name in COMPARISONS:
        return PLAIN, result
    is_plain = name in _EXTREMES or (name in ("floordiv", "mod") and left.low >= 0 and right.low > 0)
    if name in SHIFTS and right.low >= 0 and right.high < c_type.bits:
        is_plain = fits(Variable(dtype, c_type, *_span(name, left, right)), held)
    if is_plain:
        return PLAIN, Variable(dtype, c_type, *_span(name, left, right))
    if name == "mod" and right.low > 0:
        return operation, Variable(dtype, c_type, 1 - right.high, right.high - 1)
    if name == "floordiv" and right.low > 0:
        return operation, Variable(dtype, c_type, min(left.low // right.low, 0), max(left.high // right.low, 0))
    return operation, result


def unary(name: str, operand: Variable) -> tuple[Hashable, Variable | None]:
    """For `neg` and `invert`."""
    if operand.dtype.is_float:
        return PLAIN, operand if name == "neg" else None
    less = int(name == "invert")
    dtype = INT64 if operand.dtype is BOOL else operand.dtype
    return _exact(dtype, _at_least_int(operand.c_type), -operand.high - less, -operand.low - less)


def _exact(dtype: DType, c_type: DType, low: int, high: int) -> tuple[Hashable, Variable]:
    """Python computes the exact result, which then only has to fit."""
    held, result = INT64 if c_type is UINT64 and is_signed(dtype) else c_type, Variable(dtype, c_type, low, high)
    if fits(result, held):
        return PLAIN, result
    return Conversion(held, "the result" * is_signed(c_type)), Variable(dtype, c_type, *limits(held))


def _of_floats(
    name: str, operands: tuple[Variable, Variable], dtype: DType, c_type: DType
) -> tuple[Hashable, Variable | None]:
    if name in _BITWISE or name in SHIFTS:
        return PLAIN, None
    left, right = (_casts_to_float(each, dtype) for each in operands)
    return Operation(name, (left, right), c_type, False), declared(BOOL) if name in COMPARISONS else Variable(
        dtype, c_type
    )


def _casts_to_float(operand: Variable, dtype: DType) -> tuple[DType, ...]:
    if operand.c_type is UINT64 and operand.dtype is INDEX:
        return UINT64, dtype
    return (operand.c_type if operand.dtype is dtype else dtype,)


def _at_least_int(c_type: DType) -> DType:
    return INT32 if c_type.bits < INT32.bits else c_type


def _common(left: DType, right: DType) -> DType:
    return max(left, right, key=lambda c_type: (c_type.bits, not is_signed(c_type)))


def _span(name: str, left: Variable, right: Variable) -> tuple[int, int]:
    """Bounds on what Python's operator gives."""
    if name == "mod":
        return 0, min(left.high, right.high - 1)
    if name == "and_" and (masks := [each.high for each in (left, right) if each.low >= 0]):
        return 0, min(masks)
    if name in _BITWISE:
        size = 1 << max(max(each.high, ~each.low).bit_length() for each in (left, right))
        return -size * (min(left.low, right.low) < 0), size - 1
    compute = {"min": min, "max": max}.get(name) or getattr(operator, name)
    corners = list(itertools.starmap(compute, itertools.product((left.low, left.high), (right.low, right.high))))
    return min(corners), max(corners)
