"""Making masks. Each call binds a new mask register."""

from hwmodel.base.dtypes import FP32, INT8, UINT8, DType
from hwmodel.frontends.pypto.operations.vf.vendor_limits import differs
from hwmodel.frontends.pypto.running.context import expect, integer
from hwmodel.frontends.pypto.running.registry import PL, VF
from hwmodel.frontends.pypto.types.registers import option, recorder, vector_register
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.vector import masks
from hwmodel.isa.vector.masks import MaskPattern
from hwmodel.isa.vector.recorder import Register

PL.export(MaskPattern)
_BIT_SOURCES = tuple(dtype for dtype in NUMBERS if dtype.bits in (16, 32))
_OF_ANY_WIDTH = (MaskPattern.ALL, MaskPattern.ALLF, MaskPattern.H, MaskPattern.Q, MaskPattern.VL128)


@VF.instruction("VECTOR", "pset")
def create_mask(pattern: MaskPattern | None = None, dtype: DType | None = None) -> Register:
    recording = recorder("vf.create_mask")
    result = recording.register(FP32 if dtype is None else expect("dtype", dtype, DType), is_mask=True)
    chosen = option("pattern", pattern, MaskPattern.ALL)
    masks.from_pattern(recording, result, result.dtype, chosen)
    if result.dtype.bits == 64 and chosen not in _OF_ANY_WIDTH:
        deed = f"makes the pattern {chosen.name} for 16-bit lanes where {result.dtype} is asked for"
        differs(deed, "use vf.update_mask(2 * count, dtype=pl.DT_INT32)")
    return result


@VF.instruction("VECTOR", "plt")
def update_mask(scalar: int, dtype: DType | None = None) -> Register:
    """Enable the lowest `scalar` lanes. The caller's variable does not change."""
    recording = recorder("vf.update_mask")
    result = recording.register(FP32 if dtype is None else expect("dtype", dtype, DType), is_mask=True)
    masks.from_count(recording, result, result.dtype, integer("the count of update_mask", scalar))
    if (size := result.dtype.size) not in (2, 4) and result.dtype not in (INT8, UINT8):
        fix = "pass twice the count, and dtype=pl.DT_INT32" if size == 8 else "pass dtype=pl.DT_UINT8"
        passing = "half as many elements pass" if size == 8 else "only every fourth element passes"
        differs(f"makes a mask of 32-bit lanes where vf.update_mask asks for {result.dtype}, so {passing}", fix)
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
