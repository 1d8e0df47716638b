"""A block of SIMT threads as one instruction. They run one after another, and reach memory an element at a time."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.isa.arithmetic import scalar_codes
from hwmodel.isa.instruction import Breach, Flow, Instruction, Pipe, SimtWork, unchanged
from hwmodel.isa.memory import Buffer, Extent, Region, Space
from hwmodel.isa.patterns import merge_spans, strided

WARP_SIZE = 32


class _Uncomputed:
    """What a thread reads, in a timing-only launch, where values are missing. Arithmetic on it gives it again."""

    def __repr__(self) -> str:
        return "a value that a timing-only launch does not compute"

    def _same(self, *others: object) -> Any:
        return self

    __add__ = __sub__ = __mul__ = __floordiv__ = __mod__ = __and__ = __or__ = __xor__ = __lshift__ = __rshift__ = _same
    __radd__ = __rsub__ = __rmul__ = __rfloordiv__ = __rmod__ = __rand__ = __ror__ = __rxor__ = _same
    __truediv__ = __rtruediv__ = __rlshift__ = __rrshift__ = __neg__ = __pos__ = __invert__ = __abs__ = _same
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _same

    def __index__(self) -> NoReturn:
        raise Fault("this index or condition needs data that a timing-only launch does not compute: run with values")

    __bool__ = __index__


UNCOMPUTED = _Uncomputed()


class Touch(NamedTuple):
    """One thread's access to one element."""

    address: int
    size: int
    thread: int
    line: str
    writes: bool
    changes: bool  # whether it gave the element another value, or may have


@dataclass
class Accesses:
    """What the threads of one call have touched: the (address, size) of elements, by buffer."""

    line: Callable[[], str]  # at which the running thread is
    is_missing: Callable[[Extent], bool] | None  # given in a timing-only launch, whose threads store nothing
    max_steps: int  # of a thread
    breaches: list[Breach] = field(default_factory=list)
    thread: int = 0
    count: int = 0
    touches: dict[Buffer, dict[Touch, None]] = field(default_factory=dict)  # in order
    read: dict[Buffer, set[tuple[int, int]]] = field(default_factory=dict)
    written: dict[Buffer, set[tuple[int, int]]] = field(default_factory=dict)

    def note(self, element: Region, writes: bool = False, changes: bool = False) -> None:
        touch = Touch(element.address, element.dtype.size, self.thread, self.line(), writes, changes)
        self.touches.setdefault(element.buffer, {})[touch] = None


@dataclass
class Array:
    """A tile or a tensor as a thread sees it. `strides` count elements."""

    name: str
    buffer: Buffer
    address: int
    dtype: DType
    shape: tuple[int, ...]
    valid_shape: tuple[int, ...]
    strides: tuple[int, ...]
    accesses: Accesses

    def __getitem__(self, index: Any) -> Any:
        element, accesses = self._element(index), self.accesses
        place = (element.address, self.dtype.size)
        accesses.note(element)
        is_own = place in accesses.written.get(self.buffer, ())
        if not is_own:  # only what it finds there is an input of the call
            accesses.read.setdefault(self.buffer, set()).add(place)
        if accesses.is_missing and (is_own or self.buffer.space is Space.UB or accesses.is_missing(element)):
            return UNCOMPUTED
        return self.dtype.decode(element.read()).item()

    def __setitem__(self, index: Any, value: object) -> None:
        element = self._element(index)
        if not self.buffer.data.flags.writeable:
            raise Fault(f"{self.name} is written, but the array passed for it is read-only")
        self.accesses.written.setdefault(self.buffer, set()).add((element.address, self.dtype.size))
        changes = True
        if not self.accesses.is_missing:
            codes = scalar_codes(value, self.dtype)
            changes = codes.item() != element.read().item()
            element.write(codes)
        self.accesses.note(element, writes=True, changes=changes)

    def _element(self, index: Any) -> Region:
        given = index if isinstance(index, tuple) else (index,)
        try:
            offset = sum(operator.index(each) * stride for each, stride in zip(given, self.strides, strict=True))
        except Fault:
            raise
        except (TypeError, ValueError):
            raise Fault(f"a thread indexes {self.name} with {len(self.shape)} integers, not {list(given)}") from None
        element = Region(
            self.buffer, self.address + offset * self.dtype.size, self.dtype, strided((1, 1), (1, 1), self.dtype.bits)
        )
        last = sum((size - 1) * stride for size, stride in zip(self.shape, self.strides, strict=True))
        if not 0 <= offset <= last:
            message = f"element {[int(each) for each in given]} lies outside {self.name}"
            self.accesses.breaches.append(Breach("out-of-bounds", message, self.accesses.line()))
        self.accesses.count += 1
        return element


class ThreadBlock(Instruction):
    """What it touches, and so its cost, is known only once it has been executed."""

    __slots__ = ("threads", "accesses")

    def __init__(self, name: str, threads: Sequence[Callable[[], None]], accesses: Accesses) -> None:
        super().__init__(name, Pipe.VECTOR, SimtWork(0), Flow.MIXES, unchanged, (), ())
        self.threads = threads
        self.accesses = accesses
        self.breaches = accesses.breaches

    @property
    def is_fixed(self) -> bool:
        return False

    def execute(self) -> None:
        counts = []
        for number, thread in enumerate(self.threads):
            self.accesses.thread, self.accesses.count = number, 0
            thread()
            counts.append(self.accesses.count)
        # A warp runs in lockstep, so its busiest thread sets its time.
        self.work = SimtWork(sum(max(counts[first : first + WARP_SIZE]) for first in range(0, len(counts), WARP_SIZE)))

    def bytes_read(self) -> list[Extent]:
        return _extents(self.accesses.read)

    def bytes_written(self) -> list[Extent]:
        return _extents(self.accesses.written)

    def bytes_changed(self, buffer: Buffer) -> np.ndarray:
        """The spans that got other values."""
        changed = [touch[:2] for touch in self.accesses.touches[buffer] if touch.changes]
        starts, sizes = np.array(changed, np.int64).reshape(-1, 2).T
        return merge_spans(starts, starts + sizes)


def _extents(elements: dict[Buffer, set[tuple[int, int]]]) -> list[Extent]:
    extents = []
    for buffer, places in elements.items():
        starts, sizes = np.array(list(places)).T
        extents.append(Extent(buffer, 0, merge_spans(starts, starts + sizes)))
    return extents
