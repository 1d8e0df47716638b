"""Puts a race into words, with the smallest fix."""

import os
from collections.abc import Collection, Iterable

from hwmodel.check.history import first_overlap
from hwmodel.check.races import Access, Use
from hwmodel.isa.memory import Buffer, Space
from hwmodel.trace.log import Event
from hwmodel.trace.record import TileUse

PIPE_TYPES = {"SCALAR": "S", "CUBE": "M", "FIXP": "FIX", "VECTOR": "V", "MTE1": "MTE1", "MTE2": "MTE2", "MTE3": "MTE3"}
_VERBS = {Use.READ: "reads", Use.WRITE: "writes", Use.ATOMIC: "adds to"}
_FREE_FLAG_IDS = range(6)  # 6 and 7 are reserved by convention
_MOST_MAP_ROWS = 16


def short(line: str) -> str:
    return os.path.basename(line)


def place(buffer: Buffer, start: int, stop: int, tiles: Iterable[TileUse]) -> str:
    """Bytes of a buffer, with the tensor or the tiles that they belong to."""
    if buffer.space is Space.GM:
        return f"bytes {start} to {stop} of tensor {buffer.name}"
    around = [tile for tile in tiles if tile.buffer == buffer.space and 0 <= start - tile.address < tile.size]
    owners = [f"the tile at {tile.address:#x} from {short(tile.line)}" for tile in around[:3]]
    return f"bytes {start:#x} to {stop:#x} of {buffer.space}" + (f" ({' and '.join(owners)})" if owners else "")


def buffer_map(space: Space, tiles: Iterable[TileUse]) -> str:
    """The tiles placed so far, a line for each stretch that one statement declares."""
    stretches: list[TileUse] = []
    for tile in sorted((tile for tile in tiles if tile.buffer == space), key=lambda tile: tile.address):
        last = stretches[-1] if stretches else None
        if last and last.line == tile.line and tile.address <= last.address + last.size:
            stretches[-1] = last._replace(size=max(last.size, tile.address + tile.size - last.address))
        else:
            stretches.append(tile)
    rows = [f"    {each.address:>7} to {each.address + each.size:>7}  {short(each.line)}" for each in stretches]
    return "\n".join([f" {space} already holds:", *rows[-_MOST_MAP_ROWS:]]) if rows else ""


def race(
    accesses: tuple[Access, Access], events: tuple[Event, Event], tiles: Iterable[TileUse], flags: Collection[str]
) -> tuple[str, list[str]]:
    """The message and its lines. `flags` names those that the kernel already uses."""
    pairs = list(zip(accesses, events, strict=True))
    same_core = (events[0].core, events[0].block) == (events[1].core, events[1].block)
    # Within a core the program says which was meant to come first. Between cores the write most likely was.
    pairs.sort(key=lambda pair: pair[1].issue if same_core else pair[0].use is Use.READ)
    (first, one), (second, other) = pairs
    shared = first_overlap(first.extent.spans + first.extent.address, second.extent.spans + second.extent.address)
    assert shared
    hazard = " after ".join("read" if access.use is Use.READ else "write" for access in (second, first))
    message = (
        f"{hazard} on {place(first.extent.buffer, *shared, tiles)}: "
        f"{_actor(one)} {_VERBS[first.use]} them and {_actor(other)} {_VERBS[second.use]} them, in no fixed order.\n"
        f"  Fix: {_fix_in_core(one, other, flags) if same_core else _fix_across_cores(one, other)}."
    )
    return message, [one.line, other.line]


def _actor(event: Event) -> str:
    return f"{event.op} ({event.pipe} of {event.core}, {short(event.line)})"


def _fix_in_core(first: Event, second: Event, flags: Collection[str]) -> str:
    source, target = PIPE_TYPES[first.pipe], PIPE_TYPES[second.pipe]
    if source == target:
        return f"pl.system.bar_{source.lower()}() before {short(second.line)}"
    id = next((id for id in _FREE_FLAG_IDS if f"flag {first.pipe}->{second.pipe} {id}" not in flags), 0)
    flag = f"(set_pipe=pl.PipeType.{source}, wait_pipe=pl.PipeType.{target}, event_id={id})"
    return (
        f"pl.system.sync_src{flag} after {short(first.line)} and the matching sync_dst before {short(second.line)},"
        " or one mutex id for both"
    )


def _fix_across_cores(first: Event, second: Event) -> str:
    if first.block == second.block:
        between_vectors = "veccore" in first.core and "veccore" in second.core
        mode = ", sync_mode=pl.CrossCoreSyncMode.INTER_SUBBLOCK" * between_vectors
        return (
            f"pl.system.set_cross_core(pipe=pl.PipeType.{PIPE_TYPES[first.pipe]}, event_id=N{mode}) after"
            f" {short(first.line)} and wait_cross_core on pl.PipeType.{PIPE_TYPES[second.pipe]} before"
            f" {short(second.line)}" + ", or bytes of its own for each sub-core" * between_vectors
        )
    blocks = f"give blocks {first.block} and {second.block} bytes of their own"
    if first.line == second.line:
        return f"{blocks}, or accumulate with atomic=pl.AtomicType.AtomicAdd"
    return f"pl.system.sync_all() between {short(first.line)} and {short(second.line)}, or {blocks}"
