"""Global memory: one address space."""

from collections.abc import Hashable

import numpy as np

from hwmodel.isa.memory import Buffer, Space
from hwmodel.layout import round_up

_ALLOCATION_ALIGNMENT = 512


class AddressSpace:
    """Bases follow the order of first use, never host pointers, so that runs repeat exactly."""

    def __init__(self) -> None:
        self._buffers: dict[Hashable, Buffer] = {}
        self._top = 0

    def map(self, key: Hashable, storage: np.ndarray, name: str) -> Buffer:
        if key not in self._buffers:
            self._buffers[key] = Buffer(Space.GM, storage, name, self._top)
            self._top += round_up(len(storage), _ALLOCATION_ALIGNMENT)
        return self._buffers[key]
