"""Finds the user's function behind whatever is called: a method, a partial, a cached function or a callable object."""

import sys
import sysconfig
from collections.abc import Callable
from functools import cache, partial
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from hwmodel.frontends.pypto.running.registry import PACKAGE

_LIBRARIES = sys.stdlib_module_names | {"hwmodel", "numpy", "simpy", "torch"}
_INSTALLED = (sysconfig.get_path("purelib"), sysconfig.get_path("platlib"))


class Callee(NamedTuple):
    """`function(*arguments, ..., **keywords)` is what the call comes to."""

    function: Any
    arguments: tuple[Any, ...] = ()
    keywords: dict[str, Any] = {}

    def through(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return partial(function, *self.arguments, **self.keywords) if self.arguments or self.keywords else function


def unwrapped(value: Any) -> Callee:
    if isinstance(value, partial):
        inner = unwrapped(value.func)
        return Callee(inner.function, inner.arguments + value.args, inner.keywords | value.keywords)
    if isinstance(value, MethodType) and not is_library(getattr(value, "__module__", "builtins")):
        return unwrapped(partial(value.__func__, value.__self__))
    if isinstance(value, staticmethod) or hasattr(type(value), "cache_info"):
        return unwrapped(value.__wrapped__)
    if callable(value) and not is_library(type(value).__module__) and isinstance(type(value).__call__, FunctionType):
        return Callee(type(value).__call__, (value,))
    return Callee(value)


def is_library(module: object) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES


def is_foreign(function: FunctionType) -> bool:
    """Whether it belongs to an installed package that knows nothing of kernels, such as one for logging."""
    is_installed = function.__code__.co_filename.startswith(_INSTALLED)
    return is_installed and not _uses_the_language(str(function.__module__).partition(".")[0])


@cache
def _uses_the_language(package: str) -> bool:
    modules = [module for name, module in list(sys.modules.items()) if name.partition(".")[0] == package]
    imports = (value for module in modules for value in getattr(module, "__dict__", {}).values())
    return any(type(value) is ModuleType and value.__name__ in (f"{PACKAGE}.pl", f"{PACKAGE}.vf") for value in imports)
