"""Operations that change a register's type, or round."""

from enum import Enum

from hwmodel.base.dtypes import BF16, FP16, FP32, INT4, INT8, INT16, INT32, INT64, UINT8, UINT32, DType, Rounding
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.vf.cursors import has_no_effect
from hwmodel.frontends.pypto.operations.vf.register_operation import operation
from hwmodel.frontends.pypto.operations.vf.vendor_limits import check_scalar, differs, refused
from hwmodel.frontends.pypto.running.context import expect
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.registers import (
    Mode,
    converted_destination,
    declared_destination,
    mask_register,
    option,
    recorder,
    recording,
    refuse_merging,
    same_width,
    typed_destination,
    vector_register,
)
from hwmodel.isa.arithmetic import BYTE_FLOATS, FLOATS
from hwmodel.isa.vector import conversions, lanewise
from hwmodel.isa.vector.recorder import Register

_WHOLE_ROUNDINGS = (Rounding.TRUNC, Rounding.RINT, Rounding.FLOOR, Rounding.CEIL)
# Where the vendor's back end falls short of its manual's tables.
_PLACES = {(FP32, INT64): 1, (INT64, FP32): 1, (INT8, INT32): 2, (UINT8, UINT32): 2, (INT16, INT4): 2}
_NEVER_SATURATED = {(BF16, FP16), (BF16, INT32), (FP32, INT64)}


@PL.export
class CastLayout(Enum):
    """The place of a narrow value in its wide lane."""

    ZERO = 0
    ONE = 1
    TWO = 2
    THREE = 3


@PL.export
class VFRoundMode(Enum):
    CAST_RINT = Rounding.RINT
    CAST_ROUND = Rounding.ROUND
    CAST_FLOOR = Rounding.FLOOR
    CAST_CEIL = Rounding.CEIL
    CAST_TRUNC = Rounding.TRUNC
    CAST_ODD = Rounding.ODD
    CAST_HYBRID = Rounding.HYBRID


@PL.export
class SaturateMode(Enum):
    OFF = False
    ON = True


def _place(layout: object) -> int:
    return option("layout", layout, CastLayout.ZERO).value


@operation("vcvt", conversions.TARGETS)
def astype(
    src: Register,
    mask: Register,
    dtype: DType | None = None,
    layout: CastLayout | None = None,
    round_mode: VFRoundMode | None = None,
    saturate: SaturateMode | None = None,
    mode: Mode = None,
) -> Register:
    """By default it rounds to even (to HF8, away from zero), and saturates only from fp32 to an 8-bit float."""
    op = "vf.astype"
    refuse_merging(op, mode)
    source, result = vector_register(f"the source of {op}", src), converted_destination(op, dtype)
    rounding = None if round_mode is None else expect("round_mode", round_mode, VFRoundMode).value
    clamp = None if saturate is None else expect("saturate", saturate, SaturateMode).value
    cast = conversions.checked_cast(op, source.dtype, result.dtype, _place(layout), rounding, clamp)
    code = recorder(op)
    conversions.cast_register(code, cast, result, source, mask_register(f"the mask of {op}", mask))
    if clamp is not None and cast.under(code.saturation).saturate != clamp:
        has_no_effect("saturate", "while CTRL chooses for all casts: clear bit 60 with pl.set_ctrl_spr(60, 60, 0)")
    _check_portable(cast, clamp)
    return result


def _check_portable(cast: conversions.Cast, saturate: bool | None) -> None:
    pair = source, target = cast.source, cast.target
    if cast.place and cast.place >= _PLACES.get(pair, len(CastLayout)):
        refused(f"the layout {CastLayout(cast.place).name} of vf.astype from {source} to {target}")
    if saturate and pair in _NEVER_SATURATED:
        differs(f"drops saturate=ON from {source} to {target}", "clamp the source with vf.mins and vf.maxs")
    if saturate is False and source is FP32 and target in BYTE_FLOATS:
        refused(f"saturate=OFF from {source} to {target}", "pass saturate=pl.SaturateMode.ON")


@operation("vmulscvt", [FP32])
def muls_cast(
    src: Register, scalar: float, mask: Register, dtype: DType | None = None, layout: CastLayout | None = None
) -> Register:
    """The product in fp16, with ties rounded away from zero."""
    op = "vf.muls_cast"
    source, active = vector_register(f"the source of {op}", src), mask_register(f"the mask of {op}", mask)
    result = converted_destination(op, dtype)
    conversions.multiply_and_cast(recorder(op), op, result, source, scalar, active, _place(layout))
    check_scalar(op, scalar, [FP32], FP32)
    return result


@operation("vexpdif", (FP16, FP32), src0="src", src1="max_val")
def exp_sub(
    src: Register,
    max_val: Register,
    mask: Register,
    layout: CastLayout | None = None,
    dtype: DType | None = None,
    mode: Mode = None,
) -> Register:
    """exp(src - max_val) in fp32. `layout` picks the even or the odd elements of fp16 operands."""
    op = "vf.exp_sub"
    refuse_merging(op, mode)
    first, second = (vector_register(f"an operand of {op}", operand) for operand in (src, max_val))
    result, active = declared_destination(dtype, first.dtype), mask_register(f"the mask of {op}", mask)
    conversions.exp_of_difference(recorder(op), op, result, first, second, active, _place(layout))
    return result


@operation("vtrc", FLOATS)
def truncate(src: Register, mask: Register, mode: Mode = None, round_mode: VFRoundMode | None = None) -> Register:
    """To a whole number of the same type: towards zero, unless `round_mode` says otherwise."""
    op = "vf.truncate"
    refuse_merging(op, mode)
    rounding = option("round_mode", round_mode, VFRoundMode.CAST_TRUNC).value
    if rounding not in _WHOLE_ROUNDINGS:
        raise Fault(f"{op} cannot round by {rounding}: it takes only {', '.join(_WHOLE_ROUNDINGS)}")
    source, active = vector_register(f"the source of {op}", src), mask_register(f"the mask of {op}", mask)
    result = typed_destination(source.dtype)
    conversions.round_to_whole(recorder(op), op, result, source, active, rounding)
    return result


@operation("vmov")
def bit_cast(src: Register, dtype: DType | None = None) -> Register:
    """The same bits as another type of that width. As an operand it costs nothing; assigned, it is a copy."""
    op = "vf.bit_cast"
    result = converted_destination(op, dtype)
    source = lanewise.reinterpreted(same_width(f"the source of {op}", src, result.dtype), result.dtype)
    if not recording(op).targets:
        return source
    lanewise.move(recorder(op), result, source, None)
    return result
