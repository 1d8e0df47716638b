"""Checks a launch's arguments against the kernel's annotations, and turns them into what the kernel sees."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hwmodel.dtypes import BOOL, FP32, INT64, UINT16, UINT32, UINT64, DType
from hwmodel.findings import ArgumentError, Fault
from hwmodel.host.tensors import HostTensor, host_tensor
from hwmodel.isa.arithmetic import scalar_codes
from hwmodel.machine.gm import AddressSpace
from hwmodel.pypto.tensors import Dimension, Tensor, TensorType

_PYTHON_SCALARS: dict[object, DType] = {int: INT64, float: FP32, bool: BOOL}
# torch can do little with these types, so programs pass a signed tensor of the same size.
_UNCHECKED = (UINT16, UINT32, UINT64)


def is_device_annotation(annotation: object) -> bool:
    return isinstance(annotation, TensorType | DType)


def bind(name: str, annotation: Any, value: object, gm: AddressSpace, warn: Callable[[str], None]) -> object:
    if isinstance(annotation, TensorType):
        host = host_tensor(value)
        if host is None:
            raise ArgumentError(f"{name} must be a NumPy array or a torch tensor, but is a {type(value).__name__}")
        _check_tensor(name, annotation, host)
        if not host.contiguous:
            warn(f"{name} is not contiguous, but a kernel gets only its address and shape: its strides are ignored")
        return Tensor(name, gm.map(host.key, host.storage, name), host.offset, annotation.dtype, host.shape)
    dtype = annotation if isinstance(annotation, DType) else _PYTHON_SCALARS.get(annotation)
    if dtype is None:
        raise Fault(f"parameter {name} must be annotated with pl.Tensor[...] or a pl.DT_* type, not {annotation!r}")
    if not isinstance(value, int | np.integer | np.bool_) and not (
        dtype.is_float and isinstance(value, float | np.floating)
    ):
        raise ArgumentError(f"{name} must be a {dtype} scalar, but is {value!r}")
    return dtype.decode(scalar_codes(value, dtype)).item()


def _check_tensor(name: str, annotation: TensorType, host: HostTensor) -> None:
    same_size = host.dtype is not None and not host.dtype.is_float and host.dtype.bits == annotation.dtype.bits
    if host.dtype is not annotation.dtype and not (annotation.dtype in _UNCHECKED and same_size):
        raise ArgumentError(f"{name} has dtype {host.dtype_name}, but its annotation says {annotation.dtype}")
    open_ended = annotation.shape[-1:] == (...,)
    wanted = annotation.shape[:-1] if open_ended else annotation.shape
    ranks_agree = len(host.shape) >= len(wanted) if open_ended else len(host.shape) == len(wanted)
    if not ranks_agree or any(
        want != size and not isinstance(want, Dimension) for want, size in zip(wanted, host.shape, strict=False)
    ):
        spelt = ", ".join("..." if want is ... else str(getattr(want, "name", want)) for want in annotation.shape)
        raise ArgumentError(f"{name} has shape {list(host.shape)}, but its annotation says [{spelt}]")
