"""Arithmetic between a Vec tile and one value for each of its rows (dim 0) or columns (dim 1)."""

from dataclasses import replace

from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.tile import formulas
from hwmodel.isa.tile.elementwise import check_alike, duplicate, elementwise, with_blocks
from hwmodel.isa.tile.formulas import Formula
from hwmodel.pypto.context import integer, issue
from hwmodel.pypto.ops.operands import axis_of, column_of, operand_of, result_of
from hwmodel.pypto.registry import PL
from hwmodel.pypto.tiles import Tile

_ROLE = "the broadcast operand"
# In the order of their op_type.
_ARITHMETIC = {
    name: replace(getattr(formulas, name.upper()), dtypes=formulas.UP_TO_32_BITS)
    for name in ("add", "sub", "mul", "div", "max", "min")
}


def _broadcast(op: str, dim: int, tile: Tile, result: Region, wider: bool = False) -> Region:
    rows, cols = result.shape
    return operand_of(op, tile, (1, cols), _ROLE) if dim else column_of(op, _ROLE, tile, (rows, 1), wider)


def _issue(op: str, formula: Formula, dim: int, out: Tile, src: Tile, scalar: Tile) -> None:
    result = result_of(op, out)
    source = operand_of(op, src, result.shape)
    if dim == 0 and isinstance(scalar, Tile) and scalar.valid_shape[1] * scalar.dtype.size == BLOCK_BYTES:
        blocks = operand_of(op, scalar, (result.shape[0], scalar.valid_shape[1]), _ROLE)
        instruction = with_blocks(op, formula, result, source, blocks)
    else:
        instruction = elementwise(op, formula, result, (source, _broadcast(op, dim, scalar, result)))
    issue(instruction, [out, src, scalar])


def _define_with_dim(op: str, formula: Formula) -> None:
    @PL.instruction("VECTOR", formula.instructions, formula.dtypes, name=op)
    def with_dim(out: Tile, src: Tile, scalar: Tile, *, dim: int = 0) -> None:
        _issue(op, formula, axis_of(op, dim), out, src, scalar)


def _define_fixed(op: str, formula: Formula, dim: int) -> None:
    @PL.instruction("VECTOR", formula.instructions, formula.dtypes, name=op)
    def fixed(out: Tile, src: Tile, scalar: Tile) -> None:
        _issue(op, formula, dim, out, src, scalar)


def _define_numbered(op: str, dim: int) -> None:
    by_op_type = [*_ARITHMETIC.values()]

    @PL.instruction("VECTOR", " ".join(each.instructions for each in by_op_type), formulas.UP_TO_32_BITS, name=op)
    def numbered(out: Tile, src: Tile, scalar: Tile, *, op_type: int) -> None:
        """`op_type` 0 to 5 adds, subtracts, multiplies, divides, or takes the maximum or minimum."""
        _issue(op, by_op_type[integer(f"the op_type of {op}", op_type, 0, len(by_op_type) - 1)], dim, out, src, scalar)


def _define_copy(op: str, dim: int) -> None:
    @PL.instruction("VECTOR", "vmov", NUMBERS, name=op)
    def copy(out: Tile, src: Tile) -> None:
        """Repeat the first column, or row, of `src`."""
        result = result_of(op, out)
        source = _broadcast(op, dim, src, result, wider=True)
        check_alike(op, result, [source], NUMBERS)
        issue(duplicate(op, result, source), [out, src])


_FORMULAS = {**_ARITHMETIC, "expdif": formulas.EXP_OF_DIFFERENCE}
for _name, _formula in _FORMULAS.items():
    _define_with_dim(f"expand_{_name}", _formula)
for _dim, _prefix in enumerate(("row_expand", "col_expand")):
    _define_copy(_prefix, _dim)
    _define_numbered(f"{_prefix}_binop", _dim)
    for _name, _formula in _FORMULAS.items():
        _define_fixed(f"{_prefix}_{_name}", _formula, _dim)
