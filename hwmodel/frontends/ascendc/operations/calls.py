"""A launch from Python: the program describes a kernel's parameters, and gets its arguments as bytes."""

import re
import struct
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from hwmodel.base import dtypes
from hwmodel.base.dtypes import DType
from hwmodel.base.findings import ArgumentError, Finding
from hwmodel.frontends.ascendc.running.commands import ON_HOST
from hwmodel.frontends.ascendc.running.host import Host
from hwmodel.frontends.ascendc.running.wire import Child
from hwmodel.runtime import HostTensor, host_tensor

_BYTES = bytes | bytearray | memoryview | np.void
_WORKSPACE = re.compile(r"work_?space|ws$", re.IGNORECASE)
_SYSTEM_WORKSPACE = 16 << 20


class Request(NamedTuple):
    kernel: str
    names: Sequence[str]  # of its parameters
    blocks: int
    stream: object
    arguments: Sequence[object]
    keywords: Mapping[str, object]
    line: str
    is_operator: bool
    warnings: Sequence[str]


class _Parameter(NamedTuple):
    form: str  # an element type's name, FP64, or nothing for a struct; of a pointer, that of what it points to
    is_pointer: bool
    size: int


class Call(Host):
    def __init__(self, child: Child, request: Request) -> None:
        super().__init__(child)
        self.request = request
        self.line, self.stream = request.line, request.stream
        self.parameters: list[_Parameter] = []
        self.values: list[bytes] = []
        self.workspaces = 0, 0  # the addresses of the system's and the user's
        self.findings += [Finding("invalid-argument", "warning", each, [request.line]) for each in request.warnings]


@ON_HOST
def parameter(call: Call, form: str, is_pointer: bool, size: int) -> None:
    call.parameters.append(_Parameter(form, is_pointer, size))


@ON_HOST
def bind_arguments(call: Call) -> int:
    call.line = call.request.line
    for (name, value), each in zip(_by_name(call.request, len(call.parameters)), call.parameters, strict=True):
        what = f"{name} of {call.request.kernel}"
        if each.is_pointer and call.request.is_operator and name == _workspace_name(call.request.names):
            call.workspaces = _workspaces(call, what, value)
            call.values.append(call.workspaces[1].to_bytes(8, "little"))
        elif each.is_pointer:
            call.values.append(_pointer(call, what, value, each.form).to_bytes(8, "little"))
        else:
            call.values.append(_scalar(what, value, each.form) if each.form else _struct(what, value, each.size))
    return call.request.blocks


@ON_HOST
def argument_bytes(call: Call, position: int) -> bytes:
    return call.values[position]


@ON_HOST
def given_workspaces(call: Call) -> bytes:
    return struct.pack("2Q", *call.workspaces)


def _workspace_name(names: Sequence[str]) -> str | None:
    """It comes before the tiling data, or last."""
    return next(filter(_WORKSPACE.search, names[-2:]), None)


def _workspaces(call: Call, what: str, value: object) -> tuple[int, int]:
    """The kernel gets the user's part, which is never null. An array too small for the system's has only the user's."""
    start = _pointer(call, what, bytearray() if value is None else value, "")
    given = call.memory.target(start)
    if given.allocation and given.allocation.tensor.storage.size - given.offset >= _SYSTEM_WORKSPACE:
        return start, start + _SYSTEM_WORKSPACE
    system = _pointer(call, what, bytearray(), "")
    call.memory.allocations[-1].name = "the system's workspace"
    return system, start


def _by_name(request: Request, count: int) -> list[tuple[str, object]]:
    written = request.names if len(request.names) == count else [""] * count  # a pack has any number
    names = [name or f"argument {number}" for number, name in enumerate(written, 1)]
    rest, signature = names[len(request.arguments) :], f"{request.kernel}({', '.join(names)})"
    if stray := next((name for name in request.keywords if name not in rest), None):
        raise ArgumentError(f"{signature} " + (f"is given {stray} twice" if stray in names else f"has no {stray}"))
    if (given := len(request.arguments) + len(request.keywords)) != count:
        raise ArgumentError(f"{signature} takes {count} argument{'s' * (count != 1)}, but is given {given}")
    return list(zip(names, [*request.arguments, *(request.keywords[name] for name in rest)], strict=True))


def _pointer(call: Call, what: str, value: object, form: str) -> int:
    if value is None:
        return 0
    if isinstance(value, list | tuple) and value and all(host_tensor(each) for each in value):
        value = _tensor_list(call, what, value)
    tensor = host_tensor(np.frombuffer(value, np.uint8) if isinstance(value, _BYTES) else value)
    if tensor is None:
        raise ArgumentError(
            f"{what} must be a NumPy array, a torch tensor, a list of them or None, but is of type {_type(value)}"
        )
    if (wanted := getattr(dtypes, form, None)) and not _may_point_at(wanted, tensor):
        advice = "convert it, or pass a view of its bytes"
        raise ArgumentError(f"{what} points to {wanted.numpy_name}, but is given {tensor.dtype_name}: {advice}")
    if not tensor.contiguous:
        message = f"{what} is not contiguous, but a kernel gets only its address: its strides are ignored"
        call.findings.append(Finding("invalid-argument", "warning", message, [call.line]))
    known = (each for each in call.memory.allocations if each.tensor.allocation is tensor.allocation)
    return (next(known, None) or call.memory.adopt(tensor)).address + tensor.offset


def _tensor_list(call: Call, what: str, arrays: Sequence[Any]) -> bytes:
    """As ascendc/tensor_lists.h reads it. That has one rank for all, so shorter shapes get leading ones."""
    rank, shapes, pointers = max(1, *(each.ndim for each in arrays)), [], []
    for number, array in enumerate(arrays):
        shapes += [len(arrays) << 32 | rank, *[1] * (rank - array.ndim), *array.shape]
        pointers.append(_pointer(call, f"tensor {number} of {what}", array, ""))
        if allocation := call.memory.target(pointers[-1]).allocation:
            allocation.name = f"{what.partition(' of ')[0]}[{number}]"
    return np.array([8 * (1 + len(shapes)), *shapes, *pointers], np.uint64).tobytes()


def _may_point_at(wanted: DType, tensor: HostTensor) -> bool:
    """Bytes stand for anything. Integers serve for the bits of any type, except that of a plain float."""
    given = tensor.dtype
    if given is wanted or dtypes.UINT8 in (wanted, given) or wanted is dtypes.INT8:
        return True
    if given is None or given.size != wanted.size:
        return False
    return not wanted.is_float or (not given.is_float and wanted is not dtypes.FP32)


def _scalar(what: str, value: Any, form: str) -> bytes:
    if getattr(value, "ndim", None) == 0:  # NumPy's and torch's scalars
        value = value.item()
    dtype: DType | None = getattr(dtypes, form, None)
    if dtype is None or dtype.is_float:
        if not isinstance(value, Real):
            raise ArgumentError(f"{what} must be a number, but is of type {_type(value)}")
        return (dtype.encode(np.float64(value)) if dtype else np.float64(value)).tobytes()
    if not isinstance(value, Integral):
        raise ArgumentError(f"{what} must be an integer, but is of type {_type(value)}")
    lowest, highest = (0, 1) if dtype is dtypes.BOOL else (dtype.lowest, dtype.highest)
    if not lowest <= int(value) <= highest:
        raise ArgumentError(f"{what} is {value}, but a {dtype.numpy_name} must be from {lowest} to {highest}")
    return int(value).to_bytes(dtype.size, "little", signed=lowest < 0)


def _struct(what: str, value: Any, size: int) -> bytes:
    if not isinstance(value, _BYTES | np.ndarray):
        raise ArgumentError(f"{what} is a struct, and takes bytes or a NumPy record, but is of type {_type(value)}")
    content = value.tobytes() if isinstance(value, np.void | np.ndarray) else bytes(value)
    if len(content) != size:
        advice = ": make the record's dtype with align=True, to pad it as C++ does" * isinstance(value, np.void)
        raise ArgumentError(f"{what} is a struct of {size} B, but is given {len(content)} B{advice}")
    return content


def _type(value: object) -> str:
    return type(value).__name__
