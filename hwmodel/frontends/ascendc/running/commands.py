"""The commands that headers send. Each is the Python function of its name, whose annotations say what it takes."""

import inspect
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any, NamedTuple, TypeVar

from hwmodel.base import dtypes
from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.wire import Child, Site

Handler = TypeVar("Handler", bound=Callable[..., Any])


class _Plan(NamedTuple):
    commands: "Commands"
    handler: Callable[..., Any]
    readings: list[tuple[int, Callable[[int], Any]]]  # of words, by position
    placings: list[tuple[int, Callable[[Any, Any], Any]]]  # which follow, and need whoever carries the command out


class Commands(dict[str, Callable[..., Any]]):
    """Those that one kind of place can carry out. As a decorator, it adds one.

    A command's first parameter is that place. A `DType` or an `Enum` comes by name, and any other annotation can have
    a `from_wire(place, value)`. What the last command of a frame returns is its answer: bytes, an integer or None.
    """

    def __init__(self, where: str) -> None:
        self._where = where

    def __call__(self, handler: Handler) -> Handler:
        assert handler.__name__ not in self, f"{handler.__name__} is defined twice"
        self[handler.__name__] = handler
        return handler

    def run(self, place: Any, child: Child, site: Site, words: list[Any]) -> Any:
        plan = site.plan
        if plan is None or plan.commands is not self:
            plan = site.plan = self._plan(child, site)
        _, handler, readings, placings = plan
        if readings or placings:
            words = words.copy()
            for at, read in readings:
                words[at] = read(words[at])
            for at, from_wire in placings:
                words[at] = from_wire(place, words[at])
        return handler(place, *words)

    def _plan(self, child: Child, site: Site) -> _Plan:
        if site.name not in self:
            raise Fault(f"this operation ({site.name.replace('_', ' ')}) cannot be used {self._where}")
        _, *parameters = inspect.signature(self[site.name]).parameters.values()
        plan = _Plan(self, self[site.name], [], [])
        for at, kind in enumerate(site.kinds):
            annotation = parameters[min(at, len(parameters) - 1)].annotation
            if reading := _reading(child.reader(kind), annotation):
                plan.readings.append((at, reading))
            if hasattr(annotation, "from_wire"):
                plan.placings.append((at, annotation.from_wire))
        return plan


def _reading(read: Callable[[int], Any] | None, annotation: Any) -> Callable[[int], Any] | None:
    value: Callable[[int], Any] = read or int
    if hasattr(annotation, "from_wire"):
        return read
    if annotation is DType:
        return cache(lambda word: getattr(dtypes, value(word)))
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return cache(lambda word: _member(annotation, value(word)))
    return bool if annotation is bool else read


def _member(kind: type[Enum], name: str) -> Enum:
    if name not in kind.__members__:
        raise Fault(f"{name} cannot be used here as a {kind.__name__.lower()}")
    return kind[name]


def as_bytes(answer: bytes | int | None) -> bytes:
    return answer if isinstance(answer, bytes) else ((answer or 0) % 2**64).to_bytes(8, "little")


ON_HOST = Commands("on the host")
ON_CORE = Commands("here: register operations belong in a __simd_vf__ function, and acl calls on the host")
IN_FUNCTION = Commands("inside a vector function")
