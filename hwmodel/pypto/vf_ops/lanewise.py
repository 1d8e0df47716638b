"""Lane-wise arithmetic, and filling a register."""

from hwmodel.dtypes import FP32, INT32, DType
from hwmodel.isa import arithmetic
from hwmodel.isa.arithmetic import Lanewise
from hwmodel.isa.vector import masks
from hwmodel.isa.vector.lanewise import broadcast, count_up, fill, lanewise
from hwmodel.isa.vector.recorder import Register
from hwmodel.pypto.registers import (
    MergeMode,
    destination,
    mask_register,
    recorder,
    refuse_merging,
    target,
    vector_register,
)
from hwmodel.pypto.registry import VF

Mode = MergeMode | None


def _apply(
    op: str, operation: Lanewise, operands: list[object], mask: object, mode: Mode, scalar: object = None
) -> Register:
    recording = recorder(op)
    refuse_merging(op, mode)
    sources = [vector_register(f"an operand of {op}", operand) for operand in operands]
    result = destination(sources[0].dtype)
    lanewise(recording, op, operation, result, sources, mask_register(f"the mask of {op}", mask), scalar)
    return result


def _define_unary(name: str, operation: Lanewise) -> None:
    @VF.instruction("VECTOR", operation.instruction, operation.dtypes, name=name)
    def unary(src: Register, mask: Register, mode: Mode = None) -> Register:
        return _apply(f"vf.{name}", operation, [src], mask, mode)


def _define_binary(name: str, operation: Lanewise) -> None:
    @VF.instruction("VECTOR", operation.instruction, operation.dtypes, name=name)
    def binary(src0: Register, src1: Register, mask: Register, mode: Mode = None) -> Register:
        return _apply(f"vf.{name}", operation, [src0, src1], mask, mode)


def _define_with_scalar(name: str, operation: Lanewise) -> None:
    @VF.instruction("VECTOR", operation.with_scalar, operation.dtypes, name=name)
    def with_scalar(src: Register, scalar: int | float, mask: Register, mode: Mode = None) -> Register:
        return _apply(f"vf.{name}", operation, [src], mask, mode, scalar)


_define_unary("neg", arithmetic.NEG)
_define_unary("abs", arithmetic.ABS)
_define_unary("relu", arithmetic.RELU)
_define_unary("exp", arithmetic.EXP)
_define_unary("ln", arithmetic.LOG)
_define_unary("sqrt", arithmetic.SQRT)
_define_binary("add", arithmetic.ADD)
_define_binary("sub", arithmetic.SUB)
_define_binary("mul", arithmetic.MUL)
_define_binary("div", arithmetic.DIV)
_define_binary("max", arithmetic.MAX)
_define_binary("min", arithmetic.MIN)
_define_with_scalar("adds", arithmetic.ADD)
_define_with_scalar("subs", arithmetic.SUB)
_define_with_scalar("muls", arithmetic.MUL)
_define_with_scalar("maxs", arithmetic.MAX)
_define_with_scalar("mins", arithmetic.MIN)


@VF.instruction("VECTOR", "vshl, vshls", arithmetic.SHIFT_LEFT.dtypes)
def shift_left(src: Register, shift: Register | int, mask: Register, mode: Mode = None) -> Register:
    operands, scalar = ([src, shift], None) if isinstance(shift, Register) else ([src], shift)
    return _apply("vf.shift_left", arithmetic.SHIFT_LEFT, list(operands), mask, mode, scalar)


@VF.instruction("VECTOR", "vand, pand", arithmetic.AND.dtypes)
def and_(src0: Register, src1: Register, mask: Register, mode: Mode = None) -> Register:
    """Of two registers, or of two masks."""
    if not (isinstance(src0, Register) and src0.is_mask):
        return _apply("vf.and_", arithmetic.AND, [src0, src1], mask, mode)
    refuse_merging("vf.and_", mode)
    result = destination(src0.dtype, is_mask=True)
    second, active = (mask_register("an operand of vf.and_ on masks", each) for each in (src1, mask))
    masks.and_masks(recorder("vf.and_"), result, src0, second, active)
    return result


@VF.instruction("VECTOR", "vbr, vdups, vdup")
def full(scalar_or_src: Register | int | float, mask: Register | None = None, dtype: DType | None = None) -> Register:
    """Fill the active lanes with a scalar, or with another register's first lane."""
    recording = recorder("vf.full")
    if isinstance(scalar_or_src, Register):
        source = vector_register("the source of vf.full", scalar_or_src)
        result = destination(dtype or source.dtype)
        broadcast(recording, result, source, mask_register("the mask of vf.full", mask))
        return result
    result = destination(dtype or _default_dtype(scalar_or_src))
    fill(recording, result, scalar_or_src, None if mask is None else mask_register("the mask of vf.full", mask))
    return result


@VF.instruction("VECTOR", "vci", arithmetic.NUMBERS)
def arange(start: int | float, dtype: DType | None = None) -> Register:
    """Lane i gets start + i."""
    recording, result = recorder("vf.arange"), destination(dtype or _default_dtype(start))
    count_up(recording, result, start)
    return result


def _default_dtype(scalar: object) -> DType:
    held = target()
    return held.dtype if held else FP32 if isinstance(scalar, float) else INT32
