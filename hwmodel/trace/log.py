"""Collects the record's rows while the machine runs."""

import struct
import zlib
from array import array
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from hwmodel.trace.record import COLUMNS, EVENT, NAMED_COLUMNS

CUT = "cut"  # the op of a row that stands for many
_ROW = struct.Struct(f"<{''.join(COLUMNS.values())}")
pack_row = _ROW.pack  # from the columns, in the order of EVENT's fields
_CHUNK_ROWS = 1024
_END = struct.Struct("<q")
_AMOUNTS = ("bytes", "ops", "gm_read", "gm_written")
_MOST_IN_A_ROW = 2**32 - 1


class Names(dict[str, int]):
    """Numbers strings in order of first use."""

    def __missing__(self, name: str) -> int:
        number = self[name] = len(self)
        return number


class Event(NamedTuple):
    """The columns of one row that say who did what."""

    core: str
    pipe: str
    op: str
    line: str
    block: int
    issue: int


class EventLog:
    """It keeps the first `limit` rows, and of the others their exact totals.

    Until something asks for them, all but the latest rows are compressed.
    """

    def __init__(self, limit: int) -> None:
        self.names = Names({"": 0})
        self.limit = limit
        self.count = 0
        self._chunks: list[bytes] = []
        self._late_ends = array("q")  # a row and its end, for each that was compressed before it had ended
        self._first = 0  # the number of the first of `_rows`
        self._rows = bytearray()
        self._full_at = min(_CHUNK_ROWS, limit)  # the first row that does not simply go to `_rows`
        self._rest = _Rest()
        self._spelt: list[str] = []

    def add(self, row: bytes) -> int:
        """Append what `pack_row` gives, and return its number."""
        number = self.count
        self.count = number + 1
        if number < self._full_at:
            self._rows += row
        elif number < self.limit:
            self._chunks.append(zlib.compress(_transposed(self._rows, _CHUNK_ROWS), 1))
            self._first, self._rows, self._full_at = number, bytearray(row), min(number + _CHUNK_ROWS, self.limit)
        else:
            if number == self.limit:
                self._rest.follow(self.kept())
            self._rest.add(dict(zip(COLUMNS, _ROW.unpack(row), strict=True)))
        return number

    def set_end(self, row: int, end: int) -> None:
        if row < self._first:
            self._late_ends.extend((row, end))
        elif row < self.limit:
            _END.pack_into(self._rows, (row - self._first) * _ROW.size, end)
            if self.count > self.limit:
                self._rest.follow(self.kept()[row : row + 1])
        else:
            self._rest.extend(row - self.limit, end)

    def event(self, row: int) -> Event:
        if len(self._spelt) != len(self.names):
            self._spelt = list(self.names)
        if row < self.limit:
            values = dict(zip(COLUMNS, self.kept()[row].item(), strict=True))
        else:
            values = self._rest.values(row - self.limit)
        return Event._make(self._spelt[values[key]] if key in NAMED_COLUMNS else values[key] for key in Event._fields)

    def kept(self) -> np.ndarray:
        if self._chunks:
            self._expand()
        return np.frombuffer(self._rows, EVENT)

    def _expand(self) -> None:
        rows, size = bytearray(self._first * _ROW.size + len(self._rows)), _CHUNK_ROWS * _ROW.size
        for index, chunk in enumerate(self._chunks):
            rows[index * size : (index + 1) * size] = _transposed(zlib.decompress(chunk), _ROW.size)
        rows[self._first * _ROW.size :] = self._rows
        np.frombuffer(rows, EVENT)["end"][self._late_ends[::2]] = self._late_ends[1::2]
        self._chunks, self._late_ends, self._first, self._rows = [], array("q"), 0, rows
        self._full_at = self.limit

    def events(self) -> np.ndarray:
        """The kept rows and, after them, a few for each pipe that hold the totals of the rest."""
        if self.count <= self.limit:
            return self.kept()
        return np.concatenate([self.kept(), self._rest.rows(self.kept(), self.names[CUT])])


def _transposed(matrix: bytes | bytearray, rows: int) -> bytes:
    """The bytes of one column are much alike, so they compress best side by side."""
    return np.frombuffer(matrix, np.uint8).reshape(rows, -1).T.tobytes()


class _Site(NamedTuple):
    core: int
    pipe: int
    op: int
    line: int
    block: int
    detail: int


class _Rest:
    """The rows past the limit. Of each it keeps only what a finding may have to quote."""

    def __init__(self) -> None:
        self._sites: list[_Site] = []
        self._numbers: dict[_Site, int] = {}
        self._site_of, self._issue_of = array("I"), array("q")
        self._reached: dict[tuple[int, int], int] = defaultdict(int)  # by the rows so far, on each pipe
        self._totals: dict[tuple[int, int, int], dict[str, int]] = defaultdict(lambda: defaultdict(int))

    def follow(self, kept: np.ndarray) -> None:
        self._reached.update(_last_ends(kept))

    def add(self, row: dict[str, int]) -> None:
        site = _Site._make(map(row.__getitem__, _Site._fields))
        if site not in self._numbers:
            self._numbers[site] = len(self._sites)
            self._sites.append(site)
        self._site_of.append(self._numbers[site])
        self._issue_of.append(row["issue"])
        totals = self._totals_of(site)
        totals["block"] = site.block
        for name in _AMOUNTS:
            totals[name] += row[name]
        self._cover(site, "waited", row["start"] - row["waited"], row["start"])
        self._cover(site, "busy", row["start"], row["end"])
        if row["start"] == row["end"] and not row["detail"]:  # the scalar unit's row, whose end comes later
            self._reached[site[:2]] = row["start"]

    def extend(self, index: int, end: int) -> None:
        self._cover(self._sites[self._site_of[index]], "busy", 0, end)

    def values(self, index: int) -> dict[str, int]:
        return self._sites[self._site_of[index]]._asdict() | {"issue": self._issue_of[index]}

    def rows(self, kept: np.ndarray, op: int) -> np.ndarray:
        """They lie end to end after the kept rows, so only their lengths mean anything."""
        reached, rows = _last_ends(kept), []
        for (core, pipe, detail), totals in self._totals.items():
            start = reached[core, pipe] + totals["waited"]
            end = reached[core, pipe] = start + totals["busy"]
            row = {"core": core, "pipe": pipe, "op": op, "detail": detail, "block": totals["block"], "cause": -1}
            row |= {"signal": -1, "issue": start, "start": start, "end": end, "waited": totals["waited"]}
            left = {name: totals[name] for name in _AMOUNTS}
            while True:
                part = {name: amount if name == "ops" else min(amount, _MOST_IN_A_ROW) for name, amount in left.items()}
                rows.append(tuple((row | part).get(column, 0) for column in COLUMNS))
                left = {name: left[name] - part[name] for name in _AMOUNTS}
                if not any(left.values()):
                    break
        return np.array(rows, EVENT)

    def _totals_of(self, site: _Site) -> dict[str, int]:
        return self._totals[site.core, site.pipe, site.detail]

    def _cover(self, site: _Site, total: str, start: int, end: int) -> None:
        """A pipe's intervals begin in order, so what one adds is its part after all earlier ones."""
        if end > (start := max(start, self._reached[site[:2]])):
            self._totals_of(site)[total] += end - start
            self._reached[site[:2]] = end


def _last_ends(events: np.ndarray) -> dict[tuple[int, int], int]:
    """Of the work and the stalls on each pipe of each core."""
    timed = events[(events["end"] > events["start"]) | (events["waited"] > 0)]
    lanes, lane_of = np.unique(timed["core"].astype(np.uint32) << 16 | timed["pipe"], return_inverse=True)
    ends = np.zeros(len(lanes), np.int64)
    np.maximum.at(ends, lane_of, timed["end"])
    return defaultdict(
        int, {divmod(lane, 1 << 16): end for lane, end in zip(lanes.tolist(), ends.tolist(), strict=True)}
    )
