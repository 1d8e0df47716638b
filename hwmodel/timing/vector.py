"""How long a call of a vector function takes."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from types import MappingProxyType

from hwmodel.chip.vector_unit import VectorUnit
from hwmodel.isa.microcode import LaneAddresses, Microcode
from hwmodel.timing.banks import indexed_cycles
from hwmodel.timing.profile.tally import NOWHERE, Site, Tally
from hwmodel.timing.spills import Spilled, with_spills
from hwmodel.timing.vector_schedule import schedule
from hwmodel.timing.vector_table import InstructionTable

_REMEMBERED_CALLS = 1024


class VectorTimer:
    """Times calls on one kind of vector unit, and remembers the latest, since a kernel repeats a few many times."""

    def __init__(self, unit: VectorUnit) -> None:
        self._unit = unit
        self._table = InstructionTable(unit)
        self.tally = Tally(unit, self._table)
        self._body_cycles = lru_cache(_REMEMBERED_CALLS)(self._schedule)
        self.spills: Callable[[Microcode], Spilled | None] = lru_cache(_REMEMBERED_CALLS)(
            lambda code: with_spills(unit.registers, code.ops)
        )

    def cycles(
        self, code: Microcode, indexed: Mapping[int, LaneAddresses] = MappingProxyType({}), follows: bool = False
    ) -> int:
        """Of a single call."""
        return self.timer(code, indexed, NOWHERE)(follows)

    def timer(self, code: Microcode, indexed: Mapping[int, LaneAddresses], site: Site) -> Callable[[bool], int]:
        """Gives what counts a call, and returns the cycles from its start to its end.

        That takes whether the call starts right behind another. `indexed` maps the position of a gather or scatter in
        `code.ops` to the addresses that its lanes used; one that is absent is free of conflicts.
        """
        # An append after a squeeze has addresses that depend on data too, but is timed as a plain store.
        positions = tuple(each for each in indexed if self._table.of(code.ops[each]).is_indexed) if indexed else ()
        lanes = [indexed[position] for position in positions]
        conflicts = tuple(indexed_cycles(self._unit.indexed, lanes)) if lanes else ()
        body, call = self._body_cycles(code, positions, conflicts), self._unit.call
        starts, rest = (call.start, call.start - call.overlap), body + call.drain

        def cycles(follows: bool) -> int:
            self.tally.calls_of(site, code).add(start := starts[follows], body, positions, conflicts, lanes)
            return start + rest

        return cycles

    def _schedule(self, code: Microcode, positions: tuple[int, ...], conflicts: tuple[int, ...]) -> int:
        indexed = dict(zip(positions, conflicts, strict=True))
        if spilled := self.spills(code):
            return schedule(self._unit, self._table, spilled.ops, spilled.placed(indexed))
        return schedule(self._unit, self._table, code.ops, indexed)
