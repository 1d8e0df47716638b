"""The commands that headers send. Each is the Python function of its name, whose annotations say what it takes."""

import inspect
from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple, TypeVar

from hwmodel.base import dtypes
from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.wire import Child, Site

Handler = TypeVar("Handler", bound=Callable[..., Any])
Conversion = Callable[[Any, Any], Any]  # from whoever carries the command out, and a word


class _Plan(NamedTuple):
    commands: "Commands"
    handler: Callable[..., Any]
    conversions: list[tuple[int, Conversion]]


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
        if plan.conversions:
            words = words.copy()
            for at, convert in plan.conversions:
                words[at] = convert(place, words[at])
        return plan.handler(place, *words)

    def _plan(self, child: Child, site: Site) -> _Plan:
        if site.name not in self:
            raise Fault(f"this operation ({site.name.replace('_', ' ')}) cannot be used {self._where}")
        _, *parameters = inspect.signature(self[site.name]).parameters.values()
        conversions = []
        for at, kind in enumerate(site.kinds):
            annotation = parameters[min(at, len(parameters) - 1)].annotation
            if conversion := _conversion(child.reader(kind), annotation):
                conversions.append((at, conversion))
        return _Plan(self, self[site.name], conversions)


def _conversion(read: Callable[[int], Any] | None, annotation: Any) -> Conversion | None:
    value: Callable[[int], Any] = read or int
    if hasattr(annotation, "from_wire"):
        return lambda place, word: annotation.from_wire(place, value(word))
    if annotation is DType:
        return lambda place, word: getattr(dtypes, value(word))
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return lambda place, word: _member(annotation, value(word))
    if annotation is bool:
        return lambda place, word: bool(word)
    return (lambda place, word: read(word)) if read else None


def _member(kind: type[Enum], name: str) -> Enum:
    if name not in kind.__members__:
        raise Fault(f"{name} cannot be used here as a {kind.__name__.lower()}")
    return kind[name]


def as_bytes(answer: bytes | int | None) -> bytes:
    return answer if isinstance(answer, bytes) else ((answer or 0) % 2**64).to_bytes(8, "little")


ON_HOST = Commands("on the host")
ON_CORE = Commands("here: register operations belong in a __simd_vf__ function, and acl calls on the host")
IN_FUNCTION = Commands("inside a vector function")
