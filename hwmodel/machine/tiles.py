"""The stretches of on-chip memory that a kernel has declared."""

from typing import NamedTuple

from hwmodel.base.findings import short
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.memory import Space
from hwmodel.trace.record import TileUse

_MOST_MAP_ROWS = 16


class TileLabel(NamedTuple):
    """How the kernel's author knows a tile."""

    name: str  # or nothing, if its declaration assigns it to none
    mutex_ids: tuple[int, ...]


Tiles = dict[TileUse, TileLabel]
TileNames = dict[tuple[Space, int], str]  # of the latest that a core has declared at each address


def subject(instruction: Instruction, tile_names: TileNames) -> str:
    """The tensor that it reads or writes, or else the tile at whose start it writes."""
    reads, writes = instruction.reads, instruction.writes
    if reads and not reads[0].buffer.on_chip:
        return reads[0].buffer.name
    if not writes:
        return ""
    buffer = writes[0].buffer
    return tile_names.get((buffer.space, writes[0].address), "") if buffer.on_chip else buffer.name


def buffer_map(space: Space, tiles: Tiles) -> str:
    """The tiles placed so far, a line for each stretch that one statement declares."""
    stretches: list[tuple[int, int, str]] = []
    for tile in sorted(tile for tile in tiles if tile.buffer == space):
        start, stop = tile.address, tile.address + tile.size
        owner = f"{short(tile.line)}  {tiles[tile].name.partition('[')[0]}".rstrip()
        if stretches and stretches[-1][2] == owner and start <= stretches[-1][1]:
            start, earlier_stop, _ = stretches.pop()
            stop = max(stop, earlier_stop)
        stretches.append((start, stop, owner))
    rows = [f"    {start:>7} to {stop:>7}  {owner}" for start, stop, owner in stretches]
    if len(rows) > _MOST_MAP_ROWS:
        rows[: 1 - _MOST_MAP_ROWS] = [f"    ({len(rows) - _MOST_MAP_ROWS + 1} more before these)"]
    return "\n".join(["", f"  {space} already holds:", *rows]) if rows else ""
