"""The language's namespaces. An operation is registered where it is written."""

import difflib
import importlib
import pkgutil
from collections.abc import Callable, Collection
from types import ModuleType
from typing import Any, NamedTuple, NoReturn, TypeVar

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import UnknownName

PACKAGE = __name__.removesuffix(".running.registry")  # which holds the modules pl, vf, system and asc
Named = TypeVar("Named", bound=Callable[..., Any])


class Description(NamedTuple):
    """What the manual says of an instruction."""

    pipes: str
    dtypes: Collection[DType]  # empty if it takes any, or none
    timing: str  # the machine instructions, or the section of the chip description, that give its time


class Namespace:
    def __init__(self, name: str) -> None:
        self.name = name
        self.members: dict[str, Any] = {}
        self.instructions: dict[str, Description] = {}

    def add(self, name: str, member: Any) -> None:
        assert name not in self.members, f"{self.name}.{name} is defined twice"
        self.members[name] = member

    def export(self, member: Named) -> Named:
        """Register a class, or a function that issues no instruction, under its own name."""
        self.add(member.__name__, member)
        return member

    def instruction(
        self, pipes: str, timing: str, dtypes: Collection[DType] = (), name: str | None = None
    ) -> Callable[[Named], Named]:
        def register(function: Named) -> Named:
            function.__name__ = function.__qualname__ = name or function.__name__
            self.instructions[function.__name__] = Description(pipes, dtypes, timing)
            return self.export(function)

        return register

    def publish(self, module_globals: dict[str, Any]) -> None:
        """Make a module consist of the members."""
        for name in [name for name in module_globals if not name.startswith("__")]:
            del module_globals[name]
        module_globals.update(self.members, __all__=sorted(self.members), __getattr__=self._missing)

    def _missing(self, name: str) -> NoReturn:
        refuse_name(self.name, name, self.members)


def refuse_name(namespace: str, name: str, known: Collection[str]) -> NoReturn:
    nearest = difflib.get_close_matches(name, known, 1, 0.8)
    hint = f" (the nearest name is {namespace}.{nearest[0]})" if nearest else ""
    raise UnknownName(f"{namespace}.{name} is not modelled{hint}")


def load(package: ModuleType) -> None:
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)


PL = Namespace("pl")
VF = Namespace("vf")
SYSTEM = Namespace("pl.system")
