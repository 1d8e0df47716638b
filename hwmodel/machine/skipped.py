"""The bytes that timing-only launches should have written, and that a scalar must therefore not read."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hwmodel.base.allocation import Allocation
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.memory import Buffer, Extent, Space, poison

_GM, _UB = Space.GM, Space.UB  # what pipes write and a scalar can read
_MOST_KEPT = 4096
_COMPUTED, _SKIPPED, _FROM_THE_HOST = 0x00, 0xFF, 0x11


class Skipped(NamedTuple):
    marks: np.ndarray
    content: np.ndarray  # when the latest launch ended, by which to tell what the host has written since


Uncomputed = WeakKeyDictionary[Allocation, Skipped]  # what earlier launches of a program left


class SkippedWrites:
    def __init__(self, earlier: Uncomputed, tensors: Iterable[Buffer]) -> None:
        self._earlier = earlier
        self._marks: dict[Buffer, np.ndarray] = {}
        # Few kernels let a scalar look at the chip's memory, so nothing is done about it until one does.
        self.fresh: list[Buffer] = []  # not yet filled with poison
        self.noted: set[Instruction] = set()  # which add nothing by running again
        self._unmarked: list[Extent] = []
        for buffer in tensors:
            if buffer.allocation and (known := earlier.get(buffer.allocation)):
                known.marks[buffer.data != known.content] = _FROM_THE_HOST
                self._marks[buffer] = known.marks

    def note(self, instruction: Instruction) -> None:
        """It is about to be executed, if it is the scalar unit's, and else to be skipped."""
        if instruction.pipe is Pipe.SCALAR:
            self._note_scalar(instruction)
            return
        is_noted = instruction.is_fixed
        for extent in instruction.bytes_written():
            if extent.buffer.space is _GM:
                extent.mark(self.marks_of(extent.buffer), _SKIPPED)
                is_noted = False  # a copy comes again with another address
            elif extent.buffer.space is _UB:
                self._unmarked.append(extent)
        if is_noted:
            self.noted.add(instruction)
        if len(self._unmarked) > _MOST_KEPT or len(self.noted) > _MOST_KEPT:
            self._mark()
            self.noted.clear()

    def _note_scalar(self, instruction: Instruction) -> None:
        if any(extent.buffer.on_chip for extent in (*instruction.reads, *instruction.writes)):
            self._catch_up()
        for extent in instruction.bytes_written():
            if extent.buffer in self._marks:
                extent.mark(self._marks[extent.buffer], _COMPUTED)
                self.noted.clear()

    def _catch_up(self) -> None:
        poison(self.fresh)
        self.fresh.clear()
        self._mark()

    def _mark(self) -> None:
        for extent in self._unmarked:
            extent.mark(self.marks_of(extent.buffer), _SKIPPED)
        self._unmarked.clear()

    def marks_of(self, buffer: Buffer) -> np.ndarray:
        if buffer not in self._marks:
            self._marks[buffer] = np.zeros(buffer.size, np.uint8)
        return self._marks[buffer]

    def touches(self, extent: Extent) -> bool:
        """A number that the host wrote may have changed in only one of its bytes."""
        if extent.buffer.on_chip:
            self._catch_up()
        if extent.buffer not in self._marks:
            return False
        runs = (self._marks[extent.buffer][start:stop] for start, stop in np.maximum(extent.address + extent.spans, 0))
        return any(_SKIPPED in run and _FROM_THE_HOST not in run for run in runs)

    def end_launch(self) -> None:
        for buffer, marks in self._marks.items():
            if buffer.allocation:
                content = buffer.data.copy() if buffer.data.any() else np.zeros(buffer.size, np.uint8)  # costs no pages
                self._earlier[buffer.allocation] = Skipped(marks, content)
