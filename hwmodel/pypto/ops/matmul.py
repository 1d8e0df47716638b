"""Matrix multiplication."""

from hwmodel.findings import Fault
from hwmodel.isa.cube import ACCUMULATORS, mmad
from hwmodel.pypto.context import issue
from hwmodel.pypto.registry import PL
from hwmodel.pypto.tiles import MemorySpace, Tile, tile_in


@PL.instruction("CUBE", "cube", ACCUMULATORS)
def matmul(dst_tile: Tile, lhs_tile: Tile, rhs_tile: Tile, bias_tile: Tile | None = None) -> None:
    """dst = lhs @ rhs, plus the bias row if one is given."""
    bias = None if bias_tile is None else tile_in("the bias of matmul", bias_tile, MemorySpace.Bias)
    _multiply("matmul", dst_tile, lhs_tile, rhs_tile, bias)


@PL.instruction("CUBE", "cube", ACCUMULATORS)
def matmul_acc(dst_tile: Tile, acc_tile: Tile, lhs_tile: Tile, rhs_tile: Tile) -> None:
    """dst = acc + lhs @ rhs."""
    _multiply("matmul_acc", dst_tile, lhs_tile, rhs_tile, tile_in("the accumulator", acc_tile, MemorySpace.Acc))


def _multiply(op: str, result: Tile, left: Tile, right: Tile, start: Tile | None) -> None:
    tile_in(f"the result of {op}", result, MemorySpace.Acc)
    tile_in(f"the left operand of {op}", left, MemorySpace.Left)
    tile_in(f"the right operand of {op}", right, MemorySpace.Right)
    (m, k), n = left.valid_shape, right.valid_shape[1]
    if 0 in (m, n, k):
        m = n = k = 0
    start_shape = (1 if start and start.type.target_memory is MemorySpace.Bias else m, n)
    for tile, needed in [(right, (k, n)), (result, (m, n)), (start, start_shape)]:
        if tile and (needed[0] > tile.shape[0] or needed[1] > tile.shape[1]):
            raise Fault(f"{op} with m, n, k = {m}, {n}, {k} needs {list(needed)} elements of {tile}")
    regions = (
        result.region((m, n)),
        left.region((m, k)),
        right.region((k, n)),
        start.region(start_shape) if start else None,
    )
    issue(mmad(op, *regions), [result, start, left, right])
