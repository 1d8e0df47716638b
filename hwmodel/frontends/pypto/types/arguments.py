"""Checks a launch's arguments against the kernel's annotations, and turns them into what the kernel sees."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

from hwmodel.base import dtypes
from hwmodel.base.dtypes import DType
from hwmodel.base.findings import ArgumentError, Fault
from hwmodel.frontends.pypto.types.annotations import Dimension, Direction, PointerType, TensorType
from hwmodel.frontends.pypto.types.tensors import NULL, Argument, GmPointer, Tensor
from hwmodel.frontends.pypto.types.tiling import scalar_argument, tiling_data
from hwmodel.isa.memory import Buffer
from hwmodel.runtime import HostTensor, Tensors, host_tensor

Warn = Callable[..., object]  # takes a message, and a kind other than invalid-argument
_PYTHON_SCALARS = {int: dtypes.INT64, float: dtypes.FP32, bool: dtypes.BOOL}
# torch can do little with these types and the 4-bit ones, so the vendor's launcher takes any tensor for them.
_UNCHECKED = (dtypes.UINT16, dtypes.UINT32, dtypes.FP8E4M3FN, dtypes.FP8E5M2, dtypes.FP8E8M0)
_STAND_INS = {dtypes.HF8: dtypes.UINT8, dtypes.UINT64: dtypes.INT64}


def is_tiling_class(annotation: object) -> bool:
    return isinstance(annotation, type) and dataclasses.is_dataclass(annotation)


def bind(name: str, annotation: Any, value: object, gm: Tensors, warn: Warn) -> object:
    if isinstance(annotation, TensorType):
        return (
            _null_tensor(name, annotation) if value is None else _tensor(name, annotation, _host(name, value), gm, warn)
        )
    if isinstance(annotation, PointerType):
        if value is None:
            return GmPointer(name, NULL, 0, annotation.dtype, Argument(name, 0, 0))
        host = _host(name, value)
        argument = Argument(f"the tensor passed for {name}", host.offset, _end(host))
        return GmPointer(name, _buffer(name, host, gm, warn), host.offset, annotation.dtype, argument)
    if is_tiling_class(annotation):
        return tiling_data(name, annotation, value)
    dtype = _PYTHON_SCALARS.get(annotation) if isinstance(annotation, type) else annotation
    if not isinstance(dtype, DType):
        raise Fault(
            f"parameter {name} must be annotated with pl.Tensor[[dimensions], dtype], pl.Ptr[dtype], a pl.DT_* type"
            " or a tiling dataclass"
        )
    scalar = scalar_argument(name, value, dtype)
    if refusal := _scalar_refusal(value, dtype):
        warn(f"the vendor's launcher refuses {name}: {refusal}.", "not-portable")
    return scalar


def _scalar_refusal(value: object, dtype: DType) -> str:
    """NumPy's and torch's scalars belong to the host side, which is ours."""
    if dtype.is_float and dtype is not dtypes.FP32:
        return f"it cannot pass a {dtype} scalar.\n  Fix: annotate it with pl.DT_FP32"
    if dtype.is_float and isinstance(value, int):
        return f"it takes only a float for {dtype}.\n  Fix: pass {float(value)}"
    if dtype is dtypes.BOOL and type(value) is int:
        return f"it takes only a bool for {dtype}.\n  Fix: pass {bool(value)}"
    return ""


def _host(name: str, value: object) -> HostTensor:
    host = host_tensor(value)
    if host is None:
        raise ArgumentError(f"{name} must be a NumPy array or a torch tensor, but is of type {type(value).__name__}")
    return host


def _buffer(name: str, host: HostTensor, gm: Tensors, warn: Warn) -> Buffer:
    if not host.contiguous:
        warn(f"{name} is not contiguous, but a kernel gets only its address and shape: its strides are ignored")
    return gm.place(name, host)


def _end(host: HostTensor) -> int:
    if host.dtype is None or not host.contiguous:
        return len(host.storage)
    return host.offset + math.prod(host.shape) * host.dtype.size


def _tensor(name: str, annotation: TensorType, host: HostTensor, gm: Tensors, warn: Warn) -> Tensor:
    dtype = annotation.dtype
    unchecked = dtype in _UNCHECKED or dtype.bits < 8
    if host.dtype is None or not (unchecked or host.dtype in (dtype, _STAND_INS.get(dtype))):
        advice = ": pass bytes that hold two elements each" if dtype.bits < 8 else ""
        raise ArgumentError(f"{name} has dtype {host.dtype_name}, but its annotation says {dtype}{advice}")
    if not annotation.admits(host.shape):
        raise ArgumentError(f"{name} has shape {list(host.shape)}, but its annotation says {annotation.spelt_shape()}")
    if host.dtype.size != dtype.size:
        warn(f"{name} has dtype {host.dtype_name}, whose size is not that of {dtype}: the kernel gets its bytes")
    tensor = Tensor(name, _buffer(name, host, gm, warn), host.offset, dtype, host.shape, annotation.layout)
    tensor.argument = tensor.argument._replace(
        stop=host.offset + math.prod(host.shape) * host.dtype.size, is_input=annotation.direction is Direction.Input
    )
    return tensor


def _null_tensor(name: str, annotation: TensorType) -> Tensor:
    if annotation.open_ended or Dimension.STATIC in annotation.shape:
        raise ArgumentError(f"{name} is None, but its STATIC dimensions need a tensor to take their sizes from")
    shape = tuple(0 if isinstance(size, Dimension) else size for size in annotation.shape)
    return Tensor(name, NULL, 0, annotation.dtype, shape, annotation.layout)
