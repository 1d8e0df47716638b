"""Global memory: one address space."""

from collections.abc import Hashable, Sequence

import numpy as np

from hwmodel.allocation import Allocation
from hwmodel.isa.memory import Buffer, Space
from hwmodel.layout import round_up

_ALLOCATION_ALIGNMENT = 512


class AddressSpace:
    """The tensors of one launch. Bases follow the order of first use, never host pointers, so that runs repeat."""

    def __init__(self) -> None:
        self.buffers: list[Buffer] = []
        self.shapes: list[list[int]] = []
        self.layout: tuple[Hashable, ...] = ()  # equal for arguments that differ only in their contents
        self._top = 0

    def map(self, name: str, allocation: Allocation, storage: np.ndarray, offset: int, shape: Sequence[int]) -> Buffer:
        """The buffer that holds a tensor, which starts `offset` bytes into it."""
        buffer = next((each for each in self.buffers if each.allocation is allocation), None)
        if buffer is None:
            self.buffers.append(buffer := Buffer(Space.GM, storage, name, self._top, allocation))
            self._top += round_up(len(storage), _ALLOCATION_ALIGNMENT)
        self.shapes.append(list(shape))
        self.layout += ((name, buffer.base, buffer.size, offset, *shape),)
        return buffer
