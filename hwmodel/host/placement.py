"""Which side a torch tensor is on. Every tensor really lives on the CPU; a tag on its storage says "npu"."""

from typing import Any

import numpy as np
import torch

_TAG = "_hwmodel_device_index"


def storage_of(tensor: torch.Tensor) -> Any:
    """The storage, whose Python object lives as long as any view of it; None for a tensor that has none."""
    try:
        return tensor.untyped_storage()
    except NotImplementedError:
        return None


def storage_bytes(tensor: torch.Tensor) -> np.ndarray:
    with torch._C.DisableTorchFunction():
        return torch.empty(0, dtype=torch.uint8).set_(tensor.untyped_storage()).numpy()


def device_index(tensor: torch.Tensor) -> int | None:
    """The tensor's npu, or None if it is on the host."""
    return getattr(storage_of(tensor), _TAG, None)


def place(tensor: torch.Tensor, index: int) -> None:
    if (storage := storage_of(tensor)) is not None:
        setattr(storage, _TAG, index)
