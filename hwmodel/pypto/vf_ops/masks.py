"""Making masks. Each call binds a new mask register."""

from hwmodel.dtypes import FP32, DType
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.vector import masks
from hwmodel.isa.vector.masks import MaskPattern
from hwmodel.isa.vector.recorder import Register
from hwmodel.pypto.context import expect, integer
from hwmodel.pypto.registers import option, recorder, vector_register
from hwmodel.pypto.registry import PL, VF

PL.export(MaskPattern)
_BIT_SOURCES = tuple(dtype for dtype in NUMBERS if dtype.bits in (16, 32))


@VF.instruction("VECTOR", "pset")
def create_mask(pattern: MaskPattern | None = None, dtype: DType | None = None) -> Register:
    recording = recorder("vf.create_mask")
    result = recording.register(FP32 if dtype is None else expect("dtype", dtype, DType), is_mask=True)
    masks.from_pattern(recording, result, result.dtype, option("pattern", pattern, MaskPattern.ALL))
    return result


@VF.instruction("VECTOR", "plt")
def update_mask(scalar: int, dtype: DType | None = None) -> Register:
    """Enable the lowest `scalar` lanes. The caller's variable does not change."""
    recording = recorder("vf.update_mask")
    result = recording.register(FP32 if dtype is None else expect("dtype", dtype, DType), is_mask=True)
    masks.from_count(recording, result, result.dtype, integer("the count of update_mask", scalar))
    return result


@VF.instruction("VECTOR", "movvp", _BIT_SOURCES)
def mask_gen_with_reg_tensor(src: Register, offset: int | None = None) -> Register:
    """A lane for each of the register's bits, from bit `offset * lanes` on."""
    op = "vf.mask_gen_with_reg_tensor"
    recording, source = recorder(op), vector_register(f"the source of {op}", src)
    check_dtype(f"the source of {op}", source.dtype, _BIT_SOURCES)
    block = 0 if offset is None else integer(f"the offset of {op} on {source.dtype}", offset, 0, source.dtype.bits - 1)
    result = recording.register(source.dtype, is_mask=True)
    masks.from_bits(recording, result, source, block)
    return result
