"""The core that the running kernel is on, and how operations reach it."""

import operator
import os
import sys
from collections.abc import Callable, Hashable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault, Kind, Severity, file_name
from hwmodel.frontends.pypto.running.undefined import Undefined
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.runtime import Stream

PACKAGE_DIRECTORY = str(Path(__file__).parents[3]) + os.sep
# NumPy calls back when it converts an undefined scalar.
NOT_THE_KERNELS = (PACKAGE_DIRECTORY, os.path.dirname(np.__file__) + os.sep)
Expected = TypeVar("Expected")
Issued = tuple[Instruction, tuple[int, ...]]  # with the mutex ids that were locked around it
_KEPT_LINES = 20_000
_lines: dict[tuple[int, int], tuple[str, CodeType]] = {}  # holding the code keeps its id from being reused


class Parts(dict[type, Any]):
    """State that one family of operations keeps for itself, made when it is first asked for."""

    def of(self, kind: type[Expected]) -> Expected:
        if kind not in self:
            self[kind] = kind()
        return self[kind]


@dataclass
class LaunchState:
    """What the cores of one launch share."""

    linker: Any  # a `compiling.linker.Linker`, which builds on this file
    auto_mutex: bool
    has_sections: bool
    parts: Parts = field(default_factory=Parts)


@dataclass
class Recording:
    """The vector function whose body is running."""

    recorder: Recorder
    targets: tuple[object, ...] = ()  # what the names on the left of the current assignment hold
    reusable: bool = True  # unless the body reads something other than its arguments
    parts: Parts = field(default_factory=Parts)


class Context:
    def __init__(self, stream: Stream, launch: LaunchState) -> None:
        self.stream = stream
        self.launch = launch
        self.recording: Recording | None = None
        self.parts = Parts()
        self.issued: dict[Hashable, Any] = {}  # for reissue.py
        self.listed: list[Issued] | None = None  # what the running operation has issued, if that is to be remembered
        self.steer: Callable[[Instruction], Instruction] | None = None  # set once the kernel has written CTRL


CURRENT: ContextVar[Context] = ContextVar("core")  # every greenlet has its own


def current() -> Context:
    context = CURRENT.get(None)
    if context is None:
        raise Fault("this operation works only inside a kernel: put it in a @pl.jit function and launch that")
    return context


def stream(op: str) -> Stream:
    """Where a kernel's own instructions go."""
    context = current()
    if context.recording:
        raise Fault(f"{op} cannot be used inside a vector function")
    return context.stream


def kernel_line(ours: int = 1) -> str:
    """The `path:line` of the user's statement that is running. The nearest `ours` callers are known not to be it."""
    frame: Any = sys._getframe(ours + 1)
    # Python finds a frame's line by scanning its function's whole table.
    while (known := _lines.get(key := (id(code := frame.f_code), frame.f_lasti))) is None:
        if code.co_filename.startswith(NOT_THE_KERNELS):
            frame = frame.f_back
        else:
            if len(_lines) > _KEPT_LINES:
                _lines.clear()
            _lines[key] = f"{file_name(code.co_filename)}:{frame.f_lineno}", code
    return known[0]


def issue(instruction: Instruction, operands: Iterable[Any] = ()) -> Issued | None:
    """Under auto_mutex, those of `operands` that came from a tile group are locked around the instruction."""
    target, context = stream(instruction.op), current()
    if instruction.on_cube is not target.is_cube and instruction.pipe is not Pipe.SCALAR:
        if not context.launch.has_sections:
            return None  # such a kernel is built for both sides, and each keeps what it can run
        side = "cube" if instruction.on_cube else "vector"
        raise Fault(f"this {instruction.op} runs on a {side} core only: put it under `with pl.section_{side}():`")
    if context.steer:
        instruction = context.steer(instruction)
    ids: tuple[int, ...] = ()
    for operand in operands:
        for id in getattr(operand, "mutex_ids", ()):
            if id not in ids and context.launch.auto_mutex:
                ids += (id,)
    target.work(instruction, kernel_line(ours=2), ids)
    if context.listed is not None:
        context.listed.append((instruction, ids))
    return instruction, ids


def warn(kind: Kind, message: str, rule: str = "", severity: Severity = "warning") -> None:
    current().stream.warn(kind, message, kernel_line(), rule, severity)


def not_portable(message: str, rule: str) -> None:
    """The vendor's compiler refuses the running line, or does something other than its manual says."""
    warn("not-portable", message, rule)


def expect(what: str, value: object, kind: type[Expected]) -> Expected:
    if not isinstance(value, kind):
        example = " such as pl.DT_FP32" if kind is DType else ""
        raise Fault(f"{what} must be a {kind.__name__}{example}, but is {value!r}")
    return value


def integer(what: str, value: Any, low: int | None = None, high: int | None = None) -> int:
    if isinstance(value, Undefined):
        value.report(f"steers {what}")
    try:
        number = operator.index(value)
    except TypeError:
        raise Fault(f"{what} must be an integer, but is {value!r}") from None
    if (low is not None and number < low) or (high is not None and number > high):
        raise Fault(f"{what} is {number}, but must be {f'at least {low}' if high is None else f'from {low} to {high}'}")
    return number


def integers(what: str, values: object, count: int, low: int | None = None) -> tuple[int, ...]:
    if not isinstance(values, list | tuple) or len(values) != count:
        raise Fault(f"{what} must be a list of {count} integers, but is {values!r}")
    for value in values:
        if type(value) is not int or (low is not None and value < low):
            break
    else:
        return tuple(values)
    return tuple([integer(f"an entry of {what}", value, low) for value in values])
