"""Fixed rearrangements of lanes. A mask is recorded as a byte for each bit, so the same moves serve for masks."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from hwmodel.base.dtypes import INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64
from hwmodel.isa.instruction import Flow, check_dtype
from hwmodel.isa.vector.conversions import Cast, converted
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Compute, Form, View, raw_lanes

PACKED = {INT16: UINT8, UINT16: UINT8, INT32: UINT16, UINT32: UINT16, INT64: UINT32, UINT64: UINT32}
UNPACKED = {INT8: INT16, UINT8: UINT16, INT16: INT32, UINT16: UINT32, INT32: INT64, UINT32: UINT64}


def interleave(
    recorder: Recorder, results: Sequence[Register], sources: Sequence[Register], width: int, undo: bool
) -> None:
    """Lanes of `width` bytes, of two registers or two masks."""
    step = shuffle(width, undo)
    results[0].value, results[1].value = recorder.compute(step, *(source.value for source in sources))
    name = ("p" if results[0].is_mask else "v") + ("dintlv" if undo else "intlv")
    recorder.emit(name, f"u{8 * width}", results, sources)


@cache
def shuffle(width: int, undo: bool) -> Compute:
    """Two registers' lanes in turn, or with `undo` their even lanes and their odd ones."""
    views = (raw_lanes(width),) * 2
    return Compute(_even_and_odd if undo else _alternating, Flow.MOVES, views, views)


def _alternating(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lanes = a.shape[1]
    both = np.empty((max(len(a), len(b)), 2 * lanes), a.dtype)
    both[:, ::2], both[:, 1::2] = a, b
    return both[:, :lanes], both[:, lanes:]


def _even_and_odd(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    half = a.shape[1] // 2
    even, odd = np.empty((2, max(len(a), len(b)), 2 * half), a.dtype)
    even[:, :half], even[:, half:] = a[:, ::2], b[:, ::2]
    odd[:, :half], odd[:, half:] = a[:, 1::2], b[:, 1::2]
    return even, odd


def pack(recorder: Recorder, op: str, result: Register, source: Register, half: int) -> None:
    """The low half of each lane, or a mask's even bits, go to one half of the result. The other half is zero."""
    narrow = UINT8
    if not source.is_mask:
        check_dtype(f"the source of {op}", source.dtype, PACKED)
        check_dtype(f"the result of {op} from {source.dtype}", result.dtype, [narrow := PACKED[source.dtype]])
    view = View(narrow, Form.CODES)
    (result.value,) = recorder.compute(Compute(_evens_into_half, Flow.MOVES, (view,), (view,), (half,)), source.value)
    name = "ppack" if source.is_mask else "vdintlv" if narrow.bits == 32 else "vpack"
    recorder.emit(name, narrow.short, [result], [source])


def _evens_into_half(lanes: np.ndarray, half: int) -> np.ndarray:
    packed = np.zeros_like(lanes)
    packed.reshape(len(lanes), 2, -1)[:, half] = lanes[:, ::2]
    return packed


def unpack(recorder: Recorder, op: str, result: Register, source: Register, half: int) -> None:
    """One half of the source is widened: with its sign if it has one, and a mask's bits with zeros."""
    narrow = UINT8 if source.is_mask else source.dtype
    check_dtype(f"the source of {op}", narrow, UNPACKED)
    wide = UNPACKED[narrow]
    if not source.is_mask:
        check_dtype(f"the result of {op} from {narrow}", result.dtype, [wide])
    step = Compute(_half, Flow.MOVES, (View(narrow, Form.CODES),), (View(wide, Form.CODES),), (half,))
    (value,) = recorder.compute(step, source.value)
    result.value = converted(recorder, Cast(narrow, wide), value) if narrow.lowest < 0 else value
    name = "punpack" if source.is_mask else "vintlv" if narrow.bits == 32 else "vunpack"
    recorder.emit(name, narrow.short, [result], [source])


def _half(lanes: np.ndarray, half: int) -> np.ndarray:
    return lanes.reshape(len(lanes), 2, -1)[:, half]
