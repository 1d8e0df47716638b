"""Element-wise arithmetic on Vec tiles, over the destination's valid shape."""

from hwmodel.frontends.pypto.operations.memory.l1_fills import fill_mat, is_mat
from hwmodel.frontends.pypto.operations.memory.reissue import remembered
from hwmodel.frontends.pypto.operations.tile.operands import (
    Operand,
    axis_of,
    matching,
    operand_of,
    result_of,
    row_of,
    scratch_of,
    second_scalar,
    second_tile,
)
from hwmodel.frontends.pypto.operations.tile.reductions import issue_reduction
from hwmodel.frontends.pypto.operations.tile.tile_library import BOTH, COLUMNS, refused
from hwmodel.frontends.pypto.running.context import integer, issue, not_portable
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import Tile
from hwmodel.isa.arithmetic import NUMBERS
from hwmodel.isa.instruction import check_dtype
from hwmodel.isa.tile import formulas, reductions
from hwmodel.isa.tile.elementwise import INDEX_DTYPES, count_up, elementwise, fill, scale_and_add
from hwmodel.isa.tile.formulas import Formula
from hwmodel.isa.tile.reductions import Reduction

_ANY_ROWS_WITH_SCALAR = (formulas.MUL, formulas.MAX, formulas.MIN, formulas.NEG)  # to the vendor's library


def _issue_binary(op: str, formula: Formula, out: Tile, lhs: Tile, rhs: Operand, *tmp: Tile) -> None:
    result = result_of(op, out)
    if isinstance(rhs, Tile | None):
        sources, scalar = [matching(op, lhs, result.shape), matching(op, rhs, result.shape)], None
    else:
        sources, scalar = [matching(op, lhs, result.shape, _asserted_axes(formula))], rhs
    if scalar is not None and not any(dtype.is_float for dtype in formula.dtypes):
        scalar = integer(f"the scalar of {op}", scalar)
    instruction = elementwise(op, formula, result, sources, scalar)
    if tmp:
        instruction.scratch = scratch_of(op, tmp[0], [tile for tile in (out, lhs, rhs) if isinstance(tile, Tile)])
    if formula is formulas.REM:
        _name_remainder(op, scalar is not None)
    issue(instruction, [out, lhs, rhs, *tmp])


def _asserted_axes(formula: Formula) -> slice:
    return COLUMNS if formula in _ANY_ROWS_WITH_SCALAR else BOTH


def _name_remainder(op: str, has_scalar: bool) -> None:
    fix = "compute the remainder with pl.div, pl.mul and pl.sub"
    if op == "rem" and has_scalar:
        not_portable(f"the vendor's compiler refuses a scalar as the second operand of rem.\n  Fix: {fix}.", op)
    else:
        refused(f"{op} is emitted without the tmp tile that the tile library asks for", fix)


def _define_unary(op: str, formula: Formula) -> None:
    axes = _asserted_axes(formula)

    @PL.instruction("VECTOR", formula.instructions, formula.dtypes, name=op)
    @remembered
    def unary(out: Tile, src: Tile) -> None:
        result = result_of(op, out)
        issue(elementwise(op, formula, result, [matching(op, src, result.shape, axes)]), [out, src])


def _define_binary(op: str, formula: Formula, takes_scalar: bool = True) -> None:
    @PL.instruction("VECTOR", formula.instructions, formula.dtypes, name=op)
    @remembered
    def binary(out: Tile, lhs: Tile, rhs: Operand) -> None:
        _issue_binary(op, formula, out, lhs, rhs if takes_scalar else second_tile(op, rhs))


def _define_extreme(op: str, formula: Formula, by_dim: tuple[Reduction, Reduction]) -> None:
    @PL.instruction("VECTOR", f"{formula.instructions} {by_dim[0].across}", formula.dtypes, name=op)
    @remembered
    def extreme(out: Tile, lhs: Tile, rhs: Operand, *, dim: int | None = None) -> None:
        """With `dim` it reduces each row (0) or column (1) of `lhs`, and `rhs` is a tmp tile."""
        if dim is None:
            _issue_binary(op, formula, out, lhs, rhs)
        else:
            issue_reduction(op, by_dim[axis_of(op, dim)], out, lhs, rhs)


def _define_with_scalar(op: str, formula: Formula) -> None:
    @PL.instruction("VECTOR", formula.with_scalar or formula.instructions, formula.dtypes, name=op)
    @remembered
    def with_scalar(out: Tile, lhs: Tile, scalar: int | float) -> None:
        _issue_binary(op, formula, out, lhs, second_scalar(op, scalar))


_define_unary("neg", formulas.NEG)
_define_unary("abs", formulas.ABS)
_define_unary("relu", formulas.RELU)
_define_unary("exp", formulas.EXP)
_define_unary("log", formulas.LOG)
_define_unary("sqrt", formulas.SQRT)
_define_unary("rsqrt", formulas.RSQRT)
_define_unary("recip", formulas.RECIP)
_define_unary("not_", formulas.NOT)
_define_binary("add", formulas.ADD)
_define_binary("sub", formulas.SUB)
_define_binary("mul", formulas.MUL)
_define_binary("div", formulas.DIV)
_define_binary("rem", formulas.REM)
_define_binary("and_", formulas.AND)
_define_binary("or_", formulas.OR)
_define_binary("shl", formulas.SHIFT_LEFT, takes_scalar=False)
_define_binary("shr", formulas.SHIFT_RIGHT, takes_scalar=False)
_define_extreme("maximum", formulas.MAX, reductions.MAX)
_define_extreme("minimum", formulas.MIN, reductions.MIN)
_define_with_scalar("adds", formulas.ADD)
_define_with_scalar("subs", formulas.SUB)
_define_with_scalar("muls", formulas.MUL)
_define_with_scalar("divs", formulas.DIV)
_define_with_scalar("rems", formulas.REM)
_define_with_scalar("ands", formulas.AND)
_define_with_scalar("ors", formulas.OR)
_define_with_scalar("shls", formulas.SHIFT_LEFT)
_define_with_scalar("shrs", formulas.SHIFT_RIGHT)
_define_with_scalar("maxs", formulas.MAX)
_define_with_scalar("mins", formulas.MIN)


@PL.instruction("VECTOR", "vxor", formulas.XOR.dtypes)
@remembered
def xor(out: Tile, lhs: Tile, rhs: Tile, tmp: Tile) -> None:
    _issue_binary("xor", formulas.XOR, out, lhs, second_tile("xor", rhs), tmp)


@PL.instruction("VECTOR", "vxor", formulas.XOR.dtypes)
@remembered
def xors(out: Tile, lhs: Tile, scalar: int, tmp: Tile) -> None:
    _issue_binary("xors", formulas.XOR, out, lhs, second_scalar("xors", scalar), tmp)


@PL.instruction("VECTOR", "vadd", formulas.ADD_THREE.dtypes)
@remembered
def addc(out: Tile, a: Tile, b: Tile, c: Tile) -> None:
    """out = a + b + c"""
    result = result_of("addc", out)
    sources = [operand_of("addc", source, result.shape) for source in (a, b, c)]
    refused("the tile library has no addc for this chip", "use pl.add twice")
    issue(elementwise("addc", formulas.ADD_THREE, result, sources), [out, a, b, c])


@PL.instruction("VECTOR", "vaxpy", formulas.HALF_OR_SINGLE)
@remembered
def axpy(out: Tile, src: Tile, alpha: float) -> None:
    """out += alpha * src"""
    result = result_of("axpy", out)
    issue(scale_and_add("axpy", result, matching("axpy", src, result.shape), alpha), [out, src])


@PL.instruction("VECTOR, MTE2", "vbr paths.l1_to_l1", NUMBERS)
@remembered
def expands(out: Tile, scalar: int | float) -> None:
    """Fill the tile with a scalar."""
    if is_mat(out):
        fill_mat(out, scalar)
        return
    result = result_of("expands", out)
    check_dtype("the result of expands", result.dtype, NUMBERS)
    issue(fill("expands", result, scalar), [out])


@PL.instruction("VECTOR", "vci", INDEX_DTYPES)
@remembered
def fill_index(out: Tile, start: int) -> None:
    """out[0, j] = start + j"""
    result = row_of("fill_index", "the result", out)
    issue(count_up("fill_index", result, integer("the start of fill_index", start)), [out])
