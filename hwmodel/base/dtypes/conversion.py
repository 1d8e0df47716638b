"""Casts between any two element types, by the rules of the Ascend C manual's page on `Reg::Cast`."""

from functools import cache

import numpy as np

from hwmodel.base.dtypes.element import BF16, BOOL, FP8E4M3FN, FP8E5M2, FP16, FP32, HF8, DType, FloatType
from hwmodel.base.dtypes.floats import HIF8_FORMAT, look_up
from hwmodel.base.dtypes.rounding import HYBRID_RULE, Rounding, fit_integer, round_to_integer
from hwmodel.base.findings import Fault


def convert(
    codes: np.ndarray,
    source: DType,
    target: DType,
    rounding: Rounding = Rounding.RINT,
    saturate: bool = False,
    keep_nan: bool = False,
) -> np.ndarray:
    """The codes in `target` of `codes` in `source`, rounded once. The result may share their memory.

    With `saturate`, overflow and infinity clamp and NaN gives 0. Without it, an integer keeps its low bits and a float
    overflows as in IEEE 754. Some pairs have only one behaviour on the chip, whatever is asked:
    - always saturating: integer to float, signed to wider unsigned, and anything to fp4;
    - never saturating: float to a float of at least its range, so anything to fp32;
    - to E8M0: the sign is dropped, the magnitude clamps and NaN stays.

    With `keep_nan`, a saturating cast to E4M3 or E5M2 lets NaN pass.
    """
    codes, rounding = codes.view(source.code), Rounding(rounding)
    if saturate and keep_nan and target in (FP8E4M3FN, FP8E5M2):
        clamped, plain = (convert(codes, source, target, rounding, each) for each in (True, False))
        return np.where(np.isnan(source.decode(codes)), plain, clamped)
    if rounding is Rounding.HYBRID:
        return _convert_hybrid(codes, source, target, saturate)
    if source is target:
        return codes
    if source.is_float and target is FP32:
        return source.decode(codes).view(target.code)
    if source is FP32 and isinstance(target, FloatType):
        if target is BF16 and rounding is Rounding.RINT and not saturate:
            return target.encode(codes.view(np.float32))
        return target.format.round_fp32(codes, rounding, saturate)
    if source.size <= 2 and (source.is_float or target.is_float):
        return look_up(_table(source, target, rounding, saturate), codes)
    return _compute(codes, source, target, rounding, saturate)


@cache
def _table(source: DType, target: DType, rounding: Rounding, saturate: bool) -> np.ndarray:
    return _compute(np.arange(1 << source.bits, dtype=source.code), source, target, rounding, saturate)


@np.errstate(all="ignore")
def _compute(codes: np.ndarray, source: DType, target: DType, rounding: Rounding, saturate: bool) -> np.ndarray:
    values = source.decode(codes)
    if isinstance(target, FloatType):
        saturate = (saturate and source.highest > target.highest) or not source.is_float
        return target.format.round(values, rounding, saturate)
    if target is BOOL or source is BOOL:
        return target.encode(values != 0)
    if source.is_float:
        values = fit_integer(round_to_integer(values, rounding), target.lowest, target.highest, saturate)
    elif saturate or target.bits > source.bits:
        values = np.clip(values, max(source.lowest, target.lowest), min(source.highest, target.highest))
    return target.encode(values)


def _convert_hybrid(codes: np.ndarray, source: DType, target: DType, saturate: bool) -> np.ndarray:
    """The source's own lowest bits serve as the random threshold, so the result is repeatable."""
    if target is not HF8 or source not in (FP16, FP32):
        raise Fault(f"{HYBRID_RULE}, not from {source} to {target}")
    thresholds = (codes & 0x3FFF) / 2**14 if source is FP32 else (codes & 1) / 2 + 1 / 4
    return HIF8_FORMAT.round_hybrid(source.decode(codes), thresholds, saturate)
