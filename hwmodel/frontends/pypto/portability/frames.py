"""The state of a review: the function that it is in, that function's names, and the objections so far."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from hwmodel.frontends.pypto.compiling.linker import Linker
from hwmodel.frontends.pypto.compiling.source import Source
from hwmodel.frontends.pypto.portability.syntax import bound_names
from hwmodel.frontends.pypto.portability.values import REFUSED

Role = Literal["kernel", "helper", "stage", "vector", "simt"]
# "unless constant": where that refusal arises, the parser hands the enclosing expressions to Python, one by one.
Verdict = Literal["refused", "refused unless constant", "differs"]
MISSING = object()


class Objection(NamedTuple):
    line: str
    rule: str
    message: str
    verdict: Verdict


@dataclass
class Frame:
    source: Source
    role: Role
    names: dict[str, Any]  # the local ones that are bound so far
    unusable: dict[str, tuple[str, str]] = field(default_factory=dict)  # why reading a name goes wrong, and the fix
    returned: list[Any] = field(default_factory=list)

    @property
    def locals(self) -> frozenset[str]:
        return bound_names(self.source.tree)

    def bind(self, name: str, value: Any) -> None:
        self.names[name] = value
        self.unusable.pop(name, None)


class Walk:
    """One pass over a kernel. The vendor's parser makes one for each side, and skips the other side's sections."""

    def __init__(self, linker: Linker, side: str, auto_mutex: bool, pipelined: bool) -> None:
        self.objections: list[Objection] = []
        self.globals_read: dict[tuple[int, str], tuple[dict[str, Any], object]] = {}
        self._linker = linker
        self._side = side
        self._auto_mutex = auto_mutex
        self._pipelined = pipelined
        self._frames: list[Frame] = []
        self._operations = 0  # met so far; Python cannot evaluate an expression that holds one

    @property
    def _frame(self) -> Frame:
        return self._frames[-1]

    def _inside(self, role: Role) -> bool:
        return any(frame.role == role for frame in self._frames)

    def _outer(self, name: str) -> Any:
        source = self._frame.source
        module = source.function.__globals__
        live = module.get(name, MISSING)
        self.globals_read[id(module), name] = module, live
        return self._linker.names(source).get(name, self._linker.supplied.get(name, live))

    def _look_up(self, name: str) -> Any:
        frame = self._frame
        if name in frame.names:
            return frame.names[name]
        # The parser renames a helper's own names, but in a kernel an outer one shows through until it is assigned.
        return MISSING if name in frame.locals and frame.role != "kernel" else self._outer(name)

    def _refuse(self, node: Any, what: str, fix: str = "", unless_constant: bool = False) -> Any:
        self._object(node, f"refuses {what}", fix, "refused unless constant" if unless_constant else "refused")
        return REFUSED

    def _differs(self, node: Any, what: str, fix: str) -> None:
        self._object(node, what, fix, "differs")

    def _object(self, node: Any, what: str, fix: str, verdict: Verdict) -> None:
        message = f"the vendor's compiler {what}." + (f"\n  Fix: {fix}." if fix else "")
        self.objections.append(Objection(self._frame.source.line_of(node), what, message, verdict))
