"""Mask registers: 256 untyped bits, of which a lane heeds the one for its first byte."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

import numpy as np

from hwmodel.base.dtypes import UINT8, DType
from hwmodel.base.findings import Fault
from hwmodel.isa.instruction import Flow, unchanged
from hwmodel.isa.microcode import REGISTER_BYTES
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Compute, Form, View

BITS = View(UINT8, Form.MASK)
BYTES = View(UINT8, Form.CODES)
_TEST_BITS = Compute(lambda codes, bit: codes & bit != 0, Flow.LANEWISE, (BYTES, BYTES), (BITS,))
_LOGIC: dict[str, Callable[..., np.ndarray]] = {
    "pand": np.logical_and,
    "por": np.logical_or,
    "pxor": np.logical_xor,
    "pnot": np.logical_not,
    "pmov": unchanged,
}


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


def logic(
    recorder: Recorder, instruction: str, result: Register, sources: Sequence[Register], mask: Register | None
) -> None:
    """On all 256 bits, whatever type they were made for. Those that `mask` leaves out become zero."""
    operands = [*sources, mask] if mask else sources
    step = Compute(_LOGIC[instruction], Flow.LANEWISE, (BITS,) * len(sources), (BITS,), mask_width=1 if mask else 0)
    (result.value,) = recorder.compute(step, *(operand.value for operand in operands))
    recorder.emit(instruction, "b8", [result], operands)


def and_masks(recorder: Recorder, result: Register, first: Register, second: Register, mask: Register) -> None:
    logic(recorder, "pand", result, [first, second], mask)


def from_bits(recorder: Recorder, result: Register, source: Register, block: int) -> None:
    """Spread consecutive bits of `source` over the lanes of a mask. It holds one block of such bits after another."""
    width = source.dtype.size
    (holders,) = recorder.compute(Compute(_spread_block, Flow.MOVES, (BYTES,), (BYTES,), (block, width)), source.value)
    result.value = tested_bits(recorder, holders, np.arange(8).repeat(width))
    recorder.emit("movvp", f"b{8 * width}", [result], [source])


def tested_bits(recorder: Recorder, holders: int, numbers: np.ndarray) -> int:
    """A mask that has one bit of each byte of `holders`. Their `numbers` repeat until the register is full."""
    return recorder.compute(_TEST_BITS, holders, recorder.constant((1 << numbers).astype(np.uint8)))[0]


def _spread_block(codes: np.ndarray, block: int, width: int) -> np.ndarray:
    return codes.reshape(len(codes), 8 * width, -1)[:, block].repeat(8 * width, 1)
