"""Copies between memories."""

from functools import partial

import numpy as np

from hwmodel.dtypes import BF16, FP16, FP32, INT32, UINT32, DType
from hwmodel.findings import Fault
from hwmodel.isa.instruction import CopyWork, Flow, Instruction, Pipe, check_dtype, unchanged
from hwmodel.isa.memory import Buffer, Region, Space, strided
from hwmodel.isa.microcode import BLOCK_BYTES

PIPES = {
    (Space.GM, Space.UB): Pipe.MTE2,
    (Space.GM, Space.L1): Pipe.MTE2,
    (Space.UB, Space.GM): Pipe.MTE3,
    (Space.L1, Space.L0A): Pipe.MTE1,
    (Space.L1, Space.L0B): Pipe.MTE1,
    (Space.L1, Space.BIAS_TABLE): Pipe.MTE1,
    (Space.L0C, Space.GM): Pipe.FIXP,
}
BIAS_DTYPES = (FP16, BF16, FP32, INT32)
_BIAS_SLOT_BYTES = 4


def _pipe(op: str, source: Region, destination: Region) -> Pipe:
    pipe = PIPES.get((source.buffer.space, destination.buffer.space))
    if pipe is None:
        raise Fault(f"{op} from {source.buffer.space} to {destination.buffer.space} is not modelled")
    return pipe


def copy(op: str, destination: Region, source: Region) -> Instruction:
    """Move elements as they are: only their sizes must agree."""
    if source.dtype.bits != destination.dtype.bits:
        raise Fault(f"{op} cannot copy {source.dtype} to {destination.dtype}: the element sizes must be equal")
    pipe, work = _pipe(op, source, destination), CopyWork(source, destination)
    return Instruction(op, pipe, work, Flow.MOVES, unchanged, (source,), (destination,), on_codes=True)


def padded_copy(op: str, destination: Region, source: Region, rim: Region, pad: np.ndarray | None) -> Instruction:
    """A load writes whole blocks: `rim`, the rest of each row's last one, gets `pad` or the row's first element."""
    instruction = copy(op, destination, source)
    instruction.writes += (rim,)
    instruction.compute = partial(_with_rim, pad)
    return instruction


def _with_rim(pad: np.ndarray | None, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return codes, codes[:, :1] if pad is None else pad


def converting_copy(op: str, destination: Region, source: Region) -> Instruction:
    """Move elements by value, rounding to nearest even."""
    pipe, work = _pipe(op, source, destination), CopyWork(source, destination)
    return Instruction(op, pipe, work, Flow.LANEWISE, unchanged, (source,), (destination,))


def copy_to_bias_table(
    op: str, table: Buffer, address: int, source: Region, widen_fp16: bool, gap_blocks: int = 0
) -> Instruction:
    """Each row of `source` is a burst, and each element takes a 4-byte slot.

    bf16 is always widened to fp32. Unwidened fp16 keeps its bits in the low half of the slot.
    """
    check_dtype(f"the source of {op}", source.dtype, BIAS_DTYPES)
    pitch = source.shape[1] + gap_blocks * BLOCK_BYTES // _BIAS_SLOT_BYTES
    widen = source.dtype is BF16 or (source.dtype is FP16 and widen_fp16)
    slot: DType = FP32 if widen else UINT32
    destination = Region(table, address, slot, strided(source.shape, (pitch, 1), slot.bits))
    instruction = converting_copy(op, destination, source)
    instruction.on_codes = not widen
    return instruction
