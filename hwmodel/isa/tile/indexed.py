"""Gathers and scatters within UB. What they touch, and so what they cost, depends on the data."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hwmodel.base.dtypes import FP16, FP32, INT16, INT32, UINT16, UINT32, DType
from hwmodel.base.findings import Fault
from hwmodel.base.layout import round_up
from hwmodel.isa.instruction import Breach, Flow, Instruction, Pipe, VectorWork, check_dtype
from hwmodel.isa.memory import POISON, Region
from hwmodel.isa.microcode import BLOCK_BYTES, REGISTER_BYTES, LaneAddresses, MicroOp
from hwmodel.isa.patterns import strided
from hwmodel.isa.tile.elementwise import INDEX_DTYPES
from hwmodel.isa.tile.formulas import sized
from hwmodel.isa.tile.loops import Code, Place, Stream, each_register, lanes_of, lowering, place

MATCH_DTYPES = (INT16, UINT16, FP16, INT32, UINT32, FP32)
_INDEXED = ("vgather2", "vgatherb", "vscatter")
_LEAST_LANE_BITS = 16  # as wide as the narrowest index


class _Steered(Instruction):
    """An instruction that `steer` completes once its data is there."""

    __slots__ = ("steer",)

    def __init__(self, steer: Callable[[Instruction], None], *fields: Any) -> None:
        super().__init__(*fields)
        self.steer = steer
        self.on_codes = True

    @property
    def is_fixed(self) -> bool:
        return False

    def execute(self) -> None:
        self.steer(self)
        super().execute()


def lane_addresses(work: VectorWork, addresses: np.ndarray, width: int) -> VectorWork:
    """Give the gathers or scatters of `work`, which go row by row, the address of every lane."""
    (rows, cols), lanes = addresses.shape, REGISTER_BYTES // max(width, _LEAST_LANE_BITS // 8)
    padded = np.full((rows, round_up(cols, lanes)), -1, np.int64)
    padded[:, :cols] = addresses
    ops = work.code.ops
    positions = [position for position, op in enumerate(ops) if op.name in _INDEXED]
    indexed = {
        position: LaneAddresses(register, register >= 0, width, ops[position].name == "vscatter")
        for position, register in zip(positions, padded.reshape(-1, lanes), strict=True)
    }
    return VectorWork(work.code, indexed)


def _steering(
    op: str, work: VectorWork, table: Region, indices: Region, shift: int = 0
) -> Callable[[Instruction], None]:
    def steer(instruction: Instruction) -> None:
        places, width = indices.read().astype(np.int64) + shift, table.dtype.size
        size = f"{table.shape[1]} elements" + (f" once {shift} is added" if shift else "")
        instruction.breaches = _strays(op, indices, places >= table.shape[1], size)
        instruction.work = lane_addresses(work, table.address + places * width, width)

    return steer


def _strays(op: str, indices: Region, outside: np.ndarray, size: str) -> list[Breach]:
    if not outside.any():
        return []
    at = np.argwhere(outside)[0].tolist()
    index = indices.dtype.decode(indices.read())[*at]
    return [Breach("out-of-bounds", f"{op} has the index {index} at {at}, which lies outside its tile of {size}")]


def _look_up(table: np.ndarray, places: np.ndarray) -> np.ndarray:
    """A place outside the table gives poison."""
    poison = np.full(table.itemsize, POISON, np.uint8).view(table.dtype)
    return np.append(table, poison)[np.minimum(places.astype(np.int64), table.size)]


def gather(
    op: str, result: Region, table: Region, indices: Region, shift: int, scratch: tuple[Region, ...]
) -> Instruction:
    """`table` is one row, and `indices` count its elements, from `shift` on."""
    allowed = sized(INDEX_DTYPES, 32) if table.dtype.bits == 64 else INDEX_DTYPES
    check_dtype(f"the index tile of {op} on {table.dtype}", indices.dtype, allowed)
    work = gathering(place(result), place(indices))
    steer, reads = _steering(op, work, table, indices, shift), (indices, table)

    def compute(places: np.ndarray, elements: np.ndarray) -> np.ndarray:
        return _look_up(elements[:, shift:], places)

    return _Steered(steer, op, Pipe.VECTOR, work, Flow.SELECTS, compute, reads, (result,), scratch)


def gather_blocks(op: str, result: Region, table: Region, offsets: Region) -> Instruction:
    """Each offset counts bytes of `table`, and gives one block of the result."""
    check_dtype(f"the offset tile of {op}", offsets.dtype, [UINT32])
    width, work = table.dtype.size, gathering(place(result), place(offsets), "vgatherb")

    def steer(instruction: Instruction) -> None:
        starts, size = offsets.read().astype(np.int64), table.pattern.size
        if (odd := starts[starts % BLOCK_BYTES != 0]).size:
            raise Fault(f"{op} has the offset {odd[0]}, but each must be a multiple of {BLOCK_BYTES} B", "misaligned")
        instruction.breaches = _strays(op, offsets, starts + BLOCK_BYTES > size, f"{size} B")
        instruction.work = lane_addresses(work, table.address + starts, BLOCK_BYTES)

    def compute(starts: np.ndarray, elements: np.ndarray) -> np.ndarray:
        block, lane = np.divmod(np.arange(result.shape[1]), BLOCK_BYTES // width)
        return _look_up(elements, starts[:, block] // width + lane)

    return _Steered(steer, op, Pipe.VECTOR, work, Flow.SELECTS, compute, (offsets, table), (result,))


def scatter(op: str, table: Region, source: Region, indices: Region) -> Instruction:
    """All of `table` is cleared first. Of two elements with one index, the later stays."""
    allowed = sized(INDEX_DTYPES, 32 if table.dtype.bits >= 32 else 16)
    check_dtype(f"the index tile of {op} on {table.dtype}", indices.dtype, allowed)
    work = scattering(place(source), place(indices), place(table))

    def compute(places: np.ndarray, elements: np.ndarray) -> np.ndarray:
        cleared, inside = np.zeros(table.shape, elements.dtype), places < table.shape[1]
        cleared[0, places[inside]] = elements[inside]
        return cleared

    steer = _steering(op, work, table, indices)
    return _Steered(steer, op, Pipe.VECTOR, work, Flow.SELECTS, compute, (indices, source), (table,))


def _index_code(indices: Place | None, lanes_each: int = 1) -> Callable[[int, int], Code]:
    """Fills vi from a tile, or else with a strided sequence."""
    if indices is None:
        steps = [MicroOp(name, "s32", ("vi",), ("vi", "p")) for name in ("vmins", "vmuls", "vadds")]
        return lambda row, col: (MicroOp("vci", "s32", ("vi",)), *steps)
    stream = Stream(indices)
    return lambda row, col: [stream.load("vi", row, col // lanes_each)]


@lowering
def gathering(result: Place, indices: Place | None, name: str = "vgather2") -> Code:
    dtype, blocks = result.dtype, name == "vgatherb"
    bits = dtype.bits if blocks else max(dtype.bits, _LEAST_LANE_BITS)
    index, found = _index_code(indices, BLOCK_BYTES // dtype.size if blocks else 1), Stream(result, bits)
    fetch = MicroOp(name, dtype.short, ("v",), ("vi", "p"))
    return each_register(result.pattern.shape, bits, lambda *at: (*index(*at), fetch, found.store("v", *at)))


@lowering
def scattering(source: Place, indices: Place | None, cleared: Place | None = None) -> Code:
    dtype, bits = source.dtype, max(source.dtype.bits, _LEAST_LANE_BITS)
    if cleared:
        zeros = Stream(cleared)
        yield MicroOp("vbr", dtype.short, ("v",))
        yield from each_register(cleared.pattern.shape, dtype.bits, lambda *at: [zeros.store("v", *at)])
        yield from (MicroOp("mem_bar", mode=kind) for kind in ("vst_vld", "vst_vst"))
    index, elements, put = _index_code(indices), Stream(source, bits), MicroOp("vscatter", dtype.short, (), ("v", "vi"))
    yield from each_register(source.pattern.shape, bits, lambda *at: (elements.load("v", *at), *index(*at), put))


def gather_matches(
    op: str, relation: np.ufunc, result: Region, counts: Region, source: Region, limits: Region, first: int
) -> Instruction:
    """Each row of `result` gets the indices of the elements that match its limit, and `counts` their size in bytes.

    Indices start at `first` and run on from row to row, in whole registers. A limit holds the bits of an element, and
    the chip compares all types but fp16 as unsigned integers.
    """
    dtype, (rows, cols) = source.dtype, source.shape
    check_dtype(f"the source of {op}", dtype, MATCH_DTYPES)
    check_dtype(f"the limit tile of {op}", limits.dtype, (UINT16, UINT32))
    for written in (result, counts):
        check_dtype(f"a result of {op}", written.dtype, (INT32, UINT32))
    numbers = first + np.arange(rows)[:, None] * round_up(cols, lanes_of(32)) + np.arange(cols)
    row_starts = (result.address + result.pattern.offsets()[:, :1].ravel() * 4).tolist()

    def compute(codes: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, ...]:
        matches = relation(_comparable(dtype, codes), _comparable(dtype, bounds.T))
        found = [row[chosen][None].astype(np.uint32) for row, chosen in zip(numbers, matches, strict=True)]
        return np.array([[row.nbytes for row in found]], np.uint32), *found

    def steer(instruction: Instruction) -> None:
        _, *found = compute(source.read(), limits.read())
        if (most := max((row.size for row in found), default=0)) > result.shape[1]:
            raise Fault(f"{op} finds {most} indices in a row, but its result holds {result.shape[1]}", "out-of-bounds")
        windows = [strided(row.shape, (row.size, 1), 32) for row in found]
        lists = [Region(result.buffer, start, UINT32, each) for start, each in zip(row_starts, windows, strict=False)]
        instruction.writes = (counts, *lists)

    work = _matching(place(source))
    return _Steered(steer, op, Pipe.VECTOR, work, Flow.MIXES, compute, (source, limits), (counts, result))


def _comparable(dtype: DType, codes: np.ndarray) -> np.ndarray:
    return FP16.decode(codes.astype(np.uint16)) if dtype is FP16 else codes


@lowering
def _matching(source: Place) -> Code:
    elements = Stream(source, 32)
    keep = (
        MicroOp("vcmp", "u32", ("pm",), ("v0", "p")),
        MicroOp("vsqz", "s32", ("v",), ("vi", "pm")),
        MicroOp("vstur", "s32", (), ("v",), pointer="a"),
        MicroOp("vadd", "s32", ("vi",), ("vi", "p")),
    )
    yield MicroOp("vci", "s32", ("vi",))
    yield from each_register(source.pattern.shape, 32, lambda *at: (elements.load("v0", *at), *keep))
    yield MicroOp("vstar", "s32", pointer="a")
