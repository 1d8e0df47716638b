"""Matrix multiplication."""

from functools import partial

import numpy as np

from hwmodel.base.dtypes import BF16, FP4E1M2, FP4E2M1, FP8E4M3FN, FP8E5M2, FP8E8M0, FP16, FP32, HF8, INT8, INT32, DType
from hwmodel.base.findings import Fault
from hwmodel.isa.instruction import CubeWork, Flow, Instruction, Pipe, check_dtype
from hwmodel.isa.memory import Region
from hwmodel.isa.products import rounded_product

_FP8, _FP4 = (FP8E4M3FN, FP8E5M2), (FP4E2M1, FP4E1M2)
# What the right operand may be, for each type of the left one.
PARTNERS: dict[DType, tuple[DType, ...]] = {
    **{dtype: (dtype,) for dtype in (FP16, BF16, FP32, INT8, HF8)},
    **dict.fromkeys(_FP8, _FP8),
}
MX_PARTNERS: dict[DType, tuple[DType, ...]] = {dtype: family for family in (_FP8, _FP4) for dtype in family}
MX_GROUP = 32  # elements along k that share a scale
MAX_EXTENT = 4095
_DIGITS = {FP32: 24, FP16: 11, BF16: 8}  # significant bits
_NARROW_DIGITS = 4  # the most that a type of a byte or less has


def mmad(
    op: str,
    result: Region,
    left: Region,
    right: Region,
    start: Region | None,
    scales: tuple[Region, Region] | None = None,
) -> Instruction:
    """result = start + left @ right, where `start` is a bias row, an accumulator or nothing.

    `scales` are the MX scales of left and of right.
    """
    partners, accumulator = MX_PARTNERS if scales else PARTNERS, INT32 if left.dtype is INT8 else FP32
    if right.dtype not in partners.get(left.dtype, ()) or result.dtype is not accumulator:
        check_dtype(f"the left operand of {op}", left.dtype, partners)
        check_dtype(f"the right operand of {op} on {left.dtype}", right.dtype, partners[left.dtype])
        check_dtype(f"the result of {op} on {left.dtype}", result.dtype, [accumulator])
    if start and start.dtype is not accumulator:
        check_dtype(f"the bias or accumulator of {op}", start.dtype, [accumulator])
    (m, k), n = left.shape, right.shape[1]
    if max(m, n, k) > MAX_EXTENT:
        raise Fault(f"{op} has m, n, k = {m}, {n}, {k}, but each must be at most {MAX_EXTENT}")
    work, starts = CubeWork(m, n, k, left.dtype), (start,) if start else ()
    if scales:
        for scale in scales:
            check_dtype(f"a scale of {op}", scale.dtype, [FP8E8M0])
        return Instruction(op, Pipe.CUBE, work, Flow.MIXES, _scaled_product, (left, right, *scales, *starts), (result,))
    compute = _integer_product if accumulator is INT32 else partial(_float_product, left.dtype)
    return Instruction(op, Pipe.CUBE, work, Flow.CONTRACTS, compute, (left, right, *starts), (result,))


def _float_product(dtype: DType, left: np.ndarray, right: np.ndarray, start: np.ndarray | None = None) -> np.ndarray:
    return rounded_product(left, right, start, _DIGITS.get(dtype, _NARROW_DIGITS))


def _integer_product(left: np.ndarray, right: np.ndarray, start: np.ndarray | int = 0) -> np.ndarray:
    # Doubles hold these sums exactly, and unlike integers they go through BLAS.
    return np.clip(left.astype(np.float64) @ right.astype(np.float64) + start, INT32.lowest, INT32.highest)


def _scaled_product(
    left: np.ndarray,
    right: np.ndarray,
    left_scales: np.ndarray,
    right_scales: np.ndarray,
    start: np.ndarray | None = None,
) -> np.ndarray:
    # In fp32, a huge scale would overflow before its partner's tiny one could make up for it.
    k = len(right)
    left = left * left_scales.astype(np.float64).repeat(MX_GROUP, 1)[:, :k]
    right = right * right_scales.astype(np.float64).repeat(MX_GROUP, 0)[:k]
    return rounded_product(left, right, start, _NARROW_DIGITS)
