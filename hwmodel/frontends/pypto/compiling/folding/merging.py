"""What a name holds where paths meet. The vendor declares it with the type that the first path gives it."""

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from functools import reduce

from hwmodel.base.dtypes import BOOL, DType
from hwmodel.frontends.pypto.compiling.folding.known import (
    UNKNOWN,
    Clash,
    Constant,
    Data,
    Items,
    Known,
    Variable,
    as_items,
    as_scalar,
    declared,
    is_constant,
    spelt,
    value_of,
)
from hwmodel.frontends.pypto.compiling.folding.promotion import fits

NONE = Constant(None)


def at_run_time(known: Known, any_value: bool = False) -> Known:
    """The same value in a declared variable, or with `any_value` whatever that variable can hold."""
    if scalar := as_scalar(known):
        variable = declared(scalar.dtype)
        is_bounded = not (any_value or scalar.dtype.is_float) and fits(scalar, scalar.dtype)
        return replace(variable, low=scalar.low, high=scalar.high) if is_bounded else variable
    if (items := as_items(known)) and not items.is_struct:
        return replace(items, values=tuple(at_run_time(value, any_value) for value in items.values))
    return known


def needs_conversion(value: Known, dtype: DType) -> bool:
    scalar = as_scalar(value)
    if scalar is None:
        return False
    if dtype.is_float:
        return not scalar.dtype.is_float or (scalar.c_type is not dtype and dtype.bits < 32)
    return scalar.dtype.is_float or not fits(scalar, dtype)


def merged(first: Known, second: Known, is_converted: bool = False) -> Known:
    """With `is_converted` the caller brings a scalar into the first one's type."""
    if first == NONE or second == NONE:
        return at_run_time(second if first == NONE else first)
    if isinstance(first, Clash) or isinstance(second, Clash):
        return first if isinstance(first, Clash) else second
    if (a := as_scalar(first)) and (b := as_scalar(second)):
        return _of_scalars(a, b, is_converted)
    if (these := as_items(first)) and (those := as_items(second)):
        if len(these.values) != len(those.values) or these.names != those.names:
            return UNKNOWN
        return replace(these, values=tuple(map(merged, these.values, those.values)))
    if first == second:
        return first
    if isinstance(first, Data) and isinstance(second, Data) and first.kind == second.kind:
        is_typed_by_shape = first.kind == "tile" and is_constant(first.shape) and is_constant(second.shape)
        if first.dtype is second.dtype and not (is_typed_by_shape and value_of(first.shape) != value_of(second.shape)):
            return replace(first, shape=first.shape if is_typed_by_shape else UNKNOWN)
    names = described(first), described(second)
    return Clash(names[0], names[1], converts=False) if names[0] and names[1] else UNKNOWN


def _of_scalars(first: Variable, second: Variable, is_converted: bool) -> Known:
    dtype, variable = first.dtype, declared(first.dtype)
    if not dtype.is_float and (second.dtype.is_float or (dtype is BOOL and not fits(second, BOOL))):
        return Clash(described(first), described(second), converts=True)
    if needs_conversion(first, dtype) or needs_conversion(second, dtype):
        return variable if is_converted else UNKNOWN
    return replace(variable, low=min(first.low, second.low), high=max(first.high, second.high))


def either(values: Iterable[Known]) -> Known:
    """One of these, chosen by Python that is not followed, and so perhaps a constant."""
    distinct = list(dict.fromkeys(values))
    if len(distinct) == 1:
        return distinct[0]
    if not distinct or any(map(is_constant, distinct)):
        return UNKNOWN
    return one_of(distinct)


def one_of(values: Iterable[Known]) -> Known:
    """One of these, chosen at run time."""
    result = reduce(merged, [NONE, *values])
    return UNKNOWN if isinstance(result, Clash) else result


def described(known: Known) -> str:
    """Its type, or nothing if that is unknown."""
    if scalar := as_scalar(known):
        return f"{'a' if spelt(scalar.dtype)[0] in 'ub' else 'an'} {spelt(scalar.dtype)}"
    if isinstance(known, Data):
        shape = f"{list(value_of(known.shape))} " if known.kind == "tile" and is_constant(known.shape) else ""
        return f"a {shape}{known.dtype} {known.kind}"
    if isinstance(known, Constant) and isinstance(known.value, DType | Enum | str):
        return repr(known.value) if isinstance(known.value, str) else str(known.value)
    return "a tuple" if isinstance(known, Items) and not known.names else ""
