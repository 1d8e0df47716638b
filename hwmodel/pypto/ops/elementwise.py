"""Element-wise arithmetic on Vec tiles, over the destination's valid shape."""

from hwmodel.findings import Fault
from hwmodel.isa import arithmetic
from hwmodel.isa.memory import Region
from hwmodel.isa.tile.elementwise import elementwise, fill
from hwmodel.pypto.context import issue
from hwmodel.pypto.registry import PL
from hwmodel.pypto.tiles import MemorySpace, Tile, tile_in


def result_of(op: str, out: object) -> Region:
    return tile_in(f"the result of {op}", out, MemorySpace.Vec).region()


def operand_of(op: str, source: object, result: Region) -> Region:
    tile = tile_in(f"an operand of {op}", source, MemorySpace.Vec)
    if any(size > max(limits) for size, *limits in zip(result.shape, tile.shape, tile.valid_shape, strict=True)):
        raise Fault(f"{op} needs {list(result.shape)} elements of each operand, but one is {tile}")
    return tile.region(result.shape)


def _define_unary(op: str, operation: arithmetic.Lanewise) -> None:
    @PL.instruction("VECTOR", operation.instruction, operation.dtypes, name=op)
    def unary(out: Tile, src: Tile) -> None:
        result = result_of(op, out)
        issue(elementwise(op, operation, result, [operand_of(op, src, result)]), [out, src])


def _define_binary(op: str, operation: arithmetic.Lanewise) -> None:
    @PL.instruction("VECTOR", operation.instruction, operation.dtypes, name=op)
    def binary(out: Tile, lhs: Tile, rhs: Tile | int | float) -> None:
        result, is_scalar = result_of(op, out), not isinstance(rhs, Tile | None)
        sources = [operand_of(op, source, result) for source in ([lhs] if is_scalar else [lhs, rhs])]
        issue(elementwise(op, operation, result, sources, rhs if is_scalar else None), [out, lhs, rhs])


_define_unary("neg", arithmetic.NEG)
_define_unary("abs", arithmetic.ABS)
_define_unary("relu", arithmetic.RELU)
_define_unary("exp", arithmetic.EXP)
_define_unary("log", arithmetic.LOG)
_define_unary("sqrt", arithmetic.SQRT)
_define_binary("add", arithmetic.ADD)
_define_binary("sub", arithmetic.SUB)
_define_binary("mul", arithmetic.MUL)
_define_binary("div", arithmetic.DIV)
_define_binary("maximum", arithmetic.MAX)
_define_binary("minimum", arithmetic.MIN)
_define_binary("and_", arithmetic.AND)


@PL.instruction("VECTOR", "vbr")
def expands(out: Tile, scalar: int | float) -> None:
    """Fill the tile with a scalar."""
    issue(fill("expands", result_of("expands", out), scalar), [out])
