"""The bytes that timing-only launches should have written, and that a scalar must therefore not read."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hwmodel.base.allocation import Allocation
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.memory import Buffer, Extent, Space

_OUT_OF_REACH, _WITHIN_REACH = (Pipe.MTE1, Pipe.CUBE), (Space.GM, Space.UB)  # of a scalar
_COMPUTED, _SKIPPED, _FROM_THE_HOST = 0x00, 0xFF, 0x11


class Skipped(NamedTuple):
    marks: np.ndarray
    content: np.ndarray  # when the latest launch ended, by which to tell what the host has written since


Uncomputed = WeakKeyDictionary[Allocation, Skipped]  # what earlier launches of a program left


class SkippedWrites:
    def __init__(self, earlier: Uncomputed, tensors: Iterable[Buffer]) -> None:
        self._earlier = earlier
        self._marks: dict[Buffer, np.ndarray] = {}
        self._marked: dict[tuple[Buffer, int, int], np.ndarray] = {}  # on chip, where the same tiles come round
        for buffer in tensors:
            if buffer.allocation and (known := earlier.get(buffer.allocation)):
                known.marks[buffer.data != known.content] = _FROM_THE_HOST
                self._marks[buffer] = known.marks

    def note(self, instruction: Instruction) -> None:
        if instruction.pipe in _OUT_OF_REACH:
            return
        for extent in instruction.bytes_written():
            buffer = extent.buffer
            if instruction.pipe is Pipe.SCALAR:
                if buffer in self._marks:
                    extent.mark(self._marks[buffer], _COMPUTED)
                    self._marked.clear()
            elif buffer.space in _WITHIN_REACH and (buffer, extent.address, id(extent.spans)) not in self._marked:
                extent.mark(self.marks_of(buffer), _SKIPPED)
                if buffer.on_chip:
                    self._marked[buffer, extent.address, id(extent.spans)] = extent.spans

    def marks_of(self, buffer: Buffer) -> np.ndarray:
        if buffer not in self._marks:
            self._marks[buffer] = np.zeros(buffer.size, np.uint8)
        return self._marks[buffer]

    def touches(self, extent: Extent) -> bool:
        """A number that the host wrote may have changed in only one of its bytes."""
        if extent.buffer not in self._marks:
            return False
        runs = (self._marks[extent.buffer][start:stop] for start, stop in np.maximum(extent.address + extent.spans, 0))
        return any(_SKIPPED in run and _FROM_THE_HOST not in run for run in runs)

    def end_launch(self) -> None:
        for buffer, marks in self._marks.items():
            if buffer.allocation:
                content = buffer.data.copy() if buffer.data.any() else np.zeros(buffer.size, np.uint8)  # costs no pages
                self._earlier[buffer.allocation] = Skipped(marks, content)
