"""Finds, before a launch, which sides a kernel has: a section counts unless a constant condition rules it out."""

from collections.abc import Mapping
from types import FunctionType
from typing import Any

from hwmodel.base.findings import Finding
from hwmodel.frontends.pypto.compiling.folding import rules
from hwmodel.frontends.pypto.compiling.folding.parameters import of_kernel
from hwmodel.frontends.pypto.compiling.folding.plan import Note, Variant
from hwmodel.frontends.pypto.compiling.linker import Linker
from hwmodel.frontends.pypto.compiling.source import Source

_SIDES = ("cube", "vector")


class Sides:
    """The vendor parses a kernel once for each side, and keeps those on which it meets a section, or else both."""

    def __init__(
        self, source: Source, linker: Linker, annotations: Mapping[str, Any], arguments: Mapping[str, Any]
    ) -> None:
        self._linker = linker
        self._parameters = of_kernel(annotations, arguments)
        plans = {side: plan for side in _SIDES if (plan := linker.plan(Variant(source, self._parameters, side)))}
        self.found = {side for side, plan in plans.items() if plan.sections}
        self._plans = [plan for side, plan in plans.items() if side in self.found or not self.found]

    @property
    def findings(self) -> list[Finding]:
        """What the vendor's compiler refuses or changes, as far as that depends on types and constants."""
        notes = dict.fromkeys(note for plan in self._plans for note in plan.notes)
        for plan in self._plans:
            for (name, line), read in plan.outer_reads.items():
                notes |= {Note(line, message): None for message in rules.of_hiding(name, *read)}
        return [Finding("not-portable", "warning", note.message, [note.line]) for note in notes]

    def link(self, source: Source) -> dict[bool, FunctionType]:
        """The body for cube cores under True, and that for vector cores under False."""
        return {
            side == "cube": self._linker.link(Variant(source, self._parameters, side)) for side in self.found or _SIDES
        }
