"""Lane-wise arithmetic."""

from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.function import Function, Reg
from hwmodel.isa import arithmetic
from hwmodel.isa.vector.lanewise import lanewise


@IN_FUNCTION
def binary(function: Function, op: str, name: str, result: Reg, first: Reg, second: Reg, mask: Reg) -> None:
    lanewise(function.recorder, op, getattr(arithmetic, name), result, [first, second], mask)
