"""Loads and stores of registers."""

from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.function import Address, Function, Reg
from hwmodel.isa.vector import transfers


@IN_FUNCTION
def load_register(function: Function, result: Reg, source: Address) -> None:
    transfers.load(function.recorder, result, source)


@IN_FUNCTION
def store_register(function: Function, target: Address, source: Reg, mask: Reg) -> None:
    transfers.store(function.recorder, target, source, mask, source.dtype.size)
