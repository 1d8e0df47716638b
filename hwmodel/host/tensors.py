"""NumPy arrays and torch tensors, seen as a kernel sees them: bytes, an offset and a shape."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from hwmodel.base import dtypes
from hwmodel.base.allocation import Allocation, allocation_of
from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault

# NumPy, ml_dtypes and torch agree on the names of the types that they share.
# A 4-bit array of ml_dtypes is not packed, so it matches no type of the chip.
_DTYPES = {
    dtype.numpy_name: dtype
    for dtype in vars(dtypes).values()
    if isinstance(dtype, DType) and dtype.bits >= 8 and dtype is not dtypes.HF8
} | {"float4_e2m1fn_x2": dtypes.FP4E2M1}


@dataclass(frozen=True, eq=False)
class HostTensor:
    storage: np.ndarray  # the whole allocation, as flat uint8
    offset: int  # bytes from the storage's start to the first element
    shape: tuple[int, ...]
    dtype: DType | None
    dtype_name: str  # as the host spells it
    contiguous: bool
    allocation: Allocation  # the same for views of one


def host_tensor(value: object) -> HostTensor | None:
    """Describe a NumPy array or a torch tensor. Anything else gives None."""
    if isinstance(value, np.ndarray):
        return _from_numpy(value)
    return _from_torch(value) if _is_torch(value) else None


def _is_torch(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def _from_numpy(array: np.ndarray) -> HostTensor:
    storage, allocation = _whole(array)
    if not array.flags.writeable:
        storage.flags.writeable = False
    return HostTensor(
        storage=storage,
        offset=min(max(_address(array) - _address(storage), 0), storage.size),  # an empty view may point anywhere
        shape=array.shape,
        dtype=_DTYPES.get(array.dtype.name) if array.dtype.isnative else None,
        dtype_name=str(array.dtype),
        contiguous=array.flags.c_contiguous,
        allocation=allocation,
    )


def _whole(array: np.ndarray) -> tuple[np.ndarray, Allocation]:
    """The bytes of the last owner in the chain of `array`'s bases."""
    if array.dtype.hasobject:
        raise Fault("an array of Python objects cannot be passed to a kernel")
    root = last_array = array
    owner: Any = array
    while owner is not None:
        if _is_torch(owner):
            whole = _from_torch(owner)
            return whole.storage, whole.allocation
        if isinstance(owner, np.ndarray):
            root = last_array = owner
        else:
            with suppress(TypeError, ValueError, BufferError):  # an opaque owner, such as a capsule
                root = np.frombuffer(owner, np.uint8)
        owner = owner.obj if isinstance(owner, memoryview) else getattr(owner, "base", None)
    start, end = byte_bounds(root) if root.size else (_address(root),) * 2
    interface = {"version": 3, "typestr": "|u1", "shape": (end - start,), "data": (start, not array.flags.writeable)}
    storage = np.asarray(SimpleNamespace(__array_interface__=interface, keep_alive=array))
    return storage, allocation_of(storage, last_array)


def _address(array: np.ndarray) -> int:
    return array.__array_interface__["data"][0]


def _from_torch(tensor: Any) -> HostTensor:
    import torch

    from hwmodel.host.fractal import show_to_kernel
    from hwmodel.host.placement import storage_bytes
    from hwmodel.host.unwritten import partly_unwritten

    with torch._C.DisableTorchFunction():
        if tensor.layout != torch.strided or not tensor.is_cpu:
            raise Fault(f"a {tensor.layout} tensor on {tensor.device} cannot be passed to a kernel")
        if tensor.is_neg():
            raise Fault("a lazily negated tensor cannot be passed to a kernel: pass tensor.resolve_neg()")
        show_to_kernel(tensor)
        return HostTensor(
            storage=(storage := storage_bytes(tensor)),
            offset=tensor.storage_offset() * tensor.element_size(),
            shape=tuple(tensor.shape),
            dtype=_DTYPES.get(str(tensor.dtype).removeprefix("torch.")),
            dtype_name=str(tensor.dtype),
            contiguous=tensor.is_contiguous(),
            allocation=allocation_of(storage, tensor.untyped_storage(), partly_unwritten(tensor)),
        )
