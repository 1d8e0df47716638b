"""Fixpipe: the way out of L0C, with ReLU, quantisation and rounding on the way.

The parameter word and the arithmetic are those of the Ascend C manual's pages on Fixpipe's quantisation.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial

import numpy as np

from hwmodel.base.dtypes import BF16, FP8E4M3FN, FP16, FP32, HF8, INT8, INT32, UINT8, DType, Rounding, convert
from hwmodel.base.findings import Fault
from hwmodel.base.layout import round_up
from hwmodel.isa.control import AT_ENTRY, Saturation, saturating
from hwmodel.isa.instruction import CopyWork, Flow, Instruction, Pipe, UnitFlag, check_dtype, unchanged
from hwmodel.isa.matrices import Shape, check_space
from hwmodel.isa.memory import Buffer, Region, Space, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES

ACCUMULATORS = (FP32, INT32)
SIGNED_RESULT = 1 << 46
_SCALE_MASK = 0xFFFFE000  # an fp32 with 10 mantissa bits
_OFFSET_SHIFT = 37  # of a signed 9-bit integer


class Scaling(Enum):
    NONE = auto()
    WHOLE = auto()  # one word for the matrix
    BY_COLUMN = auto()  # a row of words in the Fixpipe buffer


class QuantMode(Enum):
    """The hardware's QuantMode_t. NoQuant keeps either type of accumulator, and the word gives INT8 its sign."""

    NoQuant = None, None, Scaling.NONE
    F322F16 = FP32, FP16, Scaling.NONE
    F322BF16 = FP32, BF16, Scaling.NONE
    QF322B8_PRE = FP32, INT8, Scaling.WHOLE
    QF322FP8_PRE = FP32, FP8E4M3FN, Scaling.WHOLE
    QF322HIF8_PRE = FP32, HF8, Scaling.WHOLE, Rounding.ROUND
    QF322HIF8_PRE_HYBRID = FP32, HF8, Scaling.WHOLE, Rounding.HYBRID
    QF322F16_PRE = FP32, FP16, Scaling.WHOLE
    QF322BF16_PRE = FP32, BF16, Scaling.WHOLE
    QF322F32_PRE = FP32, FP32, Scaling.WHOLE
    REQ8 = INT32, INT8, Scaling.WHOLE
    DEQF16 = INT32, FP16, Scaling.WHOLE
    QS322BF16_PRE = INT32, BF16, Scaling.WHOLE
    VQF322B8_PRE = FP32, INT8, Scaling.BY_COLUMN
    VQF322FP8_PRE = FP32, FP8E4M3FN, Scaling.BY_COLUMN
    VQF322HIF8_PRE = FP32, HF8, Scaling.BY_COLUMN, Rounding.ROUND
    VQF322HIF8_PRE_HYBRID = FP32, HF8, Scaling.BY_COLUMN, Rounding.HYBRID
    VQF322F16_PRE = FP32, FP16, Scaling.BY_COLUMN
    VQF322BF16_PRE = FP32, BF16, Scaling.BY_COLUMN
    VQF322F32_PRE = FP32, FP32, Scaling.BY_COLUMN
    VREQ8 = INT32, INT8, Scaling.BY_COLUMN
    VDEQF16 = INT32, FP16, Scaling.BY_COLUMN
    VQS322BF16_PRE = INT32, BF16, Scaling.BY_COLUMN

    def __init__(
        self, source: DType | None, result: DType | None, scaling: Scaling, rounding: Rounding = Rounding.RINT
    ) -> None:
        self.source = source
        self.result = result
        self.scaling = scaling
        self.rounding = rounding

    def takes(self, accumulator: DType) -> bool:
        return self.source in (accumulator, None)


class Split(Enum):
    """How a matrix is cut between the two vector cores: the axis, and what its length must be a multiple of."""

    M = 0, 2
    N = 1, 32

    def __init__(self, axis: int, step: int) -> None:
        self.axis = axis
        self.step = step

    def rounded(self, shape: Shape) -> Shape:
        return (shape[0], round_up(shape[1], self.step)) if self.axis else (round_up(shape[0], self.step), shape[1])

    def half(self, shape: Shape) -> Shape:
        return (shape[0], shape[1] // 2) if self.axis else (shape[0] // 2, shape[1])


def drain(
    op: str,
    destination: Region,
    source: Region,
    mode: QuantMode = QuantMode.NoQuant,
    parameters: int | Region | None = None,
    relu: bool = False,
    unit_flag: UnitFlag | None = None,
    saturation: Saturation = AT_ENTRY,
    leak: float = 0,
    skips_rows: bool = False,
) -> Instruction:
    """From L0C to GM, L1 or UB. `parameters` is the word, or the row of words, by which `mode` scales.

    With `relu`, negative values are multiplied by `leak` in place of the scale.
    """
    _check_path(op, destination, source, source.shape, Space.GM, Space.L1, Space.UB)
    if mode.source:
        check_dtype(f"the accumulator of {op} in {mode.name}", source.dtype, [mode.source])
    results = [INT8, UINT8] if mode.result is INT8 else [mode.result or source.dtype]
    check_dtype(f"the destination of {op} in {mode.name}", destination.dtype, results)
    if relu and leak and destination.dtype is INT32:
        raise Fault(f"{op} with a leaky ReLU is not modelled for a result of {INT32}")
    reads: tuple[Region, ...] = (source,)
    slope = _factors(np.array([leak], np.float32).view(np.uint32)) if relu else None
    quantise = partial(_quantise, mode, slope, saturation.floats is not False)
    compute: Callable[..., np.ndarray]
    match mode.scaling, parameters:
        case Scaling.NONE, None:
            compute = unchanged if slope is None else partial(_scaled, slope, factors=np.float32(1)) if leak else _relu
        case Scaling.WHOLE, int(word):
            compute = partial(quantise, words=np.array([word], np.uint64))
        case Scaling.BY_COLUMN, Region() as words:
            reads, compute = (source, words), quantise
        case _:
            raise Fault(f"{op} in {mode.name} takes {_PARAMETERS[mode.scaling]}")
    if saturation.floats and destination.dtype.is_float and mode is not QuantMode.NoQuant:
        compute = saturating(compute, destination.dtype, saturation.keeps_nan)
    work = CopyWork(source, destination, skips_rows=skips_rows)
    return Instruction(op, Pipe.FIXP, work, Flow.LANEWISE, compute, reads, (destination,), unit_flag=unit_flag)


def drain_to_both(
    op: str,
    first: Region,
    second_ub: Buffer,
    source: Region,
    split: Split,
    relu: bool = False,
    unit_flag: UnitFlag | None = None,
) -> Instruction:
    """One half of `source` goes to `first`, and the other to the same place in the second vector core's UB.

    The halves travel at once, so the time is that of one.
    """
    if split.rounded(source.shape) != source.shape:
        raise Fault(f"{op} splits {split.name} = {source.shape[split.axis]}, but it must be a multiple of {split.step}")
    _check_path(op, first, source, split.half(source.shape), Space.UB)
    check_dtype(f"the destination of a dual-mode {op}, which cannot convert,", first.dtype, [source.dtype])
    work, halves = CopyWork(source, first), (first, first.moved_to(second_ub))
    reads: tuple[Region, ...]
    if relu:
        flow, compute, reads = Flow.SELECTS, partial(_halve_unless_negative, split.axis), (source, source)
    else:
        flow, compute, reads = Flow.MOVES, partial(_halve, split.axis), (source,)
    return Instruction(op, Pipe.FIXP, work, flow, compute, reads, halves, on_codes=True, unit_flag=unit_flag)


_PARAMETERS = {
    Scaling.NONE: "no quantisation word",
    Scaling.WHOLE: "one quantisation word",
    Scaling.BY_COLUMN: "a row of quantisation words",
}


def _check_path(op: str, destination: Region, source: Region, shape: Shape, *spaces: Space) -> None:
    check_space(f"the source of {op}", source, Space.L0C)
    check_space(f"the destination of {op}", destination, *spaces)
    check_dtype("an accumulator", source.dtype, ACCUMULATORS)
    if destination.buffer.on_chip:
        check_aligned(f"the destination of {op}", destination.address, BLOCK_BYTES)
    if destination.shape != shape:
        raise Fault(f"{op} writes {list(shape)} elements, but its destination has {list(destination.shape)}")


def _halve(axis: int, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    half = codes.shape[axis] // 2
    return (codes[:, :half], codes[:, half:]) if axis else (codes[:half], codes[half:])


def _halve_unless_negative(axis: int, signs: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return _halve(axis, np.where(signs >> 31, 0, codes))


def _relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0)


def _factors(words: np.ndarray) -> np.ndarray:
    return (words & _SCALE_MASK).astype(np.uint32).view(np.float32)


def _scaled(slope: np.ndarray | None, values: np.ndarray, factors: np.ndarray | np.float32) -> np.ndarray:
    """Negative values take `slope`, if there is one."""
    values = values.astype(np.float32, copy=False)
    if slope is None:
        return values * factors
    return values * np.where(values < 0, slope, factors) if slope else _relu(values) * factors


def _quantise(
    mode: QuantMode, slope: np.ndarray | None, clamps: bool, values: np.ndarray, words: np.ndarray
) -> np.ndarray:
    dtype, scaled = mode.result, _scaled(slope, values, _factors(words))
    assert dtype
    if dtype is INT8:
        offsets = ((words >> _OFFSET_SHIFT & 0x1FF).astype(np.int16) ^ 0x100) - 0x100
        lowest = np.where(words & SIGNED_RESULT, -128, 0)
        rounded = np.rint(np.clip(np.nan_to_num(scaled), -256, 255)).astype(np.int16)
        return np.clip(rounded + offsets, lowest, lowest + 255)
    if clamps:
        scaled = np.clip(scaled, dtype.lowest, dtype.highest)
    return HF8.decode(convert(scaled, FP32, HF8, mode.rounding)) if dtype is HF8 else scaled
