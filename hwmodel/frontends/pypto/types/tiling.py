"""Tiling data, which a launch passes by value, and tiling keys, which specialise a kernel."""

import dataclasses
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from hwmodel.base.dtypes import BOOL, FP32, INT64, DType
from hwmodel.base.findings import ArgumentError, Fault
from hwmodel.frontends.pypto.types.scalars import converted, is_scalar
from hwmodel.frontends.pypto.types.structs import Struct

_MAX_ARRAY = 2048
_KEY_BITS = 64
_FIELD_TYPES = {"int": INT64, "float": FP32, "bool": BOOL}
_FIELD = re.compile(r"(int|float|bool)(?:\[(\d+)\])?")


def tiling_data(name: str, declared: type, value: Any) -> Struct:
    if not dataclasses.is_dataclass(value) or isinstance(value, type) or _fields(type(value)) != _fields(declared):
        raise ArgumentError(f"{name} must be an instance of {declared.__name__}, but is {value!r}")
    values = {
        field: _field_value(f"{name}.{field}", getattr(value, field), dtype, length)
        for field, (dtype, length) in _fields(declared).items()
    }
    return Struct(declared.__name__, values)


def _fields(declared: type) -> dict[str, tuple[DType, int | None]]:
    fields = {}
    for field in dataclasses.fields(declared):
        spelt = field.type.__name__ if isinstance(field.type, type) else str(field.type)
        match = _FIELD.fullmatch(spelt.replace(" ", ""))
        length = int(match[2]) if match and match[2] else None
        if not match or (length is not None and not 1 <= length <= _MAX_ARRAY):
            raise Fault(
                f"the tiling field {declared.__name__}.{field.name} is annotated {spelt}, but must be int, float or"
                f" bool, or an array such as int[8] whose length is a number from 1 to {_MAX_ARRAY}"
            )
        fields[field.name] = (_FIELD_TYPES[match[1]], length)
    return fields


def _field_value(what: str, value: Any, dtype: DType, length: int | None) -> Any:
    if length is None:
        return scalar_argument(what, value, dtype)
    values = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(values, list | tuple | range) or len(values) != length:
        found = f"has {len(values)}" if isinstance(values, list | tuple | range) else f"is {value!r}"
        raise ArgumentError(f"{what} must have {length} elements, but {found}")
    return [scalar_argument(f"an element of {what}", item, dtype) for item in values]


def scalar_argument(what: str, value: object, dtype: DType) -> Any:
    if getattr(value, "ndim", None) == 0:  # an array or a tensor of one element
        value = value.item()  # type: ignore[attr-defined]
    if not is_scalar(value) or (isinstance(value, float | np.floating) and not dtype.is_float):
        raise ArgumentError(f"{what} must be a {dtype} scalar, but is {value!r}")
    return converted(value, dtype)


class TilingKeyField:
    """One field of a tiling key: it takes `bits` bits of the key, and may have any of `values`."""

    def __init__(self, *, bits: int, values: Iterable[int]) -> None:
        self.bits = bits
        self.values = tuple(values)


class TilingKeySchema:
    """A class of TilingKeyFields, which may have `is_valid(self, values)` to rule combinations out."""

    def __init__(self, declared: Any) -> None:
        if not isinstance(declared, type):
            raise Fault(f"tiling_key must be a class, but is {declared!r}")
        self._declared: Any = declared
        self.fields = {name: field for name, field in vars(declared).items() if isinstance(field, TilingKeyField)}
        if not self.fields:
            raise Fault(f"the tiling key {declared.__name__} has no TilingKeyField")
        if not callable(getattr(declared, "is_valid", bool)):
            raise Fault(f"{declared.__name__}.is_valid must be a method")
        for name, field in self.fields.items():
            _check_field(f"{declared.__name__}.{name}", field)
        if (bits := sum(field.bits for field in self.fields.values())) > _KEY_BITS:
            raise Fault(f"the fields of {declared.__name__} take {bits} bits, but a tiling key has {_KEY_BITS}")

    def constants(self, key: object) -> dict[str, int]:
        """The fields' values in a launch's `key`."""
        if not isinstance(key, dict) or key.keys() != self.fields.keys():
            raise Fault(f"the tiling key must be a dict with exactly {', '.join(self.fields)}, but is {key!r}")
        for name, field in self.fields.items():
            if key[name] not in field.values:
                raise Fault(f"{name} is {key[name]!r} in the tiling key, but must be one of {list(field.values)}")
        values = {name: int(key[name]) for name in self.fields}
        is_valid = getattr(object.__new__(self._declared), "is_valid", None)
        if is_valid and not is_valid(tuple(values.values())):
            raise Fault(f"{self._declared.__name__}.is_valid rejects the tiling key {values}")
        return values


def _check_field(what: str, field: TilingKeyField) -> None:
    values = field.values
    if type(field.bits) is not int or field.bits < 1:
        raise Fault(f"{what} has bits={field.bits!r}, but needs at least 1")
    if (
        not values
        or any(not isinstance(v, int) or isinstance(v, bool) for v in values)
        or len(set(values)) < len(values)
    ):
        raise Fault(f"the values of {what} must be one or more distinct integers, but are {list(values)}")
    if (len(values) - 1).bit_length() > field.bits:
        raise Fault(f"{what} has {len(values)} values, but bits={field.bits} tells only {1 << field.bits} apart")
