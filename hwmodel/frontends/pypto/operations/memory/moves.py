"""Moves and inserts: between tiles."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any

from hwmodel.base.dtypes import FP32, INT32, INT64, UINT64
from hwmodel.base.findings import Fault, SyntaxFault
from hwmodel.base.layout import Format
from hwmodel.frontends.pypto.operations import vendor_limits
from hwmodel.frontends.pypto.operations.cube.accumulators import NO_OPTIONS, Drain, ReluPreMode, STPhase
from hwmodel.frontends.pypto.operations.memory.reissue import remembered
from hwmodel.frontends.pypto.running.context import current, expect, issue, not_portable, warn
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tensors import listed
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, pair, tile_in
from hwmodel.isa import copies, fixpipe, fractals, loads
from hwmodel.isa.fixpipe import Split
from hwmodel.isa.instruction import Instruction, check_dtype
from hwmodel.isa.matrices import CORNER, Shape, check_corner
from hwmodel.isa.memory import Region, Space
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.tile.elementwise import duplicate

_ROW_BYTES = {Space.BIAS_TABLE: 64, Space.FIXPIPE: 128}


@PL.export
class AccToVecMode(Enum):
    SingleModeVec0 = auto()
    SingleModeVec1 = auto()
    DualModeSplitM = auto()
    DualModeSplitN = auto()


_SPLITS = {AccToVecMode.DualModeSplitM: Split.M, AccToVecMode.DualModeSplitN: Split.N}


@PL.instruction("MTE1, MTE3, FIXP, VECTOR", "paths")
@remembered
def move(
    dst_tile: Tile,
    src_tile: Tile,
    offset: Sequence[int] | int | None = None,
    *,
    acc_to_vec_mode: AccToVecMode | None = None,
    relu_pre_mode: ReluPreMode | None = None,
    scale: float | Tile | None = None,
    phase: STPhase | None = None,
    **older: Any,
) -> None:
    """Copy a tile to one of its shape. `offset` is a corner in the larger of the two, which makes it a part."""
    target, source = tile_in("the destination of move", dst_tile), tile_in("the source of move", src_tile)
    corner = None if offset is None else pair("the offset of move", listed(offset, 2), low=0)
    drain = Drain.of("move", relu_pre_mode, scale, phase, older)
    if acc_to_vec_mode is not None:
        if (source.space, target.space) != (Space.L0C, Space.UB):
            raise Fault(f"acc_to_vec_mode is for a move from Acc to Vec, but this is from {source} to {target}")
        expect("acc_to_vec_mode", acc_to_vec_mode, AccToVecMode)
    _move(target, source, corner, acc_to_vec_mode, drain)


def _move(target: Tile, source: Tile, corner: Shape | None, mode: AccToVecMode | None, drain: Drain) -> None:
    if source.space is Space.L0C and target.space in (Space.UB, Space.L1):
        inserts = corner is not None and _is_insertion(target, source, corner)
        _check_portable_drain(target, corner, inserts, mode, drain)
        _leave_acc("move", target, source, corner, inserts, mode, drain)
        return
    path = _PATHS.get((source.space, target.space))
    if path is None:
        ways = "from Mat to Left, Right, Bias, Scaling, ScaleLeft or ScaleRight, and from Acc or Vec to Vec or Mat"
        raise Fault(f"no move goes from {source} to {target}: there are those {ways}")
    if drain != NO_OPTIONS:
        drain.refuse_for("move", source)
    if source.dtype is not target.dtype and target.space is not Space.BIAS_TABLE:
        check_dtype(f"the source of a move into a {target.dtype} tile", source.dtype, [target.dtype])
    if source.space is Space.UB and _is_insertion(target, source, corner):
        issue(_insertion("move", target, source, corner or CORNER), [target, source])
        return
    _check_extraction(target, source, corner)
    if source.space is target.space and corner is not None:
        vendor_limits.check_moved_dtype("a move with an offset", source.dtype, vendor_limits.PART_DTYPES)
    issue(path(target, source, corner or CORNER), [target, source])


@PL.instruction("MTE3, FIXP", "paths")
@remembered
def insert(
    dst_tile: Tile,
    src_tile: Tile,
    offset: Sequence[int] | int,
    *,
    relu_pre_mode: ReluPreMode | None = None,
    scale: float | Tile | None = None,
    phase: STPhase | None = None,
) -> None:
    """Put the source's valid part into a Mat tile at `offset`.

    From Vec, bytes keep their order, so NZ into ZN transposes. From Acc they pass ReLU and the scale, and are rounded.
    """
    target = tile_in("the destination of insert", dst_tile, MemorySpace.Mat, MemorySpace.Vec)
    source = tile_in("the source of insert", src_tile, MemorySpace.Vec, MemorySpace.Acc)
    corner = pair("the offset of insert", listed(offset, 2), low=0)
    drain = Drain.of("insert", relu_pre_mode, scale, phase, {})
    if target.space is Space.UB:
        what = "locks the tiles of an insert for MTE3, though into Vec another pipe does the work"
        not_portable(f"the vendor's compiler {what}.\n  Fix: use pl.move with the same offset.", "pipe")
    if source.space is Space.L0C:
        _leave_acc("insert", target, source, corner, True, None, drain)
        return
    drain.refuse_for("insert", source)
    check_dtype(f"the source of an insert into a {target.dtype} tile", source.dtype, [target.dtype])
    issue(_insertion("insert", target, source, corner), [target, source])


def _is_insertion(target: Tile, source: Tile, corner: Shape | None) -> bool:
    mirrored = target.form.mirrors(source.form)
    room = target.shape[::-1] if mirrored else target.shape
    if room == source.shape:
        return mirrored and target.space is Space.L1
    return corner is not None and room[0] >= source.shape[0] and room[1] >= source.shape[1]


def _check_extraction(target: Tile, source: Tile, corner: Shape | None) -> None:
    if corner is None:
        # PyPTO lets mirrored shapes pass, but only the copy within UB then compiles.
        if target.shape != source.shape and not (target.shape[::-1] == source.shape and target.space is source.space):
            raise Fault(f"a move without an offset needs equal shapes, but this is from {source} to {target}")
        return
    rows, cols = target.valid_shape
    if corner[0] + rows > source.shape[0] or corner[1] + cols > source.shape[1]:
        raise Fault(f"move takes {[rows, cols]} elements at {list(corner)} from {source}", "out-of-bounds")
    if target.shape[0] > source.shape[0] or target.shape[1] > source.shape[1]:
        raise Fault(f"with an offset, one tile of a move must fit in the other, but this is from {source} to {target}")


def _check_room(op: str, target: Tile, shape: Shape, corner: Shape, room: Shape) -> None:
    if corner[0] + shape[0] > room[0] or corner[1] + shape[1] > room[1]:
        warn("out-of-bounds", f"{op} puts {list(shape)} elements at {list(corner)}, which reach past {target}")


def _to_l0(target: Tile, source: Tile, corner: Shape) -> Instruction:
    """Whole fractals move: those of the valid part if the destination is compact, and else all of it."""
    # A transposing move of bytes is always compact.
    packs = target.dtype.bits <= 8 and source.type.layout is not target.type.layout
    rows, cols = span = target.form.whole_fractals(target.valid_shape) if packs else target.span
    room = min(rows, source.shape[0] - corner[0]), min(cols, source.shape[1] - corner[1])
    instruction = loads.load_l0("move", target, source, span, corner, span, room)
    vendor_limits.check_moved_dtype("a move into L0", source.dtype, vendor_limits.L0_DTYPES)
    target.written_span = span
    return instruction


def _to_table(target: Tile, source: Tile, corner: Shape) -> Instruction:
    """A bias or a row of quantisation words moves whole, whatever is valid."""
    rows, cols = target.shape
    if rows != 1 or source.shape[0] != 1 or cols * target.dtype.size % _ROW_BYTES[target.space]:
        rule = f"one row of a multiple of {_ROW_BYTES[target.space]} B"
        raise Fault(f"a move to {target.type.target_memory.name} takes {rule}, but this is from {source} to {target}")
    check_corner("move", corner, (1, BLOCK_BYTES * 8 // source.dtype.bits))
    row = source.region(target.shape, corner)
    if target.space is Space.FIXPIPE:
        check_dtype("a Scaling tile", target.dtype, [INT64, UINT64])
        return copies.copy("move", target.region(target.shape), row)
    check_dtype(f"a Bias tile filled from {source.dtype}", target.dtype, [FP32 if source.dtype.is_float else INT32])
    return copies.copy_to_bias_table("move", target.buffer, target.address, row, widen_fp16=True)


def _within_ub(target: Tile, source: Tile, corner: Shape) -> Instruction:
    """The destination's valid part is filled. Without an offset, the source's limits it too."""
    given, wanted = source.type.layout, target.type.layout
    to_fractals = given is Format.ND and wanted in (Format.NZ, Format.ZN)
    rows, cols = target.valid_shape
    if corner == CORNER:
        rows, cols = min(rows, source.valid_shape[0]), cols if to_fractals else min(cols, source.valid_shape[1])
    result, operand = target.region((rows, cols)), source.region((rows, cols), corner)
    if to_fractals and corner != CORNER:
        vendor_limits.refused(f"a move with an offset from ND to {wanted}", "move the part to an ND tile first", "part")
    if to_fractals and wanted is Format.NZ:
        vendor_limits.check_moved_dtype("a move from ND to NZ", source.dtype, vendor_limits.TO_NZ_DTYPES)
        return fractals.to_nz("move", result, operand, target.span[0])
    if to_fractals:
        return fractals.to_zn("move", result, operand)
    if given is not wanted and 1 not in (rows, cols):
        raise Fault(f"a move in Vec cannot turn {given} into {wanted}, only ND into NZ or ZN")
    return duplicate("move", result, operand)


def _to_l1(target: Tile, source: Tile, corner: Shape) -> Instruction:
    return _unconverted("move", target, CORNER, source, corner, target.valid_shape)


def _insertion(op: str, target: Tile, source: Tile, corner: Shape) -> Instruction:
    vendor_limits.check_moved_dtype("an insertion", source.dtype, vendor_limits.PART_DTYPES)
    if target.space is Space.L1:
        return _unconverted(op, target, corner, source, CORNER, source.valid_shape)
    if target.type.layout is not source.type.layout:
        raise Fault(f"a part of a Vec tile is filled in its own layout, {target.type.layout}, not {source.type.layout}")
    _check_room(op, target, source.valid_shape, corner, target.shape)
    return duplicate(op, target.region(source.valid_shape, corner), source.region())


def _unconverted(op: str, target: Tile, place: Shape, source: Tile, corner: Shape, shape: Shape) -> Instruction:
    _check_room(op, target, shape, place, target.shape[::-1] if target.form.mirrors(source.form) else target.shape)
    return loads.ub_to_l1(op, target, source, shape, corner, place)


_PATHS: dict[tuple[Space, Space], Callable[[Tile, Tile, Shape], Instruction]] = {
    **{(Space.L1, space): _to_l0 for space in loads.L0_SPACES},
    **{(Space.L1, space): _to_table for space in _ROW_BYTES},
    (Space.UB, Space.UB): _within_ub,
    (Space.UB, Space.L1): _to_l1,
}


def _check_portable_drain(
    target: Tile, corner: Shape | None, inserts: bool, mode: AccToVecMode | None, drain: Drain
) -> None:
    converts = drain.relu or drain.scale is not None
    if target.space is Space.L1 and (converts or not inserts):
        vendor_limits.refused("a move from Acc to Mat", "use pl.insert, which later versions take from Acc", "path")
    elif inserts and converts and mode is None:
        vendor_limits.refused("a move into a larger tile with relu_pre_mode or scale", "fill a whole tile", "part")
    elif inserts and mode is not None and corner != CORNER:
        what = "counts the offset of a move with acc_to_vec_mode in the source, even if the destination is larger"
        not_portable(f"the vendor's compiler {what}.\n  Fix: declare a tile at the address of that part.", "part")
    elif corner is not None and drain.scale is not None:
        per_column = isinstance(drain.scale, Tile)
        if not per_column or corner != CORNER:
            what = f"drops the {'offset' if per_column else 'scale'} of a move that has both a scale and an offset"
            not_portable(f"the vendor's compiler {what}.\n  Fix: move the whole tile with the scale.", "scale")


def _leave_acc(
    op: str, target: Tile, source: Tile, corner: Shape | None, inserts: bool, mode: AccToVecMode | None, drain: Drain
) -> None:
    split = None if mode is None else _SPLITS.get(mode)
    _check_fixpipe_target(target, split, drain)
    if split is not None:
        vendor_limits.check_valid_shape_can_change("a move in a dual mode", source)
        # PyPTO rounds the tile's own valid shape up, and leaves it so.
        source.valid_shape = split.rounded(source.valid_shape)
    if mode is None and not inserts:
        _check_extraction(target, source, corner)
    shape, place, origin = source.valid_shape, corner or CORNER, CORNER
    # Compact or not, the tile is read as packed to its valid rows, unless its type fixes them or a part is taken.
    span = source.span if source.type.fixed_rows else shape
    if corner is not None and not inserts:
        shape, place, origin, span = target.valid_shape if split is None else shape, CORNER, corner, source.span
    source.check_packing(op, (shape[0], origin[1] + shape[1]), span)
    operand = source.region(shape, origin, span)
    if split is None:
        result = _landing(op, target, int(mode is AccToVecMode.SingleModeVec1), shape, place)
        instruction = drain.instruction(op, result, operand)
    else:
        first, second = (_landing(op, target, sub_core, split.half(shape), place) for sub_core in (0, 1))
        instruction = fixpipe.drain_to_both(op, first, second.buffer, operand, split, drain.relu, drain.unit_flag)
    drain.issue(instruction, source, target)


def _check_fixpipe_target(target: Tile, split: Split | None, drain: Drain) -> None:
    layout = target.type.layout
    if split is not None and drain.scale is not None:
        raise SyntaxFault("a move with a scale only supports single-mode acc_to_vec_mode")
    if layout not in (Format.ND, Format.NZ) and (layout is not Format.DN or split is not None):
        raise Fault(f"Fixpipe writes ND, NZ or, in a single mode, DN, but {target} is {layout}")
    line = target.shape[target.type.line_axis] * target.dtype.bits // 8
    if line % BLOCK_BYTES or target.address % BLOCK_BYTES:
        raise Fault(f"each line of {target} must start at a multiple of {BLOCK_BYTES} B", "misaligned")


def _landing(op: str, target: Tile, sub_core: int, shape: Shape, corner: Shape) -> Region:
    """On the cube, a Vec tile is an address in the UB of either vector core."""
    _check_room(op, target, shape, corner, target.shape)
    region = target.region(shape, corner, target.shape)
    return region.moved_to(current().stream.buffer(Space.UB, sub_core)) if sub_core else region
