"""The tensors of one launch, laid out in GM."""

from collections.abc import Hashable

from hwmodel.base.layout import round_up
from hwmodel.host.tensors import HostTensor
from hwmodel.isa.memory import Buffer, Space
from hwmodel.runtime.session import chip_in_force


class Tensors:
    """Bases follow the order of first use, never host pointers, so that runs repeat exactly."""

    def __init__(self) -> None:
        self.buffers: list[Buffer] = []
        self.shapes: list[list[int]] = []
        self.layout: tuple[Hashable, ...] = ()  # equal for arguments that differ only in their contents
        self._alignment = chip_in_force().gm.alignment
        self._top = 0

    def place(self, name: str, tensor: HostTensor) -> Buffer:
        """The buffer that holds a tensor, which starts `tensor.offset` bytes into it."""
        allocation, storage = tensor.allocation, tensor.storage
        buffer = next((each for each in self.buffers if each.allocation is allocation), None)
        if buffer is None:
            self.buffers.append(buffer := Buffer(Space.GM, storage, name, self._top, allocation))
            self._top += round_up(len(storage), self._alignment)
        self.shapes.append(list(tensor.shape))
        self.layout += ((name, buffer.base, buffer.size, tensor.offset, *tensor.shape),)
        return buffer
