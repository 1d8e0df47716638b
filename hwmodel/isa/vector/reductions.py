"""Reductions over a register's active lanes. The results are in the lowest lanes, and the rest are zero."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hwmodel.base.dtypes import FP16, FP32, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, DType
from hwmodel.isa.control import not_modelled, saturated
from hwmodel.isa.instruction import Flow, check_dtype
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.vector.masks import BITS, lane_count
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Compute, Form, View, widen

BLOCK_DTYPES = (INT16, UINT16, FP16, INT32, UINT32, FP32)
DTYPES = (*BLOCK_DTYPES, INT64, UINT64)
PAIR_DTYPES = (FP16, FP32)
COUNT_DTYPES = (INT8, UINT8, INT16, UINT16, INT32, UINT32)
_WIDER_SUMS = {INT16: INT32, UINT16: UINT32}
_SATURATE_FP16 = Compute(saturated, Flow.LANEWISE, (View(FP16),), (View(FP16),), (FP16,))


class Reduction(NamedTuple):
    function: Callable[[np.ndarray, np.ndarray, DType, int], np.ndarray]  # of values, mask, result type, group size
    instruction: str
    by_block: str


def reduce(
    recorder: Recorder,
    op: str,
    reduction: Reduction,
    result: Register,
    source: Register,
    mask: Register,
    by_block: bool = False,
) -> None:
    """Of the whole register, or of each 32 B block."""
    dtype = source.dtype
    check_dtype(f"the source of {op}{' by data block' * by_block}", dtype, BLOCK_DTYPES if by_block else DTYPES)
    wider = [_WIDER_SUMS[dtype]] if reduction is SUM and dtype in _WIDER_SUMS else []
    check_dtype(f"the result of {op} on {dtype}", result.dtype, [dtype, *wider])
    if reduction is SUM and not dtype.is_float and recorder.saturation.covers(dtype):
        raise not_modelled(op, dtype)
    group = BLOCK_BYTES // dtype.size if by_block else lane_count(dtype)
    _reduce_groups(recorder, reduction, result, source, mask, group)
    recorder.emit(reduction.by_block if by_block else reduction.instruction, dtype.short, [result], [source, mask])


def sum_pairs(recorder: Recorder, op: str, result: Register, source: Register, mask: Register) -> None:
    check_dtype(f"the source of {op}", source.dtype, PAIR_DTYPES)
    _reduce_groups(recorder, SUM, result, source, mask, 2)
    recorder.emit("vcpadd", source.dtype.short, [result], [source, mask])


def _reduce_groups(
    recorder: Recorder, reduction: Reduction, result: Register, source: Register, mask: Register, group: int
) -> None:
    takes, gives = (View(source.dtype), View(source.dtype, Form.MASK)), (View(result.dtype, Form.CODES),)
    step = Compute(reduction.function, Flow.REDUCES, takes, gives, (result.dtype, group))
    (result.value,) = recorder.compute(step, source.value, mask.value)
    if result.dtype is FP16 and recorder.saturation.covers(FP16):  # an index beside an extreme is a denormal, and stays
        (result.value,) = recorder.compute(_SATURATE_FP16, result.value)


def _where(active: np.ndarray, values: np.ndarray, otherwise: float) -> np.ndarray:
    if len(active) <= len(values) and np.count_nonzero(active) == active.size:
        return values
    return np.where(active, values, np.array(otherwise, values.dtype))


def _sum(values: np.ndarray, active: np.ndarray, dtype: DType, group: int) -> np.ndarray:
    """A binary tree over adjacent lanes. Partial sums of fp16 are kept in fp32."""
    partial = _where(active, values, 0).astype(dtype.arithmetic, copy=False)
    for _ in range(group.bit_length() - 1):
        partial = partial[:, ::2] + partial[:, 1::2]
    return widen(dtype.encode(partial), lane_count(dtype))


def _extreme(values: np.ndarray, active: np.ndarray, dtype: DType, group: int, largest: bool) -> np.ndarray:
    """Over a whole register, lane 1 gets the index of the first extreme, or of the first NaN."""
    worst = (-np.inf if largest else np.inf) if dtype.is_float else (dtype.lowest if largest else dtype.highest)
    candidates = _where(active, values, worst)
    groups = candidates.reshape(len(candidates), -1, group)
    best = groups.max(2) if largest else groups.min(2)
    if dtype.is_float and not best.all():  # +0 is above -0
        negative = np.signbit(groups).all(2) if largest else np.signbit(groups).any(2)
        best = np.where(best == 0, np.where(negative, np.float32(-0.0), np.float32(0)), best)
    codes = widen(dtype.encode(best), lane_count(dtype))
    if group == lane_count(dtype):
        codes[:, 1] = (active & ((candidates == best) | (candidates != candidates))).argmax(1)
    return codes


SUM = Reduction(_sum, "vcadd", "vcgadd")
MAX = Reduction(lambda values, active, dtype, group: _extreme(values, active, dtype, group, True), "vcmax", "vcgmax")
MIN = Reduction(lambda values, active, dtype, group: _extreme(values, active, dtype, group, False), "vcmin", "vcgmin")


def count_earlier(recorder: Recorder, op: str, result: Register, mask: Register) -> None:
    """Each lane gets the number of active lanes below it."""
    dtype = result.dtype
    check_dtype(f"the result of {op}", dtype, COUNT_DTYPES)
    step = Compute(_exclusive_count, Flow.MIXES, (View(dtype, Form.MASK),), (View(dtype),))
    (result.value,) = recorder.compute(step, mask.value)
    recorder.emit("vusqz", dtype.short, [result], [mask])


def _exclusive_count(active: np.ndarray) -> np.ndarray:
    return active.cumsum(1) - active


def histogram(
    recorder: Recorder, result: Register, source: Register, mask: Register, half: int, cumulative: bool
) -> None:
    """Add to `result` how many active bytes have each value of one half of 0..255, or at most that value."""
    bins = View(UINT16)
    step = Compute(_count_bytes, Flow.REDUCES, (View(UINT8), BITS), (bins,), (half, cumulative))
    (counts,) = recorder.compute(step, source.value, mask.value)
    (result.value,) = recorder.compute(Compute(np.add, Flow.LANEWISE, (bins, bins), (bins,)), result.value, counts)
    recorder.emit("chistv2" if cumulative else "dhistv2", UINT8.short, [result], [result, source, mask])


def _count_bytes(values: np.ndarray, active: np.ndarray, half: int, cumulative: bool) -> np.ndarray:
    values, active = np.broadcast_arrays(values, active)
    rows = len(values)
    counts = np.bincount((values + 256 * np.arange(rows)[:, None])[active], minlength=256 * rows).reshape(rows, 256)
    return (counts.cumsum(1) if cumulative else counts).reshape(rows, 2, -1)[:, half]
