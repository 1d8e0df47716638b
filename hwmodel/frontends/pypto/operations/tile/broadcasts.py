"""Arithmetic between a Vec tile and one value for each of its rows (dim 0) or columns (dim 1)."""

from dataclasses import replace

from hwmodel.frontends.pypto.operations.memory.reissue import remembered
from hwmodel.frontends.pypto.operations.tile.operands import axis_of, column_of, operand_of, result_of
from hwmodel.frontends.pypto.operations.tile.tile_library import COLUMNS, ROWS, assert_valid_shape
from hwmodel.frontends.pypto.running.context import integer, issue, not_portable
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import Tile
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.memory import Region
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.tile import formulas
from hwmodel.isa.tile.elementwise import check_alike, duplicate, elementwise, with_blocks
from hwmodel.isa.tile.formulas import Formula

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
    whole, narrow = src, scalar
    if _comes_first(dim, src, scalar, result):
        whole, narrow, formula = scalar, src, formulas.mirrored(formula)
    source = operand_of(op, whole, result.shape)
    if dim == 0 and isinstance(narrow, Tile) and narrow.valid_shape[1] * narrow.dtype.size == BLOCK_BYTES:
        blocks = operand_of(op, narrow, (result.shape[0], narrow.valid_shape[1]), _ROLE)
        instruction = with_blocks(op, formula, result, source, blocks)
    else:
        instruction = elementwise(op, formula, result, (source, _broadcast(op, dim, narrow, result)))
    if whole.valid_shape != result.shape and result.pattern.size and not (dim and result.shape[0] == 1):
        not_portable(
            f"the source of {op} has the valid shape {list(whole.valid_shape)} and the result {list(result.shape)}."
            " Where they differ, the vendor's tile library broadcasts the source in place of the last operand."
            "\n  Fix: give both one valid shape with pl.set_validshape.",
            "broadcast",
        )
    elif dim == 0:
        assert_valid_shape(op, _ROLE, narrow, (result.shape[0], narrow.valid_shape[1]))
    issue(instruction, [out, src, scalar])


def _comes_first(dim: int, src: object, scalar: object, result: Region) -> bool:
    """Whether the operand to broadcast is the first, as the vendor's library allows."""
    if not (isinstance(src, Tile) and isinstance(scalar, Tile)):
        return False
    return src.shape[1 - dim] < result.shape[1 - dim] and scalar.valid_shape == result.shape


def _define_with_dim(op: str, formula: Formula) -> None:
    @PL.instruction("VECTOR", formula.instructions, formula.dtypes, name=op)
    @remembered
    def with_dim(out: Tile, src: Tile, scalar: Tile, *, dim: int = 0) -> None:
        _issue(op, formula, axis_of(op, dim), out, src, scalar)


def _define_fixed(op: str, formula: Formula, dim: int) -> None:
    @PL.instruction("VECTOR", formula.instructions, formula.dtypes, name=op)
    @remembered
    def fixed(out: Tile, src: Tile, scalar: Tile) -> None:
        _issue(op, formula, dim, out, src, scalar)


def _define_numbered(op: str, dim: int) -> None:
    by_op_type = [*_ARITHMETIC.values()]

    @PL.instruction("VECTOR", " ".join(each.instructions for each in by_op_type), formulas.UP_TO_32_BITS, name=op)
    @remembered
    def numbered(out: Tile, src: Tile, scalar: Tile, *, op_type: int = 0) -> None:
        """`op_type` 0 to 5 adds, subtracts, multiplies, divides, or takes the maximum or minimum."""
        _issue(op, by_op_type[integer(f"the op_type of {op}", op_type, 0, len(by_op_type) - 1)], dim, out, src, scalar)


def _define_copy(op: str, dim: int) -> None:
    @PL.instruction("VECTOR", "vmov", NUMBERS, name=op)
    @remembered
    def copy(out: Tile, src: Tile) -> None:
        """Repeat the first column, or row, of `src`."""
        result = result_of(op, out)
        source = _broadcast(op, dim, src, result, wider=True)
        check_alike(op, result, [source], NUMBERS)
        assert_valid_shape(op, _ROLE, src, source.shape, COLUMNS if dim else ROWS)
        issue(duplicate(op, result, source), [out, src])


_FORMULAS = {**_ARITHMETIC, "expdif": formulas.EXP_OF_DIFFERENCE}
for _name, _formula in _FORMULAS.items():
    _define_with_dim(f"expand_{_name}", _formula)
for _dim, _prefix in enumerate(("row_expand", "col_expand")):
    _define_copy(_prefix, _dim)
    _define_numbered(f"{_prefix}_binop", _dim)
    for _name, _formula in _FORMULAS.items():
        _define_fixed(f"{_prefix}_{_name}", _formula, _dim)
