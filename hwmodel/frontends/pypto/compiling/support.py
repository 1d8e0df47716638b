"""What rewritten kernels call in place of Python's own sections, arithmetic and register assignments."""

import ast
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from hwmodel.frontends.pypto.compiling.folding.plan import Conversion, FieldTypes, Label, Operation, Plan, WhileFacts
from hwmodel.frontends.pypto.compiling.loops import counts  # noqa: F401
from hwmodel.frontends.pypto.compiling.operators import computer, converter
from hwmodel.frontends.pypto.compiling.prints import printer  # noqa: F401
from hwmodel.frontends.pypto.compiling.stuck import Watch
from hwmodel.frontends.pypto.running.context import current
from hwmodel.frontends.pypto.types.registers import recording
from hwmodel.frontends.pypto.types.scalars import (  # noqa: F401
    add,
    divide,
    labelled,
    multiply,
    narrowed,
    quotient,
    remainder,
    subtract,
    truth,
)
from hwmodel.frontends.pypto.types.structs import with_field_types
from hwmodel.frontends.pypto.types.tensors import NULL, GmPointer, Tensor


def runs_on(side: str) -> bool:
    return current().stream.is_cube == (side == "cube")


def assign(targets: tuple[object, ...], operation: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    state = recording(f"vf.{operation.__name__}")
    state.targets = targets
    try:
        return operation(*arguments, **options)
    finally:
        state.targets = ()


def helper(decision: Hashable, node: ast.AST, plan: Plan) -> Callable[..., Any]:
    """What carries out one of the plan's decisions."""
    match decision:
        case Operation():
            return computer(decision)
        case Conversion():
            return converter(decision)
        case Label(dtype):
            return partial(labelled, dtype)
        case FieldTypes(dtypes):
            return partial(with_field_types, dict(dtypes))
    assert isinstance(decision, WhileFacts) and isinstance(node, ast.While)
    return partial(Watch, node, decision, plan)


def null_as_none(value: object) -> object:
    return None if isinstance(value, GmPointer | Tensor) and value.buffer is NULL else value
