"""Lets a program go on past its own checks of values that a timing-only launch never computed.

A check of `numpy.testing` or `torch.testing` still runs, but on zeros, so only a shape, a type or the like fails it.
"""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from numbers import Number
from traceback import walk_tb
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from hwmodel.host.listeners import listening
from hwmodel.report.launch import Launch

_CHECKS = {
    "numpy.testing": (
        *("assert_allclose", "assert_almost_equal", "assert_approx_equal", "assert_equal"),
        *("assert_array_almost_equal", "assert_array_almost_equal_nulp", "assert_array_equal"),
        *("assert_array_less", "assert_array_max_ulp"),
    ),
    "torch.testing": ("assert_close",),  # the deprecated assert_allclose calls it
}


@dataclass(eq=False)
class _Block:
    is_timing_only: Callable[[], bool]  # whether the options in force are
    skipped: list[str]
    lacks_values: bool = False

    def launched(self, launch: Launch) -> None:
        self.lacks_values |= launch._record.timing_only


_blocks: list[_Block] = []
_checking = ContextVar("checking", default=False)  # some checks call others


@contextmanager
def skipping_value_checks(is_timing_only: Callable[[], bool], skipped: list[str] | None = None) -> Iterator[list[str]]:
    """Skip checks from the block's first timing-only launch on. The `path:line` of each is added to `skipped`."""
    block = _Block(is_timing_only, [] if skipped is None else skipped)
    with ExitStack() as undo:
        if not _blocks:
            _redirect_all(undo)
        _blocks.append(block)
        undo.callback(_blocks.remove, block)
        undo.enter_context(listening(block.launched))
        yield block.skipped


def fails_with_any_values(error: BaseException) -> bool:
    """Whether a check raised `error` although its values were left out of it."""
    return any(frame.f_code is _check.__code__ for frame, _ in walk_tb(error.__traceback__))


def _redirect_all(undo: ExitStack) -> None:
    for name in _CHECKS.keys() & sys.modules.keys():
        _redirect(undo, sys.modules[name])
    sys.meta_path.insert(0, finder := _Finder(partial(_redirect, undo)))
    undo.callback(sys.meta_path.remove, finder)


def _redirect(undo: ExitStack, module: ModuleType) -> None:
    """The functions are changed in place, since a program may hold them under names of its own."""
    for name in _CHECKS[module.__name__]:
        function = inspect.unwrap(getattr(module, name, len))
        if not isinstance(function, FunctionType) or function.__closure__:
            continue
        original = FunctionType(function.__code__, function.__globals__, name, function.__defaults__)
        original.__kwdefaults__ = function.__kwdefaults__
        undo.callback(_become, function, original)
        _become(function, _forward)
        function.__kwdefaults__ = {"_to": partial(_check, original)}


def _become(function: FunctionType, other: Any) -> None:
    for attribute in ("__code__", "__defaults__", "__kwdefaults__"):
        setattr(function, attribute, getattr(other, attribute))


def _forward(*arguments: Any, _to: Callable[..., Any], **keywords: Any) -> Any:
    """It runs with the globals of the function that it stands in for, so it can name none of ours."""
    return _to(*arguments, **keywords)


def _check(check: FunctionType, /, *arguments: Any, **keywords: Any) -> Any:
    if _checking.get() or not any(block.lacks_values and block.is_timing_only() for block in _blocks):
        return check(*arguments, **keywords)
    given = inspect.signature(check).bind(*arguments, **keywords)
    compared = dict(list(given.arguments.items())[:2])
    token = _checking.set(True)
    try:
        if all(map(_describes_an_array, compared.values())):
            return check(*arguments, **keywords)
        given.arguments.update({name: _zeros(value) for name, value in compared.items()})
        if check.__name__ == "assert_array_less":
            check = np.testing.assert_array_equal  # type: ignore[assignment]
        result = check(*given.args, **given.kwargs)
    finally:
        _checking.reset(token)
    caller = sys._getframe(2)
    for block in _blocks:
        block.skipped.append(f"{caller.f_code.co_filename}:{caller.f_lineno}")
    return result


def _describes_an_array(value: object) -> bool:
    """As a shape or an element type does."""
    if isinstance(value, tuple):
        return all(type(size) is int for size in value)
    return isinstance(value, np.dtype | type | str) or type(value).__name__ == "dtype"


def _zeros(value: Any) -> Any:
    """Of the same shape, type and device."""
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        return torch.zeros_like(value)
    if isinstance(value, Number | np.generic):
        return type(value)(0)  # type: ignore[call-arg]
    if hasattr(value, "__array__") and not isinstance(value, type):
        return np.zeros_like(np.asarray(value))
    if isinstance(value, Mapping):
        return {key: _zeros(each) for key, each in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_zeros(each) for each in value]
    return value


class _Finder:
    """Tells of a module of checks that is imported only now."""

    def __init__(self, imported: Callable[[ModuleType], None]) -> None:
        self._imported = imported

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in _CHECKS else None
        if spec and spec.loader:
            spec.loader.exec_module = partial(self._execute, spec.loader)  # type: ignore[method-assign]
        return spec

    def _execute(self, loader: Any, module: ModuleType) -> None:
        del loader.exec_module
        loader.exec_module(module)
        self._imported(module)
