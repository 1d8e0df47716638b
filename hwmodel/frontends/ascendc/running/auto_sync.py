"""The flags that the vendor's compiler inserts between a tensor's scalar accesses and the work that they depend on."""

from collections.abc import Iterator
from typing import NamedTuple

from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.memory import Buffer, Extent
from hwmodel.isa.patterns import FAR
from hwmodel.isa.vector.program import VectorCall
from hwmodel.runtime import Stream

_PIPES = (Pipe.VECTOR, Pipe.MTE2, Pipe.MTE3)
_NAME = "auto-sync"
_MOST_KEPT = 256  # instructions of a pipe, after which it counts as having touched everything
_MOST_SPANS = 8


class Touch(NamedTuple):
    buffer: Buffer
    start: int
    stop: int
    writes: bool

    def meets(self, other: "Touch") -> bool:
        overlaps = self.buffer is other.buffer and self.start < other.stop and other.start < self.stop
        return overlaps and (self.writes or other.writes)


class _Pending:
    """What one pipe has been given since the scalar unit last waited for it."""

    def __init__(self) -> None:
        self.instructions: list[Instruction] = []  # looked into only when a scalar access comes
        self.touches: set[Touch] = set()
        self.is_too_much = False

    def meets(self, access: Touch) -> bool:
        self.touches.update(touch for each in self.instructions for touch in _touches(each))
        self.instructions.clear()
        return self.is_too_much or len(self.touches) > _MOST_KEPT or any(map(access.meets, self.touches))


class AutoSync:
    """It follows bytes in UB, and whole allocations in GM. Raw pointers and the cube core get no flags."""

    def __init__(self, stream: Stream, is_on: bool) -> None:
        self._stream = stream
        self._pipes = _PIPES if is_on and not stream.is_cube else ()
        self.all_done()

    def all_done(self) -> None:
        self._work = {pipe: _Pending() for pipe in self._pipes}
        self._accesses: dict[Pipe, dict[tuple[Buffer, bool], Touch]] = {pipe: {} for pipe in self._pipes}

    def before_work(self, instruction: Instruction, line: str) -> None:
        pipe = instruction.pipe
        if (pending := self._work.get(pipe)) is None:
            return
        accesses = self._accesses[pipe]
        if accesses and any(touch.meets(each) for touch in _touches(instruction) for each in accesses.values()):
            self._order(Pipe.SCALAR, pipe, line)
            accesses.clear()
        if len(pending.instructions) < _MOST_KEPT:
            pending.instructions.append(instruction)
        else:
            pending.is_too_much = True

    def before_access(self, access: Touch, line: str) -> None:
        for pipe in self._pipes:
            if self._work[pipe].meets(access):
                self._order(pipe, Pipe.SCALAR, line)
                self._work[pipe] = _Pending()
            known = self._accesses[pipe].get(key := (access.buffer, access.writes), access)
            start, stop = min(known.start, access.start), max(known.stop, access.stop)
            self._accesses[pipe][key] = Touch(access.buffer, start, stop, access.writes)

    def _order(self, source: Pipe, target: Pipe, line: str) -> None:
        self._stream.signal(source, _NAME, line)
        self._stream.await_signal(source, target, _NAME, line)


def _touches(instruction: Instruction) -> Iterator[Touch]:
    if isinstance(instruction, VectorCall) and instruction.program.indexed:
        yield Touch(instruction.ub, 0, FAR, writes=True)
        return
    for writes, extents in ((False, instruction.bytes_read()), (True, instruction.bytes_written())):
        for extent in extents:
            yield from (Touch(extent.buffer, start, stop, writes) for start, stop in _spans(extent))


def _spans(extent: Extent) -> list[list[int]]:
    if not extent.buffer.on_chip:
        return [[-FAR, FAR]]
    spans = extent.address + extent.spans
    return spans.tolist() if len(spans) <= _MOST_SPANS else [[spans.item(0), spans.item(-1)]]
