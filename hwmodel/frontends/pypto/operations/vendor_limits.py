"""Tiles and copies that run here, but that the vendor's compiler refuses or gets wrong.

The rules are those of PyPTO's IR builders and back end, and of the static assertions in the tile library that its C++
calls (hw-native-sys/pto-isa, a5).
"""

from collections.abc import Collection

from hwmodel.base.dtypes import (
    BF16,
    BOOL,
    FP4E1M2,
    FP4E2M1,
    FP8E4M3FN,
    FP8E5M2,
    FP8E8M0,
    FP16,
    FP32,
    HF8,
    INT8,
    INT32,
    UINT8,
    DType,
)
from hwmodel.base.layout import FRACTAL_ROWS, Format, round_up
from hwmodel.frontends.pypto.running.context import not_portable
from hwmodel.frontends.pypto.types.tensors import Axes, Tensor
from hwmodel.frontends.pypto.types.tiles import Tile, TilePad, TileType
from hwmodel.isa.matrices import SCALE_FORMATS
from hwmodel.isa.memory import Space
from hwmodel.isa.microcode import BLOCK_BYTES

_NARROW_FLOATS = (FP8E4M3FN, FP8E5M2, HF8, FP4E2M1, FP4E1M2)
L0_DTYPES = (FP16, BF16, FP32, INT8, *_NARROW_FLOATS, FP8E8M0)
PART_DTYPES = (*L0_DTYPES, INT32)
TO_NZ_DTYPES = (FP16, BF16, FP32, INT8, UINT8, INT32, *_NARROW_FLOATS)
_AS_BYTES = "view the same bytes as another type of that size"


def refused(what: str, fix: str, rule: str) -> None:
    not_portable(f"the vendor's compiler refuses {what}.\n  Fix: {fix}.", rule)


def check_moved_dtype(what: str, dtype: DType, allowed: Collection[DType]) -> None:
    if dtype not in allowed:
        refused(f"{what} of {dtype}: it takes {', '.join(map(repr, allowed))}", _AS_BYTES, "dtype")


def check_tile_type(kind: TileType) -> None:
    (rows, cols), per_block = kind.shape, BLOCK_BYTES // kind.dtype.size
    if kind.space is Space.L1 and kind.layout is Format.ND and kind.dtype.bits != 64:
        refused(f"an ND tile of {kind.dtype} in Mat: only 64-bit types may be ND there", "leave out layout=", "ND")
    if cols == 1:  # whatever its layout, this becomes a plain column
        steps = (per_block, 1)
    elif kind.layout in (Format.ND, Format.DN):
        steps = (1, per_block) if kind.line_axis else (per_block, 1)
    elif kind.layout in SCALE_FORMATS:
        steps = (1, kind.form.fractal_shape[1])
    else:
        c0 = per_block if kind.fractal == FRACTAL_ROWS * BLOCK_BYTES else FRACTAL_ROWS
        down, across = (FRACTAL_ROWS, c0) if kind.line_axis else (c0, FRACTAL_ROWS)
        steps = (1 if kind.space is Space.UB or rows == 1 else down, across)
    if rows % steps[0] or cols % steps[1]:
        fix = f"declare it as {[round_up(rows, steps[0]), round_up(cols, steps[1])]}, and call pl.set_validshape"
        refused(f"a {[rows, cols]} {kind.dtype} tile: its shape must be multiples of {list(steps)}", fix, "shape")


def check_valid_shape_can_change(op: str, tile: Tile) -> None:
    if tile.has_fixed_valid_shape:
        what = f"{op} on {tile}, whose type fixes the valid shape"
        refused(what, "leave valid_shape= out of the TileType, and call pl.set_validshape", "fixed")


def check_copy(tile: Tile, tensor: Tensor, offsets: tuple[int, ...], axes: Axes, writing: bool) -> None:
    """For a load or a store."""
    for dtype in dict.fromkeys([tile.dtype, tensor.dtype]):
        if dtype is BOOL or (dtype.bits < 8 and not dtype.is_float):
            refused(f"a load or store of {dtype}", "copy the bytes as DT_UINT8", "dtype")
    if not writing and tile.dtype.bits == 64:
        if tile.type.pad in (TilePad.max, TilePad.min):
            refused(f"a load of {tile.dtype} with TilePad.{tile.type.pad.name}", "pad with zero", "pad")
        if tile.space is Space.L1 and tile.type.layout is Format.NZ and tensor.layout is not Format.NZ:
            refused(f"a load of {tile.dtype} into an NZ tile", "give the tile layout=pl.ND", "layout")
    if tensor.layout is Format.NZ:
        _check_fractals(tile, tensor, offsets, writing)
    else:
        _check_one_order(tile, tensor, axes)
        _check_steps(tile, tensor, axes)


def _check_fractals(tile: Tile, tensor: Tensor, offsets: tuple[int, ...], writing: bool) -> None:
    fix = "pass each part as a tensor of its own, or use an ND tensor"
    if len(tensor.shape) != 2:
        refused(f"an NZ tensor with more than two axes, such as {tensor}", fix, "NZ")
    elif tensor.dtype in (*_NARROW_FLOATS, FP8E8M0):
        refused(f"an NZ tensor of {tensor.dtype}", "declare the tensor as DT_INT8", "NZ")
    elif writing and tile.space is Space.UB:
        refused("a store from Vec into an NZ tensor", "store from Acc, or use an ND tensor", "NZ")
    elif writing and any(offsets):
        refused(f"a store into an NZ tensor at {list(offsets)}: the offsets must be [0, 0]", fix, "NZ")
    elif any(offsets):
        not_portable(f"the vendor's compiler counts offsets into an NZ tensor as if it were ND.\n  Fix: {fix}.", "NZ")
    elif tile.valid_shape != tensor.shape:
        what = f"copies all of {tensor} if its shape is fixed, and all of the tile if not, whatever is valid"
        not_portable(f"the vendor's compiler {what}.\n  Fix: {fix}.", "NZ")


def _check_one_order(tile: Tile, tensor: Tensor, axes: Axes) -> None:
    last = len(tensor.shape) - 1
    if axes is None and tile.shape[0] == 1 and (tensor.first_order or (last, last))[1] == last:
        return  # a single row takes no step between rows
    order = axes or (last - 1, last)
    first = tensor.first_order = tensor.first_order or order
    if order != first:
        not_portable(
            f"the vendor's compiler keeps one order for all copies of a tensor, but {tensor} is copied with"
            f" {list(first)} and with {list(order)}.\n  Fix: give each order its own view, from pl.make_tensor.",
            "order",
        )


def _check_steps(tile: Tile, tensor: Tensor, axes: Axes) -> None:
    if len(tensor.shape) == 1 and not tensor.steps and min(tile.valid_shape) > 1:
        not_portable(
            f"the vendor's compiler starts the rows of a tile one element apart in {tensor}, which has one axis.\n"
            "  Fix: view it with two axes, by pl.make_tensor.",
            "steps",
        )
    along = int(not ((axes and axes[0] > axes[1]) or (tile.shape[1] == 1 and tile.space is Space.UB)))
    step = tensor.steps_of(axes, tile.valid_shape)[along]
    if step != 1 and tile.valid_shape[along] > 1 and not (tensor.layout is Format.DN and not tile.type.line_axis):
        line = ("column", "row")[along]
        not_portable(
            f"the vendor's compiler copies each {line} of the tile from or to adjacent elements, but in {tensor} they"
            f" lie {step} apart.\n  Fix: copy along an axis whose stride is 1, and rearrange on the chip.",
            "steps",
        )
