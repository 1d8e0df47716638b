"""Comparison of Vec tiles into a mask of bits, and selection by such a mask."""

from collections.abc import Callable

import numpy as np

from hwmodel.base.dtypes import BF16
from hwmodel.base.findings import Fault
from hwmodel.base.layout import ceil_div
from hwmodel.frontends.pypto.operations.memory.reissue import remembered
from hwmodel.frontends.pypto.operations.tile.operands import (
    Operand,
    operand_of,
    operands_of,
    result_of,
    scratch_of,
    second_scalar,
    second_tile,
)
from hwmodel.frontends.pypto.operations.tile.tile_library import ROWS, assert_valid_shape, check_one_type
from hwmodel.frontends.pypto.running.context import integer, issue
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import Tile
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.matrices import Shape
from hwmodel.isa.tile import selection

# In the order of their cmp_mode.
_RELATIONS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


def _packed(shape: Shape) -> Shape:
    return shape[0], ceil_div(shape[1], 8)


def _compare(op: str, relation: np.ufunc, out: Tile, lhs: Tile, rhs: Operand) -> None:
    shape = operand_of(op, lhs).shape
    mask, (sources, scalar) = result_of(op, out, _packed(shape)), operands_of(op, lhs, rhs, shape)
    if scalar is not None:
        assert_valid_shape(op, "the result", out, mask.shape, ROWS)
    issue(selection.compare(op, relation, mask, sources, scalar), [out, lhs, rhs])


def _define_comparison(op: str, relation: np.ufunc) -> None:
    @PL.instruction("VECTOR", "vcmp", NUMBERS, name=op)
    @remembered
    def comparison(out: Tile, lhs: Tile, rhs: Operand) -> None:
        """Over the valid shape of `lhs`. Each row of `out` starts with one bit for each element."""
        _compare(op, relation, out, lhs, rhs)


def _define_numbered(op: str, second: Callable[[str, Operand], Operand]) -> None:
    @PL.instruction("VECTOR", "vcmp", NUMBERS, name=op)
    @remembered
    def numbered(out: Tile, lhs: Tile, rhs: Operand, *, cmp_mode: int = 0) -> None:
        """`cmp_mode` 0 to 5 is eq, ne, lt, le, gt or ge."""
        relation = [*_RELATIONS.values()][integer(f"the cmp_mode of {op}", cmp_mode, 0, len(_RELATIONS) - 1)]
        _compare(op, relation, out, lhs, second(op, rhs))


for _name, _relation in _RELATIONS.items():
    _define_comparison(_name, _relation)
_define_numbered("cmp", second_tile)
_define_numbered("cmps", second_scalar)


def _select(op: str, out: Tile, mask: Tile, lhs: Tile, rhs: Operand, tmp: Tile) -> None:
    result = result_of(op, out)
    bits = operand_of(op, mask, _packed(result.shape), "the mask")
    sources, scalar = operands_of(op, lhs, rhs, result.shape)
    if isinstance(rhs, Tile):
        check_one_type(op, "the result and the operands", out, lhs, rhs)
    elif result.dtype is BF16:
        raise Fault(f"{op} on {BF16} takes two tiles, but its second operand is {scalar!r}")
    else:
        assert_valid_shape(op, "an operand", lhs, result.shape)
    scratch_of(op, tmp)
    issue(selection.select(op, result, bits, sources, scalar), [out, mask, lhs, rhs, tmp])


@PL.instruction("VECTOR", "vsel", NUMBERS)
@remembered
def select(out: Tile, mask: Tile, lhs: Tile, rhs: Operand, tmp: Tile) -> None:
    """`lhs` where the mask is set, and else `rhs`. It leaves `tmp` alone."""
    _select("select", out, mask, lhs, rhs, tmp)


@PL.instruction("VECTOR", "vsel", NUMBERS)
@remembered
def sel(out: Tile, mask: Tile, lhs: Tile, rhs: Tile, tmp: Tile) -> None:
    """The older spelling of select between tiles."""
    _select("sel", out, mask, lhs, second_tile("sel", rhs), tmp)


@PL.instruction("VECTOR", "vsel", NUMBERS)
@remembered
def sels(out: Tile, mask: Tile, src: Tile, tmp: Tile, scalar: int | float) -> None:
    """The older spelling of select with a scalar."""
    _select("sels", out, mask, src, second_scalar("sels", scalar), tmp)
