"""Finds the user's line, and the user's call, that an error belongs to."""

import ast
import itertools
import linecache
import re
import traceback
from collections.abc import Callable
from enum import EnumType
from functools import wraps
from types import FrameType, TracebackType
from typing import Any, ParamSpec, TypeVar

from hwmodel.base.findings import ArgumentError, Fault, KernelError, file_name, located
from hwmodel.frontends.pypto.compiling.linker import is_library
from hwmodel.frontends.pypto.compiling.source import syntax_tree
from hwmodel.frontends.pypto.running.context import kernel_line

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_OPERATOR_ON_DATA = re.compile(r"(?:\w+ operand type|'[<>]=?' not supported).*?'(Tile|Register|Tensor)'")
_INSTEAD_OF_OPERATORS = {
    "Tile": "call an operation with the result first, as in pl.mul(out, a, b)",
    "Register": "call an operation, as in c = vf.mul(a, b, mask)",
    "Tensor": "pl.load a part of it into a tile, and compute there",
}


def at_callers_line(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """For what the host calls. A finding names the user's line, so the model's own frames are left out."""

    @wraps(function)
    def reporting(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        try:
            return function(*arguments, **keywords)
        except Fault as fault:
            error = located(fault, kernel_line())
        except KernelError as raised:
            error = raised
        except Exception as raised:  # from the user's own Python: skip the frames through which the model called it
            step = next(filter(_is_the_users, _steps(raised.__traceback__)), raised.__traceback__)
            raise raised.with_traceback(step)  # noqa: B904
        raise error.with_traceback(None) from None

    return reporting


def explained(error: Exception) -> KernelError | None:
    """What an exception out of a kernel's body says about its use of the language. None if it is plain Python's."""
    steps = list(filter(_is_the_users, _steps(error.__traceback__)))
    if not steps or isinstance(error, KernelError):
        return None
    step = steps[-1]
    line = f"{file_name(step.tb_frame.f_code.co_filename)}:{step.tb_lineno}"
    if isinstance(error, Fault):
        return located(error, line)
    if isinstance(error, AttributeError) and isinstance(error.obj, EnumType) and _is_ours(error.obj):
        members = ", ".join(error.obj.__members__)
        return located(Fault(f"{error.obj.__name__}.{error.name} is not modelled: the members are {members}"), line)
    if isinstance(error, TypeError) and (data := _OPERATOR_ON_DATA.match(str(error))):
        advice = _INSTEAD_OF_OPERATORS[data[1]]
        return located(ArgumentError(f"Python's operators do not compute on a {data[1].lower()}: {advice}"), line)
    call = call_at(step.tb_frame, step.tb_lasti) if isinstance(error, TypeError | AttributeError) else None
    if call is None or not _is_ours(_value_of(call.func, step.tb_frame)):
        return None
    _, is_about_the_signature, complaint = str(error).partition("() ")
    reason = complaint if is_about_the_signature else f"cannot take these arguments: {error}"
    explanation = located(ArgumentError(f"{ast.unparse(call.func)} {reason}"), line)
    if not is_about_the_signature:  # the fault may be the model's, so keep the way to it
        explanation.add_note("".join(traceback.format_tb(error.__traceback__)[-1:]).rstrip())
    return explanation


def call_at(frame: FrameType, instruction: int) -> ast.Call | None:
    """The call that the bytecode at offset `instruction` makes, as the user wrote it."""
    code = frame.f_code
    position = next(itertools.islice(code.co_positions(), instruction // 2, None))
    tree = syntax_tree("".join(linecache.getlines(code.co_filename, frame.f_globals)))
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    # Where a call starts is moved for method calls over several lines, but only one call ends at any place.
    return next(
        (call for call in calls if (call.end_lineno, call.end_col_offset) == position[1::2] and _opens(call, position)),
        None,
    )


def _opens(call: ast.Call, position: tuple[Any, ...]) -> bool:
    """An operator, such as the one in `a + f(b)`, ends with its last call but starts before it."""
    return position[0::2] >= (call.lineno, call.col_offset)


def _steps(step: TracebackType | None) -> list[TracebackType]:
    steps = []
    while step:
        steps.append(step)
        step = step.tb_next
    return steps


def _is_the_users(step: TracebackType) -> bool:
    return not is_library(step.tb_frame.f_globals.get("__name__"))


def _value_of(node: ast.expr, frame: FrameType) -> object:
    if isinstance(node, ast.Attribute):
        return getattr(_value_of(node.value, frame), node.attr, None)
    names = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
    return names.get(getattr(node, "id", ""))


def _is_ours(value: object) -> bool:
    return str(getattr(value, "__module__", "")).startswith("hwmodel.")
