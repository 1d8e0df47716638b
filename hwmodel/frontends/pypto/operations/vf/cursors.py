"""Where a vector function's loads and stores go: offsets, post-updated pointers and alignment registers."""

from dataclasses import dataclass
from typing import NamedTuple

from hwmodel.base.dtypes import DType
from hwmodel.frontends.pypto.operations.vf.vendor_limits import differs
from hwmodel.frontends.pypto.running.context import integer, integers, warn
from hwmodel.frontends.pypto.types.registers import recording, ub_pointer
from hwmodel.frontends.pypto.types.tiles import Pointer


class AddressRegister(NamedTuple):
    offset: int  # in bytes

    def __repr__(self) -> str:
        return "an address register"


@dataclass
class Cursor:
    name: str
    address: int
    drift: int = 0  # how much further the vendor's compiler has moved it


class Cursors(dict[tuple[int, int, bool], Cursor]):
    """One for each pointer expression of the outermost call. Two tiles at one address have one each."""


class _MovedBases(set[int]):
    """The tiles whose own pointer the vendor's compiler has moved, in place of a cursor."""


class Place(NamedTuple):
    address: int
    pointer: str = ""  # names the cursor, if the access moves it


class Operand:
    """The tile, or `tile + n`, that an access names. A pair of 4-bit elements counts as one."""

    def __init__(self, what: str, value: object) -> None:
        self.tile, elements = ub_pointer(what, value)
        self.dtype: DType = self.tile.dtype
        self.address = self.tile.address + elements * self.dtype.size
        self._expression = (id(self.tile), elements, isinstance(value, Pointer))

    def moves_its_base(self) -> None:
        if self._expression[-1]:
            differs("cannot post-update `tile + n` in a load of two registers", "pass offsets, without post_update")
        else:
            recording("a pointer").parts.of(_MovedBases).add(id(self.tile))

    def cursor(self) -> Cursor:
        cursors = recording("a pointer").parts.of(Cursors)
        return cursors.setdefault(self._expression, Cursor(f"cursor{len(cursors)}", self.address))

    def advance(self, size: int) -> Place:
        """Where the cursor is, before it moves on by `size` bytes."""
        cursor = self.cursor()
        cursor.address += size
        return Place(cursor.address - size, cursor.name)

    def place(self, offset: object, post_update: bool, unit: int | None = None) -> Place:
        """`offset` counts elements, or `unit` bytes. With `post_update` it is the cursor's step instead."""
        if isinstance(offset, AddressRegister):
            if post_update:
                has_no_effect("post_update", "with an address register")
            return Place(self.address + offset.offset)
        if isinstance(offset, list | tuple):
            row, column = integers("an offset by row and column", offset, 2)
            offset = row * self.tile.shape[1] + column
        size = integer("an offset into a tile", 0 if offset is None else offset) * (unit or self.dtype.size)
        if not post_update and id(self.tile) in recording("a pointer").parts.get(_MovedBases, ()):
            deed = "moves the tile's own address in a post-updating load of two registers, so this access is further on"
            differs(deed, "pass offsets to that load, without post_update")
        return self.advance(size) if post_update else Place(self.address + size)


def has_no_effect(argument: str, when: str) -> None:
    """For what the vendor's compiler accepts and then drops."""
    warn("invalid-argument", f"{argument} has no effect {when}", argument)
