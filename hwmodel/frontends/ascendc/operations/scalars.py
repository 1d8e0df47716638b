"""The scalar unit: its loads and stores, its cache, its loops, and the memory that a kernel declares."""

from collections import deque

import numpy as np

from hwmodel.base.dtypes import UINT8, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.auto_sync import Touch
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.frontends.ascendc.running.extents import Extents
from hwmodel.isa.instruction import Route
from hwmodel.isa.matrices import bursts, check_space
from hwmodel.isa.memory import Buffer, Region, Space
from hwmodel.isa.scalar import change_atomically, read_element, write_element

_MOST_REFERENCES = 16  # that one statement may take with operator() before it uses them


class _Unit:
    def __init__(self) -> None:
        self.references: deque[Pointer] = deque(maxlen=_MOST_REFERENCES)
        self.has_flushed_all = False
        self.changed: set[tuple[Buffer, int]] = set()  # the lines flushed, or after a flush of all those fetched

    def fetches_anew(self, line: tuple[Buffer, int]) -> bool:
        """Whether this is the first access to the line since the core flushed it."""
        is_anew = (line in self.changed) != self.has_flushed_all
        self.mark(line, is_flushed=False)
        return is_anew

    def mark(self, line: tuple[Buffer, int], is_flushed: bool) -> None:
        (self.changed.discard if is_flushed == self.has_flushed_all else self.changed.add)(line)


@ON_CORE
def load_scalar(core: Core, source: Pointer, size: int) -> bytes:
    if source in core.own(_Unit).references:
        _synchronise(core, source, size, writes=False)
    return _load(core, "load", source, size)


@ON_CORE
def store_scalar(core: Core, target: Pointer, size: int, word: int) -> None:
    if target in core.own(_Unit).references:
        _synchronise(core, target, size, writes=True)
    _store(core, "store", target, size, word)


@ON_CORE
def expect_access(core: Core, element: Pointer) -> None:
    """A tensor has given a reference to it, so its load or store is the tensor's and not a raw pointer's."""
    core.own(_Unit).references.append(element)


@ON_CORE
def note_state(core: Core, digest: int) -> None:
    """It only makes the program's variables a part of the round that `Polling` sees."""


@ON_CORE
def get_value(core: Core, source: Pointer, size: int, may_be_undefined: bool = False) -> bytes:
    _synchronise(core, source, size, writes=False)
    return _load(core, "GetValue", source, size, may_be_undefined)


@ON_CORE
def set_value(core: Core, target: Pointer, size: int, word: int) -> None:
    if target.buffer.on_chip:  # the compiler leaves out a GlobalTensor's
        _synchronise(core, target, size, writes=True)
    _store(core, "SetValue", target, size, word)


@ON_CORE
def load_uncached(core: Core, op: str, source: Pointer, size: int) -> bytes:
    check_space(f"the address of {op}", region := _bytes(core, source, size, writes=False), Space.GM)
    return core.stream.look(read_element(op, region, Route.UNCACHED), core.line)


@ON_CORE
def store_uncached(core: Core, op: str, target: Pointer, size: int, word: int) -> None:
    check_space(f"the address of {op}", region := _bytes(core, target, size, writes=True), Space.GM)
    core.issue(write_element(op, region, _codes(word, size), Route.UNCACHED))


@ON_CORE
def change_scalar(core: Core, op: str, how: str, target: Pointer, dtype: DType, *words: int) -> bytes:
    """An atomic change, which gives what was there before."""
    core.check_inside(target, dtype.size, writes=True)
    values = (dtype.decode(_codes(word, dtype.size).view(dtype.code)) for word in words)
    return core.stream.look(change_atomically(op, how, bursts(*target, dtype, 1, 1, 1), *values), core.line)


@ON_CORE
def flush_cache(core: Core, start: Pointer) -> None:
    """One line. UB is not cached."""
    if start.buffer.on_chip:
        return scalar_step(core)
    address = start.buffer.base + start.address
    core.own(_Unit).mark(_line(core, start), is_flushed=True)
    core.stream.flush_cache(core.line, range(address, address + 1))


@ON_CORE
def flush_whole_cache(core: Core) -> None:
    unit = core.own(_Unit)
    unit.has_flushed_all, unit.changed = True, set()
    core.stream.flush_cache(core.line)


@ON_CORE
def decode_scalar(core: Core, dtype: DType, code: int) -> bytes:
    return dtype.decode(np.array([code % 2**dtype.bits], dtype.code)).astype(np.float32).tobytes()


@ON_CORE
def scalar_step(core: Core) -> None:
    core.stream.configure(core.line)


@ON_CORE
def idle(core: Core, cycles: int) -> None:
    core.stream.idle(cycles, core.line)


@ON_CORE
def loop_pass(core: Core) -> None:
    core.stream.loop_pass(core.line)


@ON_CORE
def declare(core: Core, start: Pointer, size: int, what: str, name: str) -> None:
    """The chip minds a misaligned tensor only in the instructions that need whole blocks."""
    space = start.buffer.space
    if space is Space.GM:
        raise Fault("a LocalTensor cannot lie in GM")
    before = start.address % core.stream.figures(space).alignment
    core.stream.declare(space, start.address - before, before + size, what, core.line, name)
    if space is Space.UB:
        core.own(Extents).add(start.address - before, start.address + size)


@ON_CORE
def usable_bytes(core: Core, space: Space) -> int:
    figures = core.stream.figures(space)
    return figures.size - figures.reserved


def _load(core: Core, op: str, source: Pointer, size: int, may_be_undefined: bool = False) -> bytes:
    if not _reaches(core, source):
        return bytes(size)
    is_anew = not source.buffer.on_chip and core.own(_Unit).fetches_anew(_line(core, source))
    region = _bytes(core, source, size, writes=False)
    core.issue(read_element(op, region, Route.REFETCHED if is_anew else Route.CACHED))
    codes, doubt = core.stream.read(region, core.line)
    if doubt and not may_be_undefined and _is_all_undefined(core, region):
        core.stream.use_undefined(doubt, "is read", core.line)
    return codes.tobytes()


def _is_all_undefined(core: Core, element: Region) -> bool:
    """The value is not followed any further. So a part is no fault: it may be a struct's padding, or be masked off."""
    ends = {element.address, element.address + element.pattern.size - 1}
    return all(core.stream.read(bursts(element.buffer, end, UINT8, 1, 1, 1), core.line)[1] for end in sorted(ends))


def _store(core: Core, op: str, target: Pointer, size: int, word: int) -> None:
    if _reaches(core, target):
        if not target.buffer.on_chip:
            core.own(_Unit).mark(_line(core, target), is_flushed=False)
        core.issue(write_element(op, _bytes(core, target, size, writes=True), _codes(word, size)))


def _reaches(core: Core, element: Pointer) -> bool:
    """A cube core has no UB, and its accesses to one do nothing."""
    space = element.buffer.space
    if space not in (Space.GM, Space.UB, Space.SSBUF):
        raise Fault(f"the scalar unit cannot reach {space}, but only GM, UB and SSBuf")
    return not (space is Space.UB and core.stream.is_cube)


def _synchronise(core: Core, element: Pointer, size: int, writes: bool) -> None:
    core.auto_sync.before_access(Touch(element.buffer, element.address, element.address + size, writes), core.line)


def _line(core: Core, element: Pointer) -> tuple[Buffer, int]:
    return element.buffer, element.address // core.stream.cache_line


def _codes(word: int, size: int) -> np.ndarray:
    return np.array([[word]], np.int64).view(np.uint8)[:, :size]


def _bytes(core: Core, start: Pointer, size: int, writes: bool) -> Region:
    core.check_inside(start, size, writes)
    return bursts(*start, UINT8, 1, size, size)
