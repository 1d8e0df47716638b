"""Matrix multiplication."""

from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations import vendor_limits
from hwmodel.frontends.pypto.operations.cube.accumulators import AccPhase
from hwmodel.frontends.pypto.operations.memory.reissue import remembered
from hwmodel.frontends.pypto.running.context import expect, issue, not_portable, warn
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, tile_in
from hwmodel.isa.cube import MX_GROUP, MX_PARTNERS, MX_STEP, PARTNERS, mmad
from hwmodel.isa.memory import Space

Phase = AccPhase | None


@PL.instruction("CUBE", "cube", PARTNERS)
@remembered
def matmul(
    dst_tile: Tile, lhs_tile: Tile, rhs_tile: Tile, bias_tile: Tile | None = None, /, *, phase: Phase = None
) -> None:
    """dst = lhs @ rhs, plus the bias row if one is given."""
    if bias_tile is not None and tile_in("the bias of matmul", bias_tile, MemorySpace.Bias).shape[0] != 1:
        raise Fault(f"the bias of matmul must be one row, but is {bias_tile}")
    _multiply("matmul", dst_tile, lhs_tile, rhs_tile, bias_tile, phase)


@PL.instruction("CUBE", "cube", PARTNERS)
@remembered
def matmul_acc(dst_tile: Tile, acc_tile: Tile, lhs_tile: Tile, rhs_tile: Tile, *, phase: Phase = None) -> None:
    """dst = acc + lhs @ rhs"""
    _multiply("matmul_acc", dst_tile, lhs_tile, rhs_tile, tile_in("the accumulator", acc_tile, MemorySpace.Acc), phase)


@PL.instruction("CUBE", "cube", MX_PARTNERS)
@remembered
def matmul_mx(
    dst_tile: Tile, lhs_tile: Tile, rhs_tile: Tile, scale_a: Tile, scale_b: Tile, *, phase: Phase = None
) -> None:
    """As `matmul`, with a power-of-two scale for every 32 elements along k."""
    _multiply("matmul_mx", dst_tile, lhs_tile, rhs_tile, None, phase, (scale_a, scale_b))


@PL.instruction("CUBE", "cube", MX_PARTNERS)
@remembered
def matmul_mx_acc(
    dst_tile: Tile, acc_tile: Tile, lhs_tile: Tile, rhs_tile: Tile, scale_a: Tile, scale_b: Tile, *, phase: Phase = None
) -> None:
    """As `matmul_acc`, with the scales of `matmul_mx`."""
    start = tile_in("the accumulator", acc_tile, MemorySpace.Acc)
    _multiply("matmul_mx_acc", dst_tile, lhs_tile, rhs_tile, start, phase, (scale_a, scale_b))


def _multiply(
    op: str, result: Tile, left: Tile, right: Tile, start: Tile | None, phase: Phase, scales: tuple[Tile, ...] = ()
) -> None:
    """The valid shapes of left and right give m, k and n."""
    tile_in(f"the result of {op}", result, MemorySpace.Acc)
    tile_in(f"the left operand of {op}", left, MemorySpace.Left)
    tile_in(f"the right operand of {op}", right, MemorySpace.Right)
    if scales:
        tile_in(f"scale_a of {op}", scales[0], MemorySpace.ScaleLeft)
        tile_in(f"scale_b of {op}", scales[1], MemorySpace.ScaleRight)
    unit_flag = None if phase is None else expect(f"the phase of {op}", phase, AccPhase).value
    (m, k), n = left.valid_shape, right.valid_shape[1]
    if 0 in (m, n, k):
        m = n = k = 0
    if scales:
        _check_scaled(op, result, left, right, scales, k)
    bias = start if start and start.space is Space.BIAS_TABLE else None
    for tile, needed in [(right, (k, n)), (result, (m, n)), (bias, (1, n))]:
        if tile and (needed[0] > tile.shape[0] or needed[1] > tile.shape[1]):
            raise Fault(f"{op} with m, n, k = {m}, {n}, {k} needs {list(needed)} elements of {tile}")
    initial = bias or (start and _accumulator(op, result, start))
    instruction = mmad(op, result, left, right, m, n, k, initial, (scales[0], scales[1]) if scales else None, unit_flag)
    if m:
        result.written_span = m, n
    # The unit flag takes the place of the accumulator's lock.
    issue(instruction, [left, right, bias, *scales] if unit_flag else [result, start, left, right, *scales])


def _accumulator(op: str, result: Tile, given: Tile) -> Tile:
    if given.dtype is not result.dtype:
        raise Fault(f"the accumulator of {op} is {given.dtype}, but must be {result.dtype}")
    if op == "matmul_mx_acc" and given.shape != result.shape:
        vendor_limits.refused(f"{op} from {given} into {result}", "pass one tile as both", "shape")
    if given.address == result.address:
        return result
    what = f"has {op} add to what its result holds, and never reads {given}"
    not_portable(f"the vendor's compiler {what}.\n  Fix: pass one tile as both.", "accumulator")
    return given


def _check_scaled(op: str, result: Tile, left: Tile, right: Tile, scales: tuple[Tile, ...], k: int) -> None:
    (rows, depth), cols = left.shape, right.shape[1]
    if depth % MX_STEP:
        raise Fault(f"the k of {op} must be a multiple of {MX_STEP}, but its left operand is {left}")
    if k % MX_STEP:
        warn("invalid-argument", f"the valid k of {op} is {k}, but must be a multiple of {MX_STEP}")
    (of_left, of_right), groups = scales, depth // MX_GROUP
    shapes = [(right, (depth, cols)), (result, (rows, cols)), (of_left, (rows, groups)), (of_right, (groups, cols))]
    for tile, shape in shapes:
        if tile.shape != shape:
            raise Fault(f"{op} of {[rows, depth]} by {cols} columns needs a {list(shape)} tile, but is given {tile}")
