"""Operations that move a tile's elements in a fixed way."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from hwmodel.isa.instruction import Flow, Instruction, Pipe, VectorWork
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import MicroOp
from hwmodel.isa.tile.elementwise import check_alike
from hwmodel.isa.tile.formulas import UP_TO_32_BITS
from hwmodel.isa.tile.indexed import gathering, lane_addresses, scattering
from hwmodel.isa.tile.loops import Code, Place, Stream, each_register, each_row, lanes_of, loop, lowering, place


def transpose(op: str, result: Region, source: Region) -> Instruction:
    check_alike(op, result, [source], UP_TO_32_BITS)
    work = _transposing(place(result), place(source))
    return Instruction(op, Pipe.VECTOR, work, Flow.MOVES, np.transpose, (source,), (result,), on_codes=True)


@lru_cache(maxsize=256)
def _transposing(result: Place, source: Place) -> VectorWork:
    """The longer side fills the registers: a wide tile's rows are scattered, and a tall one's columns gathered."""
    rows, cols = source.pattern.shape
    far, work = (result, scattering(source, None)) if rows < cols else (source, gathering(result, None))
    width = far.dtype.size
    return lane_addresses(work, far.start + far.pattern.offsets().T * width, width)


def take_columns(op: str, result: Region, source: Region, columns: slice) -> Instruction:
    work = _squeezing(place(source))
    compute = partial(np.take, indices=range(source.shape[1])[columns], axis=1)
    return Instruction(op, Pipe.VECTOR, work, Flow.MOVES, compute, (source,), (result,), on_codes=True)


@lowering
def _squeezing(source: Place) -> Code:
    dtype, elements = source.dtype, Stream(source)
    keep = MicroOp("vsqz", dtype.short, ("v",), ("v0", "p")), MicroOp("vstur", dtype.short, (), ("v",), pointer="a")
    yield from each_register(source.pattern.shape, dtype.bits, lambda row, col: (elements.load("v0", row, col), *keep))
    yield MicroOp("vstar", dtype.short, pointer="a")


def pad(op: str, rims: Sequence[Region], codes: np.ndarray, copy: tuple[Region, Region] | None) -> Instruction:
    """Fill `rims` with `codes`, after the `copy` (result, source) if there is one."""
    copied, reads = ((copy[0],), (copy[1],)) if copy else ((), ())
    work = _padding(tuple(map(place, copy or ())), *map(place, rims))
    filling = (codes,) * len(rims)
    return Instruction(
        op, Pipe.VECTOR, work, Flow.MOVES, lambda *kept: (*kept, *filling), reads, (*copied, *rims), on_codes=True
    )


@lowering
def _padding(copy: tuple[Place, ...], *rims: Place) -> Code:
    dtype = rims[0].dtype
    if copy:
        result, source = map(Stream, copy)
        shape = copy[0].pattern.shape
        yield from each_register(shape, dtype.bits, lambda *at: (source.load("v", *at), result.store("v", *at)))
    yield MicroOp("vbr", dtype.short, ("v",))
    for rim in rims:
        if rim.pattern.size:
            yield from each_row(rim.pattern.shape[0], partial(_unaligned_row, Stream(rim)))


def _unaligned_row(rim: Stream, row: int) -> Code:
    dtype = rim.dtype
    starts = [rim.address(row, col) for col in range(0, rim.offsets.shape[1], lanes_of(dtype.bits))]
    yield from loop([MicroOp("vstus", dtype.short, (), ("v",), address=start, pointer="a")] for start in starts)
    yield MicroOp("vstas", dtype.short, address=starts[-1], pointer="a")
