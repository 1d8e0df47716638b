"""A launch that repeats an earlier one need not be simulated again.

The machine is deterministic, and sees only three things: the tapes, the bytes of GM, and what it finds in L2.
If all three are as before, so are the results. The kernel's body runs exactly once either way, since only that shows
what it issues: it gets the earlier answers to its questions, and at the first tape that differs the machine takes over.
"""

import copy
import dataclasses
import hashlib
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from hwmodel.isa.memory import Buffer
from hwmodel.machine.skipped import SkippedWrites
from hwmodel.machine.tape import Feed, Place, Tape
from hwmodel.runtime.bodies import Bodies
from hwmodel.runtime.signature import Catalogue, Incomparable, Signer
from hwmodel.timing.l2 import Journal, L2Cache
from hwmodel.trace.record import Record

_MOST_LAUNCHES = 1024
_MOST_ALIKE = 16  # under one key: a loop may launch a kernel on several weights or scalars in turn
_MOST_BYTES = 1 << 30  # of outputs and records, beside those of the latest launch
_MOST_TURNS = 500_000


class _Turn(NamedTuple):
    """The machine gave a core an answer, and got a tape."""

    place: Place
    answer: Any
    signature: bytes


class _Past(NamedTuple):
    """Tensors are known by their position."""

    catalogue: Catalogue
    turns: list[_Turn]
    before: dict[int, list[bytes]]  # digests of the state of each that the tapes name
    after: dict[tuple[int, int], np.ndarray]  # the parts of that state which changed
    journal: Journal
    had_code: bool  # whether L2 held the kernel's code
    record: Record

    @property
    def size(self) -> int:
        return self.record.events.nbytes + sum(each.nbytes for each in self.after.values())


class Memory(NamedTuple):
    """What a launch finds, and leaves."""

    tensors: Sequence[Buffer]
    l2: L2Cache
    skipped: SkippedWrites | None

    def state(self, position: int) -> list[np.ndarray]:
        buffer = self.tensors[position]
        written = buffer.allocation.written if buffer.allocation else None
        parts = [buffer.data, written, self.skipped.marks_of(buffer) if self.skipped else None]
        return [part for part in parts if part is not None]

    def digests(self, position: int) -> list[bytes]:
        return [hashlib.sha256(part.data).digest() for part in self.state(position)]


_history: dict[Hashable, list[_Past]] = {}  # the latest last, in the lists too


def run_or_reuse(
    key: Hashable, has_code: bool, bodies: Bodies, memory: Memory, simulate: Callable[[Feed], Record]
) -> Record:
    """`key` holds whatever else the record depends on. Recording costs time, so a key's first launch has none."""
    is_known, pasts = key in _history, _history.pop(key, [])
    _history[key], digests = pasts, cache(memory.digests)
    try:
        for at in reversed(range(len(pasts))):
            if pasts[at].had_code == has_code and _repeats(pasts[at], bodies, memory, digests):
                past = pasts.pop(at)
                break
        else:
            if not is_known or _overlap(memory.tensors):
                return simulate(bodies.next_tape)
            recorder = _Recorder(bodies, memory)
            record = simulate(recorder.next_tape)
            if (recorded := recorder.past(record, has_code)) is None:
                return record
            past = recorded
        pasts[:] = [*pasts, past][-_MOST_ALIKE:]
        return dataclasses.replace(past.record, findings=copy.deepcopy(past.record.findings))  # users may change them
    finally:
        _forget_the_oldest()


def _repeats(past: _Past, bodies: Bodies, memory: Memory, digests: Callable[[int], list[bytes]]) -> bool:
    """If so, memory is left as that launch left it."""
    if any(digests(position) != before for position, before in past.before.items()):
        return False
    if (l2 := memory.l2.after(past.journal, memory.tensors)) is None or not _issues_the_same(past, bodies):
        return False
    memory.l2.become(l2)
    for (position, part), content in past.after.items():
        memory.state(position)[part][:] = content
    return True


def _issues_the_same(past: _Past, bodies: Bodies) -> bool:
    signer, tapes = Signer(past.catalogue, lambda _: None), []
    for place, answer, signature in past.turns:
        tapes.append(bodies.next_tape(place, answer))
        if _signature(signer, tapes[-1]) != signature:
            bodies.put_back(tapes)
            return False
    return True


class _Recorder:
    def __init__(self, bodies: Bodies, memory: Memory) -> None:
        self._bodies = bodies
        self._memory = memory
        self._catalogue = Catalogue()
        self._signer: Signer | None = Signer(self._catalogue, self._meet)
        self._turns: list[_Turn] = []
        self._before: dict[int, list[bytes]] = {}
        self._journal = memory.l2.keep_journal()

    def next_tape(self, place: Place, answer: Any) -> Tape:
        tape = self._bodies.next_tape(place, answer)
        if self._signer and len(self._turns) < _MOST_TURNS and (signature := _signature(self._signer, tape)):
            self._turns.append(_Turn(place, answer, signature))
        else:
            self._signer = None
        return tape

    def past(self, record: Record, had_code: bool) -> _Past | None:
        if self._signer is None or any(finding.severity == "error" for finding in record.findings):
            return None
        after = {
            (position, part): self._memory.state(position)[part].copy()
            for position, digests in self._before.items()
            for part, (one, other) in enumerate(zip(digests, self._memory.digests(position), strict=True))
            if one != other
        }
        return _Past(self._catalogue, self._turns, self._before, after, self._journal, had_code, record)

    def _meet(self, buffer: Buffer) -> None:
        """Nothing has touched it yet. A workspace that no tape names is never digested, however large it is."""
        if buffer in self._memory.tensors and (position := self._memory.tensors.index(buffer)) not in self._before:
            self._before[position] = self._memory.digests(position)


def _signature(signer: Signer, tape: Tape) -> bytes | None:
    try:
        return signer.signature(tape)
    except Incomparable:
        return None


def _overlap(tensors: Sequence[Buffer]) -> bool:
    return any(np.may_share_memory(one.data, other.data) for at, one in enumerate(tensors) for other in tensors[:at])


def _forget_the_oldest() -> None:
    *earlier, latest = _history.values()
    size = sum(past.size for pasts in [*earlier, latest[:-1]] for past in pasts)
    while len(_history) > _MOST_LAUNCHES or size > _MOST_BYTES:
        if len(_history) > 1:
            size -= sum(past.size for past in _history.pop(next(iter(_history))))
        else:
            size -= latest.pop(0).size
