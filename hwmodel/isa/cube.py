"""Matrix multiplication."""

import numpy as np

from hwmodel.dtypes import BF16, FP16, FP32, INT8, INT32
from hwmodel.findings import Fault
from hwmodel.isa.instruction import CubeWork, Flow, Instruction, Pipe, check_dtype
from hwmodel.isa.memory import Region

ACCUMULATORS = {FP16: FP32, BF16: FP32, FP32: FP32, INT8: INT32}
MAX_EXTENT = 4095


def mmad(op: str, result: Region, left: Region, right: Region, start: Region | None) -> Instruction:
    """result = start + left @ right, where `start` is a bias row, an accumulator or nothing."""
    check_dtype(f"the left operand of {op}", left.dtype, ACCUMULATORS)
    check_dtype(f"the right operand of {op}", right.dtype, [left.dtype])
    check_dtype(f"the result of {op} on {left.dtype}", result.dtype, [ACCUMULATORS[left.dtype]])
    if start:
        check_dtype(f"the bias or accumulator of {op}", start.dtype, [result.dtype])
    (m, k), n = left.shape, right.shape[1]
    if max(m, n, k) > MAX_EXTENT:
        raise Fault(f"{op} has m, n, k = {m}, {n}, {k}, but each must be at most {MAX_EXTENT}")
    reads = (left, right, start) if start else (left, right)
    compute = _float_product if result.dtype.is_float else _integer_product
    return Instruction(op, Pipe.CUBE, CubeWork(m, n, k, left.dtype), Flow.CONTRACTS, compute, reads, (result,))


def _float_product(left: np.ndarray, right: np.ndarray, start: np.ndarray | None = None) -> np.ndarray:
    product = left @ right
    if start is not None:
        product += start
    return product


def _integer_product(left: np.ndarray, right: np.ndarray, start: np.ndarray | None = None) -> np.ndarray:
    # Doubles hold these sums exactly, and unlike integers they go through BLAS.
    product = _float_product(left.astype(np.float64), right.astype(np.float64), start)
    return np.clip(product, INT32.lowest, INT32.highest)
