"""The bytes that timing-only launches should have written, and that a scalar must therefore not read."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hwmodel.base.allocation import Allocation
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.memory import Buffer, Extent, Region, Space, poison

_WITHIN_REACH = (Space.GM, Space.UB)  # of a scalar
_NOWHERE = Buffer(Space.GM, np.empty(0, np.uint8), "")
_MOST_KEPT = 4096
_COMPUTED, _SKIPPED, _FROM_THE_HOST = 0x00, 0xFF, 0x11


class _Marks:
    """A byte for each of a buffer's. Most are never looked at, so they are made only then."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._bytes: np.ndarray | None = None
        self._unmarked: list[Extent] = []

    def skip(self, extent: Extent) -> None:
        """It keeps a copy, since a region may move, and since the marks must not keep a tensor alive."""
        if isinstance(extent, Region):
            self._unmarked.append(Region(_NOWHERE, extent.address, extent.dtype, extent.pattern))
        else:
            self._unmarked.append(Extent(_NOWHERE, extent.address, extent.spans))
        if len(self._unmarked) > _MOST_KEPT:
            self.bytes()

    def bytes(self) -> np.ndarray:
        if self._bytes is None:
            self._bytes = np.zeros(self._size, np.uint8)
        for extent in self._unmarked:
            extent.mark(self._bytes, _SKIPPED)
        self._unmarked.clear()
        return self._bytes


class Skipped(NamedTuple):
    marks: _Marks
    content: np.ndarray  # when the latest launch ended, by which to tell what the host has written since


Uncomputed = WeakKeyDictionary[Allocation, Skipped]  # what earlier launches of a program left


class SkippedWrites:
    def __init__(self, earlier: Uncomputed, tensors: Iterable[Buffer]) -> None:
        self._earlier = earlier
        self._marks: dict[Buffer, _Marks] = {}
        self.fresh: list[Buffer] = []  # they are filled with poison only if a scalar looks at the chip's memory
        self.noted: set[Instruction] = set()  # which add nothing by running again
        for buffer in tensors:
            if buffer.allocation and (known := earlier.get(buffer.allocation)):
                if (is_changed := buffer.data != known.content).any():
                    known.marks.bytes()[is_changed] = _FROM_THE_HOST
                self._marks[buffer] = known.marks

    def note(self, instruction: Instruction) -> None:
        """It is about to be executed, if it is the scalar unit's, and else to be skipped."""
        if instruction.pipe is Pipe.SCALAR:
            self._note_scalar(instruction)
            return
        stays = instruction.is_fixed
        for extent in instruction.bytes_written():
            buffer = extent.buffer
            if buffer.space in _WITHIN_REACH:
                stays &= buffer.on_chip  # a store comes again with another address
                self._marks_of(buffer).skip(extent)
        if stays:
            if len(self.noted) == _MOST_KEPT:
                self.noted.clear()
            self.noted.add(instruction)

    def _note_scalar(self, instruction: Instruction) -> None:
        for region in (*instruction.reads, *instruction.writes):
            self._reveal(region.buffer)
        for extent in instruction.bytes_written():
            if extent.buffer in self._marks:
                extent.mark(self.marks_of(extent.buffer), _COMPUTED)
                self.noted.clear()

    def _reveal(self, buffer: Buffer) -> None:
        if buffer.on_chip:
            poison(self.fresh)
            self.fresh.clear()

    def marks_of(self, buffer: Buffer) -> np.ndarray:
        return self._marks_of(buffer).bytes()

    def _marks_of(self, buffer: Buffer) -> _Marks:
        return self._marks.get(buffer) or self._marks.setdefault(buffer, _Marks(buffer.size))

    def touches(self, extent: Extent) -> bool:
        """A number that the host wrote may have changed in only one of its bytes."""
        self._reveal(extent.buffer)
        if extent.buffer not in self._marks:
            return False
        marks = self.marks_of(extent.buffer)
        runs = (marks[start:stop] for start, stop in np.maximum(extent.address + extent.spans, 0))
        return any(_SKIPPED in run and _FROM_THE_HOST not in run for run in runs)

    def end_launch(self) -> None:
        for buffer, marks in self._marks.items():
            if buffer.allocation:
                content = buffer.data.copy() if buffer.data.any() else np.zeros(buffer.size, np.uint8)  # costs no pages
                self._earlier[buffer.allocation] = Skipped(marks, content)
