"""Reductions of each row or each column of a tile. Sums and products round in the order that the chip takes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from hwmodel.base.dtypes import BF16, FP16, FP32, INT16, INT32, INT64, UINT32, UINT64, DType
from hwmodel.base.layout import round_up
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.control import can_saturate
from hwmodel.isa.instruction import Flow, Instruction, Overflow, Pipe, check_dtype
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import MicroOp
from hwmodel.isa.tile.formulas import HALF_OR_SINGLE, UP_TO_32_BITS, sized
from hwmodel.isa.tile.loops import Code, Place, Stream, each_row, lanes_of, loop, lowering, place, tail_mask


class Reduction(NamedTuple):
    function: Callable[[DType, np.ndarray], np.ndarray]
    dtypes: tuple[DType, ...]
    axis: int  # the one that is reduced
    combine: str  # the instruction that joins two registers
    across: str = ""  # the one that joins the lanes of a register, where there is one
    finds_index: bool = False


def reduce(op: str, reduction: Reduction, result: Region, source: Region, scratch: tuple[Region, ...]) -> Instruction:
    dtype = source.dtype
    check_dtype(f"the source of {op}", dtype, reduction.dtypes)
    check_dtype(f"the result of {op}", result.dtype, (INT32, UINT32) if reduction.finds_index else (dtype,))
    work = (_along_rows if reduction.axis else _down_columns)(reduction, place(result), place(source))
    compute = partial(reduction.function if source.pattern.size else _nothing, dtype)
    joins = reduction.axis or source.shape[0] > 1
    overflow = Overflow.IN_SEVERAL_STEPS if joins and can_saturate(reduction.combine, dtype) else Overflow.NOWHERE
    return Instruction(op, Pipe.VECTOR, work, Flow.REDUCES, compute, (source,), (result,), scratch, overflow=overflow)


def _nothing(dtype: DType, values: np.ndarray) -> np.ndarray:
    return values[:0, :0]


def _registers(dtype: DType, values: np.ndarray, neutral: int) -> np.ndarray:
    """As [row, register, lane] in the element type itself, so that NumPy rounds every step."""
    (rows, cols), lanes = values.shape, lanes_of(dtype.bits)
    if cols % lanes:
        values = np.hstack([values, np.full((rows, round_up(cols, lanes) - cols), neutral, values.dtype)])
    return values.astype(dtype.numpy, copy=False).reshape(rows, -1, lanes)


def _in_order(join: np.ufunc, terms: np.ndarray, axis: int) -> np.ndarray:
    return join.accumulate(terms, axis, terms.dtype).take([-1], axis)


def _row_sums(dtype: DType, values: np.ndarray) -> np.ndarray:
    """A tree over the adjacent lanes of each register, and then register after register."""
    sums = _registers(dtype, values, 0).ravel()
    for _ in range(lanes_of(dtype.bits).bit_length() - 1):
        sums = sums[::2] + sums[1::2]
    return _in_order(np.add, sums.reshape(len(values), -1), 1)


def _row_products(dtype: DType, values: np.ndarray) -> np.ndarray:
    """Register after register, and then the lower half of the lanes with the upper."""
    products = _in_order(np.multiply, _registers(dtype, values, 1), 1)[:, 0]
    while half := products.shape[1] // 2:
        products = products[:, :half] * products[:, half:]
    return products


def _column_totals(join: np.ufunc, dtype: DType, values: np.ndarray) -> np.ndarray:
    """The rows after the first are joined in pairs before they meet the total."""
    rows = values.astype(dtype.numpy, copy=False)
    paired = 1 + (len(rows) - 1) // 2 * 2
    return _in_order(join, np.vstack([rows[:1], join(rows[1:paired:2], rows[2:paired:2]), rows[paired:]]), 0)


def _plain(method: Callable[..., np.ndarray], axis: int, dtype: DType, values: np.ndarray) -> np.ndarray:
    return method(values, axis, keepdims=True)


def _extremes(method: Callable[..., np.ndarray], name: str) -> tuple[Reduction, Reduction]:
    row_dtypes = tuple(dtype for dtype in NUMBERS if dtype is not BF16)
    return (
        Reduction(partial(_plain, method, 1), row_dtypes, 1, f"v{name}", f"vc{name}"),
        Reduction(partial(_plain, method, 0), NUMBERS, 0, f"v{name}"),
    )


def _first_extremes(method: Callable[..., np.ndarray], name: str) -> tuple[Reduction, Reduction]:
    rows, columns = _extremes(method, name)
    return (
        rows._replace(dtypes=HALF_OR_SINGLE, finds_index=True),
        columns._replace(dtypes=UP_TO_32_BITS, finds_index=True),
    )


# Each is a pair: of rows, and of columns.
SUM = (
    Reduction(_row_sums, (INT16, INT32, INT64, UINT64, FP16, FP32), 1, "vadd", "vcadd"),
    Reduction(partial(_column_totals, np.add), NUMBERS, 0, "vadd"),
)
PRODUCT = (
    Reduction(_row_products, (INT16, INT32, FP16, FP32), 1, "vmul"),
    Reduction(partial(_column_totals, np.multiply), sized(NUMBERS, 16, 32), 0, "vmul"),
)
MAX = _extremes(np.ndarray.max, "max")
MIN = _extremes(np.ndarray.min, "min")
ARGMAX = _first_extremes(np.ndarray.argmax, "max")
ARGMIN = _first_extremes(np.ndarray.argmin, "min")


def _absorb(reduction: Reduction, dtype: DType, register: str) -> Code:
    """Join `register` to the total in "v". An index is kept in "vi"."""
    if reduction.finds_index:
        yield MicroOp("vadds", "s32", ("vn",), ("vn", "p"))
        yield MicroOp("vcmp", dtype.short, ("pb",), (register, "v", "p"))
        yield MicroOp("vsel", "b32", ("vi",), ("vn", "vi", "pb"))
    yield MicroOp(reduction.combine, dtype.short, ("v",), ("v", register, "p"))


@lowering
def _along_rows(reduction: Reduction, result: Place, source: Place) -> Code:
    dtype, (rows, cols) = source.dtype, source.pattern.shape
    totals, terms, lanes = Stream(result, pointer="a0"), Stream(source, pointer="a1"), lanes_of(dtype.bits)
    across = [MicroOp(reduction.across, dtype.short, ("v0",), ("v0", "p"))] if reduction.across else []
    join = [*across, *_absorb(reduction, dtype, "v0")]
    halve = [MicroOp("vintlv", dtype.short, ("v", "v0"), ("v",)), *join]

    def line(row: int) -> Code:
        yield MicroOp("vbr", dtype.short, ("v",))
        yield from loop((tail_mask(dtype.bits), terms.load("v0", row, col), *join) for col in range(0, cols, lanes))
        if not across:
            yield from loop([halve] * (lanes.bit_length() - 1))
        yield totals.store("vi" if reduction.finds_index else "v", row, 0, "onept")

    return each_row(rows, line) if source.pattern.size else ()


@lowering
def _down_columns(reduction: Reduction, result: Place, source: Place) -> Code:
    dtype, (rows, cols) = source.dtype, source.pattern.shape
    bits = max(dtype.bits, result.dtype.bits)
    totals, odd, even = Stream(result, bits, "a0"), Stream(source, bits, "a1"), Stream(source, bits, "a2")
    step = 1 if reduction.finds_index else 2

    def take(row: int, col: int) -> Code:
        yield odd.load("v0", row, col)
        if step == 2 and row + 1 < rows:
            yield even.load("v1", row + 1, col)
            yield MicroOp(reduction.combine, dtype.short, ("v0",), ("v0", "v1", "p"))
        yield from _absorb(reduction, dtype, "v0")

    def strip(col: int) -> Code:
        yield from (tail_mask(bits), even.load("v", 0, col))
        yield from loop(take(row, col) for row in range(1, rows, step))
        yield totals.store("vi" if reduction.finds_index else "v", 0, col)

    return loop(map(strip, range(0, cols, lanes_of(bits)))) if source.pattern.size else ()
