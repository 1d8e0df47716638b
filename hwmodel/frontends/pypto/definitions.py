"""Decorators, types and sub-namespaces."""

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from hwmodel.base import dtypes
from hwmodel.base.findings import ArgumentError, Fault
from hwmodel.base.layout import Format
from hwmodel.frontends.pypto import system, vf
from hwmodel.frontends.pypto.compiling.blame import at_callers_line
from hwmodel.frontends.pypto.kernel import Kernel
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.annotations import (
    Dimension,
    Direction,
    PointerType,
    TensorType,
    is_device_annotation,
)
from hwmodel.frontends.pypto.types.scalars import Scalar, is_scalar
from hwmodel.frontends.pypto.types.specialisation import Specialisation
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, TilePad, TileType

for member in (Tile, TileType, TilePad, MemorySpace):
    PL.export(member)
for constant in (*Format, *Dimension, *Direction):
    PL.add(constant.name, constant)
for dtype in vars(dtypes).values():
    if isinstance(dtype, dtypes.DType):
        PL.add(repr(dtype), dtype)
PL.add("Tensor", TensorType)
PL.add("Ptr", PointerType)
PL.add("Scalar", Scalar)
PL.add("KernelDef", Kernel)
PL.add("TensorLayout", Format)
PL.add("DataType", dtypes.DType)
PL.add("Vf", vf)
PL.add("system", system)


@PL.export
@at_callers_line
def jit(
    target: FunctionType | None = None,
    *,
    arch: str | None = None,
    auto_mutex: bool = True,
    name: str | None = None,
    pipeline: Any = None,
    tiling_key: type | None = None,
    datatype: dict[str, str] | None = None,
    compile_timeout: float | None = None,
    sanitizer: bool = False,
    **others: Any,
) -> Any:
    """Make a kernel. A function without tensor, pointer or dtype annotations stays as it is.

    Nothing is compiled, so every `compile_timeout` is met. The checker covers what the vendor's `sanitizer` does, so
    that option keeps it on for this kernel where a run turns it off.
    """
    if others:
        raise ArgumentError(f"the option {next(iter(others))}= of a kernel is not modelled")
    if str(arch or "auto").strip().lower() not in ("auto", "a5", "3510"):
        raise Fault(f'arch={arch!r} is not modelled: the Ascend 950 is "3510", or "a5"')
    for option, value, fits, wanted in (
        ("auto_mutex", auto_mutex, auto_mutex in (True, False), "True or False"),
        ("sanitizer", sanitizer, sanitizer in (True, False), "True or False"),
        ("name", name, isinstance(name, str | None), "a string"),
        ("pipeline", pipeline, pipeline is None or hasattr(pipeline, "prepare"), "a pl.pipeline.PipelineConfig"),
        ("compile_timeout", compile_timeout, compile_timeout is None or is_scalar(compile_timeout), "seconds"),
    ):
        if not fits:
            raise ArgumentError(f"the option {option} must be {wanted}, but is {value!r}")

    @at_callers_line
    def decorate(function: FunctionType) -> Callable[..., Any]:
        if isinstance(function, Kernel):  # decorated twice: the outer options hold
            function = inspect.unwrap(function)
        if not isinstance(function, FunctionType):
            raise ArgumentError(f"a kernel is made of a plain function, and options need names, but got {function!r}")
        annotations = inspect.get_annotations(function, eval_str=True, locals=_closure(function))
        annotations.pop("return", None)
        if not any(map(is_device_annotation, annotations.values())):
            return function
        specialisation = Specialisation(function, tiling_key, datatype)
        return Kernel(function, annotations, name, auto_mutex, specialisation, pipeline, sanitizer)

    return decorate if target is None else decorate(target)


PL.add("kernel", jit)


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
