"""Mask registers: 256 untyped bits, of which a lane heeds the one for its first byte."""

from enum import Enum, auto

import numpy as np

from hwmodel.dtypes import UINT8, DType
from hwmodel.findings import Fault
from hwmodel.isa.instruction import Flow
from hwmodel.isa.microcode import REGISTER_BYTES
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Compute, Form, View

BITS = View(UINT8, Form.MASK)


class MaskPattern(Enum):
    ALL = auto()
    ALLF = auto()
    VL1 = auto()
    VL2 = auto()
    VL3 = auto()
    VL4 = auto()
    VL8 = auto()
    VL16 = auto()
    VL32 = auto()
    VL64 = auto()
    VL128 = auto()
    M3 = auto()
    M4 = auto()
    H = auto()
    Q = auto()


def lane_count(dtype: DType) -> int:
    return REGISTER_BYTES // dtype.size


def from_pattern(recorder: Recorder, result: Register, dtype: DType, pattern: MaskPattern) -> None:
    lanes, name = lane_count(dtype), pattern.name
    if name.startswith("M"):
        active = np.arange(lanes) % int(name[1:]) == 0
    else:
        count = (
            int(name[2:])
            if name.startswith("VL")
            else {"ALL": lanes, "ALLF": 0, "H": lanes // 2, "Q": lanes // 4}[name]
        )
        active = np.arange(lanes) < count
    _set(recorder, "pset", result, dtype, active)


def from_count(recorder: Recorder, result: Register, dtype: DType, count: int) -> int:
    """Enable the lowest `count` lanes, and return how many elements are left over."""
    if not -(2**31) <= count < 2**32:
        raise Fault(f"the count of a mask is {count}, but must fit in 32 bits")
    count %= 2**32  # the instruction reads it as unsigned, so a negative count enables every lane
    _set(recorder, "plt", result, dtype, np.arange(lane_count(dtype)) < count)
    return max(count - lane_count(dtype), 0)


def _set(recorder: Recorder, instruction: str, result: Register, dtype: DType, active: np.ndarray) -> None:
    result.value = recorder.constant(active.astype(dtype.code))
    recorder.emit(instruction, f"b{min(8 * dtype.size, 32)}", [result])


def and_masks(recorder: Recorder, result: Register, first: Register, second: Register, mask: Register) -> None:
    step = Compute(np.logical_and, Flow.LANEWISE, (BITS, BITS), (BITS,), mask_width=1)
    (result.value,) = recorder.compute(step, first.value, second.value, mask.value)
    recorder.emit("pand", "b8", [result], [first, second, mask])
