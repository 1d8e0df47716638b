"""Registers an operation that computes on registers, with the keywords that all such operations share."""

import inspect
from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.running.context import expect
from hwmodel.frontends.pypto.running.registry import VF, Named


def operation(
    timing: str, dtypes: Collection[DType] = (), name: str | None = None, **manual_names: str
) -> Callable[[Named], Named]:
    """Parameters have the names of upstream's stub, and `manual_names` maps the manual's to them.

    Upstream takes `dtype=` everywhere, as the type of the result. Where the function has no use for it, it is checked.
    """
    renamed = {"preg": "mask", **manual_names}

    def register(function: Named) -> Named:
        function.__name__ = function.__qualname__ = op = name or function.__name__
        takes_dtype = "dtype" in inspect.signature(function).parameters

        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            if not keywords:
                return function(*arguments)
            given = {renamed.get(key, key): value for key, value in keywords.items()}
            if len(given) < len(keywords):
                raise Fault(f"vf.{op} is given one argument under two names, among {', '.join(keywords)}")
            declared = None if takes_dtype else given.pop("dtype", None)
            result = function(*arguments, **given)
            if declared is not None:
                _declare(f"vf.{op}", result[-1] if type(result) is tuple else result, expect("dtype", declared, DType))
            return result

        VF.instruction("VECTOR", timing, dtypes)(call)
        return function

    return register


def _declare(op: str, result: Any, dtype: DType) -> None:
    if result.is_mask:
        result.dtype = dtype
    elif result.dtype is not dtype:
        raise Fault(f"{op} gives {result}, but dtype is {dtype}: convert with vf.astype or vf.bit_cast")
