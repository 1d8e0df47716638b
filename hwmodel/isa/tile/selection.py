"""Comparison and selection. A mask tile holds a bit for each element: a row in each row, lowest bit first."""

from collections.abc import Sequence

import numpy as np

from hwmodel.base.dtypes import UINT8
from hwmodel.isa.arithmetic import NUMBERS, scalar_codes
from hwmodel.isa.instruction import Flow, Instruction, Pipe, check_dtype
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import MicroOp
from hwmodel.isa.tile.elementwise import check_alike
from hwmodel.isa.tile.loops import Code, Place, Stream, each_register, lanes_of, lowering, place


def compare(op: str, relation: np.ufunc, mask: Region, sources: Sequence[Region], scalar: object = None) -> Instruction:
    dtype = sources[0].dtype
    check_dtype(f"the result of {op}", mask.dtype, [UINT8])
    check_dtype(f"the first operand of {op}", dtype, NUMBERS)
    check_dtype(f"the second operand of {op}", sources[-1].dtype, [dtype])
    last = () if scalar is None else (dtype.decode(scalar_codes(scalar, dtype)),)

    def compute(*tiles: np.ndarray) -> np.ndarray:
        return np.packbits(relation(*tiles, *last), axis=1, bitorder="little")

    work = _comparing(place(mask), *map(place, sources))
    return Instruction(op, Pipe.VECTOR, work, Flow.MIXES, compute, tuple(sources), (mask,))


def select(op: str, result: Region, mask: Region, sources: Sequence[Region], scalar: object = None) -> Instruction:
    """The first source where the mask is set, and else the second or `scalar`."""
    check_dtype(f"the mask of {op}", mask.dtype, [UINT8])
    check_alike(op, result, sources, NUMBERS)
    last = () if scalar is None else (scalar_codes(scalar, result.dtype),)

    def compute(bits: np.ndarray, *tiles: np.ndarray) -> np.ndarray:
        return np.where(np.unpackbits(bits, axis=1, count=result.shape[1], bitorder="little").view(bool), *tiles, *last)

    work = _selecting(place(result), place(mask), *map(place, sources))
    return Instruction(op, Pipe.VECTOR, work, Flow.SELECTS, compute, (mask, *sources), (result,), on_codes=True)


def _loader(places: Sequence[Place]) -> dict[str, Stream]:
    return {f"v{i}": Stream(source) for i, source in enumerate(places)}


@lowering
def _comparing(mask: Place, *places: Place) -> Code:
    dtype, shape, bits, sources = places[0].dtype, places[0].pattern.shape, Stream(mask), _loader(places)
    lanes = lanes_of(dtype.bits)

    def register(row: int, col: int) -> Code:
        yield from (source.load(name, row, col) for name, source in sources.items())
        yield MicroOp("vcmp" if len(sources) == 2 else "vcmps", dtype.short, ("pm",), (*sources, "p"))
        if dtype.bits >= 32:  # two registers make one store
            if col // lanes % 2 == 0 and col + lanes < shape[1]:
                return
            yield MicroOp("pdintlv", "b8", ("pm",), ("pm",))
        yield MicroOp("psts", "b8", (), ("pm",), address=bits.address(row, col // 8))

    return each_register(shape, dtype.bits, register)


@lowering
def _selecting(result: Place, mask: Place, *places: Place) -> Code:
    dtype, chosen, bits, sources = result.dtype, Stream(result), Stream(mask), _loader(places)

    def register(row: int, col: int) -> Code:
        if dtype.bits < 32 or col // lanes_of(dtype.bits) % 2 == 0:  # one load serves two registers of wide lanes
            yield MicroOp("plds", "b8", ("pm",), address=bits.address(row, col // 8))
            if dtype.bits >= 32:
                yield MicroOp("pintlv", "b16", ("pm",), ("pm",))
        yield from (source.load(name, row, col) for name, source in sources.items())
        yield MicroOp("vsel", dtype.short, ("v",), ("v0", "v1", "pm"))
        yield chosen.store("v", row, col)

    setup = [MicroOp("vbr", dtype.short, ("v1",))] * (2 - len(sources))
    return *setup, *each_register(result.pattern.shape, dtype.bits, register)
