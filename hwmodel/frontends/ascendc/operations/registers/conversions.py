"""Operations that change a register's type, or round."""

from hwmodel.base.dtypes import FP8E4M3FN, FP8E5M2, Rounding
from hwmodel.frontends.ascendc.operations.registers.pairs import also_on_pairs
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.function import Function, Reg
from hwmodel.isa.vector import conversions

_UNKNOWN = -1  # as a SatMode


@IN_FUNCTION
@also_on_pairs
def cast_lanes(
    function: Function, result: Reg, source: Reg, mask: Reg, place: int, rounding: str, saturation: int
) -> None:
    """Each cast heeds only those fields of its trait that apply to it."""
    types = source.dtype, result.dtype
    rounds = len(conversions.possible_roundings(*types)) > 1 or result.dtype in (FP8E4M3FN, FP8E5M2)
    chooses = saturation != _UNKNOWN and conversions.can_choose_saturation(*types)
    cast = conversions.checked_cast(
        "Cast",
        *types,
        0 if source.dtype.bits == result.dtype.bits else place,
        Rounding[rounding] if rounding and rounds else None,
        bool(saturation) if chooses else None,
    )
    conversions.cast_register(function.recorder, cast, result, source, mask)


@IN_FUNCTION
def round_to_whole(function: Function, result: Reg, source: Reg, mask: Reg, rounding: Rounding) -> None:
    conversions.round_to_whole(function.recorder, "Truncate", result, source, mask, rounding)


@IN_FUNCTION
def multiply_and_cast(function: Function, result: Reg, source: Reg, scalar: float, mask: Reg, place: int) -> None:
    conversions.multiply_and_cast(function.recorder, "MulsCast", result, source, scalar, mask, place)


@IN_FUNCTION
def exp_of_difference(function: Function, result: Reg, first: Reg, second: Reg, mask: Reg, place: int) -> None:
    conversions.exp_of_difference(function.recorder, "ExpSub", result, first, second, mask, place)
