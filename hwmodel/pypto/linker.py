"""Turns a user's functions into ones that a core can run."""

import builtins
import sys
from collections.abc import Mapping
from functools import cache, partial
from types import FunctionType
from typing import Any

from hwmodel.pypto.rewrite import compiled
from hwmodel.pypto.scalars import constexpr, larger, smaller
from hwmodel.pypto.source import Source

_LIBRARIES = sys.stdlib_module_names | {"hwmodel", "numpy", "simpy", "torch"}
BUILTINS = vars(builtins) | {"min": smaller, "max": larger, "constexpr": constexpr}


def is_library(module: object) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES


class Linker:
    """For one launch. `supplied` names are visible in the kernel and in every function that it calls."""

    def __init__(self, supplied: Mapping[str, Any]) -> None:
        self.supplied = supplied
        self._sources: dict[FunctionType, Source] = {}
        self._linked: dict[Source, FunctionType] = {}

    def source_of(self, value: object) -> Source | None:
        """The source of a plain function of the user's, which the language inlines."""
        if not isinstance(value, FunctionType) or value.__name__ == "<lambda>":
            return None
        if is_library(value.__module__):
            return None
        return self._sources.get(value) or self._sources.setdefault(value, Source(value))

    def link(self, source: Source) -> FunctionType:
        if source not in self._linked:
            original = source.function
            names = {"__builtins__": BUILTINS, "__name__": original.__module__, **source.names(), **self.supplied}
            function = self._linked[source] = _function(source, names, constant_parameters=False)
            vars(function)["for_constants"] = cache(partial(_function, source, names, constant_parameters=True))
            names.update(
                {name: self.link(callee) for name, value in names.items() if (callee := self.source_of(value))}
            )
        return self._linked[source]


def _function(source: Source, names: dict[str, Any], constant_parameters: bool) -> FunctionType:
    code = compiled(source.tree, source.path, constant_parameters)
    function = FunctionType(code, names, None, source.function.__defaults__)
    function.__kwdefaults__ = source.function.__kwdefaults__
    return function
