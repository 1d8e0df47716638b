"""Tells whether two tapes are the same, although their instructions are different objects."""

from array import array
from collections.abc import Callable, Hashable, Iterable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, partial
from operator import attrgetter
from types import BuiltinFunctionType, CodeType, FunctionType, MethodDescriptorType, MethodType, NoneType
from typing import Any

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.memory import Buffer, Region
from hwmodel.isa.microcode import Microcode
from hwmodel.isa.patterns import Pattern
from hwmodel.isa.vector.program import Program
from hwmodel.isa.vector.special import SpecialRegisters
from hwmodel.machine.tape import Command, Tape

_PLAIN = {int, str, bytes, range, NoneType}
_IMMUTABLE = (Enum, DType, type, CodeType, MethodDescriptorType, np.dtype, np.errstate, np.ufunc, type(np.sum))
_KEPT = 20_000  # objects and commands that are known by identity; they hold on to their cores' memory


class Incomparable(Exception):
    """The tape holds something whose effect its contents do not settle, such as the user's own code."""


class Catalogue(dict[Hashable, int]):
    """Numbers contents, and lasts from launch to launch."""

    def __missing__(self, content: Hashable) -> int:
        return self.setdefault(content, len(self))


class Signer:
    """For one launch. It must see a tape before the machine does, which completes some instructions as they run."""

    def __init__(self, catalogue: Catalogue, meet: Callable[[Buffer], None]) -> None:
        """`meet` is told of the buffers in GM that the tapes name."""
        self._catalogue = catalogue
        self._meet = meet
        self._commands: dict[Command, int] = {}
        self._objects: dict[int, tuple[Hashable, object]] = {}  # holding an object keeps its id from another
        self._programs: dict[int, tuple[Hashable, object]] = {}  # too costly to forget so soon

    def signature(self, tape: Tape) -> bytes:
        numbers = array("q", [tape.is_last, len(tape.commands), *tape.addresses])
        known = self._commands
        for command in tape.commands:
            if (number := known.get(command)) is None:
                number = known[command] = self._catalogue[command[0], *map(self._key, command[1])]
            numbers.append(number)
        if len(known) + len(self._objects) > _KEPT:
            known.clear()
            self._objects.clear()
        return numbers.tobytes()

    def _key(self, value: Any) -> Hashable:
        """Equal only for values of equal content."""
        kind = type(value)
        if kind in _PLAIN:
            return value
        if kind is tuple or kind is list:
            return kind, *map(self._key, value)
        known = self._programs if kind is Program or kind is Microcode else self._objects
        if id(value) not in known:
            if kind is Buffer and not value.on_chip:
                self._meet(value)
            known[id(value)] = (self._catalogue[kind, *self._content(value)],), value
        return known[id(value)][0]

    def _content(self, value: Any) -> Iterable[Hashable]:
        if isinstance(value, _IMMUTABLE) or (type(value) is BuiltinFunctionType and _is_free(value)):
            return (value,)
        if isinstance(value, Microcode):
            return value.ops
        if isinstance(value, Pattern):
            return value.shape, value.bits, *value.axes
        if isinstance(value, np.ndarray | np.generic):
            return value.dtype, value.shape, value.tobytes()
        if isinstance(value, int | float):
            return (repr(value),)  # which tells 0.0 from -0.0
        kind: type = type(value)
        return map(self._key, _parts(kind)(value))


def _is_free(function: BuiltinFunctionType) -> bool:
    """Whether it is no method of an object that may change."""
    return isinstance(function.__self__, type(np) | np.ufunc | None)


@cache
def _parts(kind: type) -> Callable[[Any], Iterable[Any]]:
    """What an object of a kind consists of."""
    if issubclass(kind, tuple):
        return iter
    if kind is dict:
        return dict.items
    if kind is FunctionType:
        return _function_parts
    if kind is SpecialRegisters:
        return lambda _: ()  # what the scalar unit sets there, an instruction captures at issue
    if kind is Buffer:
        return attrgetter("space", "name", "base")
    if kind is partial:
        return attrgetter("func", "args", "keywords")
    if kind is MethodType:
        return attrgetter("__func__", "__self__")
    if kind is Program:
        return Program.content
    if issubclass(kind, Region):
        return attrgetter("buffer", "address", "dtype", "pattern")
    if issubclass(kind, Instruction):
        return attrgetter(*(name for base in kind.__mro__[:-1] for name in vars(base)["__slots__"]))
    if is_dataclass(kind) and vars(kind)["__dataclass_params__"].frozen:
        return lambda value: [getattr(value, field.name) for field in fields(value)]
    return _refuse


def _function_parts(function: FunctionType) -> Iterable[Any]:
    if function.__globals__["__name__"].partition(".")[0] not in ("hwmodel", "numpy"):
        _refuse(function)
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return function.__code__, function.__defaults__, function.__kwdefaults__, *cells


def _refuse(value: object) -> Iterable[Any]:
    raise Incomparable(type(value))
