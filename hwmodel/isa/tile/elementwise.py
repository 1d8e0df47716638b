"""Element-wise arithmetic on tiles. An operand of one row or one column is broadcast."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from hwmodel.base.dtypes import FP16, INT16, INT32, UINT16, UINT32, DType
from hwmodel.isa.arithmetic import AXPY, scalar_codes
from hwmodel.isa.control import can_saturate
from hwmodel.isa.instruction import Flow, Instruction, Overflow, Pipe, check_dtype, unchanged
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import MicroOp
from hwmodel.isa.tile.formulas import HALF_OR_SINGLE, Formula
from hwmodel.isa.tile.loops import sweep

INDEX_DTYPES = (INT16, UINT16, INT32, UINT32)


def check_alike(op: str, result: Region, sources: Sequence[Region], allowed: Sequence[DType]) -> None:
    dtype = result.dtype
    if dtype not in allowed:
        check_dtype(f"the result of {op}", dtype, allowed)
    for source in sources:
        if source.dtype is not dtype:
            check_dtype(f"an operand of {op} into a {dtype} tile", source.dtype, [dtype])


def elementwise(
    op: str, formula: Formula, result: Region, sources: Sequence[Region], scalar: object = None
) -> Instruction:
    """`scalar`, if given, is the last operand."""
    dtype, reads = result.dtype, tuple(sources)
    check_alike(op, result, reads, formula.dtypes)
    compute: Callable[..., np.ndarray] = partial(formula.function, dtype)
    if scalar is not None:
        codes = scalar_codes(scalar, dtype)
        last = codes if formula.on_codes else dtype.decode(codes)
        compute = lambda *tiles: formula.function(dtype, *tiles, last)  # noqa: E731
    body, setup, overflow = _code(formula, dtype, len(reads), scalar is not None)
    work, on_codes = sweep(result, reads, body, setup), formula.on_codes
    return Instruction(
        op, Pipe.VECTOR, work, Flow.LANEWISE, compute, reads, (result,), on_codes=on_codes, overflow=overflow
    )


@cache
def _code(
    formula: Formula, dtype: DType, tiles: int, scalar: bool
) -> tuple[tuple[MicroOp, ...], tuple[MicroOp, ...], Overflow]:
    """The loop's body, its setup, and where it can overflow."""
    first, *rest = (formula.with_scalar if scalar and formula.with_scalar else formula.instructions).split()
    setup = (MicroOp("vbr", dtype.short, ("vs",)),) if scalar and not formula.with_scalar else ()
    operands = [f"v{i}" for i in range(tiles)] + ["vs"] * len(setup)
    later = [MicroOp(name, dtype.short, ("v",), ("v", operands[-1], "p")) for name in rest]
    steps = 0 if formula.on_codes else sum(can_saturate(name, dtype) for name in (first, *rest))
    overflow = {0: Overflow.NOWHERE, 1: Overflow.IN_ONE_STEP}.get(steps, Overflow.IN_SEVERAL_STEPS)
    return (MicroOp(first, dtype.short, ("v",), (*operands[:2], "p")), *later), setup, overflow


def with_blocks(op: str, formula: Formula, result: Region, source: Region, blocks: Region) -> Instruction:
    """The second operand has one block for each row, which repeats along it."""
    instruction = elementwise(op, formula, result, (source, blocks))
    compute, lanes = instruction.compute, np.arange(result.shape[1]) % blocks.shape[1]
    instruction.compute, instruction.flow = lambda whole, block: compute(whole, block[:, lanes]), Flow.MIXES
    return instruction


def scale_and_add(op: str, result: Region, source: Region, scalar: object) -> Instruction:
    """result += scalar * source, rounded once."""
    dtype = result.dtype
    check_dtype(f"the result of {op}", dtype, HALF_OR_SINGLE)
    check_dtype(f"the source of {op} into a {dtype} tile", source.dtype, [*dict.fromkeys((FP16, dtype))])
    factor = source.dtype.decode(scalar_codes(scalar, source.dtype))
    widen = () if source.dtype is dtype else (MicroOp("vcvt", "f16>f32", ("v0",), ("v0", "p")),)
    reads = (source, result)
    work = sweep(result, reads, (*widen, MicroOp(AXPY.instruction, dtype.short, ("v",), ("v1", "v0", "p"))))
    overflow = Overflow.NOWHERE if widen else Overflow.IN_ONE_STEP
    return Instruction(
        op,
        Pipe.VECTOR,
        work,
        Flow.LANEWISE,
        lambda x, y: AXPY.function(y, x, factor),
        reads,
        (result,),
        overflow=overflow,
    )


def fill(op: str, result: Region, scalar: object) -> Instruction:
    codes = scalar_codes(scalar, result.dtype)
    work = sweep(result, (), (), (MicroOp("vbr", result.dtype.short, ("v",)),))
    return Instruction(op, Pipe.VECTOR, work, Flow.LANEWISE, lambda: codes, (), (result,), on_codes=True)


def count_up(op: str, result: Region, start: int) -> Instruction:
    dtype = result.dtype
    check_dtype(f"the result of {op}", dtype, INDEX_DTYPES)
    codes = scalar_codes(start, dtype) + np.arange(result.shape[1]).astype(dtype.code)
    work = sweep(result, (), (MicroOp("vci", dtype.short, ("v",)),))
    return Instruction(op, Pipe.VECTOR, work, Flow.LANEWISE, lambda: codes, (), (result,), on_codes=True)


def duplicate(op: str, result: Region, source: Region) -> Instruction:
    check_dtype(f"the source of {op} into a {result.dtype} tile", source.dtype, [result.dtype])
    work = sweep(result, (source,), (MicroOp("vmov", result.dtype.short, ("v",), ("v0",)),))
    return Instruction(op, Pipe.VECTOR, work, Flow.MOVES, unchanged, (source,), (result,), on_codes=True)
