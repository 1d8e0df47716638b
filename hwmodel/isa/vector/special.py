"""The special registers of a core: AR, which counts the bytes that squeezes kept, the 128-bit MASK, and CTRL."""

from dataclasses import dataclass

import numpy as np

from hwmodel.base.dtypes import FP16, FP32, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, DType, unsigned
from hwmodel.base.findings import Fault
from hwmodel.base.fixes import SqueezeFirst, SqueezeWithoutCount
from hwmodel.isa.control import Control
from hwmodel.isa.instruction import Flow, check_dtype
from hwmodel.isa.microcode import REGISTER_BYTES
from hwmodel.isa.vector.recorder import Recorder, Register, Squeezed
from hwmodel.isa.vector.steps import Compute, Form, Indexed, View

SQUEEZED_DTYPES = (INT8, UINT8, INT16, UINT16, FP16, INT32, UINT32, FP32)
ALL_LANES = 2**128 - 1
_COUNT = View(INT64)  # a value that holds a count has it in every lane


@dataclass(eq=False)
class SpecialRegisters:
    """They outlive a call. The scalar unit sets MASK and CTRL, so a call captures them at issue; AR is replayed."""

    ar: int = 0
    ar_skipped: bool = False  # a timing-only launch did not work it out
    mask: int = ALL_LANES
    control: Control = Control()


def squeeze(recorder: Recorder, result: Register, source: Register, mask: Register) -> None:
    """The active lanes, in order, and then zeros. The lanes are those of the result's type."""
    check_dtype("the source of squeeze", source.dtype, SQUEEZED_DTYPES)
    check_dtype("the result of squeeze", result.dtype, SQUEEZED_DTYPES)
    codes = View(result.dtype, Form.CODES)
    step = Compute(_compact, Flow.SELECTS, (View(result.dtype, Form.MASK), codes), (codes,))
    (result.value,) = recorder.compute(step, mask.value, source.value)
    recorder.emit("vsqz", result.dtype.short, [result], [source, mask])


def count_into_ar(recorder: Recorder, mask: Register, dtype: DType) -> None:
    if recorder.squeezed:
        fix = SqueezeWithoutCount()
        recorder.warn("invalid-argument", f"squeezes that count into AR must alternate with {fix}", "", fix)
    start, lanes = recorder.read_ar(), View(unsigned(dtype.bits), Form.MASK)
    (size,) = recorder.compute(Compute(_active_bytes, Flow.REDUCES, (lanes,), (_COUNT,), (dtype.size,)), mask.value)
    (stop,) = recorder.compute(Compute(np.add, Flow.LANEWISE, (_COUNT, _COUNT), (_COUNT,)), start, size)
    recorder.ar, recorder.squeezed = stop, Squeezed(start, stop, dtype.size)


def store_squeezed(recorder: Recorder, base: int, source: Register) -> None:
    """Append as many bytes as the squeeze kept to those that AR counted before it."""
    if recorder.squeezed is None:
        fix = SqueezeFirst()
        raise Fault(f"{fix}, or the chip may hang").with_fixes(fix)
    (start, stop, width), recorder.squeezed = recorder.squeezed, None
    step = Indexed(_appended_offsets, (_COUNT, _COUNT), width, (width,), writes=True)
    recorder.add(step, (start, stop, source.value), 0, base)
    recorder.emit("vstur", source.dtype.short, [], [source])


def clear_ar(recorder: Recorder) -> None:
    recorder.ar = recorder.constant(np.zeros(1, np.uint8))
    recorder.emit("sprclr", "")


def read_mask(recorder: Recorder, result: Register, bits: int) -> None:
    """Bit i of MASK fills all the bits of lane i."""
    width = result.dtype.size
    lanes = np.array([bits >> lane & 1 for lane in range(REGISTER_BYTES // width)], np.uint8)
    result.value = recorder.constant(lanes.repeat(width))
    recorder.emit("movp", f"b{8 * width}", [result])


def _compact(active: np.ndarray, lanes: np.ndarray) -> np.ndarray:
    active, lanes = np.broadcast_arrays(active, lanes)
    kept = np.zeros(lanes.shape, lanes.dtype)
    kept[np.arange(lanes.shape[1]) < active.sum(1, keepdims=True)] = lanes[active]
    return kept


def _active_bytes(active: np.ndarray, width: int) -> np.ndarray:
    return (active.sum(1, keepdims=True) * width).repeat(REGISTER_BYTES // _COUNT.dtype.size, 1)


def _appended_offsets(start: np.ndarray, stop: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    offsets = start[:, :1] + np.arange(0, REGISTER_BYTES, width)
    return offsets, offsets < stop[:, :1]
