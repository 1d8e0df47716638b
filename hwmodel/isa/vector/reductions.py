"""Reductions over a register's active lanes. The result is in lane 0, and the lanes not named are zero."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hwmodel.dtypes import FP16, FP32, INT16, INT32, UINT16, UINT32, DType
from hwmodel.isa.instruction import Flow, check_dtype
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Compute, Form, View, widen

DTYPES = (INT16, UINT16, FP16, INT32, UINT32, FP32)


class Reduction(NamedTuple):
    function: Callable[[np.ndarray, np.ndarray, DType], np.ndarray]
    instruction: str


def reduce(
    recorder: Recorder, op: str, reduction: Reduction, result: Register, source: Register, mask: Register
) -> None:
    dtype = source.dtype
    check_dtype(f"the source of {op}", dtype, DTYPES)
    step = Compute(
        reduction.function, Flow.REDUCES, (View(dtype), View(dtype, Form.MASK)), (View(dtype, Form.CODES),), (dtype,)
    )
    (result.value,) = recorder.compute(step, source.value, mask.value)
    recorder.emit(reduction.instruction, dtype.short, [result], [source, mask])


def _sum(values: np.ndarray, active: np.ndarray, dtype: DType) -> np.ndarray:
    """A binary tree over adjacent lanes, rounded at every level."""
    partial = np.where(active, values, 0)
    while partial.shape[1] > 1:
        partial = dtype.decode(dtype.encode(partial[:, ::2] + partial[:, 1::2]))
    return widen(dtype.encode(partial), values.shape[1])


def _extreme(values: np.ndarray, active: np.ndarray, dtype: DType, largest: bool) -> np.ndarray:
    """Lane 1 gets the index of the first extreme, or of the first NaN."""
    worst = (-np.inf if largest else np.inf) if dtype.is_float else (dtype.lowest if largest else dtype.highest)
    candidates = np.where(active, values, np.array(worst, values.dtype))
    best = candidates.max(1, keepdims=True) if largest else candidates.min(1, keepdims=True)
    index = (active & ((candidates == best) | (candidates != candidates))).argmax(1, keepdims=True)
    return widen(np.hstack([dtype.encode(best), index.astype(dtype.code)]), values.shape[1])


SUM = Reduction(_sum, "vcadd")
MAX = Reduction(lambda values, active, dtype: _extreme(values, active, dtype, largest=True), "vcmax")
MIN = Reduction(lambda values, active, dtype: _extreme(values, active, dtype, largest=False), "vcmin")
