"""Loads, stores and moves."""

from collections.abc import Sequence

import numpy as np

from hwmodel.dtypes import BF16, FP16, FP32, INT32
from hwmodel.findings import Fault
from hwmodel.isa import copies
from hwmodel.isa.arithmetic import scalar_codes
from hwmodel.isa.instruction import Instruction, check_dtype
from hwmodel.isa.memory import Region, Space
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.tile.elementwise import duplicate
from hwmodel.layout import Format, round_up
from hwmodel.pypto.context import expect, integers, issue
from hwmodel.pypto.registry import PL
from hwmodel.pypto.tensors import Tensor
from hwmodel.pypto.tiles import MemorySpace, Tile, TilePad, pair, tile_in

Order = Sequence[int] | None
_FIXPIPE_RESULTS = {FP32: (FP32, FP16, BF16), INT32: (INT32,)}


@PL.instruction("MTE2", "paths")
def load(dst_tile: Tile, src_tensor: Tensor, offsets: Sequence[int], *, order: Order = None) -> None:
    """Fill the tile's valid part from `offsets` on. `order` names the tensor's axes for its rows and columns."""
    tile = tile_in("the destination of load", dst_tile, MemorySpace.Vec, MemorySpace.Mat)
    source = _in_gm(expect("the source of load", src_tensor, Tensor), tile, offsets, order, writing=False)
    rim = _rim(tile)
    if rim:
        issue(copies.padded_copy("load", tile.region(), source, rim, _pad_codes(tile)), [tile])
    else:
        issue(copies.copy("load", tile.region(), source), [tile])


@PL.instruction("MTE2", "paths")
def load_tile(dst_tile: Tile, src_tensor: Tensor, tile_offsets: Sequence[int], *, order: Order = None) -> None:
    """As `load`, with the offsets along the tile's two axes counted in tiles."""
    load(dst_tile, src_tensor, _element_offsets(src_tensor, dst_tile, tile_offsets, order), order=order)


@PL.instruction("MTE3, FIXP", "paths")
def store(dst_tensor: Tensor, src_tile: Tile, offsets: Sequence[int], *, order: Order = None) -> None:
    """Write exactly the tile's valid part. From Acc, fp32 is rounded to the tensor's type."""
    tile = tile_in("the source of store", src_tile, MemorySpace.Vec, MemorySpace.Acc)
    destination = _in_gm(expect("the destination of store", dst_tensor, Tensor), tile, offsets, order, writing=True)
    if tile.space is Space.UB:
        issue(copies.copy("store", destination, tile.region()), [tile])
        return
    check_dtype("an accumulator", tile.dtype, _FIXPIPE_RESULTS)
    check_dtype(f"the destination of a store of {tile.dtype}", destination.dtype, _FIXPIPE_RESULTS[tile.dtype])
    issue(copies.converting_copy("store", destination, tile.region()), [tile])


@PL.instruction("MTE3, FIXP", "paths")
def store_tile(dst_tensor: Tensor, src_tile: Tile, tile_offsets: Sequence[int], *, order: Order = None) -> None:
    """As `store`, with the offsets along the tile's two axes counted in tiles."""
    store(dst_tensor, src_tile, _element_offsets(dst_tensor, src_tile, tile_offsets, order), order=order)


@PL.instruction("MTE1, VECTOR", "paths")
def move(dst_tile: Tile, src_tile: Tile, offset: Sequence[int] | None = None) -> None:
    """Fill the destination's valid part from the source, starting at `offset`."""
    target, origin = tile_in("the destination of move", dst_tile), pair("the offset of move", offset or (0, 0), low=0)
    source = tile_in("the source of move", src_tile)
    if any(start + size > limit for start, size, limit in zip(origin, target.valid_shape, source.shape, strict=True)):
        raise Fault(f"move takes {list(target.valid_shape)} elements at {list(origin)} from {source}", "out-of-bounds")
    issue(_move(target, source.region(target.valid_shape, origin)), [target, source])


def _move(target: Tile, source: Region) -> Instruction:
    if target.space is Space.UB and source.buffer.space is Space.UB:
        return duplicate("move", target.region(), source)
    if target.space is Space.BIAS_TABLE:
        check_dtype(f"a Bias tile filled from {source.dtype}", target.dtype, [FP32 if source.dtype.is_float else INT32])
        return copies.copy_to_bias_table("move", target.buffer, target.address, source, widen_fp16=True)
    check_dtype(f"the source of a move into a {target.dtype} tile", source.dtype, [target.dtype])
    return copies.copy("move", target.region(), source)


def _in_gm(tensor: Tensor, tile: Tile, offsets: object, order: Order, writing: bool) -> Region:
    line = tile.shape[0 if tile.type.layout is Format.DN else 1] * tile.dtype.bits // 8
    if tile.space is Space.UB and line % BLOCK_BYTES:
        raise Fault(f"a line of {tile} has {line} B, but must be a multiple of {BLOCK_BYTES} B", "misaligned")
    return tensor.region(offsets, _axes(tensor, order), tile.valid_shape, writing)


def _axes(tensor: Tensor, order: Order) -> tuple[int, int] | None:
    if order is None:
        return None
    axes = pair("order", order, low=0)
    if axes[0] == axes[1] or max(axes) >= len(tensor.shape):
        raise Fault(f"order is {list(axes)}, but must name two different axes of {tensor}")
    return axes


def _element_offsets(tensor: Tensor, tile: Tile, tile_offsets: object, order: Order) -> list[int]:
    rank, shape = len(expect("the operand in GM", tensor, Tensor).shape), tile_in("the operand on the chip", tile).shape
    scales = dict(zip(_axes(tensor, order) or (rank - 2, rank - 1), shape, strict=True))
    return [offset * scales.get(axis, 1) for axis, offset in enumerate(integers("tile_offsets", tile_offsets, rank))]


def _rim(tile: Tile) -> Region | None:
    """The rest of each valid row's last block, which a load writes too."""
    rows, cols = tile.valid_shape
    whole = min(round_up(cols, BLOCK_BYTES * 8 // tile.dtype.bits), tile.shape[1])
    return (
        tile.region((rows, whole - cols), (0, cols))
        if whole > cols and tile.type.layout in (Format.ND, Format.NZ)
        else None
    )


def _pad_codes(tile: Tile) -> np.ndarray | None:
    dtype, pad = tile.dtype, tile.type.pad
    if pad is TilePad.null and tile.space is Space.UB:
        return None
    lowest, highest = (-np.inf, np.inf) if dtype.is_float else (dtype.lowest, dtype.highest)
    return scalar_codes({TilePad.max: highest, TilePad.min: lowest}.get(pad, 0), dtype)
