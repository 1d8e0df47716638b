"""Lane-wise arithmetic on registers, and the ways to fill one."""

from collections.abc import Sequence

import numpy as np

from hwmodel.dtypes import DType
from hwmodel.isa.arithmetic import NUMBERS, Lanewise, scalar_codes
from hwmodel.isa.instruction import Flow, check_dtype, unchanged
from hwmodel.isa.microcode import REGISTER_BYTES
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Compute, Form, View


def lanewise(
    recorder: Recorder,
    op: str,
    arithmetic: Lanewise,
    result: Register,
    sources: Sequence[Register],
    mask: Register,
    scalar: object = None,
) -> None:
    """Inactive lanes become zero. `scalar`, if given, is the last operand."""
    dtype = sources[0].dtype
    check_dtype(f"the first operand of {op}", dtype, arithmetic.dtypes)
    for other in (*sources[1:], result):
        check_dtype(f"a register of {op} on {dtype}", other.dtype, [dtype])
    view = View(dtype, Form.CODES if arithmetic.on_codes else Form.VALUES)
    takes, inputs = [view] * len(sources), [source.value for source in sources]
    if scalar is not None:
        takes.append(view if arithmetic.on_codes else View(dtype, Form.SCALAR))
        inputs.append(recorder.constant(scalar_codes(scalar, dtype)))
    step = Compute(arithmetic.function, Flow.LANEWISE, tuple(takes), (view,), mask_width=dtype.size)
    (result.value,) = recorder.compute(step, *inputs, mask.value)
    name = arithmetic.instruction if scalar is None else arithmetic.with_scalar
    recorder.emit(name, dtype.short, [result], [*sources, mask])


def fill(recorder: Recorder, result: Register, scalar: object, mask: Register | None) -> None:
    result.value = recorder.constant(scalar_codes(scalar, result.dtype))
    if mask:
        view = View(result.dtype, Form.CODES)
        step = Compute(unchanged, Flow.MOVES, (view,), (view,), mask_width=result.dtype.size)
        (result.value,) = recorder.compute(step, result.value, mask.value)
    recorder.emit("vdups" if mask else "vbr", result.dtype.short, [result], [mask] if mask else [])


def broadcast(recorder: Recorder, result: Register, source: Register, mask: Register) -> None:
    view = View(source.dtype, Form.CODES)
    step = Compute(_first_lane, Flow.MOVES, (view,), (view,), mask_width=source.dtype.size)
    (result.value,) = recorder.compute(step, source.value, mask.value)
    recorder.emit("vdup", source.dtype.short, [result], [source, mask])


def _first_lane(lanes: np.ndarray) -> np.ndarray:
    return lanes[:, :1].repeat(lanes.shape[1], 1)


def count_up(recorder: Recorder, result: Register, start: object) -> None:
    dtype: DType = result.dtype
    check_dtype("the result of arange", dtype, NUMBERS)
    steps = np.arange(REGISTER_BYTES // dtype.size).astype(dtype.arithmetic)
    result.value = recorder.constant(dtype.encode(dtype.decode(scalar_codes(start, dtype)) + steps))
    recorder.emit("vci", dtype.short, [result])
