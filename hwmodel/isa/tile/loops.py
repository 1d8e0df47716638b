"""The register-level loop that a tile operation stands for."""

from functools import lru_cache
from typing import NamedTuple

from hwmodel.isa.instruction import VectorWork
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS, REGISTER_BYTES, Microcode, MicroOp
from hwmodel.layout import ceil_div

_BANK_PERIOD = 512  # addresses this far apart use the same banks, so they can share a schedule


class _Stream(NamedTuple):
    dtype: str
    bits: int
    address: int
    pitch: int  # bytes from one line to the next


def sweep(
    result: Region, sources: tuple[Region, ...], body: tuple[MicroOp, ...], setup: tuple[MicroOp, ...] = ()
) -> VectorWork:
    """Walk `result` register by register: load the sources into v0, v1, ..., run `body` under mask p, store "v".

    `setup` runs once, before the loop.
    """
    operands = (result, *sources)
    rows, cols = result.shape
    _, row_stride, _, col_stride = result.pattern.view_strides
    down_columns = row_stride < col_stride
    lines, length = (cols, rows) if down_columns else (rows, cols)
    pitches = [operand.pattern.view_strides[3 if down_columns else 1] for operand in operands]
    if all(pitch * 8 == length * operand.dtype.bits for pitch, operand in zip(pitches, operands, strict=True)):
        lines, length = 1, lines * length
    streams = tuple(
        _Stream(operand.dtype.short, operand.dtype.bits, operand.address % _BANK_PERIOD, pitch)
        for operand, pitch in zip(operands, pitches, strict=True)
    )
    return _sweep(lines, length, streams, body, setup)


@lru_cache(maxsize=1024)
def _sweep(
    lines: int, length: int, streams: tuple[_Stream, ...], body: tuple[MicroOp, ...], setup: tuple[MicroOp, ...]
) -> VectorWork:
    widest = max(8, *(stream.bits for stream in streams))
    lanes = REGISTER_BYTES * 8 // widest
    mask = MicroOp("plt", f"b{min(widest, 32)}", ("p",))
    line_code = []
    for line in range(lines):
        line_code += [PASS, LOOP] if lines > 1 else [LOOP]
        for first in range(0, ceil_div(length, lanes) * lanes, lanes):
            result, *sources = [(s.dtype, s.address + line * s.pitch + first * s.bits // 8) for s in streams]
            loads = [MicroOp("vlds", dtype, (f"v{i}",), address=address) for i, (dtype, address) in enumerate(sources)]
            line_code += [PASS, mask, *loads, *body, MicroOp("vsts", result[0], (), ("v", "p"), address=result[1])]
        line_code.append(END_LOOP)
    return VectorWork(Microcode((*setup, LOOP, *line_code, END_LOOP) if lines > 1 else (*setup, *line_code)))
