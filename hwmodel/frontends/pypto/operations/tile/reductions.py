"""Reductions of each row or each column of a Vec tile, over the source's valid shape."""

from hwmodel.base.dtypes import UINT16, UINT32
from hwmodel.frontends.pypto.operations.memory.reissue import remembered
from hwmodel.frontends.pypto.operations.tile.operands import axis_of, column_of, operand_of, result_of, scratch_of
from hwmodel.frontends.pypto.operations.tile.tile_library import (
    COLUMNS,
    ROWS,
    assert_not_empty,
    assert_valid_shape,
    refused,
)
from hwmodel.frontends.pypto.running.context import integer, issue
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import Tile
from hwmodel.isa.tile import reductions
from hwmodel.isa.tile.reductions import Reduction

_BY_OP_TYPE = (reductions.SUM, reductions.MAX, reductions.MIN, reductions.PRODUCT)
# The manual promises that these leave their tmp tile alone.
_WITHOUT_SCRATCH = (*reductions.SUM, reductions.ARGMAX[0], reductions.ARGMIN[0])


def issue_reduction(op: str, reduction: Reduction, out: Tile, src: Tile, tmp: object) -> None:
    source = operand_of(op, src, role="the source")
    rows, cols = source.shape
    shape = (0, 0) if not rows * cols else (rows, 1) if reduction.axis else (1, cols)
    result = column_of(op, "the result", out, shape, wider=True) if reduction.axis else result_of(op, out, shape)
    scratch = scratch_of(op, tmp)
    clobbered = () if reduction in _WITHOUT_SCRATCH else scratch
    instruction = reductions.reduce(op, reduction, result, source, clobbered)
    if reduction.axis and source.dtype in (UINT16, UINT32):
        what = f"the tile library finds no maximum or minimum along a row of {source.dtype}"
        refused(what, "use a signed type, or transpose the tile and reduce its columns")
    if reduction.axis or reduction.finds_index:
        assert_not_empty(op, src)
    if rows * cols:
        assert_valid_shape(op, "the result", out, shape, ROWS if reduction.axis else COLUMNS)
    issue(instruction, [out, src, tmp])


def _timing(*forms: Reduction) -> str:
    return " ".join(dict.fromkeys(name for form in forms for name in (form.across, form.combine) if name))


def _define_with_dim(op: str, by_dim: tuple[Reduction, Reduction]) -> None:
    @PL.instruction("VECTOR", _timing(*by_dim), by_dim[1].dtypes, name=op)
    @remembered
    def with_dim(out: Tile, src: Tile, tmp: Tile, *, dim: int = 0) -> None:
        """Reduce each row (dim=0), which takes fewer types, or each column (dim=1)."""
        issue_reduction(op, by_dim[axis_of(op, dim)], out, src, tmp)


def _define_fixed(op: str, reduction: Reduction) -> None:
    @PL.instruction("VECTOR", _timing(reduction), reduction.dtypes, name=op)
    @remembered
    def fixed(out: Tile, src: Tile, tmp: Tile) -> None:
        issue_reduction(op, reduction, out, src, tmp)


def _define_numbered(op: str, dim: int) -> None:
    @PL.instruction("VECTOR", _timing(*(by_dim[dim] for by_dim in _BY_OP_TYPE)), name=op)
    @remembered
    def numbered(out: Tile, src: Tile, tmp: Tile, *, op_type: int = 0) -> None:
        """`op_type` 0 to 3 gives the sum, maximum, minimum or product."""
        by_dim = _BY_OP_TYPE[integer(f"the op_type of {op}", op_type, 0, len(_BY_OP_TYPE) - 1)]
        issue_reduction(op, by_dim[dim], out, src, tmp)


_WITH_DIM = {
    "sum": reductions.SUM,
    "prod": reductions.PRODUCT,
    "argmax": reductions.ARGMAX,
    "argmin": reductions.ARGMIN,
}
for _name, _by_dim in _WITH_DIM.items():
    _define_with_dim(_name, _by_dim)
for _dim, _prefix in enumerate(("row", "col")):
    _define_numbered(f"{_prefix}_reduce", _dim)
    for _name, _by_dim in {**_WITH_DIM, "max": reductions.MAX, "min": reductions.MIN}.items():
        _define_fixed(f"{_prefix}_{_name}", _by_dim[_dim])
