"""Conversion of a tile to another element type, plain or with a scale and an offset for each row."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from hwmodel.base.dtypes import (
    BF16,
    FP4E1M2,
    FP4E2M1,
    FP8E4M3FN,
    FP8E5M2,
    FP16,
    FP32,
    HF8,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    UINT32,
    DType,
    Rounding,
    convert,
    round_to_integer,
)
from hwmodel.base.findings import Fault
from hwmodel.isa.instruction import Flow, Instruction, Overflow, Pipe, check_dtype
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import MicroOp
from hwmodel.isa.tile.loops import sweep

# The pairs and their saturation are those of TCVT in the vendor's PTO library.
TARGETS = {
    FP32: (FP32, FP16, BF16, INT16, INT32, INT64, FP8E4M3FN, FP8E5M2, HF8),
    FP16: (FP32, INT8, UINT8, INT16, INT32, HF8),
    BF16: (FP32, FP16, INT32, FP4E1M2, FP4E2M1),
    INT8: (FP16, INT16, INT32),
    UINT8: (FP16, UINT16),
    INT16: (FP32, FP16, UINT8, INT32, UINT32),
    INT32: (FP32, UINT8, INT16, UINT16, INT64),
    UINT32: (UINT8, INT16, UINT16),
    INT64: (FP32, INT32),
    FP8E4M3FN: (FP32,),
    FP8E5M2: (FP32,),
    HF8: (FP32,),
    FP4E1M2: (BF16,),
    FP4E2M1: (BF16,),
}
_WRAPPING = {(FP16, INT8), (FP16, UINT8), (FP16, INT16), (FP32, INT16), (INT32, INT16), (INT64, INT32)}
_ONLY_ROUNDING = {FP8E4M3FN: Rounding.RINT, FP8E5M2: Rounding.RINT, HF8: Rounding.ROUND}


def cast(op: str, result: Region, source: Region, rounding: Rounding | None) -> Instruction:
    """Without a `rounding`, a float truncates to an integer and all else rounds to nearest even."""
    compute, body = _conversion(op, source.dtype, result.dtype, rounding)
    work = sweep(result, (source,), body)
    overflow = Overflow.NOWHERE if source.dtype is result.dtype else Overflow.IN_THE_CAST
    return Instruction(
        op, Pipe.VECTOR, work, Flow.LANEWISE, compute, (source,), (result,), on_codes=True, overflow=overflow
    )


@cache
def _conversion(
    op: str, source: DType, target: DType, asked: Rounding | None
) -> tuple[Callable[[np.ndarray], np.ndarray], tuple[MicroOp, ...]]:
    check_dtype(f"the source of {op}", source, TARGETS)
    check_dtype(f"the result of {op} from {source}", target, TARGETS[source])
    rounding = _rounding(op, source, target, asked)
    if source is target:  # which rounds to whole numbers
        whole = MicroOp("vtrc", source.short, ("v",), ("v0", "p"))
        return lambda codes: target.encode(round_to_integer(source.decode(codes), rounding)), (whole,)
    # Between the other floats the launch's overflow mode rules, which is taken to be IEEE's, as for arithmetic.
    saturate = (source, target) == (BF16, FP16) if target.is_float else (source, target) not in _WRAPPING
    compute = partial(convert, source=source, target=target, rounding=rounding, saturate=saturate)
    return compute, (MicroOp("vcvt", f"{source.short}>{target.short}", ("v",), ("v0", "p")),)


def _rounding(op: str, source: DType, target: DType, asked: Rounding | None) -> Rounding:
    if asked is Rounding.ODD and target.bits > source.bits:  # it means nothing there, and the library ignores it
        asked = None
    if asked is Rounding.ODD and (source, target) != (FP32, FP16):
        raise Fault(f"{op} rounds to odd only from {FP32} to {FP16}, not from {source} to {target}")
    if target in _ONLY_ROUNDING:
        if asked not in (None, Rounding.RINT, Rounding.ROUND):
            raise Fault(f"{op} to {target} always rounds to nearest, so its mode cannot be CAST_{asked}")
        return _ONLY_ROUNDING[target]
    return asked or (Rounding.TRUNC if source.is_float and not target.is_float else Rounding.RINT)


def _steps(*steps: tuple[str, ...]) -> tuple[MicroOp, ...]:
    """A chain from v0 to v. A step is an instruction, its type and any further operand."""
    inputs = ["v0", *["v"] * (len(steps) - 1)]
    return tuple(MicroOp(s[0], s[1], ("v",), (first, *s[2:], "p")) for s, first in zip(steps, inputs, strict=True))


_SCALE, _SHIFT = ("vmul", "f32", "v1"), ("vadd", "f32", "v2")
_NARROW = (("vcvt", "f32>s32"), ("vcvt", "s32>f32"), ("vcvt", "f32>f16"), ("vcvt", "f16>s8"))
_QUANTISE = {INT8: _steps(_SCALE, *_NARROW), UINT8: _steps(_SCALE, _SHIFT, *_NARROW)}
_RESTORE = (("vsub", "f32", "v2"), _SCALE)
_DEQUANTISE = {
    INT8: _steps(("vcvt", "s8>s32"), ("vcvt", "s32>f32"), *_RESTORE),
    INT16: _steps(("vcvt", "s16>f32"), *_RESTORE),
}


def _check_fp32(op: str, **operands: Sequence[Region]) -> None:
    for role, regions in operands.items():
        for region in regions:
            check_dtype(f"the {role} of {op}", region.dtype, [FP32])


def quantise(op: str, result: Region, source: Region, scale: Region, *offset: Region) -> Instruction:
    """source * scale, plus the offset if there is one, rounded to nearest even and clamped."""
    target = UINT8 if offset else INT8
    check_dtype(f"the result of {op} {'with' if offset else 'without'} an offset", result.dtype, [target])
    _check_fp32(op, source=[source], scale=[scale], offset=offset)

    def compute(values: np.ndarray, factors: np.ndarray, zeros: np.ndarray | int = 0) -> np.ndarray:
        return convert(values * factors + zeros, FP32, target, Rounding.RINT, saturate=True).view(target.numpy)

    reads = (source, scale, *offset)
    work = sweep(result, reads, _QUANTISE[target])
    return Instruction(
        op, Pipe.VECTOR, work, Flow.LANEWISE, compute, reads, (result,), overflow=Overflow.IN_AN_INNER_CAST
    )


def dequantise(op: str, result: Region, source: Region, scale: Region, offset: Region) -> Instruction:
    check_dtype(f"the source of {op}", source.dtype, _DEQUANTISE)
    _check_fp32(op, result=[result], scale=[scale], offset=[offset])
    reads = (source, scale, offset)
    work = sweep(result, reads, _DEQUANTISE[source.dtype])
    return Instruction(op, Pipe.VECTOR, work, Flow.LANEWISE, lambda x, by, zero: (x - zero) * by, reads, (result,))
