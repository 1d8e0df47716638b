"""Lane-wise arithmetic and comparison."""

import numpy as np

from hwmodel.frontends.ascendc.operations.registers.pairs import also_on_pairs
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.function import Function, Reg
from hwmodel.isa import arithmetic
from hwmodel.isa.vector import lanewise, sequences


@IN_FUNCTION
@also_on_pairs
def compute_lanes(function: Function, op: str, name: str, merging: bool, result: Reg, mask: Reg, *sources: Reg) -> None:
    lanewise.lanewise(function.recorder, op, getattr(arithmetic, name), result, sources, mask, merging=merging)


@IN_FUNCTION
@also_on_pairs
def compute_with_scalar(
    function: Function, op: str, name: str, scalar: float, result: Reg, mask: Reg, *sources: Reg
) -> None:
    lanewise.lanewise(function.recorder, op, getattr(arithmetic, name), result, sources, mask, scalar)


@IN_FUNCTION
@also_on_pairs
def compute_sequence(function: Function, op: str, name: str, result: Reg, mask: Reg, *sources: Reg) -> None:
    sequences.follow(function.recorder, f"{op} at this precision", getattr(sequences, name), result, sources, mask)


@IN_FUNCTION
def compute_logarithm(function: Function, base: int, denormals: bool, result: Reg, source: Reg, mask: Reg) -> None:
    sequences.logarithm(function.recorder, f"Log{base}", base, denormals, result, source, mask)


@IN_FUNCTION
def multiply_long(function: Function, low: Reg, high: Reg, first: Reg, second: Reg, mask: Reg) -> None:
    lanewise.multiply_long(function.recorder, "Mull", low, high, [first, second], mask)


@IN_FUNCTION
def add_with_carry(function: Function, op: str, subtract: bool, carry: Reg, total: Reg, *operands: Reg) -> None:
    lanewise.add_with_carry(function.recorder, op, [carry, total], operands, subtract)


@IN_FUNCTION
@also_on_pairs
def compare_lanes(function: Function, relation: str, result: Reg, first: Reg, second: Reg, mask: Reg) -> None:
    lanewise.compare(function.recorder, "Compare", getattr(np, relation), result, first, second, mask)


@IN_FUNCTION
@also_on_pairs
def compare_with_scalar(function: Function, relation: str, result: Reg, first: Reg, scalar: float, mask: Reg) -> None:
    lanewise.compare(function.recorder, "Compares", getattr(np, relation), result, first, scalar, mask)


@IN_FUNCTION
def count_up(function: Function, result: Reg, start: float, reverse: bool) -> None:
    lanewise.count_up(function.recorder, result, start, reverse)
