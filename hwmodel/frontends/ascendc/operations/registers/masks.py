"""Making masks, and their logic."""

from hwmodel.base.dtypes import DType
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.function import Function, Reg
from hwmodel.isa.vector import masks, special
from hwmodel.isa.vector.masks import MaskPattern


@IN_FUNCTION
def mask_from_pattern(function: Function, result: Reg, dtype: DType, pattern: MaskPattern) -> None:
    masks.from_pattern(function.recorder, result, dtype, pattern)


@IN_FUNCTION
def mask_from_count(function: Function, result: Reg, dtype: DType, count: int) -> None:
    masks.from_count(function.recorder, result, dtype, count)


@IN_FUNCTION
def mask_from_special(function: Function, result: Reg, dtype: DType) -> None:
    result.dtype = dtype
    special.read_mask(function.recorder, result, function.core.stream.special.mask)


@IN_FUNCTION
def mask_from_bits(function: Function, result: Reg, source: Reg, block: int) -> None:
    masks.from_bits(function.recorder, result, source, block)


@IN_FUNCTION
def mask_logic(function: Function, instruction: str, result: Reg, mask: Reg, *sources: Reg) -> None:
    masks.logic(function.recorder, instruction, result, sources, mask)
