"""Loads and stores: between tensors and tiles."""

import operator
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from hwmodel.base.dtypes import FP8E8M0, UINT16
from hwmodel.base.findings import WRITE, Fault, SyntaxFault
from hwmodel.base.layout import FRACTAL_ROWS, Format, matrix_layout
from hwmodel.frontends.pypto.operations import vendor_limits
from hwmodel.frontends.pypto.operations.cube.accumulators import Drain, ReluPreMode, STPhase
from hwmodel.frontends.pypto.operations.memory import reissue
from hwmodel.frontends.pypto.running.context import Issued, expect, integers, issue, not_portable, warn
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tensors import Axes, Tensor, listed
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, TilePad, pair, tile_in
from hwmodel.isa import copies, loads
from hwmodel.isa.instruction import Instruction, check_dtype
from hwmodel.isa.matrices import PLAIN_FORMATS, SCALE_FORMATS, Shape
from hwmodel.isa.memory import Region, Space, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.patterns import pattern

Offsets = Sequence[int] | int
Order = Sequence[int] | None
_LOADED, _STORED = (MemorySpace.Vec, MemorySpace.Mat), (MemorySpace.Vec, MemorySpace.Acc)


@PL.export
class AtomicType(Enum):
    AtomicNone = auto()
    AtomicAdd = auto()


@PL.instruction("MTE2", "paths")
def load(
    dst_tile: Tile, src_tensor: Tensor, offsets: Offsets, *, order: Order = None, is_transpose: bool = False
) -> None:
    """Fill the tile's valid part from `offsets` on. `order` names the tensor's axes for its rows and columns.

    `is_transpose` is the older way to reverse the order.
    """
    tile = tile_in("the destination of load", dst_tile, *_LOADED)
    tensor = expect("the source of load", src_tensor, Tensor)
    offsets = _listed(tensor, offsets, order)
    if tile.type.layout in SCALE_FORMATS:
        issue(_load_scales(tile, tensor, offsets, order, is_transpose), [tile])
    else:
        reissue.on_tensor(_load, tile, tensor, offsets, _axes(len(tensor.shape), order, is_transpose))


@PL.instruction("MTE2", "paths")
def load_tile(
    dst_tile: Tile, src_tensor: Tensor, tile_offsets: Offsets, *, order: Order = None, is_transpose: bool = False
) -> None:
    """As `load`, with the offsets along the tile's two axes counted in tiles."""
    offsets = _element_offsets(src_tensor, dst_tile, tile_offsets, order, is_transpose)
    load(dst_tile, src_tensor, offsets, order=order, is_transpose=is_transpose)


@PL.instruction("MTE3, FIXP", "paths")
def store(
    dst_tensor: Tensor,
    src_tile: Tile,
    offsets: Offsets,
    *,
    relu_pre_mode: ReluPreMode | None = None,
    scale: float | Tile | None = None,
    order: Order = None,
    atomic: AtomicType = AtomicType.AtomicNone,
    phase: STPhase | None = None,
    **older: Any,
) -> None:
    """Write exactly the tile's valid part, or add it. From Acc it passes ReLU and the scale, and is then rounded."""
    tile = tile_in("the source of store", src_tile, *_STORED)
    tensor = expect("the destination of store", dst_tensor, Tensor)
    drain, axes = Drain.of("store", relu_pre_mode, scale, phase, older), _axes(len(tensor.shape), order)
    adds = expect("atomic", atomic, AtomicType) is AtomicType.AtomicAdd
    if axes and axes[0] > axes[1]:
        raise SyntaxFault(f"a store cannot transpose: its order must be ascending, but is {list(axes)}")
    if isinstance(drain.scale, Tile):
        _check_per_channel(drain, phase, adds, axes not in (None, _last_two(tensor), tensor.first_order))
    reissue.on_tensor(_store, tile, tensor, _listed(tensor, offsets, order), axes, drain, adds)


@PL.instruction("MTE3, FIXP", "paths")
def store_tile(
    dst_tensor: Tensor, src_tile: Tile, tile_offsets: Offsets, *, order: Order = None, **options: Any
) -> None:
    """As `store`, with the offsets along the tile's two axes counted in tiles."""
    store(dst_tensor, src_tile, _element_offsets(dst_tensor, src_tile, tile_offsets, order), order=order, **options)


def _load(tile: Tile, tensor: Tensor, offsets: object, axes: Axes) -> Issued | None:
    source = _in_gm(tensor, tile, offsets, axes, writing=False)
    if tensor.layout is Format.NZ:
        return issue(copies.copy("load", tile.region(), source), [tile])
    kind = tile.type
    build = loads.load_nd_to_nz if tile.space is Space.L1 and kind.layout is not Format.ND else loads.load
    pad = None if kind.pad is TilePad.null and tile.space is Space.UB else kind.pad_codes()
    instruction = build("load", tile, source, pad, room=tile.shape[kind.line_axis])
    if tile.shape[1] == 1 and kind.pad is not TilePad.null and len(instruction.writes) > 1:
        fix = "Fix: load it as one row, and view that as a column."
        not_portable(f"the vendor's compiler drops the pad of a tile with one column.\n  {fix}", "pad")
    return issue(instruction, [tile])


def _store(tile: Tile, tensor: Tensor, offsets: object, axes: Axes, drain: Drain, adds: bool) -> Issued | None:
    destination = _in_gm(tensor, tile, offsets, axes, writing=True)
    if tile.space is Space.UB:
        drain.refuse_for("store", tile)
        instruction = loads.store("store", destination, tile)
    else:
        tile.check_packing("store", tile.valid_shape, tile.span)
        instruction = drain.instruction("store", destination, tile.region())
    if adds:
        copies.add_atomically(instruction)
    return drain.issue(instruction, tile)


def _check_per_channel(drain: Drain, phase: STPhase | None, adds: bool, reordered: bool) -> None:
    if drain.relu:
        raise SyntaxFault("in a store, a scale tile cannot be used together with relu_pre_mode")
    if phase is not None:
        raise SyntaxFault("in a store, a scale tile cannot be combined with phase")
    if adds:
        fix = "Fix: scale by a number, or move the tile to Vec with its scale and add from there."
        not_portable(f"with a scale tile, the vendor's compiler drops atomic, and so overwrites.\n  {fix}", "atomic")
    if reordered:
        fix = "Fix: store into a view from pl.make_tensor whose last two axes are the tile's."
        not_portable(f"with a scale tile, the vendor's compiler drops order.\n  {fix}", "order")


def _listed(tensor: Tensor, offsets: Offsets, order: Order) -> Sequence[int]:
    if order is None and len(tensor.shape) == 1 and isinstance(offsets, list | tuple):
        vendor_limits.refused(f"a copy without an order for {tensor}, which has one axis", "add order=[0]", "1-D")
    return offsets if type(offsets) is list else listed(offsets, len(tensor.shape))


def _last_two(tensor: Tensor) -> Axes:
    return len(tensor.shape) - 2, len(tensor.shape) - 1


def _axes(rank: int, order: Order, reverse: bool = False) -> Axes:
    if not reverse and (order is None or (rank == 1 and order in ([0], (0,)))):
        return None
    if rank == 1:
        raise Fault(f"a tensor with one axis takes order=[0] and cannot be transposed, but order is {order}")
    rows, cols = (rank - 2, rank - 1) if order is None else pair("order", order, low=0)
    if rows == cols or max(rows, cols) >= rank:
        raise Fault(f"order is {[rows, cols]}, but must name two different axes out of {rank}")
    if reverse and rows > cols:
        raise Fault(f"is_transpose and the descending order {[rows, cols]} say the same: give only one")
    return (cols, rows) if reverse else (rows, cols)


def _element_offsets(tensor: Tensor, tile: Tile, tile_offsets: Offsets, order: Order, reverse: bool = False) -> Offsets:
    rank, shape = len(expect("the operand in GM", tensor, Tensor).shape), tile_in("the operand on the chip", tile).shape
    axes = _axes(rank, order, reverse) or (rank - 2, rank - 1)
    counts = integers("tile_offsets", listed(tile_offsets, rank), rank)
    steps = dict(zip(axes, shape, strict=True))
    if rank == 1 and order is not None:
        steps = {0: shape[0]}
        if counts[0] and shape[1] > 1:
            rule = f"order=[0] pairs the axis with the tile's rows, so a step is {shape[0]} elements, not a whole tile"
            warn("invalid-argument", f"{rule}.\n  Fix: give pl.load or pl.store the offset in elements.", "step")
    if axes[0] > axes[1] and shape[0] != shape[1] and any(counts[axis] for axis in axes):
        not_portable(
            f"in a transposing load_tile, the vendor's compiler steps axis {axes[1]} by the tile's {shape[0]} rows and"
            f" axis {axes[0]} by its {shape[1]} columns, not the other way round.\n  Fix: use pl.load.",
            "step",
        )
    offsets = [count * steps.get(axis, 1) for axis, count in enumerate(counts)]
    return offsets if rank > 1 or isinstance(tile_offsets, list | tuple) else offsets[0]


def _in_gm(tensor: Tensor, tile: Tile, offsets: object, axes: Axes, writing: bool) -> Region:
    kind, start = tile.type, integers(f"the offsets into {tensor.name}", offsets, len(tensor.shape))
    if tile.space is Space.UB:
        line = tile.shape[kind.line_axis] * tile.dtype.bits // 8
        if line % BLOCK_BYTES:
            raise Fault(f"a line of {tile} has {line} B, but must be a multiple of {BLOCK_BYTES} B", "misaligned")
        check_aligned("a view that is loaded or stored", tile.address, BLOCK_BYTES)
    if tensor.layout is Format.NZ:
        if kind.layout is not Format.NZ or axes not in (None, _last_two(tensor)):
            raise Fault(f"{tensor} is NZ, so it goes with an NZ tile and its last two axes")
        region = _in_fractals(tensor, start, tile.valid_shape, writing)
    else:
        _check_lines(tensor, tile, axes, writing)
        region = tensor.region(start, axes, tile.valid_shape, writing)
    vendor_limits.check_copy(tile, tensor, start, axes, writing)
    return region


def _check_lines(tensor: Tensor, tile: Tile, axes: Axes, writing: bool) -> None:
    kind, by_columns = tile.type, axes is not None and axes[0] > axes[1]
    # Only Fixpipe and loads into NZ can turn rows into columns, and only they and loads into ZN make fractals.
    turns = kind.layout is Format.NZ and tile.space is not Space.UB and tile.dtype.bits >= 8
    plain = tile.space is not Space.UB or kind.layout in PLAIN_FORMATS
    if not (plain and (turns or by_columns != kind.line_axis)) and tile.shape[1] > 1:
        how = "by columns (a descending order)" if by_columns else "by rows (an ascending order)"
        copy = f"between {tile}, whose layout is {kind.layout}, and a tensor taken {how}"
        if tensor.layout is Format.DN and plain and not by_columns:
            vendor_limits.refused(f"a copy {copy}, as it ignores pl.DN", "load with a descending order", "layout")
        elif tile.shape[0] > 1:
            raise Fault(f"no copy goes {copy}")
        elif not writing:
            vendor_limits.refused(f"a load {copy}", "leave out the tile's layout and the order", "layout")
    if tensor.dtype.bits < 8 and tensor.steps is None and 1 not in tile.valid_shape:
        rule = "its shape counts bytes, but a copy steps in elements: call set_stride"
        warn("invalid-argument", f"the lines of {tensor} are taken at half their distance, since {rule}", "stride")


def _in_fractals(tensor: Tensor, offsets: object, shape: Shape, writing: bool) -> Region:
    """An NZ tensor is a stack of matrices, whose offsets count plain rows and columns."""
    if len(tensor.shape) < 2 or tensor.dtype.bits < 8:
        raise Fault(f"an NZ tensor needs two axes or more and whole bytes for elements, but this is {tensor}")
    *batch, row, col = integers(f"the offsets into {tensor.name}", offsets, len(tensor.shape), low=0)
    (rows, cols), c0 = tensor.shape[-2:], BLOCK_BYTES // tensor.dtype.size
    if rows % FRACTAL_ROWS or cols % c0:
        raise Fault(f"an NZ tensor must be whole {FRACTAL_ROWS} x {c0} fractals, but this is {tensor}", "misaligned")
    if col % c0:
        raise Fault(f"the column offset into an NZ tensor is {col}, but must be a multiple of {c0}", "misaligned")
    if row + shape[0] > rows or col + shape[1] > cols:
        warn("out-of-bounds", f"{list(shape)} elements at {[row, col]} reach past {tensor}", WRITE * writing)
    first = sum(map(operator.mul, batch, tensor.strides)) * tensor.dtype.size
    window = pattern(matrix_layout(Format.NZ, rows, cols, c0), (row, col), shape, tensor.dtype.bits)
    region = tensor.place(first, window, [*batch, row, col], writing)
    tensor.check_axes(region, [*batch, row, col], [1] * len(tensor.shape), writing)
    return region


def _load_scales(tile: Tile, tensor: Tensor, offsets: object, order: Order, reverse: bool) -> Instruction:
    """Two MX scales that follow each other along k are the tensor's last axis."""
    check_dtype("a tensor of MX scales", tensor.dtype, [FP8E8M0])
    rank = len(tensor.shape) - 1
    *start, within_pair = integers(f"the offsets into {tensor.name}", offsets, rank + 1)
    if rank < 2 or tensor.shape[-1] != 2 or within_pair:
        raise Fault(f"MX scales are loaded from offset 0 of a last axis of 2, after two more, but this is {tensor}")
    pairs = Tensor(tensor.name, tensor.buffer, tensor.address, UINT16, tensor.shape[:-1], argument=tensor.argument)
    shape = loads.in_pairs(tile.form, tile.valid_shape)
    pairs.region_type = tensor.region_type
    source = pairs.region(start, _axes(rank, order, reverse), shape, writing=False)
    return loads.load_scales("load", tile, source)
