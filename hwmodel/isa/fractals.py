"""From rows to fractals within UB: the register loops that PTO-ISA's TMOV stands for."""

from functools import lru_cache

from hwmodel.base.layout import ceil_div
from hwmodel.isa.instruction import Flow, Instruction, Pipe, VectorWork, unchanged
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import BLOCK_BYTES, END_LOOP, LOOP, PASS, REGISTER_BYTES, Microcode, MicroOp


def to_nz(op: str, result: Region, source: Region, pitch: int) -> Instruction:
    """Each register of a row is scattered by blocks over columns of fractals, which lie `pitch` blocks apart."""
    (rows, cols), bits = source.shape, source.dtype.bits
    rows_from = (source.address, source.pattern.view_strides[1])
    work = _block_stores(rows, ceil_div(cols * bits, 8), f"b{max(bits, 8)}", rows_from, result.address, pitch)
    return Instruction(op, Pipe.VECTOR, work, Flow.MOVES, unchanged, (source,), (result,), on_codes=True)


def to_zn(op: str, result: Region, source: Region) -> Instruction:
    """Each register of a fractal is gathered element by element."""
    lane_bits = max(source.dtype.bits, 16)
    registers = ceil_div(source.shape[0] * source.shape[1] * lane_bits, 8 * REGISTER_BYTES)
    work = _gathers(registers, lane_bits)
    return Instruction(op, Pipe.VECTOR, work, Flow.MOVES, unchanged, (source,), (result,), on_codes=True)


@lru_cache(maxsize=256)
def _block_stores(
    rows: int, row_bytes: int, dtype: str, rows_from: tuple[int, int], address: int, pitch: int
) -> VectorWork:
    first_row, row_pitch = rows_from
    code = [LOOP]
    for column in range(0, row_bytes, REGISTER_BYTES):
        code += [PASS, MicroOp("plt", dtype, ("p",)), LOOP]
        for row in range(rows):
            load = MicroOp("vlds", dtype, ("v",), address=first_row + row * row_pitch + column, pointer="source")
            place = address + column * pitch + row * BLOCK_BYTES
            store = MicroOp("vsstb", dtype, (), ("v", "p"), address=place, block_stride=pitch, pointer="result")
            code += [PASS, load, store]
        code.append(END_LOOP)
    return VectorWork(Microcode((*code, END_LOOP)))


@lru_cache(maxsize=256)
def _gathers(registers: int, lane_bits: int) -> VectorWork:
    index, data = f"u{lane_bits}", f"b{lane_bits}"
    body = (
        PASS,
        MicroOp("vci", index, ("vn",)),
        MicroOp("vand", index, ("vrow",), ("vn",)),
        MicroOp("vshrs", index, ("vcol",), ("vn",)),
        MicroOp("vmuls", index, ("vi",), ("vrow",)),
        MicroOp("vadd", index, ("vi",), ("vi", "vcol")),
        MicroOp("vgather2", data, ("v",), ("vi",)),
        MicroOp("vsts", data, (), ("v",)),
    )
    return VectorWork(Microcode((LOOP, *body * registers, END_LOOP)))
