"""Synchronisation that costs time for nothing."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from hwmodel.check.wording import Tiles, tile_name
from hwmodel.isa.memory import Space
from hwmodel.trace.record import SyncAdvice

Lock = tuple[str, str, bool]  # the line, the mutex, and whether it is the cube's


class Needs:
    """Which barriers and automatic locks have ordered a pair of conflicting accesses."""

    def __init__(self) -> None:
        self.locks: dict[Lock, bool] = {}
        self._barriers: dict[int, dict[str, int]] = defaultdict(dict)  # for each agent, each line's latest row
        self._choices: set[frozenset[str]] = set()  # of each set of barriers, one has to stay

    def barrier(self, line: str, agent: int, row: int) -> None:
        self._barriers[agent][line] = row

    def keep(self, line: str) -> None:
        self._choices.add(frozenset([line]))

    def ordered_in_core(self, row: int, agents: Iterable[int]) -> None:
        """Only barriers order a conflict with `row`, and any since then on these agents would do."""
        self._choices.add(frozenset(self._since(row, agents)))

    def ordered_across_cores(self, row: int, agents: Iterable[int]) -> None:
        """Likewise, but it is not known which of them lie on the way between the cores, so all have to stay."""
        self._choices.update(frozenset([line]) for line in self._since(row, agents))

    def _since(self, row: int, agents: Iterable[int]) -> set[str]:
        return {line for agent in agents for line, latest in self._barriers[agent].items() if latest > row}

    def advice(self, tiles: Tiles) -> list[SyncAdvice]:
        alone = {line for choice in self._choices if len(choice) == 1 for line in choice}
        kept = alone.union(*(choice for choice in self._choices if not choice & alone))
        message = "this barrier orders no conflicting accesses: remove it."
        advice = [SyncAdvice(line, "barrier", message) for line in sorted(self._since(-1, self._barriers) - kept)]
        for (line, mutex, on_cube), needed in self.locks.items():
            if not needed and (sharers := _sharers(mutex, on_cube, tiles)):
                message = f"it waits for work on other bytes, since {sharers} share {mutex}: give them an id each."
                advice.append(SyncAdvice(line, mutex, message))
        return advice


def _sharers(mutex: str, on_cube: bool, tiles: Tiles) -> str:
    """Two tiles that have this mutex and do not overlap."""
    id = int(mutex.removeprefix("mutex "))
    holders = [tile for tile, label in tiles.items() if id in label.mutex_ids and (tile.buffer != Space.UB) == on_cube]
    for low, high in combinations(sorted(holders), 2):
        if low.buffer != high.buffer or low.address + low.size <= high.address:
            return f"{tile_name(low, tiles)} and {tile_name(high, tiles)}"
    return ""
