"""Copies between memories."""

from collections.abc import Callable
from functools import partial

import numpy as np

from hwmodel.base.dtypes import BF16, FP16, FP32, INT8, INT16, INT32, UINT32, DType
from hwmodel.base.findings import Fault
from hwmodel.isa.instruction import CopyWork, Flow, Instruction, Pipe, check_dtype, unchanged
from hwmodel.isa.memory import Buffer, Region, Space
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.patterns import strided

PIPES = {
    (Space.GM, Space.UB): Pipe.MTE2,
    (Space.GM, Space.L1): Pipe.MTE2,
    (Space.UB, Space.GM): Pipe.MTE3,
    (Space.UB, Space.UB): Pipe.VECTOR,
    (Space.UB, Space.L1): Pipe.MTE3,
    (Space.L1, Space.L1): Pipe.MTE2,
    (Space.L1, Space.UB): Pipe.MTE1,
    (Space.L1, Space.L0A): Pipe.MTE1,
    (Space.L1, Space.L0B): Pipe.MTE1,
    (Space.L1, Space.BIAS_TABLE): Pipe.MTE1,
    (Space.L1, Space.L0A_MX): Pipe.MTE1,
    (Space.L1, Space.L0B_MX): Pipe.MTE1,
    (Space.L1, Space.FIXPIPE): Pipe.FIXP,
}
ATOMIC_DTYPES = (FP32, FP16, BF16, INT32, INT16, INT8)
BIAS_DTYPES = (FP16, BF16, FP32, INT32)
_BIAS_SLOT_BYTES = 4


def _pipe(op: str, source: Region, destination: Region) -> Pipe:
    pipe = PIPES.get((source.buffer.space, destination.buffer.space))
    if pipe is None:
        raise Fault(f"{op} from {source.buffer.space} to {destination.buffer.space} is not modelled")
    return pipe


def copy(op: str, destination: Region, source: Region, nd_to_nz: bool = False) -> Instruction:
    """Move elements as they are: only their sizes must agree."""
    if source.dtype.bits != destination.dtype.bits:
        raise Fault(f"{op} cannot copy {source.dtype} to {destination.dtype}: the element sizes must be equal")
    if source.shape != destination.shape:
        raise Fault(f"{op} cannot copy {list(source.shape)} elements to {list(destination.shape)}")
    pipe, work = _pipe(op, source, destination), CopyWork(source, destination, nd_to_nz)
    return Instruction(op, pipe, work, Flow.MOVES, unchanged, (source,), (destination,), on_codes=True)


def fill_l1(op: str, destination: Region, codes: np.ndarray) -> Instruction:
    """MTE2 writes a constant. It is timed as a copy from L1 to itself."""
    work = CopyWork(destination, destination)
    return Instruction(op, Pipe.MTE2, work, Flow.LANEWISE, lambda: codes, (), (destination,), on_codes=True)


def add_atomically(store: Instruction) -> None:
    """Make a store add to GM. What it would have written is rounded first, as it leaves the core."""
    (destination,) = store.writes
    check_dtype(f"the destination of an atomic {store.op}", destination.dtype, ATOMIC_DTYPES)
    if store.on_codes:
        check_dtype(f"the source of an atomic {store.op}", store.reads[0].dtype, [destination.dtype])
    store.compute = partial(_added, store.compute, destination.dtype)
    store.reads += (destination,)
    store.flow, store.on_codes, store.atomic = Flow.LANEWISE, False, True


def _added(compute: Callable[..., np.ndarray], dtype: DType, *operands: np.ndarray) -> np.ndarray:
    return operands[-1] + dtype.decode(dtype.encode(compute(*operands[:-1])))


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
    pipe, work = _pipe(op, source, destination), CopyWork(source, destination)
    return Instruction(op, pipe, work, Flow.LANEWISE, unchanged, (source,), (destination,), on_codes=not widen)
