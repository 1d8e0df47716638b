"""`mutex_ids="auto"`: tiles that overlap share an id, and the others get one each for as long as there are any."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from hwmodel.frontends.pypto.running.context import current
from hwmodel.frontends.pypto.types.tiles import Tile
from hwmodel.isa.memory import Space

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
        ids = sorted(shared) or [self._least_used()]
        self.note(tile, ids)
        return tuple(ids)

    def _least_used(self) -> int:
        """Sharing an id costs only overlap in time. The tiles in the other side's buffers hardly count."""
        is_cube = current().stream.is_cube
        everywhere = Counter(id for _, id in self._taken)
        on_this_side = Counter(id for (space, _, _), id in self._taken if (space is not Space.UB) == is_cube)
        # From the top, since kernels number their own from 0.
        return min(reversed(current().stream.mutex_ids), key=lambda id: (on_this_side[id], everywhere[id]))


def _place(tile: Tile) -> _Place:
    return tile.space, tile.address, tile.address + tile.type.size
