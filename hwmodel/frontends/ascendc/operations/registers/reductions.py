"""Reductions and counts over a register."""

from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.function import Function, Reg
from hwmodel.isa.vector import reductions


@IN_FUNCTION
def reduce_lanes(function: Function, name: str, result: Reg, source: Reg, mask: Reg, by_block: bool) -> None:
    reductions.reduce(function.recorder, "Reduce", getattr(reductions, name), result, source, mask, by_block)


@IN_FUNCTION
def sum_pairs(function: Function, result: Reg, source: Reg, mask: Reg) -> None:
    reductions.sum_pairs(function.recorder, "PairReduceElem", result, source, mask)


@IN_FUNCTION
def count_earlier_lanes(function: Function, result: Reg, mask: Reg) -> None:
    reductions.count_earlier(function.recorder, "Unsqueeze", result, mask)


@IN_FUNCTION
def count_bytes(function: Function, result: Reg, source: Reg, mask: Reg, half: int, cumulative: bool) -> None:
    reductions.histogram(function.recorder, result, source, mask, half, cumulative)
