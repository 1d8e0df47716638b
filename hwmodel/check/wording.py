"""What messages call bytes, tiles and numbers."""

from hwmodel.base.findings import short
from hwmodel.isa.memory import Buffer, Space
from hwmodel.machine.tiles import Tiles
from hwmodel.trace.record import TileUse

_MOST_TILES = 3


def tiles_at(space: Space, byte: int, tiles: Tiles) -> list[TileUse]:
    """The smallest first."""
    around = (tile for tile in tiles if tile.buffer == space and 0 <= byte - tile.address < tile.size)
    return sorted(around, key=lambda tile: tile.size)[:_MOST_TILES]


def tile_name(tile: TileUse, tiles: Tiles) -> str:
    return f"tile {name}" if (name := tiles[tile].name) else f"the tile from {short(tile.line)}"


def tile_with_address(tile: TileUse, tiles: Tiles) -> str:
    ids = tiles[tile].mutex_ids
    locks = f", mutex {' and '.join(map(str, ids))}" if ids else ""
    return f"{tile_name(tile, tiles)} ({tile.buffer} {tile.address:#x}{locks})"


def place(buffer: Buffer, start: int, stop: int, tiles: Tiles) -> str:
    """Bytes of a buffer, counted within the tensor or the tile that they belong to."""
    if buffer.space is Space.GM:
        return f"bytes {start} to {stop} of tensor {buffer.name}"
    around = tiles_at(buffer.space, start, tiles)
    if not around:
        return f"bytes {start:#x} to {stop:#x} of {buffer.space}, which are in no tile"
    first, *others = dict.fromkeys(tile_with_address(tile, tiles) for tile in around)
    overlaps = f", which overlaps {' and '.join(others)}" if others else ""
    return f"bytes {start - around[0].address} to {min(stop - around[0].address, around[0].size)} of {first}{overlaps}"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def values_written(equal: bool | None) -> str:
    """What is known of two writes that race."""
    if equal is None:
        return " That is harmless if they write equal values, which a timing-only launch cannot tell."
    return " They write equal values here, and the result is right as long as they always do." * equal
