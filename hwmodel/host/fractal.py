"""Tensors in the FRACTAL_NZ format: a kernel sees fractals, while torch sees the plain matrix.

One storage serves both. Its bytes are reordered in place whenever the other side is about to look.
"""

import math
from dataclasses import dataclass
from weakref import WeakSet

import numpy as np
import torch

from hwmodel.base.layout import FRACTAL_ROWS, round_up
from hwmodel.host.placement import storage_bytes, storage_of

_TAG = "_hwmodel_fractals"
_LINE = 32  # bytes in a row of a fractal
_storages: WeakSet[torch.UntypedStorage] = WeakSet()


@dataclass
class _Fractals:
    matrices: int
    rows: int
    row_bytes: int
    in_nz_order: bool = False

    @property
    def padded_shape(self) -> tuple[int, int, int]:
        return self.matrices, round_up(self.rows, FRACTAL_ROWS), round_up(self.row_bytes, _LINE)

    def reorder(self, storage: np.ndarray) -> None:
        matrices, rows, row_bytes = self.padded_shape
        plain = storage[: matrices * self.rows * self.row_bytes].reshape(matrices, self.rows, self.row_bytes)
        fractals = storage.reshape(matrices, row_bytes // _LINE, rows, _LINE).swapaxes(1, 2)
        if self.in_nz_order:
            plain[...] = fractals.copy().reshape(self.padded_shape)[:, : self.rows, : self.row_bytes]
        else:
            padding = (0, 0), (0, rows - self.rows), (0, row_bytes - self.row_bytes)
            fractals[...] = np.pad(plain, padding).reshape(fractals.shape)
        self.in_nz_order = not self.in_nz_order


def nz_copy(tensor: torch.Tensor) -> torch.Tensor:
    *batch, rows, cols = tensor.shape
    fractals = _Fractals(math.prod(batch), rows, cols * tensor.element_size())
    room = tensor.new_zeros(math.prod(fractals.padded_shape) // tensor.element_size())
    copy = room[: tensor.numel()].view(tensor.shape).copy_(tensor)
    setattr(storage_of(copy), _TAG, fractals)
    _storages.add(storage_of(copy))
    return copy


def is_nz(tensor: torch.Tensor) -> bool:
    return hasattr(storage_of(tensor), _TAG)


def show_to_kernel(tensor: torch.Tensor) -> None:
    _put_in_order(tensor, nz=True)


def show_all_to_kernels() -> None:
    """For a launch that took its tensors' addresses some time ago."""
    with torch._C.DisableTorchFunction():
        for storage in _storages:
            show_to_kernel(torch.empty(0, dtype=torch.uint8).set_(storage))


def show_to_torch(tensor: torch.Tensor) -> None:
    _put_in_order(tensor, nz=False)


def _put_in_order(tensor: torch.Tensor, nz: bool) -> None:
    fractals = getattr(storage_of(tensor), _TAG, None)
    if fractals is not None and fractals.in_nz_order != nz:
        fractals.reorder(storage_bytes(tensor))
