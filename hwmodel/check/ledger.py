"""The first and the latest access to every byte, by whoever made it. Its size is bounded by the bytes, not the work."""

from collections.abc import Iterator

import numpy as np

START, STOP, OWNER, FIRST_ROW, ROW = range(5)  # the rows of a table that has a column for each run of bytes
_NOTHING = np.iinfo(np.int64).min
_FEW = 6  # runs, which are quicker to hand over than to choose from
_SMALL = 512  # a table of so few runs is quicker to sort again than to search by itself


class Ledger:
    """The runs lie in a few sorted tables, each under half the size of the one before. So few are ever sorted again."""

    def __init__(self) -> None:
        self._tables: list[tuple[np.ndarray, np.ndarray]] = []  # each with the furthest stop up to each run

    def __len__(self) -> int:
        return sum(len(reach) for _, reach in self._tables)

    def add(self, runs: np.ndarray) -> None:
        runs = _flattened(runs)
        while self._tables and len(self._tables[-1][1]) <= max(2 * runs.shape[1], _SMALL):
            runs = _flattened(np.hstack([self._tables.pop()[0], runs]))
        self._tables.append((runs, np.maximum.accumulate(runs[STOP])))

    def overlapping(self, spans: np.ndarray) -> list[list[int]]:
        """Of each owner's runs that share a byte with `spans`, at least the first and the last touched."""
        found = list(self._overlapping(spans))
        if not found:
            return []
        runs: np.ndarray = np.concatenate(found, axis=1)
        if runs.shape[1] <= _FEW:
            return runs.T.tolist()
        chosen: set[int] = set()
        for rank in (-runs[ROW], runs[FIRST_ROW]):
            order = np.lexsort((rank, runs[OWNER]))
            owners = runs[OWNER, order]
            chosen.update(order[:1].tolist(), order[1:][owners[1:] != owners[:-1]].tolist())
        return runs[:, np.array(sorted(chosen))].T.tolist()

    def _overlapping(self, spans: np.ndarray) -> Iterator[np.ndarray]:
        starts, stops = spans.T
        for runs, reach in self._tables:
            low, high = np.asarray(reach.searchsorted(starts, "right")), runs[START].searchsorted(stops)
            if len(spans) == 1:
                if low.item() < high.item():
                    near = runs[:, low.item() : high.item()]
                    yield near[:, near[STOP] > starts]
                continue
            low[1:] = np.maximum(low[1:], high[:-1])  # a run that meets any span meets the first that ends after it
            counts = np.maximum(high - low, 0)
            if total := counts.sum():
                near = runs[:, np.arange(total) + np.repeat(low + counts - counts.cumsum(), counts)]
                yield near[:, near[STOP] > starts.repeat(counts)]


def _flattened(runs: np.ndarray) -> np.ndarray:
    """The same facts in runs that are sorted, and that overlap only if their owners differ."""
    addresses, ranks = np.unique(runs[:OWNER].ravel(), return_inverse=True)
    borders, ends = np.unique(ranks + np.tile(runs[OWNER], 2) * len(addresses), return_inverse=True)
    low, high = ends.reshape(2, -1)
    rows, first_rows = _greatest(low, high, runs[ROW]), -_greatest(low, high, -runs[FIRST_ROW])
    changes = np.flatnonzero(np.r_[True, (rows[1:] != rows[:-1]) | (first_rows[1:] != first_rows[:-1])])
    covered = rows[changes[:-1]] != _NOTHING
    first, following = changes[:-1][covered], changes[1:][covered]
    owners, places = np.divmod(borders, len(addresses))
    flat = addresses[places[first]], addresses[places[following]], owners[first], first_rows[first], rows[first]
    return np.stack(flat)[:, np.argsort(flat[START], kind="stable")]


def _greatest(low: np.ndarray, high: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each place, the greatest value whose range holds it. A range is two blocks, which are halved in turn."""
    greatest, powers = np.full(high.max() + 1, _NOTHING), np.frexp(high - low)[1] - 1
    for power in range(powers.max(), -1, -1):
        size, chosen = 1 << power, powers == power
        greatest[size:] = np.maximum(greatest[size:], greatest[:-size])
        np.maximum.at(greatest, low[chosen], values[chosen])
        np.maximum.at(greatest, high[chosen] - size, values[chosen])
    return greatest
