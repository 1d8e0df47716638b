"""The on-chip memory that a block finds."""

import numpy as np

from hwmodel.chip import Chip
from hwmodel.isa.memory import Buffer, Space
from hwmodel.machine.tape import Place


class Storage:
    """The buffers of one AI core, fresh for each block."""

    def __init__(self, chip: Chip, place: Place) -> None:
        self._sizes = chip.buffers
        self._place = place
        self._buffers: dict[tuple[Space, int], Buffer] = {}

    def buffer(self, space: Space, sub_core: int, fresh: list[Buffer]) -> Buffer:
        """One that is new is added to `fresh`. It takes no pages until the machine fills it with poison."""
        key = (space, sub_core if space is Space.UB else 0)
        if key not in self._buffers:
            owner = self._place._replace(is_cube=space is not Space.UB, sub_core=key[1])
            data = np.empty(self._sizes[space.key].size, np.uint8)
            fresh.append(self._buffers.setdefault(key, Buffer(space, data, f"{space} of {owner.name}")))
        return self._buffers[key]
