"""Placing tiles, and setting how much of them is valid."""

from collections.abc import Sequence
from typing import Literal

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.base.layout import Format
from hwmodel.frontends.pypto.operations import vendor_limits
from hwmodel.frontends.pypto.operations.memory.auto_ids import MutexIds
from hwmodel.frontends.pypto.running.context import current, expect, integer, kernel_line, stream, warn
from hwmodel.frontends.pypto.running.naming import assigned_name
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.tiles import Tile, TileGroup, TileType, pair, tile_in


@PL.export
def make_tile(tile_type: TileType, *, addr: int, size: int | None = None) -> Tile:
    """A tile at byte `addr` of its buffer. auto_mutex never locks it."""
    expect("the first argument of make_tile", tile_type, TileType)
    return _place(tile_type, addr, tile_type.size if size is None else integer("a tile's size", size, 1), ())


@PL.export
def make_tile_group(
    *,
    type: TileType,
    addrs: int | Sequence[int],
    mutex_ids: Sequence[int | Sequence[int]] | Literal["auto"] | None = None,
    depth: int | None = None,
    fwd_ids: Sequence[int] | None = None,
    bwd_ids: Sequence[int] | None = None,
) -> TileGroup:
    """Tiles of one type, side by side from `addrs` or at the addresses listed, each with its mutex id or ids.

    With `mutex_ids="auto"` they are chosen, such that tiles which overlap share one. Beyond 32, ids are reused.
    """
    expect("the type of a tile group", type, TileType)
    if not (mutex_ids == "auto" if isinstance(mutex_ids, str) else isinstance(mutex_ids, list | tuple | None)):
        raise Fault(f'mutex_ids must be "auto" or a list with an entry for each tile, but is {mutex_ids!r}')
    slots = [_slot_ids(ids) for ids in mutex_ids] if isinstance(mutex_ids, list | tuple) else []
    if depth is None and not slots:
        raise Fault("a tile group needs a list of mutex_ids or a depth")
    slots = slots or [()] * integer("a group's depth", depth, 1)
    if len(set(map(len, slots))) > 1:
        raise Fault(f"every tile of a group must have the same number of mutex ids, but they are {mutex_ids}")
    if depth is not None and depth != len(slots):
        raise Fault(f"a group's depth is {depth}, but it has mutex ids for {len(slots)} tiles")
    if not isinstance(addrs, list | tuple):
        step = type.shape[0] * type.shape[1] * type.dtype.size  # PyPTO leaves a whole byte for a 4-bit element
        addrs = [integer("a group's address", addrs) + slot * step for slot in range(len(slots))]
    if len(addrs) != len(slots):
        raise Fault(f"a group of {len(slots)} tiles is given {len(addrs)} addresses")
    tiles = [
        _place(type, addrs[slot], type.size, ids, f"[{slot}]" * (len(slots) > 1)) for slot, ids in enumerate(slots)
    ]
    known = current().parts.of(MutexIds)
    for tile, ids in zip(tiles, slots, strict=True):
        if mutex_ids == "auto":
            tile.mutex_ids = known.automatic(tile)
        else:
            known.note(tile, ids)
    return TileGroup(tiles, _flag_ids("fwd_ids", fwd_ids, len(tiles)), _flag_ids("bwd_ids", bwd_ids, len(tiles)))


def _flag_ids(what: str, given: object, depth: int) -> tuple[int, ...]:
    if given is None:
        return ()
    if not isinstance(given, list | tuple) or len(given) != depth:
        raise Fault(f"{what} must list a cross-core event id for each of the group's {depth} tiles, but is {given!r}")
    return tuple(integer(f"an entry of {what}", id, 0, current().stream.cross_core_ids[-1]) for id in given)


def _slot_ids(given: object) -> tuple[int, ...]:
    ids = tuple(integer("a mutex id", id) for id in (given if isinstance(given, list | tuple) else [given]))
    for id in ids:
        current().stream.mutex_id(id)
    if not ids:
        vendor_limits.refused("an empty list of mutex ids for a tile", "leave out mutex_ids, and give depth=", "ids")
    if len(set(ids)) < len(ids):
        raise Fault(f"the mutex ids of one tile must differ, but are {list(ids)}")
    return ids


def _place(type: TileType, address: object, size: int, mutex_ids: tuple[int, ...], slot: str = "") -> Tile:
    context, start, space = current(), integer("a tile's address", address, 0), type.space
    what, name = f"a {list(type.shape)} {type.dtype} tile", assigned_name()
    context.stream.declare(space, start, size, what, kernel_line(), name and name + slot, mutex_ids)
    vendor_limits.check_tile_type(type)
    tile = Tile(type, context.stream.buffer(space), start, mutex_ids)
    tile.bounds = range(start, start + size)
    return tile


@PL.export
def reinterpret(
    tile: Tile | TileGroup,
    *,
    dtype: DType | None = None,
    shape: Sequence[int] | None = None,
    layout: Format | None = None,
) -> Tile | TileGroup:
    """The same bytes, under the same locks, as a tile or a group of another type. All of it is valid."""
    old = (tile.tiles[0] if isinstance(tile, TileGroup) else tile_in("the operand of reinterpret", tile)).type
    dtype = old.dtype if dtype is None else expect("the dtype of reinterpret", dtype, DType)
    if shape is None and dtype.bits != old.dtype.bits:
        raise Fault(f"reinterpret from {old.dtype} to {dtype} changes the number of elements, so it needs a shape")
    shape, layout = old.shape if shape is None else shape, old.layout if layout is None else layout
    new = TileType(shape, dtype, old.target_memory, None, layout, None, old.pad, old.compact)
    if new.size > old.size:
        raise Fault(f"reinterpret as {list(new.shape)} {dtype} needs {new.size} B, but the tile has only {old.size} B")
    vendor_limits.check_tile_type(new)
    return tile.alias(new)


@PL.instruction("SCALAR", "scalar.issue")
def set_validshape(tile: Tile | TileGroup, shape: Sequence[int]) -> None:
    """Bound the later operations on a tile, or on every tile of a group."""
    core = stream("set_validshape")
    tiles = tile.tiles if isinstance(tile, TileGroup) else [tile_in("the target of set_validshape", tile)]
    rows, cols = valid = pair("a valid shape", shape, low=0)
    vendor_limits.check_valid_shape_can_change("set_validshape", tiles[0])
    if rows == 0 or cols == 0:
        message = f"the valid shape is {list(valid)}, so nothing will move; the manual asks for positive extents"
        warn("invalid-argument", message, "zero", severity="advice")
    if rows > tiles[0].shape[0] or cols > tiles[0].shape[1]:
        rule = f"must not exceed the tile's shape, {list(tiles[0].shape)}"
        warn(
            "invalid-argument",
            f"the valid shape is {list(valid)}, but {rule}: later operations overrun the tile",
            "above",
        )
    for each in tiles:
        each.valid_shape = valid
    core.configure(kernel_line())
