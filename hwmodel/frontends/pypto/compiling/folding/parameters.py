"""What is known of a function's parameters: from a kernel's annotations, or from a call."""

import ast
import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from hwmodel.base.dtypes import BOOL, FP32, INT64, DType
from hwmodel.frontends.pypto.compiling.folding.known import (
    INDEX,
    UNKNOWN,
    Constant,
    Data,
    Items,
    Known,
    Variable,
    declared,
)
from hwmodel.frontends.pypto.types.annotations import PointerType, TensorType

_DIMENSION = Variable(INDEX, INT64, 0, 1 << 48)
_PYTHON_TYPES = {"int": INDEX, "float": FP32, "bool": BOOL}


def of_kernel(annotations: Mapping[str, Any], arguments: Mapping[str, Any]) -> tuple[tuple[str, Known], ...]:
    return tuple((name, _annotated(annotations.get(name), value)) for name, value in arguments.items())


def _annotated(annotation: Any, value: object) -> Known:
    if isinstance(annotation, TensorType):
        sizes = annotation.constant_shape(getattr(value, "shape", ()))
        shape = Items(tuple(_DIMENSION if size is None else Constant(int(size)) for size in sizes))
        return Data("tensor", annotation.dtype, shape)
    if isinstance(annotation, PointerType):
        return Data("pointer", annotation.dtype)
    if dataclasses.is_dataclass(annotation):
        fields = dataclasses.fields(annotation)
        return Items(tuple(_python(each.type) for each in fields), tuple(each.name for each in fields), is_struct=True)
    return declared(annotation) if isinstance(annotation, DType) else _python(annotation)


def _python(annotation: object) -> Known:
    name, is_array, _ = str(getattr(annotation, "__name__", annotation)).replace(" ", "").partition("[")
    scalar = declared(_PYTHON_TYPES[name]) if name in _PYTHON_TYPES else UNKNOWN
    return Items((scalar,), is_struct=True) if is_array else scalar


def bound(
    parameters: ast.arguments, arguments: Sequence[Known], keywords: Mapping[str, Known], defaults: Mapping[str, Known]
) -> dict[str, Known]:
    """A call that does not fit is left for the run to report."""
    names = [each.arg for each in (*parameters.posonlyargs, *parameters.args)]
    named = {*names, *(each.arg for each in parameters.kwonlyargs)}
    given = {**defaults, **dict(zip(names, arguments, strict=False))}
    given |= {name: value for name, value in keywords.items() if name in named}
    if parameters.vararg:
        given[parameters.vararg.arg] = Items(tuple(arguments[len(names) :]))
    if parameters.kwarg and keywords.keys() <= named:
        given[parameters.kwarg.arg] = Constant(NO_KEYWORDS)
    return given


NO_KEYWORDS: dict[str, Any] = {}
