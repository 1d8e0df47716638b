"""Matrix multiplication."""

from dataclasses import replace
from functools import partial

import numpy as np

from hwmodel.base.dtypes import BF16, FP4E1M2, FP4E2M1, FP8E4M3FN, FP8E5M2, FP8E8M0, FP16, FP32, HF8, INT8, INT32, DType
from hwmodel.base.findings import Fault
from hwmodel.base.layout import ceil_div
from hwmodel.isa.instruction import CubeWork, Flow, Instruction, Pipe, UnitFlag, check_dtype
from hwmodel.isa.matrices import Matrix, bursts, check_space
from hwmodel.isa.memory import Region, Space
from hwmodel.isa.products import FloatProduct, Product, rounded_product

_FP8, _FP4 = (FP8E4M3FN, FP8E5M2), (FP4E2M1, FP4E1M2)
# What the right operand may be, for each type of the left one.
PARTNERS: dict[DType, tuple[DType, ...]] = {
    **{dtype: (dtype,) for dtype in (FP16, BF16, FP32, INT8, HF8)},
    **dict.fromkeys(_FP8, _FP8),
}
MX_PARTNERS: dict[DType, tuple[DType, ...]] = {dtype: family for family in (_FP8, _FP4) for dtype in family}
MX_GROUP = 32  # elements along k that share a scale
MX_STEP = 2 * MX_GROUP  # what k is a multiple of, since scales come in pairs
MAX_EXTENT = 4095
_DIGITS = {FP32: 24, FP16: 11, BF16: 8}  # significant bits
_NARROW_DIGITS = 4  # the most that a type of a byte or less has
_HF32_DIGITS = 11


def mmad(
    op: str,
    result: Matrix,
    left: Matrix,
    right: Matrix,
    m: int,
    n: int,
    k: int,
    start: Matrix | None = None,
    scales: tuple[Matrix, Matrix] | None = None,
    unit_flag: UnitFlag | None = None,
    gemv: bool = False,
) -> Instruction:
    """result = start + left @ right, where `start` is a row in the BiasTable, an accumulator or nothing.

    L0 holds no pitch: m, n and k alone say where every element lies. `scales` are the MX scales of left and of right.
    With `gemv`, a left operand of one row lies as a plain vector, and so do its scales.
    """
    check_space(f"the result of {op}", result, Space.L0C)
    check_space(f"the left operand of {op}", left, Space.L0A)
    check_space(f"the right operand of {op}", right, Space.L0B)
    if 0 in (m, n, k):
        m = n = k = 0
    factors = _scales(op, left, right, scales, m, n, k, gemv) if scales else ()
    starts = (_start(op, start, m, n),) if start else ()
    reads = (_rows(op, left, m, k, gemv), right.packed(op, (k, n)), *factors, *starts)
    writes = (result.region((m, n), span=(m, n)),)
    partners, accumulator = MX_PARTNERS if scales else PARTNERS, INT32 if left.dtype is INT8 else FP32
    if right.dtype not in partners.get(left.dtype, ()) or result.dtype is not accumulator:
        check_dtype(f"the left operand of {op}", left.dtype, partners)
        check_dtype(f"the right operand of {op} on {left.dtype}", right.dtype, partners[left.dtype])
        check_dtype(f"the result of {op} on {left.dtype}", result.dtype, [accumulator])
    if start and start.dtype is not accumulator:
        check_dtype(f"the bias or accumulator of {op}", start.dtype, [accumulator])
    if max(m, n, k) > MAX_EXTENT:
        raise Fault(f"{op} has m, n, k = {m}, {n}, {k}, but each must be at most {MAX_EXTENT}")
    product = _integer_product if accumulator is INT32 else FloatProduct(_DIGITS.get(left.dtype, _NARROW_DIGITS))
    flow, compute = (Flow.MIXES, _scaled_product) if scales else (Flow.CONTRACTS, product)
    work = CubeWork(m, n, k, left.dtype, is_scaled=bool(scales))
    return Product(op, Pipe.CUBE, work, flow, compute, reads, writes, unit_flag=unit_flag)


def in_hf32(product: Instruction, ties_to_zero: bool) -> Instruction:
    """A product of fp32 operands, which are first rounded to the nearest HF32."""
    assert isinstance(product.work, CubeWork)
    return replace(product, work=product.work._replace(is_hf32=True), compute=partial(_hf32_product, ties_to_zero))


def scale_address(address: int) -> int:
    """Where the MX scales lie of an operand at `address`."""
    return address >> 4


def _rows(op: str, left: Matrix, m: int, k: int, gemv: bool) -> Region:
    return bursts(left.buffer, left.address, left.dtype, 1, k, k) if gemv and m == 1 else left.packed(op, (m, k))


def _scales(
    op: str, left: Matrix, right: Matrix, scales: tuple[Matrix, Matrix], m: int, n: int, k: int, gemv: bool
) -> tuple[Region, Region]:
    for scale, data, space in zip(scales, (left, right), (Space.L0A_MX, Space.L0B_MX), strict=True):
        check_space(f"a scale of {op}", scale, space)
        check_dtype(f"a scale of {op}", scale.dtype, [FP8E8M0])
        if scale.address != scale_address(data.address):
            place = f"{scale_address(data.address):#x}, its address >> 4"
            raise Fault(f"{op} finds the scales of {data} at {place}, but is given {scale}")
    groups = ceil_div(k, MX_GROUP)
    return _rows(op, scales[0], m, groups, gemv), scales[1].packed(op, (groups, n))


def _start(op: str, start: Matrix, m: int, n: int) -> Region:
    check_space(f"the bias or accumulator of {op}", start, Space.BIAS_TABLE, Space.L0C)
    return start.packed(op, (m, n)) if start.buffer.space is Space.L0C else start.region((1, n))


def _hf32_product(
    ties_to_zero: bool, left: np.ndarray, right: np.ndarray, start: np.ndarray | None = None
) -> np.ndarray:
    return rounded_product(_to_hf32(left, ties_to_zero), _to_hf32(right, ties_to_zero), start, _HF32_DIGITS)


def _to_hf32(values: np.ndarray, ties_to_zero: bool) -> np.ndarray:
    dropped, codes = _DIGITS[FP32] - _HF32_DIGITS, values.view(np.uint32)
    raised = codes + ((1 << dropped - 1) - 1) + (0 if ties_to_zero else codes >> dropped & 1)
    return np.where(np.isnan(values), values, (raised >> dropped << dropped).view(np.float32))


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
