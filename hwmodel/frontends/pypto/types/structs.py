"""Aggregates: mutable structs and arrays of them, and immutable named tuples."""

import copy
import operator
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault, SyntaxFault, TypeFault, UnknownName
from hwmodel.frontends.pypto.running.context import CURRENT, integer
from hwmodel.frontends.pypto.types.scalars import is_scalar, single

_C_TYPES = {bool: np.bool_, int: np.int64, float: np.float32}


class Struct:
    """Passed by reference. A field keeps the type of its first value, which is a scalar or an Array of scalars.

    The fields are the instance's `vars`, and `copy.copy` gives an independent struct.
    """

    __slots__ = ("__name", "_dtypes", "__dict__")
    _dtypes: Mapping[str, DType]  # of the fields that are narrower
    __hash__ = None  # type: ignore[assignment]  # it changes, so a cache has to go by its content

    def __init__(self, name: str, fields: Mapping[str, Any], dtypes: Mapping[str, DType] = {}) -> None:
        object.__setattr__(self, "_Struct__name", name)
        object.__setattr__(self, "_dtypes", dtypes)
        vars(self).update({field: _first_value(f"{name}.{field}", value) for field, value in fields.items()})

    def __repr__(self) -> str:
        return f"the struct {self.__name}"

    def __copy__(self) -> "Struct":
        return Struct(self.__name, vars(self), self._dtypes)

    def __deepcopy__(self, memo: object) -> "Struct":
        return copy.copy(self)

    def __getattr__(self, field: str) -> Any:
        raise _no_field(self, field, vars(self))

    def __setattr__(self, field: str, value: Any) -> None:
        fields = vars(self)
        if field not in fields:
            raise TypeFault(_no_field(self, field, fields).message)
        held = fields[field]
        if type(held) is Array:
            held.assign(value)
        else:
            _note_write()
            fields[field] = value if type(value) is int is type(held) else _like(held, value, f"{self.__name}.{field}")


class Array(list[Any]):
    """A field of fixed length. Unlike a list, it has no negative indices and no slices."""

    def __init__(self, name: str, values: Iterable[Any]) -> None:
        super().__init__(values)
        self._name = name

    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(_position(self._name, index, len(self)))

    def __setitem__(self, index: Any, value: Any) -> None:
        _note_write()
        super().__setitem__(index, _like(self[index], value, f"an element of {self._name}"))

    def assign(self, values: Any) -> None:
        if not isinstance(values, list | tuple) or len(values) != len(self):
            raise SyntaxFault(f"{self._name} holds {len(self)} elements, but is assigned {values!r}")
        for index, value in enumerate(list(values)):
            self[index] = value


class StructArray(Struct):
    """Independent structs of one type, reached by index only."""

    __slots__ = ("_slots",)
    _slots: list[Struct]

    def __init__(self, slots: list[Struct]) -> None:
        super().__init__("", {})
        object.__setattr__(self, "_slots", slots)

    def __repr__(self) -> str:
        return f"an array of {len(self._slots)} structs"

    def __copy__(self) -> "StructArray":
        return StructArray([copy.copy(slot) for slot in self._slots])

    def __getitem__(self, index: Any) -> Struct:
        return self._slots[_position("a struct array", index, len(self._slots))]

    def _refuse(self, *_: object) -> NoReturn:
        raise SyntaxFault("a struct array has no len(), iteration or assignment of whole slots: write array[i].field")

    __len__ = __iter__ = __setitem__ = _refuse


class NamedValues(tuple[Any, ...]):
    """What `make_tuple` gives: a real tuple, whose items have names too."""

    __slots__ = ()
    _fields: tuple[str, ...]

    def __getattr__(self, field: str) -> Any:
        raise _no_field("this tuple", field, self._fields)

    def __setattr__(self, field: str, value: object) -> NoReturn:
        raise SyntaxFault(f"a tuple is immutable, so its field {field} cannot be assigned: use pl.struct")


def contents(struct: Struct) -> list[Any]:
    """The slots of an array of structs, or else the names and values of the fields."""
    return struct._slots if isinstance(struct, StructArray) else [*vars(struct), *vars(struct).values()]


def with_field_types(dtypes: Mapping[str, DType], made: Struct) -> Struct:
    for struct in made._slots if isinstance(made, StructArray) else [made]:
        object.__setattr__(struct, "_dtypes", dtypes)
    return made


def named_values(fields: Mapping[str, Any]) -> NamedValues:
    return _tuple_class(tuple(fields))(fields.values())


@lru_cache(maxsize=256)
def _tuple_class(fields: tuple[str, ...]) -> type[NamedValues]:
    readers = {field: property(operator.itemgetter(index)) for index, field in enumerate(fields)}
    return type("NamedValues", (NamedValues,), {"__slots__": (), "_fields": fields, **readers})


def to_bytes(struct: Struct) -> np.ndarray:
    """As a C compiler lays the struct out."""
    record = np.zeros(1, _c_layout(struct))
    for field, value in vars(struct).items():
        record[field] = np.array(list(value) if isinstance(value, Array) else value).astype(record.dtype[field].base)
    return record.view(np.uint8)


def fill_from_bytes(struct: Struct, data: np.ndarray) -> None:
    record = data.view(_c_layout(struct))
    for field in vars(struct):
        setattr(struct, field, record[field][0].tolist())


def _c_layout(struct: Struct) -> np.dtype:
    members = []
    for field, value in vars(struct).items():
        kind, shape = (type(value[0]), (len(value),)) if isinstance(value, Array) else (type(value), ())
        if kind not in _C_TYPES:
            raise TypeFault(f"only scalars can be copied as bytes, but field {field} of {struct} is {value!r}")
        members.append((field, struct._dtypes[field].numpy if field in struct._dtypes else _C_TYPES[kind], shape))
    return np.dtype(members, align=True)


def _first_value(what: str, value: Any) -> Any:
    if isinstance(value, list | tuple) and not isinstance(value, NamedValues):
        if not value:
            raise Fault(f"the array field {what} must have at least one element")
        first = _first_value(what, value[0])
        return Array(what, [_like(first, item, f"an element of {what}") for item in value])
    if value is None or isinstance(value, str):
        raise TypeFault(f"{what} must be a number or a list of numbers, but is {value!r}")
    plain = value.item() if isinstance(value, np.generic) else value
    return _like(plain, plain, what)


def _like(held: Any, value: Any, what: str) -> Any:
    """`value`, converted to the type of what a field holds."""
    kind = type(held)
    if kind not in _C_TYPES:
        return value
    if not is_scalar(value):
        raise TypeFault(f"{what} is a scalar, but is assigned {value!r}")
    if kind is int and not np.isfinite(float(value)):
        raise Fault(f"{what} is an integer, but is assigned {value}")
    return single(value) if kind is float else kind(value)


def _position(what: str, index: Any, length: int) -> int:
    position = index if type(index) is int else integer(f"an index into {what}", index)
    if not 0 <= position < length:
        raise Fault(f"index {position} is outside {what}, which has {length} elements", "out-of-bounds")
    return position


def _no_field(owner: object, field: str, fields: Iterable[str]) -> UnknownName:
    return UnknownName(f"{owner} has no field {field}" + (f": it has {', '.join(fields)}" if fields else ""))


def _note_write() -> None:
    """A vector function that changes a struct has to run every time."""
    context = CURRENT.get(None)
    if context and context.recording:
        context.recording.reusable = False
