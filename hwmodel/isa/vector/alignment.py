"""Alignment registers, which carry a partial block from one unaligned access to the next."""

from typing import NamedTuple

from hwmodel.base import fixes
from hwmodel.base.findings import Fault
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.vector.recorder import Recorder


class LoadAlignment:
    """Holds the block in which the next unaligned load starts."""

    def __init__(self, recorder: Recorder) -> None:
        self.next_address: int | None = None
        self._recorder = recorder

    def __repr__(self) -> str:
        return "an alignment register for loads"

    def pass_over(self, address: int, size: int) -> None:
        if self.next_address is None:
            raise Fault(str(fixes.PrimeAlignment())).with_fixes(fixes.PrimeAlignment())
        if address % BLOCK_BYTES and address // BLOCK_BYTES != self.next_address // BLOCK_BYTES:
            fix = fixes.PrimeAlignmentAgain()
            message = (
                f"this load starts at byte {address}, but its alignment register holds the block of byte"
                f" {self.next_address}, so the chip takes its first bytes from there: {fix}"
            )
            self._recorder.warn("invalid-argument", message, self._recorder.line, fix)
        self.next_address = address + size


class Tail(NamedTuple):
    """Where a run of unaligned stores has got to."""

    address: int
    plus_ar: bool = False

    def __str__(self) -> str:
        return f"byte {self.address}{' + AR' * self.plus_ar}"


class StoreAlignment:
    """Holds the last partial block of a run of unaligned stores, until the next store or a flush writes it."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._tail: Tail | None = None
        self._line = ""
        recorder.at_finish.append(self._check_flushed)

    def __repr__(self) -> str:
        return "an alignment register for stores"

    @property
    def follows_ar(self) -> bool:
        return self._tail is not None and self._tail.plus_ar

    def pass_over(self, start: Tail, stop: Tail | None) -> None:
        """A store from `start` to `stop`, or a flush at `start`."""
        if self._tail not in (None, start):
            fix = fixes.FlushAlignment()
            message = (
                f"this is at {start}, but its alignment register holds the bytes before {self._tail}, which the chip"
                f" then writes to the wrong place: continue there, or {fix}"
            )
            self._recorder.warn("invalid-argument", message, self._recorder.line, fix)
        self._tail = stop if stop and (stop.plus_ar or stop.address % BLOCK_BYTES) else None
        self._line = self._recorder.line

    def _check_flushed(self) -> None:
        if self._tail:
            lack = fixes.MissingAlignmentFlush()
            message = f"{lack}, so on the chip the partial block before {self._tail} never reaches UB"
            self._recorder.warn("invalid-argument", message, self._line, lack)
