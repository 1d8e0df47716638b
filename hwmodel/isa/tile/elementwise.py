"""Element-wise arithmetic on tiles."""

from collections.abc import Sequence

from hwmodel.isa.arithmetic import Lanewise, scalar_codes
from hwmodel.isa.instruction import Flow, Instruction, Pipe, check_dtype, unchanged
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import MicroOp
from hwmodel.isa.tile.loops import sweep


def elementwise(
    op: str, arithmetic: Lanewise, result: Region, sources: Sequence[Region], scalar: object = None
) -> Instruction:
    """`scalar`, if given, is the last operand."""
    dtype, reads = result.dtype, tuple(sources)
    check_dtype(f"the result of {op}", dtype, arithmetic.dtypes)
    for source in reads:
        check_dtype(f"an operand of {op} into a {dtype} tile", source.dtype, [dtype])
    name, registers, compute = arithmetic.instruction, [f"v{i}" for i in range(len(reads))], arithmetic.function
    setup: tuple[MicroOp, ...] = ()
    if scalar is not None:
        codes = scalar_codes(scalar, dtype)
        last = codes if arithmetic.on_codes else dtype.decode(codes)
        compute = lambda *tiles: arithmetic.function(*tiles, last)  # noqa: E731
        if arithmetic.with_scalar:
            name = arithmetic.with_scalar
        else:
            setup = (MicroOp("vbr", dtype.short, ("vs",)),)
            registers.append("vs")
    work = sweep(result, reads, (MicroOp(name, dtype.short, ("v",), (*registers, "p")),), setup)
    return Instruction(op, Pipe.VECTOR, work, Flow.LANEWISE, compute, reads, (result,), on_codes=arithmetic.on_codes)


def fill(op: str, result: Region, scalar: object) -> Instruction:
    codes = scalar_codes(scalar, result.dtype)
    work = sweep(result, (), (), (MicroOp("vbr", result.dtype.short, ("v",)),))
    return Instruction(op, Pipe.VECTOR, work, Flow.LANEWISE, lambda: codes, (), (result,), on_codes=True)


def duplicate(op: str, result: Region, source: Region) -> Instruction:
    check_dtype(f"the source of {op} into a {result.dtype} tile", source.dtype, [result.dtype])
    work = sweep(result, (source,), (MicroOp("vmov", result.dtype.short, ("v",), ("v0",)),))
    return Instruction(op, Pipe.VECTOR, work, Flow.MOVES, unchanged, (source,), (result,), on_codes=True)
