"""Decorators, types and sub-namespaces."""

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from hwmodel import dtypes, vf
from hwmodel.findings import Fault
from hwmodel.layout import Format
from hwmodel.pypto import system
from hwmodel.pypto.arguments import is_device_annotation
from hwmodel.pypto.kernel import Kernel
from hwmodel.pypto.registry import PL
from hwmodel.pypto.tensors import Dimension, Tensor
from hwmodel.pypto.tiles import MemorySpace, Tile, TilePad, TileType

for member in (Tensor, Tile, TileType, TilePad, MemorySpace):
    PL.export(member)
for constant in (*Format, *Dimension):
    PL.add(constant.name, constant)
for dtype in vars(dtypes).values():
    if isinstance(dtype, dtypes.DType):
        PL.add(repr(dtype), dtype)
PL.add("TensorLayout", Format)
PL.add("DataType", dtypes.DType)
PL.add("Vf", vf)
PL.add("system", system)


@PL.export
def jit(
    function: FunctionType | None = None, /, *, name: str | None = None, auto_mutex: bool = True, **others: Any
) -> Any:
    """Make a kernel. A function without tensor or dtype annotations stays as it is."""
    if others:
        raise Fault(f"pl.jit({next(iter(others))}=...) is not modelled")

    def decorate(function: FunctionType) -> Callable[..., Any]:
        annotations = inspect.get_annotations(function, eval_str=True, locals=_closure(function))
        if not any(map(is_device_annotation, annotations.values())):
            return function
        return Kernel(function, annotations, name, auto_mutex)

    return decorate(function) if function else decorate


def _closure(function: FunctionType) -> dict[str, Any]:
    """The names of the scope that is defining `function`, which annotations written as strings may use."""
    frame: Any = inspect.currentframe()
    while frame and frame.f_globals is not function.__globals__:
        frame = frame.f_back
    return dict(frame.f_locals) if frame else {}


@PL.export
def inline(function: FunctionType) -> FunctionType:
    """Every plain function that a kernel calls is inlined, so this only marks the intent."""
    return function
