"""Gathers, by element or by block from UB and from register to register, and scatters."""

import numpy as np

from hwmodel.base.dtypes import INT8, INT16, UINT8, UINT16, UINT32, UINT64, DType, unsigned
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.instruction import Flow, check_dtype
from hwmodel.isa.memory import check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES, REGISTER_BYTES
from hwmodel.isa.patterns import FAR
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Compute, Form, Indexed, View

INDEX_DTYPES = {8: (UINT16,), 16: (UINT16, UINT32), 32: (UINT32,), 64: (UINT32, UINT64)}  # by the bits of the data


def gathered_dtype(source: DType) -> DType:
    """Bytes are zero-extended, even signed ones."""
    return {INT8: INT16, UINT8: UINT16}.get(source, source)


def gather_elements(
    recorder: Recorder, result: Register, base: int, dtype: DType, index: Register, mask: Register | None
) -> None:
    """An element narrower than its index fills the low end of a lane as wide as the index."""
    _check_source(base, dtype)
    check_dtype(f"the index of a gather of {dtype}", index.dtype, INDEX_DTYPES[dtype.bits])
    step = _by_element(dtype, index.dtype, writes=False)
    result.value = recorder.gather(step, base, index.value, _mask_value(recorder, mask))
    name = "vgather2_bc" if (dtype.bits, index.dtype.bits) == (16, 32) else "vgather2"
    for _ in range(2 if dtype.bits == 64 else 1):
        recorder.emit(name, f"b{min(dtype.bits, 32)}", [result], [index, mask] if mask else [index], address=base)


def scatter_elements(recorder: Recorder, base: int, source: Register, index: Register, mask: Register) -> None:
    """Of bytes, only the even lanes are stored. Where indices repeat, the highest lane wins."""
    dtype = source.dtype
    check_aligned("the destination of a scatter", base, BLOCK_BYTES)
    check_dtype("the source of a scatter", dtype, NUMBERS)
    allowed = (UINT16,) if dtype.bits == 16 else INDEX_DTYPES[dtype.bits]
    check_dtype(f"the index of a scatter of {dtype}", index.dtype, allowed)
    recorder.add(_by_element(dtype, index.dtype, writes=True), (index.value, mask.value, source.value), 0, base)
    for _ in range(2 if dtype.bits == 64 else 1):
        recorder.emit("vscatter", f"b{min(dtype.bits, 32)}", [], [source, index, mask], address=base)


def _by_element(dtype: DType, index: DType, writes: bool) -> Indexed:
    takes = (View(index, Form.CODES), View(unsigned(max(dtype.bits, index.bits)), Form.MASK))
    return Indexed(element_offsets, takes, dtype.size, (dtype.size,), writes=writes)


def element_offsets(index: np.ndarray, active: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    return np.minimum(index[:, : active.shape[1]], np.uint64(FAR)).astype(np.int64) * size, active


def gather_blocks(
    recorder: Recorder, result: Register, base: int, dtype: DType, index: Register, mask: Register | None
) -> None:
    """The first eight indices are byte offsets, and the first eight 32-bit lanes of the mask govern them."""
    _check_source(base, dtype)
    check_dtype("the index of a gather of blocks", index.dtype, [UINT32])
    takes = (View(UINT32, Form.CODES), View(UINT32, Form.MASK))
    step = Indexed(_block_offsets, takes, BLOCK_BYTES, alignment=BLOCK_BYTES)
    result.value = recorder.gather(step, base, index.value, _mask_value(recorder, mask))
    recorder.emit("vgatherb", f"b{dtype.bits}", [result], [index, mask] if mask else [index], address=base)


def _block_offsets(index: np.ndarray, active: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return element_offsets(index, active[:, : REGISTER_BYTES // BLOCK_BYTES], 1)


def gather_lanes(recorder: Recorder, result: Register, source: Register, index: Register) -> None:
    dtype = source.dtype
    check_dtype("the source of a gather between registers", dtype, [each for each in NUMBERS if each.bits < 64])
    check_dtype(f"the index of a gather between registers of {dtype}", index.dtype, [unsigned(dtype.bits)])
    view = View(dtype, Form.CODES)
    (result.value,) = recorder.compute(Compute(_pick, Flow.SELECTS, (view, view), (view,)), index.value, source.value)
    recorder.emit("vselr", dtype.short, [result], [source, index])


def _pick(index: np.ndarray, lanes: np.ndarray) -> np.ndarray:
    return np.take_along_axis(lanes, index.astype(np.intp) % lanes.shape[1], 1)


def _check_source(base: int, dtype: DType) -> None:
    check_aligned("the source of a gather", base, BLOCK_BYTES)
    check_dtype("the source of a gather", dtype, NUMBERS)


def _mask_value(recorder: Recorder, mask: Register | None) -> int:
    return mask.value if mask else recorder.constant(np.ones(1, np.uint8))
