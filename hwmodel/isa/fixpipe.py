"""Fixpipe: the way out of L0C, with ReLU, quantisation and rounding on the way.

The parameter word and the arithmetic are those of the Ascend C manual's pages on Fixpipe's quantisation.
"""

from functools import partial

import numpy as np

from hwmodel.base.dtypes import BF16, FP8E4M3FN, FP16, FP32, HF8, INT8, INT32, DType, Rounding, convert
from hwmodel.isa.control import AT_ENTRY, Saturation, saturating
from hwmodel.isa.instruction import CopyWork, Flow, Instruction, Pipe, check_dtype, unchanged
from hwmodel.isa.memory import Region

PLAIN_RESULTS = {FP32: (FP32, FP16, BF16), INT32: (INT32,)}
SCALED_RESULTS = {FP32: (INT8, FP8E4M3FN, HF8, FP16, FP32), INT32: (INT8, FP16)}

SIGNED_RESULT = 1 << 46
_SCALE_MASK = 0xFFFFE000  # an fp32 with 10 mantissa bits
_OFFSET_SHIFT = 37  # of a signed 9-bit integer


def drain(
    op: str,
    destination: Region,
    source: Region,
    relu: bool,
    parameters: int | Region | None,
    saturation: Saturation = AT_ENTRY,
) -> Instruction:
    """`parameters` is one quantisation word for the whole matrix, or a row with one for each column."""
    results = PLAIN_RESULTS if parameters is None else SCALED_RESULTS
    check_dtype("an accumulator", source.dtype, results)
    how = "without" if parameters is None else "with"
    check_dtype(f"the destination of a {op} of {source.dtype} {how} a scale", destination.dtype, results[source.dtype])
    reads: tuple[Region, ...] = (source,)
    compute = _relu if relu else unchanged
    quantise = partial(_quantise, destination.dtype, relu, saturation.floats is not False)
    if isinstance(parameters, Region):
        reads, compute = (source, parameters), quantise
    elif parameters is not None:
        compute = partial(quantise, words=np.array([parameters], np.uint64))
    if saturation.floats and destination.dtype.is_float and (parameters is not None or destination.dtype is not FP32):
        compute = saturating(compute, destination.dtype, saturation.keeps_nan)
    return Instruction(op, Pipe.FIXP, CopyWork(source, destination), Flow.LANEWISE, compute, reads, (destination,))


def drain_to_both(op: str, halves: tuple[Region, Region], source: Region, axis: int, relu: bool) -> Instruction:
    """Cut `source` in two along `axis`. The halves travel at once, so the time is that of one."""
    check_dtype("an accumulator", source.dtype, PLAIN_RESULTS)
    check_dtype(f"the destination of a dual-mode {op}, which cannot convert,", halves[0].dtype, [source.dtype])
    work = CopyWork(source, halves[0])
    if relu:
        compute = partial(_halve_unless_negative, axis)
        return Instruction(op, Pipe.FIXP, work, Flow.SELECTS, compute, (source, source), halves, on_codes=True)
    return Instruction(op, Pipe.FIXP, work, Flow.MOVES, partial(_halve, axis), (source,), halves, on_codes=True)


def _halve(axis: int, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    half = codes.shape[axis] // 2
    return (codes[:, :half], codes[:, half:]) if axis else (codes[:half], codes[half:])


def _halve_unless_negative(axis: int, signs: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return _halve(axis, np.where(signs >> 31, 0, codes))


def _relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0)


def _quantise(dtype: DType, relu: bool, clamps: bool, values: np.ndarray, words: np.ndarray) -> np.ndarray:
    scales = (words & _SCALE_MASK).astype(np.uint32).view(np.float32)
    scaled = (_relu(values) if relu else values).astype(np.float32, copy=False) * scales
    if dtype is INT8:
        offsets = ((words >> _OFFSET_SHIFT & 0x1FF).astype(np.int16) ^ 0x100) - 0x100
        lowest = np.where(words & SIGNED_RESULT, -128, 0)
        rounded = np.rint(np.clip(np.nan_to_num(scaled), -256, 255)).astype(np.int16)
        return np.clip(rounded + offsets, lowest, lowest + 255)
    if clamps:
        scaled = np.clip(scaled, dtype.lowest, dtype.highest)
    return HF8.decode(convert(scaled, FP32, HF8, Rounding.ROUND)) if dtype is HF8 else scaled
