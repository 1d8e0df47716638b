"""What is known about a kernel's values before it runs."""

from dataclasses import dataclass
from typing import Any, NoReturn

from hwmodel.frontends.pypto.types.tiles import TileType
from hwmodel.isa.memory import Space


class Opaque:
    """A value that only the run will tell. An expression that depends on one fails, and so is opaque too."""

    def _refuse(self, *others: object) -> NoReturn:
        raise LookupError

    __bool__ = __eq__ = __ne__ = _refuse


UNKNOWN = Opaque()


class TypeIn(Opaque):
    """A tile type of which only the buffer is known."""

    def __init__(self, space: Space | None) -> None:
        self.space = space


@dataclass(eq=False)
class Declaration:
    """A tile group or a single tile. What depends on the run is left empty."""

    line: str
    space: Space | None
    slots: int = 0
    spans: tuple[range, ...] = ()
    mutex_ids: object = None
    fwd_ids: tuple[int, ...] = ()
    bwd_ids: tuple[int, ...] = ()
    name: str = ""

    @classmethod
    def of_group(cls, line: str, options: dict[str, Any]) -> "Declaration":
        known = {name: value for name, value in options.items() if is_known(value)}
        tile, addresses, ids = options.get("type"), known.get("addrs"), known.get("mutex_ids")
        forward, backward = _integers(known.get("fwd_ids")), _integers(known.get("bwd_ids"))
        slots = known.get("depth") or (len(ids) if isinstance(ids, list | tuple) else len(forward or backward))
        if not isinstance(tile, TileType | TypeIn) or not isinstance(slots, int):
            return cls(line, None)
        size = tile.size if isinstance(tile, TileType) else 0
        starts = [addresses + slot * size for slot in range(slots)] if isinstance(addresses, int) else addresses
        spans = tuple(range(start, start + size) for start in _integers(starts) if size)
        mutex_ids = list(ids) if isinstance(ids, list | tuple) else None
        return cls(line, tile.space, slots, spans, mutex_ids, forward, backward)

    @property
    def crosses(self) -> bool:
        return bool(self.fwd_ids or self.bwd_ids)

    def overlaps(self, other: "Declaration") -> bool:
        pairs = ((mine, theirs) for mine in self.spans for theirs in other.spans)
        return self.space is other.space and any(a.start < b.stop and b.start < a.stop for a, b in pairs)


class Tiles(Opaque):
    """A group, one of its slots or a part of one, from any of these declarations."""

    def __init__(self, *declarations: Declaration) -> None:
        self.declarations = tuple(dict.fromkeys(declarations))


class Record(Opaque):
    """The result of pl.make_tuple."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields


def is_known(value: object) -> bool:
    return all(map(is_known, value)) if isinstance(value, list | tuple) else not isinstance(value, Opaque)


def declarations_in(value: object) -> list[Declaration]:
    if isinstance(value, Tiles):
        return list(value.declarations)
    members = value.fields.values() if isinstance(value, Record) else value if isinstance(value, list | tuple) else ()
    return [declaration for member in members for declaration in declarations_in(member)]


def either(*values: Any) -> Any:
    """What a name holds if the run decides between `values`."""
    if values and all(value is values[0] for value in values):
        return values[0]
    if values and all(isinstance(value, list | tuple) and len(value) == len(values[0]) for value in values):
        return tuple(either(*members) for members in zip(*values, strict=True))
    found = declarations_in(values)
    return Tiles(*found) if found else UNKNOWN


def _integers(values: object) -> tuple[int, ...]:
    return tuple(values) if isinstance(values, list | tuple) and all(isinstance(each, int) for each in values) else ()
