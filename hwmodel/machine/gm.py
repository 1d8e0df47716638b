"""Global memory: one address space."""

from collections.abc import Collection, Sequence

import numpy as np

from hwmodel.allocation import Allocation
from hwmodel.isa.memory import Buffer, Space
from hwmodel.layout import round_up

_ALLOCATION_ALIGNMENT = 512


class AddressSpace:
    """The tensors of one launch. Bases follow the order of first use, never host pointers, so that runs repeat."""

    def __init__(self) -> None:
        self.shapes: list[list[int]] = []
        self._buffers: dict[Allocation, Buffer] = {}
        self._top = 0

    @property
    def buffers(self) -> Collection[Buffer]:
        return self._buffers.values()

    def map(self, name: str, allocation: Allocation, storage: np.ndarray, shape: Sequence[int]) -> Buffer:
        self.shapes.append(list(shape))
        if allocation not in self._buffers:
            self._buffers[allocation] = Buffer(Space.GM, storage, name, self._top, allocation)
            self._top += round_up(len(storage), _ALLOCATION_ALIGNMENT)
        return self._buffers[allocation]
