"""Turns a user's functions into ones that a core can run."""

import builtins
import sys
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from hwmodel.pypto.rewrite import compiled
from hwmodel.pypto.source import Source

_LIBRARIES = sys.stdlib_module_names | {"hwmodel", "numpy", "torch"}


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
        if str(value.__module__).partition(".")[0] in _LIBRARIES:
            return None
        return self._sources.get(value) or self._sources.setdefault(value, Source(value))

    def link(self, source: Source) -> FunctionType:
        if source not in self._linked:
            original = source.function
            names = {"__builtins__": builtins, "__name__": original.__module__, **source.names(), **self.supplied}
            function = FunctionType(compiled(source.tree, source.path), names, None, original.__defaults__)
            function.__kwdefaults__ = original.__kwdefaults__
            self._linked[source] = function
            names.update(
                {name: self.link(callee) for name, value in names.items() if (callee := self.source_of(value))}
            )
        return self._linked[source]
