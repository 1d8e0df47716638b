"""Comparison of Vec tiles into a mask of bits, and selection by such a mask."""

import numpy as np

from hwmodel.dtypes import BF16
from hwmodel.findings import Fault
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.tile import selection
from hwmodel.layout import ceil_div
from hwmodel.pypto.context import issue
from hwmodel.pypto.ops.operands import Operand, operand_of, operands_of, result_of, scratch_of
from hwmodel.pypto.registry import PL
from hwmodel.pypto.tiles import Shape, Tile


def _packed(shape: Shape) -> Shape:
    return shape[0], ceil_div(shape[1], 8)


def _define_comparison(op: str, relation: np.ufunc) -> None:
    @PL.instruction("VECTOR", "vcmp", NUMBERS, name=op)
    def comparison(out: Tile, lhs: Tile, rhs: Operand) -> None:
        """Over the valid shape of `lhs`. Each row of `out` starts with one bit for each element."""
        shape = operand_of(op, lhs).shape
        mask = result_of(op, out, _packed(shape))
        issue(selection.compare(op, relation, mask, *operands_of(op, lhs, rhs, shape)), [out, lhs, rhs])


_define_comparison("eq", np.equal)
_define_comparison("ne", np.not_equal)
_define_comparison("lt", np.less)
_define_comparison("le", np.less_equal)
_define_comparison("gt", np.greater)
_define_comparison("ge", np.greater_equal)


@PL.instruction("VECTOR", "vsel", NUMBERS)
def select(out: Tile, mask: Tile, lhs: Tile, rhs: Operand, tmp: Tile) -> None:
    """`lhs` where the mask is set, and else `rhs`. It leaves `tmp` alone."""
    result = result_of("select", out)
    bits = operand_of("select", mask, _packed(result.shape), "the mask")
    sources, scalar = operands_of("select", lhs, rhs, result.shape)
    if scalar is not None and result.dtype is BF16:
        raise Fault(f"select on {BF16} takes two tiles, but its second operand is {scalar!r}")
    scratch_of("select", tmp)
    issue(selection.select("select", result, bits, sources, scalar), [out, mask, lhs, rhs, tmp])
