"""The program's pointers, and the device memory that it has allocated."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from hwmodel.base.allocation import POISON
from hwmodel.base.findings import Fault
from hwmodel.base.layout import round_up
from hwmodel.isa.memory import Space
from hwmodel.runtime import HostTensor, host_tensor

_WINDOW = 1 << 33  # an on-chip pointer may stray half of this from its memory's start
_GM_BYTES = 1 << 38
_GAP = 1 << 21  # around each allocation, so that an overrun is blamed on the right one


class Allocation:
    def __init__(self, address: int, tensor: HostTensor) -> None:
        self.address = address
        self.tensor = tensor
        self.name = f"at {address:#x}"  # until a kernel's parameter gives it one

    def note_written(self, start: int, stop: int) -> None:
        if (written := self.tensor.allocation.written) is not None:
            written[start:stop] = POISON


class Target(NamedTuple):
    space: Space
    offset: int
    allocation: Allocation | None = None  # in GM


class Memory:
    def __init__(self) -> None:
        self.allocations: list[Allocation] = []  # by address
        self._spaces: dict[int, Space] = {}
        self._gm = self._top = 0

    def add_window(self, space: Space, address: int) -> None:
        if space is Space.GM:
            self._gm, self._top = address, address + _GAP
        else:
            self._spaces[address // _WINDOW] = space

    def allocate(self, size: int) -> Allocation | None:
        """Addresses are never used again, so a pointer to freed memory stays wild."""
        if not 0 < size <= self._gm + _GM_BYTES - self._top:
            return None
        tensor = host_tensor(np.full(size, POISON, np.uint8))
        assert tensor
        tensor.allocation.written = np.zeros(size, np.uint8)
        return self.adopt(tensor)

    def adopt(self, tensor: HostTensor) -> Allocation:
        self.allocations.append(Allocation(self._top, tensor))
        self._top += round_up(tensor.storage.size, _GAP) + 2 * _GAP
        return self.allocations[-1]

    def free(self, address: int) -> bool:
        count = len(self.allocations)
        self.allocations = [each for each in self.allocations if each.address != address]
        return len(self.allocations) < count

    def find(self, address: int) -> Target | None:
        if space := self._spaces.get(window := (address + _WINDOW // 2) // _WINDOW):
            return Target(space, address - window * _WINDOW)
        if at := bisect_right(self.allocations, address + _GAP, key=lambda each: each.address):
            near = self.allocations[at - 1]
            if (offset := address - near.address) < near.tensor.storage.size + _GAP:
                return Target(Space.GM, offset, near)
        return None

    def target(self, address: int) -> Target:
        if found := self.find(address):
            return found
        what = "is null" if not address else f"is {address % 2**64:#x}, which is in no allocation of device memory"
        raise Fault(f"this pointer {what}", "out-of-bounds")
