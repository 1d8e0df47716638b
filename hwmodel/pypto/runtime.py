"""What rewritten kernels call in place of Python's own sections, divisions and register assignments."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from hwmodel.findings import Fault
from hwmodel.pypto.context import current
from hwmodel.pypto.registers import recording


def runs_on(side: str) -> bool:
    return current().core.is_cube == (side == "cube")


def assign(targets: tuple[object, ...], operation: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    state = recording(f"vf.{operation.__name__}")
    state.targets = targets
    try:
        return operation(*arguments, **options)
    finally:
        state.targets = ()


def quotient(a: Any, b: Any) -> Any:
    """Integers divide towards zero, as in C."""
    if not (isinstance(a, int) and isinstance(b, int)):
        return a // b
    if b == 0:
        raise Fault(f"{a} is divided by zero")
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def remainder(a: Any, b: Any) -> Any:
    if isinstance(a, int) and isinstance(b, int):
        return a - b * quotient(a, b)
    return math.fmod(a, b) if isinstance(a, int | float) else a % b


def divide(a: Any, b: Any) -> float:
    """True division is in fp32, for integers too."""
    with np.errstate(all="ignore"):
        return float(np.float32(a) / np.float32(b))
