"""Casts between registers. The wider type sets the lanes, and a narrow value has one of 2 or 4 places in its lane."""

from functools import cache
from typing import NamedTuple

import numpy as np

from hwmodel.base.dtypes import (
    BF16,
    FP4E1M2,
    FP4E2M1,
    FP8E4M3FN,
    FP8E5M2,
    FP8E8M0,
    FP16,
    FP32,
    HF8,
    INT4,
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
    pack,
    round_to_integer,
    unpack,
)
from hwmodel.base.findings import Fault
from hwmodel.isa.arithmetic import BYTE_FLOATS, EXP_SUB, FLOATS
from hwmodel.isa.control import Saturation
from hwmodel.isa.instruction import Flow, check_dtype
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Compute, Form, View, raw_lanes

# From the PyPTO manual's page on vf.astype.
TARGETS = {
    INT4: (INT16, FP16, BF16),
    INT8: (INT16, INT32, FP16),
    UINT8: (UINT16, UINT32, FP16),
    INT16: (INT4, UINT8, INT32, UINT32, FP16, FP32),
    UINT16: (UINT8, UINT32),
    INT32: (UINT8, INT16, UINT16, INT64, FP32),
    UINT32: (UINT8, INT16, UINT16),
    INT64: (INT32, FP32),
    FP4E1M2: (BF16,),
    FP4E2M1: (BF16,),
    FP8E4M3FN: (FP32,),
    FP8E5M2: (FP32,),
    FP8E8M0: (BF16,),
    HF8: (FP16, FP32),
    FP16: (INT4, INT8, UINT8, INT16, INT32, HF8, BF16, FP32),
    BF16: (INT32, FP4E1M2, FP4E2M1, FP8E8M0, FP16, FP32),
    FP32: (INT16, INT32, INT64, FP8E4M3FN, FP8E5M2, HF8, FP16, BF16),
}
_ORDINARY_ROUNDINGS = (Rounding.RINT, Rounding.ROUND, Rounding.FLOOR, Rounding.CEIL, Rounding.TRUNC)
_EXP_SUB = Compute(EXP_SUB.function, Flow.LANEWISE, (View(FP32),) * 2, (View(FP32),), mask_width=FP32.size)


class Cast(NamedTuple):
    source: DType
    target: DType
    place: int = 0
    rounding: Rounding = Rounding.RINT
    saturate: bool = False
    keep_nan: bool = False

    @property
    def narrow_bytes(self) -> int:
        return min(self.source.size, self.target.size)

    @property
    def lane_bytes(self) -> int:
        """4-bit elements go in pairs, so that two 16-bit values make a lane."""
        return 4 if 4 in (self.source.bits, self.target.bits) else max(self.source.size, self.target.size)

    def under(self, saturation: Saturation) -> "Cast":
        """CTRL overrules the instruction's own choice."""
        asked = saturation.floats if self.target.is_float else saturation.casts
        if not can_choose_saturation(self.source, self.target):
            return self
        return self._replace(saturate=self.saturate if asked is None else asked, keep_nan=saturation.keeps_nan)


@cache
def checked_cast(
    op: str, source: DType, target: DType, place: int, rounding: Rounding | None = None, saturate: bool | None = None
) -> Cast:
    """A cast that the chip has, with its defaults in place of None."""
    check_dtype(f"the source of {op}", source, TARGETS)
    check_dtype(f"the result of {op} from {source}", target, TARGETS[source])
    cast, what = Cast(source, target, place), f"{op} from {source} to {target}"
    if place >= (places := cast.lane_bytes // cast.narrow_bytes):
        raise Fault(f"{what} has no layout {place}: a lane has {places} place{'s' * (places > 1)} for the narrow value")
    roundings = possible_roundings(source, target)
    if rounding is not None and rounding not in roundings:
        raise Fault(f"{what} cannot round by {rounding}: it takes only {', '.join(roundings)}")
    if saturate and not can_choose_saturation(source, target):
        raise Fault(f"{what} has no choice of saturation, so it cannot be turned on")
    if saturate is None:
        saturate = source is FP32 and target in BYTE_FLOATS
    # Assumed: E8M0 has no rounding mode because it takes the exponent as it stands.
    return cast._replace(rounding=Rounding.TRUNC if target is FP8E8M0 else rounding or roundings[0], saturate=saturate)


def possible_roundings(source: DType, target: DType) -> tuple[Rounding, ...]:
    """The default comes first. A cast that never rounds takes the default alone."""
    if target is HF8:
        return Rounding.ROUND, Rounding.HYBRID
    if (source, target) == (FP32, FP16):
        return *_ORDINARY_ROUNDINGS, Rounding.ODD
    rounds = source.bits >= target.bits if target.is_float else source.is_float
    return _ORDINARY_ROUNDINGS if rounds and target not in BYTE_FLOATS else (Rounding.RINT,)


def can_choose_saturation(source: DType, target: DType) -> bool:
    if target.is_float:
        return source.is_float and source.highest > target.highest and target.bits > 4
    return source.is_float or source.highest > target.highest or source.lowest < target.lowest


def cast_register(recorder: Recorder, cast: Cast, result: Register, source: Register, mask: Register) -> None:
    """The mask goes by the source's elements. Places that get no value become zero."""
    result.value = converted(recorder, cast.under(recorder.saturation), source.value, _lane_mask(recorder, cast, mask))
    recorder.emit("vcvt", f"{cast.source.short}>{cast.target.short}", [result], [source, mask])


def multiply_and_cast(
    recorder: Recorder, op: str, result: Register, source: Register, scalar: object, mask: Register, place: int
) -> None:
    check_dtype(f"the source of {op}", source.dtype, [FP32])
    check_dtype(f"the result of {op}", result.dtype, [FP16])
    cast = checked_cast(op, FP32, FP16, place, Rounding.ROUND).under(recorder.saturation)
    step = Compute(np.multiply, Flow.LANEWISE, (View(FP32), View(FP32, Form.SCALAR)), (View(FP32),))
    (product,) = recorder.compute(step, source.value, recorder.scalar(scalar, FP32))
    result.value = converted(recorder, cast, product, mask.value)
    recorder.emit("vmulscvt", "f32>f16", [result], [source, mask])


def exp_of_difference(
    recorder: Recorder, op: str, result: Register, first: Register, second: Register, mask: Register, place: int
) -> None:
    """In fp32. Of fp16 operands, it takes the even or the odd elements."""
    dtype = first.dtype
    check_dtype(f"the first operand of {op}", dtype, (FP16, FP32))
    check_dtype(f"the second operand of {op} on {dtype}", second.dtype, [dtype])
    check_dtype(f"the result of {op}, whose type dtype= sets,", result.dtype, [FP32])
    if place > 1:
        raise Fault(f"{op} has no layout {place}: it takes the even or the odd elements")
    inputs = [first.value, second.value, mask.value]
    if dtype is FP16:
        cast = Cast(FP16, FP32, place)
        inputs = [*(converted(recorder, cast, value) for value in inputs[:2]), _lane_mask(recorder, cast, mask)]
    (result.value,) = recorder.compute(_EXP_SUB, *inputs)
    recorder.emit(EXP_SUB.instruction, dtype.short, [result], [first, second, mask])


def round_to_whole(
    recorder: Recorder, op: str, result: Register, source: Register, mask: Register, rounding: Rounding
) -> None:
    dtype = source.dtype
    check_dtype(f"the source of {op}", dtype, FLOATS)
    step = Compute(round_to_integer, Flow.LANEWISE, (View(dtype),), (View(dtype),), (rounding,), dtype.size)
    (result.value,) = recorder.compute(step, source.value, mask.value)
    recorder.emit("vtrc", dtype.short, [result], [source, mask])


def converted(recorder: Recorder, cast: Cast, value: int, mask: int | None = None) -> int:
    if cast.source.bits < cast.target.bits:
        value = _picked(recorder, cast, value)
    step = _conversion(cast)
    return (recorder.compute(step.unmasked, value) if mask is None else recorder.compute(step, value, mask))[0]


@cache
def _conversion(cast: Cast) -> Compute:
    lanes = (raw_lanes(cast.lane_bytes),)
    return Compute(_convert_lanes, Flow.LANEWISE, lanes, lanes, (cast,), cast.lane_bytes)


def _lane_mask(recorder: Recorder, cast: Cast, mask: Register) -> int:
    return _picked(recorder, cast, mask.value) if cast.place and cast.source.bits < cast.target.bits else mask.value


def _picked(recorder: Recorder, cast: Cast, value: int) -> int:
    """A step of its own, so that undefined data in a lane's other places is seen to be dropped."""
    lanes = (raw_lanes(cast.lane_bytes),)
    return recorder.compute(Compute(_pick, Flow.MOVES, lanes, lanes, (cast.place, 8 * cast.narrow_bytes)), value)[0]


def _pick(lanes: np.ndarray, place: int, bits: int) -> np.ndarray:
    return (lanes >> place * bits if place else lanes) & (1 << bits) - 1


def _convert_lanes(lanes: np.ndarray, cast: Cast) -> np.ndarray:
    source, target, place = cast.source, cast.target, cast.place
    how = cast.rounding, cast.saturate, cast.keep_nan
    if source.bits < target.bits:
        codes = lanes.astype(source.code)
        return convert(unpack(codes) if source.bits == 4 else codes, source, target, *how).view(lanes.dtype)
    codes = convert(lanes, source, target, *how)
    placed = (pack(codes) if target.bits == 4 else codes).astype(lanes.dtype, copy=False)
    return placed << 8 * target.size * place if place else placed
