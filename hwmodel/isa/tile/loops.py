"""The register-level loops that tile operations stand for. They follow the vendor's PTO library for this chip."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, wraps
from typing import NamedTuple, ParamSpec

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.isa.instruction import VectorWork
from hwmodel.isa.memory import OpenRegion, Region
from hwmodel.isa.microcode import BLOCK_BYTES, END_LOOP, LOOP, OPEN_LOOP, PASS, REGISTER_BYTES, Microcode, MicroOp
from hwmodel.isa.patterns import Pattern

_BANK_PERIOD = 512  # addresses this far apart use the same banks, so they can share a schedule
_PACKING = {1: "", 2: "pk"}  # by how many times wider a lane is than its element; any more is "pk4"

Code = Iterable[MicroOp]
Arguments = ParamSpec("Arguments")


class Place(NamedTuple):
    """As much of a region as its timing depends on."""

    dtype: DType
    pattern: Pattern
    start: int
    is_open: bool


def place(region: Region) -> Place:
    return Place(region.dtype, region.pattern, region.address % _BANK_PERIOD, type(region) is OpenRegion)


def lowering(build: Callable[Arguments, Code]) -> Callable[Arguments, VectorWork]:
    """Remember the code built for each set of arguments. Equal calls then share one schedule."""

    @wraps(build)
    def work(*args: Arguments.args, **keywords: Arguments.kwargs) -> VectorWork:
        return VectorWork(Microcode(tuple(build(*args, **keywords))))

    return lru_cache(maxsize=512)(work)  # type: ignore[return-value]


class Stream:
    """The accesses to one operand, in lanes of `lane_bits`. One with a `pointer` post-increments it."""

    def __init__(self, place: Place, lane_bits: int = 0, pointer: str = "") -> None:
        self.dtype = place.dtype
        self.start = place.start
        self.offsets = place.pattern.offsets()
        self.pointer = pointer
        self._packing = _PACKING.get((lane_bits or self.dtype.bits) // self.dtype.bits, "pk4")

    def address(self, row: int, col: int) -> int:
        return self.start + int(self.offsets[row, col]) * self.dtype.bits // 8

    def load(self, register: str, row: int, col: int, mode: str = "") -> MicroOp:
        stride, mode = self._block_stride(), mode or (self._packing and f"un{self._packing}")
        name = "vlds" if stride == 1 else "vsldb"
        return MicroOp(name, self.dtype.short, (register,), (), mode, self.address(row, col), stride, self.pointer)

    def store(self, register: str, row: int, col: int, mode: str = "") -> MicroOp:
        stride, mode = self._block_stride(), mode or self._packing
        name = "vsts" if stride == 1 else "vsstb"
        return MicroOp(name, self.dtype.short, (), (register, "p"), mode, self.address(row, col), stride, self.pointer)

    def _block_stride(self) -> int:
        """A row of a fractal layout lies in blocks that are apart."""
        block = BLOCK_BYTES * 8 // self.dtype.bits
        row = self.offsets[0]
        return int(row[block] - row[0]) // block if len(row) > block and row[1] - row[0] == 1 else 1


def lanes_of(bits: int) -> int:
    return REGISTER_BYTES * 8 // bits


def tail_mask(bits: int) -> MicroOp:
    """Sets p to the lanes that are left in the row."""
    return MicroOp("plt", f"b{min(bits, 32)}", ("p",))


def loop(passes: Iterable[Code], is_open: bool = False) -> Iterator[MicroOp]:
    yield OPEN_LOOP if is_open else LOOP
    for code in passes:
        yield PASS
        yield from code
    yield END_LOOP


def each_row(rows: int, code: Callable[[int], Code]) -> Code:
    return code(0) if rows == 1 else loop(map(code, range(rows)))


def each_register(shape: tuple[int, int], bits: int, code: Callable[[int, int], Code]) -> Code:
    """`code(row, col)` for every register of lanes of `bits`, row by row and under mask p."""
    cols = range(0, shape[1], lanes_of(bits))
    return each_row(shape[0], lambda row: loop((tail_mask(bits), *code(row, col)) for col in cols))


def sweep(
    result: Region, sources: tuple[Region, ...], body: tuple[MicroOp, ...], setup: tuple[MicroOp, ...] = ()
) -> VectorWork:
    """Walk `result` register by register: load the sources into v0, v1, ..., run `body` under mask p, store "v".

    `setup` runs once, before the loop. A source of one row serves every row, and a narrower one is loaded once a row.
    """
    return _sweep(body, setup, place(result), *map(place, sources))


@lowering
def _sweep(body: tuple[MicroOp, ...], setup: tuple[MicroOp, ...], *places: Place) -> Code:
    if not places[0].pattern.size:
        return ()
    bits = max(8, *(place.dtype.bits for place in places))
    result, *sources = streams = [Stream(place, bits) for place in places]
    is_open = any(place.is_open for place in places)
    _arrange(streams, is_open)
    rows, cols = result.offsets.shape
    wide = {f"v{i}": source for i, source in enumerate(sources) if source.offsets.shape[1] == cols}
    narrow = {f"v{i}": source for i, source in enumerate(sources) if f"v{i}" not in wide}

    def register(row: int, col: int) -> Code:
        loads = [source.load(name, min(row, len(source.offsets) - 1), col) for name, source in wide.items()]
        return tail_mask(bits), *loads, *body, result.store("v", row, col)

    def line(row: int) -> Code:
        yield from (source.load(name, row, 0, "brc") for name, source in narrow.items())
        yield from loop((register(row, col) for col in range(0, cols, lanes_of(bits))), is_open)

    return *setup, *each_row(rows, line)


def _arrange(streams: list[Stream], is_open: bool) -> None:
    """Make the streams' rows run along memory. If they are known to lie alike and without gaps, one long row does."""
    first = streams[0].offsets
    if any(stream.offsets.shape != first.shape for stream in streams):
        return
    order = first - first.min()
    is_whole = order.max() + 1 == order.size and (not is_open or 1 in order.shape)
    if is_whole and all(np.array_equal(s.offsets - s.offsets.min(), order) for s in streams):
        for number, stream in enumerate(streams):
            stream.offsets, stream.pointer = np.sort(stream.offsets, axis=None)[None], f"a{number}"
    elif len(order) > 1 and order[1, 0] == 1:
        for stream in streams:
            stream.offsets = stream.offsets.T
