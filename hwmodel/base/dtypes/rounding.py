"""The hardware's rounding modes, and rounding to whole numbers."""

from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from hwmodel.base.findings import Fault


class Rounding(StrEnum):
    RINT = "RINT"  # to nearest, ties to even
    ROUND = "ROUND"  # to nearest, ties away from zero
    FLOOR = "FLOOR"
    CEIL = "CEIL"
    TRUNC = "TRUNC"
    ODD = "ODD"  # to the odd neighbour, unless exact
    HYBRID = "HYBRID"  # ties away near 1, pseudo-random elsewhere; only for casts to HF8


_NUMPY_ROUNDINGS = {Rounding.RINT: np.rint, Rounding.FLOOR: np.floor, Rounding.CEIL: np.ceil, Rounding.TRUNC: np.trunc}
HYBRID_RULE = "rounding mode HYBRID applies only to casts from DT_FP16 or DT_FP32 to DT_HF8"


@np.errstate(all="ignore")
def round_to_integer(values: ArrayLike, rounding: Rounding) -> np.ndarray:
    """Whole numbers in the type of `values`. Infinities, NaN and the sign of zero pass through."""
    values, rounding = np.asarray(values), Rounding(rounding)
    if rounding is Rounding.HYBRID:
        raise Fault(HYBRID_RULE)
    if values.dtype.kind in "iub":
        return values
    if rounding in _NUMPY_ROUNDINGS:
        return np.asarray(_NUMPY_ROUNDINGS[rounding](values))
    whole = np.trunc(values)
    rest = np.abs(values - whole)
    away = rest >= 0.5 if rounding is Rounding.ROUND else (rest > 0) & (np.fmod(whole, 2) == 0)
    return np.asarray(whole + np.copysign(away.astype(values.dtype), values))


@np.errstate(all="ignore")
def fit_integer(whole: np.ndarray, lowest: int, highest: int, saturate: bool) -> np.ndarray:
    """Whole floats as 64-bit integers: clamped, or else with the right low bits. Infinities clamp and NaN gives 0."""
    whole = whole.astype(np.float64)
    if whole.size and lowest <= whole.min() and whole.max() < min(highest + 1, 2**63):
        return whole.astype(np.int64)
    magnitude = np.fmod(np.abs(np.where(np.isfinite(whole), whole, 0)), 2.0**64).astype(np.uint64)
    wrapped = np.where(whole < 0, np.negative(magnitude), magnitude)
    above, below = (float(highest), float(lowest)) if saturate else (np.inf, -np.inf)
    wrapped[whole >= above] = highest
    wrapped[whole <= below] = lowest % 2**64
    return wrapped
