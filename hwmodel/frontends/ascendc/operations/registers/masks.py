"""Making masks."""

from hwmodel.base.dtypes import DType
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.function import Function, Reg
from hwmodel.isa.vector import masks


@IN_FUNCTION
def mask_from_count(function: Function, result: Reg, dtype: DType, count: int) -> None:
    masks.from_count(function.recorder, result, dtype, count)
