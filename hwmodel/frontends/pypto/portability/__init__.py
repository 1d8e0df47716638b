"""Reads a kernel as the vendor's parser would, and objects to what that refuses or takes differently.

Unlike a run, this reaches branches that are not taken. Like the parser, it skips those that constants rule out.
Each of `expressions`, `operations`, `functions`, `calls` and `statements` builds on the one before.
"""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from hwmodel.base.findings import Finding
from hwmodel.frontends.pypto.compiling.linker import Linker
from hwmodel.frontends.pypto.compiling.source import Source, parameter_names
from hwmodel.frontends.pypto.portability.frames import MISSING, Objection
from hwmodel.frontends.pypto.portability.statements import Statements
from hwmodel.frontends.pypto.portability.values import ANY, SCALAR, Variable
from hwmodel.frontends.pypto.types.annotations import PointerType

Shapes = Mapping[str, tuple[int | None, ...]]  # of the tensor parameters, with None for a dynamic size


class _Outcome(NamedTuple):
    objections: list[Objection]
    globals_read: dict[tuple[int, str], tuple[dict[str, Any], object]]

    @property
    def is_current(self) -> bool:
        """A notebook may have defined a helper anew."""
        return all(module.get(name, MISSING) is value for (_, name), (module, value) in self.globals_read.items())


class Reviewer:
    """Reviews each variant of one kernel once, as the vendor compiles each once."""

    def __init__(self, source: Source, annotations: Mapping[str, Any], auto_mutex: bool, pipelined: bool) -> None:
        self.source = source
        self._annotations = annotations
        self._options = auto_mutex, pipelined
        self._outcomes: dict[Hashable, _Outcome] = {}

    def __getstate__(self) -> dict[str, object]:
        """An outcome holds whole modules, which cannot travel to a worker."""
        return vars(self) | {"_outcomes": {}}

    def findings(self, linker: Linker, shapes: Shapes, constants: Mapping[str, Any]) -> list[Finding]:
        variant = tuple(shapes.values()), tuple(constants.values())
        if variant not in self._outcomes or not self._outcomes[variant].is_current:
            self._outcomes[variant] = self._review(linker, shapes)
        return [
            Finding("not-portable", "warning", each.message, [each.line]) for each in self._outcomes[variant].objections
        ]

    def _review(self, linker: Linker, shapes: Shapes) -> _Outcome:
        arguments = {name: self._argument(name, shapes) for name in parameter_names(self.source.tree)}
        cube, vector = walks = [Statements(linker, side, *self._options) for side in ("cube", "vector")]
        for walk in walks:
            walk.kernel(self.source, arguments)
        distinct = {(each.line, each.rule): each for each in cube.objections + vector.objections}
        return _Outcome(list(distinct.values()), cube.globals_read | vector.globals_read)

    def _argument(self, name: str, shapes: Shapes) -> Variable:
        if name in shapes:
            return Variable("tensor", {"shape": tuple(SCALAR if size is None else size for size in shapes[name])})
        annotation = self._annotations.get(name)
        if isinstance(annotation, PointerType):
            return Variable("pointer")
        return ANY if hasattr(annotation, "__dataclass_fields__") else SCALAR
