"""Memory from `torch.empty` holds poison, and is known to be unwritten until torch or a kernel writes it."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from hwmodel.base.allocation import POISON, Allocation
from hwmodel.host.placement import storage_of

_TAG = "_hwmodel_allocation"
_EMPTY = {torch.empty, torch.empty_like, torch.empty_strided, torch.empty_permuted}
_EMPTY |= {Tensor.new_empty, Tensor.new_empty_strided}
_SHARING = {Tensor.numpy, Tensor.__array__, Tensor.__dlpack__}  # after these, writes cannot be seen
_COPYING = {torch.clone, Tensor.clone, Tensor.contiguous}
_DESCRIBING = {Tensor.requires_grad_, Tensor.detach_, Tensor.as_strided_, Tensor.resize_}  # in place, but no writes
_DESCRIBING |= {Tensor.squeeze_, Tensor.unsqueeze_, Tensor.t_, Tensor.transpose_}
_SELECTING = ("index_", "scatter_", "masked_", "put_")  # such operations write only some elements
_INTEGERS = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


def partly_unwritten(tensor: Tensor) -> Allocation | None:
    """The tensor's allocation, if it has bytes that nothing has written."""
    storage = storage_of(tensor)
    allocation: Allocation | None = getattr(storage, _TAG, None)
    if allocation is None or allocation.written is None:
        return None
    if len(allocation.written) != storage.nbytes() or allocation.written.view(np.bool_).all():
        allocation.written = None
        return None
    return allocation


def follow(func: Any, args: Any, kwargs: dict[str, Any], inputs: list[Tensor], result: object) -> None:
    """Note what a call of torch has allocated or written."""
    name = getattr(func, "__name__", "")
    if func in _EMPTY:
        _poison(result)
    elif func in _COPYING:
        _inherit(inputs[0], result)
    elif func in _DESCRIBING:
        pass
    elif func is Tensor.__setitem__:
        _note_written(args[0], args[1])
    elif func in _SHARING or (name.endswith("_") and (name.startswith("__i") or not name.startswith("__"))):
        for tensor in inputs[:1]:
            # Poison is a NaN that no computation gives, but an ordinary integer.
            _note_written(tensor, keeps_poison=name.startswith(_SELECTING) and tensor.is_floating_point())
    elif (out := kwargs.get("out")) is not None:
        for tensor in [out] if isinstance(out, Tensor) else out:
            _note_written(tensor)


def moved(tensor: Tensor) -> Tensor:
    """A copy for the other side, of which as much is unwritten."""
    _inherit(tensor, copy := tensor.clone())
    return copy


def _inherit(source: Tensor, copy: Any) -> None:
    if copy is not source and (marks := _marks(source)) is not None:
        setattr(storage_of(copy), _TAG, Allocation(np.zeros(storage_of(copy).nbytes(), np.uint8)))
        if (inherited := _marks(copy)) is not None:
            inherited.copy_(marks)


def _poison(tensor: Any) -> None:
    if tensor.is_cpu and (storage := storage_of(tensor)) is not None and storage.nbytes():
        storage.fill_(POISON)
        setattr(storage, _TAG, Allocation(np.zeros(storage.nbytes(), np.uint8)))


def _note_written(tensor: Tensor, index: Any = ..., keeps_poison: bool = False) -> None:
    if (marks := _marks(tensor)) is not None:
        marks[tensor.detach().view(marks.dtype) != -1 if keeps_poison else index] = -1
    elif allocation := partly_unwritten(tensor):
        allocation.written = None


def _marks(tensor: Tensor) -> Tensor | None:
    """An integer for each element, which is -1 if that is written. None if all are, or if no integer is that wide."""
    allocation, size = partly_unwritten(tensor), tensor.element_size()
    if allocation is None or size not in _INTEGERS or storage_of(tensor).nbytes() % size:
        return None
    marks = torch.from_numpy(allocation.written).view(_INTEGERS[size])
    return marks.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())
