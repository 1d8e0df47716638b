"""Making masks. Each call binds a new mask register."""

from hwmodel.dtypes import FP32, DType
from hwmodel.isa.vector import masks
from hwmodel.isa.vector.masks import MaskPattern
from hwmodel.isa.vector.recorder import Register
from hwmodel.pypto.context import expect, integer
from hwmodel.pypto.registers import recorder
from hwmodel.pypto.registry import PL, VF

PL.export(MaskPattern)


@VF.instruction("VECTOR", "pset")
def create_mask(pattern: MaskPattern = MaskPattern.ALL, dtype: DType = FP32) -> Register:
    recording = recorder("vf.create_mask")
    result = recording.register(expect("dtype", dtype, DType), is_mask=True)
    masks.from_pattern(recording, result, dtype, expect("pattern", pattern, MaskPattern))
    return result


@VF.instruction("VECTOR", "plt")
def update_mask(scalar: int, dtype: DType = FP32) -> Register:
    """Enable the lowest `scalar` lanes. The caller's variable does not change."""
    recording = recorder("vf.update_mask")
    result = recording.register(expect("dtype", dtype, DType), is_mask=True)
    masks.from_count(recording, result, dtype, integer("the count of update_mask", scalar))
    return result
