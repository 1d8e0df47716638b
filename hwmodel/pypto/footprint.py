"""Which bytes of GM a launch wrote, and whether it depended on what they held before."""

from array import array
from collections import defaultdict
from functools import partial

import numpy as np

from hwmodel.dtypes import DType
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.memory import Buffer, Pattern, Region, Space
from hwmodel.isa.simt import ThreadBlock
from hwmodel.machine.core import Core
from hwmodel.machine.observer import Observer, PipeObserver

_MOST_ACCESSES = 1 << 20  # to one tensor; at 16 B each, this bounds the memory


class Footprint(Observer):
    """It listens beside another observer. Of a tensor that is only read, it keeps nothing but that fact."""

    def __init__(self) -> None:
        self.inputs: set[Buffer] = set()  # read before anything was written to them
        self._outputs: dict[Buffer, array[int]] = defaultdict(partial(array, "q"))  # each access's address and kind
        self._kinds: dict[tuple[DType, Pattern, bool], int] = {}
        self._complete = True
        self._other = Observer()

    def beside(self, other: Observer | None) -> "Footprint":
        self._other = other or self._other
        return self

    def pipes_of(self, core: Core) -> list[PipeObserver]:
        return [_PipeFootprint(self, observer) for observer in self._other.pipes_of(core)]

    def finish(self) -> None:
        self._other.finish()

    def note(self, instruction: Instruction) -> None:
        if type(instruction) is ThreadBlock:  # it names no regions
            self._complete = False
        for region in instruction.reads:
            if region.buffer in self._outputs:
                self._add(region, False)
            elif not region.buffer.on_chip and region.buffer.size:  # a null pointer has a buffer too
                self.inputs.add(region.buffer)
        for region in instruction.writes:
            if not region.buffer.on_chip and region.buffer.size:
                self._add(region, True)

    def _add(self, region: Region, writes: bool) -> None:
        accesses, kinds = self._outputs[region.buffer], self._kinds
        if len(accesses) < 2 * _MOST_ACCESSES:
            accesses.extend((region.address, kinds.setdefault((region.dtype, region.pattern, writes), len(kinds))))
        else:
            self._complete = False

    def size(self) -> int:
        """The bytes of all the allocations that the launch touched."""
        return sum(buffer.size for buffer in self.inputs | self._outputs.keys())

    def written_bits(self) -> dict[Buffer, np.ndarray] | None:
        """A mask for each output. None unless the launch is known to have read, of those, only what it had written."""
        outputs, touched = self._outputs, self.inputs | self._outputs.keys()
        if not self._complete or not self.inputs.isdisjoint(outputs):
            return None
        if any(np.may_share_memory(one.data, other.data) for one in outputs for other in touched - {one}):
            return None
        kinds, masks = [*self._kinds], {}
        for buffer, accesses in outputs.items():
            masks[buffer] = np.zeros(buffer.size, np.uint8)
            mask = Buffer(Space.GM, masks[buffer], buffer.name)
            for address, kind in dict.fromkeys(zip(accesses[::2], accesses[1::2], strict=True)):
                dtype, pattern, writes = kinds[kind]
                region, ones = Region(mask, address, dtype, pattern), np.full((1, 1), 2**dtype.bits - 1, dtype.code)
                if writes:
                    region.write(ones)
                elif (region.read() != ones).any():
                    return None
        return masks


class _PipeFootprint(PipeObserver):
    def __init__(self, footprint: Footprint, other: PipeObserver) -> None:
        self._note, self._execute = footprint.note, other.execute
        self.started = other.started  # type: ignore[method-assign]

    def execute(self, instruction: Instruction, line: str) -> None:
        self._execute(instruction, line)
        self._note(instruction)  # some know their regions only now
