"""CTRL, the control register that each core has. An instruction obeys what it held when the instruction was issued.

The bits are those of the Ascend C manual's page on `SetCtrlSpr`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hwmodel.base.dtypes import BF16, FP8E4M3FN, FP8E5M2, FP16, FP32, INT8, INT16, INT32, DType
from hwmodel.base.findings import Fault


class Bit(IntEnum):
    FP8_AS_HF8 = 45
    FP32_AS_HF32 = 46
    HF32_TIES_TO_ZERO = 47
    FLOATS_OVERFLOW = 48
    FP8_KEEPS_NAN = 50
    CUBE_ALONG_N = 51
    INTEGERS_SATURATE = 53
    MASK_IS_COUNT = 56
    CASTS_WRAP = 59
    GLOBAL_SATURATION = 60


RESET_VALUE = 0x1000000000000008
ATOMIC_TYPE, ATOMIC_OPERATION = range(6, 9), range(9, 11)
ATOMIC_BITS = range(ATOMIC_TYPE.start, ATOMIC_OPERATION.stop)
_SET_BY_NAME = (Bit.FP32_AS_HF32, Bit.HF32_TIES_TO_ZERO, Bit.CUBE_ALONG_N, Bit.MASK_IS_COUNT)
SWITCHES = tuple(bit for bit in Bit if bit not in _SET_BY_NAME)  # those that SetCtrlSpr takes
_ATOMIC_TYPES = dict(enumerate((FP32, FP16, INT16, INT32, INT8, BF16), 1))
_ATOMIC_OPERATIONS = dict(enumerate((np.add, np.maximum, np.minimum)))
# The machine instructions that saturate.
_ON_INTEGERS = frozenset({"vadd", "vadds", "vsub", "vmul", "vmuls"})
_ON_FLOATS = _ON_INTEGERS | {"vdiv", "vaxpy", "vabs", "vrelu", "vexp", "vln", "vsqrt", "vmax", "vmaxs", "vmin", "vmins"}


class Saturation(NamedTuple):
    """What CTRL asks of results that are out of range. None leaves it to each instruction."""

    floats: bool | None = None  # fp16 arithmetic, casts to narrow floats, the cube and Fixpipe
    casts: bool | None = None  # to integers
    integers: bool = False  # arithmetic
    keeps_nan: bool = False  # in a saturated fp8

    def covers(self, dtype: DType) -> bool:
        """Whether the vector unit's arithmetic on `dtype` saturates."""
        return bool(self.floats) and dtype is FP16 if dtype.is_float else self.integers


AT_ENTRY = Saturation()


@dataclass(frozen=True)
class Control:
    """A launch starts with the reset value, except that floats overflow to infinity, as the vendor's tables have it."""

    value: int = RESET_VALUE | 1 << Bit.FLOATS_OVERFLOW
    written: int = 0  # the bits that the kernel has written

    def __getitem__(self, bits: int | range) -> int:
        start, mask = _field(bits)
        return (self.value & mask) >> start

    def with_bits(self, bits: int | range, value: int) -> "Control":
        start, mask = _field(bits)
        return Control(self.value & ~mask | value << start & mask, self.written | mask)

    @cached_property
    def saturation(self) -> Saturation:
        floats, casts = self._global_choice(Bit.FLOATS_OVERFLOW), self._global_choice(Bit.CASTS_WRAP)
        return Saturation(floats, casts, bool(self[Bit.INTEGERS_SATURATE]), bool(self[Bit.FP8_KEEPS_NAN]))

    def _global_choice(self, bit: Bit) -> bool | None:
        """One front end's manual lets each cast choose. So CTRL rules only once it has been written."""
        is_chosen = self.written & (1 << bit | 1 << Bit.GLOBAL_SATURATION)
        return not self[bit] if is_chosen and self[Bit.GLOBAL_SATURATION] else None

    @property
    def atomic(self) -> tuple[DType, np.ufunc] | None:
        """How copies to GM meet what is there."""
        kind, operation = self[ATOMIC_TYPE], self[ATOMIC_OPERATION]
        if not kind:
            return None
        if kind not in _ATOMIC_TYPES or operation not in _ATOMIC_OPERATIONS:
            raise Fault(f"CTRL[8:6] is {kind} and CTRL[10:9] is {operation}, which name no atomic type and operation")
        return _ATOMIC_TYPES[kind], _ATOMIC_OPERATIONS[operation]


RULING = Control(written=1 << Bit.GLOBAL_SATURATION)  # a start at which no cast chooses its own saturation


def _field(bits: int | range) -> tuple[int, int]:
    start, count = (bits.start, len(bits)) if isinstance(bits, range) else (bits, 1)
    return start, (1 << count) - 1 << start


def can_saturate(instruction: str, dtype: DType) -> bool:
    return instruction in (_ON_FLOATS if dtype.is_float else _ON_INTEGERS)


def saturated(values: np.ndarray, dtype: DType, keeps_nan: bool = False) -> np.ndarray:
    """Overflow and infinity give the type's extremes, and NaN gives 0."""
    clamped = np.clip(values, dtype.lowest, dtype.highest)
    return clamped if keeps_nan and dtype in (FP8E4M3FN, FP8E5M2) else np.where(np.isnan(clamped), 0, clamped)


def saturating(compute: Callable[..., np.ndarray], dtype: DType, keeps_nan: bool = False) -> Callable[..., np.ndarray]:
    """`compute`, with a saturated result of `dtype`, which has at most 32 bits."""

    def of_floats(*operands: Any) -> np.ndarray:
        return saturated(compute(*operands), dtype, keeps_nan)

    def of_integers(*operands: np.ndarray) -> np.ndarray:
        # A double is exact wherever the result is in range.
        return saturated(compute(*(each.astype(np.float64) for each in operands)), dtype).astype(dtype.numpy)

    return of_floats if dtype.is_float else of_integers


def not_modelled(op: str, dtype: DType) -> Fault:
    bit, value = (Bit.FLOATS_OVERFLOW, 0) if dtype.is_float else (Bit.INTEGERS_SATURATE, 1)
    return Fault(
        f"{op} on {dtype} is not modelled while CTRL[{bit}] is {value}, since the vendor does not say which of its"
        f" steps saturate: turn {'float' if dtype.is_float else 'integer'} saturation off around it"
    )
