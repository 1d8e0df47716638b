"""Where undefined data comes from."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from hwmodel.base import fixes
from hwmodel.base.findings import short
from hwmodel.check.shadow import Shadow
from hwmodel.check.wording import Tiles, place, tiles_at
from hwmodel.isa.memory import Buffer, Space

FAMILY = 256
_KEPT = 4096


class Origin(NamedTuple):
    """The instruction that first picked up undefined data, with a clause on how and one on what to do."""

    line: str
    source: str
    fix: fixes.Fix | str
    inner_line: str = ""  # if it is a vector function: the line there that reads
    partial_store: str = ""  # the line of a register store that left those bytes out
    overruns: bool = False  # whether it read outside its tile or tensor
    unwritten: tuple[Space, int] | None = None  # the first such byte on chip


class Origins:
    """Numbers them for the shadows.

    All that one line reads from one tile or tensor is a family, whose members differ only in the bytes that they quote.
    They take turns at FAMILY numbers, from `number // FAMILY * FAMILY` on.
    """

    def __init__(self, tiles: Tiles) -> None:
        self._tiles = tiles
        self._families: dict[Hashable, tuple[int, dict[Origin, int]]] = {}
        self._numbered: dict[int, Origin] = {}
        self._worded: dict[Hashable, tuple[Origin, Hashable]] = {}

    def __getitem__(self, number: int) -> Origin:
        return self._numbered[number]

    def number(self, origin: Origin, subject: Hashable = None) -> int:
        key = origin._replace(source="", unwritten=None), subject or origin.source
        first, members = self._families.setdefault(key, (FAMILY * (len(self._families) + 1), {}))
        if origin not in members:
            members[origin] = first + len(members) if len(members) < FAMILY else members.pop(next(iter(members)))
            self._numbered[members[origin]] = origin
        return members[origin]

    def of_unwritten(
        self, buffer: Buffer, run: tuple[int, int], line: str, inner_line: str = "", overruns: bool = False
    ) -> int:
        """Of a read of bytes that nothing has written."""
        if not buffer.on_chip:
            source = f"reads {place(buffer, *run, self._tiles)}, which nothing has written since it was allocated"
            fix: fixes.Fix | str = "allocate it filled, as with zeros, or write those bytes before they are read"
            return self.number(Origin(line, source, fix), buffer.name)
        shadow: Shadow = buffer.shadow
        key = (buffer.space, run, line, inner_line, overruns, store := shadow.partial_store_at(run[0]))
        if key not in self._worded:
            if len(self._worded) == _KEPT:
                self._worded.clear()
            where, fix = place(buffer, *run, self._tiles), fixes.WriteFirst(buffer.space is not Space.UB)
            source = f"reads {where}{',' * (', which' in where)} before anything has written them"
            if store:
                source += f": the store at {short(store)} leaves them out"
                fix = fixes.WidenStore()
            subject = buffer.space, *tiles_at(buffer.space, run[0], self._tiles)[:1]
            self._worded[key] = Origin(line, source, fix, inner_line, store, overruns, (buffer.space, run[0])), subject
        return self.number(*self._worded[key])


def one_of_each_family(numbers: np.ndarray) -> dict[int, int]:
    """The first, by family."""
    families = numbers // FAMILY
    firsts = np.concatenate([numbers[:1], numbers[1:][families[1:] != families[:-1]]])
    return {number // FAMILY: number for number in reversed(dict.fromkeys(firsts.tolist()))}
