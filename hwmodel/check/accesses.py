"""Every access to a buffer so far, and which of them conflict with the next.

Most kernels repeat a few shapes, and accesses are kept by shape for as long as that is the cheaper way. When searching
them has cost more than sorting them by byte would, they move to an archive. Nothing is forgotten on the way.
"""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from operator import attrgetter

import numpy as np

from hwmodel.check.history import History
from hwmodel.check.ledger import Ledger
from hwmodel.check.shapes import Shape, Shapes, solid
from hwmodel.isa.labels import Labels, shape_of
from hwmodel.isa.memory import Extent, Region

# Costs, in looks at one earlier access:
USUAL_SEARCH = 64  # only what a search costs beyond this counts
_SEARCHING_A_SHAPE = 6
_ARCHIVING = 1000
_ARCHIVING_AN_ACCESS = 24  # and one more for each of its spans
# Bounds on what is kept outside the archive:
_MOST_ON_CHIP = 1 << 17  # as the cost of archiving it
_MOST_SHAPES = 256
_MOST_LISTED = 1 << 20
_SECTOR = 128  # bytes
_FEW_LINKS = 8
_KEPT_SHORTCUTS = 1024


class Use(IntEnum):
    READ = 0
    WRITE = 1
    ATOMIC = 2


READ, WRITE, ATOMIC = Use  # reaching a member through its class is slow
_CONFLICTS = {READ: (WRITE, ATOMIC), WRITE: (READ, WRITE, ATOMIC), ATOMIC: (READ, WRITE)}


@dataclass(slots=True, eq=False)
class Access:
    """What one agent does to one set of bytes. Whatever follows the latest time, `row`, follows all earlier ones."""

    use: Use
    start: int
    shape: Shape
    agent: int
    first_row: int
    row: int
    line: str
    conflicts: list["Access"] = field(default_factory=list)  # a write conflicts with itself too

    @property
    def spans(self) -> np.ndarray:
        return self.shape.spans + self.start


class _Archive:
    """Accesses by byte. For each agent and line, the latest to a byte stands for the earlier ones."""

    def __init__(self) -> None:
        self._ledgers: dict[Use, Ledger] = {}
        self._owners: list[tuple[int, str]] = []
        self._numbers: dict[tuple[int, str], int] = {}

    def add(self, use: Use, accesses: Iterable[Access]) -> None:
        facts, spans = [], []
        for each in accesses:
            if (owner := (each.agent, each.line)) not in self._numbers:
                self._numbers[owner] = len(self._owners)
                self._owners.append(owner)
            facts.append((each.start, each.start, self._numbers[owner], each.first_row, each.row))
            spans.append(each.shape.spans)
        if facts:
            runs = np.array(facts, np.int64).T.repeat(list(map(len, spans)), axis=1)
            runs[:2] += np.concatenate(spans).T
            self._ledgers.setdefault(use, Ledger()).add(runs)

    def conflicts(self, use: Use, start: int, shape: Shape) -> Iterator[Access]:
        for other_use, ledger in self._ledgers.items():
            if other_use in _CONFLICTS[use]:
                for low, high, owner, first_row, row in ledger.overlapping(shape.spans + start):
                    agent, line = self._owners[owner]
                    yield Access(other_use, low, solid(high - low), agent, first_row, row, line)


class _Recent:
    """The accesses of one use, with their first and last bytes."""

    def __init__(self) -> None:
        self.accesses: list[Access] = []
        self._starts, self._stops = array("q"), array("q")

    def add(self, access: Access) -> None:
        self.accesses.append(access)
        self._starts.append(access.start)
        self._stops.append(access.start + access.shape.length)

    def remove(self, access: Access) -> None:
        place = self.accesses.index(access)
        del self.accesses[place], self._starts[place], self._stops[place]

    def near(self, start: int, stop: int) -> list[Access]:
        if len(self.accesses) <= USUAL_SEARCH:
            return [each for each in self.accesses if start - each.shape.length < each.start < stop]
        numbers = np.flatnonzero((np.asarray(self._starts) < stop) & (np.asarray(self._stops) > start))
        return [self.accesses[number] for number in numbers.tolist()]


class OnChipAccesses:
    """A kernel comes back to the same tiles again and again, so conflicts are found once, and kept as links."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._archive = _Archive()
        self._begin()

    def _begin(self) -> None:
        self._recent = {use: _Recent() for use in Use}
        self._known: dict[tuple[Use, int, Shape, int], Access] = {}
        # Holding the spans keeps their id from being reused.
        self._shortcuts: dict[tuple[int, int, Use, int], tuple[Access, np.ndarray]] = {}
        self._searched, self._archiving = 0, _ARCHIVING

    def of(self, extent: Extent, use: Use, agent: int, row: int, line: str) -> Access:
        """The agent's earlier such access, or else a new one. The caller updates it, once it has seen the conflicts."""
        address, spans = extent.address, extent.spans
        known = self._shortcuts.get(key := (address, id(spans), use, agent))
        if known is not None:
            if (links := len(known[0].conflicts)) <= USUAL_SEARCH:
                return known[0]
            self._searched += links - USUAL_SEARCH
        if self._searched > self._archiving or self._archiving > _MOST_ON_CHIP:
            self._move_to_archive()
        elif len(self._shortcuts) == _KEPT_SHORTCUTS:
            self._shortcuts.clear()
        first, shape, _ = self._shapes.of(spans)
        access = self._known.get(identity := (use, address + first, shape, agent))
        if access is None:
            access = self._known[identity] = Access(*identity, row, row, line)
            self._link(access)
        elif known is None:
            self._searched += max(len(access.conflicts) - USUAL_SEARCH, 0)
        self._shortcuts[key] = access, spans
        return access

    def _link(self, access: Access) -> None:
        use, start, shape = access.use, access.start, access.shape
        self._recent[use].add(access)
        self._archiving += _ARCHIVING_AN_ACCESS + len(shape.spans)
        near = [each for other in _CONFLICTS[use] for each in self._recent[other].near(start, start + shape.length)]
        if len(near) > _FEW_LINKS:
            near = self._without_superseded(near, access)
        self._searched += max(len(near) * _comparing(shape) - USUAL_SEARCH, 0)
        access.conflicts += self._archive.conflicts(use, start, shape)
        for other in near:
            if shape.meets(other.shape, other.start - start):
                access.conflicts.append(other)
                if other is not access:
                    other.conflicts.append(access)

    def _without_superseded(self, near: list[Access], new: Access) -> list[Access]:
        """As in the archive, an access stands for the earlier ones of its agent and line that it covers.

        So rows of many lengths leave only a few accesses.
        """
        kept: set[Access] = set()
        latest: dict[tuple[Use, int, str], Access] = {}
        for each in sorted(near, key=attrgetter("row"), reverse=True):
            cover = latest.get(owner := (each.use, each.agent, each.line))
            if (
                cover
                and cover.start <= each.start
                and each.start + each.shape.length <= cover.start + cover.shape.length
            ):
                cover.first_row = min(cover.first_row, each.first_row)
                self._drop(each)
                continue
            kept.add(each)
            if not each.shape.pitch and each is not new:  # which has yet to be compared with them
                latest[owner] = each
        return [each for each in near if each in kept]

    def _drop(self, access: Access) -> None:
        self._recent[access.use].remove(access)
        self._archiving -= _ARCHIVING_AN_ACCESS + len(access.shape.spans)
        del self._known[access.use, access.start, access.shape, access.agent]
        self._shortcuts.clear()
        for other in access.conflicts:
            if other is not access and access in other.conflicts:
                other.conflicts.remove(access)
        access.conflicts.clear()

    def _move_to_archive(self) -> None:
        for use, recent in self._recent.items():
            self._archive.add(use, recent.accesses)
        for access in self._known.values():
            access.conflicts.clear()  # links form cycles, which would wait for the collector
        self._begin()


def _comparing(shape: Shape) -> int:
    """What it costs to compare it with another. The first time, that takes a pass over its spans."""
    return 2 + len(shape.spans) // 8


class _Columns(History):
    def __init__(self, use: Use, shape: Shape) -> None:
        super().__init__(shape)
        self._use = use
        self._first_rows, self._rows = array("I"), array("I")
        self._lines: list[str] = []

    def append(self, start: int, agent: int, row: int, line: str) -> int:
        self._first_rows.append(row)
        self._rows.append(row)
        self._lines.append(line)
        return self.add(start, agent)

    def renew(self, number: int, row: int, line: str) -> None:
        self._rows[number], self._lines[number] = row, line

    def access(self, number: int) -> Access:
        start, agent, first_row = self.starts[number], self.agents[number], self._first_rows[number]
        return Access(self._use, start, self.shape, agent, first_row, self._rows[number], self._lines[number])


class GmAccesses:
    """A kernel may stream through any number of tiles, so these are kept in columns, and searched every time.

    Most tensors are only ever read, or written once. Their accesses are just listed, until two may conflict.
    """

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._archive = _Archive()
        self._listed: Use | None = READ  # the use of all accesses so far, while they are only listed
        self._written: Labels | None = None  # 1 for each sector that a listed write touches
        self._addresses, self._agents, self._rows = array("q"), array("I"), array("I")
        self._spans: list[np.ndarray] = []
        self._lines: list[str] = []
        self._begin()

    def _begin(self) -> None:
        self._histories: dict[Use, dict[Shape, _Columns]] = {READ: {}, WRITE: {}, ATOMIC: {}}
        self._searched, self._archiving = 0, _ARCHIVING

    def of(self, extent: Extent, use: Use, agent: int, row: int, line: str) -> Access | None:
        """Note the access. If it conflicts with any, return a copy of it, with copies of those."""
        address, spans = extent.address, extent.spans
        if self._listed is not None:
            if not self._rows:
                self._listed = use
            # Regions share their spans, but other extents would each leave theirs in the list.
            is_alike = use is self._listed and isinstance(extent, Region) and len(self._rows) < _MOST_LISTED
            if is_alike and (use is READ or (use is WRITE and self._claims(extent))):  # type: ignore[arg-type]
                self._addresses.append(address)
                self._spans.append(spans)
                self._agents.append(agent)
                self._rows.append(row)
                self._lines.append(line)
                return None
            self._sort_in(self._listed)
        conflicts = self.conflicts(extent, use)
        history, number = self._note(use, address, spans, agent, row, line, is_new=use is WRITE and not conflicts)
        if not conflicts:
            return None
        access = history.access(number)
        access.conflicts = conflicts
        return access

    def conflicts(self, extent: Extent, use: Use) -> list[Access]:
        """Copies of the accesses so far that conflict with such a one. They are no longer only listed."""
        first, shape, _ = self._shapes.of(extent.spans)
        start, cost = extent.address + first, -USUAL_SEARCH
        conflicts = list(self._archive.conflicts(use, start, shape))
        for other_use in _CONFLICTS[use]:
            for history in self._histories[other_use].values():
                for number in history.overlapping(start, shape):
                    conflicts.append(history.access(number))
                cost += _SEARCHING_A_SHAPE + history.looked_at
        if cost > 0:
            self._searched += cost
        return conflicts

    def _note(
        self, use: Use, address: int, spans: np.ndarray, agent: int, row: int, line: str, is_new: bool = False
    ) -> tuple[_Columns, int]:
        if self._searched > self._archiving or len(self._histories[use]) > _MOST_SHAPES:
            self._move_to_archive()
        (first, shape, _), histories = self._shapes.of(spans), self._histories[use]
        history = histories.get(shape) or histories.setdefault(shape, _Columns(use, shape))
        if not is_new:
            number = history.find(address + first, agent)
            if history.looked_at > USUAL_SEARCH:
                self._searched += (history.looked_at - USUAL_SEARCH) // 8  # these looks are quick ones
            if number is not None:
                history.renew(number, row, line)
                return history, number
        self._archiving += _ARCHIVING_AN_ACCESS + len(spans)
        return history, history.append(address + first, agent, row, line)

    def _claims(self, region: Region) -> bool:
        """Whether no listed write shares a sector with this one."""
        sector, phase = divmod(region.address, _SECTOR)
        first, shape = shape_of(region.pattern, phase, _SECTOR)
        self._written = self._written or Labels(region.buffer.size // _SECTOR + 1)
        inside, tally = self._written.swap(sector + first, shape, 1)
        return [*tally] == [(0, inside)] and inside == len(shape.offsets)

    def _sort_in(self, use: Use) -> None:
        self._listed = self._written = None
        columns = self._addresses, self._spans, self._agents, self._rows, self._lines
        for address, spans, agent, row, line in zip(*columns, strict=True):
            self._note(use, address, spans, agent, row, line)
        for column in columns:
            del column[:]

    def _move_to_archive(self) -> None:
        for use, histories in self._histories.items():
            accesses = (each.access(number) for each in histories.values() for number in range(len(each.starts)))
            self._archive.add(use, accesses)
        self._begin()
