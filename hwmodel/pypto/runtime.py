"""What rewritten kernels call in place of Python's own sections, arithmetic and register assignments."""

from collections.abc import Callable
from typing import Any

from hwmodel.pypto.context import current
from hwmodel.pypto.loops import counts, while_pass  # noqa: F401
from hwmodel.pypto.registers import recording
from hwmodel.pypto.scalars import add, divide, multiply, narrowed, quotient, remainder, subtract, truth  # noqa: F401
from hwmodel.pypto.stuck import stuck  # noqa: F401
from hwmodel.pypto.tensors import NULL, GmPointer, Tensor


def runs_on(side: str) -> bool:
    return current().core.is_cube == (side == "cube")


def assign(targets: tuple[object, ...], operation: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    state = recording(f"vf.{operation.__name__}")
    state.targets = targets
    try:
        return operation(*arguments, **options)
    finally:
        state.targets = ()


def folded(function: Any) -> Any:
    """The form of an inlined function for a call whose arguments are all constants."""
    return function.for_constants() if hasattr(function, "for_constants") else function


def null_as_none(value: object) -> object:
    return None if isinstance(value, GmPointer | Tensor) and value.buffer is NULL else value
