"""Lane-wise arithmetic and comparison on registers, and the ways to fill one."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from hwmodel.base.dtypes import BF16, FP32, INT32, UINT8, UINT32, DType
from hwmodel.isa.arithmetic import NUMBERS, REFINED_SQRT, Lanewise, scalar_codes
from hwmodel.isa.control import not_modelled, saturated, saturating
from hwmodel.isa.instruction import Flow, check_dtype, unchanged
from hwmodel.isa.vector.masks import lane_count
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Compute, Form, View

WORDS = (INT32, UINT32)
COUNTABLE = tuple(dtype for dtype in NUMBERS if dtype is not BF16)
# Assumed, since the vendor gives only the method: scale denormals, refine the inverse root and the root, scale back.
REFINEMENT = ("vmuls", "vsel", "vdiv", "vmul", "vmula", "vmula", "vmul", "vmula", "vmula", "vmuls", "vsel")


def lanewise(
    recorder: Recorder,
    op: str,
    arithmetic: Lanewise,
    result: Register,
    sources: Sequence[Register],
    mask: Register,
    scalar: object = None,
    merging: bool = False,
) -> None:
    """Inactive lanes become zero, unless `merging`. `scalar`, if given, is the last operand."""
    dtype = _common_type(op, [*sources, result], arithmetic.dtypes)
    inputs = [source.value for source in sources]
    if scalar is not None:
        inputs.append(recorder.scalar(scalar, dtype))
    saturates = recorder.saturation.covers(dtype) and _saturates(op, arithmetic, dtype)
    step = _lanewise_step(arithmetic, dtype, len(sources), scalar is not None, merging, saturates)
    governors = [mask, result] if merging else [mask]
    (result.value,) = recorder.compute(step, *inputs, *[register.value for register in governors])
    name = arithmetic.instruction if scalar is None else arithmetic.with_scalar
    recorder.emit(name, dtype.short, [result], [*sources, *governors])


def _saturates(op: str, arithmetic: Lanewise, dtype: DType) -> bool:
    """By the Ascend C manual's tables of results at the limits. Arithmetic of 64 bits takes several instructions."""
    if dtype.is_float:
        return not arithmetic.on_codes
    saturates = arithmetic.instruction in ("vadd", "vsub", "vmul")
    if arithmetic.instruction in ("vneg", "vmula", "vaxpy") or (saturates and dtype.bits > 32):
        raise not_modelled(op, dtype)
    return saturates


@cache
def _lanewise_step(
    arithmetic: Lanewise, dtype: DType, registers: int, has_scalar: bool, merging: bool, saturates: bool
) -> Compute:
    view = View(dtype, Form.CODES if arithmetic.on_codes else Form.VALUES)
    takes = (view,) * registers + (view if arithmetic.on_codes else View(dtype, Form.SCALAR),) * has_scalar
    function = saturating(arithmetic.function, dtype) if saturates else arithmetic.function
    return Compute(function, Flow.LANEWISE, takes, (view,), arithmetic.options(dtype), dtype.size, merging)


def _common_type(op: str, registers: Sequence[Register], allowed: Sequence[DType]) -> DType:
    dtype = registers[0].dtype
    if dtype not in allowed:
        check_dtype(f"the first operand of {op}", dtype, allowed)
    for other in registers:
        if other.dtype is not dtype:
            check_dtype(f"a register of {op} on {dtype}", other.dtype, [dtype])
    return dtype


def reinterpreted(register: Register, dtype: DType) -> Register:
    """The same register, to be read as another type."""
    return Register(register.name, dtype, register.is_mask, register.value)


def refined_root(recorder: Recorder, op: str, result: Register, source: Register, mask: Register) -> None:
    """The correctly rounded root, denormals included, which the chip reaches by a sequence of instructions."""
    lanewise(recorder, op, REFINED_SQRT, result, [source], mask)
    for name in REFINEMENT:
        recorder.emit(name, FP32.short, [result], [result, mask])


def compare(
    recorder: Recorder, op: str, relation: np.ufunc, result: Register, first: Register, second: object, mask: Register
) -> None:
    """`second` is a register or a scalar."""
    sources = [first, second] if isinstance(second, Register) else [first]
    dtype = _common_type(op, sources, NUMBERS)
    other = second.value if isinstance(second, Register) else recorder.scalar(second, dtype)
    step = Compute(relation, Flow.LANEWISE, (View(dtype),) * 2, (View(dtype, Form.MASK),), mask_width=dtype.size)
    (result.value,) = recorder.compute(step, first.value, other, mask.value)
    recorder.emit("vcmp" if len(sources) == 2 else "vcmps", dtype.short, [result], [*sources, mask])


def select(recorder: Recorder, result: Register, chosen: Register, otherwise: Register, mask: Register) -> None:
    """Between the lanes of two registers, or the bits of two masks."""
    view = View(UINT8 if result.is_mask else result.dtype, Form.CODES)
    step = Compute(np.where, Flow.SELECTS, (View(view.dtype, Form.MASK), view, view), (view,))
    (result.value,) = recorder.compute(step, mask.value, chosen.value, otherwise.value)
    recorder.emit("psel" if result.is_mask else "vsel", f"b{view.dtype.bits}", [result], [chosen, otherwise, mask])


def multiply_long(
    recorder: Recorder, op: str, low: Register, high: Register, sources: Sequence[Register], mask: Register
) -> None:
    dtype = _common_type(op, [*sources, low, high], WORDS)
    views = (View(dtype),) * 2
    step = Compute(_product_halves, Flow.LANEWISE, views, views, mask_width=dtype.size)
    low.value, high.value = recorder.compute(step, *(operand.value for operand in (*sources, mask)))
    recorder.emit("vmull", dtype.short, [low, high], [*sources, mask])


def _product_halves(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    product = np.multiply(a, b, dtype=np.int64)  # an unsigned product that overflows this still has the right bits
    return product, product >> 32


def add_with_carry(
    recorder: Recorder, op: str, results: Sequence[Register], operands: Sequence[Register], subtract: bool
) -> None:
    """From (a, b, [carry,] mask) to (carry, sum). Subtraction adds ~b, so there a set carry means no borrow."""
    carry, total = results
    dtype = _common_type(op, [*operands[:2], total], WORDS)
    word, bit = View(dtype, Form.CODES), View(dtype, Form.MASK)
    step = Compute(_carry_and_sum, Flow.LANEWISE, (word, word, bit), (bit, word), (subtract,), dtype.size)
    inputs, takes_carry = [operand.value for operand in operands], len(operands) == 4
    if not takes_carry:
        inputs.insert(2, recorder.constant(np.full(1, subtract, np.uint8)))
    carry.value, total.value = recorder.compute(step, *inputs)
    recorder.emit(("vsubc" if subtract else "vaddc") + "s" * takes_carry, dtype.short, results, operands)


def _carry_and_sum(a: np.ndarray, b: np.ndarray, carry: np.ndarray, subtract: bool) -> tuple[np.ndarray, np.ndarray]:
    total = a.astype(np.uint64) + (~b if subtract else b) + carry
    return total >> 32, total


def move(recorder: Recorder, result: Register, source: Register, mask: Register | None) -> None:
    """Inactive lanes keep their value."""
    _write(recorder, "vmov", result, source.value, [source], mask, merging=True)


def fill(recorder: Recorder, result: Register, scalar: object, mask: Register | None, merging: bool = False) -> None:
    value = recorder.scalar(scalar, result.dtype)
    _write(recorder, "vdups" if mask else "vbr", result, value, [], mask, merging)


def broadcast(
    recorder: Recorder, result: Register, source: Register, mask: Register | None, lane: int = 0, merging: bool = False
) -> None:
    view = View(source.dtype, Form.CODES)
    (value,) = recorder.compute(Compute(_repeat_lane, Flow.MOVES, (view,), (view,), (lane,)), source.value)
    _write(recorder, "vdup", result, value, [source], mask, merging)


def _repeat_lane(lanes: np.ndarray, lane: int) -> np.ndarray:
    return lanes[:, lane, None].repeat(lanes.shape[1], 1)


def _write(
    recorder: Recorder,
    instruction: str,
    result: Register,
    value: int,
    sources: Sequence[Register],
    mask: Register | None,
    merging: bool,
) -> None:
    governors = [] if mask is None else [mask, result] if merging else [mask]
    if governors:
        view = View(result.dtype, Form.CODES)
        step = Compute(unchanged, Flow.MOVES, (view,), (view,), mask_width=result.dtype.size, merging=merging)
        (value,) = recorder.compute(step, value, *(register.value for register in governors))
    result.value = value
    recorder.emit(instruction, result.dtype.short, [result], [*sources, *governors])


def count_up(recorder: Recorder, result: Register, start: object, reverse: bool = False) -> None:
    """With `reverse`, the same numbers in the opposite order, so that `start` is in the last lane."""
    dtype = result.dtype
    check_dtype("the result of arange", dtype, COUNTABLE)
    steps = np.arange(lane_count(dtype))[:: -1 if reverse else 1].astype(dtype.arithmetic)
    values = dtype.decode(scalar_codes(start, dtype)) + steps
    if dtype.is_float and recorder.saturation.covers(dtype):
        values = saturated(values, dtype)
    result.value = recorder.takes_scalar(recorder.constant(dtype.encode(values)))
    recorder.emit("vci", INT32.short if dtype.bits == 64 else dtype.short, [result])
    if dtype.bits == 64:  # the indices are widened, and the start is added afterwards
        recorder.emit("vintlv", "b32", [result], [result])
        recorder.emit("vadds", dtype.short, [result], [result])
