"""What is known of a value before the kernel runs."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from hwmodel.base.dtypes import BOOL, FP32, INT32, INT64, DType
from hwmodel.base.dtypes.element import IntegerType

# The vendor's type for literals, dimensions and counters. It is an int64 to everything but printf.
INDEX = IntegerType("INDEX", "s64", np.int64)
_LITERAL_TYPES: dict[type, DType] = {bool: BOOL, int: INDEX, float: FP32}
_MOST_ITEMS = 1024


class Known:
    """On its own it says nothing. That happens only in Python that the vendor's compiler does not take."""


UNKNOWN = Known()
UNBOUND = Known()  # of a local name before its first assignment


class Constant(Known):
    def __init__(self, value: Any, dtype: DType | None = None) -> None:
        self.value = value
        self.dtype = dtype or _LITERAL_TYPES.get(type(value))

    def _key(self) -> Hashable:
        return self.dtype, repr(self.value) if type(self.value) in (bool, int, float, str) else id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


@dataclass(frozen=True)
class Variable(Known):
    """A run-time scalar. The vendor's parser inserts casts by `dtype`, but C++ computes by `c_type`, and they differ.

    An integer lies from `low` to `high`, which spares most index arithmetic its check for an overflow.
    """

    dtype: DType
    c_type: DType
    low: int = 0
    high: int = 0


@dataclass(frozen=True)
class Items(Known):
    """A tuple or a list, or with `names` a named tuple or a struct."""

    values: tuple[Known, ...]
    names: tuple[str, ...] = ()
    is_struct: bool = False

    def field(self, name: str) -> Known:
        return self.values[self.names.index(name)] if name in self.names else UNKNOWN


@dataclass(frozen=True)
class Data(Known):
    kind: Literal["tensor", "pointer", "tile", "tile group"]
    dtype: DType
    shape: Known = UNKNOWN


@dataclass(frozen=True)
class Partial(Known):
    function: Known
    arguments: tuple[Known, ...]
    keywords: tuple[tuple[str, Known], ...] = ()


@dataclass(frozen=True)
class Clash(Known):
    """What a name holds after it was given values of two types. That matters only if it is read."""

    first: str
    second: str
    converts: bool  # or else the C++ does not compile


def declared(dtype: DType) -> Variable:
    """Any value of a variable that is declared with that type."""
    if dtype.is_float:
        return Variable(dtype, dtype)
    low, high = limits(dtype)
    return Variable(dtype, INT64 if dtype is INDEX else dtype, low, high)


def limits(dtype: DType) -> tuple[int, int]:
    return (0, 1) if dtype is BOOL else (dtype.lowest, dtype.highest)


def as_scalar(known: Known) -> Variable | None:
    """A constant is printed as a bare literal, whatever its type."""
    if isinstance(known, Variable):
        return known
    if not isinstance(known, Constant) or known.dtype is None:
        return None
    if known.dtype.is_float:
        return Variable(known.dtype, FP32)
    value = int(known.value)
    return Variable(known.dtype, INT32 if abs(value) <= INT32.highest else INT64, value, value)


def as_items(known: Known) -> Items | None:
    value = known.value if isinstance(known, Constant) else None
    if isinstance(value, tuple | list | range) and not value[_MOST_ITEMS:]:
        return Items(tuple(map(Constant, value)), getattr(value, "_fields", ()))
    return known if isinstance(known, Items) else None


def value_of(known: Known) -> Any:
    """Raises LookupError unless it is constant throughout."""
    if isinstance(known, Items) and not known.is_struct:
        return tuple(map(value_of, known.values))
    if not isinstance(known, Constant):
        raise LookupError
    return known.value


def parts(known: Known) -> Iterator[Known]:
    if isinstance(known, Items):
        for value in known.values:
            yield from parts(value)
    else:
        yield known


def is_constant(known: Known) -> bool:
    return all(isinstance(part, Constant) for part in parts(known))


def varies(known: Known) -> bool:
    """Whether it is certain not to be constant."""
    return any(isinstance(part, Variable) for part in parts(known))


def spelt(dtype: DType) -> str:
    return "int64" if dtype is INDEX else dtype.name.lower()
