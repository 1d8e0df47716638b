"""`mutex_ids="auto"`: tiles that overlap share an id, and the others get one each."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from hwmodel.findings import Fault
from hwmodel.isa.memory import Space
from hwmodel.pypto.tiles import Tile

_IDS = range(32)
_Place = tuple[Space, int, int]


class _Deferred:
    """Ids that are chosen when they are first locked, so that a core spends none on the other side's tiles."""

    def __init__(self, choose: Callable[[], tuple[int, ...]]) -> None:
        self._choose = cache(choose)

    def __iter__(self) -> Iterator[int]:
        return iter(self._choose())


class MutexIds:
    """The ids of one core's tiles."""

    def __init__(self) -> None:
        self._taken: dict[tuple[_Place, int], None] = {}

    def note(self, tile: Tile, ids: Iterable[int]) -> None:
        self._taken.update({(_place(tile), id): None for id in ids})

    def automatic(self, tile: Tile) -> Iterable[int]:
        return _Deferred(partial(self._choose, tile))

    def _choose(self, tile: Tile) -> tuple[int, ...]:
        space, start, stop = _place(tile)
        shared = {id for (other, low, high), id in self._taken if other is space and low < stop and start < high}
        # From the top, since kernels number their own from 0.
        ids = sorted(shared) or sorted(set(_IDS) - {id for _, id in self._taken})[-1:]
        if not ids:
            raise Fault(f'mutex_ids="auto" has no id left for {tile}: a core has {len(_IDS)}', "capacity")
        self.note(tile, ids)
        return tuple(ids)


def _place(tile: Tile) -> _Place:
    return tile.space, tile.address, tile.address + tile.type.size
