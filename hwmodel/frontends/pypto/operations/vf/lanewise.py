"""Lane-wise arithmetic and logic."""

import math
from collections.abc import Sequence

from hwmodel.base.dtypes import FP16, FP32, INT64, UINT64, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.vf.register_operation import operation
from hwmodel.frontends.pypto.operations.vf.vendor_limits import check_scalar, refused
from hwmodel.frontends.pypto.running.context import expect, integer
from hwmodel.frontends.pypto.types.registers import (
    Mode,
    destination,
    is_mask,
    mask_register,
    merges,
    recorder,
    refuse_merging,
    require_two_names,
    target,
    typed_destination,
    vector_register,
)
from hwmodel.isa import arithmetic
from hwmodel.isa.arithmetic import Lanewise
from hwmodel.isa.vector import masks
from hwmodel.isa.vector.lanewise import WORDS, add_with_carry, lanewise, multiply_long, refined_root, reinterpreted
from hwmodel.isa.vector.recorder import Register

_CAN_MERGE = ("vf.add", "vf.max", "vf.min")
_ACCUMULATING = (arithmetic.MUL_ADD_DST, arithmetic.MUL_DST_ADD, arithmetic.AXPY)
# The scalars that the vendor's back end takes, where None is an index.
_ANY_SCALAR = (None, *arithmetic.NUMBERS)
_SCALARS: dict[str, Sequence[DType | None]] = {
    "vf.muls": arithmetic.MUL_BY_SCALAR.dtypes,
    "vf.axpy": (FP16, FP32, INT64, UINT64),
    "vf.leaky_relu": (FP16, FP32),
}


def _sources(op: str, operands: Sequence[object]) -> list[Register]:
    return [vector_register(f"an operand of {op}", operand) for operand in operands]


def _apply(
    op: str, definition: Lanewise, operands: Sequence[object], mask: object, mode: Mode, scalar: object = None
) -> Register:
    recording, sources = recorder(op), _sources(op, operands)
    if op not in _CAN_MERGE:
        refuse_merging(op, mode)
    result, active = typed_destination(sources[0].dtype), mask_register(f"the mask of {op}", mask)
    if definition in _ACCUMULATING:
        sources.insert(0, result)
    lanewise(recording, op, definition, result, sources, active, scalar, merges(op, mode))
    return result


def _apply_with_scalar(
    op: str, definition: Lanewise, src: object, scalar: object, mask: object, mode: Mode
) -> Register:
    if scalar is None or isinstance(scalar, Register):
        raise Fault(f"the second operand of {op} must be a scalar, but is {scalar!r}")
    result = _apply(op, definition, [src], mask, mode, scalar)
    check_scalar(op, scalar, _SCALARS.get(op, _ANY_SCALAR), result.dtype)
    return result


def _define_unary(name: str, definition: Lanewise) -> None:
    @operation(definition.instruction, definition.dtypes, name)
    def unary(src: Register, mask: Register, mode: Mode = None) -> Register:
        return _apply(f"vf.{name}", definition, [src], mask, mode)


def _define_binary(name: str, definition: Lanewise, **other_names: str) -> None:
    @operation(definition.instruction, definition.dtypes, name, **other_names)
    def binary(src0: Register, src1: Register, mask: Register, mode: Mode = None) -> Register:
        return _apply(f"vf.{name}", definition, [src0, src1], mask, mode)


def _define_with_scalar(name: str, definition: Lanewise, **other_names: str) -> None:
    @operation(definition.with_scalar, definition.dtypes, name, **other_names)
    def with_scalar(src: Register, scalar: int | float, mask: Register, mode: Mode = None) -> Register:
        return _apply_with_scalar(f"vf.{name}", definition, src, scalar, mask, mode)


def _define_transcendental(name: str, definition: Lanewise) -> None:
    @operation(definition.instruction, definition.dtypes, name)
    def transcendental(src: Register, mask: Register, mode: Mode = None, precision: str | None = None) -> Register:
        if precision is not None:
            raise Fault(f"precision={precision!r} of vf.{name} is not modelled: upstream defines no value for it")
        return _apply(f"vf.{name}", definition, [src], mask, mode)


def _define_logarithm(base: int) -> None:
    @operation("vln, vmuls", arithmetic.LOG.dtypes, f"log{base}")
    def logarithm(src: Register, mask: Register, mode: Mode = None) -> Register:
        """The natural logarithm, rounded, times a constant."""
        op = f"vf.log{base}"
        result = _apply(op, arithmetic.LOG, [src], mask, mode)
        lanewise(recorder(op), op, arithmetic.MUL_BY_SCALAR, result, [result], mask, 1 / math.log(base))
        return result


def _define_shift(name: str, definition: Lanewise) -> None:
    @operation(f"{definition.instruction}, {definition.with_scalar}", definition.dtypes, name)
    def shifted(src: Register, shift: Register | int, mask: Register, mode: Mode = None) -> Register:
        """By a scalar, or lane by lane. A count of the type's width or more shifts everything out."""
        op = f"vf.{name}"
        dtype = vector_register(f"the source of {op}", src).dtype
        if not isinstance(shift, Register):
            return _apply(op, definition, [src], mask, mode, min(integer(f"the shift of {op}", shift, 0), dtype.bits))
        if shift.dtype in definition.dtypes and shift.dtype.bits == dtype.bits:
            if shift.dtype not in arithmetic.SIGNED:
                fix = f"read them as signed, with vf.bit_cast(shift, dtype=pl.DT_INT{dtype.bits})"
                refused(f"unsigned counts in the register that {op} shifts by", fix)
            shift = reinterpreted(shift, dtype)
        return _apply(op, definition, [src, shift], mask, mode)


def _logic(op: str, definition: Lanewise, operands: Sequence[Register], mask: object, mode: Mode) -> Register:
    if not is_mask(operands[0]):
        return _apply(op, definition, operands, mask, mode)
    refuse_merging(op, mode)
    sources = [mask_register(f"an operand of {op} on masks", operand) for operand in operands]
    result, active = destination(sources[0].dtype, is_mask=True), mask_register(f"the mask of {op}", mask)
    if definition is arithmetic.NOT and (
        sources[0].dtype not in definition.dtypes or result.dtype is not sources[0].dtype
    ):
        fix = f"make the mask for pl.DT_UINT{8 * sources[0].dtype.size}, and assign the result to a new name"
        refused(f"{op} from a mask that was made for {sources[0].dtype} to one for {result.dtype}", fix)
    masks.logic(recorder(op), _on_masks(definition), result, sources, active)
    return result


def _on_masks(definition: Lanewise) -> str:
    return "p" + definition.instruction.removeprefix("v")


def _define_logic(name: str, definition: Lanewise) -> None:
    @operation(f"{definition.instruction}, {_on_masks(definition)}", definition.dtypes, name)
    def logic(src0: Register, src1: Register, mask: Register, mode: Mode = None) -> Register:
        """Of two registers, or of two masks."""
        return _logic(f"vf.{name}", definition, [src0, src1], mask, mode)


_define_unary("neg", arithmetic.NEG)
_define_unary("abs", arithmetic.ABS)
_define_unary("relu", arithmetic.RELU)
_define_transcendental("exp", arithmetic.EXP)
_define_transcendental("ln", arithmetic.LOG)
_define_transcendental("log", arithmetic.LOG)
_define_logarithm(2)
_define_logarithm(10)
_define_binary("add", arithmetic.ADD)
_define_binary("sub", arithmetic.SUB)
_define_binary("mul", arithmetic.MUL)
_define_binary("div", arithmetic.DIV)
_define_binary("max", arithmetic.MAX)
_define_binary("min", arithmetic.MIN)
_define_binary("abs_sub", arithmetic.ABS_SUB)
_define_binary("prelu", arithmetic.PRELU, src="src0", slope="src1")
_define_binary("mul_add_dst", arithmetic.MUL_ADD_DST)
_define_binary("mul_dst_add", arithmetic.MUL_DST_ADD)
_define_with_scalar("adds", arithmetic.ADD)
_define_with_scalar("subs", arithmetic.SUB)
_define_with_scalar("muls", arithmetic.MUL_BY_SCALAR, src0="src", scaler="scalar")
_define_with_scalar("maxs", arithmetic.MAX)
_define_with_scalar("mins", arithmetic.MIN)
_define_with_scalar("leaky_relu", arithmetic.PRELU, alpha="scalar")
_define_with_scalar("axpy", arithmetic.AXPY)
_define_shift("shift_left", arithmetic.SHIFT_LEFT)
_define_shift("shift_right", arithmetic.SHIFT_RIGHT)
_define_logic("and_", arithmetic.AND)
_define_logic("or_", arithmetic.OR)
_define_logic("xor", arithmetic.XOR)


@operation("vnot, pnot", arithmetic.NOT.dtypes)
def not_(src: Register, mask: Register, mode: Mode = None) -> Register:
    """Of a register, or of a mask."""
    return _logic("vf.not_", arithmetic.NOT, [src], mask, mode)


@operation("vsqrt", arithmetic.SQRT.dtypes)
def sqrt(src: Register, mask: Register, mode: Mode = None, precision: bool | None = None) -> Register:
    """With `precision`, an fp32 root keeps denormals, and is timed as an assumed sequence of 12 instructions."""
    if precision is None or not expect("the precision of vf.sqrt", precision, bool):
        return _apply("vf.sqrt", arithmetic.SQRT, [src], mask, mode)
    op = "vf.sqrt with precision=True"
    refuse_merging(op, mode)
    (source,) = _sources(op, [src])
    result = typed_destination(source.dtype)
    refined_root(recorder(op), op, result, source, mask_register(f"the mask of {op}", mask))
    return result


@operation("vmull", WORDS)
def mull(src0: Register, src1: Register, mask: Register, mode: Mode = None) -> tuple[Register, Register]:
    """The low and the high half of the product."""
    op = "vf.mull"
    recording, sources = recorder(op), _sources(op, [src0, src1])
    refuse_merging(op, mode)
    require_two_names(op)
    low, high = (typed_destination(sources[0].dtype, index) for index in (0, 1))
    multiply_long(recording, op, low, high, sources, mask_register(f"the mask of {op}", mask))
    return low, high


@operation("vaddcs", WORDS, carry_src="carry_in")
def addc(
    src0: Register, src1: Register, carry_in: Register, mask: Register, mode: Mode = None
) -> tuple[Register, Register]:
    """The carry and the sum of src0 + src1 + carry_in."""
    return _with_carry("vf.addc", [src0, src1], carry_in, mask, mode, subtract=False)


@operation("vsubcs", WORDS, borrow_src="borrow_in")
def subc(
    src0: Register, src1: Register, borrow_in: Register, mask: Register, mode: Mode = None
) -> tuple[Register, Register]:
    """The carry and the sum of src0 + ~src1 + borrow_in. In both masks, a set bit means that nothing is borrowed."""
    return _with_carry("vf.subc", [src0, src1], borrow_in, mask, mode, subtract=True)


def _with_carry(
    op: str, operands: Sequence[object], carry_in: object, mask: object, mode: Mode, subtract: bool
) -> tuple[Register, Register]:
    recording, sources, carry = recorder(op), _sources(op, operands), target()
    refuse_merging(op, mode)
    if not is_mask(carry):
        raise Fault(f"the first result of {op} must go to a name that is already a mask: make it with vf.create_mask")
    results = carry, typed_destination(sources[0].dtype, 1)
    sources += [mask_register(f"the carry into {op}", carry_in), mask_register(f"the mask of {op}", mask)]
    add_with_carry(recording, op, results, sources, subtract)
    return results
